"""`kibitz study add`."""

import os
import sys
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output
from kibitz.cli.study.opening import needing, of_a_box, open_box
from kibitz.cli.words import rank, search
from kibitz.core.errors import InputError, printable, quoted
from kibitz.core.io import files
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.task import Task

if TYPE_CHECKING:
    from kibitz.scrabble.study import Added, Puzzle, StudyBox
    from kibitz.scrabble.study.ranking.ranking import Measure

_LARGEST_FILE = 100 * files.MEGABYTE
_WANTED = "words, puzzles or a game"
_SHOWN = 10  # of the entries that were left out
_Batch = tuple[str, Sequence[str], Sequence["Puzzle"]]  # a source, with its words and its puzzles


@click.command()
@click.argument("things", metavar="[WORD_OR_FILE]...", nargs=-1)
@click.option("--by", type=rank.MEASURES, help="From a ranking of the words of one --length.")
@click.option("--top", type=int, metavar="K", help="Of the ranking.  [default: all]")
@click.option("--anagram", metavar="LETTERS", help="What `words anagram` finds.")
@click.option("--match", metavar="PATTERN", help="What `words match` finds.")
@options.player("In games, only their mistakes.")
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
    player: tuple[str, ...],
    length: range | None,
    games: int | None,
    seed: int,
    threads: int | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Add words, a ranking, a search, files or games to the study box.

    A file may hold words or alphagrams, or the puzzles that `scrabble puzzles --json` prints. A GCG
    game, or a folder of them, is reviewed, and gives words to study and puzzles.
    """
    from kibitz.scrabble.study import Added

    is_search = anagram is not None or match is not None
    if things and length and not (by or top is not None or is_search):
        raise click.UsageError("--length is for --by, --anagram or --match, not for words or files")
    if by or top is not None or (length and not is_search):
        by = by or "probability"
        if is_search or not length or len(length) > 1:
            raise click.UsageError("a ranking takes one --length, and no --anagram or --match")
    elif not (things or is_search):
        raise click.UsageError("give words, a file, --by with --length, --anagram or --match")
    played = [x for x in things if _holds_games(x)]
    if player and not played:
        raise click.UsageError("--player needs GCG games")
    box = open_box(**given, learn=by == "playability")
    lexicon, notes = box.engine.lexicon, list[str]()
    batches = [_read(thing, box) for thing in things if thing not in played]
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
    added, code = Added(), 0
    for source, words, puzzles in batches:
        added += box.add_words(words, source) + box.add_puzzles(puzzles)
    if played:
        more, code = _from_games(box, played, player, threads, given, notes)
        added += more
    has_own_lists = any(x[2] for x in batches) and not given["lexicon"]
    if has_own_lists:
        notes += needing(box.status(kind="puzzle").lists_needed)
    _report("its word list" if has_own_lists else lexicon.name, added, notes, as_json)
    is_vain = added.left_out and not (added.added or added.already)
    sys.exit(output.BAD_INPUT if is_vain and not code else code)


def _holds_games(thing: str) -> bool:
    """A folder with no games is taken for a word, if its name could be one."""
    from kibitz.cli.scrabble.reviews.games import game_files
    from kibitz.scrabble.formats.games import format_of

    if not os.path.isfile(thing):  # noqa: PTH113
        return _is_folder(thing) and (not thing.isalpha() or game_files([thing]) != [thing])
    return bool(format_of(files.read_bytes(thing, _LARGEST_FILE, _WANTED), thing))


def _is_folder(thing: str) -> bool:
    return os.path.isdir(thing)  # noqa: PTH112


def _from_games(
    box: "StudyBox",
    paths: list[str],
    player: tuple[str, ...],
    threads: int | None,
    given: dict[str, Any],
    notes: list[str],
) -> tuple["Added", int]:
    """And the exit code. Each game's cards are added as soon as it has been reviewed."""
    from kibitz.cli.scrabble.reviews.games import Games
    from kibitz.scrabble.study import Added

    games = Games(paths, player, (), 0, None, None, lexicon=given["lexicon"], tiles=given["tiles"])
    added, lists = Added(), set[str]()
    with output.stoppable() as stopped:
        for game, review in games.reviewed(task := Task(thread_count(threads), stop=stopped)):
            engine, seat = game.reviewer.engine, games.seat_in(game.record)
            added += box.add_review(
                game.record, review, engine, seat=seat, threads=task.threads, stop=stopped
            )
            lists.add(engine.lexicon.name)
    if stopped():
        return added, output.INTERRUPTED
    games.players()  # which fails if none is the one that was asked for
    games.tell_the_rest()
    if lists and added == Added():
        notes.append("The review found no word to study, and no mistake with one clear answer.")
    elif lists and not player:
        notes.append("These are from both players' turns; --player NAME takes only one's.")
    for name in sorted(lists - {box.engine.lexicon.name}):
        notes.append(f"To be asked the words of {name}, give `kibitz study` --lexicon {name}.")
    return added, output.BAD_INPUT if games.failures else 0


def _read(thing: str, box: "StudyBox") -> _Batch:
    """Text that could be a word is one, unless a file has that name."""
    from kibitz.scrabble.study.box.card_files import read_cards

    if thing != "-" and (_is_folder(thing) or not files.exists(thing)):
        if "." in thing or os.sep in thing:
            raise InputError(f"there is no file {quoted(thing)}")
        return "", thing.replace(",", " ").split(), ()
    data, name = options.bytes_of(thing, _LARGEST_FILE, _WANTED)
    return name, *read_cards(data, name, box.engine.lexicon.alphabet)


def _report(lexicon: str, result: "Added", notes: list[str], as_json: bool) -> None:
    if left_out := result.left_out:
        shown = ", ".join(map(quoted, left_out[:_SHOWN]))
        more = f", and {len(left_out) - _SHOWN:,} more" if len(left_out) > _SHOWN else ""
        notes.append(f"Left out, with no answer in {lexicon}: {shown}{more}.")
    text = f"Added {output.counted(result.added, 'card')}."
    if result.already:
        text += f" Already in the box: {result.already:,}."
    output.report(
        as_json, asdict(result) | {"notes": notes}, "\n".join([text, *map(printable, notes)])
    )
