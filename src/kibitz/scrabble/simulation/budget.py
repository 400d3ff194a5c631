"""How much work a search may do."""

import math
from itertools import count
from time import monotonic
from typing import NamedTuple

from kibitz.core.errors import duration, whole_number
from kibitz.core.tasks.task import Task

USUAL_ROLLOUTS, MOST_ROLLOUTS = 5000, 10**12
_DEALS_A_SECOND, _POLLS_A_DEAL = 10_000, 1
_SOLVERS_MARGIN = 0.008  # seconds, to put an answer in order


class Budget(NamedTuple):
    deadline: float
    deals: float  # for each candidate

    @property
    def seconds(self) -> float:
        """A number of deals counts as the time that they roughly take."""
        return max(min(self.deadline - monotonic(), self.deals / _DEALS_A_SECOND), 0)

    def is_spent(self) -> bool:
        return monotonic() > self.deadline

    def share(self, part: float) -> "Budget":
        """Of what is left."""
        now = monotonic()
        return Budget(now + part * (self.deadline - now), part * self.deals)

    def for_a_solver(self, task: Task) -> tuple[float, Task]:
        """Its time and its task. A solver's work is counted by how often it asks to go on."""
        seconds, polls = min(max(self.deadline - monotonic() - _SOLVERS_MARGIN, 1e-6), 1e8), count()
        return seconds, task.until(lambda: next(polls) > _POLLS_A_DEAL * self.deals)


def budget_for(time: float | None, rollouts: int | None) -> Budget:
    """From now."""
    deadline = math.inf if time is None else monotonic() + duration("the time", time)
    return Budget(deadline, deals_for(rollouts, time))


def deals_for(rollouts: int | None, time: float | None) -> float:
    if rollouts is None:
        return USUAL_ROLLOUTS if time is None else math.inf
    return whole_number("rollouts", rollouts, 1, MOST_ROLLOUTS)
