"""Runs a game's coach. A game without one is hinted by `patience.advice.hints`."""

from importlib import import_module

from patience.advice import Hint, Solution
from patience.advice.hints import follow, suggest
from patience.advice.memory import Stock
from patience.rules import Game
from patience.state import Move, State, View


def advise(game: Game, view: View, plan: tuple[Move, ...] = (), stock: Stock = ()) -> list[Hint]:
    """The strongest hints there are for this game, best first."""
    if not game.coach:
        return suggest(game, view, plan, stock)
    # The coach of a game with one pass is never given a stock, and needn't take one.
    hints: list[Hint] = import_module(game.coach).advise(game, view, plan, *([stock] if stock else []))
    return hints


def autoplay(game: Game, state: State) -> Solution:
    """Follow the first hint to the end of the game."""
    if game.coach:
        solution: Solution = import_module(game.coach).autoplay(game, state)
        return solution
    return follow(game, state)
