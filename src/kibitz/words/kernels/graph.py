"""The universal word graph: one minimised graph that spells every word from any of its letters.

A walk starts at a letter, runs to one end of the word, then covers the rest toward the other
end. Its root says which way it sets off and how many letters lie that way, so no separator
marks the turn. CARE is held in six orders:

    leftward   1: A C|R E    2: R A C|E    3: E R A C
    rightward  1: R E|A C    2: A R E|C    3: C A R E

A node is a header and its arcs, in one array of 32-bit numbers. Node 0 means "no such path".

    header   bits 0-21: a word ends after this many more letters
             bits 22-27: how many arcs follow;  28-31: log2 of the number of words below
    arc      bits 0-5: the letter, ascending;  6-31: the node that it leads to
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, Ints, U32View, i32, u32, zero_fields

LONGEST_WORD = declare(ConstI32, 21)
LEFTWARD = declare(ConstI32, 0)
RIGHTWARD = declare(ConstI32, 1)
ARCS_SHIFT = declare(ConstI32, 22)
CROWD_SHIFT = declare(ConstI32, 28)
LETTER_BITS = declare(ConstI32, 6)
LETTER_MASK = declare(ConstI32, 63)


@final
@cclass
class Graph:
    nodes: U32View
    roots: Ints

    def __init__(self, nodes: U32View, roots: list[list[int]]) -> None:
        """`roots[direction][k - 1]` starts the walks that pass k more letters before turning."""
        zero_fields(self)
        self.nodes = nodes
        for direction, starts in enumerate(roots):
            for ahead, node in enumerate(starts, 1):
                self.roots[2 * ahead + direction] = node

    @cfunc
    @inline
    @nogil
    def root(self, direction: i32, ahead: i32) -> i32:
        return self.roots[2 * ahead + direction]

    @cfunc
    @inline
    @nogil
    def endings(self, node: i32) -> u32:
        """Bit n is set if a word ends n letters after this node."""
        return self.nodes[node] & ((1 << ARCS_SHIFT) - 1)

    @cfunc
    @inline
    @nogil
    def crowd(self, node: i32) -> i32:
        """Roughly how many words lie below a node."""
        return 1 << (self.nodes[node] >> CROWD_SHIFT)

    @cfunc
    @inline
    @nogil
    def arcs_end(self, node: i32) -> i32:
        """A node's arcs are `range(node + 1, arcs_end(node))`."""
        return node + 1 + (self.nodes[node] >> ARCS_SHIFT & LETTER_MASK)

    @cfunc
    @inline
    @nogil
    def letter(self, arc: i32) -> i32:
        return self.nodes[arc] & LETTER_MASK

    @cfunc
    @inline
    @nogil
    def target(self, arc: i32) -> i32:
        return self.nodes[arc] >> LETTER_BITS

    @cfunc
    @inline
    @nogil
    def follow(self, node: i32, letter: i32) -> i32:
        for arc in range(node + 1, self.arcs_end(node)):
            if self.letter(arc) == letter:
                return self.target(arc)
        return 0
