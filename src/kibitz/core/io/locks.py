"""Let one process or thread at a time change what Kibitz keeps in a folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from kibitz.core.errors import FileFormatError
from kibitz.core.io.files import reason

_PATIENCE = 120  # seconds


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder's lock, for a check and the write that depends on it. Not re-entrant.

    The lock is SQLite's, which works on every platform and ends if the process dies.
    """
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock = sqlite3.connect(folder / ".lock", timeout=_PATIENCE, isolation_level=None)
            stack.enter_context(closing(lock)).execute("BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error) as error:
            raise FileFormatError(f"{folder}: cannot write: {reason(error)}") from None
        yield
