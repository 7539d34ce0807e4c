"""Spider's moves and its proof of a dead end. They run for every board, so they work on bare tuples."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from patience.advice.dead_ends import MOST_POSITIONS
from patience.cards import KING, Card, rank, suit
from patience.families.runs import run_length
from patience.state import Pile

_Columns = tuple[tuple[Card, ...], ...]


@lru_cache(maxsize=256)
def only_shuffles(piles: tuple[Pile, ...]) -> bool:
    """Whether no moves between these columns ever turn a card or complete a run.

    Cached, as an undo or a question on the keypad shows the same position again.
    """
    hidden, start = zip(*piles, strict=True)
    seen, waiting = {start}, [start]
    while waiting:
        here = waiting.pop()
        for source, target, size in moves_between(here, hidden):
            after = list(here)
            rest = after[source] = here[source][:-size]
            built = after[target] = here[target] + here[source][-size:]
            if (position := tuple(after)) in seen:
                continue
            turns = hidden[source] and not rest
            if turns or _is_complete(built) or _is_complete(rest) or len(seen) > MOST_POSITIONS:
                return False
            seen.add(position)
            waiting.append(position)
    return True


def is_locked(piles: tuple[Pile, ...]) -> bool:
    """Whether no card could turn, no column empty and no run complete, even if an uncovered card stayed free.

    It settles at once the positions in which many cards can be shuffled, too many for `only_shuffles`.
    """
    left = [cards for _, cards in piles]
    if not all(left):
        return False
    uncovered, within_reach = {rank(cards[-1]) for cards in left}, set[Card]()
    while movable := [i for i, cards in enumerate(left) if rank(cards[-run_length(cards)]) + 1 in uncovered]:
        for i in movable:
            length = run_length(left[i])
            within_reach.update(left[i][-length:])
            left[i] = left[i][:-length]
            if not left[i]:
                return False
            uncovered.add(rank(left[i][-1]))
    within_reach.update(card for cards in left for card in cards[-run_length(cards) :])
    return KING not in Counter(map(suit, within_reach)).values()


def moves_between(columns: _Columns, hidden: tuple[int, ...]) -> Iterator[tuple[int, int, int]]:
    """Every legal source, target and size, leftmost first."""
    tops = [cards[-1] % KING + 1 if cards else 0 for cards in columns]
    for source, top in enumerate(tops):
        length = run_length(columns[source])
        if length == 1 and top + 1 not in tops and all(tops):
            continue
        for target, wanted in enumerate(tops):
            if top < wanted <= top + length:
                yield source, target, wanted - top
            elif not (wanted or hidden[target]):
                yield from ((source, target, size) for size in range(length, 0, -1))


def _is_complete(cards: tuple[Card, ...]) -> bool:
    return len(cards) >= KING and not cards[-1] % KING and run_length(cards) == KING
