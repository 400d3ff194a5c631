"""Name the bug that best explains the tests that failed."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from kibitz.fair.auditor.battery.distributions import Floats
from kibitz.fair.auditor.battery.finding import Finding
from kibitz.fair.auditor.battery.places import Places
from kibitz.fair.auditor.battery.suite import FROM_PREVIOUS, Baseline

_LARGEST_MODEL = 210  # a model's table takes time as the cube of the deck
_EXPLAINED = 0.8  # of a table's unevenness beyond chance
_CLEARLY_BETTER = 50  # in chi-square
_OF_CONTENTS = {"frequencies", "regions", "hand balance", "variety"}
_ONE_SPOT = 7  # standard deviations


def _up_to(stop: int, size: int) -> Floats:
    weights: Floats = (np.arange(size) < max(stop, 1)) / max(min(stop, size), 1)
    return weights


def _rounded(place: int, size: int) -> Floats:
    weights = _up_to(place + 1, size)
    weights[[0, place]] /= 2
    weights /= weights.sum()
    return weights


# Faulty Fisher-Yates loops: the chance of each partner, for a place's swap.
_LOOPS: dict[str, Callable[[int, int], Floats]] = {
    "swapping each item with any position, not only those left": lambda i, n: _up_to(n, n),
    "never swapping an item with itself (Sattolo's shuffle): an index that is off by one": _up_to,
    "a random byte modulo n, which favours small numbers": lambda i, n: (
        np.bincount(np.arange(256) % (i + 1), minlength=n) / 256
    ),
    "an index that is off by one, and reaches an item already placed": lambda i, n: _up_to(
        i + 2, n
    ),
    "an index that is rounded to the nearest, not down": _rounded,
    "a loop that is off by one, and stops before its last swap": lambda i, n: (
        np.eye(1, n, i)[0] if i == 1 else _up_to(i + 1, n)
    ),
    "a loop that is off by one, and never moves the item at its start": lambda i, n: (
        np.eye(1, n, i)[0] if i == n - 1 else _up_to(i + 1, n)
    ),
}


def diagnose(baselines: list[Baseline], failed: Callable[[Finding], bool]) -> tuple[str, Finding]:
    """The likely bug, and the finding that shows it best."""
    suspects = [(baseline, x) for baseline in baselines for x in baseline.findings if failed(x)]
    for _, finding in suspects:
        if finding.name == "frequencies" and not finding.significance.observed:
            return finding.bug, finding
    baseline, finding = max(suspects, key=lambda pair: abs(pair[1].significance.z))
    # Deals that repeat make every other count too uneven, so they come first, unless a far
    # stronger bias in their contents is what makes them repeat.
    least = abs(finding.significance.z) / 2 if finding.name in _OF_CONTENTS else 0
    repeats = [(b, x) for b, x in suspects if x.name == "repeats" and x.significance.z > least]
    bug = from_table(baseline.places, one_spot=finding.name != "regions")
    if baseline.start and (plain := from_table(baselines[0].places, one_spot=False)):
        baseline, bug = baselines[0], plain
    if bug is None and repeats:
        baseline, finding = repeats[0]
    elif bug is not None:
        finding = next(x for x in baseline.findings if x.name == "places")
        finding = (
            finding
            if failed(finding)
            else max(baseline.findings, key=lambda x: abs(x.significance.z))
        )
    bug = bug or finding.bug + _how_much(finding, baseline)
    if baseline.start == FROM_PREVIOUS and finding.name not in ("steps", "echoes"):
        bug += ", judging each deal from the one before"
    return bug, finding


def _how_much(finding: Finding, baseline: Baseline) -> str:
    """A shuffle into `piles` shifts either count by about n * n / 12 / piles."""
    significance = finding.significance
    if (
        significance.cell
        or baseline.places is None
        or finding.name not in ("descents", "rising sequences")
    ):
        return ""
    piles = baseline.places.length**2 / 12 / abs(significance.observed - significance.expected)
    if piles < 2 * baseline.places.length:
        return ""
    if finding.name == "descents":
        return f" (like about {float(f'{piles:.1g}'):,.0f} different keys)"
    return f" (about {math.log2(piles):.0f})"


def from_table(places: Places | None, *, one_spot: bool) -> str | None:
    """A bug whose own table of items by places accounts for nearly all the unevenness."""
    if places is None:
        return None
    return faulty_loop(places) or (_forced_item(places) if one_spot else None)


def faulty_loop(places: Places) -> str | None:
    if places.copies is None or places.length == 1:  # many bugs give a first place the same bias
        return None
    fair, table = places.deals * places.rates[:, None], places.table

    def misfit(expected: Floats) -> float:
        return float(((table - expected) ** 2 / fair).sum())

    freedom = (len(table) - 1) * places.length
    excess = misfit(fair) - freedom
    if excess > 1.5 * math.sqrt(2 * freedom):
        models = ((misfit(places.deals * table), name) for name, table in _loops(places))
        left, name = min(models, default=(math.inf, ""))
        if left - freedom < (1 - _EXPLAINED) * excess and misfit(fair) - left > _CLEARLY_BETTER:
            return name
    return None


def _forced_item(places: Places) -> str | None:
    if places.copies is None:
        return None
    fair, table = places.deals * places.rates[:, None], places.table
    scores = (table - fair) / np.sqrt(fair)
    kind, place = map(int, np.unravel_index(scores.argmax(), scores.shape))
    rest = np.delete(np.delete(scores, kind, 0), place, 1)
    rest_is_quiet = rest.size > 4 and (rest**2).mean() < 1 + 5 * math.sqrt(2 / rest.size)
    elsewhere = max(np.abs(rest).max(initial=0), np.delete(scores[kind], place).max(initial=0))
    if rest_is_quiet and scores[kind, place] > max(_ONE_SPOT, 1.3 * elsewhere):
        share = (table[kind, place] - fair[kind, 0]) / (places.deals - fair[kind, 0])
        return f"{places.names[kind]} is forced to place {place + 1} in about {share:.1%} of deals"
    return None


def _loops(places: Places) -> Iterator[tuple[str, Floats]]:
    """Each faulty loop's chances of kinds at places: run either way, and dealt from either end."""
    assert places.copies is not None
    size = int(places.copies.sum())
    starts = places.copies.cumsum() - places.copies
    for name, partners in _LOOPS.items() if size <= _LARGEST_MODEL else ():
        chances = np.eye(size)
        for place in reversed(range(size)):
            weights, held = partners(place, size), chances[:, place].copy()
            arriving = chances @ weights
            chances += np.outer(held, weights) - chances * weights
            chances[:, place] = arriving
        for table in chances, chances[::-1], chances[:, ::-1], chances[::-1, ::-1]:
            yield name, np.add.reduceat(table, starts)[:, : places.length]
