"""Rings, trails and badges that point cards out."""

from enum import Enum
from functools import cache

from PIL import Image, ImageDraw

from render.art.cards import RADIUS, WIDTH
from render.art.ornaments import star
from render.art.pen import CLEAR, Colour, Pen, polar
from render.themes import CHOICE, GOLD, HINT, MISTAKE, Theme

REACH = 4
"""The most that a ring stands out from its cards."""
BEAD_RADIUS, STEP_RADIUS, ARROW_RADIUS = 9, 20, 23
_CAP, _DASH, _GAP = 13, 20, 8


class Pointer(Enum):
    MOVED = GOLD
    HINTED = HINT
    MISTAKEN = MISTAKE
    CHOSEN = CHOICE

    @property
    def colour(self) -> Colour:
        return self.value


def ring(pointer: Pointer, cards_height: int) -> Image.Image:
    ends, height = _shortest_ring(pointer), cards_height + 2 * REACH
    width = ends.width
    image = ends.crop((0, _CAP, width, _CAP + 1)).resize((width, height), Image.Resampling.NEAREST)
    image.paste(ends.crop((0, 0, width, _CAP)))
    image.paste(ends.crop((0, _CAP + 1, width, ends.height)), (0, height - _CAP))
    if pointer is Pointer.MISTAKEN:
        for y in range(_CAP + 4, height - _CAP - _GAP, _DASH):
            image.paste(CLEAR, (0, y, width, y + _GAP))
        for x in range(_CAP + 4, width - _CAP, _DASH):
            image.paste(CLEAR, (x, 0, x + _GAP, height))
    return image


@cache
def _shortest_ring(pointer: Pointer) -> Image.Image:
    """Its top is thinner than its sides, as it lies between two indexes."""
    width, height = WIDTH + 2 * REACH, 2 * _CAP + 1
    outer, inner = (1, REACH + 1) if pointer is Pointer.MOVED else (0, REACH + 2)
    pen = Pen(width, height)
    pen.panel((outer, 2, width - outer, height - outer), RADIUS + 3, pointer.colour)
    image, hole = pen.image(), (inner, REACH + 2, width - inner - 1, height - inner - 1)
    # A soft inner edge would be blended with the felt, though it lies on paper.
    ImageDraw.Draw(image).rounded_rectangle(hole, RADIUS - 2, CLEAR)
    return image


def bead(theme: Theme, pointer: Pointer) -> Image.Image:
    """One step of a trail: a dot for a hint, a cross for a mistake."""
    pen = Pen(2 * BEAD_RADIUS, 2 * BEAD_RADIUS).at(BEAD_RADIUS, BEAD_RADIUS)
    if pointer is Pointer.MISTAKEN:
        for colour, width in ((theme.shade, 7), (pointer.colour, 4.5)):
            pen.line([(-5, -5), (5, 5)], colour, width)
            pen.line([(-5, 5), (5, -5)], colour, width)
    else:
        pen.disc((0, 0), 8, pointer.colour, theme.shade, 1.5)
    return pen.image()


def arrow(theme: Theme, pointer: Pointer, degrees: int) -> Image.Image:
    """The badge at the end of a trail: dark for a mistake, and otherwise light."""
    colours = (pointer.colour, theme.shade)
    ground, ink = colours[::-1] if pointer is Pointer.MISTAKEN else colours
    pen = Pen(2 * ARROW_RADIUS, 2 * ARROW_RADIUS).at(ARROW_RADIUS, ARROW_RADIUS)
    pen.disc((0, 0), ARROW_RADIUS, ground, ink, 2.5)
    tip = polar((0, 0), 12, degrees)
    for end in (polar((0, 0), -12, degrees), polar(tip, -14, degrees - 45), polar(tip, -14, degrees + 45)):
        pen.line([end, tip], ink, 5.5)
    return pen.image()


def step_number(theme: Theme, number: int) -> Image.Image:
    pen, size = Pen(2 * STEP_RADIUS, 2 * STEP_RADIUS).at(STEP_RADIUS, STEP_RADIUS), 33 if number < 10 else 28
    pen.disc((0, 0), STEP_RADIUS, HINT)
    pen.text((0, size * 0.36), str(number), size, theme.shade)
    return pen.image()


def turned_badge(theme: Theme) -> Image.Image:
    pen = Pen(30, 30).at(15, 15)
    pen.disc((0, 0), 15, theme.shade, GOLD, 2)
    pen.shape(star((0, 0.5), 10.5), GOLD)
    return pen.image()
