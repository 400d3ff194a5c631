"""The library: every game and review, in SQLite. A change is on the disk before it is answered."""

import json
import secrets
import sqlite3
import threading
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from kibitz.core.errors import FileFormatError, InputError
from kibitz.core.io import files

Kind = Literal["analysis", "scrabble", "club", "go", "wordle", "review"]
Way = Literal["undo", "redo"]
VERSION = 2
_APPLICATION = 0x4B425A57  # "KBZW"
# `content` comes last, so that a listing reads none of it.
_SCHEMA = """
CREATE TABLE library (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, title TEXT NOT NULL, detail TEXT NOT NULL,
    changed REAL NOT NULL, clock REAL NOT NULL, revision INTEGER NOT NULL,
    deleted INTEGER NOT NULL, key TEXT, search TEXT NOT NULL, content TEXT NOT NULL);
CREATE INDEX by_age ON library (deleted, changed);
CREATE INDEX by_key ON library (key);
CREATE TABLE history (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL, way TEXT NOT NULL, content TEXT NOT NULL);
CREATE INDEX by_game ON history (id, way);
CREATE TABLE clock (seconds REAL NOT NULL);
INSERT INTO clock VALUES (0)"""
_FROM_FORMAT_1 = """
INSERT INTO library
    SELECT id, kind, title, '', changed, 0, revision, 0, NULL, fold(title), content FROM kept;
DROP TABLE kept"""
_LISTED = 100
_MOST_UNDONE = 200
_PAGES = {"scrabble": "play"}  # the other kinds have their own names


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
    kind: Kind
    title: str
    detail: str
    changed: float  # seconds since 1970
    deleted: bool
    address: str  # of its page


@dataclass(frozen=True)
class Kept:
    id: str
    revision: int
    clock: float  # `Store.clock` at its last change
    content: dict[str, Any]


class Store:
    """In `add` and `change`, `detail` is listed under the title. A search looks in those two, and
    in `text`, so none of the three may hold a secret."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.RLock()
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
        self._epoch: float = time.monotonic() - self._run("SELECT seconds FROM clock")[0][0]

    def _set_up(self) -> None:
        self._db.create_function("fold", 1, _folded)
        with self._transaction():
            is_new = not self._run("SELECT 1 FROM sqlite_master")
            version = self._run("PRAGMA user_version")[0][0]
            if not is_new and self._run("PRAGMA application_id") != [(_APPLICATION,)]:
                raise FileFormatError(f"{self._path}: this is not the web app's database")
            if version > VERSION:
                raise FileFormatError(f"{self._path}: format {version} needs a newer Kibitz")
            if version < VERSION:
                for statement in (_SCHEMA if is_new else f"{_SCHEMA};{_FROM_FORMAT_1}").split(";"):
                    self._run(statement)
                self._run(f"PRAGMA application_id = {_APPLICATION}")
                self._run(f"PRAGMA user_version = {VERSION}")
        self._run("PRAGMA journal_mode = WAL")
        self._run("PRAGMA synchronous = FULL")
        self._run("PRAGMA secure_delete = ON")

    def close(self, *, has_served: bool = True) -> None:
        """The time for which it was only read is charged to no game's clock."""
        with self._lock:
            with suppress(Unwritable):
                if has_served:
                    self.clock()
            self._db.close()

    def clock(self) -> float:
        """The seconds for which servers have run on this store. Each reading is saved, so a crash
        never turns it back past one, and it stands still while no server runs."""
        with self._lock:
            self._run("UPDATE clock SET seconds = ?", seconds := self.now())
        return seconds

    def now(self) -> float:
        """As `clock`, but the reading is not saved until the next change is."""
        return time.monotonic() - self._epoch

    # One game

    def add(
        self,
        kind: Kind,
        title: str,
        content: dict[str, Any],
        *,
        detail: str = "",
        text: str = "",
        key: str | None = None,
        if_untouched: bool = False,
    ) -> Kept:
        """If a game has this `key` already, that one is returned, so a request that comes twice
        makes one game. With `if_untouched`, one that was changed or deleted does not count."""
        with self._transaction():
            query = "SELECT id, revision, clock, content FROM library WHERE key = ? AND kind = ?"
            query += " AND NOT revision AND NOT deleted" if if_untouched else ""
            for id, revision, clock, found in self._run(query, key, kind):
                return Kept(id, revision, clock, json.loads(found))
            kept = Kept(secrets.token_hex(8), 0, self.clock(), content)
            self._run(
                "INSERT INTO library VALUES (?, ?, ?, ?, ?, ?, 0, 0, ?, fold(?), ?)",
                *(kept.id, kind, title, detail, time.time(), kept.clock, key),
                *(f"{title} {detail} {text}", json.dumps(content)),
            )
        return kept

    def get(self, kind: Kind, id: str, revision: int | None = None) -> Kept:
        noun = "review" if kind == "review" else "game"
        query = "SELECT revision, clock, deleted, content FROM library WHERE id = ? AND kind = ?"
        for found, clock, deleted, content in self._run(query, id, kind):
            if deleted:
                raise NotFound(f"this {noun} was deleted, and the library can restore it")
            if revision not in (None, found):
                raise Conflict
            return Kept(id, found, clock, json.loads(content))
        raise NotFound(f"there is no such {noun}")

    def change(
        self,
        kept: Kept,
        title: str,
        content: dict[str, Any],
        *,
        detail: str = "",
        text: str = "",
        history: Way | Literal["edit"] | None = None,
    ) -> Kept:
        """Raises `Conflict` if another change came first.

        An "edit" can be undone. For "undo" and "redo", the content is what `recall` gave.
        """
        query = """UPDATE library SET title = ?, detail = ?, changed = ?, clock = ?,
            revision = revision + 1, search = fold(?), content = ?
            WHERE id = ? AND revision = ? AND NOT deleted"""
        with self._transaction():
            new = replace(kept, revision=kept.revision + 1, clock=self.clock(), content=content)
            values = title, detail, time.time(), new.clock, f"{title} {detail} {text}"
            if not self._run(query, *values, json.dumps(content), kept.id, kept.revision):
                raise Conflict
            if history:
                self._remember(kept, history)
        return new

    def ways(self, id: str) -> list[Way]:
        """Those in which `recall` can go."""
        return [way for (way,) in self._run("SELECT DISTINCT way FROM history WHERE id = ?", id)]

    def recall(self, id: str, way: Way) -> dict[str, Any]:
        query = "SELECT content FROM history WHERE id = ? AND way = ? ORDER BY number DESC LIMIT 1"
        for (content,) in self._run(query, id, way):
            return dict(json.loads(content))
        raise InputError(f"there is nothing to {way}")

    def _remember(self, old: Kept, change: Way | Literal["edit"]) -> None:
        forget = """DELETE FROM history WHERE number IN (SELECT number FROM history
            WHERE id = ? AND way = ? ORDER BY number DESC LIMIT ? OFFSET ?)"""
        if change == "edit":
            self._run(forget, old.id, "redo", -1, 0)
            self._run(forget, old.id, "undo", -1, _MOST_UNDONE - 1)
        else:
            self._run(forget, old.id, change, 1, 0)
        way, content = "redo" if change == "undo" else "undo", json.dumps(old.content)
        self._run("INSERT INTO history VALUES (NULL, ?, ?, ?)", old.id, way, content)

    # Deleting

    def remove(self, kind: Kind, id: str) -> None:
        """It stays among the deleted games until it is restored or erased."""
        self._run("UPDATE library SET deleted = 1 WHERE id = ? AND kind = ?", id, kind)

    def restore(self, id: str) -> None:
        self._run("UPDATE library SET deleted = 0 WHERE id = ?", id)

    def erase(self, id: str) -> None:
        with self._transaction():
            if not self._run("DELETE FROM library WHERE id = ? AND deleted", id):
                raise InputError("only a game that has been deleted can be erased")
            self._run("DELETE FROM history WHERE id = ?", id)

    # Listing

    def listing(self, id: str) -> Listing:
        for found in self._listed("id = ?", id):
            return found
        raise NotFound("there is no such game")

    def latest(self, kind: Kind) -> list[Listing]:
        return self.search("", kind)[0]

    def search(
        self,
        text: str,
        kind: Kind | None = None,
        *,
        deleted: bool = False,
        skip: int = 0,
        count: int = _LISTED,
    ) -> tuple[list[Listing], int]:
        """Some of the games that have every word of the text, the latest first; and how many do."""
        words = _folded(text).split()
        where = "deleted = ? AND kind = coalesce(?, kind)" + " AND instr(search, ?)" * len(words)
        values = deleted, kind, *words
        with self._lock:
            [(total,)] = self._run(f"SELECT count(*) FROM library WHERE {where}", *values)
            where += " ORDER BY changed DESC LIMIT ? OFFSET ?"
            return self._listed(where, *values, count, skip), total

    def _listed(self, where: str, *values: object) -> list[Listing]:
        query = f"SELECT id, kind, title, detail, changed, deleted FROM library WHERE {where}"
        return [
            Listing(id, kind, title, detail, changed, bool(gone), f"/{_PAGES.get(kind, kind)}/{id}")
            for id, kind, title, detail, changed, gone in self._run(query, *values)
        ]

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._lock:
            self._run("BEGIN IMMEDIATE")
            try:
                yield
                self._run("COMMIT")
            finally:
                self._db.rollback()  # which does nothing after a commit

    def _run(self, query: str, *values: object) -> list[Any]:
        """The rows that were found; or an empty one for each that was changed."""
        try:
            with self._lock:
                cursor = self._db.execute(query, values)
                return cursor.fetchall() or [()] * max(cursor.rowcount, 0)
        except sqlite3.Error as error:
            raise Unwritable(f"{self._path}: {files.reason(error)}") from None


def _folded(text: str) -> str:
    """Without case or accents."""
    parts = unicodedata.normalize("NFKD", text.casefold())
    return parts if parts.isascii() else "".join(x for x in parts if not unicodedata.combining(x))
