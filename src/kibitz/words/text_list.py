"""Read a word list in plain text: one word a line, perhaps with a definition after it."""

import re

from kibitz.core.errors import quoted
from kibitz.core.io.sheets import content_lines, count_titles
from kibitz.core.io.text import decode_with_doubt
from kibitz.words.alphabet import Codec, capitals
from kibitz.words.wordlist import Entries, on_line

_ENDS_WORD = '",;:=/('
_SYMBOLS = "#+$*"  # word-study programs put these after a word, to say which lists have it
_SAMPLE = 20_000


def read_entries(data: bytes, codec: Codec, name: str) -> Entries:
    text, doubt = decode_with_doubt(data, name, codec.code_pages, codec.characters)
    notes = [f"{doubt[0].upper()}{doubt[1:]}."] if doubt else []
    # A bar splits the letters of a word only where some letters are long.
    ends = re.escape(_ENDS_WORD + "|" * (len(codec.characters) == len(codec.letters)))
    entry = re.compile(rf'^(?:[^\S\n]|")*+([^\s{ends}]*+)(.*)', re.MULTILINE)
    start = content_lines(text if len(text) < _SAMPLE else text[:_SAMPLE].rpartition("\n")[0])
    if titles := start[: count_titles(start)]:
        notes.append(f"Skipped the title {on_line(titles[0][0] - 1, titles[0][1])}.")
        last = titles[-1][0]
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
