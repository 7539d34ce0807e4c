"""The network that judges a position, as the log-odds of a win.

Its first layer has a slot for each column, each joint between ranks and each face. Slots of a kind share
their weights, so what is learnt of one holds for all. The layer is a sum over columns, and a move
changes only two terms. A column's slot also hears from the joints that it waits for.
"""

import functools
from importlib import resources

import numpy as np

from patience.cards import KING
from patience.solver.coach import features
from patience.solver.coach.board import COLUMNS, FACES
from patience.solver.coach.features import SLOT_BITS, STAGES
from patience.solver.coach.layout import (
    ASKS,
    COLUMN_WIDTH,
    FACE_WIDTH,
    HEAD_WIDTH,
    JOINT_WIDTH,
    JOINTS,
    SUIT_WIDTH,
    TURN,
)
from patience.solver.coach.rows import blank, doubled, gate, put, row, total, zeros
from patience.solver.machinery.compiling import Record, inner, wide

WIDTHS = {
    "own": COLUMN_WIDTH,
    "joint": JOINT_WIDTH,
    "face": FACE_WIDTH,
    "suit": SUIT_WIDTH,
    "head": HEAD_WIDTH,
}
_SLOT = (1 << SLOT_BITS) - 1

NETWORK = np.dtype(
    [
        # Tables of features. A multiple of 8 rows suits a GPU's matrix units.
        *((name, "f4", (-(-features.starts(name)[-1] // 8) * 8, width)) for name, width in WIDTHS.items()),
        ("hearing", "f4", (ASKS, COLUMN_WIDTH)),
        # Matrices. Each stage has its own, which costs a search nothing.
        ("face_to_suit", "f4", (STAGES * FACE_WIDTH, SUIT_WIDTH)),
        ("column_to_head", "f4", (STAGES * COLUMN_WIDTH, HEAD_WIDTH)),
        ("joint_to_head", "f4", (STAGES * JOINT_WIDTH, HEAD_WIDTH)),
        ("suit_to_head", "f4", (STAGES * SUIT_WIDTH, HEAD_WIDTH)),
        ("output", "f4", (STAGES * 3, HEAD_WIDTH)),
        ("output_bias", "f4", (STAGES * 3, 1)),
    ]
)


@functools.cache
def fitted(suits: int) -> Record:
    """The weights that training/fit_coach.py made for this many suits."""
    network = blank(NETWORK)
    with (resources.files(__package__) / f"spider{suits}.npy").open("rb") as file:
        network.view(np.float32)[:] = np.load(file)
    return network[0]


@inner
def embed(space: Record, network: Record, column: Record) -> None:
    """Work out a column's share of the first layer."""
    units = zeros(column.own)
    for i in range(features.mark(space, column)):
        units += row(network.own, space.own_marks[i])
    put(column.own, 0, units)


@inner
def prime(space: Record, network: Record, board: Record) -> None:
    """Start the first layer from the unseen cards, with column 0, the empty one, in every place."""
    space.stock, space.suits = board.stock, board.suits
    space.stage = stage = min((board.stock + COLUMNS - 1) // COLUMNS, STAGES - 1)
    for slot in range(JOINTS):
        rank, below, above = features.joint_rows(board, stage, slot)
        put(
            space.joints,
            slot,
            row(network.joint, rank) + row(network.joint, below) + row(network.joint, above),
        )
    for slot in range(FACES):
        rank, copies = features.face_rows(board, stage, slot)
        put(space.faces, slot, row(network.face, rank) + row(network.face, copies))
    for place in range(COLUMNS):
        space.focus[place] = 0


@inner
def _scatter(space: Record, network: Record, column: Record, sign: float) -> None:
    for i in range(column.joint_count):
        feature, slot = wide(column.joint_marks[i]) >> SLOT_BITS, wide(column.joint_marks[i]) & _SLOT
        put(space.joints, slot, row(space.joints, slot) + row(network.joint, feature) * sign)
    for i in range(column.face_count):
        feature, slot = wide(column.face_marks[i]) >> SLOT_BITS, wide(column.face_marks[i]) & _SLOT
        put(space.faces, slot, row(space.faces, slot) + row(network.face, feature) * sign)


@inner
def _focus(space: Record, network: Record, node: Record) -> None:
    """Bring the first layer to this node."""
    for place in range(COLUMNS):
        if space.focus[place] != node.columns[place]:
            _scatter(space, network, space.columns[space.focus[place]], -1.0)
            _scatter(space, network, space.columns[node.columns[place]], 1.0)
            space.focus[place] = node.columns[place]


@inner
def _pool_cards(space: Record, network: Record) -> None:
    """Sum the joint slots, and the face slots suit by suit."""
    setting, joints = row(network.joint, space.setting), zeros(space.joints)
    for i in range(JOINTS):
        joint = row(space.joints, i) + setting
        put(space.heard, i, gate(joint, joint))
        joints += gate(joint, joint)
    put(space.joint_sum, 0, joints)
    suits, face_setting = zeros(space.suit_sum), row(network.face, space.setting)
    for suit in range(space.suits):
        faces = zeros(space.faces)
        for i in range(KING * suit, KING * suit + KING):
            face = row(space.faces, i) + face_setting
            faces += gate(face, face)
        put(space.face_sums, suit, faces)
    for suit in range(space.suits):
        units = row(network.suit, space.setting)
        for i in range(FACE_WIDTH):
            units += row(network.face_to_suit, space.stage * FACE_WIDTH + i) * space.face_sums[suit, i]
        suits += gate(units, units)
    put(space.suit_sum, 0, suits * (4 / space.suits))


@inner
def _pool_columns(space: Record, network: Record, node: Record) -> None:
    """Sum the column slots."""
    ranks = faces = 0
    for place in range(COLUMNS):
        column = space.columns[node.columns[place]]
        ranks |= 1 << column.top
        faces |= np.int64(column.size > 0) << column.cards[max(column.size - 1, 0)]
    for place in range(COLUMNS):
        space.prospects[place] = features.prospect(space.columns[node.columns[place]], ranks, faces)
    pooled = zeros(space.column_sum)
    for place in range(COLUMNS):
        column = space.columns[node.columns[place]]
        units = (
            row(column.own, 0) + row(network.own, space.prospects[place]) + row(network.own, space.setting)
        )
        for i in range(ASKS):
            units += doubled(row(space.heard, column.asks[i])) * row(network.hearing, i)
        pooled += gate(units, units)
    put(space.column_sum, 0, pooled)


@inner
def evaluate(space: Record, network: Record, node: Record) -> None:
    """Run the network on a node. That costs least if few columns differ from the last node's."""
    space.setting = (space.stage * 4 + min(node.empty, 3)) * 2 + (node.end == TURN)
    _focus(space, network, node)
    _pool_cards(space, network)
    _pool_columns(space, network, node)
    hidden, left = features.head_rows(space.stage, space.hidden, node.cards + space.stock)
    units = row(network.head, space.setting) + row(network.head, hidden) + row(network.head, left)
    for i in range(COLUMN_WIDTH):
        units += row(network.column_to_head, space.stage * COLUMN_WIDTH + i) * space.column_sum[0, i]
    for i in range(JOINT_WIDTH):
        units += row(network.joint_to_head, space.stage * JOINT_WIDTH + i) * space.joint_sum[0, i]
    for i in range(SUIT_WIDTH):
        units += row(network.suit_to_head, space.stage * SUIT_WIDTH + i) * space.suit_sum[0, i]
    put(space.head, 0, units)


@inner
def log_odds(space: Record, network: Record, end: int) -> float:
    """The worth of the node last evaluated, if a card now turns, a deal follows, or neither."""
    units, output = row(space.head, 0), space.stage * 3 + end
    return float(total(gate(units, units) * row(network.output, output)) + network.output_bias[output, 0])
