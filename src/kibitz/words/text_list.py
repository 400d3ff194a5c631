"""Read a word list in plain text. `bare_words` finds the words, and `spell` puts them in tiles."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from kibitz.core.errors import FileFormatError, quoted
from kibitz.core.io import sheets
from kibitz.core.io.text import decode_with_doubt
from kibitz.core.native import builds
from kibitz.words.alphabet import Codec, capitals
from kibitz.words.wordlist import Entries, on_line

_ENDS_WORD = '",;:=/('
SYMBOLS = "#+$*"  # word-study programs put these after a word, to say which lists have it
# What may stand before each word: a rank or a count, a bullet, or an empty cell.
_RANK = (
    r'[^\S\n]*+(?:["(]?[-+]?\d[\d.]*+[%):]?(?:[^\S\n]|[",;|])++|\d++[.)](?=[^\W\d])'
    r"|[-*•\N{EN DASH}][^\S\n]++|[,;|])"
)
_WORD_COLUMN = re.compile(r"(?:word|mot|wort|palabra|paraula|słowo|ord|woord)s?", re.IGNORECASE)
_DEFINITION_COLUMN = re.compile(
    r"d[eé]f(?:ini\w+)?|meanings?|gloss|bedeutung|significado|znaczenie|betekenis", re.IGNORECASE
)
_SYMBOL_COLUMN = re.compile(r"(?:lexicon[ _]?)?symbols?", re.IGNORECASE)
_OTHER_WORD_COLUMN = re.compile(r"headword|lemma|term|token|entry|spelling", re.IGNORECASE)
# A cell's length is limited, so that a quote that was never closed cannot hide the rows after it.
_QUOTED_ROW = re.compile(r'(?:(?<![^,;\t\n])"(?:[^"]|""){0,1000}+"(?![^,;\t\n])[^"\n]*+)++')
_SYMBOL_IN_A_WORD = re.compile(r"[A-Za-z][^\w\s -~·\xb4\u2010-\u201f…][^\s,;]")
_LONG_LIST = 20  # one this long does not start with the word WORD by chance
_COMMONEST_ACCENT = "É"  # it tells the Western code pages apart where no tile has an accent
_SAMPLE, _PIECE = 20_000, 250_000  # characters


def bare_words(data: bytes, codec: Codec, name: str) -> tuple[str, list[str]]:
    """Each word alone on the line where it stood, and notes on what was left out."""
    text, notes = _rows(data, codec, name, _word_column)
    return (text if _is_bare(text, codec) else _first_words(text, _ends(codec), notes)), notes


def glosses(data: bytes, codec: Codec, name: str) -> list[tuple[str, str, str]]:
    """Each word that has lexicon symbols or a definition, with the two of them."""
    text, _ = _rows(data, codec, name, _glossed_columns)
    if _is_bare(text, codec):
        return []
    found = []
    for entry, rest in _entries(text, _ends(codec)):
        word = entry.rstrip(SYMBOLS)
        if (rest or word != entry) and word and not word.startswith("#"):
            more, definition = _gloss(rest)
            if (symbols := entry[len(word) :] + more) or definition:
                found.append((word, symbols, definition))
    return found


def _rows(
    data: bytes, codec: Codec, name: str, columns: Callable[[str, str, str], str]
) -> tuple[str, list[str]]:
    """The text with each line starting at its word. `columns` picks from those under a header."""
    letters = codec.characters + _COMMONEST_ACCENT
    text, doubt = decode_with_doubt(data, name, _spelling_words(data, codec.code_pages), letters)
    notes = [f"{doubt[0].upper()}{doubt[1:]}."] if doubt else []
    if words := _json_words(text):
        return "\n".join(words), notes
    if '"' in text:  # a definition may run over several lines
        text = _QUOTED_ROW.sub(lambda found: _on_first_line(found[0]), text)
    if sheets.may_have_footer(text):
        lines = sheets.content_lines(text)
        if footers := lines[len(lines) - sheets.count_footers(lines) :]:
            notes.append(f"Skipped the summary {on_line(footers[0][0] - 1, footers[0][1])}.")
            text = "\n".join(text.split("\n")[: footers[0][0] - 1])
    if not re.search(r"\S[^\S\n]*+\n\s*+\S", text):  # all on one line
        text = re.sub(r'^\s*\[\s*"|"\s*\]\s*$|["\s]*+[,;\s]["\s]*+', "\n", text.strip()).strip()
    lines = sheets.content_lines(text if len(text) < _SAMPLE else text[:_SAMPLE].rsplit("\n", 1)[0])
    is_headed = len(lines) > _LONG_LIST and _is_header(lines[0][1], lines[1][1])
    if titles := lines[: sheets.count_titles(lines) or int(is_headed)]:
        notes.append(f"Skipped the title {on_line(titles[0][0] - 1, titles[0][1])}.")
        last, header = titles[-1]
        text = "\n" * last + "".join(text.split("\n", last)[last:])
        text = columns(text, header, name)
    rows = [line for _, line in lines[len(titles) :]]
    if 2 * sum(bool(re.match(_RANK, row)) for row in rows) > len(rows):
        text = re.sub(f"^(?:{_RANK})++", "", text, flags=re.MULTILINE)
    return text, notes


def spell(text: str, codec: Codec, notes: list[str]) -> Entries:
    """The entries of what `bare_words` gave."""
    parts, folds = [], dict[str, str]()
    for piece in _pieces(text):
        spelled = capitals(piece)
        if any(digit in spelled for digit in codec.digits):
            spelled = re.sub(r"(?m)^\d+$", "?", spelled)  # a number is still no word
            spelled = spelled.translate({ord(x): f"[{y}]" for x, y in codec.digits.items()})
        codes, folded = codec.lines(spelled)
        parts.append(codes)
        folds |= folded
    if folds:
        pairs = ", ".join(f"{x.replace('ẞ', 'ß')} as {folds[x]}" for x in sorted(folds))
        notes = [*notes, f"Accents without a tile of their own were read plain: {pairs}."]
    return Entries(b"".join([*parts, b"\0"]), lambda x: on_line(x, _line(text, x)), notes)


def word_entries(words: list[str], codec: Codec) -> Entries:
    """Words that a program gave: there is no title, and no definitions."""
    text = "\n".join(word.strip().replace("\n", " ") for word in words)
    return Entries(spell(text, codec, []).codes, lambda index: quoted(words[index]), [])


def _is_bare(text: str, codec: Codec) -> bool:
    """Whether no line has more than a word."""
    present = builds.load("words").characters_of(text) - {"\n"}
    return not any(x.isspace() or x in _ends(codec) + SYMBOLS for x in present)


def _pieces(text: str) -> Iterator[str]:
    """A long text in runs of whole lines, which can be worked on without a copy of it all."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or len(text)
        yield text[start:end]
        start = end


def _line(text: str, index: int) -> str:
    for piece in _pieces(text):
        if index < (count := piece.count("\n")) or not piece.endswith("\n"):
            return piece.split("\n")[index]
        index -= count
    return ""


def _spelling_words(data: bytes, code_pages: Sequence[str]) -> list[str]:
    """Not the code pages that put many symbols inside words. chardet is weak on capitals."""
    sample = data[: 10 * _SAMPLE]
    if sample.isascii():
        return list(code_pages)
    symbols = {x: len(_SYMBOL_IN_A_WORD.findall(sample.decode(x, "replace"))) for x in code_pages}
    return [x for x in code_pages if symbols[x] <= 2 * min(symbols.values()) + 2]


def _json_words(text: str) -> list[str]:
    """Those of an array, an object's only array, or an object's keys. Other text has none."""
    try:
        found = json.loads(text) if text.lstrip()[:1] in ("[", "{") else []
    except (ValueError, RecursionError):
        return []
    if isinstance(found, dict):
        arrays = [value for value in found.values() if isinstance(value, list)]
        found = arrays[0] if len(arrays) == 1 else list(found)
    words = [x.get("word") if isinstance(x, dict) else x for x in found]
    return (
        [" ".join(str(x).split()) for x in words] if all(isinstance(x, str) for x in words) else []
    )


def _on_first_line(row: str) -> str:
    return row.replace("\n", " ") + "\n" * row.count("\n")


def _is_header(line: str, following: str) -> bool:
    """A lone "word" is one, unless the list goes on with its like, such as "words"."""
    return bool(_WORD_COLUMN.fullmatch(line)) and following[:2].lower() != line[:2].lower()


def _word_column(text: str, header: str, name: str) -> str:
    """If the header names a column of words that is not the first, only that one."""
    return _columns(text, header, name, [])


def _glossed_columns(text: str, header: str, name: str) -> str:
    return _columns(text, header, name, [_SYMBOL_COLUMN, _DEFINITION_COLUMN])


def _columns(text: str, header: str, name: str, others: list[re.Pattern[str]]) -> str:
    """The column of words, and after tabs any that have the `others` as headings."""
    try:
        separator = sheets.separator_of([header], ";\t,|")
        names = sheets.cells(header, separator) if separator != " " else []

        def headed(*headings: re.Pattern[str]) -> list[int]:
            return [i for h in headings for i, x in enumerate(names) if h.fullmatch(x)]

        words, more = headed(_WORD_COLUMN, _OTHER_WORD_COLUMN)[:1], headed(*others)
        if not (any(words) or more or (words and others)):
            return text
        wanted = (words or [0]) + more
        rows = (sheets.cells(line, separator) for line in text.split("\n"))
        if more and more[-1] == len(names) - 1:  # a last cell may have commas and no quotes
            rows = ([*x[: more[-1]], f"{separator} ".join(x[more[-1] :])] for x in rows)
        return "\n".join("\t".join(row[i] for i in wanted if i < len(row)) for row in rows)
    except csv.Error as error:
        raise FileFormatError(f"{name}: {error}") from None


def _ends(codec: Codec) -> str:
    """A bar splits the letters of a word only where some letters are long."""
    return _ENDS_WORD if len(codec.characters) > len(codec.letters) else _ENDS_WORD + "|"


def _entries(text: str, ends: str) -> list[tuple[str, str]]:
    """For each line, its word with any symbols, and what follows."""
    return re.findall(rf'^(?:[^\S\n]|")*+([^\s{re.escape(ends)}]*+)(.*)', text, re.MULTILINE)


def _gloss(rest: str) -> tuple[str, str]:
    """The symbols and the definition in what follows a word. Counts and ranks are neither."""
    rest = rest.removeprefix('"').lstrip(" ")
    separator = rest[:1]
    if separator == "/":  # a spelling checker's flags
        return "", ""
    cells = rest.split("\t")
    if separator in (",", ";", "|") or rest.startswith('\t"'):
        with suppress(csv.Error):
            cells = sheets.cells(rest, separator)
    symbols = "".join(x for x in cells if not x.strip(SYMBOLS))
    texts = (x.strip() for x in cells if any(map(str.isalpha, x)) and not sheets.is_number(x))
    definition = (f"{separator} " if separator in ",;" else "  ").join(texts)
    return symbols, re.sub(r"^[-:=\N{EN DASH}\N{EM DASH}]\s+|^[:=]", "", definition)


def _first_words(text: str, ends: str, notes: list[str]) -> str:
    lines = _entries(text, ends)
    words = ["" if word.startswith("#") else word.rstrip(SYMBOLS) for word, _ in lines]
    cut = [i for i, (_, rest) in enumerate(lines) if words[i] and any(map(str.isalnum, rest))]
    if cut:
        first = on_line(cut[0], "".join(lines[cut[0]]))
        notes.append(
            f"A line gives one word, and any text after that is its definition; {len(cut):,} had "
            f"more (first {first})."
        )
    return "\n".join(words)
