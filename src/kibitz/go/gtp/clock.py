"""How long to think, from what a controller says of the time."""

from dataclasses import dataclass, field

from kibitz.go.board import Board

_LAG = 0.3  # seconds that a move may spend on its way
_SHORTEST = 0.01
_FEWEST_MOVES_LEFT = 15


def _less_lag(seconds: float) -> float:
    return max(_SHORTEST, seconds - _LAG, seconds / 2)


@dataclass
class Clock:
    """One player's: `main` seconds, then `stones` moves in each `period`."""

    main: float
    period: float = 0
    stones: int = 0
    _left: float = field(init=False)
    _stones_left: int = field(init=False, default=0)  # none, in main time

    def __post_init__(self) -> None:
        self._left = self.main
        self._overflow()

    def set(self, seconds: float, stones: int) -> None:
        self._left, self._stones_left = seconds, stones

    def spend(self, seconds: float) -> None:
        self._left -= seconds
        if self._stones_left == 1:
            self.set(self.period, self.stones)
        elif self._stones_left:
            self._stones_left -= 1
        else:
            self._overflow()

    def _overflow(self) -> None:
        if self._left <= 0 and self.stones:
            self.set(self.period + self._left, self.stones)

    def allowance(self, board: Board) -> float:
        """The most for one move. A search that settles early leaves the rest for later."""
        if self._left < 0:
            return _SHORTEST
        if self._stones_left:
            return _less_lag(self._left / self._stones_left)
        empty = board.size**2 - len(board.stones("black")) - len(board.stones("white"))
        moves = max(_FEWEST_MOVES_LEFT, empty / 4)
        overtime = self.period / self.stones if self.stones else 0
        return _less_lag(self._left / moves + overtime)
