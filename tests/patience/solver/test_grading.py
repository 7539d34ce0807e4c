import random
from functools import cache

import pytest

from patience.advice.grades import SLIP, Habit, reveals
from patience.games import GAMES
from patience.session import replay
from patience.solver.coach import advise, autoplay, chance, grade
from patience.state import DEAL, Move, State, Status
from patience.text.positions import read_position
from tests.support.service import ONE_FROM_LOSING, ONE_FROM_WINNING

DEALS = [("spider4", 2), pytest.param("spider2", 3, marks=pytest.mark.slow), ("spider1", 4)]


def graded(game, start, moves):
    return grade(game, [state.view for state in replay(game, start, moves)], moves)


def random_moves(game, state, seed, most=80):
    dice, moves = random.Random(seed), []
    while len(moves) < most and game.status(state.view) is Status.PLAYING:
        moves.append(dice.choice(game.moves(state.view)))
        state = game.apply(state, moves[-1])
    return moves


def hinted_moves(game, state, most):
    moves, plan = [], ()
    while len(moves) < most and (hints := advise(game, state.view, plan)):
        moves.append(hints[0].move)
        state, plan = game.apply(state, hints[0].move), hints[0].plan
    return moves


@cache
def random_game(key, number):
    game, start = GAMES[key], GAMES[key].numbered(number)
    moves = random_moves(game, start, number)
    return game, start, moves, graded(game, start, moves)


def with_unseen_cards_shuffled(start, end, seed):
    """The same deal as far as it is seen by `end`."""
    unseen = [card for pile in end.face_down for card in pile]
    random.Random(seed).shuffle(unseen)
    piles = zip(start.face_down, map(len, end.face_down), strict=True)
    return State(
        start.view, tuple((*(unseen.pop() for _ in range(left)), *pile[left:]) for pile, left in piles)
    )


def test_the_coachs_own_game_costs_nothing():
    game = GAMES["spider2"]
    moves = autoplay(game, game.numbered(3)).moves
    report = graded(game, game.numbered(3), moves)
    assert (report.accuracy, report.cost, report.moments) == (100, 0, ())
    assert [each.best for each in report.grades] == list(moves)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_hints_that_are_taken_after_the_players_own_moves_are_never_mistakes(seed):
    game = GAMES["spider4"]
    own = random_moves(game, game.numbered(seed + 1), seed, 3 + 2 * seed)
    hinted = hinted_moves(game, replay(game, game.numbered(seed + 1), own)[-1], 8)
    report = graded(game, game.numbered(seed + 1), own + hinted)
    assert hinted
    assert all(each.cost < SLIP for each in report.grades[len(own) :])


@pytest.mark.parametrize(("key", "number"), DEALS)
def test_random_play_scores_under_75(key, number):
    assert random_game(key, number)[3].accuracy < 75


def test_wandering_about_the_spaces_scores_under_75_though_it_throws_nothing_away():
    runs = ["KS QS JS 10S 9S 8S 7S 6S 5S 4S 3S 2S", "KS QS JS 10S 9S 8S 7S 6S 5S 4S 3S 2S", "AS", "AS"]
    game, start = read_position(
        "game: spider1\n" + "\n".join(f"{i + 1}: {run}" for i, run in enumerate(runs))
    )
    dice, moves, states = random.Random(1), [], [start]
    while len(moves) < 120:
        afters = {move: game.apply(states[-1], move) for move in game.moves(states[-1].view)}
        new = [move for move, after in afters.items() if after not in states]
        moves.append(dice.choice(new))
        states.append(afters[moves[-1]])
    report = graded(game, start, moves)
    assert report.cost < SLIP and report.accuracy < 75


@pytest.mark.parametrize(("key", "number"), DEALS)
def test_choices_and_luck_add_up_from_the_first_chance_to_the_last(key, number):
    game, start, moves, report = random_game(key, number)
    views = [state.view for state in replay(game, start, moves)]
    assert report.chances[0] == chance(game, start.view)
    assert report.chances[0] - report.cost + report.luck == pytest.approx(report.last_chance)
    assert {i + 1 for i, each in enumerate(report.grades) if each.luck} <= set(reveals(views))
    for view, each in zip(views, report.grades, strict=False):
        assert 0 <= each.cost <= each.chance <= 1 and each.best in game.moves(view)
        assert each.cost < SLIP or each.best != each.move


@pytest.mark.parametrize(("key", "number"), DEALS)
def test_the_better_way_costs_nothing_and_the_same_way_costs_again(key, number):
    game, start, moves, report = random_game(key, number)
    assert report.moments
    for moment in report.moments[:3]:
        there = replay(game, start, moves[: moment.played])[-1]
        assert graded(game, there, moment.better).cost < SLIP / 2
        assert graded(game, there, moves[moment.played : moment.until]).cost >= SLIP / 2


@pytest.mark.parametrize(("key", "number"), DEALS)
def test_a_move_is_graded_the_same_whatever_card_it_turns(key, number):
    game, start, moves, _ = random_game(key, number)
    states = replay(game, start, moves)
    for length in reveals([state.view for state in states])[:2]:
        other = with_unseen_cards_shuffled(start, states[length - 1], length)
        assert replay(game, other, moves[:length])[-1].view != states[length].view
        one, two = (graded(game, each, moves[:length]).grades for each in (start, other))
        assert [each._replace(luck=0) for each in one] == [each._replace(luck=0) for each in two]


@pytest.mark.parametrize("seed", range(3))
def test_a_deal_is_judged_before_its_cards_are_known(seed):
    game = GAMES["spider4"]
    start = game.numbered(1)
    one, other = (
        graded(game, each, [DEAL]) for each in (start, with_unseen_cards_shuffled(start, start, seed))
    )
    assert one.grades[0]._replace(luck=0) == other.grades[0]._replace(luck=0)
    assert one.luck != other.luck
    assert [moment.habit for moment in one.moments] == [Habit.EARLY_DEAL]


def test_a_win_in_sight_is_certain_and_a_dead_game_has_no_chance():
    game, start = read_position(ONE_FROM_WINNING)
    report = graded(game, start, [Move(0, 1, 3)])
    assert (report.chances, report.accuracy, report.luck) == ([1, 1], 100, 0)
    game, start = read_position(ONE_FROM_LOSING)
    assert graded(game, start, [Move(9, 8, 1)]).last_chance == 0


def test_a_game_of_no_moves_has_a_chance_and_nothing_else():
    game = GAMES["spider4"]
    report = graded(game, game.numbered(1), [])
    assert report.grades == report.moments == () and report.last_chance == chance(game, game.numbered(1).view)


def test_progress_is_told_often_and_only_rises():
    game, start, moves, _ = random_game("spider4", 2)
    shares = []
    grade(game, [state.view for state in replay(game, start, moves)], moves, shares.append)
    assert len(set(shares)) > 5 and shares == sorted(shares) and shares[-1] < 1
