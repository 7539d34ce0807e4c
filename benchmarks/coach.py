"""How often the coach wins numbered deals, whether its chances come true, and how long its hints take."""

import argparse
import json
import math
import os
import resource
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from patience.advice.hints import suggest
from patience.games import GAMES
from patience.solver.coach import advise
from patience.solver.coach.chances import surveyed_chance
from patience.solver.coach.planner import plans
from patience.solver.coach.spaces import spaces
from patience.state import Status
from training.coach.calibration import report_calibration


class Outcome(NamedTuple):
    deal: int
    won: bool
    moves: int
    fresh: list[float]
    """CPU seconds for each hint that had no plan to continue."""
    continued: list[float]
    opinions: list[tuple[int, float, float]]
    """Before each plan: the deals left, the network's log-odds, and the chance that was stated."""
    megabytes: float


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def follow(adviser, key, number):
    """Play a deal hint by hint, as a player would."""
    game, plan, fresh, continued, opinions = GAMES[key], (), [], [], []
    state = game.numbered(number)
    adviser(game, state.view)  # loads the compiled code and the weights
    while True:
        began = time.process_time()
        hints = adviser(game, state.view, plan)
        (continued if plan else fresh).append(round(time.process_time() - began, 5))
        if not hints:
            won, moves = game.status(state.view) is Status.WON, len(fresh) + len(continued) - 1
            return Outcome(number, won, moves, fresh, continued, opinions, peak_megabytes())
        if adviser is advise and not plan:
            opinions += last_opinion(game, state.view)
        state, plan = game.apply(state, hints[0].move), hints[0].plan


def last_opinion(game, view):
    space = spaces.main
    odds = round(float(space["nodes"][space["best"]]["value"]), 3)
    return [(game.deals_left(view), odds, round(surveyed_chance(), 4))] if space["best"] >= 0 else []


def coach(key, timed, number):
    """Whole plans make the same moves as the hints, sooner, so only the timed deals ask for each hint."""
    if number in timed:
        return follow(advise, key, number)
    game, moves, opinions = GAMES[key], 0, []
    state = game.numbered(number)
    while game.status(state.view) is Status.PLAYING and (line := next(plans(game, state.view), ())):
        opinions += last_opinion(game, state.view)
        for move in line:
            state = game.apply(state, move)
        moves += len(line)
    return Outcome(number, game.status(state.view) is Status.WON, moves, [], [], opinions, peak_megabytes())


def wilson(wins, games, z=1.96):
    middle = (wins + z * z / 2) / (games + z * z)
    half = z * math.sqrt(wins * (games - wins) / games + z * z / 4) / (games + z * z)
    return middle - half, middle + half


def timing(seconds):
    ranked = sorted(1000 * each for each in seconds)
    median, p99 = statistics.median(ranked), ranked[len(ranked) * 99 // 100]
    return f"median {median:.1f} ms, p99 {p99:.0f} ms, max {ranked[-1]:.0f} ms, of {len(ranked)}"


def report(name, outcomes):
    wins = [outcome.moves for outcome in outcomes if outcome.won]
    low, high = wilson(len(wins), len(outcomes))
    rate = len(wins) / len(outcomes)
    print(f"{name}: won {len(wins)} of {len(outcomes)}, {rate:.1%} (95%: {low:.1%} to {high:.1%})")
    if wins:
        print(f"  moves in a win: median {statistics.median(wins):.0f}, deals included")
    fresh = [seconds for outcome in outcomes for seconds in outcome.fresh]
    continued = [seconds for outcome in outcomes for seconds in outcome.continued]
    if fresh:
        print(f"  a hint with a new plan: {timing(fresh)}")
        print(f"  any hint: {timing(fresh + continued)}")
    print(f"  peak memory of a process: {max(outcome.megabytes for outcome in outcomes):.0f} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=("spider4", "spider2", "spider1"))
    parser.add_argument("--first", type=int, default=1, help="the first deal's number")
    parser.add_argument("--deals", type=int, default=300)
    parser.add_argument("--timed", type=int, default=20, help="how many of them have every hint timed")
    parser.add_argument("--simple", type=int, default=0, help="how many the simple hint plays too")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--log", type=Path, help="keeps each deal's outcome, so that a run can go on later")
    options = parser.parse_args()
    deals = range(options.first, options.first + options.deals)
    logged = options.log.read_text().splitlines() if options.log and options.log.exists() else []
    known = {outcome.deal: outcome for outcome in (Outcome(*json.loads(line)) for line in logged)}
    with ProcessPoolExecutor(options.jobs) as pool, (options.log or Path(os.devnull)).open("a") as log:
        missing = [deal for deal in deals if deal not in known]
        for outcome in pool.map(partial(coach, options.game, deals[: options.timed]), missing):
            known[outcome.deal] = outcome
            print(json.dumps(outcome), file=log, flush=True)
        report("coach", [known[deal] for deal in deals])
        report_calibration([known[deal] for deal in deals])
        if options.simple:
            baseline = partial(follow, suggest, options.game)
            report("simple hint", list(pool.map(baseline, deals[: options.simple])))


if __name__ == "__main__":
    main()
