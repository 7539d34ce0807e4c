"""The colours of each deck."""

from enum import IntEnum, auto
from typing import NamedTuple

from render.art.pen import Colour, mix
from render.scene import Deck

WHITE = (255, 255, 255)
BLACK = (0, 0, 0)
CREAM = (244, 238, 214)
GOLD = (250, 200, 72)
BRONZE = (186, 128, 34)
SKIN = (252, 220, 186)
SILVER = (208, 214, 224)
AUBURN = (134, 72, 36)
OUTLINE = (40, 32, 44)
HINT = (48, 222, 255)
CHOICE = (206, 140, 255)
MISTAKE = (255, 84, 120)
LOST_FELT = (74, 68, 82)


class Tone(IntEnum):
    """What a card's paper looks like."""

    PLAIN = auto()
    DIMMED = auto()
    HINTED = auto()
    CHOSEN = auto()
    BACK = auto()


class Theme(NamedTuple):
    inks: tuple[Colour, Colour, Colour, Colour]
    """Clubs, spades, hearts, diamonds."""
    felt: Colour
    back: Colour
    paper: Colour = (255, 254, 250)
    dimmed: Colour = (214, 217, 212)
    edge: Colour = (124, 132, 128)
    banded_reds: bool = False
    """Hearts and diamonds have a white index on a solid band, so telling red from black needs no hue."""

    @property
    def shade(self) -> Colour:
        """The status bar, and the ground of anything written on the table."""
        return mix(self.felt, BLACK, 0.62)

    @property
    def tray(self) -> Colour:
        return mix(self.felt, self.shade, 3 / 4)

    @property
    def well(self) -> Colour:
        """An empty place."""
        return mix(self.felt, BLACK, 0.16)

    @property
    def chalk(self) -> Colour:
        """Faint lines on the felt."""
        return mix(self.felt, CREAM, 1 / 3)

    def ground(self, tone: Tone) -> Colour:
        return {
            Tone.PLAIN: self.paper,
            Tone.DIMMED: self.dimmed,
            Tone.HINTED: (208, 246, 255),
            Tone.CHOSEN: (240, 224, 255),
            Tone.BACK: self.back,
        }[tone]


_JET, _RED = (22, 24, 32), (208, 24, 40)

THEMES = {
    Deck.FOUR_COLOUR: Theme(
        ((8, 128, 56), _JET, _RED, (20, 88, 216)), felt=(20, 108, 74), back=(36, 56, 120)
    ),
    Deck.CLASSIC: Theme((_JET, _JET, _RED, _RED), felt=(24, 112, 58), back=(144, 28, 44)),
    Deck.HIGH_CONTRAST: Theme(
        ((0, 68, 208), BLACK, (168, 0, 24), (184, 80, 0)),
        felt=(24, 32, 44),
        back=(68, 84, 116),
        paper=WHITE,
        dimmed=(204, 204, 204),
        edge=BLACK,
        banded_reds=True,
    ),
}
