"""The four pips, each in a square from -50 to 50."""

from functools import lru_cache

from PIL import Image

from patience.cards import CLUBS, DIAMONDS, HEARTS, SPADES
from render.art.pen import Colour, Pen, mirrored
from render.themes import WHITE

# The spade is slim and sharp and the club is three separate balls, so they differ even at 8 pixels.
_HALVES = {
    SPADES: "M0 -50 C10 -30 43 -12 43 12 C43 34 14 39 4 22 C5 35 9 44 18 50 L0 50",
    HEARTS: "M0 -25 C7 -55 49 -54 49 -18 C49 8 14 26 0 49",
    DIAMONDS: "M0 -50 Q17 -22 40 0 Q17 22 0 50",
    CLUBS: "M0 -20 L4 -20 Q3 2 20 2 L20 15 L4 14 C4 32 8 43 18 50 L0 50",
}
_CLUB_LEAVES = ((0, -29), (-29, 12), (29, 12))


@lru_cache(maxsize=48)
def pip(suit: int, size: int) -> Image.Image:
    """A pip's coverage."""
    pen = Pen(size, size).at(size / 2, size / 2, size / 100)
    draw_pip(pen, suit, WHITE)
    return pen.image().getchannel("A")


def draw_pip(pen: Pen, suit: int, colour: Colour) -> None:
    pen.shape(mirrored(_HALVES[suit]), colour)
    if suit == CLUBS:
        for leaf in _CLUB_LEAVES:
            pen.disc(leaf, 21, colour)
