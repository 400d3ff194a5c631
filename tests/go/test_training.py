import numpy as np
import pytest

from kibitz.go import Board
from kibitz.go.points import PASS, vertices
from kibitz.go.training import network
from kibitz.go.training.examples import examples_of
from kibitz.go.training.games import Evaluation, play_games
from tests.go.plain import BUILDS, backend_for


class Whimsical:
    """A teacher with random opinions."""

    rng = np.random.default_rng(1)

    def begin(self, size):
        self.board = Board(size)

    def evaluate(self, colour, komi):
        legal = [x in self.board.legal_moves() for x in (*vertices(self.board.size), PASS)]
        policy = self.rng.random(len(legal)) * legal
        ownership = self.rng.uniform(-1, 1, len(legal) - 1)
        return Evaluation(policy / policy.sum(), ownership, self.rng.random(), ownership.sum())

    def play(self, colour, move):
        self.board = self.board.play(move)


@pytest.fixture(scope="module")
def games():
    return play_games(Whimsical(), 5, 30, [1], bool)


@pytest.fixture(scope="module")
def parameters():
    rng = np.random.default_rng(2)
    fresh = network.Parameters.fresh(1, rng)
    return network.Parameters(*(x + rng.normal(0, 0.04, x.shape).astype(x.dtype) for x in fresh))


def test_the_gradient_is_the_slope_of_the_loss(games, parameters):
    batch = network.batch_of(examples_of(games), np.arange(8, 20), 5)
    gradients = network.backpropagate(parameters, batch)[1]
    for field, gradient in enumerate(gradients):
        for row in range(len(gradient)):
            way = np.zeros_like(gradient)
            way[row] = 3e-3 * gradient[row] / np.linalg.norm(gradient[row])
            ends = [
                [x + sign * way if n == field else x for n, x in enumerate(parameters)]
                for sign in (1, -1)
            ]
            up, down = (
                network.total(network.backpropagate(network.Parameters(*x), batch)[0]) for x in ends
            )
            assert (up - down) / 2 == pytest.approx((way * gradient).sum(), rel=0.03)


def plain_network(parameters, bits, komi):
    size = round(len(bits) ** 0.5)

    def layer(number, values):
        padded, kernel = np.pad(values, [(1, 1), (1, 1), (0, 0)]), parameters.kernels[number]
        shifted = [padded[r : r + size, c : c + size] for r in range(3) for c in range(3)]
        return np.concatenate(shifted, 2) @ kernel + parameters.biases[number]

    trunk = layer(0, (bits[:, None] >> np.arange(32) & 1).reshape(size, size, 32)).clip(0)
    trunk = (trunk + layer(2, layer(1, trunk).clip(0))).clip(0)
    policy, passing, sharpness, lead, _ = parameters.heads @ trunk.reshape(-1, 32).T
    odds = (lead.sum() + komi) * np.exp(sharpness.mean()) / size
    return [*policy, passing.mean()], 1 / (1 + np.exp(-odds))


@pytest.mark.parametrize("build", BUILDS)
def test_the_kernel_runs_the_network_that_was_trained(build, games, parameters):
    examples, backend, row = examples_of(games), backend_for(5, build), 9
    stones = backend.stones(Board(5))
    for move in games.move[:row]:
        stones.move(list(backend.points.values())[int(move)])
    kernel = backend.kernels.Network(5, parameters.packed().data)
    logits, win = plain_network(parameters, examples.planes[row], examples.komi[row])
    for _ in range(1 + (build != "python")):  # nothing is left over from the first
        found = kernel.predict(stones, float(games.komi[row]), 0, 1)
        assert found == (pytest.approx(logits, abs=1e-4), pytest.approx(win, abs=1e-4))
    losses = network.backpropagate(parameters, network.batch_of(examples, np.array([row]), 0))[0]
    truth = examples.win[row]
    assert losses.win == pytest.approx(-truth * np.log(win) - (1 - truth) * np.log(1 - win), 1e-3)
