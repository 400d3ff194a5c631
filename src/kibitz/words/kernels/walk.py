"""Find the words that fit a row of squares by walking the graph from its most constrained start.

Each square allows a set of letters. A filled square's letter is free; any other comes from the
rack, and from a blank only when the rack has no such tile, so each word is found once.
"""

from cython import cclass, cfunc, compiled, declare, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        Masks,
        bit,
        i32,
        i64,
        lowest,
        u32,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.words.kernels.graph import LEFTWARD, RIGHTWARD, Graph

NO_START_YET = declare(ConstI32, 1 << 30)


@cclass
class Walk:
    graph: Graph
    length: i32
    allowed: Masks  # by square
    filled: u32  # a bit for each square
    stock: Ints  # the rack, as a count by letter; 0 is the blank
    in_stock: u64
    word: Ints
    order: Ints  # the squares, in the order of the walk

    def __init__(self, graph: Graph) -> None:
        zero_fields(self)
        self.graph = graph

    @cfunc
    @nogil
    def found(self) -> void:
        """Called with `word` complete. Subclasses say what to do with it."""

    @cfunc
    @nogil
    def find_words(self) -> void:
        best_crowd: i64 = NO_START_YET
        best_start: i32 = 0
        best_direction: i32 = RIGHTWARD
        for start in range(self.length):
            # Walking into a run of filled squares, or along a free stretch, constrains least.
            if start and not self.filled >> (start + 1) & 1:
                crowd = self.crowd_from(start, LEFTWARD)
                if crowd < best_crowd:
                    best_crowd, best_start, best_direction = crowd, start, LEFTWARD
            if start < self.length - 1 and not (self.filled << 1) >> start & 1:
                crowd = self.crowd_from(start, RIGHTWARD)
                if crowd < best_crowd:
                    best_crowd, best_start, best_direction = crowd, start, RIGHTWARD
        if best_crowd:
            self.step(self.lay_out(best_start, best_direction), 0)

    @cfunc
    @nogil
    def lay_out(self, start: i32, direction: i32) -> i32:
        """Set the order of the squares for this start, and return its root."""
        ahead: i32 = start if direction == LEFTWARD else self.length - 1 - start
        for depth in range(self.length):
            place: i32 = ahead - depth if depth <= ahead else depth
            self.order[depth] = place if direction == LEFTWARD else self.length - 1 - place
        return self.graph.root(direction, ahead)

    @cfunc
    @nogil
    def crowd_from(self, start: i32, direction: i32) -> i64:
        """About how many words are left after a start's forced letters and its first choice."""
        node = self.lay_out(start, direction)
        depth: i32 = 0
        while depth < self.length - 1 and self.filled >> self.order[depth] & 1:
            node = self.graph.follow(node, lowest(self.allowed[self.order[depth]]))
            depth += 1
        letters = self.playable(self.order[depth])
        crowd: i64 = 0
        for arc in range(self.graph.arcs_start(node), self.graph.arcs_end(node)):
            if letters >> self.graph.letter(arc) & 1:
                crowd += self.graph.crowd(self.graph.target(arc))
        return crowd

    @cfunc
    @nogil
    def playable(self, square: i32) -> u64:
        if self.filled >> square & 1 or self.stock[0]:
            return self.allowed[square]
        return self.allowed[square] & self.in_stock

    @cfunc
    @nogil
    def step(self, node: i32, depth: i32) -> void:
        if not self.graph.may_end(node, self.length - depth):
            return
        if depth == self.length:
            self.found()
            return
        square = self.order[depth]
        letters = self.playable(square)
        for arc in range(self.graph.arcs_start(node), self.graph.arcs_end(node)):
            letter = self.graph.letter(arc)
            if not letters >> letter & 1:
                continue
            self.word[square] = letter
            if self.filled >> square & 1:
                self.step(self.graph.target(arc), depth + 1)
                continue
            tile: i32 = letter if self.stock[letter] else 0
            self.stock[tile] -= 1
            if not self.stock[tile]:
                self.in_stock &= wrap64(~bit(tile))
            self.step(self.graph.target(arc), depth + 1)
            self.stock[tile] += 1
            self.in_stock |= bit(tile)
