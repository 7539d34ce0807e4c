"""Keeping one player, or too many, from slowing the rest."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from cachetools import FIFOCache, TTLCache

from bot.core.clock import Clock
from patience.errors import Refusal
from patience.messages import msg

BURST_SECONDS = 3
LONGEST_DELAY_SECONDS = 1.0
MAX_UNDER_WAY = 256
MAX_ASIDE = 2000
"""How many actions may wait for a long search without counting as under way."""
MAX_FOR_ONE_PLAYER = 48
FAIR_SHARE = 4
"""What one player may have under way once half of all places are taken."""
REMEMBERED_INTERACTIONS = 5_000
REPEAT_SECONDS = 60
CLOCK_DRIFT = 0.01
"""Seconds added each second to `Lag`'s fastest delivery time, so that clock drift isn't taken for lag."""


class Busy(Refusal):
    def __init__(self) -> None:
        super().__init__(msg("I'm busy just now, so that wasn't played. Try again in a few seconds."))


class TooFast(Refusal):
    def __init__(self) -> None:
        super().__init__(msg("You're going too fast, so that wasn't played. Wait a second and try again."))


class Lag:
    """How late an interaction reached us, in seconds.

    Our clock may differ from Discord's, so the quickest recent delivery counts as no delay.
    """

    def __init__(self) -> None:
        self._quickest, self._when = math.inf, 0.0

    def of(self, interaction_id: int) -> float:
        now = time.monotonic()
        journey = now - (interaction_id >> 22) / 1000  # an id begins with Discord's time in milliseconds
        self._quickest = min(journey, self._quickest + (now - self._when) * CLOCK_DRIFT)
        self._when = now
        return journey - self._quickest


@dataclass
class _Queue:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    entry: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0


class Limits:
    def __init__(self, actions_per_second: float, clock: Clock) -> None:
        def seconds() -> float:
            return clock().timestamp()

        self._interval = 1 / actions_per_second if actions_per_second else 0.0
        longest_debt = BURST_SECONDS + self._interval + LONGEST_DELAY_SECONDS
        self._paid_until: TTLCache[int, float] = TTLCache(math.inf, ttl=longest_debt)
        self._queues: dict[int, _Queue] = {}
        self._seen: FIFOCache[int, None] = FIFOCache(REMEMBERED_INTERACTIONS)
        self._asked: TTLCache[Hashable, None] = TTLCache(REMEMBERED_INTERACTIONS, REPEAT_SECONDS, seconds)
        self._aside: set[asyncio.Task[object] | None] = set()
        self.under_way = 0

    def is_delivered_twice(self, interaction_id: int) -> bool:
        """Whether this interaction has been seen before. Discord can deliver one twice."""
        repeated = interaction_id in self._seen
        self._seen[interaction_id] = None
        return repeated

    def is_asked_again(self, request: Hashable) -> bool:
        """Whether the same request was first made within the last minute."""
        repeated = request in self._asked
        self._asked.setdefault(request, None)
        return repeated

    @asynccontextmanager
    async def admit(self, player: int) -> AsyncIterator[None]:
        """Let an action in, after a short delay if its player is past their burst, or refuse it."""
        queue = self._queues.get(player) or _Queue()
        taken = self.under_way - len(self._aside)
        if queue.length >= (MAX_FOR_ONE_PLAYER if taken < MAX_UNDER_WAY // 2 else FAIR_SHARE):
            raise TooFast
        if taken >= MAX_UNDER_WAY:
            raise Busy
        delay = self._delay(player)
        self._queues[player] = queue
        queue.length += 1
        self.under_way += 1
        try:
            if delay:
                await asyncio.sleep(delay)
            yield
        finally:
            self.under_way -= 1
            self._aside.discard(asyncio.current_task())
            queue.length -= 1
            if not queue.length:
                del self._queues[player]

    def step_aside(self) -> None:
        """Stop counting this action against `MAX_UNDER_WAY`, as it may wait long or come in a crowd."""
        if len(self._aside) < MAX_ASIDE:
            self._aside.add(asyncio.current_task())

    def turn(self, player: int) -> asyncio.Lock:
        """Held by an admitted action while it is played, so that a player's commands keep their order."""
        return self._queues[player].turn

    def entry(self, player: int) -> asyncio.Lock:
        """Held while a late action is acknowledged, so that the player's next one can't pass it."""
        return self._queues[player].entry

    def _delay(self, player: int) -> float:
        """Seconds to hold this action back. A player may run BURST_SECONDS ahead of the allowed rate."""
        if not self._interval:
            return 0.0
        now = time.monotonic()
        paid_until = max(self._paid_until.get(player, now), now) + self._interval
        delay = max(0.0, paid_until - now - max(BURST_SECONDS, self._interval))
        if delay > LONGEST_DELAY_SECONDS:
            raise TooFast
        self._paid_until[player] = paid_until
        return delay
