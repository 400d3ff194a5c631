"""The options that name a study box and its word list."""

from typing import TYPE_CHECKING

import click

from kibitz.cli import options, writing

if TYPE_CHECKING:
    from kibitz.scrabble.study import StudyBox

of_a_box = options.together(
    click.option(
        "--db", type=writing.STORE, help="The study box.  [default: one in Kibitz's data folder]"
    ),
    options.lexicon,
    options.tiles,
)


def open_box(
    db: str | None, lexicon: str | None, tiles: str | None, learn: bool = False
) -> "StudyBox":
    """Only new games need the list to `learn` its leave values."""
    from kibitz.cli.scrabble.setup import Setup
    from kibitz.scrabble.study import StudyBox

    return StudyBox(Setup(learn=learn, lexicon=lexicon, tiles=tiles).engine(), db)
