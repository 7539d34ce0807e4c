"""The drawings of `render.art`, cached on their deck's palette. Every cache is bounded."""

from functools import cache, lru_cache

from PIL import Image

from patience.cards import Card
from patience.messages import Language
from patience.places import Kind
from render.arrangement import Look
from render.art import cards, endings, pointers, table
from render.art.pen import Colour, lettering
from render.art.pointers import Pointer
from render.frame import SIDE_PIP_SHOWS
from render.palette import Sprite, palette_of
from render.themes import Theme, Tone


@lru_cache(maxsize=256)
def card(theme: Theme, look: Look) -> Sprite:
    """As much of a card as shows."""
    if not look.tucked:
        return _compose(theme, look)
    has_room = look.shows >= SIDE_PIP_SHOWS and not look.bare
    # Half a web looks right on a back, but half a figure doesn't: a face gets a small pip.
    whole = _compose(theme, look._replace(shows=cards.HEIGHT, bare=not has_room or look.card is not None))
    if has_room and look.card is not None:
        side_pip(theme, look.card, look.tone).centre(whole.pixels, cards.WIDTH / 2, cards.FULL_STEP + 16)
    return whole.top(look.shows)


def _compose(theme: Theme, look: Look) -> Sprite:
    tone, face, shows, step, under, bare, _ = look
    pixels, mask = _blank(theme, tone, under).top(shows + cards.SHADOW)
    if face is not None:
        index(theme, face, tone, step).paste(pixels, cards.INSET, cards.INDEX_TOP)
    if shows == cards.HEIGHT and not bare:
        if face is None:
            _back(theme).paste(pixels, cards.INSET, cards.INSET)
        else:
            figure(theme, face, tone).paste(pixels, cards.INSET, cards.FIGURE_TOP)
    return Sprite(pixels, mask)


@lru_cache(maxsize=1024)
def strip(theme: Theme, look: Look) -> Sprite:
    """The rows of a card between two others in its column. They fill its width, so they need no mask."""
    return Sprite(_compose(theme, look).pixels.crop((0, 0, cards.WIDTH, look.shows)), None)


@cache
def _blank(theme: Theme, tone: Tone, under: Tone | None) -> Sprite:
    return _on_felt(theme, cards.blank(theme, tone, under))


@lru_cache(maxsize=384)
def index(theme: Theme, face: Card, tone: Tone, step: int) -> Sprite:
    return palette_of(theme).tile(cards.index(theme, face, tone, step), theme.ground(tone))


@lru_cache(maxsize=256)
def figure(theme: Theme, face: Card, tone: Tone) -> Sprite:
    return palette_of(theme).tile(cards.figure(theme, face), theme.ground(tone))


@lru_cache(maxsize=156)
def side_pip(theme: Theme, face: Card, tone: Tone) -> Sprite:
    return palette_of(theme).tile(cards.side_pip(theme, face), theme.ground(tone))


@cache
def _back(theme: Theme) -> Sprite:
    return palette_of(theme).tile(cards.back(theme), theme.back)


@cache
def empty_place(theme: Theme, kind: Kind, shows: int) -> Sprite:
    return _on_felt(theme, table.empty_place(theme, kind, shows))


@cache
def turn_over(theme: Theme) -> Sprite:
    return palette_of(theme).cutout(table.turn_over(), theme.well)


@lru_cache(maxsize=256)
def counter(theme: Theme, count: int, language: Language) -> Sprite:
    return palette_of(theme).cutout(table.counter(theme, count, language), theme.back)


@lru_cache(maxsize=256)
def words(theme: Theme, text: str, size: int, colour: Colour, ground: Colour) -> Sprite:
    return palette_of(theme).cutout(lettering(text, size, colour), ground)


@cache
def solid(theme: Theme, colour: Colour) -> int:
    return palette_of(theme).indexed(Image.new("RGB", (1, 1), colour)).tobytes()[0]


@lru_cache(maxsize=48)
def ring(theme: Theme, pointer: Pointer, height: int, tucked: bool) -> Sprite:
    """Round cards that show this much. Round a tucked one it is open at the foot."""
    if tucked:
        return _on_felt(theme, pointers.ring(pointer, cards.HEIGHT)).top(pointers.REACH + height)
    return _on_felt(theme, pointers.ring(pointer, height))


@cache
def bead(theme: Theme, pointer: Pointer) -> Sprite:
    return palette_of(theme).cutout(pointers.bead(theme, pointer), theme.felt)


@lru_cache(maxsize=64)
def arrow(theme: Theme, pointer: Pointer, degrees: int) -> Sprite:
    return palette_of(theme).cutout(pointers.arrow(theme, pointer, degrees), theme.dimmed)


@lru_cache(maxsize=128)
def step_number(theme: Theme, number: int) -> Sprite:
    return _on_felt(theme, pointers.step_number(theme, number))


@cache
def turned_badge(theme: Theme) -> Sprite:
    return palette_of(theme).cutout(pointers.turned_badge(theme), theme.chalk)


@lru_cache(maxsize=2)
def win(theme: Theme, suits: tuple[int, ...], height: int, language: Language) -> Sprite:
    return _on_felt(theme, endings.win(theme, suits, height, language))


@cache
def loss(theme: Theme, language: Language) -> Sprite:
    return _on_felt(theme, endings.loss(theme, language))


def _on_felt(theme: Theme, art: Image.Image) -> Sprite:
    return palette_of(theme).cutout(art, theme.felt)
