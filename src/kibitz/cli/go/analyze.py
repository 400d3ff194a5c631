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
    from kibitz.go import Board, GameRecord, Player, ReviewedMove

_LINE = 6


@click.command(cls=writing.Command)
@click.argument("file")
@click.option(
    "--move", type=int, metavar="N", help="The position before this move; 0 is the last position."
)
@click.option("--top", default=10, metavar="N", help="Moves, or mistakes, to list.  [default: 10]")
@click.option("--komi", type=float, metavar="K", help="[default: the file's]")
@go_options.rules("the file's")
@go_options.line
@click.option(
    "--sgf", type=writing.OUTPUT, help="Write the file with comments and the better lines added."
)
@go_options.player
@options.encoding
@options.as_json
def analyze(
    file: str,
    move: int | None,
    top: int,
    komi: float | None,
    rules: str | None,
    game: int,
    variation: int,
    sgf: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """The points lost in an SGF game; or, with --move, best moves, score and ownership.

    By default, a whole game gets 2000 playouts a move on 9x9, 1000 on 13x13 and 400 on 19x19.
    Ctrl-C shows what it has found so far.
    """
    whole_number("--top", top, 1)
    record = go_options.record_of(file, game, variation, rules)
    player, board = go_options.player_of(**given), record.position(move or None)
    if komi is not None:
        board = board.with_komi(komi)
    if move is not None or not board.moves:
        if sgf:
            raise click.UsageError("--sgf is for the moves of a whole game")
        return _position(record, board, player, top, as_json)
    return _game(record, board, player, top, sgf, as_json)


def _position(
    record: "GameRecord", board: "Board", player: "Player", top: int, as_json: bool
) -> None:
    with output.stoppable() as stop, output.live(lambda x: go_view.candidates(x, top)) as update:
        found = player.analyze(board, stop=stop, update=update)
    fields = asdict(replace(found, candidates=found.candidates[:top]))
    fields |= {"move": len(board.moves) + 1, "best": found.best, "win": found.win}
    terms = f"Under {go_view.terms(board, record.assumes_rules)}:"
    text = f"{terms}\n\n{go_view.whole(board, found, top)}"
    output.report(as_json, fields | _terms(record, board), text)
    if stop():
        sys.exit(output.INTERRUPTED)


def _game(
    record: "GameRecord", board: "Board", player: "Player", top: int, sgf: str | None, as_json: bool
) -> None:
    from kibitz.go.reviews import MISTAKE, SLIP, SWING, review

    with output.working() as task:
        moves = review(board, player, progress=task.progress, stop=task.stop)
    mistakes = sorted((x for x in moves if x.is_mistake), key=lambda x: -x.points_lost)
    rows = [
        (str(x.number), x.colour.title(), x.move, f"{x.points_lost:.1f}", go_view.lead(x.lead),
         f"{x.best_win:.0%} to {x.win:.0%}", " ".join(x.line[:_LINE]))
        for x in sorted(mistakes[:top], key=lambda x: x.number)
    ]  # fmt: skip
    headings = "Move", "By", "Played", "Points lost", "Score", "Wins", "Better"
    lines = [output.table(headings, rows, (1, 2, 6)), ""] if rows else []
    lost = {}
    for colour in "black", "white":
        own = [x for x in moves if x.colour == colour]
        lost[colour] = sum(x.points_lost for x in own)
        lines.append(
            f"{colour.title()} lost {lost[colour] / max(len(own), 1):.1f} points a move in "
            f"{output.counted(len(own), 'move')}, with "
            f"{output.counted(sum(x.is_mistake for x in own), 'mistake')}."
        )
    terms = go_view.terms(board, record.assumes_rules)
    lines.append(
        f"A mistake costs {MISTAKE} points, or {SLIP} point and {SWING:.0%} of the chance to win. "
        f"These are estimates, under {terms}."
    )
    if sgf:
        comments = {0: f"Kibitz reviewed this game under {terms}."}
        comments |= {x.number: _comment(x) for x in moves}
        text = record.to_sgf(comments, {x.number: x.line for x in mistakes})
        files.write_atomically(sgf, [text.encode()])
    fields = {"moves": list(map(asdict, moves)), "mistakes": list(map(asdict, mistakes))}
    ending = {"points_lost": lost, "finished": not task.stop(), **_terms(record, board)}
    output.report(as_json, fields | ending, "\n".join(lines))
    if task.stop():
        sys.exit(output.INTERRUPTED)


def _terms(record: "GameRecord", board: "Board") -> dict[str, Any]:
    return {"rules": board.rules.title, "komi": board.komi, "notes": record.notes}


def _comment(move: "ReviewedMove") -> str:
    text = f"{move.colour.title()} wins {move.win:.0%}; about {go_view.lead(move.lead)}."
    if move.is_mistake:
        text += f" {move.best} was better, by {move.points_lost:.1f} points."
    elif move.points_lost >= 0.05:
        text += f" It lost {move.points_lost:.1f} points against {move.best}."
    return text
