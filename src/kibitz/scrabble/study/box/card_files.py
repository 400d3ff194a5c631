"""Read what a user adds to the box from a file: words or alphagrams, or puzzles as JSON lines."""

import re
from functools import cache
from typing import TYPE_CHECKING

from kibitz.core.errors import FileFormatError
from kibitz.core.io import text
from kibitz.scrabble.study.puzzles.puzzle import Puzzle
from kibitz.words import Alphabet
from kibitz.words.alphabet import UNKNOWN, codec
from kibitz.words.text_list import bare_words, spell

if TYPE_CHECKING:
    from pydantic import TypeAdapter


def read_cards(data: bytes, name: str, alphabet: Alphabet) -> tuple[list[str], list[Puzzle]]:
    """Words are read as a word list's are, so they may have a header, ranks or definitions."""
    letters = codec(alphabet)
    content = text.decode(data, name, alphabet.code_pages)
    if re.match(r'\s*\{.*"turns"\s*:\s*\[', content):
        raise FileFormatError(f"{name}: this is a review; give the game itself, as a GCG file")
    if re.match(r'\s*\{.*"cgp"\s*:', content):
        return [], [puzzle_from(x, f"{name}, line {n}") for n, x in text.numbered_lines(content)]
    if re.match(r'\s*\{\s*"ranked"\s*:', content):
        return re.findall(r'"alphagram"\s*:\s*"([^"]+)"', content), []
    lines, _ = bare_words(data, letters, name)
    pairs = zip(lines.split("\n"), spell(lines, letters, []).words, strict=False)
    return [line if UNKNOWN in word else letters.exact(word) for line, word in pairs if word], []


def puzzle_from(line: str, place: str) -> Puzzle:
    from pydantic import ValidationError

    try:
        return _adapter().validate_json(line)
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join([*map(str, first["loc"][:1]), first["msg"]])
        raise FileFormatError(f"{place}: not a puzzle: {cause}") from None


@cache
def _adapter() -> "TypeAdapter[Puzzle]":
    from pydantic import TypeAdapter

    return TypeAdapter(Puzzle)
