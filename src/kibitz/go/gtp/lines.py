"""GTP's syntax, as an engine reads it."""

import math
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from kibitz.core.errors import InputError, quoted

LONGEST_LINE = 1 << 16
_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_CONTROLS = re.compile("[\0-\x08\x0a-\x1f\x7f\ufeff]")


class Refusal(InputError):
    """One of the protocol's own messages, which controllers compare. `cause` says more."""

    def __init__(self, message: str, cause: object = "") -> None:
        super().__init__(message)
        self.cause = str(cause)


class Command(NamedTuple):
    id: str
    name: str
    words: list[str]


def lines_of(stream: BinaryIO) -> Iterator[str]:
    """Of a line that is too long, only enough to show that it is."""
    while line := stream.readline(LONGEST_LINE + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(LONGEST_LINE)
        yield line.decode("latin-1" if len(line) > LONGEST_LINE else "utf-8", "replace")


def parse(line: str) -> Command | None:
    """None if the line is blank, or a comment."""
    text = line.partition("#")[0]
    if not (words := _CONTROLS.sub("", text).split()):
        return None
    number = words.pop(0) if re.fullmatch("[0-9]+", words[0]) else ""
    if len(text) > LONGEST_LINE or not words:
        return Command(number, "", [])
    return Command(number, words[0].lower(), words[1:])


def integer(word: str, least: int = -(10**9)) -> int:
    if not re.fullmatch("[-+]?[0-9]{1,18}", word) or int(word) < least:
        bound = f" of {least} or more" if least >= 0 else ""
        raise InputError(f"syntax error: {quoted(word)} is not a whole number{bound}")
    return int(word)


def number(word: str, least: float = -math.inf) -> float:
    if _NUMBER.fullmatch(word) and abs(float(word)) < 1e10 and float(word) >= least:
        return float(word)
    raise InputError(f"syntax error: {quoted(word)} is not a number that fits here")
