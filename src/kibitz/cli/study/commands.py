"""`kibitz study`: quiz what is due, and look after the study box."""

import codecs
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output, writing
from kibitz.cli.study.adding import add
from kibitz.cli.study.opening import needing, of_a_box, open_box
from kibitz.core.io import files

if TYPE_CHECKING:
    from kibitz.scrabble.study import StudyBox

_EMPTY = """\
Your study box is empty. Add to it in any of these ways, and then run `kibitz study`:
  kibitz study add --by probability --length 7 --top 100
  kibitz study add --match '*Q*' --length 2-4
  kibitz study add my-words.txt
  kibitz study add my-game.gcg --player NAME"""


@click.group(invoke_without_command=True)
@click.option("--count", type=click.IntRange(1), metavar="N", help="Stop after N cards.")
@click.option("--hooks", is_flag=True, help="Ask for each word's hooks too.")
@of_a_box
@options.as_json
def study(count: int | None, hooks: bool, as_json: bool, **given: Any) -> None:
    """Practise Scrabble words and puzzles, by spaced repetition.

    With no command, it asks the cards that are due, and then the new ones.
    """
    ctx = click.get_current_context()
    if command := ctx.invoked_subcommand:
        if any(ctx.params.values()):
            raise click.UsageError(f"put the options after {command}")
        return
    from kibitz.cli.study.quiz import Quiz

    quiz = Quiz(box := open_box(**given), hooks, as_json)
    quiz.run(count)
    fields, text = _status(box)
    if quiz.asked:
        text = f"\nYou got {quiz.correct:,} of {quiz.asked:,} right. {text}"
    output.report(as_json, {"asked": quiz.asked, "correct": quiz.correct, **fields}, text)


study.add_command(add)


@study.command()
@of_a_box
@options.as_json
def status(as_json: bool, **given: Any) -> None:
    """Count the cards that are due, new and for later."""
    output.report(as_json, *_status(open_box(**given)))


@study.command()
@click.argument("cards", metavar="WORD_OR_ID...", nargs=-1, required=True)
@of_a_box
@options.as_json
def remove(cards: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Forget cards, and your progress with them."""
    count = open_box(**given).remove(int(x) if x.isdecimal() and len(x) < 19 else x for x in cards)
    output.report(as_json, {"removed": count}, f"Removed {output.counted(count, 'card')}.")


@study.command(cls=writing.Command)
@click.argument("file", type=writing.Output(dash=True), default="-")
@click.option("--history", is_flag=True, help="A row for each answer, not for each card.")
@of_a_box
def export(file: str, history: bool, **given: Any) -> None:
    """Write your progress as CSV, to FILE or to standard output."""
    content = open_box(**given).to_csv(history=history)
    if file == "-":
        click.echo(content, nl=False)
    else:
        files.write_atomically(file, [codecs.BOM_UTF8, content])  # which spreadsheets need
        output.notice(f"Wrote {file}.")


def _status(box: "StudyBox") -> tuple[dict[str, Any], str]:
    from kibitz.cli.study.quiz import when

    found, notes, lines = box.status(), [], []
    if not found.cards:
        notes.append(_EMPTY)
    elif found.due or found.new:
        lines.append(f"Of {output.counted(found.cards, 'card')}: {found.due:,} due, ")
        lines[0] += f"{found.new:,} new and {found.later:,} for later."
    elif found.next_due:
        lines.append(f"Nothing is due. The next card comes back {when(found.next_due)}.")
    if found.set_aside:
        notes.append(
            f"Set aside, for another word list than {box.engine.lexicon.name}: "
            f"{output.counted(found.set_aside, 'card')}. To study those, give their --lexicon."
        )
    notes += needing(found.lists_needed)
    fields = {"next_due": found.next_due and found.next_due.isoformat(), "notes": notes}
    return asdict(found) | fields, "\n".join(lines + notes)
