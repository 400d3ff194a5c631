"""The board that playouts run on, with simple ko and exact liberties.

A point is `(row + 1) * stride + column + 1`, where rows share one border column. A chain goes by
one of its stones. Empty and border points are in chain 0, which touches nothing and is never short
of liberties, so that a move treats its four sides alike and seldom branches.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    # isort: off
    from kibitz.core.kernels.machine import (
        ConstI32, Ints, Masks, bit, copy_from, i32, i64, lowest, popcount, u64, zero_fields,
    )  # fmt: skip
    from kibitz.go.kernels.arrays import ChainMasks, PointInts
    from kibitz.go.kernels.board.patterns import (
        BLACK, BLACK_CORNERS_AT, BLACK_NIBBLES, BORDER, EMPTY, NIBBLE, WHITE, WHITE_NIBBLES,
        WHITE_SIDES_AT, black_sides, first_side_of, sign_of,
    )  # fmt: skip

PASS = declare(ConstI32, 0)  # as a move, a point of the border
PLENTY = declare(ConstI32, 99)  # the liberties of chain 0
MOST_WORDS = declare(ConstI32, 8)  # enough for a set of the largest board's points


@final
@cclass
class FastBoard:
    size: i32
    stride: i32
    end: i32  # of the points, border included
    words: i32  # in a set of points
    beside: ChainMasks  # each point's four neighbours
    steps: Ints  # four for each nibble of sides: the ways to them, repeated as needed

    colour: PointInts
    patterns: PointInts
    chain: PointInts
    next_stone: PointInts  # of its chain, in a ring
    stone_count: PointInts  # by chain
    liberties: PointInts  # by chain
    adjacent: ChainMasks  # by chain: every point beside its stones, empty or not
    vacant: Masks  # the empty points, as a set: point n is bit n & 63 of word n >> 6
    empties: PointInts  # and as a list
    slot: PointInts  # a point's place in `empties`
    empty_count: i32
    balance: i32  # black stones less white ones

    mover: i32
    ko: i32
    last: i32
    before_last: i32
    passes: i32  # in a row
    captured: i32  # by the last move

    def __init__(self, size: i32) -> None:
        zero_fields(self)
        self.size, self.stride, self.end = size, size + 1, (size + 2) * (size + 1) + 1
        self.words = max(2, (size + 1) * (size + 1) // 64 + 1)
        for sides in range(1, 16):
            found = [self.neighbour(0, side) for side in range(4) if sides >> side & 1]
            for nth in range(4):
                self.steps[4 * sides + nth] = found[nth % len(found)]
        self.set_up(bytes(size * size), BLACK, PASS, PASS, PASS, 0)
        for at in range(self.empty_count):
            point = self.empties[at]
            for side in range(4):
                near = self.neighbour(point, side)
                if self.colour[near] == EMPTY:
                    self.beside[point * self.words + (near >> 6)] |= bit(near & 63)

    def set_up(
        self, colours: bytes, mover: i32, ko: i32, last: i32, before_last: i32, passes: i32
    ) -> None:
        """`colours` goes by rows, without a border. Every chain in it must have a liberty."""
        self.empty_count, self.balance = 0, 0
        for word in range(self.words):
            self.vacant[word] = 0
        for point in range(self.end):
            self.colour[point], self.chain[point] = BORDER, 0
            self.patterns[point] = BLACK_NIBBLES | WHITE_NIBBLES
            self.forget(point)
        for at in range(self.size * self.size):
            self.clear(self.point_at(at), first_side_of(BLACK) | first_side_of(WHITE))
        for at in range(self.size * self.size):
            if colours[at]:
                self.mover = colours[at]
                self.play(self.point_at(at))
        self.mover, self.ko, self.passes, self.captured = mover, ko, passes, 0
        self.last, self.before_last = last, before_last

    def move(self, point: i32) -> None:
        """`play`, for Python. The move must be legal."""
        self.play(point)

    def state(self) -> list[tuple[int, int, int, bool]]:
        """For each point: its colour, its chain's stones and liberties, and if a move is legal."""
        rows = []
        for at in range(self.size * self.size):
            point = self.point_at(at)
            head = self.chain[point]
            legal: bint = head == 0 and self.is_legal(point)
            rows.append((self.colour[point], self.stone_count[head], self.liberties[head], legal))
        return rows

    @cfunc
    @inline
    @nogil
    def point_at(self, at: i32) -> i32:
        return at + at // self.size + self.stride + 1

    @cfunc
    @inline
    @nogil
    def neighbour(self, point: i32, side: i32) -> i32:
        step: i32 = 1 if side == 1 or side == 2 else self.stride
        return point + step if side >= 2 else point - step

    @cfunc
    @nogil
    def copy(self, other: "FastBoard") -> void:
        count = self.end
        copy_from(self.colour, other.colour, 0, count)
        copy_from(self.patterns, other.patterns, 0, count)
        copy_from(self.chain, other.chain, 0, count)
        copy_from(self.next_stone, other.next_stone, 0, count)
        copy_from(self.stone_count, other.stone_count, 0, count)
        copy_from(self.liberties, other.liberties, 0, count)
        copy_from(self.slot, other.slot, 0, count)
        copy_from(self.empties, other.empties, 0, other.empty_count)
        copy_from(self.adjacent, other.adjacent, 0, (count - self.stride) * self.words)
        copy_from(self.vacant, other.vacant, 0, MOST_WORDS)
        self.empty_count, self.balance = other.empty_count, other.balance
        self.mover, self.ko, self.passes = other.mover, other.ko, other.passes
        self.last, self.before_last, self.captured = other.last, other.before_last, other.captured

    @cfunc
    @inline
    @nogil
    def open_sides(self, point: i32) -> i32:
        return ~(self.patterns[point] | self.patterns[point] >> WHITE_SIDES_AT) & NIBBLE

    @cfunc
    @inline
    @nogil
    def pattern(self, point: i32, player: i32) -> i32:
        """`patterns`, with the player as Black."""
        code, turn = self.patterns[point], (player - BLACK) * WHITE_SIDES_AT
        return (code >> turn & BLACK_NIBBLES) | (code << turn & WHITE_NIBBLES)

    @cfunc
    @inline
    @nogil
    def chain_of(self, player: i32, point: i32) -> i32:
        """0 unless the point holds that player's stone."""
        return self.chain[point] & -(self.colour[point] == player)

    @cfunc
    @inline
    @nogil
    def gives_liberty(self, near: i32) -> i32:
        """Whether a move beside this point joins a liberty, or captures."""
        return (self.colour[near] == self.mover) == (self.liberties[self.chain[near]] > 1)

    @cfunc
    @inline
    @nogil
    def is_legal(self, point: i32) -> bint:
        """The point is empty."""
        liberty: i32 = self.gives_liberty(point - self.stride) | self.gives_liberty(point - 1)
        liberty |= self.gives_liberty(point + 1) | self.gives_liberty(point + self.stride)
        return ((liberty & (point != self.ko)) | self.open_sides(point)) != 0

    @cfunc
    @inline
    @nogil
    def liberty(self, head: i32, but: i32) -> i32:
        """The chain's first liberty other than `but`, or `PASS`."""
        found: i32 = PASS
        for word in range(self.words - 1, -1, -1):
            free: u64 = self.adjacent[head * self.words + word] & self.vacant[word]
            free &= ~(bit(but & 63) * (but >> 6 == word))
            found = word * 64 + lowest(free | bit(63)) if free else found
        return found

    @cfunc
    @inline
    @nogil
    def liberties_after(self, player: i32, point: i32) -> i32:
        """Of the chain that a stone here would make, before any capture."""
        words = self.words
        a, b = self.chain_of(player, point - self.stride), self.chain_of(player, point - 1)
        c, d = self.chain_of(player, point + 1), self.chain_of(player, point + self.stride)
        count: i32 = -((a | b | c | d) != 0)
        if words == 2:  # as on 9x9, where a loop would cost more than its work
            count += self.free_beside(2 * a, 2 * b, 2 * c, 2 * d, 2 * point, 0)
            return count + self.free_beside(2 * a, 2 * b, 2 * c, 2 * d, 2 * point, 1)
        for word in range(words):
            count += self.free_beside(
                a * words, b * words, c * words, d * words, point * words, word
            )
        return count

    @cfunc
    @inline
    @nogil
    def free_beside(self, a: i64, b: i64, c: i64, d: i64, point: i64, word: i64) -> i32:
        """In one word of the rows of four chains and a point."""
        near: u64 = self.adjacent[a + word] | self.adjacent[b + word] | self.beside[point + word]
        return popcount(
            (near | self.adjacent[c + word] | self.adjacent[d + word]) & self.vacant[word]
        )

    @cfunc
    @inline
    @nogil
    def play(self, point: i32) -> void:
        player = self.mover
        self.mover, self.ko, self.captured = player ^ BORDER, PASS, 0
        self.before_last, self.last = self.last, point
        if point == PASS:
            self.passes += 1
            return
        self.passes = 0
        pattern = self.pattern(point, player)
        self.fill(point, player)
        self.add_liberty(point, -1)
        self.join(point, black_sides(pattern))
        if self.fewest_liberties(point) == 0:
            self.capture_beside(point, player ^ BORDER)

    @cfunc
    @inline
    @nogil
    def fewest_liberties(self, point: i32) -> i32:
        """Of the chains beside a point."""
        a, b = self.chain[point - self.stride], self.chain[point - 1]
        c, d = self.chain[point + 1], self.chain[point + self.stride]
        return min(self.liberties[a], self.liberties[b], self.liberties[c], self.liberties[d])

    @cfunc
    @inline
    @nogil
    def add_to_patterns(self, point: i32, amount: i32) -> void:
        """Change the eight patterns round a point. `amount` is the change to the one above."""
        below, above = point - self.stride, point + self.stride
        corner: i32 = amount * (1 << BLACK_CORNERS_AT)
        self.patterns[above] += amount
        self.patterns[point + 1] += amount * 2
        self.patterns[point - 1] += amount * 4
        self.patterns[below] += amount * 8
        self.patterns[above + 1] += corner
        self.patterns[above - 1] += corner * 2
        self.patterns[below + 1] += corner * 4
        self.patterns[below - 1] += corner * 8

    @cfunc
    @inline
    @nogil
    def fill(self, point: i32, player: i32) -> void:
        self.colour[point] = player
        self.balance += sign_of(player)
        self.add_to_patterns(point, first_side_of(player))
        self.vacant[point >> 6] &= ~bit(point & 63)
        self.empty_count -= 1
        moved, at = self.empties[self.empty_count], self.slot[point]
        self.empties[at], self.slot[moved] = moved, at

    @cfunc
    @inline
    @nogil
    def clear(self, point: i32, nibbles: i32) -> void:
        self.colour[point], self.chain[point] = EMPTY, 0
        self.add_to_patterns(point, -nibbles)
        self.vacant[point >> 6] |= bit(point & 63)
        self.empties[self.empty_count], self.slot[point] = point, self.empty_count
        self.empty_count += 1

    @cfunc
    @inline
    @nogil
    def set_aside(self, at: i32, to: i32) -> void:
        """Swap two of `empties`, so that a random choice can pass over one that it refused."""
        point, moved = self.empties[at], self.empties[to]
        self.empties[at], self.slot[moved] = moved, at
        self.empties[to], self.slot[point] = point, to

    @cfunc
    @inline
    @nogil
    def add_liberty(self, point: i32, amount: i32) -> void:
        """To each chain beside a point.

        All four are read before any is written, so a chain on two sides changes once.
        """
        a, b = self.chain[point - self.stride], self.chain[point - 1]
        c, d = self.chain[point + 1], self.chain[point + self.stride]
        for_a, for_b = self.liberties[a] + amount, self.liberties[b] + amount
        for_c, for_d = self.liberties[c] + amount, self.liberties[d] + amount
        self.liberties[a], self.liberties[b] = for_a, for_b
        self.liberties[c], self.liberties[d] = for_c, for_d
        self.liberties[0] = PLENTY

    @cfunc
    @inline
    @nogil
    def join(self, point: i32, own: i32) -> void:
        """The new stone goes into the chain on the first of its `own` sides, or starts one."""
        self.chain[point], self.next_stone[point] = point, point
        head = self.chain[point + self.steps[4 * own]]
        word: i32 = min((point - self.stride) >> 6, self.words - 2)  # and the next hold its sides
        mine, its = point * self.words + word, head * self.words + word
        low: u64 = self.beside[mine] & ~self.adjacent[its]
        high: u64 = self.beside[mine + 1] & ~self.adjacent[its + 1]
        self.adjacent[its] |= low
        self.adjacent[its + 1] |= high
        gained = popcount(low & self.vacant[word]) + popcount(high & self.vacant[word + 1])
        self.liberties[head] += gained
        self.stone_count[head] += 1
        self.chain[point] = head
        self.next_stone[point], self.next_stone[head] = self.next_stone[head], point
        second = self.chain[point + self.steps[4 * own + 1]]
        third = self.chain[point + self.steps[4 * own + 2]]
        fourth = self.chain[point + self.steps[4 * own + 3]]
        if (head ^ second) | (head ^ third) | (head ^ fourth):
            self.merge(point, own)

    @cfunc
    @inline
    @nogil
    def merge(self, point: i32, own: i32) -> void:
        """Each time, the smaller chain goes into the larger."""
        others: i32 = 0
        for nth in range(1, 4):
            others |= (self.chain[point + self.steps[4 * own + nth]] != self.chain[point]) << nth
        while others:
            one, two = self.chain[point], self.chain[point + self.steps[4 * own + lowest(others)]]
            others &= others - 1
            if one != two:
                head: i32 = one ^ (one ^ two) & -(self.stone_count[two] > self.stone_count[one])
                self.absorb(head, one ^ two ^ head)

    @cfunc
    @inline
    @nogil
    def absorb(self, head: i32, other: i32) -> void:
        count: i32 = 0
        for word in range(self.words):
            near = (
                self.adjacent[head * self.words + word] | self.adjacent[other * self.words + word]
            )
            self.adjacent[head * self.words + word], self.adjacent[other * self.words + word] = (
                near,
                0,
            )
            count += popcount(near & self.vacant[word])
        stone = other
        for _ in range(self.stone_count[other]):
            self.chain[stone] = head
            stone = self.next_stone[stone]
        self.next_stone[head], self.next_stone[other] = (
            self.next_stone[other],
            self.next_stone[head],
        )
        self.liberties[head], self.liberties[other] = count, 0
        self.stone_count[head], self.stone_count[other] = (
            self.stone_count[head] + self.stone_count[other],
            0,
        )

    @cfunc
    @nogil
    def capture_beside(self, point: i32, victim: i32) -> void:
        sides: i32 = 0
        for side in range(4):
            sides |= (self.liberties[self.chain[self.neighbour(point, side)]] == 0) << side
        sides &= self.pattern(point, victim)
        stone: i32 = PASS
        while sides:
            stone = self.chain[self.neighbour(point, lowest(sides))]
            sides &= sides - 1
            self.captured += self.stone_count[stone]
            for _ in range(self.stone_count[stone]):
                self.clear(stone, first_side_of(victim))
                self.add_liberty(stone, 1)
                stone = self.next_stone[stone]
            self.forget(stone)
        self.balance -= sign_of(victim) * self.captured
        head = self.chain[point]
        self.ko = stone & -(self.captured * self.stone_count[head] * self.liberties[head] == 1)

    @cfunc
    @inline
    @nogil
    def forget(self, head: i32) -> void:
        """A point that names no chain has nothing in its rows, so that it can start one."""
        self.stone_count[head], self.liberties[head] = 0, PLENTY * (head == 0)
        for word in range(self.words):
            self.adjacent[head * self.words + word] = 0
