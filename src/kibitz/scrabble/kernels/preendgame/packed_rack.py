"""Up to seven tiles in 64 bits: a byte for each, its code plus one, with the least tile lowest."""

from cython import cfunc, compiled, declare, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, ConstU64, U8View, bit, i32, u64
    from kibitz.scrabble.kernels.board.config import GameConfig
    from kibitz.scrabble.kernels.board.play import BLANK, rack_tile, tile_of
    from kibitz.scrabble.kernels.movegen.rack import Rack

PACKED_BITS = declare(ConstI32, 8)  # for each tile
PACKED_MASK = declare(ConstU64, 255)
NOT_HELD = declare(ConstU64, 255)  # the leave of a play that needs other tiles


@cfunc
@inline
@nogil
def with_packed(rack: u64, tiles: u64) -> u64:
    while tiles:
        code: u64 = tiles & PACKED_MASK
        tiles >>= PACKED_BITS
        at: i32 = 0
        while rack >> at and rack >> at & PACKED_MASK < code:
            at += PACKED_BITS
        lesser: u64 = rack & (bit(at) - 1)
        rack = lesser | code << at | (rack ^ lesser) << PACKED_BITS
    return rack


@cfunc
@inline
@nogil
def with_tiles(rack: u64, tiles: U8View, first: i32, end: i32) -> u64:
    for at in range(first, end):
        rack = with_packed(rack, tiles[at] + 1)
    return rack


@cfunc
@inline
@nogil
def packed_leave(rack: u64, play: u64) -> u64:
    """What a placement leaves, or `NOT_HELD`."""
    number: i32 = 0
    while tile_of(play, number):
        code: u64 = rack_tile(tile_of(play, number)) + 1
        at: i32 = 0
        while rack >> at & PACKED_MASK != code:
            if not rack >> at:
                return NOT_HELD
            at += PACKED_BITS
        rack = rack & (bit(at) - 1) | rack >> at >> PACKED_BITS << at
        number += 1
    return rack


@cfunc
@inline
@nogil
def packed_size(rack: u64) -> i32:
    size: i32 = 0
    while rack >> PACKED_BITS * size:
        size += 1
    return size


@cfunc
@inline
@nogil
def packed_tile(rack: u64, number: i32) -> i32:
    code: i32 = rack >> PACKED_BITS * number & PACKED_MASK
    return code - 1


@cfunc
@inline
@nogil
def packed_blanks(rack: u64) -> i32:
    blanks: i32 = 0
    while packed_tile(rack, blanks) == BLANK:
        blanks += 1
    return blanks


@cfunc
@inline
@nogil
def packed_points(rack: u64, config: GameConfig) -> i32:
    points: i32 = 0
    for number in range(packed_size(rack)):
        points += config.values[packed_tile(rack, number)]
    return points


@cfunc
@inline
@nogil
def packed_subset(part: u64, whole_rack: u64) -> i32:
    """Where some tiles lie in a rack, as bits, taking the earliest of equals; or else -1."""
    subset: i32 = 0
    for number in range(packed_size(whole_rack)):
        if packed_tile(part, 0) == packed_tile(whole_rack, number):
            subset |= 1 << number
            part >>= PACKED_BITS
    return -1 if part else subset


@cfunc
@inline
@nogil
def unpack_rack(tiles: u64, rack: Rack) -> void:
    rack.size = packed_size(tiles)
    for number in range(rack.size):
        rack.tiles[number] = packed_tile(tiles, number)
