"""Players that look no further than their own move."""

from pathlib import Path
from typing import Literal

from kibitz.core.errors import InputError
from kibitz.scrabble.game.view import View
from kibitz.scrabble.players.shared import Shared
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import Position

_HEAVIEST = 100


class Static:
    """Makes the move of best equity: its score, and the value of the tiles kept."""

    by: Literal["equity", "score"] = "equity"

    def __init__(self, leaves: Path | None = None, leave_weight: float = 1.0) -> None:
        if not abs(leave_weight) <= _HEAVIEST:
            raise InputError(
                f"leave_weight is from -{_HEAVIEST} to {_HEAVIEST}, not {leave_weight}"
            )
        self._leaves, self._weight = leaves, leave_weight

    def begin(self, contest: Shared, source: object) -> None:
        self.engine = contest.engine_with(self._leaves, self._weight)

    def choose(self, view: View) -> Move | str:
        if any(word not in self.engine.lexicon for word in view.challengeable):
            return "challenge"
        return self._best(view.position)

    def _best(self, position: Position) -> Move:
        return self.engine.moves(position, 1, by=self.by)[0]


class Greedy(Static):
    """Makes the move of best score. Equity breaks ties."""

    by = "score"

    def __init__(self) -> None:
        super().__init__()


class Quick(Static):
    """Makes the move that the value network likes best, and looks a little way into an endgame."""

    def __init__(self, weights: Path | None = None) -> None:
        from kibitz.scrabble.engine.network import Network

        super().__init__()
        self._given = None if weights is None else Network(weights)

    def begin(self, contest: Shared, source: object) -> None:
        from kibitz.scrabble.engine.network import fitted

        super().begin(contest, source)
        self.network = fitted(self._given, self.engine.rules) if self._given else contest.network

    def _best(self, position: Position) -> Move:
        from kibitz.scrabble.engine.appraisal import quick_move

        return quick_move(self.engine, self.network, position)
