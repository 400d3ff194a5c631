"""Simulate with an author's own evaluator, which chooses the candidates and ends the rollouts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import InputError
from kibitz.core.io.files import PathLike
from kibitz.scrabble.engine.engine import Engine, backend_of
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.engine.turns.evaluator import (
    USUAL_CANDIDATES,
    Evaluator,
    evaluate,
    move_values,
)
from kibitz.scrabble.engine.turns.records import Records
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.simulation.rollouts import BAG, COLUMNS, PLIES, Horizon, likely_moves
from kibitz.scrabble.simulation.wins import Floats, WinModel, model_for

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.rollouts.rollouts import Rollouts


def favoured_moves(problem: Problem, count: int, evaluator: Evaluator | None) -> list[Move]:
    """`likely_moves`; or an evaluator's favourites among many more of them."""
    if evaluator is None:
        return likely_moves(problem, count)
    moves = likely_moves(problem, max(count, USUAL_CANDIDATES))
    order = np.argsort(-move_values(problem, moves, evaluator), kind="stable")
    ending = problem.raw.zeros + 1 == problem.rules.scoreless_limit
    passes = [moves[x] for x in order[count:] if ending and moves[x].kind == "pass"]
    return [moves[x] for x in order[:count]] + passes


def model_beside(
    evaluator: Evaluator | None, engine: Engine, given: WinModel | PathLike | None
) -> tuple[WinModel, list[str]]:
    """`model_for`. Beside an evaluator, a model only guesses how noisy a rollout is."""
    if evaluator is None:
        return model_for(engine, given)
    if given is not None:
        raise InputError("a model and an evaluator both end rollouts; give only one of them")
    return WinModel(), []


def horizon_of(evaluator: Evaluator | None, problem: Problem) -> Horizon | None:
    return None if evaluator is None else EvaluatorHorizon(problem, evaluator)


class EvaluatorHorizon:
    """The evaluator is shown a rollout's last turn, as its own mover saw it.

    The turns travel with the results, so the evaluator is called only on the caller's thread, and
    with batches that do not depend on the clock.
    """

    batch = 1024

    def __init__(self, problem: Problem, evaluator: Evaluator) -> None:
        self._problem, self._evaluator = problem, evaluator
        self._records = Records(backend_of(problem.engine), problem.raw.board)

    def prepare(self, kernel: "Rollouts", deals: int, candidates: int) -> NDArray[np.int64]:
        memory, writer = self._records.blank(deals, candidates)
        kernel.write_turns(writer, self._problem.spread)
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
