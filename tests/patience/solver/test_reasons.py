"""Every reason that a review gives, and every price of a second try, in games with a learner's slips."""

from functools import cache

import pytest

from patience.advice.claims import Claim, Measure, objection
from patience.advice.grades import AS_GOOD, Habit
from patience.advice.ways import Ways
from patience.games import GAMES
from patience.messages import Message
from patience.phrases.claims import reasons_text
from patience.session import replay
from patience.solver.coach import grade
from patience.solver.coach.sampling import later_turns
from patience.solver.coach.second_tries import judged
from patience.state import Move
from tests.support.claims import counts, faults, learner

SLOW = [
    ("spider4", 50_014),
    ("spider2", 50_013),
    ("spider1", 50_015),
    ("spider4", 50_022),
    ("spider2", 50_025),
]
GAMES_PLAYED = [("spider4", 50_002, 30), *(pytest.param(*each, 400, marks=pytest.mark.slow) for each in SLOW)]


@cache
def reviewed(key, number, most):
    game = GAMES[key]
    moves = learner(game, game.numbered(number), number, most)
    views = [state.view for state in replay(game, game.numbered(number), moves)]
    report = grade(game, views, moves)
    assert report.moments
    return report, [(moment, report.ways(game, views[moment.played], moment)) for moment in report.moments]


@pytest.mark.parametrize(("key", "number", "most"), GAMES_PLAYED)
def test_every_reason_is_true_favours_the_better_way_and_outweighs_what_speaks_against_it(key, number, most):
    moments = reviewed(key, number, most)[1]
    assert any(moment.reasons for moment, _ in moments)
    for moment, ways in moments:
        assert faults(ways, moment.reasons) == []
        assert bool(moment.reasons) == (moment.habit is not Habit.OTHER)
        if moment.reasons:
            against = objection(ways)
            assert sum(claim.worth for claim in moment.reasons) > (-against.worth if against else 0)
            assert isinstance(reasons_text(moment.reasons, ways), Message)
        if moment.habit is Habit.WASTED_SPACE:
            assert counts(ways.game, ways.better.end)[Measure.SPACES]
        assert moment.habit is not Habit.EARLY_DEAL or ways.played.deals


@pytest.mark.parametrize(("key", "number", "most"), GAMES_PLAYED)
def test_a_second_try_prices_the_same_choice_the_same_and_the_better_one_at_nothing(key, number, most):
    report, moments = reviewed(key, number, most)
    for moment, ways in moments:
        assert judged(ways.game, ways.start, report, moment, ways.played.line).cost == moment.cost
        assert judged(ways.game, ways.start, report, moment, moment.better).cost < AS_GOOD / 10


def test_the_check_notices_a_wrong_figure_of_each_kind_that_was_given():
    for moment, ways in reviewed(*GAMES_PLAYED[0])[1]:
        for claim in moment.reasons:
            assert faults(ways, [claim._replace(better=claim.better + 1, played=claim.played + 1)])
            assert faults(ways._replace(played=ways.better, better=ways.played), [claim])


def test_two_ways_that_end_alike_give_no_claim_about_later_turns():
    game = GAMES["spider4"]
    line = (Move(7, 0, 1),)
    ways = Ways.of(game, game.numbered(1).view, line, line)
    assert ways.better.turns == 7 and later_turns(ways, lambda: None) == []
    assert faults(ways, [Claim(Measure.LATER_TURNS, 3, 2)])
