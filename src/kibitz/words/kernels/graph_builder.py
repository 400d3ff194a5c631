"""Build the universal word graph, minimal from the start.

Nodes are made bottom up and looked up in a register first, so equal ones are stored once. After
its turn, a leftward walk is in the node that an ordinary word graph reaches by the same prefix.
So for each prefix length, longest first, the builder makes those nodes, then one root that
spells the prefixes backward. The rightward roots come from the reversed words in the same way.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstU64,
        Ints,
        U8Buffer,
        U8View,
        U32Buffer,
        U64Buffer,
        bit,
        i32,
        i64,
        u32,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.words.kernels.graph import (
        CROWD_SHIFT,
        ENDINGS_SHIFT,
        FAR_ENDING,
        LETTER_SHIFT,
        LONGEST_WORD,
        MOST_CROWD,
        TARGET_SHIFT,
        THIN,
        Graph,
    )

NODE_HASH = declare(ConstU64, 0x9E3779B97F4A7C15)


@final
@cclass
class GraphBuilder:
    graph: Graph  # reads the nodes
    nodes: U32Buffer
    spacing: i32
    used: i32
    full: bint
    below: U64Buffer  # by node: how many words lie below it << 32 | their endings
    register: U32Buffer  # hash -> the latest node with that hash
    earlier: U32Buffer  # node -> the one before it with its hash
    pending: U32Buffer  # a stack of the arcs of unfinished nodes
    top: i32

    rows: U8View  # the sorted words, each padded with zeros to `width`
    width: i64
    count: i32
    shared: U8Buffer  # by word: how many letters it shares with the word before
    node_of: U32Buffer  # by word: the node of the latest prefix that it was first to have
    prefixes: U32Buffer  # the first word of each prefix
    spare: U32Buffer
    starts: Ints

    def __init__(
        self,
        nodes: U32Buffer,
        below: U64Buffer,
        earlier: U32Buffer,
        register: U32Buffer,
        spacing: i32,
    ) -> None:
        """All are zeroed. The first three have one length; the register's is a power of 2."""
        zero_fields(self)
        self.graph, self.nodes, self.below = Graph(nodes, [], spacing), nodes, below
        self.earlier, self.register = earlier, register
        self.pending = memoryview(bytearray(4 * 64 * (LONGEST_WORD + 1))).cast("I")
        self.spacing, self.used = spacing, bit(spacing)

    def load(self, rows: bytes, width: i32) -> None:
        self.rows, self.width, self.count = rows, width, len(rows) // width
        self.shared = bytearray(self.count)
        self.node_of = memoryview(bytearray(4 * self.count)).cast("I")
        self.prefixes = memoryview(bytearray(4 * self.count)).cast("I")
        self.spare = memoryview(bytearray(4 * self.count)).cast("I")
        with nogil:
            for word in range(1, self.count):
                while self.at(word, self.shared[word]) == self.at(word - 1, self.shared[word]):
                    self.shared[word] += 1

    def add_root(self, length: i32) -> int:
        """The root for prefixes of this length. Call it for each length, longest first."""
        with nogil:
            count = self.make_prefix_nodes(length)
            for place in range(length):
                self.sort_prefixes(count, place)
            root = self.spell_backward(0, count, length - 1) if count else 0
        return root

    def size(self) -> int | None:
        """How much of `nodes` the graph takes, or None if it did not fit."""
        return None if self.full else self.used

    @cfunc
    @nogil
    def at(self, word: i32, place: i32) -> u32:
        return self.rows[word * self.width + place]

    @cfunc
    @nogil
    def make_prefix_nodes(self, length: i32) -> i32:
        count: i32 = 0
        word: i32 = 0
        while word < self.count:
            first = word
            if not self.at(first, length - 1):
                word += 1
                continue
            while word == first or (word < self.count and self.shared[word] >= length):
                if self.at(word, length) and self.shared[word] <= length:
                    self.push(self.at(word, length), self.node_of[word])
                word += 1
            self.node_of[first] = self.finish(0, not self.at(first, length))
            self.prefixes[count] = first
            count += 1
        return count

    @cfunc
    @nogil
    def sort_prefixes(self, count: i32, place: i32) -> void:
        """One stable pass of a radix sort, by the letter at `place`."""
        for letter in range(65):
            self.starts[letter] = 0
        for i in range(count):
            self.spare[i] = self.prefixes[i]
            self.starts[self.at(self.spare[i], place) + 1] += 1
        for letter in range(64):
            self.starts[letter + 1] += self.starts[letter]
        for i in range(count):
            letter = self.at(self.spare[i], place)
            self.prefixes[self.starts[letter]] = self.spare[i]
            self.starts[letter] += 1

    @cfunc
    @nogil
    def spell_backward(self, low: i32, high: i32, place: i32) -> u32:
        """The node for a range of prefixes that agree on every letter after `place`."""
        if place < 0:
            return self.node_of[self.prefixes[low]]
        base = self.top
        while low < high:
            letter = self.at(self.prefixes[low], place)
            end: i32 = low + 1
            while end < high and self.at(self.prefixes[end], place) == letter:
                end += 1
            self.push(letter, self.spell_backward(low, end, place - 1))
            low = end
        return self.finish(base, False)

    @cfunc
    @nogil
    def push(self, letter: u32, node: u32) -> void:
        self.pending[self.top] = node >> self.spacing << TARGET_SHIFT | letter << LETTER_SHIFT
        self.top += 1

    @cfunc
    @nogil
    def finish(self, base: i32, ends_word: bint) -> u32:
        """Pop the arcs above `base`, and return the one node that has exactly those."""
        arcs: i32 = self.top - base
        self.top = base
        digest: u64 = ends_word
        for i in range(arcs):
            digest = wrap64((digest + self.pending[base + i]) * NODE_HASH)
        bucket = digest >> 32 & (len(self.register) - 1)
        node: u32 = self.register[bucket]
        while node and not self.same(node, base, arcs, ends_word):
            node = self.earlier[node]
        if node:
            return node
        if self.used + 1 + arcs > len(self.nodes):
            self.full = True
            return 0
        node = self.used
        self.earlier[node] = self.register[bucket]
        self.register[bucket] = node
        self.used += self.write(node, base, arcs, ends_word)
        self.used += -self.used & ((1 << self.spacing) - 1)
        return node

    @cfunc
    @nogil
    def same(self, node: u32, base: i32, arcs: i32, ends_word: bint) -> bint:
        first = self.graph.arcs_start(node)
        if self.below[node] & 1 != ends_word or self.graph.arcs_end(node) - first != arcs:
            return False
        for i in range(arcs):
            if self.nodes[first + i] | THIN != self.pending[base + i] | THIN:
                return False
        return True

    @cfunc
    @nogil
    def write(self, node: u32, base: i32, arcs: i32, ends_word: bint) -> i32:
        """Store a new node, and return its size."""
        endings: u32 = ends_word
        words: u64 = ends_word
        for i in range(arcs):
            below = self.below[self.pending[base + i] >> TARGET_SHIFT << self.spacing]
            endings |= (below & ((1 << FAR_ENDING) - 1)) << 1 | below & (1 << FAR_ENDING)
            words += below >> 32
        self.below[node] = words << 32 | endings
        header: i32 = 1 if ends_word or words > THIN else 0
        for i in range(arcs):
            self.nodes[node + header + i] = self.pending[base + i]
        if header:
            crowd: u32 = 0
            while words >> (crowd + 1) and crowd < MOST_CROWD:
                crowd += 1
            self.nodes[node] = (
                arcs << LETTER_SHIFT | crowd << CROWD_SHIFT | endings << ENDINGS_SHIFT
            )
        else:
            self.nodes[node] |= arcs
        return header + arcs
