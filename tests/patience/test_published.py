"""FreeCell's standard notation. The solutions in freecell_solver.json are Freecell Solver 5.0.0's output."""

import random

import pytest

from patience.advice.choices import resolve
from patience.advice.commands import read_command
from patience.errors import IllegalMove, Rule, Unparsable
from patience.games import GAMES
from patience.session import replay
from patience.state import StateBuilder, Status
from patience.text.notation import parse_moves
from tests.support.playing import Board, cases, winning_line

GAME = GAMES["freecell"]
TABLE = "game: freecell|1: 2H 9C 10C JC QC KC|2: KH QH JH 10H 9H 8H 7H 6H 5H 4H|3: AH 3H|4: 8C 7C 6C 5C 4C 3C"


def word_for(move, counts):
    target = "h" if move.target in GAME.foundations else GAME.places[move.target].name
    return GAME.places[move.source].name + target + (f"v{move.size:x}" if counts and move.size > 1 else "")


def paste(board, text):
    for request in read_command(GAME, board.view, text).requests:
        board.state = GAME.apply(board.state, resolve(GAME, board.view, request))
    return board


@pytest.mark.parametrize("case", cases("freecell_solver.json"), ids=lambda c: f"{c['deal']} {c['options']}")
def test_a_solution_that_lists_every_move_wins(case):
    assert paste(Board.dealt("freecell", case["deal"]), case["solution"].upper()).status is Status.WON


@pytest.mark.parametrize("counts", [True, False])
def test_a_solution_that_leaves_out_what_happens_by_itself_wins(counts):
    start, moves = winning_line(GAME)
    words = [word_for(move, counts) for move in moves]
    assert paste(Board(GAME, start), " ".join(words)).state == replay(GAME, start, moves)[-1]


def test_a_listed_move_home_is_not_taken_for_the_next_cards():
    board = Board.of(
        "game: freecell|1: 5C AH KH|2: 2H 3H 4H 5H 6H 7H 8H 9H 10H JH QH|3: 6C 7C 8C 9C 10C JC QC KC"
    )
    assert paste(board, "1a 1h 3b").lines["1"] == "5♣"


def test_a_solution_may_take_for_granted_the_cards_that_go_up_before_its_first_move():
    board = paste(Board.of(TABLE.replace("AH 3H", "3H AH").replace("4C 3C", "3C 4C")), "34 1b 1c")
    assert (board.lines["4"][-5:], board.lines["c"]) == ("4♣ 3♥", "Q♣")


def test_a_card_may_change_cells_in_a_solution():
    board = paste(Board.of(TABLE), "1a ab 1a b5")
    assert (board.lines["5"], board.lines["b"]) == ("K♣", "Q♣")


def test_the_first_word_that_cannot_be_played_is_refused_by_the_rules():
    board = Board.of(TABLE)
    with pytest.raises(IllegalMove, match="Q♣ can't go to a foundation yet") as caught:
        paste(board, "1a 1h 2b")
    assert (caught.value.rule, board.lines["a"], board.lines["b"]) == (Rule.WRONG_RANK, "K♣", "empty")


@pytest.mark.parametrize(
    ("text", "move"), [("4h", "2 a 1"), ("4 h", "4 f1 1"), ("25v1", "2 5 1"), ("4 home", "4 f1 1")]
)
def test_a_lone_word_keeps_its_released_meaning_if_it_had_one(text, move):
    assert Board.of(TABLE).means(text) == move


def test_cards_parted_by_commas_are_still_cards():
    assert [request.source.card for request in parse_moves(GAME, "ah, 2h, 3h")] == [26, 27, 28]


@pytest.mark.parametrize(
    ("text", "other"), [("4h", "`4 h`"), ("3c", "`3 c`"), ("2d", "`2 d`"), ("5h", ""), ("3h", "")]
)
def test_a_card_that_could_be_two_places_says_how_to_type_those(text, other):
    remark = read_command(GAME, Board.of(TABLE).view, text).remark
    assert other in remark and bool(remark) == bool(other)


def test_only_a_solution_may_pass_50_steps():
    assert len(parse_moves(GAME, "12 " * 1000)) == 1000
    for text in ("12 " * 1001, "12 " * 100_000, "1 2, " * 51):
        with pytest.raises(Unparsable, match="too many steps"):
            parse_moves(GAME, text)


def test_legal_words_are_all_played_and_a_wrong_one_after_them_is_refused():
    for deal in range(1, 40):
        dice, table, words = random.Random(deal), StateBuilder(GAME.numbered(deal)), []
        # This author lists every move, and sends a card home as soon as it can go.
        while len(words) < 12 and (moves := GAME.moves(table.view())):
            homes = [move for move in moves if move.target in GAME.foundations]
            table.move(*(move := dice.choice(homes or moves)))
            words.append(word_for(move, counts=True))
        GAME.send_home(table)
        board = paste(Board.dealt("freecell", deal), " ".join(words))
        assert board.view.piles[:8] == table.view().piles[:8]
        assert sorted(board.view.piles[8:]) == sorted(table.piles[8:])
        stopped = Board.dealt("freecell", deal)
        with pytest.raises(IllegalMove):
            paste(stopped, " ".join([*words, "11", "2a"]))
        assert stopped.state == board.state
