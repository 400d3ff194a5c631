"""Kibitz beside MAGPIE, as whole commands on one thread, taking turns on the same work."""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.harness import KIBITZ, cost, game_positions, ratios
from kibitz.core import builds
from kibitz.scrabble import Engine

LEXICON = "CEL_ENABLE"
QUIET = "-mode sync -hr false -shwithmoves false"
ROOM = 1_000_000  # for every play of any position


class Work(NamedTuple):
    name: str
    units: int
    ours: list[object]
    theirs: str
    script: Path | None = None  # MAGPIE's input


def works(scratch: Path, scale: float) -> Iterator[Work]:
    games = round(10_000 * scale)
    ours: list[object] = ["autoplay", "--games", games, "--seed", 1]
    yield Work("Self-play games", games, ours, f"autoplay games {games} -seed 1 -wmp true")

    cgps = [each.cgp for each in game_positions(Engine("enable"), round(100_000 * scale))]
    for name, share, options, theirs in (
        ("Best play", 1, "--top 1 --no-count", "-wmp true -r1 best -r2 best -numplays 1"),
        ("Every play, the best printed", 5, "--top 1", "-wmp false -r1 all -r2 all -numplays 1"),
        (
            "Every play, all printed",
            50,
            "--all",
            f"-wmp false -r1 all -r2 all -numplays {ROOM} -ma {ROOM}",
        ),
    ):
        chosen = cgps[: len(cgps) // share]
        lines, script = scratch / f"{share}.cgp", scratch / f"{share}.magpie"
        lines.write_text("\n".join(chosen))
        script.write_text("".join(f"cgp {cgp}\ngenerate\n" for cgp in chosen))
        ours = ["moves", lines, "--json", *options.split()]
        yield Work(name, len(chosen), ours, f"set {QUIET} {theirs}", script)


def magpie(folder: Path, arguments: str) -> list[object]:
    common = f"-lex {LEXICON} -threads 1 -savesettings false"
    return [folder / "bin" / "magpie", *arguments.split(), *common.split()]


def check_that_magpie_works(folder: Path, work: Work) -> None:
    """MAGPIE exits with 0 after an error, and would then look very fast."""
    script = work.script.read_text() if work.script else ""
    command = list(map(str, magpie(folder, work.theirs)))
    output = subprocess.run(
        command, input=script, cwd=folder, capture_output=True, text=True
    ).stdout
    done = output.count("Showing") if script else work.units * (f"Played: {work.units}" in output)
    if done != work.units:
        raise SystemExit(f"MAGPIE did {done} of {work.units} in {work.name!r}:\n{output[-500:]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"a built MAGPIE that has the lexicon {LEXICON}")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--scale", type=float, default=1.0, help="of the amount of work")
    args = parser.parse_args()
    folder, levels = args.folder.resolve(), builds.available("scrabble")
    common = [
        "--lexicon",
        "enable",
        "--threads",
        1,
        "--leaves",
        folder / f"data/lexica/{LEXICON}.klv2",
    ]
    cost([*KIBITZ, "scrabble", "autoplay", "--games", 1, *common])  # fills the cache

    print("| Work | MAGPIE, a CPU second |", " | ".join(f"Kibitz {x} | Ratio" for x in levels), "|")
    with tempfile.TemporaryDirectory() as scratch:
        for work in works(Path(scratch), args.scale):
            check_that_magpie_works(folder, work)
            theirs: list[float] = []
            ours: dict[str, list[float]] = {level: [] for level in levels}
            for _ in range(args.rounds):
                theirs.append(
                    cost(magpie(folder, work.theirs), stdin=work.script, folder=folder).cpu
                )
                for level, times in ours.items():
                    command = [*KIBITZ, "scrabble", *work.ours, *common]
                    times.append(cost(command, env={"KIBITZ_BUILD": level}).cpu)
            cells = [f"{work.units / median(x):,.0f} | {ratios(theirs, x)}" for x in ours.values()]
            print(
                f"| {work.name} | {work.units / median(theirs):,.0f} |",
                " | ".join(cells),
                "|",
                flush=True,
            )


if __name__ == "__main__":
    main()
