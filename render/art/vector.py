"""The cards' art as SVG, which the live table shows sharply at any size."""

from collections.abc import Sequence
from typing import Self

from patience.cards import ACE, HEARTS, JACK, RANK_NAMES, SPADES, Card, is_red, rank, suit
from render.art import cards
from render.art.cards import FIGURE_HEIGHT, FIGURE_TOP, FULL_STEP, HEIGHT, INNER_WIDTH, INSET, WIDTH
from render.art.courts import portrait
from render.art.ornaments import spider, web
from render.art.pen import Box, Colour, Pen, Point, font
from render.art.suits import draw_pip
from render.themes import CREAM, GOLD, HINT, WHITE, Theme

_GLYPH = cards.GLYPH_HEIGHTS[FULL_STEP]
_FONT_SIZE = 37
"""Its capitals are as high as a glyph."""
_WIDEST_RANK = 35
_INK: Colour = ()
"""Stands for the colour of whatever uses the drawing, so that one drawing serves all four suits."""


class SvgPen(Pen):
    """Writes SVG elements where a `Pen` would paint pixels."""

    def __init__(self) -> None:
        self._paths: list[tuple[str, str]] = []
        self._detail = 1
        self.at(0, 0)

    def shape(
        self, points: Sequence[Point], fill: Colour, edge: Colour | None = None, width: float = 1
    ) -> None:
        self._add(f"{self._through(points)}z", fill, edge, width)

    def line(self, points: Sequence[Point], colour: Colour, width: float = 1) -> None:
        self._add(self._through(points), None, colour, width)

    def disc(
        self, centre: Point, radius: float, fill: Colour, edge: Colour | None = None, width: float = 1
    ) -> None:
        r = _short(radius * self._scale)
        left, right = (self._text((centre[0] + side * radius, centre[1])) for side in (-1, 1))
        self._add(f"M{left}A{r} {r} 0 0 0 {right}A{r} {r} 0 0 0 {left}z", fill, edge, width)

    def panel(
        self, box: Box, radius: float, fill: Colour | None, edge: Colour | None = None, width: float = 1
    ) -> None:
        (left, top), (right, bottom) = self._place(box[:2]), self._place(box[2:])
        r = radius * self._scale
        across, down, arc = right - left - 2 * r, bottom - top - 2 * r, f"a{r} {r} 0 0 1"
        right_half = f"h{across}{arc} {r} {r}v{down}{arc} -{r} {r}"
        outline = f"{right_half}h-{across}{arc} -{r} -{r}v-{down}{arc} {r} -{r}"
        self._add(f"M{left + r} {top}{outline}z", fill, edge, width)

    def fresh(self) -> Self:
        self._paths = []
        return self.at(0, 0)

    def markup(self) -> str:
        return "".join(f'<path d="{data}" {paint}/>' for data, paint in self._paths)

    def _add(self, data: str, fill: Colour | None, edge: Colour | None, width: float) -> None:
        paint = f'fill="{css(fill)}"'
        if edge is not None:
            paint += f' stroke="{css(edge)}" stroke-width="{width * self._scale:.2f}"'
        # A web is dozens of like threads, and a browser lays out one element quicker than dozens.
        if fill is None and self._paths and self._paths[-1][1] == paint:
            data = self._paths.pop()[0] + data
        self._paths.append((data, paint))

    def _through(self, points: Sequence[Point]) -> str:
        return f"M{' '.join(map(self._text, points))}"

    def _text(self, point: Point) -> str:
        return " ".join(map(_short, self._place(point)))


def css(colour: Colour | None) -> str:
    if colour is None:
        return "none"
    return f"#{bytes(colour).hex()}" if colour else "currentColor"


def colours(theme: Theme) -> dict[str, str]:
    """Those that the page paints with itself."""
    names = ("felt", "back", "paper", "dimmed", "edge", "shade", "well", "chalk")
    named = {name: getattr(theme, name) for name in names} | {"gold": GOLD, "cream": CREAM, "hint": HINT}
    return {name: css(colour) for name, colour in named.items()}


def deck_svg(theme: Theme) -> str:
    """For each card `index-N`, `figure-N` and `side-N`; then `back`, `emblem` and `cobweb`."""
    parts = _shared_parts(theme)
    for card in range(52):
        parts[f"index-{card}"] = _index(theme, card)
        parts[f"figure-{card}"] = _figure(theme, card)
        parts[f"side-{card}"] = _pip(card, theme.inks[suit(card)], (20, FIGURE_TOP + 16), 28)
    groups = "".join(
        f'<g id="{name}" stroke-linejoin="round" stroke-linecap="round">{markup}</g>'
        for name, markup in parts.items()
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg"><defs>{groups}</defs></svg>'


def _shared_parts(theme: Theme) -> dict[str, str]:
    pen, parts = SvgPen(), {}
    for each in range(4):
        draw_pip(pen.fresh(), each, _INK)
        parts[f"pip-{each}"] = pen.markup()
    for court in range(JACK, JACK + 3):
        portrait(pen.fresh().at(WIDTH / 2, FIGURE_TOP + 0.5, 0.84), court, _INK, theme.inks[HEARTS])
        parts[f"court-{court}"] = pen.markup()
    cards.draw_back(pen.fresh(), theme)
    width, height = INNER_WIDTH - 1, HEIGHT - 2 * INSET - 1
    frame = f'x="{INSET + 0.5}" y="{INSET + 0.5}" width="{width}" height="{height}"'
    parts["back"] = f'<svg {frame} viewBox="0.5 0.5 {width} {height}">{pen.markup()}</svg>'
    web(pen.fresh(), (WIDTH / 2, HEIGHT / 2), (11, 22), 8, _INK, 1.25)
    parts["emblem"] = pen.markup()
    web(pen.fresh(), (240, 240), (70, 140, 212), 12, _INK, 2)
    spider(pen.at(132, 132, 0.95), _INK, theme.felt)
    parts["cobweb"] = pen.markup()
    return parts


def _index(theme: Theme, card: Card) -> str:
    pen, ink, name = SvgPen(), theme.inks[suit(card)], RANK_NAMES[rank(card)]
    top = (FULL_STEP - _GLYPH) / 2
    if theme.banded_reds and is_red(card):
        pen.panel((INSET - 1, top - 3, WIDTH - INSET + 1, top + _GLYPH + 3), 3, ink)
        ink = WHITE
    width = min(_WIDEST_RANK, font(_FONT_SIZE).getlength(name))
    text = (
        f'<text x="{INSET + 1}" y="{top + _GLYPH}" font-size="{_FONT_SIZE}" fill="{css(ink)}" '
        f'textLength="{width:g}" lengthAdjust="spacingAndGlyphs">{name}</text>'
    )
    return pen.markup() + text + _pip(card, ink, (WIDTH - INSET - 1 - _GLYPH / 2, FULL_STEP / 2), _GLYPH + 1)


def _figure(theme: Theme, card: Card) -> str:
    pen, ink, centre = SvgPen(), theme.inks[suit(card)], (WIDTH / 2, FIGURE_TOP + FIGURE_HEIGHT / 2 - 1)
    if rank(card) >= JACK:
        return f'<use href="#court-{rank(card)}" color="{css(ink)}"/>'
    if (rank(card), suit(card)) == (ACE, SPADES):
        spider(pen.at(*centre, 0.54), GOLD, ink)
    return _pip(card, ink, centre, 59 if rank(card) == ACE else 47) + pen.markup()


def _pip(card: Card, ink: Colour, centre: Point, size: float) -> str:
    place = f"translate({centre[0]:g} {centre[1]:g}) scale({size / 100:g})"
    return f'<use href="#pip-{suit(card)}" color="{css(ink)}" transform="{place}"/>'


def _short(value: float) -> str:
    return f"{round(value, 1):g}"
