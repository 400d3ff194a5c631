"""The network as training sees it: a batch's losses, and their gradient."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native import builds
from kibitz.go.search.weights import CHANNELS, HEADS, LAYER
from kibitz.go.training.examples import Examples
from kibitz.go.training.games import Floats

POLICY, PASSING, SHARPNESS, LEAD, OWNERSHIP = range(5)  # the last is used only in training
_OWNERSHIP_WEIGHT = 3
_WIN_WEIGHT = 1.5
_LEAD_WEIGHT = 0.25


class Parameters(NamedTuple):
    kernels: Floats  # by layer, and then as `convolve` takes them
    biases: Floats
    heads: Floats

    @classmethod
    def fresh(cls, blocks: int, rng: np.random.Generator) -> "Parameters":
        """Each block starts by doing nothing, so that no normalisation is needed."""
        shape = 1 + 2 * blocks, 9 * CHANNELS, CHANNELS
        kernels = rng.normal(0, (2 / shape[1]) ** 0.5, shape).astype(np.float32)
        kernels[2::2] = 0
        return cls(kernels, *(np.zeros((n, CHANNELS), np.float32) for n in (shape[0], HEADS + 1)))

    @classmethod
    def unpacked(cls, packed: Floats) -> "Parameters":
        layers = packed[: len(packed) // LAYER * LAYER].reshape(-1, 9 * CHANNELS + 1, CHANNELS)
        heads = np.append(packed[layers.size :], np.zeros(CHANNELS, np.float32))
        return cls(layers[:, :-1].copy(), layers[:, -1].copy(), heads.reshape(-1, CHANNELS))

    def packed(self) -> Floats:
        layers = np.concatenate([self.kernels, self.biases[:, None]], 1)
        return np.append(layers, self.heads[:HEADS])


class Losses(NamedTuple):
    """Means. All but the lead's are cross-entropies."""

    policy: float
    ownership: float
    win: float
    lead: float  # Huber's, with the error as a share of half the board's side


def batch_of(examples: Examples, rows: NDArray[np.int64], symmetry: int) -> Examples:
    grid = np.arange(examples.size**2).reshape(examples.size, -1)
    order = np.rot90(grid.T if symmetry & 4 else grid, symmetry).ravel()
    batch = examples.part(rows)
    return batch._replace(
        planes=batch.planes[:, order],
        policy=batch.policy[:, np.append(order, -1)],
        ownership=batch.ownership[:, order],
    )


def backpropagate(parameters: Parameters, batch: Examples) -> tuple[Losses, Parameters]:
    """The boards lie end to end, with a border between, so that one convolution does them all."""
    kernels, stride, count = builds.load("go"), batch.size + 1, len(batch.win)
    inside = np.flatnonzero(np.tile(np.pad(np.ones((stride - 1,) * 2), (1, 0)).ravel(), count))
    mask = np.zeros((count * stride**2 + stride + 6, CHANNELS), np.float32)
    values = [mask.copy()]
    mask[inside] = 1
    bits = np.ascontiguousarray(batch.planes, "<i4").view(np.uint8).reshape(-1, 4)
    values[0][inside] = np.unpackbits(bits, 1, bitorder="little")
    for layer, (weights, bias) in enumerate(zip(*parameters[:2], strict=True)):
        out = values[-2] + bias if layer and layer % 2 == 0 else np.tile(bias, (len(mask), 1))
        kernels.convolve(out.ravel(), values[-1].ravel(), weights.ravel(), stride)
        out *= mask
        values.append(np.maximum(out, 0, out=out))

    features = values[-1][inside]
    outputs = (features @ parameters.heads.T).reshape(count, batch.size**2, -1)
    losses, gradients = _losses(outputs, batch)
    gradients = gradients.reshape(len(inside), -1)
    gradients /= count
    result = Parameters._make(map(np.zeros_like, parameters))
    result.heads[...] = gradients.T @ features
    errors, ones = np.zeros_like(mask), np.ones(len(mask), np.float32)
    errors[inside] = gradients @ parameters.heads
    for layer in reversed(range(len(parameters.biases))):
        errors *= values[layer + 1] > 0
        result.biases[layer] = ones @ errors
        total = result.kernels[layer].ravel()
        kernels.weight_gradient(total, values[layer].ravel(), errors.ravel(), stride)
        if layer:
            if layer % 2 == 0:
                around, earlier = errors, np.zeros_like(mask)
            else:
                earlier = around
            turned = parameters.kernels[layer].reshape(9, CHANNELS, -1)[::-1].transpose(0, 2, 1)
            kernels.convolve(earlier.ravel(), errors.ravel(), turned.ravel(), stride)
            errors = earlier
    return losses, result


def total(losses: Losses) -> float:
    """The loss that `backpropagate` differentiates."""
    return float(np.dot(losses, (1, _OWNERSHIP_WEIGHT, _WIN_WEIGHT, _LEAD_WEIGHT)))


def _losses(outputs: Floats, batch: Examples) -> tuple[Losses, Floats]:
    """`outputs` are by position, point and head, and so are the gradients."""
    area, means, gradients = batch.size**2, outputs.mean(1), np.empty_like(outputs)
    occupied = batch.planes & 0x1FE != 0
    logits = np.hstack([outputs[..., POLICY] - 1e4 * occupied, means[:, [PASSING]]])
    logits -= logits.max(1, keepdims=True)
    logits -= np.log(np.exp(logits).sum(1, keepdims=True))
    wrong = np.exp(logits) * batch.policy.sum(1, keepdims=True) - batch.policy
    gradients[..., POLICY], gradients[..., PASSING] = wrong[:, :-1], wrong[:, -1:] / area

    ownership, wrong = _cross_entropy(
        outputs[..., OWNERSHIP], (1 + batch.ownership) * np.float32(0.5)
    )
    gradients[..., OWNERSHIP] = wrong * _OWNERSHIP_WEIGHT / area

    lead = means[:, LEAD] * area
    sharpness = np.exp(np.minimum(means[:, SHARPNESS], 5)) / batch.size
    odds = (lead + batch.komi) * sharpness
    win, wrong = _cross_entropy(odds, batch.win)
    miss = (lead - batch.lead) * 2 / batch.size
    pull = np.clip(miss, -1, 1)
    gradients[..., SHARPNESS] = (_WIN_WEIGHT * wrong * odds / area)[:, None]
    by_lead = _WIN_WEIGHT * wrong * sharpness + _LEAD_WEIGHT * pull * 2 / batch.size
    gradients[..., LEAD] = by_lead[:, None]
    policy = float(-(batch.policy * logits).sum(1).mean())
    return Losses(policy, ownership, win, float((pull * (miss - pull / 2)).mean())), gradients


def _cross_entropy(logits: Floats, truth: Floats) -> tuple[float, Floats]:
    """Its mean, and its gradient at each."""
    softened = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
    return float((softened - truth * logits).mean()), (1 + np.tanh(logits / 2)) / 2 - truth
