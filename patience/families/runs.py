"""Runs of cards, as Spider and its relatives build them."""

from collections import Counter
from collections.abc import Sequence

from patience.cards import ACE, KING, Card, make_card, rank, suit
from patience.errors import IllegalMove, Rule, Unparsable
from patience.messages import msg
from patience.phrases.piles import first_cards
from patience.places import Kind
from patience.rules import Game
from patience.state import Move, StateBuilder, View


class RunGame(Game):
    """A game that is won by building runs from King to Ace in the columns."""

    hidden_in_columns = True
    scoring = msg(
        "You start with 500. A run earns 100. A move costs 1, and so does each move or deal you undo."
    )
    foundations: range

    def progress(self, view: View) -> tuple[int, int]:
        return len([i for i in self.foundations if view.piles[i].cards]), len(self.foundations)

    def points(self, view: View) -> int:
        return 500 + 100 * self.progress(view)[0]

    def summary(self, view: View) -> str:
        deals, (done, needed) = self.deals_left(view), self.progress(view)
        return msg("deals left {deals} · runs {done}/{needed}", deals=deals, done=done, needed=needed)

    def require_columns(self, move: Move) -> None:
        if not self.places[move.source].kind is self.places[move.target].kind is Kind.COLUMN:
            text = msg("Cards only move between columns. A finished run leaves by itself.")
            raise IllegalMove(Rule.WRONG_PLACE, text)


def follows_in_suit(below: Card, above: Card) -> bool:
    return below == above + 1 and rank(above) != KING


def run_length(cards: Sequence[Card]) -> int:
    """How many cards at the free end descend in one suit."""
    start = len(cards) - 1
    while start > 0 and cards[start - 1] == cards[start] + 1 and cards[start - 1] % 13:
        start -= 1
    return len(cards) - max(start, 0)


def descending_length(cards: Sequence[Card]) -> int:
    """How many cards at the free end descend, in any suits."""
    start = len(cards) - 1
    while start > 0 and rank(cards[start - 1]) == rank(cards[start]) + 1:
        start -= 1
    return len(cards) - max(start, 0)


def collect_run(table: StateBuilder, column: int, foundations: Sequence[int]) -> None:
    """Take a finished run off a column, and turn the card beneath."""
    while len(cards := table.piles[column].cards) >= KING and run_length(cards) == KING:
        table.move(column, next(i for i in foundations if not table.piles[i].cards), KING)
    table.turn(column)


def put_away_runs(table: StateBuilder, absent: Sequence[Card], foundations: Sequence[int]) -> None:
    """Count the cards that a position file leaves out as finished runs."""
    left, free = Counter(absent), iter(foundations)
    for each in sorted({suit(card) for card in absent}):
        run = [make_card(value, each) for value in range(KING, ACE - 1, -1)]
        for _ in range(min(left[card] for card in run)):
            left.subtract(run)
            table.set(next(free), up=run)
    if odd := sorted(left.elements()):
        raise Unparsable(
            msg(
                "Cards left out must form whole runs, but these are missing too: {cards}.",
                cards=first_cards(odd),
            )
        )
