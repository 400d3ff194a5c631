"""The output rule: a command replaces only a file that it wrote itself, and never an input.

A command claims each of its outputs before it starts work. When `files.write_atomically` later
has the whole of a claimed file ready, the rule is applied again, since the work may have been long.
"""

import hashlib
import os
import shutil
import sqlite3
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from kibitz.core.errors import FileFormatError, InputError
from kibitz.core.io import files

_STDIN, _STDOUT, _STDERR = range(3)


@dataclass
class _Claim:
    digest: str | None  # of the content that this run found there, or last wrote
    exclusive: bool


class Outputs:
    """The files that one run of a command reads and writes."""

    def __init__(self, command: str, force: bool = False) -> None:
        self._command, self._force = command, force
        self._claims: dict[Path, _Claim] = {}
        self._inputs: set[object] = {_identity(_STDIN)}
        self._history = _History(files.data_folder() / "outputs.db")

    @contextmanager
    def enforced(self) -> Iterator[None]:
        with closing(self._history), files.guarded_by(self):
            yield

    def add_input(self, path: files.PathLike) -> None:
        with suppress(ValueError):  # text that cannot be a path
            self._inputs |= {_real(path), _identity(path)}

    def claim(
        self, path: files.PathLike, *, known: bool = False, exclusive: bool = False, hint: str = ""
    ) -> None:
        """Raise `InputError` unless the command may write `path`.

        A `known` file is one that the command has recognised as its own by reading it. An
        `exclusive` one, such as a game in progress, is not taken over from another run.
        """
        target = _real(path)
        if not (known and exclusive):  # a game that is resumed is read, and then written
            self._refuse_input(path)
        if _is_stream(path):
            self._claims[target] = _Claim(None, exclusive)
            return
        files.check_writable(path)
        with self._history.locked():
            digest = _digest(target)
            is_replaceable = known or self._is_replaceable(target, digest, exclusive)
        if not is_replaceable:
            if target.is_relative_to(_real(files.data_folder())):
                raise InputError(f"{path} is one of the files that Kibitz keeps; name another")
            if not self._force:
                raise InputError(
                    f"{path} {self._objection(target, digest)}; "
                    f"{hint}name another file, or add --force to replace it"
                )
        self._claims[target] = _Claim(digest, exclusive)

    def has_written(self, path: files.PathLike) -> bool:
        """Whether any command is known to have written this path, whatever it holds now."""
        return self._history.of(_real(path)) is not None

    def write(
        self, path: files.PathLike, chunks: Iterable[bytes | memoryview], private: bool
    ) -> bool:
        """Write the file if it was claimed, and say whether it was."""
        if (claim := self._claims.get(target := _real(path))) is None:
            return False
        if _is_stream(path):
            _pour(path, chunks)
            return True
        if not claim.exclusive:
            self._refuse_input(path)
        with files.drafted(target, chunks, private) as draft:
            new = _digest(draft)
            with self._history.locked():
                old = _digest(target)
                expected = self._force or old in (claim.digest, new)
                if not (expected or self._is_replaceable(target, old, claim.exclusive)):
                    spare = draft.replace(_spare_name(target))
                    raise InputError(
                        f"something else wrote {path} meanwhile, so it was left as it is; "
                        f"the result is in {spare}"
                    )
                if old and not private:
                    shutil.copymode(target, draft)
                draft.replace(target)
                claim.digest = new
                self._history.add(target, self._command, new)
        return True

    def _refuse_input(self, path: files.PathLike) -> None:
        if self._inputs & ({_real(path), _identity(path)} - {None}):
            raise InputError(f"{path} is also an input; name another file to write")

    def _is_replaceable(self, target: Path, digest: str | None, exclusive: bool) -> bool:
        if digest is None:
            return True
        is_ours = not exclusive and self._history.of(target) == (self._command, digest)
        return is_ours and not _is_read_only(target)

    def _objection(self, target: Path, digest: str | None) -> str:
        command, written = self._history.of(target) or (None, None)
        if _is_read_only(target):
            return "is read-only"
        if command is None:
            return f"is there already, and Kibitz has no record that `{self._command}` wrote it"
        if digest != written:
            return f"has changed since `{command}` wrote it"
        return f"is there already, from `{command}`"


class _History:
    """Which command last wrote each path, and what. If it cannot be kept, no file is known."""

    VERSION = 1

    def __init__(self, path: Path) -> None:
        self._path = path
        self._db: sqlite3.Connection | None = None

    def of(self, target: Path) -> tuple[str, str] | None:
        query = "SELECT command, sha256 FROM outputs WHERE path = ?"
        rows = self._run(query, os.fsencode(target))
        return (rows[0][0], rows[0][1]) if rows else None

    def add(self, target: Path, command: str, digest: str | None) -> None:
        self._run("REPLACE INTO outputs VALUES (?, ?, ?)", os.fsencode(target), command, digest)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Other runs wait, so that a file and its entry change together."""
        self._run("BEGIN IMMEDIATE")
        try:
            yield
        finally:
            self._run("COMMIT")

    def close(self) -> None:
        if self._db:
            self._db.close()

    def _run(self, query: str, *values: object) -> list[tuple[str, ...]]:
        try:
            self._db = self._db or self._open()
            return self._db.execute(query, values).fetchall()
        except (OSError, sqlite3.Error):
            return []

    def _open(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(self._path, timeout=30, isolation_level=None, check_same_thread=False)
        try:
            db.execute("PRAGMA synchronous = OFF")  # an entry that is lost only asks for --force
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version == 0:
                db.executescript(
                    "BEGIN IMMEDIATE; CREATE TABLE IF NOT EXISTS outputs "
                    "(path BLOB PRIMARY KEY, command TEXT NOT NULL, sha256 TEXT NOT NULL); "
                    f"PRAGMA user_version = {self.VERSION}; COMMIT"
                )
            elif version != self.VERSION:
                raise sqlite3.NotSupportedError(version)
        except BaseException:
            db.close()
            raise
        return db


def _real(path: files.PathLike) -> Path:
    return Path(os.path.realpath(path))


def _identity(file: files.PathLike | int) -> tuple[int, int] | None:
    """What all the names and links of one regular file share."""
    with suppress(OSError):
        if stat.S_ISREG((status := os.stat(file)).st_mode):  # noqa: PTH116
            return status.st_dev, status.st_ino
    return None


def _digest(path: Path) -> str | None:
    """None if nothing is there."""
    if not os.path.lexists(path):
        return None
    if _identity(path) is None:
        raise FileFormatError(f"{path}: cannot write: it is not a regular file")
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except PermissionError:
        return "unreadable"


def _is_read_only(path: Path) -> bool:
    return not path.stat().st_mode & stat.S_IWUSR


def _descriptor(path: files.PathLike) -> int | None:
    """Standard output or error, if the shell has sent it to this file."""
    identity = _identity(path)
    return next((x for x in (_STDOUT, _STDERR) if identity and identity == _identity(x)), None)


def _is_stream(path: files.PathLike) -> bool:
    """Such as /dev/stdout or a pipe, which is written to and not replaced."""
    if not files.exists(path):
        return False
    return Path(path).is_char_device() or Path(path).is_fifo() or _descriptor(path) is not None


def _pour(path: files.PathLike, chunks: Iterable[bytes | memoryview]) -> None:
    sys.stdout.flush()
    descriptor = _descriptor(path)
    with os.fdopen(
        os.dup(descriptor) if descriptor else os.open(path, os.O_WRONLY), "wb"
    ) as stream:
        stream.writelines(chunks)


def _spare_name(target: Path) -> Path:
    names = (target.with_stem(f"{target.stem}-{number}") for number in count(2))
    return next(name for name in names if not os.path.lexists(name))
