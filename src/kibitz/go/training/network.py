"""The network as PyTorch sees it, and its fit: Muon for the convolutions, and Adam for the rest."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from kibitz.core.training import descent
from kibitz.core.training.arrays import Arrays
from kibitz.core.training.runs import Run
from kibitz.go.search.weights import CHANNELS, HEADS, LAYER
from kibitz.go.training.examples import Examples, drawn
from kibitz.go.training.games import Floats

_BATCH = 8000  # points: enough that Muon takes little of a step's time
_RATE, _ADAM_RATE, _DECAY, _MOMENTUM = 0.006, 0.0015, 0.01, 0.95
_WARMING = 200  # steps
_STONES = 0x1FE  # the planes that mark an occupied point


class Losses(NamedTuple):
    """Means. All but the lead's are cross-entropies."""

    policy: float
    ownership: float
    win: float
    lead: float  # Huber's, with the error as a share of half the board's side


_WEIGHTS = Losses(policy=1, ownership=3, win=1.5, lead=0.25)


class Outputs(NamedTuple):
    """For the mover, with a row for each position."""

    policy: torch.Tensor  # logits, with the pass last
    ownership: torch.Tensor  # logits; only training uses them
    win: torch.Tensor  # log-odds
    lead: torch.Tensor  # on the board


class Network(nn.Module):
    """Each block starts by doing nothing, so that no normalisation is needed."""

    def __init__(self, blocks: int) -> None:
        super().__init__()
        # Muon takes matrices: by channel out, and then by row, column and channel in.
        kernels = torch.randn(1 + 2 * blocks, CHANNELS, 9 * CHANNELS) * (2 / 9 / CHANNELS) ** 0.5
        kernels[2::2] = 0
        self.kernels = nn.ParameterList(x.clone() for x in kernels)
        self.biases = nn.Parameter(torch.zeros(len(kernels), CHANNELS))
        # In the kernel's order: policy, pass, sharpness and lead. Ownership comes last.
        self.heads = nn.ParameterList(torch.zeros(CHANNELS) for _ in range(HEADS + 1))

    @classmethod
    def unpacked(cls, packed: Floats) -> Self:
        count, values = len(packed) // LAYER, torch.tensor(packed)
        layers, network = values[: count * LAYER].view(count, -1, CHANNELS), cls(count // 2)
        network.kernels = nn.ParameterList(x[:-1].T.contiguous() for x in layers)
        network.biases = nn.Parameter(layers[:, -1].clone())
        for number, head in enumerate(values[count * LAYER :].view(HEADS, CHANNELS)):
            network.heads[number] = head.clone()
        return network

    def packed(self) -> Floats:
        """As the kernel takes them."""
        layers = [torch.vstack([x.T, b]) for x, b in zip(self.kernels, self.biases, strict=True)]
        parts = [*layers, *self.heads][:-1]
        packed: Floats = torch.cat([x.ravel() for x in parts]).detach().numpy()
        return packed

    def forward(self, planes: torch.Tensor, komi: torch.Tensor) -> Outputs:
        size = round(planes.shape[1] ** 0.5)
        bits = planes.view(-1, size, size, 1) >> torch.arange(CHANNELS, dtype=torch.int32) & 1
        trunk = self._layer(0, bits.float().permute(0, 3, 1, 2)).relu_()
        for layer in range(1, len(self.kernels), 2):
            branch = self._layer(layer, trunk).relu_()
            trunk = self._layer(layer + 1, branch).add_(trunk).relu_()
        by_point = trunk.permute(0, 2, 3, 1).flatten(1, 2) @ torch.stack([*self.heads], 1)
        policy, passing, sharpness, lead, ownership = by_point.unbind(2)
        lead, policy = lead.sum(1), torch.column_stack([policy, passing.mean(1)])
        odds = (lead + komi) * sharpness.mean(1).clamp(max=5).exp() / size
        return Outputs(policy, ownership, odds, lead)

    def _layer(self, number: int, values: torch.Tensor) -> torch.Tensor:
        kernel = self.kernels[number].view(CHANNELS, 3, 3, CHANNELS).permute(0, 3, 1, 2)
        return functional.conv2d(values, kernel, self.biases[number], padding=1)


def fit(
    run: Run, name: str, network: Network, sets: Sequence[Examples], steps: int, rate_scale: float
) -> None:
    """In place. Raises `Stopped`."""
    policy, passing, sharpness, lead, ownership = network.heads
    groups = [
        {"params": [network.biases, policy, passing, sharpness, ownership]},
        {"params": [lead], "lr": rate_scale * _ADAM_RATE / 5},  # it is summed over the board
    ]
    optimisers = (
        torch.optim.Muon(network.kernels.parameters(), rate_scale * _RATE, _DECAY, _MOMENTUM),
        torch.optim.Adam(groups, rate_scale * _ADAM_RATE, (_MOMENTUM, 0.99), fused=True),
    )

    def batches(rng: np.random.Generator) -> Arrays:
        return turned(drawn(sets, _BATCH, rng), int(rng.integers(8)))

    def loss(network: Network, batch: descent.Tensors) -> torch.Tensor:
        return _losses(network, batch) @ torch.tensor(_WEIGHTS)

    plan = descent.Plan(steps, warming=_WARMING)
    descent.fit(run, name, network, loss, batches, plan, optimisers, "Training the network")


def turned(batch: Examples, symmetry: int) -> Arrays:
    """What the network learns from, on a board that is turned or mirrored."""
    grid = np.arange(batch.size**2).reshape(batch.size, -1)
    order = np.rot90(grid.T if symmetry & 4 else grid, symmetry).ravel()
    return {
        "planes": batch.planes.take(order, 1),
        "policy": batch.policy.take(np.append(order, -1), 1),
        "ownership": batch.ownership.take(order, 1),
        "komi": batch.komi,
        "win": batch.win,
        "lead": batch.lead,
    }


def held_out_losses(network: Network, examples: Examples) -> Losses:
    """The losses, with the policy's given as its divergence from the teacher's."""
    pieces = np.array_split(np.arange(len(examples.win)), 1 + examples.planes.size // _BATCH)
    with torch.no_grad():
        found = [_losses(network, descent.tensors_of(turned(examples.part(x), 0))) for x in pieces]
    means = Losses(*torch.stack(found).mean(0).tolist())
    entropy = -(examples.policy * np.log(examples.policy + 1e-12)).sum(1).mean()
    return means._replace(policy=means.policy - float(entropy))


def _losses(network: Network, batch: descent.Tensors) -> torch.Tensor:
    """In the order of `Losses`."""
    found, half_side = network(batch["planes"], batch["komi"]), batch["planes"].shape[1] ** 0.5 / 2
    occupied = functional.pad(batch["planes"] & _STONES, (0, 1)) != 0
    cross_entropy = functional.binary_cross_entropy_with_logits
    return torch.stack(
        [
            functional.cross_entropy(found.policy - 1e4 * occupied, batch["policy"]),
            cross_entropy(found.ownership, (1 + batch["ownership"]) / 2),
            cross_entropy(found.win, batch["win"]),
            functional.huber_loss(found.lead / half_side, batch["lead"] / half_side),
        ]
    )
