"""The results, in SQLite. docs/bot-authors/arena.md describes the tables.

A match's games are always its first so many pairs, each written whole in one transaction. So a
run resumes by counting them, and two runs of one match agree on what has been played.
"""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from kibitz.arena.players.recipes import Recipe, digests
from kibitz.arena.players.scripts import Script
from kibitz.arena.statistics.tally import PairRow
from kibitz.core.contest import File, Played
from kibitz.core.errors import FileFormatError
from kibitz.core.io import files
from kibitz.core.versions import fingerprint

VERSION = 2
_APPLICATION = 0x4B425A41  # "KBZA"
_PATIENCE = 120  # seconds, for another run's lock
_SCHEMA = """
CREATE TABLE files (sha256 TEXT PRIMARY KEY, name TEXT NOT NULL, zlib BLOB NOT NULL);
CREATE TABLE conditions (
    id INTEGER PRIMARY KEY, fingerprint TEXT NOT NULL UNIQUE, spec TEXT NOT NULL,
    version TEXT NOT NULL, options TEXT NOT NULL, code TEXT NOT NULL, timeout REAL);
CREATE TABLE players (
    id INTEGER PRIMARY KEY, fingerprint TEXT NOT NULL, spec TEXT NOT NULL,
    version TEXT NOT NULL, options TEXT NOT NULL, code TEXT NOT NULL, UNIQUE (fingerprint, spec));
CREATE TABLE matches (
    id INTEGER PRIMARY KEY, conditions INTEGER NOT NULL REFERENCES conditions,
    a INTEGER NOT NULL REFERENCES players, b INTEGER NOT NULL REFERENCES players,
    seed TEXT NOT NULL, tuning INTEGER NOT NULL, started TEXT NOT NULL,
    UNIQUE (conditions, a, b, seed));
CREATE TABLE games (
    match INTEGER NOT NULL REFERENCES matches, number INTEGER NOT NULL, points REAL NOT NULL,
    score_a NUMERIC, score_b NUMERIC, cpu_a REAL NOT NULL, cpu_b REAL NOT NULL,
    forfeit TEXT, moves TEXT NOT NULL, PRIMARY KEY (match, number)) WITHOUT ROWID;
CREATE TABLE unfinished (command TEXT PRIMARY KEY, seed TEXT NOT NULL)
"""
# Version 1 lacks only this.
_LUCK = """TABLE luck (
    match INTEGER NOT NULL, number INTEGER NOT NULL, points REAL NOT NULL,
    PRIMARY KEY (match, number)) WITHOUT ROWID"""
_PAIRS = """
SELECT x.points, y.points, x.cpu_a + y.cpu_a, x.cpu_b + y.cpu_b, x.forfeit, y.forfeit,
    u.points + v.points
FROM games x JOIN games y ON y.match = x.match AND y.number = x.number + 1
LEFT JOIN luck u ON u.match = x.match AND u.number = x.number
LEFT JOIN luck v ON v.match = x.match AND v.number = y.number
WHERE x.match = ? AND x.number >= ? AND x.number % 2 = 1 ORDER BY x.number LIMIT ?
"""
LARGE_PAGES = "PRAGMA page_size = 65536"  # which halve the time to store a batch of games
INSERT_GAME = "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"


def pair_row(x: Played, y: Played) -> PairRow:
    luck = None if x.luck is None or y.luck is None else x.luck - y.luck
    cpu = x.cpu[0] + y.cpu[1], x.cpu[1] + y.cpu[0]
    return x.result, 1 - y.result, *cpu, x.forfeit, y.forfeit, luck


def game_rows(match: int, pair: int, x: Played, y: Played) -> list[tuple[Any, ...]]:
    return [
        (match, 2 * pair + 1, x.result, *x.scores, *x.cpu, x.forfeit, x.moves),
        (match, 2 * pair + 2, 1 - y.result, *y.scores[::-1], *y.cpu[::-1], y.forfeit, y.moves),
    ]


def usual_database() -> Path:
    return files.data_folder() / "arena.sqlite"


class Store:
    def __init__(self, path: files.PathLike, *, create: bool = True, extend: bool = False) -> None:
        """Without `create` the file is only read, unless it can be written and `extend` is set."""
        self.path = Path(path)
        if not create and not files.exists(path):
            raise FileFormatError(f"{path}: there is no such database; a match makes one")
        with self._errors():
            if self.path.is_file() and self.path.stat().st_size == 1:  # SQLite takes it for empty
                raise FileFormatError(f"{path}: this is not an arena's database")
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # Even reading needs a file beside it, unless nothing can change it.
            frozen = not (
                create or os.access(self.path.parent, os.W_OK) or files.exists(f"{path}-wal")
            )
            self._writes = create or (extend and not frozen and os.access(path, os.W_OK))
            uri = self.path.absolute().as_uri() + ("?immutable=1" if frozen else "")
            self._db = sqlite3.connect(uri, timeout=_PATIENCE, isolation_level=None, uri=True)
            try:
                self._set_up(create)
            except BaseException:
                self._db.close()
                raise

    def _set_up(self, create: bool) -> None:
        if create and self._is_new():
            self._db.execute(LARGE_PAGES)
            with self._writing():
                if self._is_new():
                    self._db.execute(f"PRAGMA application_id = {_APPLICATION}")
                    self._db.execute("PRAGMA user_version = 1")
                    for statement in _SCHEMA.split(";"):
                        self._db.execute(statement)
        if self._one("PRAGMA application_id") != _APPLICATION:
            raise FileFormatError(f"{self.path}: this is not an arena's database")
        if (version := self._one("PRAGMA user_version")) not in (1, VERSION):
            raise FileFormatError(
                f"{self.path}: format {version} needs a newer Kibitz; this one reads {VERSION}"
            )
        if version == 1 and self._writes:
            with self._writing():
                if self._one("PRAGMA user_version") == 1:
                    self._db.execute(f"CREATE {_LUCK}")
                    self._db.execute(f"PRAGMA user_version = {VERSION}")
        elif version == 1:
            self._db.execute(f"CREATE TEMP {_LUCK}")
        deadline = time.monotonic() + _PATIENCE
        while create:  # SQLite does not wait for this lock by itself
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        self._db.execute("PRAGMA synchronous = NORMAL")

    def _is_new(self) -> bool:
        return not self._one("SELECT count(*) FROM sqlite_master")

    def close(self) -> None:
        self._db.close()

    def rows(self, query: str, *values: object) -> Generator[Any, None, None]:
        with self._errors():
            cursor = self._db.execute(query, values)
            while rows := cursor.fetchmany(1000):
                yield from rows

    def _one(self, query: str, *values: object) -> Any:
        with self._errors(), closing(self._db.execute(query, values)) as cursor:
            return next(cursor, [None])[0]

    def seed_for(self, command: str, fresh: int) -> int:
        """The seed of an unfinished run of this command, or else `fresh`."""
        with self._writing():
            self._db.execute(
                "INSERT OR IGNORE INTO unfinished VALUES (?, ?)", (command, str(fresh))
            )
            return int(self._one("SELECT seed FROM unfinished WHERE command = ?", command))

    def finish(self, command: str) -> None:
        with self._writing():
            self._db.execute("DELETE FROM unfinished WHERE command = ?", (command,))

    def has_other_versions(self, player: Recipe) -> bool:
        query = "SELECT 1 FROM players WHERE spec = ? AND fingerprint != ?"
        return bool(self._one(query, player.spec, player.fingerprint))

    def match(
        self,
        game: Recipe,
        timeout: float | None,
        players: Sequence[Recipe],
        seed: int,
        tuning: bool,
    ) -> int:
        """The id of a match, which is added if it is new."""
        with self._writing():
            self._keep_files([x for x in game.options.values() if isinstance(x, File)])
            key = {"fingerprint": fingerprint(game.fingerprint, timeout)}
            facts = self._facts(game) | {"spec": game.spec, "timeout": timeout}
            match: dict[str, Any] = {"conditions": self._id("conditions", key, facts)}
            for side, player in zip("ab", players, strict=True):
                key = {"fingerprint": player.fingerprint, "spec": player.spec}
                match[side] = self._id("players", key, self._facts(player))
            started = datetime.now(UTC).isoformat(timespec="seconds")
            return self._id(
                "matches", match | {"seed": str(seed)}, {"tuning": tuning, "started": started}
            )

    def _facts(self, recipe: Recipe) -> dict[str, Any]:
        code: object = recipe.code
        if isinstance(recipe.code, Script):
            self._keep_files([x for x in recipe.code.files if x.name.endswith(".py")])
            code = {
                "class": recipe.code.name,
                "files": {x.name: x.digest for x in recipe.code.files},
            }
        options = json.dumps(digests(recipe.options))
        return {"version": recipe.version, "options": options, "code": json.dumps(code)}

    def _keep_files(self, kept: list[File]) -> None:
        for file in kept:
            if not self._one("SELECT 1 FROM files WHERE sha256 = ?", file.digest):
                row = file.digest, file.name, zlib.compress(file.content, 1)
                self._db.execute("INSERT INTO files VALUES (?, ?, ?)", row)

    def file(self, digest: str) -> File:
        for name, packed in list(
            self.rows("SELECT name, zlib FROM files WHERE sha256 = ?", digest)
        ):
            with self._errors():
                if (file := File(name, zlib.decompress(packed))).digest == digest:
                    return file
        raise FileFormatError(f"{self.path}: the stored file {digest[:8]} is missing or damaged")

    def _id(self, table: str, key: dict[str, Any], facts: dict[str, Any]) -> int:
        row = key | facts
        marks = ", ".join("?" * len(row))
        insert = f"INSERT OR IGNORE INTO {table} ({', '.join(row)}) VALUES ({marks})"
        self._db.execute(insert, tuple(row.values()))
        where = " AND ".join(f"{column} = ?" for column in key)
        return int(self._one(f"SELECT id FROM {table} WHERE {where}", *key.values()))

    def pairs(self, match: int, start: int = 0, most: int = -1) -> Generator[PairRow, None, None]:
        return self.rows(_PAIRS, match, 2 * start + 1, most)

    def games_in(self, match: int) -> int:
        return int(self._one("SELECT max(number) FROM games WHERE match = ?", match) or 0)

    def played(self, match: int, pair: int) -> tuple[Played, Played]:
        query = "SELECT points, score_a, score_b, cpu_a, cpu_b, moves, forfeit FROM games "
        query += "WHERE match = ? AND number IN (?, ?) ORDER BY number"
        x, y = self.rows(query, match, 2 * pair + 1, 2 * pair + 2)
        return Played(x[0], x[1:3], x[3:5], *x[5:]), Played(1 - y[0], y[2:0:-1], y[4:2:-1], *y[5:])

    def add_luck(
        self, match: int, pairs: Sequence[tuple[int, tuple[Played, Played]]]
    ) -> list[float]:
        """Keep the luck of some stored pairs, by their numbers, and return A's in each."""
        if self._writes:
            with self._writing():
                self._insert_luck(match, pairs)
        return [(x.luck or 0) - (y.luck or 0) for _, (x, y) in pairs]

    def _insert_luck(self, match: int, pairs: Iterable[tuple[int, tuple[Played, Played]]]) -> None:
        rows = [
            (match, 2 * number + side, sign * game.luck)
            for number, pair in pairs
            for side, sign, game in zip((1, 2), (1, -1), pair, strict=True)
            if game.luck is not None
        ]
        self._db.executemany("INSERT OR IGNORE INTO luck VALUES (?, ?, ?)", rows)

    def add(
        self,
        match: int,
        start: int,
        pairs: Sequence[tuple[Played, Played]],
        take: Callable[[PairRow], bool],
    ) -> None:
        """Store pairs from number `start` on, for as long as `take` wants them.

        Where another run has stored a pair first, `take` is given that one.
        """
        with self._writing():
            there = list(self.pairs(match, start, len(pairs)))
            rows: list[tuple[Any, ...]] = []
            for index, (x, y) in enumerate(pairs):
                if not take(there[index] if index < len(there) else pair_row(x, y)):
                    break
                rows += game_rows(match, start + index, x, y)
            self._db.executemany(INSERT_GAME, rows[2 * len(there) :])
            self._insert_luck(match, islice(enumerate(pairs, start), len(there), len(rows) // 2))

    def add_image(self, image: bytes, pairs: int) -> bool:
        """Copy the `games` of another database. False if another run has stored any of them."""
        with self._errors():
            self._db.execute("ATTACH ':memory:' AS pack")
            try:
                self._db.deserialize(image, name="pack")
                with self._writing():
                    copy = "INSERT OR IGNORE INTO main.games SELECT * FROM pack.games"
                    return self._db.execute(copy).rowcount == 2 * pairs
            finally:
                self._db.execute("DETACH pack")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._errors():
            self._db.execute("BEGIN IMMEDIATE")
            with self._db:
                yield

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, zlib.error) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            cause = files.reason(error)
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                cause += ". Is the disk full? What was stored is safe, and the same command resumes"
            raise FileFormatError(f"{self.path}: {cause}") from None
