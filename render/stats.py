"""A player's statistics as a PNG: win rates beside those of others, and a calendar of dailies."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from PIL import Image

from patience.messages import Language, msg, percent
from render.art.pen import Colour, Pen, Point, fitting, font
from render.calendar import calendar_strips
from render.chances import accuracy_strips
from render.charts import GROUND, HEADING, MARGIN, MUTED, TRACK, WIDTH, Say, stacked, strip
from render.themes import CREAM, GOLD, HINT

_ROW = 72
_RATE_COLUMN = 140


class RateRow(NamedTuple):
    title: str
    won: int
    played: int
    server_rate: float | None
    """From 0 to 1, like `people_rate`."""
    people_rate: float | None


class _Column(NamedTuple):
    name: str
    colour: Colour
    rate: Callable[[RateRow], float | None]
    mark: Callable[[Pen, Point], None] | None = None
    """Its shape on the player's bar."""


def render_stats(
    rates: Sequence[RateRow],
    calendar: Mapping[date, bool],
    today: date,
    language: Language,
    late: Mapping[date, bool] | None = None,
    full_months: Sequence[date] = (),
    accuracies: Sequence[float] = (),
    is_own: bool = True,
) -> bytes:
    columns = [column for column in _COLUMNS if any(column.rate(row) is not None for row in rates)]
    if columns and columns[0] is not _COLUMNS[0]:
        columns.insert(0, _COLUMNS[0])  # or another's rate, standing alone, reads as the player's
    if columns and not is_own:
        columns[0] = columns[0]._replace(name=msg("Player"))
    say = language.say
    strips = [_rates_heading(columns, say), *(_rate(row, columns, say) for row in rates)]
    strips += accuracy_strips(accuracies, say)
    return stacked([*strips, *calendar_strips(calendar, late or {}, full_months, today, say)])


def _right_edges(columns: Sequence[_Column]) -> Iterator[tuple[int, _Column]]:
    return ((WIDTH - MARGIN - i * _RATE_COLUMN, column) for i, column in enumerate(reversed(columns)))


def _rates_heading(columns: Sequence[_Column], say: Say) -> Image.Image:
    pen = strip(HEADING)
    title, note, half = say(msg("Win rate")), say(msg("No finished games yet")), WIDTH / 2 - MARGIN - 16
    pen.text((MARGIN, 56), title, fitting(title, 40, half), GOLD, "ls")
    if not columns:
        pen.text((WIDTH - MARGIN, 56), note, fitting(note, 30, half), MUTED, "rs")
    for x, column in _right_edges(columns):
        size = fitting(say(column.name), 28, _RATE_COLUMN - 40)
        pen.text((x, 56), say(column.name), size, column.colour, "rs")
        if column.mark:
            column.mark(pen, (x - font(size).getlength(say(column.name)) - 18, 46))
    return pen.image()


def _rate(row: RateRow, columns: Sequence[_Column], say: Say) -> Image.Image:
    pen, length = strip(_ROW), WIDTH - 2 * MARGIN
    size = fitting(say(row.title), 32, length - len(columns) * _RATE_COLUMN - 110)
    pen.text((MARGIN, 34), say(row.title), size, CREAM, "ls")
    record = say(msg("{won} of {played}", won=row.won, played=row.played))
    x = MARGIN + font(size).getlength(say(row.title)) + 18
    room = WIDTH - MARGIN - len(columns) * _RATE_COLUMN + 30 - x
    pen.text((x, 34), record, max(12, fitting(record, 28, room)), MUTED, "ls")
    pen.panel((MARGIN, 48, MARGIN + length, 62), 5, TRACK)
    if own := _own_rate(row):
        pen.panel((MARGIN, 48, MARGIN + max(12, length * own), 62), 5, GOLD)
    for x, column in _right_edges(columns):
        rate = column.rate(row)
        pen.text((x, 34), say(_percent(rate)), 32, column.colour, "rs")
        if column.mark and rate is not None:
            column.mark(pen, (MARGIN + length * rate, 55))
    return pen.image()


def _own_rate(row: RateRow) -> float | None:
    return row.won / row.played if row.played else None


def _percent(rate: float | None) -> str:
    if rate is None:
        return "–"
    return percent(rate if rate in (0, 1) else min(max(rate, 0.001), 0.999))


def _server_mark(pen: Pen, centre: Point) -> None:
    x, y = centre
    pen.shape([(x - 13, y - 11), (x + 13, y - 11), (x, y + 12)], HINT, GROUND, 2.5)


def _world_mark(pen: Pen, centre: Point) -> None:
    pen.disc(centre, 13, CREAM, GROUND, 2.5)


_COLUMNS = (
    _Column(msg("You"), GOLD, _own_rate),
    _Column(msg("Server"), HINT, lambda row: row.server_rate, _server_mark),
    _Column(msg("World"), CREAM, lambda row: row.people_rate, _world_mark),
)
