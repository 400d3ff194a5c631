"""From the records that kernels/rollouts/turn_writer.py writes to named arrays."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kibitz.scrabble.engine.backend import Backend
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.words.alphabet import BLANKED

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.rollouts.turn_writer import TurnWriter

Turns = dict[str, NDArray[Any]]
"""Arrays by name, with a row for each turn, as docs/bot-authors/self-play.md describes."""


class Records:
    """Of turns that follow from one board. Each takes `words` of 64 bits, so that it can travel
    beside a rollout's result."""

    def __init__(self, backend: Backend, board: bytes | None = None) -> None:
        layout, counts = backend.rules.layout, backend.rules.tiles.counts
        board = board or bytes(layout.rows * layout.columns)
        laid = [0 if tile & BLANKED else tile for tile in board if tile]
        self._backend = backend
        self._start = bytes(count - laid.count(tile) for tile, count in enumerate(counts)) + board
        self._record = np.dtype(
            [
                ("spread", np.int32),
                ("score", np.int32),
                ("leave_value", np.int32),
                ("move", np.int8, (RACK_SIZE, 3)),
                ("rack", np.int8, (len(counts),)),
                ("leave", np.int8, (len(counts),)),
                ("unseen", np.uint8, (len(counts),)),
                ("board", np.int8, (layout.rows, layout.columns)),
            ]
        )
        self.words = -(-self._record.itemsize // 8)

    def blank(self, *shape: int) -> tuple[NDArray[np.int64], "TurnWriter"]:
        """Room for so many records, and a writer that fills it."""
        memory, backend = np.zeros((*shape, self.words), np.int64), self._backend
        whole = memory.data.cast("B")
        writer = backend.kernels.TurnWriter(backend.config, self._start, whole, 8 * self.words)
        return memory, writer

    def arrays(self, records: NDArray[np.int64]) -> Turns:
        """New arrays, from a record in each row. None is unsigned, so none wraps below 0."""
        fields = records.view(np.uint8)[:, : self._record.itemsize].view(self._record)[:, 0]
        turns = {name: fields[name].copy() for name in reversed(self._record.names or ())}
        return turns | {
            "unseen": turns["unseen"].astype(np.int16),
            "leave_value": (turns["leave_value"] / POINT).astype(np.float32),
        }
