"""Spider, with four, two or one suit."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from patience.advice import supermoves, swaps
from patience.advice.dead_ends import MOST_MOVES
from patience.cards import ACE, KING, Card, card_names, full_suits, rank, suit
from patience.errors import BadPile, IllegalMove, Rule
from patience.families.runs import (
    RunGame,
    collect_run,
    descending_length,
    follows_in_suit,
    put_away_runs,
    run_length,
)
from patience.games.spider_columns import is_locked, moves_between, only_shuffles
from patience.messages import listed, msg, plural
from patience.phrases import ranks, reasons, refusals
from patience.places import STOCK_PLACE, columns, foundations
from patience.roles.searching import Search
from patience.state import DEAL, Move, Pile, State, StateBuilder, Swap, View

COLUMNS = range(10)
STOCK = 10
FOUNDATIONS = range(11, 19)
# Numbered deals are laid out in the classic order, whose tall columns are 1, 4, 7 and 10.
CLASSIC_COLUMNS = (0, 3, 6, 9, 1, 2, 4, 5, 7, 8)


class Spider(RunGame):
    places = (*columns(10), STOCK_PLACE, *foundations(8))
    leftmost_of_equals = True
    foundations = FOUNDATIONS
    hint_positions = 400
    finds_its_dead_ends = True
    solver = Search("spider", 6_000_000)
    coach: str | None = "patience.solver.coach"
    rules = msg(
        "Build eight runs from King down to Ace, each in one suit. A finished run leaves the table.\n"
        "- A card goes on any card one rank higher. Nothing goes on an Ace.\n"
        "- Cards move together only as a descending run of one suit.\n"
        "- Any card or run may fill an empty column; it is the only place for a King.\n"
        "- An uncovered card turns face up.\n"
        "- A deal puts one card on every column. Fill empty columns first.\n"
        "- With no stock and no move, the game is lost."
    )
    advice = msg(
        "- Look ahead before you move: the order of two moves often matters.\n"
        "- Build in suit, so that the cards stay free to move.\n"
        "- Turn hidden cards, and work towards an empty column.\n"
        "- Put high cards in empty columns: more can be built on them.\n"
        "- Deal late. Tidy up first, because a deal covers everything."
    )
    examples = (
        ("3 7", msg("from column 3 to column 7")),
        ("3", msg("from column 3 to its best target")),
        ("3 7 2", msg("exactly 2 cards, to split a run")),
        ("3 7, 4 1, deal", msg("several steps in order")),
    )

    def __init__(self, suits: tuple[int, int, int, int], people_win_rate: float) -> None:
        count = len(set(suits))
        self.key = f"spider{count}"
        self.title = plural("Spider, {n} suit", "Spider, {n} suits", count)
        self.deck = full_suits(suits * 2)
        self.people_win_rate = people_win_rate
        if count not in (1, 2, 4):
            self.coach = None  # It is trained for each number of suits.

    def lay_out(self, cards: Sequence[Card]) -> State:
        table = StateBuilder.empty(len(self.places))
        for column, classic in enumerate(CLASSIC_COLUMNS):
            extra = [cards[40 + column]] if column < 4 else []
            table.set(column, down=[*cards[classic:40:10], *extra], up=[cards[44 + classic]])
        stock = [cards[row + classic] for row in range(54, 104, 10) for classic in CLASSIC_COLUMNS]
        table.set(STOCK, down=reversed(stock))
        return table.state()

    def moves(self, view: View) -> list[Move]:
        return list(_moves(view))

    def check(self, view: View, move: Move) -> None:
        if move == DEAL:
            self.require_stock(view)
            _require_full_columns(view)
            return
        self.require_columns(move)
        cards, onto = view.piles[move.source].cards[-move.size :], view.piles[move.target].cards
        if run_length(cards) < move.size:
            text = msg(
                "{cards} can't move together: only a descending run of one suit can.", cards=card_names(cards)
            )
            raise IllegalMove(Rule.NOT_A_RUN, text, move)
        if onto and rank(onto[-1]) != rank(cards[0]) + 1:
            why = msg("nothing goes on an Ace") if rank(onto[-1]) == ACE else ranks.needs(rank(cards[0]) + 1)
            raise refusals.cannot_build(cards[0], onto[-1], None if rank(cards[0]) == KING else why)

    def play(self, table: StateBuilder, move: Move) -> None:
        if move == DEAL:
            for column in COLUMNS[: table.piles[STOCK].hidden]:
                table.put(column, (table.draw(STOCK),))
            for column in COLUMNS:
                collect_run(table, column, FOUNDATIONS)
        else:
            table.move(*move)
            collect_run(table, move.source, FOUNDATIONS)
            collect_run(table, move.target, FOUNDATIONS)

    def deals_left(self, view: View) -> int:
        return -(-view.piles[STOCK].hidden // 10)

    def fill_in(self, table: StateBuilder, absent: list[Card]) -> None:
        if table.piles[STOCK].hidden % 10 or table.piles[STOCK].hidden > 50:
            raise BadPile(STOCK, msg("The stock must hold 0, 10, 20, 30, 40 or 50 cards."))
        put_away_runs(table, absent, FOUNDATIONS)
        for column in COLUMNS:
            collect_run(table, column, FOUNDATIONS)

    def merit(self, view: View) -> int:
        return 400 * self.progress(view)[0] + sum(map(_column_merit, view.piles[:10]))

    def reason(self, view: View, move: Move) -> str | None:
        if move == DEAL:
            return msg("brings ten new cards")
        (hidden, cards), onto = view.piles[move.source], view.piles[move.target].cards
        lead, rest = cards[-move.size], cards[: -move.size]
        if run_length(onto + cards[-move.size :]) == KING:
            return reasons.COMPLETES_A_RUN
        if not rest and hidden:
            return reasons.TURNS_A_CARD
        if not rest and onto:
            return reasons.empties(self.places[move.source])
        if onto and suit(onto[-1]) == suit(lead):
            return reasons.joins_its_suit(lead)
        return reasons.uncovers(rest[-1]) if rest else None

    def preference(self, view: View, move: Move) -> int:
        cards, onto = view.piles[move.source].cards, view.piles[move.target].cards
        if not onto:
            return move.size
        return 200 if suit(onto[-1]) == suit(cards[-move.size]) else 100

    def is_stuck(self, view: View, stock: Sequence[Card]) -> bool:
        if view.piles[STOCK].hidden:
            return False
        columns = view.piles[:10]
        return is_locked(columns) or (len(_moves(view)) <= MOST_MOVES and only_shuffles(columns))

    def nearly_won(self, view: View) -> bool:
        return not any(pile.hidden for pile in view.piles) and self.progress(view)[0] >= 6

    def before_deal(self, view: View) -> tuple[Move, ...] | None:
        if not view.piles[STOCK].hidden:
            return None
        fills = []
        for empty in _columns_to_fill(view):
            spare = [
                move
                for move in self.moves(view)
                if move.target == empty and move.size < view.piles[move.source].size
            ]
            if not spare:
                return None
            fill = max(spare, key=lambda move: self._fill_merit(view, move))
            fills.append(fill)
            view, turned = self.foresee(view, fill)
            if turned:
                break
        return tuple(fills)

    def _fill_merit(self, view: View, move: Move) -> tuple[int, int]:
        return self.merit(self.foresee(view, move)[0]), rank(view.piles[move.source].cards[-move.size])

    def supermove(self, view: View, move: Move) -> tuple[Move, ...] | None:
        return supermoves.plan(self, view, move)

    def supermoves(self, view: View, source: int) -> dict[Move, tuple[Move, ...]]:
        cards = view.piles[source].cards
        sizes = range(descending_length(cards), run_length(cards), -1)
        wanted = (
            Move(source, target, size)
            for target in COLUMNS
            for size in sizes
            if not (onto := view.piles[target].cards) or rank(onto[-1]) == rank(cards[-size]) + 1
        )
        return {move: steps for move in wanted if (steps := self.supermove(view, move))}

    def swaps(self, view: View) -> dict[Swap, tuple[Move, ...]]:
        return swaps.in_suit(self, view)

    def meant_size(self, view: View, source: int, target: int) -> int:
        cards, onto = view.piles[source].cards, view.piles[target].cards
        by_rank = rank(onto[-1]) - rank(cards[-1]) if onto and cards else 0
        return by_rank if 0 < by_rank <= descending_length(cards) else run_length(cards)

    def movable(self, view: View, pile: int) -> int:
        return run_length(view.piles[pile].cards)


@lru_cache(maxsize=4096)
def _column_merit(pile: Pile) -> int:
    if not pile.cards:
        return 70 - pile.hidden if pile.hidden else 24
    high_foot = 0 if pile.hidden else rank(pile.cards[0]) * 10 // KING
    return high_foot + sum(
        16 if follows_in_suit(below, above) else 4
        for below, above in pairwise(pile.cards)
        if rank(below) == rank(above) + 1
    )


@lru_cache(maxsize=64)
def _moves(view: View) -> tuple[Move, ...]:
    """Cached, as the status, the keypad and the check for a dead end each ask after every move."""
    hidden, cards = zip(*view.piles[:10], strict=True)
    found = list(map(Move._make, moves_between(cards, hidden)))
    if view.piles[STOCK].hidden and not _columns_to_fill(view):
        found.append(DEAL)
    return tuple(found)


def _columns_to_fill(view: View) -> list[int]:
    """The empty columns that stand in the way of a deal."""
    empty = [column for column in COLUMNS if not view.piles[column].size]
    return empty if empty and sum(pile.size for pile in view.piles[:10]) >= 10 else []


def _require_full_columns(view: View) -> None:
    if empty := [str(column + 1) for column in _columns_to_fill(view)]:
        text = plural(
            "Fill column {names} before you deal.",
            "Fill columns {names} before you deal.",
            len(empty),
            names=listed(empty),
        )
        raise IllegalMove(Rule.EMPTY_COLUMN, text)
