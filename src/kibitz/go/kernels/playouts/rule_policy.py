"""Playout moves by fixed rules: uniform, aware of atari, and MoGo's."""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, U8View, f64, i32, lowest, whole, zero_fields
    from kibitz.fair.kernels.stream import Stream
    from kibitz.go.kernels.arrays import PointInts
    from kibitz.go.kernels.board.ataris import Ataris, sides_with
    from kibitz.go.kernels.board.eyes import is_playable
    from kibitz.go.kernels.board.fast_board import PASS, FastBoard
    from kibitz.go.kernels.board.patterns import BORDER, EMPTY

# The policies.
LIGHT = declare(ConstI32, 0)  # uniformly at random
PUNISHING = declare(ConstI32, 1)  # sometimes captures a self-atari
URGENT = declare(ConstI32, 2)  # first extends or captures any chain in atari
MOGO = declare(ConstI32, 3)  # extend, pattern, capture
MOGO_SWAPPED = declare(ConstI32, 4)  # extend, capture, pattern

CHANCES = declare(ConstI32, 1 << 20)  # a chance is a whole number out of this


@cfunc
@inline
@nogil
def uniform_move(board: FastBoard, stream: Stream, eyes: i32, limit: i32) -> i32:
    left = board.empty_count
    while left:
        at: i32 = stream.below(left)
        point = board.empties[at]
        if board.open_sides(point) or is_playable(board, point, eyes, limit):
            return point
        left -= 1
        board.set_aside(at, left)
    return PASS


@final
@cclass
class RulePolicy:
    policy: i32
    eyes: i32
    eye_limit: i32
    punishing: i32  # out of `CHANCES`
    patterns: U8View  # by `FastBoard.pattern`: whether it is one of MoGo's
    stream: Stream
    ataris: Ataris
    offers: PointInts
    offered: i32

    def __init__(
        self, stream: Stream, policy: i32, eyes: i32, eye_limit: i32, chance: f64, patterns: U8View
    ) -> None:
        zero_fields(self)
        self.stream, self.policy, self.eyes, self.eye_limit = stream, policy, eyes, eye_limit
        self.punishing, self.patterns, self.ataris = whole(chance * CHANCES), patterns, Ataris()

    def sample(self, board: FastBoard, count: i32) -> list[int]:
        """Choices in one position."""
        self.ataris.begin(board)
        return [self.choose(board) for _ in range(count)]

    @cfunc
    @inline
    @nogil
    def choose(self, board: FastBoard) -> i32:
        self.offered = 0
        if self.policy == PUNISHING:
            head = board.chain[board.last]
            if board.liberties[head] == 1 and self.stream.below(CHANCES) < self.punishing:
                self.offer(board, board.liberty(head, PASS))
        elif self.policy == URGENT:
            self.ataris.update(board)
            for at in range(self.ataris.count):
                self.offer(board, self.ataris.points[at])
        elif self.policy != LIGHT:
            self.ataris.update(board)
            self.offer_extensions(board)
            if not self.offered and self.policy == MOGO_SWAPPED:
                self.offer_captures(board)
            if not self.offered:
                self.offer_patterns(board)
            if not self.offered and self.policy == MOGO:
                self.offer_captures(board)
        if self.offered:
            return self.offers[self.stream.below(self.offered)]
        return uniform_move(board, self.stream, self.eyes, self.eye_limit)

    @cfunc
    @inline
    @nogil
    def offer(self, board: FastBoard, point: i32) -> void:
        self.offers[self.offered] = point
        self.offered += is_playable(board, point, self.eyes, self.eye_limit)

    @cfunc
    @inline
    @nogil
    def offer_extensions(self, board: FastBoard) -> void:
        """Of chains that the last move put in atari, where that gets them out of it."""
        if board.last == PASS:
            return
        sides = sides_with(board, board.last, 1) & board.pattern(board.last, board.mover)
        while sides:
            point = board.liberty(board.chain[board.neighbour(board.last, lowest(sides))], PASS)
            sides &= sides - 1
            if board.liberties_after(board.mover, point) > 1:
                self.offer(board, point)

    @cfunc
    @inline
    @nogil
    def offer_captures(self, board: FastBoard) -> void:
        for at in range(self.ataris.count):
            point = self.ataris.points[at]
            if sides_with(board, point, 1) & board.pattern(point, board.mover ^ BORDER):
                self.offer(board, point)

    @cfunc
    @inline
    @nogil
    def offer_patterns(self, board: FastBoard) -> void:
        if board.last == PASS:
            return
        matched: i32 = 0
        for row in range(-1, 2):
            for column in range(-1, 2):
                point = board.last + row * board.stride + column
                self.offers[matched] = point
                fits = self.patterns[board.pattern(point, board.mover)]
                matched += fits & (board.colour[point] == EMPTY)
        for at in range(matched):
            self.offer(board, self.offers[at])
