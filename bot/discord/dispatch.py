"""The path of every command and tap: limits, a timely acknowledgement, and an answer whatever happens."""

import asyncio
import functools
import secrets
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, Protocol, cast

import discord
import structlog
from discord import app_commands

from bot.core.limits import Busy, Lag, Limits, TooFast
from bot.discord.board.edits import Edits
from bot.discord.board.live import LiveBoards
from bot.discord.call import Call
from bot.discord.locales import readers_of
from bot.discord.replies.painter import Painter
from bot.discord.replies.refusals import refusal_reply
from bot.discord.replies.reply import Reply
from bot.discord.replies.responder import Responder, TooLate
from bot.discord.replies.uploads import Uploads
from bot.monitoring import Metrics
from bot.service import Service
from data.errors import UnreadableGame
from patience.errors import Refusal
from patience.messages import joined, msg

log = structlog.get_logger(__name__)

Options = ParamSpec("Options")
Handler = Callable[[Call], Awaitable[None]]


class Dispatcher:
    def __init__(self, service: Service, limits: Limits, metrics: Metrics) -> None:
        self.painter, self.limits, self.uploads = Painter(), limits, Uploads()
        self._service, self._metrics, self._live = service, metrics, LiveBoards()
        self._edits = Edits()
        self._answering: set[asyncio.Task[Any] | None] = set()
        self._lag, self._draining = Lag(), False

    async def handle(self, interaction: discord.Interaction, name: str, handler: Handler) -> None:
        if self.limits.is_delivered_twice(interaction.id):
            log.warning("ignored an interaction that was delivered twice", interaction=interaction.id)
            return
        began, task = time.monotonic(), asyncio.current_task()
        self._answering.add(task)
        try:
            readers, lag = readers_of(interaction, self._service.languages), self._lag.of(interaction.id)
            async with Responder(interaction, readers, lag, self.uploads) as responder:
                shared = self._service, self.painter, self._live, self.limits, self._edits
                call = Call(interaction, responder, *shared)
                outcome = await self._answer(call, name, handler)
        finally:
            self._answering.discard(task)
        self._metrics.observe(name, outcome, time.monotonic() - began)

    async def drain(self, seconds: float) -> None:
        """Take nothing new, and wait for what is under way."""
        self._draining = True
        if tasks := [task for task in self._answering if task]:
            await asyncio.wait(tasks, timeout=seconds)

    async def _answer(self, call: Call, name: str, handler: Handler) -> str:
        try:
            try:
                if self._draining:
                    raise Refusal(msg("I'm restarting, so that wasn't played. Try again in a minute."))
                async with self.limits.admit(call.actor.player):
                    async with self.limits.entry(call.actor.player):
                        await call.responder.make_sure_of_time()
                        await self._service.moderation.note_presence(call.actor)
                    await handler(call)
            except Refusal as refusal:
                limited = isinstance(refusal, Busy | TooFast)
                await call.responder.send(refusal_reply(refusal, call.actor.player))
                return "limited" if limited else "refused"
        except TooLate:
            log.warning("an interaction came too late to answer, so it wasn't played", action=name)
            return "late"
        except Exception as error:
            await _apologise(call, name, error)
            return "failed"
        return "ok"


async def _apologise(call: Call, name: str, error: Exception) -> None:
    reference = secrets.token_hex(4)
    log.error("interaction failed", reference=reference, action=name, exc_info=error)
    if isinstance(error, UnreadableGame):
        text = msg("I can't read this saved game. /new starts another, and this one won't count against you.")
    else:
        text = msg("Something went wrong on my side. Your game is safe, and /board shows where it stands.")
    try:
        await call.responder.send(Reply(joined(" ", [text, msg("(Reference `{code}`)", code=reference)])))
    except Exception as second:
        log.warning("couldn't tell the player", reference=reference, error=str(second))


class _Dispatching(Protocol):
    dispatcher: Dispatcher


def slash(
    name: str, description: str
) -> Callable[[Callable[Concatenate[Call, Options], Awaitable[None]]], app_commands.Command[Any, ..., None]]:
    """Make a slash command of a function that takes a Call and the command's options."""

    def decorate(
        function: Callable[Concatenate[Call, Options], Awaitable[None]],
    ) -> app_commands.Command[Any, ..., None]:
        @functools.wraps(function)
        async def callback(interaction: discord.Interaction, /, *args: Any, **options: Any) -> None:
            dispatcher = cast(_Dispatching, interaction.client).dispatcher
            await dispatcher.handle(interaction, name, lambda call: function(call, *args, **options))

        typed = cast(Callable[..., Coroutine[Any, Any, None]], callback)
        return app_commands.Command(name=name, description=description, callback=typed)

    return decorate
