"""A ceiling on the equity of every space, for one rack.

    ceiling = the points of the tiles on the board
            + what premiums and cross words add to the dearest rack tile that fits each square
            + the best gain, face value times word premium plus leave, of a subset of its size

The subset must be a word if the space holds no board letter, and one letter short of a word if
it holds one. With several nothing is known of it, so the ceiling is loose.

A ceiling does the job of the upper bound that other engines find by shadow playing. A line is
worked in blocks of 16 lanes, a vector at a time.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        bit,
        i32,
        lowest,
        u32,
        u64,
        zero_fields,
    )
    from kibitz.core.kernels.vector import (
        WIDTH,
        Vector,
        above,
        bits_above,
        bits_meeting,
        choose,
        larger,
        largest,
        load,
        nonzero,
        spread,
        store,
    )
    from kibitz.scrabble.kernels.arrays import SlotBits, SlotMasks, SpaceInts, SquareInts
    from kibitz.scrabble.kernels.board.play import BLANK, LINES, NEVER, POINT, RACK_SIZE, STRIDE
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.movegen.rack import Rack
    from kibitz.words.kernels.index import IS_WORD, folded

BLOCK = declare(ConstI32, 16)  # lanes
BLOCK_SPACES = declare(ConstI32, 128)  # a row of lanes for each size, largest first, and a spare
HALF_BLOCK = declare(ConstI32, 64)  # spaces: as many as one mask has bits for
TABLED_PREMIUM = declare(ConstI32, 3)  # best gains are tabled for word premiums up to this

# Rows of `best_gain`, by the board letters in a space. A row has a place for each premium.
NO_LETTER = declare(ConstI32, 0)
ONE_LETTER = declare(ConstI32, 3)
MORE_LETTERS = declare(ConstI32, 6)
GAINS_PER_SIZE = declare(ConstI32, 16)  # room for those rows


@cfunc
@inline
@nogil
def size_of_space(space: i32) -> i32:
    return RACK_SIZE - (space & (BLOCK_SPACES - 1)) // BLOCK


@cfunc
@inline
@nogil
def half_of(space: u32) -> i32:
    return space // HALF_BLOCK


@final
@cclass
class Ceilings:
    spaces: Spaces
    rack: Rack

    tile_letters: SlotBits  # by rack tile: what it can be, folded
    tile_value: Ints
    best_gain: Ints  # by size, row and premium
    best_face: Ints  # by size
    completing: SlotBits  # by size: the letters that complete any subset

    # By lane.
    fitting: SquareInts  # the rack tiles that fit
    letter_bonus: SquareInts  # the most that the letter premium adds to the main word
    cross_score: SquareInts  # the most that the cross word scores

    blocks: i32
    first_lane: Ints  # by block
    highest: Ints  # by block, of the spaces that are not loose
    loose: SlotMasks  # a bit for each space with several board letters
    ceiling: SpaceInts
    points: SpaceInts  # the ceiling less the gain
    premium: SpaceInts

    def __init__(self, spaces: Spaces, rack: Rack) -> None:
        zero_fields(self)
        self.spaces, self.rack = spaces, rack
        for space in range(2 * LINES * BLOCK_SPACES):
            self.ceiling[space] = NEVER

    @cfunc
    @nogil
    def take_rack(self) -> void:
        for i in range(RACK_SIZE):
            tile = self.rack.tiles[i] if i < self.rack.size else BLANK
            letters: u64 = self.rack.config.alphabet if tile == BLANK else bit(tile)
            self.tile_letters[i] = folded(letters) if i < self.rack.size else 0
            self.tile_value[i] = self.rack.config.values[tile] * POINT

    @cfunc
    @nogil
    def fit_lines(self, lines: u64) -> void:
        """List the blocks that hold spaces, and find the tiles that fit each lane."""
        self.blocks = 0
        while lines:
            line = lowest(lines)
            lines &= lines - 1
            if not self.spaces.lanes[line]:
                continue
            self.fit_block(line * STRIDE)
            self.first_lane[self.blocks] = line * STRIDE
            self.blocks += 1
            if self.spaces.config.length[line] > BLOCK:
                self.fit_block(line * STRIDE + BLOCK)
                self.first_lane[self.blocks] = line * STRIDE + BLOCK
                self.blocks += self.spaces.lanes[line] > BLOCK

    @cfunc
    @nogil
    def find_gains(self) -> void:
        for size in range(1, RACK_SIZE + 1):
            self.find_best_gains(size)

    @cfunc
    @nogil
    def work_out(self) -> void:
        for block in range(self.blocks):
            self.highest[block] = self.bound_block(self.first_lane[block], block * BLOCK_SPACES)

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
    def lane_of(self, space: u32) -> i32:
        return self.first_lane[space // BLOCK_SPACES] + space % BLOCK

    @cfunc
    @inline
    @nogil
    def existing(self, half: i32) -> u64:
        """Which of half a block's spaces exist, and take no more tiles than the rack has."""
        spaces: u64 = 0
        for i in range(HALF_BLOCK // WIDTH):
            space: i32 = HALF_BLOCK * half + i * WIDTH
            size: i32 = 1 << size_of_space(space) & ((2 << self.rack.size) - 1)
            sizes = load(self.spaces.sizes, self.lane_of(space))
            spaces |= bits_meeting(sizes, spread(size)) << i * WIDTH
        return spaces

    @cfunc
    @inline
    @nogil
    def reaching(self, first: i32, floor: i32) -> u64:
        """Which of half a block's spaces may reach the floor."""
        spaces: u64 = 0
        for i in range(HALF_BLOCK // WIDTH):
            ceilings = load(self.ceiling, first + i * WIDTH)
            spaces |= bits_above(ceilings, spread(floor - 1)) << i * WIDTH
        return spaces

    @cfunc
    @inline
    @nogil
    def fit_block(self, first: i32) -> void:
        for i in range(BLOCK // WIDTH):
            lane: i32 = first + i * WIDTH
            letters = load(self.spaces.lane_letters, lane)
            fitting: Vector = spread(0)
            dearest: Vector = spread(0)
            for tile in range(RACK_SIZE):
                fits = nonzero(letters & spread(self.tile_letters[tile]))
                fitting |= fits & spread(1 << tile)
                dearest = larger(dearest, fits & spread(self.tile_value[tile]))
            store(self.fitting, lane, fitting)
            store(self.letter_bonus, lane, load(self.spaces.letter_extra, lane) * dearest)
            cross: Vector = load(self.spaces.cross_base, lane) * POINT
            store(self.cross_score, lane, cross + load(self.spaces.cross_factor, lane) * dearest)

    @cfunc
    @inline
    @nogil
    def find_best_gains(self, size: i32) -> void:
        first = self.rack.first_slot[size]
        face: i32 = 0
        completing: u32 = 0
        for slot in range(first, self.rack.first_slot[size + 1]):
            face = max(face, self.rack.slot_face[slot])
            completing |= self.rack.completions[slot]
        self.best_face[size], self.completing[size] = face, completing
        letters = spread(folded(self.rack.config.alphabet))
        never = spread(NEVER)
        for row in range(TABLED_PREMIUM):
            of_words, of_near_words, of_all = never, never, never
            for i in range(self.rack.vectors(size)):
                slot = first + i * WIDTH
                gain: Vector = load(self.rack.slot_face, slot) * spread(row + 1)
                gain += load(self.rack.slot_worth, slot)
                completions = load(self.rack.completions, slot)
                is_word = nonzero(completions & spread(IS_WORD))
                of_words = larger(of_words, choose(is_word, gain, never))
                of_near_words = larger(
                    of_near_words, choose(nonzero(completions & letters), gain, never)
                )
                of_all = larger(of_all, gain)
            self.best_gain[GAINS_PER_SIZE * size + NO_LETTER + row] = largest(of_words)
            self.best_gain[GAINS_PER_SIZE * size + ONE_LETTER + row] = largest(of_near_words)
            self.best_gain[GAINS_PER_SIZE * size + MORE_LETTERS + row] = largest(of_all)

    @cfunc
    @inline
    @nogil
    def gain_under(self, premium: Vector, row: i32) -> Vector:
        gain = choose(
            above(premium, spread(1)), spread(self.best_gain[row + 1]), spread(self.best_gain[row])
        )
        return choose(above(premium, spread(2)), spread(self.best_gain[row + 2]), gain)

    @cfunc
    @inline
    @nogil
    def best_gains(self, lane: i32, size: i32, premium: Vector, through: Vector) -> Vector:
        end: i32 = lane + size + 1
        letter: Vector = load(self.spaces.letters_before, end) ^ load(
            self.spaces.letters_before, lane
        )
        completes = nonzero(letter & spread(self.completing[size]))
        gain: Vector = choose(
            nonzero(through),
            choose(
                completes,
                self.gain_under(premium, GAINS_PER_SIZE * size + ONE_LETTER),
                spread(NEVER),
            ),
            self.gain_under(premium, GAINS_PER_SIZE * size + NO_LETTER),
        )
        several = above(through, spread(1))
        gain = choose(several, self.gain_under(premium, GAINS_PER_SIZE * size + MORE_LETTERS), gain)
        return gain + larger(premium - TABLED_PREMIUM, spread(0)) * self.best_face[size]

    @cfunc
    @nogil
    def bound_block(self, first: i32, out: i32) -> i32:
        """Write the ceilings of one block, and return the highest."""
        highest: Vector = spread(NEVER)
        self.loose[half_of(out)] = self.loose[half_of(out) + 1] = 0
        filling = spread(-1 if self.rack.config.use_virtual_filling else 0)
        for i in range(BLOCK // WIDTH):
            lane: i32 = first + i * WIDTH
            sizes: Vector = load(self.spaces.sizes, lane)
            premium: Vector = spread(1)
            main: Vector = spread(0) - load(self.spaces.points_before, lane) * POINT
            cross: Vector = spread(0)
            taken: Vector = spread(0)  # tiles that are the only fit for some square
            for size in range(1, RACK_SIZE + 1):
                last: i32 = lane + size - 1
                fitting = load(self.fitting, last)
                only: Vector = fitting & ~nonzero(fitting & (fitting - 1)) & filling
                sizes &= nonzero(fitting) & ~nonzero(taken & only)
                taken |= only
                premium *= load(self.spaces.word_premium, last)
                main += load(self.letter_bonus, last)
                cross += load(self.cross_score, last)
                points: Vector = load(self.spaces.points_before, last + 2) * POINT
                points = premium * (main + points) + cross
                through: Vector = load(self.spaces.begin, last + 2) - load(self.spaces.begin, lane)
                through -= spread(size + 1)
                ceiling: Vector = points + self.best_gains(lane, size, premium, through)
                ceiling = choose(nonzero(sizes & spread(1 << size)), ceiling, spread(NEVER))
                space: i32 = out + (RACK_SIZE - size) * BLOCK + i * WIDTH
                store(self.ceiling, space, ceiling)
                store(self.points, space, points)
                store(self.premium, space, premium)
                loose = above(through, spread(1))
                place: i32 = space & (HALF_BLOCK - 1)
                self.loose[half_of(space)] |= bits_above(through, spread(1)) << place
                highest = larger(highest, choose(loose, highest, ceiling))
        return largest(highest)
