"""Find a rack's best moves, or all of them, in a board's play spaces.

1. Value the rack's subsets.
2. Offer the pass and the exchanges. The best of them is the first floor.
3. Put a ceiling on every space. Take the spaces with tight ceilings first, block by block from
   the highest down, as they raise the floor soonest; then take those with loose ones.
4. In each space that reaches the floor, drop the subsets that cannot fill it or are worth too
   little.
5. Hand what is left to a filler. Each play that it finds may raise the floor.

When every play is wanted or counted, there is no floor and step 3 takes every space.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        bit,
        i32,
        i64,
        lowest,
        popcount,
        u32,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.core.kernels.shorts import SHORTS, Shorts, short_load, short_store
    from kibitz.core.kernels.vector import list_bits
    from kibitz.scrabble.kernels.arrays import SlotInts, SlotShorts, SpaceInts, SpaceShorts
    from kibitz.scrabble.kernels.board.config import GameConfig
    from kibitz.scrabble.kernels.board.play import (
        AS_BLANK,
        EXCHANGE,
        LINES,
        PASS,
        POINT,
        RACK_SIZE,
        empty_play,
        tile_field,
    )
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.movegen.ceilings import (
        BLOCK,
        HALF_BLOCK,
        Ceilings,
        at_or_above,
        size_of_space,
    )
    from kibitz.scrabble.kernels.movegen.graph_filler import GraphFiller
    from kibitz.scrabble.kernels.movegen.index_filler import (
        BATCH,
        LONG_BATCH,
        SHORT_BATCH,
        IndexFiller,
    )
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.rack import SUBSETS, Rack, roughly
    from kibitz.scrabble.kernels.movegen.ranking import Ranking
    from kibitz.scrabble.kernels.movegen.scorer import Scorer
    from kibitz.words.kernels.index import IS_WORD

PASS_EQUITY = declare(ConstI32, -1000)  # while there are tiles to draw, a last resort

# Values for `Search.lengths`.
EVERY_LENGTH = declare(ConstI32, -1)
WITHOUT_TILES = declare(ConstI32, 1)  # the bit for exchanges and the pass


@final
@cclass
class Search:
    config: GameConfig
    spaces: Spaces
    rack: Rack
    ceilings: Ceilings
    ranking: Ranking
    scorer: Scorer
    index_filler: IndexFiller
    graph_filler: GraphFiller

    counting: bint
    with_graph: bint
    lengths: i32  # a bit for each word length to find
    listed: SpaceInts  # the spaces to open
    loose: SlotInts  # those with several board letters, when every space is opened

    # By square of a space: a place in `rack.holding`.
    row_of_size: SlotShorts  # for each size, where its row starts; past the space, where it ends
    fitting: SlotShorts  # for the tiles that fit

    def __init__(self, spaces: Spaces) -> None:
        zero_fields(self)
        self.config, self.spaces = spaces.config, spaces
        self.rack = Rack(spaces.config, spaces.index)
        self.ceilings = Ceilings(spaces, self.rack)
        self.ranking = Ranking()
        self.scorer = Scorer(spaces, self.rack, self.ranking)
        self.index_filler = IndexFiller(self.scorer, self.ceilings)
        self.graph_filler = GraphFiller(self.scorer)
        for size in range(1, RACK_SIZE + 1):
            for square in range(RACK_SIZE):
                any_tile: i32 = SUBSETS - 1 if square >= size else 0
                self.row_of_size[BLOCK * size + square] = size * SUBSETS + any_tile

    @cfunc
    @nogil
    def find_best(self, leaves: LeaveTable, bag: i32, other_rack: i32) -> void:
        """The one best move for the tiles in `rack`."""
        self.find_first(leaves, bag, other_rack, True)

    @cfunc
    @nogil
    def find_first(self, leaves: LeaveTable, bag: i32, other_rack: i32, by_equity: bint) -> void:
        self.ranking.start(1, by_equity)
        self.counting, self.lengths = False, EVERY_LENGTH
        self.run(leaves, bag, other_rack)

    @cfunc
    @nogil
    def absorb(self, other: Ranking, placements: i64) -> void:
        """Add what another thread found for the same rack."""
        self.scorer.placements += placements
        self.ranking.out_of_memory |= other.out_of_memory
        for rank in range(other.count):
            self.ranking.add(other.merit(rank), other.play(rank))

    @cfunc
    @nogil
    def run(self, leaves: LeaveTable, bag: i32, other_rack: i32) -> void:
        self.prepare(leaves, bag, other_rack)
        if self.lengths & WITHOUT_TILES:
            self.offer_turns_without_tiles(bag)
        self.scorer.placements = 0
        self.scan(bit(LINES) - 1)

    @cfunc
    @nogil
    def prepare(self, leaves: LeaveTable, bag: i32, other_rack: i32) -> void:
        """All that depends on the rack and not on the board."""
        self.rack.add_up()
        self.rack.ask_ahead()
        if bag:
            self.rack.value_by(leaves)
        else:
            self.rack.value_for_the_end(other_rack)
        self.rack.fill_slots(self.ranking.by_equity)
        self.with_graph = popcount(self.rack.blanks) >= self.config.blanks_for_graph
        if self.with_graph:
            self.graph_filler.take_rack()
        self.ceilings.take_rack()
        self.ceilings.find_gains()

    @cfunc
    @nogil
    def scan(self, lines: u64) -> void:
        """Offer the plays in some lines."""
        self.ceilings.fit_lines(lines)
        if self.config.use_ceilings and not self.counting:
            self.open_from_the_top()
        else:
            self.open_everything()
        self.index_filler.flush()
        self.index_filler.batch = BATCH

    @cfunc
    @nogil
    def offer_turns_without_tiles(self, bag: i32) -> void:
        stuck: bint = not bag and self.rack.size != 0
        equity: i32 = self.rack.leave_value(0) if stuck else PASS_EQUITY * POINT
        self.ranking.offer(empty_play(PASS, 0, 0), 0, equity)
        if bag < self.config.exchange_limit:
            return
        most: i32 = min(bag, self.rack.size)
        least = roughly(self.ranking.floor)
        if self.ranking.wanted == 1:  # seven tiles set no floor, as their worth holds the bonus
            least = max(least, self.rack.best_worth(min(most, RACK_SIZE - 1)))
        for size in range(most, 0, -1):
            slots = self.rack.gaining(size, 0, least)
            while slots:
                subset = self.rack.subset_in[self.rack.first_slot[size] + lowest(slots)]
                slots &= slots - 1
                self.ranking.offer(self.exchange_of(subset), 0, self.rack.leave_value(subset))

    @cfunc
    @inline
    @nogil
    def exchange_of(self, subset: i32) -> u64:
        play = empty_play(EXCHANGE, 0, 0)
        for number in range(popcount(subset)):
            play |= tile_field(self.rack.tiles[lowest(subset)] or AS_BLANK, number)
            subset &= subset - 1
        return play

    @cfunc
    @nogil
    def open_everything(self) -> void:
        """Spaces of one size and kind come together, so that branches are easier to predict."""
        self.index_filler.batch = LONG_BATCH
        for size in range(1, self.rack.size + 1):
            tight: i32 = 0
            loose: i32 = 0
            for block in range(self.ceilings.blocks):
                first: i32 = self.ceilings.first_lane[block]
                lanes = self.ceilings.starting(first, size)
                several = self.ceilings.crowded(first, size)
                tight = list_bits(self.listed, tight, lanes & ~several, first)
                loose = list_bits(self.loose, loose, lanes & several, first)
            for i in range(tight):
                lane: i64 = self.listed[i]
                slots = self.rack.completed_by(size, self.letter_in(lane, size))
                if slots:
                    self.fill_space(lane, size, slots)
            for i in range(loose):
                self.fill_space(self.loose[i], size, self.rack.distinct[size])

    @cfunc
    @nogil
    def open_from_the_top(self) -> void:
        self.ceilings.work_out()
        self.index_filler.batch = SHORT_BATCH
        block = self.ceilings.take_highest(self.ranking.floor)
        while block >= 0:
            self.open_tight(block)
            block = self.ceilings.take_highest(self.ranking.floor)
        self.index_filler.flush()
        self.index_filler.batch = LONG_BATCH
        self.open_loose(0, self.ceilings.blocks)

    @cfunc
    @nogil
    def open_tight(self, block: i32) -> void:
        """The spaces of a block that have tight ceilings, and reach the floor."""
        floor: i32 = self.ranking.floor
        least = roughly(floor)
        for i in range(self.list_reaching(self.ceilings.tight, block, block + 1, least)):
            space: u32 = self.listed[i]
            if floor != self.ranking.floor:
                floor, least = self.ranking.floor, roughly(self.ranking.floor)
            lane, size = self.ceilings.lane_of(space), size_of_space(space)
            needed: i32 = least - self.ceilings.points[space]
            letter = self.letter_in(lane, size)
            slots = self.rack.gaining_with(size, self.ceilings.premium[space], needed, letter)
            if slots:
                self.fill_space(lane, size, slots)

    @cfunc
    @nogil
    def open_loose(self, first_block: i32, end: i32) -> void:
        least = roughly(self.ranking.floor)
        for i in range(self.list_reaching(self.ceilings.loose, first_block, end, least)):
            space: u32 = self.listed[i]
            size = size_of_space(space)
            needed: i32 = least - self.ceilings.points[space]
            slots = self.rack.gaining(size, self.ceilings.premium[space], needed)
            self.fill_space(self.ceilings.lane_of(space), size, slots)

    @cfunc
    @inline
    @nogil
    def list_reaching(self, ceilings: SpaceShorts, first: i64, end: i64, least: i32) -> i64:
        """List the spaces of some blocks whose ceilings are high enough, and count them."""
        count: i32 = 0
        for half in range(2 * first, 2 * end):
            reaching = at_or_above(ceilings, HALF_BLOCK * half, least)
            count = list_bits(self.listed, count, reaching, HALF_BLOCK * half)
        return count

    @cfunc
    @inline
    @nogil
    def open_space(self, lane: i64, size: i64, slots: u64) -> void:
        """With one board letter or none, the rack already knows which subsets make words."""
        if self.spaces.length_of(lane, size) <= size + 1:
            slots &= self.rack.completed_by(size, self.letter_in(lane, size))
        if slots:
            self.fill_space(lane, size, slots)

    @cfunc
    @inline
    @nogil
    def letter_in(self, lane: i64, size: i64) -> u32:
        """The completion that a space needs, if it holds one board letter or none."""
        letter: u32 = self.spaces.letters_before[lane + size + 1] ^ self.spaces.letters_before[lane]
        return letter | IS_WORD * (letter == 0)

    @cfunc
    @inline
    @nogil
    def fill_space(self, lane: i64, size: i64, slots: u64) -> void:
        if not self.lengths >> self.spaces.length_of(lane, size) & 1:
            return
        if self.config.use_virtual_filling:
            slots &= self.fitting_slots(lane, size)
        if not self.with_graph:
            self.index_filler.fill(lane, size, slots)
        elif slots:
            self.scorer.select(lane, size)
            self.graph_filler.fill()

    @cfunc
    @inline
    @nogil
    def fitting_slots(self, lane: i64, size: i64) -> u64:
        """Virtual filling: the subsets that hold, for each square, a tile that fits it."""
        for i in range((RACK_SIZE + SHORTS - 1) // SHORTS):
            tiles: Shorts = short_load(self.ceilings.fitting, lane + i * SHORTS)
            tiles |= short_load(self.row_of_size, BLOCK * size + i * SHORTS)
            short_store(self.fitting, i * SHORTS, tiles)
        slots = wrap64(-1)
        for i in range(RACK_SIZE):
            slots &= self.rack.holding[self.fitting[i]]
        return slots
