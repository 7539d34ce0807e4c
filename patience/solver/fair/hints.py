"""Hints from a game's solver, and a player who follows them. No card that wasn't shown gets this far.

Once every card has been seen, the solver's line is a fair hint. Until then the game's `guess` ranks lines,
each of which ends in something that can't be taken back, so following them ends too.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from patience.advice import Budget, Hint, Solution, Verdict
from patience.advice.dead_ends import is_dead_end
from patience.advice.hints import MAX_HINTS, Line, reason_for, simple_lines
from patience.advice.memory import Stock, all_seen, imagined, remembered
from patience.errors import IllegalMove
from patience.rules import Game
from patience.session import replay
from patience.solver.dispatch import solve
from patience.state import Move, State, Status, View


class Coach(NamedTuple):
    guess: Callable[[Any, View, Stock], Iterator[Line]] | None = None
    """Ranks lines while cards are unseen. Without it they get the simple hint."""
    nodes: int = 60_000
    """The solver's budget, once every card has been seen."""

    def advise(self, game: Game, view: View, plan: Line = (), stock: Stock = ()) -> list[Hint]:
        """Hints with different moves, best first. While `plan` can be played, the first continues it."""
        state, hints = imagined(game, view, stock), dict[Move, Hint]()
        for line in self._lines(game, view, plan, stock):
            if line[0] not in hints:
                views = [each.view for each in replay(game, state, line[:-1])]
                hints[line[0]] = Hint(line[0], reason_for(game, views, line), line[1:])
            if len(hints) == MAX_HINTS:
                break
        return list(hints.values())

    def autoplay(self, game: Game, state: State) -> Solution:
        """Follow the first hint until there is none."""
        played: list[Move] = []
        plan: Line = ()
        stock: Stock = ()
        start = state
        while line := next(self._lines(game, state.view, plan, stock), ()):
            # No hint leaves a line that wins, so asking again would only take time.
            whole = all_seen(state.view, stock) and _wins(game, state, line)
            moves, plan = (line, ()) if whole else (line[:1], line[1:])
            state = replay(game, state, moves)[-1]
            stock = remembered(game, start, state)
            played += moves
        won = game.status(state.view) is Status.WON
        return Solution(Verdict.WON if won else Verdict.LOST, tuple(played))

    def _lines(self, game: Game, view: View, plan: Line, stock: Stock) -> Iterator[Line]:
        done, needed = game.progress(view)
        if done == needed or is_dead_end(game, view, stock):
            return
        if known := all_seen(view, stock):
            state = imagined(game, view, stock)
            if line := plan if _wins(game, state, plan) else solve(game, state, Budget(self.nodes)).moves:
                yield line
                yield from simple_lines(game, view, thorough=False)
                return
        if plan and _end(game, imagined(game, view, stock), plan):
            yield plan
        guessed = self.guess(game, view, stock) if self.guess and not known else iter(())
        first = next(guessed, None)
        yield from chain([first], guessed) if first else simple_lines(game, view)


advise, autoplay = Coach().advise, Coach().autoplay


def _end(game: Game, state: State, line: Line) -> State | None:
    try:
        return replay(game, state, line)[-1]
    except IllegalMove:
        return None


def _wins(game: Game, state: State, line: Line) -> bool:
    end = _end(game, state, line)
    return end is not None and game.status(end.view) is Status.WON
