"""A server's players and games, day by day, as a PNG."""

from collections.abc import Mapping, Sequence
from datetime import date

from PIL import Image

from patience.messages import Language, dated, msg, number
from render.art.pen import Colour, fitting
from render.charts import MARGIN, MUTED, TRACK, WIDTH, Say, stacked, strip
from render.themes import GOLD, HINT

_LEFT, _RIGHT, _TOP, _FOOT = 140, WIDTH - MARGIN, 90, 250
_MONDAY = 0


def render_activity(counts: Mapping[date, tuple[int, int]], language: Language) -> bytes:
    """`counts` has the players and the games of consecutive days."""
    players, games = zip(*counts.values(), strict=True)
    charts = (msg("Players"), players, GOLD), (msg("Games"), games, HINT)
    return stacked([_bars(*chart, list(counts), language.say) for chart in charts])


def _bars(title: str, values: Sequence[int], colour: Colour, days: Sequence[date], say: Say) -> Image.Image:
    pen, top, pitch = strip(_FOOT + 48), max(*values, 1), (_RIGHT - _LEFT) / len(days)
    pen.text((MARGIN, 56), say(title), fitting(say(title), 40, WIDTH / 2), colour, "ls")
    for value, y in ((top, _TOP), (0, _FOOT)):
        pen.line([(_LEFT, y), (_RIGHT, y)], TRACK, 2)
        label = say(number(value))
        pen.text((_LEFT - 14, y + 10), label, fitting(label, 28, _LEFT - MARGIN), MUTED, "rs")
    for at, (day, value) in enumerate(zip(days, values, strict=True)):
        x = _LEFT + at * pitch
        if value:
            pen.panel((x + 2, _FOOT - max(4, (_FOOT - _TOP) * value / top), x + pitch - 2, _FOOT), 2, colour)
        if day.weekday() == _MONDAY:
            name = say(dated(day, "MMMd", "%d %b"))
            pen.text((min(x + pitch / 2, WIDTH - 60), _FOOT + 36), name, fitting(name, 26, 110), MUTED)
    return pen.image()
