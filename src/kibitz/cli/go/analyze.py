"""`kibitz go analyze`: one position of a game, or all its mistakes."""

import sys
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output, writing
from kibitz.cli.go import options as go_options
from kibitz.cli.go import view as go_view
from kibitz.core.errors import whole_number
from kibitz.core.io import files

if TYPE_CHECKING:
    from kibitz.go import Board, GameRecord, Player

_FOR_EACH_MOVE = 2000


@click.command(cls=writing.Command)
@click.argument("file")
@click.option(
    "--move", type=int, metavar="N", help="The position before this move; 0 is the last position."
)
@click.option("--top", default=10, metavar="N", help="Moves, or mistakes, to list.  [default: 10]")
@click.option("--komi", type=float, metavar="K", help="[default: the file's]")
@click.option(
    "--sgf", type=writing.OUTPUT, help="Write the whole game with the review as comments."
)
@go_options.player
@options.encoding
@options.as_json
def analyze(
    file: str,
    move: int | None,
    top: int,
    komi: float | None,
    sgf: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """The mistakes of an SGF game; or, with --move, best moves, win rate and ownership.

    A whole game gets 2000 playouts a move by default. Ctrl-C shows what it has found so far.
    """
    whole_number("--top", top, 1)
    record, player = go_options.record_of(file), go_options.player_of(**given)
    if komi is not None:
        record.board = record.board.with_komi(komi)
    if move is not None or not record.board.moves:
        if sgf:
            raise click.UsageError("--sgf is for the moves of a whole game")
        return _position(record.position(move or None), player, top, as_json)
    if not (player.playouts or player.time or player.per_legal_move):
        player.playouts = _FOR_EACH_MOVE
    return _game(record, player, top, sgf, as_json)


def _position(board: "Board", player: "Player", top: int, as_json: bool) -> None:
    with output.stoppable() as stop, output.live(lambda x: go_view.candidates(x, top)) as update:
        found = player.analyze(board, stop=stop, update=update)
    fields = asdict(replace(found, candidates=found.candidates[:top]))
    fields |= {"move": len(board.moves) + 1, "best": found.best, "win": found.win}
    output.report(as_json, fields, go_view.whole(board, found, top))
    if stop():
        sys.exit(output.INTERRUPTED)


def _game(record: "GameRecord", player: "Player", top: int, sgf: str | None, as_json: bool) -> None:
    from kibitz.go.reviews import MISTAKE, review

    with output.working() as task:
        moves = review(record.board, player, progress=task.progress, stop=task.stop)
    mistakes = sorted((x for x in moves if x.loss >= MISTAKE), key=lambda x: -x.loss)
    rows = [
        (str(x.number), x.colour.title(), x.move, f"{x.win:.0%}", x.best, f"{x.best_win:.0%}")
        for x in sorted(mistakes[:top], key=lambda x: x.number)
    ]
    lines = [output.table(("Move", "By", "Played", "Wins", "Better", "Wins"), rows, (1, 2, 4)), ""]
    lines = lines if rows else []
    black = sum(x.colour == "black" for x in mistakes)
    lines.append(
        f"In {output.counted(len(moves), 'move')}, Black made {output.counted(black, 'mistake')} "
        f"and White {len(mistakes) - black}: moves that cost {MISTAKE:.0%} or more of the "
        "chance to win."
    )
    if sgf:
        comments = {
            x.number: f"{x.colour.title()} wins {x.win:.0%}; about {go_view.lead(x.lead)}."
            for x in moves
        }
        for x in mistakes:
            comments[x.number] += f" {x.best} was better, at {x.best_win:.0%}."
        files.write_atomically(sgf, [record.to_sgf(comments).encode()])
    fields = {"moves": list(map(asdict, moves)), "mistakes": list(map(asdict, mistakes))}
    output.report(as_json, fields | {"finished": not task.stop()}, "\n".join(lines))
    if task.stop():
        sys.exit(output.INTERRUPTED)
