"""A small residual network, which gives the search its priors and a second opinion of who leads."""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import FLOATS, F32Buffer, exp, f32, floats_at, put_floats
    from kibitz.core.kernels.machine import ConstI32, f64, i32, i64, lowest, zero_fields
    from kibitz.go.kernels.board.fast_board import PASS, FastBoard
    from kibitz.go.kernels.board.patterns import BLACK
    from kibitz.go.kernels.network.convolution import CHANNELS, LAYER, Convolutions, float_buffer
    from kibitz.go.kernels.network.planes import Planes

# After the layers come the heads, each a weight for every channel.
POLICY_HEAD = declare(ConstI32, 0)  # read at each point
PASS_HEAD = declare(ConstI32, 1)  # these two are averaged over the board,
SHARPNESS_HEAD = declare(ConstI32, 2)
LEAD_HEAD = declare(ConstI32, 3)  # and this is summed


@final
@cclass
class Network:
    weights: F32Buffer
    layers: i32  # one, and then two for each block
    planes: Planes
    convolutions: Convolutions
    trunk: F32Buffer
    branch: F32Buffer
    pooled: F32Buffer
    terms: F32Buffer  # of a head's sum
    logits: F32Buffer  # by point; `PASS` is one
    win: f64  # the mover's chance
    lead: f64  # and its lead, with komi counted

    def __init__(self, size: i32, weights: F32Buffer) -> None:
        zero_fields(self)
        self.weights, self.layers, self.planes = weights, len(weights) // LAYER, Planes(size)
        self.convolutions = Convolutions(size, weights)
        self.trunk, self.branch = self.convolutions.grid(), self.convolutions.grid()
        self.pooled, self.terms = float_buffer(CHANNELS), float_buffer(FLOATS)
        self.logits = float_buffer((size + 2) * (size + 1) + 1)

    def predict(
        self, board: FastBoard, komi: f64, first: i32, count: i32
    ) -> tuple[list[float], float]:
        self.evaluate(board, komi, first, count)
        points = [board.point_at(at) for at in range(board.size * board.size)]
        return [self.logits[point] for point in [*points, PASS]], self.win

    @cfunc
    @nogil
    def evaluate(self, board: FastBoard, komi: f64, first: i32, count: i32) -> void:
        """The mean of `count` of the board's eight symmetries."""
        self.planes.fill(board)
        for point in range(board.end):
            self.logits[point] = 0
        self.win = self.lead = 0
        for symmetry in range(first, first + count):
            self.lay_out(board, symmetry)
            self.convolutions.apply(self.trunk, self.branch, 0, 0)
            for block in range(self.layers // 2):
                self.convolutions.apply(self.branch, self.trunk, 2 * block + 1, 0)
                self.convolutions.apply(self.trunk, self.branch, 2 * block + 2, 1)
            self.read_heads(board, komi, symmetry, 1.0 / count)

    @cfunc
    @inline
    @nogil
    def mirrored(self, row: i32, column: i32, symmetry: i32) -> i64:
        """A point's place in the grids."""
        if symmetry & 1:
            row = self.convolutions.size - 1 - row
        if symmetry & 2:
            column = self.convolutions.size - 1 - column
        if symmetry & 4:
            row, column = column, row
        return self.convolutions.place(row, column)

    @cfunc
    @inline
    @nogil
    def lay_out(self, board: FastBoard, symmetry: i32) -> void:
        for row in range(board.size):
            for column in range(board.size):
                bits = self.planes.bits[(row + 1) * board.stride + column + 1]
                to = self.mirrored(row, column, symmetry)
                for channel in range(CHANNELS):
                    self.branch[to + channel] = 0
                while bits:
                    self.branch[to + lowest(bits)] = 1
                    bits &= bits - 1

    @cfunc
    @inline
    @nogil
    def head(self, kind: i32, values: F32Buffer, first: i64) -> f32:
        start: i64 = self.layers * LAYER + kind * CHANNELS
        terms = floats_at(self.weights, start) * floats_at(values, first)
        for part in range(1, CHANNELS // FLOATS):
            at: i64 = part * FLOATS
            terms += floats_at(self.weights, start + at) * floats_at(values, first + at)
        put_floats(self.terms, 0, terms)
        total: f32 = 0
        for lane in range(FLOATS):
            total += self.terms[lane]
        return total

    @cfunc
    @inline
    @nogil
    def read_heads(self, board: FastBoard, komi: f64, symmetry: i32, share: f32) -> void:
        for channel in range(CHANNELS):
            self.pooled[channel] = 0
        for row in range(board.size):
            for column in range(board.size):
                at = self.mirrored(row, column, symmetry)
                logit = self.head(POLICY_HEAD, self.trunk, at)
                self.logits[(row + 1) * board.stride + column + 1] += share * logit
                for part in range(CHANNELS // FLOATS):
                    to: i64 = part * FLOATS
                    sums = floats_at(self.pooled, to) + floats_at(self.trunk, at + to)
                    put_floats(self.pooled, to, sums)
        area = board.size * board.size
        self.logits[PASS] += share * self.head(PASS_HEAD, self.pooled, 0) / area
        lead = self.head(LEAD_HEAD, self.pooled, 0) + (-komi if board.mover == BLACK else komi)
        sharpness = exp(min(self.head(SHARPNESS_HEAD, self.pooled, 0) / area, 5.0)) / board.size
        self.win += share / (1 + exp(min(-lead * sharpness, 50.0)))
        self.lead += share * lead
