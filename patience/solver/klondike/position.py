"""A Klondike position as sets of cards.

Which of two twins (5♥ and 5♦) a card lies on never matters: when one is free, the card can cross over. So
the columns needn't be kept, only which cards are in sight, and which of those still lie where they were
dealt. The others are built on a card one rank higher.

A set is a bit mask with four bits a rank. Twins are neighbours, and the colours change sides at each rank,
so that shifting by four gives the cards to build on. Above the Kings, four bits stand for an empty column.
"""

from typing import NamedTuple

import numpy as np

from patience.cards import KING, Card, rank, suit
from patience.games.klondike import COLUMNS, FOUNDATIONS, STOCK, WASTE, Klondike
from patience.solver.machinery.compiling import Record, inner, wide
from patience.state import State

ALL = (1 << 52) - 1
KINGS, SPACE = 15 << 48, 15 << 52
_FIRST_TWINS, _FIRST_PAIRS = 0x55555555555555, 0x33333333333333
_EVERY_THIRD = 0x249249249249249
_COLUMNS = len(COLUMNS)
SLOTS = 67
"""Each card's bit leaves its own remainder, which indexes the tables."""

DEALT = np.dtype(
    [
        ("draw", "i8"),
        ("count", "i8"),
        ("order", "i8", 52),  # the talon, from the bottom of the waste to the bottom of the stock
        ("before", "i8", SLOTS),  # the talon's cards that come before this one
        ("beneath", "i8", SLOTS),  # the cards that come in sight when this one leaves its place
        ("next_unmoved", "i8", SLOTS),  # the one of them that lies on the rest of the column
        ("depth", "i8", SLOTS),
        ("feet", "i8"),  # the cards that lie on nothing
    ]
)


class Position(NamedTuple):
    home: int
    talon: int
    """The stock and the waste."""
    covered: int
    unmoved: int
    """In sight, and not built on anything. A King with a column of its own counts as built."""
    waste: int
    """How many cards it holds; 0 wherever that offers the same cards as a new pass."""


BITS = tuple(1 << 4 * (rank(card) - 1) + (suit(card) ^ 2 * (rank(card) & 1)) for card in range(52))


def load(game: Klondike, state: State, dealt: Record) -> Position:
    piles, face_down = state.view.piles, state.face_down
    talon = piles[WASTE].cards + (face_down[STOCK] + piles[STOCK].cards)[::-1]
    dealt["draw"], dealt["count"], dealt["feet"] = game.draw, len(talon), 0
    dealt["order"][: len(talon)] = [BITS[card] for card in talon]
    before, beneath, following, depths = (
        dealt[name] for name in ("before", "beneath", "next_unmoved", "depth")
    )
    in_talon = covered = unmoved = 0
    for card in talon:
        before[BITS[card] % SLOTS] = in_talon
        in_talon |= BITS[card]
    for column in COLUMNS:
        below = lead = 0
        for depth, run in enumerate(_runs(game, face_down[column], piles[column].cards)):
            covered, at = covered | below, BITS[run[0]] % SLOTS
            beneath[at], following[at], depths[at] = below, lead, depth
            below, lead = _set_of(run), BITS[run[0]] if depth or rank(run[0]) != KING else 0
            if not depth:
                dealt["feet"] |= lead
        unmoved |= lead
    home = sum(_set_of(piles[i].cards) for i in FOUNDATIONS)
    return Position(home, in_talon, covered, unmoved, len(piles[WASTE].cards) if game.draw > 1 else 0)


def _runs(game: Klondike, down: tuple[Card, ...], up: tuple[Card, ...]) -> list[tuple[Card, ...]]:
    """A column in the parts that can move. Only a position file has several face up."""
    runs = []
    while up:
        length = game.run_length(up)
        runs.append(up[-length:])
        up = up[:-length]
    return [*((card,) for card in down), *reversed(runs)]


def _set_of(cards: tuple[Card, ...]) -> int:
    return sum(BITS[card] for card in cards)


@inner
def size(cards: int) -> int:
    count = 0
    while cards:
        cards &= cards - 1
        count += 1
    return count


@inner
def with_twins(cards: int) -> int:
    return ((cards | cards >> 1) & _FIRST_TWINS) * 3


@inner
def other_colour(cards: int) -> int:
    """Shifted by one rank, the result is the same suits again."""
    return (cards & _FIRST_PAIRS) << 2 | cards >> 2 & _FIRST_PAIRS


@inner
def in_sight(p: Position) -> int:
    return ALL & ~(p.home | p.talon | p.covered)


@inner
def next_up(home: int) -> int:
    return (other_colour(home) << 4 | 15) & ALL & ~home


@inner
def free(p: Position) -> int:
    """The twins of which one, in sight, has nothing on it; and SPACE if a column is empty."""
    seen = in_sight(p)
    built = seen & ~p.unmoved
    places = (seen & _FIRST_TWINS) + (seen >> 1 & _FIRST_TWINS)
    taken = ((built & _FIRST_TWINS) + (built >> 1 & _FIRST_TWINS)) << 4 & ALL
    return with_twins(places - taken) | (SPACE if size(p.unmoved | built & KINGS) < _COLUMNS else 0)


@inner
def never_needed(home: int) -> int:
    """Keller's test, proved by Blake and Gent: whatever could be built on it can go home instead."""
    both = other_colour((home & home >> 1 & _FIRST_TWINS) * 3)
    return (both << 8 | 0xFF) & (both << 12 | 0xFFF)


@inner
def goes_by_itself(home: int) -> int:
    """The rules' own test: it is never needed, and both cards that could be built on it are home."""
    return never_needed(home) & ((home & home >> 1 & _FIRST_TWINS) * 3 << 4 | 0xFF)


@inner
def offered(dealt: Record, p: Position) -> int:
    """The cards that dealing can bring to the top of the waste."""
    if dealt.draw == 1:
        return p.talon
    found, last, place = wide(0), wide(0), wide(1)
    places = _EVERY_THIRD << 2 | _EVERY_THIRD << p.waste >> 1
    for i in range(dealt.count):
        card = dealt.order[i] & p.talon
        if card:
            found |= card if places & place else 0
            last, place = card, place << 1
    return found | last


@inner
def play(dealt: Record, p: Position, step: int) -> Position:
    """A step is a card's bit: positive to send it home, negative to build it in a column."""
    card = abs(step)
    home, talon, covered, unmoved, waste = p
    if card & talon:
        talon ^= card
        waste = size(talon & dealt.before[card % SLOTS])
        if waste % dealt.draw == 0 or waste == size(talon):
            waste = wide(0)
    elif card & unmoved:
        unmoved ^= card | dealt.next_unmoved[card % SLOTS]
        covered ^= dealt.beneath[card % SLOTS]
    return Position(home | card if step > 0 else home & ~card, talon, covered, unmoved, waste)
