"""Pacing logins. Discord allows one every 5 s, and resets the token of a bot that passes its daily quota."""

import asyncio
import math
import time

import discord
import structlog
from aiolimiter import AsyncLimiter

log = structlog.get_logger(__name__)

LOGIN_SECONDS = 5
LONGEST_BACKOFF_SECONDS = 300
SPARE_LOGINS = 200
"""With fewer of the day's logins left, the rest are spread out."""


class Logins:
    def __init__(self) -> None:
        self._queued, self._sent = AsyncLimiter(1, LOGIN_SECONDS), AsyncLimiter(1, LOGIN_SECONDS)
        # By shard: when its last login was, and how long after that the next may be.
        self._backoffs: dict[int | None, tuple[float, float]] = {}

    async def back_off(self, shard: int) -> None:
        """Longer each time, or a shard that keeps failing would use a day's logins in 90 minutes."""
        last, backoff = self._backoffs.get(shard, (0.0, 0.0))
        if (seconds := last + backoff - time.monotonic()) > 0:
            log.warning("a shard's login waits", shard=shard, seconds=round(seconds))
            await asyncio.sleep(seconds)
        await self._queued.acquire()

    async def about_to_send(self, shard: int | None) -> None:
        """The socket is open by now, so this wait is short: shards queue in `back_off`."""
        await self._sent.acquire()
        now = time.monotonic()
        last, backoff = self._backoffs.get(shard, (-math.inf, 0.0))
        if now - last > 2 * LONGEST_BACKOFF_SECONDS:
            backoff = 0
        self._backoffs[shard] = now, min(max(2 * backoff, LOGIN_SECONDS), LONGEST_BACKOFF_SECONDS)


async def wait_if_logins_are_low(limits: discord.SessionStartLimits, needed: int) -> None:
    """A process in a crash loop remembers no back-off, so it goes by what Discord says is left."""
    if limits.remaining < SPARE_LOGINS + needed:
        seconds = limits.reset_after / 1000 * min(1, 2 * needed / max(limits.remaining, 1))
        log.warning(
            "few logins are left today, so this one waits", remaining=limits.remaining, seconds=round(seconds)
        )
        await asyncio.sleep(seconds)
