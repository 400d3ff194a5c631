"""Go's light playouts beside libEGO's, and its search beside Pachi's."""

import re
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.harness import KIBITZ
from benchmarks.headline.work import Work, timed
from kibitz.go import Board, Player, playouts
from kibitz.go.gtp.client import Client

_MOVES = "E5 C4 D3 C3 G4 D6 E6 D7 E7 C2 D2 E8 F8 D8 F7 D4 E4 D5 G2 F9".split()  # noqa: SIM905
_STOPS = 4, 8, 12, 16, 20  # the moves after which there is a search


def works(
    scale: float, libego: Sequence[Path | None], pachi: Path | None, scratch: Path
) -> Iterator[Work]:
    for size, engine in zip((9, 19), libego, strict=True):
        yield from _light_playouts(size, round(scale * 6_000_000 / size**2), engine)
    yield _search(max(round(scale * 10_000), 2000), pachi, scratch / "pachi.log")


def _light_playouts(size: int, count: int, engine: Path | None) -> Iterator[Work]:
    board, name = Board(size), f"Light playouts, {size}x{size}"
    theirs = partial(_libego, engine, count) if engine else None
    together = timed(lambda: playouts(board, count, seed=1, threads=1))
    yield Work(name, count, together, "libEGO", theirs)
    singly = timed(lambda: Player(search="flat", playouts=count, seed=1, threads=1).analyze(board))
    yield Work(f"{name}, in a search", count, singly, "libEGO", theirs)


def _libego(engine: Path, count: int) -> float:
    """It times itself, without its start-up."""
    shown = subprocess.check_output([engine], input=f"benchmark {count}\n", text=True)
    return count / (1000 * max(map(float, re.findall(r"([\d.]+) kpps(?!/)", shown))))


def _search(simulations: int, pachi: Path | None, log: Path) -> Work:
    searches = len(_STOPS) - 1

    def theirs() -> float:
        """Pachi stops when it sees fit, so its time is scaled to the simulations asked for."""
        command = ["env", "-C", str(pachi), "./pachi", "-d3", "-o", str(log), "--nodcnn"]
        command += ["--nojoseki", "-t", f"={simulations}", "threads=1,pass_all_alive"]
        seconds = _later_searches(command)
        done = re.findall(r"WINNER .*/(\d+) games", log.read_text())[-searches:]
        return seconds * searches * simulations / sum(map(int, done))

    command = [*KIBITZ, "go", "gtp", "--player", "default,thrift=no", "--threads", "1"]
    ours = partial(_later_searches, [*command, "--playouts", str(simulations)])
    name = "Simulations of the full search, 9x9"
    return Work(name, searches * simulations, ours, "Pachi", theirs if pachi else None)


def _later_searches(command: list[str]) -> float:
    """A run of the first search alone is taken off, and with it the start-up."""
    first = _searching(command, _STOPS[:1])
    return _searching(command, _STOPS) - first


def _searching(command: list[str], stops: Sequence[int]) -> float:
    with Client(shlex.join(command)) as client:
        client.ask("boardsize 9")
        for stop in stops:
            for line in "clear_board", "komi 7.5":
                client.ask(line)
            for number, move in enumerate(_MOVES[:stop]):
                client.ask(f"play {'bw'[number % 2]} {move}")
            client.ask("genmove b", 600)
    return client.cpu
