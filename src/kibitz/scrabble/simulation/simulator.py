"""Run a race between candidates.

Threads roll out pieces of the deals, for whichever candidates were active when the piece began.
The race looks at them only after fixed numbers of deals, and a rollout does not depend on which
others are run. So the threads never wait for each other, and the result does not depend on them.
"""

import math
import time
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chances import Z95
from kibitz.core.tasks.parallel import in_order
from kibitz.core.tasks.task import Task
from kibitz.scrabble.simulation.budget import Budget
from kibitz.scrabble.simulation.race import Race, confidence
from kibitz.scrabble.simulation.results import SimulatedMove, Simulation
from kibitz.scrabble.simulation.rollouts import RolloutRunner

_PIECE = 0.005  # seconds
_SHORTEST_WAIT, _LONGEST_WAIT = 6, 2000  # deals
_Piece = tuple[NDArray[np.int64], NDArray[np.int64]]  # the candidates, and their results


class Policy(NamedTuple):
    sureness: float  # how many standard errors behind a candidate is beaten
    first_look: int  # these two in deals
    least: float  # before it ends because only one candidate is left
    keep: int = 1  # how many are never dropped
    pinned: int | None = None  # a candidate that is never dropped
    tolerance: float = 0  # see `Race.drop`


class Simulator:
    def __init__(self, runner: RolloutRunner, plies: int, policy: Policy) -> None:
        self._runner, self._plies, self._policy = runner, plies, policy
        noise = runner.noise() if runner.undealt else 0
        self.race = Race(
            runner.priors(), runner.equities, runner.horizon.trust, noise, policy.sureness
        )
        self._waiting: list[_Piece] = []
        self._seconds_each = _PIECE  # of a rollout, lately

    def run(self, budget: Budget, task: Task) -> None:
        race, done, look = self.race, 0, self._policy.first_look
        deals = budget.deals if self._runner.undealt else 1  # with no bag, there is only one deal
        tell = task.offering(self.report)
        stop = task.until(budget.is_spent).stop
        threads = task.threads
        if stop():
            return
        with closing(in_order(self._roll, self._pieces(deals), threads)) as pieces:
            for piece in pieces:
                self._waiting.append(piece)
                done += len(piece[1])
                while done >= (due := min(look, race.rollouts + self._deals_at_once())):
                    self._count(due - race.rollouts)
                    if due < look:
                        if stop():
                            return
                        continue
                    race.drop(self._policy.keep, self._policy.pinned, self._policy.tolerance)
                    if len(race.active) == 1 and look >= self._policy.least:
                        return
                    look += min(max(look // 4, _SHORTEST_WAIT), _LONGEST_WAIT)
                tell()
                if stop():
                    break
        if done > race.rollouts:
            self._count(done - race.rollouts)

    def report(self) -> Simulation:
        race, runner = self.race, self._runner
        standings, moves = race.standings(), []
        for each in standings:
            move = runner.candidates[each.candidate].move
            margin = Z95 * each.error if each.rollouts else 1
            win, low, high = (min(max(each.win + x, 0.0), 1.0) for x in (0, -margin, margin))
            beaten = each.rollouts < race.rollouts or race.is_beaten(each, standings[0])
            static = move.text, move.score, move.leave, move.equity
            moves.append(
                SimulatedMove(*static, each.equity, win, low, high, each.rollouts, beaten, None)
            )
        notes = list(runner.problem.notes)
        return Simulation(moves, confidence(standings), self._plies, runner.seed, notes)

    def _deals_at_once(self) -> int:
        return max(self._runner.horizon.batch // len(self.race.active), 1)

    def _pieces(self, deals: float) -> Iterator[range]:
        start = 0
        while start < deals:
            size = math.ceil(_PIECE / self._seconds_each / len(self.race.active))
            yield range(start, start := int(min(start + size, deals)))

    def _roll(self, deals: range) -> _Piece:
        active, began = self.race.active, time.perf_counter()
        results = self._runner.run(deals, active, self._plies)
        seconds = (time.perf_counter() - began) / (len(deals) * len(active))
        self._seconds_each = max(seconds, self._seconds_each / 8)
        return active, results

    def _count(self, deals: int) -> None:
        active = self.race.active
        rows = np.concatenate([y[:, x.searchsorted(active)] for x, y in self._waiting])
        self._waiting = [(active, rows[deals:])]
        block = np.ascontiguousarray(rows[:deals])  # the layout decides how sums are rounded
        self.race.add(*self._runner.values(block))
