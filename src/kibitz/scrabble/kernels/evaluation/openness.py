"""What a board offers a rack of which only some tiles are known, judged without finding any word.

A space is worth the chance that each of its squares can be filled, times a convex function of what
typical tiles would score there. Spaces are grouped by their size and by the board letters in them.
A line counts only its best of each group, since its spaces mostly compete for the same squares.

Letters are folded into 32 bits, and a line is worked a vector of lanes at a time.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import (
        F32Buffer,
        Floats,
        alike,
        at_least,
        exceeding,
        f32,
        floats_at,
        floats_of,
        greatest,
        masked,
        new_floats,
        put_floats,
    )
    from kibitz.core.kernels.machine import (
        ConstF64,
        ConstI32,
        Ints,
        f64,
        i32,
        lowest,
        u32,
        u64,
        wrap32,
        zero_fields,
    )
    from kibitz.core.kernels.shorts import widened
    from kibitz.core.kernels.vector import (
        WIDTH,
        Vector,
        above,
        bits_of,
        list_bits,
        load,
        nonzero,
        spread,
        store,
    )
    from kibitz.scrabble.kernels.arrays import Reals, SpaceInts, TableFloats
    from kibitz.scrabble.kernels.board.play import BLANK, LINES, RACK_SIZE, STRIDE
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.words.kernels.index import folded

GROUPS = declare(ConstI32, 15)  # five classes of size, each with 0, 1 or more board letters
WIDEST = declare(ConstI32, 16)  # lanes, in any build's vector
CERTAIN = declare(ConstI32, 4)  # the hazard of a tile that is known to be held
BLANK_USE = declare(ConstF64, 0.25)  # how much a blank counts, as it is seldom spent
FAIR_CHANCE = declare(ConstF64, 0.3)  # of filling a bingo's space, for its board letter to count
HOT = declare(ConstF64, 16.0)  # a space is a hot spot if it takes a bingo, or scores over this
SIZE_STRIDE = declare(ConstI32, 1408)  # a space's number is its lane, and this times its size

# The convex function. A space's gain is its score plus one of the first two.
BINGO_GAIN = declare(ConstF64, 30.0)
OTHER_GAIN = declare(ConstF64, -8.0)
KNEE = declare(ConstF64, 20.0)  # worth grows as the square of a gain below this, and evenly above
FREE_POINTS = declare(ConstF64, 3.0)  # so many points on the board in a space halve its worth

# A row of `sums`, for one set of four letters.
SUM_HAZARD = declare(ConstI32, 0)  # roughly minus the logarithm of the chance of holding none
SUM_COPIES = declare(ConstI32, 1)  # expected on the rack
SUM_POINTS = declare(ConstI32, 2)  # of those, and the squares of their points
SUM_SQUARES = declare(ConstI32, 3)
SUM_ROW = declare(ConstI32, 4)


@final
@cclass
class Openness:
    spaces: Spaces
    kinds: i32  # of tile, with the blank
    size: i32  # of the rack
    copies: Reals  # by tile: how many are expected on the rack
    blank_hazard: f32
    sums: TableFloats  # for each four letters in turn, a row for each of their 16 sets
    first_group: Ints  # by a space's size

    # By lane.
    fit: F32Buffer  # the chance that the rack has a tile for it
    usual: F32Buffer  # that tile's mean points
    dearer: F32Buffer  # how many more it has if it is picked for a premium

    best: F32Buffer  # a vector for each group, in one line
    met: Ints  # a vector, whose lanes together make `through_letters`
    through_letters: u32  # folded: those on the board that a bingo could be played through
    lists_spots: bint
    spots: SpaceInts  # the numbers of the hot spots, line by line
    spot_count: i32
    scores: F32Buffer  # by space: of typical tiles, without the bonus for a bingo

    def __init__(self, spaces: Spaces) -> None:
        zero_fields(self)
        self.spaces, self.kinds = spaces, int(spaces.config.alphabet).bit_length()
        self.fit, self.usual, self.dearer = [new_floats((LINES + 2) * STRIDE) for _ in range(3)]
        self.best, self.scores = new_floats(GROUPS * WIDEST), new_floats(8 * SIZE_STRIDE)
        for size, size_class in enumerate((0, 0, 1, 2, 3, 3, 4), 1):
            self.first_group[size] = 3 * size_class

    @cfunc
    @nogil
    def expect(self, kept: Ints, pool: Ints, draws: i32) -> void:
        """The rack is the tiles `kept`, and draws from the `pool`. Both are counts by tile."""
        total: i32 = 0
        self.size = draws
        for tile in range(self.kinds):
            total += pool[tile]
            self.size += kept[tile]
        drawn: f64 = draws
        share: f64 = drawn / max(total, 1)
        rate: f64 = drawn / (max(total, 1) - 0.75 * drawn)
        for letter in range(32):
            for field in range(SUM_ROW):
                self.sums[self.row_of(letter) + field] = 0
        self.copies[BLANK] = kept[BLANK] + pool[BLANK] * share
        self.blank_hazard = BLANK_USE * (kept[BLANK] * CERTAIN + pool[BLANK] * rate)
        for tile in range(1, self.kinds):
            copies: f64 = kept[tile] + pool[tile] * share
            value: f64 = self.spaces.config.values[tile]
            row: i32 = self.row_of(tile & 31)
            self.copies[tile] = copies
            self.sums[row + SUM_HAZARD] += kept[tile] * CERTAIN + pool[tile] * rate
            self.sums[row + SUM_COPIES] += copies
            self.sums[row + SUM_POINTS] += copies * value
            self.sums[row + SUM_SQUARES] += copies * value * value
        for four in range(8):
            self.add_up_sets(16 * SUM_ROW * four)

    @cfunc
    @inline
    @nogil
    def row_of(self, letter: i32) -> i32:
        return SUM_ROW * (16 * (letter >> 2) + (1 << (letter & 3)))

    @cfunc
    @inline
    @nogil
    def add_up_sets(self, first: i32) -> void:
        for letters in range(3, 16):
            one: i32 = first + SUM_ROW * (letters & -letters)
            rest: i32 = first + SUM_ROW * (letters & (letters - 1))
            for field in range(SUM_ROW):
                total: f32 = self.sums[one + field] + self.sums[rest + field]
                self.sums[first + SUM_ROW * letters + field] = total

    @cfunc
    @nogil
    def survey(self, out: F32Buffer, at: i32) -> void:
        """Write each group's total over the lines, and then each group's best."""
        self.weigh_lanes()
        self.spot_count = 0
        store(self.met, 0, spread(0))
        for group in range(2 * GROUPS):
            out[at + group] = 0
        for line in range(LINES):
            if not self.spaces.lanes[line]:
                continue
            for group in range(GROUPS):
                put_floats(self.best, group * WIDEST, alike(0))
            for part in range((self.spaces.lanes[line] + WIDTH - 1) // WIDTH):
                self.grow_spaces(line * STRIDE + part * WIDTH)
            for group in range(GROUPS):
                best: f32 = greatest(floats_at(self.best, group * WIDEST))
                out[at + group] += best
                out[at + GROUPS + group] = max(out[at + GROUPS + group], best)
        self.through_letters = 0
        for lane in range(WIDTH):
            self.through_letters |= wrap32(self.met[lane])

    @cfunc
    @inline
    @nogil
    def weigh_lanes(self) -> void:
        """Most lanes take any letter, so only the others are worked out one by one."""
        any_letter: u32 = folded(self.spaces.config.alphabet)
        spare: i32 = (LINES + 1) * STRIDE
        self.weigh_letters(spare, any_letter)
        fit: Floats = alike(self.fit[spare])
        usual: Floats = alike(self.usual[spare])
        dearer: Floats = alike(self.dearer[spare])
        for line in range(LINES):
            if not self.spaces.lanes[line]:
                continue
            reach: i32 = min(
                self.spaces.lanes[line] + RACK_SIZE - 1, self.spaces.config.length[line]
            )
            limited: u64 = 0
            for part in range((reach + WIDTH - 1) // WIDTH):
                lane: i32 = line * STRIDE + part * WIDTH
                put_floats(self.fit, lane, fit)
                put_floats(self.usual, lane, usual)
                put_floats(self.dearer, lane, dearer)
                letters: Vector = load(self.spaces.lane_letters, lane)
                some: Vector = nonzero(letters) & nonzero(letters ^ spread(any_letter))
                limited |= bits_of(some) << part * WIDTH
            limited &= (1 << reach) - 1
            while limited:
                lane = line * STRIDE + lowest(limited)
                limited &= limited - 1
                self.weigh_letters(lane, self.spaces.lane_letters[lane])

    @cfunc
    @inline
    @nogil
    def weigh_letters(self, lane: i32, letters: u32) -> void:
        hazard: f32 = self.blank_hazard
        copies: f32 = 1e-6
        points: f32 = 1e-12
        squares: f32 = 0
        for four in range(8):
            row: i32 = SUM_ROW * (16 * four + (letters >> 4 * four & 15))
            hazard += self.sums[row + SUM_HAZARD]
            copies += self.sums[row + SUM_COPIES]
            points += self.sums[row + SUM_POINTS]
            squares += self.sums[row + SUM_SQUARES]
        # A series stands in for `exp`, whose last bit differs from one system to the next.
        series: f32 = 6 + hazard * (6 + hazard * (3 + hazard))
        self.fit[lane] = 1 - 6 / series
        self.usual[lane] = points / copies
        self.dearer[lane] = squares / points - self.usual[lane]

    @cfunc
    @inline
    @nogil
    def grow_spaces(self, lane: i32) -> void:
        """The spaces that start at a vector of lanes, each a square longer than the last."""
        sizes: Vector = widened(self.spaces.sizes, lane) & spread((2 << self.size) - 1)
        chance: Floats = alike(1)
        premium: Floats = alike(1)
        along: Floats = alike(0)  # points in the main word, and in the cross words
        across: Floats = alike(0)
        pick_along: Floats = alike(0)  # what picking one dear tile adds to each
        pick_across: Floats = alike(0)
        for size in range(1, RACK_SIZE + 1):
            last: i32 = lane + size - 1
            times: Floats = floats_of(widened(self.spaces.letter_extra, last)) + alike(1)
            crossings: Floats = floats_of(widened(self.spaces.cross_factor, last))
            chance = chance * floats_at(self.fit, last)
            word_premium: Vector = widened(self.spaces.word_premium, last)
            premium = premium * floats_of(word_premium)
            along = along + floats_at(self.usual, last) * times
            across = across + floats_at(self.usual, last) * crossings
            across = across + floats_of(widened(self.spaces.cross_points, last) * word_premium)
            pick_along = at_least(pick_along, floats_at(self.dearer, last) * times)
            pick_across = at_least(pick_across, floats_at(self.dearer, last) * crossings)

            exists: Vector = nonzero(sizes & spread(1 << size))
            points: Vector = widened(self.spaces.points_before, last + 2)
            fixed: Floats = floats_of(exists & (points - widened(self.spaces.points_before, lane)))
            score: Floats = premium * (fixed + along + pick_along) + across + pick_across
            self.list_spots(lane, size, score, exists)
            gain: Floats = score + alike(BINGO_GAIN if size == RACK_SIZE else OTHER_GAIN)
            gain = at_least(gain, alike(0))
            # Dear letters on the board are hard to play through.
            worth: Floats = gain * gain / ((gain + alike(KNEE)) * (fixed + alike(FREE_POINTS)))
            worth = masked(chance * worth, exists)

            length: Vector = widened(self.spaces.begin, last + 2) - widened(self.spaces.begin, lane)
            some: Vector = above(length, spread(size + 1))
            several: Vector = above(length, spread(size + 2))
            self.keep_best(self.first_group[size], masked(worth, ~some))
            self.keep_best(self.first_group[size] + 1, masked(worth, some & ~several))
            self.keep_best(self.first_group[size] + 2, masked(worth, several))
            if size == RACK_SIZE:
                open_to_bingos: Vector = exists & exceeding(chance, alike(FAIR_CHANCE))
                self.meet_letters(lane, open_to_bingos & some & ~several)

    @cfunc
    @inline
    @nogil
    def list_spots(self, lane: i32, size: i32, score: Floats, exists: Vector) -> void:
        if self.lists_spots:
            hot: Vector = exists & exceeding(score, alike(HOT if size < RACK_SIZE else -1))
            first: i32 = size * SIZE_STRIDE + lane
            put_floats(self.scores, first, score)
            self.spot_count = list_bits(self.spots, self.spot_count, bits_of(hot), first)

    @cfunc
    @inline
    @nogil
    def keep_best(self, group: i32, worth: Floats) -> void:
        put_floats(self.best, group * WIDEST, at_least(floats_at(self.best, group * WIDEST), worth))

    @cfunc
    @inline
    @nogil
    def meet_letters(self, lane: i32, spaces: Vector) -> void:
        letter: Vector = load(self.spaces.letters_before, lane + RACK_SIZE + 1)
        letter ^= load(self.spaces.letters_before, lane)
        store(self.met, 0, load(self.met, 0) | letter & spaces)
