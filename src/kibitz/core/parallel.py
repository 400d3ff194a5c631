"""Run kernel calls on several threads."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from kibitz.core.errors import whole_number

MOST_THREADS = 1024
_PACE = 0.02  # seconds
_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def thread_count(threads: int | None) -> int:
    """Check a `threads` argument. None means every core that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1, MOST_THREADS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_order(
    work: Callable[[_Job], _Result], jobs: Iterable[_Job], threads: int
) -> Iterator[_Result]:
    """Yield `work(job)` for each job, in order.

    Only a few jobs are ever started ahead, so if each is short, Ctrl-C is answered soon.
    """
    if threads == 1:
        yield from map(work, jobs)
        return
    from concurrent.futures import ThreadPoolExecutor

    waiting = iter(jobs)
    pool = ThreadPoolExecutor(threads)
    try:
        running = deque(pool.submit(work, job) for job in islice(waiting, 3 * threads))
        while running:
            result = running.popleft().result()
            running.extend(pool.submit(work, job) for job in islice(waiting, 1))
            yield result
    finally:
        pool.shutdown(cancel_futures=True)


def batches(items: Iterable[_Job], size: int) -> Iterator[list[_Job]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


def paced(work: Callable[[range], _Result], numbers: range, threads: int) -> Iterator[_Result]:
    """`in_order` over pieces of a range, each cut to take a few hundredths of a second."""
    size = 1

    def timed(piece: range) -> _Result:
        nonlocal size
        start = time.perf_counter()
        result = work(piece)
        size = len(piece) * 2 if time.perf_counter() - start < _PACE else -(-len(piece) // 2)
        return result

    def pieces() -> Iterator[range]:
        rest = numbers
        while piece := rest[:size]:
            rest = rest[len(piece) :]
            yield piece

    return in_order(timed, pieces(), threads)
