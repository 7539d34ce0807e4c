"""Charts of a review: the chance of a win through one game, and accuracy from game to game."""

from collections.abc import Callable, Sequence

from PIL import Image

from patience.advice.grades import MISTAKE as COSTLY
from patience.advice.grades import MOMENTS, STROKE_OF_LUCK, Report
from patience.messages import Language, msg, percent
from patience.state import DEAL
from render.art.ornaments import star
from render.art.pen import Pen, Point, fitting, font, mix
from render.charts import GROUND, HEADING, MARGIN, MUTED, TRACK, WIDTH, Say, stacked, strip
from render.themes import CREAM, GOLD, HINT, MISTAKE

_LEFT, _RIGHT, _TOP = MARGIN + 92, WIDTH - MARGIN - 12, 34
_CHANCE_FOOT, _ACCURACY_FOOT = 440, 200
_AREA = mix(GROUND, CREAM, 0.2)


def render_chances(report: Report, language: Language) -> bytes:
    say, pen, chances = language.say, strip(_CHANCE_FOOT + 56), report.chances

    def place(played: float, chance: float) -> Point:
        return _place(played / max(1, len(report.grades)), chance, _CHANCE_FOOT)

    line = [place(played, chance) for played, chance in enumerate(chances)]
    pen.shape([(_LEFT, _CHANCE_FOOT), *line, (line[-1][0], _CHANCE_FOOT)], _AREA)
    _grid(pen, _CHANCE_FOOT, say)
    last_label = 0.0
    for number, played in enumerate((i for i, grade in enumerate(report.grades) if grade.move == DEAL), 1):
        x = place(played + 0.5, 0)[0]
        pen.line([(x, _TOP), (x, _CHANCE_FOOT + 12)], MUTED, 2)
        if x - last_label > 34:
            _deal_mark(pen, (x, _CHANCE_FOOT + 32), str(number))
            last_label = x
    pen.line(line, CREAM, 6)
    for played, grade in enumerate(report.grades):
        if abs(grade.luck) >= STROKE_OF_LUCK:
            (_lucky_mark if grade.luck > 0 else _unlucky_mark)(pen, line[played + 1])
    numbered = report.shown_moments
    for moment in report.moments[MOMENTS:]:
        if moment.cost >= COSTLY:
            _mistake_mark(pen, line[moment.played])
    for number, moment in enumerate(numbered, 1):
        _mistake_mark(pen, line[moment.played], str(number))
    return stacked([_heading(say(msg("The coach's chance"))), pen.image(), _legend(say)])


def accuracy_strips(accuracies: Sequence[float], say: Say) -> list[Image.Image]:
    """For /stats. One game makes no line."""
    if len(accuracies) < 2:
        return []
    pen = strip(_ACCURACY_FOOT + 24)
    _grid(pen, _ACCURACY_FOOT, say)
    line = [
        _place(i / (len(accuracies) - 1), mark / 100, _ACCURACY_FOOT) for i, mark in enumerate(accuracies)
    ]
    pen.line(line, GOLD, 5)
    for point in line:
        pen.disc(point, 10, GOLD, GROUND, 2)
    return [_heading(say(msg("Accuracy, game by game"))), pen.image()]


def _place(along: float, share: float, foot: int) -> Point:
    return _LEFT + (_RIGHT - _LEFT) * along, foot - (foot - _TOP) * share


def _heading(title: str) -> Image.Image:
    pen = strip(HEADING)
    pen.text((MARGIN, 56), title, fitting(title, 40, WIDTH - 2 * MARGIN), GOLD, "ls")
    return pen.image()


def _grid(pen: Pen, foot: int, say: Say) -> None:
    for share in (0, 0.5, 1):
        y = _place(0, share, foot)[1]
        pen.line([(_LEFT, y), (_RIGHT, y)], mix(TRACK, MUTED, 0.3), 2)
        pen.text((_LEFT - 20, y + 10), say(percent(share, 0)), 28, MUTED, "rs")


def _legend(say: Say) -> Image.Image:
    keys: list[tuple[Callable[[Pen, Point], None], str]] = [
        (_deal_mark, say(msg("a deal"))),
        (_mistake_mark, say(msg("costly choice"))),
        (_lucky_mark, say(msg("lucky"))),
        (_unlucky_mark, say(msg("unlucky"))),
    ]
    pen, x, gap = strip(60), float(MARGIN), 70
    size = fitting("".join(word for _, word in keys), 30, WIDTH - 2 * MARGIN - gap * len(keys) + 20)
    for mark, word in keys:
        mark(pen, (x + 18, 34))
        pen.text((x + 46, 44), word, size, CREAM, "ls")
        x += gap + font(size).getlength(word)
    return pen.image()


def _deal_mark(pen: Pen, centre: Point, number: str = "") -> None:
    x, y = centre
    pen.panel((x - 16, y - 21, x + 16, y + 21), 5, MUTED)
    pen.text((x, y + 11), number, 30, GROUND)


def _mistake_mark(pen: Pen, centre: Point, number: str = "") -> None:
    pen.disc(centre, 24 if number else 14, MISTAKE, GROUND, 3)
    pen.text((centre[0], centre[1] + 12), number, 34, GROUND)


def _lucky_mark(pen: Pen, centre: Point) -> None:
    pen.shape(star(centre, 23), GOLD, GROUND, 2.5)


def _unlucky_mark(pen: Pen, centre: Point) -> None:
    x, y = centre
    pen.shape([(x - 18, y - 14), (x + 18, y - 14), (x, y + 18)], HINT, GROUND, 2.5)
