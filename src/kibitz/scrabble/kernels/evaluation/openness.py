"""What a board offers a rack of which only some tiles are known, judged without finding any word.

A space is worth the chance that each of its squares can be filled, times a convex function of what
typical tiles would score there. Spaces are grouped by their size and by the board letters in them.
A line counts only its best of each group, since its spaces mostly compete for the same squares.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        F64Buffer,
        Ints,
        f64,
        i32,
        lowest,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.arrays import ConstF64, Reals
    from kibitz.scrabble.kernels.board.play import BLANK, LINES, RACK_SIZE, STRIDE
    from kibitz.scrabble.kernels.board.spaces import Spaces

KINDS_OF_TILE = declare(ConstI32, 64)  # at most, with the blank
GROUPS = declare(ConstI32, 15)  # five classes of size, each with 0, 1 or more board letters
ANY_LETTER = declare(ConstI32, 32)  # a spare lane
CERTAIN = declare(ConstI32, 4)  # the hazard of a tile that is known to be held
BLANK_USE = declare(ConstF64, 0.25)  # how much a blank counts, as it is seldom spent

# The convex function. A space's gain is its score plus one of the first two.
BINGO_GAIN = declare(ConstF64, 30.0)
OTHER_GAIN = declare(ConstF64, -8.0)
KNEE = declare(ConstF64, 20.0)  # worth grows as the square of a gain below this, and evenly above
FREE_POINTS = declare(ConstF64, 3.0)  # so many points on the board in a space halve its worth


@final
@cclass
class Openness:
    spaces: Spaces
    size: i32  # of the rack
    first_group: Ints  # by a space's size

    # By tile.
    copies: Reals  # expected on the rack
    hazard: Reals  # roughly minus the logarithm of the chance of holding none

    # By lane, in one line.
    fit: Reals  # the chance that the rack has a tile for it
    usual: Reals  # that tile's mean points
    dearer: Reals  # how many more it has if it is picked for a premium

    best: Reals  # by group, in one line

    def __init__(self, spaces: Spaces) -> None:
        zero_fields(self)
        self.spaces = spaces
        for size, size_class in enumerate((0, 0, 1, 2, 3, 3, 4), 1):
            self.first_group[size] = 3 * size_class

    @cfunc
    @nogil
    def expect(self, kept: Ints, unseen: Ints, draws: i32) -> void:
        """The rack is the tiles `kept`, and draws from those `unseen`. Both are counts by tile."""
        pool: i32 = 0
        self.size = draws
        for tile in range(KINDS_OF_TILE):
            pool += unseen[tile]
            self.size += kept[tile]
        drawn: f64 = draws
        share, rate = drawn / max(pool, 1), drawn / (max(pool, 1) - 0.75 * drawn)
        for tile in range(KINDS_OF_TILE):
            self.copies[tile] = kept[tile] + unseen[tile] * share
            self.hazard[tile] = kept[tile] * CERTAIN + unseen[tile] * rate
        self.weigh_letters(ANY_LETTER, self.spaces.config.alphabet)

    @cfunc
    @nogil
    def survey(self, out: F64Buffer, at: i32) -> void:
        """Write each group's total over the lines, and then each group's best."""
        for group in range(2 * GROUPS):
            out[at + group] = 0
        for line in range(LINES):
            if self.spaces.lanes[line]:
                self.survey_line(line * STRIDE, self.spaces.lanes[line])
                for group in range(GROUPS):
                    out[at + group] += self.best[group]
                    out[at + GROUPS + group] = max(out[at + GROUPS + group], self.best[group])

    @cfunc
    @inline
    @nogil
    def survey_line(self, base: i32, lanes: i32) -> void:
        for group in range(GROUPS):
            self.best[group] = 0
        weighed: i32 = 0
        for lane in range(lanes):
            sizes: i32 = self.spaces.sizes[base + lane] & ((2 << self.size) - 1)
            weighed = max(weighed, lane)
            while sizes >> (weighed - lane + 1):
                self.weigh_lane(
                    weighed, self.spaces.letters[base + self.spaces.place(base + weighed)]
                )
                weighed += 1
            self.grow_space(base, lane, sizes)

    @cfunc
    @inline
    @nogil
    def grow_space(self, base: i32, lane: i32, sizes: i32) -> void:
        """The spaces that start at one lane, each a square longer than the last."""
        chance: f64 = 1
        premium: f64 = 1
        along: f64 = 0  # points in the main word, and in the cross words
        across: f64 = 0
        pick_along: f64 = 0  # what picking one dear tile adds to each
        pick_across: f64 = 0
        first: i32 = base + lane
        size: i32 = 0
        while sizes >> (size + 1):
            here: i32 = lane + size
            times: i32 = self.spaces.letter_extra[base + here] + 1
            crossings: i32 = self.spaces.cross_factor[base + here]
            size += 1
            chance *= self.fit[here]
            premium *= self.spaces.word_premium[base + here]
            along += self.usual[here] * times
            across += self.usual[here] * crossings + self.spaces.cross_base[base + here]
            pick_along = max(pick_along, self.dearer[here] * times)
            pick_across = max(pick_across, self.dearer[here] * crossings)
            if sizes >> size & 1:
                end: i32 = first + size + 1
                fixed: i32 = self.spaces.points_before[end] - self.spaces.points_before[first]
                through: i32 = self.spaces.begin[end] - self.spaces.begin[first] - 1 - size
                score: f64 = premium * (fixed + along + pick_along) + across + pick_across
                gain: f64 = max(score + (BINGO_GAIN if size == RACK_SIZE else OTHER_GAIN), 0.0)
                # Dear letters on the board are hard to play through.
                worth: f64 = chance * gain * gain / ((gain + KNEE) * (fixed + FREE_POINTS))
                group: i32 = self.first_group[size] + min(through, 2)
                self.best[group] = max(self.best[group], worth)

    @cfunc
    @inline
    @nogil
    def weigh_lane(self, lane: i32, letters: u64) -> void:
        if letters == self.spaces.config.alphabet:
            self.fit[lane], self.usual[lane] = self.fit[ANY_LETTER], self.usual[ANY_LETTER]
            self.dearer[lane] = self.dearer[ANY_LETTER]
        else:
            self.weigh_letters(lane, letters)

    @cfunc
    @nogil
    def weigh_letters(self, lane: i32, letters: u64) -> void:
        hazard: f64 = BLANK_USE * self.hazard[BLANK]
        copies: f64 = 1e-9
        points: f64 = 1e-18
        squares: f64 = 0
        while letters:
            tile = lowest(letters)
            letters &= letters - 1
            value: f64 = self.spaces.config.values[tile]
            hazard += self.hazard[tile]
            copies += self.copies[tile]
            points += self.copies[tile] * value
            squares += self.copies[tile] * value * value
        # A series stands in for `exp`, whose last bit differs from one system to the next.
        self.fit[lane] = 1 - 1 / (1 + hazard * (1 + hazard * (0.5 + hazard / 6)))
        self.usual[lane] = points / copies
        self.dearer[lane] = squares / points - self.usual[lane]
