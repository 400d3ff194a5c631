"""Run jobs on a Dask cluster. A job is sent once, and each task names it and a range of numbers."""

import logging
import pickle
import sys
import threading
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, TypeVar

from kibitz import __version__
from kibitz.core.errors import InputError, quoted
from kibitz.core.tasks.executors import Executor, Job, Stop, Threads
from kibitz.core.tasks.parallel import Pieces
from kibitz.core.versions import package_fingerprint

_Result = TypeVar("_Result")
_PIECE = 0.25  # seconds
_AHEAD = 4  # pieces for each worker thread
_POLL = 0.1
_CONNECTING = 10
_jobs: dict[str, Any] = {}  # on a worker: the latest few, unpickled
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
                    _check(found, identity(), worker)
        except BaseException:
            self._client.close()
            raise

    def run(self, job: Job[_Result], numbers: range, stop: Stop) -> Generator[_Result, None, None]:
        client, name, expected = self._client, uuid.uuid4().hex, identity()
        self._clean_ups.update(filter(None, [getattr(job, "clean_up", None)]))
        sizes = Pieces(numbers, _PIECE)
        pieces, running = iter(sizes), deque[tuple[range, Any]]()
        with self._errors():
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                # A task, not scattered data: the scheduler can make it again if its holders die.
                sent = client.submit(bytes, pickle.dumps(job), key=f"job-{name}")
            threads, counted = 0, -1.0
            try:
                while not stop():
                    if time.monotonic() > counted + 1:
                        before, threads = threads, sum(client.nthreads().values())
                        if not threads and (before or counted < 0):
                            self._notify(f"Waiting for workers to join {self._address}.")
                        counted = time.monotonic()
                    for piece in islice(pieces, max(0, _AHEAD * max(threads, 1) - len(running))):
                        key = (f"piece-{name}", piece.start)
                        task = _work, expected, name, sent, piece.start, piece.stop
                        running.append(
                            (piece, client.submit(*task, key=key, priority=-piece.start))
                        )
                    if not running:
                        return
                    try:
                        seconds, result = running[0][1].result(_POLL)
                    except TimeoutError:
                        continue
                    sizes.timed(running.popleft()[0], seconds)
                    yield pickle.loads(result)
            finally:
                for future in (sent, *(future for _, future in running)):
                    future.release()
                with suppress(Exception):
                    if running and client.status == "running":
                        client.run(_cancel, name, on_error="ignore")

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
            raise InputError(f"the cluster at {quoted(self._address)} failed: {cause}") from None


def identity() -> str:
    python = "{}.{}".format(*sys.version_info)
    return f"Kibitz {__version__} ({package_fingerprint()[:8]}) on Python {python}"


def _check(found: object, expected: str, worker: str) -> None:
    if found != expected:
        has = found if isinstance(found, str) else "no Kibitz that can take work"
        raise InputError(f"the worker {worker} is refused: it has {has}, and this is {expected}")


def _cancel(name: str) -> None:
    with _jobs_lock:
        if name in _jobs:
            _jobs[name] = None


def _work(expected: str, name: str, job: bytes, start: int, stop: int) -> tuple[float, Any]:
    """On a worker, which may have joined since the first check."""
    from distributed import get_worker

    _check(identity(), expected, get_worker().address)
    with _jobs_lock:
        if name not in _jobs:
            _jobs[name] = pickle.loads(job)
            if len(_jobs) > _MOST_JOBS:
                del _jobs[next(iter(_jobs))]
        work = _jobs[name]
    began = time.perf_counter()
    result = work(range(start, stop), lambda: _jobs.get(name, work) is None)
    # Pickled here, as Dask would look through every game of a list for arrays.
    return time.perf_counter() - began, pickle.dumps(result)
