"""The pictures of a win and of a loss."""

from PIL import Image

from patience.cards import ACE, JACK, KING, QUEEN, make_card
from patience.messages import Language, msg
from render.art.cards import whole
from render.art.ornaments import spider, star, web
from render.art.pen import Pen, fitting, flipped, path, polar
from render.themes import BRONZE, CREAM, GOLD, HINT, MISTAKE, Theme

LOSS_SIZE = (340, 80)
WIN_HEIGHT = 276
"""The least that holds the picture of a win."""
_WIN_WIDTH = 560
_HAND = (ACE, JACK, QUEEN, KING, QUEEN, JACK, ACE)


def win(theme: Theme, suits: tuple[int, ...], height: int, language: Language) -> Image.Image:
    """A fan of cards over a ribbon, on a web hung with stars."""
    image, middle = _starry_web(theme, height), height // 2
    for place in (0, 6, 1, 5, 2, 4, 3):
        card, lean = whole(theme, make_card(_HAND[place], suits[place % len(suits)])), (place - 3) * 10
        card = card.rotate(-lean, Image.Resampling.BICUBIC, expand=True)
        x, y = polar((_WIN_WIDTH / 2, middle + 330), 390, lean - 90)
        image.alpha_composite(card, (round(x - card.width / 2), round(y - card.height / 2)))
    image.alpha_composite(_ribbon(theme, language.say(msg("You won!"))), (50, middle + 28))
    return image


def _starry_web(theme: Theme, height: int) -> Image.Image:
    pen, radius = Pen(_WIN_WIDTH, height, detail=2), _WIN_WIDTH / 2.2
    pen.at(_WIN_WIDTH / 2, height / 2)
    web(pen, (0, 0), [radius * share for share in (0.2, 0.45, 0.72, 1)], 12, theme.chalk, 1.5)
    for i in range(24):
        centre = polar((0, 0), radius * (0.72 if i % 2 else 1), i // 2 * 30)
        colour = (GOLD, CREAM, GOLD, HINT, GOLD, MISTAKE)[i % 6]
        size = radius / (24 if i % 2 else 15)
        if abs(centre[1]) + size < height / 2:
            pen.shape(star(centre, size, 4, 0.38), colour)
    return pen.image()


def _ribbon(theme: Theme, text: str) -> Image.Image:
    pen = Pen(460, 96, detail=3).at(230, 0, 0.82)
    for side in (list, flipped):
        pen.shape(side(path("M190 26 L278 26 252 69 278 112 190 112")), BRONZE)
        pen.shape(side(path("M190 92 L222 92 190 112")), theme.shade)
    pen.panel((-222, 2, 222, 94), 6, GOLD)
    pen.panel((-215, 9, 215, 87), 3, None, BRONZE, 2)
    pen.text((0, 71), text, fitting(text, 66, 410), theme.shade)
    return pen.image()


def loss(theme: Theme, language: Language) -> Image.Image:
    width, height = LOSS_SIZE
    pen = Pen(width, height, detail=3)
    pen.panel((0, 0, width, height), 16, theme.shade, MISTAKE, 3)
    text = language.say(msg("Game over"))
    pen.text((204, 55), text, fitting(text, 42, 248), CREAM)
    pen.line([(48, 3), (48, 40)], CREAM, 1.5)
    spider(pen.at(48, 45, 0.9), CREAM, MISTAKE)
    return pen.image()
