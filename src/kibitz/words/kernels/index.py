"""The anagram index: from a multiset of letters to its words.

A multiset's key is the sum of a fixed 64-bit number for each letter, so the key of a space's
board letters plus the key of some rack tiles is the key of the word that they would make.

Each size of multiset has three hash tables, all addressed by the top bits of the key. The first
two hold masks of 32 bits. Masks that collide are merged, so a set bit means "perhaps" and a
clear one "no".

- Completions. Bit 0 says that the letters make a word, and bit `x % 32` that they do with one
  more letter x.
- Shapes. A bit for each letter at each place where some word of the bucket has it. Most words
  that a rack and a space can make have the board's letters in the wrong places, and this says
  so from a small table.
- The directory: where the bucket's entries start. An entry is a key, then the word's letters
  padded to a multiple of 8 bytes.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstU32,
        Ints,
        Masks,
        U8View,
        U32View,
        U64View,
        bit,
        i32,
        i64,
        u32,
        u64,
        wrap32,
        wrap64,
        zero_fields,
    )

IS_WORD = declare(ConstU32, 1)


@cfunc
@inline
@nogil
def folded(letters: u64) -> u32:
    """A set of letters in 32 bits. Letter x shares its bit with x + 32."""
    return wrap32(letters | letters >> 32)


@cfunc
@inline
@nogil
def unfolded(letters: u64) -> u64:
    return letters | letters << 32


@cfunc
@inline
@nogil
def shape_bit(letter: i32, place: i32) -> u32:
    """The next place has the next bit, round a ring of 32."""
    return bit((11 * letter + place) & 31)


@cfunc
@inline
@nogil
def shape_from(shape: u32, start: i32) -> u32:
    """A shape again, with its places counted from `start`."""
    return wrap32(unfolded(shape) >> start)


@cfunc
@inline
@nogil
def entry_size(length: i32) -> i32:
    """The 64-bit numbers that a word's entry takes."""
    return 1 + ((length + 7) >> 3)


@final
@cclass
class Index:
    masks: U32View
    shapes: U32View
    directory: U32View
    entries: U64View
    spelling: U8View  # the entries again, as bytes
    keys: Masks  # by letter; a blank on the rack, 0, adds nothing
    masks_start: Ints  # these four by size
    masks_shift: Ints
    directory_start: Ints
    directory_shift: Ints

    def __init__(
        self,
        masks: U32View,
        shapes: U32View,
        directory: U32View,
        entries: object,
        keys: list[int],
        regions: list[list[int]],
    ) -> None:
        """`regions[size]` is the start and shift of that size's completions, then directory."""
        zero_fields(self)
        assert isinstance(entries, memoryview)
        self.masks, self.shapes, self.directory = masks, shapes, directory
        self.entries, self.spelling = entries.cast("Q"), entries
        for letter, key in enumerate(keys):
            self.keys[letter] = key
        for size, region in enumerate(regions):
            self.masks_start[size], self.masks_shift[size] = region[:2]
            self.directory_start[size], self.directory_shift[size] = region[2:]

    @cfunc
    @inline
    @nogil
    def mask_slot(self, key: u64, size: i32) -> i64:
        return self.masks_start[size] + (key >> self.masks_shift[size])

    @cfunc
    @inline
    @nogil
    def completions(self, key: u64, size: i32) -> u32:
        return self.masks[self.mask_slot(key, size)]

    @cfunc
    @inline
    @nogil
    def bucket(self, key: u64, length: i32) -> i64:
        """The key's entries lie from `directory[bucket]` up to `directory[bucket + 1]`."""
        return self.directory_start[length] + (key >> self.directory_shift[length])

    @cfunc
    @inline
    @nogil
    def may_hold(self, bucket: i64, shape: u32) -> bint:
        return (self.shapes[bucket] != 0) & (self.shapes[bucket] & shape == shape)

    @cfunc
    @inline
    @nogil
    def letter(self, entry: i64, place: i32) -> i32:
        return self.spelling[8 * (entry + 1) + place]

    @cfunc
    @nogil
    def holds(self, word: Ints, length: i32) -> bint:
        key: u64 = 0
        shape: u32 = 0
        for place in range(length):
            key = wrap64(key + self.keys[word[place]])
            shape |= shape_bit(word[place], place)
        bucket = self.bucket(key, length)
        if not self.may_hold(bucket, shape):
            return False
        entry: i64 = self.directory[bucket]
        while entry < self.directory[bucket + 1]:
            if self.entries[entry] == key:
                differences: i32 = 0
                for place in range(length):
                    differences |= self.letter(entry, place) ^ word[place]
                if not differences:
                    return True
            entry += entry_size(length)
        return False
