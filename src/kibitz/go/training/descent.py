"""Train the network: Muon for the convolutions, and Adam for the rest."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from kibitz.core.errors import FileFormatError
from kibitz.core.io import tables
from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.task import Task
from kibitz.go.training.examples import Examples
from kibitz.go.training.games import Floats
from kibitz.go.training.network import LEAD, Losses, Parameters, backpropagate, batch_of

_FORMAT = tables.Format("go-checkpoint", 1)
_BATCH = 3300  # points; a layer of them stays in the cache
_RATE, _ADAM_RATE, _DECAY, _MOMENTUM = 0.006, 0.0015, 0.01, 0.95
_WARMING = 200  # steps
_SAVING = 30  # seconds


def descend(
    parameters: Parameters, sets: Sequence[Examples], steps: int, rate_scale: float, seed: int,
    checkpoint: Path, task: Task,
) -> None:  # fmt: skip
    """In place. Each size of board gets steps by its share of the positions."""
    first, second = (Parameters(*map(np.zeros_like, parameters)) for _ in range(2))
    state, start = [*parameters, *first, *second], 0
    with suppress(FileFormatError):
        facts, arrays = tables.load(_FORMAT, checkpoint)
        for mine, kept in zip(state, arrays.values(), strict=True):
            mine[...] = np.frombuffer(kept, np.float32).reshape(mine.shape)
        start = facts["step"]
        del arrays, kept
    counts, due = np.array([len(x.win) for x in sets]), time.monotonic() + _SAVING
    for step in range(start, steps):
        if task.stop() or time.monotonic() > due:
            saved = {str(n): memoryview(x.tobytes()) for n, x in enumerate(state)}
            tables.save(_FORMAT, tables.Tables({"step": step}, saved), checkpoint)
            due = time.monotonic() + _SAVING
            if task.stop():
                raise Stopped
        rng = np.random.default_rng([seed, step])
        examples = sets[rng.choice(len(sets), p=counts / counts.sum())]
        rows = rng.integers(len(examples.win), size=_BATCH // examples.size**2)
        _, gradients = backpropagate(parameters, batch_of(examples, rows, step % 8))
        rate = rate_scale * min((step + 1) / _WARMING, 1, 1.3 * (1 - step / steps))
        _step(parameters, gradients, first, second, rate, step + 1)
        task.progress("Training the network", step + 1, steps)


def _step(
    parameters: Parameters, gradients: Parameters, first: Parameters, second: Parameters,
    rate: float, number: int,
) -> None:  # fmt: skip
    for mean, gradient in zip(first, gradients, strict=True):
        mean += (1 - _MOMENTUM) * (gradient - mean)
    ahead = first.kernels + (1 - _MOMENTUM) * (gradients.kernels - first.kernels)
    parameters.kernels[...] -= rate * _RATE * (_orthogonal(ahead) + _DECAY * parameters.kernels)
    _, *by_adam = zip(parameters, first, second, gradients, strict=True)
    for values, mean, square, gradient in by_adam:
        square += 0.01 * (gradient * gradient - square)
        change = rate * _ADAM_RATE * mean / (np.sqrt(square / (1 - 0.99**number)) + 1e-9)
        if values is parameters.heads:
            change[LEAD] /= 5  # it is summed over the board
        values -= change


def _orthogonal(matrices: Floats) -> Floats:
    """Each with its singular values brought near 1, by Newton and Schulz's iteration."""
    gram = matrices.mT @ matrices
    scale = np.trace(gram, axis1=1, axis2=2)[:, None, None] + 1e-20
    gram, unit = gram / scale, np.eye(gram.shape[1], dtype=np.float32)
    product = unit / np.sqrt(scale)
    for _ in range(5):
        factor = 3.4445 * unit - 4.775 * gram + 2.0315 * gram @ gram
        gram, product = factor @ gram @ factor, product @ factor
    result: Floats = matrices @ product
    return result


def held_out_losses(parameters: Parameters, examples: Examples) -> Losses:
    """The losses, with the policy's given as its divergence from the teacher's."""
    pieces = np.array_split(np.arange(len(examples.win)), 1 + examples.planes.size // _BATCH)
    found = [backpropagate(parameters, batch_of(examples, rows, 0))[0] for rows in pieces]
    means = Losses(*map(float, np.mean(found, 0)))
    entropy = -(examples.policy * np.log(examples.policy + 1e-12)).sum(1).mean()
    return means._replace(policy=means.policy - float(entropy))
