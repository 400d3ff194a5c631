"""Fill spaces from the anagram index.

A *task* is a space and a subset of the rack, whose letters make a key. Blanks add nothing to it:
the completions of the other letters say what a blank could be. A subset has two blanks at most.

Each step reads a table at random, and keeps an unpredictable few. So tasks pass through the steps
in batches: a step asks ahead for what the next one reads, and drops a task without a branch.

    tasks -> partial keys -> completions -> whole keys -> shapes -> entries -> words
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        bit,
        i32,
        i64,
        popcount,
        prefetch,
        u32,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.core.kernels.vector import WIDTH, bits_meeting, list_bits, load, named_bits
    from kibitz.scrabble.kernels.arrays import SlotBits, SlotInts, SlotMasks
    from kibitz.scrabble.kernels.board.play import STRIDE
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.movegen.rack import SUBSETS, Rack
    from kibitz.scrabble.kernels.movegen.scorer import Scorer
    from kibitz.words.kernels.graph import LETTER_MASK
    from kibitz.words.kernels.index import Index, entry_size, shape_from, unfolded

BATCH = declare(ConstI32, 48)  # longer queues hide more waiting, but raise the floor later
QUEUE_ROOM = declare(ConstI32, 512)  # a queue is emptied once it is longer than this
RING = declare(ConstI32, 1023)  # the mask that wraps a place in `ring`
SCREENED = declare(ConstI32, 16)  # of a word's letters

# Where a task's fields begin. The first, from bit 0, is the subset, or until it begins its slot.
LANE_AT = declare(ConstI32, 8)
BLANK_AT = declare(ConstI32, 19)  # the letter that a blank stands for, or 0
OTHER_BLANK_AT = declare(ConstI32, 25)

LETTER_BITS = declare(ConstI32, 6)  # the width of `LETTER_MASK`


@cfunc
@inline
@nogil
def task_lane(task: i32) -> i32:
    return (task & ((1 << BLANK_AT) - 1)) >> LANE_AT


@cfunc
@inline
@nogil
def task_subset(task: i32) -> i32:
    return task & (SUBSETS - 1)


@cfunc
@inline
@nogil
def task_size(task: i32) -> i32:
    return popcount(task_subset(task))


@final
@cclass
class IndexFiller:
    index: Index
    spaces: Spaces
    rack: Rack
    scorer: Scorer
    screen_is_exact: bint

    natural_count: i32  # how many tasks without a blank have not begun
    natural_task: SlotInts
    blank_count: i32  # and how many with one or two
    blank_task: SlotInts

    partial_count: i32  # how many keys lack a letter
    partial_key: SlotMasks
    partial_task: SlotInts
    partial_length: SlotInts
    completed: SlotInts  # the number of one of those, above a letter that completes it

    queued: i32  # how many keys are whole
    key: SlotMasks
    task: SlotInts
    length: SlotInts
    square: SlotInts  # where the word starts
    shape: SlotBits  # of the board's letters
    bucket: SlotInts
    entry: SlotInts  # the next to try

    ring: SlotInts  # the keys that have entries left
    found_task: SlotInts
    found_entry: SlotInts

    def __init__(self, scorer: Scorer) -> None:
        zero_fields(self)
        self.index, self.spaces = scorer.index, scorer.spaces
        self.rack, self.scorer = scorer.rack, scorer
        longest = max(scorer.config.rows, scorer.config.columns)
        self.screen_is_exact = longest <= SCREENED and not scorer.config.alphabet >> 32

    @cfunc
    @inline
    @nogil
    def fill(self, lane: i32, size: i32, slots: u64) -> void:
        """Queue the plays of a space that use one of these slots."""
        first: i32 = lane << LANE_AT | self.rack.first_slot[size]
        if self.rack.blanks:
            with_blanks: u64 = slots & self.rack.holding_any(size, self.rack.blanks)
            self.blank_count = list_bits(self.blank_task, self.blank_count, with_blanks, first)
            slots ^= with_blanks
        self.natural_count = list_bits(self.natural_task, self.natural_count, slots, first)
        if self.natural_count + self.blank_count >= BATCH:
            self.flush()

    @cfunc
    @nogil
    def flush(self) -> void:
        """Record the plays of all that is queued."""
        for i in range(self.blank_count):
            self.queue_with_blanks(self.with_subset(self.blank_task[i]))
        for i in range(self.natural_count):
            task = self.with_subset(self.natural_task[i])
            self.queue(task, self.key_of(task), i + self.queued)
        self.queued += self.natural_count
        self.natural_count = self.blank_count = 0
        self.complete()
        self.look_up()

    @cfunc
    @inline
    @nogil
    def with_subset(self, task: i32) -> i32:
        return task & -(1 << LANE_AT) | self.rack.subset_in[task & ((1 << LANE_AT) - 1)]

    @cfunc
    @inline
    @nogil
    def key_of(self, task: i32) -> u64:
        lane = task_lane(task)
        before = self.spaces.key_before[lane]
        after = self.spaces.key_before[lane + task_size(task) + 1]
        return wrap64(after - before + self.rack.key[task_subset(task)])

    @cfunc
    @inline
    @nogil
    def queue_with_blanks(self, task: i32) -> void:
        key, length = self.key_of(task), self.spaces.length_of(task_lane(task), task_size(task))
        if popcount(task & self.rack.blanks) == 1:
            self.queue_partial(task, key, length)
            return
        for letter in range(1, popcount(self.scorer.config.alphabet) + 1):
            with_letter = wrap64(key + self.index.keys[letter])
            self.queue_partial(task | letter << OTHER_BLANK_AT, with_letter, length)
        if self.partial_count > QUEUE_ROOM:
            self.complete()
            self.look_up()

    @cfunc
    @inline
    @nogil
    def queue_partial(self, task: i32, key: u64, length: i32) -> void:
        at = self.partial_count
        self.partial_count += 1
        self.partial_key[at], self.partial_task[at], self.partial_length[at] = key, task, length
        prefetch(self.index.masks[self.index.mask_slot(key, length - 1)])

    @cfunc
    @nogil
    def complete(self) -> void:
        count: i32 = 0
        for i in range(self.partial_count):
            letters = unfolded(
                self.index.completions(self.partial_key[i], self.partial_length[i] - 1)
            )
            letters &= self.scorer.config.alphabet
            letters &= ~(bit(self.partial_task[i] >> OTHER_BLANK_AT) - 1)  # each pair once
            count = list_bits(self.completed, count, letters, i << LETTER_BITS)
            if count > QUEUE_ROOM:
                self.queue_completed(count)
                self.look_up()
                count = 0
        self.queue_completed(count)
        self.partial_count = 0

    @cfunc
    @inline
    @nogil
    def queue_completed(self, count: i32) -> void:
        for i in range(count):
            partial: i32 = self.completed[i] >> LETTER_BITS
            letter: i32 = self.completed[i] & LETTER_MASK
            key = wrap64(self.partial_key[partial] + self.index.keys[letter])
            self.queue(self.partial_task[partial] | letter << BLANK_AT, key, i + self.queued)
        self.queued += count

    @cfunc
    @inline
    @nogil
    def queue(self, task: i32, key: u64, at: i32) -> void:
        lane, size = task_lane(task), task_size(task)
        start, length = self.spaces.begin[lane], self.spaces.length_of(lane, size)
        bucket = self.index.bucket(key, length)
        prefetch(self.index.shapes[bucket])
        shape: u32 = self.spaces.shape_before[lane + size + 1] ^ self.spaces.shape_before[lane]
        self.key[at], self.task[at], self.length[at] = key, task, length
        self.square[at] = (lane & -STRIDE) + start
        self.shape[at], self.bucket[at] = shape_from(shape, start), bucket

    @cfunc
    @nogil
    def look_up(self) -> void:
        kept: i32 = 0
        for i in range(self.queued):
            self.ring[kept] = i
            kept += self.index.may_hold(self.bucket[i], self.shape[i])
        self.queued = 0
        for i in range(kept):
            entry = self.index.directory[self.bucket[self.ring[i]]]
            self.entry[self.ring[i]] = entry
            prefetch(self.index.entries[entry])
        self.try_entries(kept)

    @cfunc
    @inline
    @nogil
    def try_entries(self, tail: i32) -> void:
        """Each key tries one entry, and goes to the back of the ring if it has more."""
        head: i32 = 0
        found: i32 = 0
        while head < tail:
            i = self.ring[head & RING]
            head += 1
            entry: i64 = self.entry[i]
            self.found_task[found], self.found_entry[found] = self.task[i], entry
            same: bint = self.index.entries[entry] == self.key[i]
            found += same & self.passes_screen(entry, self.square[i], self.length[i])
            entry += entry_size(self.length[i])
            self.entry[i], self.ring[tail & RING] = entry, i
            tail += entry < self.index.directory[self.bucket[i] + 1]
            if found == QUEUE_ROOM:
                self.record_found(found)
                found = 0
        self.record_found(found)

    @cfunc
    @inline
    @nogil
    def passes_screen(self, entry: i64, square: i32, length: i32) -> bint:
        """Whether a word's first letters, folded, fit their squares."""
        fitting: u64 = ~(bit(length) - 1)
        first_letter: i64 = 8 * (entry + 1)  # an entry is its key's 8 bytes, and then its letters
        for i in range(SCREENED // WIDTH):
            letters = named_bits(self.index.spelling, first_letter + i * WIDTH)
            allowed = load(self.spaces.folded_letters, square + i * WIDTH)
            fitting |= bits_meeting(letters, allowed) << i * WIDTH
        return not ~fitting & (bit(SCREENED) - 1)

    @cfunc
    @nogil
    def record_found(self, count: i32) -> void:
        for i in range(count):
            task, entry = self.found_task[i], self.found_entry[i]
            lane, size = task_lane(task), task_size(task)
            if not i or (lane != self.scorer.lane) | (size != self.scorer.size):
                self.scorer.select(lane, size)
            if self.screen_is_exact or self.scorer.fits(entry):
                blank, other_blank = task >> BLANK_AT & LETTER_MASK, task >> OTHER_BLANK_AT
                self.scorer.record_word(entry, task_subset(task), blank, other_blank)
