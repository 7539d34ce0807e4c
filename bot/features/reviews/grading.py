"""The fair review of a Spider game, and second tries at its costliest moments."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from bot.core import Core
from bot.core.beginnings import begin_game
from bot.core.board import Actor, Board
from bot.core.current import enter_game
from bot.features.reviews.history import History, PastGame, require_unsealed, scenes
from bot.workers import review_jobs
from bot.workers.errands import Priority
from data.kinds import Origin
from data.queries import games, reviews
from data.queries.reviews import Tried
from patience.advice.gist import gist
from patience.advice.grades import Moment, Report, is_graded
from patience.advice.reasoning import explained
from patience.advice.steps import steps
from patience.advice.ways import Ways
from patience.errors import Refusal
from patience.marks import Marks
from patience.messages import msg
from patience.session import replay
from render.scene import Scene

GRADING_SECONDS = 120
"""Far more than it takes, unless the coach has yet to be compiled."""


@dataclass(frozen=True)
class FairReview:
    past: PastGame
    report: Report

    @property
    def moments(self) -> list[Moment]:
        return self.report.shown_moments

    def moment(self, number: int) -> Moment:
        """Counted from 1."""
        if not 1 <= number <= len(self.moments):
            raise Refusal(msg("That review has no such moment. /review shows those that it has."))
        return self.moments[number - 1]

    def scene(self, moment: Moment) -> Scene:
        """The position before the choice, with the move played and the gist of the better way."""
        scene = scenes(self.past, moment.played)[-1]
        line = gist(self.report.ways(scene.game, scene.view, moment), moment.reasons)
        first, played = next(steps(scene.game, scene.view, line)), self.past.moves[moment.played]
        return replace(scene, marks=Marks(), hint=first.lead, mistake=played, plan=line)

    def ways(self, moment: Moment) -> Ways:
        scene = scenes(self.past, moment.played)[-1]
        return self.report.ways(scene.game, scene.view, moment)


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
        if stored := await self._stored(past):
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
        return FairReview(past, await self._stored(past) or report)

    async def try_again(self, actor: Actor, game_id: int, number: int) -> Board:
        """It takes the place of the player's last such try, and leaves their games as they are."""
        require_unsealed(past := await self._history.for_review(actor, game_id))
        review = await self.review(actor, past)
        game, moves = review.past.board.saved.game, review.past.moves[: review.moment(number).played]
        states = await asyncio.to_thread(replay, game, review.past.board.saved.start, moves)
        async with self._database.write(actor.player) as connection:
            for last in await games.of_kind(connection, actor.player, Origin.SECOND_TRY):
                await games.drop(connection, last)
            saved = await begin_game(
                connection, self._clock(), Origin.SECOND_TRY, actor.player, game, states[-1], private=True
            )
            await reviews.add_second_try(connection, saved.id, Tried(game_id, number))
            return await enter_game(self._core, connection, actor, saved)

    async def tried_in(self, actor: Actor, second_try: int) -> tuple[FairReview, int]:
        """The review that a second try came from, and the number of its moment."""
        async with self._database.read() as connection:
            tried = await reviews.tried_in(connection, second_try)
        if not tried:
            raise Refusal(msg("That second try is gone. /review shows your last game."))
        return await self.review(actor, await self._history.for_review(actor, tried.game_id)), tried.moment

    async def _stored(self, past: PastGame) -> Report | None:
        async with self._database.read() as connection:
            report = await reviews.report(connection, past.board.saved)
        if report and not all(moment.reasons for moment in report.moments):
            return await asyncio.to_thread(_with_reasons, past, report)
        return report


def _with_reasons(past: PastGame, report: Report) -> Report:
    """A review may have been stored without reasons. It gets those that can be counted without the coach."""
    game = past.board.saved.game
    states = replay(game, past.board.saved.start, past.moves)
    moments = (
        moment if moment.reasons else explained(moment, report.ways(game, states[moment.played].view, moment))
        for moment in report.moments
    )
    return report._replace(moments=tuple(moments))
