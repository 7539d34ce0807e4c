"""What all parts of the keypad work with: the position, its keys, and the ids and labels of moves."""

from collections.abc import Sequence
from typing import NamedTuple

from discord import ButtonStyle

from bot.core.board import Board
from bot.core.taps import ANYONE, Action, Tap
from bot.discord.replies.reply import Button, Row, in_rows
from patience.advice.effects import Offer
from patience.advice.offers import Offers
from patience.cards import card_name
from patience.messages import ENGLISH, Language, joined, msg
from patience.places import Key, Kind
from patience.state import Swap

FOUNDATION = "F"
"""In every language, as in the picture and in a typed move."""


class Stage(NamedTuple):
    rows: list[Row]
    prompt: str = ""


class Pad:
    def __init__(self, board: Board, language: Language = ENGLISH) -> None:
        self.board, self.saved, self.language = board, board.saved, language
        self.game, self.view = board.saved.game, board.scene.view
        self.keys = self.game.keypad(self.view)
        ignoring = range(0)
        if self.saved.puzzle and self.saved.session.here.moves >= len(self.saved.puzzle.solution):
            ignoring = range(len(self.game.places))  # its moves are used up
        self.offers = Offers(self.game, self.view, ignoring)
        self.effects = self.offers.effects

    def tap(self, action: Action, *arguments: object) -> Tap:
        owner = ANYONE if self.saved.kind.anyone_plays else self.saved.player_id
        return Tap(action, owner, self.saved.id, self.saved.revision, tuple(map(str, arguments)))

    def playing(self, offer: Offer) -> Tap:
        if isinstance(offer, Swap):
            return self.tap(Action.SWAP, *offer)
        return self.tap(Action.MOVE if offer in self.offers.moves[offer.source] else Action.SUPERMOVE, *offer)

    def idle(self, slot: int, key: Key) -> Button:
        return Button(key.label, self.tap(Action.NOTHING, slot), enabled=False)

    def cancel(self) -> Button:
        return Button(msg("Cancel"), self.tap(Action.CANCEL), ButtonStyle.danger)

    def key_rows(self, buttons: Sequence[Button]) -> list[Row]:
        """Columns come first, and the other piles start a row of their own."""
        columns = len(self.game.piles_of(Kind.COLUMN))
        return [*in_rows(buttons[:columns]), *in_rows(buttons[columns:])]

    def shortcut(self, offer: Offer) -> Button:
        """`3→5`, or `8♠ 3→5` where the places alone don't say which cards go."""
        label = joined("", [self.label(offer.source), self.arrow(offer), self.label(offer.target)])
        label = joined(" ", [self.lead(offer), label]) if self.names_its_card(offer) else label
        style = ButtonStyle.success if self.makes_progress(offer) else ButtonStyle.secondary
        return Button(label, self.playing(offer), style)

    def makes_progress(self, offer: Offer) -> bool:
        """Green is the hint's colour while there is one."""
        return not self.board.hint and (isinstance(offer, Swap) or self.effects.makes_progress(offer))

    def names_its_card(self, offer: Offer) -> bool:
        """A bare label stands for all the cards that can go there, with no run broken."""
        if isinstance(offer, Swap):
            return sum({*other[:2]} == {*offer[:2]} for other in self.offers.swaps) > 1
        if self.game.names_kings and self.effects.is_to_empty(offer):
            return True
        legal = self.offers.moves[offer.source]
        alike = legal if offer in legal else self.offers.carries(offer.source)
        more = any(other.target == offer.target and other.size > offer.size for other in alike)
        return more or self.effects.is_split(offer)

    def arrow(self, offer: Offer) -> str:
        if isinstance(offer, Swap):
            return "⇄"
        return "+" if self.game.pair_total else "→" if offer in self.offers.moves[offer.source] else "⇉"

    def lead(self, offer: Offer) -> str:
        return card_name(self.view.piles[offer.source].cards[-offer.size])

    def label(self, pile: int) -> str:
        return next((key.label for key in self.keys if key.pile == pile), FOUNDATION)
