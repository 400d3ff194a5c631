import numpy as np
import pytest

from kibitz.core.tasks.task import Task
from kibitz.core.training.runs import passing_run
from kibitz.go import Board
from kibitz.go.points import PASS, vertices
from kibitz.go.search.weights import CHANNELS, HEADS, LAYER, PLAYOUT_WEIGHTS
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


@pytest.mark.slow
@pytest.mark.parametrize("build", BUILDS)
def test_the_kernel_runs_the_network_that_was_trained(build, games):
    from kibitz.core.training.descent import tensors_of
    from kibitz.go.training import network

    packed = np.random.default_rng(2).normal(0, 0.07, 3 * LAYER + HEADS * CHANNELS).astype("f")
    model = network.Network.unpacked(packed)
    assert (model.packed() == packed).all()
    examples, backend, row = examples_of(games), backend_for(5, build), 9
    stones = backend.stones(Board(5))
    for move in games.move[:row]:
        stones.move(list(backend.points.values())[int(move)])
    batch = tensors_of(network.turned(examples.part([row]), 0))
    logits, _, odds, _ = (x[0].detach() for x in model(batch["planes"], batch["komi"]))
    kernel = backend.kernels.Network(5, packed.data)
    for _ in range(1 + (build != "python")):  # nothing is left over from the first
        found, win = kernel.predict(stones, float(games.komi[row]), 0, 1)
        assert found == pytest.approx(logits.tolist(), abs=1e-4)
        assert 0.01 < win < 0.99 and win == pytest.approx(odds.sigmoid().item(), abs=1e-4)


@pytest.mark.slow
def test_both_fits_learn_what_the_teacher_plays(games):
    import torch

    from kibitz.core.training import descent
    from kibitz.go.training import network, playout_fit

    examples = examples_of(games)
    examples = examples._replace(policy=np.eye(26, dtype="f")[games.move.astype(int)])
    examples, model = examples.part(slice(12)), descent.seeded(lambda: network.Network(0), 1)
    before = network.held_out_losses(model, examples)
    with passing_run(1, Task()) as run:
        network.fit(run, "network", model, [examples], 60, 20)
        table = playout_fit.fit(run, "playouts", [examples], np.ones(PLAYOUT_WEIGHTS, "f"))
    assert all(np.less(network.held_out_losses(model, examples), before))
    batch = descent.tensors_of(examples._asdict())
    even, fitted = (
        playout_fit.log_chances(torch.tensor(x).log(), batch) for x in (np.ones_like(table), table)
    )
    assert (batch["policy"][:, :-1] * (fitted - even)).sum(1).mean() > 0.5
