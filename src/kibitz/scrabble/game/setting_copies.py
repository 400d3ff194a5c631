"""Copies of the files that a game's setting is made from.

A kept word list may be replaced and a file may be edited, so a game that is saved refers to copies.
They lie in Kibitz's data folder under the digest of their content, and games share them.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from kibitz.core.contest import File, Options
from kibitz.core.io import files
from kibitz.scrabble.rules.catalogue import LAYOUTS, TILE_SETS
from kibitz.scrabble.rules.regulations import Regulations, shipped
from kibitz.scrabble.rules.setting import UserChoices, own_tiles, resolve
from kibitz.words import sources

_SUFFIXES = {"text": ".txt", "kwg": ".kwg", "dawg": ".dawg"}
_PLACE = re.compile(r"[0-9a-f]{32}/\w[\w.+-]*")


def setting_files(options: Options) -> dict[str, File]:
    """By option, those parts of a game's setting that do not ship with Kibitz."""
    found = {}
    for name, catalogue in ("tiles", TILE_SETS), ("layout", LAYOUTS):
        if name in options and not catalogue.shipped(options[name]) and files.exists(options[name]):
            found[name] = File.read(options[name], name)
    if (path := options.get("regulations", "standard")).lower() not in shipped():
        Regulations.load(path)
        found["regulations"] = File.read(path, "regulations")
    source = sources.find(options.get("lexicon"))
    if source.name != sources.ENABLE or not source.kept:
        name = source.name if source.kept else Path(source.name).stem
        found["lexicon"] = File(name + _SUFFIXES[source.kind], source.content())
    if "tiles" not in options and "lexicon" in found and own_tiles(source):
        tiles = resolve(
            UserChoices(source, {"layout": options.get("layout", "standard")})
        ).rules.tiles
        found["tiles"] = File(f"{Path(tiles.name).stem}.csv", str(tiles).encode())
    return found


def make_copies(options: Options) -> dict[str, str]:
    """By option, where each copy lies. `copied` takes this."""
    places, found = {}, setting_files(options)
    source = sources.find(options.get("lexicon"))
    if "tiles" not in options and source.leaves and (leaves := source.leaves()):
        found["leaves"] = File("own.leaves", bytes(leaves))
    for option, file in found.items():
        name = re.sub(r"^\W|[^\w.+-]", "_", file.name)
        places[option] = f"{file.digest[:32]}/{name}"
        if not files.exists(path := _folder() / places[option]):
            files.write_atomically(path, [file.content])
    return places


def copied(places: Mapping[str, str]) -> dict[str, str]:
    """Options that name the copies. On another machine there are none, and the names must do."""
    paths = {option: _folder() / x for option, x in places.items() if _PLACE.fullmatch(x)}
    return {option: str(path) for option, path in paths.items() if files.exists(path)}


def _folder() -> Path:
    return files.data_folder() / "settings"
