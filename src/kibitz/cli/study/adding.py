"""`kibitz study add`."""

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output
from kibitz.cli.study.opening import of_a_box, open_box
from kibitz.cli.words import rank, search
from kibitz.core.errors import InputError, printable, quoted
from kibitz.core.io import files

if TYPE_CHECKING:
    from kibitz.scrabble.study import Added, StudyBox
    from kibitz.scrabble.study.puzzles.puzzle import Puzzle
    from kibitz.scrabble.study.ranking.ranking import Measure

_LARGEST_FILE = 100 * files.MEGABYTE
_SHOWN = 10  # of the entries that were left out
_Batch = tuple[str, Sequence[str], Sequence["Puzzle"]]  # a source, with its words and its puzzles


@click.command()
@click.argument("things", metavar="[WORD_OR_FILE]...", nargs=-1)
@click.option("--by", type=rank.MEASURES, help="From a ranking of the words of one --length.")
@click.option("--top", type=int, metavar="K", help="Of the ranking.  [default: all]")
@click.option("--anagram", metavar="LETTERS", help="What `words anagram` finds.")
@click.option("--match", metavar="PATTERN", help="What `words match` finds.")
@search.lengths
@rank.self_play
@of_a_box
@options.as_json
def add(
    things: tuple[str, ...],
    by: "Measure | None",
    top: int | None,
    anagram: str | None,
    match: str | None,
    length: range | None,
    games: int | None,
    seed: int,
    threads: int | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Add words, a ranking, a search or files to the study box.

    A file may hold words or alphagrams, or the puzzles that `scrabble puzzles --json` prints.
    """
    is_search = anagram is not None or match is not None
    if by or top is not None or (length and not is_search):
        by = by or "probability"
        if is_search or not length or len(length) > 1:
            raise click.UsageError("a ranking takes one --length, and no --anagram or --match")
    elif not (things or is_search):
        raise click.UsageError("give words, a file, --by with --length, --anagram or --match")
    box = open_box(**given, learn=by == "playability")
    lexicon, notes = box.engine.lexicon, list[str]()
    batches = [_read(thing, box) for thing in things]
    if anagram is not None:
        batches.append((f"anagram {anagram}", lexicon.anagram(anagram, length=length), ()))
    if match is not None:
        batches.append((f"match {match}", lexicon.match(match, length=length), ()))
    if by and length:
        found, stopped = rank.ranking(box.engine, length[0], by, top, games, seed, threads)
        if stopped:
            raise click.Abort
        batches.append((by, [x.alphagram for x in found.ranked], ()))
        notes += found.notes
    results = [x for source, words, puzzles in batches for x in _add(box, source, words, puzzles)]
    _report(box, results, notes, as_json)


def _read(thing: str, box: "StudyBox") -> _Batch:
    """Text that could be a word is one, unless a file has that name."""
    from kibitz.scrabble.study.box.card_files import read_cards

    if thing != "-" and not files.exists(thing):
        if "." in thing or os.sep in thing:
            raise InputError(f"there is no file {quoted(thing)}")
        return "", thing.replace(",", " ").split(), ()
    data, name = options.bytes_of(thing, _LARGEST_FILE, "words or puzzles")
    return name, *read_cards(data, name, box.engine.lexicon.alphabet)


def _add(
    box: "StudyBox", source: str, words: Sequence[str], puzzles: Sequence["Puzzle"]
) -> tuple["Added", "Added"]:
    return box.add_words(words, source), box.add_puzzles(puzzles)


def _report(box: "StudyBox", results: list["Added"], notes: list[str], as_json: bool) -> None:
    added, already = sum(x.added for x in results), sum(x.already for x in results)
    if left_out := [entry for x in results for entry in x.left_out]:
        shown = ", ".join(map(quoted, left_out[:_SHOWN]))
        more = f", and {len(left_out) - _SHOWN:,} more" if len(left_out) > _SHOWN else ""
        notes.append(f"Left out, with no answer in {box.engine.lexicon.name}: {shown}{more}.")
    text = f"Added {output.counted(added, 'card')}."
    if already:
        text += f" The box had {already:,} of them already."
    if added:
        text += " To practise: kibitz study"
    fields = {"added": added, "already": already, "left_out": left_out, "notes": notes}
    output.report(as_json, fields, "\n".join([text, *map(printable, notes)]))
    if left_out and not (added or already):
        sys.exit(output.BAD_INPUT)
