"""A rack's subsets, with what each is worth and what each could spell.

A subset is seven bits, one for each tile of the sorted rack. The subsets of one size, 35 at
most, lie in fixed slots, so a set of them is one 64-bit mask, and "those that hold one of these
tiles" is a table that never changes.

What the slots hold serves only to bound plays, so it is *rough*: in whole points, rounded up, and
in 16 bits. A vector then takes twice as many.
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
        popcount,
        prefetch,
        u32,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.core.kernels.shorts import (
        SHORTS,
        Shorts,
        high_halves,
        low_halves,
        short_above,
        short_bits,
        short_larger,
        short_largest,
        short_load,
        short_spread,
        short_store,
        short_zero,
    )
    from kibitz.scrabble.kernels.arrays import SlotBits, SlotInts, SlotMasks, SlotShorts
    from kibitz.scrabble.kernels.board.config import GameConfig
    from kibitz.scrabble.kernels.board.play import (
        BLANK,
        POINT,
        RACK_SIZE,
        rack_tile,
        tile_of,
    )
    from kibitz.scrabble.kernels.board.spaces import mask_if
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.words.kernels.index import IS_WORD, Index, folded

SUBSETS = declare(ConstI32, 128)  # of a full rack
MOST_SLOTS = declare(ConstI32, 35)  # of one size; a loop of fixed length is never mispredicted
ROW_SLOTS = declare(ConstI32, 48)  # the room for one size, in whole vectors
STUCK_PENALTY = declare(ConstI32, 10)  # for not going out when the bag is empty
CACHED_SIZE = declare(ConstI32, 3)  # of the largest subsets whose completions fill a small table
HIGH_SLOTS = declare(ConstI32, 384)  # in `completion_halves`, where the high halves begin

# Rough values.
ROUGH_LIMIT = declare(ConstI32, 4000)  # of a worth or a floor, either way
ROUGH_NEVER = declare(ConstI32, -30000)  # the worth of a slot that is not to be played


@cfunc
@inline
@nogil
def roughly(equity: i32) -> i32:
    """A floor and a worth are cut to the same limits, so a play that reaches one still does."""
    within: i32 = min(max(equity, -ROUGH_LIMIT * POINT), ROUGH_LIMIT * POINT)
    raised: u32 = within + (ROUGH_LIMIT + 1) * POINT - 1
    points: i32 = raised // POINT
    return points - ROUGH_LIMIT


@final
@cclass
class Rack:
    config: GameConfig
    index: Index

    # Fixed.
    first_slot: Ints  # by size
    slot_count: Ints  # by size
    subset_in: SlotInts  # by slot
    holding: SlotMasks  # by size and some tiles: the slots that hold any of them

    tiles: Ints
    size: i32
    blanks: i32  # a bit for each; they sort first

    # By subset.
    key: Masks
    points: Ints
    kept: Ints  # the value of keeping just these tiles
    rough_kept: Ints  # with the bonus for keeping none of seven; 0 if the ranking is by score

    # By slot.
    slot_points: SlotShorts
    worth: SlotShorts  # what playing it adds to its tiles' points in the ranking
    completions: SlotBits
    completion_halves: SlotShorts

    # By size.
    distinct: Masks  # of the slots that hold the same letters, the first
    with_blanks: Masks
    filled: Ints  # how many slots hold a subset of this rack

    def __init__(self, config: GameConfig, index: Index) -> None:
        zero_fields(self)
        self.config, self.index = config, index
        for size in range(1, RACK_SIZE + 1):
            self.first_slot[size] = ROW_SLOTS * size
            slots: i32 = 0
            for subset in range(SUBSETS):
                if popcount(subset) == size:
                    self.subset_in[self.first_slot[size] + slots] = subset
                    for tiles in range(SUBSETS):
                        self.holding[size * SUBSETS + tiles] |= bit(slots) if subset & tiles else 0
                    slots += 1
            self.slot_count[size] = slots
        for slot in range(HIGH_SLOTS):
            self.worth[slot] = ROUGH_NEVER

    @cfunc
    @inline
    @nogil
    def vectors(self, size: i32) -> i32:
        return (self.slot_count[size] + SHORTS - 1) // SHORTS

    @cfunc
    @inline
    @nogil
    def holding_any(self, size: i64, tiles: i64) -> u64:
        return self.holding[size * SUBSETS + tiles]

    @cfunc
    @inline
    @nogil
    def leave_value(self, played: i32) -> i32:
        return self.kept[played ^ ((1 << self.size) - 1)]

    @cfunc
    @inline
    @nogil
    def gaining(self, size: i64, premium: i32, least: i32) -> u64:
        """The slots whose tiles and leave are roughly worth `least` under a word premium."""
        slots: u64 = 0
        for i in range((MOST_SLOTS + SHORTS - 1) // SHORTS):
            gaining = self.gain_enough(ROW_SLOTS * size + i * SHORTS, premium, least)
            slots |= short_bits(gaining) << i * SHORTS
        return slots & self.distinct[size]

    @cfunc
    @inline
    @nogil
    def completed_by(self, size: i64, letter: u32) -> u64:
        """The slots that may make a word with one more letter, which is given as a folded set."""
        lacking: u64 = 0
        for i in range((MOST_SLOTS + SHORTS - 1) // SHORTS):
            lacking |= short_bits(self.lack(ROW_SLOTS * size + i * SHORTS, letter)) << i * SHORTS
        return self.distinct[size] & ~lacking

    @cfunc
    @inline
    @nogil
    def gaining_with(self, size: i64, premium: i32, least: i32, letter: u32) -> u64:
        """The slots that are both `gaining` and `completed_by`."""
        slots: u64 = 0
        for i in range((MOST_SLOTS + SHORTS - 1) // SHORTS):
            slot: i64 = ROW_SLOTS * size + i * SHORTS
            both: Shorts = self.gain_enough(slot, premium, least) & ~self.lack(slot, letter)
            slots |= short_bits(both) << i * SHORTS
        return slots & self.distinct[size]

    @cfunc
    @inline
    @nogil
    def gain_enough(self, slot: i64, premium: i32, least: i32) -> Shorts:
        gain: Shorts = short_load(self.slot_points, slot) * short_spread(premium)
        return short_above(gain + short_load(self.worth, slot), short_spread(least - 1))

    @cfunc
    @inline
    @nogil
    def lack(self, slot: i64, letter: u32) -> Shorts:
        halves = short_load(self.completion_halves, slot + HIGH_SLOTS * (letter >> 16 != 0))
        return short_zero(halves & short_spread(letter | letter >> 16))

    @cfunc
    @inline
    @nogil
    def best_worth(self, sizes: i32) -> i32:
        """Of the slots of up to so many tiles."""
        best: Shorts = short_spread(ROUGH_NEVER)
        for i in range(ROW_SLOTS * sizes // SHORTS):
            best = short_larger(best, short_load(self.worth, ROW_SLOTS + i * SHORTS))
        return short_largest(best)

    @cfunc
    @inline
    @nogil
    def limit_worth(self, slot: i32, points: i32) -> void:
        self.worth[slot] = min(self.worth[slot], max(points, -ROUGH_LIMIT))

    @cfunc
    @inline
    @nogil
    def rule_out(self, slot: i32) -> void:
        self.worth[slot] = ROUGH_NEVER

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
            points = self.config.values[self.tiles[i]]
            for subset in range(1 << i):
                self.key[(1 << i) + subset] = wrap64(self.key[subset] + key)
                self.points[(1 << i) + subset] = self.points[subset] + points
            self.blanks |= (self.tiles[i] == BLANK) << i

    @cfunc
    @nogil
    def ask_ahead(self) -> void:
        """For the completions of the larger subsets, which are seldom in the cache."""
        for size in range(self.size, CACHED_SIZE, -1):
            first: i64 = self.first_slot[size]
            for slot in range(first, first + self.slot_count[size]):
                key = self.key[self.subset_in[slot]]
                prefetch(self.index.masks[self.index.mask_slot(key, size)])

    @cfunc
    @nogil
    def value_by(self, leaves: LeaveTable) -> void:
        leaves.value_subsets(self.tiles, self.size, self.kept)

    @cfunc
    @nogil
    def value_for_the_end(self, other_rack: i32) -> void:
        """With no bag, going out earns twice the other rack, and what is kept may cost twice."""
        for subset in range(1 << self.size):
            self.kept[subset] = -(2 * self.points[subset] + STUCK_PENALTY) * POINT
        self.kept[0] = 2 * other_rack * POINT

    @cfunc
    @nogil
    def fill_slots(self, by_equity: bint) -> void:
        counted = mask_if(by_equity)
        for subset in range(1 << self.size):
            self.rough_kept[subset] = roughly(self.kept[subset] & counted)
        if self.size == RACK_SIZE:
            self.rough_kept[0] = roughly((self.kept[0] & counted) + self.config.bingo_bonus * POINT)
        repeats: i32 = 0
        for i in range(1, self.size):
            repeats |= (self.tiles[i] == self.tiles[i - 1]) << i
        for size in range(1, RACK_SIZE + 1):
            absent = self.holding_any(size, SUBSETS - (1 << self.size))
            self.distinct[size] = self.holding_any(size, SUBSETS - 1) & ~absent
            self.with_blanks[size] = self.holding_any(size, self.blanks)
            self.fill_size(size, popcount(self.distinct[size]))
        while repeats:
            tile: i32 = repeats & -repeats
            repeats ^= tile
            for size in range(1, RACK_SIZE + 1):
                later: u64 = self.holding_any(size, tile) & ~self.holding_any(size, tile >> 1)
                self.distinct[size] &= ~later
        for i in range(ROW_SLOTS * RACK_SIZE // SHORTS):
            slot: i64 = ROW_SLOTS + i * SHORTS
            short_store(self.completion_halves, slot, low_halves(self.completions, slot))
            short_store(
                self.completion_halves, HIGH_SLOTS + slot, high_halves(self.completions, slot)
            )

    @cfunc
    @inline
    @nogil
    def fill_size(self, size: i32, present: i32) -> void:
        first: i64 = self.first_slot[size]
        every_tile: i64 = (1 << self.size) - 1
        if self.filled[size] > present:
            for slot in range(first + present, first + self.filled[size]):
                self.slot_points[slot] = self.completions[slot] = 0
                self.worth[slot] = ROUGH_NEVER
        self.filled[size] = present
        for slot in range(first, first + present):
            subset: i64 = self.subset_in[slot]
            self.slot_points[slot] = self.points[subset]
            self.worth[slot] = self.rough_kept[subset ^ every_tile]
            self.completions[slot] = self.index.completions(self.key[subset], size)
        # With a blank, any letter may complete a subset.
        anything = folded(self.config.alphabet)
        slots: u64 = self.with_blanks[size] & self.distinct[size]
        while slots:
            slot = first + lowest(slots)
            slots &= slots - 1
            subset = self.subset_in[slot]
            is_word: bint = self.index.completions(self.key[subset], size - 1) & anything != 0
            is_word |= popcount(subset & self.blanks) > 1
            self.completions[slot] = anything | IS_WORD * is_word
