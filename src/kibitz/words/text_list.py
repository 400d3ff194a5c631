"""Read a word list in plain text: one word a line, perhaps with a definition after it."""

import re
from typing import NamedTuple

from kibitz.core.errors import quoted
from kibitz.core.io.text import numbered_lines
from kibitz.words.alphabet import Codec, capitals
from kibitz.words.wordlist import Entries, on_line

_ENDS_WORD = '",;:=/('
_SYMBOLS = "#+$*"  # word-study programs put these after a word, to say which lists have it
_TITLE_WORDS = re.compile(
    r"\b(?:words?|lists?|wordlist|lexicon|dictionary|scrabble|edition|version|copyright|title"
    r"|definitions?|official|tournament|mots|liste|wörter|wortliste|palabras|lista|słowa|\d{4})\b",
    re.IGNORECASE,
)
_SAMPLE = 20_000
_LONGEST_TITLE = 5  # lines


def read_entries(text: str, codec: Codec) -> Entries:
    notes = []
    # A bar splits the letters of a word only where some letters are long.
    ends = re.escape(_ENDS_WORD + "|" * (len(codec.characters) == len(codec.letters)))
    entry = re.compile(rf'^(?:[^\S\n]|")*+([^\s{ends}]*+)(.*)', re.MULTILINE)
    if title := _title(text[:_SAMPLE], entry):
        notes.append(f"Skipped the title {on_line(title[0].number - 1, title[0].text)}.")
        last = title[-1].number
        text = "\n" * last + "".join(text.split("\n", last)[last:])
    if re.search(rf"[^\S\n]|[{ends}{re.escape(_SYMBOLS)}]", text):
        lines = entry.findall(text)
        text = "\n".join([_bare(word) for word, _ in lines])
        cut = [i for i, (word, rest) in enumerate(lines) if _bare(word) and _says_more(rest)]
        if cut:
            first = on_line(cut[0], "".join(lines[cut[0]]))
            notes.append(
                f"Only the first word of a line counts; {len(cut):,} had more (first {first})."
            )
    words, folds = codec.lines(capitals(text))
    if folds:
        pairs = ", ".join(f"{x.replace('ẞ', 'ß')} as {plain}" for x, plain in folds.items())
        notes.append(f"Accents without a tile of their own were read plain: {pairs}.")
    return Entries(words, lambda index: on_line(index, text.split("\n", index + 1)[index]), notes)


def word_entries(words: list[str], codec: Codec) -> Entries:
    """Words that a program gave: there is no title, and no definitions."""
    codes, _ = codec.lines(capitals("\n".join(word.strip().replace("\n", " ") for word in words)))
    return Entries(codes, lambda index: quoted(words[index]), [])


def _bare(word: str) -> str:
    return "" if word.startswith("#") else word.rstrip(_SYMBOLS)


def _says_more(rest: str) -> bool:
    return any(map(str.isalnum, rest))


class _Line(NamedTuple):
    number: int
    text: str
    word: str
    says_more: bool


def _title(start: str, entry: re.Pattern[str]) -> list[_Line]:
    """A short first paragraph of prose above bare words, or else a first line that stands out."""
    lines = [
        _Line(number, line, _bare(word), _says_more(rest))
        for number, line in numbered_lines(start)
        for word, rest in entry.findall(line)
    ]
    lines = [line for line in lines if _says_more(line.word)]
    for size in range(2, min(_LONGEST_TITLE + 1, len(lines))):
        if lines[size].number > lines[size - 1].number + 1:
            if all(line.says_more == (i < size) for i, line in enumerate(lines)):
                return lines[:size]
            break
    return lines[:1] if len(lines) > 1 and _differences(lines[0], lines[1:]) >= 2 else []


def _differences(first: _Line, rest: list[_Line]) -> int:
    """One is not enough for a title: the first word may be the only one with a definition."""
    keys = [line.word.lower() for line in rest]
    defined = any(line.says_more for line in rest)
    keywords = len(_TITLE_WORDS.findall(first.text))
    if 2 * keywords < len(first.text.split()):  # a definition may well hold one
        keywords = bool(keywords) and not defined
    close = len(rest) == 1 or rest[1].number == rest[0].number + 1
    set_apart = rest[0].number > first.number + 1 and close
    other_case = all(_case(line.word) != _case(first.word) for line in rest)
    is_sorted = len(keys) > 3 and keys[:-1] == sorted(keys[:-1])  # the last may be cut short
    out_of_order = is_sorted and first.word.lower() > keys[0]
    if len(rest) < 4 and not first.says_more and not keywords:
        return 0  # too few words to show what the list is like
    return keywords + set_apart + other_case + out_of_order + (first.says_more and not defined)


def _case(word: str) -> tuple[bool, bool]:
    return word.isupper(), word.islower()
