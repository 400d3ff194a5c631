"""The auditor's false alarms on fair deals, and its time and memory on a million deals."""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.stats import beta

from benchmarks.harness import KIBITZ, cost
from kibitz.fair import audit
from kibitz.scrabble import TileSet

_ENGLISH = TileSet.load("english")
_NAMES = ("?", *_ENGLISH.alphabet.letters)
TILES = [name for name, count in zip(_NAMES, _ENGLISH.counts, strict=True) for _ in range(count)]
CARDS = [rank + suit for suit in "SHDC" for rank in "A23456789TJQK"]
# The deck, how many are drawn, and whether the auditor is told the deck.
CASES: dict[str, tuple[list[str], int, bool]] = {
    "3 items": (list("123"), 3, False),
    "6 items": (list("123456"), 6, False),
    "52 cards": (CARDS, 52, False),
    "5 of 52 cards": (CARDS, 5, False),
    "100 items": (list(map(str, range(100))), 100, False),
    "100 tiles": (TILES, 100, False),
    "7 of 100 tiles": (TILES, 7, True),
    "7 tiles, deck not stated": (TILES, 7, False),
}
RUNS = {20: 2000, 100: 1000, 1000: 500, 20_000: 50}  # by the number of deals


def fair_deals(rng: np.random.Generator, deck: list[str], count: int) -> list[list[str]]:
    deals: list[list[str]] = rng.permuted(np.tile(deck, (count, 1)), axis=1).tolist()
    return deals


def false_alarms(seed: int) -> None:
    rng = np.random.default_rng(seed)
    print(
        "| Deals of | " + " | ".join(f"{x:,} deals, {n:,} audits" for x, n in RUNS.items()) + " |"
    )
    lowest = []
    for name, (deck, length, stated) in CASES.items():
        alarms = []
        for count, runs in RUNS.items():
            samples = ([x[:length] for x in fair_deals(rng, deck, count)] for _ in range(runs))
            found = [audit(x, deck if stated else None).tests[0].p for x in samples]
            alarms.append(sum(p <= 0.001 for p in found))
            lowest += found
        print(f"| {name} | {' | '.join(map(str, alarms))} |", flush=True)
    total, audits = sum(p <= 0.001 for p in lowest), len(lowest)
    most = beta.ppf(0.95, total + 1, audits - total)
    print(f"\n{total} false alarms in {audits:,}: {total / audits:.3%}; at most {most:.3%} (95%)")
    print(f"p <= 0.01 in {np.mean(np.array(lowest) <= 0.01):.2%} of them")


def a_million(seed: int) -> None:
    rng = np.random.default_rng(seed)
    read = "import sys\nfor line in open(sys.argv[1]): line.split()"
    print("| A million deals of | Time | Memory | Time over that of splitting the lines |")
    for name in "100 items", "100 tiles":
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "deals.txt"
            with path.open("w") as file:
                for _ in range(1000):
                    deals = fair_deals(rng, CASES[name][0], 1000)
                    file.writelines(" ".join(deal) + "\n" for deal in deals)
            bare, used = (
                cost([sys.executable, "-c", read, path]),
                cost([*KIBITZ, "fair", "audit", path]),
            )
        ratio = used.wall / bare.wall
        print(f"| {name} | {used.wall:.0f} s | {used.megabytes:.0f} MB | {ratio:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["false-alarms", "million"])
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    (a_million if args.what == "million" else false_alarms)(args.seed)


if __name__ == "__main__":
    main()
