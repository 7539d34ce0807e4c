"""How many deals are won by following the hints, with no undo, and how long a hint takes.

    python -m benchmarks.hints --games golf pyramid --deals 1-1000 --log hints.jsonl

Each deal is added to the log as it ends, and is not played again, so a run can be stopped and resumed.
Times are CPU seconds. Compiling isn't timed.
"""

import argparse
import json
import math
import statistics
import time
from pathlib import Path

from patience.advice import Budget, Verdict
from patience.advice.dead_ends import is_dead_end
from patience.advice.hints import follow
from patience.advice.memory import remembered
from patience.games import GAMES
from patience.solver.coaching import advise, autoplay
from patience.solver.dispatch import solve

KEYS = [key for key in GAMES if not key.startswith("spider")]
QUICKLY_SOLVED = ("scorpion", "golf", "pyramid", "klondike1", "klondike3")


def timed(key: str, deal: int) -> dict:
    """Ask for every hint as the service does, with its alternatives and reasons."""
    game, plan, hint_times, check_times = GAMES[key], (), [], []
    state = start = game.numbered(deal)
    advise(game, start.view)  # loads the compiled code
    while True:
        stock, began = remembered(game, start, state), time.process_time()
        is_dead_end(game, state.view, stock)
        checked = time.process_time()
        hints = advise(game, state.view, plan, stock)
        check_times.append(checked - began)
        hint_times.append(time.process_time() - checked)
        if not hints:
            return {"hints": hint_times, "checks": check_times}
        state, plan = game.apply(state, hints[0].move), hints[0].plan


def play(key: str, deal: int, with_times: bool, with_simple: bool) -> dict:
    game = GAMES[key]
    start = game.numbered(deal)
    # Where the solver is quick, proving a deal lost saves playing it.
    hopeless = (
        key in QUICKLY_SOLVED
        and solve(game, start, Budget(game.solver.proof_nodes // 10)).verdict is Verdict.LOST
    )
    result = {"game": key, "deal": deal, "won": not hopeless and autoplay(game, start).verdict is Verdict.WON}
    if with_simple:
        result["simple"] = follow(game, start).verdict is Verdict.WON
    return result | (timed(key, deal) if with_times else {})


def wilson(won: int, played: int) -> str:
    """The share won, with its 95% interval."""
    middle = (won + 1.92) / (played + 3.84)
    reach = 1.96 * math.sqrt(won * (played - won) / played + 0.96) / (played + 3.84)
    return f"{won / played:.1%} ({max(middle - reach, 0):.1%} to {middle + reach:.1%})"


def milliseconds(results: list[dict], name: str) -> str:
    times = sorted(1000 * seconds for result in results for seconds in result.get(name, ()))
    return f"{statistics.median(times):.1f} ms, {times[len(times) * 99 // 100]:.1f} ms" if times else ""


def row(key: str, results: list[dict]) -> str:
    simple = [result["simple"] for result in results if "simple" in result]
    cells = [
        key,
        str(len(results)),
        wilson(sum(result["won"] for result in results), len(results)),
        f"{statistics.mean(simple):.1%}" if simple else "",
        milliseconds(results, "hints"),
        milliseconds(results, "checks"),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--games", nargs="+", choices=KEYS, default=KEYS)
    parser.add_argument("--deals", default="1-1000", metavar="FIRST-LAST")
    parser.add_argument("--timed", type=int, default=10, help="time each hint of the deals up to this one")
    parser.add_argument("--simple", action="store_true", help="follow the simple hint too")
    parser.add_argument("--log", type=Path, required=True)
    options = parser.parse_args()
    first, last = map(int, options.deals.split("-"))
    options.log.touch()
    logged = {(each["game"], each["deal"]): each for each in map(json.loads, options.log.open())}
    print("| Game | Deals | Won | Simple hint | Hint: median, p99 | Dead-end check: median, p99 |")
    print("|---" * 6 + "|")
    for key in options.games:
        for deal in range(first, last + 1):
            if (key, deal) not in logged:
                logged[key, deal] = play(key, deal, deal <= options.timed, options.simple)
                with options.log.open("a") as log:
                    print(json.dumps(logged[key, deal]), file=log)
        print(row(key, [logged[key, deal] for deal in range(first, last + 1)]), flush=True)


if __name__ == "__main__":
    main()
