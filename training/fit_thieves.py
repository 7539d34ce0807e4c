"""Fits the network that judges Forty Thieves and Josephine, by playing both against shuffled decks.

    python -m training.fit_thieves --seconds 150 --fresh
    python -m training.fit_thieves --seconds 50 --rate 0.001 --nodes 12

Each position before a deal learns from those that followed it, by TD(lambda). No numbered deal is played.
"""

import argparse
import time
from pathlib import Path

import numba
import numpy as np

from patience.games import GAMES
from patience.solver.coach.rows import blank, gate, put, row, total, zeros
from patience.solver.freecell_fortythieves import network as net
from patience.solver.freecell_fortythieves.best_first import LINK, NODE, QUEUE, search, unpack
from patience.solver.freecell_fortythieves.deadlines import DEADLINES
from patience.solver.freecell_fortythieves.search import WEIGHTS
from patience.solver.freecell_fortythieves.tableau import encode, load, play
from patience.solver.machinery.kernels import FOUND, record

KEYS = ("fortythieves", "josephine")
DEALS, LAST_NODES = 64, 300
CONSOLATION = 0.15
"""What a lost game earns if nearly every card went home. Without it, bad positions all look alike."""
TRACE = 0.85
GAMES_A_ROUND, KEPT_GAMES, BATCH, BATCHES = 16, 4096, 1024, 2
SAMPLE = np.dtype([("facts", "i2", net.MAX_FACTS), ("count", "i8"), ("target", "f8")])


@numba.njit
def move_on(tableau, network, deadlines, queue, nodes, links, seen, limit):
    """Go to the best position in sight, and say whether it is a win."""
    queue.nodes, queue.links, queue.count = 0, 0, 0
    seen[:] = 0
    won = search(tableau, network, deadlines, queue, nodes, links, seen, limit) == FOUND
    best = 0
    for link in range(queue.links + 1):
        queue.head[links[link].priority] = 0
        best = link if links[link].priority < links[best].priority else best
    unpack(nodes[links[best].parent], tableau)
    if best:
        play(tableau, np.int64(links[best].move))
    return won


@numba.njit
def play_game(tableau, network, deadlines, queue, nodes, links, seen, limit, samples):
    for deal in range(DEALS):
        move_on(tableau, network, deadlines, queue, nodes, links, seen[:4096], limit)
        sample = samples[deal]
        sample.target = 1 / (1 + np.exp(-net.log_odds(tableau, network)))
        sample.count = net.list_facts(tableau)
        for i in range(sample.count):
            sample.facts[i] = tableau.facts[i]
        play(tableau, encode(tableau.stock, tableau.stock + 1, np.int64(1)))
    won = move_on(tableau, network, deadlines, queue, nodes, links, seen, np.int64(LAST_NODES))
    home = 0
    for pile in range(tableau.first_home, tableau.piles):
        home += tableau.size[pile]
    outcome = 1.0 if won else CONSOLATION * home / 104
    for deal in range(DEALS - 1, -1, -1):
        guess, samples[deal].target = samples[deal].target, outcome
        outcome = TRACE * outcome + (1 - TRACE) * guess
    return won


@numba.njit
def add_slopes(network, slopes, samples, picks):
    """Of the cross-entropy, by each weight."""
    for pick in picks:
        sample, units = samples[pick], zeros(network.rows)
        for i in range(sample.count):
            units += row(network.rows, sample.facts[i])
        through = gate(row(network.output, 0), units) + row(network.output, 1)
        error = 1 / (1 + np.exp(-total(units * through))) - sample.target
        put(slopes.output, 0, row(slopes.output, 0) + gate(units, units) * error)
        put(slopes.output, 1, row(slopes.output, 1) + units * error)
        for i in range(sample.count):
            put(slopes.rows, sample.facts[i], row(slopes.rows, sample.facts[i]) + through * error)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seconds", type=float, default=100, help="of CPU")
    parser.add_argument("--rate", type=float, default=0.002, help="at first; it falls to a fifth of this")
    parser.add_argument("--nodes", type=int, default=8, help="searched before each deal, up to 100")
    parser.add_argument("--fresh", action="store_true", help="start from random weights")
    options = parser.parse_args()
    file = Path(net.__file__).with_name("thieves.npy")
    dice, network, slopes = np.random.default_rng(), blank(net.NETWORK), blank(net.NETWORK)
    weights, slope = network.view(np.float32), slopes.view(np.float32)
    if options.fresh:
        network["rows"] = dice.normal(0, 0.02, network["rows"].shape)
        network["output"][0, 0] = np.resize([0.15, -0.15], net.WIDTH)
    else:
        weights[:] = np.load(file)
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    room = (
        record(DEADLINES),
        record(QUEUE),
        np.zeros(LAST_NODES, NODE),
        np.zeros(8192, LINK),
        np.zeros(16384, np.int64),
    )
    samples, wins, played, steps = np.zeros((KEPT_GAMES, DEALS), SAMPLE), [], 0, 0
    began = time.process_time()
    while (done := (time.process_time() - began) / options.seconds) < 1:
        for _ in range(GAMES_A_ROUND):
            game = GAMES[KEYS[played % 2]]
            tableau = load(game, game.lay_out(dice.permutation(game.deck).tolist()))
            tableau["weights"], tableau["dealing"] = WEIGHTS["fortythieves"], 0
            wins.append(play_game(tableau, network[0], *room, options.nodes, samples[played % KEPT_GAMES]))
            played += 1
        # The first few games alone would be learnt by heart.
        for _ in range(BATCHES if played > 300 else 0):
            slope[:], steps = 0, steps + 1
            picks = dice.integers(0, min(played, KEPT_GAMES) * DEALS, BATCH)
            add_slopes(network[0], slopes[0], samples.reshape(-1), picks)
            mean += 0.1 * (slope - mean)
            square += max(0.002, 1 / steps) * (slope * slope - square)
            weights -= options.rate * (1 - 0.8 * done) * mean / (np.sqrt(square) + 0.3)
        if played % 2000 == 0:
            shares = (f"{key} {np.mean(wins[-2000 + i :: 2]):.1%}" for i, key in enumerate(KEYS))
            print(f"{played:,} games, {done * options.seconds:.0f} s:", ", ".join(shares), flush=True)
            np.save(file, weights.astype(np.float16))
    np.save(file, weights.astype(np.float16))


if __name__ == "__main__":
    main()
