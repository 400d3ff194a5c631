"""The formats that hold a whole game. The library, the commands and the web all choose here."""

from collections.abc import Callable
from pathlib import PurePath
from typing import NamedTuple

from kibitz.scrabble.formats.game_file import GameFile
from kibitz.scrabble.formats.gcg import reading as gcg
from kibitz.words.alphabet import Alphabet


class GameFormat(NamedTuple):
    suffix: str
    recognises: Callable[[bytes, str], bool]  # a file's content, given its name for messages
    read: Callable[[bytes, str, Alphabet | None], GameFile]  # with the letters to expect, if known


GCG = GameFormat(".gcg", gcg.recognises, gcg.read)
FORMATS = (GCG,)


def format_named(name: str) -> GameFormat | None:
    return next((x for x in FORMATS if PurePath(name).suffix.lower() == x.suffix), None)


def format_of(data: bytes, name: str) -> GameFormat | None:
    """By a file's suffix, or else by its content. None if it seems to be no game."""
    return format_named(name) or next((x for x in FORMATS if x.recognises(data, name)), None)
