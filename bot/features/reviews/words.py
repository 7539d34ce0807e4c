"""A fair review, in words. A point is a hundredth of a win."""

from collections.abc import Sequence
from statistics import fmean

from bot.core.words.plans import outcome
from bot.features.reviews.grading import SecondVerdict
from bot.features.reviews.habits import costliest_habit
from data.queries.reviews import Reviewed
from patience.advice.gains import Gains, gains
from patience.advice.grades import AS_GOOD, MISTAKE, SLIP, STROKE_OF_LUCK, Habit, Moment, Report
from patience.messages import joined, msg, percent, plural, wordless
from patience.rules import Game
from patience.state import DEAL, Move, View

JUDGED_FAIRLY = msg("Judged only on what you could see, in points of the coach's chance to win.")
_STILL_OPEN = 0.15
_RECENT, _SPARKS = 5, 50
_WHY = {
    Habit.EARLY_DEAL: msg("The deal came too early: it buried what could still be done."),
    Habit.WASTED_SPACE: msg("That wasted a space, and an empty column lets you sort the others."),
    Habit.OUT_OF_SUIT: msg("That built out of suit, and such cards can't move together."),
}
_HABITS = {
    Habit.EARLY_DEAL: msg("**Costliest habit**: dealing too early."),
    Habit.WASTED_SPACE: msg("**Costliest habit**: wasting a space."),
    Habit.OUT_OF_SUIT: msg("**Costliest habit**: building out of suit."),
}


def points(share: float) -> int:
    return round(100 * share)


def move_number(report: Report, played: int) -> int:
    """As the board counts them: a deal is no move, and goes by the move after it."""
    return 1 + sum(grade.move != DEAL for grade in report.grades[:played])


def summary(report: Report, won: bool) -> list[str]:
    luck, mistakes = points(report.luck), sum(moment.cost >= MISTAKE for moment in report.moments)
    signed = f"{luck:+}".replace("-", "−") if luck else "0"
    figures = [
        msg("**Accuracy {accuracy}**", accuracy=percent(report.accuracy / 100, 0)),
        plural("luck {signed} point", "luck {signed} points", abs(luck), signed=signed),
        plural("{n} mistake", "{n} mistakes", mistakes),
    ]
    return [joined(" · ", figures), what_decided(report, won)]


def what_decided(report: Report, won: bool) -> str:
    if not report.grades:
        return msg("No move was played.")
    if won:
        return _of_a_win(report)
    if report.last_chance >= _STILL_OPEN:
        return msg(
            "The game was still open where you stopped: the coach's chance from there is {chance}.",
            chance=percent(report.last_chance, 0),
        )
    if report.cost < -report.luck:
        return _of_bad_luck(report)
    if not report.moments:
        return msg("It slipped away in many small choices, none of them costly.")
    worst = report.moments[0]
    move = move_number(report, worst.played)
    if 2 * worst.cost < report.cost:
        return msg("It slipped away choice by choice, and most of all at move {move}.", move=move)
    return plural(
        "One choice decided it: move {move} gave up {n} point.",
        "One choice decided it: move {move} gave up {n} points.",
        points(worst.cost),
        move=move,
    )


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


def moment_lines(game: Game, view: View, report: Report, moment: Moment) -> list[str]:
    """`view` is the position in which the choice was made."""
    before = report.grades[moment.played].chance
    fall = {"before": percent(before, 0), "after": percent(max(0, before - moment.cost), 0)}
    played = [grade.move for grade in report.grades[moment.played : moment.until]]
    return [
        msg("Dealing here took the coach's chance from {before} to {after}.", **fall)
        if played[0] == DEAL
        else msg(
            "Move {move} took the coach's chance from {before} to {after}.",
            move=move_number(report, moment.played),
            **fall,
        ),
        joined(
            " ",
            [
                msg("**You played**: {move}.", move=game.describe(view, played[0])),
                _and_then(game, view, played),
            ],
        ),
        joined(
            " ",
            [
                msg("**Better**: {move}.", move=game.describe(view, moment.better[0])),
                _and_then(game, view, moment.better),
            ],
        ),
        _why(moment.habit, gains(game, view, played), gains(game, view, moment.better)),
    ]


def _why(habit: Habit, played: Gains, better: Gains) -> str:
    if habit in _WHY:
        return _WHY[habit]
    if better.runs > played.runs:
        return msg("A run could be completed, which takes 13 cards out of your way.")
    if better.turns is not None and played.turns is None:
        return msg("A card could still be turned, and after your moves none was.")
    if better.links > played.links:
        return msg("More cards could be put in order first, and cards in order move as one.")
    return msg("Over the cards that could come next, the coach's way leaves more to play with.")


def _and_then(game: Game, view: View, line: Sequence[Move]) -> str:
    if not (gained := outcome(game, view, line)):
        return ""
    if len(line) == 1:
        return wordless("({gains})", gains=gained)
    return plural(
        "With {n} more step: {gains}.", "With {n} more steps: {gains}.", len(line) - 1, gains=gained
    )


def verdict_line(verdict: SecondVerdict) -> str:
    if verdict.cost is None:
        return msg("The coach is too busy to judge that now. /board asks again.")
    if verdict.cost < AS_GOOD:
        return msg("✅ **As good as the coach's way.**")
    short = plural("That gives up {n} point.", "That gives up {n} points.", points(verdict.cost))
    how = msg("**Close, but not as good.**") if verdict.cost < SLIP else msg("❌ **Not as good.**")
    return joined(" ", [how, short, msg("Restart to try another way, or for a hint.")])


def accuracy_lines(reviewed: Sequence[Reviewed]) -> list[str]:
    """For /stats. `reviewed` has the oldest game first."""
    if not reviewed:
        return []
    mean = percent(fmean(each.accuracy for each in reviewed) / 100, 0)
    line = plural(
        "**Accuracy**: {mean} in {n} reviewed game",
        "**Accuracy**: {mean} in {n} reviewed games",
        len(reviewed),
        mean=mean,
    )
    recent = joined(" → ", [str(round(each.accuracy)) for each in reviewed[-_RECENT:]])
    lines: list[str] = [
        joined(" · ", [line, msg("lately {marks}", marks=recent) if len(reviewed) > 1 else ""])
    ]
    if worst := costliest_habit(reviewed):
        cost = plural(
            "It costs you {n} point of win chance a game.",
            "It costs you {n} points of win chance a game.",
            points(worst.cost),
        )
        lines.append(joined(" ", [_HABITS[worst.habit], cost]))
    return lines
