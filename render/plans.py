"""A whole plan, as numbered arrows in lanes below the columns, where they cover no card."""

from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image, ImageDraw

from patience.cards import Card
from patience.messages import msg
from patience.places import Kind
from patience.state import DEAL, Move
from render import sprites
from render.arrangement import Arrangement
from render.art.cards import FULL_STEP, HEIGHT, WIDTH
from render.art.pointers import STEP_RADIUS
from render.scene import Scene
from render.themes import HINT, Theme, Tone

_LANE, _CLEARANCE = 42, 12
_HEAD, _SHAFT = 13, 3


class Arrow(NamedTuple):
    number: int
    move: Move
    lane: int
    card: Card | None
    """The highest of those that move. None for a deal."""


def arrows(scene: Scene) -> Iterator[Arrow]:
    """Each lies below every earlier one that it would cross, so a column is read from the top down."""
    view, columns = scene.view, scene.game.piles_of(Kind.COLUMN)
    lanes_used = dict.fromkeys(columns, 0)
    for number, move in enumerate(scene.plan, 1):
        span = columns if move == DEAL else range(min(move[:2]), max(move[:2]) + 1)
        lane = max(lanes_used[column] for column in span)
        lanes_used |= dict.fromkeys(span, lane + 1)
        yield Arrow(number, move, lane, None if move == DEAL else view.piles[move.source].cards[-move.size])
        if move != DEAL:
            view, _ = scene.game.foresee(view, move)


def room_for_plan(scene: Scene) -> int:
    return _CLEARANCE + _LANE * (1 + max(arrow.lane for arrow in arrows(scene))) if scene.plan else 0


def draw_plan(canvas: Image.Image, theme: Theme, scene: Scene, arrangement: Arrangement) -> None:
    if not scene.plan:
        return
    pen, first, piles = ImageDraw.Draw(canvas), _first_lane(scene, arrangement), arrangement.piles
    placed = [(arrow, first + _LANE * arrow.lane) for arrow in arrows(scene)]
    for arrow, y in placed:
        for column in arrow.move[:2] if arrow.card is not None else ():
            x, top = piles[column].top
            guide = (x + WIDTH // 2 - 1, top + HEIGHT + _CLEARANCE // 2, x + WIDTH // 2 + 1, y)
            pen.rectangle(guide, sprites.solid(theme, theme.chalk))
    for arrow, y in placed:
        if arrow.card is None:
            end = canvas.width // 2 - WIDTH // 2
            word = sprites.words(theme, scene.language.say(msg("Deal")), 30, HINT, theme.felt)
            word.paste(canvas, end + STEP_RADIUS + 10, y - word.pixels.height // 2)
        else:
            start, end = (piles[column].x + WIDTH // 2 for column in arrow.move[:2])
            _draw_arrow(pen, sprites.solid(theme, HINT), start, end, y)
            sprites.index(theme, arrow.card, Tone.HINTED, FULL_STEP).centre(canvas, start, y)
        sprites.step_number(theme, arrow.number).centre(canvas, end, y)


def _draw_arrow(pen: ImageDraw.ImageDraw, ink: int, start: int, end: int, y: int) -> None:
    way = 1 if end > start else -1
    tip = end - way * STEP_RADIUS
    neck = tip - way * (_HEAD + 4)
    pen.rectangle((min(start, neck), y - _SHAFT, max(start, neck), y + _SHAFT), ink)
    pen.polygon([(tip, y), (neck, y - _HEAD), (neck, y + _HEAD)], ink)


def _first_lane(scene: Scene, arrangement: Arrangement) -> int:
    lowest = max(arrangement.piles[column].top[1] for column in scene.game.piles_of(Kind.COLUMN))
    return lowest + HEIGHT + _CLEARANCE + _LANE // 2
