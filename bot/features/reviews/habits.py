"""What a player's reviews add up to."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from data.queries.reviews import HABITS, Reviewed
from patience.advice.grades import MISTAKE, Habit

GAMES_KEPT_IN_VIEW = 30
_FEWEST_GAMES = 3
_CLEAR_LEAD = 1.25


class CostlyHabit(NamedTuple):
    habit: Habit
    cost: float
    """In an average game."""
    games: int
    """In how many it showed."""


def costliest_habit(reviewed: Sequence[Reviewed]) -> CostlyHabit | None:
    """Only one that comes back game after game, costs a mistake's worth in each, and leads the others."""
    if not reviewed:
        return None
    habits = [
        CostlyHabit(
            habit,
            fmean(each.costs[habit] for each in reviewed),
            sum(each.costs[habit] > 0 for each in reviewed),
        )
        for habit in HABITS
    ]
    worst, second, *_ = sorted(habits, key=lambda each: -each.cost)
    borne_out = worst.games >= _FEWEST_GAMES and worst.cost >= max(MISTAKE, _CLEAR_LEAD * second.cost)
    return worst if borne_out else None
