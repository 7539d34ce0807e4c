"""What Pyramid, TriPeaks and Golf share: a layout to clear, a stock and a waste."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from patience.cards import CLUBS, DIAMONDS, HEARTS, SPADES, Card, card_name, full_suits, rank
from patience.errors import BadPile, IllegalMove, Rule
from patience.messages import msg
from patience.phrases import ranks, reasons, refusals
from patience.rules import Game
from patience.state import DEAL, Move, StateBuilder, View

CHAIN_DEPTH = 9


class ClearingGame(Game):
    deck = full_suits((CLUBS, SPADES, HEARTS, DIAMONDS))
    stock: int
    """Its pile. The layout's piles come before it."""
    waste: int
    to_clear: int
    """How many cards the layout starts with."""

    def left(self, view: View) -> int:
        """How many cards are still to be cleared."""
        return sum(pile.size for pile in view.piles[: self.stock])

    def progress(self, view: View) -> tuple[int, int]:
        return self.to_clear - self.left(view), self.to_clear

    def merit(self, view: View) -> int:
        return -self.left(view)

    def nearly_won(self, view: View) -> bool:
        return not any(pile.hidden for pile in view.piles) and self.left(view) <= 3

    def require_free(self, view: View, pile: int, size: int = 1) -> None:
        """Refuse a card that lies under others."""
        if size > 1:
            raise refusals.covered(*view.piles[pile].cards[-size:][:2])


class UpOrDownGame(ClearingGame):
    """Cards go to the waste when they are one rank above or below its top card."""

    one_place_moves = True
    move_rows = 1
    scoring = msg(
        "You start with 500. A card cleared earns 10, and a win earns 20 for each card left in the stock. "
        "A move costs 1, and so does each move or deal you undo."
    )
    neighbours: Mapping[int, Sequence[int]]
    """For the waste's rank, the ranks that play on it."""

    def moves(self, view: View) -> list[Move]:
        wanted = self.neighbours[rank(view.piles[self.waste].cards[-1])]
        found = [
            Move(i, self.waste)
            for i, (_, cards) in enumerate(view.piles[: self.stock])
            if cards and rank(cards[-1]) in wanted
        ]
        return [*found, DEAL] if view.piles[self.stock].hidden else found

    def check(self, view: View, move: Move) -> None:
        if move == DEAL:
            self.require_stock(view)
            return
        if move.source >= self.stock or move.target != self.waste:
            raise IllegalMove(Rule.WRONG_PLACE, msg("Cards only move to the waste, and they stay there."))
        self.require_free(view, move.source, move.size)
        card, top = view.piles[move.source].cards[-1], view.piles[self.waste].cards[-1]
        if rank(card) not in (wanted := self.neighbours[rank(top)]):
            raise refusals.cannot_go_on(card, top, ranks.waste_takes(wanted))

    def play(self, table: StateBuilder, move: Move) -> None:
        if move == DEAL:
            table.put(self.waste, (table.draw(self.stock),))
        else:
            table.move(*move)

    def points(self, view: View) -> int:
        left = self.left(view)
        return 500 + 10 * (self.to_clear - left) + (0 if left else 20 * self.deals_left(view))

    def deals_left(self, view: View) -> int:
        return view.piles[self.stock].hidden

    def fill_in(self, table: StateBuilder, absent: list[Card]) -> None:
        self.limit_stock(table, len(self.deck) - self.to_clear - 1)
        if not table.piles[self.waste].cards:
            raise BadPile(self.waste, msg("The waste needs a card to play on, as in `waste: 7H`."))
        table.set(self.waste, up=(*absent, *table.piles[self.waste].cards))

    def summary(self, view: View) -> str:
        deals, (done, needed) = self.deals_left(view), self.progress(view)
        return msg("deals left {deals} · cleared {done}/{needed}", deals=deals, done=done, needed=needed)

    def stock_may_help(self, view: View, cards: Sequence[Card]) -> bool:
        free = {rank(pile.cards[-1]) for pile in view.piles[: self.stock] if pile.cards}
        return any(not free.isdisjoint(self.neighbours[rank(card)]) for card in cards)

    def promise(self, view: View) -> int:
        return 10 * self._chain(view, CHAIN_DEPTH)

    def _chain(self, view: View, depth: int) -> int:
        """The most cards in sight that can be played in a row."""
        moves = [move for move in self.moves(view) if move != DEAL] if depth else []
        longest = 0
        for move in moves:
            longest = max(longest, 1 + self._chain(self.foresee(view, move)[0], depth - 1))
            if longest == depth:
                break
        return longest

    def reason(self, view: View, move: Move) -> str | None:
        if move == DEAL:
            return msg("brings a new card to play on")
        after, turned = self.foresee(view, move)
        if chain := self._chain(after, CHAIN_DEPTH):
            return reasons.starts_a_chain(chain + 1)
        return reasons.TURNS_A_CARD if turned else reasons.CLEARS_A_CARD

    def usual_target(self, view: View, source: int) -> int:
        return self.waste

    def other_lines(self, view: View) -> list[str]:
        return [msg("waste: {cards}", cards=card_name(view.piles[self.waste].cards[-1]))]

    @cached_property
    def names(self) -> Mapping[str, tuple[int, ...]]:
        return {**super().names, "f": (self.waste,)}
