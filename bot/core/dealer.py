"""Finding deals that can be won: the dailies, and the stock behind `/new winnable`."""

import asyncio
import contextlib
import hashlib
import hmac
import itertools
import secrets
from collections.abc import Awaitable, Callable, Iterable
from datetime import date
from functools import partial

from bot.core.clock import Clock
from bot.workers import jobs
from bot.workers.errands import Errand, Priority
from bot.workers.pool import SolverPool, SolverUnavailable
from data.database import Database
from data.days import DAY
from data.queries import deals
from data.records import Deal
from patience.advice import Verdict
from patience.advice.difficulty import Difficulty
from patience.advice.grades import is_graded
from patience.games import DEFAULT_DAILY, GAMES
from patience.messages import msg
from patience.rules import Game
from patience.state import DEAL

STOCK_LEVEL = 3
PROOF_SECONDS = 120
"""Only a guard: the node budget normally ends a proof long before."""
MAX_CANDIDATES = 200
MAX_GRADED_CANDIDATES = 5000
"""High because hard one-suit deals are rare. A deal of the wrong difficulty is rejected quickly."""

BeforeWaiting = Callable[[], Awaitable[None]]
"""Called when there is no deal ready, so that a front end can say that it is shuffling."""


class Dealer:
    def __init__(self, database: Database, pool: SolverPool, seed: bytes, clock: Clock) -> None:
        self._database, self._pool, self._seed, self._clock = database, pool, seed, clock
        self._preparing: dict[tuple[date, str], tuple[asyncio.Task[None], Errand]] = {}
        self._stock_taken = asyncio.Event()

    def keyed_hash(self, *parts: object) -> bytes:
        """A hash of the parts that nobody can work out without the installation's secret."""
        return hmac.digest(self._seed, "/".join(map(str, parts)).encode(), hashlib.sha256)

    def spent_mark(self, day: date, what: str, player: int) -> str:
        """A hash that records a daily or puzzle attempt after /forget, so that the player can't try again."""
        return self.keyed_hash("spent", day, what, player).hex()

    async def daily(
        self, day: date, game: Game, wait_seconds: float | None, before_waiting: BeforeWaiting | None = None
    ) -> Deal | None:
        """A day's deal. If none is stored yet, search for it at once, and wait at most `wait_seconds`."""
        if deal := await self._stored_daily(day, game):
            return deal
        preparing = self._prepare(day, game, Priority.DEAL)
        if before_waiting and self._pool.enabled:
            await before_waiting()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.shield(preparing), wait_seconds)
        return await self._stored_daily(day, game)

    async def prove_one(
        self, game: Game, player: int | None = None, difficulty: Difficulty | None = None
    ) -> Deal:
        """A random deal that can be won; found in the background unless a player waits for it."""
        candidates = (secrets.token_bytes(32) for _ in itertools.count())
        with self._pool.errand(Priority.BACKGROUND if player is None else Priority.DEAL, player) as errand:
            return await self._first_proven(game, candidates, errand, difficulty)

    async def stock_one(
        self, game: Game, player: int | None = None, difficulty: Difficulty | None = None
    ) -> None:
        deal = await self.prove_one(game, player, difficulty)
        async with self._database.write() as connection:
            await deals.add_to_stock(connection, game, deal, difficulty)

    async def prepare_next(self) -> bool:
        """Do the most pressing piece of background work. False if there is none."""
        today = self._clock().date()
        in_order = sorted(GAMES.values(), key=lambda game: game.key != DEFAULT_DAILY)
        async with self._database.read() as connection:
            levels, ready = await deals.stock_levels(connection), await deals.dailies_from(connection, today)
        missing = [
            (day, game) for day in (today, today + DAY) for game in in_order if (day, game.key) not in ready
        ]
        game, difficulty = min(_shelves(), key=lambda shelf: levels.get(deals.shelf(*shelf), 0))
        level = levels.get(deals.shelf(game, difficulty), 0) if self._pool.enabled else STOCK_LEVEL
        if missing and (missing[0][0] == today or level):
            await asyncio.shield(self._prepare(*missing[0], Priority.BACKGROUND))
        elif level < STOCK_LEVEL:
            await self.stock_one(game, difficulty=difficulty)
        else:
            return False
        return True

    def wake(self) -> None:
        self._stock_taken.set()

    async def rest(self, seconds: float) -> None:
        """Wait until a deal has been taken from the stock, at most this long."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._stock_taken.wait(), seconds)
        self._stock_taken.clear()

    async def close(self) -> None:
        tasks = [task for task, _ in self._preparing.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _stored_daily(self, day: date, game: Game) -> Deal | None:
        async with self._database.read() as connection:
            return await deals.daily(connection, day, game)

    def _prepare(self, day: date, game: Game, priority: Priority) -> asyncio.Task[None]:
        """One search for each daily, however many wait for it."""
        name = day, game.key

        def done(task: asyncio.Task[None]) -> None:
            del self._preparing[name]
            if not task.cancelled():
                task.exception()  # its waiters report it; with none left, the next request tries again

        if name not in self._preparing:
            errand = Errand(priority)
            task = asyncio.create_task(self._make_daily(day, game, errand))
            task.add_done_callback(done)
            self._preparing[name] = task, errand
        task, errand = self._preparing[name]
        self._pool.hurry(errand, priority)
        return task

    async def _make_daily(self, day: date, game: Game, errand: Errand) -> None:
        candidate = partial(self.keyed_hash, "daily", day, game.key)
        try:
            deal = await self._first_proven(game, map(candidate, itertools.count()), errand)
        except SolverUnavailable:
            if self._pool.enabled:  # asked only now, as the pool may just have found that numba won't load
                raise
            deal = Deal(game.shuffled(candidate(0)), None)
        async with self._database.write() as connection:
            await deals.put_daily(connection, day, game, deal)

    async def _first_proven(
        self, game: Game, candidates: Iterable[bytes], errand: Errand, difficulty: Difficulty | None = None
    ) -> Deal:
        for secret in itertools.islice(candidates, MAX_GRADED_CANDIDATES if difficulty else MAX_CANDIDATES):
            state = game.shuffled(secret)
            job = partial(jobs.prove, game.key, state)
            if difficulty:
                job = partial(jobs.prove_graded, game.key, state, difficulty)
            solution = await self._pool.run_for(errand, job, PROOF_SECONDS)
            if solution is None:
                break
            if solution.verdict is Verdict.WON:
                return Deal(state, sum(move != DEAL for move in solution.moves))
        raise SolverUnavailable(msg("I couldn't prove a deal winnable just now. Try again in a minute."))


def random_deal(game: Game) -> Deal:
    return Deal(game.shuffled(secrets.token_bytes(32)), None)


def _shelves() -> list[tuple[Game, Difficulty | None]]:
    graded = [(game, difficulty) for game in GAMES.values() if is_graded(game) for difficulty in Difficulty]
    return [*((game, None) for game in GAMES.values()), *graded]
