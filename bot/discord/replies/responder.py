"""Answering one interaction within Discord's rules, however long the answer takes."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

import aiohttp
import discord
import structlog

from bot.discord.locales import Readers
from bot.discord.replies.reply import Reply
from bot.discord.replies.uploads import Uploads
from patience.errors import Refusal
from patience.messages import joined, msg

log = structlog.get_logger(__name__)

T = TypeVar("T")

DEFER_AFTER_SECONDS = 1.2
UPLOAD_SECONDS = 1.0
"""Extra time for a first response with a picture. It leaves enough of Discord's 3 s to defer instead."""
NOTE_SECONDS = 1.0
"""Between a late acknowledgement and a note about the wait, and between one note and the next."""
TOKEN_SECONDS = 15 * 60
REQUEST_SECONDS = 40
"""Longer than discord.py's own retries take. A request that hangs must give up its place in the queue."""
ALREADY_ACKNOWLEDGED, MESSAGE_GONE, TOO_LATE, AUTOMOD = 40060, 10008, 10062, 200000


class TooLate(Exception):
    """Discord has already told the player that the bot didn't respond."""


class _Stage(Enum):
    FRESH = auto()
    THINKING_PRIVATELY = auto()
    THINKING_PUBLICLY = auto()
    ANSWERED = auto()


class Sent(NamedTuple):
    """A message, with the interaction's token that can edit or delete it. The token is never stored."""

    webhook: discord.Webhook
    expires: float
    message_id: int

    async def delete(self) -> None:
        if time.monotonic() < self.expires:
            async with asyncio.timeout(REQUEST_SECONDS):
                await self.webhook.delete_message(self.message_id)


class Responder:
    """As a context, it acknowledges by itself when the answer is slow."""

    def __init__(
        self, interaction: discord.Interaction, readers: Readers, lag: float, uploads: Uploads
    ) -> None:
        self._interaction, self.readers, self._uploads = interaction, readers, uploads
        self._defer_at = time.monotonic() + DEFER_AFTER_SECONDS - lag
        self._expires = time.monotonic() + TOKEN_SECONDS - 10
        self._stage = _Stage.FRESH
        self._speaking = asyncio.Lock()
        self._late: asyncio.Task[None] | None = None
        self._missed = False
        self._note: Reply | None = None
        self._noting: asyncio.Task[None] | None = None

    async def __aenter__(self) -> "Responder":
        self._timer = asyncio.get_running_loop().call_later(self._defer_at - time.monotonic(), self._run_late)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._timer.cancel()
        if self._noting:
            self._noting.cancel()
        if self._late:
            await self._late

    @property
    def attachments(self) -> list[discord.Attachment]:
        """What the tapped message holds now."""
        message = self._interaction.message
        return message.attachments if message else []

    @property
    def tapped(self) -> Sent:
        """The tapped message. The token reaches it after `update` or `acknowledge`, but not after `send`."""
        assert self._interaction.message
        return self._sent(self._interaction.message.id)

    async def make_sure_of_time(self) -> None:
        """Acknowledge at once an interaction that reached us late. Raise TooLate if Discord has given up."""
        if time.monotonic() >= self._defer_at:
            await self.acknowledge()
        if self._missed:
            raise TooLate

    async def acknowledge(self) -> None:
        """It isn't known yet what will be shown, so a command defers privately, and a tap silently."""
        tapped = self._interaction.type is discord.InteractionType.component
        async with self._speaking:
            if self._stage is not _Stage.FRESH or self._missed:
                return
            try:
                async with asyncio.timeout(REQUEST_SECONDS):
                    await self._defer(_Stage.ANSWERED if tapped else _Stage.THINKING_PRIVATELY)
            except Exception as error:
                log.warning("couldn't acknowledge", interaction=self._interaction.id, error=str(error))

    async def think(self, private: bool) -> None:
        """Show that a new message is on its way."""
        async with self._speaking, asyncio.timeout(REQUEST_SECONDS):
            if self._stage is _Stage.FRESH:
                await self._defer(_thinking(private))

    def meanwhile(self, note: Reply) -> None:
        """After `think`: if the wait grows long, show the latest note where the message is going to be."""
        self._note = note
        if not self._noting or self._noting.done():
            self._noting = asyncio.create_task(self._show_notes())

    async def send(self, reply: Reply) -> Sent:
        """A new message. After a private defer it is private, unless it is the whole channel's."""
        return await self._deliver(reply, self._send)

    async def announce(self, reply: Reply) -> Sent:
        """A message that must be public however late it is, and may ping, which no edit does."""
        return await self._deliver(reply, self._announce)

    async def update(self, reply: Reply) -> Sent:
        """Edit the message that was tapped. If that can't be done, send a new one."""
        return await self._deliver(reply, self._update)

    async def _deliver(self, reply: Reply, request: Callable[[Reply], Awaitable[Sent]]) -> Sent:
        reader = self._interaction.user.id, self._interaction.guild_id
        async with self._speaking, asyncio.timeout(REQUEST_SECONDS):
            try:
                return await self._uploads.send(reply, request, reader)
            except discord.HTTPException as error:
                if error.code != AUTOMOD:
                    raise
        blocked = msg("This server's AutoMod blocked my reply, perhaps for a name in it.")
        if reply.private or reply.shared:
            raise Refusal(
                joined(" ", [blocked, msg("Nothing is lost. An admin can see why in AutoMod's log.")])
            )
        only_you = joined(" ", [reply.text, blocked, msg("Only you see this copy.")])
        return await self.send(replace(reply, text=only_you, private=True, keeps_picture=False))

    async def _send(self, reply: Reply) -> Sent:
        if self._stage is _Stage.ANSWERED:
            return await self._follow_up(reply)
        if self._stage is _thinking(not reply.private) and (reply.private or reply.shared):
            return await self._instead_of_placeholder(reply)

        interaction = self._interaction
        response = await self._respond(
            lambda: interaction.response.send_message(ephemeral=reply.private, **self._sending(reply)),
            reply,
            otherwise=_thinking(reply.private),
        )
        message_id = response.message_id if response else (await self._edit_original(reply, [])).id
        self._stage = _Stage.ANSWERED
        return self._sent(message_id)

    async def _announce(self, reply: Reply) -> Sent:
        if self._stage is _Stage.ANSWERED:
            return await self._follow_up(reply)
        if self._stage is not _Stage.FRESH:
            return await self._instead_of_placeholder(reply)
        response = await self._first(lambda: self._interaction.response.send_message(**self._sending(reply)))
        self._stage = _Stage.ANSWERED
        return self._sent(response.message_id)

    async def _instead_of_placeholder(self, reply: Reply) -> Sent:
        # Discord would put the first follow-up in the "thinking" message, so fill that, and delete it after.
        await self._interaction.edit_original_response(content="…", attachments=[])
        self._stage = _Stage.ANSWERED
        try:
            return await self._follow_up(reply)
        finally:
            await self._interaction.delete_original_response()

    async def _update(self, reply: Reply) -> Sent:
        if self._stage in (_Stage.FRESH, _Stage.ANSWERED):
            try:
                await self._edit(reply)
            except discord.HTTPException as error:
                if error.code != MESSAGE_GONE:
                    raise
            else:
                return self.tapped
        return await self._send(reply)

    async def _edit(self, reply: Reply) -> None:
        response, kept = self._interaction.response, self.attachments
        if not await self._respond(
            lambda: response.edit_message(**self._editing(reply, kept)), reply, otherwise=_Stage.ANSWERED
        ):
            await self._edit_original(reply, kept)
        self._stage = _Stage.ANSWERED

    async def _edit_original(self, reply: Reply, kept: list[discord.Attachment]) -> discord.Message:
        return await _with_a_retry(
            lambda: self._interaction.edit_original_response(**self._editing(reply, kept))
        )

    def _sent(self, message_id: int | None) -> Sent:
        assert message_id, "Discord names the message in its answer to every response that has one"
        return Sent(self._interaction.followup, self._expires, message_id)

    async def _respond(
        self, request: Callable[[], Awaitable[T]], reply: Reply, otherwise: _Stage
    ) -> T | None:
        """Show the reply in the first response. None if it has to follow an acknowledgement, as an edit."""
        if self._stage is not _Stage.FRESH:
            return None
        if not reply.picture:
            return await self._first(request)
        if not self._uploads.are_slow:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(self._defer_at + UPLOAD_SECONDS - time.monotonic()):
                    return await self._first(request)
        await self._defer(otherwise)
        return None

    async def _defer(self, stage: _Stage) -> None:
        private, thinking = stage is not _Stage.THINKING_PUBLICLY, stage is not _Stage.ANSWERED
        try:
            await self._first(lambda: self._interaction.response.defer(ephemeral=private, thinking=thinking))
        except discord.HTTPException as error:
            if error.code != ALREADY_ACKNOWLEDGED:  # by a request of ours whose answer we didn't get
                raise
        self._stage = stage

    async def _first(self, request: Callable[[], Awaitable[T]]) -> T:
        try:
            return await _with_a_retry(request)
        except discord.HTTPException as error:
            if error.code == ALREADY_ACKNOWLEDGED:
                self._stage = _Stage.ANSWERED
            self._missed |= error.code == TOO_LATE
            raise

    async def _follow_up(self, reply: Reply) -> Sent:
        followup = self._interaction.followup
        message = await followup.send(ephemeral=reply.private, wait=True, **self._sending(reply))
        return self._sent(message.id)

    def _sending(self, reply: Reply) -> dict[str, Any]:
        return reply.for_sending(self._interaction.client, self.readers.of(reply))

    def _editing(self, reply: Reply, attachments: list[discord.Attachment]) -> dict[str, Any]:
        return reply.for_editing(self._interaction.client, self.readers.of(reply), attachments)

    async def _show_notes(self) -> None:
        await asyncio.sleep(self._defer_at + NOTE_SECONDS - time.monotonic())
        while note := self._note:
            self._note = None
            with contextlib.suppress(discord.HTTPException, aiohttp.ClientError, OSError):
                async with self._speaking, asyncio.timeout(REQUEST_SECONDS):
                    if self._stage in (_Stage.THINKING_PRIVATELY, _Stage.THINKING_PUBLICLY):
                        await self._interaction.edit_original_response(**self._editing(note, []))
            await asyncio.sleep(NOTE_SECONDS)

    def _run_late(self) -> None:
        if self._stage is _Stage.FRESH:
            self._late = asyncio.create_task(self.acknowledge())


def _thinking(private: bool) -> _Stage:
    return _Stage.THINKING_PRIVATELY if private else _Stage.THINKING_PUBLICLY


async def _with_a_retry(request: Callable[[], Awaitable[T]]) -> T:
    """For a request that is safe to repeat. discord.py gives up if a kept connection turns out dead."""
    try:
        return await request()
    except aiohttp.ClientConnectionError:
        return await request()
