"""Read a word list in plain text: one word a line, perhaps with a definition after it."""

import re

from kibitz.core.errors import quoted
from kibitz.core.text import numbered_lines
from kibitz.words.alphabet import Codec, capitals
from kibitz.words.wordlist import Entries, on_line

# Comments; what comes before a word; and what follows it, from any lexicon symbol onward.
_NOT_THE_WORD = re.compile(
    r"""^[^\S\n]*(?:\#|//).* | ^(?:[^\S\n]|")+ | [#+$*]*(?:(?:[^\S\n]|[",;:=/(]).*)?$""",
    re.MULTILINE | re.VERBOSE,
)
_NOT_BARE = re.compile(r"""[^\S\n]|[",;:=/(#+$*]""")
_TITLE_WORDS = re.compile(
    r"\b(?:words?|lists?|wordlist|lexicon|dictionary|scrabble|edition|version|copyright|title"
    r"|definitions?|official|tournament|mots|liste|wörter|wortliste|palabras|lista|słowa|\d{4})\b",
    re.IGNORECASE,
)
_SAMPLE = 20_000


def read_entries(text: str, codec: Codec) -> Entries:
    notes = []
    if title := _title(text[:_SAMPLE]):
        number, line = title
        notes.append(f"Skipped the title {on_line(number - 1, line)}.")
        text = "\n" * number + "".join(text.split("\n", number)[number:])
    if _NOT_BARE.search(text):
        text = _NOT_THE_WORD.sub("", text)
    words, folds = codec.lines(capitals(text))
    if folds:
        pairs = ", ".join(f"{x.replace('ẞ', 'ß')} as {plain}" for x, plain in folds.items())
        notes.append(f"Accents without a tile of their own were read plain: {pairs}.")
    return Entries(words, lambda index: on_line(index, text.split("\n", index + 1)[index]), notes)


def word_entries(words: list[str], codec: Codec) -> Entries:
    """Words that a program gave: there is no title, and no definitions."""
    codes, _ = codec.lines(capitals("\n".join(word.strip().replace("\n", " ") for word in words)))
    return Entries(codes, lambda index: quoted(words[index]), [])


def _title(start: str) -> tuple[int, str] | None:
    """The first line, if it differs from the entries after it in two ways or more.

    One way is not enough: the first word may simply be the only one with a definition.
    """
    lines = [(n, line, _NOT_THE_WORD.sub("", line)) for n, line in numbered_lines(start)]
    lines = [line for line in lines if line[2]]
    if len(lines) < 2:
        return None
    (number, line, word), *rest = lines
    words = [word for _, _, word in rest]
    keys = [word.lower() for word in words]
    sorted_list = len(keys) > 3 and keys[:-1] == sorted(keys[:-1])  # the last may be cut short
    has_more, others_have_more = line != word, any(line != word for _, line, word in rest)
    keywords = len(_TITLE_WORDS.findall(line))
    if 2 * keywords < len(line.split()):  # a definition may well hold one
        keywords = bool(keywords) and not others_have_more
    set_apart = rest[0][0] > number + 1 and (len(rest) == 1 or rest[1][0] == rest[0][0] + 1)
    other_case = _case(word) not in map(_case, words)
    out_of_order = sorted_list and word.lower() > keys[0]
    if has_more:
        is_title = keywords + set_apart + other_case + out_of_order + (not others_have_more) >= 2
    else:  # a lone word is a word, unless it is a heading such as "Words"
        is_title = bool(keywords) and (set_apart or other_case or out_of_order)
    return (number, line) if is_title else None


def _case(word: str) -> tuple[bool, bool]:
    return word.isupper(), word.islower()
