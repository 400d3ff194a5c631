"""Fit the win model to games of best static play, and compare two models on other games."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import whole_number
from kibitz.core.io import tables
from kibitz.core.tasks.executors import Stop, Stopped
from kibitz.core.tasks.task import Task
from kibitz.core.training.arrays import Arrays
from kibitz.core.training.runs import Run, passing_run
from kibitz.scrabble.engine.engine import Engine, backend_of, table_of
from kibitz.scrabble.engine.leaves import POINT, identity
from kibitz.scrabble.engine.self_play import new_bag
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.training.comparison import Comparison, Effort, compare
from kibitz.scrabble.training.portable import Portable

FEATURES = 4  # a constant, the lead, the leave of the player on turn, and the other's
HEADS = 4  # sets of weights, numbered by the bits of the leaves that are known
MOVERS_LEAVE, OTHERS_LEAVE = 1, 2
MOST_GAMES = 500_000  # more would not change a chance by a tenth of a point
Floats = NDArray[np.float64]
Rows = NDArray[np.int32]  # one for each turn, as the mover sees it, with these columns
LEAD, UNSEEN, LEAVE, OTHER_LEAVE, FINAL_LEAD = range(5)
_COLUMNS = FINAL_LEAD + 1
Forecast = Callable[[Floats, Rows, Floats | None, Floats | None], Floats]
"""The mover's chances, from its lead, the unseen tiles, and each leave's value if it is known."""

_SCALES = np.array([1, 50, 50, 50])  # features are divided by these, so that weights are near 1
_ROUGH = np.array([0, 1.2, 1.2, -1.2])  # the weights where there are no games
_STIFFNESS = 10  # how firmly a row is tied to the next, times the square of the unseen tiles
_LEAST_CHANCE = 1e-6  # so that one surprise cannot outweigh every other game


@dataclass(frozen=True)
class _Games:
    """A `Job`."""

    players: Portable
    seed: int

    def __call__(self, numbers: range, stop: Stop) -> Arrays:
        return {"rows": np.concatenate(_play(self.players.engine, self.seed, numbers))}


def outcomes(engine: Engine, games: int, seed: int, task: Task) -> Rows:
    """Raises `Stopped`."""
    with passing_run(seed, task) as run:
        return _outcomes(run, engine, games)


def learn(engine: Engine, games: int, seed: int, task: Task) -> tables.Tables:
    """On threads, keeping nothing. Raises `Stopped`."""
    with passing_run(seed, task) as run:
        return learn_in(run, engine, games)


def learn_in(run: Run, engine: Engine, games: int) -> tables.Tables:
    """Raises `Stopped`."""
    whole_number("games", games, 1, MOST_GAMES)
    rows, tiles = _outcomes(run, engine, games), engine.rules.tiles
    groups = [rows[rows[:, UNSEEN] == n + 1] for n in range(sum(tiles.counts) - RACK_SIZE)]

    def fit(head: int) -> Arrays:
        return {"weights": _fit(groups, head, run.task.stop)}

    heads = [run.kept(f"head-{n}-{games}", partial(fit, n))["weights"] for n in range(HEADS)]
    facts = {"name": tiles.name, "tiles": identity(tiles), "games": games, "seed": run.seed}
    return tables.Tables(facts, {"weights": memoryview(np.array(heads, "<f4").tobytes())})


def _outcomes(run: Run, engine: Engine, games: int) -> Rows:
    job = _Games(Portable(engine), run.seed)
    return run.generate("games", job, range(games), "Learning to tell who wins")["rows"]


def held_out_test(engine: Engine, new: Forecast, old: Forecast, effort: Effort) -> Comparison:
    """The gain is the fall in a game's total log loss. Its turns share a result, so a game counts
    as one sample. `effort.seed` must not be the one that either model learned from."""

    def differences(numbers: range) -> list[float]:
        games = _play(engine, effort.seed, numbers)
        rows, game = np.concatenate(games), np.repeat(range(len(games)), list(map(len, games)))
        gains = np.bincount(game, _log_loss(old, rows) - _log_loss(new, rows), len(games))
        return list(map(float, gains))

    return compare(differences, effort, "Testing the new win model against the old")


def _play(engine: Engine, seed: int, numbers: range) -> list[Rows]:
    backend, table = backend_of(engine), table_of(engine)
    room = np.empty((2 * sum(engine.rules.tiles.counts), _COLUMNS), np.int32)
    with backend.workspace() as workspace:
        bag = new_bag(backend, seed)
        sampler = backend.kernels.OutcomeSampler(workspace.search, bag, table, table)
        return [room[: sampler.sample(game, game + 1, room.ravel())].copy() for game in numbers]


def _results(rows: Rows) -> Floats:
    signs: Floats = np.sign(rows[:, FINAL_LEAD].astype(float))
    return (1 + signs) / 2


def _log_loss(forecast: Forecast, rows: Rows) -> Floats:
    """Of each turn, as the mean over the four choices of which leaves are known."""
    lead, results = rows[:, LEAD].astype(float), _results(rows)
    chances = np.array(
        [
            forecast(lead, rows[:, UNSEEN], leave, other)
            for leave in (None, rows[:, LEAVE] / POINT)
            for other in (None, rows[:, OTHER_LEAVE] / POINT)
        ]
    ).clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
    losses: Floats = -(results * np.log(chances) + (1 - results) * np.log1p(-chances)).mean(0)
    return losses


def _fit(groups: list[Rows], head: int, stop: Stop) -> Floats:
    """Logistic regression for each number of unseen tiles, tied to those of its neighbours."""
    from scipy import optimize, sparse, special

    used = np.array([True, True, bool(head & MOVERS_LEAVE), bool(head & OTHERS_LEAVE)])
    features = [
        np.column_stack([np.ones(len(x)), x[:, LEAD], x[:, [LEAVE, OTHER_LEAVE]] / POINT])
        * (used / _SCALES)
        for x in groups
    ]
    results, count = list(map(_results, groups)), len(groups)
    rough = np.tile(_ROUGH, count)
    steps = sparse.eye_array(count - 1, count, k=1) - sparse.eye_array(count - 1, count)
    stiffness = _STIFFNESS * np.maximum(np.arange(1.0, count) - RACK_SIZE, 1) ** 2
    ties = sparse.kron(steps.T @ sparse.diags_array(stiffness) @ steps, np.eye(FEATURES)).tocsr()

    def log_odds(weights: Floats) -> list[Floats]:
        if stop():
            raise Stopped
        return list(map(np.matmul, features, weights.reshape(count, FEATURES)))

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        parts = list(zip(features, results, log_odds(weights), strict=True))
        loss = sum(np.logaddexp(0, odds).sum() - won @ odds for _, won, odds in parts)
        gradient = np.concatenate([x.T @ (special.expit(odds) - won) for x, won, odds in parts])
        drift, pull = weights - rough, ties @ weights
        return loss + (drift @ drift + weights @ pull) / 2, gradient + drift + pull

    def hessian(weights: Floats) -> Any:
        pairs = zip(features, map(special.expit, log_odds(weights)), strict=True)
        blocks = [sparse.coo_array((x.T * p * (1 - p)) @ x + np.eye(FEATURES)) for x, p in pairs]
        return (sparse.block_diag(blocks) + ties).tocsr()

    best = optimize.minimize(loss_and_gradient, rough, method="Newton-CG", jac=True, hess=hessian)
    weights: Floats = best.x.reshape(count, FEATURES) * used / _SCALES
    return weights
