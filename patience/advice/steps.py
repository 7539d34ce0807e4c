"""A line of single moves as the steps that a player sees in it: a carry or a swap is one step."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from patience.places import Kind
from patience.rules import Game
from patience.state import DEAL, Move, StateBuilder, Swap, View

_LONGEST_STEP = 48
"""In single moves."""


class Step(NamedTuple):
    view: View
    """The position before it."""
    action: Move | Swap
    """What its moves come to. Several deals in a row come to DEAL."""
    moves: tuple[Move, ...]

    @property
    def lead(self) -> Move:
        """The action, without the cards that come back in a swap."""
        return Move(*self.action[:3])


def steps(game: Game, view: View, line: Sequence[Move]) -> Iterator[Step]:
    """As far as the view foretells them: up to a turned card, or the end of some deals."""
    line = tuple(line)
    while line and line[0] != DEAL:
        step = _first_step(game, view, line)
        yield step
        for move in step.moves:
            view, turned = game.foresee(view, move)
        if turned:
            return
        line = line[len(step.moves) :]
    if line:
        yield Step(view, DEAL, tuple(takewhile(DEAL.__eq__, line)))


def _first_step(game: Game, start: View, line: tuple[Move, ...]) -> Step:
    """The most moves from the start that change only two columns, as one carry or swap would."""
    step, view = Step(start, line[0], line[:1]), start
    for count, move in enumerate(takewhile(DEAL.__ne__, line[:_LONGEST_STEP]), 1):
        table = StateBuilder.blind(view)
        table.move(*move)
        if count > 1 and (action := _exchange(game, start, table.view())):
            step = Step(start, action, line[:count])
        view, turned = game.foresee(view, move)
        if turned or view != table.view():  # cards have left the columns by themselves
            break
    return step


def _exchange(game: Game, before: View, after: View) -> Move | Swap | None:
    changed = [i for i, pile in enumerate(before.piles) if pile != after.piles[i]]
    if len(changed) != 2 or any(game.places[i].kind is not Kind.COLUMN for i in changed):
        return None
    source, target = sorted(changed, key=lambda i: after.piles[i].size - before.piles[i].size)
    (giver, taker), (gave, took) = (
        [view.piles[i].cards for i in (source, target)] for view in (before, after)
    )
    net = len(giver) - len(gave)
    for back in range(min(len(gave), len(taker)) + 1):
        kept, stayed = len(gave) - back, len(taker) - back
        if gave == giver[:kept] + taker[stayed:] and took == taker[:stayed] + giver[kept:]:
            return Swap(source, target, net + back, back) if back else Move(source, target, net)
    return None
