"""A fair review of a game, as values. The coach fills them in; reading them doesn't load numba."""

import math
from collections.abc import Sequence
from enum import StrEnum
from statistics import fmean
from typing import NamedTuple

from patience.advice.claims import Claim
from patience.advice.ways import Ways
from patience.rules import Game
from patience.state import Move, View

SLIP, MISTAKE = 0.02, 0.05
"""What a choice must cost to be named at all, and to be a mistake."""
AS_GOOD = SLIP / 2
"""A second try that costs less than this is as good as the coach's way."""
STROKE_OF_LUCK = 0.08
MOMENTS = 3
FEWEST_DECISIONS = 10
"""With fewer, an accuracy says little about the player."""
_STRICTNESS, _WORST_GAP = 4.0, 1.5
_LEAST_WEIGHT = 0.02


def is_graded(game: Game) -> bool:
    """Whether this game's coach can show plans, state chances and grade moves."""
    return game.coach == "patience.solver.coach"


def reveals(views: Sequence[View]) -> list[int]:
    """The numbers of the views that show a new card."""
    hidden = [sum(pile.hidden for pile in view.piles) for view in views]
    return [i for i in range(1, len(views)) if hidden[i] < hidden[i - 1]]


class Habit(StrEnum):
    """What kind of error a choice was, by its reasons. Stored by these values."""

    EARLY_DEAL = "early_deal"
    WASTED_SPACE = "wasted_space"
    OUT_OF_SUIT = "out_of_suit"
    OUT_OF_ORDER = "out_of_order"
    FAR_FROM_A_SPACE = "far_from_a_space"
    FEW_PLACES = "few_places"
    FEW_TURNS = "few_turns"
    MISSED_RUN = "missed_run"
    MISSED_TURN = "missed_turn"
    OTHER = "other"


class Grade(NamedTuple):
    """Of one move. The next move's chance is `chance - cost + luck`."""

    move: Move
    chance: float
    best: Move
    cost: float = 0.0
    luck: float = 0.0
    """What the card that it turned, or the cards that it dealt, added to the chance."""


class Moment(NamedTuple):
    """A costly choice."""

    played: int
    """How many moves came before it."""
    until: int
    """How many had been played when the next card showed, or the game stopped."""
    cost: float
    better: tuple[Move, ...]
    habit: Habit
    rest: tuple[Move, ...] = ()
    """If the game stopped short of a new card, how the coach would have gone on."""
    reasons: tuple[Claim, ...] = ()
    """Empty if no measure explains it."""


class Report(NamedTuple):
    grades: tuple[Grade, ...]
    moments: tuple[Moment, ...]
    """The costliest first."""
    accuracy: float
    """From 0 to 100."""
    last_chance: float
    decisions: int = 0

    @property
    def has_accuracy(self) -> bool:
        return self.decisions >= FEWEST_DECISIONS

    @property
    def shown_moments(self) -> list[Moment]:
        """The costliest few, in the order in which they were played."""
        return sorted(self.moments[:MOMENTS])

    @property
    def luck(self) -> float:
        return math.fsum(grade.luck for grade in self.grades)

    @property
    def cost(self) -> float:
        return math.fsum(grade.cost for grade in self.grades)

    @property
    def chances(self) -> list[float]:
        """The chance of a win before each move, and after the last."""
        return [*(grade.chance for grade in self.grades), self.last_chance]

    def ways(self, game: Game, view: View, moment: Moment) -> Ways:
        """`view` is the position in which the choice was made."""
        played = tuple(grade.move for grade in self.grades[moment.played : moment.until])
        return Ways.of(game, view, played + moment.rest, moment.better)

    def cost_of(self, habit: Habit) -> float:
        return math.fsum(moment.cost for moment in self.moments if moment.habit is habit)


def accuracy(decisions: Sequence[tuple[float, float]], aimless: float = 0) -> float:
    """From each decision's chance and the log-odds that it gave up, and the share of moves that led nowhere.

    Decisions count as far as the game was in doubt. Or a hopeless game, where nothing can be lost, would
    be played perfectly by anyone.
    """
    weights = [max(4 * chance * (1 - chance), _LEAST_WEIGHT) for chance, _ in decisions]
    gaps = [min(gap, _WORST_GAP) for _, gap in decisions]
    return 100 * math.exp(-_STRICTNESS * fmean(gaps, weights) if gaps else 0) * (1 - aimless)
