"""The ways to give a leave's tiles to three squares, laid out for vector lanes.

A square's *role* is its place among the three. A *cast* gives a tile to each role. There is one for
each ordered pair of tiles; the third role has the third tile of a leave of three, and otherwise
the second again.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        Masks,
        i32,
        lowest,
        popcount,
        wrap64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.arrays import SpaceInts
    from kibitz.scrabble.kernels.board.play import RACK_SIZE
    from kibitz.scrabble.kernels.endgame.play_list import PlayList
    from kibitz.scrabble.kernels.endgame.solo.pair_words import PAIR_ROW
    from kibitz.words.kernels.index import folded

ROLES = declare(ConstI32, 3)
ROLE = declare(ConstI32, 32)  # from one role's tiles to the next's: room for the casts of six tiles
LEAVES_CAST = declare(ConstI32, 112)  # that are kept at once: as many as the arrays hold


@final
@cclass
class Casts:
    first: i32  # where the latest leave's casts begin
    count: i32

    leaves: Masks  # these two by slot
    counts: Ints

    # By slot, role and cast. A lane past the last cast has no letters.
    tile: SpaceInts  # as a subset
    letters: SpaceInts  # folded
    points: SpaceInts
    row: SpaceInts  # where the tile's bits begin in an answer of `PairWords`

    def __init__(self) -> None:
        zero_fields(self)

    @cfunc
    @inline
    @nogil
    def select(self, mine: PlayList, leave: i32) -> void:
        slot: i32 = leave % LEAVES_CAST
        self.first = slot * ROLES * ROLE
        if self.leaves[slot] != wrap64(mine.hashes[leave] + leave):
            self.leaves[slot] = wrap64(mine.hashes[leave] + leave)
            self.counts[slot] = self.lay_out(mine, leave)
        self.count = self.counts[slot]

    @cfunc
    @nogil
    def lay_out(self, mine: PlayList, leave: i32) -> i32:
        at: i32 = self.first
        for lane in range(at, at + ROLES * ROLE):
            self.letters[lane] = 0
        for i in range(RACK_SIZE):
            for j in range(RACK_SIZE):
                one: i32 = leave & 1 << i
                other: i32 = leave & 1 << j
                if one and other and (i != j or one == leave):
                    third: i32 = leave ^ one ^ other if popcount(leave) == ROLES else other
                    self.give(mine, at, one)
                    self.give(mine, at + ROLE, other)
                    self.give(mine, at + 2 * ROLE, third)
                    at += 1
        return at - self.first

    @cfunc
    @inline
    @nogil
    def give(self, mine: PlayList, at: i32, tile: i32) -> void:
        self.tile[at], self.letters[at] = tile, folded(mine.letters[tile])
        self.points[at], self.row[at] = mine.points[tile], PAIR_ROW * lowest(tile)
