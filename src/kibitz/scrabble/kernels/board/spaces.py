"""A board's play spaces: the stretches of a line that a play could cover exactly.

A line's free squares are packed into lanes. A space is a first lane and a size, the number of
tiles that it takes; the runs of tiles between and beside its lanes belong to it.

    squares   . . C A T . . S . .        The space at lane 1 with size 3 is  . C A T . . S
    lanes     0 1       2 3   4 5

Run n is the one just before lane n, and is often empty. Running totals over the runs give any
space's length, points and key by one subtraction. Nothing here depends on a rack, so a line is
laid out again only when a play changes it, and any number of searches can share the result.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        bit,
        i32,
        lowest,
        u32,
        u64,
        wrap32,
        wrap64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.arrays import SquareBits, SquareInts, SquareMasks
    from kibitz.scrabble.kernels.board.board import NO_CROSS_WORD, Board
    from kibitz.scrabble.kernels.board.config import GameConfig
    from kibitz.scrabble.kernels.board.play import DOWN, LINES, STRIDE
    from kibitz.scrabble.kernels.board.runs import INFIX, PREFIX, SUFFIX
    from kibitz.words.kernels.index import Index, folded, shape_bit

# Sets of sizes, in which bit n stands for a space that takes n tiles.
ONE_TILE = declare(ConstI32, 0b10)
EVERY_SIZE = declare(ConstI32, 0b11111110)


@cfunc
@inline
@nogil
def mask_if(condition: bint) -> i32:
    """All ones or all zeros, to choose without a branch."""
    return 0 - condition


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
    sizes: SquareInts  # bit n is set if a space of size n starts here
    lane_letters: SquareBits  # `folded_letters` again
    word_premium: SquareInts
    letter_extra: SquareInts  # what the letter premium adds, in tile values
    cross_factor: SquareInts  # how many times the cross word counts a tile here
    cross_base: SquareInts  # what the cross word's other tiles earn

    # By run: totals over the runs before it, and over the lanes too in `begin`.
    begin: SquareInts
    points_before: SquareInts
    key_before: SquareMasks
    letters_before: SquareBits  # by exclusive or: this names a space's one board letter
    shape_before: SquareBits  # by exclusive or too, so bits that collide are lost
    affixes: SquareInts

    def __init__(self, board: Board) -> None:
        zero_fields(self)
        self.board, self.config, self.index = board, board.config, board.runs.index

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
    def place(self, lane: i32) -> i32:
        """Where a lane lies in its line."""
        return self.begin[lane + 1] - 1

    @cfunc
    @inline
    @nogil
    def length_of(self, lane: i32, size: i32) -> i32:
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
        if anchors:
            self.find_sizes(line, self.pack_lanes(line, start, end), anchors)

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
    @nogil
    def pack_lanes(self, line: i32, start: i32, end: i32) -> i32:
        """Fill in the lanes and the totals, and return the number of lanes.

        Every square is written as the next lane, and a filled one is then overwritten. That
        costs less than a branch which cannot be predicted.
        """
        base: i32 = line * STRIDE
        self.begin[base] = start
        free: i32 = ~self.board.occupied[line]
        lane: i32 = base
        points: i32 = 0
        key: u64 = 0
        seen: u32 = 0
        shape: u32 = 0
        for place in range(start, end + 1):  # the end closes the last run
            square: i32 = base + place
            letter = self.board.letter[square]
            is_free: u32 = free >> place & 1
            filled = wrap32(is_free - 1)
            points += self.board.face[square]
            key = wrap64(key + self.index.keys[letter])
            seen ^= folded(bit(letter)) & filled
            shape ^= shape_bit(letter, place) & filled
            self.affixes[lane] = self.board.affixes[square]
            self.begin[lane + 1], self.points_before[lane + 1] = place + 1, points
            self.key_before[lane + 1], self.letters_before[lane + 1] = key, seen
            self.shape_before[lane + 1] = shape
            letters: u64 = self.board.cross_letters[square]
            letters &= self.board.after_run[square] & self.board.before_run[square]
            self.pack_lane(lane, square, letters)
            lane += is_free
        for spare in range(lane - 1, base + STRIDE):
            self.sizes[spare] = 0
            self.word_premium[spare] = 1
        return lane - 1 - base

    @cfunc
    @inline
    @nogil
    def pack_lane(self, lane: i32, square: i32, letters: u64) -> void:
        letter_premium = self.config.letter_premium[square]
        word_premium = self.config.word_premium[square]
        crossings: i32 = word_premium & mask_if(self.board.cross_points[square] != NO_CROSS_WORD)
        self.letters[square] = letters
        self.lane_letters[lane] = self.folded_letters[square] = folded(letters)
        self.word_premium[lane] = word_premium
        self.letter_extra[lane] = letter_premium - 1
        self.cross_factor[lane] = crossings * letter_premium
        self.cross_base[lane] = crossings * self.board.cross_points[square]

    @cfunc
    @nogil
    def find_sizes(self, line: i32, count: i32, anchors: i32) -> void:
        """From right to left, as a space is a lane and then, perhaps, a smaller space."""
        base: i32 = line * STRIDE
        possible: i32 = 0  # sizes whose squares take letters and whose later runs can be there
        connected: i32 = 0  # sizes that reach a anchor
        used: i32 = 0
        for lane in range(base + count - 1, base - 1, -1):
            following = self.affixes[lane + 1]
            possible = possible << 1 & mask_if(following & INFIX != 0)
            possible |= ONE_TILE & mask_if(following & SUFFIX != 0)
            possible &= EVERY_SIZE & mask_if(self.lane_letters[lane] != 0)
            connected = (
                connected << 1 | mask_if(anchors >> self.place(lane) & 1 != 0)
            ) & EVERY_SIZE
            sizes: i32 = possible & connected & mask_if(self.affixes[lane] & PREFIX != 0)
            # One tile makes no word alone, and is listed across if it makes a word that way.
            alone = mask_if(self.begin[lane + 2] - self.begin[lane] == 2)
            listed: i32 = mask_if(line >= DOWN) & mask_if(self.cross_factor[lane] != 0)
            self.sizes[lane] = sizes & ~(ONE_TILE & (alone | listed))
            used = max(used, (lane + 1 - base) & mask_if(self.sizes[lane] != 0))
        self.lanes[line] = used
