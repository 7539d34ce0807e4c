"""How a player's line compares with the coach's, judged before the next card is known."""

import math
from typing import NamedTuple

from patience.advice.ways import foreseen
from patience.rules import Game
from patience.solver.coach.board import board_of
from patience.solver.coach.chances import CALIBRATIONS, surveyed_chance
from patience.solver.coach.layout import DEAL, TURN, WIN
from patience.solver.coach.lines import Line
from patience.solver.coach.lookahead import Draws, Round, Trial, opinion
from patience.solver.coach.network import fitted
from patience.solver.coach.nodes import CERTAIN
from patience.solver.coach.planner import plans
from patience.solver.coach.spaces import spaces
from patience.state import Status, View

_SAMPLES = Round(2, 4, 120)
_LARGEST_GAP = 15.0
_RACE_WORK = 80_000
"""About what the look-ahead adds to a plan."""


class Outlook(NamedTuple):
    chance: float
    line: Line
    """Empty if no move leads anywhere."""


class Judge:
    """It is given views only, and remembers its answers."""

    def __init__(self, game: Game) -> None:
        self.game, self.work = game, 0
        self._outlooks: dict[tuple[View, bool], Outlook] = {}

    def outlook(self, view: View, quick: bool = False) -> Outlook:
        """The chance, and the plan that a hint would give."""
        if (status := self.game.status(view)) is not Status.PLAYING:
            return Outlook(float(status is Status.WON), ())
        if (view, quick) not in self._outlooks:
            line = next(plans(self.game, view, quick), ())
            self._outlooks[view, quick] = Outlook(surveyed_chance(), line)
            self.work += int(spaces.main["work"]) + (0 if quick else _RACE_WORK)
        return self._outlooks[view, quick]

    def gap(self, view: View, better: Line, played: Line) -> float:
        """The log-odds by which one line's end beats another's, if it does. Both meet the same cards."""
        ends = [foreseen(self.game, view, line) for line in (better, played)]
        if ends[0] == ends[1]:
            return 0.0
        board = board_of(self.game.deck, view)
        draws, spaces.spare["column_count"] = Draws(board), 0
        first, second = (self._odds(end, draws) for end in ends)
        return min(max(CALIBRATIONS[int(board["suits"])].slope * (first - second), 0.0), _LARGEST_GAP)

    def _odds(self, view: View, draws: Draws) -> float:
        end, spare = board_of(self.game.deck, view), spaces.spare
        network = fitted(int(end["suits"]))
        opinion(spare, network, end)
        if (kind := spare["nodes"][0]["end"]) not in (TURN, DEAL):
            return CERTAIN if kind == WIN else -CERTAIN
        trial = Trial(spare, end, 0)
        self.work += trial.extend(spare, network, draws, _SAMPLES)
        return trial.odds


def log_odds(chance: float) -> float:
    bounded = min(max(chance, 1e-6), 1 - 1e-6)
    return math.log(bounded / (1 - bounded))
