"""Fill the tables of an anagram index, one word length at a time."""

from cython import cclass, cfunc, compiled, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        U8Buffer,
        U8View,
        U32Buffer,
        U64Buffer,
        bit,
        i32,
        i64,
        u64,
        wrap64,
    )
    from kibitz.words.kernels.index import IS_WORD, Index, entry_size, folded, shape_bit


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
    used: i64

    def __init__(
        self,
        index: Index,
        masks: U32Buffer,
        shapes: U32Buffer,
        directory: U32Buffer,
        entries: object,
    ) -> None:
        assert isinstance(entries, memoryview)
        self.index, self.masks, self.shapes, self.directory = index, masks, shapes, directory
        self.entries, self.spelling = entries.cast("Q"), entries
        self.used = 0

    def add(self, words: bytes, length: i32) -> None:
        """Add all the words of one length, given end to end."""
        self.words = words
        count: i64 = len(words) // length
        with nogil:
            for word in range(count):
                self.mark_completions(word * length, length)
                self.directory[self.index.bucket(self.key(word * length, length), length)] += 1
            # Each bucket first points at its end; writing backward moves that to its start.
            first = self.index.directory_start[length]
            buckets: i64 = bit(64 - self.index.directory_shift[length])
            for bucket in range(first, first + buckets + 1):
                self.used += self.directory[bucket] * entry_size(length)
                self.directory[bucket] = self.used
            for word in range(count):
                self.write_entry(word * length, length)

    @cfunc
    @nogil
    def key(self, start: i64, length: i32) -> u64:
        key: u64 = 0
        for place in range(length):
            key = wrap64(key + self.index.keys[self.words[start + place]])
        return key

    @cfunc
    @nogil
    def mark_completions(self, start: i64, length: i32) -> void:
        key = self.key(start, length)
        self.masks[self.index.mask_slot(key, length)] |= IS_WORD
        for place in range(length):
            letter = self.words[start + place]
            rest = wrap64(key - self.index.keys[letter])
            self.masks[self.index.mask_slot(rest, length - 1)] |= folded(bit(letter))

    @cfunc
    @nogil
    def write_entry(self, start: i64, length: i32) -> void:
        key = self.key(start, length)
        bucket = self.index.bucket(key, length)
        self.directory[bucket] -= entry_size(length)
        entry: i64 = self.directory[bucket]
        self.entries[entry] = key
        for place in range(length):
            self.spelling[8 * (entry + 1) + place] = self.words[start + place]
            self.shapes[bucket] |= shape_bit(self.words[start + place], place)
