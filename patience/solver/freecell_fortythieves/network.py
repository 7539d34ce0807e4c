"""A small network that judges Forty Thieves and Josephine just before a deal, as the log-odds of a win.

It sees which cards are in the stock, but not their order. Each fact of a position picks a row of weights,
and the rows' sum is the hidden layer.
"""

import functools
import itertools
import math
from importlib import resources

import numpy as np

from patience.cards import KING
from patience.solver.coach.rows import blank, gate, row, total, zeros
from patience.solver.machinery.compiling import Record, inner, wide

WIDTH, MAX_FACTS = 16, 640
# Where a card is, from the easiest to reach: five depths in a column, five in the waste, and then these.
IN_WASTE, IN_STOCK, HOME, PLACES = 5, 10, 11, 12
_WASTE_DEPTH = np.array([0, 1, 1, 2, 2, 2, 2, *[3] * 8, *[4] * 90])
_WAIT = np.array([0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5])
"""By how many cards must go to a card's foundation before it."""
WAITS, STAGES, HIGHER = 6, 8, PLACES + 1

_GRIDS = (
    (HOME, PLACES, WAITS),  # a card's place, its twin's, and its wait
    (2, KING, 4, 3),  # in the waste or not, its rank, what it lies on, and whether it blocks its own suit
    (2, IN_STOCK, 2, HIGHER),  # the game, its place, built or not, and the next higher card's place
    (IN_STOCK, 2, PLACES),  # its place, whether its twin is home, and the next lower card's place
    (2, 2, WAITS, WAITS + 1),  # in the waste or not, built or not, its wait, and the shortest wait beneath
    (WAITS, HIGHER),  # a card in the stock: its wait, and the next higher card's place
    (2, 10, 6),  # the game, a column's cards, and its runs
    (KING + 1, KING + 1),  # a suit's two foundations
    (2, STAGES, 6),  # the game, the stock's size, and the empty columns
    (STAGES, 14),  # the stock's size and the waste's
)
_TWIN, _LYING, _HIGHER, _LOWER, _BENEATH, _UNSEEN, _COLUMN, _SUIT, _ROOM, _WASTE, ROWS = itertools.accumulate(
    map(math.prod, _GRIDS), initial=0
)
NETWORK = np.dtype([("rows", "f4", (ROWS, WIDTH)), ("output", "f4", (2, WIDTH))])
"""The output has a row for the hidden layer's positive part, and one for the whole of it."""


@functools.cache
def fitted() -> Record:
    """The weights that training/fit_thieves.py made."""
    network = blank(NETWORK)
    with (resources.files(__package__) / "thieves.npy").open("rb") as file:
        network.view(np.float32)[:] = np.load(file)
    return network[0]


@inner
def log_odds(tableau: Record, network: Record) -> float:
    units = zeros(network.rows)
    for i in range(list_facts(tableau)):
        units += row(network.rows, tableau.facts[i])
    return float(total(gate(units, units) * row(network.output, 0) + units * row(network.output, 1)))


@inner
def list_facts(tableau: Record) -> int:
    """Fill `facts` with rows of the network, and return how many."""
    facts, count, spaces = tableau.facts, wide(0), 0
    _locate(tableau)
    for pile in range(tableau.first_home):
        if pile != tableau.stock:
            count = _pile_facts(tableau, pile, count)
            spaces += pile < tableau.columns and not tableau.size[pile]
    for card in range(52):
        for copy in range(2):
            if tableau.where[card, copy] == IN_STOCK:
                wait, twin = tableau.wait[card], tableau.where[card, 1 - copy]
                facts[count] = _UNSEEN + wait * HIGHER + _higher(tableau, card)
                facts[count + 1] = _TWIN + (IN_STOCK * PLACES + twin) * WAITS + wait
                count += 2
    for home in range(tableau.first_home, tableau.piles, 2):
        facts[count] = _SUIT + tableau.size[home] * (KING + 1) + tableau.size[home + 1]
        count += 1
    stage = min(tableau.size[tableau.stock] >> 3, STAGES - 1)
    facts[count] = _ROOM + (tableau.whole_runs * STAGES + stage) * 6 + min(spaces, 5)
    facts[count + 1] = _WASTE + stage * 14 + min((tableau.size[tableau.stock + 1] + 2) // 3, 13)
    return count + 2


@inner
def _locate(tableau: Record) -> None:
    """Fill `place` for each card in sight, and `wait` and `where`, the nearer copy first, for each face."""
    where = tableau.where
    for ace in range(0, 52, KING):
        first, second = tableau.size[tableau.homes[ace, 0]], tableau.size[tableau.homes[ace, 1]]
        for below in range(KING):
            where[ace + below, 0] = IN_STOCK + (below < second)
            where[ace + below, 1] = IN_STOCK + (below < first)
            tableau.wait[ace + below] = _WAIT[max(below - (first if below >= first else second), 0)]
    for pile in range(tableau.first_home):
        height, breaks, above = tableau.size[pile] * (pile != tableau.stock), 0, 0
        for depth in range(height):
            card = wide(tableau.cards[pile, height - 1 - depth])
            breaks += depth > 0 and not tableau.fits[card, above]
            place = min(breaks + (depth > 0), 4) if pile < tableau.columns else IN_WASTE + _WASTE_DEPTH[depth]
            tableau.place[pile, height - 1 - depth], above, other = place, card, wide(where[card, 0])
            if other == IN_STOCK:
                where[card, 0] = place
            else:
                where[card, 0], where[card, 1] = min(place, other), max(place, other)


@inner
def _higher(tableau: Record, card: int) -> int:
    return PLACES if card % KING == KING - 1 else wide(tableau.where[card + 1, 0])


@inner
def _pile_facts(tableau: Record, pile: int, count: int) -> int:
    facts, where, game, waste = tableau.facts, tableau.where, tableau.whole_runs, wide(pile > tableau.stock)
    once, twice, soonest, below, runs = 0, 0, wide(WAITS), 0, 0
    for at in range(tableau.size[pile]):
        card, place = wide(tableau.cards[pile, at]), wide(tableau.place[pile, at])
        rank, wait, twin = card % KING, wide(tableau.wait[card]), where[card, 0] + where[card, 1] - place
        built, last = wide(at > 0 and tableau.fits[below, card] > 0), wide(twin == HOME)
        lower = ((1 << rank) - 1) << (card - rank)
        blocks = wide(once & lower > 0) + ((once if last else twice) & lower > 0)
        lies = 0 if not at else 1 if built else 2 + (below % KING < rank)
        facts[count] = _TWIN + (place * PLACES + twin) * WAITS + wait
        facts[count + 1] = _LYING + ((waste * KING + rank) * 4 + lies) * 3 + blocks
        facts[count + 2] = _HIGHER + ((game * IN_STOCK + place) * 2 + built) * HIGHER + _higher(tableau, card)
        facts[count + 3] = _LOWER + (place * 2 + last) * PLACES + (where[card - 1, 0] if rank else HOME)
        facts[count + 4] = _BENEATH + ((waste * 2 + built) * WAITS + wait) * (WAITS + 1) + soonest
        count, runs, below, soonest = count + 5, runs + 1 - built, card, min(soonest, wait)
        once, twice = once | 1 << card, twice | once & 1 << card
    if not waste:
        facts[count] = _COLUMN + (game * 10 + min(tableau.size[pile], 9)) * 6 + min(runs, 5)
    return count + 1 - waste
