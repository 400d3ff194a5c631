"""The least cost of finding an answer, where answers have weights and are numbered heaviest first.

An answer costs its weight for each guess, and `penalty` times its weight more if that is over the
tries. As in `search.py`, a search returns the true cost if that is under its `limit`, and otherwise
a number that is at least the limit; and with a `width` it tries only so many answers as guesses,
and so many other words, and proves nothing.
"""

from typing import Any

from cython import bint, cclass, cfunc, compiled, declare, final, gil, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.lanes import LANES, least, read
    from kibitz.core.kernels.machine import (
        ConstI32,
        I32Buffer,
        I64Buffer,
        U64Buffer,
        i32,
        i64,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import GOLDEN, scrambled
    from kibitz.wordle.kernels.guess_queue import BOUND_SHIFT, ENTRY_FIELD
    from kibitz.wordle.kernels.hard_mode import greens_after, needs_after
    from kibitz.wordle.kernels.heap import make_heap, pop_least
    from kibitz.wordle.kernels.partitions import BARRED, int32s
    from kibitz.wordle.kernels.patterns import Patterns
    from kibitz.wordle.kernels.sets import uint64s
    from kibitz.wordle.kernels.weighted_splits import MOST_SIFTED, WeightedSplits, int64s

OVERTIME = declare(ConstI32, -1)  # as the tries that are left, once the penalty has been paid
DEEPEST_LINE = declare(ConstI32, 64)  # guesses
REMEMBERED = declare(ConstI32, 1 << 17)  # sets
ROUGH_SLACK = declare(ConstI32, 14)  # with a width, the units by which a guess may miss the fewest
MOST_MEASURED = declare(ConstI32, 200)  # and how many of those guesses are looked at closely
LIGHT = declare(ConstI32, 16)  # a large set's guesses are ranked without answers so much lighter


@final
@cclass
class WeightedSearch:
    patterns: Patterns
    splits: WeightedSplits
    weights: I64Buffer
    hard: bint
    penalty: i64
    width: i32

    items: I32Buffer  # a stack of sets
    top_item: i32
    entries: I64Buffer  # a stack of heaps: of guesses by their scores, or answers by their colours
    queued: i64
    depth: i32
    keys: U64Buffer  # these three by the slot of a set that was searched
    costs: I64Buffer
    losses: I64Buffer  # -1 if the cost is only a bound
    lost: i64  # the weight that is over the tries, in the cost last returned

    poll: Any
    work: i64
    work_per_poll: i64
    stopped: bint

    def __init__(
        self, patterns: Patterns, weights: I64Buffer, hard: bint, penalty: i64, work_per_poll: i64
    ) -> None:
        """The weights are above 0, and add up to under 2 ** 32. The penalty is under 2 ** 24."""
        zero_fields(self)
        self.patterns, self.weights, self.hard, self.penalty = patterns, weights, hard, penalty
        self.splits, self.work_per_poll = WeightedSplits(patterns, weights), work_per_poll
        self.items = int32s((DEEPEST_LINE + 2) * patterns.answers)
        self.entries = int64s((DEEPEST_LINE + 2) * (patterns.stride + patterns.answers))
        self.keys, self.costs = uint64s(REMEMBERED), int64s(REMEMBERED)
        self.losses = int64s(REMEMBERED)
        for answer in range(patterns.answers):
            self.items[answer] = answer
        self.top_item = patterns.answers

    def ranking(self, greens: u64, needs: u64) -> list[tuple[int, int, int]]:
        """The score, bound and number of each guess that may be made and is of any use."""
        size: i32 = self.patterns.answers
        counted, whole = self.heavy(0, size), self.weight_of(0, size)
        self.splits.demand(greens, needs)
        found = []
        for guess in range(self.patterns.guesses):
            if not self.splits.barred[guess]:
                self.splits.measure(self.items, 0, counted, guess)
                if self.splits.splits or guess < size or counted < size:
                    rest: i64 = 2 * whole - (self.weights[guess] if guess < size else 0)
                    found.append((rest + self.splits.score, rest + self.splits.collided, guess))
        return found

    def cost_of(
        self, guess: i32, tries: i32, greens: u64, needs: u64, limit: i64, width: i32, poll: Any
    ) -> Any:
        """For all the answers, with `lost`. `poll` must not raise; if it is true this is None."""
        self.poll, self.stopped, self.width = poll, False, width
        with nogil:
            cost = self.try_guess(0, self.patterns.answers, tries, greens, needs, guess, limit)
        self.poll = None
        return None if self.stopped else (cost, self.lost)

    @cfunc
    @inline
    @nogil
    def spend(self, work: i64) -> void:
        self.work += work
        if self.work > self.work_per_poll:
            self.work = 0
            with gil:
                self.stopped = self.stopped or self.poll()

    @cfunc
    @inline
    @nogil
    def weight_of(self, first: i32, size: i32) -> i64:
        total: i64 = 0
        for i in range(first, first + size):
            total += self.weights[self.items[i]]
        return total

    @cfunc
    @inline
    @nogil
    def heavy(self, first: i32, size: i32) -> i32:
        """How many of a set's answers its guesses are ranked by."""
        lightest: i64 = self.weights[self.items[first]] // LIGHT
        while size > 4 * MOST_SIFTED and self.weights[self.items[first + size - 1]] < lightest:
            size -= 1
        return size

    @cfunc
    @inline
    @nogil
    def floor_of(self, first: i32, size: i32, tries: i32) -> i64:
        """A lower bound, which is the cost of one or two answers. It sets `lost`."""
        whole, heaviest = self.weight_of(first, size), self.weights[self.items[first]]
        self.lost = whole if tries == 0 else (whole - heaviest) * (tries == 1)
        return 2 * whole - heaviest + self.penalty * self.lost

    @cfunc
    @nogil
    def solve(self, first: i32, size: i32, tries: i32, greens: u64, needs: u64, limit: i64) -> i64:
        floor = self.floor_of(first, size, tries)
        if size <= 2 or floor >= limit:
            return floor
        if tries == 0:
            lost = self.lost
            fine: i64 = self.penalty * lost
            cost = fine + self.solve(first, size, OVERTIME, greens, needs, limit - fine)
            self.lost = lost
            return cost
        if self.depth == DEEPEST_LINE:
            return limit
        key: u64 = scrambled(scrambled(scrambled(greens) ^ needs) ^ self.width << 8 ^ tries + 1)
        for i in range(first, first + size):
            key = wrap64(key + scrambled(wrap64(GOLDEN * (self.items[i] + 1))))
        slot: i64 = key & (REMEMBERED - 1)
        if self.keys[slot] == key and (self.losses[slot] >= 0 or self.costs[slot] >= limit):
            self.lost = self.losses[slot]
            return self.costs[slot]
        self.depth += 1
        cost = self.try_guesses(first, size, tries, greens, needs, limit)
        self.depth -= 1
        if not self.stopped:
            self.keys[slot], self.costs[slot], self.losses[slot] = key, cost, self.lost
        return cost

    @cfunc
    @inline
    @nogil
    def try_guesses(
        self, first: i32, size: i32, tries: i32, greens: u64, needs: u64, limit: i64
    ) -> i64:
        """The set's own answers first, as one of them often leaves no room for any other word."""
        whole, start = self.weight_of(first, size), self.queued
        floor: i64 = 2 * whole + self.penalty * whole * (tries == 1)
        lost: i64 = -1
        for others in range(2):
            if not others:
                self.list_answers(first, size, tries, limit - floor)
            elif floor < limit and not self.stopped:
                self.splits.demand(greens, needs)
                self.list_others(first, size, tries, limit - floor)
            count: i32 = self.queued - start
            make_heap(self.entries, start, count)
            for left in range(count, max(count - self.width, 0) if self.width else 0, -1):
                guess: i32 = pop_least(self.entries, start, left) & ENTRY_FIELD
                if self.stopped or (others and floor >= limit):
                    break
                cost = self.try_guess(first, size, tries, greens, needs, guess, limit)
                if cost < limit:
                    limit, lost = cost, self.lost
            self.queued = start
        self.lost = lost
        return limit

    @cfunc
    @inline
    @nogil
    def enqueue(self, guess: i32, own: i64, tries: i32, room: i64) -> void:
        """The guess that was just measured, if its bound fits. `own` is its weight in the set."""
        late: i64 = self.splits.collided * (tries == 2) - own * (tries == 1)
        if self.splits.collided - own + self.penalty * late < room:
            score: i64 = self.splits.score - own + min(self.penalty, LIGHT) * late
            self.entries[self.queued] = score * (1 << BOUND_SHIFT) + guess
            self.queued += 1

    @cfunc
    @nogil
    def list_answers(self, first: i32, size: i32, tries: i32, room: i64) -> void:
        counted = self.heavy(first, size)
        listed: i32 = min(size, MOST_MEASURED) if self.width else size
        for i in range(first, first + listed):
            self.splits.measure(self.items, first, counted, self.items[i])
            self.enqueue(self.items[i], self.weights[self.items[i]], tries, room)
        self.spend(listed * counted)

    @cfunc
    @nogil
    def list_others(self, first: i32, size: i32, tries: i32, room: i64) -> void:
        """An answer of the set may be listed again, and is then dropped for its cost."""
        counted = self.heavy(first, size)
        unit: i64 = self.weight_of(first + 1, min(size, MOST_SIFTED) - 1) // (BARRED - 1) + 1
        sifted = self.splits.sift(self.items, first, size, unit)
        self.spend((sifted * sifted + 8) * self.patterns.stride // LANES)
        most: i64 = min((room - 1) // (unit * (1 + self.penalty * (tries == 2))), BARRED - 1)
        if self.width:
            most = min(
                most, self.splits.fewest + ROUGH_SLACK * (1 + (size > sifted == MOST_SIFTED))
            )
        measured: i32 = 0
        laps: i32 = 2 if self.width else 1  # with a width, the very best come first
        for lap in range(laps):
            low: i64 = self.splits.fewest + 1 if lap else 0
            high: i64 = min(most, self.splits.fewest) if self.width and not lap else most
            for block in range(self.patterns.stride // LANES):
                if self.width and measured >= MOST_MEASURED:
                    break
                if least(read(self.splits.rough, block * LANES)) > high:
                    continue
                for guess in range(block * LANES, (block + 1) * LANES):
                    if low <= self.splits.rough[guess] <= high:
                        self.splits.measure(self.items, first, counted, guess)
                        measured += 1
                        if self.splits.splits or counted < size:
                            self.enqueue(guess, 0, tries, room)
        self.spend(measured * (counted + 4))

    @cfunc
    @nogil
    def try_guess(
        self, first: i32, size: i32, tries: i32, greens: u64, needs: u64, guess: i32, limit: i64
    ) -> i64:
        start, top = self.queued, self.top_item
        count = self.group(first, size, guess)
        left: i32 = tries - 1 if tries > 0 else OVERTIME
        total: i64 = self.weight_of(first, size)
        lost: i64 = 0
        self.spend(8 * size)
        for searching in range(2):  # first every group's floor, and then each one's cost
            at: i32 = 0
            while at < count and total < limit and not self.stopped:
                pattern: i32 = self.entries[start + at]
                end: i32 = at + 1
                while end < count and self.entries[start + end] == pattern:
                    end += 1
                floor = self.floor_of(top + at, end - at, left)
                if not searching:
                    total += floor
                elif end - at == size and self.depth:  # the guess tells nothing
                    total = limit
                else:
                    fixed, needed = greens, needs
                    if self.hard:
                        fixed = greens_after(self.patterns, greens, guess, pattern)
                        needed = needs_after(self.patterns, needs, guess, pattern)
                    total -= floor
                    total += self.solve(top + at, end - at, left, fixed, needed, limit - total)
                    lost += self.lost
                at = end
        self.queued, self.top_item, self.lost = start, top, lost
        return total

    @cfunc
    @inline
    @nogil
    def group(self, first: i32, size: i32, guess: i32) -> i32:
        """Stack the other answers in order of their colours, and those. Returns how many."""
        start: i64 = self.queued
        count: i32 = 0
        for i in range(first, first + size):
            if self.items[i] != guess:
                pattern: i64 = self.patterns.pattern(self.items[i], guess)
                self.entries[start + count] = -(pattern << BOUND_SHIFT | self.items[i])
                count += 1
        make_heap(self.entries, start, count)
        for left in range(count, 0, -1):
            entry: i64 = -pop_least(self.entries, start, left)
            self.items[self.top_item + left - 1] = entry & ENTRY_FIELD
            self.entries[start + left - 1] = entry >> BOUND_SHIFT
        self.queued += count
        self.top_item += count
        return count
