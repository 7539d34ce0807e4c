"""Puzzles, checked against the rules themselves and a plain breadth-first search."""

import json
import random

import pytest
from typer.testing import CliRunner

from bot.cli import app
from patience.games import GAMES
from patience.puzzles import LENGTHS, Goal, Puzzle, shipped
from patience.puzzles.ratings import Rating, after_a_try
from patience.session import replay
from patience.solver.coach import autoplay
from patience.solver.puzzles import mine, puzzle_solution
from patience.solver.puzzles.proving import obvious_moves, search
from patience.state import DEAL, State

STOCK = shipped()


def shuffled(state, dice):
    cards = [card for pile in state.face_down for card in pile]
    dice.shuffle(cards)
    return State(state.view, tuple(tuple(cards.pop() for _ in pile) for pile in state.face_down))


def fewest_moves(game, start, goal, wanted, limit):
    """With every card that is turned in play. None if it takes more than `limit`."""
    seen, level = {start}, [start]
    for depth in range(1, limit + 1):
        level = {game.apply(s, move) for s in level for move in game.moves(s.view) if move != DEAL} - seen
        if any(goal.held(game, state.view) >= wanted for state in level):
            return depth
        seen |= level
    return None


def wanted(puzzle):
    return puzzle.goal.held(puzzle.game, puzzle.start.view) + 1


def test_the_stock_is_large_and_varied():
    assert len({puzzle.start for puzzle in STOCK}) >= 300
    assert set(LENGTHS[:7]) <= {len(puzzle.solution) for puzzle in STOCK} <= set(LENGTHS)
    assert len({(puzzle.game.key, puzzle.goal) for puzzle in STOCK}) == 6


def test_each_solution_reaches_its_goal_with_its_last_move_however_the_hidden_cards_lie():
    dice = random.Random(1)
    for puzzle in STOCK:
        states = replay(puzzle.game, shuffled(puzzle.start, dice), puzzle.solution)
        assert DEAL not in puzzle.solution
        assert [puzzle.is_solved(state.view) for state in states] == [False] * len(puzzle.solution) + [True]


@pytest.mark.slow
def test_a_plain_search_finds_no_shorter_line_and_none_that_begins_with_an_obvious_move():
    dice = random.Random(2)
    for puzzle in dice.sample([puzzle for puzzle in STOCK if len(puzzle.solution) <= 4], 15):
        game, limit = puzzle.game, len(puzzle.solution) - 1
        for start in (puzzle.start, shuffled(puzzle.start, dice)):
            for state in (start, game.apply(start, obvious_moves(game, start.view)[0])):
                assert fewest_moves(game, state, puzzle.goal, wanted(puzzle), limit) is None


@pytest.mark.parametrize("key", ["spider1", "spider2", "spider4"])
def test_a_lucky_search_is_never_beaten_and_a_blind_one_is_exact_with_nothing_hidden(key):
    game, dice, solved = GAMES[key], random.Random(3), 0
    games = [replay(game, s := game.numbered(n), autoplay(game, s, quick=True).moves) for n in range(1, 5)]
    narrow = [state for states in games for state in states if 0 < len(game.moves(state.view)) < 14]
    for state in dice.sample(narrow, 40):
        for goal in Goal:
            more = goal.held(game, state.view) + 1
            truth = fewest_moves(game, state, goal, more, 3) or 99
            lucky, blind = (
                len(search(game, state.view, goal, more, 3, luck).line or [0] * 99) for luck in (True, False)
            )
            assert lucky <= truth <= blind
            assert lucky == blind or any(pile.hidden for pile in state.view.piles[:10])
            solved += truth <= 3
    assert solved


def test_the_search_finds_a_shipped_puzzles_solution_again_from_what_can_be_seen():
    for puzzle in random.Random(4).sample(STOCK, 40):
        assert puzzle_solution(puzzle.game, puzzle.start.view, puzzle.goal) == puzzle.solution


def test_mining_stops_when_its_time_is_up():
    assert any(mine(seed) and not mine(seed, lambda: True) for seed in range(20))


def test_the_command_prints_the_same_puzzles_for_the_same_seed():
    first, second = (
        CliRunner().invoke(app, ["puzzles", "--count", "2", "--seed", "7", "--json"]) for _ in "12"
    )
    lines = first.output.splitlines()
    assert first.output == second.output and len(lines) == 2
    for line in lines:
        assert json.loads(line).keys() == {"goal", "position", "moves"}
        puzzle = Puzzle.from_json(line)
        assert puzzle.is_solved(replay(puzzle.game, puzzle.start, puzzle.solution)[-1].view)


@pytest.mark.parametrize("count", ["0", "-1", "100001"])
def test_the_command_refuses_a_count_out_of_range(count):
    result = CliRunner().invoke(app, ["puzzles", "--count", count])
    assert result.exit_code == 2 and "--count" in result.output


def test_a_rating_settles_near_the_players_strength():
    dice = random.Random(5)
    for strength in (700, 1600):
        player = Rating()
        for _ in range(150):
            solved = dice.random() < 1 / (1 + 10 ** ((player.rating - strength) / 400))
            player, _ = after_a_try(player, Rating(player.rating, 80), solved)
        assert abs(player.rating - strength) < 150
