"""How a gradient becomes a change of the weights."""

import torch


class Soap:
    """Adam on a table, in the eigenbases of its gradients' rows and columns (the SOAP optimiser).

    Its tensors only change in place, so that a step can be replayed as a CUDA graph.
    """

    def __init__(self, shape):
        self.mean, self.square = torch.zeros(2, *shape)
        self.moments = [torch.zeros(size, size) for size in shape]
        self.bases = [torch.eye(size) for size in shape]

    def direction(self, slope):
        left, right = self.bases
        self.moments[0].addmm_(slope, slope.T, beta=0.995)
        self.moments[1].addmm_(slope.T, slope, beta=0.995)
        self.mean.lerp_(slope, 0.1)
        turned, mean = left.T @ (torch.stack([slope, self.mean]) @ right)
        self.square.lerp_(turned * turned, 0.01)
        return left @ (mean / (self.square.sqrt() + 1e-2)).clamp(-1, 1) @ right.T

    def turn(self):
        """Find the bases again. Each direction keeps its share of the squares."""
        shares = []
        for moment, basis in zip(self.moments, self.bases, strict=True):
            fresh = torch.linalg.eigh(moment.double())[1].float()
            shares.append((fresh.T @ basis) ** 2)
            basis.copy_(fresh)
        self.square.copy_(shares[0] @ self.square @ shares[1].T)
