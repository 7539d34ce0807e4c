"""Quick games to learn from. Some plans are tried against a rival, on the same sampled cards."""

import math
import time

import numpy as np
import torch

from patience.cards import KING
from patience.solver.coach.board import BOARD, CARDS, COLUMNS, FACES, show
from patience.solver.coach.columns import unload
from patience.solver.coach.layout import DEAL, NO_END, SPACE, TURN, WIN
from patience.solver.coach.lookahead import outlook
from patience.solver.coach.network import NETWORK
from patience.solver.coach.rows import blank
from patience.solver.coach.search import search, shortlist, tidiest
from patience.solver.machinery.compiling import entry
from training.coach.counting import count
from training.coach.lessons import AIMS, TALLY, blank_counts

MAX_PLANS, MOST_CARELESS_PLANS = 64, 20
WORST_MESS = 520
PLAYED_OUT = 0.15
"""The share of games that go on when they are settled, or the network could believe what it liked."""
LESSON = np.dtype([("boards", BOARD, 3), ("aims", [(name, "f4") for name in AIMS])])


def chance(odds):
    return 1 / (1 + math.exp(-odds))


@entry
def reveal(end, cards, after):
    show(end, cards, after)


@entry
def reply(space, network, end, cards, after, efforts):
    show(end, cards, after)
    return outlook(space, network, after, np.int64(efforts[after.stock // COLUMNS]))


class Players:
    """Plays games, and keeps their latest lessons."""

    def __init__(self, rules, options):
        self.rules, self.batch = rules.view(np.recarray)[0], options.batch
        self.random = np.random.default_rng(options.seed)
        self.space, self.network = blank(SPACE)[0], blank(NETWORK)
        self.lessons = blank(LESSON, options.window)
        self.space["move_cost"], self.space["mess_cost"] = self.rules.move_cost, self.rules.mess_cost
        self.space["margin"], self.space["keeps"] = 0.02, 200
        self.known, self.tally = 0, dict.fromkeys(TALLY, 0)

    def play(self, weights, seconds):
        self.network.view(np.float32)[:], self.space["column_count"] = weights.numpy(), 0
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            restart = self.known and self.random.random() < self.rules.restarts
            board = self.lessons["boards"][self._picks(1)][0, 2] if restart else self._new_board()
            careless = self.random.random() < self.rules.careless
            tally = self._game(board, careless * self.random.integers(1, MOST_CARELESS_PLANS + 1))
            for name in () if restart or careless else TALLY:
                self.tally[name] += tally[name]

    def wait(self):
        """Only a GPU plays while the learner works."""

    def take_tally(self):
        tally, self.tally = self.tally, dict.fromkeys(TALLY, 0)
        return tally

    def sample(self):
        lessons = self.lessons[self._picks(self.batch)]
        counts = blank_counts(self.batch, self.rules.suits, torch.float32)
        count(self.space, self.network[0], lessons["boards"].ravel(), *(each.numpy() for each in counts[:-1]))
        return counts._replace(aims=torch.tensor(lessons["aims"].tolist()))

    def _picks(self, size):
        return self.random.integers(min(self.known, len(self.lessons)), size=size)

    def _new_board(self):
        cards = self.random.permutation(np.arange(CARDS, dtype=np.uint8) % (KING * self.rules.suits))
        board = blank(BOARD)[0]
        board["cards"][:COLUMNS], board["sizes"], board["hidden"] = cards[:COLUMNS], 1, [5] * 4 + [4] * 6
        board["unseen"] = np.bincount(cards[COLUMNS:], minlength=FACES)
        board["stock"], board["suits"] = 50, self.rules.suits
        return board

    def _game(self, board, careless):
        rules, space, random = self.rules, self.space, self.random
        cards = random.permutation(np.repeat(np.arange(FACES, dtype=np.uint8), board["unseen"]))
        settled = math.inf if random.random() < PLAYED_OUT else rules.settled
        plans, tally = [], dict.fromkeys(TALLY, 0) | {"games": 1}
        for played in range(MAX_PLANS):
            effort = int(rules.effort[board["stock"] // COLUMNS])
            search(space, self.network[0], board, effort, effort)
            number = self._choose(played < careless)
            lesson, node = self._lesson(board, number), space["nodes"][number].copy()
            tally["moves"] += int(node["moves"])
            tally["work"] += space["work"]
            kind, value = lesson["aims"]["kind"], float(node["value"])
            tally["won"] = 1 if node["end"] == WIN else chance(value) * bool(kind and value > settled)
            doubt = 1.5 / math.cosh(float(value if kind else node["promise"]) / 2)
            share = 0.3 if node["end"] == WIN else min(doubt, 1) * (rules.turns_taught if kind == TURN else 1)
            taught = (
                played >= careless and value <= (settled if kind else math.inf) and random.random() < share
            )
            plans.append((lesson, taught, self._contest(lesson, cards) if taught and kind else 0))
            if tally["won"] or not (kind or number):
                break
            board = lesson["boards"][:1].copy()[0]
            if kind:
                reveal(lesson["boards"][0], cards, board)
                cards = cards[1 if kind == TURN else COLUMNS :]
        self._shelve(plans, tally["won"] or rules.consolation * max(0, 1 - node["mess"] / WORST_MESS))
        opening = chance(plans[0][0]["aims"]["first_opinion"])
        return tally | {"expected": opening, "luck": sum(luck for *_, luck in plans)}

    def _choose(self, careless):
        space = self.space
        if space["best"] < 0:
            return tidiest(space)
        return (
            self.random.choice(space["shortlist"][: shortlist(space, 8, 2.0)]) if careless else space["best"]
        )

    def _lesson(self, board, number):
        space, nodes, lesson = self.space, self.space["nodes"], blank(LESSON)[0]
        kind = NO_END if nodes[number]["end"] == WIN else nodes[number]["end"]
        near = space["shortlist"][: shortlist(space, 5, 0.7) if kind else 0]
        rivals = [each for each in near if each != number and nodes[each]["end"] == kind]
        way = [nodes[number]["parent"]]
        while way[-1]:
            way.append(nodes[way[-1]]["parent"])
        midway = self.random.choice(way)
        for place, each in enumerate((number, self.random.choice(rivals or [0]), midway)):
            unload(space, nodes[each], board, lesson["boards"][place])
        has_space = kind == DEAL and nodes[midway]["end"] == NO_END
        lesson["aims"] = kind, 0, bool(rivals), 0, 0, has_space, nodes[number]["value"]
        return lesson

    def _contest(self, lesson, cards):
        """Search on from both ends, after the cards that will come and a few others. Returns the luck."""
        rules, aims, after = self.rules, lesson["aims"], blank(BOARD)[0]
        samples, width = (rules.cards_tried, 1) if aims["kind"] == TURN else (rules.rows_tried, COLUMNS)
        rows = [cards[i * (len(cards) - width) // (samples - 1) :] for i in range(samples)]
        chances = [
            [reply(self.space, self.network[0], end, row, after, rules.reply_effort) for row in rows]
            for end in lesson["boards"][: 1 + int(aims["has_rival"])]
        ]
        aims["gap"] = np.mean(chances[-1]) - np.mean(chances[0])
        return chances[0][0] - np.mean(chances[0])

    def _shelve(self, plans, target):
        """Work back from the result, less the luck, which averages 0."""
        traces = {NO_END: 1, TURN: self.rules.turn_trace, DEAL: self.rules.deal_trace}
        for lesson, taught, luck in reversed(plans):
            aims = lesson["aims"]
            aims["end"], trace = target - luck, traces[int(aims["kind"])]
            aims["midway"] = target = trace * aims["end"] + (1 - trace) * chance(aims["first_opinion"])
            if taught:
                self.lessons[self.known % len(self.lessons)] = lesson
                self.known += 1
