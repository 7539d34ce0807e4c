"""Positions, moves and marks as stored text. Each game is saved with FORMAT, this encoding's number."""

import string
from collections.abc import Iterable
from functools import lru_cache

from data.records import HintMemory
from patience.games.klondike import EagerMove
from patience.marks import Marks
from patience.puzzles import Goal, Puzzle
from patience.rules import Game
from patience.state import Move, Pile, State, View
from patience.text.notation import read_move

FORMAT = 1

_COLON, _COMMA = bytes([52]), bytes([53])  # after the 52 cards, so that one pass translates a position
_LETTERS = string.ascii_letters.encode() + b":,"
_TO_LETTERS = bytes.maketrans(bytes(range(54)), _LETTERS)
_FROM_LETTERS = bytes(_LETTERS.index(byte) if byte in _LETTERS else 255 for byte in range(256))
_EMPTY = Pile()
_EAGER = "!"
"""Marks a Klondike move that replays by the older rule for sending cards home; see `EagerMove`."""


def encode_state(state: State) -> str:
    """A letter for each card, `hidden:face-up` for each pile, and last the redeals."""
    piles = [
        bytes(down) + _COLON + bytes(pile.cards)
        for down, pile in zip(state.face_down, state.view.piles, strict=True)
    ]
    return f"{_COMMA.join(piles).translate(_TO_LETTERS).decode()},{state.view.redeals}"


def decode_state(game: Game, text: str) -> State:
    """Raise ValueError, which names no card, unless the text holds this game's piles and whole deck."""
    letters, _, redeals = text.encode().rpartition(b",")
    cards = letters.translate(_FROM_LETTERS)
    parts = [pile.split(_COLON) for pile in cards.split(_COMMA)]
    whole_deck = sorted(cards.translate(None, _COLON + _COMMA)) == sorted(game.deck)
    if len(parts) != len(game.places) or not whole_deck or not redeals.isdigit():
        raise ValueError(f"not a position of {game.key}")
    piles = [Pile(len(down), tuple(up)) if down or up else _EMPTY for down, up in parts]
    return State(View(tuple(piles), int(redeals)), tuple([tuple(down) for down, _ in parts]))


decode_start = lru_cache(maxsize=256)(decode_state)
"""`decode_state` with a cache, for a game's first position, which is loaded with every move."""


def encode_moves(game: Game, moves: Iterable[Move]) -> str:
    return ",".join(_EAGER * isinstance(move, EagerMove) + game.move_text(move) for move in moves)


def decode_moves(game: Game, text: str) -> tuple[Move, ...]:
    return tuple(
        EagerMove(*read_move(game, move[1:])) if move.startswith(_EAGER) else read_move(game, move)
        for move in text.split(",")
        if move
    )


def encode_marks(marks: Marks) -> str:
    return ";".join(" ".join(f"{pile}.{at}" for pile, at in spots) for spots in marks)


def decode_marks(text: str, view: View) -> Marks:
    moved, turned = (
        tuple((int(pile), int(at)) for pile, at in (spot.split(".") for spot in spots.split()))
        for spots in text.split(";")
    )
    if not all(0 <= at < len(view.piles[pile].cards) for pile, at in moved + turned):
        raise ValueError("a mark is on no card")
    return Marks(moved, turned)


def encode_hint_memory(game: Game, hint_memory: HintMemory) -> str:
    return (
        f"{encode_moves(game, hint_memory.plan)};{encode_moves(game, hint_memory.hinted)};{hint_memory.asked}"
    )


def decode_hint_memory(game: Game, text: str) -> HintMemory:
    plan, hinted, asked = text.split(";")
    return HintMemory(decode_moves(game, plan), decode_moves(game, hinted), int(asked))


def encode_task(puzzle: Puzzle) -> str:
    return f"{puzzle.goal};{encode_moves(puzzle.game, puzzle.solution)}"


def decode_task(game: Game, start: State, text: str) -> Puzzle:
    goal, solution = text.split(";")
    return Puzzle(game, start, Goal(goal), decode_moves(game, solution))
