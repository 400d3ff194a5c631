"""Estimates of endgames, kept by position. With few tiles in the bag, the same ones recur."""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I64Buffer,
        Ints,
        i32,
        u64,
        whole,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import scrambled
    from kibitz.scrabble.kernels.board.play import POINT
    from kibitz.scrabble.kernels.endgame.finishing.finisher import Finisher
    from kibitz.scrabble.kernels.rollouts.self_play import SEAT

ENDGAME_BITS = declare(ConstI32, 13)  # so many of a key's bits choose its entry

# An entry's row.
ENDGAME_KEY = declare(ConstI32, 0)
ENDGAME_GAIN = declare(ConstI32, 1)
ENDGAME_DOUBT = declare(ConstI32, 2)
ENDGAME_ROW = declare(ConstI32, 3)


@final
@cclass
class EndgameCache:
    finisher: Finisher
    rows: I64Buffer

    gain: i32  # of the side to move, to the nearest point
    doubt: i32  # the scale of its error, in thousandths of a point

    def __init__(self, finisher: Finisher) -> None:
        zero_fields(self)
        self.finisher = finisher
        self.rows = memoryview(bytearray(8 * ENDGAME_ROW << ENDGAME_BITS)).cast("q")

    @cfunc
    @nogil
    def estimate(self, racks: Ints, held: Ints, seat: i32, scoreless: i32, lead: i32) -> void:
        """Of the finisher's board, with `seat` to move."""
        other: i32 = 1 - seat
        key: u64 = scrambled(wrap64(64 * lead + scoreless))
        key = scrambled(key ^ self.rack_key(racks, seat, held[seat]))
        key = scrambled(key ^ self.rack_key(racks, other, held[other]))
        for line in range(self.finisher.board.config.rows):
            key ^= self.finisher.board.digest[line]
        row: i32 = ENDGAME_ROW * (key >> (64 - ENDGAME_BITS))
        if self.rows[row + ENDGAME_KEY] != key >> 1:
            gain = self.finisher.estimate(
                racks, seat * SEAT, held[seat], other * SEAT, held[other], scoreless, lead
            )
            self.rows[row + ENDGAME_KEY] = key >> 1
            self.rows[row + ENDGAME_GAIN] = whole(gain + (0.5 if gain > 0 else -0.5))
            self.rows[row + ENDGAME_DOUBT] = whole(POINT * self.finisher.scale)
        self.gain, self.doubt = self.rows[row + ENDGAME_GAIN], self.rows[row + ENDGAME_DOUBT]

    @cfunc
    @inline
    @nogil
    def rack_key(self, racks: Ints, seat: i32, size: i32) -> u64:
        key: u64 = 0
        for i in range(size):
            key = wrap64(key + scrambled(racks[seat * SEAT + i] + 1))
        return key
