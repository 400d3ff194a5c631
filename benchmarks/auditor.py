"""The auditor's false alarms, its power, and its time and memory on a million deals."""

import argparse
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import beta

from benchmarks import deal_records as records
from benchmarks.harness import KIBITZ, cost
from kibitz.core import InputError
from kibitz.fair import audit

TILES, CARDS = records.DECKS["english"], records.DECKS["cards"]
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
FORMS = (
    "sorted",
    "some lines sorted",
    "an extra column",
    "sorted, with an extra column",
    "joined",
    "joined and sorted, with an extra column",
)
SIZES = {
    25: 0.3,
    100: 0.35,
    400: 0.28,
    2000: 0.06,
    10_000: 0.01,
}  # the share of each length of file
SHARES = 0.005, 0.02, 0.1, 0.3, 0.5, 0.9  # of the lines that are sorted
VERDICTS = "pass", "inconclusive", "refused", "fail"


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
            results = (audit(x, deck if stated else None) for x in samples)
            found = [min((test.p for test in x.tests), default=1) for x in results]
            alarms.append(sum(p <= 0.001 for p in found))
            lowest += found
        print(f"| {name} | {' | '.join(map(str, alarms))} |", flush=True)
    total, audits = sum(p <= 0.001 for p in lowest), len(lowest)
    most = beta.ppf(0.95, total + 1, audits - total)
    print(f"\n{total} false alarms in {audits:,}: {total / audits:.3%}; at most {most:.3%} (95%)")
    print(f"p <= 0.01 in {np.mean(np.array(lowest) <= 0.01):.2%} of them")


def _audit_of_a_file(
    rng: np.random.Generator, deals: list[list[str]], game: str, form: str, stated: bool
) -> tuple[str, str]:
    """The verdict on deals that are written down in a random way of this form, and that way."""
    name, sizes, _ = records.GAMES[game]
    style: dict[str, Any] = {"separator": rng.choice(list(", ;\t")), "header": rng.random() < 0.5}
    order, share = None, 1.0 if form != "some lines sorted" else rng.choice(SHARES)
    if "sorted" in form:
        order = rng.choice(list(records.ORDERS[name]))
        records.sort_hands(rng, deals, game, records.ORDERS[name][order], share)
    if "column" in form:
        style |= {"column": rng.choice(list(records.COLUMNS)), "leading": rng.random() < 0.5}
    if "joined" in form:
        style["joined"] = sizes[0]
    way = f"{game}, {len(deals)} deals, {order=!s}, {share=!s}, {stated=}, {style}"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "deals.txt"
        path.write_text(records.written(rng, deals, **style), "utf-8")
        try:
            result = audit(path, records.DECKS[name] if stated else None)
        except InputError as error:
            return "refused", f"{way}: {error}"
    return result.verdict, f"{way}: {result}"


def _games(form: str) -> list[str]:
    can_join = [x for x, (deck, _, rest) in records.GAMES.items() if deck != "numbers" and not rest]
    return can_join if "joined" in form else list(records.GAMES)


def _print_verdicts(verdicts: dict[str, Counter[str]]) -> None:
    print(f"| Files | {' | '.join(VERDICTS)} |")
    for name, counts in verdicts.items():
        print(f"| {name} | {' | '.join(f'{counts[x]:,}' for x in VERDICTS)} |")


def written_down(seed: int, audits: int) -> None:
    """Fair deals, as people record them. Each false alarm is printed."""
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    for number in range(audits):
        rng, form = np.random.default_rng([seed, number]), FORMS[number % len(FORMS)]
        game, stated = str(rng.choice(_games(form))), rng.random() < 0.7
        deals = records.fair_deals(rng, game, rng.choice(list(SIZES), p=list(SIZES.values())))
        verdict, way = _audit_of_a_file(rng, deals, game, form, stated)
        verdicts[f"{form}, deck stated" if stated else "any of those, deck not stated"][
            verdict
        ] += 1
        if verdict == "fail":
            print(f"Audit {number}: {way}\n", flush=True)
    _print_verdicts(dict(sorted(verdicts.items())))
    total = sum(counts["fail"] for counts in verdicts.values())
    most = beta.ppf(0.95, total + 1, audits - total)
    print(f"\n{total} false alarms in {audits:,}: {total / audits:.3%}; at most {most:.3%} (95%)")


def power(seed: int, audits: int) -> None:
    """500 deals from a stated deck. In some, the first hand is given one particular item."""
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    for number in range(audits):
        rng, form = np.random.default_rng([seed, number]), FORMS[number % len(FORMS)]
        game, share = str(rng.choice(_games(form))), rng.choice([0.1, 0.2, 0.5, 1])
        deals = records.rigged_deals(rng, game, 500, share)
        verdict, _ = _audit_of_a_file(rng, deals, game, form, stated=True)
        verdicts[f"rigged in {share:4.0%} of deals"][verdict] += 1
    _print_verdicts(dict(sorted(verdicts.items())))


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
            bare = cost([sys.executable, "-c", read, path])
            used = cost([*KIBITZ, "fair", "audit", path])
        ratio = used.wall / bare.wall
        print(f"| {name} | {used.wall:.0f} s | {used.megabytes:.0f} MB | {ratio:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["false-alarms", "written-down", "power", "million"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--audits", type=int, help="For written-down (6,000) and power (600).")
    args = parser.parse_args()
    if args.what == "written-down":
        written_down(args.seed, args.audits or 6000)
    elif args.what == "power":
        power(args.seed, args.audits or 600)
    else:
        (a_million if args.what == "million" else false_alarms)(args.seed)


if __name__ == "__main__":
    main()
