"""The gist of a better way: its moves without those that only tidy up."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from patience.advice.claims import Claim, Measure, counts, objection
from patience.advice.steps import steps
from patience.advice.ways import Way, Ways
from patience.errors import IllegalMove
from patience.rules import Game
from patience.state import DEAL, Move, View

_SHORT_ENOUGH = 3
"""In steps: as many as a picture shows."""
_TIDINESS = (Measure.LINKS, Measure.BREAKS, Measure.SORTED)
_BEHIND_SAMPLES = (Measure.RUNS, Measure.SPACES, Measure.READY, Measure.WELCOME, Measure.NEAREST)
"""What a sampled claim is taken to rest on."""


class _Intent(NamedTuple):
    """A move by its cards, which holds wherever they lie by then. Cards are numbered, as twins look alike."""

    card: int
    onto: int | None
    """None for an empty column."""
    target: int


@lru_cache(maxsize=64)
def gist(ways: Ways, reasons: tuple[Claim, ...]) -> tuple[Move, ...]:
    """It begins with the same step, ends in the same turn or deal, and does as well by the main reasons."""
    game, line = ways.game, ways.better.line
    first, *others = steps(game, ways.start, line)
    if not reasons or len(others) < _SHORT_ENOUGH:
        return line
    wanted, ending = counts(game, ways.better), (DEAL,) if ways.better.deals else ()
    kept = [measure for measure in _measures_to_keep(reasons) if measure in wanted]

    def does_as_well(shorter: tuple[Move, ...]) -> bool:
        way = Way.of(game, ways.start, shorter)
        if way.turns != ways.better.turns or (ending and DEAL not in game.moves(way.end)):
            return False
        reached = counts(game, way)
        return all(Claim(measure, reached[measure], wanted[measure]).worth >= 0 for measure in kept)

    moves, is_shrinking = line[: len(line) - len(ending)], True
    while is_shrinking:
        before, intents = len(moves), _intents(game, ways.start, moves)
        for left_out in reversed(range(len(first.moves), len(moves))):
            shorter = tuple(_carried_out(game, ways.start, intents[:left_out] + intents[left_out + 1 :]))
            if does_as_well(shorter):
                moves, intents = shorter, _intents(game, ways.start, shorter)
        is_shrinking = len(moves) < before
    return moves + ending


def main_reasons(ways: Ways, reasons: tuple[Claim, ...]) -> tuple[Claim, ...]:
    """Without a second reason that rests on the tidying which the gist leaves out, unless it is needed."""
    if objection(ways) or gist(ways, reasons) == ways.better.line:
        return reasons
    return *reasons[:1], *(claim for claim in reasons[1:] if claim.measure not in _TIDINESS)


def _measures_to_keep(reasons: Sequence[Claim]) -> set[Measure]:
    main, *others = (claim.measure for claim in reasons)
    kept = {main, *(measure for measure in others if measure not in _TIDINESS)}
    if any(claim.is_sampled for claim in reasons):
        kept.update(_BEHIND_SAMPLES)
    return kept | {Measure.LINKS} if Measure.NEXT_LINKS in kept else kept


def _numbered(view: View) -> list[list[int]]:
    numbers = count()
    return [[next(numbers) for _ in pile.cards] for pile in view.piles]


def _shift(piles: list[list[int]], move: Move, after: View) -> None:
    piles[move.target] += piles[move.source][-move.size :]
    for pile in move[:2]:  # this also takes away a completed run
        del piles[pile][len(after.piles[pile].cards) :]


def _intents(game: Game, view: View, moves: Sequence[Move]) -> list[_Intent]:
    piles, intents = _numbered(view), []
    for move in moves:
        onto = next(reversed(piles[move.target]), None)
        intents.append(_Intent(piles[move.source][-move.size], onto, move.target))
        view, _ = game.foresee(view, move)
        _shift(piles, move, view)
    return intents


def _carried_out(game: Game, view: View, intents: Sequence[_Intent]) -> Iterator[Move]:
    """The moves of those that can still be played, up to a turned card."""
    piles = _numbered(view)
    for card, onto, target in intents:
        source = next((i for i, pile in enumerate(piles) if card in pile), None)
        if onto is not None:
            target = next((i for i, pile in enumerate(piles) if pile[-1:] == [onto]), -1)
        if source is None or (onto is None and piles[target]):
            continue
        move = Move(source, target, len(piles[source]) - piles[source].index(card))
        try:
            game.require(view, move)
        except IllegalMove:
            continue
        yield move
        view, turned = game.foresee(view, move)
        if turned:
            return
        _shift(piles, move, view)
