"""Run kernel calls on several threads."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextvars import ContextVar
from itertools import islice
from typing import ParamSpec, TypeVar

from kibitz.core.errors import whole_number

MOST_THREADS = 1024
_PACE = 0.02  # seconds
_Job = TypeVar("_Job")
_Result = TypeVar("_Result")
_Arguments = ParamSpec("_Arguments")
_this_thread = threading.local()

# What `--threads` says. It also limits work that a command starts on its way, such as learning.
stated_threads: ContextVar[int | None] = ContextVar("stated_threads", default=None)


def cpu_time() -> float:
    """The seconds of CPU that this thread has used, with those of threads that worked for it."""
    return time.thread_time() + sum(_helpers_time().copy().values())


def _helpers_time() -> dict[int, float]:
    spent: dict[int, float] = vars(_this_thread).setdefault("spent", {})
    return spent


def delegated(work: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """The same function, for another thread to run. Its CPU time will count as this thread's."""
    spent = _helpers_time()

    def run(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        began, helper = cpu_time(), threading.get_ident()
        try:
            return work(*arguments, **keywords)
        finally:
            spent[helper] = spent.get(helper, 0) + cpu_time() - began

    return run


def thread_count(threads: int | None) -> int:
    """Check a `threads` argument. None means every core that this process may use."""
    threads = stated_threads.get() if threads is None else threads
    if threads is not None:
        return whole_number("threads", threads, 1, MOST_THREADS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_order(
    work: Callable[[_Job], _Result],
    jobs: Iterable[_Job],
    threads: int,
    ending: Callable[[], object] = bool,
) -> Generator[_Result, None, None]:
    """Yield `work(job)` for each job, in order.

    Only a few jobs are ever started ahead, so if each is short, Ctrl-C is answered soon.
    `ending` is called before the last of them are waited for.
    """
    if threads == 1:
        yield from map(work, jobs)
        return
    from concurrent.futures import ThreadPoolExecutor

    waiting, work = iter(jobs), delegated(work)
    pool = ThreadPoolExecutor(threads)
    try:
        running = deque(pool.submit(work, job) for job in islice(waiting, 3 * threads))
        while running:
            result = running.popleft().result()
            running.extend(pool.submit(work, job) for job in islice(waiting, 1))
            yield result
    finally:
        ending()
        pool.shutdown(cancel_futures=True)


def batches(items: Iterable[_Job], size: int) -> Iterator[list[_Job]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


class Pieces:
    """Cuts a range into pieces that each take about `seconds`, going by those already timed."""

    def __init__(self, numbers: range, seconds: float) -> None:
        self._rest, self._seconds, self._size = numbers, seconds, 1

    def __iter__(self) -> Iterator[range]:
        while piece := self._rest[: self._size]:
            self._rest = self._rest[len(piece) :]
            yield piece

    def timed(self, piece: range, seconds: float) -> None:
        self._size = len(piece) * 2 if seconds < self._seconds else -(-len(piece) // 2)


def paced(
    work: Callable[[range], _Result],
    numbers: range,
    threads: int,
    ending: Callable[[], object] = bool,
) -> Generator[_Result, None, None]:
    """`in_order` over pieces of a range, each cut to take a few hundredths of a second."""
    pieces = Pieces(numbers, _PACE)

    def timed(piece: range) -> _Result:
        start = time.perf_counter()
        result = work(piece)
        pieces.timed(piece, time.perf_counter() - start)
        return result

    return in_order(timed, pieces, threads, ending)
