"""Runs a game's solver. Every line that leaves here has been replayed by the rules."""

from collections.abc import Callable
from importlib import import_module

from patience.advice import Budget, Solution, Verdict
from patience.rules import Game
from patience.session import replay
from patience.state import State, Status

Solver = Callable[[Game, State, Budget], Solution]


def solve(game: Game, state: State, budget: Budget) -> Solution:
    if (status := game.status(state.view)) is not Status.PLAYING:
        return Solution(Verdict(status))
    solver: Solver = import_module(f"patience.solver.{game.solver.module}").solve
    solution = solver(game, state, budget)
    if solution.verdict is Verdict.WON:
        end = replay(game, state, solution.moves)[-1]
        if game.status(end.view) is not Status.WON:
            raise RuntimeError(f"The {game.key} solver's line doesn't win.")
    return solution
