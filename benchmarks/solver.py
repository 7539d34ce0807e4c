"""The Spider solver beside Solvitaire, on the same deals in the same run.

    python -m benchmarks.solver --solvitaire PATH

Every search runs on one core. `--jobs` only sets how many deals are in hand at once.
"""

import argparse
import json
import math
import multiprocessing
import os
import resource
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from patience.advice import Budget, Verdict
from patience.cards import card_code
from patience.games import GAMES
from patience.solver.dispatch import solve

LIMIT = 5.0
EASY_SHORTENED = 40
"""How many 1- and 2-suit deals are shortened too."""
UNSOLVED_DEAL = 14934
"""No win is known, so it takes the solver through its widest searches."""


class Run(NamedTuple):
    won: bool
    seconds: float
    moves: int = 0
    nodes: int = 0


def ours(key, number, shorten=False, limit=LIMIT):
    """The time includes replaying the line. With no limit, the search ends after its widest beam."""
    game = GAMES[key]
    state, start = game.numbered(number), time.perf_counter()
    budget = Budget(expired=limit and (lambda: time.perf_counter() - start > limit), shorten=shorten)
    verdict, moves, nodes = solve(game, state, budget)
    return Run(verdict is Verdict.WON, time.perf_counter() - start, len(moves), nodes)


def solvitaire(program, number):
    """The time is the one that it reports, which leaves out starting and ending the process."""
    view, face_down = GAMES["spider4"].numbered(number)
    piles = [
        [card_code(card).lower() for card in face_down[i]] + [card_code(card) for card in view.piles[i].cards]
        for i in range(10)
    ]
    with tempfile.TemporaryDirectory() as folder:
        deal = Path(folder, "deal.json")
        deal.write_text(json.dumps({"tableau piles": piles, "stock": list(map(card_code, face_down[10]))}))
        options = ["--type", "spider", "--classify", "--timeout", str(int(LIMIT * 1000))]
        command = [program, *options, "--streamliners", "both", deal]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    _, verdict, milliseconds, *_ = output.splitlines()[-1].split(", ")
    return Run(verdict == "solved", int(milliseconds) / 1000)


def warm_up():
    ours("spider1", 1001, limit=None)


def fill_the_widest_beam():
    """Hard deals have few moves, so they use less memory than an easy one would at the same width."""
    from patience.solver.spider import schedule

    tableau = schedule.Tableau(GAMES["spider4"].numbered(1001), schedule.fitted())
    schedule.Meter(Budget()).run(schedule.Beam(tableau, schedule.FINDING[-1]))


def peak_megabytes(cache):
    """Run in a new process, before numba is imported."""
    os.environ["NUMBA_CACHE_DIR"] = cache
    start = time.perf_counter()
    warm_up()
    ready = time.perf_counter() - start
    ours("spider4", 1001, shorten=True)
    ours("spider4", UNSOLVED_DEAL, limit=None)
    fill_the_widest_beam()
    return ready, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def report_memory():
    with tempfile.TemporaryDirectory() as cache:
        for name in "compiling", "cached":
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                ready, peak = pool.submit(peak_megabytes, cache).result()
            print(f"{name}: first answer after {ready:.1f} s, peak memory {peak:.0f} MB", flush=True)


def needed(runs, wins, measure):
    """The least limit a deal under which this many of the runs are won."""
    costs = sorted(getattr(run, measure) for run in runs if run.won)
    return costs[wins - 1] if wins <= len(costs) else math.inf


def report(name, runs):
    won = [run for run in runs if run.won]
    print(
        f"{name}: won {len(won)} of {len(runs)}",
        f"median {statistics.median(run.seconds for run in runs) * 1000:.0f} ms",
        f"slowest {max(run.seconds for run in runs):.2f} s",
        f"median line {statistics.median(run.moves for run in won):g}",
        f"95% won in {needed(runs, math.ceil(0.95 * len(runs)), 'nodes'):,} nodes",
        f"{sum(run.nodes for run in runs) / sum(run.seconds for run in runs) / 1e6:.1f}M nodes/s",
        sep=", ",
        flush=True,
    )


def report_peer(peer, first):
    wins = sum(run.won for run in peer)
    print(f"Solvitaire: won {wins} of {len(peer)}")
    if wins:
        seconds = needed(first, wins, "seconds")
        print(f"We win as many with {seconds * 1000:.1f} ms a deal: {LIMIT / seconds:.0f} times less")


def main():
    parser = argparse.ArgumentParser(description="The Spider solver beside Solvitaire.")
    parser.add_argument("--solvitaire", type=Path, help="its program; without it only our solver runs")
    parser.add_argument("--deals", type=int, default=200, help="deals 1 to this")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    deals = range(1, args.deals + 1)
    report_memory()
    with ProcessPoolExecutor(args.jobs, initializer=warm_up) as pool:
        for key in "spider1", "spider2", "spider4":
            first = list(pool.map(partial(ours, key), deals))
            report(f"{key}, first line", first)
            some = deals if key == "spider4" else deals[:EASY_SHORTENED]
            report(f"{key}, shortened", list(pool.map(partial(ours, key, shorten=True), some)))
        if args.solvitaire:
            report_peer(list(pool.map(partial(solvitaire, args.solvitaire), deals)), first)


if __name__ == "__main__":
    main()
