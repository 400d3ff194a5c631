"""Go's search on two threads, and its memory."""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.harness import KIBITZ, cost, ratios
from kibitz.go import Board, Player, playouts


def _wall(board: Board, threads: int) -> float:
    began = time.perf_counter()
    playouts(board, 50_000, policy="learned", threads=threads)
    return time.perf_counter() - began


def threads_and_memory(rounds: int) -> None:
    board = Board(9).play("E5").play("C4")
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
    parser.add_argument("--rounds", type=int, default=3)
    threads_and_memory(parser.parse_args().rounds)


if __name__ == "__main__":
    main()
