"""A rack's subsets, with what each is worth and what each could spell.

A subset is seven bits, one for each tile of the sorted rack. The subsets of one size, 35 at
most, lie in fixed slots, so a set of them is one 64-bit mask, and "those that hold one of these
tiles" is a table that never changes.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        Masks,
        bit,
        i32,
        lowest,
        popcount,
        u32,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.core.kernels.vector import WIDTH, Vector, bits_above, bits_meeting, load, spread
    from kibitz.scrabble.kernels.arrays import SlotBits, SlotInts, SlotMasks
    from kibitz.scrabble.kernels.board.config import GameConfig
    from kibitz.scrabble.kernels.board.play import (
        BLANK,
        NEVER,
        POINT,
        RACK_SIZE,
        rack_tile,
        tile_of,
    )
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.words.kernels.index import IS_WORD, Index, folded

SUBSETS = declare(ConstI32, 128)  # of a full rack
MOST_SLOTS = declare(ConstI32, 35)  # of one size; a loop of fixed length is never mispredicted
SLOT_ALIGNMENT = declare(ConstI32, 16)  # the widest vector
STUCK_PENALTY = declare(ConstI32, 10)  # for not going out when the bag is empty


@final
@cclass
class Rack:
    config: GameConfig
    index: Index

    # Fixed.
    first_slot: Ints  # by size, a multiple of `SLOT_ALIGNMENT`
    slot_count: Ints  # by size
    subset_in: SlotInts  # by slot
    holding: SlotMasks  # by size and some tiles: the slots that hold any of them

    tiles: Ints
    size: i32
    blanks: i32  # a bit for each; they sort first

    # By subset.
    key: Masks
    face: Ints
    kept: Ints  # the value of keeping just these tiles

    # By slot.
    slot_face: SlotInts
    slot_worth: SlotInts  # what playing it adds to its tiles' points in the ranking
    completions: SlotBits

    # By size.
    distinct: Masks  # of the slots that hold the same letters, the first

    def __init__(self, config: GameConfig, index: Index) -> None:
        zero_fields(self)
        self.config, self.index = config, index
        for size in range(1, RACK_SIZE + 1):
            slots: i32 = 0
            for subset in range(SUBSETS):
                if popcount(subset) == size:
                    self.subset_in[self.first_slot[size] + slots] = subset
                    for tiles in range(SUBSETS):
                        self.holding[size * SUBSETS + tiles] |= bit(slots) if subset & tiles else 0
                    slots += 1
            self.slot_count[size] = slots
            padded: i32 = (slots + SLOT_ALIGNMENT - 1) // SLOT_ALIGNMENT * SLOT_ALIGNMENT
            self.first_slot[size + 1] = self.first_slot[size] + padded

    @cfunc
    @inline
    @nogil
    def vectors(self, size: i32) -> i32:
        return (self.slot_count[size] + WIDTH - 1) // WIDTH

    @cfunc
    @inline
    @nogil
    def holding_any(self, size: i32, tiles: i32) -> u64:
        return self.holding[size * SUBSETS + tiles]

    @cfunc
    @inline
    @nogil
    def leave_value(self, played: i32) -> i32:
        return self.kept[played ^ ((1 << self.size) - 1)]

    @cfunc
    @inline
    @nogil
    def gaining(self, size: i32, premium: i32, least: i32) -> u64:
        """The slots whose tiles and leave are worth `least` under a word premium."""
        slots: u64 = 0
        for i in range((MOST_SLOTS + WIDTH - 1) // WIDTH):
            at: i32 = self.first_slot[size] + i * WIDTH
            gain: Vector = load(self.slot_face, at) * premium + load(self.slot_worth, at)
            slots |= bits_above(gain, spread(least - 1)) << i * WIDTH
        return slots & self.distinct[size]

    @cfunc
    @inline
    @nogil
    def completed_by(self, size: i32, letters: u32) -> u64:
        """The slots that may make a word with one more of these letters, folded."""
        slots: u64 = 0
        for i in range((MOST_SLOTS + WIDTH - 1) // WIDTH):
            completions = load(self.completions, self.first_slot[size] + i * WIDTH)
            slots |= bits_meeting(completions, spread(letters)) << i * WIDTH
        return slots & self.distinct[size]

    @cfunc
    @nogil
    def take(self, tiles: Ints, first: i32, size: i32) -> void:
        """Hold some tiles, sorted: each goes after those that are less, or equal and earlier."""
        self.size = size
        for i in range(size):
            place: i32 = 0
            for j in range(size):
                place += 8 * tiles[first + j] + j < 8 * tiles[first + i] + i
            self.tiles[place] = tiles[first + i]

    @cfunc
    @nogil
    def kept_after(self, play: u64) -> i32:
        """The subset that a move leaves."""
        kept: i32 = (1 << self.size) - 1
        number: i32 = 0
        while tile_of(play, number):
            tile = rack_tile(tile_of(play, number))
            matching: i32 = 0
            for i in range(RACK_SIZE):
                matching |= (self.tiles[i] == tile) << i
            kept ^= 1 << lowest(kept & matching)
            number += 1
        return kept

    @cfunc
    @nogil
    def add_up(self) -> void:
        """Given `tiles` and `size`, total each subset."""
        self.blanks = 0
        for i in range(self.size):
            key = self.index.keys[self.tiles[i]]
            face: i32 = self.config.values[self.tiles[i]] * POINT
            for subset in range(1 << i):
                self.key[(1 << i) + subset] = wrap64(self.key[subset] + key)
                self.face[(1 << i) + subset] = self.face[subset] + face
            self.blanks |= (self.tiles[i] == BLANK) << i

    @cfunc
    @nogil
    def value_by(self, leaves: LeaveTable) -> void:
        leaves.value_subsets(self.tiles, self.size, self.kept)

    @cfunc
    @nogil
    def value_for_the_end(self, other_rack: i32) -> void:
        """With no bag, going out earns twice the other rack, and what is kept may cost twice."""
        for subset in range(1 << self.size):
            self.kept[subset] = -2 * self.face[subset] - STUCK_PENALTY * POINT
        self.kept[0] = 2 * other_rack * POINT

    @cfunc
    @nogil
    def fill_slots(self, by_equity: bint) -> void:
        absent: i32 = SUBSETS - (1 << self.size)
        for size in range(1, RACK_SIZE + 1):
            present: u64 = self.holding_any(size, SUBSETS - 1) & ~self.holding_any(size, absent)
            distinct: u64 = present
            for i in range(1, self.size):
                if self.tiles[i] == self.tiles[i - 1]:
                    distinct &= self.holding_any(size, 1 << i >> 1) | ~self.holding_any(
                        size, 1 << i
                    )
            self.distinct[size] = distinct
            self.fill_size(size, popcount(present), by_equity)

    @cfunc
    @inline
    @nogil
    def fill_size(self, size: i32, present: i32, by_equity: bint) -> void:
        first = self.first_slot[size]
        bonus: i32 = self.config.bingo_bonus * POINT if size == RACK_SIZE else 0
        for slot in range(first, self.first_slot[size + 1]):
            self.slot_face[slot] = self.completions[slot] = 0
            self.slot_worth[slot] = NEVER
        for slot in range(first, first + present):
            subset = self.subset_in[slot]
            self.slot_face[slot] = self.face[subset]
            self.slot_worth[slot] = bonus + (self.leave_value(subset) if by_equity else 0)
            self.completions[slot] = self.spellings(subset, size)

    @cfunc
    @inline
    @nogil
    def spellings(self, subset: i32, size: i32) -> u32:
        """A subset's completions. With a blank, any letter may complete it."""
        if not subset & self.blanks:
            return self.index.completions(self.key[subset], size)
        anything = folded(self.config.alphabet)
        if popcount(subset & self.blanks) > 1:
            return anything | IS_WORD
        return anything | (self.index.completions(self.key[subset], size - 1) & anything != 0)
