"""Racks' best moves, on boards that have many lines in common.

A search leaves an entry in a cache for each line that it looked at. The entry says that for this
rack and a line with this digest, nothing is better than the move that was chosen. So a later search
takes the moves that are still there, and looks in the lines that are new to it. It looks in another
line only if its entry does not rule that out.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I64Buffer,
        Ints,
        Masks,
        bit,
        i32,
        i64,
        lowest,
        prefetch,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import GOLDEN
    from kibitz.scrabble.kernels.board.play import LINES, PLACEMENT, RACK_SIZE, kind_of, line_of
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.ranking import Ranking
    from kibitz.scrabble.kernels.movegen.search import EVERY_LENGTH, Search

CACHE_BITS = declare(ConstI32, 12)  # so many of a key's bits choose its entry

# An entry's row.
CACHED_KEY = declare(ConstI32, 0)  # of the rack and the line
CACHED_MERIT = declare(ConstI32, 1)  # of the move that was chosen, as a `Ranking` has it
CACHED_PLAY = declare(ConstI32, 2)
CACHED_ROW = declare(ConstI32, 3)


@final
@cclass
class LineCache:
    """One thread's searches share one."""

    spaces: Spaces
    lines: u64  # all that the board has
    rows: I64Buffer
    laid_out: Masks  # by line: the digest that its spaces are for

    def __init__(self, spaces: Spaces) -> None:
        zero_fields(self)
        self.spaces = spaces
        self.lines = sum([bit(line) for line in range(LINES) if spaces.config.length[line]])
        self.rows = memoryview(bytearray(8 * CACHED_ROW << CACHE_BITS)).cast("q")

    @cfunc
    @nogil
    def lay_out(self, lines: u64) -> void:
        stale: u64 = 0
        while lines:
            line = lowest(lines)
            lines &= lines - 1
            stale |= bit(line) * (self.laid_out[line] != self.spaces.board.digest[line])
        while stale:
            line = lowest(stale)
            stale &= stale - 1
            self.laid_out[line] = self.spaces.board.digest[line]
            self.spaces.lay_out(line)


@final
@cclass
class CachedSearch:
    cache: LineCache
    search: Search
    ranking: Ranking
    leaves: LeaveTable

    rack_key: u64
    bag: i32  # for which the next two hold; any that allows every exchange is the same
    idle_merit: i64  # of the best exchange, or the pass
    idle_play: u64
    key: Masks  # these two by line
    row: Ints

    def __init__(self, cache: LineCache, leaves: LeaveTable) -> None:
        zero_fields(self)
        self.cache, self.search, self.leaves = cache, Search(cache.spaces), leaves
        self.ranking = self.search.ranking
        self.search.lengths = EVERY_LENGTH

    @cfunc
    @nogil
    def hold(self, tiles: Ints, first: i32, size: i32, bag: i32, other_rack: i32) -> void:
        """Begin a search of the board as it is. Two racks are the same if their tiles are, and
        are valued in the same way."""
        valuation: i32 = 0 if bag else other_rack + 1
        key: u64 = wrap64(GOLDEN * (size + (RACK_SIZE + 1) * valuation))
        for i in range(size):
            key = wrap64(key + self.search.rack.index.keys[tiles[first + i]])
        self.find_rows(key)
        self.ranking.start(1, True)
        if key != self.rack_key:
            self.rack_key = key
            self.search.rack.take(tiles, first, size)
            self.search.prepare(self.leaves, bag, other_rack)
            self.bag = -1
        bag = min(bag, max(self.search.config.exchange_limit, RACK_SIZE))
        if bag == self.bag:
            self.ranking.add(self.idle_merit, self.idle_play)
            return
        self.search.offer_turns_without_tiles(bag)
        self.bag, self.idle_merit, self.idle_play = bag, self.ranking.merit(0), self.ranking.play(0)

    @cfunc
    @inline
    @nogil
    def find_rows(self, rack_key: u64) -> void:
        """They are asked for now, and arrive while the rack is prepared."""
        lines = self.cache.lines
        while lines:
            line: i64 = lowest(lines)
            lines &= lines - 1
            key = wrap64(rack_key + self.search.spaces.board.digest[line])
            row: i64 = CACHED_ROW * (key >> (64 - CACHE_BITS))
            self.key[line], self.row[line] = key >> 1, row
            prefetch(self.cache.rows[row])

    @cfunc
    @nogil
    def find_best(self) -> void:
        """Leave the best move in `ranking`."""
        known = self.recall()
        new: u64 = self.cache.lines ^ known
        self.search_lines(new)
        doubtful: u64 = 0
        while known:
            line = lowest(known)
            known &= known - 1
            doubtful |= bit(line) * self.beats_the_best(line)
        self.search_lines(doubtful)
        self.remember(new | doubtful)

    @cfunc
    @inline
    @nogil
    def recall(self) -> u64:
        """Offer the moves that are still there, and return the lines that have entries."""
        known: u64 = 0
        there: u64 = 0
        lines = self.cache.lines
        while lines:
            line = lowest(lines)
            lines &= lines - 1
            row: i64 = self.row[line]
            play: u64 = self.cache.rows[row + CACHED_PLAY]
            known |= bit(line) * (self.cache.rows[row + CACHED_KEY] == self.key[line])
            there |= bit(line) * ((line_of(play) == line) & (kind_of(play) == PLACEMENT))
        there &= known
        while there:
            line = lowest(there)
            there &= there - 1
            if self.beats_the_best(line):
                row = self.row[line]
                self.ranking.add(
                    self.cache.rows[row + CACHED_MERIT], self.cache.rows[row + CACHED_PLAY]
                )
        return known

    @cfunc
    @inline
    @nogil
    def remember(self, lines: u64) -> void:
        merit, play = self.ranking.merit(0), self.ranking.play(0)
        while lines:
            row = self.row[lowest(lines)]
            self.cache.rows[row + CACHED_KEY] = self.key[lowest(lines)]
            self.cache.rows[row + CACHED_MERIT], self.cache.rows[row + CACHED_PLAY] = merit, play
            lines &= lines - 1

    @cfunc
    @inline
    @nogil
    def beats_the_best(self, line: i32) -> bint:
        merit: i64 = self.cache.rows[self.row[line] + CACHED_MERIT]
        play: u64 = self.cache.rows[self.row[line] + CACHED_PLAY]
        merit += play > self.ranking.play(0)
        return merit > self.ranking.merit(0)

    @cfunc
    @inline
    @nogil
    def search_lines(self, lines: u64) -> void:
        if lines:
            self.cache.lay_out(lines)
            self.search.scan(lines)
