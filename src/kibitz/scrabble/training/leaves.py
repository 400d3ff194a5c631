"""Train leave values in rounds of self-play, each played with what the last one learned.

The result depends only on the seed and the number of games: not on the threads, nor on where
the run was stopped and resumed.
"""

import hashlib
import math
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kibitz.core.errors import FileFormatError, InputError, whole_number
from kibitz.core.io import files, tables
from kibitz.core.tasks.executors import Executor, Stop
from kibitz.core.tasks.task import Task
from kibitz.fair.seeded import fresh_seed, seed_key
from kibitz.scrabble.engine import leaves
from kibitz.scrabble.engine.backend import Backend
from kibitz.scrabble.engine.self_play import MOST_GAMES
from kibitz.scrabble.engine.stand_ins import rule_of_thumb
from kibitz.scrabble.training.sampling import Sampling, Totals
from kibitz.words.lexicon import Lexicon
from kibitz.words.sources import Source

_FIRST_ROUND = 200  # games
_GROWTH = 1.5  # of the rounds
_FADE = 0.5  # of the older racks' weight, at each new round
_SECONDS_PER_CHECKPOINT = 60
_FINEST_WEIGHT = 2**-10


class Training:
    """A run's state, which `checkpoint` keeps. An existing checkpoint is resumed."""

    def __init__(
        self,
        backend: Backend,
        lexicon: Lexicon,
        seed: int | None,
        checkpoint: Path | None,
        source: Source | None = None,
        rounds: float = math.inf,
    ) -> None:
        """Other machines need the lexicon's `source`. The last of the `rounds` has no end."""
        self._rounds = rounds
        self._backend, self._checkpoint, self._source = backend, checkpoint, source
        self._tiles, self._depth = backend.rules.tiles, leaves.deepest(backend.rules.tiles)
        subject = (leaves.pairing(lexicon, self._tiles), *leaves.rules_key(backend.rules))
        self._subject = hashlib.sha256(repr(subject).encode()).hexdigest()
        self.seed = fresh_seed() if seed is None else seed
        seed_key(self.seed)  # which checks it
        self.games = 0
        self._totals = tables.zeros(16 * leaves.table_size(self._tiles, self._depth))
        self._playing = rule_of_thumb(self._tiles)
        if checkpoint and files.exists(checkpoint):
            self._resume(checkpoint, seed)
        ranks = leaves.open_table(backend.kernels, self._table(self._blank_values()))
        self._tally = backend.kernels.Tally(ranks, self._totals.cast("d"), len(self._tiles.counts))

    def run(
        self, games: int | None, executor: Executor, task: Task, seconds: float | None = None
    ) -> leaves.Leaves:
        """Go on until `games` have been played in all, `seconds` have passed, or the task stops."""
        goal = MOST_GAMES if games is None else whole_number("games", games, 1, MOST_GAMES)
        if seconds is not None and not 0 < seconds < math.inf:
            raise InputError(f"the time must be a number of seconds above 0, not {seconds}")
        self._save()  # a folder that cannot be written should fail now
        start = saved = time.monotonic()
        for _ in self._play(goal, executor, task.within(seconds or math.inf).stop):
            now = time.monotonic()
            if seconds and games is None:
                task.progress("Training", int(now - start), math.ceil(seconds))
            else:
                task.progress("Training", self.games, goal)
            if now - saved > _SECONDS_PER_CHECKPOINT:
                self._save()
                saved = now
        self._save()
        return self._estimate()

    def _play(self, goal: int, executor: Executor, stop: Stop) -> Iterator[None]:
        """Yields whenever the state is whole, and so can be saved."""
        totals = np.frombuffer(self._totals, np.float64)
        while self.games < goal and not stop():
            _make_exact(totals)
            round_end = _round_end(self.games, self._rounds)
            job = Sampling(self._backend, self._source, self._playing, self.seed)
            for samples in executor.run(job, range(self.games, min(round_end, goal)), stop):
                job.add(samples, totals)
                self.games += samples.games
                if self.games == round_end:
                    self._playing = self._estimate()
                    self._tally.fade(_FADE)
                yield

    def _blank_values(self) -> memoryview:
        return tables.zeros(4 * leaves.table_size(self._tiles, self._depth)).cast("i")

    def _table(self, values: memoryview) -> leaves.Leaves:
        content = leaves.as_tables(values, self._tiles, self._depth)
        return leaves.from_tables(content, self._tiles, f"trained on {self.games:,} games")

    def _estimate(self) -> leaves.Leaves:
        values = self._blank_values()
        for size in range(1, self._depth + 1):
            self._tally.estimate(values, size)
        return self._table(values)

    def _save(self) -> None:
        if self._checkpoint:
            from kibitz.scrabble.training import checkpoints  # Pydantic is slow to import

            facts, arrays = leaves.tables_of(self._playing)
            header = checkpoints.Header(
                **facts, subject=self._subject, seed=int(self.seed), games=self.games
            )
            run = checkpoints.Checkpoint(header, arrays["values"], self._totals)
            checkpoints.save(run, self._checkpoint)

    def _resume(self, path: Path, seed: int | None) -> None:
        from kibitz.scrabble.training import checkpoints

        header, values, totals = checkpoints.load(path)
        if header.subject != self._subject or seed not in (None, header.seed):
            raise InputError(
                f"{path} holds a run with another word list, rules or seed; "
                "remove it to start afresh, or train to another file"
            )
        if len(totals) != len(self._totals):
            raise FileFormatError(f"{path}: the training file is damaged")
        self.seed, self.games, self._totals[:] = header.seed, header.games, totals
        # A copy, as Windows cannot replace a file that is still mapped.
        content = leaves.as_tables(memoryview(bytes(values)), self._tiles, header.depth)
        self._playing = leaves.from_tables(content, self._tiles, str(path))


def _make_exact(totals: Totals) -> None:
    """Round what has faded, so that adding whole numbers to it loses nothing, in any order."""
    weights, advantages = totals.reshape(-1, 2).T
    weights[:] = (weights / _FINEST_WEIGHT).round() * _FINEST_WEIGHT
    advantages.round(out=advantages)


def _round_end(games: int, rounds: float) -> int:
    end, size, number = _FIRST_ROUND, _FIRST_ROUND, 1
    while end <= games:
        size = int(size * _GROWTH)
        end, number = end + size, number + 1
    return end if number < rounds else MOST_GAMES + 1
