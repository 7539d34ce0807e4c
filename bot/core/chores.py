"""Work that is done by the clock. Whatever runs through `repeat` also keeps up with the preview's clock."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta
from typing import TypeAlias

import structlog

from bot.core.clock import Clock, utc_now

log = structlog.get_logger(__name__)

Chore: TypeAlias = Callable[[], Awaitable[object]]


class MovableClock:
    """Runs at the real speed, and can be moved ahead."""

    def __init__(self, hours_ahead: int = 0) -> None:
        self.hours_ahead = hours_ahead
        self.chores: list[Chore] = []

    def __call__(self) -> datetime:
        return utc_now() + timedelta(hours=self.hours_ahead)

    async def skip(self, hours: int) -> None:
        """Every chore gets its turn in each hour, so nothing that is due at a set hour is jumped over."""
        for _ in range(hours):
            self.hours_ahead += 1
            for chore in list(self.chores):
                await chore()


async def repeat(clock: Clock, seconds: float, chore: Chore, failure: str) -> None:
    """Run `chore` now and every `seconds`, until cancelled. A chore must read the time from `clock`."""
    turn = asyncio.Lock()

    async def once() -> None:
        async with turn:
            try:
                await chore()
            except Exception:
                log.exception(failure)

    known = clock.chores if isinstance(clock, MovableClock) else []
    known.append(once)
    try:
        while True:
            await once()
            await asyncio.sleep(seconds)
    finally:
        known.remove(once)
