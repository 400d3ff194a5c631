"""`kibitz words`: search word lists, and keep them."""

from functools import partial
from pathlib import Path

import click

from kibitz.cli import options, output
from kibitz.cli.words import search
from kibitz.cli.words.rank import rank
from kibitz.core.errors import InputError
from kibitz.core.io import files


@click.group()
def words() -> None:
    """Search and rank words, and keep your own lists."""


for command in search.check, search.anagram, search.match, search.hooks, rank:
    words.add_command(command)


@words.command()
@click.argument("file")
@click.option("--name", help="What --lexicon will call it.  [default: the file's name]")
@click.option("--default", "as_default", is_flag=True, help="Make it your usual list.")
@click.option("--replace", is_flag=True, help="Replace another list that has this name.")
@click.option("--leaves", metavar="FILE", help="Leave values to keep with it: CSV, KLV or KLV2.")
@options.tiles
@options.encoding
@options.as_json
def add(
    file: str,
    name: str | None,
    as_default: bool,
    replace: bool,
    leaves: str | None,
    tiles: str | None,
    as_json: bool,
) -> None:
    """Keep a word list: a text file, a KWG or a Quackle .dawg.

    FILE may be the name of a kept list, to read it again with other --tiles or --encoding.
    A list that needs leave values of its own learns them now, in about 20 CPU seconds.
    """
    from kibitz.scrabble import TileSet
    from kibitz.scrabble.engine.usual_leaves import to_keep
    from kibitz.scrabble.rules.list_tiles import keep_list
    from kibitz.scrabble.training.adoption import prepare
    from kibitz.words import sources

    again = None if files.exists(file) else sources.original(file)
    source, given = again or sources.from_file(file), None if tiles is None else TileSet.load(tiles)
    if again and name is None:
        name, replace = again.name, True
    hint, name = ("; give one with --name", Path(file).stem) if name is None else ("", name)
    try:
        sources.check_name(name)
    except InputError as error:
        raise InputError(f"{error}{hint}") from None
    values = None if leaves is None else partial(to_keep, leaves)
    with output.building() as progress:
        found, tile_set = keep_list(
            source, name, given, progress, replace=replace, as_default=as_default, leaves=values
        )
        notes = found.notes + prepare(found, tile_set, progress)
    output.notify(notes)
    use = "It is now your usual list." if as_default else f"Use it with --lexicon {name}."
    fields = {"name": name, "words": len(found), "skipped": found.skipped, "notes": notes}
    output.report(
        as_json,
        fields | {"tiles": tile_set.name},
        f"Kept {output.counted(len(found), 'word')} as {name}, with the tiles {tile_set.name}. "
        + use,
    )


@words.command("list")
@options.as_json
def list_lexicons(as_json: bool) -> None:
    """Show the lists that are kept."""
    from kibitz.words import sources

    names, usual = sources.names(), sources.default_name().lower()
    text = "\n".join(f"{name} (your usual list)" if name == usual else name for name in names)
    output.report(as_json, {"lists": names, "default": usual}, text)


@words.command()
@click.argument("name")
def default(name: str) -> None:
    """Make a kept list your usual one."""
    from kibitz.words import sources

    sources.set_default(name)


@words.command()
@click.argument("name")
def remove(name: str) -> None:
    """Forget a kept list."""
    from kibitz.words import sources

    sources.remove(name)
