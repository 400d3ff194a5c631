"""A word list, ready to search and to play with."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

from kibitz.core.errors import InputError, whole_number
from kibitz.core.io import tables
from kibitz.core.io.files import PathLike
from kibitz.core.native import builds
from kibitz.core.tasks.progress import Progress, silent
from kibitz.words import sources, word_tables
from kibitz.words.alphabet import Alphabet, LetterError, codec
from kibitz.words.anagram import Anagram
from kibitz.words.glossary import Glossary
from kibitz.words.pattern import Pattern
from kibitz.words.word_tables import LONGEST_WORD
from kibitz.words.wordlist import sift

USUAL_LENGTH = 15
Lengths = int | range | None


class Hooks(NamedTuple):
    """The letters that make a word when put before, and after, some letters."""

    front: list[str]
    back: list[str]


class Lexicon:
    """The words of 2 to `max_length` letters from a list. Immutable, so threads may share one.

    `source` is the name of a kept list, or a file: text, KWG or Quackle's .dawg. By default it
    is the user's usual list, which is ENABLE at first. The first use builds the list's tables,
    and reports to `progress`; later ones find them in the cache.

    Raises `FileFormatError` for a file that cannot be read.
    """

    def __init__(
        self,
        source: PathLike | None = None,
        *,
        alphabet: Alphabet | None = None,
        max_length: int = USUAL_LENGTH,
        progress: Progress = silent,
    ) -> None:
        self._load(sources.find(source), alphabet, max_length, progress)

    @classmethod
    def from_words(
        cls,
        words: Iterable[str],
        *,
        alphabet: Alphabet | None = None,
        max_length: int = USUAL_LENGTH,
    ) -> Self:
        """A lexicon of these words. Nothing is cached."""
        from kibitz.words.text_list import word_entries

        if isinstance(words, str):
            raise InputError("give a list of words, not one string")
        self = cls.__new__(cls)
        self._describe("words", alphabet or Alphabet(), max_length)
        self._origin = list(words)
        found = sift(word_entries(self._origin, self._codec), max_length, "the list")
        self._tables = word_tables.compile_tables(found, self._alphabet, silent)
        return self

    @property
    def name(self) -> str:
        return self._name

    @property
    def alphabet(self) -> Alphabet:
        return self._alphabet

    @property
    def max_length(self) -> int:
        return self._max_length

    @property
    def skipped(self) -> int:
        """How many of the source's entries were left out."""
        return int(self._tables.facts["skipped"])

    @property
    def notes(self) -> list[str]:
        """Sentences that say which entries were skipped and why, and how accents were read."""
        return list(self._tables.facts["notes"])

    def __len__(self) -> int:
        return int(self._tables.facts["words"])

    def __iter__(self) -> Iterator[str]:
        return iter(self.match("*"))

    def __contains__(self, word: object) -> bool:
        try:
            return isinstance(word, str) and holds(self, self._codec.word(word))
        except LetterError:
            return False

    def __repr__(self) -> str:
        return f"<Lexicon {self._name}: {len(self):,} words>"

    def __reduce__(self) -> tuple[object, ...]:
        if isinstance(self._origin, sources.Source):
            return open_source, (self._origin, self._alphabet, self._max_length, silent)
        options = {"alphabet": self._alphabet, "max_length": self._max_length}
        return partial(Lexicon.from_words, **options), (self._origin,)  # type: ignore[arg-type]

    def _repr_html_(self) -> str:
        from markupsafe import Markup

        letters = " ".join(self._alphabet.letters)
        return Markup("<b>{}</b>: {:,} words over {}").format(self._name, len(self), letters)

    def anagram(self, letters: str, *, sub: bool = False, length: Lengths = None) -> list[str]:
        """The words that use all the letters, or with `sub` any of them.

        `?` is a blank, a set such as `[AEIOU]` is a blank for those letters only, and `*` is any
        number of blanks. `length` is a number or a range, and without a star it implies `sub`.
        Unless brackets or spaces mark the tiles, a C and an H anywhere may also make a CH.
        Longer words come first; words of one length are in alphabetical order.
        """
        parsed, lengths = Anagram(letters, self._codec), self._lengths(length)
        if parsed.has_star and sub:
            raise InputError("some of the letters and a * make every word; leave one of them out")
        if not parsed.has_star and length is not None:
            if lengths and lengths[0] > parsed.size and not sub:
                raise InputError(f"{parsed.size} letters make no longer word; add ? or * to them")
            sub = True
        found = {
            word
            for size in lengths
            for rack in parsed.racks(size, sub)
            for word in parsed.keep(words_of(self, size, rack), rack)
        }
        return [self._codec.plain(word) for word in sorted(found, key=lambda x: (-len(x), x))]

    def match(self, pattern: str, *, length: Lengths = None) -> list[str]:
        """The words that fit a pattern, in alphabetical order. `length` is a number or a range.

        `?` is any letter and `*` any run of letters, perhaps none. `[AEIOU]` and `[A-F]` are
        one of those letters, and `[^AEIOU]` is any other.
        """
        parsed = Pattern(pattern, self._codec)
        found = [word for n in self._lengths(length) for word in self._find(parsed.squares(n))]
        return [self._codec.plain(word) for word in sorted(parsed.keep(found))]

    def definition(self, word: str) -> str:
        """What the list's file says of a word, which is often nothing."""
        return self._glossary.definition(word) if self._glossary else ""

    def symbols(self, word: str) -> str:
        """The lexicon symbols, such as `#`, that follow a word in the list's file."""
        return self._glossary.symbols(word) if self._glossary else ""

    def hooks(self, word: str) -> Hooks:
        """The letters that go before, and after, these to make a word."""
        if not (codes := self._codec.word(word)):
            raise InputError("give the letters to find hooks for")
        letters = self._codec.codes.items()
        return Hooks(
            [letter for letter, code in letters if holds(self, bytes([code]) + codes)],
            [letter for letter, code in letters if holds(self, codes + bytes([code]))],
        )

    def _describe(self, name: str, alphabet: Alphabet, max_length: int) -> None:
        self._name, self._alphabet, self._codec = name, alphabet, codec(alphabet)
        self._leaves: memoryview | None = None
        self._max_length = whole_number("max_length", max_length, 2, LONGEST_WORD)

    def _load(
        self, source: sources.Source, alphabet: Alphabet | None, longest: int, progress: Progress
    ) -> None:
        self._describe(source.name, alphabet or source.alphabet, longest)
        self._origin: sources.Source | list[str] = source
        self._leaves = source.leaves() if source.leaves else None

        def build() -> tables.Tables:
            progress("Reading the word list", 0, 1)
            words = source.read(self._alphabet, longest)
            return word_tables.compile_tables(words, self._alphabet, progress)

        how = self._alphabet.letters, longest, source.kept, list(source.notes)
        key = repr((source.digest, source.kind, *how)).encode()
        digest = hashlib.sha256(key).hexdigest()[:32]
        self._tables = tables.cached(word_tables.FORMAT, digest, build)

    def _lengths(self, length: Lengths) -> list[int]:
        if length is not None and not isinstance(length, range):
            length = range(whole_number("length", length, 2, LONGEST_WORD), length + 1)
        return [n for n in range(2, self._max_length + 1) if length is None or n in length]

    @cached_property
    def _glossary(self) -> Glossary | None:
        origin = self._origin
        return Glossary(origin, self._codec) if isinstance(origin, sources.Source) else None

    def _find(self, squares: list[int] | None, rack: bytes | None = None) -> list[bytes]:
        if squares is None or not 2 <= len(squares) <= self._max_length:
            return []
        words: list[bytes] = self._new_finder().find(squares, rack or bytes(len(squares)))
        return words

    @cached_property
    def _new_finder(self) -> Callable[[], Any]:
        kernels = builds.load("words")
        return partial(kernels.WordFinder, word_tables.open_graph(kernels, self._tables))


# For Kibitz's own packages, which work in codes and tables.


def open_source(
    source: sources.Source, alphabet: Alphabet | None, longest: int, progress: Progress
) -> Lexicon:
    lexicon = Lexicon.__new__(Lexicon)
    lexicon._load(source, alphabet, longest, progress)
    return lexicon


def length_for(needed: int) -> int:
    """The `max_length` for a board or a query. There are only two, so the cache stays small."""
    return USUAL_LENGTH if needed <= USUAL_LENGTH else LONGEST_WORD


def holds(lexicon: Lexicon, word: bytes) -> bool:
    return bool(lexicon._find([1 << code for code in word]))


def words_of(lexicon: Lexicon, length: int, rack: bytes | None = None) -> list[bytes]:
    """Those of one length, in no order; or those of them that a rack makes."""
    return lexicon._find([(2 << len(lexicon.alphabet)) - 2] * length, rack)


def kept_leaves(lexicon: Lexicon) -> memoryview | None:
    """The file of leave values that the user keeps with the list, if there is one."""
    return lexicon._leaves


def tables_of(lexicon: Lexicon) -> tables.Tables:
    return lexicon._tables
