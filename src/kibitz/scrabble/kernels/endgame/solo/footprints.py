"""Tell whether some free squares are as they were on another board of the same search.

A *footprint* is a set of free squares. All that is known of one follows from the runs beside it, so
it changes only when a play touches it. Each play that has been made gets a *name*, from its tiles
and the names of the earlier plays that it meets, and that settles the runs that it made. Two boards
agree on a footprint if the plays that touch it have the same names.

Sets of squares are folded into 16 rows of 16. On a larger board, a play may seem to touch more.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Masks,
        bit,
        i32,
        lowest,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import scrambled
    from kibitz.scrabble.kernels.arrays import SlotMasks, SquareInts
    from kibitz.scrabble.kernels.board.play import DOWN, STRIDE, transposed
    from kibitz.scrabble.kernels.endgame.undo_log import LINE_ROOM, UndoLog

FOOTPRINT_WORDS = declare(ConstI32, 4)
FOLD = declare(ConstI32, 16)  # rows, and squares in each


@final
@cclass
class Footprints:
    undo_log: UndoLog
    bit_of: SquareInts  # a square's place in a footprint
    seen: Masks  # the footprint that is being gathered

    # By the undo log's count.
    paths: Masks  # a hash of the boards on the way, for which the others were worked out
    names: Masks
    touched: SlotMasks  # as a footprint

    def __init__(self, undo_log: UndoLog) -> None:
        zero_fields(self)
        self.undo_log = undo_log
        for row in range(DOWN):
            for column in range(DOWN):
                place: i32 = row % FOLD * FOLD + column % FOLD
                self.bit_of[row * STRIDE + column] = self.bit_of[transposed(row, column)] = place

    @cfunc
    @inline
    @nogil
    def clear(self) -> void:
        for word in range(FOOTPRINT_WORDS):
            self.seen[word] = 0

    @cfunc
    @inline
    @nogil
    def add(self, square: i32) -> void:
        self.seen[self.bit_of[square] >> 6] |= bit(self.bit_of[square] & 63)

    @cfunc
    @inline
    @nogil
    def add_places(self, line: i32, places: i32) -> void:
        while places:
            self.add(line * STRIDE + lowest(places))
            places &= places - 1

    @cfunc
    @nogil
    def catch_up(self) -> void:
        """Call it before `signature`, whenever plays have been made or taken back."""
        path: u64 = self.undo_log.hashes[0]
        for made in range(1, self.undo_log.made + 1):
            path = wrap64(scrambled(path) + self.undo_log.hashes[made])
            if self.paths[made] != path:
                self.paths[made] = path
                self.name_play(made)

    @cfunc
    @inline
    @nogil
    def name_play(self, made: i32) -> void:
        self.clear()
        rows: u64 = self.undo_log.lines[made] & (bit(DOWN) - 1)
        while rows:
            self.add_places(lowest(rows), self.undo_log.touched[made * LINE_ROOM + lowest(rows)])
            rows &= rows - 1
        for word in range(FOOTPRINT_WORDS):
            self.touched[made * FOOTPRINT_WORDS + word] = self.seen[word]
        tiles: u64 = self.undo_log.hashes[made] ^ self.undo_log.hashes[made - 1]
        self.names[made] = scrambled(wrap64(tiles + self.signature(made - 1)))

    @cfunc
    @inline
    @nogil
    def signature(self, plays: i32) -> u64:
        """Of the plays that touch `seen`, among the first so many."""
        signature: u64 = 0
        for made in range(1, plays + 1):
            shared: u64 = 0
            for word in range(FOOTPRINT_WORDS):
                shared |= self.seen[word] & self.touched[made * FOOTPRINT_WORDS + word]
            signature ^= self.names[made] * (shared != 0)
        return signature
