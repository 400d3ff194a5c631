"""What a learned playout sees in a move. Each feature is a place in one table of weights."""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, i32, popcount, zero_fields
    from kibitz.go.kernels.arrays import MoveInts
    from kibitz.go.kernels.board.eyes import is_true_eye
    from kibitz.go.kernels.board.fast_board import FastBoard
    from kibitz.go.kernels.board.nakade import Nakade
    from kibitz.go.kernels.board.patterns import (
        BLACK,
        BORDER,
        NIBBLE,
        WHITE,
        black_sides,
        is_surrounded,
    )

# Where each kind starts in the table. Moves near the action have one copy, and the rest another.
PATTERNS = declare(ConstI32, 0)  # by `Features.pattern`
CONTACTS = declare(ConstI32, 65536)  # by `Features.contact`
OUTCOMES = declare(ConstI32, 69632)  # by `Features.outcome`
FAR = declare(ConstI32, 70656)  # the second copy

# The state of one side of a point is 0 if it is empty, and 1 at the border. A stone's is one of
# these plus its chain's liberties, from 1 to 3 or more.
OWN = declare(ConstI32, 1)
ENEMY = declare(ConstI32, 4)
STATE_BITS = declare(ConstI32, 3)

# What a move does for its own chain: 0 to 3 are for five liberties or more, down to two. With two,
# a lone stone has 3 and a longer chain 4.
SELF_ATARI = declare(ConstI32, 4)  # plus the stones, up to 4
FATES = declare(ConstI32, 9)  # how many there are

# A side's key has the stones of the chain there from bit 0, and then these. Counts stop at 3.
KEY_LIBERTIES_AT = declare(ConstI32, 2)
KEY_COLOUR_AT = declare(ConstI32, 4)
KEY_MOVER_AT = declare(ConstI32, 6)  # 1 for White
KEY_SIDE_AT = declare(ConstI32, 7)
KEYS = declare(ConstI32, 512)

# What a side tells is one number, so that the four are merged by `|`. It has the four sides' states
# from bit 0, and then these.
TAKEN_SIDES_AT = declare(ConstI32, 12)  # a bit for each side that is captured
STAKES_AT = declare(ConstI32, 16)

# The stakes are three counts of stones, each as up to three set bits: those threatened from bit 0,
# and then these.
RESCUED_AT = declare(ConstI32, 3)
CAPTURED_AT = declare(ConstI32, 6)
STAKES = declare(ConstI32, 512)  # how many values they have


@final
@cclass
class Features:
    side_info: MoveInts  # by a side's key
    effects: MoveInts  # by stakes
    fates: MoveInts  # by liberties and joining: a compiler would branch on the sum, and guess badly
    nakade: Nakade
    pattern: i32
    contact: i32  # the state of each side
    outcome: i32  # the stones that it captures, rescues and threatens, and its chain's fate

    def __init__(self) -> None:
        zero_fields(self)
        self.nakade = Nakade()
        for key in range(KEYS):
            self.side_info[key] = self.info_for(key)
        for stakes in range(STAKES):
            captured, rescued = popcount(stakes >> CAPTURED_AT), popcount(stakes >> RESCUED_AT & 7)
            self.effects[stakes] = (captured * 16 + rescued * 4 + popcount(stakes & 7)) * FATES
        for count in range(5):
            self.fates[2 * count], self.fates[2 * count + 1] = 5 - count, 5 - count + (count == 2)

    @cfunc
    @inline
    @nogil
    def info_for(self, key: i32) -> i32:
        side, mover = key >> KEY_SIDE_AT, BLACK + (key >> KEY_MOVER_AT & 1)
        colour, liberties, stones = key >> KEY_COLOUR_AT & 3, key >> KEY_LIBERTIES_AT & 3, key & 3
        state: i32 = (OWN if colour == mover else ENEMY) + liberties
        state = state if BLACK <= colour <= WHITE else colour == BORDER
        captured: i32 = state == ENEMY + 1
        stake: i32 = (state == ENEMY + 2) | (state == OWN + 1) << RESCUED_AT
        stake = (stake | captured << CAPTURED_AT) * ((1 << stones) - 1)
        return state << STATE_BITS * side | captured << TAKEN_SIDES_AT + side | stake << STAKES_AT

    @cfunc
    @inline
    @nogil
    def info_of(self, board: FastBoard, near: i32, side: i32) -> i32:
        head = board.chain[near]
        liberties, stones = min(board.liberties[head], 3), min(board.stone_count[head], 3)
        # Products, unlike shifts, are folded into the address.
        chain: i32 = liberties * (1 << KEY_LIBERTIES_AT) + stones
        return self.side_info[
            side * (1 << KEY_SIDE_AT)
            + (board.mover - BLACK) * (1 << KEY_MOVER_AT)
            + board.colour[near] * (1 << KEY_COLOUR_AT)
            + chain
        ]

    @cfunc
    @inline
    @nogil
    def look(self, board: FastBoard, point: i32) -> bint:
        """At an empty point. False if it is illegal, an eye, or a self-atari that kills nothing."""
        self.pattern = board.pattern(point, board.mover)
        if is_surrounded(self.pattern) and is_true_eye(self.pattern):
            return False
        info: i32 = self.info_of(board, point - board.stride, 0) | self.info_of(board, point - 1, 1)
        info |= self.info_of(board, point + 1, 2) | self.info_of(board, point + board.stride, 3)
        taken: i32 = popcount(info >> TAKEN_SIDES_AT & NIBBLE)
        count: i32 = board.liberties_after(board.mover, point) + taken
        joins: i32 = (black_sides(self.pattern) + NIBBLE) >> 4  # 1 if there is any
        fate = self.fates[2 * count + joins]
        if count < 2:
            if count == 0 or point == board.ko:
                return False
            if not joins:
                fate = SELF_ATARI + 1
            elif self.nakade.is_killing(board, point) or taken:
                fate = SELF_ATARI + max(2, min(self.nakade.count, 4))
            else:
                return False
        self.contact = info & ((1 << TAKEN_SIDES_AT) - 1)
        self.outcome = self.effects[info >> STAKES_AT] + fate
        return True
