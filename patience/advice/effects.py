"""What a move, a carried pile or a swap would do, as far as the player can see."""

from functools import cached_property
from typing import TypeAlias

from patience.cards import Card, rank
from patience.families.runs import follows_in_suit, run_length
from patience.places import Kind
from patience.rules import Game
from patience.state import Move, StateBuilder, Swap, View

Offer: TypeAlias = Move | Swap
"""What one button plays. A move that isn't legal stands for the single moves that carry its pile."""


class Effects:
    def __init__(self, game: Game, view: View) -> None:
        self._game, self._view = game, view

    def is_to_empty(self, offer: Offer) -> bool:
        foundation = self._game.places[offer.target].kind is Kind.FOUNDATION
        return not (foundation or self._view.piles[offer.target].cards)

    def is_pointless(self, offer: Offer) -> bool:
        """A whole column only changes places."""
        whole = offer.size == self._view.piles[offer.source].size
        return whole and self.is_to_empty(offer) and self._between_columns(offer)

    def turns_a_card(self, move: Move) -> bool:
        hidden, cards = self._view.piles[move.source]
        return bool(hidden) and move.size == len(cards)

    def can_go_back(self, move: Move) -> bool:
        """Whether its cards already lie on the next rank up, so that they could be moved back."""
        cards = self._view.piles[move.source].cards
        return move.size < len(cards) and rank(cards[-move.size - 1]) == rank(cards[-move.size]) + 1

    def is_split(self, move: Move) -> bool:
        """It takes only a part of a run."""
        cards = self._view.piles[move.source].cards
        if not self._between_columns(move) or move.size == len(cards):
            return False
        if self._game.builds_by_colour:
            return move.size < self._game.movable(self._view, move.source) and self.can_go_back(move)
        return follows_in_suit(cards[-move.size - 1], cards[-move.size])

    def breaks_a_run(self, move: Move) -> bool:
        """It takes cards off a run in suit, and makes no longer one."""
        if self._game.builds_by_colour or not self.is_split(move):
            return False
        cards, onto = self._view.piles[move.source].cards, self._view.piles[move.target].cards
        start = end = len(cards) - move.size
        while end + 1 < len(cards) and follows_in_suit(cards[end], cards[end + 1]):
            end += 1
        return run_length(onto + cards[start : end + 1]) <= run_length(cards[: end + 1])

    def joins_in_suit(self, move: Move) -> bool:
        onto = self._view.piles[move.target].cards
        return bool(onto) and follows_in_suit(onto[-1], self._view.piles[move.source].cards[-move.size])

    def makes_progress(self, move: Move) -> bool:
        """Whether it turns a card, empties a column, scores, or makes a run longer than the one it leaves."""
        places, cards = self._game.places, self._view.piles[move.source].cards
        onto, kind = self._view.piles[move.target].cards, places[move.target].kind
        if (
            self.turns_a_card(move)
            or kind in (Kind.FOUNDATION, Kind.WASTE, Kind.SLOT)
            or self._game.pair_total
        ):
            return True
        if kind is not Kind.COLUMN or not onto:
            return places[move.source].kind is Kind.WASTE
        if move.size == len(cards) or places[move.source].kind is Kind.WASTE:
            return True
        if self._game.builds_by_colour:
            return not self.is_split(move)
        return self.joins_in_suit(move) and not self.breaks_a_run(move)

    def uncovers_a_join(self, move: Move) -> bool:
        """Whether another column's run fits in suit on the card that it uncovers."""
        left = self._left_by(move)
        heads = (cards[-run_length(cards)] for cards in self._other_columns(move))
        return bool(left) and any(follows_in_suit(left[-1], head) for head in heads)

    def uncovers_a_move(self, move: Move) -> bool:
        """Whether the run that it uncovers fits on another column, by rank."""
        left = self._left_by(move)
        tops = {rank(cards[-1]) for cards in self._other_columns(move)}
        return bool(left) and rank(left[-run_length(left)]) + 1 in tops

    def gain(self, offer: Offer) -> int:
        """In the game's merit, leaving aside a card that it turns."""
        table = StateBuilder.blind(self._view)
        cards = table.take(offer.source, offer.size)
        if isinstance(offer, Swap):
            table.move(offer.target, offer.source, offer.back)
        elif self.turns_a_card(offer):
            return 0
        table.put(offer.target, cards)
        return self._game.merit(table.view()) - self._merit

    @cached_property
    def _merit(self) -> int:
        return self._game.merit(self._view)

    def _left_by(self, move: Move) -> tuple[Card, ...]:
        return self._view.piles[move.source].cards[: -move.size]

    def _other_columns(self, move: Move) -> list[tuple[Card, ...]]:
        others = (pile for pile in self._game.piles_of(Kind.COLUMN) if pile != move.source)
        return [cards for pile in others if (cards := self._view.piles[pile].cards)]

    def _between_columns(self, offer: Offer) -> bool:
        places = self._game.places
        return places[offer.source].kind is places[offer.target].kind is Kind.COLUMN
