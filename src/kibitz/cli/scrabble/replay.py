"""`kibitz scrabble replay`: show a recorded game."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output, writing
from kibitz.core.errors import printable
from kibitz.core.io import files

if TYPE_CHECKING:
    from kibitz.scrabble import Event, GameRecord

_FIELDS = (
    "line", "turn", "seat", "kind", "rack", "move", "score", "computed", "total", "words", "notes",
)  # fmt: skip


@click.command(cls=writing.Command)
@click.argument("file")
@click.option("--turn", type=int, metavar="N", help="Show the position before this turn.")
@click.option("--output", "target", type=writing.OUTPUT, help="Write the game as a tidy GCG.")
@options.rules
@options.as_json
def replay(file: str, turn: int | None, target: str | None, as_json: bool, **rules: Any) -> None:
    """Show a game from a GCG file, and check its scores. It needs no word list."""
    from kibitz.cli.scrabble.view import show_position
    from kibitz.scrabble.game.record import LARGEST_FILE, read_record
    from kibitz.scrabble.rules.setting import UserChoices

    choices = UserChoices.from_options(**rules)
    record = read_record(*options.bytes_of(file, LARGEST_FILE, "a game"), choices)
    output.notify(printable(f"{file}, {warning}") for warning in record.warnings)
    lines = [event for event in record.events if event.line or event.score]
    fields = {
        "players": record.players,
        "events": len(lines),
        "scores": record.scores,
        "warnings": record.warnings,
        "names": record.names,
        "lexicon": record.lexicon,
        "tiles": record.rules.tiles.name,
        "turns": record.turns,
        "finished": record.finished,
        "result": record.result,
        "moves": list(map(_fields, lines)),
    }
    if turn is None:
        state = "Final score" if record.finished else "Unfinished"
        score = ", ".join(f"{x} {y}" for x, y in zip(record.names, record.scores, strict=True))
        text = f"{record}\n\n{_sheet(record, record.events)}\n\n{state}: {printable(score)}"
    else:
        position, events = record.position(turn), [x for x in record.events if x.turn == turn]
        fields |= {"turn": turn, "cgp": position.cgp}
        notes = [printable(line) for x in events for y in x.notes for line in y.splitlines()]
        played = [_sheet(record, events), *notes, ""] if events else []
        text = "\n".join([show_position(position), "", *played, printable(position.cgp)])
    if target is not None:
        files.write_atomically(target, [record.to_gcg().encode()])
        text = f"Wrote {target}."
    output.report(as_json, fields, text)


def _fields(event: "Event") -> dict[str, Any]:
    """In GCG's terms, which have a pass for a lost turn."""
    from kibitz.scrabble.formats.gcg.conventions import LOST_TURN

    fields = {name: getattr(event, name) for name in _FIELDS}
    if event.kind == "lost turn":
        fields |= {"kind": "pass", "move": "-", "notes": [LOST_TURN, *event.notes]}
    return fields


def _what(event: "Event") -> str:
    if event.kind in ("play", "exchange"):
        return event.display
    return "pass" if event.kind == "pass" else f"{event.kind} {event.display}".strip()


def _sheet(record: "GameRecord", events: "Sequence[Event]") -> str:
    rows = [
        (
            str(x.turn or ""),
            record.players[x.seat],
            x.rack,
            _what(x),
            f"{x.score:+}",
            str(x.total),
            "" if x.computed in (None, x.score) else f"comes to {x.computed:+}",
        )
        for x in events
    ]
    return output.table(
        ("Turn", "Player", "Rack", "Move", "Score", "Total", ""), rows, (1, 2, 3, 6)
    )
