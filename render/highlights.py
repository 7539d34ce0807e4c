"""Pointing out the last move, a turned card, a hint, a mistake and a choice, without covering any index."""

import math
from collections.abc import Iterator
from itertools import pairwise

from PIL import Image

from patience.places import Kind
from patience.state import DEAL, Move
from render import sprites
from render.arrangement import Arrangement
from render.art.cards import FIGURE_HEIGHT, FIGURE_TOP, FULL_STEP, HEIGHT, INSET, WIDTH
from render.art.pen import Box, Point, curve
from render.art.pointers import ARROW_RADIUS, BEAD_RADIUS, REACH, Pointer
from render.frame import BAR_HEIGHT, LABEL_HEIGHT
from render.scene import Scene
from render.themes import Theme

_BEAD_GAP = 22
_DOWN = 90


class Highlighter:
    def __init__(self, canvas: Image.Image, theme: Theme, scene: Scene, arrangement: Arrangement) -> None:
        self.canvas, self.theme, self.scene, self.piles = canvas, theme, scene, arrangement.piles
        self.labelled, self.floor = arrangement.layout.labelled, arrangement.floor

    def draw(self) -> None:
        if self.scene.chosen:
            self._choice()
        else:
            self._moves()

    def _choice(self) -> None:
        """A ring from each card that can move, and an arrow wherever one can go."""
        for source, size in {(move.source, move.size) for move in self.scene.chosen}:
            self._ring(Pointer.CHOSEN, source, size)
        for target in {move.target for move in self.scene.chosen}:
            self._clear_figure(target)
            self._arrow(target, Pointer.CHOSEN, _DOWN)

    def _moves(self) -> None:
        moves = ((Pointer.HINTED, self.scene.hint), (Pointer.MISTAKEN, self.scene.mistake))
        routes = [(pointer, *self._route(move), move.size) for pointer, move in moves if move]
        if self.scene.mistake == DEAL and len(routes[-1][2]) > 1:
            # An arrow on every column would drown the better move, so only the stock is ringed.
            routes[-1] = (Pointer.MISTAKEN, routes[-1][1], [], 0)
        for _, _, targets, _ in routes:
            for target in targets:
                self._clear_figure(target)
        self._marks()
        for pointer, source, targets, size in routes:
            self._ring(pointer, source, size or 1)
            if len(targets) == 1:
                self._ring(pointer, targets[0])
        arrows: dict[int, tuple[Pointer, int]] = {}
        for pointer, source, targets, _ in reversed(routes):
            heading = self._trail(pointer, source, targets[0]) if len(targets) == 1 else _DOWN
            arrows |= dict.fromkeys(targets, (pointer, heading))
        for target, arrow in arrows.items():
            self._arrow(target, *arrow)

    def _arrow(self, pile: int, pointer: Pointer, heading: int) -> None:
        x, y = self._arrow_spot(pile)
        sprites.arrow(self.theme, pointer, _DOWN if y < self.piles[pile].y else heading).centre(
            self.canvas, x, y
        )

    def _route(self, move: Move) -> tuple[int, list[int]]:
        """The pile that cards leave, and those that they go to."""
        if move != DEAL:
            return move.source, [move.target]
        game, view = self.scene.game, self.scene.view
        (stock,) = game.piles_of(Kind.STOCK)
        dealt = view.piles[stock].size // (game.deals_left(view) or 1)
        return stock, game.piles_of(Kind.WASTE) or game.piles_of(Kind.COLUMN)[: dealt or None]

    def _clear_figure(self, pile: int) -> None:
        """Make room for an arrow."""
        for top in () if self.piles[pile].in_tray else self.piles[pile].cards[-1:]:
            box = (
                top.x + INSET,
                top.y + FIGURE_TOP,
                top.x + WIDTH - INSET,
                top.y + FIGURE_TOP + FIGURE_HEIGHT,
            )
            self.canvas.paste(sprites.solid(self.theme, self.theme.ground(top.look.tone)), box)

    def _marks(self) -> None:
        first_marked: dict[int, int] = {}
        for pile, at in (*self.scene.marks.moved, *self.scene.marks.turned):
            first_marked[pile] = min(at, first_marked.get(pile, at))
        for pile, at in first_marked.items():
            self._ring(Pointer.MOVED, pile, len(self.scene.view.piles[pile].cards) - at)
        for pile, _ in self.scene.marks.turned:
            if self.scene.game.places[pile].kind is not Kind.STOCK and not self.piles[pile].in_tray:
                x, y = self.piles[pile].top
                sprites.turned_badge(self.theme).centre(self.canvas, x + WIDTH - 13, y + HEIGHT - 11)

    def _ring(self, pointer: Pointer, pile: int, size: int = 1) -> None:
        """Round a pile's last cards, or round its empty place."""
        spread = self.piles[pile]
        x, y = spread.top
        first = next((laid.y for laid in spread.cards[-size:] if laid.x == x), y)
        ring = sprites.ring(self.theme, pointer, y + spread.shows - first, spread.in_tray)
        ring.paste(self.canvas, x - REACH, first - REACH)

    def _trail(self, pointer: Pointer, source: int, target: int) -> int:
        """Lay beads along an arc, and return the direction in which it ends."""
        start, end = self._middle(source), self._arrow_spot(target)
        arc = _arc(start, end, 0.2 if pointer is Pointer.MISTAKEN else 0.1, self.floor - 2 * BEAD_RADIUS)
        indexes, bead = list(self._indexes()), sprites.bead(self.theme, pointer)
        has_own_arrow = (
            pointer is Pointer.HINTED and self.scene.plan and self.scene.game.piles_of(Kind.COLUMN)
        )
        for point in () if has_own_arrow else _evenly(arc[::-1], _BEAD_GAP):
            clear_of_ends = min(math.dist(point, start), math.dist(point, end)) > ARROW_RADIUS + BEAD_RADIUS
            if clear_of_ends and not any(_touches(point, box) for box in indexes):
                bead.centre(self.canvas, *point)
        return 15 * round(math.degrees(math.atan2(end[1] - arc[-4][1], end[0] - arc[-4][0])) / 15)

    def _middle(self, pile: int) -> Point:
        """Of the top card's figure or, in the tray, of what shows."""
        spread = self.piles[pile]
        x, y = spread.top
        return x + WIDTH / 2, y + (spread.shows / 2 if spread.in_tray else (FIGURE_TOP + HEIGHT) / 2 - 3)

    def _arrow_spot(self, pile: int) -> Point:
        """A card in the tray has no room beside its index, so its arrow goes above it."""
        spread, (x, y) = self.piles[pile], self._middle(pile)
        return x, spread.y + 2 - ARROW_RADIUS if spread.in_tray and spread.cards else y

    def _indexes(self) -> Iterator[Box]:
        """What must stay readable: each pile's indexes and label, the stock's count and the status bar."""
        yield 0, self.canvas.height - BAR_HEIGHT, *self.canvas.size
        for place, (x, y, cards, shows) in zip(self.scene.game.places, self.piles, strict=True):
            if place.kind is Kind.WASTE:
                yield from ((at, top, at + WIDTH, top + 2 * FULL_STEP) for at, top, _ in cards[:-1])
            if shown := [laid for laid in cards if laid.look.card is not None]:
                top = shown[0].y if place.kind is Kind.COLUMN else y
                yield shown[-1].x, top, shown[-1].x + WIDTH, shown[-1].y + FULL_STEP
            if place.kind is Kind.STOCK:
                yield x, y + shows - 36, (cards[-1].x if cards else x) + WIDTH, y + shows + 36
            if place.kind in self.labelled:
                yield x + WIDTH / 3, y - LABEL_HEIGHT, x + WIDTH * 2 / 3, y


def _arc(start: Point, end: Point, sag: float, lowest: int) -> list[Point]:
    """It hangs like a thread."""
    middle = (
        (start[0] + end[0]) / 2,
        min((start[1] + end[1]) / 2 + 2 * sag * abs(end[0] - start[0]), lowest),
    )
    return [start, *curve(start, middle, end, steps=24)]


def _evenly(line: list[Point], gap: float) -> Iterator[Point]:
    ahead = gap * 0.7
    for (x0, y0), (x1, y1) in pairwise(line):
        length = math.hypot(x1 - x0, y1 - y0)
        while ahead < length:
            yield x0 + (x1 - x0) * ahead / length, y0 + (y1 - y0) * ahead / length
            ahead += gap
        ahead -= length


def _touches(bead: Point, box: Box) -> bool:
    (x, y), (left, top, right, bottom) = bead, box
    return left - BEAD_RADIUS < x < right + BEAD_RADIUS and top - BEAD_RADIUS < y < bottom + BEAD_RADIUS
