"""Fill a space from the anagram index, one subset of the rack at a time.

The board's letters and the subset make a key. Blanks add nothing to it: the completions of the
other letters say what a blank could be. The subset has two blanks at most.
"""

from cython import bint, cclass, cfunc, compiled, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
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
    from kibitz.scrabble.kernels.play import AS_BLANK, BLANK, STRIDE, tile_field
    from kibitz.scrabble.kernels.rack import Rack
    from kibitz.scrabble.kernels.scorer import Scorer
    from kibitz.scrabble.kernels.setting import Setting
    from kibitz.scrabble.kernels.spaces import Spaces
    from kibitz.words.kernels.index import Index, entry_size, shape_from, unfolded


@final
@cclass
class IndexFiller:
    setting: Setting
    index: Index
    spaces: Spaces
    rack: Rack
    scorer: Scorer
    subset: i32
    shape: u32  # of the board's letters

    def __init__(self, scorer: Scorer) -> None:
        zero_fields(self)
        self.setting, self.index = scorer.setting, scorer.rack.index
        self.spaces, self.rack, self.scorer = scorer.spaces, scorer.rack, scorer

    @cfunc
    @inline
    @nogil
    def fill(self, slots: u64) -> void:
        """Record every play of the selected space that uses one of these slots."""
        lane, size, length = self.scorer.lane, self.scorer.size, self.scorer.length
        board_key = wrap64(self.spaces.key_before[lane + size + 1] - self.spaces.key_before[lane])
        shape = self.spaces.shape_before[lane + size + 1] ^ self.spaces.shape_before[lane]
        self.shape = shape_from(shape, self.scorer.start)
        while slots:
            self.subset = self.rack.subset_in[self.rack.first_slot[size] + lowest(slots)]
            slots &= slots - 1
            key = wrap64(board_key + self.rack.key[self.subset])
            blanks = popcount(self.subset & self.rack.blanks)
            if blanks == 0:
                self.try_key(key, 0, 0)
            elif blanks == 1:
                self.complete(key, self.setting.alphabet, 0)
            else:
                letters = self.setting.alphabet
                while letters:
                    first = lowest(letters)
                    self.complete(wrap64(key + self.index.keys[first]), letters, first)
                    letters &= letters - 1

    @cfunc
    @inline
    @nogil
    def complete(self, key: u64, letters: u64, other_blank: i32) -> void:
        letters &= unfolded(self.index.completions(key, self.scorer.length - 1))
        while letters:
            blank = lowest(letters)
            letters &= letters - 1
            self.try_key(wrap64(key + self.index.keys[blank]), blank, other_blank)

    @cfunc
    @inline
    @nogil
    def try_key(self, key: u64, blank: i32, other_blank: i32) -> void:
        if self.index.may_hold(key, self.scorer.length, self.shape):
            self.try_words(key, blank, other_blank)

    @cfunc
    @nogil
    def try_words(self, key: u64, blank: i32, other_blank: i32) -> void:
        length = self.scorer.length
        bucket = self.index.bucket(key, length)
        entry: i64 = self.index.directory[bucket]
        end: i64 = self.index.directory[bucket + 1]
        while entry < end:
            if self.index.entries[entry] == key and self.fits(entry):
                self.place(entry, blank, other_blank)
            entry += entry_size(length)

    @cfunc
    @inline
    @nogil
    def fits(self, entry: i64) -> bint:
        first: i32 = self.scorer.line * STRIDE + self.scorer.start
        limited: u64 = self.spaces.limited[self.scorer.line] >> self.scorer.start
        limited &= bit(self.scorer.length) - 1
        fits: u64 = 1
        while limited:
            place = lowest(limited)
            limited &= limited - 1
            fits &= self.spaces.letters[first + place] >> self.index.letter(entry, place)
        return fits != 0

    @cfunc
    @nogil
    def place(self, entry: i64, blank: i32, other_blank: i32) -> void:
        """Record a word once for each choice of squares for its blanks."""
        self.scorer.price()
        play, score = self.scorer.play, self.scorer.fixed
        squares: i32 = 0  # where each blank could lie
        other_squares: i32 = 0
        for i in range(self.scorer.size):
            letter = self.index.letter(entry, self.scorer.offset[i])
            play |= tile_field(letter, i)
            score += self.setting.values[letter] * self.scorer.factor[i]
            squares |= (letter == blank) << i
            other_squares |= (letter == other_blank) << i
        if not blank:
            self.scorer.record(play, score, self.subset)
        while squares:
            i = lowest(squares)
            squares &= squares - 1
            blanked: u64 = play | tile_field(AS_BLANK, i)
            reduced: i32 = score - self.loss(blank, i)
            if not other_blank:
                self.scorer.record(blanked, reduced, self.subset)
            others: i32 = squares if other_blank == blank else other_squares
            while others:
                j = lowest(others)
                others &= others - 1
                self.scorer.record(
                    blanked | tile_field(AS_BLANK, j),
                    reduced - self.loss(other_blank, j),
                    self.subset,
                )

    @cfunc
    @inline
    @nogil
    def loss(self, letter: i32, number: i32) -> i32:
        """The points lost by using a blank for a letter on this free square."""
        return (self.setting.values[letter] - self.setting.values[BLANK]) * self.scorer.factor[
            number
        ]
