"""What workers do for a review. Games travel as keys; numba loads only when one of these is called."""

from collections.abc import Sequence

from bot.workers.protocol import Expired, report
from patience.advice import Budget, Solution, Verdict
from patience.advice.grades import Habit, Moment, Report
from patience.advice.review import Hindsight, look_back
from patience.games import GAMES
from patience.session import replay
from patience.solver import dispatch
from patience.state import Move, State


class _OutOfTime(Exception):
    pass


def grade(key: str, start: State, moves: Sequence[Move], expired: Expired) -> Report | None:
    """It reports the share that is done. None if time ran out."""
    from patience.solver import coach

    def progress(share: float) -> None:
        if expired():
            raise _OutOfTime
        if share > shares[-1]:
            shares.append(share)
            report(share)

    game, shares = GAMES[key], [0.0]
    try:
        return coach.grade(game, [state.view for state in replay(game, start, moves)], moves, progress)
    except _OutOfTime:
        return None


def second_try(
    key: str, start: State, reviewed: tuple[Report, Moment] | None, chosen: tuple[Move, ...], expired: Expired
) -> Moment | None:
    """A second try that was stored without its review is graded as a game of its own."""
    from patience.solver.coach.second_tries import judged

    if reviewed:
        return judged(GAMES[key], start.view, *reviewed, chosen)
    alone = grade(key, start, chosen, expired)
    return Moment(0, len(chosen), alone.cost, (), Habit.OTHER) if alone else None


def hindsight(key: str, start: State, moves: Sequence[Move], expired: Expired) -> tuple[Hindsight, bool]:
    """With whether the searches had all the time that they needed."""
    game = GAMES[key]

    def search(state: State) -> Solution:
        return dispatch.solve(game, state, Budget(game.solver.proof_nodes, expired, shorten=False))

    return look_back(game, start, moves, search), not expired()


def shorter_win(key: str, state: State, line: tuple[Move, ...], expired: Expired) -> tuple[Move, ...]:
    """A line that only proves a win wanders, which is dull to watch."""
    solution = dispatch.solve(GAMES[key], state, Budget(GAMES[key].solver.proof_nodes, expired))
    return min(line, solution.moves, key=len) if solution.verdict is Verdict.WON else line
