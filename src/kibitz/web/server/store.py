"""Games and reviews, in SQLite. A change is on the disk before it is answered."""

import json
import secrets
import sqlite3
import threading
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from kibitz.core.errors import FileFormatError, InputError
from kibitz.core.io import files

Kind = Literal["scrabble", "go", "wordle", "review"]
VERSION = 1
_APPLICATION = 0x4B425A57  # "KBZW"
_SCHEMA = f"""BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS kept (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, title TEXT NOT NULL, changed REAL NOT NULL,
    revision INTEGER NOT NULL, content TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS latest ON kept (kind, changed);
PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {VERSION}; COMMIT"""
_LISTED = 100


class NotFound(InputError):
    status = 404


class Conflict(InputError):
    status = 409

    def __init__(self) -> None:
        super().__init__("the game has moved on, perhaps in another tab")


class Unwritable(FileFormatError):
    status = 507


@dataclass(frozen=True)
class Listing:
    id: str
    title: str
    changed: float  # seconds since 1970


@dataclass(frozen=True)
class Kept:
    id: str
    revision: int
    changed: float
    content: dict[str, Any]


class Store:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)  # it holds the secrets of deals
            self._db = sqlite3.connect(
                path, timeout=30, isolation_level=None, check_same_thread=False
            )
        except (OSError, sqlite3.Error) as error:
            raise FileFormatError(f"{path}: {files.reason(error)}") from None
        try:
            self._set_up()
        except BaseException:
            self._db.close()
            raise

    def _set_up(self) -> None:
        if not self._run("SELECT 1 FROM sqlite_master"):
            self._db.executescript(_SCHEMA)
        if self._run("PRAGMA application_id") != [(_APPLICATION,)]:
            raise FileFormatError(f"{self._path}: this is not the web app's database")
        if (version := self._run("PRAGMA user_version")[0][0]) != VERSION:
            raise FileFormatError(f"{self._path}: format {version} needs a newer Kibitz")
        self._run("PRAGMA journal_mode = WAL")
        self._run("PRAGMA synchronous = FULL")

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def add(self, kind: Kind, title: str, content: dict[str, Any]) -> Kept:
        kept = Kept(secrets.token_hex(8), 0, time.time(), content)
        row = kept.id, kind, title, kept.changed, json.dumps(content)
        self._run("INSERT INTO kept VALUES (?, ?, ?, ?, 0, ?)", *row)
        return kept

    def get(self, kind: Kind, id: str, revision: int | None = None) -> Kept:
        query = "SELECT revision, changed, content FROM kept WHERE id = ? AND kind = ?"
        for found, changed, content in self._run(query, id, kind):
            if revision not in (None, found):
                raise Conflict
            return Kept(id, found, changed, json.loads(content))
        raise NotFound(f"there is no such {'review' if kind == 'review' else 'game'}")

    def change(self, kept: Kept, title: str, content: dict[str, Any]) -> Kept:
        """Raises `Conflict` if another change came first."""
        new = replace(kept, revision=kept.revision + 1, changed=time.time(), content=content)
        query = """UPDATE kept SET title = ?, changed = ?, revision = revision + 1, content = ?
            WHERE id = ? AND revision = ?"""
        if not self._run(query, title, new.changed, json.dumps(content), kept.id, kept.revision):
            raise Conflict
        return new

    def remove(self, kind: Kind, id: str) -> None:
        self._run("DELETE FROM kept WHERE id = ? AND kind = ?", id, kind)

    def latest(self, kind: Kind) -> list[Listing]:
        query = "SELECT id, title, changed FROM kept WHERE kind = ? ORDER BY changed DESC LIMIT ?"
        return [Listing(*row) for row in self._run(query, kind, _LISTED)]

    def _run(self, query: str, *values: object) -> list[Any]:
        """The rows that were found; or an empty one for each that was changed."""
        try:
            with self._lock:
                cursor = self._db.execute(query, values)
                return cursor.fetchall() or [()] * max(cursor.rowcount, 0)
        except sqlite3.Error as error:
            raise Unwritable(f"{self._path}: {files.reason(error)}") from None
