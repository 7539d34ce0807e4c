"""Whether reviews' reasons are true and favour the better way, and how many moments have none."""

import argparse
import time
from collections import Counter
from itertools import count, cycle

from patience.advice.claims import objection
from patience.games import GAMES
from patience.session import replay
from patience.solver.coach import grade
from tests.support.claims import faults, learner

KEYS = ("spider4", "spider2", "spider4", "spider2", "spider4", "spider1")


def shown_moments(first_deal, seconds):
    """Each with its two ways. `seconds` gains the CPU time of each review."""
    for number, key in zip(count(first_deal), cycle(KEYS)):
        game = GAMES[key]
        moves = learner(game, game.numbered(number), number)
        views = [state.view for state in replay(game, game.numbered(number), moves)]
        began = time.process_time()
        report = grade(game, views, moves)
        seconds.append(time.process_time() - began)
        for moment in report.shown_moments:
            yield moment, report.ways(game, views[moment.played], moment)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moments", type=int, default=200)
    parser.add_argument("--first-deal", type=int, default=1, help="the weights were fitted from 50,001 up")
    options = parser.parse_args()
    seconds, tally, firsts = [], Counter(), Counter()
    for _, (moment, ways) in zip(
        range(options.moments), shown_moments(options.first_deal, seconds), strict=False
    ):
        for fault in (found := faults(ways, moment.reasons)):
            print(fault, flush=True)
        firsts[moment.reasons[0].measure.value if moment.reasons else "none"] += 1
        tally.update(
            claims=len(moment.reasons), faulty=bool(found), objected=bool(moment.reasons and objection(ways))
        )
    print(f"{options.moments} moments from {len(seconds)} games, with {tally['claims']} claims")
    print(f"with a claim that is untrue or doesn't favour the better way: {tally['faulty']}")
    print(f"with no reason: {firsts['none']} ({firsts['none'] / options.moments:.1%})")
    print(f"where a visible count favours the player's way, and is answered: {tally['objected']}")
    print("first reasons:", ", ".join(f"{name} {times}" for name, times in firsts.most_common()))
    print(
        f"a review's CPU time: median {sorted(seconds)[len(seconds) // 2]:.1f} s, most {max(seconds):.1f} s"
    )


if __name__ == "__main__":
    main()
