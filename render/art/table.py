"""The felt, and what is printed on it."""

from functools import cache

from PIL import Image, ImageChops

from patience.messages import Language, msg_in
from patience.places import Kind
from render.art.cards import HEIGHT, RADIUS, WIDTH
from render.art.ornaments import spider, web
from render.art.pen import CLEAR, Pen, fitting, polar, tinted
from render.palette import FELT_SHADES
from render.themes import CREAM, GOLD, WHITE, Theme

_WEB_SIZE, _WEB_LIFT = 240, 8


def felt(width: int, height: int) -> Image.Image:
    """Palette indexes: lit from above, with a faint web in the bottom right corner.

    The light varies only from row to row, as a row of one colour costs the encoder almost nothing.
    """
    rows = bytes(round((FELT_SHADES - 1) * (1 - y / height)) for y in range(height))
    cloth = Image.frombytes("L", (1, height), rows).resize((width, height), Image.Resampling.NEAREST)
    threads = Image.new("L", cloth.size)
    threads.paste(_corner_web(), (width - _WEB_SIZE, height - _WEB_SIZE))
    shades = ImageChops.add(cloth, threads).point(lambda shade: min(shade, FELT_SHADES - 1))
    return Image.frombytes("P", cloth.size, shades.tobytes())


@cache
def _corner_web() -> Image.Image:
    """How many shades lighter it makes the felt."""
    pen = Pen(_WEB_SIZE, _WEB_SIZE, detail=3)
    web(pen, (_WEB_SIZE, _WEB_SIZE), (70, 140, 212), 12, WHITE, 2)
    spider(pen.at(132, 132, 0.95), WHITE, CLEAR)
    return pen.image().getchannel("A").point([0] * 128 + [_WEB_LIFT] * 128)


def empty_place(theme: Theme, kind: Kind, shows: int) -> Image.Image:
    pen = Pen(WIDTH, shows)
    pen.panel((0, 0, WIDTH, HEIGHT), RADIUS, theme.well, theme.chalk, 1)
    if kind is Kind.FOUNDATION:
        emblem = Pen(WIDTH, shows)
        web(emblem, (WIDTH / 2, shows / 2 + 1), (7, 14) if shows < HEIGHT / 2 else (11, 22), 8, WHITE, 1.25)
        return Image.alpha_composite(pen.image(), tinted(emblem.image().getchannel("A"), theme.chalk))
    return pen.image()


def turn_over() -> Image.Image:
    """The circling arrow on an empty stock that a deal will refill."""
    pen = Pen(40, 40).at(20, 22, 0.7)
    pen.line([polar((0, 0), 18, degrees) for degrees in range(-20, 271, 10)], CREAM, 5)
    pen.shape([(-1, -27), (13, -18), (-1, -9)], CREAM)
    return pen.image()


def counter(theme: Theme, count: int, language: Language) -> Image.Image:
    """The plate at the foot of the stock."""
    digits = 15 * len(str(count))
    left = language.say(msg_in("after the stock's count: 4 letters at most", "left"))
    pen = Pen(digits + 45, 32)
    pen.panel((0, 0, digits + 45, 32), 10, theme.shade, GOLD, 1.5)
    pen.text((7, 25), str(count), 26, CREAM, "ls")
    pen.text((digits + 10, 25), left, fitting(left, 17, 32), GOLD, "ls")
    return pen.image()
