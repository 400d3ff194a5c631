"""Where numbered work runs: on this machine's threads, or on a cluster."""

import threading
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Protocol, TypeVar

from kibitz.core.tasks.parallel import paced, thread_count

_Result = TypeVar("_Result")
Stop = Callable[[], bool]
Job = Callable[[range, Stop], _Result]
"""Does a piece of the work. It can be pickled, and threads may call it at once.

A cluster's pieces take many seconds, so it must look at `stop` as it goes. If it has a method
`combine(results)`, workers use that to make one result of several that follow each other.
"""


class Stopped(Exception):
    """Raised by a job that gives up a piece because it was told to stop."""


class Executor(Protocol):
    def run(self, job: Job[_Result], numbers: range, stop: Stop) -> Generator[_Result, None, None]:
        """The results of pieces of `numbers`, in order, each once. They end early at `stop`."""

    def close(self) -> None: ...


class Threads:
    def __init__(self, threads: int | None) -> None:
        self._threads = thread_count(threads)

    def run(self, job: Job[_Result], numbers: range, stop: Stop) -> Generator[_Result, None, None]:
        unwanted = threading.Event()

        def work(piece: range) -> _Result:
            return job(piece, lambda: unwanted.is_set() or stop())

        with closing(paced(work, numbers, self._threads, unwanted.set)) as results:
            try:
                for result in results:
                    yield result
                    if stop():
                        return
            except Stopped:
                return

    def close(self) -> None:
        """Threads end with each run."""
