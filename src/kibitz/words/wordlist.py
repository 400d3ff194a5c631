"""A word list as read from any source: its words, and what was left out and why."""

from collections.abc import Callable
from typing import NamedTuple

from kibitz.core.errors import FileFormatError, quoted
from kibitz.words.alphabet import UNKNOWN

MOST_WORDS = 8_000_000


class Entries(NamedTuple):
    """What a reader found, before any is refused."""

    words: list[bytes]  # as codes; empty where a line had no entry
    place: Callable[[int], str]  # describes the entry with this index
    notes: list[str]


class WordList(NamedTuple):
    words: list[bytes]  # sorted and distinct
    skipped: int
    notes: list[str]  # sentences for the user


def sift(entries: Entries, longest: int, name: str) -> WordList:
    """Keep the entries that a board could hold, and account for the rest."""
    if len(entries.words) > MOST_WORDS:
        raise FileFormatError(f"{name}: too many entries; the limit is {MOST_WORDS:,}")
    kept: dict[bytes, None] = {}
    skipped: dict[str, list[int]] = {}
    for index, word in enumerate(entries.words):
        if UNKNOWN in word:
            reason = "with a character that is on no tile"
        elif len(word) == 1:
            reason = "of one letter"
        elif len(word) > longest:
            reason = f"longer than {longest} letters"
        elif word in kept:
            reason = "repeated"
        else:
            kept[word] = None
            continue
        if word:
            skipped.setdefault(reason, []).append(index)
    kept.pop(b"", None)
    notes = list(entries.notes)
    if total := sum(map(len, skipped.values())):
        reasons = "; ".join(
            f"{len(indexes):,} {reason} (first {entries.place(indexes[0])})"
            for reason, indexes in skipped.items()
        )
        notes.append(f"Skipped {total:,} {'entry' if total == 1 else 'entries'}: {reasons}.")
    if not kept:
        raise FileFormatError(" ".join([f"{name}: no words of 2 to {longest} letters.", *notes]))
    return WordList(sorted(kept), total, notes)


def on_line(index: int, text: str) -> str:
    return f"on line {index + 1}: {quoted(text)}"
