"""One test's result."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from kibitz.fair.auditor.battery.distributions import Significance

PURPOSES = {
    "contents": "Items that the deck cannot give",
    "frequencies": "An item that is drawn too often or too seldom",
    "places": "One item that favours or avoids one place",
    "spread": "Small leanings of many items to many places",
    "regions": "Items that are steered to the first places, or to one hand",
    "periods": "A bias that is in only some of the deals",
    "descents": "Too many or too few steps down from one item to the next",
    "inversions": "Pairs of items that tend to keep, or to reverse, their starting order",
    "rising sequences": "Runs of the starting order, as too few riffles leave",
    "fixed points": "Too many or too few items that are still where they began",
    "successions": "Items that still follow their old neighbours",
    "reversed successions": "Items that are still beside their old neighbours, the other way round",
    "parity": "Orders that take an odd number of swaps, against even ones",
    "neighbours": "One item that sticks to another, or keeps away from it",
    "neighbour spread": "Small hints from many items about the next",
    "twins": "Like items that clump together, or are spaced out",
    "hand pairs": "Two items that share a hand too often or too seldom",
    "hand balance": "Hands that are more even, or more lopsided, than chance gives",
    "place pairs": "Two places that hold like items too often or too seldom",
    "variety": "Hands with too many or too few different ranks, suits or letters",
    "repeats": "Deals, or their ends, that come again",
    "openings": "First items that come in only some of their possible orders",
    "steps": "Deals that move through the deck by a favourite step",
    "echoes": "Deals that depend on the ones before",
}


@dataclass(frozen=True)
class Finding:
    name: str
    significance: Significance
    detail: str  # the size of what was seen
    bug: str  # what a failure most likely means

    @property
    def sentence(self) -> str:
        return self.detail[0].upper() + self.detail[1:]


@dataclass(frozen=True)
class Test:
    """`p` is already corrected for all the tests that were run."""

    name: str
    passed: bool
    p: float
    observed: float
    expected: float
    detail: str

    @property
    def purpose(self) -> str:
        """What it looked for."""
        return PURPOSES[self.name.partition(",")[0]]


def strongest(findings: Iterable[Finding]) -> list[Finding]:
    """The most surprising of some findings, corrected for their number; or none, of none."""
    found = sorted(findings, key=lambda finding: finding.significance.rank)
    return [replace(x, significance=x.significance.among(len(found))) for x in found[:1]]


def times(significance: Significance) -> str:
    """Such as "585 times, against 384.6 expected (+52%)"."""
    observed, expected = significance.observed, significance.expected
    shown = f"{expected:,.1f}" if expected >= 1 else f"{expected:.2g}"
    excess = f" ({100 * (observed / expected - 1):+,.3g}%)" if 0 < observed < 10 * expected else ""
    return (
        f"{observed:,.0f} {'time' if observed == 1 else 'times'}, against {shown} expected{excess}"
    )
