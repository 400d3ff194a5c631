"""Simulate with an author's own evaluator, which chooses the candidates and ends the rollouts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from kibitz.scrabble.engine.engine import backend_of
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.engine.turns.evaluator import (
    USUAL_CANDIDATES,
    Evaluator,
    evaluate,
    move_values,
)
from kibitz.scrabble.engine.turns.records import Records
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.simulation.rollouts import BAG, COLUMNS, PLIES, USUAL_TRUST
from kibitz.scrabble.simulation.wins import Floats

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.rollouts.rollouts import Rollouts


def favoured_moves(problem: Problem, count: int, evaluator: Evaluator) -> list[Move]:
    """An evaluator's favourites, among many more of the best by equity."""
    moves = problem.engine.moves(problem.position, max(count, USUAL_CANDIDATES))
    order = np.argsort(-move_values(problem, moves, evaluator), kind="stable")
    return [moves[x] for x in order[:count].tolist()]


class EvaluatorHorizon:
    """The evaluator is shown a rollout's last turn, as its own mover saw it.

    The turns travel with the results, so the evaluator is called only on the caller's thread, and
    with batches that do not depend on the clock.
    """

    batch = 1024
    trust = USUAL_TRUST

    def __init__(self, problem: Problem, evaluator: Evaluator) -> None:
        self._problem, self._evaluator = problem, evaluator
        self._records = Records(backend_of(problem.engine), problem.raw.board)

    def equip(self, kernel: "Rollouts", spaces: "Spaces") -> None:
        pass

    def prepare(self, kernel: "Rollouts", deals: int, candidates: int) -> NDArray[np.int64]:
        memory, writer = self._records.blank(deals, candidates)
        kernel.write_turns(writer)
        return memory

    def wins(self, results: NDArray[np.int64]) -> Floats:
        wins, going = np.zeros(results.shape[:-1]), results[..., BAG] >= 0
        if going.any():
            rows = results[going]
            movers = evaluate(self._evaluator, self._records.arrays(rows[:, COLUMNS:]))
            wins[going] = np.where(rows[:, PLIES] & 1, 1 - movers, movers)
        return wins

    def priors(self, moves: Sequence[Move]) -> Floats:
        return move_values(self._problem, moves, self._evaluator)
