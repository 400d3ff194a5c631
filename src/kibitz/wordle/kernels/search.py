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
    from kibitz.wordle.kernels.hard_mode import greens_after, needs_after
    from kibitz.wordle.kernels.heap import make_heap, pop_least
    from kibitz.wordle.kernels.memo import GLANCED, SOLVED, SURVEYED, Memo
    from kibitz.wordle.kernels.patterns import Patterns
    from kibitz.wordle.kernels.survey import BATCH, MOST_IN_PAIRS, MOST_PATTERNS, Survey, integers

NO_WAY = declare(ConstI32, 1 << 28)
MOST_GLANCED = declare(ConstI32, 24)  # answers; a larger set hardly ever tells itself apart
WORK_PER_POLL = declare(ConstI32, 20_000)
GUESS_BITS = declare(ConstI32, 20)


@final
@cclass
class Search:
    patterns: Patterns
    survey: Survey
    memo: Memo
    hard: bint
    width: i32
    poll: Any
    work: i64
    stopped: bint

    # Stacks. A set is some items, and the sets of a guess's groups lie above it.
    items: I32Buffer
    top_item: i32
    sets: i32
    first: I32Buffer  # these by set
    size: I32Buffer
    tries: I32Buffer
    cost: I32Buffer  # a lower bound, unless it is solved
    stage: I32Buffer
    key: U64Buffer
    greens: U64Buffer
    needs: U64Buffer
    queue: I64Buffer  # of guesses to try
    queued: i64

    answer_keys: U64Buffer
    counts: I32Buffer  # by pattern; all 0 between uses
    colours: I32Buffer  # by place in a set
    kinds: I32Buffer  # the patterns that occur

    def __init__(self, patterns: Patterns, memo: U64Buffer, hard: bint, tries: i32) -> None:
        zero_fields(self)
        self.patterns, self.survey, self.memo = patterns, Survey(patterns), Memo(memo)
        self.hard, answers, room = hard, patterns.answers, (tries + 1) * patterns.answers + 1
        self.items, self.first, self.size = integers(room), integers(room), integers(room)
        self.tries, self.cost, self.stage = integers(room), integers(room), integers(room)
        self.key, self.greens, self.needs = words(room), words(room), words(room)
        self.queue = words((tries + 1) * patterns.guesses).cast("B").cast("q")
        self.counts, self.colours = integers(MOST_PATTERNS), integers(answers)
        self.kinds, self.answer_keys = integers(answers), words(answers)
        for answer in range(answers):
            self.answer_keys[answer] = scrambled(wrap64(GOLDEN * (answer + 1)))

    def begin(self, answers: I32Buffer, tries: i32, greens: u64, needs: u64, poll: Any) -> None:
        """The set that the other methods are about. `poll` must not raise; once it returns true,
        they return None."""
        self.poll, self.stopped, self.queued = poll, False, 0
        self.sets, self.top_item = 1, len(answers)
        self.items[: len(answers)] = answers
        self.first[0], self.size[0] = 0, len(answers)
        self.describe(0, tries, greens, needs)

    def best_cost(self, limit: i32, width: i32) -> Any:
        self.width = width
        with nogil:
            self.glance(0)
            self.solve(0, limit)
        return None if self.stopped else self.cost[0]

    def cost_of(self, guess: i32, limit: i32, width: i32) -> Any:
        self.width = width
        with nogil:
            cost = self.try_guess(0, guess, limit)
        return None if self.stopped else cost

    def ranking(self, limit: i32) -> Any:
        """The guesses whose lower bounds are under a limit, likeliest first, with those bounds."""
        with nogil:
            self.take_survey(0, limit, 0)
            count = 0 if self.stopped else self.list_guesses(0, limit)
        found = [pop_least(self.queue, 0, count - n) for n in range(count)]
        self.queued = 0
        mask = (1 << GUESS_BITS) - 1
        return None if self.stopped else [(x & mask, x >> GUESS_BITS & mask) for x in found]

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
    def note(self, group: i32, cost: i32, stage: i32) -> void:
        self.cost[group], self.stage[group] = cost, stage

    @cfunc
    @inline
    @nogil
    def glance(self, group: i32) -> void:
        size, tries = self.size[group], self.tries[group]
        if tries < min(size, 2):
            self.note(group, NO_WAY, SOLVED)
        elif size <= 2:
            self.note(group, 2 * size - 1, SOLVED)
        elif size > 4 and self.memo.find(self.key[group]):
            self.note(group, self.memo.cost, self.memo.stage)
        elif size > MOST_GLANCED:
            self.note(group, 2 * size - 1, GLANCED)
        else:
            repeats = self.own_repeats(self.first[group], size)
            solved: bint = repeats == 0 or (repeats == 1 and tries > 2)
            self.note(group, 2 * size - (repeats == 0), SOLVED if solved else GLANCED)
            if not solved and size <= 4 and self.memo.find(self.key[group]):
                self.note(group, self.memo.cost, self.memo.stage)

    @cfunc
    @nogil
    def own_repeats(self, first: i32, size: i32) -> i32:
        """The fewest that one of the answers has as a guess, or 2 if that is less."""
        fewest: i32 = 2
        for guess in range(first, first + size):
            repeats: i32 = 0
            seen: i32 = 0
            while seen < size and repeats < fewest:
                pattern = self.patterns.pattern(self.items[first + seen], self.items[guess])
                repeats += self.counts[pattern]
                self.counts[pattern], self.colours[seen] = 1, pattern
                seen += 1
            for i in range(seen):
                self.counts[self.colours[i]] = 0
            fewest = min(fewest, repeats)
            if not fewest:
                break
        return fewest

    @cfunc
    @inline
    @nogil
    def take_survey(self, group: i32, limit: i32, slack: i32) -> void:
        size = self.size[group]
        self.survey.demand(self.greens[group], self.needs[group])
        if size <= MOST_IN_PAIRS:
            self.survey.take(self.items, self.first[group], size, limit - 2 * size, slack)
            self.spend(8 * size)
            return
        for batch in range(self.patterns.stride // BATCH):
            self.survey.take_large(self.items, self.first[group], size, batch * BATCH)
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
        first, size = self.first[group], self.size[group]
        self.take_survey(group, limit, slack)
        if self.stopped:
            return
        excess, plain = self.survey.fewest, self.survey.least_crowding
        for i in range(first, first + size):
            excess = min(excess, self.survey.repeats_of(self.items[i]) - 1)
            plain = min(plain, self.survey.crowding_of(self.items[i]) - 1)
        if self.tries[group] == 2:
            self.note(group, NO_WAY if self.survey.fewest else 2 * size + excess, SOLVED)
        elif plain == excess and self.survey.small:
            self.note(group, 2 * size + excess, SOLVED)
        else:
            self.note(group, max(self.cost[group], 2 * size + excess), SURVEYED)

    @cfunc
    @nogil
    def solve(self, group: i32, limit: i32) -> void:
        """Raise a set's bound to the limit, or solve it."""
        key: u64 = scrambled(self.key[group] ^ self.width) if self.width else self.key[group]
        if self.stage[group] != SOLVED and self.memo.find(key):
            self.note(group, max(self.cost[group], self.memo.cost), self.memo.stage)
        if self.stage[group] == SOLVED or self.cost[group] >= limit:
            return
        # With a width, the choice must not depend on the limit, or a cost could not be found again.
        slack: i32 = self.size[group] // 8 + 2 if self.width else 0
        self.bound_by_survey(group, 0 if self.width else limit, slack)
        if self.stage[group] != SOLVED and self.cost[group] < limit and not self.stopped:
            near: i32 = 2 * self.size[group] + self.survey.fewest + slack
            best = self.try_guesses(group, limit, near if self.width else limit)
            self.note(group, min(best, limit), SOLVED if best < limit else SURVEYED)
        if not self.stopped:
            self.memo.keep(key, self.size[group], self.cost[group], self.stage[group])

    @cfunc
    @inline
    @nogil
    def try_guesses(self, group: i32, limit: i32, listed_under: i32) -> i32:
        first = self.queued
        count = self.list_guesses(group, listed_under)
        last: i32 = max(count - self.width, 0) if self.width else 0
        while count > last and limit > self.cost[group] and not self.stopped:
            item = pop_least(self.queue, first, count)
            count -= 1
            if item >> GUESS_BITS & ((1 << GUESS_BITS) - 1) < limit:
                limit = min(limit, self.try_guess(group, item & ((1 << GUESS_BITS) - 1), limit))
        self.queued = first
        return limit

    @cfunc
    @nogil
    def list_guesses(self, group: i32, limit: i32) -> i32:
        """Make a heap of the surveyed guesses that may cost less than the limit."""
        first, size, start = self.first[group], self.size[group], self.queued
        most: i32 = min(limit - 2 * size, size - 1)  # repeats, and not so many
        for i in range(first, first + size):
            if self.survey.repeats_of(self.items[i]) <= most:
                self.enqueue(self.items[i], size, 1)
        for block in range(self.patterns.stride // LANES):
            if self.survey.small and least(read(self.survey.small_repeats, block * LANES)) >= most:
                continue
            for guess in range(block * LANES, (block + 1) * LANES):
                near: bint = self.survey.repeats_of(guess) < most and not self.survey.barred[guess]
                if near and not self.holds(group, guess):
                    self.enqueue(guess, size, 0)
        make_heap(self.queue, start, self.queued - start)
        return self.queued - start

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
    def enqueue(self, guess: i32, size: i32, is_answer: i32) -> void:
        excess: i64 = self.survey.repeats_of(guess) - is_answer
        promise: i64 = 4 * (excess + 1) + self.survey.crowding_of(guess)
        self.queue[self.queued] = (promise << GUESS_BITS | 2 * size + excess) << GUESS_BITS | guess
        self.queued += 1

    @cfunc
    @nogil
    def try_guess(self, group: i32, guess: i32, limit: i32) -> i32:
        sets, top_item = self.sets, self.top_item
        self.spend(self.size[group])
        total = self.split(group, guess)
        total = self.tighten(sets, total, limit) if total < limit else total
        self.sets, self.top_item = sets, top_item
        return min(total, NO_WAY)

    @cfunc
    @inline
    @nogil
    def tighten(self, first: i32, total: i64, limit: i32) -> i64:
        """The groups are in order of size."""
        last = self.sets
        for group in range(first, last):
            self.glance(group)
            total += self.cost[group] - (2 * self.size[group] - 1)
            if total >= limit:
                return total
        for group in range(last - 1, first - 1, -1):
            if self.stage[group] == GLANCED:
                total -= self.cost[group]
                self.bound_by_survey(group, 0, 0)
                self.memo.keep(
                    self.key[group], self.size[group], self.cost[group], self.stage[group]
                )
                total += self.cost[group]
                if total >= limit or self.stopped:
                    return total
        for group in range(first, last):
            total -= self.cost[group]
            self.solve(group, limit - total if limit < NO_WAY else NO_WAY)
            total += self.cost[group]
            if total >= limit or self.stopped:
                break
        return total

    @cfunc
    @inline
    @nogil
    def split(self, group: i32, guess: i32) -> i64:
        """Stack a guess's groups of three or more, smallest first. Returns the plainest bound."""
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
        sets = self.sets
        for kind in range(kinds):
            pattern = self.kinds[kind]
            count = self.counts[pattern]
            self.counts[pattern] = 0
            if count > 2:
                self.insert_group(sets, count, pattern)
            elif count > tries and size > 1:
                total = NO_WAY
        for each in range(sets, self.sets):  # until it is described, its tries are its pattern
            self.first[each] = self.counts[self.tries[each]] = self.top_item
            self.top_item += self.size[each]
        for i in range(size):
            place = self.counts[self.colours[i]]
            if place:
                self.items[place] = self.items[first + i]
                self.counts[self.colours[i]] = place + 1
        for each in range(sets, self.sets):
            pattern = self.tries[each]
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
        at = self.sets
        self.sets += 1
        while at > lowest_set and self.size[at - 1] > size:
            self.size[at], self.tries[at] = self.size[at - 1], self.tries[at - 1]
            at -= 1
        self.size[at], self.tries[at] = size, pattern


def words(count: int) -> memoryview:
    return memoryview(bytearray(8 * count)).cast("Q")
