"""The fair review. The moves from one new card to the next are one decision, with one cost."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from patience.advice.claims import decisive
from patience.advice.grades import SLIP, Grade, Habit, Moment, Report, accuracy, reveals
from patience.advice.reasoning import explained
from patience.advice.ways import Ways
from patience.rules import Game
from patience.solver.coach.chances import lowered
from patience.solver.coach.judging import Judge, log_odds
from patience.solver.coach.lines import Line
from patience.solver.coach.sampling import later_turns, sampled
from patience.state import Move, View

Progress = Callable[[float], object]
_MOVES_LOOKED_AT = 40
"""Of one decision, each by a quick search. Any others were shuffling."""
_HINTS_BACK = 8
_LEEWAY, _LEEWAY_A_MOVE = 20, 2
"""A player may take so many moves for a decision, and so many more for each in the coach's plan."""
_WORK_TO_BLAME = 8_000_000
"""Once this is spent, the cheaper slips are put down to the first move that left the coach's plan."""


class _Decision(NamedTuple):
    start: int
    until: int
    chance: float
    gap: float
    """In log-odds."""
    blamed: int
    """The move that bears the cost."""
    better: Line
    """From that move on."""

    @property
    def cost(self) -> float:
        return self.chance - lowered(self.chance, self.gap)


def grade(
    game: Game, views: Sequence[View], moves: Sequence[Move], progress: Progress | None = None
) -> Report:
    """`views` are those before each move and after the last. `progress` is often told the share done."""
    return _Grader(game, views, tuple(moves), progress or (lambda _: None)).report()


class _Grader:
    def __init__(self, game: Game, views: Sequence[View], moves: Line, progress: Progress) -> None:
        self.game, self.views, self.moves, self.progress = game, views, moves, progress
        self.judge, self.done = Judge(game), 0.0
        self.reveals = reveals(views)

    def report(self) -> Report:
        bounds = list(pairwise(sorted({0, *self.reveals, len(self.moves)})))
        decisions, bests = [], []
        for number, (start, until) in enumerate(bounds):
            self.done = 0.8 * number / len(bounds)
            decisions.append(self._decision(start, until))
            bests += self._bests(decisions[-1])
        aimless = self._aimless(decisions)
        budget = self.judge.work + _WORK_TO_BLAME
        costly = sorted(
            (i for i, each in enumerate(decisions) if each.cost >= SLIP), key=lambda i: -decisions[i].cost
        )
        for number, i in enumerate(costly):
            self.done = 0.8 + 0.2 * number / len(costly)
            if self.judge.work < budget:
                decisions[i] = self._blame(decisions[i])
        grades = [grade for decision in decisions for grade in self._grades(decision, bests)]
        moments = [self._moment(decision) for decision in decisions if decision.cost >= SLIP]
        chosen = [
            (each.chance, each.gap)
            for each in decisions
            if len(self.game.moves(self.views[each.start])) > 1 or each.gap
        ]
        last = grades[-1].chance - grades[-1].cost + grades[-1].luck if grades else self._chance(0)
        return Report(
            tuple(grades),
            tuple(sorted(moments, key=lambda m: -m.cost)),
            accuracy(chosen, aimless),
            max(last, 0.0),
            len(chosen),
        )

    def _aimless(self, decisions: list[_Decision]) -> float:
        """The share of moves that far outran the coach's plan, or half of those that repeated a position."""
        wandering = sum(
            max(0, each.until - each.blamed - _LEEWAY_A_MOVE * len(each.better) - _LEEWAY)
            for each in decisions
        )
        return max((len(self.views) - len(set(self.views))) / 2, wandering) / max(1, len(self.moves))

    def _chance(self, at: int, quick: bool = False) -> float:
        return self.judge.outlook(self.views[at], quick).chance

    def _plan(self, at: int, quick: bool = False) -> Line:
        self.progress(self.done)
        return self.judge.outlook(self.views[at], quick).line

    def _gap(self, at: int, until: int, better: Line) -> float:
        """A line that stops short of a new card is finished as the coach would."""
        played = self.moves[at:until]
        if played == better[: len(played)]:
            return 0.0
        return self.judge.gap(self.views[at], better, played + self._rest(until))

    def _rest(self, until: int) -> Line:
        return () if until in self.reveals else self._plan(until)

    def _decision(self, start: int, until: int) -> _Decision:
        at, plan = start, self._plan(start)
        while at < until and plan[:1] == self.moves[at : at + 1]:
            at += 1
            plan = plan[1:] or (self._plan(at) if at < until else ())
        gap = self._gap(at, until, plan) if at < until and plan else 0.0
        return _Decision(start, until, self._chance(start), gap, at, plan)

    def _bests(self, decision: _Decision) -> list[Move]:
        """For each move, the coach's. Where it has none, the one that was played."""
        bests = list(self.moves[decision.start : decision.until])
        for at in self._later_moves(decision):
            bests[at - decision.start] = next(iter(self._plan(at, quick=True)), self.moves[at])
        if decision.blamed < decision.until and decision.better:
            bests[decision.blamed - decision.start] = decision.better[0]
        return bests

    def _later_moves(self, decision: _Decision) -> range:
        return range(max(decision.blamed + 1, decision.until - _MOVES_LOOKED_AT), decision.until)

    def _blame(self, decision: _Decision) -> _Decision:
        """Name the move after which the chance fell most, or else the first that left the coach's plan."""
        first, worst, share = decision.blamed, self._steepest(decision), decision._replace(gap=0.0)
        if worst != first and not self._hinted(worst, decision.start) and (better := self._plan(worst)):
            share = decision._replace(
                gap=min(self._gap(worst, decision.until, better), decision.gap), blamed=worst, better=better
            )
            if 2 * share.gap >= decision.gap:
                return share._replace(gap=decision.gap)
        return share if self._hinted(first, decision.start) else decision

    def _steepest(self, decision: _Decision) -> int:
        places = [decision.blamed, *self._later_moves(decision)]
        chances = [decision.chance, *(self._chance(at, quick=True) for at in places[1:])]
        # A position is as good as any that the player went on to reach from it.
        odds = list(accumulate(map(log_odds, [decision.chance - decision.cost, *reversed(chances)]), max))[
            ::-1
        ]
        return max(zip(places, pairwise(odds), strict=True), key=lambda step: step[1][0] - step[1][1])[0]

    def _hinted(self, at: int, start: int) -> bool:
        """Whether a hint asked for here, or just before, would have made this move."""
        recent = range(at, max(start - 1, at - _HINTS_BACK), -1)
        return any(self._plan(asked)[: at + 1 - asked] == self.moves[asked : at + 1] for asked in recent)

    def _grades(self, decision: _Decision, bests: list[Move]) -> Iterator[Grade]:
        chance = decision.chance
        for at in range(decision.start, decision.until):
            blamed = at == decision.blamed and decision.gap > 0
            best, cost = (decision.better[0], decision.cost) if blamed else (bests[at], 0.0)
            luck = self._chance(at + 1) - (chance - cost) if at + 1 in self.reveals else 0.0
            yield Grade(self.moves[at], chance, best, cost, luck)
            chance -= cost

    def _moment(self, decision: _Decision) -> Moment:
        self.progress(self.done)
        at, until, rest = decision.blamed, decision.until, self._rest(decision.until)
        ways = Ways.of(self.game, self.views[at], self.moves[at:until] + rest, decision.better)
        moment = Moment(at, until, decision.cost, decision.better, Habit.OTHER, rest)
        claims = sampled(ways)
        if not decisive(ways, claims):
            claims += later_turns(ways, lambda: self.progress(self.done))
        return explained(moment, ways, claims)
