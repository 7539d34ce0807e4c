"""Another choice at a moment of a review, priced on that review's scale."""

from patience.advice.grades import AS_GOOD, Habit, Moment, Report
from patience.advice.reasoning import explained
from patience.advice.ways import Ways
from patience.rules import Game
from patience.solver.coach.chances import lowered
from patience.solver.coach.judging import Judge, log_odds
from patience.solver.coach.lines import Line
from patience.solver.coach.sampling import sampled
from patience.state import View


def judged(game: Game, view: View, review: Report, moment: Moment, chosen: Line) -> Moment:
    """The choice as a moment of its own. The one that was played costs just what it did in the review."""
    judge, chance = Judge(game), review.grades[moment.played].chance
    ways, played = Ways.of(game, view, chosen, moment.better), review.ways(game, view, moment).played
    if (ways.played.end, ways.played.deals) == (played.end, played.deals):
        return moment._replace(played=0, until=len(chosen), rest=())
    # A review may charge one move with slips that led up to it, and so stretch the gap from here.
    charged = log_odds(chance) - log_odds(chance - moment.cost)
    own = judge.gap(view, moment.better, played.line) if played.shows_a_card else 0
    cost = chance - lowered(chance, judge.gap(view, moment.better, chosen) * (charged / own if own else 1))
    verdict = Moment(0, len(chosen), cost, moment.better, Habit.OTHER)
    return explained(verdict, ways, sampled(ways)) if cost >= AS_GOOD else verdict
