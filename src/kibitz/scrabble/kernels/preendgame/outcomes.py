"""What is known of one move in each world: a result is 0 for a loss, 1 for a tie and 2 for a win.

If the move leaves tiles in the bag, only the replies that empty it are counted.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I64View,
        U8Buffer,
        U8View,
        i32,
        i64,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.preendgame.packed_rack import with_tiles

WON = declare(ConstI32, 2)
EVEN_MARGIN = declare(ConstI32, 128)  # a guess at a tie, in `margins`; 0 there is no guess
SURE_RISK = declare(ConstI32, 255)
RISK_PER_POINT = declare(ConstI32, 4)  # of a guessed margin
RISK_MEMORY = declare(ConstI32, 4)  # about so many results make up a world's risk


@final
@cclass
class Worlds:
    count: i32
    tiles: U8View  # for each: the opponent's rack, and then the bag in order
    rack_size: i32
    width: i32
    weights: I64View
    risks: U8Buffer  # how often the latest moves were lost in it

    def __init__(self, tiles: U8View, rack_size: i32, weights: I64View) -> None:
        zero_fields(self)
        self.tiles, self.rack_size, self.weights = tiles, rack_size, weights
        self.count = len(weights)
        self.width = len(tiles) // self.count
        self.risks = bytearray([SURE_RISK // 2]) * self.count

    @cfunc
    @inline
    @nogil
    def rack(self, world: i32) -> u64:
        return with_tiles(0, self.tiles, world * self.width, world * self.width + self.rack_size)

    @cfunc
    @inline
    @nogil
    def with_bag(self, rack: u64, world: i32, first: i32, end: i32) -> u64:
        """Some tiles, with those between two places of the bag. `end` may lie beyond it."""
        bag: i32 = world * self.width + self.rack_size
        return with_tiles(rack, self.tiles, bag + first, bag + min(end, self.bag_size()))

    @cfunc
    @inline
    @nogil
    def bag_size(self) -> i32:
        return self.width - self.rack_size

    @cfunc
    @inline
    @nogil
    def learn(self, world: i32, result: i32) -> void:
        risk: i32 = self.risks[world]
        seen: i32 = SURE_RISK * (WON - result) // WON
        self.risks[world] = ((RISK_MEMORY - 1) * risk + seen) // RISK_MEMORY


@final
@cclass
class Outcomes:
    worlds: Worlds
    play: u64  # 0 unless the move is a placement
    leave: u64
    returned: u64  # to the bag
    drawn: i32
    lead: i32  # after the move
    lows: U8Buffer  # these three by world
    highs: U8Buffer
    margins: U8Buffer

    def __init__(
        self,
        worlds: Worlds,
        move: tuple[int, bytes, bytes, int, int],
        lows: U8Buffer,
        highs: U8Buffer,
        margins: U8Buffer,
    ) -> None:
        """`move` has the fields from `play` to `lead`, with its tiles as bytes."""
        zero_fields(self)
        self.worlds, self.lows, self.highs, self.margins = worlds, lows, highs, margins
        self.play, leave, returned, self.drawn, self.lead = move
        self.leave = with_tiles(0, leave, 0, len(leave))
        self.returned = with_tiles(0, returned, 0, len(returned))

    def totals(self) -> tuple[int, int, int, int]:
        """Of the weighted results, at least, likely and at most; and the worlds with no guess."""
        low: i64 = 0
        likely: i64 = 0
        high: i64 = 0
        blind: i32 = 0
        for world in range(self.worlds.count):
            low += self.worlds.weights[world] * self.lows[world]
            likely += self.worlds.weights[world] * self.likely(world)
            high += self.worlds.weights[world] * self.highs[world]
            blind += self.lows[world] < self.highs[world] and not self.margins[world]
        return low, likely, high, blind

    @cfunc
    @inline
    @nogil
    def likely(self, world: i32) -> i32:
        """With no guess, the most that it may be."""
        margin: i32 = self.margins[world]
        guess: i32 = min(max(margin - EVEN_MARGIN + 1, 0), WON) if margin else WON
        return min(max(guess, self.lows[world]), self.highs[world])

    @cfunc
    @inline
    @nogil
    def risk(self, world: i32) -> i32:
        """How likely it seems that the move is lost."""
        margin: i32 = self.margins[world]
        if not margin:
            return self.worlds.risks[world]
        return min(max(SURE_RISK // 2 - RISK_PER_POINT * (margin - EVEN_MARGIN), 0), SURE_RISK)

    @cfunc
    @inline
    @nogil
    def set_guess(self, world: i32, margin: i32) -> void:
        self.margins[world] = min(max(EVEN_MARGIN + margin, 1), 2 * EVEN_MARGIN - 1)
