"""Fit the playouts' weights to the teacher's policy, by multinomial regression.

A position gives two choices, as in `LearnedPolicy`: among the near moves and "elsewhere", and
among the far moves. Features that are mirror images share a weight.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from kibitz.core.training import descent
from kibitz.core.training.arrays import Arrays
from kibitz.core.training.runs import Run
from kibitz.go.search.weights import PLAYOUT_WEIGHTS
from kibitz.go.training.examples import Examples, drawn
from kibitz.go.training.games import Floats

# Places in the table, as in the kernels.
_CONTACTS, _OUTCOMES, _FAR, _REASONS, _ELSEWHERE = 65_536, 69_632, 70_656, 141_312, 145_408
_ROW_PATTERN, _ROW_REASONS, _ROW_FIELDS = 0, 3, 4  # in a point's row of places
_REASON_BITS = 12
_NEVER = -1e4  # the logit of a move that is not among the choices
_BATCH, _EPOCHS, _RATE, _SHRINKING = 100_000, 6, 0.45, 0.02  # a batch is in points
# Far moves are drawn until one is accepted, so sharp or low weights there would be slow.
_FAR_POWER, _ACCEPTED = 0.7, 0.5
_SIDES: list[tuple[int, ...]] = [(-1, 0), (0, -1), (0, 1), (1, 0)]
_CORNERS = list(product((-1, 1), repeat=2))


class Table(nn.Module):
    """The logarithms of the playouts' weights, as changes to those of `start`."""

    def __init__(self, start: Floats | None) -> None:
        super().__init__()
        self._base = 0 if start is None else torch.tensor(start).add(1e-7).log()
        self._ties = torch.tensor(_ties())
        reasons = torch.arange(_ELSEWHERE - _REASONS)[:, None]
        self._bits = (reasons >> torch.arange(_REASON_BITS) & 1).float()
        self.by_place = nn.Parameter(torch.zeros(PLAYOUT_WEIGHTS))
        self.by_reason = nn.Parameter(torch.zeros(_REASON_BITS))

    def forward(self) -> torch.Tensor:
        logs = self._base + self.by_place.index_select(0, self._ties)
        logs[_REASONS:_ELSEWHERE] += self._bits @ self.by_reason
        return logs


def fit(run: Run, name: str, sets: Sequence[Examples], start: Floats | None) -> Floats:
    """`start` is a table to improve on. Raises `Stopped`."""

    def batches(rng: np.random.Generator) -> Arrays:
        batch = drawn(sets, _BATCH, rng)
        return {"places": batch.places, "elsewhere": batch.elsewhere, "policy": batch.policy}

    def loss(table: Table, batch: descent.Tensors) -> torch.Tensor:
        """A sum, so that more positions outweigh the shrinking."""
        return -(batch["policy"][:, :-1] * log_chances(table(), batch)).sum()

    table, steps = Table(start), _EPOCHS * sum(1 + x.planes.size // _BATCH for x in sets)
    adagrad = torch.optim.Adagrad(
        table.parameters(), _RATE, weight_decay=_SHRINKING, initial_accumulator_value=1
    )
    plan = descent.Plan(steps, warming=0, parts=1)
    descent.fit(run, name, table, loss, batches, plan, [adagrad], "Fitting the playouts")
    sample = drawn(sets, _BATCH, np.random.default_rng(run.seed))
    return _as_chances(table().detach().numpy(), sample, _FAR_POWER if start is None else 1)


def log_chances(logs: torch.Tensor, batch: descent.Tensors) -> torch.Tensor:
    """Of a playout's move at each point; 0 where it would never play."""
    places = batch["places"].unflatten(1, (-1, _ROW_FIELDS))
    playable, near = places[..., _ROW_PATTERN] >= 0, places[..., _ROW_REASONS] >= 0
    terms = logs.index_select(0, places.clamp(min=0).ravel()).view(places.shape)
    logits = (terms * (places >= 0)).sum(2).where(playable, _NEVER)
    elsewhere = logs.index_select(0, batch["elsewhere"])
    first = torch.column_stack([logits.where(near, _NEVER), elsewhere]).log_softmax(1)
    far = first[:, -1:] + logits.where(~near, _NEVER).log_softmax(1)
    return first[:, :-1].where(near, far) * playable


def _as_chances(logs: Floats, sample: Examples, power: float) -> Floats:
    """Scale the far weights, so that on average `_ACCEPTED` of those moves are taken."""
    logs[_FAR:_REASONS] *= power
    places = sample.places.reshape(-1, _ROW_FIELDS)
    is_far = (places[:, _ROW_PATTERN] >= 0) & (places[:, _ROW_REASONS] < 0)
    far, shifts = logs[places[is_far, :_ROW_REASONS]].sum(1), np.linspace(-10, 10, 201)
    if len(far):
        misses = [abs(np.exp(np.minimum(far + shift, 0)).mean() - _ACCEPTED) for shift in shifts]
        logs[_FAR + _OUTCOMES : _REASONS] += shifts[np.argmin(misses)]
    return np.exp(np.clip(logs, -9, 9))


def _ties() -> NDArray[np.int64]:
    """For each place in the table, the first of its mirror images."""
    patterns, contacts = np.arange(_CONTACTS), np.arange(_OUTCOMES - _CONTACTS)
    ties = np.arange(PLAYOUT_WEIGHTS)
    for up, across, swap in product((1, -1), repeat=3):
        sides, corners = (
            [kind.index((up * row, across * column)[::swap]) for row, column in kind]
            for kind in (_SIDES, _CORNERS)
        )
        pattern = sum(
            (patterns >> n & 0x11) << sides[n] | (patterns >> n & 0x1100) << corners[n]
            for n in range(4)
        )
        contact = sum((contacts >> 3 * n & 7) << 3 * sides[n] for n in range(4))
        for copy in 0, _FAR:
            part = ties[copy : copy + _OUTCOMES]
            np.minimum(part, copy + np.append(pattern, _CONTACTS + contact), out=part)
    return ties
