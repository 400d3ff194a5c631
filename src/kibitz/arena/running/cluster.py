"""Run jobs on a Dask cluster. A job is sent once, and each task names it and a range of numbers."""

import logging
import pickle
import sys
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import count, islice, takewhile
from typing import Any, TypeVar

from kibitz import __version__
from kibitz.arena.running.batch_sizes import AHEAD, LONGEST, BatchSizes
from kibitz.core.errors import InputError, quoted
from kibitz.core.tasks.executors import Executor, Job, Stop, Stopped, Threads
from kibitz.core.tasks.failures import MachineFailure
from kibitz.core.versions import package_fingerprint

_Result = TypeVar("_Result")
_Group = tuple[range, ...]  # pieces in a row, which come back as one result
_MOST_COMBINED = 8  # pieces in a group
_MOST_FETCHED = 16  # results at once, as each may take many megabytes
_POLL = 0.2  # seconds
_CONNECTING = 10
_MOST_SENDS = 4  # of one piece, each of which Dask tries on four workers
_jobs: dict[str, Any] = {}  # on a worker: the latest few, unpickled; None if it was cancelled
_jobs_lock = threading.Lock()
_MOST_JOBS = 4


@dataclass(frozen=True)
class _Done:
    """A class, which Dask pickles whole. It would look through every game of a list."""

    seconds: list[float]  # of each piece
    result: Any


def executor_for(
    threads: int | None, scheduler: str | None, notify: Callable[[str], None]
) -> Executor:
    if scheduler is None:
        return Threads(threads)
    if threads is not None:
        raise InputError("a cluster's workers have their own threads; leave that option out")
    return Cluster(scheduler, notify)


class Cluster:
    def __init__(self, address: str, notify: Callable[[str], None]) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("a cluster needs Dask: pip install 'kibitz[cluster]'") from None
        if not address.strip():  # Dask would start a cluster of its own
            raise InputError("the scheduler's address is empty")
        for name in (
            "distributed",
            "distributed.client",
        ):  # failures become errors, with no traceback
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address, self._notify, self._clean_ups = address, notify, set[Callable[[], None]]()
        self._sizes = BatchSizes()
        with self._errors(), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of versions, which are checked below
            self._client: Any = distributed.Client(
                address, timeout=_CONNECTING, set_as_default=False
            )
        try:
            with self._errors():
                for worker, found in self._client.run(identity, on_error="return").items():
                    if not isinstance(found, OSError):  # it has just died
                        _check(found, identity(), worker)
        except BaseException:
            self._client.close()
            raise

    def run(self, job: Job[_Result], numbers: range, stop: Stop) -> Generator[_Result, None, None]:
        self._clean_ups.update(filter(None, [getattr(job, "clean_up", None)]))
        sizes, threads, began = self._sizes, 0, time.monotonic()
        due, most_combined = began, _MOST_COMBINED if hasattr(job, "combine") else 1
        sizes.begin(numbers)
        with self._errors(), closing(_Tasks(self._client, job, self._notify)) as tasks:
            while not stop():
                if (now := time.monotonic()) >= due:
                    before, threads = threads, sum(self._client.nthreads().values())
                    if not threads and (before or due == began):
                        self._notify(f"Waiting for workers to join {self._address}.")
                    due = now + 1 + (min((now - began) / 4, LONGEST) if threads else 0)
                hands = max(threads, 1)
                while sizes.rest and len(tasks) < AHEAD * hands and not stop():
                    pieces = (sizes.take(hands) for _ in range(min(hands, most_combined)))
                    tasks.add(tuple(filter(None, pieces)))
                if not tasks:
                    return
                for group, done in tasks.collect():
                    for piece, seconds in zip(group, done.seconds, strict=True):
                        sizes.timed(piece, seconds, hands)
                    yield done.result
                    if stop():
                        return

    def close(self) -> None:
        with suppress(Exception):  # the cluster may be gone
            for clean_up in self._clean_ups if self._client.status == "running" else ():
                self._client.run(clean_up, on_error="ignore")
        with suppress(Exception):
            self._client.close(timeout=2)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        from asyncio import CancelledError

        try:
            yield
        except InputError:
            raise
        except (Exception, CancelledError) as error:
            cause = str(error).partition("\n")[0] or type(error).__name__
            raise MachineFailure(
                f"the cluster at {quoted(self._address)} failed: {cause}"
            ) from None


class _Tasks:
    """The pieces of one job that have been sent, in order."""

    def __init__(self, client: Any, job: Job[Any], notify: Callable[[str], None]) -> None:
        self._client, self._job, self._notify = client, pickle.dumps(job), notify
        self._name, self._sends = uuid.uuid4().hex, count()
        self._futures: dict[_Group, Any] = {}
        self._pieces = 0
        self._fetching: Future[list[_Done]] | None = None
        self._losses = 0  # of the first piece
        self._send_job()

    def __len__(self) -> int:
        return self._pieces

    def _send_job(self) -> None:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # A task, not scattered data: the scheduler can make it again if its holders die.
            key = (f"job-{self._name}", next(self._sends))
            self._sent_job = self._client.submit(bytes, self._job, key=key)

    def add(self, group: _Group) -> None:
        self._pieces += len(group)
        self._send(group)

    def _send(self, group: _Group) -> None:
        def submit(kind: str, work: Callable[..., object], *arguments: object) -> Any:
            """Each sending has its own key, as the scheduler remembers that a key has failed."""
            key = (f"{kind}-{self._name}", next(self._sends))
            task = work, identity(), self._name, self._sent_job, *arguments
            return self._client.submit(*task, key=key, priority=-group[0].start)

        parts = [submit("piece", _work, piece.start, piece.stop) for piece in group]
        self._futures[group] = submit("combine", _combine, *parts) if parts[1:] else parts[0]

    def collect(self) -> list[tuple[_Group, _Done]]:
        """The first few groups, with their results; or after a short wait, none.

        A fetch goes on between calls, so it may take any time.
        """
        import asyncio

        from distributed import KilledWorker

        if not self._fetching:
            loop = self._client.loop.asyncio_loop
            fetch = self._fetch(list(islice(self._futures.values(), _MOST_FETCHED)))
            self._fetching = asyncio.run_coroutine_threadsafe(fetch, loop)
        if not wait([self._fetching], _POLL).done:
            return []
        fetched, self._fetching = self._fetching, None
        # A machine that is shutting down may lose a bot's process before it loses its worker.
        if isinstance(error := fetched.exception(), KilledWorker | MachineFailure):
            self._send_again(error)
            return []
        found = list(zip(self._futures, fetched.result(), strict=False))
        for group, _ in found:
            self._futures.pop(group).release()
            self._pieces -= len(group)
        self._losses = 0
        return found

    async def _fetch(self, futures: list[Any]) -> Any:
        """All that are ready come in one exchange, which matters on a slow link."""
        ready = list(takewhile(lambda future: future.status == "finished", futures))
        return await self._client.gather(ready or futures[:1], asynchronous=True)

    def _send_again(self, error: BaseException) -> None:
        """Dask gives up on a task once several workers have died while they held it."""
        self._losses += 1
        if self._losses == _MOST_SENDS:
            if isinstance(error, MachineFailure):
                raise error
            raise MachineFailure(
                f"workers died under the same batch each of the {_MOST_SENDS} times that it was "
                "sent; their logs may say why"
            )
        self._notify("A batch was lost on the workers, so it is sent again.")
        self._send_job()
        for group in [x for x, future in self._futures.items() if future.status == "error"]:
            self._send(group)

    def close(self) -> None:
        if self._fetching:
            self._fetching.cancel()
        for future in self._sent_job, *self._futures.values():
            future.release()
        with suppress(Exception):
            if self._futures and self._client.status == "running":
                self._client.run(_cancel, self._name, on_error="ignore")


def identity() -> str:
    python = "{}.{}".format(*sys.version_info)
    return f"Kibitz {__version__} ({package_fingerprint()[:8]}) on Python {python}"


def _check(found: object, expected: str, worker: str) -> None:
    if found != expected:
        has = found if isinstance(found, str) else "no Kibitz that can take work"
        raise InputError(f"the worker {worker} is refused: it has {has}, and this is {expected}")


def _cancel(name: str) -> None:
    with _jobs_lock:
        _remember(name, None)


def _remember(name: str, job: Job[Any] | None) -> None:
    _jobs[name] = job
    if len(_jobs) > _MOST_JOBS:
        del _jobs[next(iter(_jobs))]


def _opened(expected: str, name: str, job: bytes) -> Any:
    """On a worker, which may have joined since the first check."""
    from distributed import get_worker

    _check(identity(), expected, get_worker().address)
    with _jobs_lock:
        if name not in _jobs:
            _remember(name, pickle.loads(job))
        if (work := _jobs[name]) is None:
            raise Stopped
    return work


def _work(expected: str, name: str, job: bytes, start: int, stop: int) -> _Done:
    work, began = _opened(expected, name, job), time.perf_counter()
    result = work(range(start, stop), lambda: _jobs.get(name, work) is None)
    return _Done([time.perf_counter() - began], result)


def _combine(expected: str, name: str, job: bytes, *parts: _Done) -> _Done:
    result = _opened(expected, name, job).combine([part.result for part in parts])
    return _Done([seconds for part in parts for seconds in part.seconds], result)
