"""An author's own evaluator: show it a position's moves, and check what it answers."""

import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kibitz.core.errors import whole_number
from kibitz.scrabble.engine.engine import Engine, backend_of, table_of
from kibitz.scrabble.engine.problem import Problem, pose_playable
from kibitz.scrabble.engine.turns.records import Records, Turns
from kibitz.scrabble.errors import EvaluatorError
from kibitz.scrabble.position.move import Move, Playable, plays_of
from kibitz.scrabble.position.position import Position
from kibitz.scrabble.rules.tiles import joined

Evaluator = Callable[[Turns], ArrayLike]
"""Gives, for each turn of a batch, the chance that its mover wins after making that move."""

USUAL_CANDIDATES = 100
_GUESSES = 32  # at the tiles of a rack that is only partly known


@dataclass(frozen=True)
class RankedMove(Playable):
    move: str
    score: int
    leave: str
    static: float  # equity
    win: float  # by the evaluator


def rank(
    position: Position | str,
    engine: Engine | None = None,
    *,
    evaluator: Evaluator,
    candidates: int | None = USUAL_CANDIDATES,
) -> list[RankedMove]:
    """The best `candidates` by static equity, or with None every move, in the evaluator's order.

    Equity breaks ties. Raises `EvaluatorError` if the evaluator fails.
    """
    problem = pose_playable(position, engine)
    count = None if candidates is None else whole_number("candidates", candidates, 1)
    moves = problem.engine.moves(problem.position, count)
    wins = move_values(problem, moves, evaluator).tolist()
    ranked = [
        RankedMove(x.text, x.score, x.leave, x.equity, win)
        for x, win in zip(moves, wins, strict=True)
    ]
    return sorted(ranked, key=lambda x: -x.win)


def move_values(
    problem: Problem, moves: Sequence[Move], evaluator: Evaluator
) -> NDArray[np.float64]:
    """Self-play has only whole racks, so a rack's unknown tiles are drawn, several times over."""
    backend, known, draws = backend_of(problem.engine), problem.knowledge, [b""]
    if known.missing:
        pool, random = np.frombuffer(known.unseen, np.uint8), np.random.default_rng(0)
        draws = [random.permutation(pool)[: known.missing].tobytes() for _ in range(_GUESSES)]
    plays = plays_of(moves, problem.rules)
    records, written = Records(backend, problem.raw.board), []
    with backend.workspace() as workspace:
        for drawn in draws:
            memory, writer = records.blank(len(moves))
            rack = joined(known.rack, drawn)
            writer.write_moves(
                workspace.search, table_of(problem.engine), rack, plays, problem.spread
            )
            written.append(memory)
    values = evaluate(evaluator, records.arrays(np.concatenate(written)))
    means: NDArray[np.float64] = values.reshape(len(draws), -1).mean(axis=0)
    return means


def evaluate(evaluator: Evaluator, turns: Turns) -> NDArray[np.float64]:
    """A chance for each turn. Raises `EvaluatorError` for any other answer, and for a failure."""
    if not callable(evaluator):
        raise EvaluatorError(f"an evaluator is a function, not {type(evaluator).__name__}")
    name = f"the evaluator {getattr(evaluator, '__name__', type(evaluator).__name__)}"
    count = len(turns["spread"])
    try:
        answer = evaluator(turns)
    except Exception as error:
        raise EvaluatorError(f"{name} raised {_described(error)}") from error
    try:
        values = np.asarray(answer)
    except Exception as error:
        raise EvaluatorError(f"{name} returned what is not an array: {error}") from error
    if values.dtype.kind not in "biuf":
        kind = f"an array of {values.dtype}" if values.ndim else type(answer).__name__
        raise EvaluatorError(f"{name} must return an array of numbers, not {kind}")
    if values.shape != (count,):
        raise EvaluatorError(
            f"{name} returned the shape {values.shape}; it must be ({count},), a value for each "
            "turn of the batch"
        )
    if len(wrong := np.flatnonzero(~((values >= 0) & (values <= 1)))):
        value = "NaN" if np.isnan(values[wrong[0]]) else values[wrong[0]]
        raise EvaluatorError(
            f"{name} returned {value} in row {wrong[0]} of {count}; each value must be a chance "
            "of winning, from 0 to 1"
        )
    return values.astype(np.float64)


def _described(error: Exception) -> str:
    """With the line of the evaluator itself at which it arose."""
    frames = traceback.extract_tb(error.__traceback__)[1:2]
    place = "".join(f" ({Path(x.filename).name}, line {x.lineno})" for x in frames)
    return f"{type(error).__name__}: {error}{place}"
