"""A plan's first steps, as numbered arrows in lanes below the columns."""

from itertools import islice
from typing import NamedTuple

from PIL import Image, ImageDraw

from patience.advice.stages import MOST_STEPS
from patience.advice.steps import Step, steps
from patience.messages import msg
from patience.places import Kind
from patience.state import DEAL, Swap
from render import sprites
from render.arrangement import Arrangement, Spread
from render.art.cards import FULL_STEP, HEIGHT, WIDTH
from render.art.pointers import STEP_RADIUS
from render.frame import BAR_HEIGHT
from render.layouts import PITCH
from render.scene import Scene
from render.themes import HINT, Theme, Tone

_LANE, _CLEARANCE = 40, 10
_HEAD, _SHAFT = 13, 3
ROOM_FOR_ARROWS = _CLEARANCE + MOST_STEPS * _LANE


class Arrow(NamedTuple):
    number: int
    step: Step
    start: int
    end: int
    y: int


def arrows(scene: Scene, arrangement: Arrangement) -> list[Arrow]:
    """Each has a lane of its own, so that they read from the top down. A table without columns has none."""
    piles, columns = arrangement.piles, scene.game.piles_of(Kind.COLUMN)
    shown = list(islice(steps(scene.game, scene.view, scene.plan), MOST_STEPS if columns else 0))
    if not shown:
        return []
    natural = max(piles[column].top[1] for column in columns) + HEIGHT + _CLEARANCE
    # Short of felt, the lanes cover a tray that is only for show, then the lowest figures, never an index.
    plays_from_tray = scene.game.piles_of(Kind.WASTE) or scene.game.piles_of(Kind.CELL)
    foot, room = arrangement.height - BAR_HEIGHT, _LANE * len(shown)
    below_indexes = natural - _CLEARANCE - HEIGHT + FULL_STEP + 2
    top = min(natural, foot - room, max(below_indexes, arrangement.floor - room) if plays_from_tray else foot)
    return [
        Arrow(number, step, *_span(step, arrangement), top + _LANE * number - _LANE // 2)
        for number, step in enumerate(shown, 1)
    ]


def draw_plan(canvas: Image.Image, theme: Theme, scene: Scene, arrangement: Arrangement) -> None:
    pen, placed = ImageDraw.Draw(canvas), arrows(scene, arrangement)
    for arrow in placed:
        for pile in arrow.step.action[:2] if arrow.step.action != DEAL else ():
            _draw_guide(pen, sprites.solid(theme, theme.chalk), arrangement.piles[pile], arrow.y)
    for number, (view, action, moves), start, end, y in placed:
        if action == DEAL:
            times = f" ×{len(moves)}" if moves[1:] else ""
            word = sprites.words(theme, scene.language.say(msg("Deal")) + times, 30, HINT, theme.felt)
            left, half = end + STEP_RADIUS + 10, _LANE // 2 - 2
            pen.rectangle(
                (end, y - half, left + word.pixels.width + 8, y + half), sprites.solid(theme, theme.felt)
            )
            word.paste(canvas, left, y - word.pixels.height // 2)
        else:
            way = 1 if end > start else -1
            _draw_arrow(pen, theme, start, end - way * STEP_RADIUS, y)
            if isinstance(action, Swap):
                _draw_arrow(pen, theme, end, start + way * (WIDTH // 2), y)
            card = view.piles[action.source].cards[-action.size]
            frame = (start - WIDTH // 2, y - _LANE // 2 + 1, start + WIDTH // 2, y + _LANE // 2 - 1)
            pen.rounded_rectangle(frame, 8, sprites.solid(theme, HINT), sprites.solid(theme, theme.shade))
            sprites.index(theme, card, Tone.HINTED, FULL_STEP).centre(canvas, start, y)
        sprites.step_number(theme, number).centre(canvas, end, y)


def _span(step: Step, arrangement: Arrangement) -> tuple[int, int]:
    """Where its arrow starts and ends. Between a column and a pile just below it, it starts to one side."""
    middle = arrangement.layout.width // 2
    if step.action == DEAL:
        return middle - WIDTH, middle - WIDTH
    start, end = (arrangement.piles[pile].top[0] + WIDTH // 2 for pile in step.action[:2])
    if abs(end - start) < PITCH:
        start = end + (PITCH if (start, middle) > (end, end) else -PITCH)
    return start, end


def _draw_guide(pen: ImageDraw.ImageDraw, ink: int, pile: Spread, y: int) -> None:
    """A thin line from a pile to a lane."""
    x, top = pile.top[0] + WIDTH // 2, pile.top[1]
    upper, lower = (y, top) if pile.in_tray else (top + HEIGHT + _CLEARANCE // 2, y)
    if upper < lower:
        pen.rectangle((x - 1, upper, x + 1, lower), ink)


def _draw_arrow(pen: ImageDraw.ImageDraw, theme: Theme, start: int, tip: int, y: int) -> None:
    """Its dark edge makes it stand out where it crosses a card."""
    neck = tip - (_HEAD + 4 if tip > start else -_HEAD - 4)
    upper = [(start, y - _SHAFT), (neck, y - _SHAFT), (neck, y - _HEAD)]
    shape = [*upper, (tip, y), *((x, 2 * y - top) for x, top in reversed(upper))]
    pen.line(shape, sprites.solid(theme, theme.shade), 7)
    pen.polygon(shape, sprites.solid(theme, HINT))
