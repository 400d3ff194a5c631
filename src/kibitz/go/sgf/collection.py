"""The games of a file, as text. Only the one that is opened is parsed; the rest are kept as is."""

import re
from typing import NamedTuple

from kibitz.core.errors import FileFormatError
from kibitz.core.io.text import decode_with_doubt

_ENCODING = re.compile(rb"(?<![A-Za-z])CA\s*\[\s*([\w.:-]{1,30})\s*\]")
_CODE_PAGES = ("gb18030", "cp949", "cp932", "big5hkscs", "cp1252", "cp1251")
VALUE = r"\[(?:[^\\\]]++|\\.)*+(?:\]|\\?\Z)"
_BRACKET = re.compile(rf"{VALUE}|([()])", re.DOTALL)
_CHARSET = re.compile(rf"(?<![A-Za-z])(CA\s*{VALUE})|{VALUE}", re.DOTALL)
_START = re.compile(r"\(\s*;")
_BARE_START = re.compile(r"\s*\((?=\s*[A-Z][A-Za-z]*\s*\[)")  # some servers leave out the semicolon


class Collection(NamedTuple):
    games: list[str]
    gaps: list[str]  # the text before each game, and after the last

    def first_line(self, index: int) -> int:
        return 1 + sum(x.count("\n") for x in (*self.games[:index], *self.gaps[: index + 1]))

    def text_with(self, index: int, game: str) -> str:
        """The file with one game replaced, to be saved in UTF-8."""
        games = map(_in_utf8, [*self.games[:index], game, *self.games[index + 1 :]])
        text = "".join(gap + x for gap, x in zip(self.gaps, [*games, ""], strict=True))
        return text if text.endswith("\n") else f"{text}\n"


def read(content: bytes, name: str) -> tuple[Collection, list[str]]:
    """With warnings. It is decoded first, as the second byte of a character may be a bracket."""
    named = _ENCODING.search(content)
    declared = named[1].decode() if named else None
    text, doubt = decode_with_doubt(content, name, _CODE_PAGES, declared=declared, mixed=True)
    games, gaps, end = list[str](), list[str](), 0
    while start := _BARE_START.match(text, end) or _START.search(text, end):
        gaps.append(text[end : start.start()])
        end = _end_of_game(text, start.end())
        games.append(f"(;{text[start.end() : end]}")
    if not games:
        raise FileFormatError(f"{name}: this is not an SGF file, which starts with (;")
    return Collection(games, [*gaps, text[end:]]), [doubt] if doubt else []


def _end_of_game(text: str, inside: int) -> int:
    depth = 1
    for found in _BRACKET.finditer(text, inside):
        if found[1] and not (depth := depth + (1 if found[1] == "(" else -1)):
            return found.end()
    return len(text)


def _in_utf8(game: str) -> str:
    """SGF that names no encoding is taken for Latin-1."""
    if named := next((x for x in _CHARSET.finditer(game) if x[1]), None):
        return f"{game[: named.start()]}CA[UTF-8]{game[named.end() :]}"
    return game if game.isascii() else game.replace(";", ";CA[UTF-8]", 1)
