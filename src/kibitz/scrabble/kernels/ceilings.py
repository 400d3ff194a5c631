"""A ceiling on the equity of every space, for one rack.

    ceiling = the points of the tiles on the board
            + what premiums and cross words add to the dearest rack tile that fits each square
            + the best gain, face value times word premium plus leave, of a subset of its size

The subset must be a word if the space holds no board letter, and one letter short of a word if
it holds one. A line is worked in blocks of 16 lanes, by loops with no branches, which the
compiler turns into vector code: keep them so.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        at_least,
        bit,
        i32,
        u32,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.arrays import SlotBits, SpaceInts, SquareInts
    from kibitz.scrabble.kernels.play import BLANK, LINES, NEVER, POINT, RACK_SIZE, STRIDE
    from kibitz.scrabble.kernels.rack import SLOTS, TABLED_PREMIUM, Rack
    from kibitz.scrabble.kernels.spaces import Spaces
    from kibitz.words.kernels.index import IS_WORD, folded

BLOCK = declare(ConstI32, 16)

# Rows of `best_gain`, by the board letters in a space. A row has a place for each premium.
NO_LETTER = declare(ConstI32, 0)
ONE_LETTER = declare(ConstI32, 3)
MORE_LETTERS = declare(ConstI32, 6)


@final
@cclass
class Ceilings:
    spaces: Spaces
    rack: Rack

    tile_letters: SlotBits  # by rack tile: what it can be, folded
    tile_value: Ints
    best_gain: Ints  # 16 by size
    best_face: Ints  # by size
    completing: SlotBits  # by size: the letters that complete any subset

    # By lane.
    fitting: SquareInts  # the rack tiles that fit
    letter_bonus: SquareInts  # the most that the letter premium adds to the main word
    cross_score: SquareInts  # the most that the cross word scores

    blocks: i32
    first_lane: Ints  # by block
    highest: Ints  # by block
    ceiling: SpaceInts

    def __init__(self, spaces: Spaces, rack: Rack) -> None:
        zero_fields(self)
        self.spaces, self.rack = spaces, rack

    @cfunc
    @nogil
    def fit_rack(self) -> void:
        """List the blocks that hold spaces, and find the tiles that fit each lane."""
        for i in range(RACK_SIZE):
            tile = self.rack.tiles[i] if i < self.rack.size else BLANK
            letters: u64 = self.rack.setting.alphabet if tile == BLANK else bit(tile)
            self.tile_letters[i] = folded(letters) if i < self.rack.size else 0
            self.tile_value[i] = self.rack.setting.values[tile] * POINT
        self.blocks = 0
        for line in range(LINES):
            if not self.spaces.lanes[line]:
                continue
            self.fit_block(line * STRIDE)
            self.first_lane[self.blocks] = line * STRIDE
            self.blocks += 1
            if self.spaces.setting.length[line] > BLOCK:
                self.fit_block(line * STRIDE + BLOCK)
                self.first_lane[self.blocks] = line * STRIDE + BLOCK
                self.blocks += self.spaces.lanes[line] > BLOCK

    @cfunc
    @nogil
    def work_out(self) -> void:
        for size in range(1, RACK_SIZE + 1):
            self.find_best_gains(size)
        for block in range(self.blocks):
            self.highest[block] = self.bound_block(self.first_lane[block], block * 8 * BLOCK)

    @cfunc
    @inline
    @nogil
    def take_highest(self, floor: i32) -> i32:
        """The highest block not yet taken, or -1 if none reaches the floor."""
        highest: i32 = NEVER
        for block in range(self.blocks):
            highest = max(highest, self.highest[block])
        if highest < floor:
            return -1
        block = 0
        while self.highest[block] != highest:
            block += 1
        self.highest[block] = NEVER
        return block

    @cfunc
    @inline
    @nogil
    def reaching(self, block: i32, size: i32, floor: i32) -> u64:
        """The lanes of a block whose spaces of this size may reach the floor."""
        return at_least(self.ceiling, (block * 8 + size) * BLOCK, BLOCK, floor)

    @cfunc
    @inline
    @nogil
    def fit_block(self, first: i32) -> void:
        for i in range(BLOCK):
            lane: i32 = first + i
            fitting: i32 = 0
            dearest: i32 = 0
            for tile in range(RACK_SIZE):
                fits: i32 = -(self.spaces.lane_letters[lane] & self.tile_letters[tile] != 0)
                fitting |= fits & 1 << tile
                dearest = max(dearest, fits & self.tile_value[tile])
            self.fitting[lane] = fitting
            self.letter_bonus[lane] = self.spaces.letter_extra[lane] * dearest
            self.cross_score[lane] = (
                self.spaces.cross_base[lane] * POINT + self.spaces.cross_factor[lane] * dearest
            )

    @cfunc
    @inline
    @nogil
    def find_best_gains(self, size: i32) -> void:
        first = self.rack.first_slot[size]
        end = self.rack.first_slot[size + 1]
        letters = folded(self.rack.setting.alphabet)
        face: i32 = 0
        completing: u32 = 0
        for slot in range(first, end):
            face = max(face, self.rack.slot_face[slot])
            completing |= self.rack.completions[slot]
        self.best_face[size], self.completing[size] = face, completing
        for row in range(TABLED_PREMIUM):
            of_words: i32 = NEVER
            of_near_words: i32 = NEVER
            of_all: i32 = NEVER
            for slot in range(first, end):
                gain = self.rack.gains[row * SLOTS + slot]
                completions = self.rack.completions[slot]
                of_words = max(of_words, choose(completions & IS_WORD != 0, gain, NEVER))
                of_near_words = max(of_near_words, choose(completions & letters != 0, gain, NEVER))
                of_all = max(of_all, gain)
            self.best_gain[16 * size + NO_LETTER + row] = of_words
            self.best_gain[16 * size + ONE_LETTER + row] = of_near_words
            self.best_gain[16 * size + MORE_LETTERS + row] = of_all

    @cfunc
    @inline
    @nogil
    def gain_under(self, premium: i32, row: i32) -> i32:
        gain = choose(premium == 1, self.best_gain[row], self.best_gain[row + 1])
        return choose(premium > 2, self.best_gain[row + 2], gain)

    @cfunc
    @nogil
    def bound_block(self, first: i32, out: i32) -> i32:
        """Write the ceilings of one block, and return the highest."""
        highest: i32 = NEVER
        for i in range(BLOCK):
            lane: i32 = first + i
            sizes = self.spaces.sizes[lane]
            premium: i32 = 1
            main: i32 = 0
            cross: i32 = 0
            for size in range(1, RACK_SIZE + 1):
                last: i32 = lane + size - 1
                sizes = choose(self.fitting[last] != 0, sizes, 0)
                premium *= self.spaces.word_premium[last]
                main += self.letter_bonus[last]
                cross += self.cross_score[last]
                through: i32 = self.spaces.begin[last + 2] - self.spaces.begin[lane] - 1 - size
                points: i32 = self.spaces.points_before[last + 2] - self.spaces.points_before[lane]
                letter: u32 = (
                    self.spaces.letters_before[last + 2] ^ self.spaces.letters_before[lane]
                )

                gain = self.gain_under(premium, 16 * size + ONE_LETTER)
                gain = choose(letter & self.completing[size] != 0, gain, NEVER)
                gain = choose(through == 0, self.gain_under(premium, 16 * size + NO_LETTER), gain)
                gain = choose(through > 1, self.gain_under(premium, 16 * size + MORE_LETTERS), gain)
                gain += max(premium - TABLED_PREMIUM, 0) * self.best_face[size]

                ceiling: i32 = premium * (main + points * POINT) + cross + gain
                ceiling = choose(sizes & 1 << size != 0, ceiling, NEVER)
                self.ceiling[out + size * BLOCK + i] = ceiling
                highest = max(highest, ceiling)
        return highest


@cfunc
@inline
@nogil
def choose(condition: bint, yes: i32, no: i32) -> i32:
    """A conditional with both sides already computed, which needs no branch."""
    return yes if condition else no
