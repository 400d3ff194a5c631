"""A stack of sets of answers. The groups that a guess makes of a set lie above it."""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I32Buffer,
        U64Buffer,
        i32,
        i64,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import GOLDEN, scrambled
    from kibitz.wordle.kernels.hard_mode import greens_after, needs_after
    from kibitz.wordle.kernels.partitions import MOST_PATTERNS, int32s
    from kibitz.wordle.kernels.patterns import Patterns

NO_WAY = declare(ConstI32, 1 << 28)  # as a cost


@final
@cclass
class Sets:
    patterns: Patterns
    hard: bint
    answer_keys: U64Buffer

    items: I32Buffer  # the answers of all the sets
    top_item: i32
    count: i32
    first: I32Buffer  # these by set
    size: I32Buffer
    pattern: I32Buffer  # of the guess that made it
    tries: I32Buffer
    cost: I32Buffer  # a lower bound, unless it is solved
    stage: I32Buffer
    key: U64Buffer
    greens: U64Buffer
    needs: U64Buffer

    counts: I32Buffer  # by pattern; all 0 between uses
    colours: I32Buffer  # by place in a set
    kinds: I32Buffer  # the patterns that occur

    def __init__(self, patterns: Patterns, hard: bint, tries: i32) -> None:
        zero_fields(self)
        self.patterns, self.hard = patterns, hard
        answers, room = patterns.answers, (tries + 1) * patterns.answers + 1
        self.items, self.first, self.size = int32s(room), int32s(room), int32s(room)
        self.tries, self.cost, self.stage = int32s(room), int32s(room), int32s(room)
        self.pattern = int32s(room)
        self.key, self.greens, self.needs = uint64s(room), uint64s(room), uint64s(room)
        self.counts, self.colours = int32s(MOST_PATTERNS), int32s(answers)
        self.kinds, self.answer_keys = int32s(answers), uint64s(answers)
        for answer in range(answers):
            self.answer_keys[answer] = scrambled(wrap64(GOLDEN * (answer + 1)))

    def begin(self, answers: I32Buffer, tries: i32, greens: u64, needs: u64) -> None:
        self.count, self.top_item = 1, len(answers)
        self.items[: len(answers)] = answers
        self.first[0], self.size[0] = 0, len(answers)
        self.describe(0, tries, greens, needs)

    @cfunc
    @inline
    @nogil
    def describe(self, group: i32, tries: i32, greens: u64, needs: u64) -> void:
        """Tries beyond the number of answers are of no use."""
        self.tries[group] = min(tries, self.size[group])
        self.greens[group], self.needs[group] = greens, needs
        key: u64 = scrambled(scrambled(greens) ^ needs) if self.hard else 0
        for i in range(self.first[group], self.first[group] + self.size[group]):
            key = wrap64(key + self.answer_keys[self.items[i]])
        self.key[group] = wrap64(key + GOLDEN * self.tries[group])

    @cfunc
    @inline
    @nogil
    def set_cost(self, group: i32, cost: i32, stage: i32) -> void:
        self.cost[group], self.stage[group] = cost, stage

    @cfunc
    @nogil
    def own_collisions(self, first: i32, size: i32) -> i32:
        """The fewest that one of the answers has as a guess, or 2 if that is less."""
        fewest: i32 = 2
        for guess in range(first, first + size):
            collisions: i32 = 0
            seen: i32 = 0
            while seen < size and collisions < fewest:
                pattern = self.patterns.pattern(self.items[first + seen], self.items[guess])
                collisions += self.counts[pattern]
                self.counts[pattern], self.colours[seen] = 1, pattern
                seen += 1
            for i in range(seen):
                self.counts[self.colours[i]] = 0
            fewest = min(fewest, collisions)
            if not fewest:
                break
        return fewest

    @cfunc
    @inline
    @nogil
    def holds(self, group: i32, guess: i32) -> bint:
        """A set's answers are in order."""
        if guess >= self.patterns.answers:
            return False
        low, high = self.first[group], self.first[group] + self.size[group] - 1
        while low < high:
            if self.items[(low + high) // 2] < guess:
                low = (low + high) // 2 + 1
            else:
                high = (low + high) // 2
        return self.items[low] == guess

    @cfunc
    @inline
    @nogil
    def split(self, group: i32, guess: i32) -> i64:
        """Stack a guess's groups of three or more, smallest first. Returns the simplest bound."""
        first, size, tries = self.first[group], self.size[group], self.tries[group] - 1
        kinds: i32 = 0
        total: i64 = 3 * size
        for i in range(size):
            answer = self.items[first + i]
            pattern = self.patterns.pattern(answer, guess)
            self.colours[i], self.kinds[kinds] = pattern, pattern
            kinds += not self.counts[pattern]
            self.counts[pattern] += 1
            total -= answer == guess
        total -= kinds
        sets = self.count
        for kind in range(kinds):
            pattern = self.kinds[kind]
            count = self.counts[pattern]
            self.counts[pattern] = 0
            if count > 2:
                self.insert_group(sets, count, pattern)
            elif count > tries and size > 1:
                total = NO_WAY
        for each in range(sets, self.count):  # a count is now the place of the next answer
            self.first[each] = self.counts[self.pattern[each]] = self.top_item
            self.top_item += self.size[each]
        for i in range(size):
            place = self.counts[self.colours[i]]
            if place:
                self.items[place] = self.items[first + i]
                self.counts[self.colours[i]] = place + 1
        for each in range(sets, self.count):
            pattern = self.pattern[each]
            self.counts[pattern] = 0
            if self.hard:
                greens = greens_after(self.patterns, self.greens[group], guess, pattern)
                self.describe(
                    each,
                    tries,
                    greens,
                    needs_after(self.patterns, self.needs[group], guess, pattern),
                )
            else:
                self.describe(each, tries, 0, 0)
        return total

    @cfunc
    @inline
    @nogil
    def insert_group(self, lowest_set: i32, size: i32, pattern: i32) -> void:
        at = self.count
        self.count += 1
        while at > lowest_set and self.size[at - 1] > size:
            self.size[at], self.pattern[at] = self.size[at - 1], self.pattern[at - 1]
            at -= 1
        self.size[at], self.pattern[at] = size, pattern


def uint64s(count: int) -> memoryview:
    return memoryview(bytearray(8 * count)).cast("Q")
