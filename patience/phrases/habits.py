"""Each habit's name, and what to do instead."""

from collections.abc import Sequence

from patience.advice import measures
from patience.advice.grades import Habit
from patience.advice.steps import Step
from patience.advice.ways import Ways
from patience.messages import msg

HABITS = {
    Habit.EARLY_DEAL: msg("dealing too early"),
    Habit.WASTED_SPACE: msg("going without a space"),
    Habit.FAR_FROM_A_SPACE: msg("not working towards a space"),
    Habit.OUT_OF_SUIT: msg("not joining cards in suit"),
    Habit.OUT_OF_ORDER: msg("leaving cards out of order"),
    Habit.FEW_PLACES: msg("leaving a new card few places"),
    Habit.FEW_TURNS: msg("blocking a second hidden card"),
    Habit.MISSED_RUN: msg("missing a run"),
    Habit.MISSED_TURN: msg("missing a way to turn a card"),
}
_LESSONS = {
    Habit.EARLY_DEAL: msg(
        "Before you deal, make the moves that put cards in order: the deal covers them all."
    ),
    Habit.WASTED_SPACE: msg("Win a space, or keep it free, before you turn a card: it can take any card."),
    Habit.FAR_FROM_A_SPACE: msg("Clear the column that is nearest to empty, and put nothing more on it."),
    Habit.OUT_OF_SUIT: msg("Join what you can in suit first: such cards move as one."),
    Habit.OUT_OF_ORDER: msg("First move cards off those that they don't follow."),
    Habit.FEW_PLACES: msg("Before you turn a card, leave as many different ranks uncovered as you can."),
    Habit.FEW_TURNS: msg("Plan the second hidden card too: keep free the place that its column needs."),
    Habit.MISSED_RUN: msg("When a suit's 13 ranks are nearly all in sight, gather them first."),
    Habit.MISSED_TURN: msg("Before you tidy up, look for a way to a hidden card: tidying can close it."),
}


def lesson(habit: Habit, ways: Ways, gist: Sequence[Step]) -> str:
    """For a deal that came before a card was turned, it depends on what there was to see."""
    if habit is not Habit.EARLY_DEAL or ways.better.turns is None:
        return _LESSONS.get(habit, "")
    if len(gist) == 1:
        return msg("Before you deal, check each column for a move that turns a card.")
    if any(measures.spaces(ways.game, step.view) for step in gist):
        return msg("Before you deal, look for a space: it frees cards that seem stuck.")
    return msg("Before you deal, find where the cards on a hidden one could go, and uncover that place.")
