"""Where every card of a scene lies, and how it looks. Nothing is drawn here."""

from collections.abc import Iterator
from typing import NamedTuple

from patience.cards import Card
from patience.places import Kind
from render.art.cards import FULL_STEP, HEIGHT
from render.fans import FOLDED_STEP, Fan, fan, room_wanted
from render.frame import BAR_HEIGHT, SIDE_PIP_SHOWS, Frame, Shelf, frame_of
from render.layouts import WASTE_STEP, Layout
from render.scene import Scene
from render.themes import Tone

_FOOT = 4
"""Between the lowest card and the tray."""
_WASTE_ROW = 15


class Look(NamedTuple):
    tone: Tone
    card: Card | None = None
    """None if it is face down or folded away."""
    shows: int = HEIGHT
    """How much of it the next card of its column leaves uncovered."""
    step: int = FULL_STEP
    """The spacing that its index is sized for."""
    under: Tone | None = None
    """The card that it lies on in its column."""
    bare: bool = False
    """Without its figure or design, which would show in scraps between the cards that cover it."""
    tucked: bool = False
    """Cut off by a shelf's lip, where `shows` ends."""


class Laid(NamedTuple):
    x: int
    y: int
    look: Look


class Spread(NamedTuple):
    """One pile: its place, and the cards to draw there in order."""

    x: int
    y: int
    cards: list[Laid]
    shows: int = HEIGHT
    """How much of its place is in sight: in the tray, only the top."""

    @property
    def in_tray(self) -> bool:
        return self.shows < HEIGHT

    @property
    def top(self) -> tuple[int, int]:
        """The corner of its last card, or of its empty place."""
        return (self.cards[-1].x, self.cards[-1].y) if self.cards else (self.x, self.y)


class Arrangement(NamedTuple):
    layout: Layout
    height: int
    floor: int
    """Where the felt ends, and the tray or the status bar begins."""
    piles: list[Spread]


def arrange(scene: Scene, least_height: int = 0, room_below: int = 0) -> Arrangement:
    """`room_below` is felt to keep clear between the columns and the tray."""
    frame = frame_of(scene.game)
    shelves = [(shelf, _shelf_height(scene, frame.layout, shelf)) for shelf in frame.shelves]
    below_felt = sum(height for _, height in shelves) + BAR_HEIGHT
    in_tray = {pile for shelf in frame.shelves for pile in shelf.piles}
    tops = {pile: y for pile, (_, y) in enumerate(frame.corners) if pile not in in_tray and y >= 0}
    height, fans = _fit_columns(scene, frame, tops, _FOOT + below_felt, least_height)
    lowest = max(y + (fans[pile].height if pile in fans else HEIGHT) for pile, y in tops.items())
    height = max(height, frame.height_for(lowest + room_below + _FOOT + below_felt))

    spots = [(x, y % height, HEIGHT) for x, y in frame.corners]
    lip = floor = height - below_felt
    for shelf, shelf_height in shelves:
        lip += shelf_height
        for pile in shelf.piles:
            spots[pile] = (spots[pile][0], lip - shelf.shows, shelf.shows)
    piles = []
    for pile, (x, y, shows) in enumerate(spots):
        if pile in fans:
            cards = list(_column(scene, pile, x, y, fans[pile]))
        else:
            cards = [_tucked(laid, y + shows) for laid in _stack(scene, frame.layout, pile, x, y)]
        piles.append(Spread(x, y, cards, shows))
    return Arrangement(frame.layout, height, floor, piles)


def _fit_columns(
    scene: Scene, frame: Frame, tops: dict[int, int], below: int, least_height: int
) -> tuple[int, dict[int, Fan]]:
    """The picture grows for its columns until it fills a phone's box. After that they tighten."""
    columns = {pile: scene.view.piles[pile] for pile in scene.game.piles_of(Kind.COLUMN)}
    wanted = below + max((tops[i] + room_wanted(pile) for i, pile in columns.items()), default=0)
    height = max(least_height, frame.height_for(min(wanted, frame.heights[-1])))
    return height, {
        i: fan(pile, height - below - tops[i], _pointed_at(scene, i)) for i, pile in columns.items()
    }


def _shelf_height(scene: Scene, layout: Layout, shelf: Shelf) -> int:
    wastes = [pile for pile in scene.game.piles_of(Kind.WASTE) if pile in shelf.piles]
    buried = _buried(scene.view.piles[wastes[0]].cards, 0, 0) if wastes and layout.shows_whole_waste else ()
    return shelf.shows + max([shelf.headroom, *(_FOOT - laid.y for laid in buried)])


def _tucked(laid: Laid, lip: int) -> Laid:
    x, y, look = laid
    return laid if lip - y >= HEIGHT else Laid(x, y, look._replace(shows=lip - y, tucked=True))


def _buried(cards: tuple[Card, ...], x: int, y: int) -> Iterator[Laid]:
    """All but the top card, oldest first. The rows above the last stop short of the waste's label."""
    for at, card in enumerate(cards[:-1]):
        depth = len(cards) - 1 - at
        line, place = divmod(depth - 2, _WASTE_ROW) if depth > 1 else (0, -1)
        yield Laid(
            x - (place + 2) * WASTE_STEP, y - line * SIDE_PIP_SHOWS, Look(Tone.DIMMED, card, bare=True)
        )


def _pointed_at(scene: Scene, pile: int) -> list[int]:
    """The cards at which a hint, a mistake or a chosen move splits this pile."""
    count, moves = len(scene.view.piles[pile].cards), (scene.hint, scene.mistake, *scene.chosen)
    return [count - move.size for move in moves if move and move.source == pile]


def _column(scene: Scene, pile: int, x: int, y: int, spacing: Fan) -> Iterator[Laid]:
    hidden, cards = scene.view.piles[pile]
    under = None
    for left in range(hidden, 0, -1):
        shows = spacing.hidden_step if cards or left > 1 else HEIGHT
        yield Laid(x, y, Look(Tone.BACK, shows=shows, under=under))
        y, under = y + shows, Tone.BACK
    for at, (card, tone) in enumerate(zip(cards, _tones(scene, pile), strict=True)):
        if at in spacing.folded:
            look = Look(tone, shows=FOLDED_STEP, under=under)
        elif at == len(cards) - 1:
            look = Look(tone, card, under=under)
        else:
            look = Look(tone, card, spacing.step, spacing.step, under)
        yield Laid(x, y, look)
        y, under = y + look.shows, tone


def _stack(scene: Scene, layout: Layout, pile: int, x: int, y: int) -> Iterator[Laid]:
    hidden, cards = scene.view.piles[pile]
    if cards:
        tone = _tones(scene, pile)[-1]
        if layout.shows_whole_waste and scene.game.places[pile].kind is Kind.WASTE:
            yield from _buried(cards, x, y)
        for card in cards[-scene.game.draw : -1] if scene.game.places[pile].kind is Kind.WASTE else ():
            yield Laid(x, y, Look(Tone.DIMMED, card, bare=True))
            x += WASTE_STEP
        yield Laid(x, y, Look(tone, cards[-1], bare=tone is Tone.DIMMED))
    elif hidden:
        fanned = layout.stock_spread and scene.game.places[pile].kind is Kind.STOCK
        count = (scene.game.deals_left(scene.view) or 1) if fanned else 1
        for deal in range(count):
            yield Laid(x + deal * layout.stock_spread, y, Look(Tone.BACK, bare=deal < count - 1))


def _tones(scene: Scene, pile: int) -> list[Tone]:
    count = len(scene.view.piles[pile].cards)
    can_dim = scene.game.places[pile].kind in (Kind.COLUMN, Kind.SLOT)
    free_from = count - scene.game.movable(scene.view, pile) if can_dim else 0
    tint, moves = (Tone.CHOSEN, scene.chosen) if scene.chosen else (Tone.HINTED, (scene.hint,))
    tinted_from = count - max((move.size for move in moves if move and move.source == pile), default=0)
    return [
        tint if at >= tinted_from else Tone.PLAIN if at >= free_from else Tone.DIMMED for at in range(count)
    ]
