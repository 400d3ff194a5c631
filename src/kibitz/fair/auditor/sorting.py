"""Find the hands that were sorted before they were written down.

Whatever a run of places holds, every order of it is equally likely in a fair deal, so the chance
that it comes sorted is known. Sorting makes a run sorted far more often than that, and does nothing
else. A broken shuffle that leans toward its starting order also leans in the lines that are not
quite sorted, and across the ends of the run.
"""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, pairwise, permutations

import numpy as np
from numpy.typing import NDArray
from scipy import special

from kibitz.fair.auditor.battery.distributions import Floats
from kibitz.fair.auditor.battery.places import Places
from kibitz.fair.auditor.deals import spelling
from kibitz.fair.auditor.deck import Deck, Integers, cards_of, pieces

_FALSE_FINDS = 0.01  # a bound on the chance of finding hands in deals that were not sorted
_PART_PENALTY = 6  # in deviance, for hands that do not fill the line
_SAMPLE = 5000  # lines
_CLEAR_RATIO = 4  # of sorted runs to those that chance gives
_NEARLY_ALL = 0.95
_LEANING = 3.5  # standard deviations
_RANK_ORDERS = "A23456789TJQK", "23456789TJQKA", "3456789TJQKA2"
_Run = tuple[int, int]  # its first place, and its size


@dataclass(frozen=True)
class SortedHands:
    sizes: list[int]  # of the hands along a line; a place outside them counts as a hand of 1
    are_all_sorted: bool  # or nearly
    is_clear: bool  # far more are sorted than by chance
    is_delimited: bool  # it is plain where each hand starts and ends
    leans: bool  # the other lines lean the same way, which sorting does not explain


def find_sorted_hands(kinds: Integers, deck: Deck, places: Places) -> SortedHands | None:
    """`places` has counted `kinds`. A line that holds the whole deck is never one sorted hand."""
    length = kinds.shape[1]
    copies = deck.counts if deck.known else places.table.sum(axis=1)
    keys = {_ranks(key): 0 for key in _customary_keys(deck)}
    keys.setdefault(_ranks(_fitted_key(places).tolist()), 2 * len(deck.names))  # it overfits
    candidates = [
        (runs.score - penalty, runs)
        for key, penalty in keys.items()
        if max(key)
        for runs in _count_runs(kinds, np.array(key, np.int16), copies)
    ]
    score, best = max(candidates, key=lambda candidate: candidate[0])
    if score < 2 * math.log(len(candidates) * length / _FALSE_FINDS):
        return None
    is_whole = deck.known and length == len(deck)
    if is_whole and 2 * max(size for _, size in best.runs) > length:
        return None
    # A rough key that fits every line says more than a fine one that only nearly does.
    exact = (runs for _, runs in candidates if runs.runs == best.runs and runs.are_always_sorted())
    best = max(exact, key=lambda runs: runs.score, default=best)
    found = _describe(kinds, best)
    if not (found.is_clear or best.is_even or is_whole or best.runs == [(0, best.runs[0][1])]):
        best.runs = [(0, length)]  # scattered runs are no hands, so judge the line as one
        return replace(_describe(kinds, best), is_delimited=False)
    return found


def are_grouped(kinds: Integers, deck: Deck, sizes: list[int]) -> bool:
    """Whether nearly every hand has like items side by side, in whatever order the groups come."""
    for family in deck.families.keys() & {"kind", "rank", "suit"}:
        groups = deck.numbered_families[family][kinds[:_SAMPLE]]
        hands = [groups[:, a:b] for a, b in pairwise(accumulate(sizes, initial=0))]
        changes, fewest = (
            np.concatenate([np.count_nonzero(np.diff(arrange(x)), axis=1) for x in hands])
            for arrange in (np.asarray, np.sort)
        )
        has_likes = fewest < np.repeat(sizes, len(groups)) - 1
        if (
            min(sizes[0] - 2, has_likes.sum()) > 0
            and (changes == fewest)[has_likes].mean() > _NEARLY_ALL
        ):
            return True
    return False


def has_sorted_line(kinds: Integers) -> bool:
    """Whether a line is in the deck's starting order from end to end, or in its reverse."""
    steps = (np.diff(kinds[rows].astype(np.int16)) for rows in pieces(*kinds.shape))
    return any(((x >= 0).all(axis=1) | (x <= 0).all(axis=1)).any() for x in steps)


def leans_across(kinds: Integers, sizes: list[int]) -> bool:
    """Whether the steps from one hand to the next lean the way that those within hands do.

    Sorting each hand makes those steps lean the other way, or not at all.
    """
    steps = np.sign(np.diff(kinds[:_SAMPLE].astype(np.int16)))
    is_across = np.isin(np.arange(1, kinds.shape[1]), np.cumsum(sizes))
    is_across &= np.repeat(sizes, sizes)[:-1] + np.repeat(sizes, sizes)[1:] > 2
    within, across = (
        x.sum() / math.sqrt(max(x.size, 1)) for x in (steps[:, ~is_across], steps[:, is_across])
    )
    return bool(min(within, across) > _LEANING or max(within, across) < -_LEANING)


def _customary_keys(deck: Deck) -> Iterator[Sequence[object]]:
    """Sort keys of the kinds. One with ties covers every way of breaking them."""
    names = list(map(spelling, deck.names))
    yield range(len(names))
    yield deck.names
    yield from (order.tolist() for _, order in deck.other_orders())
    if cards := cards_of(names):
        yield [rank for rank, _ in cards]
        yield from (
            [order.index(rank.replace("10", "T")) for rank, _ in cards] for order in _RANK_ORDERS
        )
        for order in permutations("SHDC"):
            if order[0] < order[-1]:  # each key is tried in both directions
                yield [order.index(suit) for _, suit in cards]
    elif all(name.isdigit() for name in names):  # perhaps cards, numbered by suit or by rank
        for size in (13, 4) if len(names) == 52 else ():
            yield from ([divmod(kind, size)[part] for kind in range(52)] for part in (0, 1))
    else:
        is_blank = [name == "?" for name in names]
        is_vowel = [unicodedata.normalize("NFD", name)[0] in "AEIOU" for name in names]
        yield from (is_blank, is_vowel)
        for key in range(len(names)), names, is_vowel:
            yield list(zip(is_blank, key, strict=True))
            yield [(not blank, value) for blank, value in zip(is_blank, key, strict=True)]


def _fitted_key(places: Places) -> Floats:
    """An order of the user's own, from a correspondence analysis of kinds by places."""
    table = places.table.astype(float)
    totals = np.maximum(table.sum(axis=1, keepdims=True), 1)
    residuals = (table - table.mean(axis=1, keepdims=True)) / np.sqrt(totals)
    key: Floats = np.linalg.svd(residuals, full_matrices=False)[0][:, 0] / np.sqrt(totals[:, 0])
    return key


def _ranks(key: Sequence[object]) -> tuple[int, ...]:
    rank = {value: n for n, value in enumerate(sorted(set(key)))}  # type: ignore[type-var]
    return tuple(rank[value] for value in key)


class _Runs:
    """The runs of places that one key explains best. Tables are by first place and size."""

    def __init__(self, key: Integers, trials: Integers, hits: Integers, rates: Floats) -> None:
        self.key, self.trials, self.hits, self.expected = key, trials, hits, trials * rates
        even, uneven = self._even(), self._uneven()
        self.is_even = even[0] >= uneven[0]
        self.score: float = max(even[0], uneven[0])
        self.runs: list[_Run] = even[1] if self.is_even else uneven[1]

    def are_always_sorted(self) -> bool:
        return all(self.hits[run] >= _NEARLY_ALL * max(self.trials[run], 1) for run in self.runs)

    def _even(self) -> tuple[float, list[_Run]]:
        """One hand that is the whole line, or several of one size from its start."""
        length = len(self.hits)
        starts, sizes = np.ogrid[:length, : length + 1]
        stops = starts + sizes
        is_hand = (sizes > 1) & (starts % sizes.clip(1) == 0) & (stops <= length)
        totals = (x * is_hand for x in (self.hits, self.trials, self.expected))
        scores = _deviance(*(x.cumsum(axis=0) for x in totals))  # of each hand and those before it
        scores[stops + sizes <= length] -= _PART_PENALTY
        scores[~is_hand | ((starts == 0) & (sizes < length))] = -np.inf
        last, size = divmod(int(scores.argmax()), scores.shape[1])
        return float(scores.max()), [(start, size) for start in range(0, last + 1, size)]

    def _uneven(self) -> tuple[float, list[_Run]]:
        penalty = 4 + 4 * math.log(len(self.hits))  # each run is the best of very many
        scores = _deviance(self.hits, self.trials, self.expected) - penalty
        starts, sizes = np.ogrid[: len(scores), : len(scores) + 1]
        total, runs = 0.0, list[_Run]()
        while scores.max() > 0:
            start, size = divmod(int(scores.argmax()), scores.shape[1])
            total += scores[start, size]
            runs.append((start, size))
            scores[(starts < start + size) & (starts + sizes > start)] = 0
        return total, sorted(runs)


def _deviance(hits: Integers, trials: Integers, expected: Floats) -> Floats:
    """Of binomial counts that are too high. It is 0 for the others."""
    both = special.kl_div(hits, expected) + special.kl_div(trials - hits, trials - expected)
    return np.where(hits > expected, 2 * both, 0)


def _count_runs(kinds: Integers, key: Integers, copies: Integers) -> Iterator[_Runs]:
    """For the key and its reverse. A run of items that all tie says nothing, and is not a trial."""
    count, length = kinds.shape
    rising, falling, level = tables = np.zeros((3, length, length + 1), int)
    for rows in pieces(count, length):
        steps = np.diff(key.take(np.ascontiguousarray(kinds[rows].T)), axis=0)
        for table, holds in zip(tables, (steps >= 0, steps <= 0, steps == 0), strict=True):
            _add_runs(table, holds)
    ties = tuple(sorted(np.bincount(key, copies).astype(int).tolist()))
    rates = _chance_of_sorted(ties, length)
    yield _Runs(key, count - level, rising - level, rates)
    yield _Runs(-key, count - level, falling - level, rates)


def _add_runs(table: Integers, holds: NDArray[np.bool_]) -> None:
    """Count the lines in which each run holds. `holds` has a row for each gap between places.

    A line is a bit, so a word serves 64 of them, and runs grow until no line has one so long.
    """
    gaps, lines = holds.shape
    words = np.zeros((gaps, -(-lines // 64)), np.uint64)
    words.view(np.uint8)[:, : -(-lines // 8)] = np.packbits(holds, axis=1)
    table[:gaps, :2] += lines
    runs, size = words, 2
    while runs.any():
        table[: len(runs), size] += np.bitwise_count(runs).sum(axis=1, dtype=int)
        runs, size = runs[:-1] & words[size - 1 :], size + 1


@cache
def _chance_of_sorted(ties: tuple[int, ...], length: int) -> Floats:
    """By size: that a run is sorted if it is not level. `ties` counts the items of each rank."""
    whole = sum(ties)

    def arrangements(items: int) -> Floats:
        """Of 0, 1, 2 and so on out of `items`, scaled to stay in range."""
        return np.append(1, np.cumprod((items - np.arange(min(items, length))) / whole))

    ways, level = np.ones(1), np.zeros(length + 1)
    for tied in map(arrangements, ties):
        ways = np.convolve(ways, tied)[: length + 1]
        level[: len(tied)] += tied
    rates: Floats = (ways - level) / np.maximum(arrangements(whole) - level, 1e-300)
    return rates.clip(1e-300, 0.5)


def _describe(kinds: Integers, best: _Runs) -> SortedHands:
    length = kinds.shape[1]
    cells = tuple(np.array(best.runs).T)
    sizes = dict.fromkeys(range(length), 1)  # by the first place
    for start, size in best.runs:
        sizes = {x: n for x, n in sizes.items() if not start < x < start + size} | {start: size}
    dealt = sum(best.runs[-1])
    if best.is_even and 0 < length - dealt < best.runs[-1][1]:  # what is left is a hand too
        sizes = {x: n for x, n in sizes.items() if x < dealt} | {dealt: length - dealt}
    ends = sorted({gap for x, n in best.runs for gap in (x - 1, x + n - 1)} - {-1, length - 1})
    rest, across = np.zeros(2), np.zeros(2)  # steps up less steps down, and all steps
    for rows in pieces(*kinds.shape):
        steps = np.sign(np.diff(best.key[kinds[rows]], axis=1))
        for start, size in best.runs:
            inside = steps[:, start : start + size - 1]
            inside[(inside >= 0).all(axis=1) | (inside <= 0).all(axis=1)] = 0
        rest += steps.sum(), np.count_nonzero(steps)
        across += steps[:, ends].sum(), np.count_nonzero(steps[:, ends])
    leans, leans_across = (up > _LEANING * math.sqrt(every) for up, every in (rest, across))
    is_always = best.are_always_sorted()
    return SortedHands(
        list(sizes.values()),
        is_always,
        is_always or bool(best.hits[cells].sum() >= _CLEAR_RATIO * best.expected[cells].sum()),
        (best.is_even or is_always) and not leans_across,
        bool(leans),
    )
