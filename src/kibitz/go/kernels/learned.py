"""Playout moves by learned weights.

A move's weight is the product of its features' weights. The few moves that have a reason, such as
lying beside the last one, compete with each other and with "elsewhere". Elsewhere, random points
are tried in turn, and each is taken with a chance equal to its weight.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import F32Buffer, f32
    from kibitz.core.kernels.machine import (
        ConstI32,
        I32Buffer,
        i32,
        i64,
        lowest,
        popcount,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import Stream
    from kibitz.go.kernels.arrays import PointInts
    from kibitz.go.kernels.ataris import Ataris, sides_with
    from kibitz.go.kernels.features import CONTACTS, FAR, OUTCOMES, PATTERNS, Features
    from kibitz.go.kernels.ladders import Ladders
    from kibitz.go.kernels.shapes import Shapes
    from kibitz.go.kernels.stones import BORDER, EMPTY, PASS, Stones

REASONS = declare(ConstI32, 141312)  # places in the table, after the two copies of the features
ELSEWHERE = declare(ConstI32, 145408)

BESIDE_LAST = declare(ConstI32, 1)
CORNER_OF_LAST = declare(ConstI32, 2)
LAST_LIBERTY = declare(ConstI32, 4)
NEW_ATARI = declare(ConstI32, 8)  # that the last move made
COUNTER_CAPTURE = declare(ConstI32, 16)  # takes a neighbour of a chain that the last move pressed
INTO_LADDER = declare(ConstI32, 32)
CHASE = declare(ConstI32, 64)  # ataris the last move
CHASE_TO_TWO = declare(ConstI32, 128)  # which can then run only to two liberties
CHASE_TO_ONE = declare(ConstI32, 256)
BREATHE = declare(ConstI32, 512)  # a liberty of a chain that the last move left with two
COUNTER_ATARI = declare(ConstI32, 1024)
VITAL = declare(ConstI32, 2048)


@final
@cclass
class Learned:
    weights: F32Buffer
    stream: Stream
    ataris: Ataris
    features: Features
    ladders: Ladders
    shapes: Shapes
    reasons: PointInts  # by point
    near: PointInts  # the points that have one
    near_count: i32
    running: F32Buffer  # the total of their weights so far

    def __init__(self, size: i32, stream: Stream, weights: F32Buffer) -> None:
        zero_fields(self)
        self.stream, self.weights = stream, weights
        self.ataris, self.features, self.shapes = Ataris(), Features(), Shapes()
        self.ladders = Ladders(size, 1)
        self.running = memoryview(bytearray(4 * (size * size + 1))).cast("f")

    def sample(self, board: Stones, count: i32) -> list[int]:
        """Choices in one position."""
        self.ataris.begin(board)
        return [self.choose(board) for _ in range(count)]

    def describe(self, board: Stones, rows: I32Buffer) -> int:
        """For training: four places in the table for each point, and that of "elsewhere".

        A far move's fourth is left alone, and so is all of a move that would not be played.
        """
        self.ataris.begin(board)
        self.find_reasons(board)
        for at in range(board.size * board.size):
            point = board.point_at(at)
            if board.colour[point] == EMPTY and self.features.look(board, point):
                copy: i32 = 0 if self.reasons[point] else FAR
                rows[4 * at] = copy + PATTERNS + self.features.pattern
                rows[4 * at + 1] = copy + CONTACTS + self.features.contact
                rows[4 * at + 2] = copy + OUTCOMES + self.features.outcome
                if self.reasons[point]:
                    rows[4 * at + 3] = REASONS + self.reasons[point]
        return self.elsewhere(board)

    @cfunc
    @inline
    @nogil
    def elsewhere(self, board: Stones) -> i32:
        return ELSEWHERE + min(board.empty_count >> 2, 63)

    @cfunc
    @inline
    @nogil
    def weigh(self, board: Stones, point: i32, copy: i32) -> f32:
        if not self.features.look(board, point):
            return 0
        weight = self.weights[copy + PATTERNS + self.features.pattern]
        weight *= self.weights[copy + CONTACTS + self.features.contact]
        return weight * self.weights[copy + OUTCOMES + self.features.outcome]

    @cfunc
    @inline
    @nogil
    def fraction(self) -> f32:
        top: i64 = self.stream.next64() >> 40
        return top * (1.0 / 16777216)

    @cfunc
    @nogil
    def choose(self, board: Stones) -> i32:
        self.find_reasons(board)
        total: f32 = 0
        for at in range(self.near_count):
            point = self.near[at]
            total += self.weigh(board, point, 0) * self.weights[REASONS + self.reasons[point]]
            self.running[at] = total
        mark = self.fraction() * (total + self.weights[self.elsewhere(board)])
        if mark >= total:
            point = self.choose_far(board)
            if point != PASS or total == 0:
                return point
            mark = self.fraction() * total
        passed: i32 = 0
        while passed < self.near_count and self.running[passed] <= mark:
            passed += 1
        return self.near[passed] if passed < self.near_count else PASS

    @cfunc
    @inline
    @nogil
    def choose_far(self, board: Stones) -> i32:
        """If every point is refused, the one that came nearest is taken."""
        best: i32 = PASS
        nearest: f32 = 0
        left = board.empty_count
        while left:
            at: i32 = self.stream.below(left)
            point = board.empties[at]
            if not self.reasons[point] and (board.open_sides(point) or board.is_legal(point)):
                odds = self.weigh(board, point, FAR) / (self.fraction() + 1e-7)
                if odds >= 1:
                    return point
                if odds > nearest:
                    best, nearest = point, odds
            left -= 1
            board.set_aside(at, left)
        return best

    @cfunc
    @inline
    @nogil
    def mark(self, board: Stones, point: i32, reason: i32) -> void:
        empty: i32 = board.colour[point] == EMPTY
        self.near[self.near_count] = point
        self.near_count += empty & (self.reasons[point] == 0)
        self.reasons[point] |= reason & -empty

    @cfunc
    @inline
    @nogil
    def find_reasons(self, board: Stones) -> void:
        for at in range(self.near_count):
            self.reasons[self.near[at]] = 0
        self.near_count = 0
        self.ataris.update(board)
        for at in range(self.ataris.count):
            self.mark(board, self.ataris.points[at], LAST_LIBERTY)
        last = board.last
        if last == PASS:
            return
        for side in range(4):
            self.mark(board, board.neighbour(last, side), BESIDE_LAST)
            corner = last + (side >> 1) * 2 * board.stride - board.stride + (side & 1) * 2 - 1
            self.mark(board, corner, CORNER_OF_LAST)
        if board.liberties[board.chain[last]] <= 2:
            self.attack(board, board.chain[last])
        sides = sides_with(board, last, 1) | sides_with(board, last, 2)
        sides &= board.pattern(last, board.mover)
        while sides:
            self.defend(board, board.chain[board.neighbour(last, lowest(sides))])
            sides &= sides - 1
        self.seek_nakade(board, last)

    @cfunc
    @nogil
    def attack(self, board: Stones, head: i32) -> void:
        point = board.liberty(head, PASS)
        if board.liberties[head] == 1:
            self.mark(board, point, NEW_ATARI)
            return
        way_out = board.liberty(head, point)
        for _ in range(2):
            room = board.liberties_after(board.mover ^ BORDER, way_out) - 1
            self.mark(board, point, CHASE | CHASE_TO_TWO * (room == 2) | CHASE_TO_ONE * (room < 2))
            point, way_out = way_out, point

    @cfunc
    @nogil
    def defend(self, board: Stones, head: i32) -> void:
        count, point = board.liberties[head], board.liberty(head, PASS)
        if count == 2:
            self.mark(board, point, BREATHE)
            self.mark(board, board.liberty(head, point), BREATHE)
        elif board.liberties_after(board.mover, point) == 2 and self.ladders.is_caught(board, head):
            self.mark(board, point, NEW_ATARI | INTO_LADDER)
        else:
            self.mark(board, point, NEW_ATARI)
        stone = head
        for _ in range(board.weight[head]):
            sides = sides_with(board, stone, 1) | sides_with(board, stone, count)
            sides &= board.pattern(stone, board.mover ^ BORDER)
            while sides:
                enemy = board.chain[board.neighbour(stone, lowest(sides))]
                sides &= sides - 1
                point = board.liberty(enemy, PASS)
                if board.liberties[enemy] == 1:
                    self.mark(board, point, COUNTER_CAPTURE)
                else:
                    self.mark(board, point, COUNTER_ATARI)
                    self.mark(board, board.liberty(enemy, point), COUNTER_ATARI)
            stone = board.following[stone]

    @cfunc
    @inline
    @nogil
    def seek_nakade(self, board: Stones, last: i32) -> void:
        sides: i32 = 0
        for side in range(4):
            sides |= self.is_nook(board, board.neighbour(last, side)) << side
        sides &= board.open_sides(last)
        while sides:
            nook = board.neighbour(last, lowest(sides))
            sides &= sides - 1
            if self.may_be_nakade(board, nook):
                self.mark(board, self.shapes.vital_point(board, nook), VITAL)

    @cfunc
    @inline
    @nogil
    def may_be_nakade(self, board: Stones, nook: i32) -> i32:
        """A glance at the next points rules out most spaces: too small, too open, or shared."""
        ways = board.open_sides(nook)
        one, two = nook + board.steps[4 * ways], nook + board.steps[4 * ways + 1]
        first, second = board.pattern(one, board.mover), board.pattern(two, board.mover)
        shared: i32 = (first & ~(first >> 4) | second & ~(second >> 4)) & 15
        further: i32 = popcount(board.open_sides(one)) + popcount(board.open_sides(two))
        return (shared == 0) & ((one != two) | (further > 2)) & ((one == two) | (further < 7))

    @cfunc
    @inline
    @nogil
    def is_nook(self, board: Stones, point: i32) -> i32:
        """Walled on two sides or three, and by no stone of the mover's."""
        pattern = board.pattern(point, board.mover)
        walls: i32 = pattern >> 4 & 15
        return (pattern & ~walls & 15 == 0) & (walls & walls - 1 != 0) & (walls != 15)
