"""The fair review of a Spider game, and second tries at its costliest moments."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from bot.core.board import Actor, Board
from bot.core.lobby import make_current
from bot.core.turns import Turns
from bot.features.reviews.history import History, PastGame, scenes
from bot.workers import review_jobs
from bot.workers.errands import Priority
from bot.workers.pool import SolverPool
from data.kinds import Origin, SecondTry
from data.queries import games, players, reviews
from data.records import SavedGame
from patience.advice.grades import MOMENTS, Moment, Report, is_graded, reveals
from patience.errors import Refusal
from patience.marks import Marks
from patience.messages import msg
from patience.session import Session, replay
from patience.state import Move, Status
from render.scene import Scene

GRADING_SECONDS = 120
"""Far more than it takes, unless the coach has yet to be compiled."""
VERDICT_SECONDS = 6


@dataclass(frozen=True)
class FairReview:
    past: PastGame
    report: Report

    @property
    def moments(self) -> list[Moment]:
        """The costliest, in the order in which they were played."""
        return sorted(self.report.moments[:MOMENTS])

    def moment(self, number: int) -> Moment:
        """Counted from 1."""
        if not 1 <= number <= len(self.moments):
            raise Refusal(msg("That review has no such moment. /review shows those that it has."))
        return self.moments[number - 1]

    def scene(self, moment: Moment) -> Scene:
        better, played = moment.better, self.past.moves[moment.played]
        plan = better if len(better) > 1 else ()
        return replace(
            scenes(self.past, moment.played)[-1], marks=Marks(), hint=better[0], mistake=played, plan=plan
        )


class SecondVerdict(NamedTuple):
    cost: float | None
    """None if the coach didn't answer."""


class Coaching:
    def __init__(self, turns: Turns, pool: SolverPool, history: History) -> None:
        self._database, self._clock, self._pool, self._history = turns.database, turns.clock, pool, history

    async def review(
        self, actor: Actor, past: PastGame, progress: Callable[[float], object] | None = None
    ) -> FairReview:
        """It makes the game final, but only once the grades are in: if they are refused, nothing is lost."""
        saved = past.board.saved
        if not is_graded(saved.game):
            raise Refusal(msg("Only Spider games are graded."))
        if stored := await self._stored(saved):
            return FairReview(past, stored)
        job = partial(review_jobs.grade, saved.game.key, saved.start, past.moves)
        report = await self._pool.run(
            job, GRADING_SECONDS, player=saved.player_id, priority=Priority.LONG, progress=progress
        )
        if report is None:
            raise Refusal(msg("That review took too long. Try again in a minute."))
        past = await self._history.made_final(actor, past)
        async with self._database.write(saved.id) as connection:
            await reviews.save_report(connection, saved, report)
        return FairReview(past, await self._stored(saved) or report)

    async def try_again(self, actor: Actor, game_id: int, number: int) -> Board:
        """It takes the place of the player's last such try, and leaves their games as they are."""
        review = await self.review(actor, await self._history.for_review(actor, game_id))
        game, moves = review.past.board.saved.game, review.past.moves[: review.moment(number).played]
        states = await asyncio.to_thread(replay, game, review.past.board.saved.start, moves)
        async with self._database.write(actor.player) as connection:
            for last in await games.of_kind(connection, actor.player, Origin.SECOND_TRY):
                await games.drop(connection, last)
            now, session = self._clock(), Session.begin(game, states[-1])
            saved = SavedGame(
                games.new_id(now), actor.player, None, Origin.SECOND_TRY, session, now, private=True
            )
            await games.add(connection, saved)
            await make_current(connection, player := await players.load(connection, actor.player), saved)
            return Board(saved, player)

    async def verdict(self, board: Board) -> SecondVerdict | None:
        """On a second try, if its last step was the one that ended the choice."""
        saved = board.saved
        if not isinstance(saved.kind, SecondTry) or saved.kind.is_choosing(saved) or board.hint:
            return None
        async with self._database.read() as connection:
            moves = await games.final_line(connection, saved)
        if not (chosen := await asyncio.to_thread(_choice, saved, moves)):
            return None
        job = partial(review_jobs.grade, saved.game.key, saved.start, chosen)
        report = await self._pool.hint(job, VERDICT_SECONDS, saved.player_id)
        return SecondVerdict(report.cost if report else None)

    async def _stored(self, saved: SavedGame) -> Report | None:
        async with self._database.read() as connection:
            return await reviews.report(connection, saved)


def _choice(saved: SavedGame, moves: tuple[Move, ...]) -> tuple[Move, ...]:
    """The moves up to the first new card or the end of the game; none if the player has gone on since."""
    shown = reveals([state.view for state in replay(saved.game, saved.start, moves)])
    if not shown:
        return moves if saved.session.status is not Status.PLAYING else ()
    return moves[: shown[0]] if len(moves) - shown[0] < max(1, len(saved.session.here.played)) else ()
