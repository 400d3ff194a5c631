"""The part of training that threads or other machines share: games with a teacher."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from kibitz.core.contest import File
from kibitz.core.tasks.executors import Stop
from kibitz.core.training.arrays import Arrays, joined
from kibitz.go.player import Player
from kibitz.go.training.games import Teacher, play_games
from kibitz.go.training.outside_teacher import OutsideTeacher
from kibitz.go.training.own_teacher import OwnTeacher


@dataclass(frozen=True)
class Lessons:
    """A `Job`. Each number is a lesson: whole games with a new teacher, up to `positions` or more.

    With no `command` for the teacher, it is the default player, with `weights` if there are any.
    """

    size: int
    positions: int
    seed: int
    command: str | None
    weights: File | None
    playouts: int

    def __call__(self, numbers: range, stop: Stop) -> Arrays:
        return joined([self._lesson(number, stop) for number in numbers])

    def _lesson(self, number: int, stop: Stop) -> Arrays:
        with self._teacher(number) as teacher:
            seed = self.seed, self.size, number
            return play_games(teacher, self.size, self.positions, seed, stop)._asdict()

    @contextmanager
    def _teacher(self, number: int) -> Iterator[Teacher]:
        if self.command:
            with closing(OutsideTeacher(self.command)) as teacher:
                yield teacher
            return
        with TemporaryDirectory() as folder:
            path = None
            if self.weights:
                (path := Path(folder) / "start.weights").write_bytes(self.weights.content)
            seed = self.seed << 40 | self.size << 32 | number
            yield OwnTeacher(Player(playouts=self.playouts, weights=path, seed=seed))
