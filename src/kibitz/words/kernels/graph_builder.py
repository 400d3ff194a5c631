"""Build the universal word graph, minimal from the start.

Nodes are made bottom up and looked up in a register first, so equal ones are stored once. The
builder first makes an ordinary word graph, whose walks turn after one letter. Each root then
comes from the one before, by bringing the letter after the turn to the front of every path:

    C|A R E  ->  A C|R E  ->  R A C|E  ->  E R A C

That works on nodes, and not on words, so words that share a node share the work. The rightward
roots come from the reversed words in the same way.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        ConstU32,
        ConstU64,
        U8View,
        U32Buffer,
        U64Buffer,
        bit,
        i32,
        i64,
        lowest,
        prefetch,
        u32,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.words.kernels.graph import (
        CROWD_SHIFT,
        ENDINGS_SHIFT,
        FAR_ENDING,
        LETTER_MASK,
        LETTER_SHIFT,
        LONGEST_WORD,
        MOST_CROWD,
        TARGET_SHIFT,
        THIN,
        Graph,
    )
    from kibitz.words.kernels.sorter import CODES, Sorter

NODE_HASH = declare(ConstU64, 0x9E3779B97F4A7C15)
LETTER_BITS = declare(ConstU32, 0xFC)  # of an arc
SIGNS = declare(ConstU32, 0xFF)  # of a bucket of the register
# What is known of a node: its endings, then how many words lie below it, then its rotation.
WORDS_SHIFT = declare(ConstI32, 20)
WORDS_MASK = declare(ConstU64, 0xFFFF)
ROTATION_SHIFT = declare(ConstI32, 36)


@final
@cclass
class GraphBuilder:
    """A node's number is where it starts, without the low bits that spacing leaves zero."""

    graph: Graph  # reads the nodes
    nodes: U32Buffer
    spacing: i32
    used: i32
    full: bint
    known: U64Buffer  # by number
    # By hash: the latest node's number, as in an arc, and one of 8 signs for each node there.
    # Most nodes are new, and a missing sign says so without a look at the others.
    register: U32Buffer
    earlier: U32Buffer  # by number: the node before it in its bucket

    # Rotations that are done: a label, the arcs and a 0. It starts again when it is full.
    rotations: U32Buffer
    rotations_used: i32
    drafts: U32Buffer  # of nodes, by depth and letter: how many arcs there are, then the arcs

    def __init__(
        self,
        nodes: U32Buffer,
        known: U64Buffer,
        earlier: U32Buffer,
        register: U32Buffer,
        rotations: U32Buffer,
        spacing: i32,
    ) -> None:
        """All are zeroed. The register's length is a power of 2, and `rotations` has over 64."""
        zero_fields(self)
        self.graph, self.nodes, self.known = Graph(nodes, [], spacing), nodes, known
        self.earlier, self.register, self.rotations = earlier, register, rotations
        self.drafts = memoryview(bytearray(4 * CODES * CODES * (LONGEST_WORD + 1))).cast("I")
        self.spacing, self.used = spacing, bit(spacing)

    def first_root(self, words: U8View, count: i32, backward: bint) -> int:
        """Of the ordinary graph of `count` words, which each lie between zeros."""
        sorter: Sorter = Sorter(words, count, LONGEST_WORD, -1 if backward else 1)
        with nogil:
            for place in range(1, len(words) - 1):
                if not words[place + 1 if backward else place - 1]:
                    sorter.add(place)
            root = self.spell(sorter, 0, count, 0)
        return root << self.spacing

    def next_root(self, root: u32, turn: i32) -> int:
        """From the root whose walks turn after `turn` letters, the one for a letter more."""
        with nogil:
            arc = self.rotate(root >> self.spacing, turn)
            while self.rotations[arc]:
                self.add_arc(self.draft(0, 0), self.rotations[arc])
                arc += 1
            root = self.finish(self.draft(0, 0), False)
        return root << self.spacing

    def size(self) -> int | None:
        """How much of `nodes` the graph takes, or None if it did not fit."""
        return None if self.full else self.used

    @cfunc
    @nogil
    def spell(self, sorter: Sorter, low: i32, high: i32, depth: i32) -> u32:
        """The node for a range of words that agree on their first `depth` letters."""
        letters = sorter.split(low, high, depth)
        rest: u64 = letters
        while rest:
            letter: i32 = lowest(rest)
            end = sorter.end(depth, letter)
            if letter:
                below = self.spell(sorter, low, end, depth + 1)
                self.add_arc(self.draft(depth, 0), below << TARGET_SHIFT | letter << LETTER_SHIFT)
            low = end
            rest &= rest - 1
        return self.finish(self.draft(depth, 0), letters & 1 != 0)

    @cfunc
    @nogil
    def rotate(self, number: u32, depth: i32) -> i32:
        """Where, in `rotations`, to find a node's arcs once its letters at `depth` come first."""
        label: u32 = number << TARGET_SHIFT | depth << LETTER_SHIFT | THIN  # unlike any arc
        start: i32 = self.known[number] >> ROTATION_SHIFT
        if start < self.rotations_used and self.rotations[start] == label:
            return start + 1
        node: i32 = number << self.spacing
        first, last = self.graph.arcs_start(node), self.graph.arcs_end(node)
        letters = self.draft_rotation(first, last, depth) if depth else 0
        if self.rotations_used + CODES + 1 > len(self.rotations):
            self.rotations_used = 0
        start = self.rotations_used
        self.keep(label)
        if not depth:
            for arc in range(first, last):
                self.keep(self.nodes[arc] & ~THIN)
        rest: u64 = letters & (letters - 1)
        while rest:  # so that these waits for memory overlap the first
            draft = self.draft(depth, lowest(rest))
            prefetch(self.register[self.bucket(self.digest(draft, self.drafts[draft], False))])
            rest &= rest - 1
        while letters:
            letter: i32 = lowest(letters)
            below = self.finish(self.draft(depth, letter), False)
            self.keep(below << TARGET_SHIFT | letter << LETTER_SHIFT)
            letters &= letters - 1
        self.keep(0)
        facts = self.known[number] & (bit(ROTATION_SHIFT) - 1)
        self.known[number] = facts | start * bit(ROTATION_SHIFT)
        return start + 1

    @cfunc
    @inline
    @nogil
    def draft_rotation(self, first: i32, last: i32, depth: i32) -> u64:
        """Draft a node for each letter that lies `depth` below some arcs, and return the set."""
        letters: u64 = 0
        for arc in range(first, last):
            prefetch(self.known[self.nodes[arc] >> TARGET_SHIFT])
            prefetch(self.nodes[self.graph.target(arc)])
        for arc in range(first, last):
            child: u32 = self.nodes[arc] >> TARGET_SHIFT
            if not (self.known[child] & (bit(WORDS_SHIFT) - 1)) >> min(depth, FAR_ENDING):
                continue  # no word below is long enough
            at = self.rotate(child, depth - 1)
            while self.rotations[at]:
                letter: i32 = self.rotations[at] >> LETTER_SHIFT & LETTER_MASK
                swapped = self.rotations[at] & ~LETTER_BITS | self.nodes[arc] & LETTER_BITS
                self.add_arc(self.draft(depth, letter), swapped)
                letters |= bit(letter)
                at += 1
        return letters

    @cfunc
    @inline
    @nogil
    def keep(self, item: u32) -> void:
        self.rotations[self.rotations_used] = item
        self.rotations_used += 1

    @cfunc
    @inline
    @nogil
    def draft(self, depth: i32, letter: i32) -> i32:
        return CODES * (CODES * depth + letter)

    @cfunc
    @inline
    @nogil
    def add_arc(self, draft: i32, arc: u32) -> void:
        self.drafts[draft] += 1
        self.drafts[draft + self.drafts[draft]] = arc

    @cfunc
    @nogil
    def finish(self, draft: i32, ends_word: bint) -> u32:
        """Empty a draft, and return the number of the one node that has exactly its arcs."""
        arcs: i32 = self.drafts[draft]
        self.drafts[draft] = 0
        digest = self.digest(draft, arcs, ends_word)
        bucket = self.bucket(digest)
        sign: u32 = bit(digest >> 61)
        latest: u32 = self.register[bucket]
        number: u32 = 0
        if latest & sign:
            number = latest >> TARGET_SHIFT
            while number and not self.same(number, draft + 1, arcs, ends_word):
                number = self.earlier[number]
            if number:
                return number
        if self.used + 1 + arcs > len(self.nodes):
            self.full = True
            return 0
        number = self.used >> self.spacing
        self.earlier[number] = latest >> TARGET_SHIFT
        self.register[bucket] = number << TARGET_SHIFT | latest & SIGNS | sign
        self.used += self.write(self.used, draft + 1, arcs, ends_word)
        self.used += -self.used & ((1 << self.spacing) - 1)
        return number

    @cfunc
    @inline
    @nogil
    def digest(self, draft: i32, arcs: i32, ends_word: bint) -> u64:
        digest: u64 = ends_word
        for i in range(arcs):
            digest = wrap64((digest + self.drafts[draft + 1 + i]) * NODE_HASH)
        return digest

    @cfunc
    @inline
    @nogil
    def bucket(self, digest: u64) -> i64:
        return digest >> 32 & (len(self.register) - 1)

    @cfunc
    @inline
    @nogil
    def same(self, number: u32, base: i32, arcs: i32, ends_word: bint) -> bint:
        node: i32 = number << self.spacing
        first = self.graph.arcs_start(node)
        if self.graph.may_end(node, 0) != ends_word or self.graph.arcs_end(node) - first != arcs:
            return False
        for i in range(arcs):
            if self.nodes[first + i] | THIN != self.drafts[base + i] | THIN:
                return False
        return True

    @cfunc
    @inline
    @nogil
    def write(self, node: i32, base: i32, arcs: i32, ends_word: bint) -> i32:
        """Store a new node, and return its size."""
        endings: u32 = ends_word
        words: u64 = ends_word
        for i in range(arcs):
            below = self.known[self.drafts[base + i] >> TARGET_SHIFT]
            endings |= (below & ((1 << FAR_ENDING) - 1)) << 1 | below & (1 << FAR_ENDING)
            words += below >> WORDS_SHIFT & WORDS_MASK
        words = min(words, bit(MOST_CROWD))
        self.known[node >> self.spacing] = words << WORDS_SHIFT | endings
        header: i32 = 1 if ends_word or words > THIN else 0
        for i in range(arcs):
            self.nodes[node + header + i] = self.drafts[base + i]
        if header:
            crowd: u32 = 0
            while words >> (crowd + 1):
                crowd += 1
            self.nodes[node] = (
                arcs << LETTER_SHIFT | crowd << CROWD_SHIFT | endings << ENDINGS_SHIFT
            )
        else:
            self.nodes[node] |= arcs
        return header + arcs
