"""Fit the board-aware evaluation to short simulations of positions from static self-play.

Only the differences between one position's moves are fitted. They share their deals, so a few
rollouts of each say much, and nothing is spent on learning who is winning.
"""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import InputError, whole_number
from kibitz.core.io import tables
from kibitz.core.tasks.parallel import in_order
from kibitz.core.tasks.task import Task
from kibitz.fair import SeededSource
from kibitz.scrabble.engine.engine import Engine, backend_of, table_of
from kibitz.scrabble.engine.evaluation import HIDDEN, INPUTS, MOST_RANKED, inputs_for
from kibitz.scrabble.engine.problem import pose
from kibitz.scrabble.engine.self_play import new_bag
from kibitz.scrabble.game.game import Game
from kibitz.scrabble.position.position import Position
from kibitz.scrabble.simulation.rollouts import RolloutRunner
from kibitz.scrabble.simulation.wins import WinModel, model_for
from kibitz.scrabble.training.comparison import Comparison, Effort, paired_match

MOST_GAMES = 20_000  # which take 3 GB
Singles = NDArray[np.float32]
_DEALS, _PLIES = 12, 2
_NUDGE = 25  # points: `RolloutRunner.noise` is what so many do to the chance of winning
_POINT = 0.0005  # of a win: what a point is worth for its own sake, as in a decided game
_EPOCHS, _BATCH, _RATE, _DECAY = 30, 128, 0.01, 0.1
_OUTPUT = 5  # points, for one unit of the network's output while it learns


class Example(NamedTuple):
    """One position. Rows past its last move are zero."""

    inputs: Singles
    targets: Singles  # the points that each move's equity lacks, give or take a constant
    weights: Singles  # what a point is worth here, in wins


def learn(engine: Engine, games: int, seed: int, task: Task) -> tables.Tables:
    """Raises `Stopped`."""
    whole_number("games", games, 1, MOST_GAMES)
    model, examples = model_for(engine, None)[0], list[Example]()
    played = in_order(lambda n: _play(engine, model, seed, n), range(games), task.threads)
    with closing(played):
        for done, more in enumerate(played, 1):
            examples += more
            task.advance("Simulating", done, games)
    if not examples:
        raise InputError("no turn of these games had a choice of moves to learn from")
    weights = fit(examples, seed, task)
    facts = {"games": games, "seed": seed, "lexicon": engine.lexicon.name}
    return tables.Tables(facts, {"weights": memoryview(weights.astype("<f4").tobytes())})


def match(
    engine: Engine, new: "memoryview[float]", old: "memoryview[float]", effort: Effort
) -> Comparison:
    """Between two quick bots with these weights. Raises `Stopped`."""
    backend, table = backend_of(engine), table_of(engine)

    def spreads(new_seat: int, games: range) -> list[int]:
        with backend.workspace() as workspace:
            search, bag = workspace.search, new_bag(backend, effort.seed)
            players = backend.kernels.RecordedPlay(search, bag, table, table)
            for seat, weights in (new_seat, new), (1 - new_seat, old):
                players.use_evaluator(seat, backend.kernels.Evaluator(search, table, weights))
            results, _ = players.record(games.start, games.stop, (True, True))
        return [game[0] - game[1] for game in results]

    return paired_match(spreads, effort)


def _play(engine: Engine, model: WinModel, seed: int, number: int) -> list[Example]:
    game, seeds = Game(engine, source=SeededSource(seed, number)), SeededSource(seed + 1, number)
    examples = []
    while not game.over:
        position = game.view().position
        if len(inputs := inputs_for(engine, position)) > 1:
            examples.append(_example(engine, model, position, inputs, seeds.below(1 << 32)))
        game.play(engine.best(position))
    return examples


def _example(
    engine: Engine, model: WinModel, position: Position, inputs: NDArray[np.float64], seed: int
) -> Example:
    moves = engine.moves(position, len(inputs))
    with RolloutRunner(pose(position, engine), moves, {b"": 1}, model, seed) as runner:
        results = runner.run(range(_DEALS if runner.undealt else 1), np.arange(len(moves)), _PLIES)
        wins, points = (x.mean(0) for x in runner.values(results))
        point_value = runner.noise() / _NUDGE + _POINT
    targets = (wins + _POINT * points) / point_value - [move.equity for move in moves]
    parts = inputs, targets, np.full(len(moves), point_value)
    padded = [np.zeros((MOST_RANKED, *part.shape[1:]), np.float32) for part in parts]
    for whole, part in zip(padded, parts, strict=True):
        whole[: len(part)] = part
    return Example(*padded)


def fit(examples: Sequence[Example], seed: int, task: Task) -> Singles:
    """Least squares by Adam. The weights are as the kernel takes them."""
    rng = np.random.default_rng(seed % (1 << 64))
    sample = np.concatenate([x.inputs[x.weights > 0] for x in examples[:5000]])
    centre, scale = sample.mean(0), sample.std(0) + np.float32(0.01)
    weights = rng.normal(0, 0.5 / INPUTS**0.5, (INPUTS + 2, HIDDEN)).astype(np.float32)
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    steps = _EPOCHS * len(examples) // _BATCH + 1
    for step in range(1, steps + 1):
        batch = [examples[n] for n in rng.integers(len(examples), size=_BATCH)]
        inputs, *rest = map(np.stack, zip(*batch, strict=True))
        gradient = loss_gradient(weights, Example((inputs - centre) / scale, *rest))
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        change = mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-12)
        weights -= _RATE * (1 - step / (steps + 1)) * (change + _DECAY * weights)
        task.advance("Fitting", step, steps)
    weights[:INPUTS] /= scale[:, None]
    weights[INPUTS] -= centre @ weights[:INPUTS]
    weights[INPUTS + 1] *= _OUTPUT
    return weights


def loss_gradient(weights: Singles, batch: Example) -> Singles:
    """Of half the weighted square of each move's error, less its position's mean error."""
    inputs = batch.inputs.reshape(-1, INPUTS)
    hidden = np.maximum(inputs @ weights[:INPUTS] + weights[INPUTS], 0)
    errors = (hidden @ weights[INPUTS + 1]).reshape(batch.targets.shape) - batch.targets / _OUTPUT
    errors -= np.average(errors, 1, batch.weights)[:, None]
    errors = (errors * batch.weights).ravel()
    back = errors[:, None] * weights[INPUTS + 1] * (hidden > 0)
    return np.vstack([inputs.T @ back, back.sum(0), errors @ hidden])
