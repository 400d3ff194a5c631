"""A 3x3 convolution from 32 channels to 32.

Points lie as on `FastBoard`, each with its channels together, so a row of three is 96 numbers in a
run. Weights go by row, column, channel in and channel out.
"""

from cython import cfunc, compiled, declare, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import FLOATS, F32Buffer, Floats, alike, floats_at, put_floats
    from kibitz.core.kernels.machine import ConstI32, i32, i64

CHANNELS = declare(ConstI32, 32)  # in every layer
RUN = declare(ConstI32, 96)  # the channels of three points in a row
TILE = declare(ConstI32, 6)  # rows of a product at once: with two vectors each, twelve registers


@cfunc
@inline
@nogil
def add_tile(
    out: F32Buffer, to: i64,
    left: F32Buffer, at: i64, across: i64, along: i64,
    right: F32Buffer, start: i64, steps: i32,
) -> void:  # fmt: skip
    """out[k] += left[at + k * across + s * along] * right[s], for six rows k and each step s."""
    a0 = a1 = b0 = b1 = c0 = c1 = d0 = d1 = e0 = e1 = f0 = f1 = alike(0)
    for step in range(steps):
        low = floats_at(right, start + step * CHANNELS)
        high = floats_at(right, start + step * CHANNELS + FLOATS)
        x = alike(left[at])
        a0, a1 = a0 + x * low, a1 + x * high
        x = alike(left[at + across])
        b0, b1 = b0 + x * low, b1 + x * high
        x = alike(left[at + 2 * across])
        c0, c1 = c0 + x * low, c1 + x * high
        x = alike(left[at + 3 * across])
        d0, d1 = d0 + x * low, d1 + x * high
        x = alike(left[at + 4 * across])
        e0, e1 = e0 + x * low, e1 + x * high
        x = alike(left[at + 5 * across])
        f0, f1 = f0 + x * low, f1 + x * high
        at += along
    add_pair(out, to, a0, a1)
    add_pair(out, to + CHANNELS, b0, b1)
    add_pair(out, to + 2 * CHANNELS, c0, c1)
    add_pair(out, to + 3 * CHANNELS, d0, d1)
    add_pair(out, to + 4 * CHANNELS, e0, e1)
    add_pair(out, to + 5 * CHANNELS, f0, f1)


@cfunc
@inline
@nogil
def add_pair(out: F32Buffer, to: i64, low: Floats, high: Floats) -> void:
    put_floats(out, to, floats_at(out, to) + low)
    put_floats(out, to + FLOATS, floats_at(out, to + FLOATS) + high)


@cfunc
@nogil
def add_convolution(
    out: F32Buffer, source: F32Buffer, weights: F32Buffer, first: i64, stride: i32, count: i32
) -> void:
    """At `count` points from `stride + 1` on, or up to five more. The weights start at `first`."""
    for part in range(CHANNELS // (2 * FLOATS)):
        column: i32 = part * 2 * FLOATS
        for tile in range((count + TILE - 1) // TILE):
            for row in range(3):
                to: i64 = (stride + 1 + tile * TILE) * CHANNELS + column
                at: i64 = (row * stride + tile * TILE) * CHANNELS
                start: i64 = first + row * RUN * CHANNELS + column
                add_tile(out, to, source, at, CHANNELS, 1, weights, start, RUN)
