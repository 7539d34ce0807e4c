"""The rows below the keys, and the buttons that take their place when a game is over."""

from collections.abc import Callable

from discord import ButtonStyle

from bot.core.taps import Action
from bot.discord.board.keypad.pad import Pad
from bot.discord.board.keypad.puzzles import after_solving, puzzle_controls, while_solving
from bot.discord.replies.reply import Button
from data.kinds import Origin
from patience.advice.dealing import waits_for_a_card
from patience.advice.grades import is_graded
from patience.messages import msg, msg_in
from patience.state import DEAL, Status

Buttons = Callable[[Pad], list[Button]]

WHILE_PLAYING: dict[Origin, Buttons] = {}
"""A kind of game's own buttons beside Choose, in place of `ways_on`."""
WHEN_OVER: dict[Origin, Buttons] = {}
"""Its own buttons once it is over, in place of `what_next`."""


def controls(pad: Pad) -> list[Button]:
    if pad.saved.puzzle:
        return puzzle_controls(pad)
    session, left = pad.saved.session, pad.game.deals_left(pad.view)
    style = ButtonStyle.success if pad.board.hint == DEAL else ButtonStyle.secondary
    # Deal stays enabled while a column is empty: a refusal explains, and a grey button doesn't.
    # Translators: Deal, Undo, Redo and Hint share a row, which holds 20 letters in all, besides the number.
    label = msg("Deal ({left})", left=left)
    deal = [] if left is None else [Button(label, pad.tap(Action.DEAL), style, left > 0)]
    can_hint = pad.board.scene.status is Status.PLAYING and pad.saved.kind.allows_hints
    return [
        *deal,
        Button(msg("Undo"), pad.tap(Action.UNDO), enabled=session.here.depth > 0),
        Button(msg("Redo"), pad.tap(Action.REDO), enabled=session.here.depth < session.length),
        Button(msg("Hint"), pad.tap(Action.HINT), enabled=can_hint),
    ]


def for_the_moment(pad: Pad) -> list[Button]:
    return WHILE_PLAYING.get(pad.saved.origin, ways_on)(pad)


def afterwards(pad: Pad) -> list[Button]:
    return WHEN_OVER.get(pad.saved.origin, what_next)(pad)


def ways_on(pad: Pad) -> list[Button]:
    """Out of a game that is stuck, through one that is as good as won, or on through the stock."""
    restart = Button(msg("Restart"), pad.tap(Action.RESTART), enabled=pad.saved.session.here.depth > 0)
    resign = Button(msg("Resign"), pad.tap(Action.CONFIRM, Action.RESIGN), ButtonStyle.danger)
    if pad.board.scene.status is Status.LOST and pad.saved.kind.is_free_play:
        return [restart, *afterwards(pad)[:3]]
    if (
        pad.board.scene.status is Status.LOST
        or pad.board.dead_end
        or pad.board.no_hint
        or pad.board.vote_open
    ):
        return [restart, resign]
    if pad.board.plan:
        return [Button(msg("Play plan"), pad.tap(Action.PLAN), ButtonStyle.primary), *finishing(pad)]
    if finish := finishing(pad):
        return finish
    if waits_for_a_card(pad.game, pad.view):
        return [Button(msg("Keep dealing"), pad.tap(Action.KEEP_DEALING))]
    return []


def finishing(pad: Pad) -> list[Button]:
    if not pad.saved.kind.allows_hints:
        return []
    if pad.game.nearly_won(pad.view):
        return [Button(msg("Finish"), pad.tap(Action.FINISH), ButtonStyle.success)]
    if pad.game.hides_cards(pad.saved.start.view) and not pad.game.hides_cards(pad.view):
        return [Button(msg("Finish…"), pad.tap(Action.CONFIRM, Action.FINISH))]
    return []


def what_next(pad: Pad) -> list[Button]:
    saved = pad.saved
    buttons = [
        Button(msg("New game"), pad.tap(Action.AGAIN), ButtonStyle.primary),
        Button(msg("Stats"), pad.tap(Action.STATS)),
    ]
    if saved.kind.shareable and saved.result:
        buttons.insert(0, Button(msg("Share"), pad.tap(Action.SHARE), ButtonStyle.success))
    if saved.kind.can_challenge and saved.result is Status.WON:
        buttons.append(Button(msg_in("a button that starts one", "Challenge"), pad.tap(Action.CHALLENGE)))
    if not saved.kind.is_free_play:
        if pad.board.player.free_game:
            buttons.append(Button(msg("My own game"), pad.tap(Action.RESUME)))
    elif saved.result is Status.LOST or (saved.result and is_graded(saved.game)):
        buttons.append(Button(msg("Review"), pad.tap(Action.REVIEW)))
    return [*buttons, Button(msg("Replay"), pad.tap(Action.REPLAY))] if saved.result else buttons


def _in_a_second_try(pad: Pad) -> list[Button]:
    if pad.board.plan or not pad.saved.session.here.depth:
        return ways_on(pad)
    return [Button(msg("Restart"), pad.tap(Action.RESTART))]


WHILE_PLAYING[Origin.SECOND_TRY] = _in_a_second_try
WHILE_PLAYING[Origin.PUZZLE] = WHILE_PLAYING[Origin.DAILY_PUZZLE] = while_solving
WHEN_OVER[Origin.PUZZLE] = WHEN_OVER[Origin.DAILY_PUZZLE] = after_solving
