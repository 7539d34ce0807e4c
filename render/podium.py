"""The first three of a ranking, on their steps."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PIL import Image

from patience.cards import DIAMONDS, HEARTS, KING, SPADES, make_card
from patience.messages import Language
from render.art.cards import whole
from render.art.pen import fitting, font
from render.charts import GROUND, MARGIN, MUTED, WIDTH, stacked, strip
from render.scene import Deck
from render.themes import BRONZE, CREAM, GOLD, SILVER, THEMES

STEPS = 3
_HEIGHT, _PITCH, _SMALLEST_NAME = 410, 280, 26
_LOOKS = {1: (GOLD, 130), 2: (SILVER, 98), 3: (BRONZE, 66)}
"""For each place, its step's colour and height."""


class Winner(NamedTuple):
    place: int
    name: str
    figure: str


def render_podium(title: str, winners: Sequence[Winner], language: Language) -> bytes:
    """Best first. Players who share a place stand equally high."""
    pen, title, cards = strip(_HEIGHT), language.say(title), []
    pen.text((WIDTH / 2, 56), title, fitting(title, 40, WIDTH - 2 * MARGIN), GOLD)
    offsets = (0, -1, 1) if len(winners) != 2 else (-0.5, 0.5)
    for winner, offset, suit in zip(winners, offsets, (SPADES, HEARTS, DIAMONDS), strict=False):
        colour, height = _LOOKS[winner.place]
        x, top, room = WIDTH / 2 + offset * _PITCH, _HEIGHT - height, _PITCH - 20
        pen.panel((x - room / 2 - 4, top, x + room / 2 + 4, _HEIGHT), 10, colour)
        pen.text((x, top + height / 2 + 19), str(winner.place), 54, GROUND)
        name, figure = _drawable(winner.name, room), language.say(winner.figure)
        pen.text((x, top - 52), name, fitting(name, 38, room), CREAM)
        pen.text((x, top - 14), figure, fitting(figure, 30, room), MUTED)
        cards.append((_card(make_card(KING + 1 - winner.place, suit)), (round(x) - 37, top - 200)))
    picture = pen.image()
    for card, corner in cards:
        picture.alpha_composite(card, corner)
    return stacked([picture])


@lru_cache(maxsize=STEPS * STEPS)
def _card(card: int) -> Image.Image:
    return whole(THEMES[Deck.CLASSIC], card)


def _drawable(name: str, room: float) -> str:
    """Emoji and other ornaments are left out. A name with letters that the font lacks isn't drawn at all."""
    if any(character.isalpha() and not _in_font(character) for character in name):
        return ""
    name = " ".join("".join(filter(_in_font, name)).split())
    while font(_SMALLEST_NAME).getlength(name) > room:
        name = name.removesuffix("...")[:-1] + "..."
    return name


@lru_cache(maxsize=1024)
def _in_font(character: str) -> bool:
    def shape(text: str) -> tuple[bytes, float]:
        return bytes(font(20).getmask(text)), font(20).getlength(text)

    return character == " " or (character.isprintable() and shape(character) != shape("\U0010fffd"))
