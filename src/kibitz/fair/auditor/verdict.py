"""From tests to a verdict.

A failure must be the dealer's doing, so the innocent causes are ruled out first: hands that were
sorted before they were written down, a column that is not part of the deal, and a log that has
every deal twice. A pass needs the contents to have been tested. Whatever is left in doubt is
inconclusive.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from kibitz.core.errors import InputError
from kibitz.core.tasks.progress import Progress, silent
from kibitz.fair.auditor import diagnosis, power, sorting
from kibitz.fair.auditor.battery import suite
from kibitz.fair.auditor.battery.finding import Finding
from kibitz.fair.auditor.battery.results import FALSE_ALARMS, Results
from kibitz.fair.auditor.deals import Deals
from kibitz.fair.auditor.deck import Deck, find_deck
from kibitz.fair.auditor.labels import doubtful_columns
from kibitz.fair.auditor.result import Audit, Need

FEWEST_DEALS = 20
_FEW_DEALS = 500
_MOST_WORK = 500_000_000  # deals times the deck's size
_GROSS = 0.1  # squared standard deviations for each item; a sorted hand gives about 1
_LARGE = 0.01  # the same, where a whole deck is dealt out and may be sorted only in part
_SHORT_RUN = 4  # one this short may be only a part of a hand, such as its longest suit
_SMALLEST_SHARED_DECK = 20  # a smaller one is seldom dealt out in hands
# The tests that any way of arranging a hand would upset.
_OF_ARRANGEMENT = {"places", "spread", "regions", "descents", "inversions", "neighbours", "twins"}
_TWICE = "Every deal stands twice in the file, and only the first copies were tested."


def judge(
    deals: Deals,
    stated: list[str] | None,
    progress: Progress = silent,
    *,
    hands: Sequence[int] | None = None,
    replacement: bool = False,
) -> Audit:
    """`stated` is the deck, if it is known. `hands` and `replacement` are as for `audit`."""
    if len(deals.kinds) < FEWEST_DEALS:
        raise InputError(
            f"{deals.source}: too few deals to say anything: {len(deals.kinds)}; "
            f"give at least {FEWEST_DEALS}"
        )
    if hands and replacement:
        raise InputError(
            "items that are drawn with replacement have no hands; give one or the other"
        )

    if (once := deals.without_second_copies()) is not None and len(once.kinds) >= FEWEST_DEALS:
        audit = judge(once, stated, progress, hands=hands, replacement=replacement)
        if audit.verdict == "fail":
            return _noted(audit, _TWICE)
        question = f"{_TWICE} If the log doubled them, audit a file that has each deal once."
        return _inconclusive(audit, audit.needs, question)

    as_read = partial(_judge_as_read, deals, stated, progress, hands, replacement)
    if (doubt := doubtful_columns(deals, stated)) is None:
        return as_read()
    rest = deals.only(doubt.kept)
    if (first := None if doubt.clashes else as_read()) is not None and first.verdict == "pass":
        return first
    second = judge(rest, stated, progress, hands=hands, replacement=replacement)
    if second.verdict == "fail" and first is not None:
        return first
    if second.verdict == "fail" or (doubt.clashes and doubt.leaves_whole_deck):
        note = f"Left out {doubt.names}: the deck cannot have dealt that with the rest."
        return _noted(second, note)
    return _inconclusive(second, "columns", doubt.question)


def _judge_as_read(
    deals: Deals,
    stated: list[str] | None,
    progress: Progress,
    hands: Sequence[int] | None,
    replacement: bool,
) -> Audit:
    if replacement:
        return _Case(deals.as_draws(), stated, progress).judge(None)
    if hands or not _look_like_dice(deals, stated):
        return _Case(deals, stated, progress).judge(hands)
    rolls = _Case(deals.as_draws(), stated, progress).judge(None)
    question = "A line repeats numbers, which a deck cannot do. For dice, add --replacement."
    return _inconclusive(rolls, "replacement", question) if rolls else rolls


def _look_like_dice(deals: Deals, stated: list[str] | None) -> bool:
    has_doubles = (np.diff(np.sort(deals.kinds[:_FEW_DEALS])) == 0).any(axis=1)
    is_a_die = stated == list("123456") and set(deals.names) <= set(stated)
    return is_a_die and bool(has_doubles.mean() > 0.1)


def _inconclusive(audit: Audit, needs: Need | None, question: str) -> Audit:
    nothing = power.nothing_detectable()
    return replace(_noted(audit, question), verdict="inconclusive", needs=needs, detectable=nothing)


def _noted(audit: Audit, note: str) -> Audit:
    return audit if note in audit.notes else replace(audit, notes=[note, *audit.notes])


class _Case:
    """Some deals and their deck, to be tested as they stand or as hands."""

    def __init__(self, deals: Deals, stated: list[str] | None, progress: Progress) -> None:
        self.deals = deals.in_random_order() if deals.are_sorted() else deals
        self.progress = progress
        self.count, self.length = deals.kinds.shape
        self.deck: Deck = find_deck(self.deals, stated)
        self.is_whole = self.deck.known and self.length == len(self.deck)
        if self.count * len(self.deck) > _MOST_WORK:
            raise InputError(
                f"{deals.source}: for a deck of {len(self.deck):,}, the limit is "
                f"{_MOST_WORK // len(self.deck):,} deals"
            )

    def judge(self, hands: Sequence[int] | None) -> Audit:
        sizes = self._fill_the_line(hands) if hands else None
        if self.deck.known and (impossible := suite.impossible_deals(self.deals, self.deck)):
            return self._audit(Results([suite.Baseline("", None, [impossible])]))
        if sizes and max(sizes) > 1:
            return self._audit(
                self._run(sizes), f"The order within {_named(sizes)} was not tested."
            )
        dealt = self._run(None)
        if sizes or self.length == 1:
            return self._audit(dealt)
        if dealt.failures:
            return self._settle(dealt)
        # A few short hands can all be sorted without failing a test.
        found = self._find_sorted(dealt) if self.count < _FEW_DEALS and not self.is_whole else None
        if found and found.are_all_sorted and found.is_delimited:
            return self._audit(self._run(found.sizes), self._sorted_note(found.sizes, are_all=True))
        return self._audit(dealt)

    def _find_sorted(self, dealt: Results) -> sorting.SortedHands | None:
        return sorting.find_sorted_hands(self.deals.kinds, self.deck, dealt.places)

    def _settle(self, dealt: Results) -> Audit:
        """The deals fail as they are written. That stands unless the writing explains it."""
        failure, found, places = self._audit(dealt), self._find_sorted(dealt), dealt.places
        is_clear = found is not None and found.is_clear
        if not is_clear and diagnosis.faulty_loop(places):
            return failure
        if sizes := self._grouped_hands(dealt):
            contents = self._run(sizes)
            if len(sizes) == 1 or self.is_whole or not contents.failures:
                return self._audit(contents, self._sorted_note(sizes, are_all=True))
        if found and (is_clear or not found.leans) and (found.is_delimited or not self.is_whole):
            sizes = found.sizes if found.is_delimited else [self.length]
            audit = self._audit(
                self._run(sizes), self._sorted_note(sizes, are_all=found.are_all_sorted)
            )
            if audit.verdict != "fail":
                return audit
            # The deals fail either way. Their order names the bug, if it is the shuffle's doing.
            is_doubtful = (found.leans and len(sizes) == 1) or (self.is_whole and not is_clear)
            if not is_doubtful and not diagnosis.from_table(places, one_spot=True):
                failure = audit
            if _are_whole_hands(sizes, found):
                return failure
        for sizes in self._other_hands(dealt, found if is_clear else None):
            if sorting.leans_across(self.deals.kinds, sizes):
                continue
            if not (contents := self._run(sizes)).failures:
                return self._ask_for_hands(contents, sizes)
        return failure

    def _usual_hands(self) -> list[list[int]]:
        """The line as four, three or two hands; or as one, unless it is the whole deck."""
        if self.is_whole and self.length < _SMALLEST_SHARED_DECK:
            return []
        players = [n for n in (4, 3, 2) if self.length >= 5 * n] + ([] if self.is_whole else [1])
        return [self._fill_the_line([self.length // n]) for n in players]

    def _grouped_hands(self, dealt: Results) -> list[int] | None:
        """Hands that have each suit or rank together, as when the longest suit is put first."""
        layouts = reversed(self._usual_hands()) if dealt.clumping else ()
        return next(
            (x for x in layouts if sorting.are_grouped(self.deals.kinds, self.deck, x)), None
        )

    def _other_hands(
        self, dealt: Results, found: sorting.SortedHands | None
    ) -> Iterator[list[int]]:
        """Ways to cut a line into hands that may be arranged by a rule that is not known here."""

        def exceeds(size: float, *tests: str) -> bool:
            return dealt.largest_z(*tests) > math.sqrt(size * self.count * self.length)

        is_gross = found is not None or exceeds(_GROSS, *_OF_ARRANGEMENT)
        if any(map(self._rests_on_a_few_lines, dealt.failures)):
            is_gross = is_gross or not sorting.has_sorted_line(self.deals.kinds)
        if not self.is_whole:
            if is_gross or exceeds(_GROSS) or 2 * dealt.clumping > dealt.largest_z():
                yield [self.length]
        elif is_gross or exceeds(_LARGE, "spread", "regions", "neighbours", "twins"):
            yield from self._usual_hands()
            if found and not found.is_delimited:
                yield found.sizes

    def _rests_on_a_few_lines(self, finding: Finding) -> bool:
        found = finding.significance
        is_of_runs = finding.name in ("descents", "successions", "reversed successions")
        is_a_count = is_of_runs and bool(found.cell)
        return is_a_count and 100 * found.expected < found.observed < self.count / 3

    def _ask_for_hands(self, contents: Results, sizes: list[int]) -> Audit:
        audit = self._audit(contents)
        question = (
            f"The order within {_named(sizes)} is not random, as if someone arranged it. "
            f"If so, give the hands' sizes, such as --hands {_listed(sizes)}. "
            "If each line is in the order dealt, give --hands 1."
        )
        return _inconclusive(audit, audit.needs or "hands", question)

    def _fill_the_line(self, hands: Sequence[int]) -> list[int]:
        """The last size repeats."""
        if (left := self.length - sum(hands)) < 0:
            raise InputError(
                f"{self.deals.source}: the hands hold {sum(hands):,} items, "
                f"but a deal has {self.length:,}"
            )
        if self.is_whole and hands[0] == self.length:
            raise InputError(
                f"{self.deals.source}: a hand of the whole deck leaves nothing to test"
            )
        more, rest = divmod(left, hands[-1])
        return [*hands, *[hands[-1]] * more, *([rest] if rest else [])]

    def _run(self, hands: list[int] | None) -> Results:
        return Results(suite.run(self.deals, self.deck, self.progress, hands), hands)

    def _sorted_note(self, sizes: list[int], are_all: bool) -> str:
        note = f"{'The' if are_all else 'Some of the'} hands were written down sorted, so "
        note += (
            "only their contents were tested." if self.deck.known else "their order was not tested."
        )
        if len(sizes) > 1:
            return f"{note} A line has {_named(sizes)}."
        return note

    def _audit(self, results: Results, *notes: str) -> Audit:
        deck, tests = self.deck, results.tests()
        audit = Audit(
            "pass",
            tests,
            None,
            None,
            self.count,
            self.length,
            deck.describe(),
            power.nothing_detectable(),
            [*notes, *self.deals.notes],
            hands=results.hands,
            _names=deck.names,
            _places=results.baselines[0].places,
        )
        if deck.how == "assumed":
            audit.notes.append("If the deck holds copies, or items that never came, state it.")
        if results.failures:
            bug, evidence = diagnosis.diagnose(results.baselines, results.failed)
            return replace(audit, verdict="fail", bug=bug, bias=evidence.sentence)
        if question := deck.question(self.length):
            return _inconclusive(audit, "deck", question)
        shape, level = (self.count, self.length), FALSE_ALARMS / results.tries
        return replace(audit, detectable=power.detectable(deck, shape, results.hands, level))


def _are_whole_hands(sizes: list[int], found: sorting.SortedHands) -> bool:
    """Runs of odd sizes may only be parts of a hand that was arranged by some other rule."""
    if len(set(sizes)) == 1 or (found.are_all_sorted and 1 not in sizes):
        return True
    return found.is_clear and sizes[0] == sizes[1] > _SHORT_RUN and sizes[-2:] == [1, 1]


def _named(sizes: list[int]) -> str:
    hands = [size for size in sizes if size > 1]
    if len(sizes) == 1:
        return "each line"
    if len(set(hands)) == 1:
        return f"{len(hands)} hands of {hands[0]}" if len(hands) > 1 else f"a hand of {hands[0]}"
    return f"hands of {', '.join(map(str, hands[:-1]))} and {hands[-1]}"


def _listed(sizes: list[int]) -> str:
    """As --hands takes them."""
    while len(sizes) > 1 and sizes[-1] == sizes[-2]:
        sizes = sizes[:-1]
    return ",".join(map(str, sizes))
