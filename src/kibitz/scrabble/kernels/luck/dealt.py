"""The record of a draw, as it stands when its owner is next on turn.

A *group* is up to seven sorted tiles in 64 bits: a byte for each, lowest first, that holds its code
plus one. A record's board is kept beside it, row by row.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, Ints, Masks, bit, i32, u64, zero_fields

DEALT_SEAT = declare(ConstI32, 0)  # that drew
DEALT_LEAD = declare(ConstI32, 1)  # seat 0's
DEALT_SCORELESS = declare(ConstI32, 2)  # turns in a row
DEALT_DRAWN = declare(ConstI32, 3)  # a group
DEALT_KEPT = declare(ConstI32, 4)  # a group for each seat: what its last turn left it
DEALT_RETURNED = declare(ConstI32, 6)  # and what that turn exchanged
DEALT_ROW = declare(ConstI32, 8)


@cfunc
@inline
@nogil
def first_in_group(group: u64) -> i32:
    """-1 if it is empty."""
    code: i32 = group & 255
    return code - 1


@cfunc
@inline
@nogil
def group_size(group: u64) -> i32:
    size: i32 = 0
    while group >> 8 * size:
        size += 1
    return size


@cfunc
@inline
@nogil
def place_in_group(group: u64, tile: i32) -> i32:
    """The first bit of a tile, or of where it would go."""
    at: i32 = 0
    while 0 <= first_in_group(group >> at) < tile:
        at += 8
    return at


@cfunc
@inline
@nogil
def group_with(group: u64, tile: i32) -> u64:
    at = place_in_group(group, tile)
    before: u64 = group & (bit(at) - 1)
    return before | bit(at) * (tile + 1) | (group ^ before) << 8


@cfunc
@inline
@nogil
def group_without(group: u64, tile: i32) -> u64:
    """The same group, if it lacks the tile."""
    at = place_in_group(group, tile)
    if first_in_group(group >> at) != tile:
        return group
    return group & (bit(at) - 1) | group >> (at + 8) << at


@final
@cclass
class Undrawn:
    """A game's state apart from the board, in which neither seat has replaced its tiles."""

    seat: i32
    lead: i32
    scoreless: i32
    off_board: i32  # tiles
    over: bint
    kept: Masks  # these three by seat
    returned: Masks
    kept_value: Ints

    def __init__(self) -> None:
        zero_fields(self)

    @cfunc
    @nogil
    def become(self, other: "Undrawn") -> void:
        self.seat, self.lead, self.scoreless = other.seat, other.lead, other.scoreless
        self.off_board, self.over = other.off_board, other.over
        for seat in range(2):
            self.kept[seat], self.returned[seat] = other.kept[seat], other.returned[seat]
            self.kept_value[seat] = other.kept_value[seat]
