"""Seeded games in which both seats make the move of best equity."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from kibitz.core.tasks.parallel import paced
from kibitz.core.tasks.task import Task
from kibitz.fair.seeded import seed_key
from kibitz.scrabble.engine.backend import Backend
from kibitz.scrabble.engine.leaves import Leaves, open_table
from kibitz.scrabble.rules.rules import enough_for_a_game
from kibitz.scrabble.rules.tiles import from_counts

if TYPE_CHECKING:
    from kibitz.fair.kernels.bag import Bag

MOST_GAMES = 1 << 60


@dataclass(frozen=True, slots=True)
class Autoplay:
    """The totals of a run. `signature` depends on every move, and on nothing else."""

    games: int
    turns: int
    mean_score: float
    seed: int
    signature: int


class GameResult(NamedTuple):
    first_score: int
    second_score: int
    turns: int
    signature: int


def new_bag(backend: Backend, seed: int) -> "Bag":
    enough_for_a_game(backend.rules)
    bag: Bag = backend.kernels.Bag(from_counts(backend.rules.tiles.counts), seed_key(seed))
    return bag


def play_games(
    backend: Backend, seats: tuple[Leaves, Leaves], games: int, seed: int, threads: int
) -> Iterator[list[GameResult]]:
    """Results in order, a few at a time. Game n is dealt by stream n, whoever sits where."""
    tables = [open_table(backend.kernels, leaves) for leaves in seats]

    def play(numbers: range) -> list[GameResult]:
        with backend.workspace() as workspace:
            table = backend.kernels.SelfPlay(workspace.search, new_bag(backend, seed), *tables)
            return list(map(GameResult._make, table.play(numbers.start, numbers.stop)))

    return paced(play, range(games), threads)


def totals(backend: Backend, leaves: Leaves, games: int, seed: int, task: Task) -> Autoplay:
    pieces = play_games(backend, (leaves, leaves), games, seed, task.threads)
    return added_up(pieces, games, seed, task)


def added_up(pieces: Iterable[list[GameResult]], games: int, seed: int, task: Task) -> Autoplay:
    """Takes no more pieces once the task is stopped."""
    played = turns = points = signature = 0
    for results in pieces:
        first, second, more_turns, signatures = map(sum, zip(*results, strict=True))
        played, turns, points = played + len(results), turns + more_turns, points + first + second
        signature = (signature + signatures) % (1 << 32)
        if task.stop():
            break
        task.progress("Playing", played, games)
    return Autoplay(played, turns, points / (2 * played), seed, signature)
