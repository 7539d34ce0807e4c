"""Two ways on from one Spider position, each up to the next new card: the player's, and a better one."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from patience.places import Kind
from patience.rules import Game
from patience.state import DEAL, Move, View


def foreseen(game: Game, view: View, line: Sequence[Move]) -> View:
    """Where a line ends, before the card that it turns or the cards that it deals are known."""
    for move in line:
        if move != DEAL:
            view, _ = game.foresee(view, move)
    return view


def turning_column(game: Game, end: View) -> int | None:
    """At the end of a line, the column whose hidden card is about to show."""
    columns = game.piles_of(Kind.COLUMN)
    return next((i for i in columns if end.piles[i].hidden and not end.piles[i].cards), None)


class Way(NamedTuple):
    line: tuple[Move, ...]
    end: View
    turns: int | None
    """The column whose card it turns."""

    @property
    def deals(self) -> bool:
        return DEAL in self.line

    @property
    def shows_a_card(self) -> bool:
        return self.deals or self.turns is not None

    @classmethod
    def of(cls, game: Game, view: View, line: tuple[Move, ...]) -> Self:
        end = foreseen(game, view, line)
        return cls(line, end, turning_column(game, end))


class Ways(NamedTuple):
    game: Game
    start: View
    played: Way
    better: Way

    @classmethod
    def of(cls, game: Game, view: View, played: tuple[Move, ...], better: tuple[Move, ...]) -> Self:
        return cls(game, view, Way.of(game, view, played), Way.of(game, view, better))
