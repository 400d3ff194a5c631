"""Fit the win model to games of best static play."""

from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import whole_number
from kibitz.core.io import tables
from kibitz.core.tasks.executors import Stop
from kibitz.core.tasks.parallel import paced, thread_count
from kibitz.core.tasks.progress import Progress
from kibitz.fair.seeded import fresh_seed
from kibitz.scrabble.engine.engine import Engine, backend_of, table_of
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.engine.self_play import new_bag
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import TileSet

FEATURES = 4  # a constant, the lead, the leave of the player on turn, and the other's
HEADS = 4  # a bit for each of those leaves that is known
Floats = NDArray[np.float64]
MOST_GAMES = 500_000  # more would not change a chance by a tenth of a point
_ROW = 5  # kernels/training/outcomes.py describes one
_SCALES = np.array([1, 50, 50, 50])  # features are divided by these, so that weights are near 1
_ROUGH = np.array([0, 1.2, 1.2, -1.2])  # the weights where there are no games
_STIFFNESS = 10  # how firmly a row is tied to the next, times the square of the unseen tiles
_STEPS = 7


def identity(tiles: TileSet) -> dict[str, Any]:
    parts = {"letters": tiles.alphabet.letters, "counts": tiles.counts, "points": tiles.points}
    return {name: list(part) for name, part in parts.items()}


def outcomes(
    engine: Engine, games: int, seed: int, threads: int, progress: Progress, stop: Stop
) -> NDArray[np.int32] | None:
    """None if it is stopped."""
    backend, table = backend_of(engine), table_of(engine)
    room = _ROW * 2 * sum(engine.rules.tiles.counts)

    def play(numbers: range) -> tuple[int, NDArray[np.int32]]:
        rows, kept = np.empty(room, np.int32), []
        with backend.workspace() as workspace:
            sampler = backend.kernels.OutcomeSampler(
                workspace.search, new_bag(backend, seed), table, table
            )
            for game in numbers:
                kept.append(rows[: _ROW * sampler.sample(game, game + 1, rows)].copy())
        return numbers.stop, np.concatenate(kept)

    pieces = []
    with closing(paced(play, range(games), threads)) as results:
        for done, piece in results:
            if stop():
                return None
            pieces.append(piece)
            progress("Learning to tell who wins", done, games)
    return np.concatenate(pieces).reshape(-1, _ROW)


def learn(
    engine: Engine,
    games: int,
    seed: int | None,
    threads: int | None,
    progress: Progress,
    stop: Stop,
) -> tables.Tables | None:
    whole_number("games", games, 1, MOST_GAMES)
    seed, tiles = fresh_seed() if seed is None else seed, engine.rules.tiles
    if (rows := outcomes(engine, games, seed, thread_count(threads), progress, stop)) is None:
        return None
    groups = [rows[rows[:, 1] == n + 1] for n in range(sum(tiles.counts) - RACK_SIZE)]
    heads = []
    for head in range(HEADS):
        weights, used = np.tile(_ROUGH, (len(groups), 1)), np.array([1, 1, head & 1, head >> 1])
        for _ in range(_STEPS):
            if stop():
                return None
            weights += _newton_step(weights, groups, used)
        heads.append(weights * used / _SCALES)
    facts = {"name": tiles.name, "tiles": identity(tiles), "games": games, "seed": seed}
    return tables.Tables(facts, {"weights": memoryview(np.array(heads, "<f4").tobytes())})


def _newton_step(weights: Floats, groups: list[NDArray[np.int32]], used: Floats) -> Floats:
    """Of logistic regression, in which each row of weights is tied to its neighbours."""
    from scipy import sparse
    from scipy.sparse.linalg import spsolve
    from scipy.special import expit

    slopes, curvatures = [], []
    for row, group in zip(weights, groups, strict=True):
        leaves = group[:, 2:4] / POINT
        features = np.column_stack([np.ones(len(group)), group[:, 0], leaves]) * used / _SCALES
        chance = expit(features @ row)
        slopes.append(features.T @ ((1 + np.sign(group[:, 4])) / 2 - chance) + _ROUGH - row)
        curvatures.append((features.T * chance * (1 - chance)) @ features + np.eye(FEATURES))
    count = len(groups)
    steps = sparse.eye_array(count - 1, count, k=1) - sparse.eye_array(count - 1, count)
    stiffness = sparse.diags_array(
        _STIFFNESS * np.maximum(np.arange(1.0, count) - RACK_SIZE, 1) ** 2
    )
    ties = sparse.kron(steps.T @ stiffness @ steps, np.eye(FEATURES))
    system = (sparse.block_diag([sparse.coo_array(x) for x in curvatures]) + ties).tocsc()
    step: Floats = spsolve(system, np.ravel(slopes) - ties @ weights.ravel())
    return step.reshape(-1, FEATURES)
