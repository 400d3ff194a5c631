"""3x3 convolutions from 32 channels to 32, by Winograd's minimal filtering.

The board is cut into tiles of 3x3 points. A tile and its surroundings are taken as a polynomial,
and so is the kernel. Both are evaluated at 0, 1, -1, 2 and infinity along each axis, and the
results are interpolated from the products. That takes 25 multiplications for a tile, and not 81.

Values lie on a square grid with a margin of zeros, and a point's channels lie together.
"""

from mmap import mmap

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import (
        FLOATS,
        F32Buffer,
        Floats,
        alike,
        at_least,
        f32,
        floats_at,
        put_floats,
    )  # fmt: skip
    from kibitz.core.kernels.machine import ConstI32, i32, i64, zero_fields

CHANNELS = declare(ConstI32, 32)  # in every layer
MATRIX = declare(ConstI32, 32 * 32)  # weights by channel in, and then by channel out
LAYER = declare(ConstI32, (9 * 32 + 1) * 32)  # a matrix for each row and column, and the biases
SAMPLES = declare(ConstI32, 25)  # of a tile or a kernel: five along each axis
TOGETHER = declare(ConstI32, 5)  # tiles in one product: with two vectors each, ten registers


def float_buffer(count: int) -> F32Buffer:
    """Zeros that start a page, so that no vector lies across two lines of the cache."""
    return memoryview(mmap(-1, 4 * count)).cast("f")


@cfunc
@inline
@nogil
def sample_weights(
    out: F32Buffer, to: i64, apart: i64, source: F32Buffer, at: i64, step: i64
) -> void:
    """Five matrices, `apart` from each other, out of three. They do the dividing for all."""
    for n in range(MATRIX):
        a, b, c = source[at + n], source[at + step + n], source[at + 2 * step + n]
        out[to + n] = a / 2
        out[to + apart + n] = -(a + b + c) / 2
        out[to + 2 * apart + n] = (b - a - c) / 6
        out[to + 3 * apart + n] = (a + 2 * b + 4 * c) / 6
        out[to + 4 * apart + n] = c


@cfunc
@inline
@nogil
def sample_values(
    out: F32Buffer, to: i64, apart: i64, source: F32Buffer, at: i64, step: i64
) -> void:
    """Five samples, `apart` from each other, of five points in a line."""
    two = alike(2)
    for _ in range(CHANNELS // FLOATS):
        a, b = floats_at(source, at), floats_at(source, at + step)
        c, d = floats_at(source, at + 2 * step), floats_at(source, at + 3 * step)
        e = floats_at(source, at + 4 * step)
        put_floats(out, to, two * (a - c) + (d - b))
        put_floats(out, to + apart, (d - c) - two * b)
        put_floats(out, to + 2 * apart, two * (b - c) + (d - c))
        put_floats(out, to + 3 * apart, d - b)
        put_floats(out, to + 4 * apart, (e - c) - two * (d - b))
        at, to = at + FLOATS, to + FLOATS


@cfunc
@inline
@nogil
def interpolate(out: F32Buffer, to: i64, apart: i64, source: F32Buffer, at: i64, step: i64) -> void:
    """Three points in a line, `apart` from each other, out of five samples."""
    for _ in range(CHANNELS // FLOATS):
        a, b = floats_at(source, at), floats_at(source, at + step)
        c, d = floats_at(source, at + 2 * step), floats_at(source, at + 3 * step)
        e = floats_at(source, at + 4 * step)
        put_floats(out, to, (b + c) + (a + d))
        put_floats(out, to + apart, (b - c) + alike(2) * d)
        put_floats(out, to + 2 * apart, (b + c) + alike(4) * d + e)
        at, to = at + FLOATS, to + FLOATS


@cfunc
@inline
@nogil
def multiply(out: F32Buffer, left: F32Buffer, first: i64, right: F32Buffer, matrix: i64) -> void:
    """`TOGETHER` rows of channels, from `first` on, times a matrix."""
    for part in range(CHANNELS // (2 * FLOATS)):
        column: i64 = part * 2 * FLOATS
        a0 = a1 = b0 = b1 = c0 = c1 = d0 = d1 = e0 = e1 = alike(0)
        for channel in range(CHANNELS):
            low = floats_at(right, matrix + channel * CHANNELS + column)
            high = floats_at(right, matrix + channel * CHANNELS + column + FLOATS)
            x = alike(left[first + channel])
            a0, a1 = a0 + x * low, a1 + x * high
            x = alike(left[first + channel + CHANNELS])
            b0, b1 = b0 + x * low, b1 + x * high
            x = alike(left[first + channel + 2 * CHANNELS])
            c0, c1 = c0 + x * low, c1 + x * high
            x = alike(left[first + channel + 3 * CHANNELS])
            d0, d1 = d0 + x * low, d1 + x * high
            x = alike(left[first + channel + 4 * CHANNELS])
            e0, e1 = e0 + x * low, e1 + x * high
        put_pair(out, first + column, a0, a1)
        put_pair(out, first + column + CHANNELS, b0, b1)
        put_pair(out, first + column + 2 * CHANNELS, c0, c1)
        put_pair(out, first + column + 3 * CHANNELS, d0, d1)
        put_pair(out, first + column + 4 * CHANNELS, e0, e1)


@cfunc
@inline
@nogil
def put_pair(out: F32Buffer, to: i64, low: Floats, high: Floats) -> void:
    put_floats(out, to, low)
    put_floats(out, to + FLOATS, high)


@final
@cclass
class Convolutions:
    """The layers of one network, on one size of board."""

    size: i32
    across: i32  # tiles
    side: i32  # of the grid
    groups: i32  # of `TOGETHER` tiles
    weights: F32Buffer
    kernels: F32Buffer  # a matrix for each layer and sample
    samples: F32Buffer  # these two go by sample, tile and channel
    products: F32Buffer
    halfway: F32Buffer  # a tile that has been done along one axis

    def __init__(self, size: i32, weights: F32Buffer) -> None:
        zero_fields(self)
        self.size, self.across, self.weights = size, (size + 2) // 3, weights
        self.side = 3 * self.across + 2
        self.groups = (self.across * self.across + TOGETHER - 1) // TOGETHER
        self.samples = float_buffer(SAMPLES * self.groups * TOGETHER * CHANNELS)
        self.products = float_buffer(len(self.samples))
        self.halfway = float_buffer(SAMPLES * CHANNELS)
        layers: i32 = len(weights) // LAYER
        self.kernels = float_buffer(layers * SAMPLES * MATRIX)
        rows: F32Buffer = float_buffer(15 * MATRIX)
        for layer in range(layers):
            for row in range(3):
                at: i64 = layer * LAYER + 3 * row * MATRIX
                sample_weights(rows, 5 * row * MATRIX, MATRIX, weights, at, MATRIX)
            for column in range(5):
                to: i64 = (layer * SAMPLES + column) * MATRIX
                sample_weights(self.kernels, to, 5 * MATRIX, rows, column * MATRIX, 5 * MATRIX)

    def grid(self) -> F32Buffer:
        return float_buffer(self.side * self.side * CHANNELS)

    @cfunc
    @inline
    @nogil
    def place(self, row: i32, column: i32) -> i64:
        """Where a point of the board is in a grid."""
        return ((row + 1) * self.side + column + 1) * CHANNELS

    @cfunc
    @nogil
    def apply(self, out: F32Buffer, source: F32Buffer, layer: i32, kept: f32) -> void:
        """With its bias and its ReLU. With `kept` 1, what was in `out` is added before the ReLU."""
        apart: i64 = self.groups * TOGETHER * CHANNELS
        for tile in range(self.across * self.across):
            corner = self.place(tile // self.across * 3 - 1, tile % self.across * 3 - 1)
            for row in range(5):
                at: i64 = corner + row * self.side * CHANNELS
                sample_values(self.halfway, 5 * row * CHANNELS, CHANNELS, source, at, CHANNELS)
            for column in range(5):
                to: i64 = column * apart + tile * CHANNELS
                at = column * CHANNELS
                sample_values(self.samples, to, 5 * apart, self.halfway, at, 5 * CHANNELS)
        for sample in range(SAMPLES):
            matrix: i64 = (layer * SAMPLES + sample) * MATRIX
            for group in range(self.groups):
                at = sample * apart + group * TOGETHER * CHANNELS
                multiply(self.products, self.samples, at, self.kernels, matrix)
        for tile in range(self.across * self.across):
            for column in range(5):
                at = column * apart + tile * CHANNELS
                to = column * CHANNELS
                interpolate(self.halfway, to, 5 * CHANNELS, self.products, at, 5 * apart)
            self.finish(out, tile // self.across * 3, tile % self.across * 3, layer, kept)

    @cfunc
    @inline
    @nogil
    def finish(self, out: F32Buffer, top: i32, left: i32, layer: i32, kept: f32) -> void:
        """The three rows in `halfway`, of which the points that are off the board stay zero."""
        biases: i64 = (layer + 1) * LAYER - CHANNELS
        line: i64 = 15 * CHANNELS
        for row in range(min(3, self.size - top)):
            interpolate(self.halfway, line, CHANNELS, self.halfway, 5 * row * CHANNELS, CHANNELS)
            to = self.place(top + row, left)
            for column in range(min(3, self.size - left)):
                for part in range(CHANNELS // FLOATS):
                    at: i64 = column * CHANNELS + part * FLOATS
                    value = floats_at(self.halfway, line + at)
                    value += floats_at(self.weights, biases + part * FLOATS)
                    value += floats_at(out, to + at) * alike(kept)
                    put_floats(out, to + at, at_least(value, alike(0)))
