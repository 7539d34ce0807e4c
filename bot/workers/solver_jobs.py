"""Jobs about the solver itself: whether it can run here, and compiling it."""

import platform
from collections import defaultdict
from functools import partial
from importlib import import_module

from bot.workers.protocol import Expired, Job
from patience.advice import Budget
from patience.games import DEFAULT_GAME, GAMES
from patience.puzzles import Goal
from patience.roles.searching import GENERAL
from patience.solver import coaching, dispatch

_TRIAL_NODES = 100_000
"""Enough for a search to reach each of its compiled parts."""


def why_no_solver(_: Expired | None = None) -> str | None:
    """A sentence for the host, or None if numba loads."""
    try:
        import_module("patience.solver.machinery.compiling")
    except (ImportError, OSError) as error:
        cause = str(error).strip().partition("\n")[0]
        return (
            f"The solver needs numba, which won't load on this {platform.system()} {platform.machine()} "
            f"({cause}). Reinstall spiderbot, unless this is an Intel Mac or a 32-bit system: "
            "numba has no build for those."
        )
    return None


def compile_jobs() -> dict[str, Job[None]]:
    """By name. Games that share code share a job, so that no two processes compile the same."""
    coached, solved = defaultdict(list), defaultdict(list)
    for key, game in GAMES.items():
        if game.coach:
            coached[game.coach].append(key)
        if game.solver != GENERAL:
            solved[game.solver.module].append(key)
    return {
        f"the {part} for {', '.join(keys)}": partial(run_once, keys)
        for part, run_once, groups in (("solver", _solve_once, solved), ("hints", _advise_once, coached))
        for keys in groups.values()
    }


def _solve_once(keys: list[str], _: Expired) -> None:
    for key in keys:
        dispatch.solve(GAMES[key], GAMES[key].numbered(1), Budget(_TRIAL_NODES))


def _advise_once(keys: list[str], _: Expired) -> None:
    """A whole game, as some of a coach runs only near the end."""
    coaching.autoplay(GAMES[keys[0]], GAMES[keys[0]].numbered(1))
    if DEFAULT_GAME in keys:  # puzzles are mined from this coach's games
        from patience.solver.puzzles import puzzle_solution

        puzzle_solution(GAMES[DEFAULT_GAME], GAMES[DEFAULT_GAME].numbered(1).view, Goal.RUN)
