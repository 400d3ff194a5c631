"""The universal word graph: one minimised graph that spells every word from any of its letters.

A walk starts at a letter, runs to one end of the word, then covers the rest toward the other
end. Its root says which way it sets off and how many letters lie that way, so no separator
marks the turn. CARE is held in six orders:

    leftward   1: A C|R E    2: R A C|E    3: E R A C
    rightward  1: R E|A C    2: A R E|C    3: C A R E

A node is a header and its arcs, in one array of 32-bit numbers. Node 0 means "no such path".

    header   bits 0-1: zero;  2-7: how many arcs follow;  8-11: log2 of the words below
             12-31: a word ends after this many more letters, the last bit meaning "or more"
    arc      bits 0-1: see below;  2-7: the letter, ascending;  8-31: the node that it leads to

Most nodes are thin: they end no word and lead to three at most. A thin node has no header, and
the low bits of its first arc count its arcs. That saves a fifth of the graph. A graph too large
for 24 bits starts its nodes at multiples of `2 ** spacing`, and its arcs drop those low bits.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, Ints, U32View, i32, zero_fields

LONGEST_WORD = declare(ConstI32, 21)
LEFTWARD = declare(ConstI32, 0)
RIGHTWARD = declare(ConstI32, 1)
THIN = declare(ConstI32, 3)
LETTER_SHIFT = declare(ConstI32, 2)
LETTER_MASK = declare(ConstI32, 63)
TARGET_SHIFT = declare(ConstI32, 8)
CROWD_SHIFT = declare(ConstI32, 8)
MOST_CROWD = declare(ConstI32, 15)
ENDINGS_SHIFT = declare(ConstI32, 12)
FAR_ENDING = declare(ConstI32, 19)


@final
@cclass
class Graph:
    nodes: U32View
    roots: Ints
    spacing: i32

    def __init__(self, nodes: U32View, roots: list[list[int]], spacing: i32) -> None:
        """`roots[direction][k - 1]` starts the walks that pass k more letters before turning."""
        zero_fields(self)
        self.nodes, self.spacing = nodes, spacing
        for direction, starts in enumerate(roots):
            for ahead, node in enumerate(starts, 1):
                self.roots[2 * ahead + direction] = node

    @cfunc
    @inline
    @nogil
    def root(self, direction: i32, ahead: i32) -> i32:
        return self.roots[2 * ahead + direction]

    @cfunc
    @nogil
    def endings(self, node: i32) -> i32:
        """Bit n is set if a word ends n letters after this node; from 19 up, if one may."""
        endings: i32 = 0
        if self.nodes[node] & THIN:
            for arc in range(node, self.arcs_end(node)):
                endings |= self.endings(self.target(arc)) << 1
            return endings & ((2 << LONGEST_WORD) - 1)
        endings = self.nodes[node] >> ENDINGS_SHIFT
        return endings | (endings >> FAR_ENDING) * ((2 << LONGEST_WORD) - (1 << FAR_ENDING))

    @cfunc
    @inline
    @nogil
    def may_end(self, node: i32, letters: i32) -> bint:
        """A quick form of `endings`. It is sure only when it says no, or `letters` is 0."""
        if self.nodes[node] & THIN:
            return letters > 0
        return self.nodes[node] >> (ENDINGS_SHIFT + min(letters, FAR_ENDING)) & 1 != 0

    @cfunc
    @inline
    @nogil
    def crowd(self, node: i32) -> i32:
        """Roughly how many words lie below a node."""
        return self.nodes[node] & THIN or 1 << (self.nodes[node] >> CROWD_SHIFT & MOST_CROWD)

    @cfunc
    @inline
    @nogil
    def arcs_start(self, node: i32) -> i32:
        return node if self.nodes[node] & THIN else node + 1

    @cfunc
    @inline
    @nogil
    def arcs_end(self, node: i32) -> i32:
        return node + (self.nodes[node] & THIN or 1 + self.letter(node))

    @cfunc
    @inline
    @nogil
    def letter(self, arc: i32) -> i32:
        return self.nodes[arc] >> LETTER_SHIFT & LETTER_MASK

    @cfunc
    @inline
    @nogil
    def target(self, arc: i32) -> i32:
        return self.nodes[arc] >> TARGET_SHIFT << self.spacing

    @cfunc
    @inline
    @nogil
    def follow(self, node: i32, letter: i32) -> i32:
        """Letters ascend from 1, so letter n is at the nth arc or before it, and in a crowded node
        not far before."""
        start = self.arcs_start(node)
        for arc in range(min(start + letter, self.arcs_end(node)) - 1, start - 1, -1):
            if self.letter(arc) <= letter:
                return self.target(arc) if self.letter(arc) == letter else 0
        return 0
