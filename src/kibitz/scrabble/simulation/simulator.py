"""Run a race between candidates.

Threads roll out pieces of the deals, for whichever candidates were active when the piece began.
The race looks at them only after fixed numbers of deals, and a rollout does not depend on which
others are run. So the threads never wait for each other, and the result does not depend on them.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.tasks.executors import Stop
from kibitz.core.tasks.parallel import in_order
from kibitz.scrabble.simulation.race import Race
from kibitz.scrabble.simulation.rolling import Rolling

_PIECE = 0.005  # seconds
_LONGEST_WAIT = 2000  # deals
_Piece = tuple[NDArray[np.int64], NDArray[np.int64]]  # the candidates, and their results


class Policy(NamedTuple):
    sureness: float  # how many standard errors behind a candidate is beaten
    first_look: int  # these two in deals
    least: float  # before it ends because only one candidate is left
    keep: int = 1  # how many are never dropped
    pinned: int | None = None  # a candidate that is never dropped


class Simulator:
    def __init__(self, rolling: Rolling, plies: int, policy: Policy) -> None:
        self._rolling, self._plies, self._policy = rolling, plies, policy
        noise = rolling.noise() if rolling.bag else 0
        self.race = Race(rolling.static_wins(), rolling.equities, noise, policy.sureness)
        self._waiting: list[_Piece] = []
        self._seconds_each = _PIECE  # of a rollout, lately

    def run(self, deals: float, threads: int, stop: Stop, tell: Callable[[], None]) -> None:
        race, done, look = self.race, 0, self._policy.first_look
        deals = deals if self._rolling.bag else 1  # with no bag, there is only one deal
        if stop():
            return
        with closing(in_order(self._roll, self._pieces(deals), threads)) as pieces:
            for piece in pieces:
                self._waiting.append(piece)
                done += len(piece[1])
                while done >= look:
                    self._count(look - race.rollouts)
                    race.drop(self._policy.keep, self._policy.pinned)
                    if len(race.active) == 1 and look >= self._policy.least:
                        return
                    look += min(look // 4, _LONGEST_WAIT)
                tell()
                if stop():
                    break
        if done > race.rollouts:
            self._count(done - race.rollouts)

    def _pieces(self, deals: float) -> Iterator[range]:
        start = 0
        while start < deals:
            size = math.ceil(_PIECE / self._seconds_each / len(self.race.active))
            yield range(start, start := int(min(start + size, deals)))

    def _roll(self, deals: range) -> _Piece:
        active, began = self.race.active, time.perf_counter()
        results = self._rolling.run(deals, active, self._plies)
        seconds = (time.perf_counter() - began) / (len(deals) * len(active))
        self._seconds_each = max(seconds, self._seconds_each / 8)
        return active, results

    def _count(self, deals: int) -> None:
        active = self.race.active
        rows = np.concatenate([y[:, x.searchsorted(active)] for x, y in self._waiting])
        self._waiting = [(active, rows[deals:])]
        block = np.ascontiguousarray(rows[:deals])  # the layout decides how sums are rounded
        self.race.add(*self._rolling.values(block))
