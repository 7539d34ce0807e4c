"""A costly moment's pages: the choice, where each way ends, and each stage of the better way."""

from typing import NamedTuple

from bot.core.controls import Button, Colour
from bot.core.taps import Action, UnknownButton, read_number
from bot.core.words.plans import stage_text
from bot.features.reviews.grading import FairReview
from bot.features.reviews.moment_words import end_lines, moment_lines
from patience.advice.stages import Stage, stages
from patience.advice.ways import Ways
from patience.marks import Marks, changes
from patience.messages import joined, msg, msg_in
from patience.state import DEAL, Move, View
from render.scene import Scene

BACK, _NEXT = msg_in("the moment before", "Back"), msg_in("the next moment", "Next")
_STEP = msg_in("a button that goes on to a plan's next stage", "Step")
_CHOICE, _PLAYED_END, _BETTER_END = "", "played", "better"
"""The pages, as a button's id names them. A stage goes by its number."""


class Screen(NamedTuple):
    scene: Scene
    text: str
    buttons: list[list[Button]]
    """In groups, each of which starts a row."""


def moment_screen(fair: FairReview, number: int, page: str) -> Screen:
    moment, start = fair.moment(number), fair.scene(fair.moment(number))
    ways, plan = fair.ways(moment), stages(start.game, start.view, moment.better)
    title = msg("**Moment {number} of {count}**", number=number, count=len(fair.moments))

    def leading_to(label: str, other: object) -> Button:
        return Button(label, fair.past.tap(Action.MOMENT, number, other), enabled=str(other) != page)

    pages = [leading_to(msg("Your way"), _PLAYED_END), leading_to(msg("Better way"), _BETTER_END)]
    if page == _CHOICE:
        scene, lines = start, moment_lines(fair.report, moment, ways)
    elif page in (_PLAYED_END, _BETTER_END):
        is_better = page == _BETTER_END
        scene, lines = _end(start, ways, is_better), end_lines(moment, ways, is_better)
    elif 1 <= (stage := read_number(page)) <= len(plan):
        scene, lines = _stage(start, plan, stage), [stage_text(plan, stage)]
        earlier, later = stage - 1 or _CHOICE, stage + 1 if plan[stage:] else _BETTER_END
        pages = [leading_to(msg("Step back"), earlier), leading_to(_STEP, later)._replace(colour=Colour.BLUE)]
    else:
        raise UnknownButton
    if plan[1:] and not page.isdigit():
        pages.append(leading_to(_STEP, 1))
    text = joined("\n", [joined(" · ", [title, lines[0]]), *lines[1:]])
    return Screen(scene, text, [pages, _between_moments(fair, number, page)])


def _between_moments(fair: FairReview, number: int, page: str) -> list[Button]:
    past = fair.past
    return [
        Button(BACK, past.tap(Action.MOMENT, number - 1 if page == _CHOICE else number)),
        Button(msg("Try again"), past.tap(Action.TRY_AGAIN, number), Colour.BLUE, not past.sealed_until),
        Button(_NEXT, past.tap(Action.MOMENT, number + 1), enabled=number < len(fair.moments)),
    ]


def _end(start: Scene, ways: Ways, is_better: bool) -> Scene:
    """The cards that lie elsewhere at the other end are marked."""
    way, other = (ways.better, ways.played) if is_better else (ways.played, ways.better)
    return _after(start, way.end, way.line, Marks(changes(other.end, way.end).moved))


def _stage(start: Scene, plan: list[Stage], number: int) -> Scene:
    stage, earlier = plan[number - 1], tuple(move for each in plan[: number - 1] for move in each.moves)
    return _after(start, stage.steps[0].view, earlier, Marks()).showing(stage)


def _after(start: Scene, view: View, line: tuple[Move, ...], marks: Marks) -> Scene:
    moves = sum(move != DEAL for move in line)
    score = start.score - moves + start.game.points(view) - start.game.points(start.view)
    return Scene(start.game, view, score=score, moves=start.moves + moves, marks=marks)
