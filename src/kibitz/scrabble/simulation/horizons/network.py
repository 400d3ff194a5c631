"""Simulate with the value network, which chooses the candidates and ends the rollouts."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from kibitz.scrabble.engine.appraisal import (
    Appraisal,
    appraise,
    appraising,
    network_kernel,
    records_in,
)
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.engine.network import Network
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.position.move import Move, Moves, play_of
from kibitz.scrabble.simulation.rollouts import COLUMNS, with_reserve
from kibitz.scrabble.simulation.wins import Floats

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.rollouts.rollouts import Rollouts

WIN, SPREAD = range(2)  # columns of a forecast, as in kernels/rollouts/rollouts.py
_LOOKED_AT, _LOOKED_AT_LATE, _LATE = 80, 200, 14  # moves at least; and tiles in the bag


def network_moves(problem: Problem, count: int, network: Network) -> list[Move]:
    """The best quarter by static equity, and then the network's choice among many more."""
    least = _LOOKED_AT_LATE if problem.knowledge.bag <= _LATE else _LOOKED_AT
    records = records_in(problem.engine.moves(problem.position, max(least, 2 * count)))
    with appraising(problem.engine, network, problem.position) as appraiser:
        worth = _chances(appraise(appraiser, records))
    worth[: -(-count // 4)] = np.inf
    chosen = np.sort(np.argsort(-worth, kind="stable")[:count])
    return list(Moves(records[chosen].tobytes(), None, problem.raw, problem.rules))


class NetworkHorizon:
    batch = sys.maxsize
    trust = 28

    def __init__(self, problem: Problem, network: Network) -> None:
        self._problem, self._network = problem, network

    def equip(self, kernel: "Rollouts", spaces: "Spaces") -> None:
        kernel.use_network(network_kernel(self._problem.engine, self._network, spaces))

    def prepare(self, kernel: "Rollouts", deals: int, candidates: int) -> NDArray[np.int64]:
        forecasts = np.zeros((deals, candidates, SPREAD + 1), np.int64)
        kernel.write_forecasts(forecasts.data.cast("B").cast("d"))
        return forecasts

    def wins(self, results: NDArray[np.int64]) -> Floats:
        return results[..., COLUMNS + WIN].view(np.float64)

    def priors(self, moves: Sequence[Move]) -> Floats | None:
        problem = self._problem
        rows = [(*play_of(x, problem.rules), round(x.equity * POINT)) for x in moves]
        with appraising(problem.engine, self._network, problem.position) as appraiser:
            return _chances(appraise(appraiser, np.array(rows, np.int64)))


def _chances(appraisal: Appraisal) -> Floats:
    return with_reserve(appraisal.win, appraisal.spread)
