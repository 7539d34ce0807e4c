"""What the players are told, and what they hand to the learner. gpu/lessons.cuh has the same records.

A lesson has three positions: the end of a plan, a rival end of the same kind, and one on the way there.
"""

from typing import NamedTuple

import numpy as np
import torch

from patience.cards import KING
from patience.solver.coach.board import COLUMNS
from patience.solver.coach.layout import ASKS
from patience.solver.coach.network import NETWORK

RULES = np.dtype(
    [
        ("suits", "i4"),
        ("effort", "i4", 6),  # by the deals left
        ("reply_effort", "i4", 6),
        ("rows_tried", "i4"),
        ("cards_tried", "i4"),
        ("move_cost", "f4"),
        ("mess_cost", "f4"),
        ("settled", "f4"),
        ("restarts", "f4"),
        ("careless", "f4"),
        ("turns_taught", "f4"),
        ("turn_trace", "f4"),
        ("deal_trace", "f4"),
        ("consolation", "f4"),
    ]
)

AIMS = (
    "kind",  # of the two ends. With NO_END only the position on the way is learnt.
    "end",  # the chance to learn for the end
    "has_rival",
    "gap",  # how much better the rival fared on the same cards
    "midway",  # the chance to learn for the position on the way
    "midway_has_space",  # and a deal follows, so that chance is also its worth for a deal
    "first_opinion",  # the log-odds that the player gave the end
)
TALLY = ("games", "expected", "won", "luck", "moves", "work")
"""Sums over the games that were played with care from a new deal."""
JOINT_SLOTS = 16
"""The joints, and slots that stay 0."""


class Counts(NamedTuple):
    """How often each row of a table is added to each slot, in each position of some lessons."""

    own: torch.Tensor
    joint: torch.Tensor
    face: torch.Tensor
    head: torch.Tensor
    asks: torch.Tensor
    aims: torch.Tensor


def blank_counts(lessons, suits, kind):
    slots = {"own": (COLUMNS,), "joint": (JOINT_SLOTS,), "face": (suits, KING), "head": ()}
    shapes = [(*shape, NETWORK[name].shape[0]) for name, shape in slots.items()] + [
        (COLUMNS * ASKS, JOINT_SLOTS)
    ]
    counts = [torch.zeros(3 * lessons, *shape, dtype=kind) for shape in shapes]
    return Counts(*counts, torch.zeros(lessons, len(AIMS)))
