"""How a column is fanned to fit its room: it tightens, and as a last resort folds its long runs."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from patience.cards import Card
from patience.families.runs import follows_in_suit
from patience.state import Pile
from render.art.cards import HEIGHT

FOLDED_STEP = 4
SHORTEST_FOLD = 4
# The step of a face-down card, and of a face-up one
_ROOMY, _FULL_SIZE, _CLOSE, _TIGHT, _TIGHTEST = (11, 33), (6, 33), (6, 29), (5, 26), (5, 22)
_MOST_AT_FULL_SIZE = 14


class Fan(NamedTuple):
    hidden_step: int
    step: int
    folded: frozenset[int]
    """The face-up cards that show only an edge. They lie inside a run, between two that show."""
    height: int
    """The room that it needs."""


def room_wanted(pile: Pile) -> int:
    """The picture grows to give a column this much. A long one closes up a little, to keep it short."""
    return _measure(pile, _FULL_SIZE if len(pile.cards) <= _MOST_AT_FULL_SIZE else _CLOSE).height


def fan(pile: Pile, room: int, keep_open: Collection[int] = ()) -> Fan:
    """The loosest fan that fits the room, or else the tightest that can be read."""
    for attempt in _fans(pile, keep_open):
        if attempt.height <= room:
            break
    return attempt


def _fans(pile: Pile, keep_open: Collection[int]) -> Iterator[Fan]:
    for spacing in (_ROOMY, _FULL_SIZE, _CLOSE, _TIGHT):
        yield _measure(pile, spacing)
    folded: frozenset[int] = frozenset()
    for inside in sorted(_run_insides(pile.cards), key=len, reverse=True):
        folded |= {at for at in inside if at not in keep_open}
        yield _measure(pile, _TIGHT, folded)
    yield _measure(pile, _TIGHTEST, folded)


def _measure(pile: Pile, spacing: tuple[int, int], folded: frozenset[int] = frozenset()) -> Fan:
    hidden_step, step = spacing
    covered = max(0, len(pile.cards) - 1 - len(folded))
    height = pile.hidden * hidden_step + covered * step + len(folded) * FOLDED_STEP + HEIGHT
    return Fan(hidden_step, step, folded, height)


def _run_insides(cards: Sequence[Card]) -> Iterator[range]:
    start = 0
    for end in range(1, len(cards) + 1):
        if end == len(cards) or not follows_in_suit(cards[end - 1], cards[end]):
            if end - start >= SHORTEST_FOLD:
                yield range(start + 1, end - 1)
            start = end
