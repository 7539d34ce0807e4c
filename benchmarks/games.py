"""How many deals of each game other than Spider are won, lost or unknown within a time limit.

    python -m benchmarks.games --fc-solve /usr/bin/fc-solve

Times are CPU seconds, so other work on the machine disturbs them little. Compiling isn't timed.
"""

import argparse
import resource
import statistics
import subprocess
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from typing import NamedTuple

from patience.advice import Budget, Verdict
from patience.cards import card_code
from patience.games import GAMES
from patience.solver.dispatch import solve

KEYS = [key for key in GAMES if not key.startswith("spider")]
# Its default search, and one of its fast presets.
PEER_OPTIONS = {"fc-solve": [], "fc-solve -l looking-glass": ["-l", "looking-glass"]}


class Result(NamedTuple):
    verdict: Verdict
    seconds: float
    moves: int
    nodes: int = 0
    megabytes: int = 0


@cache
def warm_up(key: str) -> None:
    solve(GAMES[key], GAMES[key].numbered(1), Budget(10))


def ours(key: str, limit: float, deal: int) -> Result:
    warm_up(key)
    game, began = GAMES[key], time.process_time()
    verdict, moves, nodes = solve(
        game, game.numbered(deal), Budget(expired=lambda: time.process_time() > began + limit)
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return Result(verdict, time.process_time() - began, len(moves), nodes, peak)


def peer(command: list[str], limit: float, deal: int) -> Result:
    columns = GAMES["freecell"].numbered(deal).view.piles[:8]
    board = "".join(" ".join(map(card_code, pile.cards)).replace("10", "T") + "\n" for pile in columns)
    began = _children_seconds()
    try:
        output = subprocess.run(
            command, input=board, capture_output=True, text=True, timeout=4 * limit
        ).stdout
    except subprocess.TimeoutExpired:
        output = ""
    else:
        if "states checked" not in output:
            raise SystemExit(f"{' '.join(command)} didn't search. Are its presets installed?")
    seconds = _children_seconds() - began
    if seconds <= limit and "This game is solveable" in output:
        moves = [line for line in output.splitlines() if line.startswith("Move") and "foundation" not in line]
        return Result(Verdict.WON, seconds, len(moves))
    lost = seconds <= limit and "I could not solve this game" in output
    return Result(Verdict.LOST if lost else Verdict.UNKNOWN, min(seconds, limit), 0)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def row(name: str, results: list[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    shares = [f"{counts[verdict] / len(results):.1%}" for verdict in Verdict]
    seconds = [result.seconds for result in results]
    lines = [result.moves for result in results if result.verdict is Verdict.WON] or [0]
    times = [f"{value * 1000:,.0f} ms" for value in (statistics.median(seconds), statistics.mean(seconds))]
    return "| " + " | ".join([name, *shares, *times, f"{statistics.median(lines):.0f}"]) + " |"


def proof_seconds(key: str, results: list[Result]) -> float:
    """The longest search for a proven deal, taking the deals in turn as a daily's candidates."""
    nodes, longest, spent = GAMES[key].solver.proof_nodes, 0.0, 0.0
    for result in results:
        spent += result.seconds * min(1, nodes / max(result.nodes, 1))
        longest = max(longest, spent)
        if result.verdict is Verdict.WON and result.nodes <= nodes:
            spent = 0
    return longest


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--games", nargs="+", choices=KEYS, default=KEYS)
    parser.add_argument("--deals", type=int, default=200, help="deals 1 to this")
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--fc-solve", help="the path of Freecell Solver, to time it on the same deals")
    options = parser.parse_args()
    deals = range(1, options.deals + 1)
    print("| Game | Won | Lost | Unknown | Median | Mean | Median line | Longest proof | Peak memory |")
    print("|---" * 9 + "|")
    for key in options.games:
        with ProcessPoolExecutor(options.jobs) as pool:
            results = list(pool.map(partial(ours, key, options.seconds), deals))
            peak = max(result.megabytes for result in results)
            print(f"{row(key, results)} {proof_seconds(key, results):.1f} s | {peak} MB |", flush=True)
            for name, flags in PEER_OPTIONS.items() if key == "freecell" and options.fc_solve else ():
                theirs = list(
                    pool.map(partial(peer, [options.fc_solve, *flags, "-m"], options.seconds), deals)
                )
                ratio = sum(result.seconds for result in theirs) / sum(result.seconds for result in results)
                print(f"{row(f'{name} ({ratio:.2f} times our total)', theirs)} | |", flush=True)


if __name__ == "__main__":
    main()
