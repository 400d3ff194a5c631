"""What it costs to have the turns of self-play as arrays, beside plain `autoplay`."""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.harness import KIBITZ, cost, ratios

_IN_BATCHES = """
from kibitz.scrabble import Engine
for turns in Engine("enable").turns({games}, seed=1, threads={threads}): pass
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=1)
    given = parser.parse_args()
    options = ["--lexicon", "enable", "--seed", 1, "--threads", given.threads, "--games"]
    plain = [*KIBITZ, "scrabble", "autoplay", *options]
    with tempfile.TemporaryDirectory() as folder:
        output = ["--output", Path(folder) / "turns.npz", "--force"]
        commands = {
            "Plain `autoplay`": [*plain, given.games],
            "With `--output`": [*plain, given.games, *output],
            "`Engine.turns`": [sys.executable, "-c", _IN_BATCHES.format_map(vars(given))],
        }
        cost([*plain, 1])  # builds the word list's tables
        tenth = cost([*plain, max(given.games // 10, 1), *output])
        rounds = [[cost(x) for x in commands.values()] for _ in range(given.rounds)]
    print("| Run | Rate over plain `autoplay`'s, by CPU time | By the clock | Peak memory |")
    base = [x[0] for x in rounds]
    for name, costs in zip(commands, zip(*rounds, strict=True), strict=True):
        cpu = ratios([x.cpu for x in base], [x.cpu for x in costs])
        wall = ratios([x.wall for x in base], [x.wall for x in costs])
        print(f"| {name} | {cpu} | {wall} | {median(x.megabytes for x in costs):.0f} MB |")
    print(f"With `--output` and a tenth of the games, the peak was {tenth.megabytes:.0f} MB.")


if __name__ == "__main__":
    main()
