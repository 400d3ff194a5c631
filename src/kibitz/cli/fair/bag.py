"""`kibitz fair bag`: a page for the player who complains."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from kibitz.cli import options, output, writing
from kibitz.core.errors import InputError
from kibitz.core.io import files


@click.command(cls=writing.Command)
@click.argument("paths", metavar="[FILE_OR_FOLDER]...", nargs=-1)
@options.player("By default, whoever has the most games.")
@click.option("--library", is_flag=True, help="Take the games that `kibitz serve` keeps, too.")
@click.option("--report", type=writing.OUTPUT, metavar="FILE.html", help="Write the page.")
@options.rules
@options.threads
@options.as_json
def bag(
    paths: tuple[str, ...],
    player: tuple[str, ...],
    library: bool,
    report: str | None,
    threads: int | None,
    as_json: bool,
    **rules: Any,
) -> None:
    """Compare a player's Scrabble draws with those of a fair bag, and verify their deals.

    The files are GCG games, and as .json files any records and receipts of their deals. It exits
    with 1 if a deal fails, or if the draws are worse than a fair bag is likely to give.
    """
    from kibitz.cli.scrabble.reviews.games import game_files
    from kibitz.scrabble.engine.engine import Engines
    from kibitz.scrabble.reviews.bag.report import Evidence, examine
    from kibitz.scrabble.rules.setting import UserChoices

    if not paths and not library:
        raise click.UsageError("give some games, or --library")
    evidence, engines = Evidence(UserChoices.from_options(**rules)), Engines()
    documents = sorted(x for path in paths for x in Path(path).rglob("*.json"))
    with output.working(threads) as task:
        if library:
            from kibitz.web.api.scrabble.bag import add_library
            from kibitz.web.server.store import Store

            if not files.exists(path := files.data_folder() / "web.sqlite"):
                raise InputError("there is no library, as `kibitz serve` has not been run here")
            store = Store(path)
            try:
                add_library(evidence, store, player, task)
            finally:
                store.close(has_served=False)
        for file in [*map(Path, game_files(paths)), *documents]:
            if not file.is_dir():
                evidence.open(file)
        found = examine(evidence, player, lambda x: engines.get(x, task.progress), task)
    if report:
        found.write_report(report)
    output.report(as_json, asdict(found), str(found))
    if report:
        output.notify([f"Wrote {report}."])
    if found.verdict in ("unusual", "failed"):
        sys.exit(output.NEGATIVE)
    if evidence.failures or found.verdict in ("no racks", "too few"):
        sys.exit(output.BAD_INPUT)
