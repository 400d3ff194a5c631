"""Training from end to end: play games with a teacher, fit the playouts, and train the network."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kibitz.core.contest import File
from kibitz.core.errors import InputError, whole_number
from kibitz.core.io import files
from kibitz.core.tasks.executors import Executor
from kibitz.core.tasks.task import Task
from kibitz.core.training.arrays import Arrays, joined, row_count
from kibitz.core.training.runs import Run, need_torch, open_run
from kibitz.core.versions import fingerprint
from kibitz.go.points import checked_size
from kibitz.go.search import weights
from kibitz.go.training.examples import Examples, examples_of
from kibitz.go.training.games import Games
from kibitz.go.training.lessons import Lessons

_OUTSIDE_LESSON = 2000  # positions, for which it is worth starting an outside teacher
_LARGE_BOARD, _LARGE_SHARE = 14, 0.75  # of the positions that a small one gets
_LONG_GAME = 1.5  # moves for each point
_HELD_OUT = 0.02
_BLOCKS = 4
# Weights that are already trained get a share of the usual learning rate. It grows with the steps,
# since a long run has time to win back what a high rate unsettles.
_LEAST_SHARE, _STEPS_FOR_FULL_RATE = 0.1, 50_000


@dataclass(frozen=True)
class Training:
    """With no `teacher`, a GTP command, `start` or else the shipped weights teach and improve."""

    positions: int
    steps: int
    sizes: Sequence[int]  # one that is named twice gets twice the positions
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
        need_torch("Go's weights")

    def run(
        self, out: files.PathLike, executor: Executor, task: Task
    ) -> dict[int, dict[str, float]]:
        """Returns the losses on positions that were held out, by size. Raises `Stopped`."""
        from kibitz.core.training import descent
        from kibitz.go.training import network, playout_fit

        files.check_writable(out)
        known = weights.load(self.start) if self.start or not self.teacher else None
        origin = known and fingerprint(known.network.hex(), known.playouts.hex())
        subject = self.teacher, origin, self.playouts
        with open_run("go", subject, self.seed, executor, task) as run:
            training, held = self._examples(run)
            # The games are of use to a run with other numbers, but the fits are not.
            fits = fingerprint(self.positions, self.steps, list(self.sizes))[:16]
            start = np.array(known.playouts, np.float32) if known else None
            table = playout_fit.fit(run, f"playouts-{fits}", training, start)
            if known:
                model = network.Network.unpacked(np.array(known.network, np.float32))
            else:
                model = descent.seeded(lambda: network.Network(_BLOCKS), self.seed)
            rate_scale = self.steps / _STEPS_FOR_FULL_RATE if known else 1
            rate_scale = min(max(rate_scale, _LEAST_SHARE), 1)
            network.fit(run, f"network-{fits}", model, training, self.steps, rate_scale)
            losses = {x.size: network.held_out_losses(model, x)._asdict() for x in held}
            weights.save(weights.Weights._make([table.data, model.packed().data]), out)
        return losses

    def _examples(self, run: Run) -> tuple[list[Examples], list[Examples]]:
        """For each size, those to learn from and those that are held out."""
        shares = {
            size: count * (1 if size < _LARGE_BOARD else _LARGE_SHARE)
            for size, count in sorted(Counter(self.sizes).items())
        }
        training, held = [], []
        for size, share in shares.items():
            positions = math.ceil(self.positions * share / sum(shares.values()))
            examples = examples_of(self._games(run, size, positions), run.task.stop)
            cut = max(1, int(len(examples.win) * _HELD_OUT))
            held.append(examples.part(slice(cut)))
            training.append(examples.part(slice(cut, None)))
        return training, held

    def _games(self, run: Run, size: int, positions: int) -> Games:
        """Games differ in length, so more are asked for until there are enough positions."""
        lesson = min(positions, _OUTSIDE_LESSON) if self.teacher else 1
        start = File.read(self.start, "Go weights") if self.start else None
        job = Lessons(size, lesson, self.seed, self.teacher, start, self.playouts)
        parts, numbers = list[Arrays](), range(0)
        while (left := positions - sum(map(row_count, parts))) > 0:
            more = math.ceil(left / (lesson + _LONG_GAME * size * size))
            numbers = range(numbers.stop, numbers.stop + more)
            stage = f"Playing {'more ' if parts else ''}games on {size}x{size}"
            parts.append(run.generate(f"games-{size}-{lesson}", job, numbers, stage))
        return Games(**joined(parts))
