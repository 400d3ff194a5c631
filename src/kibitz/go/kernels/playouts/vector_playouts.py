"""Light playouts, one in each lane of a vector: the fast way to many from one position.

A board is a number for each row, with columns from bit 1. Rows 0 and `size + 1` stay empty. At each
step every lane tries a random point that fills no eye, and bars it if it proves to be suicide.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        f64,
        i32,
        i64,
        lowest,
        popcount,
        u64,
        zero_fields,
    )  # fmt: skip
    from kibitz.core.kernels.vector import (
        WIDTH,
        Vector,
        above,
        bits_of,
        choose,
        load,
        nonzero,
        spread,
        store,
    )  # fmt: skip
    from kibitz.fair.kernels.stream import Stream
    from kibitz.go.kernels.arrays import PointInts
    from kibitz.go.kernels.board.fast_board import FastBoard
    from kibitz.go.kernels.board.patterns import BLACK, BORDER

RNG_MASK = declare(ConstI32, (1 << 30) - 1)  # a word of the generator's state
RANDOM_BITS = declare(ConstI32, 21)  # in a random number: times a count of points, it fits 30


@cfunc
@inline
@nogil
def bit_counts(x: Vector) -> Vector:
    """Each lane's popcount. A row has at most 20 bits."""
    pairs: Vector = x - (x >> 1 & 0x55555)
    nibbles: Vector = (pairs & 0x33333) + (pairs >> 2 & 0x33333)
    octets: Vector = (nibbles + (nibbles >> 4)) & 0xF0F0F
    return (octets + (octets >> 8) + (octets >> 16)) & 31


@final
@cclass
class VectorPlayouts:
    stream: Stream
    size: i32
    full: i32  # a row

    # The first position, by row.
    start_own: Ints
    start_enemy: Ints
    start_ko: Ints

    # By row and lane.
    own: PointInts
    enemy: PointInts
    barred: PointInts
    options: PointInts
    counts: PointInts
    stone: PointInts  # the one being tried
    alive: PointInts
    leftward: PointInts  # stones with one of their colour on that side
    downward: PointInts

    # By lane.
    rng_state: Ints  # three words of Doty-Humphrey's small fast chaotic generator, of 30 bits
    passes: Ints
    length: Ints

    def __init__(self, board: FastBoard, stream: Stream) -> None:
        zero_fields(self)
        self.stream, self.size, self.full = stream, board.size, (2 << board.size) - 2
        for at in range(board.size * board.size):
            point, row, column = board.point_at(at), at // board.size + 1, at % board.size + 1
            self.start_own[row] |= (board.colour[point] == board.mover) << column
            self.start_enemy[row] |= (board.colour[point] == board.mover ^ BORDER) << column
            self.start_ko[row] |= (point == board.ko) << column

    def many(self, start: FastBoard, komi: f64, first: u64, count: i64) -> tuple[int, int, int]:
        """As `Playouts.many`, from the board that it was made with."""
        moves: i64 = 0
        wins: i64 = 0
        draws: i64 = 0
        begun: i64 = 0
        busy: u64 = 0
        sign: i32 = 1 if start.mover == BLACK else -1
        with nogil:
            while begun < min(count, WIDTH):
                self.begin(begun, first + begun)
                busy, begun = 2 * busy + 1, begun + 1
            while busy:
                ended = self.step() & busy
                while ended:
                    lane = lowest(ended)
                    score = self.lead(lane) * sign * (1 - 2 * (self.length[lane] & 1))
                    moves += self.length[lane]
                    wins, draws = wins + (score > komi), draws + (score == komi)
                    if begun < count:
                        self.begin(lane, first + begun)
                        begun += 1
                    else:
                        busy ^= 1 << lane
                    ended &= ended - 1
        return moves, wins, draws

    @cfunc
    @nogil
    def begin(self, lane: i32, number: u64) -> void:
        self.stream.start(number)
        for word in range(3):
            self.rng_state[word * WIDTH + lane] = self.stream.below(RNG_MASK + 1)
        for row in range(1, self.size + 1):
            at = row * WIDTH + lane
            self.own[at], self.enemy[at] = self.start_own[row], self.start_enemy[row]
            self.barred[at] = self.start_ko[row]
        self.passes[lane], self.length[lane] = 0, 0

    @cfunc
    @nogil
    def lead(self, lane: i32) -> i32:
        """The mover's. When neither can move, each empty point is alone among one colour."""
        total: i32 = 0
        for row in range(1, self.size + 1):
            at = row * WIDTH + lane
            own, enemy = self.own[at], self.enemy[at]
            mine: i32 = own << 1 | own >> 1 | self.own[at - WIDTH] | self.own[at + WIDTH]
            theirs: i32 = enemy << 1 | enemy >> 1 | self.enemy[at - WIDTH] | self.enemy[at + WIDTH]
            empty: i32 = self.full & ~(own | enemy)
            total += popcount(own | empty & mine) - popcount(enemy | empty & theirs)
        return total

    @cfunc
    @inline
    @nogil
    def step(self) -> u64:
        """Returns a bit for each lane whose game is over."""
        total = self.list_options()
        lonely = self.place(self.random_bits() * total >> RANDOM_BITS)
        self.flood_liberties()
        moved = self.settle(lonely)
        passes: Vector = (load(self.passes, 0) + 1) & ~nonzero(total)
        store(self.passes, 0, choose(moved, passes, load(self.passes, 0)))
        store(self.length, 0, load(self.length, 0) - moved)
        too_long = above(load(self.length, 0), spread(3 * self.size * self.size + 19))
        return bits_of(above(passes, spread(1)) | too_long)

    @cfunc
    @inline
    @nogil
    def random_bits(self) -> Vector:
        a, b, c = (
            load(self.rng_state, 0),
            load(self.rng_state, WIDTH),
            load(self.rng_state, 2 * WIDTH),
        )
        result: Vector = (a + b + 1) & RNG_MASK
        store(self.rng_state, 0, b ^ b >> 9)
        store(self.rng_state, WIDTH, (c + ((c & RNG_MASK >> 3) << 3)) & RNG_MASK)
        store(self.rng_state, 2 * WIDTH, (((c & 511) << 21 | c >> 9) + result) & RNG_MASK)
        return result >> 9

    @cfunc
    @inline
    @nogil
    def list_options(self) -> Vector:
        """Returns how many there are."""
        size, full = self.size, spread(self.full)
        total = soft_below = enemy_below = spread(0)  # soft points are those that are not own
        soft: Vector = full & ~load(self.own, WIDTH)
        enemy = load(self.enemy, WIDTH)
        for row in range(1, size + 1):
            at = row * WIDTH
            soft_above: Vector = full & ~load(self.own, at + WIDTH) & -(row < size)
            enemy_above = load(self.enemy, at + WIDTH)
            one: Vector = enemy_below | enemy_above
            two: Vector = enemy_below & enemy_above
            edge: i32 = -(row == 1 or row == size) | 2 | 1 << size
            false: Vector = two << 1 | two >> 1 | one << 1 & one >> 1 | (one << 1 | one >> 1) & edge
            no_eye: Vector = soft << 1 | soft >> 1 | soft_below | soft_above | false
            options: Vector = soft & ~(enemy | load(self.barred, at)) & no_eye
            count = bit_counts(options)
            store(self.options, at, options)
            store(self.counts, at, count)
            total += count
            soft_below, soft, enemy_below, enemy = soft, soft_above, enemy, enemy_above
        return total

    @cfunc
    @inline
    @nogil
    def place(self, nth: Vector) -> Vector:
        """Try the nth option. Returns the lanes where only enemies are beside it."""
        size, full = self.size, spread(self.full)
        options = line = rest = spread(0)
        company: Vector = spread(0)
        for row in range(1, size + 1):
            reached = above(nth, spread(-1))
            options = choose(reached, load(self.options, row * WIDTH), options)
            line, rest = choose(reached, spread(row), line), choose(reached, nth, rest)
            nth -= load(self.counts, row * WIDTH)
        for skipped in range(size - 1):
            options &= options + above(rest, spread(skipped))
        chosen: Vector = options & ~(options - 1)

        own_below = enemy_below = empty_below = stone_below = spread(0)
        for row in range(1, size + 1):
            at = row * WIDTH
            stone: Vector = chosen & ~nonzero(line - spread(row))
            own: Vector = load(self.own, at) | stone
            enemy = load(self.enemy, at)
            empty: Vector = full & ~(own | enemy)
            store(self.stone, at, stone)
            store(self.leftward, at, own & own << 1 | enemy & enemy << 1)
            store(self.downward, at, own & own_below | enemy & enemy_below)
            store(self.alive, at, empty | empty << 1 | empty >> 1 | empty_below)
            store(self.alive, at - WIDTH, load(self.alive, at - WIDTH) | empty)
            company |= (stone << 1 | stone >> 1 | stone_below) & full & ~enemy
            company |= stone & (own_below | empty_below)
            own_below, enemy_below, empty_below, stone_below = own, enemy, empty, stone
        return ~nonzero(company)

    @cfunc
    @inline
    @nogil
    def flood_liberties(self) -> void:
        """From the stones beside a liberty along their chains, sweeping up and down in turn."""
        size, changed = self.size, spread(1)
        while bits_of(nonzero(changed)):
            alive = changed = spread(0)
            for row in range(1, size + 1):
                alive = self.along(row * WIDTH, alive & load(self.downward, row * WIDTH))
                store(self.alive, row * WIDTH, alive)
            for row in range(size, 0, -1):
                alive = self.along(row * WIDTH, alive & load(self.downward, (row + 1) * WIDTH))
                changed |= alive ^ load(self.alive, row * WIDTH)
                store(self.alive, row * WIDTH, alive)

    @cfunc
    @inline
    @nogil
    def along(self, at: i32, entering: Vector) -> Vector:
        """A carry takes life all the way to the right; it goes two steps to the left."""
        links = load(self.leftward, at)
        alive: Vector = load(self.alive, at) | entering
        alive |= (alive & links) >> 1
        seeds: Vector = alive << 1 & links
        return alive | (alive & links) >> 1 | seeds | links & ~(links + seeds)

    @cfunc
    @inline
    @nogil
    def settle(self, lonely: Vector) -> Vector:
        """Capture and change sides, or bar the point. Returns the lanes that moved or passed."""
        size = self.size
        captured = several = suicidal = spread(0)
        for row in range(1, size + 1):
            alive = load(self.alive, row * WIDTH)
            dead: Vector = load(self.enemy, row * WIDTH) & ~alive
            several |= dead & captured
            captured |= dead
            suicidal |= load(self.stone, row * WIDTH) & ~alive
        moved: Vector = nonzero(captured) | ~nonzero(suicidal)
        ko: Vector = lonely & ~nonzero(several | captured & (captured - 1))
        for row in range(1, size + 1):
            at = row * WIDTH
            own, enemy, alive = load(self.own, at), load(self.enemy, at), load(self.alive, at)
            stone = load(self.stone, at)
            store(self.own, at, choose(moved, enemy & alive, own))
            store(self.enemy, at, choose(moved, own | stone, enemy))
            store(
                self.barred, at, choose(moved, enemy & ~alive & ko, load(self.barred, at) | stone)
            )
        return moved
