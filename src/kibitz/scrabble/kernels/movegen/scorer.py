"""The space that is being filled: where it lies, and what a tile earns on each free square."""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstU64,
        Ints,
        bit,
        i32,
        i64,
        lowest,
        u32,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.board.config import GameConfig
    from kibitz.scrabble.kernels.board.play import (
        AS_BLANK,
        BLANK,
        PLACEMENT,
        POINT,
        RACK_SIZE,
        STRIDE,
        TILE_BITS,
        empty_play,
        tile_of,
    )
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.movegen.rack import Rack
    from kibitz.scrabble.kernels.movegen.ranking import Ranking
    from kibitz.words.kernels.index import Index

EVERY_TILE = declare(ConstU64, 0x408_1020_4081)  # a 1 in each of a move's seven tiles


@cfunc
@inline
@nogil
def blank_marks(tiles: u64, letter: u64) -> u64:
    """The bit that makes a blank, for each of some tiles that is this letter. In any other tile,
    the sum carries into that bit."""
    return ~((tiles ^ letter * EVERY_TILE) + (AS_BLANK - 1) * EVERY_TILE) & AS_BLANK * EVERY_TILE


@final
@cclass
class Scorer:
    config: GameConfig
    index: Index
    spaces: Spaces
    rack: Rack
    ranking: Ranking
    placements: i64  # how many have been recorded

    lane: i32
    size: i32
    line: i32
    start: i32
    length: i32

    priced: bint  # most spaces hold no word, so the rest is worked out when one is found
    play: u64  # with no tiles yet
    fixed: i32  # the score of the board's tiles, and any bonus
    offset: Ints  # by free square: its place in the word
    factor: Ints  # by free square: how many times a tile's value counts

    def __init__(self, spaces: Spaces, rack: Rack, ranking: Ranking) -> None:
        zero_fields(self)
        self.config, self.spaces, self.rack, self.ranking = rack.config, spaces, rack, ranking
        self.index = rack.index

    @cfunc
    @inline
    @nogil
    def select(self, lane: i32, size: i32) -> void:
        self.lane, self.size, self.line = lane, size, lane // STRIDE
        self.start = self.spaces.begin[lane]
        self.length = self.spaces.length_of(lane, size)
        self.priced = False

    @cfunc
    @nogil
    def price(self) -> void:
        if self.priced:
            return
        self.priced = True
        self.play = empty_play(PLACEMENT, self.line, self.start)
        end: i32 = self.lane + self.size
        premium: i32 = 1
        for lane in range(self.lane, end):
            premium *= self.spaces.word_premium[lane]
        points: i32 = self.spaces.points_before[end + 1] - self.spaces.points_before[self.lane]
        self.fixed = premium * points + (self.config.bingo_bonus if self.size == RACK_SIZE else 0)
        for i in range(self.size):
            lane = self.lane + i
            self.fixed += self.spaces.word_premium[lane] * self.spaces.cross_points[lane]
            self.offset[i] = self.spaces.place(lane) - self.start
            self.factor[i] = (
                premium * (1 + self.spaces.letter_extra[lane]) + self.spaces.cross_factor[lane]
            )

    @cfunc
    @nogil
    def fits(self, entry: i64) -> bint:
        first: i32 = self.line * STRIDE + self.start
        fits: u64 = 1
        for place in range(self.length):
            fits &= self.spaces.letters[first + place] >> self.index.letter(entry, place)
        return fits != 0

    @cfunc
    @inline
    @nogil
    def record_word(self, entry: i64, subset: i32, blank: i32, other_blank: i32) -> void:
        """Record an entry of the index once for each choice of squares for its blanks."""
        self.price()
        tiles: u64 = 0
        score = self.fixed
        i: i64 = self.size
        while i:
            i -= 1
            letter: u64 = self.index.letter(entry, self.offset[i])
            tiles = tiles << TILE_BITS | letter
            score += self.config.values[letter] * self.factor[i]
        if blank:
            self.record_with_blanks(tiles, score, subset, blank, other_blank)
        else:
            self.record(self.play | tiles, score, subset)

    @cfunc
    @inline
    @nogil
    def record_with_blanks(
        self, tiles: u64, score: i32, subset: i32, blank: i32, other_blank: i32
    ) -> void:
        marks = blank_marks(tiles, blank)
        while marks:
            blanked: u64 = self.play | tiles | bit(lowest(marks))
            reduced: i32 = score - self.loss(blank, marks)
            marks &= marks - 1
            if not other_blank:
                self.record(blanked, reduced, subset)
                continue
            others: u64 = marks if other_blank == blank else blank_marks(tiles, other_blank)
            while others:
                twice: u64 = blanked | bit(lowest(others))
                self.record(twice, reduced - self.loss(other_blank, others), subset)
                others &= others - 1

    @cfunc
    @inline
    @nogil
    def loss(self, letter: i32, marks: u64) -> i32:
        """The points lost by using a blank for a letter, at the first of some marks."""
        number: u32 = lowest(marks)
        factor = self.factor[number // TILE_BITS]
        return (self.config.values[letter] - self.config.values[BLANK]) * factor

    @cfunc
    @inline
    @nogil
    def record(self, play: u64, score: i32, subset: i32) -> void:
        equity: i32 = score * POINT + self.rack.leave_value(subset)
        if not self.spaces.board.tile_count:
            equity -= self.exposure(play)
        self.placements += 1
        self.ranking.offer(play, score, equity)

    @cfunc
    @nogil
    def exposure(self, play: u64) -> i32:
        """What an opening play loses by leaving vowels beside premium squares."""
        loss: i32 = 0
        for i in range(self.size):
            if self.config.vowels >> (tile_of(play, i) & ~AS_BLANK) & 1:
                loss += self.config.exposure[self.line * STRIDE + self.start + i]
        return loss
