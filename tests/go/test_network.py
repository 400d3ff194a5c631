"""The network's kernel beside plain sums, which need no PyTorch and so run on any machine."""

from array import array
from itertools import islice, product

import numpy as np
import pytest

from kibitz.core.native import builds
from kibitz.go.search import weights
from kibitz.go.search.weights import CHANNELS, HEADS, LAYER
from tests.go.plain import backend_for, random_game


def convolved(values, layer):
    size, padded = len(values), np.pad(values, ((1, 1), (1, 1), (0, 0)))
    matrices = layer[:-CHANNELS].reshape(3, 3, CHANNELS, CHANNELS)
    return layer[-CHANNELS:] + sum(
        padded[row : row + size, column : column + size] @ matrices[row, column]
        for row, column in product(range(3), repeat=2)
    )


def plain_prediction(packed, planes, komi):
    """The logits with the pass last, and the chance of a mover who is given `komi`."""
    first, *layers = packed[: -HEADS * CHANNELS].reshape(-1, LAYER)
    trunk = convolved(planes[..., None] >> np.arange(CHANNELS) & 1, first).clip(0)
    for inner, outer in zip(layers[::2], layers[1::2], strict=True):
        trunk = (trunk + convolved(convolved(trunk, inner).clip(0), outer)).clip(0)
    heads = packed[-HEADS * CHANNELS :].reshape(HEADS, CHANNELS)
    policy, passing, sharpness, lead = heads @ trunk.reshape(-1, CHANNELS).T
    odds = (lead.sum() + komi) * np.exp(min(sharpness.mean(), 5)) / len(planes)
    return [*policy, passing.mean()], 1 / (1 + np.exp(-odds))


@pytest.mark.sanitized
@pytest.mark.no_vectors
@pytest.mark.parametrize("build", builds.available("go"))
@pytest.mark.parametrize("size", [2, 7, 9, 11, 19])  # tiles of 3x3 overhang all but one
def test_the_shipped_network_gives_the_plain_sums(size, build):
    backend, packed = backend_for(size, build), weights.load().network
    kernel, planes = backend.kernels.Network(size, packed), array("i", [0] * size**2)
    for board in islice(random_game(size, 1), 2, 13, 5):
        stones, komi = backend.stones(board), board.komi * (-1 if board.mover == "black" else 1)
        backend.kernels.Planes(size).describe(stones, memoryview(planes))
        logits, win = plain_prediction(np.array(packed), np.reshape(planes, (size, size)), komi)
        found = kernel.predict(stones, board.komi, 0, 1)
        assert found == (pytest.approx(logits, abs=1e-3), pytest.approx(win, abs=1e-4))
