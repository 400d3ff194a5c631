"""Sort a list's entries, and leave out those that are repeated or that no board could hold."""

from cython import cclass, cfunc, compiled, declare, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        Masks,
        U8Buffer,
        U8View,
        i32,
        i64,
        lowest,
        u64,
        zero_fields,
    )
    from kibitz.words.kernels.sorter import CODES, Sorter

# The reasons to skip an entry.
NO_TILE = declare(ConstI32, 0)
ONE_LETTER = declare(ConstI32, 1)
TOO_LONG = declare(ConstI32, 2)
REPEATED = declare(ConstI32, 3)


@final
@cclass
class Sifter:
    entries: U8View
    longest: i32
    sorter: Sorter
    words: U8Buffer
    used: i64
    kept: Ints  # by length
    skipped: Ints  # by reason
    first: Masks  # by reason: where the first such entry starts

    def __init__(self, entries: bytes, count: i32, longest: i32, words: U8Buffer) -> None:
        """A 0 ends each of `count` entries. `words` is zeroed, and a byte longer than they are."""
        zero_fields(self)
        self.entries, self.longest, self.words = entries, longest, words
        self.sorter = Sorter(entries, count, longest, 1)

    def sift(self) -> int:
        """Write the words in order, each between zeros, and return the bytes that they take."""
        self.used = 1
        with nogil:
            self.screen()
            if self.sorter.count:
                self.write(0, self.sorter.count, 0)
        return self.used

    def counts(self) -> list[int]:
        """How many words there are of each length."""
        return [self.kept[length] for length in range(self.longest + 1)]

    def refusals(self) -> list[tuple[int, int]]:
        """For each reason, where the first entry starts and how many there are."""
        return [(self.first[reason], self.skipped[reason]) for reason in range(REPEATED + 1)]

    @cfunc
    @nogil
    def screen(self) -> void:
        start: i64 = 0
        while start < len(self.entries):
            length: i64 = 0
            merged: i32 = 0
            while self.entries[start + length]:
                merged |= self.entries[start + length]
                length += 1
            if merged >= CODES:
                self.skip(NO_TILE, start)
            elif length == 1:
                self.skip(ONE_LETTER, start)
            elif length > self.longest:
                self.skip(TOO_LONG, start)
            elif length:
                self.sorter.add(start)
            start += length + 1

    @cfunc
    @nogil
    def skip(self, reason: i32, start: u64) -> void:
        if not self.skipped[reason] or start < self.first[reason]:
            self.first[reason] = start
        self.skipped[reason] += 1

    @cfunc
    @nogil
    def write(self, low: i32, high: i32, depth: i32) -> void:
        """The words of a range, which agree on their first `depth` letters."""
        letters = self.sorter.split(low, high, depth)
        while letters:
            end = self.sorter.end(depth, lowest(letters))
            if letters & 1:
                for place in range(depth):
                    self.words[self.used + place] = self.entries[self.sorter.order[low] + place]
                self.used += depth + 1
                self.kept[depth] += 1
                for repeat in range(low + 1, end):
                    self.skip(REPEATED, self.sorter.order[repeat])
            else:
                self.write(low, end, depth + 1)
            low = end
            letters &= letters - 1
