"""The live table's web server: the page, the trade of a link for a session, and a socket for each table."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from aiohttp import hdrs, web

from bot.core.chores import repeat
from bot.core.limits import Limits
from bot.features.table.service import SESSION_LIFE, hashed
from bot.languages import language_for
from bot.service import Service
from bot.settings import Settings, SettingsProblem
from bot.table.door import Door
from bot.table.files import File, Files
from bot.table.orders import MAX_ORDER_BYTES
from bot.table.room import Room
from bot.table.seat import Closing

COOKIE = "spiderbot_table"
HEARTBEAT_SECONDS = 20
_SAFEGUARDS = {
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data:; "
    "connect-src 'self' {socket}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


@asynccontextmanager
async def serve_table(settings: Settings, service: Service, limits: Limits) -> AsyncIterator[Room]:
    assert settings.table_url
    files = await asyncio.to_thread(Files)
    room, door = Room(service, limits, files), Door()
    site = _Site(settings.table_url, service, room, door, files)
    runner = web.AppRunner(site.app, access_log=None, logger=door.log, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            listener = await door.open(runner, settings.table_host, settings.table_port)
        except (OSError, UnicodeError) as error:
            problem = f"Can't serve the live table ({error}). Change TABLE_PORT or TABLE_HOST."
            raise SettingsProblem(problem) from None
        purging = repeat(
            service.clock, 3600, service.table_sessions.purge, "couldn't purge the table's sessions"
        )
        chores = [asyncio.create_task(chore) for chore in (room.watch(), purging)]
        service.table_sessions.url = settings.table_url
        try:
            yield room
        finally:
            listener.close()
            for chore in chores:
                chore.cancel()
            room.close()
            await asyncio.wait(chores)
    finally:
        await runner.cleanup()


class _Site:
    def __init__(self, url: str, service: Service, room: Room, door: Door, files: Files) -> None:
        self._sessions, self._room, self._door, self._files = service.table_sessions, room, door, files
        self._url = urlsplit(url)
        self._origin = f"{self._url.scheme}://{self._url.netloc}"
        # Strangers take turns, so that however many knock, they hold one of the database's readers.
        self._stranger = asyncio.Lock()
        policy = _POLICY.format(socket=self._origin.replace("http", "ws", 1))
        self._headers = _SAFEGUARDS | {"Content-Security-Policy": policy}
        self.app = web.Application(client_max_size=MAX_ORDER_BYTES)
        self.app.on_response_prepare.append(self._add_safeguards)
        for prefix in {self._url.path, "/"}:  # some proxies strip the prefix, and others pass it on
            self.app.router.add_get(prefix, self._page)
            self.app.router.add_get(f"{prefix}files/{files.version}/{{name}}", self._file)
            self.app.router.add_post(f"{prefix}session", self._session)
            self.app.router.add_get(f"{prefix}socket", self._socket)
        if self._url.path != "/":
            self.app.router.add_get(self._url.path.rstrip("/"), self._add_slash)

    async def _add_safeguards(self, _: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(self._headers)

    async def _add_slash(self, _: web.Request) -> web.Response:
        raise web.HTTPFound(self._url.path)

    async def _page(self, request: web.Request) -> web.Response:
        """In the browser's language, as nothing is known yet of the player's."""
        locale = request.headers.get(hdrs.ACCEPT_LANGUAGE, "").partition(",")[0].partition(";")[0]
        return _served(request, self._files.pages[language_for(locale).locale], "no-cache")

    async def _file(self, request: web.Request) -> web.Response:
        if not (file := self._files.by_name.get(request.match_info["name"])):
            raise web.HTTPNotFound
        return _served(request, file, "public, max-age=31536000, immutable")

    async def _session(self, request: web.Request) -> web.Response:
        self._require_origin(request)
        link = (await request.read()).decode(errors="replace")
        async with self._stranger:
            secret = await self._sessions.open(link)
        if secret is None:
            raise web.HTTPForbidden(text="This link has expired or been used. /table gives another.")
        response = web.Response(status=204, headers={hdrs.CACHE_CONTROL: "no-store"})
        response.set_cookie(
            COOKIE,
            secret,
            max_age=int(SESSION_LIFE.total_seconds()),
            path=self._url.path,
            secure=self._url.scheme == "https",
            httponly=True,
            samesite="Strict",
        )
        return response

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        self._require_origin(request)
        secret_hash, session = hashed(request.cookies.get(COOKIE, "")), None
        if COOKIE in request.cookies:
            async with self._stranger:
                session = (await self._sessions.find([secret_hash])).get(secret_hash)
        # Compression would keep 300 KB for each table, to shrink messages that fit one packet as they are.
        socket = web.WebSocketResponse(
            timeout=0.5, heartbeat=HEARTBEAT_SECONDS, compress=False, max_msg_size=MAX_ORDER_BYTES
        )
        await socket.prepare(request)
        # A page can't read the status of a refused handshake, so it is told why in the closing.
        if session is None:
            await socket.close(code=Closing.SIGNED_OUT)
        elif not self._room.has_space_for(session.player_id):
            await socket.close(code=Closing.FULL)
        else:
            self._door.admit(request)
            await self._room.seat(socket, session)
        return socket

    def _require_origin(self, request: web.Request) -> None:
        if request.headers.get(hdrs.ORIGIN) != self._origin:
            raise web.HTTPForbidden(text=f"The live table is at {self._url.geturl()}")


def _served(request: web.Request, file: File, caching: str) -> web.Response:
    headers = {"Content-Type": file.content_type, "Cache-Control": caching, "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get(hdrs.ACCEPT_ENCODING, ""):
        return web.Response(body=file.gzipped, headers=headers | {"Content-Encoding": "gzip"})
    return web.Response(body=file.plain, headers=headers)
