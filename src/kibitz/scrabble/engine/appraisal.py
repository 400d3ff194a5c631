"""Ask the value network about a position's moves."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.scrabble.engine.backend import Workspace
from kibitz.scrabble.engine.engine import Engine, backend_of, engine_and_position, table_of
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.engine.listing import task_for
from kibitz.scrabble.engine.network import INPUTS, Network, Singles, weights_of
from kibitz.scrabble.position.move import Move, Moves, move_of, records_of
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.position.position import Position, raw_of
from kibitz.scrabble.position.referee import unseen_tiles

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.evaluation.appraiser import Appraiser
    from kibitz.scrabble.kernels.evaluation.network import ValueNetwork

Records = NDArray[np.int64]
"""A row for each move: its packed play, its score, and its equity in thousandths of a point."""
_Floats = NDArray[np.float64]
_FARTHEST = 10**6  # a lead beyond this is taken as this


class Appraisal(NamedTuple):
    """By move, from the mover's side."""

    win: _Floats
    spread: _Floats  # at the end of the game
    standing: _Floats  # the lead after the move, with the leaves' values
    bag: _Floats  # after the move
    inputs: Singles


def network_kernel(engine: Engine, network: Network, spaces: "Spaces") -> "ValueNetwork":
    kernels = backend_of(engine).kernels
    afterstate = kernels.Afterstate(spaces, table_of(engine), backend_of(engine).letter_odds)
    kernel: ValueNetwork = kernels.ValueNetwork(afterstate, *weights_of(network))
    return kernel


def appraiser_kernel(engine: Engine, network: Network, workspace: Workspace) -> "Appraiser":
    kernels, kernel = backend_of(engine).kernels, network_kernel(engine, network, workspace.spaces)
    appraiser: Appraiser = kernels.Appraiser(
        workspace.search, workspace.finisher, table_of(engine), kernel
    )
    return appraiser


@contextmanager
def appraising(engine: Engine, network: Network, position: Position) -> Iterator["Appraiser"]:
    engine, position = engine_and_position(engine, position)
    with backend_of(engine).workspace() as workspace:
        appraiser = appraiser_kernel(engine, network, workspace)
        show(appraiser, position)
        yield appraiser


def show(appraiser: "Appraiser", position: Position) -> None:
    unseen = unseen_tiles(raw_of(position), position.rules)
    appraiser.take(task_for(position), unseen, bounded(position.scores[0] - position.scores[1]))


def reveal(appraiser: "Appraiser", engine: Engine, their_leave: bytes) -> None:
    """The leave must be among the unseen tiles of the position that was shown."""
    appraiser.reveal(their_leave, table_of(engine).value(their_leave) / POINT)


def records_in(moves: Moves) -> Records:
    return np.frombuffer(records_of(moves), np.int64).reshape(len(moves), -1)


def appraise(appraiser: "Appraiser", moves: Records) -> Appraisal:
    """Legal moves of the position that it was shown, which must have a tile to draw."""
    out, inputs = np.empty((len(moves), 4)), np.empty((len(moves), INPUTS), np.float32)
    appraiser.appraise(
        moves.ravel().data.cast("B").cast("q"),
        out.ravel().data.cast("B").cast("d"),
        inputs.ravel().data.cast("B").cast("f"),
    )
    win, spread, standing, bag = out.T
    return Appraisal(win, spread, standing, bag, inputs)


def quick_move(engine: Engine, network: Network, position: Position) -> Move:
    """The quick bot's. Its `equity` is only its score."""
    engine, position = engine_and_position(engine, position)
    with appraising(engine, network, position) as appraiser:
        play = Play(*appraiser.best(raw_of(position).zeros))
    return move_of(play, play.score, raw_of(position), position.rules)


def bounded(lead: int) -> int:
    return min(max(lead, -_FARTHEST), _FARTHEST)
