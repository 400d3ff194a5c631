"""Fit the playouts' weights to the teacher's policy, by multinomial regression.

A position gives two choices, as in `LearnedPolicy`: among the near moves and "elsewhere", and
among the far moves. Features that are mirror images share a weight.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.tasks.task import Task
from kibitz.go.search.weights import PLAYOUT_WEIGHTS
from kibitz.go.training.examples import Examples
from kibitz.go.training.games import Floats

# Places in the table, as in the kernels.
_CONTACTS, _OUTCOMES, _FAR, _REASONS, _ELSEWHERE = 65_536, 69_632, 70_656, 141_312, 145_408
_ROW_PATTERN, _ROW_REASONS, _ROW_FIELDS = 0, 3, 4  # in a point's row of places
_NOTHING = PLAYOUT_WEIGHTS
_BATCH, _EPOCHS, _RATE, _SHRINKING = 100_000, 4, 0.3, 0.02  # a batch is in points
# Far moves are drawn until one is accepted, so sharp or low weights there would be slow.
_FAR_POWER, _ACCEPTED = 0.7, 0.5
_SIDES: list[tuple[int, ...]] = [(-1, 0), (0, -1), (0, 1), (1, 0)]
_CORNERS = list(product((-1, 1), repeat=2))


class Choices(NamedTuple):
    """A row for each alternative."""

    places: NDArray[np.int32]  # four
    group: NDArray[np.int64]
    mass: Floats  # of the teacher's policy


def fit(sets: Sequence[Examples], start: Floats | None, seed: int, task: Task) -> Floats:
    """`start` is a table to improve on."""
    rng, ties = np.random.default_rng(seed), _ties()
    batches = [
        choices_of(examples, rows)
        for examples in sets
        for rows in np.array_split(
            rng.permutation(len(examples.win)), 1 + examples.planes.size // _BATCH
        )
    ]
    base = np.zeros(_NOTHING + 1) if start is None else np.log(np.append(start, 1) + 1e-7)
    bits = np.arange(_ELSEWHERE - _REASONS)[:, None] >> np.arange(12) & 1  # each has a weight too
    values, squares = np.zeros(len(ties) + 12), np.full(len(ties) + 12, 1.0)

    def table() -> Floats:
        logs = base + values[ties]
        logs[_REASONS:_ELSEWHERE] += bits @ values[-12:]
        logs[_NOTHING] = 0
        return logs.astype(np.float32)

    order = np.concatenate([rng.permutation(len(batches)) for _ in range(_EPOCHS)])
    for step, number in enumerate(order):
        batch = batches[number]
        wrong = chances(table(), batch) * np.bincount(batch.group, batch.mass)[batch.group]
        by_place = np.bincount(batch.places.ravel(), (wrong - batch.mass).repeat(4), len(ties))
        by_reason = by_place[_REASONS:_ELSEWHERE] @ bits
        gradients = (
            np.append(np.bincount(ties, by_place, len(ties)), by_reason) + _SHRINKING * values
        )
        squares += gradients * gradients
        values -= _RATE * gradients / np.sqrt(squares)
        task.advance("Fitting the playouts", step + 1, len(order))
    return _as_chances(table(), batches[number], _FAR_POWER if start is None else 1)


def choices_of(examples: Examples, rows: NDArray[np.int64]) -> Choices:
    places = examples.places[rows].reshape(len(rows), -1, _ROW_FIELDS)
    position, point = np.nonzero(places[..., _ROW_PATTERN] >= 0)
    places, mass = places[position, point], examples.policy[rows][position, point]
    far = places[:, _ROW_REASONS] < 0
    places[far, _ROW_REASONS] = _NOTHING
    elsewhere = np.full((len(rows), _ROW_FIELDS), _NOTHING, np.int32)
    elsewhere[:, 0] = examples.elsewhere[rows]
    return Choices(
        np.vstack([places, elsewhere]),
        np.append(2 * position + far, 2 * np.arange(len(rows))),
        np.append(mass, np.bincount(position, mass * far, len(rows))).astype(np.float32),
    )


def chances(logs: Floats, choices: Choices) -> Floats:
    """Of each alternative, within its choice."""
    weights = np.exp(logs[choices.places].sum(1))
    result: Floats = weights / np.bincount(choices.group, weights)[choices.group]
    return result


def _as_chances(logs: Floats, sample: Choices, power: float) -> Floats:
    """Scale the far weights, so that on average `_ACCEPTED` of those moves are taken."""
    logs[_FAR:_REASONS] *= power
    far = logs[sample.places[sample.group % 2 == 1]].sum(1)
    shifts = np.linspace(-10, 10, 201)
    if len(far):
        misses = [abs(np.exp(np.minimum(far + shift, 0)).mean() - _ACCEPTED) for shift in shifts]
        logs[_FAR + _OUTCOMES : _REASONS] += shifts[np.argmin(misses)]
    return np.exp(np.clip(logs[:_NOTHING], -9, 9))


def _ties() -> NDArray[np.int64]:
    """For each place in the table, the first of its mirror images."""
    patterns, contacts = np.arange(_CONTACTS), np.arange(_OUTCOMES - _CONTACTS)
    ties = np.arange(_NOTHING + 1)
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
