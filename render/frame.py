"""How a layout is fitted to a picture in chat, where every spare row of felt makes the cards smaller.

The piles that a layout puts above its columns, or at its foot, go into a slim tray below them. There each
card is tucked behind the lip of a shelf, and shows only its top.
"""

from functools import cache
from typing import NamedTuple

from patience.places import Kind
from patience.rules import Game
from render.art.cards import HEIGHT
from render.layouts import MARGIN, PITCH, Layout, layout_of

DESKTOP_BOX, PHONE_BOX = (550, 350), (284, 400)
"""Discord scales a picture to fit these: in pixels on a desktop, and in dp on a phone 360 dp wide."""
_SHAPES = (DESKTOP_BOX[1] / DESKTOP_BOX[0], DESKTOP_BOX[1] / 420, 0.945, 1.155, PHONE_BOX[1] / PHONE_BOX[0])
"""Height to width. A desktop shows the first two 550 and 420 wide. The last fills a phone's box."""

BAR_HEIGHT, LABEL_HEIGHT = 34, 32
SHELF_LABEL_HEIGHT, _SHELF_GAP = 22, 6
INDEX_SHOWS, SIDE_PIP_SHOWS = 42, 66
"""How much shows of a card in the tray: its index or, in a fan, the suit below its rank as well."""


class Shelf(NamedTuple):
    piles: tuple[int, ...]
    headroom: int
    shows: int


class Frame(NamedTuple):
    layout: Layout
    corners: tuple[tuple[int, int], ...]
    """Of each pile. On a shelf, only the first number counts."""
    shelves: tuple[Shelf, ...]
    """From the top down."""
    heights: tuple[int, ...]
    """The few that a picture takes, so that its size seldom changes from one move to the next."""

    def height_for(self, needed: int) -> int:
        return next((height for height in self.heights if height >= needed), needed)


@cache
def frame_of(game: Game) -> Frame:
    layout = layout_of(game)
    unused = {kind: iter(spots) for kind, spots in layout.piles.items()}
    spots = [next(unused[place.kind]) for place in game.places]
    rows = _tray_rows(game, [y for _, y in spots])
    in_tray = {pile for row in rows for pile in row}
    rise = min(y for pile, (_, y) in enumerate(spots) if pile not in in_tray) - LABEL_HEIGHT if rows else 0
    corners = tuple((MARGIN + round(x * PITCH), y - rise) for x, y in spots)
    taller = [height for shape in _SHAPES if (height := int(shape * layout.width)) > layout.height]
    return Frame(layout, corners, tuple(_shelf(game, layout, row) for row in rows), (layout.height, *taller))


def _tray_rows(game: Game, tops: list[int]) -> list[tuple[int, ...]]:
    """A table without columns never grows, so it needs no tray."""
    if not (columns := game.piles_of(Kind.COLUMN)):
        return []
    above = min(tops[column] for column in columns) - HEIGHT
    piles = [i for i, place in enumerate(game.places) if place.kind is not Kind.SLOT and tops[i] <= above]
    levels = sorted({tops[pile] for pile in piles}, key=lambda y: (y < 0, y))
    return [tuple(pile for pile in piles if tops[pile] == level) for level in levels]


def _shelf(game: Game, layout: Layout, piles: tuple[int, ...]) -> Shelf:
    kinds = {game.places[pile].kind for pile in piles}
    fanned = Kind.WASTE in kinds and (layout.shows_whole_waste or game.draw > 1)
    headroom = _SHELF_GAP if kinds.isdisjoint(layout.labelled) else SHELF_LABEL_HEIGHT
    return Shelf(piles, headroom, SIDE_PIP_SHOWS if fanned else INDEX_SHOWS)
