"""What a learned playout sees in a move. Each feature is a place in one table of weights."""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, Ints, i32, zero_fields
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


@final
@cclass
class Features:
    states: Ints  # by mover, colour and liberties
    shapes: Shapes
    pattern: i32
    contact: i32  # three bits for the state of each side
    outcome: i32  # the stones that it captures, rescues and threatens, and its chain's fate

    def __init__(self) -> None:
        zero_fields(self)
        self.shapes = Shapes()
        for mover in range(BLACK, WHITE + 1):
            self.states[mover << 4 | BORDER << 2 | 3] = 1
            for count in range(1, 4):
                self.states[mover << 4 | mover << 2 | count] = OWN + count
                self.states[mover << 4 | (mover ^ BORDER) << 2 | count] = ENEMY + count

    @cfunc
    @inline
    @nogil
    def look(self, board: Stones, point: i32) -> bint:
        """At an empty point. False if it is illegal, an eye, or a self-atari that kills nothing."""
        self.pattern = board.pattern(point, board.mover)
        contact: i32 = 0
        captured: i32 = 0
        rescued: i32 = 0
        threatened: i32 = 0
        count: i32 = board.liberties_after(board.mover, point)
        for side in range(4):
            near = board.neighbour(point, side)
            head = board.chain[near]
            kind: i32 = board.mover << 4 | board.colour[near] << 2
            state, stones = self.states[kind | min(board.liberties[head], 3)], board.weight[head]
            contact |= state << 3 * side
            count += state == ENEMY + 1
            captured = max(captured, stones & -(state == ENEMY + 1))
            rescued = max(rescued, stones & -(state == OWN + 1))
            threatened = max(threatened, stones & -(state == ENEMY + 2))
        joins: bint = self.pattern & ~(self.pattern >> 4) & 15 != 0
        fate: i32 = 5 - min(count, 5) + (joins & (count == 2))
        if (count < 2) | is_true_eye(self.pattern):
            if count == 0 or point == board.ko or is_true_eye(self.pattern):
                return False
            if not joins:
                fate = SELF_ATARI + 1
            elif self.shapes.is_killing(board, point) or captured:
                fate = SELF_ATARI + max(2, min(self.shapes.count, 4))
            else:
                return False
        effect: i32 = (min(captured, 3) * 4 + min(rescued, 3)) * 4 + min(threatened, 3)
        self.contact, self.outcome = contact, effect * FATES + fate
        return True
