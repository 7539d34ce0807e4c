"""What workers are asked to do. Games travel as keys; numba loads only when one of these is called."""

from collections.abc import Sequence

from bot.workers.protocol import Expired
from bot.workers.review_jobs import hindsight
from patience.advice import Budget, Hint, Solution, Verdict
from patience.advice.difficulty import Difficulty
from patience.advice.memory import Stock
from patience.advice.review import Finding
from patience.games import DEFAULT_GAME, GAMES
from patience.solver import coaching, dispatch
from patience.state import Move, State, View


def advise(key: str, view: View, plan: tuple[Move, ...], _expired: Expired, stock: Stock = ()) -> list[Hint]:
    return coaching.advise(GAMES[key], view, plan, stock)


def load_coach(expired: Expired) -> None:
    advise(DEFAULT_GAME, GAMES[DEFAULT_GAME].numbered(1).view, (), expired)


def solve(key: str, state: State, expired: Expired) -> Solution:
    return dispatch.solve(GAMES[key], state, Budget(expired=expired))


def prove(key: str, state: State, expired: Expired) -> Solution | None:
    """Search within the game's node budget. None if time ran out, as the answer would then vary."""
    solution = dispatch.solve(GAMES[key], state, Budget(GAMES[key].solver.proof_nodes, expired))
    return None if expired() else solution


def prove_graded(key: str, state: State, difficulty: Difficulty, expired: Expired) -> Solution | None:
    """As `prove`, but a deal of another grade is left unknown."""
    from patience.solver.coach.panel import has_difficulty

    return (
        prove(key, state, expired)
        if has_difficulty(GAMES[key], state, difficulty, expired)
        else Solution(Verdict.UNKNOWN)
    )


def review(key: str, start: State, moves: Sequence[Move], expired: Expired) -> Finding | None:
    return hindsight(key, start, moves, expired)[0].finding
