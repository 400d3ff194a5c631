"""Find a tile set or a layout: one that ships, by name, or else a user's file."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kibitz.core.errors import quoted
from kibitz.core.io.files import MEGABYTE, PathLike, exists, read_bytes
from kibitz.core.io.text import decode_with_doubt
from kibitz.scrabble.errors import RulesError


class Catalogue(NamedTuple):
    what: str
    folder: str
    aliases: dict[str, str]  # other programs' names, in lower case

    def names(self) -> list[str]:
        return sorted(_files_in(self.folder))

    def shipped(self, name: str) -> str | None:
        """Kibitz's own name for what `name` means, if it ships."""
        name = self.aliases.get(name.lower(), name.lower())
        return name if name in _files_in(self.folder) else None

    def read(self, name_or_file: PathLike) -> tuple[str, str]:
        """The text, and the name to call it by."""
        if isinstance(name_or_file, str):
            if name := self.shipped(name_or_file):
                return _files_in(self.folder)[name].read_text("utf-8"), name
            if not exists(name_or_file):
                raise RulesError(
                    f"no {self.what} or file is called {quoted(name_or_file)}; "
                    f"the {self.what}s are: {', '.join(self.names())}"
                )
        data, name = read_bytes(name_or_file, MEGABYTE, f"a {self.what}"), str(name_or_file)
        # Single letters tell chardet little, so those of the sets that ship are expected.
        letters = "".join(path.read_text("utf-8") for path in _files_in(self.folder).values())
        text, doubt = decode_with_doubt(data, name, ("cp1252", "cp1250", "iso8859-2"), letters)
        if doubt and any(x.isalpha() and x not in letters for x in text.upper()):
            raise RulesError(f"{name}: {doubt}")
        return text, name


@cache
def _files_in(folder: str) -> dict[str, Path]:
    return {path.stem: path for path in (Path(__file__).parent / folder).iterdir()}


# How the names of each language's tournament lists start.
_LIST_NAMES = {
    "english": "enable|csw|nwl|nswl|twl|otcwl|owl|ospd|sowpods|collins|cel|ecwl|wow",
    "catalan": "disc",
    "dutch": "dsw|swl|opentaal",
    "french": "fra|ods",
    "german": "rd|deutsch",
    "norwegian": "nsf",
    "polish": "osps",
    "spanish": r"fise|file(?=[-_ ]?20)",
    "swedish": "saol|ssf",
}


def tiles_for_list(name: str) -> str | None:
    """The tile set that a well-known word list is played with.

    >>> tiles_for_list("NSF23"), tiles_for_list("lists/OSPS49.kwg"), tiles_for_list("francis")
    ('norwegian', 'polish', None)
    """
    stem = re.split(r"[/\\]", name.strip().lower())[-1]
    found = (x for x, start in _LIST_NAMES.items() if re.match(f"(?:{start}|{x})(?![a-z])", stem))
    return next(found, None)


TILE_SETS = Catalogue("tile set", "tile_sets", {"super": "english_super"})
LAYOUTS = Catalogue(
    "layout",
    "layouts",
    {
        "crosswordgame": "standard",
        "standard15": "standard",
        "supercrosswordgame": "super",
        "standard21": "super",
    },
)
