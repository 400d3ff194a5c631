"""The equity that knowing an alphagram's words earns in self-play.

Whenever the best move forms one of the words, across or as a cross word, the alphagram earns that
move's equity less the equity of the best move that forms none of them.
"""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from kibitz.core.io import tables
from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.parallel import in_order
from kibitz.core.tasks.task import Task
from kibitz.core.versions import fingerprint
from kibitz.scrabble.engine.engine import Engine, backend_of, engine_key, table_of
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.engine.listing import checked_order
from kibitz.scrabble.engine.turns.games import TurnSource
from kibitz.scrabble.engine.turns.records import Turns
from kibitz.scrabble.position.packed import PASS, unpack_all
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.study.ranking.formed import Array, Boards, keys_of, length_of

# Raise the version when the measure changes, or the moves of self-play.
_FORMAT = tables.Format("playability", 1)
_GAMES_AT_ONCE = 100
_LIST_LENGTHS = (3, 12, 100, None)  # of the moves that are searched in turn for an alternative


class Earnings(NamedTuple):
    """Totals over both players, with an entry for each alphagram."""

    games: int
    plays: Array  # turns on which the best move formed one of its words
    points: Array
    squares: Array  # of the points that each play earned


def earnings(engine: Engine, alphagrams: Array, games: int, seed: int, task: Task) -> Earnings:
    """`alphagrams` are all those of one length, in order, a row each. A whole run is kept in the
    cache, and a task that is stopped gives the games so far."""
    keys = keys_of(alphagrams)
    totals, played = np.zeros((3, len(keys))), 0

    def measure() -> tables.Tables:
        nonlocal played
        order = np.argsort(keys)
        in_turn = keys[order]
        for count, found, points in _pieces(engine, len(alphagrams[0]), games, seed, task.threads):
            places = order[np.searchsorted(in_turn, found)]
            for power in range(3):
                np.add.at(totals[power], places, points**power)
            if (played := played + count) < games:
                task.advance("Playing", played, games)
        return tables.Tables({}, {"totals": totals.data.cast("B")})

    key = fingerprint(engine_key(engine), len(alphagrams[0]), games, hex(seed))
    try:
        kept = tables.cached(_FORMAT, key, measure)
    except Stopped:
        return Earnings(played, *totals)
    return Earnings(games, *np.frombuffer(kept.arrays["totals"]).reshape(3, -1))


def _pieces(
    engine: Engine, length: int, games: int, seed: int, threads: int
) -> Iterator[tuple[int, Array, Array]]:
    """A count of games, and what `earned` gives for them. The pieces are the same on any number of
    threads, so their sums are too."""
    source = TurnSource(backend_of(engine), table_of(engine), games, seed)

    def play(first: int) -> tuple[int, Array, Array]:
        numbers = range(first, min(first + _GAMES_AT_ONCE, games))
        return len(numbers), *earned(engine, source.play(numbers).turns, length)

    with closing(in_order(play, range(0, games, _GAMES_AT_ONCE), threads)) as pieces:
        yield from pieces


def earned(engine: Engine, turns: Turns, length: int) -> tuple[Array, Array]:
    """For each alphagram of this length that each turn's move forms, its key and its points."""
    boards, (tiles, rows, columns) = Boards(turns["board"]), turns["move"].astype(np.int64).T
    tiles = np.where(rows >= 0, tiles, 0).T  # an exchange's are not on the board
    formed = boards.formed(np.arange(len(tiles)), rows[0], columns[0], rows[0] == rows[1], tiles)
    formed.sort(axis=1)
    turn, place = np.nonzero((length_of(formed) == length) & (np.diff(formed, prepend=0) != 0))
    keys, points = formed[turn, place], np.full(len(turn), np.nan)
    for top in _LIST_LENGTHS:
        if len(open_ := np.flatnonzero(np.isnan(points))):
            points[open_] = _over_the_rest(engine, turns, boards, turn[open_], keys[open_], top)
    return keys, points


def _over_the_rest(
    engine: Engine, turns: Turns, boards: Boards, turn: Array, keys: Array, top: int | None
) -> Array:
    """The lead of each turn's best move over the best that does not form its key, or NaN if that
    is not among the `top`. A pass, which the search ranks last of all, is worth nothing."""
    searched, search = np.unique(turn, return_inverse=True)
    lists = _listed(engine, turns["rack"][searched], turns["board"][searched], top)
    counts = np.array([len(x) for x in lists])
    plays, _, equities = np.concatenate(lists).T
    formed = boards.formed(np.repeat(searched, counts), *unpack_all(plays))
    best = (counts.cumsum() - counts)[search]
    ranks = np.minimum(np.arange(counts.max()), counts[search, None] - 1)
    is_other = (formed[best[:, None] + ranks] != keys[:, None, None]).all(axis=2)
    other = best + is_other.argmax(axis=1)
    is_last_resort = (plays[other] == PASS.code) & (turns["unseen"][turn].sum(axis=1) > RACK_SIZE)
    lead = np.maximum(equities[best] - np.where(is_last_resort, 0, equities[other]), 0)
    return np.where(is_other.any(axis=1), lead / POINT, np.nan)


def _listed(engine: Engine, racks: Array, boards: Array, top: int | None) -> list[Array]:
    """For each position, its best moves as rows of a play, a score and an equity."""
    so_far = racks.cumsum(axis=1)
    tiles = (so_far[:, None, :] <= np.arange(RACK_SIZE)[:, None]).sum(axis=2)
    parts = so_far[:, -1:], tiles, boards.reshape(len(boards), -1)
    tasks = np.concatenate(parts, axis=1, dtype=np.uint8, casting="unsafe")  # as `task_for` makes
    backend, order = backend_of(engine), checked_order(top, "equity", False)
    with backend.workspace() as workspace:
        lister = backend.kernels.Lister(workspace.search, table_of(engine), *order)
        answers = lister.answer(tasks.tobytes())
    return [np.frombuffer(records, np.int64).reshape(-1, 3) for _, records in answers]
