"""The two steps of reading a position that go square by square. Files hold many thousands.

Each says only whether its input is sound; Python finds the fault and words the message.
"""

from cython import bint, compiled, declare

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, i32, u8
    from kibitz.scrabble.kernels.board.play import AS_BLANK, rack_tile

TILE_MARK = declare(ConstI32, 128)  # marked text has tiles beyond ASCII, as their codes plus this


def read_board(text: bytes, rows: i32, columns: i32) -> bytes | None:
    """The squares of a CGP's board, given as marked text."""
    board = bytearray(rows * columns)
    row: i32 = 0
    column: i32 = 0
    empty: i32 = 0
    byte: u8
    for byte in text:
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
    return bytes(board) if row == rows - 1 and column + empty == columns else None


def set_holds(counts: bytes, board: bytes, racks: bytes) -> bint:
    """Whether a set with these counts, blank first, has every tile on the board and the racks."""
    left = bytearray(counts.ljust(AS_BLANK, b"\0"))
    tile: u8
    tiles: bytes = board.translate(None, b"\0") + racks
    for tile in tiles:
        kind: i32 = rack_tile(tile)
        count: i32 = left[kind]
        if not count:
            return False
        left[kind] = count - 1
    return True
