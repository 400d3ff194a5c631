"""Training from end to end: play games with a teacher, fit the playouts, and train the network."""

import shutil
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kibitz.core.errors import FileFormatError, InputError, whole_number
from kibitz.core.io import files
from kibitz.core.tasks.parallel import in_order
from kibitz.core.tasks.task import Task
from kibitz.core.versions import fingerprint
from kibitz.go.player import Player
from kibitz.go.points import checked_size
from kibitz.go.search import weights
from kibitz.go.training import descent, games, playout_fit
from kibitz.go.training.examples import Examples, examples_of, joined
from kibitz.go.training.network import Losses, Parameters
from kibitz.go.training.outside_teacher import OutsideTeacher
from kibitz.go.training.own_teacher import OwnTeacher

_PART = 2000  # positions on a small board, and three quarters as many on a large one
_HELD_OUT = 0.02
_BLOCKS = 4
_FINE_TUNING = 0.1  # of the usual learning rate, for weights that are already trained


@dataclass(frozen=True)
class Training:
    """With no `teacher`, a GTP command, `start` or else the shipped weights teach and improve."""

    positions: int
    steps: int
    sizes: Sequence[int]  # batches of games take them in turn
    teacher: str | None = None
    start: Path | None = None
    playouts: int = 1000  # of each of its own searches
    seed: int = 1

    def __post_init__(self) -> None:
        whole_number("positions", self.positions, 1, 10**7)
        whole_number("steps", self.steps, 0, 10**9)
        whole_number("the seed", self.seed, 0)
        if not list(map(checked_size, self.sizes)):
            raise InputError("name at least one size of board")

    def run(self, out: files.PathLike, task: Task) -> dict[int, Losses]:
        """Returns the losses on positions that were held out, by size. Raises `Stopped`.

        Work is kept in the cache until the end, so the same run resumes.
        """
        files.check_writable(out)
        known = weights.load(self.start) if self.start or not self.teacher else None
        origin = known and fingerprint(known.network.hex())
        name = fingerprint(self.teacher, origin, self.playouts, self.seed)[:16]
        work = files.cache_folder() / "go-training" / name
        training, held = [], []
        for examples in joined(self._examples(work, task)):
            cut = max(1, int(len(examples.win) * _HELD_OUT))
            held.append(examples.part(slice(cut)))
            training.append(examples.part(slice(cut, None)))
        start = np.array(known.playouts, np.float32) if known else None
        table = playout_fit.fit(training, start, self.seed, task)
        if known:
            parameters = Parameters.unpacked(np.array(known.network, np.float32))
            rate_scale = _FINE_TUNING
        else:
            parameters, rate_scale = Parameters.fresh(_BLOCKS, np.random.default_rng(self.seed)), 1
        checkpoint = (
            work / f"{fingerprint(self.positions, self.steps, list(self.sizes))[:16]}.checkpoint"
        )
        descent.descend(parameters, training, self.steps, rate_scale, self.seed, checkpoint, task)
        weights.save(weights.Weights._make([table.data, parameters.packed().data]), out)
        shutil.rmtree(work, ignore_errors=True)
        return {examples.size: descent.held_out_losses(parameters, examples) for examples in held}

    def _examples(self, work: Path, task: Task) -> list[Examples]:
        parts, left = list[tuple[int, int, int]](), self.positions
        while left > 0:
            size = self.sizes[len(parts) % len(self.sizes)]
            parts.append((len(parts), size, min(left, _PART if size < 14 else _PART * 3 // 4)))
            left -= parts[-1][2]

        def take(part: tuple[int, int, int]) -> Examples:
            (number, size, count), path = part, work / "{}-{}-{}.lessons".format(*part)
            with suppress(FileFormatError):
                return examples_of(games.load(path))
            with closing(self._teacher(number)) as teacher:
                taken = games.play_games(teacher, size, count, (self.seed, number), task.stop)
            games.save(taken, path)
            return examples_of(games.load(path))

        found = []
        for examples in in_order(take, parts, task.threads):
            found.append(examples)
            task.progress("Playing games", len(found), len(parts))
        return found

    def _teacher(self, number: int) -> games.Teacher:
        if self.teacher:
            return OutsideTeacher(self.teacher)
        seed = self.seed << 32 | number
        return OwnTeacher(Player(playouts=self.playouts, weights=self.start, seed=seed))
