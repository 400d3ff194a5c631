"""The value network: from an afterstate, the final spread to expect and the chance of winning.

Two layers of rectified units feed three outputs. The first is points to add to the standing. The
others are the slope and the offset of a line that turns that spread into log-odds. Those are
divided by a temperature, which the weights end with: one for an empty bag, and one for a full one.

Each unit adds up its inputs in the same order in every build, so all builds agree to the last bit.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import (
        FLOATS,
        F32Buffer,
        Floats,
        alike,
        at_least,
        floats_at,
        new_floats,
        put_floats,
    )
    from kibitz.core.kernels.machine import ConstF64, ConstI32, f64, i32, zero_fields
    from kibitz.scrabble.kernels.evaluation.afterstate import INPUTS, Afterstate

SECOND_UNITS = declare(ConstI32, 32)  # the first layer's are a multiple of this
OUTPUTS = declare(ConstI32, 3)
LARGEST_CHANGE = declare(ConstF64, 200.0)  # points
LONGEST_ODDS = declare(ConstF64, 20.0)
FULLEST_BAG = declare(ConstF64, 100.0)  # tiles

# The points that make one unit of log-odds, at a slope of 1.
LAST_SWING = declare(ConstF64, 22.0)
SWING_A_TILE = declare(ConstF64, 0.4)  # in the bag


@cfunc
@inline
@nogil
def within(value: f64, limit: f64) -> f64:
    """NaN becomes the lower limit."""
    return min(value, limit) if value > -limit else -limit


@cfunc
@inline
@nogil
def chance_at(odds: f64) -> f64:
    """The logistic curve. Squaring stands in for `exp`, whose last bit differs among systems."""
    step: f64 = within(odds, LONGEST_ODDS) / 256
    power: f64 = 1 + step * (1 + step * (0.5 + step / 6))
    for _ in range(8):
        power *= power
    return power / (1 + power)


@final
@cclass
class ValueNetwork:
    afterstate: Afterstate
    weights: F32Buffer  # for each layer in turn: a row for each input, and then one of biases
    first_units: i32
    units: F32Buffer  # the inputs, and then both layers

    spread: f64
    win: f64

    def __init__(self, afterstate: Afterstate, weights: F32Buffer, first_units: i32) -> None:
        zero_fields(self)
        self.afterstate, self.weights, self.first_units = afterstate, weights, first_units
        self.units = afterstate.inputs = new_floats(INPUTS + first_units + SECOND_UNITS)

    @cfunc
    @nogil
    def appraise(self) -> void:
        """Set `spread` and `win`, for what the afterstate has been told."""
        self.afterstate.describe()
        second: i32 = (INPUTS + 1) * self.first_units
        third: i32 = second + (self.first_units + 1) * SECOND_UNITS
        self.run_layer(0, 0, INPUTS, self.first_units)
        self.run_layer(second, INPUTS, self.first_units, SECOND_UNITS)
        self.spread = self.afterstate.standing + within(self.output(third), LARGEST_CHANGE)
        swing: f64 = LAST_SWING + SWING_A_TILE * self.afterstate.bag
        slope: f64 = max(self.output(third + 1), 0.0)
        odds: f64 = self.spread * slope / swing + self.output(third + 2)
        empty: f64 = self.weights[third + (SECOND_UNITS + 1) * OUTPUTS]
        full: f64 = self.weights[third + (SECOND_UNITS + 1) * OUTPUTS + 1]
        fullness: f64 = min(self.afterstate.bag / FULLEST_BAG, 1.0)
        self.win = chance_at(odds / (empty + (full - empty) * fullness))

    @cfunc
    @nogil
    def run_layer(self, start: i32, first: i32, inputs: i32, width: i32) -> void:
        """Even and odd inputs are added up apart, so that four sums are under way at once."""
        for pair in range(width // (2 * FLOATS)):
            at: i32 = start + 2 * FLOATS * pair
            low: Floats = floats_at(self.weights, at + inputs * width)
            high: Floats = floats_at(self.weights, at + inputs * width + FLOATS)
            odd_low: Floats = alike(0)
            odd_high: Floats = alike(0)
            for step in range(inputs // 2):
                even: Floats = alike(self.units[first + 2 * step])
                odd: Floats = alike(self.units[first + 2 * step + 1])
                low = low + even * floats_at(self.weights, at)
                high = high + even * floats_at(self.weights, at + FLOATS)
                odd_low = odd_low + odd * floats_at(self.weights, at + width)
                odd_high = odd_high + odd * floats_at(self.weights, at + width + FLOATS)
                at += 2 * width
            to: i32 = first + inputs + 2 * FLOATS * pair
            put_floats(self.units, to, at_least(low + odd_low, alike(0)))
            put_floats(self.units, to + FLOATS, at_least(high + odd_high, alike(0)))

    @cfunc
    @inline
    @nogil
    def output(self, at: i32) -> f64:
        total: f64 = self.weights[at + OUTPUTS * SECOND_UNITS]
        for unit in range(SECOND_UNITS):
            total += (
                self.units[INPUTS + self.first_units + unit] * self.weights[at + OUTPUTS * unit]
            )
        return total
