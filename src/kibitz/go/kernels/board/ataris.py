"""The last liberties of the chains in atari, kept up to date through a playout."""

from cython import cclass, cfunc, compiled, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import Masks, bit, i32, lowest, u64, zero_fields
    from kibitz.go.kernels.arrays import PointInts
    from kibitz.go.kernels.board.fast_board import PASS, FastBoard


@cfunc
@inline
@nogil
def sides_with(board: FastBoard, point: i32, liberties: i32) -> i32:
    """A nibble of the sides whose chain has that many."""
    sides: i32 = 0
    for side in range(4):
        sides |= (board.liberties[board.chain[board.neighbour(point, side)]] == liberties) << side
    return sides


@final
@cclass
class Ataris:
    suspects: Masks  # every such point, and some that no longer are
    points: PointInts
    count: i32

    def __init__(self) -> None:
        zero_fields(self)

    @cfunc
    @inline
    @nogil
    def begin(self, board: FastBoard) -> void:
        for word in range(board.words):
            self.suspects[word] = board.vacant[word]

    @cfunc
    @inline
    @nogil
    def update(self, board: FastBoard) -> void:
        """After each move. Only a chain at or beside it can have come into atari."""
        last = board.last
        if last != PASS:
            a, b = self.row(board, last - board.stride), self.row(board, last - 1)
            c, d = self.row(board, last + 1), self.row(board, last + board.stride)
            own = self.row(board, last)
            for word in range(board.words):
                near: u64 = (
                    board.adjacent[a + word] | board.adjacent[b + word] | board.adjacent[c + word]
                )
                self.suspects[word] |= near | board.adjacent[d + word] | board.adjacent[own + word]
        self.count = 0
        for word in range(board.words):
            left = self.suspects[word] & board.vacant[word]
            self.suspects[word] = 0
            while left:
                place = lowest(left)
                left &= left - 1
                still: i32 = board.fewest_liberties(word * 64 + place) == 1
                self.suspects[word] |= bit(place) * still
                self.points[self.count] = word * 64 + place
                self.count += still

    @cfunc
    @inline
    @nogil
    def row(self, board: FastBoard, point: i32) -> i32:
        """In `adjacent`, of the chain there if it is in atari; or else the empty row."""
        head = board.chain[point]
        return head * board.words & -(board.liberties[head] == 1)
