"""How much work a cluster's worker is given at once.

Each batch costs the scheduler and the client a few milliseconds, so long ones feed more workers.
But a stop or an SPRT's verdict throws away those that are under way. So batches grow with the time
that the workers have spent, and shrink again so that all finish together.
"""

import math

SHORTEST, LONGEST = 0.25, 15  # seconds
AHEAD = 4  # batches that are sent for each thread
_SHARE = 0.5  # of the time so far; with the wait behind the others, it comes to a fifth
_GROWTH = 4  # at most, over a batch that has been timed


class BatchSizes:
    """For one command, which may run many jobs in turn."""

    def __init__(self) -> None:
        self._spent = 0.0  # seconds, by each thread
        self.begin(range(0))

    def begin(self, numbers: range) -> None:
        self.rest, self._rate, self._most = numbers, 0.0, 1

    def take(self, threads: int) -> range:
        wanted = min(self._rate * min(_SHARE * self._spent, LONGEST), len(self.rest) / 2 / threads)
        size = min(math.ceil(max(wanted, self._rate * SHORTEST, 1)), self._most)
        batch, self.rest = self.rest[:size], self.rest[size:]
        return batch

    def timed(self, batch: range, seconds: float, threads: int) -> None:
        self._spent += seconds / threads
        self._rate, self._most = len(batch) / max(seconds, 1e-6), _GROWTH * len(batch)
