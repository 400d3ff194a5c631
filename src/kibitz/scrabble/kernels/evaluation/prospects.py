"""What a leave can hope for from the tiles that are left to draw."""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import (
        FLOATS,
        F32Buffer,
        Floats,
        alike,
        floats_at,
        new_floats,
        put_floats,
    )
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        bit,
        f64,
        i32,
        lowest,
        u32,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.arrays import Reals
    from kibitz.scrabble.kernels.board.play import POINT, RACK_SIZE
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.words.kernels.index import IS_WORD, Index

KINDS_OF_TILE = declare(ConstI32, 64)  # at most, with the blank


@final
@cclass
class Prospects:
    index: Index
    kinds: i32
    pairs: F32Buffer  # a row for each tile: what it and another are worth together, beyond alone

    # By tile.
    alone: Reals  # its value as a leave
    share: Reals  # of the pool
    synergy: F32Buffer  # its mean in `pairs`, with a tile from the pool
    letters: u64  # those in the pool
    size: i32  # of the pool

    sevens: f64  # the chances that `find_bingos` finds
    eights: f64

    def __init__(self, index: Index, leaves: LeaveTable, kinds: i32) -> None:
        zero_fields(self)
        self.index, self.kinds = index, kinds
        self.pairs, self.synergy = new_floats(kinds * KINDS_OF_TILE), new_floats(KINDS_OF_TILE)
        point: f64 = POINT
        for second in range(kinds):
            self.alone[second] = leaves.single(second) / point
            for first in range(second + 1):
                extra: f64 = leaves.pair(first, second) / point - self.alone[first]
                self.pairs[first * KINDS_OF_TILE + second] = extra - self.alone[second]
                self.pairs[second * KINDS_OF_TILE + first] = extra - self.alone[second]

    @cfunc
    @nogil
    def draw_from(self, pool: Ints) -> void:
        self.size = self.letters = 0
        for tile in range(self.kinds):
            self.size += pool[tile]
            self.letters |= bit(tile) * (pool[tile] > 0)
        self.letters &= ~bit(0)
        each: f64 = 1.0 / max(self.size, 1)
        for tile in range(self.kinds):
            self.share[tile] = pool[tile] * each
        for part in range((self.kinds + FLOATS - 1) // FLOATS):
            total: Floats = alike(0)
            for tile in range(self.kinds):
                row: Floats = floats_at(self.pairs, tile * KINDS_OF_TILE + part * FLOATS)
                total = total + row * alike(self.share[tile])
            put_floats(self.synergy, part * FLOATS, total)

    @cfunc
    @inline
    @nogil
    def share_of(self, letters: u32) -> f64:
        share: f64 = 0
        letters &= ~IS_WORD
        while letters:
            share += self.share[lowest(letters)]
            letters &= letters - 1
        return share

    @cfunc
    @nogil
    def find_bingos(self, key: u64, size: i32, through: u32) -> void:
        """How likely a leave with no blank is to draw letters that make a word of seven; and of
        eight, with one of the board's letters. It is not worked out for more than two draws."""
        self.sevens = self.eights = 0
        through &= ~IS_WORD
        letters: u64 = self.letters if RACK_SIZE - 2 <= size < RACK_SIZE else 0
        while letters:
            letter = lowest(letters)
            letters &= letters - 1
            drawn: u64 = wrap64(key + self.index.keys[letter])
            completions: u32 = self.index.completions(drawn, size + 1)
            if size == RACK_SIZE - 1:
                self.sevens += self.share[letter] * (completions & IS_WORD)
                self.eights += self.share[letter] * (completions & through != 0)
            else:
                self.sevens += self.share[letter] * self.share_of(completions)
                self.eights += self.share[letter] * self.share_of(self.completing(drawn, through))

    @cfunc
    @inline
    @nogil
    def completing(self, six: u64, through: u32) -> u32:
        """The letters that make a word with six tiles and any one of the board's letters."""
        letters: u32 = 0
        while through:
            seven: u64 = wrap64(six + self.index.keys[lowest(through)])
            through &= through - 1
            letters |= self.index.completions(seven, RACK_SIZE)
        return letters
