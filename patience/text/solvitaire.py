"""Solvitaire's JSON boards, turned into the lines of our own position files."""

import json
import re
from collections.abc import Iterator

from patience.cards import RANK_NAMES
from patience.errors import Unparsable
from patience.messages import msg
from patience.rules import Game
from patience.text.lines import Line, on_line

COLUMNS = "tableau piles"
_NAMES = {"hole": "waste", "cells": "freecells", "foundation": "foundations"}


def board_lines(game: Game, text: str) -> Iterator[Line]:
    """As Freecell Solver would write the board. Each line has the number of the one where its key stands."""
    try:
        board = json.loads(text)
    except json.JSONDecodeError as error:
        raise on_line(error.lineno, msg("this is Solvitaire's format, but its JSON is broken.")) from None
    except (RecursionError, ValueError):
        raise _not_cards() from None
    if not isinstance(board, dict) or not isinstance(board.get(COLUMNS), list) or not board[COLUMNS]:
        raise _not_cards()
    for key, value in board.items():
        number = text.partition(f'"{key}"')[0].count("\n") + 1
        name: str = _NAMES.get(key) or key
        if key == COLUMNS:
            yield from (Line(number, "", _column(game, _cards(pile))) for pile in value)
        elif name == "foundations" and isinstance(value, list):
            yield Line(number, name, " ".join(card for pile in value for card in _cards(pile)[-1:]))
        elif cards := _cards(value):
            yield Line(number, name, " ".join(reversed(cards) if name == "stock" else cards))


def _cards(pile: object) -> list[str]:
    """A pile may be one card, a rank may be a number from 1 to 13, and an empty cell is ""."""
    cards = [pile] if isinstance(pile, str) else pile
    if not isinstance(cards, list) or not all(isinstance(card, str) for card in cards):
        raise _not_cards()
    return [re.sub(r"^1[1-3]?(?=\D)", lambda rank: RANK_NAMES[int(rank[0])], card) or "-" for card in cards]


def _column(game: Game, cards: list[str]) -> str:
    """A suit in small letters marks a face-down card, in games that have any."""
    hides = game.hidden_in_columns
    return " ".join(f"<{card}>" if hides and card[-1].islower() else card for card in cards)


def _not_cards() -> Unparsable:
    return Unparsable(msg("This is Solvitaire's format, but its piles aren't lists of cards."))
