"""A position and its moves, for a person at a terminal."""

import click

from kibitz.cli.output import counted
from kibitz.scrabble import Moves, Position
from kibitz.scrabble.position.position import raw_of, summary
from kibitz.scrabble.rules.drawing import board_text

_COLOURS = {
    "'": "cyan", '"': "blue", "^": "bright_blue", "-": "magenta", "=": "red", "~": "bright_red",
}  # fmt: skip


def show_moves(position: Position, moves: Moves) -> str:
    count = "" if moves.plays is None else f"; {counted(moves.plays, 'play')}"
    return f"{show_position(position)}{count}\n\n{moves}"


def show_position(position: Position) -> str:
    return f"{show_board(position)}\n\n{summary(position)}"


def show_board(position: Position) -> str:
    layout, board = position.rules.layout, raw_of(position).board
    squares = "".join(layout.squares)

    def paint(text: str, index: int) -> str:
        if board[index]:
            return click.style(text, bold=True)
        return click.style(text, fg=_COLOURS.get(squares[index]), dim=squares[index] == ".")

    return board_text(layout, position.rules.tiles, board, paint)
