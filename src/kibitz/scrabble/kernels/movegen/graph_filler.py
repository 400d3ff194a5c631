"""Fill a space by walking the universal word graph, which costs little more for each blank."""

from cython import cclass, cfunc, compiled, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import Ints, bit, i32, lowest, u64
    from kibitz.scrabble.kernels.board.play import AS_BLANK, BLANK, STRIDE, tile_field
    from kibitz.scrabble.kernels.movegen.rack import Rack
    from kibitz.scrabble.kernels.movegen.scorer import Scorer
    from kibitz.words.kernels.walk import Walk


@final
@cclass
class GraphFiller(Walk):
    rack: Rack
    scorer: Scorer
    held_at: Ints  # by tile: where the rack has it, as bits

    def __init__(self, scorer: Scorer) -> None:
        Walk.__init__(self, scorer.spaces.board.runs.graph)
        self.rack, self.scorer = scorer.rack, scorer

    @cfunc
    @nogil
    def take_rack(self) -> void:
        self.in_stock = 0
        for tile in range(AS_BLANK):
            self.stock[tile] = self.held_at[tile] = 0
        for i in range(self.rack.size):
            self.stock[self.rack.tiles[i]] += 1
            self.held_at[self.rack.tiles[i]] |= 1 << i
            self.in_stock |= bit(self.rack.tiles[i])

    @cfunc
    @nogil
    def fill(self) -> void:
        """Record every play of the selected space."""
        line, start = self.scorer.line, self.scorer.start
        self.length = self.scorer.length
        self.filled = self.scorer.spaces.board.occupied[line] >> start & (bit(self.length) - 1)
        for place in range(self.length):
            self.allowed[place] = self.scorer.spaces.letters[line * STRIDE + start + place]
        self.find_words()

    @cfunc
    @nogil
    def found(self) -> void:
        self.scorer.price()
        self.spell(0, self.scorer.play, self.scorer.fixed, 0)

    @cfunc
    @nogil
    def spell(self, number: i32, play: u64, score: i32, subset: i32) -> void:
        """Give each free square from `number` on its letter's own tile, and then a blank."""
        if number == self.scorer.size:
            self.scorer.record(play, score, subset)
            return
        letter = self.word[self.scorer.offset[number]]
        for blanked in range(2):
            unused: i32 = self.held_at[BLANK if blanked else letter] & ~subset
            if unused:
                tile: i32 = letter | blanked * AS_BLANK
                points: i32 = self.rack.config.values[tile] * self.scorer.factor[number]
                self.spell(
                    number + 1,
                    play | tile_field(tile, number),
                    score + points,
                    subset | 1 << lowest(unused),
                )
