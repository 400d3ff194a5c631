"""The least total of guesses that finds every answer in a set, within so many tries.

A search is given a `limit`. It returns the true cost if that is less, and otherwise a lower bound
that is at least the limit. A guess's groups get ever dearer bounds until they rule it out:

1. 2n - 1 for n answers; or 2n, unless one of them tells all the others apart; or what is known.
2. The fewest collisions that any guess leaves in the group.
3. A search of it.

With a `width`, only so many guesses are tried for a set. A cost is then that of a real strategy,
and no more is proved.
"""

from typing import Any

from cython import bint, cclass, cfunc, compiled, declare, final, gil, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I32Buffer,
        U64Buffer,
        i32,
        i64,
        u64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import scrambled
    from kibitz.wordle.kernels.guess_queue import GuessQueue
    from kibitz.wordle.kernels.memo import PARTITION_BOUND, QUICK_BOUND, SOLVED, Memo
    from kibitz.wordle.kernels.partitions import BATCH, MOST_IN_PAIRS, Partitions
    from kibitz.wordle.kernels.patterns import Patterns
    from kibitz.wordle.kernels.sets import NO_WAY, Sets

MOST_FOR_QUICK_BOUND = declare(ConstI32, 24)  # answers; a larger set hardly ever tells itself apart
WORK_PER_POLL = declare(ConstI32, 20_000)  # a few milliseconds, in the units of `spend`


@final
@cclass
class Search:
    patterns: Patterns
    partitions: Partitions
    memo: Memo
    sets: Sets
    queue: GuessQueue
    width: i32
    poll: Any
    work: i64
    stopped: bint

    def __init__(self, patterns: Patterns, memo: U64Buffer, hard: bint, tries: i32) -> None:
        zero_fields(self)
        self.patterns, self.partitions, self.memo = patterns, Partitions(patterns), Memo(memo)
        self.sets = Sets(patterns, hard, tries)
        self.queue = GuessQueue(self.sets, self.partitions, tries)

    def begin(self, answers: I32Buffer, tries: i32, greens: u64, needs: u64, poll: Any) -> None:
        """The set that the other methods are about. `poll` must not raise; once it returns true,
        they return None."""
        self.poll, self.stopped, self.queue.queued = poll, False, 0
        self.sets.begin(answers, tries, greens, needs)

    def best_cost(self, limit: i32, width: i32) -> Any:
        self.width = width
        with nogil:
            self.quick_bound(0)
            self.solve(0, limit)
        return None if self.stopped else self.sets.cost[0]

    def cost_of(self, guess: i32, limit: i32, width: i32) -> Any:
        self.width = width
        with nogil:
            cost = self.try_guess(0, guess, limit)
        return None if self.stopped else cost

    def ranking(self, limit: i32) -> Any:
        """The guesses whose lower bounds are under a limit, likeliest first, with those bounds."""
        with nogil:
            self.partition(0, limit, 0)
            count = 0 if self.stopped else self.queue.add(0, limit)
        found = [(self.queue.take(0, count - n), self.queue.bound) for n in range(count)]
        self.queue.queued = 0
        return None if self.stopped else found

    @cfunc
    @inline
    @nogil
    def quick_bound(self, group: i32) -> void:
        size, tries = self.sets.size[group], self.sets.tries[group]
        if tries < min(size, 2):
            self.sets.set_cost(group, NO_WAY, SOLVED)
        elif size <= 2:
            self.sets.set_cost(group, 2 * size - 1, SOLVED)
        elif size > 4 and self.memo.find(self.sets.key[group]):
            self.sets.set_cost(group, self.memo.cost, self.memo.stage)
        elif size > MOST_FOR_QUICK_BOUND:
            self.sets.set_cost(group, 2 * size - 1, QUICK_BOUND)
        else:
            collisions = self.sets.own_collisions(self.sets.first[group], size)
            solved: bint = collisions == 0 or (collisions == 1 and tries > 2)
            self.sets.set_cost(
                group, 2 * size - (collisions == 0), SOLVED if solved else QUICK_BOUND
            )
            if not solved and size <= 4 and self.memo.find(self.sets.key[group]):
                self.sets.set_cost(group, self.memo.cost, self.memo.stage)

    @cfunc
    @inline
    @nogil
    def partition(self, group: i32, limit: i32, slack: i32) -> void:
        size = self.sets.size[group]
        self.partitions.demand(self.sets.greens[group], self.sets.needs[group])
        if size <= MOST_IN_PAIRS:
            self.partitions.count_small(
                self.sets.items, self.sets.first[group], size, limit - 2 * size, slack
            )
            self.spend(8 * size)
            return
        for batch in range(self.patterns.stride // BATCH):
            self.partitions.count_large(
                self.sets.items, self.sets.first[group], size, batch * BATCH
            )
            self.spend(size // 8)
            if self.stopped:
                return

    @cfunc
    @inline
    @nogil
    def spend(self, work: i32) -> void:
        self.work += work
        if self.work > WORK_PER_POLL:
            self.work = 0
            with gil:
                self.stopped = self.stopped or self.poll()

    @cfunc
    @nogil
    def partition_bound(self, group: i32, limit: i32, slack: i32) -> void:
        """This keeps the guesses that may cost under the limit, or are near the best."""
        first, size = self.sets.first[group], self.sets.size[group]
        self.partition(group, limit, slack)
        if self.stopped:
            return
        excess, crowding = self.partitions.fewest, self.partitions.least_crowding
        for i in range(first, first + size):
            excess = min(excess, self.partitions.collisions_of(self.sets.items[i]) - 1)
            crowding = min(crowding, self.partitions.crowding_of(self.sets.items[i]) - 1)
        if self.sets.tries[group] == 2:
            self.sets.set_cost(
                group, NO_WAY if self.partitions.fewest else 2 * size + excess, SOLVED
            )
        elif crowding == excess and self.partitions.small:
            self.sets.set_cost(group, 2 * size + excess, SOLVED)
        else:
            self.sets.set_cost(
                group, max(self.sets.cost[group], 2 * size + excess), PARTITION_BOUND
            )

    @cfunc
    @nogil
    def solve(self, group: i32, limit: i32) -> void:
        """Raise a set's bound to the limit, or solve it."""
        key: u64 = (
            scrambled(self.sets.key[group] ^ self.width) if self.width else self.sets.key[group]
        )
        if self.sets.stage[group] != SOLVED and self.memo.find(key):
            self.sets.set_cost(group, max(self.sets.cost[group], self.memo.cost), self.memo.stage)
        if self.sets.stage[group] == SOLVED or self.sets.cost[group] >= limit:
            return
        # With a width, the choice must not depend on the limit, or a cost could not be found again.
        slack: i32 = self.sets.size[group] // 8 + 2 if self.width else 0
        self.partition_bound(group, 0 if self.width else limit, slack)
        if self.sets.stage[group] != SOLVED and self.sets.cost[group] < limit and not self.stopped:
            near: i32 = 2 * self.sets.size[group] + self.partitions.fewest + slack
            best = self.try_guesses(group, limit, near if self.width else limit)
            self.sets.set_cost(group, min(best, limit), SOLVED if best < limit else PARTITION_BOUND)
        if not self.stopped:
            self.memo.keep(
                key, self.sets.size[group], self.sets.cost[group], self.sets.stage[group]
            )

    @cfunc
    @inline
    @nogil
    def try_guesses(self, group: i32, limit: i32, listed_under: i32) -> i32:
        first = self.queue.queued
        count = self.queue.add(group, listed_under)
        last: i32 = max(count - self.width, 0) if self.width else 0
        while count > last and limit > self.sets.cost[group] and not self.stopped:
            guess = self.queue.take(first, count)
            count -= 1
            if self.queue.bound < limit:
                limit = min(limit, self.try_guess(group, guess, limit))
        self.queue.queued = first
        return limit

    @cfunc
    @nogil
    def try_guess(self, group: i32, guess: i32, limit: i32) -> i32:
        sets, top_item = self.sets.count, self.sets.top_item
        self.spend(self.sets.size[group])
        total = self.sets.split(group, guess)
        total = self.tighten(sets, total, limit) if total < limit else total
        self.sets.count, self.sets.top_item = sets, top_item
        return min(total, NO_WAY)

    @cfunc
    @inline
    @nogil
    def tighten(self, first: i32, total: i64, limit: i32) -> i64:
        """The groups are in order of size."""
        last = self.sets.count
        for group in range(first, last):
            self.quick_bound(group)
            total += self.sets.cost[group] - (2 * self.sets.size[group] - 1)
            if total >= limit:
                return total
        for group in range(last - 1, first - 1, -1):
            if self.sets.stage[group] == QUICK_BOUND:
                total -= self.sets.cost[group]
                self.partition_bound(group, 0, 0)
                self.memo.keep(
                    self.sets.key[group],
                    self.sets.size[group],
                    self.sets.cost[group],
                    self.sets.stage[group],
                )
                total += self.sets.cost[group]
                if total >= limit or self.stopped:
                    return total
        for group in range(first, last):
            total -= self.sets.cost[group]
            self.solve(group, limit - total if limit < NO_WAY else NO_WAY)
            total += self.sets.cost[group]
            if total >= limit or self.stopped:
                break
        return total
