"""The buttons under a board.

Every stage of a game in progress has the same rows, so that nothing moves under the player's thumb:
the keys, then Deal, Undo, Redo and Hint, and last Choose or Cancel with whatever the moment adds.
"""

from collections.abc import Sequence
from functools import cached_property

from discord import ButtonStyle

from bot.core.board import Board
from bot.core.taps import Action, Tap, UnknownButton
from bot.discord.board.keypad.controls import afterwards, controls, for_the_moment
from bot.discord.board.keypad.pad import Pad, Stage
from bot.discord.board.keypad.questions import question
from bot.discord.board.keypad.targets import Targets
from bot.discord.board.keypad.widths import filled, rows_that_fit
from bot.discord.board.teaching import with_teaching
from bot.discord.replies.reply import Button, Row, small
from patience.advice.effects import Offer
from patience.messages import Language, joined, msg
from patience.places import Key
from patience.state import DEAL, Move, Status

__all__ = ["Keypad", "Stage"]

_LEGEND = {Action.SUPERMOVE: msg("⇉ carries a mixed pile"), Action.SWAP: msg("⇄ swaps two columns' ends")}


class Keypad:
    def __init__(self, board: Board, language: Language) -> None:
        """The language decides how many buttons fit."""
        self.pad = Pad(board, language)
        self._board, self._moves = board, self.pad.offers.moves
        self._always_asks = board.player.always_ask and not self.pad.game.one_place_moves

    def opened_by(self, tap: Tap) -> Stage:
        """The stage that a tap which plays nothing leads to."""
        if tap.action in (Action.CANCEL, Action.NOTHING):
            return self.playing()
        if tap.action is Action.PICK:
            return self.picking(tap.number(0), page=tap.number(1) if tap.text(1) else 0)
        return self.choosing() if tap.action is Action.CHOOSE else self.confirming(tap.choice(0, Action))

    def playing(self, extras: Sequence[Button] = ()) -> Stage:
        """A key plays its pile's best move, or asks where there is no single best."""
        pad = self.pad
        if pad.saved.ending or self._board.scene.status is Status.WON:
            return Stage(with_teaching(self._board, rows_that_fit([*afterwards(pad), *extras], pad.language)))
        keys = [self._key(slot, key, self._at_once[key.pile]) for slot, key in enumerate(pad.keys)]
        last = filled(self._first_and_urgent(), extras, pad.language)
        last = filled(last, map(pad.shortcut, self._likeliest), pad.language)
        rows = with_teaching(self._board, [*pad.key_rows(keys), controls(pad), last])
        return Stage(rows, self._how_to_play_hint() or _legend(rows[-1]))

    def choosing(self) -> Stage:
        """Every key asks. The likeliest moves that a tap would pass over have buttons of their own."""
        pad = self.pad
        keys = [self._key(slot, key, None) for slot, key in enumerate(pad.keys)]
        before = {button.tap for button in self.playing().rows[-1]}
        shown = [offer for offer in self._likeliest if pad.playing(offer) in before]
        others = pad.offers.passed_over(self._at_once.values(), shown)
        last = filled([pad.cancel()], map(pad.shortcut, others), pad.language)
        prompt = (
            msg("**Move from where?** Tap a key, or a move in the last row.")
            if last[1:]
            else msg("**Move from where?** Tap a key.")
        )
        return Stage([*pad.key_rows(keys), controls(pad), last], joined("\n", [prompt, _legend(last)]))

    def picking(self, source: int, page: int = 0) -> Stage:
        """One pile's moves: on their targets' keys (page 0) or, if they don't fit there, as a list."""
        if self._moves[source]:
            return Targets(self.pad, source).stage(page)
        raise UnknownButton

    def confirming(self, action: Action, prompt: str = "") -> Stage:
        return question(self.pad, action, prompt)

    @cached_property
    def _at_once(self) -> dict[int | None, Move | None]:
        return {key.pile: self._single_best(key.pile) for key in self.pad.keys}

    def _single_best(self, pile: int | None) -> Move | None:
        if pile is None or not self._moves[pile] or self._always_asks:
            return None
        return self._board.hint if self._board.hint in self._moves[pile] else self.pad.offers.at_once(pile)

    @cached_property
    def _likeliest(self) -> list[Offer]:
        if self.pad.saved.puzzle:  # one of them could be its whole solution
            return []
        if self._always_asks or self.pad.game.pair_total or self.pad.game.one_place_moves:
            return []
        marks = self._board.scene.marks
        return self.pad.offers.likeliest(self._at_once.values(), {pile for pile, _ in marks.moved})

    def _first_and_urgent(self) -> list[Button]:
        pad = self.pad
        # Translators: ten letters at most leave room for three moves beside it.
        first = Button(msg("Choose"), pad.tap(Action.CHOOSE), enabled=any(self._moves.values()))
        if pad.game.one_place_moves:  # there is nothing to choose
            first = Button(msg("Rules"), Tap(Action.HELP).with_arguments(pad.game.key))
        return [first, *for_the_moment(pad)]

    def _key(self, slot: int, key: Key, move: Move | None) -> Button:
        """Green gets somewhere, blue asks, and grey only shuffles. With a hint, only its key is green."""
        pad, hint = self.pad, self._board.hint
        if not self._moves[key.pile]:
            return pad.idle(slot, key)
        if hint.source == key.pile if hint else move and pad.makes_progress(move):
            style = ButtonStyle.success
        else:
            style = ButtonStyle.secondary if move else ButtonStyle.primary
        return Button(key.label, pad.playing(move) if move else pad.tap(Action.PICK, key.pile), style)

    def _how_to_play_hint(self) -> str:
        hint = self._board.hint
        if hint == DEAL:
            return small(msg("Tap **Deal** to play the hint."))
        if hint and self._at_once.get(hint.source) == hint:
            return small(msg("Tap the green **{key}** to play the hint.", key=self.pad.label(hint.source)))
        return ""


def _legend(row: Row) -> str:
    actions = {button.tap.action for button in row}
    signs = [meaning for action, meaning in _LEGEND.items() if action in actions]
    return small(joined(" · ", signs)) if signs else ""
