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
        wrap64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.arrays import SquareBits, SquareInts, SquareMasks
    from kibitz.scrabble.kernels.board import NO_CROSS_WORD, Board
    from kibitz.scrabble.kernels.play import AS_BLANK, DOWN, LINES, STRIDE
    from kibitz.scrabble.kernels.runs import ANY_AFFIX, INFIX, PREFIX, SUFFIX
    from kibitz.scrabble.kernels.setting import Setting
    from kibitz.words.kernels.index import Index, folded, shape_bit

ONE_TILE = declare(ConstI32, 0b10)
EVERY_SIZE = declare(ConstI32, 0b11111110)


@final
@cclass
class Spaces:
    board: Board
    setting: Setting
    index: Index

    lanes: Ints  # by line: how many lanes, from the first, hold all its spaces
    limited: Ints  # by line: a bit for each square that is filled or conditional
    letters: SquareMasks  # by square: what a word in this line may have there

    # By lane.
    sizes: SquareInts  # bit n is set if a space of size n starts here
    lane_letters: SquareBits  # `letters`, folded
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
        self.board, self.setting, self.index = board, board.setting, board.runs.index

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
        while self.board.changed:
            self.lay_out(lowest(self.board.changed))
            self.board.changed &= self.board.changed - 1

    @cfunc
    @inline
    @nogil
    def place(self, lane: i32) -> i32:
        """Where a lane lies in its line."""
        return self.begin[lane + 1] - 1

    @cfunc
    @nogil
    def lay_out(self, line: i32) -> void:
        self.lanes[line] = 0
        pivots = self.pivots(line)
        if pivots:
            self.find_sizes(line, self.pack_lanes(line), pivots)

    @cfunc
    @inline
    @nogil
    def pivots(self, line: i32) -> i32:
        """The squares that connect a play in this line, and perhaps some that are filled."""
        if not self.setting.length[line]:
            return 0
        if not self.board.tile_count:
            if line == self.setting.start_line:
                return 1 << self.setting.start_place
            if line == DOWN + self.setting.start_place and self.setting.opens_down:
                return 1 << self.setting.start_line
            return 0
        pivots: i32 = self.board.occupied[line] << 1 | self.board.occupied[line] >> 1
        if line != 0 and line != DOWN:
            pivots |= self.board.occupied[line - 1]
        if line != DOWN - 1:
            pivots |= self.board.occupied[line + 1]
        return pivots

    @cfunc
    @nogil
    def pack_lanes(self, line: i32) -> i32:
        """Fill in the lanes and the totals, and return the number of lanes."""
        base: i32 = line * STRIDE
        length = self.setting.length[line]
        limited: i32 = self.board.occupied[line]
        for lane in range(base, base + STRIDE):
            self.sizes[lane] = 0
            self.word_premium[lane] = 1
        run: i32 = base
        place: i32 = 0
        points: i32 = 0
        key: u64 = 0
        seen: u32 = 0
        shape: u32 = 0
        while place <= length:
            affixes: i32 = ANY_AFFIX
            after: u64 = self.setting.alphabet
            if self.board.occupied[line] >> place & 1 and self.setting.use_affixes:
                affixes = self.board.affixes[base + place]
                after = self.board.letters_after[base + place]
            while self.board.occupied[line] >> place & 1:
                tile = self.board.tiles[base + place]
                self.letters[base + place] = bit(tile & ~AS_BLANK)
                points += self.setting.values[tile]
                key = wrap64(key + self.index.keys[tile & ~AS_BLANK])
                seen ^= folded(bit(tile & ~AS_BLANK))
                shape ^= shape_bit(tile & ~AS_BLANK, place)
                place += 1
            self.shape_before[run + 1] = shape
            self.affixes[run] = affixes
            self.begin[run + 1], self.points_before[run + 1] = place + 1, points
            self.key_before[run + 1], self.letters_before[run + 1] = key, seen
            if place < length:
                letters: u64 = self.board.cross_letters[base + place] & after
                if self.board.occupied[line] >> (place + 1) & 1 and self.setting.use_affixes:
                    letters &= self.board.letters_before[base + place + 1]
                self.pack_lane(run, base + place, letters)
                limited |= 1 << place if letters != self.setting.alphabet else 0
            run += 1
            place += 1
        self.limited[line] = limited
        return run - 1 - base

    @cfunc
    @inline
    @nogil
    def pack_lane(self, lane: i32, square: i32, letters: u64) -> void:
        letter_premium = self.setting.letter_premium[square]
        word_premium = self.setting.word_premium[square]
        crossings: i32 = word_premium if self.board.cross_points[square] != NO_CROSS_WORD else 0
        self.letters[square] = letters
        self.lane_letters[lane] = folded(letters)
        self.word_premium[lane] = word_premium
        self.letter_extra[lane] = letter_premium - 1
        self.cross_factor[lane] = crossings * letter_premium
        self.cross_base[lane] = crossings * self.board.cross_points[square]

    @cfunc
    @nogil
    def find_sizes(self, line: i32, count: i32, pivots: i32) -> void:
        """From right to left, as a space is a lane and then, perhaps, a smaller space."""
        base: i32 = line * STRIDE
        possible: i32 = 0  # sizes whose squares take letters and whose later runs can be there
        connected: i32 = 0  # sizes that reach a pivot
        used: i32 = 0
        for lane in range(base + count - 1, base - 1, -1):
            following = self.affixes[lane + 1]
            possible = possible << 1 if following & INFIX else 0
            possible |= ONE_TILE if following & SUFFIX else 0
            possible &= EVERY_SIZE if self.lane_letters[lane] else 0
            connected = EVERY_SIZE if pivots >> self.place(lane) & 1 else connected << 1
            sizes: i32 = possible & connected if self.affixes[lane] & PREFIX else 0
            # One tile makes no word alone, and is listed across if it makes a word that way.
            alone: bint = self.begin[lane + 2] - self.begin[lane] == 2
            listed: bint = line >= DOWN and self.cross_factor[lane] != 0
            self.sizes[lane] = sizes & ~ONE_TILE if alone | listed else sizes
            used = max(used, lane + 1 - base if self.sizes[lane] else 0)
        self.lanes[line] = used
