"""What a user waits for: start-up, building tables, and a second thread."""

import argparse
import sys
import tempfile
from statistics import median

from benchmarks.harness import KIBITZ, Cost, cost, ratios

EMPTY = "/".join(["15"] * 15) + " AEINRST/ 0/0 0"
MIDGAME = (
    "15/15/15/3A10W/1AMENABLE5A/3R1XI1TRUMPED/3O8I1D/3BIOTA4R1Y/3I8O2/3A8Q2/12U2/11HE2/11IS2/"
    "11G3/11H3 EINNOTV/ 225/248 0"
)


def show(name: str, costs: list[Cost], bare: Cost) -> None:
    cpu, peak = median(x.cpu for x in costs), max(x.megabytes for x in costs)
    print(f"| {name} | {cpu:.2f} s | {peak:,.0f} MB | {cpu / bare.cpu:,.0f} |", flush=True)


def large_list(file: str, env: dict[str, str], bare: Cost) -> None:
    keep = (
        "from kibitz.scrabble import TileSet; from kibitz.words import sources\n"
        "from kibitz.scrabble.rules.list_tiles import keep_list\n"
        f"keep_list(sources.from_file({file!r}), 'pl', TileSet.load('polish'), lambda *_: None)"
    )
    score = [*KIBITZ, "scrabble", "score", EMPTY, "8G TRAN", "--lexicon", file, "--tiles", "polish"]
    moves = [*KIBITZ, "scrabble", "moves", EMPTY, "--lexicon", "pl"]
    for name, command, runs in (
        ("`score` in Polish, from text: builds the tables", score, 1),
        ("Keeping the Polish list: builds the tables", [sys.executable, "-c", keep], 1),
        ("`words check` in Polish", [*KIBITZ, "words", "check", "żółw", "--lexicon", "pl"], 3),
        ("`moves` in Polish, first run: learns the leaves", moves, 1),
        ("`moves` in Polish", moves, 3),
    ):
        show(name, [cost(command, env=env) for _ in range(runs)], bare)


def second_thread(env: dict[str, str]) -> None:
    autoplay = [*KIBITZ, "scrabble", "autoplay", "--seed", 1, "--games"]
    cost([*autoplay, 1], env=env)  # builds the tables
    times = [
        [cost([*autoplay, 30_000, "--threads", n], env=env).wall for n in (1, 2)] for _ in range(3)
    ]
    print(f"Self-play on two threads, speed over one: {ratios(*zip(*times, strict=True))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--polish", metavar="FILE", help="a Polish list, such as Debian's wpolish")
    parser.add_argument("--threads", action="store_true", help="time a second thread instead")
    args = parser.parse_args()
    moves = [*KIBITZ, "scrabble", "moves"]
    with tempfile.TemporaryDirectory() as folder:
        env = {"KIBITZ_HOME": folder}
        if args.threads:
            return second_thread(env)
        bare = sorted(cost([sys.executable, "-c", ""]) for _ in range(11))[5]
        print("| Command | CPU time | Memory | Time over that of starting Python |")
        show("`moves`, first run: builds ENABLE's tables", [cost([*moves, MIDGAME], env=env)], bare)
        show("`moves`", [cost([*moves, MIDGAME], env=env) for _ in range(11)], bare)
        show("`--help`", [cost([*KIBITZ, "--help"]) for _ in range(11)], bare)
        if args.polish:
            large_list(args.polish, env, bare)


if __name__ == "__main__":
    main()
