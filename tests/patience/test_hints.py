import pytest

from patience.advice import Verdict
from patience.advice.hints import follow, is_dead_end, suggest
from patience.games import GAMES
from patience.state import DEAL, Move, Status
from tests.support.playing import Board, cases

SPLIT_TO_DEAL, *_, NO_MOVE, _ = (case["position"] for case in cases("rules.json"))


def first_hint(board, plan=()):
    hint = suggest(board.game, board.view, plan)[0]
    return board.game.typed(board.view, hint.move), hint.reason


def test_a_run_is_split_when_that_is_the_way_to_a_deal():
    board = Board.of(SPLIT_TO_DEAL)
    assert board.status is Status.PLAYING
    assert not is_dead_end(board.game, board.view)
    (fill,) = board.game.before_deal(board.view)
    assert DEAL in board.game.moves(board.game.apply(board.state, fill).view)
    assert suggest(board.game, board.view)
    assert DEAL in follow(board.game, board.state).moves


def test_a_position_with_no_move_gets_no_hint():
    board = Board.of(NO_MOVE)
    assert suggest(board.game, board.view) == []


def test_a_plan_is_kept_while_it_can_be_played_and_dropped_when_it_cannot():
    board = Board.dealt("freecell", 1)
    plan = (Move(0, 8), Move(0, 9))
    hint = suggest(board.game, board.view, plan)[0]
    assert (hint.move, *hint.plan) == plan
    assert suggest(board.game, board.view, (Move(0, 8), Move(0, 8))) == suggest(board.game, board.view)


@pytest.mark.parametrize(
    ("position", "hint"),
    [
        ("game: golf|1: 9C 6H|2: 2D 3D 4D|waste: 5S", ("2", "starts a chain of 3 cards")),
        ("game: golf|1: 9C|stock: 8C|waste: 5S", ("deal", "brings a new card to play on")),
        ("game: pyramid|1: 2C|2: 6H 7S|stock: 7D JC", ("6♥ 7♠", "uncovers 2♣")),
        ("game: pyramid|1: 2C|stock: KD JC", ("K♦", "removes a King")),
        ("game: tripeaks|1: (2C) -- 4H|2: 6D -- -- -- -- --|waste: 5S", ("6♦", "turns a card")),
    ],
)
def test_the_hint_is_the_sensible_move_and_says_why(position, hint):
    assert first_hint(Board.of(position)) == hint


@pytest.mark.parametrize("deal", [3, *(pytest.param(deal, marks=pytest.mark.slow) for deal in (1, 4))])
def test_freecell_hints_win_since_nothing_is_hidden(deal):
    game = GAMES["freecell"]
    assert follow(game, game.numbered(deal)).verdict is Verdict.WON


def test_a_card_that_can_only_go_to_and_fro_is_a_dead_end():
    board = Board.of(
        NO_MOVE.replace("(4H 7H QH 7S 7H) KS", "(4H 7H QH 7S 7H KS) 9S 8S")
        .replace("(8S 2S", "(2S")
        .replace("(9S 10S", "(10S")
    )
    assert board.status is Status.PLAYING
    assert is_dead_end(board.game, board.view)
    assert suggest(board.game, board.view) == []
