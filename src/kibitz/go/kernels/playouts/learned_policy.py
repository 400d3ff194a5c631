"""Playout moves by learned weights.

A move's weight is the product of its features' weights. The few moves that have a reason, such as
lying beside the last one, compete with each other and with "elsewhere". Elsewhere, random points
are tried in turn, and each is taken with a chance equal to its weight.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import F32Buffer, f32, new_floats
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
    from kibitz.go.kernels.board.ataris import Ataris, sides_with
    from kibitz.go.kernels.board.fast_board import PASS, FastBoard
    from kibitz.go.kernels.board.ladders import Ladders
    from kibitz.go.kernels.board.nakade import Nakade
    from kibitz.go.kernels.board.patterns import BORDER, EMPTY, NIBBLE, WHITE_SIDES_AT, black_sides
    from kibitz.go.kernels.playouts.features import CONTACTS, FAR, OUTCOMES, PATTERNS, Features

# Places in the table, after the two copies of the features.
REASONS = declare(ConstI32, 141312)  # by a move's set of reasons
ELSEWHERE = declare(ConstI32, 145408)  # by a quarter of the empty points, up to 63

# A point's row, for training: the place in the table of each of its weights.
ROW_PATTERN = declare(ConstI32, 0)
ROW_CONTACT = declare(ConstI32, 1)
ROW_OUTCOME = declare(ConstI32, 2)
ROW_REASONS = declare(ConstI32, 3)
ROW_FIELDS = declare(ConstI32, 4)

# The reasons for a move, a bit for each.
BESIDE_LAST = declare(ConstI32, 1)  # on a side of the last move
CORNER_OF_LAST = declare(ConstI32, 2)  # diagonal to it
LAST_LIBERTY = declare(ConstI32, 4)  # of any chain in atari
NEW_ATARI = declare(ConstI32, 8)  # that the last move made
COUNTER_CAPTURE = declare(ConstI32, 16)  # takes a neighbour of a chain that the last move pressed
INTO_LADDER = declare(ConstI32, 32)  # runs from that atari, but is caught
CHASE = declare(ConstI32, 64)  # ataris the last move
CHASE_TO_TWO = declare(ConstI32, 128)  # which can then run only to two liberties
CHASE_TO_ONE = declare(ConstI32, 256)  # or to one
GAIN_LIBERTIES = declare(ConstI32, 512)  # a liberty of a chain that the last move left with two
COUNTER_ATARI = declare(ConstI32, 1024)  # ataris a neighbour of that chain
VITAL = declare(ConstI32, 2048)  # the vital point of a nakade beside the last move

FRACTION_BITS = declare(ConstI32, 24)  # all that an `f32` holds


@cfunc
@inline
@nogil
def random_fraction(stream: Stream) -> f32:
    top: i64 = stream.next64() >> (64 - FRACTION_BITS)
    return top * (1.0 / (1 << FRACTION_BITS))


@final
@cclass
class LearnedPolicy:
    weights: F32Buffer
    stream: Stream
    ataris: Ataris
    features: Features
    ladders: Ladders
    nakade: Nakade
    reasons: PointInts  # by point
    near: PointInts  # the points that have one
    near_count: i32
    running: F32Buffer  # the total of their weights so far

    def __init__(self, size: i32, stream: Stream, weights: F32Buffer) -> None:
        zero_fields(self)
        self.stream, self.weights = stream, weights
        self.ataris, self.features, self.nakade = Ataris(), Features(), Nakade()
        self.ladders = Ladders(size, 1)
        self.running = new_floats(size * size + 1)

    def sample(self, board: FastBoard, count: i32) -> list[int]:
        """Choices in one position."""
        self.ataris.begin(board)
        return [self.choose(board) for _ in range(count)]

    def describe(self, board: FastBoard, rows: I32Buffer) -> int:
        """For training: write a row for each point, and return the place of "elsewhere".

        A far move's reasons are left alone, and so is all of a move that would not be played.
        """
        self.ataris.begin(board)
        self.find_reasons(board)
        for at in range(board.size * board.size):
            point = board.point_at(at)
            if board.colour[point] == EMPTY and self.features.look(board, point):
                copy: i32 = 0 if self.reasons[point] else FAR
                row: i32 = ROW_FIELDS * at
                rows[row + ROW_PATTERN] = copy + PATTERNS + self.features.pattern
                rows[row + ROW_CONTACT] = copy + CONTACTS + self.features.contact
                rows[row + ROW_OUTCOME] = copy + OUTCOMES + self.features.outcome
                if self.reasons[point]:
                    rows[row + ROW_REASONS] = REASONS + self.reasons[point]
        return self.elsewhere(board)

    @cfunc
    @inline
    @nogil
    def elsewhere(self, board: FastBoard) -> i32:
        return ELSEWHERE + min(board.empty_count >> 2, 63)

    @cfunc
    @inline
    @nogil
    def weigh(self, board: FastBoard, point: i32, copy: i32) -> f32:
        if not self.features.look(board, point):
            return 0
        weight = self.weights[copy + PATTERNS + self.features.pattern]
        weight *= self.weights[copy + CONTACTS + self.features.contact]
        return weight * self.weights[copy + OUTCOMES + self.features.outcome]

    @cfunc
    @nogil
    def choose(self, board: FastBoard) -> i32:
        self.find_reasons(board)
        total: f32 = 0
        for at in range(self.near_count):
            point = self.near[at]
            total += self.weigh(board, point, 0) * self.weights[REASONS + self.reasons[point]]
            self.running[at] = total
        mark = random_fraction(self.stream) * (total + self.weights[self.elsewhere(board)])
        if mark >= total:
            point = self.choose_far(board)
            if point != PASS or total == 0:
                return point
            mark = random_fraction(self.stream) * total
        passed: i32 = 0
        while passed < self.near_count and self.running[passed] <= mark:
            passed += 1
        return self.near[passed] if passed < self.near_count else PASS

    @cfunc
    @inline
    @nogil
    def choose_far(self, board: FastBoard) -> i32:
        """If every point is refused, the one that came nearest is taken."""
        best: i32 = PASS
        nearest: f32 = 0
        left = board.empty_count
        while left:
            at: i32 = self.stream.below(left)
            point = board.empties[at]
            if not self.reasons[point] and (board.open_sides(point) or board.is_legal(point)):
                odds = self.weigh(board, point, FAR) / (random_fraction(self.stream) + 1e-7)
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
    def mark(self, board: FastBoard, point: i32, reason: i32) -> void:
        empty: i32 = board.colour[point] == EMPTY
        self.near[self.near_count] = point
        self.near_count += empty & (self.reasons[point] == 0)
        self.reasons[point] |= reason & -empty

    @cfunc
    @inline
    @nogil
    def find_reasons(self, board: FastBoard) -> void:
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
    def attack(self, board: FastBoard, head: i32) -> void:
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
    def defend(self, board: FastBoard, head: i32) -> void:
        count, point = board.liberties[head], board.liberty(head, PASS)
        if count == 2:
            self.mark(board, point, GAIN_LIBERTIES)
            self.mark(board, board.liberty(head, point), GAIN_LIBERTIES)
        elif board.liberties_after(board.mover, point) == 2 and self.ladders.is_caught(board, head):
            self.mark(board, point, NEW_ATARI | INTO_LADDER)
        else:
            self.mark(board, point, NEW_ATARI)
        stone = head
        for _ in range(board.stone_count[head]):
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
            stone = board.next_stone[stone]

    @cfunc
    @inline
    @nogil
    def seek_nakade(self, board: FastBoard, last: i32) -> void:
        sides: i32 = 0
        for side in range(4):
            sides |= self.is_enclosed(board, board.neighbour(last, side)) << side
        sides &= board.open_sides(last)
        while sides:
            enclosed = board.neighbour(last, lowest(sides))
            sides &= sides - 1
            if self.may_be_nakade(board, enclosed):
                self.mark(board, self.nakade.vital_point(board, enclosed), VITAL)

    @cfunc
    @inline
    @nogil
    def may_be_nakade(self, board: FastBoard, enclosed: i32) -> i32:
        """A glance at the next points rules out most spaces: too small, too open, or shared."""
        ways = board.open_sides(enclosed)
        one, two = enclosed + board.steps[4 * ways], enclosed + board.steps[4 * ways + 1]
        first, second = board.pattern(one, board.mover), board.pattern(two, board.mover)
        shared: i32 = black_sides(first) | black_sides(second)
        further: i32 = popcount(board.open_sides(one)) + popcount(board.open_sides(two))
        return (shared == 0) & ((one != two) | (further > 2)) & ((one == two) | (further < 7))

    @cfunc
    @inline
    @nogil
    def is_enclosed(self, board: FastBoard, point: i32) -> i32:
        """Walled on two sides or three, and by no stone of the mover's."""
        pattern = board.pattern(point, board.mover)
        walls: i32 = pattern >> WHITE_SIDES_AT & NIBBLE
        return (pattern & ~walls & NIBBLE == 0) & (walls & walls - 1 != 0) & (walls != NIBBLE)
