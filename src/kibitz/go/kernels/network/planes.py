"""What the network is told of a position: 32 bits for each point, from the mover's side."""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, I32Buffer, i32, zero_fields
    from kibitz.go.kernels.arrays import PointInts
    from kibitz.go.kernels.board.ataris import sides_with
    from kibitz.go.kernels.board.eyes import is_true_eye
    from kibitz.go.kernels.board.fast_board import PASS, FastBoard
    from kibitz.go.kernels.board.ladders import Ladders
    from kibitz.go.kernels.board.patterns import BORDER, EMPTY, WHITE_SIDES_AT

# The planes, by their bits. Those marked with a count are the first of that many.
# The top bit is never set.
ON_BOARD = declare(ConstI32, 0)  # set on every point
STONE = declare(ConstI32, 1)  # 8: own, then enemy, by liberties from 1 to 4 or more
MOVE = declare(ConstI32, 9)  # 8: a move here by each, likewise by the liberties that it gets
EYE = declare(ConstI32, 17)  # 2: a true eye of the mover's, and of the enemy's
RECENT = declare(ConstI32, 19)  # 2: the last move, and the one before
KO = declare(ConstI32, 21)  # the point that the ko forbids
LADDERED = declare(ConstI32, 22)  # a stone that a ladder catches
LADDERING = declare(ConstI32, 23)  # a move that starts such a ladder
HEAVY = declare(ConstI32, 24)  # 2: over 2 stones, and over 6
LINE = declare(ConstI32, 26)  # 4: the first to the fourth line from the edge
SMALL_BOARD = declare(ConstI32, 30)  # up to 13x13


@final
@cclass
class Planes:
    ladders: Ladders
    bits: PointInts

    def __init__(self, size: i32) -> None:
        zero_fields(self)
        self.ladders = Ladders(size, 3)

    def describe(self, board: FastBoard, bits: I32Buffer) -> None:
        self.fill(board)
        for at in range(board.size * board.size):
            bits[at] = self.bits[board.point_at(at)]

    @cfunc
    @nogil
    def fill(self, board: FastBoard) -> void:
        size = board.size
        for row in range(size):
            for column in range(size):
                point = (row + 1) * board.stride + column + 1
                line = min(row, column, size - 1 - row, size - 1 - column)
                bits: i32 = (
                    1 << ON_BOARD | (size < 14) << SMALL_BOARD | (1 << min(line, 4) & 15) << LINE
                )
                if board.colour[point] == EMPTY:
                    bits |= self.of_move(board, point, 0) | self.of_move(board, point, 1)
                else:
                    head = board.chain[point]
                    enemy: i32 = board.colour[point] != board.mover
                    bits |= 1 << STONE + 4 * enemy + min(board.liberties[head], 4) - 1
                    bits |= (board.stone_count[head] > 2) << HEAVY | (
                        board.stone_count[head] > 6
                    ) << HEAVY + 1
                self.bits[point] = bits
        self.bits[board.last] |= 1 << RECENT
        self.bits[board.before_last] |= 1 << RECENT + 1
        self.bits[board.ko] |= 1 << KO
        for point in range(1, board.end):
            if board.chain[point] == point and board.liberties[point] <= 2:
                self.mark_ladders(board, point)

    @cfunc
    @inline
    @nogil
    def of_move(self, board: FastBoard, point: i32, enemy: i32) -> i32:
        player = board.mover ^ BORDER * enemy
        pattern = board.pattern(point, player)
        count: i32 = board.liberties_after(player, point)
        count += sides_with(board, point, 1) & pattern >> WHITE_SIDES_AT != 0
        return (1 << min(count, 4) >> 1) << MOVE + 4 * enemy | is_true_eye(pattern) << EYE + enemy

    @cfunc
    @nogil
    def mark_ladders(self, board: FastBoard, head: i32) -> void:
        point = board.liberty(head, PASS)
        caught: i32 = 0
        if board.liberties[head] == 1:
            caught = self.ladders.is_caught(board, head)
        else:
            for _ in range(2):
                if self.ladders.catches(board, head, point):
                    self.bits[point] |= 1 << LADDERING
                    caught = 1
                point = board.liberty(head, point)
        stone = head
        for _ in range(board.stone_count[head] * caught):
            self.bits[stone] |= 1 << LADDERED
            stone = board.next_stone[stone]
