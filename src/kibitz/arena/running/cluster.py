"""Run jobs on a Dask cluster. A job is sent once, and each task names it and a range of numbers."""

import logging
import math
import pickle
import sys
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager, suppress
from itertools import count, islice, takewhile
from typing import Any, TypeVar

from kibitz import __version__
from kibitz.core.errors import InputError, quoted
from kibitz.core.tasks.executors import Executor, Job, Stop, Stopped, Threads
from kibitz.core.tasks.failures import MachineFailure
from kibitz.core.tasks.parallel import Pieces
from kibitz.core.versions import package_fingerprint

_Result = TypeVar("_Result")
_PIECE = 0.25  # seconds
_AHEAD = 4  # pieces for each worker thread
_POLL = 0.1
_CONNECTING = 10
_MOST_SENDS = 4  # of one piece, each of which Dask tries on four workers
_jobs: dict[str, Any] = {}  # on a worker: the latest few, unpickled; None if it was cancelled
_jobs_lock = threading.Lock()
_MOST_JOBS = 4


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
        sizes = Pieces(numbers, _PIECE)
        pieces, threads, counted = iter(sizes), 0, -math.inf
        with self._errors(), closing(_Tasks(self._client, job, self._notify)) as tasks:
            while not stop():
                if time.monotonic() > counted + 1:
                    before, threads = threads, sum(self._client.nthreads().values())
                    if not threads and (before or counted == -math.inf):
                        self._notify(f"Waiting for workers to join {self._address}.")
                    counted = time.monotonic()
                for piece in islice(pieces, max(0, _AHEAD * max(threads, 1) - len(tasks))):
                    tasks.add(piece)
                if not tasks:
                    return
                for piece, seconds, result in tasks.collect():
                    sizes.timed(piece, seconds)
                    yield pickle.loads(result)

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
        self._futures: dict[range, Any] = {}
        self._fetching: Future[list[tuple[float, bytes]]] | None = None
        self._losses = 0  # of the first piece
        self._send_job()

    def __len__(self) -> int:
        return len(self._futures)

    def _send_job(self) -> None:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # A task, not scattered data: the scheduler can make it again if its holders die.
            key = (f"job-{self._name}", next(self._sends))
            self._sent_job = self._client.submit(bytes, self._job, key=key)

    def add(self, piece: range) -> None:
        """Each sending has its own key, as the scheduler remembers that a key has failed."""
        key = (f"piece-{self._name}", next(self._sends))
        task = _work, identity(), self._name, self._sent_job, piece.start, piece.stop
        self._futures[piece] = self._client.submit(*task, key=key, priority=-piece.start)

    def collect(self) -> list[tuple[range, float, bytes]]:
        """The first few pieces, with their seconds and results; or after a short wait, none.

        A fetch goes on between calls, so it may take any time.
        """
        import asyncio

        from distributed import KilledWorker

        if not self._fetching:
            loop = self._client.loop.asyncio_loop
            fetch = self._fetch(list(self._futures.values()))
            self._fetching = asyncio.run_coroutine_threadsafe(fetch, loop)
        if not wait([self._fetching], _POLL).done:
            return []
        fetched, self._fetching = self._fetching, None
        # A machine that is shutting down may lose a bot's process before it loses its worker.
        if isinstance(error := fetched.exception(), KilledWorker | MachineFailure):
            self._send_again(error)
            return []
        found = [(piece, *x) for piece, x in zip(self._futures, fetched.result(), strict=False)]
        for piece, *_ in found:
            self._futures.pop(piece).release()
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
        for piece in [x for x, future in self._futures.items() if future.status == "error"]:
            self.add(piece)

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


def _work(expected: str, name: str, job: bytes, start: int, stop: int) -> tuple[float, Any]:
    """On a worker, which may have joined since the first check."""
    from distributed import get_worker

    _check(identity(), expected, get_worker().address)
    with _jobs_lock:
        if name not in _jobs:
            _remember(name, pickle.loads(job))
        if (work := _jobs[name]) is None:
            raise Stopped
    began = time.perf_counter()
    result = work(range(start, stop), lambda: _jobs.get(name, work) is None)
    # Pickled here, as Dask would look through every game of a list for arrays.
    return time.perf_counter() - began, pickle.dumps(result)
