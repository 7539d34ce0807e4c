"""What makes a win doubtful: a pace that no person keeps, or a line that someone else has played."""

import hashlib
from collections.abc import Sequence
from itertools import pairwise

from patience.families.clearing import ClearingGame
from patience.rules import Game
from patience.session import replay
from patience.state import Move, State

QUICKEST_STEP_MS = 400
"""On average over a whole game. A step is one tap or typed move, however many cards it carries."""
LANDMARKS = 32
SHARED_BY_A_COPY = 30


def landmarks(game: Game, start: State, moves: Sequence[Move]) -> list[int]:
    """A sample of a line's moves, each with its position, as hashes.

    The lowest hashes are taken, so two lines share landmarks as far as they share moves, and a wasted move
    doesn't disguise a copy. There are none for a game or a line in which honest players would agree.
    """
    if isinstance(game, ClearingGame):
        return []
    views = [state.view for state in replay(game, start, moves)]
    hashes = {hashlib.blake2b(repr(step).encode(), digest_size=7).digest() for step in pairwise(views)}
    return [int.from_bytes(each) for each in sorted(hashes)[:LANDMARKS]] if len(hashes) >= LANDMARKS else []
