"""Go's playouts beside libEGO's, its search beside Pachi's, and its threads and memory."""

import argparse
import re
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.harness import KIBITZ, cost, ratios
from kibitz.go import Board, Player, playouts
from kibitz.go.gtp.client import Client

_MOVES = "E5 C4 D3 C3 G4 D6 E6 D7 E7 C2 D2 E8 F8 D8 F7 D4 E4 D5 G2 F9".split()  # noqa: SIM905
_SIMULATIONS = 20_000


def beside_libego(size: int, engine: Path, rounds: int) -> None:
    count = 30_000_000 // size**2
    theirs, ours, single = list[float](), list[float](), list[float]()
    for seed in range(rounds):
        shown = subprocess.check_output([engine], input=f"benchmark {count}\n", text=True)
        theirs.append(1000 * max(map(float, re.findall(r"([\d.]+) kpps(?!/)", shown))))
        began = time.process_time()
        playouts(Board(size), count, seed=seed, threads=1)
        ours.append(count / (time.process_time() - began))
        began = time.process_time()
        Player(search="flat", playouts=count // 4, seed=seed).analyze(Board(size))
        single.append(count // 4 / (time.process_time() - began))
    print(f"Light playouts, {size}x{size}: {max(ours):,.0f} a second, {ratios(ours, theirs)} times")
    print(f"  libEGO's {max(theirs):,.0f}; one at a time in a search, {ratios(single, theirs)}")


def searching(command: str, moves: int) -> float:
    """CPU seconds, for fresh searches at every fourth of the first moves of one game."""
    with Client(command) as client:
        client.ask("boardsize 9")
        for end in range(4, moves + 1, 4):
            for line in "clear_board", "komi 7.5":
                client.ask(line)
            for number, move in enumerate(_MOVES[:end]):
                client.ask(f"play {'bw'[number % 2]} {move}")
            client.ask("genmove b", 600)
    return client.cpu


def beside_pachi(folder: Path, rounds: int) -> None:
    """A run of the first search alone is taken off both, and with it their start-up."""
    theirs, ours, lengths = list[float](), list[float](), (4, len(_MOVES))
    kibitz = f"'{KIBITZ[0]}' -m kibitz go gtp --player default,thrift=no --threads 1"
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as scratch:
            pachi = f"env -C '{folder}' ./pachi -d3 -o {scratch}/log --nodcnn --nojoseki"
            pachi += f" -t ={_SIMULATIONS} threads=1,pass_all_alive"
            first, whole = (searching(pachi, moves) for moves in lengths)
            log = Path(scratch, "log").read_text()
        done = list(map(int, re.findall(r"WINNER .*/(\d+) games", log)))[-(len(_MOVES) // 4 - 1) :]
        theirs.append(sum(done) / (whole - first))
        first, whole = (searching(f"{kibitz} --playouts {_SIMULATIONS}", n) for n in lengths)
        ours.append(len(done) * _SIMULATIONS / (whole - first))
    print(f"Search, 9x9: {max(ours):,.0f} a second, {ratios(ours, theirs)} times")
    print(f"  Pachi's {max(theirs):,.0f}")


def _wall(board: Board, threads: int) -> float:
    began = time.perf_counter()
    playouts(board, 50_000, policy="learned", threads=threads)
    return time.perf_counter() - began


def threads_and_memory(rounds: int) -> None:
    board = Board(9).play(_MOVES[0]).play(_MOVES[1])
    found = [
        [Player(time=2, threads=n).analyze(board).playouts for n in (2, 1)] for _ in range(rounds)
    ]
    print(f"Two threads: {ratios(*zip(*found, strict=True))} times one")
    clocks = [[_wall(board, n) for n in (1, 2)] for _ in range(rounds)]
    print(f"  with nothing shared, {ratios(*zip(*clocks, strict=True))}")
    with tempfile.TemporaryDirectory() as scratch:
        (game := Path(scratch, "game.sgf")).write_text("(;SZ[9]KM[7.5])")
        command = [*KIBITZ, "go", "analyze", game, "--player", "rave", "--memory", 64]
        short, long = (cost([*command, "--playouts", n]).megabytes for n in (100, 2_000_000))
    print(f"A search that fills a 64 MB tree many times adds {long - short:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--libego", nargs=2, type=Path, help="built for light 9x9, and 19x19")
    parser.add_argument("--pachi", type=Path, help="the folder in which it is built")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    for size, engine in zip((9, 19), given.libego or (), strict=False):
        beside_libego(size, engine, given.rounds)
    if given.pachi:
        beside_pachi(given.pachi, given.rounds)
    threads_and_memory(given.rounds)


if __name__ == "__main__":
    main()
