"""Read what a user adds to the box from a file: words, or what a command printed as JSON."""

import json
import re
from collections.abc import Iterator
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

_COMMENT_OR_VALUE = re.compile(r'^[ \t]*(?:#|//).*|([{"])', re.MULTILINE)


def read_cards(data: bytes, name: str, alphabet: Alphabet) -> tuple[list[str], list[Puzzle]]:
    """Words are read as a word list's are, so they may have a header, ranks or definitions."""
    letters = codec(alphabet)
    content = text.decode(data, name, alphabet.code_pages)
    if re.search(r'"turns"\s*:\s*\[\s*\{', content):
        raise FileFormatError(f"{name}: this is a review; give the game itself, as a GCG file")
    if re.search(r'"cgp"\s*:', content):
        return [], [puzzle_from(x, place) for x, place in _objects(content, name)]
    if ranked := re.findall(r'"alphagram"\s*:\s*"([^"]+)"', content):
        return ranked, []
    if searched := re.match(r'\s*\{\s*"words"\s*:\s*\[((?:\s*"[^"]*"\s*,?)*+)', content):
        return re.findall(r'"([^"]+)"', searched[1]), []
    lines, _ = bare_words(data, letters, name)
    pairs = zip(lines.split("\n"), spell(lines, letters, []).words, strict=False)
    return [line if UNKNOWN in word else letters.exact(word) for line, word in pairs if word], []


def _objects(content: str, name: str) -> Iterator[tuple[str, str]]:
    """Each JSON object and its place, whether they are a line each, indented, or in an array."""
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    while found := _COMMENT_OR_VALUE.search(content, end):
        line, start, end = line + content.count("\n", start, found.start()), *found.span()
        if found[1]:
            place = f"{name}, line {line}"
            try:
                end = decoder.raw_decode(content, start)[1]
            except (ValueError, RecursionError):
                raise FileFormatError(f"{place}: not a puzzle: its JSON is damaged") from None
            yield content[start:end], place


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
