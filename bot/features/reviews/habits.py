"""What a player's reviews add up to."""

import math
from collections.abc import Sequence
from statistics import fmean, variance
from typing import NamedTuple

from data.queries.reviews import Reviewed
from patience.advice.grades import MISTAKE, Habit

GAMES_KEPT_IN_VIEW = 30
_FEWEST_GAMES = 3
_CLEAR_LEAD = 1.25
_FEWEST_FOR_A_TREND, _LEAST_CHANGE = 4, 5


class CostlyHabit(NamedTuple):
    habit: Habit
    cost: float
    """In an average game."""
    games: int
    """In how many it showed."""


class Trend(NamedTuple):
    """The mean accuracy of the earlier half of some games, and of the later half."""

    earlier: float
    later: float
    is_clear: bool
    """The change is more than the games' own scatter would explain."""


def costliest_habit(reviewed: Sequence[Reviewed]) -> CostlyHabit | None:
    """Only one that comes back game after game, costs a mistake's worth in each, and leads the others."""
    if not reviewed:
        return None
    habits = [
        CostlyHabit(
            habit,
            fmean(each.costs.get(habit, 0) for each in reviewed),
            sum(habit in each.costs for each in reviewed),
        )
        for habit in Habit
        if habit is not Habit.OTHER
    ]
    worst, second, *_ = sorted(habits, key=lambda each: -each.cost)
    borne_out = worst.games >= _FEWEST_GAMES and worst.cost >= max(MISTAKE, _CLEAR_LEAD * second.cost)
    return worst if borne_out else None


def trend(reviewed: Sequence[Reviewed]) -> Trend | None:
    """`reviewed` has the oldest game first."""
    if len(reviewed) < _FEWEST_FOR_A_TREND:
        return None
    marks, half = [each.accuracy for each in reviewed], len(reviewed) // 2
    earlier, later = marks[:half], marks[half:]
    error = math.sqrt(variance(earlier) / len(earlier) + variance(later) / len(later))
    return Trend(
        fmean(earlier), fmean(later), abs(fmean(later) - fmean(earlier)) >= max(_LEAST_CHANGE, 2 * error)
    )
