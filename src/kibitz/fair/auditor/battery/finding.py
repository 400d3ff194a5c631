"""One test's result."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from kibitz.fair.auditor.battery.distributions import Significance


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
