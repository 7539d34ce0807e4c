"""A moment's reasons, and the habit that they show."""

from collections.abc import Sequence

from patience.advice.claims import Claim, Measure, decisive
from patience.advice.grades import Habit, Moment
from patience.advice.ways import Ways
from patience.state import DEAL

_HABITS = {
    Measure.WIN: Habit.MISSED_RUN,
    Measure.RUNS: Habit.MISSED_RUN,
    Measure.NEXT_RUN: Habit.MISSED_RUN,
    Measure.TURN: Habit.MISSED_TURN,
    Measure.NEXT_TURN: Habit.FEW_TURNS,
    Measure.LATER_TURNS: Habit.FEW_TURNS,
    Measure.READY: Habit.FEW_TURNS,
    Measure.KEPT_RUN: Habit.FEW_PLACES,
    Measure.SORTED: Habit.FAR_FROM_A_SPACE,
    Measure.NEXT_LINKS: Habit.OUT_OF_SUIT,
    Measure.SPACES: Habit.WASTED_SPACE,
    Measure.NEAREST: Habit.FAR_FROM_A_SPACE,
    Measure.NEXT_SPACE: Habit.FAR_FROM_A_SPACE,
    Measure.LINKS: Habit.OUT_OF_SUIT,
    Measure.BREAKS: Habit.OUT_OF_ORDER,
    Measure.WELCOME: Habit.FEW_PLACES,
}
_EFFECTS = (Measure.NEXT_TURN, Measure.LATER_TURNS)
"""Nearly any slip ends in fewer turned cards, so another of its claims says better what to change."""


def explained(moment: Moment, ways: Ways, sampled: Sequence[Claim] = ()) -> Moment:
    reasons = decisive(ways, sampled)
    return moment._replace(reasons=reasons, habit=_habit(ways, reasons))


def _habit(ways: Ways, reasons: tuple[Claim, ...]) -> Habit:
    if not reasons:
        return Habit.OTHER
    measures = [claim.measure for claim in reasons]
    if ways.played.line == (DEAL,) or (ways.played.deals and Measure.TURN in measures):
        return Habit.EARLY_DEAL
    return _HABITS[next((each for each in measures if each not in _EFFECTS), measures[0])]
