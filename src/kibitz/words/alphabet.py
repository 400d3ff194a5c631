"""Letters, and the small numbers that stand for them.

Letters count from 1 in the alphabet's order. 0 is a blank on a rack or an empty square, and
`BLANKED | letter` is a blank that stands for a letter.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

from kibitz.core.errors import InputError, quoted
from kibitz.core.io.text import WESTERN
from kibitz.core.native import builds

MOST_LETTERS = 63
BLANKED = 64
MARK = 128  # in marked text, tiles are their codes plus this, among ordinary ASCII
UNKNOWN = 127  # in bulk encoding, anything that is no letter

_ADD_MARK = bytes(range(MARK, 256)) * 2
_LONGEST_LETTER = 8
_SPELLED_OUT = {"Œ": "OE", "Æ": "AE", "ẞ": "SS", "Ø": "O"}
# An alphabet's files are in Unicode, or in the first family of code pages that has its letters.
_CODE_PAGES = (
    WESTERN,
    ("cp1250", "iso8859-2", "cp852"),
    ("cp1254", "cp857"),
    ("cp1257", "iso8859-13"),
    ("cp1251", "koi8-r", "cp866"),
    ("cp1253", "iso8859-7"),
)
_SPANISH_DIGITS = {"1": "CH", "2": "LL", "3": "RR"}
_BRACKETED = r"\[[^\[\]\n]+\]"


class LetterError(InputError):
    """Text that holds something other than the alphabet's letters."""


def capitals(text: str) -> str:
    """Upper case that keeps ß one letter."""
    return unicodedata.normalize("NFC", text).replace("ß", "ẞ").upper()


@dataclass(frozen=True, init=False)
class Alphabet:
    """Up to 63 letters in order. A letter may take several characters, as Spanish CH does.

    Text is split by longest match; `[C]H` and `C|H` force two letters. An accented character
    that is not in the alphabet counts as the plain one: É is E, Œ is OE and ß is SS.
    """

    letters: tuple[str, ...]

    def __init__(self, letters: Iterable[str] = ascii_uppercase) -> None:
        kept = tuple(capitals(letter).strip("[]|") for letter in letters)
        if not 1 <= len(kept) <= MOST_LETTERS:
            raise LetterError(f"an alphabet has 1 to {MOST_LETTERS} letters, not {len(kept)}")
        for letter in kept:
            if not letter.replace("·", "").isalpha() or len(letter) > _LONGEST_LETTER:
                raise LetterError(f"{quoted(letter)} cannot be a letter")
            if letter.lower() == letter:
                raise LetterError(f"{quoted(letter)} has no lower case, which marks a blank")
            if kept.count(letter) > 1:
                raise LetterError(f"the letter {letter} is listed twice")
        object.__setattr__(self, "letters", kept)

    def __len__(self) -> int:
        return len(self.letters)

    @property
    def code_pages(self) -> tuple[str, ...]:
        """The encodings, other than Unicode, that files in these letters are saved in."""
        letters = "".join(self.letters)
        whole = (x for x in _CODE_PAGES if b"?" not in letters.encode(x[0], "replace"))
        return next(whole, WESTERN)

    @cached_property
    def _codec(self) -> "Codec":
        return Codec(self)

    def split(self, word: str) -> list[str]:
        """A word's letters.

        >>> Alphabet(["C", "CH", "H", "O"]).split("ocho")
        ['O', 'CH', 'O']
        """
        return [self.letters[code - 1] for code in codec(self).word(word)]


class Codec:
    """Turns text into an alphabet's codes, and back."""

    def __init__(self, alphabet: Alphabet) -> None:
        self.letters = alphabet.letters
        self.code_pages = alphabet.code_pages
        self.codes = {letter: code for code, letter in enumerate(self.letters, 1)}
        is_spanish = all(x in self.codes for x in _SPANISH_DIGITS.values())
        self.digits = _SPANISH_DIGITS if is_spanish else {}  # that word lists write for tiles
        self.characters = "".join(self.letters)
        self._long = sorted((x for x in self.letters if len(x) > 1), key=len, reverse=True)
        self._plain = dict(enumerate(("?", *self.letters)))
        self._plain |= {BLANKED | code: x.lower() for x, code in self.codes.items()}
        self._spellings = {
            MARK + code: f"[{x}]" if len(x) > 1 else x for code, x in self._plain.items()
        }
        # Where every tile is one ASCII character, `bytes.translate` does all the work.
        self._is_ascii = self.characters.isascii() and not self._long
        if self._is_ascii:
            marks, spelled = bytes(self._spellings), "".join(self._spellings.values()).encode()
            self._marks = bytes.maketrans(spelled[1:], marks[1:])
            self._unmarks = bytes.maketrans(marks, spelled)
            self._either_case = {x: code for code, x in self._plain.items() if code}

    def fold(self, character: str) -> str:
        """What a capital counts as: itself, unless it is an accented form of other letters."""
        if character in self.characters:
            return character
        parts = unicodedata.normalize("NFKD", character)
        plain = "".join(_SPELLED_OUT.get(x, x) for x in parts if not unicodedata.combining(x))
        return plain if plain and all(x in self.characters for x in plain) else character

    def scan(self, text: str, *, loose: bool = False) -> Iterator[int | str]:
        """The code of each letter, `BLANKED` if in lower case. Anything else comes as text.

        `loose` tiles spell nothing, so C before H is two of them, unless brackets, bars or
        spaces mark the tiles.
        """
        if self._is_simple(text):
            yield from map(self._either_case.get, text, text)
            return
        loose = loose and "|" not in text and len(text.split()) == 1
        folded = "".join(map(self._fold_keeping_case, unicodedata.normalize("NFC", text)))
        in_words, in_loose_tiles = self._tokens
        for token in (in_loose_tiles if loose else in_words).findall(folded):
            letter = token[1:-1] if len(token) > 2 and token[0] == "[" else token
            if code := self.codes.get(capitals(letter)):
                yield code | BLANKED if letter.islower() else code
            elif token != "|":
                yield token

    def word(
        self,
        text: str,
        what: str = "word",
        blanks: str = "",
        error: type[InputError] = LetterError,
        *,
        loose: bool = False,
    ) -> bytes:
        """The codes of some letters in either case. Each character of `blanks` gives 0."""
        codes = bytearray()
        for token in self.scan(text.strip(), loose=loose):
            if isinstance(token, int):
                codes.append(token & ~BLANKED)
            elif token in blanks:
                codes.append(0)
            elif not (blanks and token.isspace()):  # a rack may be spaced out
                raise error(self.no_letter(token, f"{what} {quoted(text)}, tile {len(codes) + 1}"))
        return bytes(codes)

    def loose_tiles(self, text: str, what: str, error: type[InputError] = LetterError) -> bytes:
        """A rack, a leave or an exchange, sorted. `?` is a blank."""
        return bytes(sorted(self.word(text, what, "?", error, loose=True)))

    def no_letter(self, token: str, place: str) -> str:
        return f"{place}: {quoted(token)} is not one of the letters {' '.join(self.letters)}"

    def mark(self, text: str, *, loose: bool = False) -> bytes:
        """Marked text. Whatever is neither a tile nor ASCII becomes `UNKNOWN`."""
        if self._is_simple(text):
            return text.encode().translate(self._marks)
        tokens = self.scan(text, loose=loose)
        return bytes(MARK + x if isinstance(x, int) else min(ord(x[0]), UNKNOWN) for x in tokens)

    def unmark(self, marked: bytes | bytearray) -> str:
        """Text that reads back the same: brackets go round long letters, and false starts."""
        if self._is_ascii:
            return marked.translate(self._unmarks).decode()
        text = marked.decode("latin-1")
        if self._false_starts:
            text = self._false_starts.sub(r"[\g<0>]", text)
        return text.translate(self._spellings)

    def lines(self, text: str) -> tuple[bytearray, dict[str, str]]:
        """The codes of a text in capitals, with a 0 for each line end, and the accents folded."""
        kernels = builds.load("words")
        present = kernels.characters_of(text)
        folds = {x: plain for x in present if (plain := self.fold(x)) != x}
        for character, plain in folds.items():
            text = text.replace(character, plain)
        stand_ins = {x: chr(0xF0000 + code) for x, code in self.codes.items()}  # private use
        if self._long or "[" in present:
            tokens = re.compile("|".join([_BRACKETED, *map(re.escape, self._long)]))
            text = tokens.sub(lambda match: stand_ins.get(match[0].strip("[]"), "?"), text)
        table = {x: code for x, code in self.codes.items() if len(x) == 1}
        table |= {stand_ins[x]: code for x, code in self.codes.items()} | {"\n": 0}
        return kernels.transcribe(text.replace("|", ""), table, UNKNOWN), folds

    def plain(self, codes: bytes) -> str:
        """Tiles as a reader writes them, with no brackets."""
        return codes.decode("latin-1").translate(self._plain)

    def exact(self, codes: bytes) -> str:
        return self.unmark(codes.translate(_ADD_MARK))

    def _is_simple(self, text: str) -> bool:
        """Whether each character stands by itself, with no accent."""
        return self._is_ascii and text.isascii() and "[" not in text and "|" not in text

    def _fold_keeping_case(self, character: str) -> str:
        plain = self.fold(capital := capitals(character))
        return character if plain == capital else plain.lower() if character.islower() else plain

    @cached_property
    def _false_starts(self) -> re.Pattern[str] | None:
        """In marked text, a tile that could be read with the next as a long letter: C before H."""

        def either_case(letter: str) -> str:
            return f"[{chr(MARK + self.codes[letter])}{chr(MARK + BLANKED + self.codes[letter])}]"

        starts = sorted({x[:2] for x in self._long if x[0] in self.codes and x[1] in self.codes})
        pattern = "|".join(f"{either_case(x[0])}(?={either_case(x[1])})" for x in starts)
        return re.compile(pattern) if pattern else None

    @cached_property
    def _tokens(self) -> list[re.Pattern[str]]:
        """For words, and for loose tiles."""
        whole = [x for x in self._long if not all(part in self.codes for part in x)]
        choices = ([_BRACKETED, *map(re.escape, long), "."] for long in (self._long, whole))
        return [re.compile("|".join(each), re.IGNORECASE | re.DOTALL) for each in choices]


def codec(alphabet: Alphabet) -> Codec:
    return alphabet._codec
