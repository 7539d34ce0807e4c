"""One palette for a whole picture. A byte a pixel is what makes boards quick to paste, encode and send."""

import threading
from functools import cache
from typing import NamedTuple

from PIL import Image

from render.art.pen import Colour, mix
from render.themes import (
    AUBURN,
    BLACK,
    BRONZE,
    CHOICE,
    CREAM,
    GOLD,
    HINT,
    LOST_FELT,
    MISTAKE,
    OUTLINE,
    SILVER,
    SKIN,
    WHITE,
    Theme,
    Tone,
)

FELT_SHADES = 32
"""The first entries run from the darkest felt to the lightest."""
UNUSED = 255
"""No picture holds this index, so an animation can use it for "unchanged"."""


class Sprite(NamedTuple):
    pixels: Image.Image
    mask: Image.Image | None

    def paste(self, canvas: Image.Image, x: int, y: int) -> None:
        canvas.paste(self.pixels, (x, y), self.mask)

    def top(self, height: int) -> "Sprite":
        box = (0, 0, self.pixels.width, height)
        return Sprite(self.pixels.crop(box), self.mask and self.mask.crop(box))

    def centre(self, canvas: Image.Image, x: float, y: float) -> None:
        self.paste(canvas, round(x - self.pixels.width / 2), round(y - self.pixels.height / 2))


class Palette:
    def __init__(self, theme: Theme) -> None:
        colours = _colours(theme)
        self.playing = _flat(colours)
        self.lost = _flat(_colours(theme._replace(felt=LOST_FELT)))
        """The same indexes on a grey table."""
        self._reference = Image.new("P", (1, 1))
        self._reference.putpalette(self.playing[: 3 * len(colours)])
        self._lock = threading.Lock()

    def indexed(self, image: Image.Image) -> Image.Image:
        # Pillow fills a lookup table on the reference as it goes, without the GIL.
        with self._lock:
            return image.convert("RGB").quantize(palette=self._reference, dither=Image.Dither.NONE)

    def tile(self, art: Image.Image, ground: Colour) -> Sprite:
        """A solid rectangle: the quickest thing to paste."""
        flat = Image.new("RGB", art.size, ground)
        flat.paste(art, mask=art)
        return Sprite(self.indexed(flat), None)

    def cutout(self, art: Image.Image, ground: Colour) -> Sprite:
        """A shape whose soft edge is blended with the colour that it will lie on."""
        mask = art.getchannel("A").point([0] * 20 + [255] * 236, "1")
        return Sprite(self.tile(art, ground).pixels, mask)


@cache
def palette_of(theme: Theme) -> Palette:
    return Palette(theme)


def _colours(theme: Theme) -> list[Colour]:
    """The felt, then the steps between each two colours that meet at an edge."""
    darkest, lightest = mix(theme.felt, BLACK, 0.26), mix(theme.felt, (110, 220, 170), 0.1)
    colours = [mix(darkest, lightest, i / (FELT_SHADES - 1)) for i in range(FELT_SHADES)]
    papers = [theme.ground(tone) for tone in (Tone.PLAIN, Tone.DIMMED, Tone.HINTED, Tone.CHOSEN)]
    colours += [*papers, *theme.inks, theme.edge, theme.back, theme.felt, theme.shade, theme.well]
    colours += [WHITE, CREAM, GOLD, BRONZE, SKIN, SILVER, AUBURN, OUTLINE, HINT, MISTAKE, CHOICE]
    ramps = [(paper, ink, 2) for paper in papers for ink in theme.inks]
    ramps += [(ink, OUTLINE, 2) for ink in theme.inks]
    ramps += [(ink, GOLD, 2) for ink in theme.inks]
    ramps += [(ink, theme.paper, 3) for ink in theme.inks]
    ramps += [(theme.shade, colour, 4) for colour in (CREAM, GOLD, HINT, MISTAKE, CHOICE)]
    ramps += [(theme.felt, CREAM, 5), (theme.felt, GOLD, 4), (theme.felt, theme.shade, 3)]
    ramps += [(theme.back, theme.paper, 5), (theme.back, GOLD, 3), (theme.back, BLACK, 2)]
    ramps += [(OUTLINE, colour, 3) for colour in (SKIN, GOLD, SILVER)]
    ramps += [(theme.paper, colour, 2) for colour in (GOLD, HINT, MISTAKE, AUBURN)]
    ramps += [(theme.paper, theme.edge, 5), (theme.well, theme.chalk, 2)]
    for start, end, steps in ramps:
        colours += [mix(start, end, step / (steps + 1)) for step in range(1, steps + 1)]
    return colours


def _flat(colours: list[Colour]) -> bytes:
    return bytes(value for colour in colours for value in colour).ljust(3 * 256, b"\0")
