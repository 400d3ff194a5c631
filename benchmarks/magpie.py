"""Kibitz beside MAGPIE on one thread, taking turns on the same work with the same leaves."""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.harness import KIBITZ, cost, game_positions, ratios
from kibitz.core.native import builds
from kibitz.scrabble import Engine, Position
from kibitz.scrabble.engine.backend import Techniques
from kibitz.scrabble.engine.engine import assemble
from kibitz.words import Lexicon

LEXICON = "CEL_ENABLE"
SET = "set -mode sync -hr false -shwithmoves false"
BEST = f"{SET} -wmp true -r1 best -r2 best -numplays 1"
EVERY = f"{SET} -wmp false -r1 all -r2 all"
ROOM = 1_000_000  # for every play of any position


class Work(NamedTuple):
    name: str
    units: int
    theirs: Callable[[], float]  # each gives CPU seconds
    ours: Callable[[str], float]  # on a build


class Contest:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder, self.scratch = folder, scratch
        self.leaves = folder / "data" / "lexica" / f"{LEXICON}.klv2"

    def works(self, scale: float) -> Iterator[Work]:
        self.kibitz("autoplay --games 1")("")  # fills the cache
        games = round(10_000 * scale)
        arguments = f"autoplay games {games} -seed 1 -wmp true"
        theirs = self.magpie(arguments, "", f"Games Played: {games}", 1)
        yield Work(
            "Self-play games", games, theirs, self.kibitz(f"autoplay --games {games} --seed 1")
        )

        positions = game_positions(Engine("enable"), round(100_000 * scale))
        yield (best := self.listing("Best play", positions, BEST, "--top 1 --no-count"))
        reading = self.magpie(BEST, "".join(f"cgp {x.cgp}\n" for x in positions), "error", 0)
        yield Work(
            "Best play, less reading",
            len(positions),
            lambda: best.theirs() - reading(),
            lambda build: self.batch(positions, build),
        )
        yield self.listing(
            "Every play, the best printed", positions[::5], f"{EVERY} -numplays 1", "--top 1"
        )
        yield self.listing(
            "Every play, all printed",
            positions[::50],
            f"{EVERY} -numplays {ROOM} -ma {ROOM}",
            "--all",
        )

    def listing(self, name: str, positions: list[Position], theirs: str, ours: str) -> Work:
        cgps = [position.cgp for position in positions]
        script = "".join(f"cgp {cgp}\ngenerate\n" for cgp in cgps)
        return Work(
            name,
            len(cgps),
            self.magpie(theirs, script, "Showing", len(cgps)),
            self.kibitz(f"moves - --json {ours}", "\n".join(cgps)),
        )

    def magpie(self, arguments: str, script: str, sign: str, times: int) -> Callable[[], float]:
        """MAGPIE exits with 0 after an error and would look very fast, so its output is checked."""
        arguments += f" -lex {LEXICON} -threads 1 -savesettings false"
        command = [str(self.folder / "bin" / "magpie"), *arguments.split()]
        run = subprocess.run(command, input=script, cwd=self.folder, capture_output=True, text=True)
        if run.stdout.count(sign) != times:
            raise SystemExit(f"MAGPIE did not do `{arguments}`:\n{run.stdout[-500:]}")
        stdin = self.saved(script)
        return lambda: cost(command, stdin=stdin, folder=self.folder).cpu

    def kibitz(self, arguments: str, text: str = "") -> Callable[[str], float]:
        arguments += " --lexicon enable --threads 1"
        command = [*KIBITZ, "scrabble", *arguments.split(), "--leaves", self.leaves]
        stdin = self.saved(text)
        return lambda build: cost(command, stdin=stdin, env={"KIBITZ_BUILD": build}).cpu

    def batch(self, positions: list[Position], build: str) -> float:
        engine = assemble(Lexicon("enable"), leaves=self.leaves, techniques=Techniques(build=build))
        start = time.process_time()
        for moves in engine.batch(positions, 1, threads=1):
            moves.to_json()
        return time.process_time() - start

    def saved(self, text: str) -> Path:
        path = self.scratch / str(len(list(self.scratch.iterdir())))
        path.write_text(text)
        return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"a built MAGPIE that has the lexicon {LEXICON}")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1.0, help="of the amount of work")
    args = parser.parse_args()
    levels = builds.available("scrabble")
    print("| Work | MAGPIE |", " | ".join(f"Kibitz {x} | Ratio" for x in levels), "|")
    with tempfile.TemporaryDirectory() as scratch:
        for work in Contest(args.folder.resolve(), Path(scratch)).works(args.scale):
            rounds = [(work.theirs(), *map(work.ours, levels)) for _ in range(args.rounds)]
            theirs, *ours = zip(*rounds, strict=True)
            cells = [f"{work.units / median(theirs):,.0f}"]
            cells += [f"{work.units / median(x):,.0f} | {ratios(theirs, x)}" for x in ours]
            print(f"| {work.name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
