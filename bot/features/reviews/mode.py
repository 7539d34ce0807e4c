"""A second try at a costly moment of a review. It is hinted and priced as that review has it."""

import asyncio
from functools import partial

from bot.core import Core
from bot.core.assist import HINT_SECONDS
from bot.core.board import Actor, Board
from bot.core.controls import Button, Controls
from bot.core.modes import SetPiece
from bot.core.taps import Action
from bot.core.usual_controls import restart
from bot.features.reviews.moment_words import verdict_line
from bot.workers import review_jobs
from data.queries import games, reviews
from data.records import SavedGame
from patience.advice.grades import Moment, Report, reveals
from patience.advice.ways import Ways, foreseen
from patience.messages import msg
from patience.session import replay
from patience.state import Move, Status


class SecondTryMode(SetPiece):
    async def plan(self, core: Core, saved: SavedGame) -> tuple[Move, ...]:
        """What is left of the review's better way, for as long as the player is on it."""
        if _is_choosing(saved) and (reviewed := await _reviewed(core, saved)):
            better, view = reviewed[1].better, saved.start.view
            for played, move in enumerate(better):
                if view == saved.session.view:
                    return better[played:]
                view = foreseen(saved.game, view, [move])
        return await super().plan(core, saved)

    def label(self, saved: SavedGame) -> str:
        return msg("second try")

    def standing(self, board: Board) -> str:
        if _is_choosing(board.saved):
            return "" if board.hint else msg("Find a better way. It is judged when you turn a card or deal.")
        return super().standing(board)

    async def report(self, core: Core, board: Board, actor: Actor) -> list[str]:
        saved = board.saved
        if board.hint or board.is_over or _is_choosing(saved):
            return []
        async with core.database.read() as connection:
            moves = await games.final_line(connection, saved)
        chosen = await asyncio.to_thread(_choice, saved, moves)
        if not chosen:
            return []
        job = partial(
            review_jobs.second_try, saved.game.key, saved.start, await _reviewed(core, saved), chosen
        )
        if not (verdict := await core.pool.hint(job, HINT_SECONDS, saved.player_id)):
            return [msg("The coach is too busy to judge that now. /board asks again.")]
        return [verdict_line(verdict, Ways.of(saved.game, saved.start.view, chosen, verdict.better))]

    def controls(self, board: Board) -> Controls:
        usual = super().controls(board)
        if board.plan:
            return usual
        again = [restart(board)] if board.saved.session.here.depth else []
        return usual._replace(extras=[*again, *_to_the_review(board)])

    def when_over(self, board: Board) -> list[Button]:
        return [*_to_the_review(board), *super().when_over(board)]


def _to_the_review(board: Board) -> list[Button]:
    """Under a board, Back and Next would be taken for Undo and Redo."""
    return [
        Button(msg("Review"), board.tap(Action.LEAVE_TRY, 0)),
        Button(msg("Next moment"), board.tap(Action.LEAVE_TRY, 1)),
    ]


async def _reviewed(core: Core, saved: SavedGame) -> tuple[Report, Moment] | None:
    async with core.database.read() as connection:
        return await reviews.moment_tried(connection, saved)


def _is_choosing(saved: SavedGame) -> bool:
    """Whether the second try has yet to show a new card."""
    return saved.status is Status.PLAYING and not reveals([saved.start.view, saved.session.view])


def _choice(saved: SavedGame, moves: tuple[Move, ...]) -> tuple[Move, ...]:
    """The moves up to the first new card or the end of the game; none if the player has gone on since."""
    shown = reveals([state.view for state in replay(saved.game, saved.start, moves)])
    if not shown:
        return moves if saved.session.status is not Status.PLAYING else ()
    return moves[: shown[0]] if len(moves) - shown[0] < max(1, len(saved.session.here.played)) else ()
