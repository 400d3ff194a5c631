"""The best opener, or the best play after a given one."""

import math
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import count
from time import monotonic

from kibitz.core.errors import InputError, duration, quoted, whole_number
from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.parallel import in_order, thread_count
from kibitz.core.tasks.progress import Progress, silent
from kibitz.core.tasks.task import Task
from kibitz.wordle.clues import plain_word
from kibitz.wordle.game import MOST_TRIES, USUAL_TRIES
from kibitz.wordle.lists import WordLists, checked_lists
from kibitz.wordle.solver import strategies
from kibitz.wordle.solver.checkpoint import Checkpoint
from kibitz.wordle.solver.root import RootSearch
from kibitz.wordle.solver.searcher import EXACT, NO_WAY, USUAL_MEMORY, Node, Searcher

_LARGE = 300  # answers: the guesses for such a set are shared among the threads
_PATIENCE = 2  # seconds
_ESTIMATES = ((1, 1), (8, 1), (60, 1), (20, 4), (8, 12))  # how many guesses, and at what width
_Totals = dict[str, tuple[int, int]]  # by the opener's colours: a total, and its search's width


@dataclass(frozen=True)
class Solution:
    """`total` is that of a real strategy; unless it is `proved`, there may be a better one. It is
    None if none was found, and then `proved` says that there is none."""

    opener: str | None
    total: int | None
    mean: float | None
    proved: bool
    answers: int
    settled: int  # how many of the openers, or of a given one's groups, are proved or ruled out
    of: int
    strategy: dict[str, list[str]] | None  # if it was asked for: each answer's guesses
    notes: list[str]  # which name the lists that it is about


def solve(
    lists: WordLists | None = None,
    opener: str | None = None,
    *,
    hard: bool = False,
    tries: int = USUAL_TRIES,
    time: float | None = None,
    strategy: bool = False,
    threads: int | None = None,
    memory: int = USUAL_MEMORY,
    progress: Progress = silent,
    stop: Callable[[], bool] = bool,
) -> Solution:
    """The least total of guesses that finds every answer within `tries`.

    After `time` seconds, or once `stop()` is true, it returns the best so far, and the same call
    goes on from there. Ctrl-C raises `Interrupted`, which holds that. `memory` is a cap, in MB.
    """
    deadline = math.inf if time is None else monotonic() + duration("the time", time)
    lists, threads = checked_lists(lists), thread_count(threads)
    root = Node(tuple(range(len(lists.answers))), whole_number("tries", tries, 1, MOST_TRIES))
    if (
        opener is not None
        and (opener := plain_word(opener, lists.length, InputError)) not in lists.guesses
    ):
        raise InputError(f"the opener {quoted(opener)} is not in the word list")

    notes = [
        f"This is about {lists.answers_name} only, with {len(lists.guesses):,} allowed as guesses."
    ]

    def search(task: Task) -> Solution:
        try:
            searcher = Searcher(lists.answers, lists.guesses, hard, memory, stop=task.stop)
        except Stopped:
            return Solution(opener, None, None, False, len(root.answers), 0, 0, None, notes)
        checkpoint = Checkpoint(" ".join(searcher.words), len(lists.answers), opener, hard, tries)
        run = _Run(searcher, root, checkpoint, task, deadline)
        proved = False
        with suppress(Stopped):
            run.find_opener() if opener is None else run.follow(opener)
            proved = True
        if not proved:
            checkpoint.save()
        games, total = None, run.total
        if strategy and total < NO_WAY:
            with suppress(Stopped):
                games = dict(sorted((x[-1], x) for x in run.games()))
                total = sum(map(len, games.values()))
        found, size = total if total < NO_WAY else None, len(root.answers)
        return Solution(
            run.opener, found, found and found / size, proved, size, *run.settled, games, notes
        )

    return Task(threads, progress, stop=stop).run(search)


class _Run:
    """A first, rough strategy is found whatever the time, so that there is an answer to give."""

    def __init__(
        self, searcher: Searcher, root: Node, checkpoint: Checkpoint, task: Task, deadline: float
    ) -> None:
        self._searcher, self._root, self._checkpoint = searcher, root, checkpoint
        self._stop = task.stop  # for the work that is done whatever the time
        self._task = task.until(lambda: monotonic() > deadline)
        self.opener: str | None = None
        self.total, self.settled = NO_WAY, (0, len(searcher.words))
        self._totals: _Totals | None = None
        self._width = EXACT

    def _make_room(self, answers: int) -> None:
        threads = self._searcher.make_room(answers, self._root.tries, self._task.threads)
        self._task = replace(self._task, threads=threads)

    def find_opener(self) -> None:
        size = len(self._root.answers)
        self._make_room(size)
        root_search = RootSearch(self._searcher, self._root, self._stop)
        try:
            root_search.estimate(1, *_ESTIMATES[0], Task(stop=self._stop))
            self._prove(
                root_search, "", "Openers", _ESTIMATES if size > 2 * _LARGE else _ESTIMATES[:2]
            )
        finally:
            everything = len(self._searcher.words)
            self.settled = everything - len(root_search.open_guesses(1)), everything
            for total, guess, self._width in root_search.best(1):
                self.opener, self.total = self._searcher.words[guess], total

    def follow(self, opener: str) -> None:
        searcher, checkpoint, self.opener = self._searcher, self._checkpoint, opener
        groups = searcher.groups(self._root, opener)
        order = sorted(groups, key=lambda x: len(groups[x].answers))
        self._make_room(len(groups[order[-1]].answers) if order else 1)
        totals = self._totals = dict.fromkeys(order, (NO_WAY, 1))

        def settle(shown: str) -> tuple[str, int | None]:
            """None for one that is slow enough to need every thread, and saving as it goes."""
            given_up = self._task.within(_PATIENCE).stop
            with suppress(Stopped):
                return shown, searcher.best_cost(groups[shown], EXACT, given_up, totals[shown][0])
            return shown, None

        try:
            totals |= {x: (searcher.best_cost(groups[x], 1, self._stop), 1) for x in order}
            fresh = (x for x in order if x not in checkpoint.costs and not checkpoint.has_begun(x))
            small = [x for x in fresh if len(groups[x].answers) <= _LARGE]
            with closing(in_order(settle, small, self._task.threads)) as results:
                for shown, cost in results:
                    if cost is None:
                        break
                    checkpoint.costs[shown] = cost
                    checkpoint.save_if_due()
                    self._task.progress("Groups", len(checkpoint.costs), len(order))
                    if cost == NO_WAY:
                        return
            for shown in order:
                if shown not in checkpoint.costs and NO_WAY not in checkpoint.costs.values():
                    self._follow_large(opener, shown, groups[shown], totals)
        finally:
            totals |= {shown: (cost, EXACT) for shown, cost in checkpoint.costs.items()}
            self.total = min(len(self._root.answers) + sum(x for x, _ in totals.values()), NO_WAY)
            self.settled = len(checkpoint.costs), len(order)

    def _follow_large(self, opener: str, shown: str, group: Node, totals: _Totals) -> None:
        if not group.tries:
            self._checkpoint.costs[shown] = NO_WAY
            return
        root_search = RootSearch(self._searcher, group, self._task.stop)
        try:
            self._prove(root_search, shown, f"Guesses after {opener}:{shown}", _ESTIMATES[:4])
        finally:
            totals[shown] = min([totals[shown], *((x.total, x.width) for x in root_search.best(1))])
        self._checkpoint.costs[shown] = totals[shown][0]

    def _prove(
        self, root_search: RootSearch, name: str, stage: str, estimates: tuple[tuple[int, int], ...]
    ) -> None:
        self._checkpoint.follow(name, root_search)
        for tried, width in estimates[root_search.estimates :]:
            self._task.progress("Estimating", root_search.estimates, len(estimates))
            root_search.estimate(1, tried, width, self._task)
        done = count(len(root_search.bounds) - len(root_search.open_guesses(1)) + 1)
        everything = len(root_search.bounds)

        def tell() -> None:
            self._task.progress(stage, next(done), everything)
            self._checkpoint.save_if_due()

        root_search.prove(1, self._task, tell)

    def games(self) -> list[list[str]]:
        assert self.opener
        searcher, width, stop = self._searcher, self._width, self._stop
        totals = self._totals or {
            shown: (searcher.best_cost(group, width, stop), width)
            for shown, group in searcher.groups(self._root, self.opener).items()
        }
        return list(strategies.games(searcher, self._root, self.opener, totals, stop))
