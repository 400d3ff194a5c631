"""A long batch of games, which its worker totals and lays out in SQLite's own pages.

The client then copies it with one statement. Game by game, it would fall behind a large cluster.
"""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from kibitz.arena.running.referee import Pair, Pairs
from kibitz.arena.statistics.tally import Tally
from kibitz.arena.storage.store import INSERT_GAME, LARGE_PAGES, game_rows, pair_row
from kibitz.core.tasks.executors import Stop, Stopped

FEWEST_PACKED = 200  # pairs
_PAIRS_PER_CALL = 200  # as fast players look at no `stop`
_GAMES = (
    "CREATE TABLE games (match, number, points, score_a, score_b, cpu_a, cpu_b, forfeit, moves)"
)


class Pack(NamedTuple):
    tally: Tally
    image: bytes  # of a database with only the table `games`


@dataclass(frozen=True)
class Batches:
    """A `Job`. A match that must see each pair, for an SPRT or for its luck, is not `packed`."""

    pairs: Pairs
    match: int
    flipped: bool
    packed: bool

    def __call__(self, numbers: range, stop: Stop) -> Pack | list[Pair]:
        played: list[Pair] = []
        for first in range(0, len(numbers), _PAIRS_PER_CALL):
            if stop():
                raise Stopped
            played += self.pairs(numbers[first : first + _PAIRS_PER_CALL], stop)
        if not self.packed or len(played) < FEWEST_PACKED:
            return played
        tally = Tally(flipped=self.flipped)
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
            db.execute(LARGE_PAGES)
            db.execute(_GAMES)
            db.execute("BEGIN")
            for number, pair in zip(numbers, played, strict=True):
                tally.take(pair_row(*pair))
                db.executemany(INSERT_GAME, game_rows(self.match, number, *pair))
            db.execute("COMMIT")
            return Pack(tally, db.serialize())

    clean_up = staticmethod(Pairs.clean_up)
