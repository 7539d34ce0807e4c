"""The fair review of a Spider game, and second tries at its costliest moments."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from bot.core import Core
from bot.core.beginnings import begin_game
from bot.core.board import Actor, Board
from bot.core.current import enter_game
from bot.features.reviews.history import History, PastGame, scenes
from bot.workers import review_jobs
from bot.workers.errands import Priority
from data.kinds import Origin
from data.queries import games, reviews
from data.records import SavedGame
from patience.advice.grades import MOMENTS, Moment, Report, is_graded, reveals
from patience.errors import Refusal
from patience.marks import Marks
from patience.messages import msg
from patience.session import replay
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


class Grading:
    def __init__(self, core: Core, history: History) -> None:
        self._core, self._database, self._clock = core, core.database, core.clock
        self._pool, self._history = core.pool, history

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
            saved = await begin_game(
                connection, self._clock(), Origin.SECOND_TRY, actor.player, game, states[-1], private=True
            )
            return await enter_game(self._core, connection, actor, saved)

    async def _stored(self, saved: SavedGame) -> Report | None:
        async with self._database.read() as connection:
            return await reviews.report(connection, saved)


def is_choosing(saved: SavedGame) -> bool:
    """Whether a second try has yet to show a new card."""
    return saved.status is Status.PLAYING and not reveals([saved.start.view, saved.session.view])


async def judge_second_try(core: Core, saved: SavedGame) -> SecondVerdict | None:
    """None unless the last step was the one that ended the choice."""
    if is_choosing(saved):
        return None
    async with core.database.read() as connection:
        moves = await games.final_line(connection, saved)
    if not (chosen := await asyncio.to_thread(_choice, saved, moves)):
        return None
    job = partial(review_jobs.grade, saved.game.key, saved.start, chosen)
    report = await core.pool.hint(job, VERDICT_SECONDS, saved.player_id)
    return SecondVerdict(report.cost if report else None)


def _choice(saved: SavedGame, moves: tuple[Move, ...]) -> tuple[Move, ...]:
    """The moves up to the first new card or the end of the game; none if the player has gone on since."""
    shown = reveals([state.view for state in replay(saved.game, saved.start, moves)])
    if not shown:
        return moves if saved.session.status is not Status.PLAYING else ()
    return moves[: shown[0]] if len(moves) - shown[0] < max(1, len(saved.session.here.played)) else ()
