"""What the players of a match share, and are given in `begin`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from kibitz.scrabble.engine.engine import Engine

if TYPE_CHECKING:
    from kibitz.scrabble.engine.network import Network
    from kibitz.scrabble.simulation.valuation import Valuation


class Shared(Protocol):
    @property
    def engine(self) -> Engine: ...

    @property
    def network(self) -> "Network": ...

    @property
    def valuation(self) -> "Valuation": ...

    @property
    def engine_with(self) -> Callable[[Path | None, float], Engine]:
        """The game's engine, with a file of other leaves or its own, at some weight."""
