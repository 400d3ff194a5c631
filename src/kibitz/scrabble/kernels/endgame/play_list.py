"""One side's plays in an endgame, found once and then kept up to date.

A new list is the last one, less the plays that need tiles now gone or cover a touched square, plus
those found by filling just the spaces that cover one. Lists lie on a stack, so going back is free.

A rack is a subset of the side's first one. Of equal tiles it always keeps the earliest, as plays
use the earliest, so a play fits if its subset lies within the rack's.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        Masks,
        U8View,
        U64Buffer,
        bit,
        i32,
        i64,
        lowest,
        popcount,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import scrambled
    from kibitz.scrabble.kernels.arrays import SlotInts
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.board.play import (
        BLANK,
        LINE_MASK,
        LINES,
        POINT,
        RACK_SIZE,
        STRIDE,
        line_of,
        start_of,
        transposed,
    )
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.endgame.undo_log import LINE_ROOM, UndoLog
    from kibitz.scrabble.kernels.movegen.ceilings import BLOCK
    from kibitz.scrabble.kernels.movegen.rack import SUBSETS
    from kibitz.scrabble.kernels.movegen.search import EVERY_LENGTH, Search
    from kibitz.words.kernels.index import folded

NO_LIST = declare(ConstI32, -1)  # in `made`, before the first list
EVERY_PLAY = declare(ConstI32, 1 << 30)  # more than any position has
GROUPED_FROM = declare(ConstI32, 1024)  # words of a first list

# A list holds pairs of 64 bits: a play, and its facts.
LISTED_PLAY = declare(ConstI32, 0)
LISTED_FACTS = declare(ConstI32, 1)

# Where each fact begins. The first, from bit 0, is the span: a bit for each square of the word.
FACT_LINE_AT = declare(ConstI32, 24)
FACT_TILES_AT = declare(ConstI32, 32)  # the subset of the rack that it uses
FACT_SCORE_AT = declare(ConstI32, 40)  # highest, so that facts sort by it


@cfunc
@inline
@nogil
def span_in(facts: u64) -> i32:
    return facts & ((1 << FACT_LINE_AT) - 1)


@cfunc
@inline
@nogil
def line_in(facts: u64) -> i32:
    return facts >> FACT_LINE_AT & LINE_MASK


@cfunc
@inline
@nogil
def tiles_in(facts: u64) -> i32:
    return facts >> FACT_TILES_AT & (SUBSETS - 1)


@cfunc
@inline
@nogil
def score_in(facts: u64) -> i32:
    return facts >> FACT_SCORE_AT


@cfunc
@inline
@nogil
def facts_of(span: u64, line: u64, subset: u64, score: u64) -> u64:
    return span | line << FACT_LINE_AT | subset << FACT_TILES_AT | score << FACT_SCORE_AT


@cfunc
@inline
@nogil
def same_space(one: u64, other: u64) -> bint:
    """Whether two plays' facts have the same line and span."""
    return not (one ^ other) & (bit(FACT_TILES_AT) - 1)


@final
@cclass
class PlayList:
    board: Board
    spaces: Spaces
    search: Search
    undo_log: UndoLog

    side: i32  # 0 or 1
    rack: i32
    earliest: Ints  # these four by subset: the same tiles, taking the earliest of equals
    points: Ints
    letters: Masks  # that its tiles can be
    hashes: Masks

    plays: U64Buffer
    start: i32
    end: i32
    made: i32  # the undo log's count when the list was made
    full: bint  # there was no room for some list
    touched: Ints  # by line, since the list before

    grouping: bint  # whether to sort a long first list by subset, which pays in a long search
    grouped: i32  # where the first list ends, if it has been sorted so; or else 0
    group_start: SlotInts  # by subset, and one more

    def __init__(self, spaces: Spaces, undo_log: UndoLog, plays: U64Buffer) -> None:
        zero_fields(self)
        self.board, self.spaces, self.undo_log = spaces.board, spaces, undo_log
        self.search, self.plays = Search(spaces), plays

    @cfunc
    @inline
    @nogil
    def play_at(self, at: i64) -> u64:
        return self.plays[at + LISTED_PLAY]

    @cfunc
    @inline
    @nogil
    def facts_at(self, at: i64) -> u64:
        return self.plays[at + LISTED_FACTS]

    @cfunc
    @inline
    @nogil
    def put(self, at: i64, play: u64, facts: u64) -> void:
        self.plays[at + LISTED_PLAY], self.plays[at + LISTED_FACTS] = play, facts

    @cfunc
    @inline
    @nogil
    def best_out(self) -> i32:
        """Where the best play of the whole rack lies, or -1."""
        best: i32 = -1
        highest: u64 = 0
        for at in range(self.start, self.end, 2):
            facts = self.facts_at(at)
            if tiles_in(facts) == self.rack and facts > highest:
                best, highest = at, facts
        return best

    @cfunc
    @inline
    @nogil
    def find(self, play: u64) -> i32:
        """Where a play lies, or -1."""
        for at in range(self.start, self.end, 2):
            if self.play_at(at) == play:
                return at
        return -1

    @cfunc
    @nogil
    def is_stuck(self) -> bint:
        """Whether some tile is in no play."""
        unplayed: i32 = 0
        for i in range(RACK_SIZE):
            unplayed |= self.earliest[self.rack & 1 << i]
        at: i32 = self.start
        while unplayed and at < self.end:
            unplayed &= ~tiles_in(self.facts_at(at))
            at += 2
        return unplayed != 0

    @cfunc
    @nogil
    def hold(self, tiles: U8View) -> void:
        """Start afresh, with some sorted tiles."""
        self.search.rack.size = len(tiles)
        for i in range(self.search.rack.size):
            self.search.rack.tiles[i] = tiles[i]
        self.begin()

    @cfunc
    @nogil
    def begin(self) -> void:
        """Start afresh, with the tiles of the search's rack."""
        size = self.search.rack.size
        for i in range(size):
            tile = self.search.rack.tiles[i]
            letters: u64 = self.board.config.alphabet if tile == BLANK else bit(tile)
            for subset in range(1 << i):
                larger: i32 = (1 << i) + subset
                self.points[larger] = self.points[subset] + self.board.config.values[tile]
                self.letters[larger] = self.letters[subset] | letters
                self.hashes[larger] = wrap64(self.hashes[subset] + scrambled(tile + 1))
                first: i32 = i
                while (
                    first
                    and self.search.rack.tiles[first - 1] == tile
                    and not self.earliest[subset] >> first - 1 & 1
                ):
                    first -= 1
                self.earliest[larger] = self.earliest[subset] | 1 << first
        self.rack = (1 << size) - 1
        self.start = self.end = 0
        self.made, self.full = NO_LIST, False
        self.search.rack.add_up()
        # The filler then reports a play's subset as the fraction of its equity.
        for subset in range(1 << size):
            self.search.rack.kept[subset] = subset ^ self.rack
        self.search.rack.fill_slots(False)
        self.search.lengths = EVERY_LENGTH
        self.search.with_graph = (
            popcount(self.search.rack.blanks) >= self.board.config.blanks_for_graph
        )
        if self.search.with_graph:
            self.search.graph_filler.take_rack()

    @cfunc
    @nogil
    def refresh(self) -> void:
        if self.made == self.undo_log.made:
            return
        lines: u64 = 0
        # The first play on an empty board takes away all the others.
        afresh: bint = self.made == NO_LIST or (not self.made and self.undo_log.began_empty)
        for line in range(LINE_ROOM):
            self.touched[line] = -1 if afresh else 0
        for made in range(max(self.made, 0) + 1, self.undo_log.made + 1):
            lines |= self.undo_log.lines[made]
            for line in range(LINE_ROOM):
                self.touched[line] |= self.undo_log.touched[made * LINE_ROOM + line]
        self.made = self.undo_log.made
        self.keep_untouched()
        self.find_touched(bit(LINES) - 1 if afresh else lines)
        if afresh and not self.start:
            self.grouped = 0
            if self.grouping and GROUPED_FROM <= self.end <= len(self.plays) // 2:
                self.group()

    @cfunc
    @nogil
    def group(self) -> void:
        """Sort the first list, so that the next can pass over plays whose tiles are gone."""
        end: i32 = self.end
        for subset in range(SUBSETS + 1):
            self.group_start[subset] = 0
        for at in range(0, end, 2):
            self.group_start[tiles_in(self.facts_at(at))] += 2
            self.put(end + at, self.play_at(at), self.facts_at(at))
        for subset in range(SUBSETS):
            self.group_start[subset + 1] += self.group_start[subset]
        for at in range(2 * end - 2, end - 2, -2):
            subset = tiles_in(self.facts_at(at))
            self.group_start[subset] -= 2
            self.put(self.group_start[subset], self.play_at(at), self.facts_at(at))
        self.grouped = end

    @cfunc
    @nogil
    def copy(self) -> void:
        """Put the same list on the stack again, so that it can be sorted."""
        for line in range(LINE_ROOM):
            self.touched[line] = 0
        self.keep_untouched()

    @cfunc
    @inline
    @nogil
    def keep_untouched(self) -> void:
        start: i32 = self.start
        end: i32 = self.end
        self.start = end
        if 2 * end - start + 2 > len(self.plays):
            self.full = True
            return
        if start or not end or end != self.grouped:
            self.keep_between(start, end)
            return
        subset: i32 = 0
        while subset != self.rack:
            subset = (subset - self.rack) & self.rack
            self.keep_between(self.group_start[subset], self.group_start[subset + 1])

    @cfunc
    @inline
    @nogil
    def keep_between(self, start: i32, end: i32) -> void:
        kept: i32 = self.end
        gone: i32 = ~self.rack
        for at in range(start, end, 2):
            facts = self.facts_at(at)
            self.put(kept, self.play_at(at), facts)
            lost: i32 = (tiles_in(facts) & gone) | (span_in(facts) & self.touched[line_in(facts)])
            kept += 2 * (lost == 0)
        self.end = kept

    @cfunc
    @inline
    @nogil
    def find_touched(self, lines: u64) -> void:
        self.search.ranking.start(EVERY_PLAY, True)
        for i in range(RACK_SIZE):
            self.search.ceilings.tile_letters[i] = folded(self.letters[self.rack & 1 << i])
        while lines:
            line = lowest(lines)
            lines &= lines - 1
            live = self.live_squares(line)
            if live:
                self.open_line(line, live)
        self.search.index_filler.flush()
        self.add_found()

    @cfunc
    @inline
    @nogil
    def add_found(self) -> void:
        """Move the plays in the search's ranking to the list."""
        count: i64 = self.search.ranking.count
        self.search.ranking.count = 0
        if self.search.ranking.out_of_memory or self.end + 2 * count > len(self.plays):
            self.full = True
            return
        for rank in range(count):
            play, score = self.search.ranking.play(rank), self.search.ranking.score(rank)
            if self.board.tile_count:
                subset: i32 = self.earliest[self.search.ranking.equity(rank) - score * POINT]
                facts = self.facts(play, subset, score)
            else:  # an opening's equity has more in it
                facts = self.facts_for(play, score)
            self.put(self.end, play, facts)
            self.end += 2 * (tiles_in(facts) & ~self.rack == 0)

    @cfunc
    @inline
    @nogil
    def live_squares(self, line: i32) -> i32:
        """The touched squares that a tile may fit. Every new play puts one on such a square."""
        places: i32 = self.touched[line] & ((1 << self.board.config.length[line]) - 1)
        places &= ~self.board.occupied[line]
        alone: bint = popcount(self.rack) == 1
        live: i32 = 0
        while places:
            place = lowest(places)
            places &= places - 1
            square: i32 = line * STRIDE + place
            letters: u64 = self.letters[self.rack] & self.board.cross_letters[square]
            letters &= self.board.after_run[square] & self.board.before_run[square]
            if alone:
                letters &= self.board.cross_letters[transposed(line, place)]
            live |= (letters != 0) << place
        return live

    @cfunc
    @inline
    @nogil
    def open_line(self, line: i32, live: i32) -> void:
        start: i32 = lowest(live)
        end: i32 = start
        while live >> end:
            end += 1
        start, end = self.board.run_start(line, start), self.board.run_end(line, end)
        for _ in range(popcount(self.rack) - 1):  # as far as the other tiles can reach
            start = self.board.run_start(line, max(start - 1, 0))
            end = self.board.run_end(line, min(end + 1, self.board.config.length[line]))
        self.spaces.lay_out_between(line, start, end)
        first: i32 = line * STRIDE
        self.search.ceilings.fit_block(first)
        if self.board.config.length[line] > BLOCK:
            self.search.ceilings.fit_block(first + BLOCK)
        absent: i32 = (SUBSETS - 1) ^ self.rack
        allowed: i32 = (2 << popcount(self.rack)) - 1
        for lane in range(first, first + self.spaces.lanes[line]):
            sizes: i32 = self.spaces.sizes[lane] & allowed
            touched: i32 = live & -(1 << self.spaces.begin[lane])
            size: i32 = 1
            while sizes >> size and touched and self.search.ceilings.fitting[lane + size - 1]:
                if sizes >> size & 1 and lowest(touched) < self.spaces.place(lane + size):
                    slots = self.search.rack.distinct[size]
                    self.search.open_space(
                        lane, size, slots & ~self.search.rack.holding_any(size, absent)
                    )
                size += 1

    @cfunc
    @inline
    @nogil
    def facts_for(self, play: u64, score: i32) -> u64:
        subset: i32 = ((1 << self.search.rack.size) - 1) ^ self.search.rack.kept_after(play)
        return self.facts(play, subset, score)

    @cfunc
    @inline
    @nogil
    def facts(self, play: u64, subset: i32, score: i32) -> u64:
        line, start = line_of(play), start_of(play)
        free: i32 = ~self.board.occupied[line] & -(1 << start)
        for _ in range(popcount(subset)):
            free &= free - 1
        return facts_of((free & -free) - (1 << start), line, subset, score)
