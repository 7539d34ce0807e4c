"""What a review says first, and what /stats makes of several."""

import pytest

from bot.features.reviews.words import accuracy_lines, summary
from data.queries.reviews import Reviewed
from patience.advice.grades import Grade, Habit, Moment, Report
from patience.state import Move

MOVE = Move(0, 1, 1)


def report(*choices, luck=0.0, decisions=20):
    grades = (*(Grade(MOVE, 0.5, MOVE, cost) for _, cost in choices), Grade(MOVE, 0.5, MOVE, 0, luck))
    moments = [Moment(at, at + 1, cost, (MOVE,), habit) for at, (habit, cost) in enumerate(choices)]
    return Report(grades, tuple(sorted(moments, key=lambda each: -each.cost)), 60, 0, decisions)


@pytest.mark.parametrize(
    ("found", "first"),
    [
        (
            report((Habit.OUT_OF_SUIT, 0.12), *[(Habit.EARLY_DEAL, 0.07)] * 6),
            "One habit decided it: dealing too early, 6 times.",
        ),
        (
            report((Habit.EARLY_DEAL, 0.05), (Habit.MISSED_RUN, 0.4)),
            "One choice decided it: missing a run, at move 2.",
        ),
        (report((Habit.OTHER, 0.4)), "One choice decided it, at move 1."),
        (
            report((Habit.EARLY_DEAL, 0.05), luck=-0.5),
            "The cards decided it: they took away more than your choices did.",
        ),
    ],
    ids=range(4),
)
def test_the_first_sentence_names_what_decided_the_game(found, first):
    assert summary(found, won=False)[0] == first


@pytest.mark.parametrize(
    ("luck", "words"), [(1.5, "very lucky"), (0.3, "lucky"), (0, "ordinary"), (-0.9, "very unlucky")]
)
def test_luck_is_given_in_words(luck, words):
    assert summary(report(luck=luck), won=False)[1].endswith(f" · {words} cards")


def test_an_accuracy_takes_ten_decisions():
    assert ["Accuracy" in summary(report(decisions=count), False)[1] for count in (0, 9, 10)] == [
        False,
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("marks", "words"),
    [
        ((50, 54, 70, 74), "rising, from 52% to 72%"),
        ((74, 70, 54, 50), "falling, from 72% to 52%"),
        ((20, 80, 30, 90), "no clear rise or fall"),
        ((50, 60, 70), "in 3 reviewed games"),
    ],
)
def test_stats_tell_a_change_in_accuracy_from_scatter(marks, words):
    assert accuracy_lines([Reviewed(mark, {}) for mark in marks])[0].endswith(words)


def test_stats_name_a_habit_only_once_the_figures_bear_it_out():
    def names(games, **costs):
        lines = accuracy_lines([Reviewed(60, {Habit(name): cost for name, cost in costs.items()})] * games)
        return "dealing too early" in lines[-1]

    assert names(3, early_deal=0.2, other=0.5)
    assert not (
        names(2, early_deal=0.2) or names(3, early_deal=0.04) or names(3, early_deal=0.2, few_turns=0.18)
    )
