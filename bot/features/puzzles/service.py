"""Opening a puzzle, which is then played like any game, and keeping the stock filled."""

import asyncio
import secrets
from datetime import date, datetime
from functools import partial
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.board import Actor, Board, Ref
from bot.core.dealer import Dealer
from bot.core.lobby import make_current
from bot.core.turns import Turns
from bot.features.daily.service import spent_mark
from bot.workers import puzzle_jobs
from bot.workers.pool import SolverPool
from data.errors import UnreadableGame
from data.queries import deals, games, players, puzzle_tries, puzzles
from data.queries.puzzle_tries import Outcome, PuzzleRecord, Try
from data.records import Origin, SavedGame
from patience.errors import Refusal
from patience.messages import msg
from patience.puzzles import Puzzle, shipped
from patience.session import Session

LOW = puzzles.Left(rated=150, daily=30)
GAMES_A_ROUND = 50
MINING_SECONDS = 300
"""Only a guard, with room to compile. A game takes well under a second."""


class PuzzleResult(NamedTuple):
    attempt: Try
    record: PuzzleRecord


class Puzzles:
    def __init__(self, turns: Turns, dealer: Dealer, pool: SolverPool) -> None:
        self._turns, self._database, self._clock = turns, turns.database, turns.clock
        self._dealer, self._pool, self._stocking = dealer, pool, asyncio.Lock()

    async def open(self, actor: Actor, daily: bool = False) -> Board:
        """Today's puzzle as the player left it, or their next rated one. A first try can't be skipped."""
        await self._first_stock()
        now = self._clock()
        day, origin = (now.date(), Origin.DAILY_PUZZLE) if daily else (None, Origin.PUZZLE)
        async with self._database.write(actor.player) as connection:
            saved = await self._unfinished(connection, actor, origin, day)
            saved = saved or await self._begin(connection, actor, origin, day, now)
            if actor.guild is not None:
                await puzzle_tries.join(connection, actor.guild, actor.player)
            await make_current(connection, player := await players.load(connection, actor.player), saved)
            return Board(saved, player)

    async def result(self, saved: SavedGame) -> PuzzleResult | None:
        if not saved.puzzle:
            return None
        async with self._database.read() as connection:
            attempt = await puzzle_tries.of_game(connection, saved.id)
            record = await puzzle_tries.record_of(connection, saved.player_id)
        return PuzzleResult(attempt, record) if attempt else None

    async def to_share(self, actor: Actor, game_id: int) -> tuple[SavedGame, Try]:
        saved = (await self._turns.look(actor, Ref(game_id))).saved
        result = await self.result(saved)
        if not (result and result.attempt.day and result.attempt.outcome in (Outcome.SOLVED, Outcome.SHOWN)):
            raise Refusal(msg("Only a finished puzzle of the day can be shared."))
        return saved, result.attempt

    async def fill(self) -> None:
        """Mine in the background while any player, or the calendar, could soon run out."""
        for _ in range(GAMES_A_ROUND):
            async with self._database.read() as connection:
                if not self._pool.enabled or await puzzles.is_empty(connection):
                    return
                left = await puzzles.left(connection)
            if left.rated >= LOW.rated and left.daily >= LOW.daily:
                return
            job = partial(puzzle_jobs.mine, secrets.randbits(64))
            found = await self._pool.run_in_background(job, MINING_SECONDS)
            async with self._database.write() as connection:
                await puzzles.add(connection, list(map(Puzzle.from_json, found)))

    async def _first_stock(self) -> None:
        async with self._stocking:
            async with self._database.read() as connection:
                if not await puzzles.is_empty(connection):
                    return
            stock = await asyncio.to_thread(shipped)
            async with self._database.write() as connection:
                await puzzles.add(connection, stock)

    async def _unfinished(
        self, connection: AsyncConnection, actor: Actor, origin: Origin, day: date | None
    ) -> SavedGame | None:
        """Any other of its kind is dropped."""
        for last in await games.of_kind(connection, actor.player, origin):
            try:
                _, saved = await games.load(connection, actor.player, last, lock=True)
            except UnreadableGame:
                saved = None
            attempt = await puzzle_tries.of_game(connection, last)
            if saved and attempt and (attempt.day == day if day else attempt.outcome == Outcome.OPEN):
                return saved
            await games.drop(connection, last)
        return None

    async def _begin(
        self, connection: AsyncConnection, actor: Actor, origin: Origin, day: date | None, now: datetime
    ) -> SavedGame:
        fresh = None
        if day is None:
            rating = (await puzzle_tries.record_of(connection, actor.player)).rating
            fresh = await puzzles.fitting(connection, actor.player, rating)
            number, puzzle = fresh or await puzzles.any_rated(connection)
        elif await deals.is_spent(connection, day, spent_mark(self._dealer, day, origin, actor.player)):
            raise Refusal(msg("You've had today's puzzle. There is a new one tomorrow."))
        else:
            number, puzzle = await puzzles.of_day(connection, day)
        session = Session.begin(puzzle.game, puzzle.start)
        saved = SavedGame(games.new_id(now), actor.player, None, origin, session, now, private=True)
        saved.puzzle = puzzle
        await games.add(connection, saved)
        await puzzle_tries.save(connection, Try(saved.id, actor.player, number, day, rated=bool(fresh)))
        return saved
