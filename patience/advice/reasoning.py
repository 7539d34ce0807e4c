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
    Measure.TURN: Habit.FEW_TURNS,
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


def explained(moment: Moment, ways: Ways, sampled: Sequence[Claim] = ()) -> Moment:
    reasons = decisive(ways, sampled)
    return moment._replace(reasons=reasons, habit=_habit(ways, reasons))


def _habit(ways: Ways, reasons: tuple[Claim, ...]) -> Habit:
    """A claim that can be seen on the table goes first, as that is what a player can change."""
    if not reasons:
        return Habit.OTHER
    measures = [claim.measure for claim in sorted(reasons, key=lambda claim: claim.is_sampled)]
    if ways.played.line == (DEAL,) or (ways.played.deals and Measure.TURN in measures):
        return Habit.EARLY_DEAL
    return _HABITS[measures[0]]
