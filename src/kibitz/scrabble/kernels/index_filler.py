"""Fill a space from the anagram index, one subset of the rack at a time.

The board's letters and the subset make a key. Blanks add nothing to it: the completions of the
other letters say what a blank could be. A subset has two blanks at most.

Each step reads a table at random, and would wait for memory. So keys queue up, and pass through
the steps together, each step asking ahead for what the next one reads:

    keys short of a letter -> completions -> whole keys -> shapes -> directory -> words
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
        prefetch,
        u32,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.arrays import SlotBits, SlotInts, SlotMasks
    from kibitz.scrabble.kernels.play import AS_BLANK, BLANK, STRIDE, tile_field
    from kibitz.scrabble.kernels.rack import Rack
    from kibitz.scrabble.kernels.scorer import Scorer
    from kibitz.scrabble.kernels.setting import Setting
    from kibitz.scrabble.kernels.spaces import Spaces
    from kibitz.words.kernels.index import Index, entry_size, shape_from, unfolded

BATCH = declare(ConstI32, 48)  # longer queues hide more waiting, but raise the floor later
QUEUE_ROOM = declare(ConstI32, 512)

# What a queued key stands for: lane, size, subset, and the letters of the blanks.
SIZE_AT = declare(ConstI32, 11)
SUBSET_AT = declare(ConstI32, 16)
BLANK_AT = declare(ConstI32, 24)
OTHER_BLANK_AT = declare(ConstI32, 32)


@final
@cclass
class IndexFiller:
    setting: Setting
    index: Index
    spaces: Spaces
    rack: Rack
    scorer: Scorer
    subset: i32

    short: i32  # how many keys lack a letter
    short_key: SlotMasks
    short_task: SlotMasks
    short_length: SlotInts
    short_shape: SlotBits

    queued: i32
    key: SlotMasks
    task: SlotMasks
    bucket: SlotInts
    shape: SlotBits  # of the board's letters

    def __init__(self, scorer: Scorer) -> None:
        zero_fields(self)
        self.setting, self.index = scorer.setting, scorer.rack.index
        self.spaces, self.rack, self.scorer = scorer.spaces, scorer.rack, scorer

    @cfunc
    @inline
    @nogil
    def fill(self, slots: u64) -> void:
        """Queue the plays of the selected space that use one of these slots."""
        lane, size, length = self.scorer.lane, self.scorer.size, self.scorer.length
        board_key = wrap64(self.spaces.key_before[lane + size + 1] - self.spaces.key_before[lane])
        shape = self.spaces.shape_before[lane + size + 1] ^ self.spaces.shape_before[lane]
        shape = shape_from(shape, self.scorer.start)
        first = self.rack.first_slot[size]
        blanked: u64 = slots & self.rack.holding_any(size, self.rack.blanks)
        slots ^= blanked
        while slots:
            subset = self.rack.subset_in[first + lowest(slots)]
            slots &= slots - 1
            task: u64 = lane | size << SIZE_AT | subset << SUBSET_AT
            self.queue(wrap64(board_key + self.rack.key[subset]), length, shape, task)
        while blanked:
            subset = self.rack.subset_in[first + lowest(blanked)]
            blanked &= blanked - 1
            key = wrap64(board_key + self.rack.key[subset])
            task = lane | size << SIZE_AT | subset << SUBSET_AT
            if popcount(subset & self.rack.blanks) == 1:
                self.queue_short(key, length, shape, task)
                continue
            for letter in range(1, popcount(self.setting.alphabet) + 1):
                with_letter: u64 = task | letter * bit(OTHER_BLANK_AT)
                self.queue_short(wrap64(key + self.index.keys[letter]), length, shape, with_letter)
            if self.short > QUEUE_ROOM:
                self.flush()
        if self.queued + self.short >= BATCH:
            self.flush()

    @cfunc
    @nogil
    def flush(self) -> void:
        """Record the plays of all that is queued. This selects other spaces."""
        for i in range(self.short):
            key, length, task = self.short_key[i], self.short_length[i], self.short_task[i]
            letters: u64 = unfolded(self.index.completions(key, length - 1)) & self.setting.alphabet
            letters &= ~(bit(task >> OTHER_BLANK_AT) - 1)  # each pair of letters once
            while letters:
                letter = lowest(letters)
                letters &= letters - 1
                whole_key = wrap64(key + self.index.keys[letter])
                self.queue(whole_key, length, self.short_shape[i], task | letter << BLANK_AT)
            if self.queued > QUEUE_ROOM:
                self.look_up()
        self.short = 0
        self.look_up()

    @cfunc
    @inline
    @nogil
    def queue_short(self, key: u64, length: i32, shape: u32, task: u64) -> void:
        at = self.short
        self.short += 1
        self.short_key[at], self.short_task[at] = key, task
        self.short_length[at], self.short_shape[at] = length, shape
        prefetch(self.index.masks[self.index.mask_slot(key, length - 1)])

    @cfunc
    @inline
    @nogil
    def queue(self, key: u64, length: i32, shape: u32, task: u64) -> void:
        at, bucket = self.queued, self.index.bucket(key, length)
        self.queued += 1
        self.key[at], self.task[at], self.bucket[at], self.shape[at] = key, task, bucket, shape
        prefetch(self.index.shapes[bucket])

    @cfunc
    @nogil
    def look_up(self) -> void:
        kept: i32 = 0
        for i in range(self.queued):
            bucket = self.bucket[i]
            self.key[kept], self.task[kept], self.bucket[kept] = self.key[i], self.task[i], bucket
            kept += self.index.may_hold(bucket, self.shape[i])
        self.queued = 0
        for i in range(kept):
            prefetch(self.index.entries[self.index.directory[self.bucket[i]]])
        for i in range(kept):
            self.try_words(self.key[i], self.bucket[i], self.task[i])

    @cfunc
    @inline
    @nogil
    def try_words(self, key: u64, bucket: i64, task: u64) -> void:
        self.scorer.select(task & ((1 << SIZE_AT) - 1), task >> SIZE_AT & 7)
        entry: i64 = self.index.directory[bucket]
        end: i64 = self.index.directory[bucket + 1]
        while entry < end:
            if (self.index.entries[entry] == key) & self.fits(entry):
                self.subset = task >> SUBSET_AT & 127
                self.place(entry, task >> BLANK_AT & 63, task >> OTHER_BLANK_AT)
            entry += entry_size(self.scorer.length)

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
