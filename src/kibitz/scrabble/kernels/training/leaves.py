"""Learn leave values from self-play.

A leave is worth the mean advantage of the racks that can be drawn to it. On each board of a
game, `RackSampler` deals several racks, and measures each one's best equity against the mean of
the others, which takes the board's own richness out of the noise. `Tally` credits a rack's
advantage to each of its subsets. Counting equal subsets separately weighs a rack by the chance
of drawing to it.

The other racks were dealt from tiles that included the leave's, but a player who gives up a tile
cannot draw it back. So the leave is also credited with its tiles' share of that mean. Without
this, every value comes out a sixth too small.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        F64Buffer,
        I32Buffer,
        I64Buffer,
        Ints,
        f64,
        i32,
        i64,
        popcount,
        u64,
        whole,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import Stream
    from kibitz.scrabble.kernels.board.play import POINT, RACK_SIZE, tile_field, tile_of
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.rollouts.self_play import SEAT, SelfPlay

RACKS_PER_BOARD = declare(ConstI32, 16)  # that are dealt and compared
SAMPLED_TURNS = declare(ConstI32, 200)  # of one game, at most
PRIOR_WEIGHT = declare(ConstI32, 100)  # in racks: the variance of one over that of the prior
LARGEST_VALUE = declare(ConstI32, 10_000)  # points
VALUE_STEP = declare(ConstI32, 10)  # finer values would be noise, and would not compress

# A sample's row.
SAMPLE_RACK = declare(ConstI32, 0)  # its tiles, packed as a move's are
SAMPLE_ADVANTAGE = declare(ConstI32, 1)  # in thousandths of a point
SAMPLE_ROW = declare(ConstI32, 2)

# The row of a leave's totals.
TOTAL_WEIGHT = declare(ConstI32, 0)  # of its racks
TOTAL_ADVANTAGE = declare(ConstI32, 1)
TOTAL_ROW = declare(ConstI32, 2)


@final
@cclass
class RackSampler(SelfPlay):
    stream: Stream
    samples: I64Buffer
    used: i64
    dealt: Ints
    places: Ints

    def sample(self, start: u64, stop: u64, stream: Stream) -> memoryview:
        """Play these games, and return their samples."""
        room: i64 = (stop - start) * SAMPLED_TURNS * RACKS_PER_BOARD * SAMPLE_ROW
        samples = memoryview(bytearray(8 * room)).cast("q")
        self.stream, self.samples, self.used = stream, samples, 0
        with nogil:
            for game in range(start, stop):
                self.stream.start(game)
                self.play_game(game)
        return samples[: self.used]

    @cfunc
    @nogil
    def before_turn(self) -> void:
        first, end = self.used, self.used + SAMPLE_ROW * RACKS_PER_BOARD
        if not self.bag.size or self.turns >= SAMPLED_TURNS:
            return
        total: i64 = 0
        for rack in range(RACKS_PER_BOARD):
            at = first + rack * SAMPLE_ROW
            self.samples[at + SAMPLE_RACK] = self.deal()
            self.search.find_best(self.first_leaves, self.bag.size, 0)
            # A forced pass has a nominal equity, which says nothing of the rack.
            stuck: bint = self.search.ranking.play(0) == 0
            self.samples[at + SAMPLE_ADVANTAGE] = 0 if stuck else self.search.ranking.equity(0)
            total += self.samples[at + SAMPLE_ADVANTAGE]
        for rack in range(RACKS_PER_BOARD):
            at = first + rack * SAMPLE_ROW
            others: f64 = total - self.samples[at + SAMPLE_ADVANTAGE]
            self.samples[at + SAMPLE_ADVANTAGE] -= whole(others / (RACKS_PER_BOARD - 1))
        self.used = end

    @cfunc
    @nogil
    def deal(self) -> u64:
        """Give the search a rack from all the tiles that are off the board, and return it."""
        number: i32 = 0
        while number < RACK_SIZE:
            place: i32 = self.stream.below(2 * RACK_SIZE + self.bag.size)
            repeats: i32 = 0
            for i in range(number):
                repeats += self.places[i] == place
            self.places[number] = place
            if place < 2 * RACK_SIZE:
                self.dealt[number] = self.racks[place // RACK_SIZE * SEAT + place % RACK_SIZE]
            else:
                self.dealt[number] = self.bag.items[place - 2 * RACK_SIZE]
            number += not repeats
        self.search.rack.take(self.dealt, 0, RACK_SIZE)
        rack: u64 = 0
        for i in range(RACK_SIZE):
            rack |= tile_field(self.search.rack.tiles[i], i)
        return rack


@final
@cclass
class Tally:
    table: LeaveTable  # for its ranks
    totals: F64Buffer  # a row for each rank
    kinds: i32
    values: I32Buffer
    tiles: Ints
    ranks: Ints
    sums: Ints

    def __init__(self, table: LeaveTable, totals: F64Buffer, kinds: i32) -> None:
        zero_fields(self)
        self.table, self.totals, self.kinds = table, totals, kinds

    def add(self, samples: I64Buffer, playing: LeaveTable, pool: f64) -> None:
        """`playing` are the values that the samples used; `pool` is their usual number of tiles."""
        with nogil:
            for sample in range(len(samples) // SAMPLE_ROW):
                self.sums[0] = 0
                for i in range(RACK_SIZE):
                    self.tiles[i] = tile_of(samples[SAMPLE_ROW * sample + SAMPLE_RACK], i)
                    alone = playing.single(self.tiles[i])
                    for subset in range(1 << i):
                        self.sums[(1 << i) + subset] = self.sums[subset] + alone
                self.table.rank_subsets(self.tiles, RACK_SIZE, self.ranks)
                advantage = samples[SAMPLE_ROW * sample + SAMPLE_ADVANTAGE]
                for subset in range(1 << RACK_SIZE):
                    if popcount(subset) <= self.table.depth:
                        share: f64 = self.sums[subset] * (RACK_SIZE / pool)
                        row: i64 = TOTAL_ROW * self.ranks[subset]
                        self.totals[row + TOTAL_WEIGHT] += 1
                        self.totals[row + TOTAL_ADVANTAGE] += advantage + share

    def fade(self, factor: f64) -> None:
        """Make the racks so far count for less: they were played with worse leaves."""
        with nogil:
            for i in range(len(self.totals)):
                self.totals[i] *= factor

    def estimate(self, values: I32Buffer, size: i32) -> None:
        """Write the values of the leaves of one size. The smaller ones must be there."""
        self.values = values
        with nogil:
            self.estimate_from(0, size, 0)

    @cfunc
    @nogil
    def estimate_from(self, number: i32, size: i32, least: i32) -> void:
        """Complete `tiles[:number]` in every way. A leave that the set lacks gets its prior."""
        if number == size:
            self.estimate_leave(size)
            return
        for tile in range(least, self.kinds):
            self.tiles[number] = tile
            self.estimate_from(number + 1, size, tile)

    @cfunc
    @nogil
    def estimate_leave(self, size: i32) -> void:
        """Shrink the mean advantage toward what the leave's own subsets predict."""
        self.table.rank_subsets(self.tiles, size, self.ranks)
        whole_leave: i32 = (1 << size) - 1
        for missing in range(size + 1):
            self.sums[missing] = 0
        for subset in range(whole_leave):
            self.sums[size - popcount(subset)] += self.values[self.ranks[subset]]
        # Carry on the means of the subsets that lack three, two and one tiles, by a parabola.
        # That is exact when value comes only from single tiles and pairs.
        prior: f64 = self.sums[1]
        if size >= 3:
            ways: f64 = size
            prior = 3 * self.sums[1] / ways
            ways = ways * (size - 1) / 2
            prior -= 3 * self.sums[2] / ways
            prior += self.sums[3] / (ways * (size - 2) / 3)
        rank = self.ranks[whole_leave]
        value: f64 = self.totals[TOTAL_ROW * rank + TOTAL_ADVANTAGE] + PRIOR_WEIGHT * prior
        value /= self.totals[TOTAL_ROW * rank + TOTAL_WEIGHT] + PRIOR_WEIGHT
        value = min(max(value, -LARGEST_VALUE * POINT), LARGEST_VALUE * POINT)
        self.values[rank] = whole(value / VALUE_STEP + (0.5 if value > 0 else -0.5)) * VALUE_STEP
