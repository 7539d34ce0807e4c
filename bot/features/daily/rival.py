"""The coach plays each daily too, so that every player has a result to beat."""

import asyncio
import contextlib
import math
from datetime import date
from functools import partial

import structlog
from cachetools import TTLCache

from bot.core import Core
from bot.workers import daily_jobs
from data.days import earliest_today
from data.queries import deals
from data.queries.deals import CoachResult
from patience.games import GAMES

log = structlog.get_logger(__name__)

GAME_SECONDS = 600
"""Only a guard, with room to compile."""
REST_SECONDS = 60
RETRY_SECONDS = 1800


class Rival:
    def __init__(self, core: Core) -> None:
        self._database, self._clock, self._pool = core.database, core.clock, core.pool
        self._wanted: dict[tuple[date, str], None] = {}
        self._failed: TTLCache[tuple[date, str], None] = TTLCache(math.inf, RETRY_SECONDS)
        self._opened = asyncio.Event()

    def hurry(self, day: date, key: str) -> None:
        """A player has opened this daily, so it comes before the others."""
        if self._pool.enabled:
            self._wanted[day, key] = None
            self._opened.set()

    async def run(self) -> None:
        while self._pool.enabled:
            try:
                if await self.play_next():
                    continue
            except Exception:
                log.exception("the coach couldn't play a daily")
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._opened.wait(), REST_SECONDS)

    async def play_next(self) -> bool:
        """False if no daily is left for the coach to play."""
        self._opened.clear()
        wanted, first = list(self._wanted), earliest_today(self._clock())
        async with self._database.read() as connection:
            unplayed = await deals.unplayed_by_coach(connection, min([first, *(day for day, _ in wanted)]))
            due = [each for each in wanted if each in unplayed] + [
                each for each in unplayed if each[0] >= first
            ]
            for each in set(wanted) - set(due):
                del self._wanted[each]
            if not (daily := next((each for each in due if each not in self._failed), None)):
                return False
            deal = await deals.daily(connection, daily[0], GAMES[daily[1]])
        assert deal
        self._failed[daily] = None  # until it is shown otherwise, so that one daily can't hold up the rest
        job = partial(daily_jobs.play_fairly, daily[1], deal.state)
        if result := await self._pool.run_in_background(job, GAME_SECONDS):
            async with self._database.write() as connection:
                await deals.put_coachs_result(connection, *daily, CoachResult(*result))
            self._failed.pop(daily, None)
        return True
