"""How likely the opponent is to have a word for the spaces where one would score well.

A space's rate is the number of words that a rack can be expected to have for it, if each letter on
the board and each cross-check changes the odds by itself. A line's rates are added up, for several
scores to beat, and become a chance.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import F32Buffer
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        f64,
        i32,
        lowest,
        u64,
        whole,
        zero_fields,
    )
    from kibitz.scrabble.kernels.arrays import Reals
    from kibitz.scrabble.kernels.board.play import RACK_SIZE, STRIDE
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.evaluation.letter_odds import LONGEST_TABLED, LetterOdds, odds_row
    from kibitz.scrabble.kernels.evaluation.openness import SIZE_STRIDE, Openness
    from kibitz.scrabble.kernels.evaluation.prospects import Prospects

BARS = declare(ConstI32, 14)  # scores to beat: six for other plays, and four for each bingo
RATE_UNIT = declare(ConstI32, 65536)  # rates are whole numbers, which add up alike in any order


@final
@cclass
class HotSpots:
    spaces: Spaces
    openness: Openness
    prospects: Prospects
    odds: LetterOdds
    orders: Reals  # by size: in how many orders so many tiles can come off a rack
    bars: Reals
    rates: Ints  # by bar, in one line

    def __init__(self, openness: Openness, prospects: Prospects, odds: LetterOdds) -> None:
        zero_fields(self)
        self.spaces, self.openness, self.prospects = openness.spaces, openness, prospects
        self.odds, self.orders[0], openness.lists_spots = odds, 1, True
        for size in range(RACK_SIZE):
            self.orders[size + 1] = self.orders[size] * (RACK_SIZE - size)
        for bar, points in enumerate((16, 21, 26, 32, 40, 50, -10, 16, 26, 40, -10, 16, 26, 55)):
            self.bars[bar] = points

    @cfunc
    @nogil
    def survey(self, out: F32Buffer, at: i32) -> void:
        """After the openness's own. For each bar, write the lines' chances added up."""
        for bar in range(BARS):
            out[at + bar] = 0
        line: i32 = 0
        for number in range(self.openness.spot_count):
            spot: i32 = self.openness.spots[number]
            lane: i32 = spot % SIZE_STRIDE
            if lane // STRIDE != line:
                self.end_line(out, at)
                line = lane // STRIDE
            self.add_space(lane, spot // SIZE_STRIDE, self.openness.scores[spot])
        self.end_line(out, at)

    @cfunc
    @inline
    @nogil
    def end_line(self, out: F32Buffer, at: i32) -> void:
        for bar in range(BARS):
            rate: f64 = self.rates[bar]
            out[at + bar] += rate / (RATE_UNIT + rate)
            self.rates[bar] = 0

    @cfunc
    @inline
    @nogil
    def add_space(self, lane: i32, size: i32, score: f64) -> void:
        length = self.spaces.length_of(lane, size)
        if length > LONGEST_TABLED:
            return
        rate: f64 = (
            self.rate_of(lane // STRIDE, self.spaces.begin[lane], length) * self.orders[size]
        )
        # A short word that is sure to be there counts once.
        rate = RATE_UNIT * rate / (1 + rate)
        first: i32 = 0 if size < RACK_SIZE else 6 if length == size else 10
        for bar in range(first, 6 if size < RACK_SIZE else first + 4):
            self.rates[bar] += whole(rate * min(max(0.1 * (score - self.bars[bar]), 0.0), 1.0))

    @cfunc
    @inline
    @nogil
    def rate_of(self, line: i32, start: i32, length: i32) -> f64:
        """For one order of the tiles. Letters side by side say too little by themselves."""
        squares: i32 = (1 << length) - 1
        filled: i32 = self.spaces.board.occupied[line] >> start & squares
        if filled & filled >> 1:
            return 0
        rate: f64 = self.odds.table[odds_row(length, length)]
        limited: i32 = self.spaces.crossed(line) >> start & squares | filled
        while limited:
            place = lowest(limited)
            limited &= limited - 1
            letters: u64 = self.spaces.board.cross_letters[line * STRIDE + start + place]
            row: i32 = odds_row(length, place)
            if filled >> place & 1:
                rate *= self.odds.table[row + lowest(letters)]
                continue
            fit: f64 = 0
            while letters:
                fit += (
                    self.odds.table[row + lowest(letters)] * self.prospects.share[lowest(letters)]
                )
                letters &= letters - 1
            rate *= fit
        return rate
