"""Where each game's piles lie. Across, the unit is one column; down, it is the pixel."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from patience.places import Kind
from patience.rules import Game

PITCH, MARGIN = 80, 10
WASTE_STEP = 40
"""Between the cards of a fanned waste."""
_TOP_ROW, _BELOW = 38, 180
_SHORTEST = 365
_NARROWEST = 7
"""In columns: what the status bar needs."""

Spots = tuple[tuple[float, int], ...]


@dataclass(frozen=True)
class Layout:
    columns: float
    height: int
    """The least height of its picture, which grows with the columns."""
    piles: Mapping[Kind, Spots]
    """The top left corner of each pile of a kind, in the order of `Game.places`. Below 0 is from the foot."""
    labelled: tuple[Kind, ...] = (Kind.COLUMN, Kind.CELL, Kind.WASTE)
    """These have above them what a player types."""
    stock_spread: int = 0
    """The stock is fanned out by this much for each deal."""
    shows_whole_waste: bool = False
    """Its buried cards lie in rows to the left of its top one, at the foot of the table."""

    @property
    def width(self) -> int:
        return round(self.columns * PITCH) + 2 * MARGIN - 5


def row(count: int, x: float, y: int, step: float = 1) -> Spots:
    return tuple((x + i * step, y) for i in range(count))


_SPIDER = Layout(
    columns=10,
    height=400,
    piles={Kind.STOCK: row(1, 0, 10), Kind.FOUNDATION: row(8, 2, 10), Kind.COLUMN: row(10, 0, 150)},
    stock_spread=16,
)
_SCORPION = Layout(
    columns=8.2,
    height=427,
    piles={Kind.STOCK: row(1, 0, 10), Kind.FOUNDATION: row(4, 4.2, 10), Kind.COLUMN: row(7, 0, 150, 1.2)},
)
_FORTY_THIEVES = Layout(
    columns=10,
    height=518,
    piles={
        Kind.STOCK: row(1, 0, -154),
        Kind.WASTE: row(1, 9, -154),
        Kind.FOUNDATION: row(8, 1, 38),
        Kind.COLUMN: row(10, 0, 180),
    },
    labelled=(Kind.COLUMN, Kind.WASTE, Kind.FOUNDATION),
    shows_whole_waste=True,
)
_FREECELL = Layout(
    columns=8.4,
    height=437,
    piles={Kind.CELL: row(4, 0, 38), Kind.FOUNDATION: row(4, 4.4, 38), Kind.COLUMN: row(8, 0.2, 180)},
    labelled=(Kind.COLUMN, Kind.CELL, Kind.FOUNDATION),
)
_PYRAMID = Layout(
    columns=8,
    height=416,
    piles={
        Kind.STOCK: row(1, 0, 32),
        Kind.WASTE: row(1, 1.05, 32),
        Kind.FOUNDATION: row(1, 7, 32),
        Kind.SLOT: tuple(spot for n in range(7) for spot in row(n + 1, 3.5 - n * 0.55, 12 + 43 * n, 1.1)),
    },
    labelled=(Kind.STOCK, Kind.WASTE),
)
_TRIPEAKS = Layout(
    columns=10,
    height=480,
    piles={
        Kind.STOCK: row(1, 0, 38),
        Kind.WASTE: row(1, 1.1, 38),
        Kind.SLOT: (
            *row(3, 1.5, 158, step=3),
            *(spot for peak in range(3) for spot in row(2, 1 + 3 * peak, 214)),
            *row(9, 0.5, 270),
            *row(10, 0, 326),
        ),
    },
)
_GOLF = Layout(
    columns=7,
    height=365,
    piles={Kind.STOCK: row(1, 0, 38), Kind.WASTE: row(1, 1, 38), Kind.COLUMN: row(7, 0, 180)},
    labelled=(Kind.COLUMN,),
)

LAYOUTS = {
    "spider4": _SPIDER,
    "spider2": _SPIDER,
    "spider1": _SPIDER,
    "scorpion": _SCORPION,
    "fortythieves": _FORTY_THIEVES,
    "josephine": _FORTY_THIEVES,
    "freecell": _FREECELL,
    "pyramid": _PYRAMID,
    "tripeaks": _TRIPEAKS,
    "golf": _GOLF,
}
"""The tables that are laid out by hand. Any other game gets `usual_layout`."""


def layout_of(game: Game) -> Layout:
    return LAYOUTS.get(game.key) or usual_layout(game)


@cache
def usual_layout(game: Game) -> Layout:
    """Stock, waste and cells at the top left, foundations at the top right, and the rest below."""
    count = Counter(place.kind for place in game.places)
    slot_rows = [len(each) for each in getattr(game, "rows", [game.piles_of(Kind.SLOT)]) if each]
    piles, x = {}, 0.0
    for kind in (Kind.STOCK, Kind.WASTE, Kind.CELL):
        piles[kind] = row(count[kind], x, _TOP_ROW)
        x += count[kind] + (game.draw - 1) * WASTE_STEP / PITCH * (kind is Kind.WASTE)
    width = max(_NARROWEST, x + count[Kind.FOUNDATION], count[Kind.COLUMN], *slot_rows)
    piles[Kind.FOUNDATION] = row(count[Kind.FOUNDATION], width - count[Kind.FOUNDATION], _TOP_ROW)
    piles[Kind.SLOT] = tuple(
        spot for n, size in enumerate(slot_rows) for spot in row(size, (width - size) / 2, _BELOW + 50 * n)
    )
    y = _BELOW + (50 * len(slot_rows) + 92 if slot_rows else 0)
    piles[Kind.COLUMN] = row(count[Kind.COLUMN], (width - count[Kind.COLUMN]) / 2, y)
    piles = {kind: spots for kind, spots in piles.items() if spots}
    return Layout(width, _SHORTEST, piles, (Kind.COLUMN, Kind.CELL, Kind.WASTE, Kind.FOUNDATION))
