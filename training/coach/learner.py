"""The weights that are being fitted, and a step of learning."""

import numpy as np
import torch

from patience.solver.coach.layout import NO_END
from training.coach.lessons import AIMS
from training.coach.model import errors, log_odds, random_weights, tables
from training.coach.optimiser import Soap

DECAY = 0.02
AGREEMENT = 0.1


class Learner:
    def __init__(self, players, options):
        self.players, self.options = players, options
        self.weights = torch.tensor(np.load(options.start)).float() if options.start else random_weights()
        self.average, self.rate = self.weights.clone(), torch.zeros(())
        self.net = {name: table.detach().requires_grad_() for name, table in tables(self.weights).items()}
        self.optimisers = [Soap(table.shape) for table in self.net.values()]

    def check(self):
        """The players have code of their own for the network. It must agree with the model's."""
        counts = self.players.sample()
        aims = dict(zip(AIMS, counts.aims.T, strict=True))
        with torch.no_grad():
            ends = log_odds(self.net, counts)[::3].gather(1, aims["kind"].long()[:, None])[:, 0]
        worst = (ends - aims["first_opinion"])[aims["kind"] != NO_END].abs().max()
        if not worst < AGREEMENT:
            raise SystemExit(f"The players and the model differ by {worst:.3f} in log-odds.")

    def step(self):
        counts = self.players.sample()
        odds = log_odds(self.net, counts)
        wrong = errors(odds.detach(), counts.aims, self.options.contrast)
        slopes = torch.autograd.grad(odds, list(self.net.values()), wrong)
        changes = [each.direction(slope).ravel() for each, slope in zip(self.optimisers, slopes, strict=True)]
        self.weights -= self.rate * (torch.cat(changes) + DECAY * self.weights)
        self.average.lerp_(self.weights, 1 / self.options.memory)
