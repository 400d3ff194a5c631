"""The solvers: beside MAGPIE, on endgames from self-play, and on a second thread."""

import argparse
import json
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from statistics import median

from benchmarks.harness import KIBITZ, cost, ratios
from benchmarks.magpie import LEXICON
from kibitz.fair import SeededSource
from kibitz.scrabble import Engine, Game, Position, solve

SEED = 2026  # never used for tuning
_CLOSE = 40


def from_self_play(engine: Engine, bag: int, seed: int = SEED) -> Iterator[Position]:
    """Each game's first position with so many in the bag, if it has one."""
    for number in count():
        game = Game(engine, source=SeededSource(seed, number))
        while not game.over and game.bag_size > bag:
            game.play(engine.best(game.view().position))
        if not game.over and game.bag_size == bag:
            yield game.view().position


def seconds_to_prove(
    engine: Engine, position: Position | str, limit: float, threads: int = 1
) -> float:
    """Infinite if it is not proved. There is no `time`, as spare time would go to breaking ties."""
    start = time.perf_counter()
    answer = solve(
        position, engine, top=1, threads=threads, stop=lambda: time.perf_counter() - start > limit
    )
    return time.perf_counter() - start if answer.proved else float("inf")


def summary(name: str, times: list[float], limit: float) -> None:
    shares = (f"{sum(x <= part for x in times)} in {part:g} s" for part in (0.1, 1, limit))
    print(f"{name}: of {len(times)}, {', '.join(shares)}; median {median(times):.3f} s", flush=True)


def cases(folder: Path, name: str) -> list[dict[str, object]]:
    return list(map(json.loads, (folder / f"{name}.jsonl").read_text().splitlines()))


def beside_magpie(folder: Path, magpie: Path, rounds: int) -> None:
    """Its values are checked, as it exits with 0 after an error."""
    known = cases(folder, "endgames")
    settings = f"set -mode sync -hr false -lex {LEXICON} -wmp true -threads 1 -savesettings false"
    theirs = [str(magpie / "bin" / "magpie"), *f"{settings} -eplies 25 -ttfraction 0.02".split()]
    with tempfile.TemporaryDirectory() as scratch:
        script, positions = Path(scratch, "script"), Path(scratch, "positions")
        script.write_text("".join(f"cgp {x['cgp']}\nendgame\n" for x in known))
        positions.write_text("\n".join(str(x["cgp"]) for x in known))
        shown = subprocess.check_output(theirs, input=script.read_text(), cwd=magpie, text=True)
        rows = re.findall(r"^(Play +)V .*\n(.*)", shown, re.MULTILINE)
        values = [int(row[len(indent) :].split()[0]) for indent, row in rows]
        if values != [x["value"] for x in known]:
            raise SystemExit(f"MAGPIE did not find the values:\n{shown[-1000:]}")
        ours = [*KIBITZ, "scrabble", "solve", positions, "--top", 1, "--threads", 1, "--json"]
        cost(ours)
        times = [
            (cost(theirs, stdin=script, folder=magpie).cpu, cost(ours).cpu) for _ in range(rounds)
        ]
    slow, quick = zip(*times, strict=True)
    print(f"MAGPIE {median(slow):.1f} s, Kibitz {median(quick):.2f} s: {ratios(slow, quick)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["magpie", "hard", "endgames", "preendgames", "threads"])
    parser.add_argument("--cases", type=Path, help="the folder of endgames.jsonl and the hard ones")
    parser.add_argument("--magpie", type=Path, help=f"a built MAGPIE that has {LEXICON}")
    parser.add_argument("--count", type=int, default=100, help="of positions from self-play")
    args, engine = parser.parse_args(), Engine("enable")
    endgames = islice(from_self_play(engine, 0), args.count)
    if args.part == "magpie":
        beside_magpie(args.cases, args.magpie.resolve(), rounds=3)
    elif args.part == "hard":
        hard = (str(x["cgp"]) for x in cases(args.cases, "endgames-hard"))
        summary("Hard endgames", [seconds_to_prove(engine, x, 10) for x in hard], 10)
    elif args.part == "endgames":
        summary("First-turn endgames", [seconds_to_prove(engine, x, 10) for x in endgames], 10)
    elif args.part == "preendgames":
        close = (x for x in from_self_play(engine, 1) if abs(x.scores[0] - x.scores[1]) <= _CLOSE)
        times = [seconds_to_prove(engine, x, 30) for x in islice(close, args.count)]
        summary("One in the bag", times, 30)
    else:
        timed = ((x, seconds_to_prove(engine, x, 8)) for x in endgames)
        pairs = [(one, seconds_to_prove(engine, x, 30, 2)) for x, one in timed if 1 < one < 8]
        ones, twos = zip(*pairs, strict=True)
        print(f"{len(pairs)} positions: {ratios(ones, twos)}; in all {sum(ones) / sum(twos):.2f}")


if __name__ == "__main__":
    main()
