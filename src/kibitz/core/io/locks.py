"""Let one process or thread at a time change what Kibitz keeps in a folder."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from kibitz.core.errors import FileFormatError
from kibitz.core.io.files import reason

_PATIENCE, _POLL = 120, 0.1  # seconds


@contextmanager
def locked(
    folder: Path, name: str = "", waiting: Callable[[], object] | None = None
) -> Iterator[None]:
    """Hold a lock in the folder, for a check and the write that depends on it. Not re-entrant.

    With `waiting`, which is called often while another holds the lock, the wait has no limit.
    The lock is SQLite's, which works on every platform and ends if the process dies.
    """
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock = sqlite3.connect(folder / f"{name}.lock", timeout=_POLL if waiting else _PATIENCE)
            stack.enter_context(closing(lock))
            while not _acquire(lock, retry=bool(waiting)):
                assert waiting
                waiting()
        except (OSError, sqlite3.Error) as error:
            raise FileFormatError(f"{folder}: cannot write: {reason(error)}") from None
        yield


def _acquire(lock: sqlite3.Connection, retry: bool) -> bool:
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if retry and error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return False
        raise
    return True
