"""One run of the tests, corrected for their number."""

from dataclasses import dataclass
from functools import cached_property

from kibitz.fair.auditor.battery import suite
from kibitz.fair.auditor.battery.finding import Finding, Test
from kibitz.fair.auditor.battery.places import Places

FALSE_ALARMS = 0.001


@dataclass
class Results:
    """With `hands`, the order within each of them was not looked at."""

    baselines: list[suite.Baseline]
    hands: list[int] | None = None

    @cached_property
    def tries(self) -> int:
        return sum(len(baseline.findings) for baseline in self.baselines)

    @property
    def places(self) -> Places:
        """The table of kinds by places, which only a run without `hands` has."""
        assert self.baselines[0].places is not None
        return self.baselines[0].places

    def failed(self, finding: Finding) -> bool:
        return finding.significance.among(self.tries).p <= FALSE_ALARMS

    @cached_property
    def failures(self) -> list[Finding]:
        return [x for baseline in self.baselines for x in baseline.findings if self.failed(x)]

    def largest_z(self, *names: str) -> float:
        """Among the failures that have one of these names, or among all."""
        failures = (x for x in self.failures if x.name in names or not names)
        return max((abs(x.significance.z) for x in failures), default=0)

    @property
    def clumping(self) -> float:
        """By how many standard deviations like items are side by side too often, if that fails."""
        return max([0, *(x.significance.z for x in self.failures if x.name == "twins")])

    def tests(self) -> list[Test]:
        found = ((baseline.start, x) for baseline in self.baselines for x in baseline.findings)
        return [
            Test(
                f"{x.name}, from {start}" if start else x.name,
                not self.failed(x),
                x.significance.among(self.tries).p,
                float(x.significance.observed),
                float(x.significance.expected),
                x.sentence,
            )
            for start, x in sorted(found, key=lambda pair: pair[1].significance.rank)
        ]
