"""`kibitz go replay`: check a game, walk its variations, and count it."""

from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output
from kibitz.cli.go import options as go_options
from kibitz.cli.go import view as go_view
from kibitz.core.errors import printable

if TYPE_CHECKING:
    from kibitz.go import Board, GameRecord


@click.command()
@click.argument("file")
@go_options.line
@click.option("--move", default=0, metavar="N", help="Show the position before this move.")
@click.option("--score", is_flag=True, help="Find the dead stones, and count the position.")
@go_options.rules("the file's")
@options.encoding
@options.as_json
def replay(
    file: str, game: int, variation: int, move: int, score: bool, rules: str | None, as_json: bool
) -> None:
    """Check a line of an SGF game, and show its last position and the variations that leave it."""
    record = go_options.record_of(file, game, variation, rules)
    board = record.position(move or None)
    black, white, played = len(board.stones("black")), len(board.stones("white")), len(board.moves)
    fields: dict[str, Any] = {"size": board.size, "moves": played, "black": black, "white": white}
    if record.games > 1 or record.variations > 1:
        fields |= {x: getattr(record, x) for x in ("game", "games", "variation", "variations")}
        fields["branches"] = [branch._asdict() for branch in record.branches]
    dead, count = list[str](), list[str]()
    if score:
        fields |= _count(board)
        doubts = _doubts(board, dead := fields["dead"])
        fields["notes"] = record.notes + doubts
        count = [f"{'# is dead. ' if dead else ''}As it stands, the count is {fields['result']}."]
        count += doubts
    result = f" Result: {printable(record.result)}" if record.result else ""
    comment = record.comments.get(played, "")
    lines = [
        f"{printable(record.names[0]) or 'Black'} (X) against "
        f"{printable(record.names[1]) or 'White'} (O), "
        f"under {go_view.terms(board, record.assumes_rules)}.{result}",
        f"\n{board.draw(dict.fromkeys(dead, '#'))}\n",
        f"After {output.counted(played, 'move')}, Black has "
        f"{output.counted(black, 'stone')} on the board and White has {white}.",
        *count,
        *(f"  {printable(line)}" for line in comment.splitlines()),
        *_elsewhere(record),
    ]
    output.report(as_json, fields, "\n".join(lines))


def _count(board: "Board") -> dict[str, Any]:
    from kibitz.go import Player
    from kibitz.go.board import result_of

    lead = board.score(dead := Player().dead_stones(board))
    terms = {"rules": board.rules.title, "komi": board.komi, "prisoners": board.prisoners}
    return terms | {"dead": dead, "seki": board.seki(dead), "lead": lead, "result": result_of(lead)}


def _doubts(board: "Board", dead: list[str]) -> list[str]:
    if not (points := board.open_points(dead)):
        return []
    return [
        f"{len(points)} points are still open, and count for nobody, so the game is not finished "
        "or a group is misjudged. `kibitz go analyze --move` estimates the score."
    ]


def _elsewhere(record: "GameRecord") -> list[str]:
    lines = []
    if record.branches:
        rows = [(str(x.variation), str(x.number), x.move) for x in record.branches]
        lines += [
            f"\nThis is variation {record.variation} of {record.variations}. "
            "--variation N follows one that leaves it:",
            output.table(("N", "At move", "With"), rows, (2,)),
        ]
    if record.games > 1:
        lines.append(f"\nThis is game {record.game} of {record.games}. --game N opens another.")
    return lines
