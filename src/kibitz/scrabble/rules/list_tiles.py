"""The tiles that a word list is played with, and keeping a list with them."""

from collections.abc import Callable
from pathlib import Path

from kibitz.core.errors import InputError
from kibitz.core.tasks.progress import Progress
from kibitz.scrabble.rules.catalogue import TILE_SETS, tiles_for_list
from kibitz.scrabble.rules.tiles import TileSet
from kibitz.words import sources
from kibitz.words.alphabet import Alphabet
from kibitz.words.lexicon import USUAL_LENGTH, Lexicon, open_source


def own_tiles(source: sources.Source) -> TileSet | None:
    """Those it was kept with; or else a set that ships, if its letters or its name say which."""
    if source.tiles:
        return TileSet.from_text(source.tiles[1], source.tiles[0])
    named = tiles_for_list(source.name)
    if source.alphabet == Alphabet():
        return TileSet.load(named) if named else None
    letters = set(source.alphabet.letters)  # a .dawg names its own
    by_size = sorted(map(TileSet.load, TILE_SETS.names()), key=lambda x: len(x.alphabet))
    sets = [TileSet.load(named or "english"), *by_size]
    return next((x for x in sets if letters <= set(x.alphabet.letters)), None)


def keep_list(
    source: sources.Source,
    name: str,
    tiles: TileSet | None,
    progress: Progress,
    *,
    replace: bool = False,
    as_default: bool = False,
    leaves: Callable[[TileSet], bytes] | None = None,
) -> tuple[Lexicon, TileSet]:
    """Keep a file's words under a name, once they have been read and their tables built.

    `leaves` reads and checks leave values to keep with them, once the tiles are known.
    """
    tiles = tiles or own_tiles(source._replace(name=name)) or own_tiles(source)
    if tiles is None and source.alphabet != Alphabet():
        raise InputError(
            f"{source.name}: no tile set that ships has its letters, "
            f"{' '.join(source.alphabet.letters)}; give a file of tiles with --tiles"
        )
    tiles = tiles or TileSet.load("english")
    described = Path(tiles.name).name, str(tiles)
    values = leaves(tiles) if leaves else None
    with sources.keeping(
        source, name, tiles.alphabet, described, replace, as_default, values
    ) as kept:
        return open_source(kept, None, USUAL_LENGTH, progress), tiles
