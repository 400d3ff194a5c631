"""Fill the tables of an anagram index, one word length at a time."""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        Masks,
        U8Buffer,
        U8View,
        U32Buffer,
        U64Buffer,
        bit,
        i32,
        i64,
        prefetch,
        u32,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.words.kernels.index import IS_WORD, Index, entry_size, folded, shape_bit

AHEAD = declare(ConstI32, 32)  # how many places in a table are being fetched at once


@final
@cclass
class IndexBuilder:
    index: Index  # reads the buffers below
    masks: U32Buffer
    shapes: U32Buffer
    directory: U32Buffer
    entries: U64Buffer
    spelling: U8Buffer
    words: U8View
    starts: U32Buffer  # of the words, shortest first
    ends: Ints  # by length: where its words end in `starts`
    used: i64
    slots: Ints  # a ring of marks that are yet to be made
    marks: Masks
    turn: i32

    def __init__(
        self,
        index: Index,
        masks: U32Buffer,
        shapes: U32Buffer,
        directory: U32Buffer,
        entries: object,
    ) -> None:
        zero_fields(self)
        assert isinstance(entries, memoryview)
        self.index, self.masks, self.shapes, self.directory = index, masks, shapes, directory
        self.entries, self.spelling = entries.cast("Q"), entries

    def load(self, words: U8View, counts: list[int]) -> None:
        """The words lie between zeros. `counts` says how many have each length."""
        self.words, self.starts = words, memoryview(bytearray(4 * sum(counts))).cast("I")
        for length in range(len(counts)):
            self.ends[length] = sum(counts[:length])
        start: i64 = 1
        with nogil:
            for place in range(1, len(words)):
                if not words[place]:
                    self.starts[self.ends[place - start]] = start
                    self.ends[place - start] += 1
                    start = place + 1

    def add(self, length: i32) -> None:
        """Add all the words of one length."""
        starts: U32Buffer = self.starts[self.ends[length - 1] : self.ends[length]]
        keys: U64Buffer = memoryview(bytearray(8 * (len(starts) + AHEAD))).cast("Q")
        with nogil:
            for word in range(len(starts)):
                keys[word] = self.key(starts[word], length)
            for word in range(len(starts)):
                self.directory[self.index.bucket(keys[word], length)] += 1
                self.masks[self.index.mask_slot(keys[word], length)] |= IS_WORD
            for word in range(len(starts)):
                self.mark_completions(keys[word], starts[word], length)
            for _ in range(AHEAD):
                self.mark(0, 0)
            # Each bucket first points at its end; writing backward moves that to its start.
            first = self.index.directory_start[length]
            buckets: i64 = bit(64 - self.index.directory_shift[length])
            for bucket in range(first, first + buckets + 1):
                self.used += self.directory[bucket] * entry_size(length)
                self.directory[bucket] = self.used
            for word in range(len(starts)):
                later = self.index.bucket(keys[word + AHEAD], length)
                prefetch(self.directory[later])
                prefetch(self.shapes[later])
                sooner = self.index.bucket(keys[word + AHEAD // 2], length)
                prefetch(self.entries[max(1, self.directory[sooner]) - 1])
                self.write_entry(keys[word], starts[word], length)

    @cfunc
    @nogil
    def key(self, start: i64, length: i32) -> u64:
        key: u64 = 0
        for place in range(length):
            key = wrap64(key + self.index.keys[self.words[start + place]])
        return key

    @cfunc
    @nogil
    def mark_completions(self, key: u64, start: i64, length: i32) -> void:
        """Each mark waits in a ring while its place is fetched."""
        for place in range(length):
            letter = self.words[start + place]
            slot = self.index.mask_slot(wrap64(key - self.index.keys[letter]), length - 1)
            prefetch(self.masks[slot])
            self.mark(slot, folded(bit(letter)))

    @cfunc
    @inline
    @nogil
    def mark(self, slot: i32, letters: u32) -> void:
        self.turn = (self.turn + 1) & (AHEAD - 1)
        self.masks[self.slots[self.turn]] |= self.marks[self.turn]
        self.slots[self.turn], self.marks[self.turn] = slot, letters

    @cfunc
    @nogil
    def write_entry(self, key: u64, start: i64, length: i32) -> void:
        bucket = self.index.bucket(key, length)
        self.directory[bucket] -= entry_size(length)
        entry: i64 = self.directory[bucket]
        self.entries[entry] = key
        shape: u32 = 0
        for place in range(length):
            self.spelling[8 * (entry + 1) + place] = self.words[start + place]
            shape |= shape_bit(self.words[start + place], place)
        self.shapes[bucket] |= shape
