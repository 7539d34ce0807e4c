"""Pyramid."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from patience.cards import KING, Card, card_name, rank
from patience.errors import BadPile, IllegalMove, Rule
from patience.families.slots import NO_KEY, SlotGame
from patience.messages import listed, msg
from patience.phrases import ranks, reasons
from patience.phrases.piles import pile_line
from patience.phrases.places import A_DEAL, has_no_card
from patience.places import STOCK_PLACE, WASTE_PLACE, Key, Kind, Place, slots
from patience.roles.searching import Search
from patience.state import DEAL, Move, State, StateBuilder, View

STOCK, WASTE, REMOVED = 28, 29, 30
ROWS = tuple(range(n * (n + 1) // 2, (n + 1) * (n + 2) // 2) for n in range(7))


class Pyramid(SlotGame):
    """A pair is a move from one of its cards to the other, and a King's is a move to the foundation."""

    key = "pyramid"
    title = msg("Pyramid")
    places = (*slots(28), STOCK_PLACE, WASTE_PLACE, Place(Kind.FOUNDATION, "f"))
    stock, waste, to_clear, passes = STOCK, WASTE, 28, 3
    pair_total = 13
    move_rows = 2
    solver = Search("pyramid", 5_000_000)
    coach = "patience.solver.fair.pyramid"
    rows = ROWS
    covers = tuple(
        (slot + len(row), slot + len(row) + 1) if len(row) < 7 else () for row in ROWS for slot in row
    )
    rules = msg(
        "Clear the pyramid by removing pairs that total 13.\n"
        "- An Ace is 1, a Jack 11 and a Queen 12. A King is 13, and goes alone.\n"
        "- Only uncovered cards play. So do the top cards of the stock and the waste.\n"
        "- A deal moves the stock's top card to the waste.\n"
        "- When the stock is empty, a deal turns the waste over. You have three passes."
    )
    scoring = msg(
        "You start with 500. A pyramid card earns 10, and a win earns 50 for each pass not begun. "
        "A move costs 1, and so does each move or deal you undo."
    )
    advice = msg(
        "- Remove Kings at once.\n"
        "- Pair pyramid cards with each other before you use the stock.\n"
        "- Look at what a card covers: its partners may be needed higher up."
    )
    examples = (
        ("7h 6s", msg("remove 7♥ and 6♠")),
        ("kd", msg("remove a King, or a card with only one partner")),
        ("w 6s", msg("the waste's card and 6♠; `s` is the stock's")),
        ("7h 6s, deal", msg("several steps in order")),
    )

    def lay_out(self, cards: Sequence[Card]) -> State:
        table = StateBuilder.empty(len(self.places))
        for slot in range(STOCK):
            table.set(slot, up=[cards[slot]])
        table.set(STOCK, down=reversed(cards[STOCK:]))
        table.turn(STOCK)
        return table.state()

    def moves(self, view: View) -> list[Move]:
        piles = [*self.free_slots(view), STOCK, WASTE]
        free = [(i, rank(view.piles[i].cards[-1])) for i in piles if view.piles[i].cards]
        found = [Move(i, REMOVED) for i, value in free if value == KING]
        found += [Move(i, j) for i, value in free for j, other in free if value + other == 13]
        return [*found, DEAL] if self.deals_left(view) else found

    def check(self, view: View, move: Move) -> None:
        if move == DEAL:
            if self.deals_left(view):
                return
            if view.piles[WASTE].cards:
                raise IllegalMove(Rule.NO_STOCK, msg("The stock is empty, and this was the last pass."))
            raise IllegalMove(Rule.NO_STOCK, msg("The stock is empty, and so is the waste."))
        card = view.piles[move.source].cards[-move.size]
        if move.source == REMOVED:
            raise IllegalMove(Rule.WRONG_PLACE, msg("{card} has already been removed.", card=card_name(card)))
        self.require_free(view, move.source, move.size)
        if move.target == REMOVED:
            if rank(card) != KING:
                why = ranks.needs_to_make_13(13 - rank(card))
                text = msg("{card} can't go alone: {why}.", card=card_name(card), why=why)
                raise IllegalMove(Rule.WRONG_RANK, text)
            return
        if not (others := view.piles[move.target].cards):
            raise IllegalMove(Rule.NO_SUCH_CARD, has_no_card(self.places[move.target]))
        self.require_free(view, move.target)
        if (total := rank(card) + rank(others[-1])) != 13:
            why = msg("a King goes alone") if rank(card) == KING else ranks.needs(13 - rank(card))
            names = {"card": card_name(card), "other": card_name(others[-1]), "total": total, "why": why}
            text = msg("{card} can't pair with {other}: they make {total}, and {why}.", **names)
            raise IllegalMove(Rule.WRONG_RANK, text)

    def play(self, table: StateBuilder, move: Move) -> None:
        if move != DEAL:
            for pile in sorted({move.source, move.target} - {REMOVED}):
                table.move(pile, REMOVED)
        elif table.piles[STOCK].cards:
            table.move(STOCK, WASTE)
        else:
            table.set(STOCK, down=reversed(table.piles[WASTE].cards))
            table.set(WASTE)
            table.redeals += 1
        table.turn(STOCK)

    def points(self, view: View) -> int:
        left = self.left(view)
        return 500 + 10 * (self.to_clear - left) + (0 if left else 50 * self._passes_left(view))

    def _passes_left(self, view: View) -> int:
        return self.passes - 1 - view.redeals

    def deals_left(self, view: View) -> int:
        """The cards in the stock or, when there are none, the passes to come."""
        return view.piles[STOCK].size or (self._passes_left(view) if view.piles[WASTE].cards else 0)

    def fill_in(self, table: StateBuilder, absent: list[Card]) -> None:
        self.check_slots(table)
        for slot in range(STOCK):
            if table.piles[slot].hidden:
                raise BadPile(slot, msg("Every card of the pyramid is face up."))
        if table.piles[STOCK].size + table.piles[WASTE].size > 24:
            raise BadPile(STOCK, msg("The stock and the waste hold at most 24 cards between them."))
        table.set(REMOVED, up=(*absent, *table.piles[REMOVED].cards))
        table.turn(STOCK)

    def summary(self, view: View) -> str:
        figures = {"stock": view.piles[STOCK].size, "now": view.redeals + 1, "done": self.progress(view)[0]}
        return msg("stock {stock} · pass {now}/3 · cleared {done}/28", **figures)

    def merit(self, view: View) -> int:
        """Clearing the pyramid counts most, but a King in the stock or the waste is worth removing too."""
        in_the_way = sum(rank(card) == KING for i in (STOCK, WASTE) for card in view.piles[i].cards)
        return -10 * self.left(view) - in_the_way

    def stock_may_help(self, view: View, cards: Sequence[Card]) -> bool:
        """Whether a partner for one of the pyramid's free cards can be reached."""
        wanted = {13 - rank(view.piles[slot].cards[0]) for slot in self.free_slots(view)}
        to_come = Counter(rank(card) for card in (*cards, *view.piles[STOCK].cards))
        if not wanted.isdisjoint(to_come):
            return True
        for value in map(rank, reversed(view.piles[WASTE].cards)):
            if value in wanted:
                return True
            # In the last pass, the waste is dug out only by pairing its cards with the stock's.
            to_come[13 - value] -= 1
            if value != KING and to_come[13 - value] < 0 and not self._passes_left(view):
                break
        return False

    def promise(self, view: View) -> int:
        return len(self.free_slots(view))

    def reason(self, view: View, move: Move) -> str | None:
        if move == DEAL:
            return msg("brings a new card") if view.piles[STOCK].cards else msg("starts the next pass")
        freed = set(self.free_slots(self.foresee(view, move)[0])) - set(self.free_slots(view))
        if freed:
            return reasons.uncovers(*(view.piles[slot].cards[-1] for slot in sorted(freed)))
        return reasons.REMOVES_A_KING if move.target == REMOVED else reasons.MAKES_13

    def usual_target(self, view: View, source: int) -> int:
        return REMOVED

    def keypad(self, view: View) -> list[Key]:
        keys = super().keypad(view)
        for letter, pile in (("S", STOCK), ("W", WASTE)):
            cards = view.piles[pile].cards
            keys.append(Key(f"{letter} {card_name(cards[-1])}", pile) if cards else NO_KEY)
        return keys

    def typed(self, view: View, move: Move) -> str:
        return "deal" if move == DEAL else " ".join(self._names(view, move))

    def describe(self, view: View, move: Move) -> str:
        return A_DEAL if move == DEAL else msg("Remove {cards}", cards=listed(self._names(view, move)))

    def _names(self, view: View, move: Move) -> list[str]:
        return [card_name(view.piles[i].cards[-1]) for i in (move.source, move.target) if i != REMOVED]

    def other_lines(self, view: View) -> list[str]:
        return [pile_line(self.places[i], view.piles[i]) for i in (STOCK, WASTE)]

    @cached_property
    def names(self) -> Mapping[str, tuple[int, ...]]:
        return {**super().names, "s": (STOCK,)}

    @cached_property
    def file_lines(self) -> Mapping[str, tuple[int, ...]]:
        return {**super().file_lines, "removed": (REMOVED,)}
