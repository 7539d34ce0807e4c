"""The kinds of game that /new deals."""

from datetime import datetime

from bot.core.board import Board
from bot.core.controls import Button, Controls, Menu, game_options
from bot.core.modes import Mode
from bot.core.taps import Action
from bot.core.usual_controls import restart
from bot.core.words.wins import next_game
from data.days import expiry_of
from data.records import SavedGame
from patience.advice.difficulty import NAMES
from patience.advice.grades import is_graded
from patience.lessons import lessons
from patience.messages import joined, msg, msg_in
from patience.state import Status


class FreePlayMode(Mode):
    def controls(self, board: Board) -> Controls:
        usual = super().controls(board)
        if board.scene.status is Status.LOST:
            return usual._replace(extras=[restart(board), *self.when_over(board)[:3]])
        if board.leaves_freely and not board.saved.session.started:
            return _with_ways_in(board, usual)
        return usual

    def when_over(self, board: Board) -> list[Button]:
        saved, (new_game, *rest) = board.saved, super().when_over(board)
        buttons = [new_game]
        if saved.result is Status.LOST:
            buttons.append(Button(msg("Same deal again"), board.tap(Action.PRACTISE, 0, 0)))
        if saved.result is Status.LOST or (saved.result and is_graded(saved.game)):
            buttons.append(Button(msg("Review"), board.tap(Action.REVIEW)))
        if saved.result is Status.WON and saved.kind.can_challenge:
            buttons.append(
                Button(msg_in("a button that starts one", "Challenge"), board.tap(Action.CHALLENGE))
            )
        if game := next_game(board):
            rest.append(Button(msg("Try {game}", game=game.title), board.tap(Action.START, game.key)))
        return [*buttons, *rest]


class WinnableMode(FreePlayMode):
    def label(self, saved: SavedGame) -> str:
        return joined(", ", [msg("winnable"), NAMES[saved.difficulty] if saved.difficulty else ""])


class PracticeMode(FreePlayMode):
    def label(self, saved: SavedGame) -> str:
        if saved.deal_number:
            return msg("deal {number}, practice", number=saved.deal_number)
        return msg("practice")

    def secret_until(self, saved: SavedGame) -> datetime | None:
        return expiry_of(saved.dealt_on) if saved.private else None


def _with_ways_in(board: Board, usual: Controls) -> Controls:
    """A player's first board leads to its lesson, and to the other games."""
    key = board.saved.game.key
    learn = Button(msg("Learn to play"), board.tap(Action.LEARN, key))
    menu = Menu(msg("Another game"), board.tap(Action.START), game_options([]))
    return usual._replace(extras=[learn] if key in lessons() else [], menu=menu)
