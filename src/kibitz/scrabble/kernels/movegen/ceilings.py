"""A ceiling on the equity of every space, for one rack.

    ceiling = the points of the tiles on the board
            + what premiums and cross words add to the dearest rack tile that fits each square
            + the best gain, face value times word premium plus leave, of a subset of its size

The subset must be a word if the space holds no board letter, and one letter short of a word if
it holds one. With several nothing is known of it, so the ceiling is loose.

A ceiling does the job of the upper bound that other engines find by shadow playing. It is rough, as
the rack's slots are, so that AVX2 works a block of 16 lanes as one vector. A space whose premiums
could overflow that is *wild*, and gets a ceiling that reaches every floor.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        bit,
        i32,
        i64,
        lowest,
        u32,
        u64,
        zero_fields,
    )
    from kibitz.core.kernels.shorts import (
        SHORTS,
        Shorts,
        high_halves,
        low_halves,
        short_above,
        short_bits,
        short_choose,
        short_larger,
        short_largest,
        short_load,
        short_spread,
        short_store,
        short_zero,
    )
    from kibitz.scrabble.kernels.arrays import SlotBits, SpaceShorts, SquareShorts
    from kibitz.scrabble.kernels.board.config import GameConfig
    from kibitz.scrabble.kernels.board.play import AS_BLANK, BLANK, LINES, RACK_SIZE, STRIDE
    from kibitz.scrabble.kernels.board.spaces import Spaces, mask_if
    from kibitz.scrabble.kernels.movegen.rack import (
        HIGH_SLOTS,
        ROUGH_LIMIT,
        ROUGH_NEVER,
        ROW_SLOTS,
        Rack,
        roughly,
    )
    from kibitz.words.kernels.index import IS_WORD, folded

BLOCK = declare(ConstI32, 16)  # lanes
BLOCK_SPACES = declare(ConstI32, 128)  # a row of lanes for each size, largest first, and a spare
HALF_BLOCK = declare(ConstI32, 64)  # spaces: as many as one mask has bits for
TABLED_PREMIUM = declare(ConstI32, 3)  # best gains are tabled for word premiums up to this
TAME_SCORE = declare(ConstI32, 24000)  # no play in a space that is not wild can score more
NO_FIT = declare(ConstI32, 128)  # as `only_fit`: a tile that is always taken
BLOCK_BITS = declare(ConstI32, 7)  # hold the number of any block

# The rows of a size in `by_size`, each of which is one number spread over a block. The first nine
# are best gains: by the board letters in a space, and then by the premium.
NO_LETTER = declare(ConstI32, 0)
ONE_LETTER = declare(ConstI32, 3)
MORE_LETTERS = declare(ConstI32, 6)
BEST_POINTS = declare(ConstI32, 9)  # of any subset's tiles
LOW_COMPLETING = declare(ConstI32, 10)  # the letters that complete any subset
HIGH_COMPLETING = declare(ConstI32, 11)
ROWS_PER_SIZE = declare(ConstI32, 12)


@cfunc
@inline
@nogil
def size_of_space(space: u32) -> i32:
    return RACK_SIZE - space % BLOCK_SPACES // BLOCK


@cfunc
@inline
@nogil
def row_of(size: i64, row: i64) -> i64:
    return BLOCK * (ROWS_PER_SIZE * (size - 1) + row)


@cfunc
@inline
@nogil
def at_or_above(ceilings: SpaceShorts, first: i64, least: i32) -> u64:
    """A bit for each space of half a block."""
    spaces: u64 = 0
    for i in range(HALF_BLOCK // SHORTS):
        found = short_above(short_load(ceilings, first + i * SHORTS), short_spread(least - 1))
        spaces |= short_bits(found) << i * SHORTS
    return spaces


def tame_premium(config: GameConfig) -> int:
    """The greatest word premium under which no play can pass `TAME_SCORE`."""
    dearest = max([config.values[tile] for tile in range(AS_BLANK)])
    letter = max([config.letter_premium[square] for square in range(LINES * STRIDE)])
    word = max([config.word_premium[square] for square in range(LINES * STRIDE)])
    longest = max(config.rows, config.columns)
    main_word = dearest * (longest + RACK_SIZE * (letter - 1))
    cross_words = RACK_SIZE * word * dearest * (longest + letter - 1)
    return max(TAME_SCORE - cross_words, 0) // max(main_word, 1)


@final
@cclass
class Ceilings:
    spaces: Spaces
    rack: Rack
    tame_premium: i32

    tile_letters: SlotBits  # by rack tile: what it can be, folded
    tile_value: Ints
    by_size: SquareShorts

    # By lane.
    fitting: SquareShorts  # the rack tiles that fit
    only_fit: SquareShorts  # the same if there is just one, and 0 if there are more
    letter_bonus: SquareShorts  # the most that the letter premium adds to the main word
    cross_score: SquareShorts  # the most that the cross word scores

    blocks: i32
    first_lane: Ints  # by block
    highest: Ints  # by block: its highest tight ceiling, and below that its number, negated

    # By space. One with several board letters has a loose ceiling, and any other a tight one.
    tight: SpaceShorts
    loose: SpaceShorts
    points: SpaceShorts  # the ceiling less the gain
    premium: SpaceShorts

    def __init__(self, spaces: Spaces, rack: Rack) -> None:
        zero_fields(self)
        self.spaces, self.rack, self.tame_premium = spaces, rack, tame_premium(rack.config)
        for space in range(2 * LINES * BLOCK_SPACES):
            self.tight[space] = self.loose[space] = ROUGH_NEVER

    @cfunc
    @nogil
    def take_rack(self) -> void:
        for i in range(RACK_SIZE):
            tile = self.rack.tiles[i] if i < self.rack.size else BLANK
            letters: u64 = self.rack.config.alphabet if tile == BLANK else bit(tile)
            self.tile_letters[i] = folded(letters) if i < self.rack.size else 0
            self.tile_value[i] = self.rack.config.values[tile]

    @cfunc
    @nogil
    def fit_lines(self, lines: u64) -> void:
        """List the blocks that hold spaces, and find the tiles that fit each lane."""
        blocks: i64 = 0
        while lines:
            line = lowest(lines)
            lines &= lines - 1
            self.first_lane[blocks] = line * STRIDE
            blocks += self.spaces.lanes[line] > 0
            if self.spaces.config.length[line] > BLOCK and self.spaces.lanes[line]:
                self.fit_block(line * STRIDE + BLOCK)
                self.first_lane[blocks] = line * STRIDE + BLOCK
                blocks += self.spaces.lanes[line] > BLOCK
        self.blocks = blocks
        for block in range(blocks):
            self.fit_block(self.first_lane[block])

    @cfunc
    @nogil
    def find_gains(self) -> void:
        for size in range(1, RACK_SIZE + 1):
            self.find_best_gains(size)

    @cfunc
    @nogil
    def work_out(self) -> void:
        for block in range(self.blocks):
            highest = self.bound_block(self.first_lane[block], block * BLOCK_SPACES)
            self.highest[block] = highest * (1 << BLOCK_BITS) - block

    @cfunc
    @inline
    @nogil
    def take_highest(self, floor: i32) -> i32:
        """The highest block not yet taken, or -1 if none reaches the floor."""
        taken: i32 = ROUGH_NEVER * (1 << BLOCK_BITS)
        highest = taken
        for block in range(self.blocks):
            highest = max(highest, self.highest[block])
        if highest <= (roughly(floor) - 1) * (1 << BLOCK_BITS):
            return -1
        block = -highest & ((1 << BLOCK_BITS) - 1)
        self.highest[block] = taken
        return block

    @cfunc
    @inline
    @nogil
    def lane_of(self, space: u32) -> i32:
        return self.first_lane[space // BLOCK_SPACES] + space % BLOCK

    @cfunc
    @inline
    @nogil
    def starting(self, first: i64, size: i64) -> u64:
        """The lanes of a block at which a space of this size starts."""
        lanes: u64 = 0
        for i in range(BLOCK // SHORTS):
            sizes: Shorts = short_load(self.spaces.sizes, first + i * SHORTS)
            found = short_above(sizes & short_spread(1 << size), short_spread(0))
            lanes |= short_bits(found) << i * SHORTS
        return lanes

    @cfunc
    @inline
    @nogil
    def crowded(self, first: i64, size: i64) -> u64:
        """And those at which it would hold several board letters."""
        lanes: u64 = 0
        for i in range(BLOCK // SHORTS):
            lane: i64 = first + i * SHORTS
            reach: Shorts = short_load(self.spaces.begin, lane + size + 1)
            reach -= short_load(self.spaces.begin, lane)
            lanes |= short_bits(short_above(reach, short_spread(size + 2))) << i * SHORTS
        return lanes

    @cfunc
    @inline
    @nogil
    def reaching(self, first: i32, floor: i32) -> u64:
        """Which of half a block's spaces may reach the floor."""
        least = roughly(floor)
        return at_or_above(self.tight, first, least) | at_or_above(self.loose, first, least)

    @cfunc
    @inline
    @nogil
    def misfits(self, lane: i64, size: i64, tiles: i32) -> u64:
        """The squares of a space that none of some tiles fits."""
        squares: u64 = 0
        for i in range((RACK_SIZE + SHORTS - 1) // SHORTS):
            fitting: Shorts = short_load(self.fitting, lane + i * SHORTS) & short_spread(tiles)
            squares |= short_bits(short_zero(fitting)) << i * SHORTS
        return squares & (bit(size) - 1) & mask_if(self.rack.config.use_virtual_filling)

    @cfunc
    @inline
    @nogil
    def fit_block(self, first: i64) -> void:
        filling = short_spread(mask_if(self.rack.config.use_virtual_filling))
        for i in range(BLOCK // SHORTS):
            lane: i64 = first + i * SHORTS
            low = low_halves(self.spaces.lane_letters, lane)
            high = high_halves(self.spaces.lane_letters, lane)
            fitting: Shorts = short_spread(0)
            dearest: Shorts = short_spread(0)
            for tile in range(RACK_SIZE):
                letters: Shorts = low & short_spread(self.tile_letters[tile])
                misfit = short_zero(letters | high & short_spread(self.tile_letters[tile] >> 16))
                fitting |= ~misfit & short_spread(1 << tile)
                dearest = short_larger(dearest, ~misfit & short_spread(self.tile_value[tile]))
            only: Shorts = fitting & short_zero(fitting & fitting - short_spread(1)) & filling
            short_store(self.fitting, lane, fitting)
            short_store(self.only_fit, lane, only | short_zero(fitting) & short_spread(NO_FIT))
            bonus: Shorts = short_load(self.spaces.letter_extra, lane) * dearest
            short_store(self.letter_bonus, lane, bonus)
            cross: Shorts = short_load(self.spaces.cross_points, lane)
            cross *= short_load(self.spaces.word_premium, lane)
            cross += short_load(self.spaces.cross_factor, lane) * dearest
            short_store(self.cross_score, lane, cross)

    @cfunc
    @inline
    @nogil
    def find_best_gains(self, size: i64) -> void:
        first: i64 = self.rack.first_slot[size]
        completing: u32 = 0
        for i in range(ROW_SLOTS):
            completing |= self.rack.completions[first + i]
        self.set_row(size, LOW_COMPLETING, completing)
        self.set_row(size, HIGH_COMPLETING, completing >> 16)
        letters = folded(self.rack.config.alphabet)
        never, most = short_spread(ROUGH_NEVER), short_spread(0)
        for row in range(TABLED_PREMIUM):
            of_words, of_near_words, of_all = never, never, never
            for i in range(self.rack.vectors(size)):
                slot = first + i * SHORTS
                points = short_load(self.rack.slot_points, slot)
                gain: Shorts = points * short_spread(row + 1) + short_load(self.rack.worth, slot)
                low = short_load(self.rack.completion_halves, slot)
                high = short_load(self.rack.completion_halves, HIGH_SLOTS + slot)
                no_word = short_zero(low & short_spread(IS_WORD))
                far = short_zero(low & short_spread(letters) | high & short_spread(letters >> 16))
                of_words = short_larger(of_words, short_choose(no_word, never, gain))
                of_near_words = short_larger(of_near_words, short_choose(far, never, gain))
                of_all, most = short_larger(of_all, gain), short_larger(most, points)
            self.set_row(size, NO_LETTER + row, short_largest(of_words))
            self.set_row(size, ONE_LETTER + row, short_largest(of_near_words))
            self.set_row(size, MORE_LETTERS + row, short_largest(of_all))
        self.set_row(size, BEST_POINTS, short_largest(most))

    @cfunc
    @inline
    @nogil
    def set_row(self, size: i64, row: i64, number: i64) -> void:
        short_store(self.by_size, row_of(size, row), short_spread(number))

    @cfunc
    @inline
    @nogil
    def row(self, size: i64, row: i64) -> Shorts:
        return short_load(self.by_size, row_of(size, row))

    @cfunc
    @inline
    @nogil
    def gain_under(self, premium: Shorts, size: i64, row: i64) -> Shorts:
        gain = self.row(size, row)
        for times in range(1, TABLED_PREMIUM):
            higher = short_above(premium, short_spread(times))
            gain = short_choose(higher, self.row(size, row + times), gain)
        return gain

    @cfunc
    @inline
    @nogil
    def tight_gain(self, lane: i64, size: i64, premium: Shorts, no_letter: Shorts) -> Shorts:
        low: Shorts = short_load(self.spaces.low_letters_before, lane + size + 1)
        low ^= short_load(self.spaces.low_letters_before, lane)
        high: Shorts = short_load(self.spaces.high_letters_before, lane + size + 1)
        high ^= short_load(self.spaces.high_letters_before, lane)
        useless = short_zero(
            low & self.row(size, LOW_COMPLETING) | high & self.row(size, HIGH_COMPLETING)
        )
        gain = self.gain_under(premium, size, ONE_LETTER)
        gain = short_choose(useless, short_spread(ROUGH_NEVER), gain)
        return short_choose(no_letter, self.gain_under(premium, size, NO_LETTER), gain)

    @cfunc
    @nogil
    def bound_block(self, first: i64, out: i64) -> i32:
        """Write the ceilings of one block, and return the highest of the tight ones."""
        never, tabled = short_spread(ROUGH_NEVER), short_spread(TABLED_PREMIUM)
        highest = never
        for i in range(BLOCK // SHORTS):
            lane: i64 = first + i * SHORTS
            sizes: Shorts = short_load(self.spaces.sizes, lane)
            product: Shorts = short_spread(1)
            main: Shorts = short_spread(0) - short_load(self.spaces.points_before, lane)
            cross: Shorts = short_spread(0)
            taken: Shorts = short_spread(NO_FIT)  # tiles that are the only fit for some square
            bare_end: Shorts = short_load(self.spaces.begin, lane) + short_spread(1)
            for size in range(1, RACK_SIZE + 1):
                last: i64 = lane + size - 1
                only = short_load(self.only_fit, last)
                sizes = sizes >> 1 & short_zero(taken & only)
                taken |= only
                product *= short_load(self.spaces.word_premium, last)
                main += short_load(self.letter_bonus, last)
                cross += short_load(self.cross_score, last)
                points: Shorts = main + short_load(self.spaces.points_before, last + 2)
                wild = short_above(product, short_spread(self.tame_premium))
                premium: Shorts = product & ~wild
                points = short_choose(wild, short_spread(2 * ROUGH_LIMIT), premium * points + cross)
                space: i64 = out + (RACK_SIZE - size) * BLOCK + i * SHORTS
                short_store(self.points, space, points)
                short_store(self.premium, space, premium)

                points += (short_larger(premium, tabled) - tabled) * self.row(size, BEST_POINTS)
                bare_end += short_spread(1)
                through: Shorts = short_load(self.spaces.begin, last + 2) - bare_end
                several = short_above(through, short_spread(1))
                absent = short_zero(sizes & short_spread(1))
                tight: Shorts = points + self.tight_gain(lane, size, premium, short_zero(through))
                loose: Shorts = points + self.gain_under(premium, size, MORE_LETTERS)
                tight = short_choose(absent | several, never, tight)
                short_store(self.tight, space, tight)
                short_store(self.loose, space, short_choose(~absent & several, loose, never))
                highest = short_larger(highest, tight)
        return short_largest(highest)
