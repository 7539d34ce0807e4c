"""The real table server on loopback, a line with a delay, and a client that speaks the page's protocol."""

import asyncio
import json
import secrets
import socket
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from urllib.parse import urlsplit

import aiohttp

from bot.core.board import Actor
from bot.core.current import look
from bot.core.limits import Limits
from bot.settings import Settings
from bot.table.server import COOKIE, serve_table
from tests.support import service as shortcuts

ADA, BEN = Actor(1, 10), Actor(2, 10)


def free_port():
    """Below the range that the system hands out, so that no other socket takes it meanwhile."""
    while True:
        port = 20_000 + secrets.randbelow(12_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


class Line:
    """A TCP relay. It can delay each direction, lose what the server says, and be cut."""

    def __init__(self, to_port, round_trip=0.0):
        self.to_port, self.round_trip = to_port, round_trip
        self.is_down, self.loses_answers, self.received = False, False, 0
        self._writers = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()
        await asyncio.sleep(0)

    def cut(self):
        self.is_down = True
        for writer in self._writers:
            writer.transport.abort()
        self._writers.clear()

    async def _relay(self, reader, writer):
        with suppress(OSError):
            if not self.is_down:
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.to_port)
                self._writers |= {writer, far_writer}
                await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer, True))
        writer.close()

    async def _carry(self, reader, writer, is_answer=False):
        loop = asyncio.get_running_loop()
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                self.received += len(data) * is_answer
                if not (is_answer and self.loses_answers):
                    loop.call_later(
                        self.round_trip / 2, lambda d=data: writer.is_closing() or writer.write(d)
                    )
        loop.call_later(self.round_trip / 2, writer.close)


class Client:
    """One table, without a browser."""

    def __init__(self, socket):
        self.socket, self.heard, self.state, self.setup, self._sent = socket, [], None, None, 0

    @classmethod
    async def join(cls, http, url, cookie):
        headers = {"Origin": origin_of(url), "Cookie": f"{COOKIE}={cookie}"}
        return cls(await http.ws_connect(f"{url}socket", headers=headers))

    async def hear(self, seconds=10):
        """The next news, or the code with which the server has closed."""
        async with asyncio.timeout(seconds):
            while (message := await self.socket.receive()).data == "{}":
                pass
        if message.type is not aiohttp.WSMsgType.TEXT:
            return self.socket.close_code
        self.heard.append(message.data)
        news = json.loads(message.data)
        self.state, self.setup = news.get("state", self.state), news.get("setup", self.setup)
        return news

    async def send(self, do, **fields):
        self._sent += 1
        position = {name: self.state[name] for name in ("game", "revision")} if self.state else {}
        await self.socket.send_json({"do": do, "n": self._sent, **position, **fields})
        return self._sent

    async def order(self, do, **fields):
        number = await self.send(do, **fields)
        while (news := await self.hear()).get("answers") != number:
            pass
        return news

    def naming(self, source, target=None, size=1):
        """The fields of a move."""
        hidden, cards = self.state["piles"][source]
        return {"source": source, "at": hidden + len(cards) - size, "card": cards[-size], "target": target}

    async def move(self, source, target=None, size=1):
        return await self.order("move", **self.naming(source, target, size))

    async def press(self, label):
        return await self.order(**next(o["order"] for o in self.state["offers"] if o["label"] == label))


def origin_of(url):
    return "://".join(urlsplit(url)[:2])


async def trade(http, link):
    """The answer to a link, as the page sends it."""
    url, _, secret = link.partition("#")
    async with http.post(f"{url}session", data=secret, headers={"Origin": origin_of(url)}) as answer:
        return answer


class Rig:
    def __init__(self, service, room, line, http, limits):
        self.service, self.room, self.line, self.http, self.limits = service, room, line, http, limits
        self.url = service.table_sessions.url

    async def link(self, actor=ADA, locale="en"):
        return await self.service.table_sessions.new_link(actor, locale)

    async def cookie(self, actor=ADA, locale="en"):
        return (await trade(self.http, await self.link(actor, locale))).cookies[COOKIE].value

    async def join(self, cookie):
        return await Client.join(self.http, self.url, cookie)

    async def table(self, position=None, actor=ADA, locale="en"):
        """A table that has heard its first news; with `position`, of a practice game from there."""
        if position:
            await shortcuts.practise(self.service, actor, position)
        client = await self.join(await self.cookie(actor, locale))
        await client.hear()
        return client

    async def stored(self, actor=ADA):
        return (await look(self.service.core, actor)).saved


@asynccontextmanager
async def serving(service, actions_per_second=0, url=None, port=None):
    """Under a path prefix, and behind a `Line` unless `url` names another proxy."""
    port, limits = port or free_port(), Limits(actions_per_second, service.clock)
    async with AsyncExitStack() as stack:
        line = await stack.enter_async_context(Line(port))
        settings = Settings(table_url=url or f"http://127.0.0.1:{line.port}/play", table_port=port)
        room = await stack.enter_async_context(serve_table(settings, service, limits))
        unlimited = aiohttp.TCPConnector(limit=0)
        http = aiohttp.ClientSession(connector=unlimited, cookie_jar=aiohttp.DummyCookieJar())
        yield Rig(service, room, line, await stack.enter_async_context(http), limits)
