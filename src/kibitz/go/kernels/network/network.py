"""A small residual network, which gives the search its priors and a second opinion of who leads."""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import (
        FLOATS,
        F32Buffer,
        Floats,
        alike,
        at_least,
        exp,
        f32,
        floats_at,
        put_floats,
    )  # fmt: skip
    from kibitz.core.kernels.machine import ConstI32, f64, i32, i64, lowest, zero_fields
    from kibitz.go.kernels.board.fast_board import PASS, FastBoard
    from kibitz.go.kernels.board.patterns import BLACK, BORDER
    from kibitz.go.kernels.network.convolution import CHANNELS, add_convolution
    from kibitz.go.kernels.network.planes import Planes

LAYER = declare(ConstI32, (9 * 32 + 1) * 32)  # its weights, and then its biases

# After the layers come the heads, each a weight for every channel.
POLICY_HEAD = declare(ConstI32, 0)  # read at each point
PASS_HEAD = declare(ConstI32, 1)  # these two are averaged over the board,
SHARPNESS_HEAD = declare(ConstI32, 2)
LEAD_HEAD = declare(ConstI32, 3)  # and this is summed


@cfunc
@inline
@nogil
def mirrored(board: FastBoard, row: i32, column: i32, symmetry: i32) -> i32:
    if symmetry & 1:
        row = board.size - 1 - row
    if symmetry & 2:
        column = board.size - 1 - column
    if symmetry & 4:
        row, column = column, row
    return (row + 1) * board.stride + column + 1


@final
@cclass
class Network:
    weights: F32Buffer
    layers: i32  # one, and then two for each block
    planes: Planes
    trunk: F32Buffer
    branch: F32Buffer
    pooled: F32Buffer
    logits: F32Buffer  # by point; `PASS` is one
    win: f64  # the mover's chance

    def __init__(self, size: i32, weights: F32Buffer) -> None:
        zero_fields(self)
        self.weights, self.layers, self.planes = weights, len(weights) // LAYER, Planes(size)
        points = (size + 2) * (size + 1) + 8
        self.trunk = memoryview(bytearray(4 * points * CHANNELS)).cast("f")
        self.branch = memoryview(bytearray(4 * points * CHANNELS)).cast("f")
        self.pooled = memoryview(bytearray(4 * CHANNELS)).cast("f")
        self.logits = memoryview(bytearray(4 * points)).cast("f")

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
        self.win = 0
        for symmetry in range(first, first + count):
            self.lay_out(board, symmetry)
            self.start_at_bias(board, self.trunk, 0, 0)
            self.apply(board, self.trunk, self.branch, 0)
            for block in range(self.layers // 2):
                self.start_at_bias(board, self.branch, 2 * block + 1, 0)
                self.apply(board, self.branch, self.trunk, 2 * block + 1)
                self.start_at_bias(board, self.trunk, 2 * block + 2, 1)
                self.apply(board, self.trunk, self.branch, 2 * block + 2)
            self.read_heads(board, komi, symmetry, 1.0 / count)

    @cfunc
    @inline
    @nogil
    def lay_out(self, board: FastBoard, symmetry: i32) -> void:
        count: i64 = len(self.branch)
        for at in range(count):
            self.branch[at] = 0
        for row in range(board.size):
            for column in range(board.size):
                bits = self.planes.bits[mirrored(board, row, column, 0)]
                to = mirrored(board, row, column, symmetry) * CHANNELS
                while bits:
                    self.branch[to + lowest(bits)] = 1
                    bits &= bits - 1

    @cfunc
    @inline
    @nogil
    def start_at_bias(self, board: FastBoard, out: F32Buffer, layer: i32, kept: f32) -> void:
        """With `kept` 1, what was there is carried round the block."""
        for part in range(CHANNELS // FLOATS):
            bias = floats_at(self.weights, (layer + 1) * LAYER - CHANNELS + part * FLOATS)
            for point in range(board.stride + 1, board.end - board.stride - 1):
                at: i64 = point * CHANNELS + part * FLOATS
                put_floats(out, at, floats_at(out, at) * alike(kept) + bias)

    @cfunc
    @inline
    @nogil
    def apply(self, board: FastBoard, out: F32Buffer, source: F32Buffer, layer: i32) -> void:
        count = board.size * board.stride - 1
        add_convolution(out, source, self.weights, layer * LAYER, board.stride, count)
        for point in range(board.stride + 1, board.stride + count + 7):
            inside: Floats = alike(point < board.end and board.colour[point] != BORDER)
            for part in range(CHANNELS // FLOATS):
                at: i64 = point * CHANNELS + part * FLOATS
                put_floats(out, at, at_least(floats_at(out, at), alike(0)) * inside)

    @cfunc
    @inline
    @nogil
    def head(self, kind: i32, values: F32Buffer, first: i64) -> f32:
        total: f32 = 0
        for channel in range(CHANNELS):
            weight = self.weights[self.layers * LAYER + kind * CHANNELS + channel]
            total += weight * values[first + channel]
        return total

    @cfunc
    @inline
    @nogil
    def read_heads(self, board: FastBoard, komi: f64, symmetry: i32, share: f32) -> void:
        for channel in range(CHANNELS):
            self.pooled[channel] = 0
        for row in range(board.size):
            for column in range(board.size):
                at = mirrored(board, row, column, symmetry) * CHANNELS
                logit = self.head(POLICY_HEAD, self.trunk, at)
                self.logits[mirrored(board, row, column, 0)] += share * logit
                for channel in range(CHANNELS):
                    self.pooled[channel] += self.trunk[at + channel]
        area = board.size * board.size
        self.logits[PASS] += share * self.head(PASS_HEAD, self.pooled, 0) / area
        lead = self.head(LEAD_HEAD, self.pooled, 0) + (-komi if board.mover == BLACK else komi)
        sharpness = exp(min(self.head(SHARPNESS_HEAD, self.pooled, 0) / area, 5.0)) / board.size
        self.win += share / (1 + exp(min(-lead * sharpness, 50.0)))
