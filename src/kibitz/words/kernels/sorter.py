"""Sort millions of words where they lie, a letter at a time, with no object for each."""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        U8Buffer,
        U8View,
        U32Buffer,
        bit,
        i32,
        i64,
        lowest,
        u64,
        zero_fields,
    )

CODES = declare(ConstI32, 64)  # those of the letters, and the 0 that ends a word


@final
@cclass
class Sorter:
    """The steps of a stable radix sort. Whoever walks the words splits each range as it comes."""

    codes: U8View
    step: i64  # 1 reads the words forward, and -1 backward
    order: U32Buffer  # where each word is read from
    count: i32
    spare: U32Buffer
    next_letters: U8Buffer
    tally: Ints  # by letter; all zero between calls
    ends: U32Buffer  # by depth and letter

    def __init__(self, codes: U8View, most: i32, longest: i32, step: i32) -> None:
        """There is room for `most` words. Each must end at a 0 within `longest` letters."""
        zero_fields(self)
        self.codes, self.step = codes, step
        self.order = memoryview(bytearray(4 * most)).cast("I")
        self.spare = memoryview(bytearray(4 * most)).cast("I")
        self.next_letters = bytearray(most)
        self.ends = memoryview(bytearray(4 * CODES * (longest + 1))).cast("I")

    @cfunc
    @inline
    @nogil
    def add(self, start: i64) -> void:
        self.order[self.count] = start
        self.count += 1

    @cfunc
    @inline
    @nogil
    def end(self, depth: i32, letter: i32) -> i32:
        """Where a letter's words end, after the latest split at this depth."""
        return self.ends[CODES * depth + letter]

    @cfunc
    @nogil
    def split(self, low: i32, high: i32, depth: i32) -> u64:
        """Order a range by the letter at `depth`, and return the set of those letters."""
        letters: u64 = 0
        for i in range(low, high):
            letter: i32 = self.codes[self.order[i] + self.step * depth]
            self.next_letters[i] = letter
            letters |= bit(letter)
        if not letters & (letters - 1):
            self.ends[CODES * depth + lowest(letters)] = high
            return letters
        for i in range(low, high):
            self.spare[i] = self.order[i]
            self.tally[self.next_letters[i]] += 1
        start: i32 = low
        rest: u64 = letters
        while rest:
            letter = lowest(rest)
            self.ends[CODES * depth + letter] = start
            start += self.tally[letter]
            self.tally[letter] = 0
            rest &= rest - 1
        for i in range(low, high):
            group: i32 = CODES * depth + self.next_letters[i]
            self.order[self.ends[group]] = self.spare[i]
            self.ends[group] += 1
        return letters
