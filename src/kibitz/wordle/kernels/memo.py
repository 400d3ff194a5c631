"""What is known of sets' costs. Threads share the table without locks: a slot holds its key mixed
with its facts, so one that is half written matches nothing."""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, U64Buffer, i32, i64, u64, zero_fields

# The stages: how far a set has been looked into.
QUICK_BOUND = declare(ConstI32, 0)
PARTITION_BOUND = declare(ConstI32, 1)
SOLVED = declare(ConstI32, 2)

# A slot is two words, and a key may be in any of the slots of one bucket.
SLOT_CHECK = declare(ConstI32, 0)  # the key, mixed with the facts
SLOT_FACTS = declare(ConstI32, 1)
SLOT_WORDS = declare(ConstI32, 2)
WAYS = declare(ConstI32, 4)  # slots in a bucket

# The facts are a set's size, its cost and its stage. The size is highest, so that they sort by it.
SIZE_SHIFT = declare(ConstI32, 32)
COST_SHIFT = declare(ConstI32, 2)
COST_MASK = declare(ConstI32, (1 << 30) - 1)
STAGE_MASK = declare(ConstI32, 3)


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
        first: i64 = key & (len(self.slots) - SLOT_WORDS * WAYS)
        for way in range(WAYS):
            at: i64 = first + SLOT_WORDS * way
            facts = self.slots[at + SLOT_FACTS]
            if self.slots[at + SLOT_CHECK] ^ facts == key:
                self.cost, self.stage = facts >> COST_SHIFT & COST_MASK, facts & STAGE_MASK
                return True
        return False

    @cfunc
    @nogil
    def keep(self, key: u64, size: u64, cost: u64, stage: u64) -> void:
        """In place of the smallest set there, which is the quickest to work out again."""
        first: i64 = key & (len(self.slots) - SLOT_WORDS * WAYS)
        chosen = first
        for way in range(WAYS):
            at: i64 = first + SLOT_WORDS * way
            if self.slots[at + SLOT_CHECK] ^ self.slots[at + SLOT_FACTS] == key:
                chosen = at
                break
            if self.slots[at + SLOT_FACTS] < self.slots[chosen + SLOT_FACTS]:
                chosen = at
        facts: u64 = size << SIZE_SHIFT | cost << COST_SHIFT | stage
        self.slots[chosen + SLOT_CHECK], self.slots[chosen + SLOT_FACTS] = key ^ facts, facts
