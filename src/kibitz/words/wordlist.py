"""A word list as read from any source: its words, and what was left out and why.

Words are held as their codes, end to end, because millions of objects would take a gigabyte.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from kibitz.core.errors import FileFormatError, quoted
from kibitz.core.io.tables import zeros
from kibitz.core.native import builds

MOST_WORDS = 8_000_000
_MOST_BYTES = 1 << 31  # the kernels hold a word's place in 32 bits


class Entries(NamedTuple):
    """What a reader found, before any is refused."""

    codes: bytes  # a 0 ends each entry, which is empty where a line had none
    place: Callable[[int], str]  # describes the entry with this index
    notes: list[str]

    @property
    def words(self) -> list[bytes]:
        return self.codes.split(b"\0")[:-1]


class WordList(NamedTuple):
    codes: memoryview  # of the words, sorted and distinct, each between zeros
    counts: list[int]  # of the words, by length, up to the longest
    skipped: int
    notes: list[str]  # sentences for the user

    @property
    def words(self) -> list[bytes]:
        return bytes(self.codes[1:-1]).split(b"\0")


def end_to_end(words: Iterable[bytes]) -> bytes:
    """The `codes` of some entries."""
    return b"\0".join([*words, b""])


def sift(entries: Entries, longest: int, name: str) -> WordList:
    """Keep the entries that a board could hold, and account for the rest."""
    count = entries.codes.count(0)
    if count > MOST_WORDS or len(entries.codes) > _MOST_BYTES:
        raise FileFormatError(f"{name}: too many entries; the limit is {MOST_WORDS:,}")
    codes = zeros(len(entries.codes) + 1, dense=True)
    sifter = builds.load("words").Sifter(entries.codes, count, longest, codes)
    size = sifter.sift()
    reasons = (
        "with a character that is on no tile",
        "of one letter",
        f"longer than {longest} letters",
        "repeated",
    )
    refusals: list[tuple[int, int]] = sifter.refusals()
    skipped = sorted((*x, why) for x, why in zip(refusals, reasons, strict=True) if x[1])
    notes = list(entries.notes)
    if total := sum(many for _, many, _ in skipped):
        kinds = "; ".join(
            f"{many:,} {reason} (first {entries.place(entries.codes.count(0, 0, first))})"
            for first, many, reason in skipped
        )
        notes.append(f"Skipped {total:,} {'entry' if total == 1 else 'entries'}: {kinds}.")
    counts = sifter.counts()
    if not any(counts):
        raise FileFormatError(" ".join([f"{name}: no words of 2 to {longest} letters.", *notes]))
    while not counts[-1]:
        counts.pop()
    return WordList(codes[:size], counts, total, notes)


def on_line(index: int, text: str) -> str:
    return f"on line {index + 1}: {quoted(text)}"
