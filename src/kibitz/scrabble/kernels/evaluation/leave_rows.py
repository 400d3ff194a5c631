"""The leave values of many racks at once."""

from cython import cclass, compiled, final, nogil

if not compiled:
    from kibitz.core.kernels.machine import I32Buffer, Ints, U8View, i32, i64, zero_fields
    from kibitz.scrabble.kernels.board.play import RACK_SIZE
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable


@final
@cclass
class LeaveRows:
    leaves: LeaveTable
    kinds: i32
    tiles: Ints
    values: Ints

    def __init__(self, leaves: LeaveTable, kinds: i32) -> None:
        zero_fields(self)
        self.leaves, self.kinds = leaves, kinds

    def value(self, rows: U8View, width: i32, out: I32Buffer) -> None:
        """Each row is seven sorted places, and a code that is no tile's leaves one empty. Write
        the values of a row's last `width` subsets: 1 for its whole, or 128 for all of a rack's."""
        row: i64
        with nogil:
            for row in range(len(out) // width):
                size: i32 = 0
                while size < RACK_SIZE and rows[row * RACK_SIZE + size] < self.kinds:
                    self.tiles[size] = rows[row * RACK_SIZE + size]
                    size += 1
                self.leaves.value_subsets(self.tiles, size, self.values)
                first: i32 = max((1 << size) - width, 0)
                for i in range(width):
                    out[row * width + i] = self.values[first + i]
