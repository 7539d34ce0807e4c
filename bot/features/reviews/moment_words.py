"""A costly moment in words: what was played, what was better, and why."""

from bot.core.words.plans import MOST_LISTED, steps_text
from bot.features.reviews.words import move_number, points
from patience.advice.claims import Claim, objection
from patience.advice.gist import gist, main_reasons
from patience.advice.grades import AS_GOOD, SLIP, Moment, Report
from patience.advice.steps import Step, steps
from patience.advice.ways import Way, Ways
from patience.messages import joined, msg, percent, plural, wordless
from patience.phrases.claims import objection_text, reasons_text
from patience.phrases.habits import lesson
from patience.state import DEAL

_PLAYED_STEPS = 5
_NO_REASON = msg(
    "No one count explains it. The coach rates the better way higher, over the cards that could come next."
)


def moment_lines(report: Report, moment: Moment, ways: Ways) -> list[str]:
    game, start = ways.game, ways.start
    shown = list(steps(game, start, gist(ways, moment.reasons)))
    tidying = len(list(steps(game, start, moment.better))) - len(shown)
    better = msg("**Better**: {move}.", move=_line_text(ways, shown, ways.better))
    more = plural(
        "The full plan has {n} more step of tidying.", "The full plan has {n} more steps of tidying.", tidying
    )
    advice = lesson(moment.habit, ways, shown)
    return [
        _price(report, moment),
        msg("**You played**: {move}.", move=_played(moment, ways)),
        joined(" ", [better, more if tidying > 0 else ""]),
        msg("**Why**: {reasons}", reasons=_why(main_reasons(ways, moment.reasons), ways)),
        msg("**Next time**: {lesson}", lesson=advice) if advice else "",
    ]


def end_lines(moment: Moment, ways: Ways, is_better: bool) -> list[str]:
    """Beside the position in which one of the ways ends."""
    way = ways.better if is_better else ways.played
    whose = msg("**Where the better way ends**") if is_better else msg("**Where your way ends**")
    return [
        joined(" · ", [whose, _ending(ways, way)]),
        msg("The ringed cards are where the two ways differ."),
        _why(moment.reasons, ways),
    ]


def verdict_line(verdict: Moment, ways: Ways) -> str:
    """On a second try."""
    if verdict.cost < AS_GOOD:
        return msg("✅ **As good as the coach's way.**")
    how = msg("**Close, but not as good.**") if verdict.cost < SLIP else msg("❌ **Not as good.**")
    price = plural("That gives up {n} point.", "That gives up {n} points.", points(verdict.cost))
    return joined(" ", [how, price, reasons_text(verdict.reasons[:1], ways) if verdict.reasons else ""])


def _price(report: Report, moment: Moment) -> str:
    grade = report.grades[moment.played]
    # The chance after is worked out from the rounded figures, so that the three agree.
    cost = points(moment.cost)
    before, after = (
        percent(points(grade.chance) / 100, 0),
        percent(max(0, points(grade.chance) - cost) / 100, 0),
    )
    if grade.move == DEAL:
        return msg(
            "Dealing here took the coach's chance from {before} to {after}.", before=before, after=after
        )
    move = move_number(report, moment.played)
    return msg(
        "Move {move} took the coach's chance from {before} to {after}.", move=move, before=before, after=after
    )


def _played(moment: Moment, ways: Ways) -> str:
    own = list(steps(ways.game, ways.start, ways.played.line[: moment.until - moment.played]))
    if moment.rest:
        ending = msg("finished here as the coach would")
        return wordless("{steps} ({ending})", steps=steps_text(ways.game, own, _PLAYED_STEPS), ending=ending)
    return _line_text(ways, own, ways.played, _PLAYED_STEPS)


def _line_text(ways: Ways, line: list[Step], way: Way, most: int = MOST_LISTED) -> str:
    text = steps_text(ways.game, line, most)
    ends_in_sight = way.deals and len(line) <= most
    return text if ends_in_sight else wordless("{steps} ({ending})", steps=text, ending=_ending(ways, way))


def _ending(ways: Ways, way: Way) -> str:
    if way.turns is not None:
        return msg("turning a card in column {name}", name=ways.game.places[way.turns].name)
    return msg("then dealing") if way.deals else msg("with no new card")


def _why(reasons: tuple[Claim, ...], ways: Ways) -> str:
    if not reasons:
        return _NO_REASON
    against = objection(ways)
    claims = sorted(reasons, key=lambda claim: claim.is_sampled)
    return joined(" ", [reasons_text(claims, ways), objection_text(against) if against else ""])
