"""What a game does by itself never costs a win."""

import pickle
from copy import copy

import pytest

from patience.advice import Budget, Verdict
from patience.advice.review import look_back
from patience.families.building import BuildingGame
from patience.families.runs import RunGame
from patience.games import GAMES
from patience.games.klondike import EagerMove
from patience.session import replay
from patience.solver.dispatch import solve
from patience.state import DEAL, Move, Status
from patience.text.positions import write_position
from tests.support.endings import can_be_won, endings, steps
from tests.support.playing import Board, sample

BUILDING = [key for key, game in GAMES.items() if isinstance(game, BuildingGame)]
RUNS = [key for key, game in GAMES.items() if isinstance(game, RunGame)]
COLUMNS = {"klondike1": 5, "klondike3": 5, "freecell": 2}
NEEDED_QUEEN = "game: klondike1|2: (QH) KH|3: KD QC|4: QS|7: (KS KC QD JD 9D) 10D"

few_and_many = pytest.mark.parametrize("count", [30, pytest.param(250, marks=pytest.mark.slow)])


def lost_endings(game, count):
    """For each ending that the rules lose: its file, and whether it is won with every card moved by hand."""
    columns = COLUMNS.get(game.key, 3)
    narrow = None if game.key.startswith("klondike") else columns
    for state in endings(game, count, columns):
        if can_be_won(game, state, steps(game, columns=narrow), 300) is False:
            yield write_position(game, state), can_be_won(game, state, steps(game, True, narrow))


@few_and_many
@pytest.mark.parametrize("key", BUILDING + RUNS)
def test_an_ending_that_the_rules_lose_is_lost_by_hand_too(key, count):
    by_hand = dict(lost_endings(GAMES[key], count))
    assert [file for file, won in by_hand.items() if won] == []
    assert list(by_hand.values()).count(False) >= count // 15


@pytest.mark.slow
@pytest.mark.parametrize("key", BUILDING)
def test_those_endings_show_up_a_rule_that_is_not_safe(key):
    game = copy(GAMES[key])
    if key.startswith("klondike"):
        game.is_safe = lambda piles, card: BuildingGame.is_safe(game, piles, card)
    else:
        game.is_safe = lambda piles, card: True
    assert any(won for _, won in lost_endings(game, 250))


@few_and_many
@pytest.mark.parametrize("key", ["klondike1", "klondike3"])
def test_klondikes_solver_decides_each_ending_as_trying_everything_by_hand_does(key, count):
    game = GAMES[key]
    verdicts = {state: solve(game, state, Budget(10_000)).verdict for state in endings(game, count, 5)}
    assert {*verdicts.values()} == {Verdict.WON, Verdict.LOST}
    lost = [state for state, verdict in verdicts.items() if verdict is Verdict.LOST]
    assert not any(can_be_won(game, state, steps(game, by_hand=True)) for state in lost)


@pytest.mark.parametrize("key", sorted(GAMES.keys() - {*BUILDING, *RUNS}))
def test_in_the_other_games_only_the_cards_named_leave_their_places(key):
    game = GAMES[key]
    for view, _ in sample(game):
        for move in set(game.moves(view)) - {DEAL}:
            piles = zip(view.piles, game.foresee(view, move)[0].piles, strict=True)
            taken = {i: old.size - new.size for i, (old, new) in enumerate(piles) if new.size < old.size}
            assert taken in ({move.source: 1}, {move.source: 1, move.target: 1})


def test_a_queen_stays_down_until_the_tens_of_her_colour_can_go_home():
    board = Board.of(NEEDED_QUEEN).play("2 1")
    assert board.lines["2"] == "Q♥"
    assert Board.of(NEEDED_QUEEN.replace(" 9D", "")).play("2 1").lines["2"] == "empty"


def test_a_move_saved_under_the_eager_rule_replays_as_it_was_played_also_in_a_worker():
    board, played = Board.of(NEEDED_QUEEN), pickle.loads(pickle.dumps([EagerMove(1, 0)]))
    assert Board(board.game, replay(board.game, board.state, played)[-1]).lines["2"] == "empty"


def test_hindsight_does_not_follow_a_saved_move_that_now_leads_elsewhere():
    board = Board.of(NEEDED_QUEEN)
    game, line = board.game, solve(board.game, board.state, Budget(1000)).moves
    played = [EagerMove(*move) for move in line[: line.index(Move(1, 0)) + 1]]
    finding, win = look_back(game, board.state, played, lambda state: solve(game, state, Budget(1000)))
    assert finding.played < len(played)
    assert game.status(replay(game, board.state, [*played[: finding.played], *win])[-1].view) is Status.WON
