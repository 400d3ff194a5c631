"""A run of training. Its stages are kept in the cache as they go, so that it resumes."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from kibitz.core.errors import FileFormatError, InputError
from kibitz.core.io import files, locks
from kibitz.core.tasks.executors import Executor, Job, Stop, Stopped, Threads
from kibitz.core.tasks.parallel import paced
from kibitz.core.tasks.task import Task
from kibitz.core.training import arrays
from kibitz.core.training.arrays import Arrays
from kibitz.core.versions import fingerprint

SAVING = 10  # seconds: about the most work that a crash loses


def need_torch(purpose: str) -> None:
    """Call it before any work, and before importing a file that imports PyTorch."""
    try:
        import torch  # noqa: F401
    except ImportError:
        raise InputError(f"training {purpose} needs PyTorch: pip install 'kibitz[train]'") from None


@dataclass(frozen=True)
class Run:
    """Each stage has a name of its own, under which its result is kept in `folder`."""

    folder: Path
    seed: int
    executor: Executor
    task: Task

    def generate(
        self, name: str, job: Job[Arrays], numbers: range, stage: str = "Playing games"
    ) -> Arrays:
        """The job's arrays for these games, end to end. Raises `Stopped`.

        A game's rows must depend on its number alone, and not on the piece that holds it.
        """
        folder, parts, done = self.folder / name, list[Arrays](), numbers.start
        while done < numbers.stop and (found := _piece_from(folder, done, numbers.stop)):
            done, part = found
            parts.append(part)
        fresh, due = dict[int, Arrays](), time.monotonic() + SAVING  # by where each piece ends

        def save() -> None:
            nonlocal done, due
            if fresh:
                path = folder / f"{done}-{max(fresh)}"
                arrays.save(arrays.joined(list(fresh.values())), path)
                parts.append(arrays.load(path))
                done, due = max(fresh), time.monotonic() + SAVING
                fresh.clear()

        if done < numbers.stop:
            pieces = self.executor.run(_Numbered(job), range(done, numbers.stop), self.task.stop)
            with closing(pieces):
                try:
                    for end, part in pieces:
                        fresh[end] = part
                        self.task.progress(stage, end - numbers.start, len(numbers))
                        if time.monotonic() > due:
                            save()
                finally:
                    save()
        if done < numbers.stop:
            raise Stopped
        return arrays.joined(parts)

    def kept(self, name: str, make: Callable[[], Arrays]) -> Arrays:
        """The result of a stage that is done in one go, such as a short fit or a test."""
        if (found := self.read(name)) is None:
            self.write(name, found := make())
        return found

    def read(self, name: str) -> Arrays | None:
        """Copies, as Windows cannot replace a file that is still mapped."""
        with suppress(FileFormatError):
            return {key: x.copy() for key, x in arrays.load(self.folder / name).items()}
        return None

    def write(self, name: str, content: Arrays) -> None:
        arrays.save(content, self.folder / name)


@contextmanager
def open_run(
    kind: str,
    subject: object,
    seed: int | None,
    executor: Executor,
    task: Task,
    folder: Path | None = None,
) -> Iterator[Run]:
    """Begin a run, or resume the unfinished one that has the same `subject` and `seed`.

    `subject` is whatever else decides the result, in a form that JSON can hold. With no `seed`,
    one is drawn, and is kept with the run. Save the result inside the block: once that ends without
    an exception or a stop, the run's files are deleted, unless the caller has named their `folder`.
    """
    home = folder or files.cache_folder() / "training"
    name = f"{kind}-{fingerprint(subject, seed)[:16]}"
    with locks.locked(home, name, partial(task.advance, "Waiting for another run", 0, 0)):
        if seed is None:
            drawn = {"seed": np.random.default_rng().integers(1 << 53, size=1)}
            seed = int(Run(home / name, 0, executor, task).kept("seed", lambda: drawn)["seed"][0])
        yield Run(home / name, seed, executor, task)
        if folder is None and not task.stop():
            shutil.rmtree(home / name, ignore_errors=True)


@contextmanager
def passing_run(seed: int, task: Task) -> Iterator[Run]:
    """One on this machine's threads that leaves nothing behind, for the library's short calls."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Run(Path(folder), seed, Threads(task.threads), task)


@dataclass(frozen=True)
class _Numbered:
    """A job that also says where its piece ends, and that stops soon even in a long piece."""

    job: Job[Arrays]

    def __call__(self, numbers: range, stop: Stop) -> tuple[int, Arrays]:
        def play(piece: range) -> Arrays:
            if stop():
                raise Stopped
            return self.job(piece, stop)

        return numbers.stop, arrays.joined(list(paced(play, numbers, 1)))


def _piece_from(folder: Path, start: int, most: int) -> tuple[int, Arrays] | None:
    """The end and the arrays of a sound piece that begins at `start`."""
    for path in folder.glob(f"{start}-*"):
        with suppress(ValueError):  # a damaged piece is played again
            if start < (end := int(path.name.partition("-")[2])) <= most:
                return end, arrays.load(path)
    return None
