"""The two steps of reading a position that go square by square. Files hold many thousands.

Each says only whether its input is sound; Python finds the fault and words the message.
"""

from cython import bint, compiled, declare

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, U8Buffer, U8View, i32
    from kibitz.scrabble.kernels.board.play import AS_BLANK, rack_tile

TILE_MARK = declare(ConstI32, 128)  # marked text has tiles beyond ASCII, as their codes plus this


def read_board(text: U8View, rows: i32, columns: i32) -> bytes | None:
    """The squares of a CGP's board, given as marked text."""
    squares = bytearray(rows * columns)
    board: U8Buffer = squares
    row: i32 = 0
    column: i32 = 0
    empty: i32 = 0
    for i in range(len(text)):
        byte: i32 = text[i]
        if (ord("0") if empty else ord("1")) <= byte <= ord("9") and empty <= columns:
            empty = 10 * empty + byte - ord("0")
            continue
        column, empty = column + empty, 0
        if byte > TILE_MARK and column < columns:
            board[row * columns + column] = byte - TILE_MARK
            column += 1
        elif byte == ord("/") and column == columns and row < rows - 1:
            row, column = row + 1, 0
        else:
            return None
    return bytes(squares) if row == rows - 1 and column + empty == columns else None


def set_holds(counts: bytes, board: U8View, racks: U8View) -> bint:
    """Whether a set with these counts, blank first, has every tile on the board and the racks."""
    left: U8Buffer = bytearray(counts.ljust(AS_BLANK, b"\0"))
    for i in range(len(board) + len(racks)):
        tile: i32 = board[i] if i < len(board) else racks[i - len(board)]
        if tile or i >= len(board):
            if not left[rack_tile(tile)]:
                return False
            left[rack_tile(tile)] -= 1
    return True
