"""Plays that have been good enough before, with the same tiles in hand.

Most of a player's options change nothing that matters, so one answer meets them all. A killer is
kept with a digest of the squares that it depends on; if that still holds, it can be tried before
any plays are listed.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        U64Buffer,
        i32,
        lowest,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import GOLDEN
    from kibitz.scrabble.kernels.board import Board
    from kibitz.scrabble.kernels.play import STRIDE
    from kibitz.scrabble.kernels.play_list import line_in, span_in

KILLER_BITS = declare(ConstI32, 14)


@final
@cclass
class Killers:
    board: Board
    slots: U64Buffer  # the key, the play, its facts and the digest
    facts: u64  # of the last one found

    def __init__(self, board: Board) -> None:
        zero_fields(self)
        self.board, self.slots = board, memoryview(bytearray(32 << KILLER_BITS)).cast("Q")

    @cfunc
    @inline
    @nogil
    def find(self, key: u64) -> u64:
        """A play that is legal now, or 0."""
        at: i32 = 4 * (key >> 64 - KILLER_BITS)
        self.facts = self.slots[at + 2]
        if self.slots[at] != key or self.slots[at + 3] != self.digest(self.facts):
            return 0
        return self.slots[at + 1]

    @cfunc
    @inline
    @nogil
    def keep(self, key: u64, play: u64, facts: u64) -> void:
        at: i32 = 4 * (key >> 64 - KILLER_BITS)
        self.slots[at], self.slots[at + 1] = key, play
        self.slots[at + 2], self.slots[at + 3] = facts, self.digest(facts)

    @cfunc
    @inline
    @nogil
    def digest(self, facts: u64) -> u64:
        line, places = line_in(facts), span_in(facts)
        digest: u64 = self.board.occupied[line] & (places | places << 1 | places >> 1)
        digest = 2 * digest + (self.board.tile_count == 0)
        while places:
            square: i32 = line * STRIDE + lowest(places)
            places &= places - 1
            points: u64 = (
                self.board.face[square]
                if self.board.letter[square]
                else self.board.cross_points[square] + 1
            )
            digest = wrap64((digest ^ digest >> 29 ^ self.board.cross_letters[square]) * GOLDEN)
            digest = wrap64((digest ^ digest >> 29 ^ points) * GOLDEN)
        return digest
