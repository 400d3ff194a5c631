"""The best guesses for one set of answers: estimated at first, and then proved."""

import threading
from collections.abc import Callable, Iterable
from typing import NamedTuple

from kibitz.core.tasks.executors import Stop
from kibitz.core.tasks.parallel import in_order
from kibitz.core.tasks.task import Task
from kibitz.wordle.solver.searcher import EXACT, NO_WAY, Node, Searcher
from kibitz.wordle.solver.table import checked


class RootGuess(NamedTuple):
    total: int  # of a real strategy
    guess: int
    width: int  # of the search that found that; `EXACT` if this guess can do no better


class RootSearch:
    """Of equal totals, the guess that is lower by `preference` is the better. By default that is
    one that may be the answer."""

    def __init__(
        self,
        searcher: Searcher,
        node: Node,
        stop: Stop,
        preference: Callable[[int], int] | None = None,
    ) -> None:
        self._searcher, self._node, answers = searcher, node, set(node.answers)
        self._preference = preference or (lambda guess: 0 if guess in answers else 1)
        with searcher.at(node, stop) as search:
            self.bounds: dict[int, int] = dict(checked(search.ranking(NO_WAY)))  # likeliest first
        self.found: dict[int, RootGuess] = {}
        self.estimates = 0  # how many rounds of them are done
        self._lock = threading.Lock()

    def best(self, count: int) -> list[RootGuess]:
        found = list(self.found.values())
        return sorted(found, key=lambda x: (x.total, self._preference(x.guess), x.guess))[:count]

    def open_guesses(self, count: int) -> list[int]:
        """Those that are not yet known to be among the best few, or outside them."""
        limit = self._limit(count)
        unproved = [
            x.guess for x in self.best(len(self.found)) if x.width != EXACT and x.total <= limit
        ]
        return list(
            dict.fromkeys(
                unproved
                + [x for x, bound in self.bounds.items() if bound < limit and self._is_open(x)]
            )
        )

    def estimate(self, count: int, tried: int, width: int, task: Task) -> None:
        """Look at the likeliest few."""
        guesses = [x.guess for x in self.best(tried)] + list(self.bounds)[:tried]
        self._search(list(dict.fromkeys(guesses))[:tried], count, width, task)
        self.estimates += 1

    def prove(self, count: int, task: Task, tell: Callable[[], object] = bool) -> None:
        self._search(self.open_guesses(count), count, EXACT, task, tell)

    def break_ties(self, count: int, stop: Stop) -> None:
        """A proof passes over guesses that can only equal the best few. Try the preferred ones."""
        if len(self.found) < count:
            return
        last = self.best(count)[-1]
        tied = [x for x, bound in self.bounds.items() if bound <= last.total and self._is_open(x)]
        with self._searcher.at(self._node, stop) as search:
            for guess in sorted(tied, key=self._preference):
                if self._preference(guess) >= self._preference(last.guess):
                    break
                cost = checked(search.cost_of(guess, last.total + 1, EXACT))
                if cost <= last.total:
                    self._learn(guess, cost, True, EXACT)
                    last = self.best(count)[-1]

    def _learn(self, guess: int, cost: int, reached: bool, width: int) -> bool:
        """Whether a total has changed. An exact cost that is not `reached` is a lower bound."""
        if width == EXACT:
            self.bounds[guess] = max(self.bounds[guess], cost)
        if reached or (guess in self.found and self.bounds[guess] >= self.found[guess].total):
            self.found[guess] = (
                RootGuess(cost, guess, width)
                if reached
                else self.found[guess]._replace(width=EXACT)
            )
        return reached

    def _is_open(self, guess: int) -> bool:
        return guess not in self.found or self.found[guess].width != EXACT

    def _limit(self, count: int) -> int:
        best = self.best(count)
        return best[-1].total if len(best) == count else NO_WAY

    def _search(
        self,
        guesses: Iterable[int],
        count: int,
        width: int,
        task: Task,
        tell: Callable[[], object] = bool,
    ) -> None:
        waiting, limit, failed = iter(guesses), self._limit(count), threading.Event()

        def work(_: int) -> None:
            nonlocal limit
            with self._searcher.at(self._node, lambda: failed.is_set() or task.stop()) as search:
                for guess in waiting:
                    known = self.found.get(guess)
                    asked = min(known.total, limit + 1) if known else limit
                    cost = self.bounds[guess]
                    if cost < asked and self._is_open(guess):
                        cost = checked(search.cost_of(guess, asked, width))
                    with self._lock:
                        if self._learn(guess, min(cost, asked), cost < asked, width):
                            limit = self._limit(count)
                        tell()

        for _ in in_order(work, range(task.threads), task.threads, failed.set):
            pass
