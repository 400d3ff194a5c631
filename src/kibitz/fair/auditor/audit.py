"""The auditor's verdict, and what a pass is worth."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import special

from kibitz.core.errors import InputError, expect, whole_number
from kibitz.core.io import files
from kibitz.core.tasks.progress import Progress, silent
from kibitz.fair.auditor.battery import suite
from kibitz.fair.auditor.battery.finding import Finding, Test
from kibitz.fair.auditor.battery.places import Places
from kibitz.fair.auditor.battery.repeats import expected_repeats, likeliest
from kibitz.fair.auditor.deals import MOST_DEALS, Deals, clean, collect
from kibitz.fair.auditor.deck import Deck, find_deck
from kibitz.fair.auditor.diagnosis import diagnose
from kibitz.fair.auditor.reading import read_deals

FALSE_ALARMS = 0.001
FEWEST_DEALS = 20
_MOST_WORK = 500_000_000  # deals times the deck's size
_POWER = 0.9


@dataclass(frozen=True)
class Audit:
    """True if the deals passed. `str` gives the summary that the command prints.

    `detectable` is what a pass rules out, nine times in ten: "forced" is the share of deals in
    which one item is put in one place, "excess" is how much likelier that makes it there, and
    "seed_bits" is the size of a seed. Each is None if these deals could not show it at all.
    """

    verdict: str  # "pass" or "fail"
    tests: list[Test]  # the most surprising first
    bug: str | None
    bias: str | None
    deals: int
    length: int
    deck: str
    detectable: dict[str, float | None]
    notes: list[str]
    _names: list[str] = field(repr=False, compare=False)
    _places: Places | None = field(repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    def __str__(self) -> str:
        failures = sum(not test.passed for test in self.tests)
        outcome = f"fail {failures} of" if failures else "pass all"
        lines = [
            f"{self.verdict.upper()}: {self.deals:,} deals of {self.length:,} {outcome} "
            f"{len(self.tests)} test{'s' * (len(self.tests) > 1)}.",
            f"They come from {self.deck}.",
        ]
        if failures:
            return "\n".join([*lines, f"Likely bug: {self.bug}.", f"Size: {self.bias}"])
        forced, excess, bits = self.detectable.values()
        shown = []
        if forced is not None and excess is not None:
            shown.append(
                f"one item forced to one place in {100 * forced:.2g}% of deals, "
                f"which makes it {excess:,.0%} likelier there"
            )
        if bits is not None:
            shown.append(f"a seed of up to {bits:.0f} bits")
        if not shown:
            return "\n".join([*lines, "So few deals could show only a gross fault."])
        lines.append(f"This many deals would most likely have shown {', or '.join(shown)}.")
        return "\n".join([*lines, "A smaller bias could still be there."])

    def write_report(self, path: files.PathLike) -> None:
        """One HTML file, with a heat map of items by places."""
        from kibitz.fair.auditor.report import write_report

        write_report(
            path, [*str(self).split("\n"), *self.notes], self.tests, self._names, self._places
        )


def places_of(audit: Audit) -> Places | None:
    return audit._places


def audit(
    deals: files.PathLike | Iterable[Iterable[Any]] | Callable[[list[Any]], Iterable[Any] | None],
    deck: Iterable[Any] | None = None,
    *,
    count: int = 20_000,
    fields: Sequence[str] = (),
    progress: Progress = silent,
) -> Audit:
    """Test a file of deals, some deals, or a shuffle function. Items are told apart by `str`.

    `deck` is what should be there, in its starting order. A function is called `count` times with
    a fresh copy of it, and returns the deal or shuffles in place. `fields` name the arrays that
    make up a deal, in a file of JSON objects.
    """
    if deck is not None:
        expect("the deck", deck, Iterable, "its items, such as range(52)")
    items = None if deck is None else list(deck)
    stated = None if items is None else list(map(clean, items))
    if isinstance(deals, str | os.PathLike):
        with files.open_file(deals, "deals") as file:
            found = read_deals(file, str(deals), stated, fields)
    else:
        dealt = _shuffled(deals, items, count) if callable(deals) else deals
        found = collect(enumerate(map(_spelled, dealt), 1), "the deals", "deal")
    return judge(found, stated, progress)


def _spelled(deal: Iterable[Any]) -> list[str]:
    return list(map(str, deal.tolist() if isinstance(deal, np.ndarray) else deal))


def _shuffled(
    shuffle: Callable[[list[Any]], Iterable[Any] | None], items: list[Any] | None, count: int
) -> Iterator[Iterable[Any]]:
    if items is None:
        raise InputError("a shuffle function needs a deck to shuffle")
    for _ in range(whole_number("count", count, FEWEST_DEALS, MOST_DEALS)):
        copy = list(items)
        dealt = shuffle(copy)
        yield copy if dealt is None else dealt


def judge(deals: Deals, stated: list[str] | None, progress: Progress = silent) -> Audit:
    count, length = deals.kinds.shape
    if count < FEWEST_DEALS:
        raise InputError(
            f"{deals.source}: too few deals to say anything: {count}; give at least {FEWEST_DEALS}"
        )
    deck = find_deck(deals, stated)
    if count * len(deck) > _MOST_WORK:
        raise InputError(
            f"{deals.source}: for a deck of {len(deck):,}, the limit is "
            f"{_MOST_WORK // len(deck):,} deals"
        )
    notes = list(deals.notes)
    if not deck.known:
        if length == 1:
            raise InputError(
                f"{deals.source}: too few single draws to show the deck; state it, or if a line "
                "holds several items, put spaces between them"
            )
        notes.append(
            "The deals do not show what the deck holds, so only the order within each was tested. "
            "State the deck to test which items come, and for repeats."
        )
    elif deck.how == "assumed":
        notes.append("If the deck holds copies, or items that never came, state it.")
    impossible = suite.contents(deals, deck) if deck.known else None
    baselines = (
        [suite.Baseline("", None, [impossible])] if impossible else suite.run(deals, deck, progress)
    )
    tries = sum(len(baseline.findings) for baseline in baselines)

    def failed(finding: Finding) -> bool:
        return finding.significance.among(tries).p <= FALSE_ALARMS

    ranked = sorted(
        ((baseline, x) for baseline in baselines for x in baseline.findings),
        key=lambda x: x[1].significance.rank,
    )
    tests = [
        Test(
            x.name + f", from {baseline.start}" * bool(baseline.start),
            not failed(x),
            x.significance.among(tries).p,
            float(x.significance.observed),
            float(x.significance.expected),
            x.detail[0].upper() + x.detail[1:],
        )
        for baseline, x in ranked
    ]
    verdict, bug, bias = "pass", None, None
    if not all(test.passed for test in tests):
        verdict, (bug, evidence) = "fail", diagnose(baselines, failed)
        bias = next(
            test.detail for test, (_, x) in zip(tests, ranked, strict=True) if x is evidence
        )
    places = baselines[0].places
    detectable = _detectable(deck, places, FALSE_ALARMS / tries)
    return Audit(
        verdict,
        tests,
        bug,
        bias,
        count,
        length,
        deck.describe(),
        detectable,
        notes,
        deck.names,
        places,
    )


def _detectable(deck: Deck, places: Places | None, level: float) -> dict[str, float | None]:
    found: dict[str, float | None] = dict.fromkeys(("forced", "excess", "seed_bits"))
    if places is None:
        return found
    deals, rate = places.deals, float(places.rates.max())
    biased: float | None = rate
    for _ in range(1 if deck.known else 30):  # an unknown deck's rates rise with the bias
        if biased is not None:
            biased = _rate_that_shows(places, rate + (biased - rate) / places.length, level)
    if biased is not None:
        found.update(forced=(biased - rate) / (1 - rate), excess=biased / rate - 1)
    likeliest_deal = likeliest(deck.counts, places.length)[-1] if deck.known else 1
    if likeliest_deal < 1 and 6 * expected_repeats(deals, likeliest_deal) <= level:
        # One repeat is enough. The bits are rounded down, so the claim is safe.
        found["seed_bits"] = math.floor(math.log2(math.comb(deals, 2) / -math.log(1 - _POWER)))
    return found


def _rate_that_shows(places: Places, expected: float, level: float) -> float | None:
    """The rate at which a cell of the table would most likely fail."""
    deals, cells = places.deals, len(places.names) * places.length
    least = math.ceil(deals * expected) + 1
    counts = np.arange(least, min(deals, least + 8 * math.isqrt(least) + 50) + 1)
    failing = counts[2 * cells * special.betainc(counts, deals - counts + 1, expected) <= level]
    if not len(failing):
        return None
    return float(special.betaincinv(failing[0], deals - failing[0] + 1, _POWER))
