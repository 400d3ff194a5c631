"""Fill spaces from the anagram index.

A *task* is a space and a subset of the rack, whose letters make a key. Blanks add nothing to it:
the completions of the other letters say what a blank could be. A subset has two blanks at most.

Each step reads a table at random, and keeps an unpredictable few. So a step drops a task without a
branch, and the next takes up a whole batch: the reads then wait for memory together.

    tasks -> partial keys -> completions -> whole keys -> shapes -> entries -> words

A space's share of a key and its shape are found once, for all its tasks.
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
        wrap32,
        wrap64,
        zero_fields,
    )
    from kibitz.core.kernels.vector import WIDTH, bits_of, load, named_bits, nonzero
    from kibitz.scrabble.kernels.arrays import SlotBits, SlotInts, SlotMasks
    from kibitz.scrabble.kernels.board.play import STRIDE
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.movegen.ceilings import Ceilings
    from kibitz.scrabble.kernels.movegen.rack import ROW_SLOTS, SUBSETS, Rack
    from kibitz.scrabble.kernels.movegen.scorer import Scorer
    from kibitz.words.kernels.graph import LETTER_MASK
    from kibitz.words.kernels.index import Index, entry_size, shape_from, unfolded

# The tasks in a batch. More hide more waiting, but raise the floor later.
BATCH = declare(ConstI32, 48)
SHORT_BATCH = declare(ConstI32, 16)  # while the floor is rising
LONG_BATCH = declare(ConstI32, 384)  # when it seldom will

QUEUE_ROOM = declare(ConstI32, 512)  # a queue is emptied once it is longer than this
RING = declare(ConstI32, 1023)  # the mask that wraps a place in `ring`
SCREENED = declare(ConstI32, 8)  # of a word's letters

# Where a task's fields begin. The first, from bit 0, is the subset.
LANE_AT = declare(ConstI32, 8)
BLANK_AT = declare(ConstI32, 19)  # the letter that a blank stands for, or 0
OTHER_BLANK_AT = declare(ConstI32, 25)
SQUARE_AT = declare(ConstI32, 32)  # where the word starts
LENGTH_AT = declare(ConstI32, 48)

ENTRY_AT = declare(ConstI32, 32)  # in an item of the ring


@cfunc
@inline
@nogil
def task_lane(task: u64) -> i32:
    return (task & ((1 << BLANK_AT) - 1)) >> LANE_AT


@cfunc
@inline
@nogil
def task_subset(task: u64) -> i32:
    return task & (SUBSETS - 1)


@cfunc
@inline
@nogil
def task_size(task: u64) -> i32:
    return popcount(task_subset(task))


@cfunc
@inline
@nogil
def task_square(task: u64) -> i64:
    return task >> SQUARE_AT & (bit(LENGTH_AT - SQUARE_AT) - 1)


@cfunc
@inline
@nogil
def task_length(task: u64) -> i64:
    return task >> LENGTH_AT


@final
@cclass
class IndexFiller:
    index: Index
    spaces: Spaces
    rack: Rack
    ceilings: Ceilings
    scorer: Scorer
    exact: i32  # the screen is exact for words up to this long

    batch: i32  # how many tasks to gather
    batched: i32  # how many tasks this batch has had

    partial_count: i64  # how many keys lack a letter
    partial_key: SlotMasks
    partial_task: SlotMasks
    partial_shape: SlotBits  # of the board's letters
    partial_letters: SlotMasks  # those that the blank may be
    completed: SlotInts  # the keys that one of those completes

    queued: i64  # how many keys are whole
    key: SlotMasks
    task: SlotMasks
    shape: SlotBits
    bucket: SlotBits
    screened: SlotMasks  # a bit for each letter that the screen looks at
    step: SlotMasks  # these two as items: from one entry to the next, and past the last
    end: SlotMasks

    # An item is the number of a key, below one of its entries.
    ring: SlotMasks  # those still to try
    head: i64
    tail: i64
    found: SlotMasks

    def __init__(self, scorer: Scorer, ceilings: Ceilings) -> None:
        zero_fields(self)
        self.index, self.spaces = scorer.index, scorer.spaces
        self.rack, self.ceilings, self.scorer = scorer.rack, ceilings, scorer
        self.batch = BATCH
        self.exact = 0 if scorer.config.alphabet >> 32 else SCREENED

    @cfunc
    @inline
    @nogil
    def fill(self, lane: i64, size: i64, slots: u64) -> void:
        """Queue the plays of a space that use one of these slots."""
        start: i64 = self.spaces.begin[lane]
        length: i64 = self.spaces.length_of(lane, size)
        key = wrap64(self.spaces.key_before[lane + size + 1] - self.spaces.key_before[lane])
        shape: u32 = self.spaces.shape_before[lane + size + 1] ^ self.spaces.shape_before[lane]
        shape = shape_from(shape, start)
        task: u64 = lane << LANE_AT | (lane & -STRIDE) + start << SQUARE_AT | length << LENGTH_AT
        self.batched += popcount(slots)
        natural: u64 = slots & ~self.rack.with_blanks[size]
        slots ^= natural
        first: i64 = ROW_SLOTS * size
        queued: i64 = self.queued
        likely: bint = length <= size + 1  # to pass the shapes, as its keys are known to make words
        while natural:
            subset: u64 = self.rack.subset_in[first + lowest(natural)]
            natural &= natural - 1
            whole_key = wrap64(key + self.rack.key[subset])
            bucket = self.queue(queued, whole_key, task | subset, length, shape)
            if likely:
                prefetch(self.index.directory[bucket])
            queued += 1
        self.queued = queued
        if slots:
            self.fill_with_blanks(key, task, shape, size, slots)
        if self.batched >= self.batch:
            self.flush()

    @cfunc
    @nogil
    def flush(self) -> void:
        """Record the plays of all that is queued."""
        self.batched = 0
        if self.partial_count:
            self.complete()
        if self.queued:
            self.look_up()

    @cfunc
    @inline
    @nogil
    def queue(self, at: i64, key: u64, task: u64, length: i64, shape: u32) -> i64:
        """Return the key's bucket."""
        bucket = self.index.bucket(key, length)
        self.key[at], self.task[at], self.bucket[at], self.shape[at] = key, task, bucket, shape
        prefetch(self.index.shapes[bucket])
        return bucket

    @cfunc
    @nogil
    def fill_with_blanks(self, key: u64, task: u64, shape: u32, size: i64, slots: u64) -> void:
        """A square that none of the subset's letters fits must take a blank, and limits it."""
        lane: i64 = task_lane(task)
        alphabet = self.scorer.config.alphabet
        while slots:
            subset: u64 = self.rack.subset_in[ROW_SLOTS * size + lowest(slots)]
            slots &= slots - 1
            partial = wrap64(key + self.rack.key[subset])
            bare = self.ceilings.misfits(lane, size, subset & ~self.rack.blanks)
            limit = unfolded(self.spaces.lane_letters[lane + lowest(bare | bit(size))])
            limit = alphabet & (limit if bare else alphabet)
            if popcount(subset & self.rack.blanks) == 1:
                self.queue_partial(partial, task | subset, shape, limit * (popcount(bare) <= 1))
                continue
            for letter in range(1, popcount(alphabet) + 1):
                letters: u64 = alphabet if limit >> letter & 1 else limit
                self.queue_partial(
                    wrap64(partial + self.index.keys[letter]),
                    task | subset | letter << OTHER_BLANK_AT,
                    shape,
                    letters & ~(bit(letter) - 1),  # each pair once
                )
            if self.partial_count > QUEUE_ROOM:
                self.complete()

    @cfunc
    @inline
    @nogil
    def queue_partial(self, key: u64, task: u64, shape: u32, letters: u64) -> void:
        at = self.partial_count
        self.partial_count += letters != 0
        self.partial_key[at], self.partial_task[at] = key, task
        self.partial_shape[at], self.partial_letters[at] = shape, letters
        prefetch(self.index.masks[self.index.mask_slot(key, task_length(task) - 1)])

    @cfunc
    @nogil
    def complete(self) -> void:
        count: i64 = 0
        for i in range(self.partial_count):
            length = task_length(self.partial_task[i])
            letters = unfolded(self.index.completions(self.partial_key[i], length - 1))
            self.partial_letters[i] &= letters
            self.completed[count] = i
            count += self.partial_letters[i] != 0
        self.partial_count = 0
        for j in range(count):
            i = self.completed[j]
            key, task, shape = self.partial_key[i], self.partial_task[i], self.partial_shape[i]
            letters, queued = self.partial_letters[i], self.queued
            while letters:
                letter: u64 = lowest(letters)
                letters &= letters - 1
                whole_key = wrap64(key + self.index.keys[letter])
                whole_task: u64 = task | letter << BLANK_AT
                bucket = self.queue(queued, whole_key, whole_task, task_length(task), shape)
                prefetch(self.index.directory[bucket])
                queued += 1
            self.queued = queued
            if queued > QUEUE_ROOM:
                self.look_up()

    @cfunc
    @nogil
    def look_up(self) -> void:
        kept: i64 = 0
        for i in range(self.queued):
            self.ring[kept] = i
            kept += self.index.may_hold(self.bucket[i], self.shape[i])
        for at in range(kept):
            i = self.ring[at]
            bucket: i64 = self.bucket[i]
            entry: u64 = self.index.directory[bucket]
            end: u64 = self.index.directory[bucket + 1]
            prefetch(self.index.entries[entry])
            prefetch(self.index.entries[end - 1])
            length = task_length(self.task[i])
            self.ring[at], self.end[i] = entry << ENTRY_AT | i, end << ENTRY_AT
            self.step[i] = bit(ENTRY_AT) * entry_size(length)
            self.screened[i] = (bit(length) - 1) & (bit(SCREENED) - 1)
        self.head, self.tail, self.queued = 0, kept, 0
        while self.head < self.tail:
            self.record_found(self.try_entries())

    @cfunc
    @nogil
    def try_entries(self) -> i64:
        """Each key tries one entry, and goes to the back of the ring if it has more. Return how
        many words were found."""
        head: i64 = self.head
        tail: i64 = self.tail
        found: i64 = 0
        while head < tail and found < QUEUE_ROOM:
            item = self.found[found] = self.ring[head & RING]
            head += 1
            i: i64 = wrap32(item)
            misfits: u64 = self.misfits(item >> ENTRY_AT, task_square(self.task[i]))
            misfits &= self.screened[i]
            found += not misfits | self.index.entries[item >> ENTRY_AT] ^ self.key[i]
            item = self.ring[tail & RING] = item + self.step[i]
            tail += item < self.end[i]
        self.head, self.tail = head, tail
        return found

    @cfunc
    @inline
    @nogil
    def misfits(self, entry: i64, square: i64) -> u64:
        """Which of a word's first letters, folded, do not fit their squares."""
        misfits: u64 = 0
        first_letter: i64 = 8 * (entry + 1)  # an entry is its key's 8 bytes, and then its letters
        for i in range((SCREENED + WIDTH - 1) // WIDTH):
            letters = named_bits(self.index.spelling, first_letter + i * WIDTH)
            allowed = load(self.spaces.folded_letters, square + i * WIDTH)
            misfits |= bits_of(~nonzero(letters & allowed)) << i * WIDTH
        return misfits

    @cfunc
    @inline
    @nogil
    def record_found(self, count: i64) -> void:
        for i in range(count):
            task: u32 = wrap32(self.task[wrap32(self.found[i])])
            entry: i64 = self.found[i] >> ENTRY_AT
            lane, size = task_lane(task), task_size(task)
            if not i or (lane != self.scorer.lane) | (size != self.scorer.size):
                self.scorer.select(lane, size)
            if self.scorer.length <= self.exact or self.scorer.fits(entry):
                blank, other_blank = task >> BLANK_AT & LETTER_MASK, task >> OTHER_BLANK_AT
                self.scorer.record_word(entry, task_subset(task), blank, other_blank)
