"""`kibitz words`: search word lists, and keep them."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kibitz.cli import options, output
from kibitz.core.errors import InputError
from kibitz.core.io import files

if TYPE_CHECKING:
    from kibitz.words import Lexicon


@click.group()
def words() -> None:
    """Search word lists, and keep your own."""


@words.command()
@click.argument("given", metavar="WORD...", nargs=-1, required=True)
@options.lexicon
@options.tiles
@options.as_json
def check(given: tuple[str, ...], lexicon: str | None, tiles: str | None, as_json: bool) -> None:
    """Say whether each is a word. Exits with 1 if any is not."""
    found = _open(lexicon, tiles, max(map(len, given)))
    letters = [found.alphabet.split(word) for word in given]
    if not all(letters):
        raise InputError(f"word {letters.index([]) + 1} is empty")
    verdicts = [("".join(x), word in found) for x, word in zip(letters, given, strict=True)]
    invalid = [word for word, valid in verdicts if not valid]
    output.report(
        as_json,
        {"valid": not invalid, "words": [word for word, _ in verdicts], "invalid": invalid},
        "\n".join(
            f"{word} is {'' if valid else 'not '}in {found.name}" for word, valid in verdicts
        ),
    )
    if invalid:
        sys.exit(output.NEGATIVE)


@words.command()
@click.argument("letters")
@click.option("--sub", is_flag=True, help="Also the words that use only some of the letters.")
@options.lexicon
@options.tiles
@options.as_json
def anagram(letters: str, sub: bool, lexicon: str | None, tiles: str | None, as_json: bool) -> None:
    """List the words that some letters make; ? is a blank."""
    _show(_open(lexicon, tiles, len(letters)).anagram(letters, sub=sub), as_json)


@words.command()
@click.argument("pattern")
@click.option("--long", is_flag=True, help="Also words of 16 to 21 letters.")
@options.lexicon
@options.tiles
@options.as_json
def match(pattern: str, long: bool, lexicon: str | None, tiles: str | None, as_json: bool) -> None:
    """List the words that fit a pattern.

    ? is any letter and * any run of letters. [AEIOU] and [A-F] are one of those letters, and
    [^AEIOU] is any other. Quote the pattern, or the shell will expand it.
    """
    from kibitz.words.pattern import least_length
    from kibitz.words.word_tables import LONGEST_WORD

    _show(
        _open(lexicon, tiles, LONGEST_WORD if long else least_length(pattern)).match(pattern),
        as_json,
    )


@words.command()
@click.argument("word")
@options.lexicon
@options.tiles
@options.as_json
def hooks(word: str, lexicon: str | None, tiles: str | None, as_json: bool) -> None:
    """List the letters that go before and after a word to make another."""
    found = _open(lexicon, tiles, len(word))
    front, back = found.hooks(word)
    valid, word = word in found, "".join(found.alphabet.split(word))
    lines = [
        f"Before {word}: {' '.join(front) or 'none'}",
        f"After {word}: {' '.join(back) or 'none'}",
    ]
    if not valid:
        lines.append(f"{word} itself is not in {found.name}")
    fields = {"word": word, "valid": valid, "front": front, "back": back}
    output.report(as_json, fields, "\n".join(lines))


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


def _open(name: str | None, tiles: str | None, length: int) -> "Lexicon":
    """Words of up to 15 letters, or up to 21 for a query that is longer than 15."""
    from kibitz.words import sources
    from kibitz.words.lexicon import length_for, open_source

    source, alphabet = sources.find(name), None
    if tiles is not None:
        from kibitz.scrabble import TileSet

        alphabet = TileSet.load(tiles).alphabet
    elif not source.kept:
        from kibitz.scrabble.rules.list_tiles import own_tiles

        alphabet = own.alphabet if (own := own_tiles(source)) else None
    with output.building() as progress:
        found = open_source(source, alphabet, length_for(length), progress)
    output.notify(source.notices(found.notes))
    return found


def _show(found: list[str], as_json: bool) -> None:
    if found or as_json:
        output.report(as_json, {"words": found}, "" if as_json else output.in_columns(found))
    else:
        output.notify(["No words."])
