"""The steps that a position offers as buttons: single moves, carried piles and swaps."""

from collections import defaultdict
from functools import cached_property

from patience.advice.choices import distinct_moves
from patience.advice.effects import Effects, Offer
from patience.cards import Card
from patience.places import Kind
from patience.rules import Game
from patience.state import DEAL, Move, Swap, View

Steps = tuple[Move, ...]


class Offers:
    def __init__(self, game: Game, view: View) -> None:
        self._game, self._view, self.effects = game, view, Effects(game, view)
        self.legal = [move for move in game.moves(view) if move != DEAL]
        self.sources = sorted({move.source for move in self.legal})

    @cached_property
    def carries(self) -> dict[Move, Steps]:
        """Piles that can't move together, with the single moves that carry each over."""
        found = (self._game.supermoves(self._view, pile) for pile in self.sources)
        return {move: steps for carries in found for move, steps in carries.items()}

    @cached_property
    def swaps(self) -> dict[Swap, Steps]:
        return self._game.swaps(self._view)

    def steps(self, offer: Offer) -> Steps:
        if isinstance(offer, Swap):
            return self.swaps.get(offer) or self.swaps[offer.mirrored()]
        return self.carries.get(offer, (offer,))

    def card(self, offer: Offer) -> Card:
        """The card that a step is named by: the highest that moves."""
        return self._view.piles[offer.source].cards[-offer.size]

    def has_a_twin(self, offer: Offer) -> bool:
        """Whether a card of the same name can move from another pile."""
        return len(self._piles_by_card[self.card(offer)]) > 1

    def of_pile(self, pile: int) -> list[Offer]:
        """Every step that starts there. Those that only differ in which empty place they take come last."""
        moves = [move for move in (*self.legal, *self.carries) if move.source == pile]
        distinct = distinct_moves(self._game, self._view, moves)
        swaps = [swap if swap.source == pile else swap.mirrored() for swap in self.swaps if pile in swap[:2]]
        first: list[Offer] = [*distinct, *swaps]
        first.sort(key=lambda offer: (self.effects.is_to_empty(offer), -offer.size, offer.target))
        return [*first, *sorted(set(moves) - set(distinct), key=table_order)]

    @cached_property
    def worth_a_button(self) -> list[Offer]:
        """The steps that may stand on the first screen. The others are behind Choose."""
        moves = distinct_moves(self._game, self._view, (*self.legal, *self.carries))
        if self._game.pair_total:  # a pair is the same move whichever card is named first
            moves = [move for move in moves if move.source < move.target]
        return [*(move for move in moves if not self._sets_back(move)), *self.swaps]

    @property
    def splits(self) -> list[Move]:
        """The moves that take part of a run to a card of another suit."""
        effects = self.effects
        onto_a_card = (move for move in self.legal if not effects.is_to_empty(move))
        return [
            move for move in onto_a_card if effects.breaks_a_run(move) and not effects.joins_in_suit(move)
        ]

    @cached_property
    def useful(self) -> set[Offer]:
        """Those that get the player further at once. A swap is only ever offered where it does."""
        return {
            each
            for each in self.worth_a_button
            if isinstance(each, Swap) or self.effects.makes_progress(each)
        }

    @property
    def only_shuffle(self) -> bool:
        """Whether every step leaves the cards in no better order, so that it is time to deal."""
        effects = self.effects
        builds = (
            each for each in self.worth_a_button if isinstance(each, Move) and not effects.is_to_empty(each)
        )
        return not self.useful and all(map(effects.can_go_back, builds))

    def _sets_back(self, move: Move) -> bool:
        comes_down = self._game.places[move.source].kind is Kind.FOUNDATION
        only_breaks = self.effects.breaks_a_run(move) and not self.effects.joins_in_suit(move)
        return comes_down or only_breaks or self.effects.is_pointless(move)

    def likelihood(self, offer: Offer) -> int:
        """How likely a player is to want the step. Fitted to the coach's wins from deal 50,001 on."""
        effects = self.effects
        score = min(effects.gain(offer), 60) - 25 * len(self.steps(offer))
        if isinstance(offer, Swap):
            return score
        to_empty = effects.is_to_empty(offer)
        if to_empty and not self._game.builds_by_colour:
            score += 20 * effects.uncovers_a_join(offer) + 10 * effects.uncovers_a_move(offer)
        return score - 45 * to_empty - 60 * effects.breaks_a_run(offer) + 25 * effects.turns_a_card(offer)

    @cached_property
    def _piles_by_card(self) -> dict[Card, set[int]]:
        piles = defaultdict(set)
        for move in (*self.legal, *self.carries):
            piles[self.card(move)].add(move.source)
        return piles


def table_order(offer: Offer) -> tuple[int, int, int, int]:
    """As the eye reads the table: by pile, from the highest card down, and then by target."""
    return offer.source, -offer.size, offer.target, len(offer)
