"""A game's layouts for the live table, whose screen may have any shape. The unit is a picture's pixel."""

from functools import cache
from typing import NamedTuple

from patience.places import Kind
from patience.rules import Game
from render.art.cards import FULL_STEP, HEIGHT, WIDTH
from render.layouts import PITCH, WASTE_STEP, Layout, layout_of, usual_layout

_LABEL = 24
"""The room for a column's number, above it."""
_COLUMN_ROOM = 400
"""What a column that is built on needs to stay readable."""
_RAIL_STEP, _RAIL_GAP = HEIGHT + 10, 14
_RAIL_LENGTH = 3 * _RAIL_STEP
"""From the top of a rail's first pile to the top of its last."""


class Spot(NamedTuple):
    x: float
    y: float
    """Below 0 is from the foot of the table."""
    across: float = 0
    down: float = 0
    """With `across`, the step between the cards of a fanned stock or waste."""
    shown: int = 1
    """How many of a waste's cards are fanned; 0 for all of them, in rows."""


class Screen(NamedTuple):
    width: float
    height: float
    """The least that it needs."""
    grows: bool
    """Its columns can use any height that is left over."""
    spots: list[Spot]
    """One for each pile."""


@cache
def screens(game: Game) -> list[Screen]:
    """The picture's own layout first. The page takes another only where that suits its screen better."""
    own = layout_of(game)
    found = [_spots(game, own)]
    if game.piles_of(Kind.COLUMN) and not game.piles_of(Kind.SLOT):
        found.append(_sideways(game, found[0]))
        if not own.shows_whole_waste and usual_layout(game).columns < own.columns:
            found.append(_spots(game, usual_layout(game)))
    return [_measured(game, spots) for spots in found]


def _spots(game: Game, layout: Layout) -> list[Spot]:
    corners = {kind: iter(spots) for kind, spots in layout.piles.items()}
    spots = []
    for place in game.places:
        x, y = next(corners[place.kind])
        spot = Spot(x * PITCH, y if y >= 0 else -HEIGHT)
        if place.kind is Kind.STOCK:
            spot = spot._replace(across=layout.stock_spread)
        elif place.kind is Kind.WASTE and layout.shows_whole_waste:
            spot = spot._replace(across=-WASTE_STEP, shown=0)
        elif place.kind is Kind.WASTE:
            spot = spot._replace(across=WASTE_STEP, shown=game.draw)
        spots.append(spot)
    return spots


def _sideways(game: Game, upright: list[Spot]) -> list[Spot]:
    """The columns take the whole height, and the piles that were above them go to a rail on each side."""
    spots, columns, right = list(upright), game.piles_of(Kind.COLUMN), game.piles_of(Kind.FOUNDATION)
    kinds = (Kind.STOCK, Kind.WASTE, Kind.CELL)
    left = [pile for kind in kinds for pile in game.piles_of(kind) if upright[pile].y >= 0]
    start = PITCH + _RAIL_GAP if left[1:] else 0
    rail = start + len(columns) * PITCH + _RAIL_GAP
    for n, pile in enumerate(columns):
        spots[pile] = Spot(start + n * PITCH, _LABEL)
    for n, pile in enumerate(left):
        spots[pile] = Spot(0 if start else rail, _LABEL + n * _RAIL_STEP)
        if game.places[pile].kind is Kind.WASTE:
            spots[pile] = spots[pile]._replace(down=FULL_STEP, shown=game.draw)
    taken = _RAIL_STEP if left and not start else 0
    step = min(_RAIL_STEP, (_RAIL_LENGTH - taken) / max(1, len(right) - 1))
    for n, pile in enumerate(right):
        spots[pile] = Spot(rail, _LABEL + taken + round(n * step))
    return spots


def _measured(game: Game, spots: list[Spot]) -> Screen:
    columns, opening = game.piles_of(Kind.COLUMN), game.numbered(1).view
    top = min(spot.y - _LABEL * (pile in columns) for pile, spot in enumerate(spots) if spot.y >= 0)
    spots = [spot._replace(y=spot.y - top) if spot.y >= 0 else spot for spot in spots]
    grows = bool(columns) and not game.one_place_moves
    foot = -min(0, *(spot.y for spot in spots))
    feet = [spot.y + HEIGHT for spot in spots]
    for pile in columns:
        dealt = (len(opening.piles[pile].cards) - 1) * FULL_STEP + HEIGHT
        feet.append(spots[pile].y + max(dealt, _COLUMN_ROOM * grows - foot / 2) + foot)
    return Screen(max(spot.x for spot in spots) + WIDTH, max(feet), grows, spots)
