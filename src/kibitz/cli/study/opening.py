"""The options that name a study box and its word list."""

from typing import TYPE_CHECKING

import click

from kibitz.cli import options, output, writing
from kibitz.core.errors import printable, quoted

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
    """Only new games need the list to `learn` its leave values. Unless a `lexicon` is given, a
    puzzle has the one that it names."""
    from kibitz.scrabble.engine.engine import engine_for_choices, source_of
    from kibitz.scrabble.rules.setting import UserChoices
    from kibitz.scrabble.study import StudyBox

    choices = UserChoices.from_options(lexicon, learn=learn, tiles=tiles)
    with output.building() as progress:
        engine = engine_for_choices(choices, progress)
    source = source_of(engine)
    output.notify(source.notices(engine.lexicon.notes) if source and not learn else engine.notes)
    return StudyBox(engine, db)


def needing(lists: tuple[str, ...]) -> list[str]:
    """A note for each word list that puzzles are waiting for."""
    return [
        f"Puzzles that were made with {quoted(x)} are set aside, as that list is not kept. "
        f"To add it: kibitz words add FILE --name {printable(x[:64])}"
        for x in lists
    ]
