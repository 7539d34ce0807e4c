"""Why one way is better than another, as claims: each is one measure, taken at the end of both."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from patience.advice import measures
from patience.advice.ways import Way, Ways
from patience.rules import Game


class Measure(StrEnum):
    """Stored by these values. docs/coach.md defines each."""

    WIN = "win"
    RUNS = "runs"
    TURN = "turn"
    SPACES = "spaces"
    LINKS = "links"
    BREAKS = "breaks"
    WELCOME = "welcome"
    NEAREST = "nearest"
    READY = "ready"
    SORTED = "sorted"
    NEXT_SPACE = "next_space"
    NEXT_TURN = "next_turn"
    NEXT_RUN = "next_run"
    NEXT_LINKS = "next_links"
    KEPT_RUN = "kept_run"
    LATER_TURNS = "later_turns"


_WORTH = {
    Measure.WIN: 10,
    Measure.RUNS: 0.7,
    Measure.TURN: 1,
    Measure.SPACES: 0.5,
    Measure.LINKS: 0.05,
    Measure.BREAKS: -0.03,
    Measure.WELCOME: 2,
    Measure.NEAREST: -0.05,
    Measure.READY: 0.35,
    Measure.SORTED: 0.15,
    Measure.NEXT_SPACE: 0.45,
    Measure.NEXT_TURN: 0.95,
    Measure.NEXT_RUN: 0.75,
    Measure.NEXT_LINKS: 0.05,
    Measure.KEPT_RUN: 0.7,
    Measure.LATER_TURNS: 0.2,
}
"""What one unit of each adds to the coach's log-odds of a win. docs/coach.md says how they were found."""
_SAMPLED = (
    Measure.NEXT_SPACE,
    Measure.NEXT_TURN,
    Measure.NEXT_RUN,
    Measure.NEXT_LINKS,
    Measure.KEPT_RUN,
    Measure.LATER_TURNS,
)
_PLAIN_TO_SEE = (Measure.RUNS, Measure.TURN, Measure.SPACES, Measure.LINKS)
_LEAST_WORTH, _MOST_REASONS = 0.03, 3
_SECOND_SHARE = 0.3
"""A second reason is given if it is worth this share of the first."""


class Claim(NamedTuple):
    measure: Measure
    better: float
    played: float
    ranks: tuple[int, ...] = ()
    """For a sampled turn: the ranks with which only the better way achieves it, whatever their suit."""

    @property
    def worth(self) -> float:
        """Above 0 if it favours the better way."""
        return _WORTH[self.measure] * (self.better - self.played)

    @property
    def is_sampled(self) -> bool:
        return self.measure in _SAMPLED


def counted(ways: Ways) -> list[Claim]:
    """The claims that need no samples, whichever way they favour."""
    better, played = counts(ways.game, ways.better), counts(ways.game, ways.played)
    if better[Measure.SPACES] != played[Measure.SPACES]:  # they would be about different columns
        del better[Measure.NEAREST], better[Measure.SORTED]
    return [Claim(each, better[each], played[each]) for each in better if each in played]


def objection(ways: Ways) -> Claim | None:
    """What a player would first point to in favour of their own way."""
    against = [claim for claim in counted(ways) if claim.measure in _PLAIN_TO_SEE and claim.worth < 0]
    return min(against, key=lambda claim: claim.worth, default=None)


def decisive(ways: Ways, sampled: Sequence[Claim] = ()) -> tuple[Claim, ...]:
    """The few claims that do most for the better way. Empty if they don't outweigh the objection."""
    claims = [claim for claim in (*counted(ways), *sampled) if claim.worth >= _LEAST_WORTH]
    claims.sort(key=lambda claim: -claim.worth)
    against = -objected.worth if (objected := objection(ways)) else 0
    totals = accumulate(claim.worth for claim in claims[:_MOST_REASONS])
    needed = next((count for count, total in enumerate(totals, 1) if total > against), 0)
    if needed != 1:
        return tuple(claims[:needed])
    first, *others = claims
    # What can be seen on the table teaches more than a second sampled figure.
    others.sort(key=lambda claim: first.is_sampled and claim.is_sampled)
    return first, *[claim for claim in others if claim.worth >= _SECOND_SHARE * first.worth][:1]


def counts(game: Game, way: Way) -> dict[Measure, float]:
    end, (runs, needed) = way.end, game.progress(way.end)
    found: dict[Measure, float] = {
        Measure.WIN: int(runs == needed),
        Measure.RUNS: runs,
        Measure.TURN: int(way.turns is not None),
        Measure.SPACES: measures.spaces(game, end),
        Measure.LINKS: measures.links(game, end),
        Measure.BREAKS: measures.breaks(game, end),
        Measure.SORTED: measures.sorted_columns(game, end),
        Measure.NEAREST: measures.moves_to_empty(end.piles[measures.nearest_to_empty(game, end)]),
    }
    if way.turns is not None:
        found[Measure.WELCOME] = round(measures.welcome_share(game, end), 2)
        found[Measure.READY] = min(1, len(measures.ready_to_turn(game, end)))
    return found
