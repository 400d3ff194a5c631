"""`kibitz scrabble leaves`: show and convert leave values."""

from typing import Any

import click

from kibitz.cli import options, output, writing


@click.command("leaves", cls=writing.Command)
@click.argument("asked", metavar="[LEAVE]...", nargs=-1)
@click.option(
    "--output", "file", type=writing.OUTPUT, help="Write all to a .leaves, .klv2 or .csv file."
)
@options.lexicon
@options.tiles
@options.leaves
@options.as_json
def leave_values(asked: tuple[str, ...], file: str | None, as_json: bool, **setup: Any) -> None:
    """Show what some leaves are worth, by default each single tile; or convert a leaves file."""
    from kibitz.cli.scrabble.setup import Setup

    leaves = Setup(**setup).engine().leaves
    singles = ("?", *leaves.tiles.alphabet.letters) if file is None else ()
    values = {leave.upper(): leaves[leave] for leave in asked or singles}
    lines = [f"{leave:8}{value:7.2f}" for leave, value in values.items()]
    if file is not None:
        leaves.save(file)
        lines.append(f"Wrote {file}.")
    output.report(as_json, {"values": values, "file": file}, "\n".join(lines))
