"""Ranking a large event takes a noticeable time, so those who ask for it together share one reading."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from cachetools import TTLCache

from bot.features.races.standings import Standings

MANY_ATTEMPTS = 200
RESTS_PER_READING = 2
"""A large race's next reading waits this many times as long as its last took, to leave time for moves."""
LONGEST_REST_SECONDS = 1.0


@dataclass
class _Reading:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    standings: Standings | None = None
    began: float = 0
    rests_until: float = 0


_latest: TTLCache[int, _Reading] = TTLCache(maxsize=16, ttl=60)


async def read_together(race_id: int, read: Callable[[], Awaitable[Standings]]) -> Standings:
    """The standings are never stale: they come from a reading that began after this call did."""
    asked, reading = time.monotonic(), _latest.setdefault(race_id, _Reading())
    async with reading.turn:
        if reading.standings and reading.began > asked:
            return reading.standings
        await asyncio.sleep(reading.rests_until - time.monotonic())
        reading.standings, reading.began = None, time.monotonic()
        reading.standings = standings = await read()
        if len(standings.ranked) * standings.race.deals > MANY_ATTEMPTS:
            rest = min(RESTS_PER_READING * (time.monotonic() - reading.began), LONGEST_REST_SECONDS)
            reading.rests_until = time.monotonic() + rest
        return standings
