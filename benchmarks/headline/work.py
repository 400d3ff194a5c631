"""A row of the table: one piece of work, which Kibitz and a peer take turns to do."""

import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple

from benchmarks.harness import ratios

Timer = Callable[[], float]  # does the work, and gives the CPU seconds that it took
HEADING = "| Work | Kibitz, a second | Peer | Peer, a second | Ratio |\n|---|---|---|---|---|"


class Work(NamedTuple):
    name: str
    units: int  # of games, positions or whatever the name says
    ours: Timer
    peer: str
    theirs: Timer | None  # None without the peer

    def row(self, rounds: int) -> str:
        if not self.theirs:
            return f"| {self.name} | {self._rate([self.ours() for _ in range(rounds)])} | | | |"
        theirs, ours = list[float](), list[float]()
        for _ in range(rounds):
            theirs.append(self.theirs())
            ours.append(self.ours())
        cells = self.name, self._rate(ours), self.peer, self._rate(theirs), ratios(theirs, ours)
        return f"| {' | '.join(cells)} |"

    def _rate(self, times: list[float]) -> str:
        """To three figures, since the fourth is noise."""
        return f"{float(f'{self.units / median(times):.3g}'):,.10g}"


def timed(call: Callable[[], object]) -> Timer:
    def timer() -> float:
        began = time.process_time()
        call()
        return time.process_time() - began

    return timer


def less(whole: Timer | None, part: Timer | None) -> Timer | None:
    return (lambda: whole() - part()) if whole and part else None
