"""`kibitz words check`, `anagram`, `match` and `hooks`."""

import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from kibitz.cli import options, output
from kibitz.core.errors import InputError, printable, quoted

if TYPE_CHECKING:
    from kibitz.words import Lexicon


_NO_END = 100  # of a range of lengths such as 8+


def _read_lengths(_: click.Context, __: click.Parameter, text: str | None) -> range | None:
    from kibitz.words.word_tables import LONGEST_WORD

    if text is None:
        return None
    if found := re.fullmatch(r"([0-9]{1,2})(?:-([0-9]{1,2})|([-+]))?", text.strip()):
        least, most = int(found[1]), int(found[2] or found[1])
        if 2 <= least <= most <= LONGEST_WORD:
            return range(least, _NO_END if found[3] else most + 1)
    raise click.BadParameter(f"give 2 to {LONGEST_WORD}, as in 7, 4-6 or 8+, not {quoted(text)}")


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
    found = _open(lexicon, tiles, max(map(len, given)))
    letters = [found.alphabet.split(word) for word in given]
    if not all(letters):
        raise InputError(f"word {letters.index([]) + 1} is empty")
    verdicts = [("".join(x), word in found) for x, word in zip(letters, given, strict=True)]
    words, invalid = [x for x, _ in verdicts], [x for x, valid in verdicts if not valid]
    output.report(
        as_json,
        {"valid": not invalid, "words": words, "invalid": invalid, **_glosses(found, words)},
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
    found = _open(lexicon, tiles, _needed(letters, length))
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
    from kibitz.words.word_tables import LONGEST_WORD

    found = _open(lexicon, tiles, LONGEST_WORD if long else _needed(pattern, length))
    _show(found, found.match(pattern, length=length), bare, as_json)


@click.command()
@click.argument("word")
@_of_a_list
def hooks(word: str, lexicon: str | None, tiles: str | None, as_json: bool) -> None:
    """List the letters that go before and after a word to make another."""
    found = _open(lexicon, tiles, len(word))
    front, back = found.hooks(word)
    valid, word = word in found, "".join(found.alphabet.split(word))
    glosses = _glosses(found, [word])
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


def _needed(query: str, length: range | None) -> int:
    """The longest word that a search asks for outright."""
    from kibitz.words.pattern import least_length

    stated = 0 if length is None else length[0 if length.stop == _NO_END else -1]
    return max(least_length(query), stated)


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


def _glosses(lexicon: "Lexicon", words: Sequence[str]) -> dict[str, dict[str, str]]:
    """The fields `symbols` and `definitions`, each only if some of the words have any."""
    kinds = {"symbols": lexicon.symbols, "definitions": lexicon.definition}
    found = {name: {x: text for x in words if (text := of(x))} for name, of in kinds.items()}
    return {name: texts for name, texts in found.items() if texts}


def _verdict(lexicon: "Lexicon", word: str, valid: bool) -> str:
    if not valid:
        return f"{word} is not in {lexicon.name}"
    verdict, definition = f"{word}{lexicon.symbols(word)} is in", lexicon.definition(word)
    return f"{verdict} {lexicon.name}{f': {printable(definition)}' if definition else ''}"


def _show(lexicon: "Lexicon", words: list[str], bare: bool, as_json: bool) -> None:
    glosses = {} if bare else _glosses(lexicon, words)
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
