"""Where a game slipped away: the last position from which a search finds a win."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from patience.advice import Solution, Verdict
from patience.rules import Game
from patience.session import replay
from patience.state import Move, State, Status


class Finding(NamedTuple):
    played: int
    """How many of the game's moves and deals lead to that position."""
    winning: Move
    lost_after: bool
    """The position after the player's move was proven lost, not merely left unsolved."""


class Hindsight(NamedTuple):
    finding: Finding | None
    line: tuple[Move, ...]
    """Wins from the finding's position."""


def look_back(
    game: Game, start: State, moves: Sequence[Move], search: Callable[[State], Solution]
) -> Hindsight:
    """Bisect the game: every position before a winnable one is winnable too."""
    states = replay(game, start, moves)
    if game.status(states[-1].view) is Status.WON:
        return Hindsight(Finding(len(moves) - 1, moves[-1], False) if moves else None, tuple(moves[-1:]))
    line: tuple[Move, ...] = ()
    low, high, lost_after = -1, len(states), False
    probe = len(moves)
    while high - low > 1:
        solution = search(states[probe])
        if solution.verdict is Verdict.WON:
            # As far as the player went along this line, their positions are proven too.
            shared = _shared_start(replay(game, states[probe], solution.moves)[1:], states[probe + 1 :])
            low, line = probe + shared, solution.moves[shared:]
            if low >= high:
                high, lost_after = low + 1, False
        else:
            high, lost_after = probe, solution.verdict is Verdict.LOST
        probe = (low + high) // 2
    return Hindsight(Finding(low, line[0], lost_after) if line else None, line)


def _shared_start(one: Sequence[State], other: Sequence[State]) -> int:
    pairs = list(zip(one, other, strict=False))
    return next((i for i, (a, b) in enumerate(pairs) if a != b), len(pairs))
