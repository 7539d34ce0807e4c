"""Fit the coach's network by self-play: TD(λ) on the ends of its plans, and on how rival ends compare.

The games are fresh random shuffles, never numbered deals. It needs PyTorch. See docs/coach.md.
"""

import argparse
import itertools
import time
from pathlib import Path

import numpy as np
import torch

from training.coach.learner import Learner
from training.coach.lessons import RULES

REPORTS = 10
ROUNDS_A_TURN = 4
"""How often the optimisers' bases are renewed."""


def rules_of(options):
    rules = np.zeros(1, RULES)
    for name in RULES.names:
        rules[name] = getattr(options, name)
    return rules


def report(seconds, steps, players):
    tally = players.take_tally()
    means = {name: total / max(tally["games"], 1) for name, total in tally.items()}
    line = (
        "expected {expected:.2%}, won {won:.2%} with luck of {luck:+.2%}, {moves:.0f} moves, {work:.0f} work"
    )
    done = f"{seconds:4.0f} s, {steps} steps, {players.known} lessons"
    print(f"{done}; {tally['games']:.0f} new games: {line.format(**means)}", flush=True)


def fit(players, options, prepare=lambda step: step):
    learner = Learner(players, options)
    while players.known < min(options.window, 100 * options.batch):
        players.play(learner.average, options.round)
        players.wait()
    learner.check()
    step, began, reported = prepare(learner.step), time.monotonic(), 0
    for rounds in itertools.count(1):
        elapsed, (first, last) = min((time.monotonic() - began) / options.seconds, 1), options.rate
        learner.rate.fill_((first + (last - first) * elapsed) * min(1, (rounds - 1) / 5))
        players.play(learner.average, options.round)
        for _ in range(options.steps):
            step()
        players.wait()
        if rounds % ROUNDS_A_TURN == 1:
            for optimiser in learner.optimisers:
                optimiser.turn()
        if int(elapsed * REPORTS) > reported:
            reported = int(elapsed * REPORTS)
            report(time.monotonic() - began, rounds * options.steps, players)
            np.save(options.out, learner.average.half().cpu().numpy())
        if elapsed == 1:
            return


def parser():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("suits", type=int, choices=(1, 2, 4))
    add("out", type=Path)
    add("--start", type=Path, help="weights to go on from")
    add("--gpu", action="store_true", help="play and learn on an NVIDIA GPU")
    add("--seconds", type=float, default=180, help="how long to fit")
    add("--rate", type=float, nargs=2, default=(0.0004, 0.00001), help="first and last")
    add("--round", type=float, help="seconds of play with the same weights; else 0.5 on a GPU, or 150")
    add("--steps", type=int, default=50, help="of learning, after each round")
    add("--batch", type=int, default=2048, help="lessons in a step, a multiple of 32")
    add("--window", type=int, default=2_500_000, help="lessons kept")
    add("--memory", type=int, default=600, help="steps that the saved average spans")
    add("--contrast", type=float, default=20, help="the weight of a gap between rival ends")
    add("--effort", type=int, nargs=6, default=(700, 250, 140, 90, 60, 40), help="by the deals left")
    add("--reply-effort", type=int, nargs=6, default=(110, 50, 40, 30, 30, 25), help="after a sampled card")
    add("--rows-tried", type=int, default=4, help="deals that an end and its rival meet")
    add("--cards-tried", type=int, default=2, help="turned cards that they meet")
    add("--move-cost", type=float, default=0.003, help="in log-odds")
    add("--mess-cost", type=float, default=0.003, help="in log-odds")
    add("--settled", type=float, default=5.5, help="log-odds at which most games stop")
    add("--restarts", type=float, default=0.1, help="the share of games begun midway")
    add("--careless", type=float, default=0.1, help="the share that begin with poor plans")
    add("--turns-taught", type=float, default=0.7, help="the share of turned cards that make a lesson")
    add("--turn-trace", type=float, default=0.9, help="λ, across a turned card")
    add("--deal-trace", type=float, default=0.5, help="λ, across a deal")
    add("--consolation", type=float, default=0.02, help="the most that a loss earns")
    add("--seed", type=int, default=time.time_ns() % 2**31)
    return parser


def main(arguments=None):
    options = parser().parse_args(arguments)
    options.round = options.round or (0.5 if options.gpu else 150)
    torch.manual_seed(options.seed)
    if options.gpu:
        from training.coach.gpu.players import GpuPlayers, recorded

        torch.set_default_device("cuda")
        torch.set_float32_matmul_precision("high")
        fit(GpuPlayers(rules_of(options), options), options, recorded)
    else:
        from training.coach.selfplay import Players

        fit(Players(rules_of(options), options), options)


if __name__ == "__main__":
    main()
