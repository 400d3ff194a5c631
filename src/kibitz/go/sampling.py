"""Playouts by themselves, from the empty board or any other."""

from collections.abc import Callable
from dataclasses import dataclass

from kibitz.core.errors import whole_number
from kibitz.core.tasks.parallel import paced, thread_count
from kibitz.core.tasks.progress import Progress, silent
from kibitz.fair.seeded import fresh_seed, seed_key
from kibitz.go.board import Board
from kibitz.go.search.backend import Backend
from kibitz.go.search.options import MOST_PLAYOUTS, Options

_LARGEST_IN_VECTORS = 11  # beyond which one board at a time is faster


@dataclass(frozen=True)
class Playouts:
    playouts: int
    mean_moves: float  # with passes
    black_wins: float  # a fraction, as is the next
    draws: float
    seed: int


def playouts(
    board: Board,
    count: int,
    *,
    policy: str = "light",
    eyes: str = "standard",
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = silent,
    stop: Callable[[], bool] = bool,
) -> Playouts:
    """Each is counted by area. The result depends on the seed, and not on the threads."""
    whole_number("the count", count, 1, MOST_PLAYOUTS)
    chosen = fresh_seed() if seed is None else seed
    backend = Backend(Options(policy=policy, eyes=eyes), board.size)
    start, threads = backend.stones(board), thread_count(threads)
    komi = board.komi + board.compensation
    idle = [
        backend.kernels.VectorPlayouts(start, backend.kernels.Stream(seed_key(chosen)))
        if (policy, eyes) == ("light", "standard") and board.size <= _LARGEST_IN_VECTORS
        else backend.playouts(chosen)
        for _ in range(threads)
    ]

    def work(piece: range) -> tuple[int, ...]:
        kernel = idle.pop()
        try:
            return len(piece), *kernel.many(start, komi, piece.start, len(piece))
        finally:
            idle.append(kernel)

    totals = [0] * 4
    for found in paced(work, range(count), threads):
        totals = [x + y for x, y in zip(totals, found, strict=True)]
        progress("Playing out", totals[0], count)
        if stop():
            break
    done, moves, wins, draws = totals
    return Playouts(done, moves / done, wins / done, draws / done, chosen)
