"""The running bot's background work: deals ahead of time, and clearing up after each day."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog

from bot.core.chores import repeat
from bot.service import Service
from bot.workers import jobs

log = structlog.get_logger(__name__)

REST_SECONDS = 60


@asynccontextmanager
async def coach_loading(service: Service) -> AsyncIterator[None]:
    """The workers load the coach while the bot logs in."""
    loading = asyncio.create_task(service.pool.warm_up(jobs.load_coach))
    try:
        yield
    finally:
        loading.cancel()
        await asyncio.wait([loading])


async def prepare_deals(service: Service) -> None:
    await service.pool.warm_up(jobs.load_coach)
    while True:
        try:
            if not await service.dealer.prepare_next():
                await service.dealer.rest(REST_SECONDS)
        except Exception:
            log.exception("couldn't prepare a deal")
            await asyncio.sleep(REST_SECONDS)


async def close_days(service: Service) -> None:
    await repeat(service.clock, REST_SECONDS, service.daily.clear_up, "couldn't close the day")


async def stock_puzzles(service: Service) -> None:
    await repeat(service.clock, 10 * REST_SECONDS, service.puzzles.fill, "couldn't find more puzzles")


async def scrub_files(service: Service) -> None:
    """Finish clearing forgotten players out of SQLite's files, where /forget had to put that off."""

    async def catch_up() -> None:
        await service.preferences.eraser.catch_up(service.clock())

    await repeat(service.clock, 10 * REST_SECONDS, catch_up, "couldn't scrub the database's file")
