"""The coach's network again, in PyTorch, and what it is to learn from a lesson."""

import math

import torch

from patience.solver.coach.board import COLUMNS
from patience.solver.coach.features import STAGES
from patience.solver.coach.layout import ASKS, COLUMN_WIDTH, DEAL, JOINT_WIDTH, NO_END
from patience.solver.coach.network import NETWORK

SHAPES = {name: NETWORK[name].shape for name in NETWORK.names}
SETTINGS = SHAPES["suit"][0]
PARTS = 32
MIDWAY_SHARE = 0.5


def tables(weights):
    """Views of a flat tensor, by NETWORK's names."""
    parts = weights.split([math.prod(shape) for shape in SHAPES.values()])
    return {name: part.view(shape) for (name, shape), part in zip(SHAPES.items(), parts, strict=True)}


def random_weights():
    weights = 0.03 * torch.randn(NETWORK.itemsize // 4)
    for name, table in tables(weights).items():
        if "_to_" in name or name == "output":
            table.copy_(3 * table[: len(table) // STAGES].repeat(STAGES, 1))
    return weights


def times(inputs, matrix):
    """A product, taken in parts: the gradient of a tall, thin one would keep few of a GPU's cores busy."""
    parts = inputs.reshape(PARTS, -1, len(matrix)) @ matrix.expand(PARTS, -1, -1).to(inputs.dtype)
    return parts.view(*inputs.shape[:-1], -1)


def staged(inputs, stages, matrices):
    """A product with the matrix of each position's stage."""
    return times((stages.unsqueeze(-1) * inputs.unsqueeze(-2)).flatten(-2), matrices)


def log_odds(net, counts):
    """For each position, by the kind of end."""
    settings = counts.head[:, :SETTINGS].float()
    stages = settings.view(len(settings), STAGES, -1).sum(2)
    joints = times(counts.joint, net["joint"]).relu()
    heard = (counts.asks @ joints).view(len(joints), COLUMNS, -1)
    hearing = net["hearing"][:, None] * torch.eye(JOINT_WIDTH).repeat(1, COLUMN_WIDTH // JOINT_WIDTH)
    columns = (times(counts.own, net["own"]) + times(heard, hearing.view(ASKS * JOINT_WIDTH, -1))).relu()
    faces = times(counts.face, net["face"]).relu().sum(2, dtype=torch.float32)
    suits = (
        staged(faces, stages[:, None], net["face_to_suit"]) + times(settings, net["suit"])[:, None]
    ).relu()
    head = (
        times(counts.head.float(), net["head"])
        + staged(columns.sum(1, dtype=torch.float32), stages, net["column_to_head"])
        + staged(joints.sum(1, dtype=torch.float32), stages, net["joint_to_head"])
        + staged(4 * suits.mean(1), stages, net["suit_to_head"])
    ).relu()
    outputs = times(head, net["output"].T) + net["output_bias"].T
    return (outputs.view(-1, STAGES, 3) * stages[:, :, None]).sum(1)


def errors(odds, aims, contrast):
    """By how much each chance is too high, which is the cross-entropy's gradient in the log-odds."""
    kind, target, has_rival, gap, midway_target, has_space, _ = aims.T[:, :, None]
    end, rival, midway = odds.sigmoid().view(-1, 3, 3).unbind(1)
    kinds = torch.arange(3)
    ends = (kinds == kind) & (kind != NO_END)
    apart = contrast * has_rival * (rival - end - gap)
    on_the_way = MIDWAY_SHARE * ((kinds == NO_END) + has_space * (kinds == DEAL)) * (midway - midway_target)
    return torch.stack([ends * (end - target - apart), ends * apart, on_the_way], 1).view(-1, 3)
