"""A board's play spaces: the stretches of a line that a play could cover exactly.

A line's free squares are packed into lanes. A space is a first lane and a size, the number of
tiles that it takes; the runs of tiles between and beside its lanes belong to it.

    squares   . . C A T . . S . .        The space at lane 1 with size 3 is  . C A T . . S
    lanes     0 1       2 3   4 5

Run n is the one just before lane n, and is often empty. Running totals over the runs give any
space's length, points and key by one subtraction. Nothing here depends on a rack, so a line is
laid out again only when a play changes it, and any number of searches can share the result.

Only the packing goes square by square. So that it has little to move, a square's facts are first
joined into one number, and afterwards split again, a vector at a time.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        Masks,
        bit,
        i32,
        i64,
        lowest,
        u32,
        u64,
        wrap32,
        wrap64,
        zero_fields,
    )
    from kibitz.core.kernels.shorts import (
        SHORTS,
        Shorts,
        high_halves,
        low_halves,
        short_above,
        short_larger,
        short_largest,
        short_load,
        short_spread,
        short_store,
        short_zero,
    )
    from kibitz.core.kernels.vector import WIDTH, Vector, load, nonzero, spread, store
    from kibitz.scrabble.kernels.arrays import SquareBits, SquareInts, SquareMasks, SquareShorts
    from kibitz.scrabble.kernels.board.board import HALF_LINE, NO_CROSS_WORD, Board
    from kibitz.scrabble.kernels.board.config import GameConfig
    from kibitz.scrabble.kernels.board.play import AS_BLANK, DOWN, LINES, RACK_SIZE, STRIDE
    from kibitz.scrabble.kernels.board.runs import INFIX, PREFIX, SUFFIX
    from kibitz.words.kernels.index import Index, folded, shape_bit, unfolded

# Sets of sizes, in which bit n stands for a space that takes n tiles.
ONE_TILE = declare(ConstI32, 0b10)
EVERY_SIZE = declare(ConstI32, 0b11111110)
CONNECTED_AT = declare(ConstI32, 7)  # a second set lies so many bits above the first

# A square's facts. The lowest three bits are the affixes of the run before it.
WORD_PREMIUM_AT = declare(ConstI32, 3)
LETTER_PREMIUM_AT = declare(ConstI32, 6)
PREMIUM_MASK = declare(ConstI32, 7)
IS_ANCHOR = declare(ConstI32, 1 << 9)
TAKES_ONE = declare(ConstI32, 1 << 10)  # one tile here is a play in this line
HIGH_HALF = declare(ConstI32, 16)  # where its cross points begin, counted from `NO_CROSS_WORD`


@cfunc
@inline
@nogil
def mask_if(condition: bint) -> i32:
    """All ones or all zeros, to choose without a branch."""
    return 0 - condition


@cfunc
@inline
@nogil
def holding_fact(facts: Shorts, fact: i32) -> Shorts:
    return short_above(facts & short_spread(fact), short_spread(0))


@final
@cclass
class Spaces:
    board: Board
    config: GameConfig
    index: Index

    lanes: Ints  # by line: how many lanes, from the first, hold all its spaces
    letters: SquareMasks  # by square: what a word in this line may have there
    folded_letters: SquareBits

    # By lane.
    sizes: SquareShorts  # bit n is set if a space of size n starts here
    lane_letters: SquareBits  # `folded_letters` again
    word_premium: SquareShorts
    letter_extra: SquareShorts  # what the letter premium adds, in tile values
    cross_factor: SquareShorts  # how many times the cross word counts a tile here
    cross_points: SquareShorts  # of the cross word's other tiles

    # By run: totals over the runs before it, and over the lanes too in `begin`.
    begin: SquareShorts
    points_before: SquareShorts
    key_before: SquareMasks
    letters_before: SquareBits  # by exclusive or: this names a space's one board letter
    low_letters_before: SquareShorts  # its two halves
    high_letters_before: SquareShorts
    shape_before: SquareBits  # by exclusive or too, so bits that collide are lost

    # Steps on the way. Threads may lay out different lines at once.
    square_facts: SquareInts
    lane_facts: SquareInts
    totals: SquareInts  # `begin`, and `points_before` in the high half
    passed_on: SquareShorts  # these two are sets of sizes: see `link_lanes`
    started: SquareShorts

    # Fixed.
    premiums: SquareInts  # as facts
    place_bit: Ints
    number: SquareShorts  # of a lane in its line
    letter_bit: Ints  # these two by letter, and 0 for none
    letter_shape: Masks

    def __init__(self, board: Board) -> None:
        zero_fields(self)
        self.board, self.config, self.index = board, board.config, board.runs.index
        for square in range(LINES * STRIDE):
            self.premiums[square] = self.config.word_premium[square] << WORD_PREMIUM_AT
            self.premiums[square] |= self.config.letter_premium[square] << LETTER_PREMIUM_AT
        for place in range(STRIDE):
            self.place_bit[place], self.number[place] = bit(place), place
        for letter in range(1, AS_BLANK):
            self.letter_bit[letter] = folded(bit(letter))
            self.letter_shape[letter] = unfolded(shape_bit(letter, 0))

    def find(self, share: i32, shares: i32) -> None:
        """Lay out one thread's share of the lines."""
        line: i32 = share
        with nogil:
            while line < LINES:
                self.lay_out(line)
                line += shares

    @cfunc
    @nogil
    def refresh(self) -> void:
        lines: u64 = self.board.changed
        self.board.changed = 0
        while lines:
            self.lay_out(lowest(lines))
            lines &= lines - 1

    @cfunc
    @inline
    @nogil
    def place(self, lane: i64) -> i32:
        """Where a lane lies in its line."""
        return self.begin[lane + 1] - 1

    @cfunc
    @inline
    @nogil
    def length_of(self, lane: i64, size: i64) -> i32:
        """Of a space's words."""
        return self.place(lane + size) - self.begin[lane]

    @cfunc
    @nogil
    def lay_out(self, line: i32) -> void:
        self.lay_out_between(line, 0, self.config.length[line])

    @cfunc
    @nogil
    def lay_out_between(self, line: i32, start: i32, end: i32) -> void:
        """Just the spaces from `start` up to `end`. No tile lies at `end`, or before `start`."""
        self.lanes[line] = 0
        anchors = self.anchors(line)
        if not anchors:
            return
        base: i64 = line * STRIDE
        length: i64 = self.config.length[line]
        # One tile makes no word alone, and is listed across if it makes a word that way.
        singles: i32 = self.board.occupied[line] << 1 | self.board.occupied[line] >> 1
        singles &= ~(self.crossed(line) & mask_if(line >= DOWN))
        self.join_facts(base, 0, anchors, singles)
        if length >= HALF_LINE:
            self.join_facts(base, HALF_LINE, anchors, singles)
        count = self.pack_lanes(base, start, end)
        for i in range(length // SHORTS + 1):
            self.split_facts(base + i * SHORTS)
            self.split_totals(base + min(i * SHORTS + 1, STRIDE - SHORTS))
            self.link_lanes(base + i * SHORTS, count)
        used: Shorts = short_spread(0)
        for i in range(length // SHORTS + 1):
            has_spaces: Shorts = ~short_zero(self.find_sizes(base + i * SHORTS))
            used = short_larger(used, short_load(self.number, i * SHORTS + 1) & has_spaces)
        self.lanes[line] = short_largest(used)

    @cfunc
    @inline
    @nogil
    def anchors(self, line: i32) -> i32:
        """The squares that connect a play in this line, and perhaps some that are filled."""
        if not self.config.length[line]:
            return 0
        if not self.board.tile_count:
            if line == self.config.start_line:
                return 1 << self.config.start_place
            if line == DOWN + self.config.start_place and self.config.opens_down:
                return 1 << self.config.start_line
            return 0
        return self.board.occupied[line] << 1 | self.board.occupied[line] >> 1 | self.crossed(line)

    @cfunc
    @inline
    @nogil
    def crossed(self, line: i32) -> i32:
        """The squares that have a tile beside them in another line."""
        squares: i32 = 0
        if line != 0 and line != DOWN:
            squares |= self.board.occupied[line - 1]
        if line != DOWN - 1:
            squares |= self.board.occupied[line + 1]
        return squares

    @cfunc
    @inline
    @nogil
    def join_facts(self, base: i64, first: i64, anchors: i32, singles: i32) -> void:
        """For half of a line's squares."""
        for i in range(HALF_LINE):
            square: i64 = base + first + i
            letters: u64 = self.board.cross_letters[square]
            letters &= self.board.after_run[square] & self.board.before_run[square]
            self.letters[square], self.folded_letters[square] = letters, folded(letters)
        for i in range(HALF_LINE // WIDTH):
            square = base + first + i * WIDTH
            places = load(self.place_bit, first + i * WIDTH)
            facts: Vector = load(self.board.affixes, square) | load(self.premiums, square)
            facts |= nonzero(places & spread(anchors)) & IS_ANCHOR
            facts |= nonzero(places & spread(singles)) & TAKES_ONE
            facts |= load(self.board.cross_points, square) - NO_CROSS_WORD << HIGH_HALF
            store(self.square_facts, square, facts)

    @cfunc
    @inline
    @nogil
    def pack_lanes(self, base: i64, start: i64, end: i64) -> i32:
        """Fill in the lanes and the totals, and return the number of lanes.

        Every square is written as the next lane, and a filled one is then overwritten. That
        costs less than a branch which cannot be predicted.
        """
        self.begin[base] = start
        lane: i64 = base
        totals: i32 = start
        key: u64 = 0
        seen: u32 = 0
        shape: u32 = 0
        for square in range(base + start, base + end + 1):  # the end closes the last run
            letter: i64 = self.board.letter[square]
            totals += (self.board.face[square] << HIGH_HALF) + 1
            key = wrap64(key + self.index.keys[letter])
            seen ^= self.letter_bit[letter]
            shape ^= wrap32(self.letter_shape[letter] >> (base + STRIDE - square))
            self.totals[lane + 1], self.key_before[lane + 1] = totals, key
            self.letters_before[lane + 1], self.shape_before[lane + 1] = seen, shape
            self.lane_facts[lane] = self.square_facts[square]
            self.lane_letters[lane] = self.folded_letters[square]
            lane += letter == 0
        return lane - 1 - base

    @cfunc
    @inline
    @nogil
    def split_facts(self, lane: i64) -> void:
        facts, cross = low_halves(self.lane_facts, lane), high_halves(self.lane_facts, lane)
        crossed = short_above(cross, short_spread(0))
        word_premium: Shorts = facts >> WORD_PREMIUM_AT & short_spread(PREMIUM_MASK)
        letter_premium: Shorts = facts >> LETTER_PREMIUM_AT & short_spread(PREMIUM_MASK)
        short_store(self.word_premium, lane, word_premium)
        short_store(self.letter_extra, lane, letter_premium - short_spread(1))
        short_store(self.cross_factor, lane, word_premium * letter_premium & crossed)
        short_store(self.cross_points, lane, cross + short_spread(NO_CROSS_WORD) & crossed)

    @cfunc
    @inline
    @nogil
    def split_totals(self, run: i64) -> void:
        short_store(self.begin, run, low_halves(self.totals, run))
        short_store(self.points_before, run, high_halves(self.totals, run))
        short_store(self.low_letters_before, run, low_halves(self.letters_before, run))
        short_store(self.high_letters_before, run, high_halves(self.letters_before, run))

    @cfunc
    @inline
    @nogil
    def link_lanes(self, lane: i64, count: i32) -> void:
        """A space is a lane and then, perhaps, a smaller space. So a lane starts some sizes, and
        passes on some of the next lane's. There are two sets: the sizes whose squares take letters
        and whose later runs can be there, and the sizes that are connected to an anchor."""
        letters: Shorts = low_halves(self.lane_letters, lane) | high_halves(self.lane_letters, lane)
        usable = short_above(short_spread(count), short_load(self.number, lane & (STRIDE - 1)))
        usable &= ~short_zero(letters)
        facts, following = low_halves(self.lane_facts, lane), low_halves(self.lane_facts, lane + 1)
        connected = short_spread(EVERY_SIZE << CONNECTED_AT)
        passed_on: Shorts = usable & holding_fact(following, INFIX) & short_spread(EVERY_SIZE)
        started: Shorts = usable & holding_fact(following, SUFFIX) & short_spread(ONE_TILE)
        short_store(self.passed_on, lane, passed_on | connected)
        short_store(self.started, lane, started | connected & holding_fact(facts, IS_ANCHOR))

    @cfunc
    @inline
    @nogil
    def find_sizes(self, lane: i64) -> Shorts:
        sizes: Shorts = short_spread(0)
        for i in range(RACK_SIZE):
            later: i64 = lane + RACK_SIZE - 1 - i
            sizes = sizes + sizes & short_load(self.passed_on, later)
            sizes |= short_load(self.started, later)
        facts = low_halves(self.lane_facts, lane)
        sizes &= sizes >> CONNECTED_AT & holding_fact(facts, PREFIX)
        sizes &= holding_fact(facts, TAKES_ONE) | short_spread(~ONE_TILE)
        short_store(self.sizes, lane, sizes)
        return sizes
