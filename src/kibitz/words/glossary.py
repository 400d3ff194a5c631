"""The definitions and lexicon symbols in a word list's file.

A kept list holds the user's whole file, so they are found there and live only in the cache.
"""

import re
from array import array
from bisect import bisect_left
from collections.abc import Callable
from itertools import accumulate

from kibitz.core.io import tables
from kibitz.core.versions import fingerprint
from kibitz.words import store
from kibitz.words.alphabet import Codec, LetterError
from kibitz.words.sources import Source

# Raise the version when the way in which definitions are read changes.
_FORMAT = tables.Format("glossary", 1)
_END = b"\0"  # of a field; it is neither a letter's code nor text
# Zyzzyva's links: <aah=v> marks an inflection of AAH, and {mother=n} is a synonym.
_LINK = re.compile(r"([<{])(\w+)=(\w+)[>}]")


class Glossary:
    """Entries in the order of their words. Each is a word, its symbols and its definition."""

    def __init__(self, source: Source, codec: Codec) -> None:
        self._codec, arrays = codec, _tables_for(source, codec).arrays
        self._entries, self._starts = arrays["entries"], arrays["starts"].cast("Q")

    def symbols(self, word: str) -> str:
        return self._look_up(word)[0]

    def definition(self, word: str) -> str:
        """An inflection's link is replaced by the word that it points to, and that word's sense."""
        return _LINK.sub(self._followed, self._look_up(word)[1])

    def _followed(self, link: re.Match[str]) -> str:
        bracket, word, part_of_speech = link.groups()
        if bracket == "{":
            return word
        for sense in _LINK.sub(r"\2", self._look_up(word)[1]).split(" / "):
            meaning, _, grammar = sense.partition(" [")
            if re.match(rf"{part_of_speech}\b", grammar):
                return f"{word.upper()}, {meaning}"
        return word.upper()

    def _look_up(self, word: str) -> tuple[str, str]:
        if not (count := len(self._starts) - 1):
            return "", ""
        try:
            codes = self._codec.word(word)
        except LetterError:
            return "", ""
        index = bisect_left(range(count - 1), codes, key=lambda x: self._entry(x)[0])
        found, symbols, definition = self._entry(index)
        return (symbols.decode(), definition.decode()) if found == codes else ("", "")

    def _entry(self, index: int) -> list[bytes]:
        return bytes(self._entries[self._starts[index] : self._starts[index + 1]]).split(_END)


def _tables_for(source: Source, codec: Codec) -> tables.Tables:
    kept = store.load(source.name) if source.kept else None
    if source.kind != "text" or (source.kept and (not kept or kept.is_its_file)):
        return _packed([])
    digest = kept.file_digest if kept else source.digest
    content: Callable[[], bytes] = kept.file if kept else source.content
    key = fingerprint(digest, codec.letters)
    return tables.cached(_FORMAT, key, lambda: _packed(_entries(content(), codec, source.name)))


def _entries(data: bytes, codec: Codec, name: str) -> list[bytes]:
    """A word that is on several lines has the senses of them all."""
    from kibitz.words.text_list import glosses, spell

    rows = glosses(data, codec, name)
    words = spell("\n".join(word for word, _, _ in rows), codec, []).words
    found: dict[bytes, tuple[str, str]] = {}
    for word, (_, symbols, definition) in zip(words, rows, strict=False):
        if word in found:
            earlier, senses = found[word]
            symbols = earlier or symbols
            definition = " / ".join(dict.fromkeys(filter(None, (senses, definition))))
        found[word] = symbols, definition
    return [_END.join([word, *map(str.encode, found[word])]) for word in sorted(found)]


def _packed(entries: list[bytes]) -> tables.Tables:
    starts = array("Q", accumulate(map(len, entries), initial=0))
    arrays = {"entries": memoryview(b"".join(entries)), "starts": memoryview(starts).cast("B")}
    return tables.Tables({}, arrays)
