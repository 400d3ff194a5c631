"""One test's result."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from kibitz.fair.auditor.laws import Surprise


@dataclass(frozen=True)
class Finding:
    name: str
    surprise: Surprise
    detail: str  # the size of what was seen, as a sentence
    bug: str  # what a failure most likely means


def strongest(findings: Iterable[Finding]) -> list[Finding]:
    """The most surprising of some findings, corrected for their number; or none, of none."""
    found = sorted(findings, key=lambda finding: finding.surprise.rank)
    return [replace(x, surprise=x.surprise.among(len(found))) for x in found[:1]]


def times(surprise: Surprise) -> str:
    """Such as "585 times, against 384.6 expected (+52%)"."""
    observed, expected = surprise.observed, surprise.expected
    shown = f"{expected:,.1f}" if expected >= 1 else f"{expected:.2g}"
    excess = f" ({100 * (observed / expected - 1):+,.3g}%)" if 0 < observed < 10 * expected else ""
    return f"{observed:,.0f} time{'s' * (observed != 1)}, against {shown} expected{excess}"
