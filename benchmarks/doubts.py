"""How often an honest win is taken for a copy of another.

    python -m benchmarks.doubts [--games spider1 freecell] [--seconds 20]

Fair players win the same deals. Each follows the coach's hints or the simple ones, and now and then
takes another of those on offer. Each win is checked against all earlier wins of its deal.
"""

import argparse
import itertools
import random
import time

from patience.advice.doubts import LANDMARKS, SHARED_BY_A_COPY, landmarks
from patience.advice.hints import suggest
from patience.advice.memory import remembered
from patience.families.clearing import ClearingGame
from patience.games import GAMES
from patience.solver.coaching import advise
from patience.state import Status

KEYS = [key for key, game in GAMES.items() if not isinstance(game, ClearingGame)]
MOST_MOVES = 1000
WINS_OF_A_DEAL, LOSSES_IN_A_ROW = 40, 3


def winning_line(game, start, adviser, dice, own_mind, until):
    state, plan, moves = start, (), []
    while len(moves) < MOST_MOVES and time.process_time() < until:
        if not (hints := adviser(game, state.view, plan, remembered(game, start, state))):
            break
        move, _, plan = dice.choice(hints[1:]) if hints[1:] and dice.random() < own_mind else hints[0]
        state = game.apply(state, move)
        moves.append(move)
    return moves if game.status(state.view) is Status.WON else None


def shared_landmarks(game, seconds, own_mind):
    """For each win that has an earlier one on its deal, the most landmarks that it shares with any."""
    advise(game, game.numbered(1).view)  # loads the compiled code
    dice, until, found = random.Random(1), time.process_time() + seconds, []
    deals = itertools.count(1)
    while True:
        start, earlier, losses = game.numbered(next(deals)), [], {suggest: 0, advise: 0}
        while len(earlier) < WINS_OF_A_DEAL and (
            left := [it for it in losses if losses[it] < LOSSES_IN_A_ROW]
        ):
            if time.process_time() >= until:
                return found
            adviser = dice.choice(left)
            line = winning_line(game, start, adviser, dice, own_mind, until)
            losses[adviser] = 0 if line else losses[adviser] + 1
            if line:
                marks = set(landmarks(game, start, line))
                found += [max(len(marks & other) for other in earlier)] if earlier else []
                earlier.append(marks)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", nargs="+", choices=KEYS, default=KEYS)
    parser.add_argument("--seconds", type=float, default=20, help="of CPU, for each game")
    parser.add_argument("--own-mind", type=float, default=0.2, help="how often a player takes another hint")
    options = parser.parse_args()
    print(f"| Game | Wins checked | Doubtful | Most landmarks shared, of {LANDMARKS} |")
    for key in options.games:
        shared = shared_landmarks(GAMES[key], options.seconds, options.own_mind)
        doubtful = sum(count >= SHARED_BY_A_COPY for count in shared)
        print(f"| {key} | {len(shared)} | {doubtful} | {max(shared, default='')} |", flush=True)


if __name__ == "__main__":
    main()
