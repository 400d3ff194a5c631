"""The least total of guesses that finds every answer in a set, within so many tries.

A search is given a `limit`. It returns the true cost if that is less, and otherwise a lower bound
that is at least the limit. A guess's groups get ever dearer bounds until they rule it out:

1. 2n - 1 for n answers; or 2n, unless one of them tells all the others apart; or what is known.
2. A survey of every guess against the group.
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
    from kibitz.wordle.kernels.memo import GLANCED, SOLVED, SURVEYED, Memo
    from kibitz.wordle.kernels.patterns import Patterns
    from kibitz.wordle.kernels.sets import NO_WAY, Sets
    from kibitz.wordle.kernels.shortlist import Shortlist
    from kibitz.wordle.kernels.survey import BATCH, MOST_IN_PAIRS, Survey

MOST_GLANCED = declare(ConstI32, 24)  # answers; a larger set hardly ever tells itself apart
WORK_PER_POLL = declare(ConstI32, 20_000)


@final
@cclass
class Search:
    patterns: Patterns
    survey: Survey
    memo: Memo
    sets: Sets
    shortlist: Shortlist
    width: i32
    poll: Any
    work: i64
    stopped: bint

    def __init__(self, patterns: Patterns, memo: U64Buffer, hard: bint, tries: i32) -> None:
        zero_fields(self)
        self.patterns, self.survey, self.memo = patterns, Survey(patterns), Memo(memo)
        self.sets = Sets(patterns, hard, tries)
        self.shortlist = Shortlist(self.sets, self.survey, tries)

    def begin(self, answers: I32Buffer, tries: i32, greens: u64, needs: u64, poll: Any) -> None:
        """The set that the other methods are about. `poll` must not raise; once it returns true,
        they return None."""
        self.poll, self.stopped, self.shortlist.queued = poll, False, 0
        self.sets.begin(answers, tries, greens, needs)

    def best_cost(self, limit: i32, width: i32) -> Any:
        self.width = width
        with nogil:
            self.glance(0)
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
            self.take_survey(0, limit, 0)
            count = 0 if self.stopped else self.shortlist.add(0, limit)
        found = [(self.shortlist.take(0, count - n), self.shortlist.bound) for n in range(count)]
        self.shortlist.queued = 0
        return None if self.stopped else found

    @cfunc
    @inline
    @nogil
    def glance(self, group: i32) -> void:
        size, tries = self.sets.size[group], self.sets.tries[group]
        if tries < min(size, 2):
            self.sets.note(group, NO_WAY, SOLVED)
        elif size <= 2:
            self.sets.note(group, 2 * size - 1, SOLVED)
        elif size > 4 and self.memo.find(self.sets.key[group]):
            self.sets.note(group, self.memo.cost, self.memo.stage)
        elif size > MOST_GLANCED:
            self.sets.note(group, 2 * size - 1, GLANCED)
        else:
            repeats = self.sets.own_repeats(self.sets.first[group], size)
            solved: bint = repeats == 0 or (repeats == 1 and tries > 2)
            self.sets.note(group, 2 * size - (repeats == 0), SOLVED if solved else GLANCED)
            if not solved and size <= 4 and self.memo.find(self.sets.key[group]):
                self.sets.note(group, self.memo.cost, self.memo.stage)

    @cfunc
    @inline
    @nogil
    def take_survey(self, group: i32, limit: i32, slack: i32) -> void:
        size = self.sets.size[group]
        self.survey.demand(self.sets.greens[group], self.sets.needs[group])
        if size <= MOST_IN_PAIRS:
            self.survey.take(self.sets.items, self.sets.first[group], size, limit - 2 * size, slack)
            self.spend(8 * size)
            return
        for batch in range(self.patterns.stride // BATCH):
            self.survey.take_large(self.sets.items, self.sets.first[group], size, batch * BATCH)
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
    def bound_by_survey(self, group: i32, limit: i32, slack: i32) -> void:
        """The survey keeps the guesses that may cost under the limit, or are near the best."""
        first, size = self.sets.first[group], self.sets.size[group]
        self.take_survey(group, limit, slack)
        if self.stopped:
            return
        excess, plain = self.survey.fewest, self.survey.least_crowding
        for i in range(first, first + size):
            excess = min(excess, self.survey.repeats_of(self.sets.items[i]) - 1)
            plain = min(plain, self.survey.crowding_of(self.sets.items[i]) - 1)
        if self.sets.tries[group] == 2:
            self.sets.note(group, NO_WAY if self.survey.fewest else 2 * size + excess, SOLVED)
        elif plain == excess and self.survey.small:
            self.sets.note(group, 2 * size + excess, SOLVED)
        else:
            self.sets.note(group, max(self.sets.cost[group], 2 * size + excess), SURVEYED)

    @cfunc
    @nogil
    def solve(self, group: i32, limit: i32) -> void:
        """Raise a set's bound to the limit, or solve it."""
        key: u64 = (
            scrambled(self.sets.key[group] ^ self.width) if self.width else self.sets.key[group]
        )
        if self.sets.stage[group] != SOLVED and self.memo.find(key):
            self.sets.note(group, max(self.sets.cost[group], self.memo.cost), self.memo.stage)
        if self.sets.stage[group] == SOLVED or self.sets.cost[group] >= limit:
            return
        # With a width, the choice must not depend on the limit, or a cost could not be found again.
        slack: i32 = self.sets.size[group] // 8 + 2 if self.width else 0
        self.bound_by_survey(group, 0 if self.width else limit, slack)
        if self.sets.stage[group] != SOLVED and self.sets.cost[group] < limit and not self.stopped:
            near: i32 = 2 * self.sets.size[group] + self.survey.fewest + slack
            best = self.try_guesses(group, limit, near if self.width else limit)
            self.sets.note(group, min(best, limit), SOLVED if best < limit else SURVEYED)
        if not self.stopped:
            self.memo.keep(
                key, self.sets.size[group], self.sets.cost[group], self.sets.stage[group]
            )

    @cfunc
    @inline
    @nogil
    def try_guesses(self, group: i32, limit: i32, listed_under: i32) -> i32:
        first = self.shortlist.queued
        count = self.shortlist.add(group, listed_under)
        last: i32 = max(count - self.width, 0) if self.width else 0
        while count > last and limit > self.sets.cost[group] and not self.stopped:
            guess = self.shortlist.take(first, count)
            count -= 1
            if self.shortlist.bound < limit:
                limit = min(limit, self.try_guess(group, guess, limit))
        self.shortlist.queued = first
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
            self.glance(group)
            total += self.sets.cost[group] - (2 * self.sets.size[group] - 1)
            if total >= limit:
                return total
        for group in range(last - 1, first - 1, -1):
            if self.sets.stage[group] == GLANCED:
                total -= self.sets.cost[group]
                self.bound_by_survey(group, 0, 0)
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
