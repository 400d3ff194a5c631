"""The board-aware evaluation: its weights, and the moves that they rank."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import FileFormatError
from kibitz.core.io import files, tables
from kibitz.scrabble.engine.engine import Engine, backend_of, engine_and_position, table_of
from kibitz.scrabble.engine.listing import task_for
from kibitz.scrabble.position.move import Moves
from kibitz.scrabble.position.position import Position, raw_of
from kibitz.scrabble.position.referee import unseen_tiles

FORMAT = tables.Format("evaluation", 1)
MOST_RANKED, INPUTS, HIDDEN = 16, 92, 32  # as in kernels/evaluation/evaluator.py
_SHIPPED = Path(__file__).parent / "data" / "enable.evaluation"
_LARGEST_WEIGHT = 1e6
_FARTHEST = 10**6  # a lead beyond this is taken as this


def load_weights(path: files.PathLike | None = None) -> "memoryview[float]":
    """By default, those that ship. They name no letter, so any tile set may use them."""
    path = _SHIPPED if path is None else path
    content = tables.parse(FORMAT, files.read_bytes(path, files.MEGABYTE, "weights"), str(path))
    return weights_in(content, str(path))


def weights_in(content: tables.Tables, name: str) -> "memoryview[float]":
    data = content.arrays.get("weights", b"")
    sound = len(data) == 4 * (INPUTS + 2) * HIDDEN
    if not (sound and np.all(abs(weights := np.frombuffer(data, "<f4")) < _LARGEST_WEIGHT)):
        raise FileFormatError(f"{name}: the evaluation is damaged")
    return weights.astype(float).data.cast("B").cast("d")


def evaluated(engine: Engine, position: Position, weights: "memoryview[float]") -> Moves:
    """The likely moves, best first. Each one's `equity` is its evaluation."""
    engine, position = engine_and_position(engine, position)
    backend = backend_of(engine)
    with backend.workspace() as workspace:
        evaluator = backend.kernels.Evaluator(workspace.search, table_of(engine), weights)
        [(_, records)] = evaluator.answer(*_question(position))
    return Moves(records, None, raw_of(position), position.rules)


def inputs_for(engine: Engine, position: Position) -> NDArray[np.float64]:
    """A row for each of those moves, in the order of their equity."""
    backend, unused = backend_of(engine), memoryview(bytearray(8)).cast("d")
    with backend.workspace() as workspace:
        evaluator = backend.kernels.Evaluator(workspace.search, table_of(engine), unused)
        return np.frombuffer(b"".join(evaluator.describe(*_question(position)))).reshape(-1, INPUTS)


def _question(position: Position) -> tuple[bytes, bytes, float]:
    lead = min(max(position.scores[0] - position.scores[1], -_FARTHEST), _FARTHEST)
    return task_for(position), unseen_tiles(raw_of(position), position.rules), lead
