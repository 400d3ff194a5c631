"""What is known of sets' costs. Threads share the table without locks: a slot holds its key mixed
with its facts, so one that is half written matches nothing."""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, U64Buffer, i32, i64, u64, zero_fields

# How far a set has been looked into.
GLANCED = declare(ConstI32, 0)
SURVEYED = declare(ConstI32, 1)
SOLVED = declare(ConstI32, 2)
WAYS = declare(ConstI32, 4)


@final
@cclass
class Memo:
    slots: U64Buffer
    cost: i32  # these two are what `find` found: a lower bound, unless it is solved
    stage: i32

    def __init__(self, slots: U64Buffer) -> None:
        """`slots` is zeroed, and its length is a power of two."""
        zero_fields(self)
        self.slots = slots

    @cfunc
    @inline
    @nogil
    def find(self, key: u64) -> bint:
        first: i64 = key & (len(self.slots) - 2 * WAYS)
        for way in range(WAYS):
            facts = self.slots[first + 2 * way + 1]
            if self.slots[first + 2 * way] ^ facts == key:
                self.cost, self.stage = facts >> 2 & 0x3FFF_FFFF, facts & 3
                return True
        return False

    @cfunc
    @nogil
    def keep(self, key: u64, size: u64, cost: u64, stage: u64) -> void:
        """In place of the smallest set there, which is the quickest to work out again."""
        first: i64 = key & (len(self.slots) - 2 * WAYS)
        chosen = first
        for way in range(WAYS):
            at: i64 = first + 2 * way
            if self.slots[at] ^ self.slots[at + 1] == key:
                chosen = at
                break
            if self.slots[at + 1] < self.slots[chosen + 1]:
                chosen = at
        facts: u64 = size << 32 | cost << 2 | stage
        self.slots[chosen], self.slots[chosen + 1] = key ^ facts, facts
