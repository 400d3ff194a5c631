"""The value network as a PyTorch module, and its loss. kernels/evaluation/network.py is its twin.

Most of the loss is in how a position's moves differ, as that is what chooses among them, and it is
measured far better than their common level. The module also learns the equity of the opponent's
reply. The kernel has no use for that, but it is far less noisy, and teaches what a board is worth.
"""

import numpy as np
import torch

from kibitz.core.training.arrays import Arrays
from kibitz.core.training.descent import Tensors
from kibitz.scrabble.engine.network import CHANGE, OFFSET, SLOPE, Layers

_LAST_SWING, _SWING_A_TILE = 22, 0.4  # as in the kernel
_OUTPUT_SCALES = {CHANGE: 10.0, SLOPE: 0.2, OFFSET: 0.2}  # so that each output learns as quickly
_POINT = 0.006  # of a win, in an even game
_DECIDED = 0.1  # the noise of a decided game's chance, beside 1 for an even game's
_SPREAD_WEIGHT, _REPLY_WEIGHT, _LEVEL_WEIGHT = 0.5, 2.0, 0.1
_SAMPLE = 20_000  # positions


class Module(torch.nn.Module):
    """It works on inputs of mean 0 and variance 1, and folds that into the weights afterwards."""

    def __init__(self, layers: Layers, examples: Arrays) -> None:
        super().__init__()
        sample = examples["inputs"][:_SAMPLE][examples["present"][:_SAMPLE]].astype(np.float32)
        self.centre = torch.tensor(sample.mean(axis=0, dtype=float), dtype=torch.float32)
        self.scale = torch.tensor(sample.std(axis=0, dtype=float) + 0.01, dtype=torch.float32)
        self.outputs = torch.tensor([_OUTPUT_SCALES[x] for x in sorted(_OUTPUT_SCALES)])
        first, second, last = map(torch.tensor, layers[:3])
        first[-1] += self.centre @ first[:-1]
        first[:-1] *= self.scale[:, None]
        last[-1, SLOPE] -= 1
        parts = first, second, last / self.outputs
        self.weights = torch.nn.ParameterList(x[:-1].clone() for x in parts)
        self.biases = torch.nn.ParameterList(x[-1].clone() for x in parts)
        self.reply = torch.nn.Parameter(-self.weights[2][:, CHANGE].detach())

    def forward(self, batch: Tensors) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Each move's chance, its spread, and its reply's equity give or take a constant."""
        units = (batch["inputs"].float() - self.centre) / self.scale
        for layer in range(2):
            units = torch.relu(units @ self.weights[layer] + self.biases[layer])
        out = (units @ self.weights[2] + self.biases[2]) * self.outputs
        spread = batch["standing"] + out[..., CHANGE]
        swing = _LAST_SWING + _SWING_A_TILE * batch["bag"]
        odds = spread * (1 + out[..., SLOPE]).clamp(min=0) / swing + out[..., OFFSET]
        return torch.sigmoid(odds), spread, units @ self.reply * self.outputs[CHANGE]

    def layers(self) -> Layers:
        pairs = zip(self.weights, self.biases, strict=True)
        first, second, last = (torch.vstack(x).detach() for x in pairs)
        first[:-1] /= self.scale[:, None]
        first[-1] -= self.centre @ first[:-1]
        last *= self.outputs
        last[-1, SLOPE] += 1
        return Layers(first.numpy(), second.numpy(), last.numpy())

    def randomise(self, seed: int) -> None:
        """The hidden layers alone, which changes no output while the last layer is empty."""
        random = torch.Generator().manual_seed(seed % (1 << 64))
        with torch.no_grad():
            for weights in self.weights[0], self.weights[1]:
                weights.normal_(0, 0.7 / len(weights) ** 0.5, generator=random)


def loss(module: Module, batch: Tensors) -> torch.Tensor:
    """In square points."""
    win, spread, reply = module(batch)
    share = batch["present"] / batch["present"].sum(dim=1, keepdim=True)
    level = (win.detach() * share).sum(dim=1, keepdim=True)
    noise = (4 * level * (1 - level) + _DECIDED).sqrt() * _POINT
    errors = torch.stack(
        [(win - batch["win"]) / noise, spread - batch["spread"], reply - batch["reply"]]
    )
    common = (errors * share).sum(dim=2, keepdim=True)
    apart, together = ((errors - common) ** 2 * share).sum(dim=2), common[..., 0] ** 2
    squares = apart[:2] + _LEVEL_WEIGHT * together[:2]
    return (squares[0] + _SPREAD_WEIGHT * squares[1] + _REPLY_WEIGHT * apart[2]).mean()
