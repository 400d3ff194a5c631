"""What a search learns of the network's errors, as in David Wu's "subtree value bias correction".

A small network misjudges the same local fight wherever it recurs in the tree. So positions are
grouped by their last two moves and the stones round the last. Each group keeps the mean by which
the results below its positions differ from the network's opinions of them.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import F32Buffer, f32, new_floats, sqrt
    from kibitz.core.kernels.machine import ConstF64, ConstI32, f64, i32, u64, zero_fields
    from kibitz.fair.kernels.stream import scrambled
    from kibitz.go.kernels.board.fast_board import FastBoard
    from kibitz.go.kernels.board.patterns import BLACK_NIBBLES, WHITE_NIBBLES

GROUP_BITS = declare(ConstI32, 15)
POINT_BITS = declare(ConstI32, 9)
DISBELIEF = declare(ConstF64, 0.5)  # the weight of no error, with which each group begins
KEPT_A_MOVE = declare(ConstF64, 0.3)  # of what one search learned, for the next in its game


@cfunc
@inline
@nogil
def group_of(board: FastBoard) -> i32:
    key: u64 = board.patterns[board.last] & (BLACK_NIBBLES | WHITE_NIBBLES)
    key = (key << POINT_BITS | board.last) << POINT_BITS | board.before_last
    return scrambled(key << 2 | board.mover) >> (64 - GROUP_BITS)


@final
@cclass
class Corrections:
    """Errors are for the player who made the last move."""

    share: f64  # of a group's mean error, that is added to an opinion
    weights: F32Buffer  # these three by group
    wins: F32Buffer
    leads: F32Buffer

    def __init__(self, share: f64) -> None:
        zero_fields(self)
        self.share = share
        self.weights, self.wins, self.leads = [new_floats(1 << GROUP_BITS) for _ in range(3)]

    def fade(self, kept: f32) -> None:
        for group in range(1 << GROUP_BITS):
            self.weights[group] *= kept
            self.wins[group] *= kept
            self.leads[group] *= kept

    @cfunc
    @inline
    @nogil
    def learn(self, group: i32, visits: f64, win_error: f64, lead_error: f64) -> void:
        """Each further result below one position counts for less."""
        weight: f64 = 1 / sqrt(sqrt(visits))
        self.weights[group] += weight
        self.wins[group] += weight * win_error
        self.leads[group] += weight * lead_error

    @cfunc
    @inline
    @nogil
    def trust(self, group: i32) -> f64:
        """What turns a group's sums into corrections. A few results are partly disbelieved."""
        return self.share / (self.weights[group] + DISBELIEF)
