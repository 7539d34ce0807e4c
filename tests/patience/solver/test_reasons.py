"""Every reason that a review gives, and every price of a second try, in games with a learner's slips."""

import re
from functools import cache

import pytest

from patience.advice.claims import Claim, Measure, counted, objection
from patience.advice.gist import gist
from patience.advice.grades import AS_GOOD, Habit
from patience.advice.memory import imagined
from patience.advice.ways import Way, Ways
from patience.cards import card_name, card_names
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


@pytest.mark.parametrize(("key", "number", "most"), GAMES_PLAYED)
def test_a_gist_is_legal_begins_and_ends_as_the_better_way_and_bears_out_the_main_reason(key, number, most):
    for moment, ways in reviewed(key, number, most)[1]:
        line, game = gist(ways, moment.reasons), ways.game
        replay(game, imagined(game, ways.start), line)
        short = Way.of(game, ways.start, line)
        assert line[0] == moment.better[0] and len(line) <= len(moment.better)
        assert (short.turns, short.deals) == (ways.better.turns, ways.better.deals)
        for claim in (each for each in moment.reasons[:1] if not each.is_sampled):
            assert claim._replace(better=counts(game, short.end)[claim.measure]).worth >= claim.worth


@pytest.mark.parametrize(("key", "number", "most"), GAMES_PLAYED)
def test_the_cards_that_a_claim_names_lie_as_it_says(key, number, most):
    for _, ways in reviewed(key, number, most)[1]:
        ours, theirs = ([pile.cards for pile in way.end.piles[:10]] for way in (ways.better, ways.played))
        tops = {card_name(cards[-1]) for cards in ours if cards}
        for claim in (each for each in counted(ways) if each.worth > 0):
            text = reasons_text([claim], ways)
            named = re.findall(r"\w+[♠♥♦♣]", text)
            if claim.measure in (Measure.LINKS, Measure.BREAKS):
                lines = [card_names(cards) for cards in (ours if claim.measure is Measure.LINKS else theirs)]
                pairs = zip(named[1::2], named[::2], strict=True)
                assert all(any(" ".join(pair) in line for line in lines) for pair in pairs), text
            elif claim.measure in (Measure.WELCOME, Measure.READY):
                assert named and set(named[claim.measure is Measure.READY :]) <= tops, text


def test_the_check_notices_a_wrong_figure_of_each_kind_that_was_given():
    for moment, ways in reviewed(*GAMES_PLAYED[0])[1]:
        for claim in moment.reasons:
            assert faults(ways, [claim._replace(better=claim.better + 1, played=claim.played + 1)])
            assert faults(ways._replace(played=ways.better, better=ways.played), [claim])


@pytest.mark.slow
def test_two_ways_that_end_alike_give_no_claim_about_later_turns():
    game = GAMES["spider4"]
    line = (Move(7, 0, 1),)
    ways = Ways.of(game, game.numbered(1).view, line, line)
    assert ways.better.turns == 7 and later_turns(ways, lambda: None) == []
    assert faults(ways, [Claim(Measure.LATER_TURNS, 3, 2)])
