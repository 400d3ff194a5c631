"""Nakade: the small eye spaces that one move kills, and the chains that are given up to kill."""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, Ints, i32, lowest, zero_fields
    from kibitz.go.kernels.arrays import PointInts
    from kibitz.go.kernels.board.fast_board import PASS, FastBoard
    from kibitz.go.kernels.board.patterns import black_sides, is_surrounded

LARGEST_NAKADE = declare(ConstI32, 6)  # points


@final
@cclass
class Nakade:
    points: Ints
    count: i32
    place: PointInts  # in `points`, if it is there
    centre: i32  # the point with the most neighbours in the shape, or `PASS` if two tie

    def __init__(self) -> None:
        zero_fields(self)

    @cfunc
    @inline
    @nogil
    def holds(self, point: i32) -> bint:
        at = self.place[point]
        return (at < self.count) & (self.points[at] == point)

    @cfunc
    @inline
    @nogil
    def add(self, point: i32) -> void:
        """Unless it is there."""
        known = self.holds(point)
        self.points[self.count] = point
        self.place[point] = self.place[point] if known else self.count
        self.count += not known

    @cfunc
    @nogil
    def vital_point(self, board: FastBoard, start: i32) -> i32:
        """Of the empty space at `start`, if only the mover's enemy is round it; or `PASS`."""
        self.count = 0
        self.add(start)
        done: i32 = 0
        while done < self.count:
            point = self.points[done]
            done += 1
            pattern = board.pattern(point, board.mover)
            if black_sides(pattern):
                return PASS
            sides = board.open_sides(point)
            while sides:
                self.add(board.neighbour(point, lowest(sides)))
                sides &= sides - 1
            if self.count > LARGEST_NAKADE:
                return PASS
        return self.centre if self.count > 2 and self.is_one_eye(board.stride) else PASS

    @cfunc
    @nogil
    def is_killing(self, board: FastBoard, point: i32) -> bint:
        """Whether the chain that a move makes would, once captured, leave room for only one eye."""
        self.count = 0
        self.add(point)
        for side in range(4):
            stone = board.chain_of(board.mover, board.neighbour(point, side))
            if stone and not self.holds(stone):
                if self.count + board.stone_count[stone] > LARGEST_NAKADE:
                    return False
                other = board.liberty(stone, point)
                if other != PASS and is_surrounded(board.pattern(other, board.mover)):
                    return False  # it has an eye of its own, as in a seki
                for _ in range(board.stone_count[stone]):
                    self.add(stone)
                    stone = board.next_stone[stone]
        return self.count <= 3 or self.is_one_eye(board.stride)

    @cfunc
    @nogil
    def is_one_eye(self, stride: i32) -> bint:
        """Any three, the square and pyramid, the bulky and crossed five, the rabbity six."""
        most: i32 = 0
        ends: i32 = 0  # two for each pair of neighbours
        for at in range(self.count):
            point = self.points[at]
            links: i32 = self.holds(point - 1) + self.holds(point + 1)
            links += self.holds(point - stride) + self.holds(point + stride)
            ends += links
            if links >= most:
                self.centre, most = point if links > most else PASS, links
        has_square: bint = ends >= 2 * self.count
        return most + has_square >= self.count - 1
