"""The cost of a move in an endgame, between bounds that are proved.

To prove which side of the line it lies on takes far less work than to prove the values.
"""

from contextlib import suppress
from dataclasses import replace

from kibitz.core.chances import share_of
from kibitz.core.tasks.executors import Stopped
from kibitz.scrabble.reviews.judging.findings import ENDGAME_LINE
from kibitz.scrabble.reviews.results import Interval
from kibitz.scrabble.solver.prover import UNBOUNDED, Prover
from kibitz.scrabble.solver.results import EndgameMove
from kibitz.scrabble.solver.states import WorldState

_MARGINS = 32, 8, 0  # points beyond an estimate: the farther a bound, the cheaper its proof


class ProvedCost:
    """Of `mine`. The `rival` sets the least that it can be. The `high` of the solver's `top` move
    bounds every move, and so sets the most."""

    def __init__(
        self,
        prover: Prover,
        state: WorldState,
        spread: int,
        mine: EndgameMove,
        rival: EndgameMove,
        top: EndgameMove,
    ) -> None:
        self._prover, self._state, self._spread = prover, state, spread
        self.mine, self.rival, self._ceiling = mine, rival, _high(top)
        self._banned = []
        if top.move != rival.move:  # it was challenged off, so its bound is of no use
            self._banned, self._ceiling = [prover.maker.read(top.move, top.score)], UNBOUNDED

    @property
    def points(self) -> Interval | None:
        """None if no upper bound is proved."""
        least, most = self._gaps()
        return (least, most) if most < UNBOUNDED // 2 else None

    @property
    def wins(self) -> Interval:
        least, most = (self._result(x) - self._result(y) for x, y in self._extremes())
        return max(least, 0), max(most, 0)

    @property
    def is_over(self) -> bool:
        return self._gaps()[0] >= ENDGAME_LINE or self.wins[0] > 0

    @property
    def is_under(self) -> bool:
        return self._gaps()[1] < ENDGAME_LINE and not self.wins[1]

    def settle(self) -> None:
        """Try to prove what the estimates suggest, until the prover's work is spent."""
        with suppress(Stopped):
            if not (self.is_over or self.is_under) and self.rival.value >= self._line():
                spare = (self.rival.value - self._line()) // 2
                self.rival = self._tested(self.rival, self.rival.value - spare)
                excused = range(self.mine.value, _low(self.rival) + 1)
                if goal := [x for x in excused if self._line(x) > _low(self.rival)][:1]:
                    self.mine = self._tested(self.mine, goal[0])
            if not (self.is_over or self.is_under):
                self.mine = self._tested(self.mine, self.mine.value)
                self._look_for(self._line())
            if self.is_over and not self.points:
                for margin in _MARGINS:
                    self.mine = self._tested(self.mine, self.mine.value - margin)
                    self._look_for(self.rival.value + margin + 1)

    def _line(self, gain: int | None = None) -> int:
        """The least that another move must gain, to make a mistake of this gain, or of mine."""
        gain = self.mine.value if gain is None else gain
        nearer = range(gain + 1, gain + ENDGAME_LINE)
        return next((x for x in nearer if self._result(x) > self._result(gain)), nearer.stop)

    def _look_for(self, goal: int) -> None:
        """Find a move that gains so much, or prove that there is none."""
        if goal > self._ceiling:
            return
        value, play = self._prover.test(self._state, goal, banned=self._banned)
        if value < goal:
            self._ceiling = value
            self.rival = replace(self.rival, value=min(self.rival.value, value))
            return
        text = self._prover.maker.text(self._state.board, play)
        found = EndgameMove(text, play.score, value, False, value, None)
        if text == self.mine.move:
            self.mine = found
        self.rival = found
        self.mine = self._tested(self.mine, self.mine.value + 1)

    def _tested(self, move: EndgameMove, goal: int) -> EndgameMove:
        """With the proof that it gains so much, or that it does not."""
        if not _low(move) < goal <= _high(move):
            return move
        maker = self._prover.maker
        gain, following = maker.after(self._state, maker.read(move.move, move.score))
        if following:
            gain -= self._prover.test(following, gain - goal + 1)[0]
        if gain >= goal:
            return replace(move, low=gain, value=max(move.value, gain))
        return replace(move, high=gain, value=min(move.value, gain))

    def _extremes(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """The best move's gain and mine: where they are nearest, and where farthest apart."""
        return (_low(self.rival), _high(self.mine)), (self._ceiling, _low(self.mine))

    def _gaps(self) -> tuple[int, int]:
        least, most = (max(x - y, 0) for x, y in self._extremes())
        return least, most

    def _result(self, gain: int) -> float:
        return share_of(self._spread + gain)


def _low(move: EndgameMove) -> int:
    return -UNBOUNDED if move.low is None else move.low


def _high(move: EndgameMove) -> int:
    return UNBOUNDED if move.high is None else move.high
