"""Opening a puzzle, which is then played like any game, and keeping the stock filled."""

import asyncio
import secrets
from datetime import date, datetime
from functools import partial
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core import Core
from bot.core.beginnings import begin_game
from bot.core.board import Actor, Board, Ref
from bot.core.current import enter_game, look
from bot.core.turns import Turn, take_turn
from bot.workers import puzzle_jobs
from data.days import day_in, earliest_today
from data.errors import UnreadableGame
from data.queries import deals, games, puzzle_tries, puzzles, zones
from data.queries.puzzle_tries import PuzzleRecord, Try, TryState
from data.records import HintMemory, Origin, SavedGame
from patience.errors import Refusal
from patience.messages import msg
from patience.puzzles import Puzzle, shipped

LOW = puzzles.Left(rated=150, daily=30)
GAMES_A_ROUND = 50
MINING_SECONDS = 300
"""Only a guard, with room to compile. A game takes well under a second."""


class PuzzleResult(NamedTuple):
    attempt: Try
    record: PuzzleRecord


async def result_of(core: Core, saved: SavedGame) -> PuzzleResult | None:
    async with core.database.read() as connection:
        attempt = await puzzle_tries.of_game(connection, saved.id)
        record = await puzzle_tries.record_of(connection, saved.player_id)
    return PuzzleResult(attempt, record) if attempt else None


async def show_solution(turn: Turn) -> Board:
    """Go back to the puzzle's first position, with its solution as the plan."""
    saved, session = turn.saved, turn.saved.session
    if not saved.puzzle:
        raise Refusal(msg("Only a puzzle has a solution. /hint shows a good move."))
    if session.here.depth:
        session.restart()
    saved.hint_memory, session.hints = HintMemory(hinted=saved.puzzle.solution), session.hints + 1
    return await turn.save()


class Puzzles:
    def __init__(self, core: Core) -> None:
        self._core, self._database, self._clock, self._dealer = core, core.database, core.clock, core.dealer
        self._pool, self._stocking = core.pool, asyncio.Lock()

    async def open(self, actor: Actor, daily: bool = False) -> Board:
        """Today's puzzle as the player left it, or their next rated one. A first try can't be skipped."""
        await self._first_stock()
        now = self._clock()
        async with self._database.write(actor.player) as connection:
            today = day_in(await zones.where_asked(connection, actor.player, actor.guild), now)
            day, origin = (today, Origin.DAILY_PUZZLE) if daily else (None, Origin.PUZZLE)
            saved = await self._unfinished(connection, actor, origin, day)
            saved = saved or await self._begin(connection, actor, origin, day, now)
            if actor.guild is not None:
                await puzzle_tries.join(connection, actor.guild, actor.player)
            return await enter_game(self._core, connection, actor, saved)

    async def solution(self, actor: Actor, ref: Ref | None = None) -> Board:
        return await take_turn(self._core, actor, ref, show_solution)

    async def to_share(self, actor: Actor, game_id: int) -> tuple[Board, Try]:
        board = await look(self._core, actor, Ref(game_id))
        result = await result_of(self._core, board.saved)
        if not (
            result and result.attempt.day and result.attempt.outcome in (TryState.SOLVED, TryState.SHOWN)
        ):
            raise Refusal(msg("Only a finished puzzle of the day can be shared."))
        return board, result.attempt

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
        """The puzzle that the player has yet to finish, if any. Others go once their date is over."""
        for last in await games.of_kind(connection, actor.player, origin):
            try:
                _, saved = await games.load(connection, actor.player, last, lock=True)
            except UnreadableGame:
                saved = None
            attempt = await puzzle_tries.of_game(connection, last)
            if saved and attempt and (attempt.day == day if day else attempt.outcome == TryState.OPEN):
                return saved
            if not (attempt and attempt.day and attempt.day >= earliest_today(self._clock())) or not saved:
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
        elif await deals.is_spent(connection, day, self._dealer.spent_mark(day, origin, actor.player)):
            raise Refusal(msg("You've had today's puzzle. There is a new one tomorrow."))
        else:
            number, puzzle = await puzzles.of_day(connection, day)
        saved = await begin_game(
            connection,
            now,
            origin,
            actor.player,
            puzzle.game,
            puzzle.start,
            private=True,
            puzzle=puzzle,
            day=day,
        )
        await puzzle_tries.save(connection, Try(saved.id, actor.player, number, day, rated=bool(fresh)))
        return saved
