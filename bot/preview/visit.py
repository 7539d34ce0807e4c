"""One open page: it is sent what its player may see, and its orders become interactions."""

import asyncio
import contextlib
import time
from typing import Any

from aiohttp import web
from pydantic import ValidationError

from bot.preview import cast, orders
from bot.preview.feed import Feed, may_see
from bot.preview.scenery import Scenery
from bot.preview.standin.interactions import Interaction
from bot.preview.standin.messages import blank_message
from bot.preview.standin.protocol import DM_CHANNELS, Impossible, Json
from bot.preview.standin.world import GUILD

ACK_POLL_SECONDS = 0.01


class Visit:
    def __init__(
        self, scenery: Scenery, feed: Feed, visits: set["Visit"], socket: web.WebSocketResponse
    ) -> None:
        self.socket, self._scenery, self._feed, self._visits = socket, scenery, feed, visits
        self._player = next(iter(cast.PLAYERS))
        self._outbox: asyncio.Queue[Json] = asyncio.Queue()

    async def run(self) -> None:
        self._visits.add(self)
        try:
            async with asyncio.TaskGroup() as group:
                sending = group.create_task(self._send())
                async for frame in self.socket:
                    if frame.type is web.WSMsgType.TEXT:
                        group.create_task(self._obey(frame.data))  # no order waits for the one before
                sending.cancel()
        finally:
            self._visits.discard(self)
            self._feed.listeners.discard(self._hear)

    def describe_world(self) -> None:
        self._outbox.put_nowait({"op": "world", "world": self._scenery.description()})

    def _hear(self, message: Json, event: Json) -> None:
        if may_see(self._player, message):
            self._outbox.put_nowait(event)

    async def _send(self) -> None:
        with contextlib.suppress(ConnectionError):
            while True:
                await self.socket.send_json(await self._outbox.get())

    async def _obey(self, text: str) -> None:
        try:
            order = orders.ORDERS.validate_json(text)
        except ValidationError:
            await self.socket.close(code=1003, message=b"not an order that the preview knows")
            return
        try:
            outcome = {"ok": True} | await self._carry_out(order)
        except Impossible as error:
            outcome = {"ok": False, "why": str(error)}
        self._outbox.put_nowait({"op": "done", "ref": order.ref} | outcome)

    async def _carry_out(self, order: orders.Order) -> Json:
        scenery, player = self._scenery, self._player
        match order:
            case orders.Watch():
                self._player = order.player
                self._feed.listeners.add(self._hear)
                self.describe_world()
                self._outbox.put_nowait({"op": "messages", "messages": self._feed.seen_by(order.player)})
            case orders.Say():
                message = blank_message(**self._place(order.channel))
                scenery.store.put(message | {"author": scenery.user(player), "content": order.text})
            case orders.Slash():
                if order.name not in scenery.commands:
                    raise Impossible(f"there is no /{order.name}")
                who = self._place(order.channel) | await self._who(player, order.locale)
                sent = await scenery.slash(order.name, order.options, focused=order.focused, **who)
                return await self._acknowledgement(sent)
            case orders.Click():
                message = self._feed.version(player, order.message, order.version)
                who = await self._who(player, order.locale)
                return await self._acknowledgement(
                    await scenery.click(message, order.custom_id, order.values, **who)
                )
            case orders.Dismiss():
                self._feed.dismiss(player, order.message)
            case orders.Change() | orders.NextDay():
                await self._change(order)
                for visit in self._visits:
                    visit.describe_world()
        return {}

    async def _change(self, order: orders.Change | orders.NextDay) -> None:
        if isinstance(order, orders.NextDay):
            await self._scenery.next_day()
            return
        if order.name is not None:
            self._scenery.rename(self._player, order.name)
        if order.delay is not None:
            self._scenery.delay_ms = order.delay
        if order.server_locale is not None:
            self._scenery.server_locale = order.server_locale
            await self._scenery.follow_locale(self._scenery.guilds[GUILD].locale)

    def _place(self, channel: int | str) -> dict[str, Any]:
        if channel == "dm":
            return {"guild_id": None, "channel_id": DM_CHANNELS + self._player}
        return {"guild_id": GUILD, "channel_id": channel}

    async def _who(self, player: int, locale: str) -> dict[str, Any]:
        await self._scenery.follow_locale(locale)
        return {"user_id": player, "locale": locale, "permissions": cast.PLAYERS[player].permissions}

    async def _acknowledgement(self, interaction: Interaction) -> Json:
        while not interaction.callback:
            if time.monotonic() - interaction.started > self._scenery.ack_deadline:
                return {"ok": False}
            await asyncio.sleep(ACK_POLL_SECONDS)
        return {"choices": (interaction.callback.get("data") or {}).get("choices")}
