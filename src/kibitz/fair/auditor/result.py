"""What an audit found."""

from dataclasses import dataclass, field
from typing import Literal

from kibitz.core.io import files
from kibitz.fair.auditor.battery.finding import Test
from kibitz.fair.auditor.battery.places import Places

Need = Literal["deck", "hands", "columns", "replacement"]


@dataclass(frozen=True)
class Audit:
    """True only if the deals passed. `str` gives the summary that the command prints.

    `detectable` is what a pass rules out, nine times in ten: "forced" is the share of deals in
    which one item is put in one place, or in one sorted hand, "excess" is how much likelier that
    makes it there, and "seed_bits" is the size of a seed. Each is None if the deals could not show
    it at all.
    """

    verdict: Literal["pass", "fail", "inconclusive"]
    tests: list[Test]  # the most significant first
    bug: str | None
    bias: str | None
    deals: int
    length: int
    deck: str
    detectable: dict[str, float | None]
    notes: list[str]
    needs: Need | None = None  # the argument that would settle an inconclusive audit
    hands: list[int] | None = None  # their sizes, if the order within them was not tested
    _names: list[str] = field(default_factory=list, repr=False, compare=False)
    _places: Places | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    def __str__(self) -> str:
        return "\n".join([*summary_of(self), *self.notes])

    def write_report(self, path: files.PathLike) -> None:
        """One HTML file, with a heat map of items by places if their order was tested."""
        from kibitz.fair.auditor.report import write_report

        write_report(path, str(self).split("\n"), self.tests, self._names, self._places)


def places_of(audit: Audit) -> Places | None:
    return audit._places


def summary_of(audit: Audit) -> list[str]:
    """The verdict and what it means, without the notes."""
    deals = f"{audit.deals:,} deals of {audit.length:,}"
    tests = "1 test" if len(audit.tests) == 1 else f"{len(audit.tests)} tests"
    source = f"They come from {audit.deck}."
    if audit.verdict == "inconclusive":
        return [f"INCONCLUSIVE: {deals} could not be shown to be fair or unfair.", source]
    if audit.verdict == "fail":
        failures = sum(not test.passed for test in audit.tests)
        cause = [f"Likely bug: {audit.bug}.", f"Size: {audit.bias}"]
        return [f"FAIL: {deals} fail {failures} of {tests}.", source, *cause]
    return [f"PASS: {deals} pass all {tests}.", source, *_worth_of_a_pass(audit)]


def _worth_of_a_pass(audit: Audit) -> list[str]:
    forced, excess, bits = audit.detectable.values()
    shown = []
    if forced is not None and excess is not None:
        where = "into one hand" if audit.hands else "to one place"
        shown.append(
            f"one item forced {where} in {float(f'{100 * forced:.2g}'):g}% of deals, "
            f"which makes it {excess:,.0%} likelier there"
        )
    if bits is not None:
        shown.append(f"a seed of up to {bits:.0f} bits")
    if not shown:
        return ["So few deals could show only a gross fault."]
    return [
        f"This many deals would most likely have shown {', or '.join(shown)}.",
        "A smaller bias could still be there.",
    ]
