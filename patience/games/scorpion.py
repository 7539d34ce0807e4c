"""Scorpion."""

from collections.abc import Sequence
from itertools import pairwise

from patience.cards import CLUBS, DIAMONDS, HEARTS, KING, SPADES, Card, card_name, full_suits, rank
from patience.errors import BadPile
from patience.families.runs import RunGame, collect_run, follows_in_suit, put_away_runs
from patience.messages import msg
from patience.phrases import reasons, refusals
from patience.places import STOCK_PLACE, columns, foundations
from patience.roles.searching import Search
from patience.state import DEAL, Move, State, StateBuilder, View

COLUMNS = range(7)
STOCK = 7
FOUNDATIONS = range(8, 12)


class Scorpion(RunGame):
    key = "scorpion"
    title = msg("Scorpion")
    deck = full_suits((CLUBS, SPADES, HEARTS, DIAMONDS))
    places = (*columns(7), STOCK_PLACE, *foundations(4))
    foundations = FOUNDATIONS
    move_rows = 2
    solver = Search("scorpion", 1_000_000)
    coach = "patience.solver.fair.scorpion"
    hint_positions = 200
    rules = msg(
        "Build four runs from King down to Ace, each in one suit. A finished run leaves the table.\n"
        "- A card goes only on the next higher card of its suit. Nothing goes on an Ace.\n"
        "- Any face-up card moves, and takes along all that lies on it.\n"
        "- Only a King fills an empty column.\n"
        "- An uncovered card turns face up.\n"
        "- You may deal once, at any time: one card on each of columns 1 to 3."
    )
    advice = msg(
        "- Turn the hidden cards first.\n"
        "- Think before you leave an Ace at the end of a column: nothing goes on it.\n"
        "- Keep the deal until you are stuck."
    )
    examples = (
        ("3 7", msg("from column 3, the card that fits column 7")),
        ("7h", msg("7♥, and all that lies on it, onto 8♥")),
        ("kh 4", msg("K♥ to the empty column 4")),
        ("3 7, 4 1, deal", msg("several steps in order")),
    )

    def lay_out(self, cards: Sequence[Card]) -> State:
        table = StateBuilder.empty(len(self.places))
        for column in COLUMNS:
            dealt, hidden = cards[column:49:7], 3 if column < 4 else 0
            table.set(column, dealt[:hidden], dealt[hidden:])
        table.set(STOCK, down=reversed(cards[49:]))
        return table.state()

    def moves(self, view: View) -> list[Move]:
        piles = view.piles[:STOCK]
        wanted = {pile.cards[-1] - 1: i for i, pile in enumerate(piles) if pile.cards}
        empty = [i for i, pile in enumerate(piles) if not pile.size]
        found = []
        for source, (_, cards) in enumerate(piles):
            for at, card in enumerate(cards):
                if rank(card) == KING:
                    found += [Move(source, target, len(cards) - at) for target in empty]
                elif wanted.get(card, source) != source:
                    found.append(Move(source, wanted[card], len(cards) - at))
        return [*found, DEAL] if view.piles[STOCK].hidden else found

    def check(self, view: View, move: Move) -> None:
        if move == DEAL:
            self.require_stock(view)
            return
        self.require_columns(move)
        card, onto = view.piles[move.source].cards[-move.size], view.piles[move.target].cards
        if not onto:
            refusals.require_king(card)
        elif not follows_in_suit(onto[-1], card):
            why = None if rank(card) == KING else refusals.needs_card(card_name(card + 1))
            raise refusals.cannot_build(card, onto[-1], why)

    def play(self, table: StateBuilder, move: Move) -> None:
        if move == DEAL:
            changed = [0, 1, 2]
            for column in changed:
                table.put(column, (table.draw(STOCK),))
        else:
            changed = [move.source, move.target]
            table.move(*move)
        for column in changed:
            collect_run(table, column, FOUNDATIONS)

    def deals_left(self, view: View) -> int:
        return view.piles[STOCK].hidden // 3

    def fill_in(self, table: StateBuilder, absent: list[Card]) -> None:
        if table.piles[STOCK].hidden not in (0, 3):
            raise BadPile(STOCK, msg("The stock must hold 0 or 3 cards."))
        put_away_runs(table, absent, FOUNDATIONS)
        for column in COLUMNS:
            collect_run(table, column, FOUNDATIONS)

    def merit(self, view: View) -> int:
        """Every useful move raises it: it makes a link, or gives a King a column of its own."""
        total = 150 * self.progress(view)[0]
        for hidden, cards in view.piles[:STOCK]:
            total += sum(10 for below, above in pairwise(cards) if follows_in_suit(below, above))
            if cards and not hidden and rank(cards[0]) == KING:
                total += 5
        return total

    def promise(self, view: View) -> int:
        piles = view.piles[:STOCK]
        turning = sum(1 for hidden, cards in piles if hidden and not cards)
        covering = sum(len(cards) for hidden, cards in piles if hidden)
        return 30 * turning + 8 * len(self.moves(view)) - covering

    def reason(self, view: View, move: Move) -> str | None:
        if move == DEAL:
            return msg("brings the last three cards")
        after, turned = self.foresee(view, move)
        if self.progress(after) > self.progress(view):
            return reasons.COMPLETES_A_RUN
        if turned:
            return reasons.TURNS_A_CARD
        rest = after.piles[move.source].cards
        return reasons.uncovers(rest[-1]) if rest else reasons.empties(self.places[move.source])

    def preference(self, view: View, move: Move) -> int:
        only_changes_column = move.size == view.piles[move.source].size and not view.piles[move.target].size
        return -only_changes_column

    def nearly_won(self, view: View) -> bool:
        return not any(pile.hidden for pile in view.piles) and self.progress(view)[0] >= 3

    def movable(self, view: View, pile: int) -> int:
        return len(view.piles[pile].cards)
