"""The table as a PNG."""

from functools import cache, lru_cache
from io import BytesIO

from PIL import Image

from patience.cards import suit
from patience.games import DEFAULT_GAME, GAMES
from patience.places import Kind
from patience.rules import Game
from patience.state import Status
from render import sprites
from render.arrangement import Arrangement, Laid, arrange
from render.art.cards import FULL_STEP, HEIGHT, WIDTH
from render.art.endings import LOSS_SIZE
from render.highlights import Highlighter
from render.layouts import BAR_HEIGHT, LABEL_HEIGHT, layout_of
from render.palette import palette_of
from render.plans import draw_plan, with_room_for_plan
from render.scene import Deck, Scene
from render.status_bar import draw_status_bar
from render.themes import CREAM, THEMES, Theme, Tone

_LABEL_SIZE = 26
_TOP_ROW_END = 144
_COMPRESS_LEVEL = 2
"""Pillow's default, 6, makes a board a quarter smaller, and takes nearly three times as long."""


def render_board(scene: Scene, deck: Deck) -> bytes:
    file = BytesIO()
    draw_board(scene, deck).save(file, "PNG", compress_level=_COMPRESS_LEVEL)
    return file.getvalue()


def warm_up(deck: Deck) -> None:
    """Build the sprites that nearly every board needs. The rest are built when first drawn."""
    theme, game = THEMES[deck], GAMES[DEFAULT_GAME]
    for card in set(game.deck):
        sprites.figure(theme, card, Tone.PLAIN)
        for tone in (Tone.PLAIN, Tone.DIMMED):
            sprites.index(theme, card, tone, FULL_STEP)
    render_board(Scene(game, game.numbered(1).view), deck)


def cool_down() -> None:
    """Forget the sprites. Whatever is drawn later builds its own again."""
    for cached in (_table, *vars(sprites).values()):
        if hasattr(cached, "cache_clear"):
            cached.cache_clear()


def theme_for(scene: Scene, deck: Deck) -> Theme:
    gives_way = deck is Deck.FOUR_COLOUR and scene.game.builds_by_colour
    return THEMES[Deck.CLASSIC if gives_way else deck]


def draw_board(scene: Scene, deck: Deck) -> Image.Image:
    return _draw(theme_for(scene, deck), scene, with_room_for_plan(scene, arrange(scene)))


def _draw(theme: Theme, scene: Scene, arrangement: Arrangement) -> Image.Image:
    canvas = _draw_places(theme, scene, arrangement)
    for spread in arrangement.piles:
        _draw_pile(canvas, theme, spread.cards)
    _draw_fanned_suits(canvas, theme, scene, arrangement)
    _draw_stock_count(canvas, theme, scene, arrangement)
    draw_plan(canvas, theme, scene, arrangement)
    Highlighter(canvas, theme, scene, arrangement).draw()
    _draw_ending(canvas, theme, scene, arrangement)
    draw_status_bar(canvas, theme, scene)
    palette = palette_of(theme)
    canvas.putpalette(palette.lost if scene.status is Status.LOST else palette.playing)
    return canvas


@cache
def labels(game: Game) -> list[str]:
    """For each pile, the shortest word that a player can type for it."""
    return [
        min([place.name, *(word for word, piles in game.names.items() if i in piles)], key=len).upper()
        for i, place in enumerate(game.places)
    ]


def _draw_places(theme: Theme, scene: Scene, arrangement: Arrangement) -> Image.Image:
    bare = (Kind.SLOT, Kind.COLUMN) if scene.status is Status.WON else (Kind.SLOT,)
    corners = tuple([pile[:2] for pile in arrangement.piles])
    canvas = _table(theme, scene.game, arrangement.height, corners, bare).copy()
    for place, (x, y, cards) in zip(scene.game.places, arrangement.piles, strict=True):
        if not cards and place.kind not in (*bare, Kind.FOUNDATION):
            sprites.empty_place(theme, place.kind).paste(canvas, x, y)
    return canvas


@lru_cache(maxsize=8)
def _table(
    theme: Theme, game: Game, height: int, corners: tuple[tuple[int, int], ...], bare: tuple[Kind, ...]
) -> Image.Image:
    """What a game's boards share: the felt, the labels and the empty foundations. `bare` places get none."""
    layout = layout_of(game)
    canvas = sprites.felt(layout.width, height).copy()
    for place, name, (x, y) in zip(game.places, labels(game), corners, strict=True):
        if place.kind is Kind.FOUNDATION:
            sprites.empty_place(theme, place.kind).paste(canvas, x, y)
        if place.kind in layout.labelled and place.kind not in bare:
            label = sprites.words(theme, name, _LABEL_SIZE, CREAM, theme.felt)
            label.centre(canvas, x + WIDTH / 2, y - LABEL_HEIGHT / 2 - 1)
    return canvas


def _draw_pile(canvas: Image.Image, theme: Theme, cards: list[Laid]) -> None:
    for number, (x, y, look) in enumerate(cards, 1):
        is_between = look.under is not None and number < len(cards)
        (sprites.strip if is_between else sprites.card)(theme, look).paste(canvas, x, y)


def _draw_fanned_suits(canvas: Image.Image, theme: Theme, scene: Scene, arrangement: Arrangement) -> None:
    for pile in scene.game.piles_of(Kind.WASTE):
        for x, y, look in arrangement.piles[pile].cards[:-1]:
            if look.card is not None:
                sprites.side_pip(theme, look.card).paste(canvas, x + 6, y + FULL_STEP + 2)


def _draw_stock_count(canvas: Image.Image, theme: Theme, scene: Scene, arrangement: Arrangement) -> None:
    for pile in scene.game.piles_of(Kind.STOCK):
        spread = arrangement.piles[pile]
        x, y = spread.top
        middle, left = x + WIDTH / 2, scene.game.deals_left(scene.view) or 0
        if left and not spread.cards:
            sprites.turn_over(theme).centre(canvas, middle, y + HEIGHT / 2)
        elif scene.status is not Status.WON:
            below_a_face = 33 if scene.view.piles[pile].cards else 0
            counter = sprites.counter(theme, left, scene.language)
            counter.centre(canvas, middle, y + HEIGHT - 13 + below_a_face)


def _draw_ending(canvas: Image.Image, theme: Theme, scene: Scene, arrangement: Arrangement) -> None:
    middle, floor = canvas.width / 2, canvas.height - BAR_HEIGHT
    if scene.status is Status.WON:
        suits = tuple(sorted({suit(card) for card in scene.game.deck}))
        win = sprites.win(theme, suits, floor - _TOP_ROW_END, scene.language)
        win.centre(canvas, middle, (_TOP_ROW_END + floor) / 2)
    elif scene.status is Status.LOST:
        # The plaque goes only where it hides no card; the grey table and the bar always tell.
        reach = (LOSS_SIZE[0] + WIDTH) / 2
        near = [pile for pile in arrangement.piles if abs(pile.x + WIDTH / 2 - middle) < reach]
        lowest = max((pile.top[1] + HEIGHT for pile in near if pile.cards), default=_TOP_ROW_END)
        if arrangement.layout.shows_whole_waste:
            waste = arrangement.piles[scene.game.piles_of(Kind.WASTE)[0]]
            floor = waste.cards[0].y if waste.cards else waste.y
        if floor - lowest > LOSS_SIZE[1] + 8:
            sprites.loss(theme, scene.language).centre(canvas, middle, (lowest + floor) / 2)
