"""Time that leaves out any while for which this process was suspended, as by Ctrl-Z."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_TICK = 0.1  # seconds
_LONGEST_GAP = 0.5


class Stopwatch:
    """It must be read several times a second: a longer gap counts only for the CPU time used."""

    def __init__(self) -> None:
        self._seconds, self._wall, self._cpu = 0.0, time.perf_counter(), time.process_time()
        self._lock = threading.Lock()

    def read(self) -> float:
        with self._lock:
            wall, cpu = time.perf_counter(), time.process_time()
            gap = wall - self._wall
            self._seconds += gap if gap < _LONGEST_GAP else min(gap, cpu - self._cpu)
            self._wall, self._cpu = wall, cpu
            return self._seconds


@contextmanager
def running_stopwatch() -> Iterator[Stopwatch]:
    """One that a thread keeps reading, for a user that may be busy for long."""
    stopwatch, ended = Stopwatch(), threading.Event()

    def tick() -> None:
        while not ended.wait(_TICK):
            stopwatch.read()

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield stopwatch
    finally:
        ended.set()
        ticker.join()
