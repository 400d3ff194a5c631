"""The study box's SQLite file. Each use is one transaction, which is on the disk when it ends."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from kibitz.core.errors import FileFormatError
from kibitz.core.io import files

VERSION = 1
_APPLICATION = 0x4B425A53  # "KBZS"
_PATIENCE = 30  # seconds
# Times are in seconds since 1970.
_SCHEMA = f"""
CREATE TABLE cards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    language TEXT NOT NULL,  -- a digest of its tiles' letters and points
    question TEXT NOT NULL,  -- an alphagram, or a puzzle's CGP
    puzzle TEXT,  -- as JSON
    source TEXT NOT NULL,
    added REAL NOT NULL,
    shown TEXT NOT NULL DEFAULT '',  -- every word that has been shown as its answer
    -- The rest are those of FSRS, and are null until it is first answered.
    state INTEGER, step INTEGER, stability REAL, difficulty REAL, due REAL, last_review REAL,
    UNIQUE (language, question));
CREATE INDEX by_due ON cards (due);
CREATE TABLE answers (
    card INTEGER NOT NULL REFERENCES cards ON DELETE CASCADE,
    time REAL NOT NULL,
    attempt TEXT NOT NULL,
    correct INTEGER NOT NULL,
    lexicon TEXT NOT NULL);
CREATE INDEX by_card ON answers (card);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION}"""


class Database:
    """It holds no connection open, so threads and processes may share one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self.transaction() as db:
            is_new = _is_new(db)
            if is_new and path.stat().st_size == 1:  # SQLite takes such a file for an empty one
                raise FileFormatError(f"{path}: this is not a study box")
        with self.transaction(write=is_new) as db:
            if is_new and _is_new(db):
                for statement in _SCHEMA.split(";"):
                    db.execute(statement)
            if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
                raise FileFormatError(f"{path}: this is not a study box")
            if (version := db.execute("PRAGMA user_version").fetchone()[0]) != VERSION:
                raise FileFormatError(
                    f"{path}: format {version} needs a newer Kibitz; this one reads {VERSION}"
                )

    def rows(self, query: str) -> list[sqlite3.Row]:
        with self.transaction() as db:
            return db.execute(query).fetchall()

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, _PATIENCE, isolation_level=None)) as db:
                db.row_factory = sqlite3.Row
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield db
                db.execute("COMMIT")
        except (OSError, sqlite3.Error) as error:
            reason = files.reason(error)
            raise FileFormatError(f"{self.path}: cannot use the study box: {reason}") from None


def _is_new(db: sqlite3.Connection) -> bool:
    return not db.execute("SELECT 1 FROM sqlite_master").fetchone()
