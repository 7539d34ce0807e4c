"""A card is three drawings: its blank, the index along its top, and the figure below that."""

from functools import lru_cache

from PIL import Image, ImageChops, ImageDraw

from patience.cards import ACE, HEARTS, JACK, QUEEN, RANK_NAMES, SPADES, Card, is_red, rank, suit
from render.art.courts import portrait
from render.art.ornaments import spider, web
from render.art.pen import Pen, font, mix, tinted
from render.art.suits import pip
from render.themes import BLACK, GOLD, OUTLINE, WHITE, Theme, Tone

WIDTH, HEIGHT, RADIUS = 75, 104, 6
SHADOW = 2
"""A blank is this much taller than its card."""
INSET = 4
INNER_WIDTH = WIDTH - 2 * INSET
INDEX_TOP = 2
GLYPH_HEIGHTS = {33: 26, 29: 23, 26: 20, 22: 18}
"""For each distance between fanned cards, the height of the rank and pip that fit it."""
FULL_STEP = max(GLYPH_HEIGHTS)
FIGURE_TOP, FIGURE_HEIGHT = 37, 63


def blank(theme: Theme, tone: Tone, under: Tone | None = None) -> Image.Image:
    """An unprinted card with its shadow, lying on the felt or on the card above it in a column."""
    pen = Pen(WIDTH, HEIGHT + SHADOW)
    if under is not None:
        _paper(pen, theme, under, -HEIGHT / 2)
    pen.panel((0, 20, WIDTH, HEIGHT + SHADOW), RADIUS + 1, (*BLACK, 120))
    _paper(pen, theme, tone, 0)
    return pen.image()


def _paper(pen: Pen, theme: Theme, tone: Tone, top: float) -> None:
    border = theme.paper if tone is Tone.BACK else theme.ground(tone)
    pen.panel((0, top, WIDTH, top + HEIGHT), RADIUS, border, theme.edge)
    if tone is Tone.BACK:
        pen.panel((2, top + 2, WIDTH - 2, top + HEIGHT - 2), RADIUS - 2, theme.back)


def index(theme: Theme, card: Card, tone: Tone, step: int) -> Image.Image:
    """The rank and the suit side by side, as large as a fan with this step allows."""
    size, ink = GLYPH_HEIGHTS[step], theme.inks[suit(card)]
    height, top = step - INDEX_TOP, (step - size + 1) // 2 - INDEX_TOP
    pen = Pen(INNER_WIDTH, height, detail=2)
    if theme.banded_reds and is_red(card):
        band = mix(ink, OUTLINE, 1 / 3) if tone is Tone.DIMMED else ink
        pen.panel((0, max(0, top - 3), INNER_WIDTH, min(height, top + size + 3)), 3, band)
        ink = WHITE
    image = pen.image()
    image.alpha_composite(tinted(_rank(rank(card), size), ink), (2, top))
    # A tight fan has width to spare, and a wide club keeps its three leaves on a phone.
    width = size // 2 + 14
    squat = pip(suit(card), 108).resize((width, size + 1), Image.Resampling.BOX)
    image.alpha_composite(tinted(squat, ink), (INNER_WIDTH - width - 1, top))
    return image


@lru_cache(maxsize=64)
def _rank(value: int, height: int) -> Image.Image:
    """A rank's coverage. The 10 is narrowed to leave room for the pip; small ranks are widened."""
    large = Image.new("L", (200, 160))
    for i, letter in enumerate(RANK_NAMES[value]):
        ImageDraw.Draw(large).text((10 + 58 * i, 120), letter, 255, font(128), "ls")
    large = large.crop(large.getbbox())
    height += 2 if value == QUEEN else 0
    width = large.width / large.height * (height * 0.7 + 8)
    return large.resize((min(round(width), 33), height), Image.Resampling.BOX)


def figure(theme: Theme, card: Card) -> Image.Image:
    pen, ink = Pen(INNER_WIDTH, FIGURE_HEIGHT), theme.inks[suit(card)]
    if rank(card) >= JACK:
        portrait(pen.at(INNER_WIDTH / 2, 0.5, 0.84), rank(card), ink, theme.inks[HEARTS])
        return pen.image()
    image, size = pen.image(), 59 if rank(card) == ACE else 47
    image.alpha_composite(tinted(pip(suit(card), size), ink), ((INNER_WIDTH - size) // 2, 30 - size // 2))
    if (rank(card), suit(card)) == (ACE, SPADES):
        spider(pen.at(INNER_WIDTH / 2, 31, 0.54), GOLD, ink)
        image.alpha_composite(pen.image())
    return image


def side_pip(theme: Theme, card: Card) -> Image.Image:
    """The suit, to go below the rank where a fan hides the right of the card."""
    return tinted(pip(suit(card), 28), theme.inks[suit(card)])


def back(theme: Theme) -> Image.Image:
    """The design inside a back's border, cut off at its frame."""
    width, height = INNER_WIDTH, HEIGHT - 2 * INSET
    pen, frame = Pen(width, height), Pen(width, height)
    draw_back(pen, theme)
    frame.panel((1, 1, width - 1, height - 1), 2, WHITE)
    image = pen.image()
    image.putalpha(ImageChops.darker(image.getchannel("A"), frame.image().getchannel("A")))
    return image


def draw_back(pen: Pen, theme: Theme) -> None:
    """A golden spider on its web, whose threads run past the frame."""
    width, height = INNER_WIDTH, HEIGHT - 2 * INSET
    centre = (width / 2, height / 2)
    web(pen, centre, (28, 39, 52), 12, mix(theme.back, theme.paper, 1 / 3), 1)
    pen.disc(centre, 20, mix(theme.back, BLACK, 1 / 3), GOLD, 1.25)
    pen.panel((1, 1, width - 1, height - 1), 2, None, GOLD)
    spider(pen.at(*centre, scale=0.52), GOLD, theme.back)


def whole(theme: Theme, card: Card) -> Image.Image:
    image = blank(theme, Tone.PLAIN)
    image.alpha_composite(index(theme, card, Tone.PLAIN, FULL_STEP), (INSET, INDEX_TOP))
    image.alpha_composite(figure(theme, card), (INSET, FIGURE_TOP))
    return image
