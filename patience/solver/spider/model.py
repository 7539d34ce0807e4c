"""The fitted weights, and how they spread over the lanes."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from patience.solver.spider.layout import BOARD_LANES, RANK_CHANNELS, RANK_LANES, Records

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
CHANNELS = 1 + RANK_CHANNELS + BOARD_LANES
_LANES_OF_A_RANK = [0, 0, 0, 0, *range(1, 1 + RANK_CHANNELS)]
CHANNEL_OF_LANE = np.array([*_LANES_OF_A_RANK * (RANK_LANES // 8), *range(1 + RANK_CHANNELS, CHANNELS)])
"""All suits and ranks share their weights."""


class Model(NamedTuple):
    """A position scores its features' own scores, plus output * max(0, bias + sum) for each lane."""

    rows: Records
    """By context."""
    bias: Records
    """By stage and channel."""
    output: Records
    """By stage and channel."""
    unfilled: Records
    """By stage."""


@cache
def fitted() -> Model:
    """The weights that training/fit_solver.py made."""
    with np.load(WEIGHTS_FILE) as arrays:
        return Model(**arrays)
