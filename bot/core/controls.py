"""Buttons and menus as plain data, for any front end to show."""

from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

from bot.core.taps import Tap
from patience.games import GAMES


class Colour(Enum):
    GREY = auto()
    GREEN = auto()
    """Marks a button that makes progress. Every other button under a board is grey."""
    BLUE = auto()
    RED = auto()


class Button(NamedTuple):
    label: str
    tap: Tap
    colour: Colour = Colour.GREY
    enabled: bool = True


class Option(NamedTuple):
    label: str
    value: str
    chosen: bool = False
    description: str | None = None


class Menu(NamedTuple):
    placeholder: str
    tap: Tap
    options: Sequence[Option]
    most: int = 1


class Controls(NamedTuple):
    """What a game in play offers besides its moves."""

    main: Sequence[Button]
    """The row that never changes its place, such as Deal, Undo, Redo and Hint."""
    extras: Sequence[Button] = ()
    """What only this moment calls for, such as Finish."""
    menu: Menu | None = None
    takes_moves: bool = True


def green_if(condition: object) -> Colour:
    return Colour.GREEN if condition else Colour.GREY


def game_options(chosen: Collection[str]) -> list[Option]:
    return [Option(game.title, game.key, game.key in chosen) for game in GAMES.values()]
