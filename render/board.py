"""The table as a PNG."""

from dataclasses import replace
from functools import cache, lru_cache
from io import BytesIO

from PIL import Image

from patience.cards import suit
from patience.games import DEFAULT_GAME, GAMES
from patience.marks import Marks
from patience.places import Kind
from patience.rules import Game
from patience.state import Status
from render import sprites
from render.arrangement import Arrangement, Laid, arrange
from render.art.cards import FULL_STEP, HEIGHT, WIDTH
from render.art.endings import LOSS_SIZE, WIN_HEIGHT
from render.art.table import felt
from render.frame import LABEL_HEIGHT, SHELF_LABEL_HEIGHT, frame_of
from render.highlights import Highlighter
from render.layouts import layout_of
from render.palette import palette_of
from render.plans import ROOM_FOR_ARROWS, draw_plan
from render.scene import Deck, Scene
from render.status_bar import draw_status_bar
from render.themes import BRONZE, CREAM, THEMES, Theme, Tone

_LABEL_SIZE, _SHELF_LABEL_SIZE = 26, 21
_COMPRESS_LEVEL = 2
"""Compressing is most of a board's cost. Level 3 saves a tenth of the bytes, and takes a quarter longer."""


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


def arranged(scene: Scene, least_height: int = 0) -> Arrangement:
    """With felt to spare for the picture of a win or, within a phone's box, for a review's arrows."""
    if scene.mistake and scene.plan:
        roomy = arrange(scene, least_height, ROOM_FOR_ARROWS)
        return roomy if roomy.height in frame_of(scene.game).heights else arrange(scene, least_height)
    won = scene.status is Status.WON and scene.game.piles_of(Kind.COLUMN)
    return arrange(scene, least_height, WIN_HEIGHT - HEIGHT - LABEL_HEIGHT if won else 0)


def draw_board(scene: Scene, deck: Deck, least_height: int = 0) -> Image.Image:
    if scene.chosen:  # any other mark would be taken for part of the choice
        scene = replace(scene, marks=Marks(), hint=None, mistake=None, plan=())
    theme, arrangement = theme_for(scene, deck), arranged(scene, least_height)
    canvas = _draw_places(theme, scene, arrangement)
    for spread in arrangement.piles:
        _draw_pile(canvas, theme, spread.cards)
    _draw_fanned_suits(canvas, theme, scene, arrangement)
    _draw_stock_count(canvas, theme, scene, arrangement)
    draw_status_bar(canvas, theme, scene)
    Highlighter(canvas, theme, scene, arrangement).draw()
    draw_plan(canvas, theme, scene, arrangement)
    _draw_ending(canvas, theme, scene, arrangement)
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
    spots = tuple([(pile.x, pile.y, pile.shows) for pile in arrangement.piles])
    canvas = _table(theme, scene.game, arrangement.height, arrangement.floor, spots, bare).copy()
    for place, (x, y, cards, shows) in zip(scene.game.places, arrangement.piles, strict=True):
        if not cards and place.kind not in (*bare, Kind.FOUNDATION):
            sprites.empty_place(theme, place.kind, shows).paste(canvas, x, y)
    return canvas


@lru_cache(maxsize=16)
def _table(
    theme: Theme,
    game: Game,
    height: int,
    floor: int,
    spots: tuple[tuple[int, int, int], ...],
    bare: tuple[Kind, ...],
) -> Image.Image:
    """What boards of one size share: felt, tray, labels and empty foundations. `bare` places get no label."""
    layout = layout_of(game)
    canvas = felt(layout.width, floor).crop((0, 0, layout.width, height))
    canvas.paste(sprites.solid(theme, theme.tray), (0, floor, layout.width, height))
    for lip in {y + shows for _, y, shows in spots if shows < HEIGHT}:
        canvas.paste(sprites.solid(theme, BRONZE), (0, lip, layout.width, lip + 2))
    for place, name, (x, y, shows) in zip(game.places, labels(game), spots, strict=True):
        if place.kind is Kind.FOUNDATION:
            sprites.empty_place(theme, place.kind, shows).paste(canvas, x, y)
        if place.kind in layout.labelled and place.kind not in bare:
            size, room, ground = (
                (_LABEL_SIZE, LABEL_HEIGHT, theme.felt)
                if shows == HEIGHT
                else (_SHELF_LABEL_SIZE, SHELF_LABEL_HEIGHT, theme.tray)
            )
            sprites.words(theme, name, size, CREAM, ground).centre(canvas, x + WIDTH / 2, y - room / 2)
    return canvas


def _draw_pile(canvas: Image.Image, theme: Theme, cards: list[Laid]) -> None:
    for number, (x, y, look) in enumerate(cards, 1):
        is_between = look.under is not None and number < len(cards)
        (sprites.strip if is_between else sprites.card)(theme, look).paste(canvas, x, y)


def _draw_fanned_suits(canvas: Image.Image, theme: Theme, scene: Scene, arrangement: Arrangement) -> None:
    for pile in scene.game.piles_of(Kind.WASTE):
        for x, y, look in arrangement.piles[pile].cards[:-1]:
            if look.card is not None:
                sprites.side_pip(theme, look.card, look.tone).paste(canvas, x + 6, y + FULL_STEP + 2)


def _draw_stock_count(canvas: Image.Image, theme: Theme, scene: Scene, arrangement: Arrangement) -> None:
    for pile in scene.game.piles_of(Kind.STOCK):
        spread = arrangement.piles[pile]
        x, y = spread.top
        middle, left = x + WIDTH / 2, scene.game.deals_left(scene.view) or 0
        if left and not spread.cards:
            sprites.turn_over(theme).centre(canvas, middle, y + spread.shows / 2)
        elif scene.status is not Status.WON:
            # The count lies on a card's back, and beside a face.
            on_back, by_face = (spread.shows / 2 + 1, -16) if spread.in_tray else (HEIGHT - 13, HEIGHT + 20)
            down = by_face if scene.view.piles[pile].cards else on_back
            sprites.counter(theme, left, scene.language).centre(canvas, middle, y + down)


def _draw_ending(canvas: Image.Image, theme: Theme, scene: Scene, arrangement: Arrangement) -> None:
    middle, floor = canvas.width / 2, arrangement.floor
    if scene.status is Status.WON:
        suits = tuple(sorted({suit(card) for card in scene.game.deck}))
        top = 0 if scene.game.piles_of(Kind.COLUMN) else max(0, floor - WIN_HEIGHT)
        sprites.win(theme, suits, floor - top, scene.language).centre(canvas, middle, (top + floor) / 2)
    elif scene.status is Status.LOST:
        # The plaque goes only where it hides no card; the grey table and the bar always tell.
        reach = (LOSS_SIZE[0] + WIDTH) / 2
        near = [pile for pile in arrangement.piles if abs(pile.x + WIDTH / 2 - middle) < reach]
        lowest = max((pile.top[1] + HEIGHT for pile in near if pile.cards and not pile.in_tray), default=0)
        if floor - lowest > LOSS_SIZE[1] + 8:
            sprites.loss(theme, scene.language).centre(canvas, middle, (lowest + floor) / 2)
