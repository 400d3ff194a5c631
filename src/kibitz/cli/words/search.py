"""`kibitz words check`, `anagram`, `match` and `hooks`."""

import sys
from typing import TYPE_CHECKING

import click

from kibitz.cli import options, output
from kibitz.core.errors import InputError, printable

if TYPE_CHECKING:
    from kibitz.words import Lexicon


def _read_lengths(_: click.Context, __: click.Parameter, text: str | None) -> range | None:
    from kibitz.words.searches import read_lengths

    try:
        return None if text is None else read_lengths(text)
    except InputError as error:
        raise click.BadParameter(str(error)) from None


lengths = click.option(
    "--length", metavar="N", callback=_read_lengths, help="Of the words: 7, 4-6 or 8+."
)
_bare = click.option("--bare", is_flag=True, help="Leave out definitions and lexicon symbols.")
_of_a_list = options.together(options.lexicon, options.tiles, options.as_json)


@click.command()
@click.argument("given", metavar="WORD...", nargs=-1, required=True)
@_of_a_list
def check(given: tuple[str, ...], lexicon: str | None, tiles: str | None, as_json: bool) -> None:
    """Say whether each is a word. Exits with 1 if any is not."""
    from kibitz.words.searches import glosses_of

    found = _open(lexicon, tiles, max(map(len, given)))
    letters = [found.alphabet.split(word) for word in given]
    if not all(letters):
        raise InputError(f"word {letters.index([]) + 1} is empty")
    verdicts = [("".join(x), word in found) for x, word in zip(letters, given, strict=True)]
    words, invalid = [x for x, _ in verdicts], [x for x, valid in verdicts if not valid]
    output.report(
        as_json,
        {"valid": not invalid, "words": words, "invalid": invalid, **glosses_of(found, words)},
        "\n".join(_verdict(found, word, valid) for word, valid in verdicts),
    )
    if invalid:
        sys.exit(output.NEGATIVE)


@click.command()
@click.argument("letters")
@click.option("--sub", is_flag=True, help="Also the words that use only some of the letters.")
@lengths
@_bare
@_of_a_list
def anagram(
    letters: str,
    sub: bool,
    length: range | None,
    bare: bool,
    lexicon: str | None,
    tiles: str | None,
    as_json: bool,
) -> None:
    """List the words that some letters make.

    ? is a blank, and * is any number of blanks. [AEIOU] and [A-F] are one of those letters, and
    [^AEIOU] is any other. Quote these, or the shell will expand them.
    """
    from kibitz.words.searches import longest_asked

    found = _open(lexicon, tiles, longest_asked(letters, length))
    _show(found, found.anagram(letters, sub=sub, length=length), bare, as_json)


@click.command()
@click.argument("pattern")
@click.option("--long", is_flag=True, help="Also words of 16 to 21 letters.")
@lengths
@_bare
@_of_a_list
def match(
    pattern: str,
    long: bool,
    length: range | None,
    bare: bool,
    lexicon: str | None,
    tiles: str | None,
    as_json: bool,
) -> None:
    """List the words that fit a pattern.

    ? is any letter and * any run of letters. [AEIOU] and [A-F] are one of those letters, and
    [^AEIOU] is any other. Quote the pattern, or the shell will expand it.
    """
    from kibitz.words.searches import longest_asked
    from kibitz.words.word_tables import LONGEST_WORD

    found = _open(lexicon, tiles, LONGEST_WORD if long else longest_asked(pattern, length))
    _show(found, found.match(pattern, length=length), bare, as_json)


@click.command()
@click.argument("word")
@_of_a_list
def hooks(word: str, lexicon: str | None, tiles: str | None, as_json: bool) -> None:
    """List the letters that go before and after a word to make another."""
    from kibitz.words.searches import glosses_of

    found = _open(lexicon, tiles, len(word))
    front, back = found.hooks(word)
    valid, word = word in found, "".join(found.alphabet.split(word))
    glosses = glosses_of(found, [word])
    lines = [
        f"Before {word}: {' '.join(front) or 'none'}",
        f"After {word}: {' '.join(back) or 'none'}",
    ]
    if not valid:
        lines.append(f"{word} itself is not in {found.name}")
    elif glosses:
        lines.append(_verdict(found, word, valid))
    fields = {"word": word, "valid": valid, "front": front, "back": back, **glosses}
    output.report(as_json, fields, "\n".join(lines))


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


def _verdict(lexicon: "Lexicon", word: str, valid: bool) -> str:
    if not valid:
        return f"{word} is not in {lexicon.name}"
    verdict, definition = f"{word}{lexicon.symbols(word)} is in", lexicon.definition(word)
    return f"{verdict} {lexicon.name}{f': {printable(definition)}' if definition else ''}"


def _show(lexicon: "Lexicon", words: list[str], bare: bool, as_json: bool) -> None:
    from kibitz.words.searches import glosses_of

    glosses = {} if bare else glosses_of(lexicon, words)
    marked = [word + glosses.get("symbols", {}).get(word, "") for word in words]
    if as_json:
        output.report(True, {"words": words, **glosses}, "")
    elif not words:
        output.notify(["No words."])
    elif definitions := glosses.get("definitions"):
        width = max(map(len, marked))
        for word, shown in zip(words, marked, strict=True):
            click.echo(f"{shown:{width}}  {printable(definitions.get(word, ''))}".rstrip())
    else:
        click.echo(output.in_columns(marked))
