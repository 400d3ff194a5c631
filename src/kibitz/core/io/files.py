"""Read users' files within a size limit, and write files atomically."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, Protocol

from kibitz.core.errors import FileFormatError

MEGABYTE = 1_000_000
_COARSEST_CLOCK = 2 * 10**9  # of any file system, in nanoseconds
PathLike = str | os.PathLike[str]


class Guard(Protocol):
    """Hears of each file that is read, and may take over a write. `outputs` has the command's."""

    def add_input(self, path: PathLike) -> None: ...

    def write(
        self, path: PathLike, chunks: Iterable[bytes | memoryview], private: bool
    ) -> bool: ...


_guards: list[Guard] = []


@contextmanager
def guarded_by(guard: Guard) -> Iterator[None]:
    _guards.append(guard)
    try:
        yield
    finally:
        _guards.remove(guard)


def open_file(path: PathLike, what: str) -> BufferedReader:
    """Open a file that should hold `what`, such as "a word list"."""
    for guard in _guards:
        guard.add_input(path)
    try:
        return Path(path).open("rb")
    except (OSError, ValueError) as error:
        raise FileFormatError(f"{path}: cannot read {what}: {reason(error)}") from None


def read_bytes(path: PathLike, limit: int, what: str) -> bytes:
    """The bytes of a file that should hold `what` in at most `limit` bytes."""
    with open_file(path, what) as file:
        return read_stream(file, str(path), limit, what)


def read_stream(file: BinaryIO, name: str, limit: int, what: str) -> bytes:
    try:
        size = os.fstat(file.fileno()).st_size
        # A pipe has no size, so the read is bounded too.
        data = b"" if size > limit else file.read(limit + 1)
    except OSError as error:
        raise FileFormatError(f"{name}: cannot read {what}: {reason(error)}") from None
    if max(size, len(data)) > limit:
        raise FileFormatError(f"{name}: too large for {what}; the limit is {limit // MEGABYTE} MB")
    if not data:
        raise FileFormatError(f"{name}: the file is empty; expected {what}")
    return data


def write_atomically(
    path: PathLike,
    chunks: Iterable[bytes | memoryview],
    *,
    private: bool = False,
    replace: bool = True,
) -> None:
    """Write a file so that any reader sees either the old one or the whole new one.

    Only its owner can read a `private` file. Without `replace`, one that is there already stays.
    """
    try:
        if any(guard.write(path, chunks, private) for guard in _guards):
            return
        with drafted(Path(path), chunks, private) as draft:
            if replace:
                draft.replace(path)
            else:
                with suppress(FileExistsError):
                    os.link(draft, path)
    except OSError as error:
        raise FileFormatError(f"{path}: cannot write: {reason(error)}") from None


@contextmanager
def drafted(target: Path, chunks: Iterable[bytes | memoryview], private: bool) -> Iterator[Path]:
    """A whole file beside `target`, which is deleted unless it is renamed."""
    draft = target.parent / f".{os.urandom(8).hex()}.tmp"
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def check_writable(path: PathLike) -> None:
    """For long work, to find out now that its result could not be written."""
    folder = next(x for x in Path(path).absolute().parents if exists(x))
    if Path(path).is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        cause = "it is a folder" if Path(path).is_dir() else f"{folder} is not a writable folder"
        raise FileFormatError(f"{path}: cannot write: {cause}")


def exists(path: PathLike) -> bool:
    """Like `Path.exists`, but text that cannot be a path is simply not one."""
    return os.path.exists(path)  # noqa: PTH110


def folder_stamp(path: PathLike) -> object:
    """A key for caches, which differs once a file in the folder is added, replaced or removed.

    A time that is so recent that the next change might share it is not trusted.
    """
    try:
        folder = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    if time.time_ns() - folder.st_mtime_ns < _COARSEST_CLOCK:
        return object()
    return folder.st_dev, folder.st_ino, folder.st_mtime_ns


def reason(error: Exception) -> str:
    """The system's words for an error, without its number or the path."""
    return getattr(error, "strerror", None) or str(error)


def data_folder() -> Path:
    """Where word lists and trained leaves are kept."""
    if home := os.environ.get("KIBITZ_HOME"):
        return Path(home) / "data"
    import platformdirs

    return platformdirs.user_data_path("kibitz", appauthor=False)


def games_folder() -> Path:
    return data_folder() / "games"


def new_game_path(suffix: str) -> Path:
    stamp = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{time.time_ns() // 10**6 % 1000:03}"
    return games_folder() / f"{stamp}{suffix}"


def cache_folder() -> Path:
    """Where tables that can be rebuilt are kept."""
    if home := os.environ.get("KIBITZ_HOME"):
        return Path(home) / "cache"
    import platformdirs

    return platformdirs.user_cache_path("kibitz", appauthor=False)
