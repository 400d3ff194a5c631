"""What the benchmarks share: timing a command, and positions from real games."""

import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from kibitz.fair import SeededSource
from kibitz.scrabble import Engine, Game, Position
from kibitz.scrabble.position.position import position_of, raw_of

KIBITZ = [sys.executable, "-m", "kibitz"]


class Cost(NamedTuple):
    cpu: float  # seconds, user and system, start-up included
    wall: float
    megabytes: float  # at the peak


def cost(
    command: Sequence[object],
    *,
    stdin: Path | None = None,
    folder: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> Cost:
    """Run a command to its end, and throw away what it prints. Linux only."""
    with Path(stdin or os.devnull).open("rb") as source:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdin=source,
            stdout=subprocess.DEVNULL,
            cwd=folder,
            env={**os.environ, **(env or {})},
        )
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command} exited with {process.returncode}")
    return Cost(
        usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024
    )


def ratios(tops: Sequence[float], bottoms: Sequence[float]) -> str:
    """The median of the rounds' ratios, and their range."""
    each = [top / bottom for top, bottom in zip(tops, bottoms, strict=True)]
    if len(each) == 1:
        return f"{each[0]:.2f}"
    return f"{median(each):.2f} ({min(each):.2f} to {max(each):.2f})"


def game_positions(engine: Engine, number: int) -> list[Position]:
    """Positions from seeded games of best play, shuffled so that no game's lie together."""
    positions = list(islice((each for game in count() for each in _game(engine, game)), number))
    random.Random(0).shuffle(positions)
    return positions


def _game(engine: Engine, seed: int) -> Iterator[Position]:
    game = Game(engine, source=SeededSource(seed))
    while not game.over:
        yield (position := with_both_racks(game))
        game.play(engine.best(position))


def with_both_racks(game: Game) -> Position:
    """The mover's position as any program reads it, with none of the CGP's operations."""
    position, other = game.view().position, game.view(1 - game.mover).position
    racks = raw_of(position).racks[0], raw_of(other).racks[0]
    return position_of(raw_of(position)._replace(racks=racks, operations=""), position.rules)
