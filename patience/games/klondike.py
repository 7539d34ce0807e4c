"""Klondike, turning one card or three."""

from collections.abc import Iterator, Sequence

from patience.cards import KING, SUIT_SYMBOLS, Card, card_name, rank, suit
from patience.errors import BadPile, IllegalMove, Rule
from patience.families.colours import AlternatingGame
from patience.games.klondike_dead_ends import is_blocked
from patience.messages import joined, msg, plural
from patience.phrases import reasons, refusals
from patience.places import STOCK_PLACE, WASTE_PLACE, Key, columns, foundations
from patience.roles.searching import Search
from patience.state import DEAL, Move, Pile, State, StateBuilder, View

COLUMNS = range(7)
STOCK, WASTE = 7, 8
FOUNDATIONS = range(9, 13)

_BUILDING = msg(
    "Build the four foundations from Ace to King, each in one suit.\n"
    "- In the columns, build down in alternating colours: ♥ and ♦ are red, ♠ and ♣ black.\n"
    "- Any face-up card moves with those on it. Only a King fills an empty column."
)
_DEALING = {
    1: msg("- A deal turns one card onto the waste, whose top card plays."),
    3: msg("- A deal turns three cards onto the waste, whose top card plays."),
}
_PASSES = msg(
    "- When the stock is empty, a deal turns the waste over, as often as you like.\n"
    "- Cards that nobody can need go up by themselves. A card may come back down.\n"
    "- The game is lost when a whole pass offers no move."
)


class EagerMove(Move):
    """A move saved by release 1, in which cards went up by FreeCell's rule. It still replays that way."""

    __slots__ = ()


class Klondike(AlternatingGame):
    places = (*columns(7), STOCK_PLACE, WASTE_PLACE, *foundations(4))
    columns = COLUMNS
    sources = (*COLUMNS, WASTE, *FOUNDATIONS)
    homes = tuple((i,) for i in FOUNDATIONS)
    passes = 0
    hidden_in_columns = leftmost_of_equals = True
    hint_positions = 60
    solver = Search("klondike", 2_000_000)
    coach = "patience.solver.fair.klondike"
    advice = msg(
        "- Turn hidden cards first, and in the deepest columns.\n"
        "- Empty a column only when a King is ready for it.\n"
        "- Keep middle cards in the columns: you may need to build on them."
    )
    examples = (
        ("3 7", msg("from column 3 to column 7")),
        ("w 3", msg("from the waste to column 3")),
        ("3 f", msg("from column 3 to a foundation")),
        ("f 3", msg("from a foundation back to column 3")),
        ("7h", msg("7♥ to its best target")),
        ("w f, deal", msg("several steps in order")),
    )

    def __init__(self, draw: int) -> None:
        self.key, self.draw = f"klondike{draw}", draw
        self.title = plural("Klondike, {n} card", "Klondike, {n} cards", draw)
        self.rules = joined("\n", [_BUILDING, _DEALING[draw], _PASSES])
        # With three, a card that left the waste by itself would change the turns of all the others.
        self._rising = (*COLUMNS, WASTE) if draw == 1 else COLUMNS

    def lay_out(self, cards: Sequence[Card]) -> State:
        """As PySolFC deals: row by row from the right, and the face-up cards last."""
        table, dealt = StateBuilder.empty(len(self.places)), iter(cards)
        rows = [{column: next(dealt) for column in range(6, row, -1)} for row in range(6)]
        for column in reversed(COLUMNS):
            table.set(column, [row[column] for row in rows[:column]], [next(dealt)])
        table.set(STOCK, down=reversed(list(dealt)))
        return table.state()

    def takes(self, column: Pile, card: Card) -> bool:
        return self.fits(column.cards[-1], card) if column.cards else rank(card) == KING and not column.hidden

    def moves(self, view: View) -> list[Move]:
        found = list(self._card_moves(view.piles))
        return [*found, DEAL] if self.deals_left(view) else found

    def _card_moves(self, piles: Sequence[Pile]) -> Iterator[Move]:
        for source in self.sources:
            if cards := piles[source].cards:
                run = cards[-self.run_length(cards) :] if source in COLUMNS else cards[-1:]
                yield from self._moves_of(piles, source, run)

    def _moves_of(self, piles: Sequence[Pile], source: int, run: tuple[Card, ...]) -> Iterator[Move]:
        if (home := self.home(piles, run[-1])) is not None:
            yield Move(source, home)
        for target in COLUMNS:
            onto = piles[target].cards
            size = onto[-1] % 13 - run[-1] % 13 if onto else len(run)
            if 0 < size <= len(run) and self.takes(piles[target], run[-size]):
                yield Move(source, target, size)

    def deals_left(self, view: View) -> int:
        """In this pass. At its end, 1 for turning the waste over, unless no pass could offer a move."""
        if stock := view.piles[STOCK].hidden:
            return -(-stock // self.draw)
        return int(
            bool(view.piles[WASTE].cards) and (self._pass_plays(view) or any(self._card_moves(view.piles)))
        )

    def _pass_plays(self, view: View) -> bool:
        """With the stock empty: whether the next pass turns up a card that plays."""
        turned_up = self._turned_up(view.piles[WASTE].cards)
        return any(any(self._moves_of(view.piles, WASTE, (card,))) for card in turned_up)

    def _turned_up(self, cards: Sequence[Card]) -> tuple[Card, ...]:
        """Of cards that are dealt in this order, those that come to lie on top."""
        return (*cards[self.draw - 1 :: self.draw], *cards[-1:])

    def check(self, view: View, move: Move) -> None:
        if move == DEAL:
            if view.piles[WASTE].cards and not self.deals_left(view):
                raise IllegalMove(
                    Rule.NO_STOCK, msg("No card of the waste can play, however often you deal.")
                )
            self.require_stock(view)
            return
        card = view.piles[move.source].cards[-move.size]
        if move.source in FOUNDATIONS and move.target in FOUNDATIONS:
            raise IllegalMove(
                Rule.WRONG_PLACE, msg("{card} is already on its foundation.", card=card_name(card))
            )
        super().check(view, move)
        if move.target in COLUMNS and not view.piles[move.target].cards:
            refusals.require_king(card)

    def play(self, table: StateBuilder, move: Move) -> None:
        if move != DEAL:
            table.move(*move)
            table.turn(move.source)
        elif stock := table.piles[STOCK].hidden:
            table.put(WASTE, tuple(table.draw(STOCK) for _ in range(min(stock, self.draw))))
        else:
            table.set(STOCK, down=reversed(table.piles[WASTE].cards))
            table.set(WASTE)
            table.redeals = 1  # Later passes aren't counted, so that a position which recurs is equal.
        brought_down = move.source in FOUNDATIONS
        sources = [i for i in self._rising if not (brought_down and i == move.target)]
        self.send_home(table, super().is_safe if isinstance(move, EagerMove) else self.is_safe, sources)

    def is_safe(self, piles: Sequence[Pile], card: Card) -> bool:
        """Q♥ stays until 10♦ can go home, as a black Jack may have to come down on it to hold that 10."""
        (same_colour,) = self.homes[suit(card) ^ 1]
        return super().is_safe(piles, card) and len(piles[same_colour].cards) >= rank(card) - 3

    def fill_in(self, table: StateBuilder, absent: list[Card]) -> None:
        if table.piles[STOCK].size + table.piles[WASTE].size > 24:
            raise BadPile(STOCK, msg("The stock and the waste hold at most 24 cards between them."))
        super().fill_in(table, absent)

    def summary(self, view: View) -> str:
        stock, (done, needed) = view.piles[STOCK].size, self.progress(view)
        return msg("stock {stock} · home {done}/{needed}", stock=stock, done=done, needed=needed)

    def keypad(self, view: View) -> list[Key]:
        return [*super().keypad(view), *map(Key, (f"F{sign}" for sign in SUIT_SYMBOLS), FOUNDATIONS)]

    def preference(self, view: View, move: Move) -> int:
        """A tap turns a card if it can. Between home and a column, it asks."""
        pile = view.piles[move.source]
        if move.target in FOUNDATIONS or move.source not in COLUMNS:
            return 2
        if move.size < len(pile.cards):
            return 1
        return 2 if pile.hidden or view.piles[move.target].cards else 0

    def typed(self, view: View, move: Move) -> str:
        if move.source in FOUNDATIONS:
            return f"{card_name(view.piles[move.source].cards[-1])} {self.places[move.target].name}"
        return super().typed(view, move)

    def merit(self, view: View) -> int:
        """Every card played from the waste raises it, so the simple hint never deals past one twice."""
        talon = view.piles[STOCK].size + view.piles[WASTE].size
        turning = sum(hidden + 8 for hidden, cards in view.piles[:STOCK] if hidden and not cards)
        empty = sum(not pile.size for pile in view.piles[:STOCK])
        return self.progress(view)[0] - 3 * talon + turning + empty

    def before_deal(self, view: View) -> tuple[Move, ...] | None:
        return () if view.piles[STOCK].hidden or self._pass_plays(view) else None

    def is_stuck(self, view: View, stock: Sequence[Card]) -> bool:
        if view.piles[STOCK].hidden > len(stock) or self.progress(view)[0] == len(self.deck):
            return False
        waste, runs = view.piles[WASTE].cards, []
        talon = (*waste, *reversed(stock))
        offered = (*self._turned_up(talon), *waste[-1:], *self._turned_up(talon[len(waste) :]))
        for pile in view.piles[:STOCK]:
            length = self.run_length(pile.cards)
            runs.append(Pile(pile.size - length, pile.cards[-length:]))
        return is_blocked(runs, view.piles[FOUNDATIONS[0] :], offered, talon)

    def stock_may_help(self, view: View, cards: Sequence[Card]) -> bool:
        may_come = (*cards, *view.piles[WASTE].cards)
        return any(any(self._moves_of(view.piles, WASTE, (card,))) for card in may_come)

    def reason(self, view: View, move: Move) -> str | None:
        if move == DEAL and not view.piles[STOCK].hidden:
            return msg("starts the next pass")
        if move == DEAL:
            return msg("brings the next card") if view.redeals else msg("shows more of the stock")
        if self.foresee(view, move)[1]:
            return reasons.TURNS_A_CARD
        return None if move.source in FOUNDATIONS else super().reason(view, move)

    def hides_cards(self, view: View) -> bool:
        """After one pass, the whole stock has been seen."""
        return any(pile.hidden for pile in view.piles[: STOCK if view.redeals else None])

    def nearly_won(self, view: View) -> bool:
        if self.hides_cards(view):
            return False
        in_runs = all(self.run_length(cards) == len(cards) for _, cards in view.piles[:STOCK])
        return in_runs and (self.draw == 1 or view.piles[STOCK].size + view.piles[WASTE].size <= 2)
