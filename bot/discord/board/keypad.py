"""The buttons under a board.

A game in play always has the same number of rows, so that nothing moves under the player's thumb: its moves,
then Choose with whatever the moment adds, and last the controls.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from bot.core.board import Board, Question
from bot.core.controls import Button
from bot.core.taps import AGREED, Action, Tap, UnknownButton
from bot.discord.board.labels import move_button
from bot.discord.board.widths import evened_out, packed, rows_that_fit
from bot.discord.replies.reply import MAX_ROWS, Row
from patience.advice.effects import Offer
from patience.advice.offers import table_order
from patience.messages import Language, msg, msg_in
from patience.state import DEAL, Move, Swap

MOST_IN_A_ROW = 3
"""No more moves than this fit a phone's row."""

Rows = Sequence[list[Button]]


class Screen(NamedTuple):
    rows: list[Row]
    prompt: str = ""
    """A question, which takes the place of the board's remarks."""
    chosen: tuple[Move, ...] = ()
    """The moves to mark in the picture."""


class Keypad:
    def __init__(self, board: Board, language: Language, has_table: bool = False) -> None:
        """The language decides how many buttons fit."""
        self._board, self._language = board, language
        label = msg_in("the live table; 6 letters at most", "Table")
        self._to_table = [Button(label, board.tap(Action.TABLE))] if has_table else []

    def screen(self, tap: Tap | None = None) -> Screen:
        """What the board shows, after `tap` if that was one which only opens another screen."""
        board = self._board
        if board.is_over:
            return Screen([*rows_that_fit([*board.mode.when_over(board), *board.extras], self._language)])
        self._controls = board.mode.controls(board)
        if board.question:
            return self._asking(board.question)
        if tap and self._controls.takes_moves and not board.outdated:
            if tap.action is Action.CHOOSE:
                return self._piles(page=tap.number(0) if tap.text(0) else 0)
            if tap.action is Action.PICK:
                return self._moves_of(tap.number(0), page=tap.number(1) if tap.text(1) else 0)
        return Screen(self._rows(*self._first_screen()))

    def _first_screen(self) -> tuple[list[Button], list[Button]]:
        """As many of the likeliest moves as fit, in the table's order, and the buttons that follow them."""
        board, offers, live = self._board, self._board.offers, self._controls.takes_moves
        choose = Button(msg("Choose"), board.tap(Action.CHOOSE), enabled=live and bool(offers.legal))
        others = [choose, *board.extras, *self._controls.extras]
        wanted = self._allowed(offers.worth_a_button)
        if (step := board.hinted_step) and step.action != DEAL:
            twin = step.action.mirrored() if isinstance(step.action, Swap) else None
            wanted = [step.action, *(each for each in wanted if each not in (step.action, twin))]
        moves = self._that_fit(wanted, others)
        if self._fit(moves, [*others, *self._to_table]):  # Table only takes spare room
            others += self._to_table
        return moves if live else _disabled(moves), others

    def _allowed(self, offers: Sequence[Offer]) -> list[Offer]:
        board = self._board
        return [each for each in offers if board.mode.offers_supermoves or each in board.offers.legal]

    def _that_fit(self, offers: list[Offer], others: list[Button], top: Rows = ()) -> list[Button]:
        """Their buttons in the table's order, without the least likely if there isn't room for all."""
        board = self._board
        if len(offers) <= MOST_IN_A_ROW * self._height:
            every = [move_button(board, offer) for offer in sorted(offers, key=table_order)]
            if self._fit(every, others, top):
                return every
        hinted = board.hinted_step and board.hinted_step.action
        offers.sort(
            key=lambda each: math.inf if each == hinted else board.offers.likelihood(each), reverse=True
        )
        kept = offers[: MOST_IN_A_ROW * self._height]
        buttons = {offer: move_button(board, offer) for offer in sorted(kept, key=table_order)}
        while kept and not self._fit(list(buttons.values()), others, top):
            del buttons[kept.pop()]
        return list(buttons.values())

    def _asking(self, question: Question) -> Screen:
        """The question's screen. Moves are disabled, and Yes is placed so that a double tap can't hit it."""
        others = [self._cancel(), Button(question.yes, self._board.tap(question.action, AGREED))]
        moves = _disabled(self._first_screen()[0])
        while not self._fit(moves, others):
            moves.pop()
        return Screen(self._rows(moves, others), question.text)

    def _piles(self, page: int) -> Screen:
        board = self._board
        keys = [key for key in board.saved.game.keypad(board.scene.view) if key.pile in board.offers.sources]
        buttons = [Button(key.label, board.tap(Action.PICK, key.pile)) for key in keys]
        opener, top = board.tap(Action.CHOOSE), rows_that_fit(buttons, self._language)
        if moves := self._that_fit(self._left_out(), self._staying(opener), top):
            rows = self._rows(moves, self._staying(opener), top)
            return Screen(rows, msg("**Move from where?** Or tap one of these other moves."))
        return Screen(self._page(buttons, page, opener), msg("**Move from where?**"))

    def _left_out(self) -> list[Offer]:
        """The steps that a player who taps Choose most likely missed on the first screen."""
        board, shown = self._board, {button.label for button in self._first_screen()[0]}
        offers = self._allowed([*board.offers.worth_a_button, *board.offers.splits])
        return [each for each in offers if move_button(board, each).label not in shown]

    def _moves_of(self, pile: int, page: int) -> Screen:
        board = self._board
        if pile not in board.offers.sources:
            raise UnknownButton
        offers = board.offers.of_pile(pile)
        rows = self._page([move_button(board, offer) for offer in offers], page, board.tap(Action.PICK, pile))
        prompt = msg("**Which move?** The picture marks the cards and their targets.")
        return Screen(rows, prompt, tuple(Move(*offer[:3]) for offer in offers))

    def _page(self, buttons: list[Button], page: int, opener: Tap) -> list[Row]:
        """One page of a list. More… leads to the next, and from the last back to the first."""
        staying = self._staying(opener)
        if self._fit(buttons, staying):
            return self._rows(buttons, staying)
        more = Button(msg("More…"), opener.with_arguments(*opener.arguments, page + 1))
        others = [staying[0], more, *staying[1:]]
        pages: list[list[Button]] = [[]]
        for button in buttons:
            if pages[-1] and not self._fit([*pages[-1], button], others):
                pages.append([])
            pages[-1].append(button)
        return self._rows(pages[page % len(pages)], others)

    def _staying(self, opener: Tap) -> list[Button]:
        return [
            self._cancel(),
            *(self._to_table if opener.action is Action.CHOOSE else ()),
            *(each for each in self._controls.extras if each.tap.action is Action.LEARN),
        ]

    def _fit(self, moves: list[Button], others: list[Button], top: Rows = ()) -> bool:
        return len(self._arranged(moves, others, top)) <= self._height

    def _rows(self, moves: list[Button], others: list[Button], top: Rows = ()) -> list[Row]:
        *above, choose_row = self._arranged(moves, others, top)
        blanks = [
            [Button("·", self._board.tap(Action.NOTHING, number), enabled=False)]
            for number in range(self._height - 1 - len(above))
        ]
        menu = [[self._controls.menu]] if self._controls.menu else []
        return [*above, *blanks, *menu, choose_row, self._controls.main]

    def _arranged(self, moves: list[Button], others: list[Button], top: Rows) -> list[list[Button]]:
        """The rows above the controls, from `top` on. Moves with no row of their own go beside `others`."""
        last, *spilt = packed(others, self._language)
        room = self._height - 1 - len(spilt) - len(top)
        rows = evened_out(moves, max(room, 1), self._language)
        if rows and len(rows) == room + 1 and len(packed([*last, *rows[-1]], self._language)) == 1:
            last += rows.pop()
        return [*top, *rows, *spilt, last]

    @property
    def _height(self) -> int:
        """How many rows the moves and Choose get: one fewer if a menu would pass Discord's limit of rows."""
        return min(self._board.saved.game.move_rows + 1, MAX_ROWS - 1 - bool(self._controls.menu))

    def _cancel(self) -> Button:
        return Button(msg("Cancel"), self._board.tap(Action.CANCEL))


def _disabled(buttons: Sequence[Button]) -> list[Button]:
    return [Button(button.label, button.tap, enabled=False) for button in buttons]
