"""The bot's life: start, stay connected, and stop cleanly."""

import asyncio
import contextlib
import gc
import itertools
import os
import signal
import threading
from collections.abc import Callable
from functools import partial

import aiohttp
import discord
import structlog

from bot import upkeep
from bot.claim import claim_database
from bot.core.chores import repeat
from bot.core.clock import Clock, utc_now
from bot.core.limits import Limits
from bot.discord.client import SpiderClient
from bot.discord.gateway.logins import LONGEST_BACKOFF_SECONDS
from bot.features.reminders.commands import send_reminders
from bot.features.servers.departures import watch_departures
from bot.features.servers.roles import Crowning
from bot.features.settings.languages import REFRESH_SECONDS
from bot.monitoring import Metrics, serve_monitoring
from bot.opening import open_service
from bot.service import Service
from bot.settings import Settings, SettingsProblem

log = structlog.get_logger(__name__)

DRAIN_SECONDS = 5
EXIT_SECONDS = 9

REJECTED = "Discord rejected DISCORD_TOKEN. Copy a new one from the Developer Portal (Bot → Reset Token)."
_TRANSIENT_ERRORS = (OSError, aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound)


async def run_bot(settings: Settings, token: str, clock: Clock = utc_now) -> None:
    """Run until SIGTERM or Ctrl-C. Raises SettingsProblem or DatabaseProblem for the host to fix."""
    # A locked database or a silent server can hold up a clean stop. Every board shown is stored already.
    last_resort = threading.Timer(EXIT_SECONDS, os._exit, [0])
    last_resort.daemon = True
    stop = _stop_on_signal(last_resort)
    async with (
        claim_database(settings),
        open_service(settings, clock) as service,
        upkeep.coach_loading(service),
    ):
        metrics, limits = Metrics(), Limits(settings.actions_per_second, clock)
        bot = _Bot(partial(SpiderClient, service, settings, metrics, limits))
        metrics.watch(lambda: bot.under_way, lambda: service.pool.waiting)
        async with (
            contextlib.aclosing(bot),
            serve_monitoring(settings, metrics, service, bot.is_connected),
            _serve_table(settings, service, limits),
        ):
            running, stopping = asyncio.create_task(bot.run(token)), asyncio.create_task(stop.wait())
            await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
            stopping.cancel()
            if running.done():
                running.result()
            log.info("stopping")
            await bot.client.dispatcher.drain(DRAIN_SECONDS)
            running.cancel()
            await asyncio.wait([running])
            # Whoever still waits for the solver is told to try again.
            await service.pool.close()
            await bot.client.dispatcher.drain(1)
    if not bot.under_way:
        last_resort.cancel()


def _serve_table(
    settings: Settings, service: Service, limits: Limits
) -> contextlib.AbstractAsyncContextManager[object]:
    if settings.table_url is None:
        return contextlib.nullcontext()
    from bot.table.server import serve_table  # imported late, as a web server takes megabytes

    return serve_table(settings, service, limits)


class _Bot:
    """A client that has failed to log in can't be reused, so each attempt has a new one."""

    def __init__(self, new_client: Callable[[], SpiderClient]) -> None:
        self._new_client, self.client = new_client, new_client()
        self._open = contextlib.AsyncExitStack()

    @property
    def under_way(self) -> int:
        return self.client.dispatcher.limits.under_way

    def is_connected(self) -> bool:
        return self.client.is_ready() and not any(shard.is_closed() for shard in self.client.shards.values())

    async def run(self, token: str) -> None:
        for attempt in itertools.count():
            await self._open.enter_async_context(self.client)
            try:
                await _run(self.client, token)
                return
            except _TRANSIENT_ERRORS as error:
                seconds = min(2**attempt, LONGEST_BACKOFF_SECONDS)
                cause = str(error) or type(error).__name__
                log.warning("can't reach Discord", retry_in_seconds=seconds, error=cause)
            await self.aclose()
            self.client = self._new_client()
            await asyncio.sleep(seconds)

    async def aclose(self) -> None:
        await self._open.aclose()


async def _run(client: SpiderClient, token: str) -> None:
    try:
        await client.login(token)
    except discord.LoginFailure:
        raise SettingsProblem(REJECTED) from None
    gc.freeze()  # or each full collection would stop every game to walk through all that was imported
    gc.set_threshold(10_000)  # at the default 700, every move is collected several times while it is in use
    chores = (
        upkeep.prepare_deals(client.service),
        upkeep.close_days(client.service),
        upkeep.scrub_files(client.service),
        watch_departures(client, client.service),
        client.service.daily.rival.run(),
        Crowning(client, client.service).run(),
        upkeep.stock_puzzles(client.service),
        _post_when_ready(client),
        client.race_posts.run(),
        send_reminders(client, client.service),
        repeat(
            client.service.clock,
            REFRESH_SECONDS,
            client.service.languages.refresh,
            "couldn't read the languages",
        ),
    )
    tasks = [asyncio.create_task(chore) for chore in chores]
    try:
        await client.connect()
    except discord.ConnectionClosed as error:
        if error.code == 4004:
            raise SettingsProblem(REJECTED) from None
        if error.code in (4010, 4011):
            raise SettingsProblem(
                "Discord refused the shards. Raise SHARD_COUNT, or leave it unset."
            ) from None
        raise
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _post_when_ready(client: SpiderClient) -> None:
    await client.wait_until_ready()
    await client.poster.run()


def _stop_on_signal(last_resort: threading.Timer) -> asyncio.Event:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def begin_to_stop() -> None:
        if not stop.is_set():
            stop.set()
            last_resort.start()

    for number in (signal.SIGTERM, signal.SIGINT):
        try:
            loop.add_signal_handler(number, begin_to_stop)
        except NotImplementedError:  # on Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(begin_to_stop))
    return stop
