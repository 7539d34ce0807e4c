import random

import pytest

from patience.advice.choices import resolve
from patience.errors import Refusal, Rule, Unparsable
from patience.games import GAMES
from patience.text.notation import MAX_CHARACTERS, MAX_STEPS, parse_moves
from tests.support.playing import Board, every_game, sample

SPIDER = GAMES["spider4"]
TABLE = (
    "game: spider2|1: (AS 2S 3S 4S) 9H|2: (AH 2H 3H 4H 5H 6H) 9S|3: (5S) 8S 7S 6S|4: (KS KH) 10H"
    "|5: (7H) JS|6: (8H) JH|7: QS|8: QH 10S|9:|10:"
)


def read(text):
    return parse_moves(SPIDER, text)


@pytest.mark.parametrize(
    "text",
    [
        *("3-7", "3,7", "3, 7", "3>7", "3->7", "3→7", "3 to 7", "from 3 to 7", "37", "３ ７", "FROM 3 TO 7"),
        *("3 7.", "3 7. ", "3. 7", "3.7", "3 7。", "3 7…", "3 7!", "`3 7`", "“3 7”."),
        *(
            "  3   7 ",
            "3 - 7",
            "3to7",
            "3 -> 7",
            "3\t7",
            "3\u00a07",
            "３，７",
            "\u200e3 7",
            "/move 3 7",
            "3 7,",
        ),
    ],
)
def test_every_spelling_of_a_move_means_the_same(text):
    assert read(text) == read("3 7") != read("7 3")


@pytest.mark.parametrize(("text", "meant"), [("110", "1 10"), ("101", "10 1"), ("0 1", "10 1"), ("0", "10")])
def test_column_ten_has_short_spellings(text, meant):
    assert read(text) == read(meant)


def test_ten_alone_is_column_ten():
    (request,) = read("10")
    assert (request.source.piles, request.target) == ((9,), None)


@pytest.mark.parametrize(
    "text", ["3 7, 4 1, deal", "3 7; 4 1; deal", "37,41,DEAL", "3 7;4 1,deal;", "3 7. 4 1. Deal."]
)
def test_steps_are_read_in_order(text):
    assert read(text) == read("3 7") + read("4 1") + read("deal")


@pytest.mark.parametrize("text", ["3,7,2", "3, 7, 4, 1", "3, 7, deal", "3 7, 4"])
def test_a_comma_joins_two_columns_only_when_they_are_the_whole_input(text):
    with pytest.raises(Unparsable, match="ambiguous"):
        read(text)


@pytest.mark.parametrize(
    "text", ["", " ", ",", "x", "3 x", "3 7 2 1", "3 7 0", "3 7, @everyone", "3 to", "-3 7"]
)
def test_unreadable_text_is_answered_with_an_example_and_not_quoted(text):
    with pytest.raises(Unparsable, match="`/move 3 7`") as caught:
        read(text)
    assert "@" not in str(caught.value)


@pytest.mark.parametrize("text", ["11 2", "3 12", "3 " + "9" * 400])
def test_a_column_out_of_range_is_answered_with_the_range(text):
    with pytest.raises(Unparsable, match="columns are 1 to 10") as caught:
        read(text)
    assert len(str(caught.value)) < 150


def test_a_command_is_limited_to_500_characters_and_50_steps():
    assert read("3 7".ljust(MAX_CHARACTERS)) == read("3 7")
    assert len(read("3 7," * MAX_STEPS)) == 50
    with pytest.raises(Unparsable, match="500 characters"):
        read("3 7".ljust(501))
    with pytest.raises(Unparsable, match="at most 50"):
        read("3 7," * 51)
    with pytest.raises(Unparsable, match="at most 50"):
        parse_moves(GAMES["golf"], "1 " * 51)


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("3 1", "3 1 3"),
        ("3 9", "3 9 3"),
        ("3 9 2", "3 9 2"),
        ("3", "3 2 3"),  # its own suit, though another is further left
        ("2", "2 8 1"),
        ("5", "5 7 1"),
        ("6", "6 7 1"),  # any suit before an empty column
        ("7", "7 9 1"),  # the leftmost empty column
        ("7s 10", "3 10 2"),
        ("8♠ on 9♥", "3 1 3"),
    ],
)
def test_the_position_settles_what_a_move_leaves_out(text, move):
    assert Board.of(TABLE).means(text) == move


@pytest.mark.parametrize(
    ("text", "rule", "refusal"),
    [
        ("1 5", Rule.WRONG_RANK, "9♥ can't go on J♠: it needs a 10."),
        ("8 9 2", Rule.NOT_A_RUN, "Q♥ 10♠ can't move together: only a descending run of one suit can."),
        ("3 9 4", Rule.NO_SUCH_CARD, "Column 3 has 3 face-up cards, so you can't move 4."),
        ("9 1", Rule.NO_SUCH_CARD, "Column 9 is empty: there is no card to move."),
        ("9", Rule.NO_SUCH_CARD, "Column 9 is empty: there is no card to move."),
        ("1 1", Rule.SAME_PILE, "9♥ is already there: name two different places."),
        ("deal", Rule.NO_STOCK, "The stock is empty: there is nothing left to deal."),
        ("qh", Rule.COVERED, "Q♥ is covered, and can't move with the cards that lie on it."),
        ("jh qh", Rule.COVERED, "Q♥ is covered by 10♠."),
        ("7s 9 1", Rule.NO_SUCH_CARD, "A move of 7♠ takes 2, not 1: leave out the number."),
        ("1 f", Rule.WRONG_PLACE, "Cards only move between columns. A finished run leaves by itself."),
    ],
)
def test_a_refusal_names_the_cards_and_the_rule(text, rule, refusal):
    assert Board.of(TABLE).refusal(text, rule) == refusal


def test_a_hidden_card_is_refused_like_one_that_is_not_in_the_game():
    board = Board.of(TABLE)
    assert board.refusal("5s", Rule.NO_SUCH_CARD).replace("♠", "♦") == board.refusal("5d", Rule.NO_SUCH_CARD)


@every_game
@pytest.mark.timeout(60)  # A runaway pattern would never end.
def test_any_text_gives_a_legal_move_or_a_refusal(game):
    dice = random.Random(game.key)
    words = [
        *game.names,
        *"0123456789ajqkscdht♥♠,;->→ ²٣①\x00\ud800",
        "10",
        "7h",
        "kd",
        "as",
        "to",
        "deal",
        "move",
    ]
    texts = [dice.choice(["", " "]).join(dice.choices(words, k=dice.randint(1, 4))) for _ in range(2500)]
    texts += [
        (word * 500)[:499] + "x" for word in (" ", "move ", "1 ", "-", "1", "to ", "ﷺ", "3" + " " * 498)
    ]
    accepted = 0
    for text in texts:
        view = dice.choice(sample(game)).view
        try:
            moves = [resolve(game, view, request) for request in parse_moves(game, text)]
        except Refusal as refusal:
            assert 0 < len(str(refusal)) < 400
        else:
            assert set(moves) <= set(game.moves(view))
            accepted += 1
    assert accepted
