"""What can be played in a position, as the page is told it, and which move a tap means."""

from typing import NamedTuple

from patience.advice.choices import resolve
from patience.cards import card_name
from patience.errors import Refusal
from patience.phrases.places import has_nowhere_to_go
from patience.places import Kind
from patience.rules import Game
from patience.state import DEAL, Move, Pile, StateBuilder, View
from patience.text.notation import Reference, Request


class Choice(NamedTuple):
    source: int
    target: int
    size: int
    is_best: bool
    """A tap on its first card plays it."""
    effects: dict[int, Pile] | None
    """The piles that it changes, if more happens than that its cards move. A card to turn stays face down."""


def choices(game: Game, view: View, hint: Move | None = None, supermoves: bool = True) -> list[Choice]:
    """Every legal move and supermove. A tap prefers the hint, and then what a typed card would do."""
    steps: dict[Move, tuple[Move, ...]] = {move: (move,) for move in game.moves(view) if move != DEAL}
    for source in sorted({move.source for move in steps}) if supermoves else ():
        steps |= game.supermoves(view, source)
    rivals: dict[tuple[int, int], list[Move]] = {}
    for move in steps:
        if move == hint or not _only_changes_column(game, view, move):
            rivals.setdefault((move.source, move.size), []).append(move)
    best = {hint if hint in moves else _best(game, view, moves) for moves in rivals.values()}
    return [Choice(*move, move in best, _effects(game, view, move, steps[move])) for move in steps]


def tapped(game: Game, view: View, source: int, size: int, hint: Move | None, supermoves: bool) -> Move:
    """The best move of these cards. If they have none, the refusal says why."""
    for choice in choices(game, view, hint, supermoves):
        if choice.is_best and (choice.source, choice.size) == (source, size):
            return Move(source, choice.target, size)
    if size > (movable := game.movable(view, source)) > 0 and game.piles_of(Kind.COLUMN):
        # Any other column will do: the rules first say why the cards can't be lifted.
        others = (pile for pile in game.piles_of(Kind.COLUMN) if pile != source)
        game.require(view, Move(source, next(others, source), size))
    if not movable or game.usual_target(view, source) not in (None, source):
        resolve(game, view, Request(Reference((source,)), None, size))
    raise Refusal(has_nowhere_to_go(card_name(view.piles[source].cards[-size]), game.places[source]))


def _best(game: Game, view: View, moves: list[Move]) -> Move:
    """Of equally preferred targets, the one that makes the longest run, and then the leftmost."""

    def merit(move: Move) -> tuple[int, int, int]:
        run = 0
        if game.places[move.target].kind is Kind.COLUMN:
            run = game.movable(_moved(view, move), move.target)
        return game.typed_preference(view, move), run, -move.target

    return max(moves, key=merit) if moves[1:] else moves[0]


def _only_changes_column(game: Game, view: View, move: Move) -> bool:
    whole = move.size == view.piles[move.source].size and not view.piles[move.target].size
    return whole and game.places[move.source].kind is game.places[move.target].kind


def _moved(view: View, move: Move) -> View:
    table = StateBuilder.blind(view)
    table.move(*move)
    return table.view()


def _effects(game: Game, view: View, move: Move, steps: tuple[Move, ...]) -> dict[int, Pile] | None:
    table = StateBuilder.blind(view)
    for step in steps:
        game.play(table, step)
    if table.view() == _moved(view, move):
        return None
    return {i: pile for i, pile in enumerate(table.piles) if pile != view.piles[i]}
