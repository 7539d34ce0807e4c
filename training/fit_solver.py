"""Fit the Spider solver's weights by self-play, and write patience/solver/spider/weights.npz.

    python -m training.fit_solver            # from a rough guess
    python -m training.fit_solver --refine   # on from the weights that are there, on other deals

Each round solves fresh deals with the latest weights. At every level of a beam that won, one position lay
on the winning line, and the weights are trained to pick it out from the others (softmax loss, Adam).
"""

import argparse
import random
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import numba
import numpy as np

from patience.games import GAMES
from patience.solver.spider import features as f
from patience.solver.spider.beam import Attempt, Beam
from patience.solver.spider.columns import DEALT, derive
from patience.solver.spider.layout import (
    BOARD_LANES,
    LANE_UNIT,
    LANES,
    MAX_FEATURES,
    OUTPUT_SHIFT,
    POINT,
    RANK_CHANNELS,
    RANK_LANES,
    ROW,
    STAGES,
)
from patience.solver.spider.model import CHANNEL_OF_LANE, CHANNELS, WEIGHTS_FILE, Model, fitted
from patience.solver.spider.tableau import Tableau

GROUP = 24
ROUND = 100
BATCH = 6
BOARD = STAGES + 1 + RANK_CHANNELS
"""Where a row's board lanes start."""
UNITS = Model(
    np.r_[[POINT] * STAGES, [LANE_UNIT] * CHANNELS], LANE_UNIT, (POINT << OUTPUT_SHIFT) / LANE_UNIT, POINT
)


class Lesson(NamedTuple):
    """One won deal, as groups of positions. The first of each group lay on the winning line."""

    features: np.ndarray
    """Of every column in the groups, one column after another."""
    starts: np.ndarray
    deals: np.ndarray
    """Left in the stock, for each column."""
    positions: np.ndarray
    unfilled: np.ndarray
    lengths: np.ndarray
    """Of the line so far, less that of the group's first."""


@numba.njit
def deal_on(table, columns, numbers):
    for i in range(len(numbers)):
        numbers[i] = derive(table, columns, np.int64(numbers[i]), np.int64(DEALT))


@numba.njit
def list_features(table, columns, numbers):
    features, starts = np.empty(MAX_FEATURES * len(numbers), np.uint16), np.zeros(len(numbers) + 1, np.int32)
    for i in range(len(numbers)):
        count = f.describe(columns[numbers[i]], table)
        for j in range(count):
            features[starts[i] + j] = table.features[j]
        starts[i + 1] = starts[i] + count
    return features[: starts[-1]].copy(), starts


def lesson_of(beam, levels, rng):
    on_line = np.zeros(beam.table["steps"], bool)
    on_line[beam.winning_steps()] = True
    positions, unfilled, lengths = [], [], []
    for nodes, closing in levels:
        found = np.flatnonzero(on_line[nodes["trail"]])
        if len(found) and len(nodes) > 1:
            right = found[nodes["trail"][found].argmax()]
            others = rng.integers(len(nodes) - 1, size=GROUP - 1)
            picks = np.r_[right, others + (others >= right)]
            positions.append(nodes["columns"][picks])
            if closing:
                deal_on(beam.table, beam.columns, positions[-1].reshape(-1))
            unfilled.append(nodes["empty"][picks] * closing)
            lengths.append(nodes["length"][picks] - float(nodes["length"][right]))
    numbers, inverse = np.unique(positions, return_inverse=True)
    return Lesson(
        *list_features(beam.table, beam.columns, numbers),
        beam.columns["deals"][numbers],
        inverse.astype(np.uint16),
        np.array(unfilled, np.float32),
        np.array(lengths, np.float32),
    )


def play(model, cost, number):
    """A lesson from this deal, or None. Moves get cheaper after each failure, so hard deals teach too."""
    tableau = Tableau(GAMES["spider4" if number % 16 else "spider2"].numbered(number), model)
    for attempt in Attempt(100, 3, cost, 5), Attempt(100, 2, cost * 2 // 3, 5), Attempt(200, 1, cost // 6, 6):
        beam = Beam(tableau, attempt)
        levels = list(beam.levels())
        if tableau.compactions:  # The levels' columns have been renumbered.
            break
        if beam.line():
            return lesson_of(beam, levels, np.random.default_rng(number))
    return None


@numba.njit(fastmath=True)
def weigh_columns(lesson, rows, scores, lanes, backwards):
    """Add the rows into the columns' scores and lanes, as the solver does; or the other way, for slopes."""
    for c in range(len(scores)):
        for feature in lesson.features[lesson.starts[c] : lesson.starts[c + 1]]:
            row, card = feature >> 6, feature & 63
            if backwards:
                rows[row, lesson.deals[c]] += scores[c]
                for k in range(BOARD_LANES):
                    rows[row, BOARD + k] += lanes[c, RANK_LANES + k]
            else:
                scores[c] += rows[row, lesson.deals[c]]
                for k in range(BOARD_LANES):
                    lanes[c, RANK_LANES + k] += rows[row, BOARD + k]
            for k in range(0 if card == f.NO_CARD else 1 + RANK_CHANNELS):
                lane = (card >> 2) * 8 + (3 + k if k else card & 3)
                if backwards:
                    rows[row, STAGES + k] += lanes[c, lane]
                else:
                    lanes[c, lane] += rows[row, STAGES + k]


@numba.njit(fastmath=True)
def add_slopes(lesson, weights, slopes):
    """Add the gradient of the lesson's loss to `slopes`, and return the loss for a group."""
    (rows, bias, output, unfilled, length), count = weights, len(lesson.deals)
    d_rows, d_bias, d_output, d_unfilled, d_length = slopes
    scores, d_scores = np.zeros(count, np.float32), np.zeros(count, np.float32)
    lanes, d_lanes = np.zeros((count, LANES), np.float32), np.zeros((count, LANES), np.float32)
    sums, back, logits = np.empty((GROUP, LANES), np.float32), np.empty(LANES, np.float32), np.empty(GROUP)
    weigh_columns(lesson, rows, scores, lanes, False)
    loss = 0.0
    for g, group in enumerate(lesson.positions):
        stage = lesson.deals[group[0, 0]]
        for p in range(GROUP):
            total = unfilled[stage] * lesson.unfilled[g, p] + length[stage] * lesson.lengths[g, p]
            for k in range(LANES):
                sums[p, k] = bias[stage, k]
            for c in group[p]:
                total += scores[c]
                for k in range(LANES):
                    sums[p, k] += lanes[c, k]
            for k in range(LANES):
                sums[p, k] = max(sums[p, k], np.float32(0))
                total += sums[p, k] * output[stage, k]
            logits[p] = total
        odds = np.exp(logits - logits.max())
        chances = odds / odds.sum()
        loss -= np.log(chances[0] + 1e-9)
        for p in range(GROUP):
            error = np.float32(chances[p] - (p == 0))
            d_unfilled[stage] += error * lesson.unfilled[g, p]
            d_length[stage] += error * lesson.lengths[g, p]
            for k in range(LANES):
                back[k] = error * output[stage, k] if sums[p, k] > 0 else np.float32(0)
                d_output[stage, k] += error * sums[p, k]
                d_bias[stage, k] += back[k]
            for c in group[p]:
                d_scores[c] += error
                for k in range(LANES):
                    d_lanes[c, k] += back[k]
    weigh_columns(lesson, d_rows, d_scores, d_lanes, True)
    return loss / len(lesson.positions)


class Adam:
    def __init__(self):
        self.mean = self.square = self.steps = 0

    def step(self, slope):
        self.steps += 1
        self.mean += 0.1 * (slope - self.mean)
        self.square += 0.005 * (slope**2 - self.square)
        return self.mean / (np.sqrt(self.square / (1 - 0.995**self.steps)) + 0.3)


class Trainer:
    """Holds a Model's parts as floats, and a weight for a line's length that the solver has no use for."""

    def __init__(self, parts, cost):
        self.weights = [np.array(part, np.float32) for part in (*parts, [-cost / POINT] * STAGES)]
        self.adams, self.all_stages = [Adam() for _ in self.weights], Adam()

    def model(self):
        parts = zip(self.weights, UNITS, strict=False)
        return Model(*(np.rint(part * unit).astype(np.int32) for part, unit in parts))

    def learn(self, lessons, rate):
        rows, bias, output, *rest = self.weights
        by_lane = rows, bias.take(CHANNEL_OF_LANE, axis=1), output.take(CHANNEL_OF_LANE, axis=1), *rest
        slopes = [np.zeros_like(part) for part in by_lane]
        loss = np.mean([add_slopes(lesson, by_lane, tuple(slopes)) for lesson in lessons])
        slopes[1:3] = (slope @ np.eye(CHANNELS)[CHANNEL_OF_LANE] for slope in slopes[1:3])
        for part, adam, slope in zip(self.weights, self.adams, slopes, strict=True):
            part -= rate * adam.step(slope)
        # A context's scores also move together, and are drawn to their mean: one stage alone has few samples.
        scores = rows[:, :STAGES]
        scores -= rate * self.all_stages.step(slopes[0][:, :STAGES].sum(axis=1, keepdims=True))
        scores -= rate * (scores - scores.mean(axis=1, keepdims=True))
        rows[:, BOARD:] *= 1 - 0.3 * rate
        return loss


def rough_guess():
    """Fewer runs and breaks are better, and so is a place within reach for each run's head."""
    rows = np.zeros((f.CONTEXTS, ROW))
    rows[:, BOARD:] = np.random.default_rng(0).normal(0, 0.02, (len(rows), BOARD_LANES))
    for footing, score in (f.FLOOR, -1.7), (f.IN_ORDER, -1.2), (f.BREAK, -2.1):
        for depth in range(f.DEPTHS):
            reach = np.array([0.7, 0.3, 0.6, 0.8, 0.9]) ** depth * [1, *[footing != f.IN_ORDER] * 4]
            rows[f.HEAD + footing * f.DEPTHS + depth, :BOARD] = [*[score] * STAGES, *reach]
            rows[f.TAIL + footing * f.DEPTHS + depth, STAGES:BOARD] = -reach
    rows[f.SHAPE : f.SHAPE + 5, :STAGES] = 0.5
    output = [[-0.1] * (1 + RANK_CHANNELS) + [0.1, -0.1] * (BOARD_LANES // 2)] * STAGES
    return rows, np.zeros((STAGES, CHANNELS)), output, [-1.0] * STAGES


def fit(parts, first_deal, costs, rates):
    """One round for each move cost and learning rate. The weights are written after each."""
    trainer, lessons, rng = Trainer(parts, costs[0]), deque(maxlen=3000), random.Random(0)
    with ProcessPoolExecutor(2) as pool:
        for i, (cost, rate) in enumerate(zip(costs, rates, strict=True)):
            deals = range(first_deal + i * ROUND, first_deal + (i + 1) * ROUND)
            played = pool.map(partial(play, trainer.model(), int(cost)), deals, chunksize=5)
            losses = [trainer.learn(rng.sample(lessons, BATCH), rate) for _ in range(ROUND if i else 0)]
            won = [lesson for lesson in played if lesson]
            lessons += won
            np.savez_compressed(WEIGHTS_FILE, **trainer.model()._asdict())
            print(f"round {i + 1}: won {len(won)} of {ROUND}, loss {sum(losses) / ROUND:.3f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description="Fit the Spider solver's weights by self-play.")
    parser.add_argument("--refine", action="store_true", help="go on from the present weights")
    parser.add_argument("--rounds", type=int, default=60, help=f"of {ROUND} deals each")
    args = parser.parse_args()
    if args.refine:
        parts = [part / unit for part, unit in zip(fitted(), UNITS, strict=True)]
        fit(parts, 2_000_000, [1300] * args.rounds, np.linspace(0.0015, 0.0002, args.rounds))
    else:
        costs, rates = np.linspace(400, 1300, args.rounds), np.linspace(0.006, 0.001, args.rounds)
        fit(rough_guess(), 1_000_000, costs, rates)


if __name__ == "__main__":
    main()
