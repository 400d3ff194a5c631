"""`kibitz arena players`, `report`, `export` and `show`: what can play, and what was played."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kibitz.cli import options, output, writing
from kibitz.core.errors import printable

if TYPE_CHECKING:
    from kibitz.arena.storage.store import Store

_READ_WITH_DB = "to read a database give --db, and otherwise "


@contextmanager
def _store(db: str | None, extend: bool = False) -> Iterator["Store"]:
    from kibitz.arena.storage.store import Store, usual_database

    path = usual_database() if db is None else db
    with closing(Store(path, create=False, extend=extend)) as store:
        yield store


@click.command()
@click.argument("spec", required=False)
@options.as_json
def players(spec: str | None, as_json: bool) -> None:
    """List the games and players with their options; or those of one SPEC, such as your own bot."""
    from kibitz.arena.players import catalogue, specs

    entries = catalogue.installed_entries()
    if spec is not None:
        named = specs.parse(spec)
        entries = [catalogue.find(named, is_game=None)]
    listed: dict[str, list[object]] = {"games": [], "players": []}
    lines = []
    for entry in entries:
        is_game = entry.name == entry.game
        label = f"--game {entry.name}" if is_game else entry.name
        lines.append(f"{label}  {entry.summary}".rstrip())
        for name, (kind, default, required) in entry.options.items():
            note = " (required)" if required else "" if default is None else f" [{default}]"
            lines.append(f"    {name}={kind.upper()}{note}")
        given = {name: option._asdict() for name, option in entry.options.items()}
        facts = {"spec": entry.name, "summary": entry.summary, "options": given}
        listed["games" if is_game else "players"].append(facts)
    if spec is None:
        lines += ["gtp:COMMAND  Another Go engine.", "magpie:FOLDER  MAGPIE, as built there."]
        lines += ["python:FILE:CLASS  Your own bot."]
    output.report(as_json, listed, "\n".join(map(printable, lines)))


@click.command(cls=writing.Command)
@options.database
@click.option(
    "--html",
    "--report",
    "page",
    type=writing.Output(_READ_WITH_DB),
    help="Write one page, with plots.",
)
@options.anchor
@click.option(
    "--adjust-luck", is_flag=True, help="Measure the luck of matches that were played without it."
)
@options.threads
@options.as_json
def report(
    db: str | None,
    page: str | None,
    anchor: str | None,
    anchor_elo: float,
    adjust_luck: bool,
    threads: int | None,
    as_json: bool,
) -> None:
    """Rate everyone in the database, and list the matches."""
    from kibitz.arena.statistics import tables
    from kibitz.arena.statistics.results import as_dict
    from kibitz.arena.storage import history, report
    from kibitz.core.tasks.parallel import thread_count
    from kibitz.core.tasks.task import Task

    with _store(db, adjust_luck) as store, output.progress_bar() as progress:
        measuring = Task(thread_count(threads), progress) if adjust_luck else None
        sections = history.sections(
            store, anchor, anchor_elo, measuring, lambda text: output.notice(printable(text))
        )
        if page is not None:
            report.write_page(page, store, sections)
    parts = []
    for section in sections:
        parts.append(printable(report.title(section)))
        parts += [output.table(*tables.ratings_table(table)) for table in section.ratings]
        parts.append(output.table(*tables.matches_table(section.matches), (1, 2)))
    text = "\n\n".join(parts) or "No games are stored."
    output.report(
        as_json, {"sections": list(map(as_dict, sections))}, f"Wrote {page}." if page else text
    )


@click.command(cls=writing.Command)
@click.argument("file", default="-", type=writing.Output(_READ_WITH_DB, dash=True))
@click.option(
    "--gcg",
    "folder",
    type=writing.CLAIMED,
    metavar="FOLDER",
    help="Write a file for each game of Scrabble.",
)
@options.database
def export(file: str, folder: str | None, db: str | None) -> None:
    """Write a line of CSV for each game, to FILE or to standard output; or the games as GCG."""
    import codecs
    from itertools import chain

    from kibitz.arena.storage.history import csv_chunks, gcg_files, gcg_names
    from kibitz.core.io.files import write_atomically

    with _store(db) as store:
        if folder is not None:
            for name in gcg_names(store):
                writing.outputs().claim(Path(folder, name))
            count = 0
            for name, content in gcg_files(store):
                write_atomically(Path(folder, name), [content.encode()])
                count += 1
            output.notice(f"Wrote {output.counted(count, 'game')} to {folder}.")
        if file == "-" and folder is None:
            sys.stdout.buffer.writelines(csv_chunks(store))
            sys.stdout.flush()
        elif file != "-":  # spreadsheets need the mark to read UTF-8
            write_atomically(file, chain([codecs.BOM_UTF8], csv_chunks(store)))
            output.notice(f"Wrote {file}.")


@click.command()
@click.argument("match", type=int)
@click.argument("number", metavar="GAME", type=int)
@options.database
@click.option("--game", "spec", metavar="SPEC", help="Needed to replay a game that is in a file.")
@options.as_json
def show(match: int, number: int, db: str | None, spec: str | None, as_json: bool) -> None:
    """Show one game of a match again. Both are numbered from 1."""
    from kibitz.arena.storage import history

    with _store(db) as store, redirect_stdout(sys.stderr):
        game = history.game(store, match, number, spec)
    first, second = (game[side] for side in ("ab" if game["first"] == "a" else "ba"))
    points = game["points_a"] if game["first"] == "a" else 1 - game["points_a"]
    outcome = "A draw." if points == 0.5 else f"Player {2 - int(points)} won."
    if game["forfeit"]:
        outcome += f" Player {1 + int(points)} forfeited; it {game['forfeit']}"
    body = game["shown"].split("\n") if game["shown"] else game["moves"]
    lines = [f"Player 1: {first}", f"Player 2: {second}", "", *body, outcome]
    output.report(as_json, game, "\n".join(map(printable, lines)))
