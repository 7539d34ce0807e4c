"""The buttons that a game has unless its mode says otherwise."""

from bot.core.board import Board
from bot.core.controls import Button, Colour, Controls, green_if
from bot.core.taps import Action
from patience.advice.dealing import waits_for_a_card
from patience.messages import msg, msg_in
from patience.state import DEAL, Status


def in_play(board: Board) -> Controls:
    session, left = board.saved.session, board.saved.game.deals_left(board.scene.view)
    is_stuck = board.scene.status is Status.LOST or board.dead_end or board.no_hint
    should_deal = board.hint == DEAL if board.hint else left and not is_stuck and board.offers.only_shuffle
    # Deal stays enabled while a column is empty: a refusal explains, and a disabled button doesn't.
    # Translators: Deal, Undo, Redo and Hint share a row, which holds 16 letters in all. ↶ and ↷ take three.
    deal = Button(msg_in("a button", "Deal"), board.tap(Action.DEAL), green_if(should_deal), bool(left))
    can_hint = board.scene.status is Status.PLAYING and board.mode.allows_hints
    main = [
        undo(board),
        Button(msg("Redo"), board.tap(Action.REDO), enabled=session.here.depth < session.length),
        Button(msg("Hint"), board.tap(Action.HINT), enabled=can_hint),
    ]
    resign = Button(msg("Resign"), board.tap(Action.CONFIRM, Action.RESIGN))
    extras = [restart(board), resign] if is_stuck else shortcuts(board)
    return Controls(main if left is None else [deal, *main], extras)


def when_over(board: Board) -> list[Button]:
    buttons = [
        Button(msg("New game"), board.tap(Action.AGAIN), Colour.GREEN),
        Button(msg("Stats"), board.tap(Action.STATS)),
        *back_to_own_game(board),
    ]
    return [*buttons, Button(msg("Replay"), board.tap(Action.REPLAY))] if board.saved.result else buttons


def shortcuts(board: Board) -> list[Button]:
    """Buttons that play several steps: a hint's plan, a game that is as good as won, or a run of deals."""
    if board.plan:
        whole = Button(msg("Play plan"), board.tap(Action.PLAN), Colour.GREEN)
        return [*stepping(board), whole] if board.stages[1:] else [whole, *finishing(board)]
    if finish := finishing(board):
        return finish
    if waits_for_a_card(board.saved.game, board.scene.view):
        return [Button(msg("Keep dealing"), board.tap(Action.KEEP_DEALING))]
    return []


def stepping(board: Board) -> list[Button]:
    """For a plan of several stages: play those arrows that the picture shows, and show the next."""
    if len(board.stages) < 2:
        return []
    label = msg_in("a button that goes on to a plan's next stage", "Step")
    return [Button(label, board.tap(Action.PLAN, len(board.stages[0].moves)), Colour.GREEN)]


def finishing(board: Board) -> list[Button]:
    game, view = board.saved.game, board.scene.view
    if not board.mode.allows_hints:
        return []
    if game.nearly_won(view):
        return [Button(msg("Finish"), board.tap(Action.FINISH), Colour.GREEN)]
    if game.hides_cards(board.saved.start.view) and not game.hides_cards(view):
        return [Button(msg("Finish…"), board.tap(Action.CONFIRM, Action.FINISH))]
    return []


def undo(board: Board) -> Button:
    return Button(msg("Undo"), board.tap(Action.UNDO), enabled=board.saved.session.here.depth > 0)


def restart(board: Board) -> Button:
    return Button(msg("Restart"), board.tap(Action.RESTART), enabled=board.saved.session.here.depth > 0)


def back_to_own_game(board: Board) -> list[Button]:
    if board.saved.kind.is_free_play or not board.player.free_game:
        return []
    return [Button(msg("My own game"), board.tap(Action.RESUME))]
