"""What the players of a match share, and are given in `begin`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from kibitz.scrabble.engine.engine import Engine

if TYPE_CHECKING:
    from kibitz.scrabble.simulation.wins import WinModel


class Shared(Protocol):
    @property
    def wins(self) -> "WinModel": ...

    @property
    def engine_with(self) -> Callable[[Path | None, float], Engine]:
        """The game's engine, with a file of other leaves or its own, at some weight."""
