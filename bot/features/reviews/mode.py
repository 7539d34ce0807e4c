"""A second try at a costly moment of a review."""

from bot.core import Core
from bot.core.board import Actor, Board
from bot.core.controls import Controls
from bot.core.modes import SetPiece
from bot.core.usual_controls import restart
from bot.features.reviews.grading import is_choosing, judge_second_try
from bot.features.reviews.words import verdict_line
from data.records import SavedGame
from patience.messages import msg


class SecondTryMode(SetPiece):
    def label(self, saved: SavedGame) -> str:
        return msg("second try")

    def standing(self, board: Board) -> str:
        if is_choosing(board.saved):
            return msg("Find a better way. It is judged when you turn a card or deal.")
        return super().standing(board)

    async def report(self, core: Core, board: Board, actor: Actor) -> list[str]:
        verdict = None if board.hint or board.is_over else await judge_second_try(core, board.saved)
        return [verdict_line(verdict)] if verdict else []

    def controls(self, board: Board) -> Controls:
        usual = super().controls(board)
        has_moved = board.saved.session.here.depth and not board.plan
        return usual._replace(extras=[restart(board)]) if has_moved else usual
