"""What a learned playout sees in a move. Each feature is a place in one table of weights."""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, i32, popcount, zero_fields
    from kibitz.go.kernels.arrays import MoveInts
    from kibitz.go.kernels.eyes import is_true_eye
    from kibitz.go.kernels.shapes import Shapes
    from kibitz.go.kernels.stones import BLACK, BORDER, WHITE, Stones

# Where each kind starts in the table. Moves near the action have one copy, and the rest another.
PATTERNS = declare(ConstI32, 0)
CONTACTS = declare(ConstI32, 65536)
OUTCOMES = declare(ConstI32, 69632)
FAR = declare(ConstI32, 70656)

# What is on one side of a point. A stone's state adds its liberties, from 1 to 3 or more.
OWN = declare(ConstI32, 1)
ENEMY = declare(ConstI32, 4)

# What a move does for its own chain: 0 to 3 are for five liberties or more, down to two.
TWO_FOR_SEVERAL = declare(ConstI32, 4)  # and 3 is two for a lone stone
SELF_ATARI = declare(ConstI32, 4)  # plus the stones, up to 4
FATES = declare(ConstI32, 9)

# What a side tells is one number, so that the four are merged by `|`: three bits for each side's
# state, a bit for each side that is captured, and three counts of stones, each as that many bits.
TAKEN_SIDES = declare(ConstI32, 12)
STAKES = declare(ConstI32, 16)  # threatened, rescued, captured


@final
@cclass
class Features:
    news: MoveInts  # by side, mover, colour, liberties and stones
    effects: MoveInts  # by stakes
    fates: MoveInts  # by liberties and joining: a compiler would branch on the sum, and guess badly
    shapes: Shapes
    pattern: i32
    contact: i32  # three bits for the state of each side
    outcome: i32  # the stones that it captures, rescues and threatens, and its chain's fate

    def __init__(self) -> None:
        zero_fields(self)
        self.shapes = Shapes()
        for key in range(512):
            side, colour, count, stones = key >> 7, key >> 4 & 3, key >> 2 & 3, key & 3
            state: i32 = (OWN if colour == BLACK + (key >> 6 & 1) else ENEMY) + count
            state = state if BLACK <= colour <= WHITE else colour == BORDER
            stake: i32 = (state == ENEMY + 2) | (state == OWN + 1) << 3 | (state == ENEMY + 1) << 6
            self.news[key] = state << 3 * side | (state == ENEMY + 1) << TAKEN_SIDES + side
            self.news[key] |= stake * ((1 << stones) - 1) << STAKES
            effect: i32 = popcount(key >> 6) * 16 + popcount(key >> 3 & 7) * 4 + popcount(key & 7)
            self.effects[key] = effect * FATES
        for count in range(5):
            self.fates[2 * count], self.fates[2 * count + 1] = 5 - count, 5 - count + (count == 2)

    @cfunc
    @inline
    @nogil
    def news_of(self, board: Stones, near: i32, side: i32) -> i32:
        head = board.chain[near]
        chain: i32 = min(board.liberties[head], 3) * 4 + min(board.weight[head], 3)
        return self.news[side * 128 + (board.mover - BLACK) * 64 + board.colour[near] * 16 + chain]

    @cfunc
    @inline
    @nogil
    def look(self, board: Stones, point: i32) -> bint:
        """At an empty point. False if it is illegal, an eye, or a self-atari that kills nothing."""
        self.pattern = board.pattern(point, board.mover)
        if self.pattern & 15 == 15 and is_true_eye(self.pattern):
            return False
        news: i32 = self.news_of(board, point - board.stride, 0) | self.news_of(board, point - 1, 1)
        news |= self.news_of(board, point + 1, 2) | self.news_of(board, point + board.stride, 3)
        taken: i32 = popcount(news >> TAKEN_SIDES & 15)
        count: i32 = board.liberties_after(board.mover, point) + taken
        joins: i32 = ((self.pattern & ~(self.pattern >> 4) & 15) + 15) >> 4
        fate = self.fates[2 * count + joins]
        if count < 2:
            if count == 0 or point == board.ko:
                return False
            if not joins:
                fate = SELF_ATARI + 1
            elif self.shapes.is_killing(board, point) or taken:
                fate = SELF_ATARI + max(2, min(self.shapes.count, 4))
            else:
                return False
        self.contact, self.outcome = news & 0xFFF, self.effects[news >> STAKES] + fate
        return True
