"""Choose the leaves for a word list and its rules, when the user names none."""

import hashlib
from pathlib import Path

from kibitz.core.io import files, tables
from kibitz.core.tasks.progress import Progress, silent
from kibitz.scrabble.engine import stand_ins
from kibitz.scrabble.engine.leaves import (
    FORMAT,
    Leaves,
    from_tables,
    identity,
    pairing,
    rules_key,
    tables_of,
)
from kibitz.scrabble.rules.rules import Rules
from kibitz.scrabble.rules.tiles import TileSet
from kibitz.words import store
from kibitz.words.lexicon import Lexicon, kept_leaves
from kibitz.words.sources import ENABLE

_SHIPPED_FOR = "680818fadcf03872b7716728"  # the `pairing` of ENABLE and the English tiles


def usual_leaves(
    lexicon: Lexicon, rules: Rules, progress: Progress = silent, *, learn: bool = True
) -> tuple[Leaves, list[str]]:
    """The leaves in use, and any notes on them. They are learned now if the list needs that.

    Work that has no use for leave values passes `learn=False`, and never waits for them.
    """
    tiles = rules.tiles
    if own := own_leaves(lexicon, tiles):
        return own, []
    if has_shipped(lexicon, tiles):
        return stand_ins.shipped(tiles), []
    if path := trained_file(lexicon, rules, ".leaves"):
        return Leaves(path, tiles), []
    if stand_ins.suits_shipped(lexicon, tiles):
        return stand_ins.shipped(tiles), []
    if stand_ins.needs_learning(lexicon, tiles):
        from kibitz.scrabble.training import first_use

        if learn or first_use.is_learned(lexicon, tiles):
            return first_use.learned_leaves(lexicon, tiles, progress)
    leaves = stand_ins.stand_in(lexicon, tiles)
    others = "those learned for ENABLE stand" if leaves.name == ENABLE else "a rule of thumb stands"
    return leaves, [
        f"{lexicon.name} has no leave values for the tiles {tiles.name}, so {others} in; "
        "`kibitz scrabble train` learns them."
    ]


def to_keep(path: files.PathLike, tiles: TileSet) -> bytes:
    """A user's leaves, checked, in the form in which they are kept with a word list."""
    facts, arrays = tables_of(Leaves(path, tiles))
    content = tables.Tables(facts | {"tiles": identity(tiles)}, arrays)
    return b"".join(tables.serialise(FORMAT, content))


def own_leaves(lexicon: Lexicon, tiles: TileSet) -> Leaves | None:
    """Those that the user keeps with the list, if they were kept for these tiles."""
    if (data := kept_leaves(lexicon)) is None:
        return None
    name = f"kept with {lexicon.name}"
    content = tables.parse(FORMAT, data, f"the leaves {name}")
    return from_tables(content, tiles, name) if content.facts["tiles"] == identity(tiles) else None


def has_shipped(lexicon: Lexicon, tiles: TileSet) -> bool:
    return pairing(lexicon, tiles) == _SHIPPED_FOR


def stamp() -> object:
    """A key for caches, which differs once any process has changed the values in use."""
    return store.stamp(), files.folder_stamp(_folder())


def _folder() -> Path:
    return files.data_folder() / "leaves"


def general_path(lexicon: Lexicon, tiles: TileSet, suffix: str) -> Path:
    return _folder() / f"{pairing(lexicon, tiles)}{suffix}"


def trained_path(lexicon: Lexicon, rules: Rules, suffix: str) -> Path:
    """Where `train` puts values into use. Those for unusual rules are for those rules alone."""
    standard = stand_ins.standard_rules(rules.tiles)
    if standard and rules_key(rules) != rules_key(standard):
        suffix = f"-{hashlib.sha256(repr(rules_key(rules)).encode()).hexdigest()[:12]}{suffix}"
    return general_path(lexicon, rules.tiles, suffix)


def trained_file(lexicon: Lexicon, rules: Rules, suffix: str) -> Path | None:
    """The one in use: that for these very rules, or else that for the standard ones."""
    paths = trained_path(lexicon, rules, suffix), general_path(lexicon, rules.tiles, suffix)
    return next(filter(files.exists, paths), None)
