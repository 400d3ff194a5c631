"""The ranked moves of one search after another, gathered for Python to take away.

Each search adds a header, and then a record for each move, best first. All fields have 64 bits.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, gil, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, I64Buffer, i64, zero_fields
    from kibitz.scrabble.kernels.movegen.ranking import Ranking

# A search's header.
HEADER_PLACEMENTS = declare(ConstI32, 0)  # how many the search met
HEADER_MOVES = declare(ConstI32, 1)  # how many records follow
HEADER_FIELDS = declare(ConstI32, 2)

# A move's record.
MOVE_PLAY = declare(ConstI32, 0)  # packed, as play.py describes
MOVE_SCORE = declare(ConstI32, 1)
MOVE_EQUITY = declare(ConstI32, 2)  # in thousandths of a point
MOVE_FIELDS = declare(ConstI32, 3)


@final
@cclass
class MoveList:
    memory: bytearray
    fields: I64Buffer  # the same memory
    used: i64
    room: i64
    out_of_memory: bint

    def __init__(self) -> None:
        zero_fields(self)

    def searches(self) -> list[tuple[int, bytes]]:
        """For each search, how many placements it met, and its moves' records."""
        if self.out_of_memory:
            raise MemoryError
        searches = []
        header: i64 = 0
        while header < self.used:
            first: i64 = header + HEADER_FIELDS
            end: i64 = first + MOVE_FIELDS * self.fields[header + HEADER_MOVES]
            records = bytes(memoryview(self.memory)[8 * first : 8 * end])
            searches.append((self.fields[header + HEADER_PLACEMENTS], records))
            header = end
        return searches

    @cfunc
    @nogil
    def append(self, ranking: Ranking, placements: i64) -> void:
        ranking.finish()
        self.out_of_memory |= ranking.out_of_memory
        if not self.make_room(HEADER_FIELDS + MOVE_FIELDS * ranking.count):
            return
        self.fields[self.used + HEADER_PLACEMENTS] = placements
        self.fields[self.used + HEADER_MOVES] = ranking.count
        at: i64 = self.used + HEADER_FIELDS
        for rank in range(ranking.count):
            self.fields[at + MOVE_PLAY] = ranking.play(rank)
            self.fields[at + MOVE_SCORE] = ranking.score(rank)
            self.fields[at + MOVE_EQUITY] = ranking.equity(rank)
            at += MOVE_FIELDS
        self.used = at

    @cfunc
    @nogil
    def make_room(self, more: i64) -> bint:
        if self.used + more > self.room:
            with gil:
                try:
                    extra = bytearray(8 * (self.room + more))
                    self.memory = self.memory + extra if self.room else extra
                    self.fields = memoryview(self.memory).cast("q")
                    self.room = len(self.fields)
                except MemoryError:
                    self.out_of_memory = True
        return not self.out_of_memory
