"""Other programs' boards, and deal numbers as people write them."""

import json

import pytest
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game as PySolGame
from pysol_cards.random_base import RandomBase

from patience.cards import card_code
from patience.errors import Unparsable
from patience.games import GAMES
from patience.places import Kind
from patience.text.deal_numbers import parse_deal_number
from patience.text.positions import read_position, write_position
from tests.support.playing import Board

PYSOL_NAMES = {
    "freecell": "freecell",
    "klondike1": "klondike",
    "klondike3": "klondike_by_threes",
    "golf": "golf",
}


def pysol_board(key, number, tens_as_t=True):
    return PySolGame(PYSOL_NAMES[key], number, RandomBase.DEALS_PYSOLFC, 13).calc_layout_string(
        CardRenderer(tens_as_t)
    )


def read(key, text):
    return read_position(text.replace("|", "\n"), GAMES[key])[1]


@pytest.mark.parametrize("key", ["freecell", "klondike1", "klondike3"])
def test_a_numbered_deal_is_the_one_that_pysol_prints(key):
    for number in (*range(1, 30), 617, 11982, 31999):
        assert read(key, pysol_board(key, number, tens_as_t=number % 2)) == GAMES[key].numbered(number)


@pytest.mark.parametrize("key", PYSOL_NAMES)
def test_any_pysol_deal_opens_with_every_card_in_its_place(key):
    for number in (1, 2, 32001, 10**15):
        board = pysol_board(key, number, tens_as_t=False)
        ours = write_position(GAMES[key], read(key, board)).replace("(", "").replace(")", "")
        piles = dict(line.split(": ") for line in ours.splitlines()[1:] if ": " in line)
        theirs = [line.rpartition(": ")[2].replace("<", "").replace(">", "") for line in board.splitlines()]
        assert [piles[name] for name in ("stock", "waste", *"12345678") if name in piles] == theirs


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("key", [key for key in GAMES if key not in ("pyramid", "tripeaks")])
def test_solvitaires_board_of_a_deal_is_that_deal(key, indent):
    game = GAMES[key]
    view, face_down = state = game.numbered(7)
    piles = [
        [*(card_code(card).lower() for card in down), *map(card_code, pile.cards)]
        for down, pile in zip(face_down, view.piles, strict=True)
    ]
    board = {"tableau piles": [piles[i] for i in game.piles_of(Kind.COLUMN)]}
    board |= {kind: piles[i] for kind in (Kind.STOCK, Kind.WASTE) for i in game.piles_of(kind)}
    assert read(key, "\ufeff" + json.dumps(board, indent=indent)) == state


ENDING = Board.of("game: freecell|1: QC KC|3: 10H KH QH|4: JH|b: KD|d: KS").state


@pytest.mark.parametrize(
    "text",
    [
        "Foundations: H-9 C-J D-Q S-Q|Freecells: - KD - KS|: QC KC|:|: TH KH QH|: JH|:|:|:|:",
        "Founds: S-Q H-9 C-J D-Q|FC: - KD - KS|QC KC||10H KH QH|JH||",
        "  fc: -  kd  -  ks |# from a friend|founds: 9h jc qd qs||:qc kc|-|:th kh qh|:jh",
        "1: QC KC|3: 10H KH QH|4: JH|b: KD|d: KS",
        "1: QС КС|3: 10Н КН QН|4: JН|b: КD|d: КS",
        '{"tableau piles": [["12c", "13c"], [], ["10h", "Kh", "Qh"], ["11H"]], "cells": ["", "KD", "", "KS"],'
        '"foundations": [["8H", "9H"], ["JC"], ["QD"], ["QS"]]}',
    ],
)
def test_freecell_solvers_spellings_are_one_position(text):
    assert read("freecell", text) == ENDING


def test_blank_lines_between_a_full_set_of_columns_mean_nothing():
    spaced = "Foundations: H-0 C-0 D-0 S-0\nFreecells:\n" + pysol_board("freecell", 5).replace(
        "\n", "\r\n\r\n"
    )
    assert read("freecell", spaced) == GAMES["freecell"].numbered(5)


def test_two_decks_have_two_foundations_a_suit():
    text = "Talon: KH|Foundations: H-Q H-J C-K C-K D-K D-K S-K S-K|QH KH"
    assert read("fortythieves", text) == Board.of("game: fortythieves|1: QH KH|stock: KH").state


DEAL_1 = " ".join(map(card_code, GAMES["freecell"].deck[1:]))


@pytest.mark.parametrize(
    ("key", "text", "error"),
    [
        ("freecell", "Dear Ann,|how are you?", "Line 1: 'Dear' isn't a card"),
        ("freecell", '{"columns": [["KS"]]}', "This JSON file isn't a board"),
        ("freecell", '[["KS"], ["KH"]]', "This JSON file isn't a board"),
        ("freecell", '<?xml version="1.0"?>|<state/>', "This XML file isn't a board"),
        (
            "klondike1",
            "".join(f"{r:02}{s}" for r in range(1, 14) for s in "1234"),
            "This Klondike-Solver file",
        ),
        ("freecell", "-=-=-=-=-=-=||Foundations: H-0|Foundations: H-A", "This is Freecell Solver's solution"),
        ("freecell", '{"tableau piles":|[["KS"]', "Line 2: this is Solvitaire's format, but its JSON"),
        ("freecell", '{"tableau piles": [[13]]}', "This is Solvitaire's format, but its piles"),
        ("freecell", '{"tableau piles": ' + "[" * 9000, "This is Solvitaire's format, but its piles"),
        ("freecell", '{"tableau piles": [["KS"]]}', "These cards are missing"),
        ("freecell", '{"tableau piles": []}', "This is Solvitaire's format, but its piles"),
        ("freecell", "", "Line 1: expected `game:`"),
        ("freecell", "|".join(f"{n}S" for n in "A23456789"), "Line 9: this game has only 8 columns"),
        ("freecell", "FC: - - - - KS|KH", "Line 1: this game has 4 cells"),
        ("freecell", "KS|Founds: H-K C-K D-K S-K", "Line 2: K♠ is on a foundation, and on the table too"),
        ("freecell", "Founds: H-K C-K D-K S-J|KS", "These cards are missing: Q♠."),
        ("freecell", DEAL_1, "These cards are missing: A♣."),
        ("freecell", "Founds: H-K C-K D-K S-X|KS", "Line 1: 'S-X' isn't a foundation"),
        ("freecell", "Founds: H-K|Foundations: H-K|KS", "Line 2: this repeats line 1"),
        ("freecell", "KS|QS KS", "Line 2: K♠ appears more often"),
        ("freecell", "Talon: KS|KH", "Line 1: this game's lines are"),
        ("freecell", "<KS> KH", "Line 1: no card in column 1 is face down"),
        ("klondike1", "KH <KS> QS", "Line 1: face-down cards come first"),
        ("klondike1", "FC: KS|KH", "Line 1: this game has 0 cells"),
        ("pyramid", "KH|QS JS", "Line 1: this game has rows"),
    ],
)
def test_a_file_in_no_format_is_refused_with_its_line_and_cause(key, text, error):
    with pytest.raises(Unparsable) as caught:
        read(key, text)
    assert str(caught.value).startswith(error)


def test_another_programs_board_needs_its_game_named():
    with pytest.raises(Unparsable, match="needs --game"):
        read_position(pysol_board("freecell", 1))


@pytest.mark.parametrize(
    "text", ["1000000", "#1000000", " # 1,000,000", "1.000.000", "№1 000 000", "1’000’000", "1000000."]
)
def test_a_deal_number_may_have_a_sign_before_it_and_marks_between_thousands(text):
    assert parse_deal_number(text) == 1_000_000


@pytest.mark.parametrize("text", ["", "#", "1,2", "6.17", "1,000.000", "10,00,000", "1e6", "9" * 21])
def test_other_text_is_no_deal_number(text):
    assert parse_deal_number(text) is None
