"""The turns of self-play, in batches or in a file."""

from collections.abc import Generator, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from kibitz.core.errors import whole_number
from kibitz.core.io.files import PathLike
from kibitz.core.io.npz import GrowingNpz
from kibitz.core.tasks.parallel import paced
from kibitz.core.tasks.task import Task
from kibitz.fair.seeded import fresh_seed
from kibitz.scrabble.engine.backend import Backend
from kibitz.scrabble.engine.self_play import MOST_GAMES, Autoplay, GameResult, added_up, new_bag
from kibitz.scrabble.engine.turns.records import Records, Turns

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable

FORMAT, VERSION = "kibitz-turns", 1


class Piece(NamedTuple):
    """Some whole games."""

    results: list[GameResult]
    turns: Turns


class TurnSource:
    """The games that `autoplay` plays with the same seed."""

    def __init__(
        self, backend: Backend, leaves: "LeaveTable", games: int, seed: int | None
    ) -> None:
        self._backend, self._leaves, self._records = backend, leaves, Records(backend)
        self._games = whole_number("games", games, 1, MOST_GAMES)
        self._seed = fresh_seed() if seed is None else seed
        new_bag(backend, self._seed)  # to refuse a bad seed, or too few tiles, at once

    def batches(self, size: int, threads: int) -> Iterator[Turns]:
        waiting, count = [], 0
        with closing(self._pieces(threads)) as pieces:
            for _, turns in pieces:
                waiting.append(turns)
                count += len(turns["game"])
                if count >= size:
                    whole, used = _joined(waiting), count - count % size
                    for start in range(0, used, size):
                        yield {name: x[start : start + size] for name, x in whole.items()}
                    waiting, count = [{name: x[used:] for name, x in whole.items()}], count - used
        if count:
            yield _joined(waiting)

    def save(self, path: PathLike, words: str, task: Task) -> Autoplay:
        """If the task is stopped, the file has the games so far. `words` is the list's name."""
        with GrowingNpz(path) as file, closing(self._pieces(task.threads)) as pieces:

            def kept(piece: Piece) -> list[GameResult]:
                file.append(piece.turns)
                return piece.results

            totals = added_up(map(kept, pieces), self._games, self._seed, task)
            pieces.close()
            file.save(self._facts(words), task.progress)
        return totals

    def _facts(self, words: str) -> dict[str, Any]:
        rules = self._backend.rules
        return {
            "format": FORMAT,
            "version": VERSION,
            "seed": str(self._seed),  # it may have any number of bits
            "lexicon": words,
            "letters": ["?", *rules.tiles.alphabet.letters],
            "points": rules.tiles.points,
            "layout": [list(row) for row in rules.layout.squares],
        }

    def _pieces(self, threads: int) -> Generator[Piece, None, None]:
        return paced(self.play, range(self._games), threads)

    def play(self, games: range) -> Piece:
        backend, rules = self._backend, self._backend.rules
        most_plays = min(sum(rules.tiles.counts), rules.layout.rows * rules.layout.columns)
        memory, writer = self._records.blank((most_plays + 1) * rules.scoreless_limit)
        results, written, bag = [], [], new_bag(backend, self._seed)
        with backend.workspace() as workspace:
            table = backend.kernels.WrittenPlay(workspace.search, bag, self._leaves, self._leaves)
            table.write_to(writer)
            for game in games:
                results.append(result := GameResult._make(*table.play(game, game + 1)))
                written.append(memory[: result.turns].copy())
        turns = self._records.arrays(np.concatenate(written))
        return Piece(results, turns | _outcomes(games, results))


def _outcomes(games: range, results: list[GameResult]) -> Turns:
    """For each turn, how its game ended for the mover."""
    lengths = np.array([x.turns for x in results])
    turn = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    lead = np.repeat([x.first_score - x.second_score for x in results], lengths)
    lead = np.where(turn & 1, -lead, lead)
    return {
        "result": ((1 + np.sign(lead)) / 2).astype(np.float32),
        "final_spread": lead.astype(np.int32),
        "game": np.repeat(np.arange(games.start, games.stop, dtype=np.int64), lengths),
    }


def _joined(parts: list[Turns]) -> Turns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
