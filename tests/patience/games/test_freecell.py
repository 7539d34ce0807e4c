import pytest

from patience.cards import card_code
from patience.errors import Rule
from patience.games import GAMES
from patience.state import Status
from tests.support.playing import Board


def table(**lines):
    """These piles, with the rest of the deck, Aces first, buried in column 8."""
    used = " ".join(lines.values()).split()
    rest = " ".join(code for code in map(card_code, GAMES["freecell"].deck) if code not in used)
    named = "|".join(f"{name.lstrip('_')}: {cards}" for name, cards in lines.items())
    return Board.of(f"game: freecell|{named}|8: {rest}")


RUN = {"_1": "KC 9H 8S 7H 6S 5H", "_2": "10S"}
FULL = {"_4": "QD", "_5": "QH", "_6": "QS", "_7": "QC"}


@pytest.mark.parametrize(
    ("others", "most"),
    [
        ({"_3": "KD"}, 5),
        ({"_3": "KD", "a": "JC"}, 4),
        ({"a": "JC", "b": "JD"}, 6),
        ({"a": "JC", "b": "JD", "c": "JH"}, 4),
        ({"_3": "KD", "a": "JC", "b": "JD", "c": "JH", "d": "JS"}, 1),
    ],
)
def test_free_cells_and_empty_columns_set_how_many_cards_move(others, most):
    board = table(**RUN, **FULL, **others)
    if most >= 5:
        assert board.play("1 2").lines["2"] == "10♠ 9♥ 8♠ 7♥ 6♠ 5♥"
    else:
        assert board.refusal("1 2", Rule.NO_ROOM).endswith(f"room for only {most}.")


def test_the_target_is_not_counted_among_the_empty_columns():
    board = table(**RUN, **FULL, a="JC", b="JD")
    assert board.means("1 3") == "1 3 3"
    assert board.refusal("1 3 4", Rule.NO_ROOM).endswith("room for only 3.")


def test_columns_build_down_in_alternating_colours():
    board = table(_1="7H", _2="8D", _3="8C")
    assert board.refusal("1 2", Rule.WRONG_SUIT) == "7♥ can't go on 8♦: it needs a black 8."
    assert board.means("7h") == "1 3 1"


def test_a_card_with_two_homes_is_answered_with_the_choices():
    assert table(_1="7H", _2="8S", _3="8C").refusal("7h", Rule.AMBIGUOUS).endswith("Type `1 2` or `1 3`.")


def test_3c_is_a_card_and_3_c_a_move_to_a_cell():
    board = table(_1="3C", _2="4H", _3="9D")
    assert (board.means("3c"), board.means("3 c"), board.means("3a")) == ("1 2 1", "3 c 1", "3 a 1")
    assert board.play("1 c").means("3 c") == board.means("3 cell") == "3 a 1"
    assert board.play("2 d").refusal("3 d", Rule.NO_ROOM) == "9♦ can't go to cell d: it holds 4♥."
    assert board.means("d") == "d 1 1"
    assert "no stock" in board.refusal("deal", Rule.NO_STOCK)


def test_a_tap_prefers_a_column_to_a_cell():
    board = table(_1="7H", _2="8S", _3="KD", **FULL)
    moves = [move for move in board.game.moves(board.view) if move.source == 0]
    best = max(moves, key=lambda move: board.game.preference(board.view, move))
    assert board.game.move_text(best) == "1 2 1"


def test_only_cards_that_nobody_can_need_go_up_by_themselves():
    board = table(_1="3H 2H AH 9C", _2="2S AS").play("1 a")
    assert (board.lines["1"], board.lines["foundations"]) == ("3♥", "2♠ 2♥")
    assert board.play("1 f").lines["foundations"] == "2♠ 3♥"
    assert board.refusal("3h 1", Rule.WRONG_PLACE) == "3♥ is on a foundation, and stays there."
    assert board.refusal("a f", Rule.WRONG_RANK) == "9♣ can't go to a foundation yet: it goes on 8♣."


def test_the_last_cards_go_up_together_and_cost_nothing():
    board = Board.of("game: freecell|1: QS KS|2: KH QH")
    assert not board.game.nearly_won(board.view)
    assert board.play("1 a").status is Status.WON
    assert board.game.points(board.view) == 1020


def test_a_finish_is_free_when_only_foundation_moves_are_left():
    board = Board.of("game: freecell|1: KS QS|2: KH QH")
    assert board.game.nearly_won(board.view)
