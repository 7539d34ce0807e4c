"""What can be counted in the position where a line of Spider moves ends, from the cards in sight."""

from collections import Counter
from itertools import pairwise

from patience.advice.memory import unseen
from patience.cards import ACE, KING, Card, rank, suit
from patience.families.runs import descending_length, follows_in_suit, run_length
from patience.places import Kind
from patience.rules import Game
from patience.state import Pile, View


def columns(game: Game, view: View) -> list[Pile]:
    return [view.piles[i] for i in game.piles_of(Kind.COLUMN)]


def spaces(game: Game, view: View) -> int:
    return sum(not pile.size for pile in columns(game, view))


def links(game: Game, view: View) -> int:
    """Cards that lie on the next higher card of their suit, also in a finished run."""
    on_the_table = sum(follows_in_suit(*pair) for pair in pairs(game, view).elements())
    return on_the_table + (KING - 1) * game.progress(view)[0]


def breaks(game: Game, view: View) -> int:
    """Cards that lie on a face-up card which isn't one rank higher."""
    return sum(rank(below) != rank(card) + 1 for below, card in pairs(game, view).elements())


def welcome_ranks(game: Game, view: View) -> list[int]:
    """The ranks that could be built on an uncovered card."""
    tops = {rank(pile.cards[-1]) for pile in columns(game, view) if pile.cards}
    return sorted(top - 1 for top in tops - {ACE})


def welcome_share(game: Game, view: View) -> float:
    """The share of the unseen cards that have one of those ranks."""
    counts = Counter(map(rank, unseen(game, view)))
    return sum(counts[value] for value in welcome_ranks(game, view)) / max(1, counts.total())


def moves_to_empty(pile: Pile) -> int:
    """One for each run in suit, and one for each hidden card."""
    return pile.size - sum(follows_in_suit(*pair) for pair in pairwise(pile.cards))


def nearest_to_empty(game: Game, view: View) -> int:
    """The column, of those that hold cards, that takes the fewest moves to clear."""
    held = [i for i in game.piles_of(Kind.COLUMN) if view.piles[i].size]
    return min(held, key=lambda i: moves_to_empty(view.piles[i]), default=0)


def ready_to_turn(game: Game, view: View) -> list[int]:
    """The columns in which one move onto another card would turn a hidden one."""
    piles = {i: view.piles[i] for i in game.piles_of(Kind.COLUMN)}
    welcome = welcome_ranks(game, view)
    return [
        i
        for i, (hidden, cards) in piles.items()
        if hidden and cards and run_length(cards) == len(cards) and rank(cards[0]) in welcome
    ]


def sorted_columns(game: Game, view: View) -> int:
    """Those that hide no card and descend from top to bottom, in any suits, or are empty."""
    return sum(not hidden and descending_length(cards) == len(cards) for hidden, cards in columns(game, view))


def pairs(game: Game, view: View) -> Counter[tuple[Card, Card]]:
    """Each face-up card that lies on another, after that one."""
    return Counter(pair for pile in columns(game, view) for pair in pairwise(pile.cards))


def uncovered(game: Game, view: View, value: int) -> Card:
    """The leftmost uncovered card of a rank. There must be one."""
    return next(
        pile.cards[-1] for pile in columns(game, view) if pile.cards and rank(pile.cards[-1]) == value
    )


def finished_suits(game: Game, view: View) -> Counter[int]:
    runs = (view.piles[i].cards for i in game.piles_of(Kind.FOUNDATION))
    return Counter(suit(cards[0]) for cards in runs if cards)
