"""A whole review in words, and what a player's reviews add up to. A point is a hundredth of a win."""

from collections.abc import Sequence
from statistics import fmean

from bot.features.reviews.habits import costliest_habit, trend
from data.queries.reviews import Reviewed
from patience.advice.grades import FEWEST_DECISIONS, MISTAKE, STROKE_OF_LUCK, Habit, Report
from patience.messages import joined, msg, percent, plural
from patience.phrases.habits import HABITS
from patience.state import DEAL

JUDGED_FAIRLY = msg("Judged only on what you could see. A point is 1% of the coach's chance to win.")
_STILL_OPEN = 0.15
_SPARKS = 50
_LUCK = (
    (0.6, msg("very lucky cards")),
    (0.15, msg("lucky cards")),
    (-0.15, msg("ordinary cards")),
    (-0.4, msg("unlucky cards")),
)
"""Each from the least that the cards must have added to the chance. A win needs some luck."""


def points(share: float) -> int:
    return round(100 * share)


def move_number(report: Report, played: int) -> int:
    """As the board counts them: a deal is no move, and goes by the move after it."""
    return 1 + sum(grade.move != DEAL for grade in report.grades[:played])


def summary(report: Report, won: bool, however_short: bool = False) -> list[str]:
    """What decided the game, and then its figures. A short game has an accuracy only if that is asked for."""
    accuracy = msg("**Accuracy {accuracy}**", accuracy=percent(report.accuracy / 100, 0))
    if not (report.has_accuracy or however_short):
        accuracy = msg("Under {count} decisions, so no grade", count=FEWEST_DECISIONS)
    mistakes = plural("{n} mistake", "{n} mistakes", sum(moment.cost >= MISTAKE for moment in report.moments))
    luck = next((words for least, words in _LUCK if report.luck >= least), msg("very unlucky cards"))
    return [what_decided(report, won), joined(" · ", [accuracy, mistakes, luck])]


def what_decided(report: Report, won: bool) -> str:
    if not report.grades:
        return msg("No move was played.")
    if won:
        return _of_a_win(report)
    if report.last_chance >= max(_STILL_OPEN, report.cost):
        return msg(
            "The game was still open where you stopped: the coach's chance from there is {chance}.",
            chance=percent(report.last_chance, 0),
        )
    if report.cost < -report.luck:
        return _of_bad_luck(report)
    if not report.moments:
        return msg("It slipped away in many small choices, none of them costly.")
    return _of_costly_choices(report)


def _of_costly_choices(report: Report) -> str:
    worst = report.moments[0]
    move, named = (
        move_number(report, worst.played),
        [each.habit for each in report.moments if each.habit in HABITS],
    )
    habit = max(named, key=report.cost_of, default=Habit.OTHER)
    times, cost = named.count(habit), report.cost_of(habit)
    if times > 1 and cost >= max(report.cost / 3, 1.25 * worst.cost):
        return plural(
            "One habit decided it: {habit}, {n} time.",
            "One habit decided it: {habit}, {n} times.",
            times,
            habit=HABITS[habit],
        )
    if 2 * worst.cost >= report.cost and worst.habit in HABITS:
        return msg("One choice decided it: {habit}, at move {move}.", habit=HABITS[worst.habit], move=move)
    if 2 * worst.cost >= report.cost:
        return msg("One choice decided it, at move {move}.", move=move)
    if habit in HABITS:
        return msg("It slipped away choice by choice, and most of all by {habit}.", habit=HABITS[habit])
    return msg("It slipped away choice by choice, and most of all at move {move}.", move=move)


def _of_a_win(report: Report) -> str:
    if report.moments and report.cost >= 4 * MISTAKE:
        worst = move_number(report, report.moments[0].played)
        return msg("Kind cards made up for costly choices, the worst of them at move {move}.", move=worst)
    played, best = max(enumerate(report.grades), key=lambda each: each[1].luck)
    if best.luck < STROKE_OF_LUCK:
        return msg("Steady play decided it: you gave up little, and needed no stroke of luck.")
    if best.move == DEAL:
        return plural(
            "You gave up little, and deal {deal} turned the game, adding {n} point.",
            "You gave up little, and deal {deal} turned the game, adding {n} points.",
            points(best.luck),
            deal=_deal_number(report, played),
        )
    return plural(
        "You gave up little, and the card turned by move {move} added {n} point.",
        "You gave up little, and the card turned by move {move} added {n} points.",
        points(best.luck),
        move=move_number(report, played),
    )


def _of_bad_luck(report: Report) -> str:
    played, worst = min(enumerate(report.grades), key=lambda each: each[1].luck)
    if worst.move == DEAL and -worst.luck >= STROKE_OF_LUCK:
        return plural(
            "The cards decided it: deal {deal} alone took away {n} point.",
            "The cards decided it: deal {deal} alone took away {n} points.",
            points(-worst.luck),
            deal=_deal_number(report, played),
        )
    return msg("The cards decided it: they took away more than your choices did.")


def _deal_number(report: Report, played: int) -> int:
    return sum(grade.move == DEAL for grade in report.grades[: played + 1])


def chart_text(report: Report) -> str:
    """For those who can't see the picture."""
    dealt = [
        chance for grade, chance in zip(report.grades, report.chances[1:], strict=True) if grade.move == DEAL
    ]
    chances = [percent(chance, 0) for chance in (report.chances[0], *dealt, report.last_chance)]
    return msg(
        "The coach's chance at the start, after each deal, and at the end: {chances}.",
        chances=joined(", ", chances),
    )


def sparkline(report: Report) -> str:
    """The chart, for a terminal."""
    chances = report.chances
    shown = (chances[i * (len(chances) - 1) // (_SPARKS - 1)] for i in range(_SPARKS))
    return "".join("▁▂▃▄▅▆▇█"[min(7, int(8 * chance))] for chance in shown)


def accuracy_lines(reviewed: Sequence[Reviewed]) -> list[str]:
    """For /stats. `reviewed` has the oldest game first."""
    if not reviewed:
        return []
    mean = plural(
        "**Accuracy**: {mean} in {n} reviewed game",
        "**Accuracy**: {mean} in {n} reviewed games",
        len(reviewed),
        mean=percent(fmean(each.accuracy for each in reviewed) / 100, 0),
    )
    lines: list[str] = [joined(" · ", [mean, _trend_text(reviewed)])]
    if worst := costliest_habit(reviewed):
        lines.append(
            plural(
                "**Costliest habit**: {habit}. It costs you {n} point of win chance a game.",
                "**Costliest habit**: {habit}. It costs you {n} points of win chance a game.",
                points(worst.cost),
                habit=HABITS[worst.habit],
            )
        )
    return lines


def _trend_text(reviewed: Sequence[Reviewed]) -> str:
    if not (found := trend(reviewed)):
        return ""
    if not found.is_clear:
        return msg("no clear rise or fall")
    halves = {"earlier": percent(found.earlier / 100, 0), "later": percent(found.later / 100, 0)}
    if found.later > found.earlier:
        return msg("rising, from {earlier} to {later}", **halves)
    return msg("falling, from {earlier} to {later}", **halves)
