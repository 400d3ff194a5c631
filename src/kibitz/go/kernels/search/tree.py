"""The search tree: columns of numbers, in which a node's children lie side by side.

A node is the move that led to it, and its results are for that move's player. The root is node 0.
Threads share the tree without locks. Only making children is atomic: an addition to a statistic
that is lost in a race does no harm.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import F32Buffer, f32
    from kibitz.core.kernels.machine import ConstI32, I32Buffer, acquire, claim, i32, zero_fields

SPARE_NODES = declare(ConstI32, 16)  # for a vector to read past the last
NODE_FIELDS = declare(ConstI32, 13)  # the tree's columns, of four bytes each

# Places in `counters`, a cache line apart.
USED = declare(ConstI32, 0)  # nodes
SIMULATIONS_LEFT = declare(ConstI32, 16)  # that the workers may still start


def node_bytes() -> int:
    return 4 * NODE_FIELDS


@final
@cclass
class Tree:
    visits: F32Buffer  # counted on the way down, so that other threads see a loss meanwhile
    wins: F32Buffer
    amaf_visits: F32Buffer
    amaf_wins: F32Buffer
    leads: F32Buffer  # in points, added up as the wins are
    prior: F32Buffer
    own_win: F32Buffer  # these two are the network's opinion, once the node has children
    own_lead: F32Buffer
    move: I32Buffer
    first: I32Buffer  # child; 0 for none
    count: I32Buffer  # of children
    claims: I32Buffer  # to expand it
    parent: I32Buffer  # plus one, for a first child, while the tree is being packed
    counters: I32Buffer
    capacity: i32
    choices: i32  # the root's children that may be played, which come first

    def __init__(self, memory: memoryview) -> None:
        """`memory` is zeroed, with `node_bytes` for each node."""
        zero_fields(self)
        nodes = len(memory) // node_bytes()
        columns = [memory[4 * nodes * at : 4 * nodes * (at + 1)] for at in range(NODE_FIELDS)]
        self.visits, self.wins = columns.pop().cast("f"), columns.pop().cast("f")
        self.amaf_visits, self.amaf_wins = columns.pop().cast("f"), columns.pop().cast("f")
        self.leads = columns.pop().cast("f")
        self.own_win, self.own_lead = columns.pop().cast("f"), columns.pop().cast("f")
        self.prior, self.move = columns.pop().cast("f"), columns.pop().cast("i")
        self.first, self.count = columns.pop().cast("i"), columns.pop().cast("i")
        self.claims, self.parent = columns.pop().cast("i"), columns.pop().cast("i")
        self.counters = memoryview(bytearray(8 * SIMULATIONS_LEFT)).cast("i")
        self.capacity = nodes - SPARE_NODES
        self.forget()

    def forget(self) -> None:
        self.counters[USED], self.choices = 1, 0
        self.reset(0, 0, 1)

    def room(self) -> int:
        return self.capacity - self.counters[USED]

    def allow(self, simulations: i32) -> None:
        """How many the workers may start between them."""
        self.counters[SIMULATIONS_LEFT] = simulations

    def children(self, node: i32) -> range:
        count = self.count[node] if node else self.choices
        return range(self.first[node], self.first[node] + count * (self.first[node] != 0))

    def statistics(self, node: i32) -> tuple[int, float, float, float, float, float, float]:
        return (
            self.move[node], self.visits[node], self.wins[node],
            self.amaf_visits[node], self.amaf_wins[node],
            self.leads[node], self.prior[node],
        )  # fmt: skip

    def restrict(self, allowed: set[int]) -> int:
        """Choose only among these at the root, which has children. Returns how many that leaves."""
        spare: i32 = self.capacity
        self.choices = 0
        for node in range(self.first[0], self.first[0] + self.count[0]):
            if self.move[node] in allowed:
                self.shift(node, spare)
                self.shift(self.first[0] + self.choices, node)
                self.shift(spare, self.first[0] + self.choices)
                self.choices += 1
        return self.choices

    def advance(self, move: i32) -> bool:
        """Make a child the root, if it has children. `pack` then frees the rest."""
        for node in range(self.first[0], self.first[0] + self.count[0] * (self.first[0] != 0)):
            if self.move[node] == move and self.first[node]:
                self.shift(node, 0)
                self.choices = self.count[0]
                return True
        return False

    def pack(self, fewest: f32, kept: f32) -> None:
        """Drop the children of nodes with under `fewest` visits, and scale what has been counted.

        Children always lie after their parent, so one pass slides the live ones down in place.
        """
        to: i32 = 1
        with nogil:
            self.parent[self.first[0]] = self.first[0] != 0
            self.scale(0, kept)
            for start in range(1, min(self.counters[USED], self.capacity)):
                parent = self.parent[start] - 1
                if parent < 0:
                    continue
                self.parent[start], self.first[parent] = 0, to
                for node in range(start, start + self.count[parent]):
                    self.shift(node, to)
                    if self.first[to] and self.visits[to] >= fewest:
                        self.parent[self.first[to]] = to + 1
                    else:
                        self.first[to], self.claims[to] = 0, 0
                    self.scale(to, kept)
                    to += 1
            self.counters[USED] = to

    @cfunc
    @inline
    @nogil
    def reset(self, node: i32, move: i32, prior: f32) -> void:
        self.visits[node] = self.wins[node] = self.amaf_visits[node] = self.amaf_wins[node] = 0
        self.leads[node] = 0
        self.move[node], self.prior[node], self.first[node], self.claims[node] = move, prior, 0, 0

    @cfunc
    @nogil
    def shift(self, node: i32, to: i32) -> void:
        self.visits[to], self.wins[to] = self.visits[node], self.wins[node]
        self.amaf_visits[to], self.amaf_wins[to] = self.amaf_visits[node], self.amaf_wins[node]
        self.leads[to] = self.leads[node]
        self.own_win[to], self.own_lead[to] = self.own_win[node], self.own_lead[node]
        self.prior[to], self.move[to] = self.prior[node], self.move[node]
        self.first[to], self.count[to] = self.first[node], self.count[node]
        self.claims[to] = self.claims[node]

    @cfunc
    @inline
    @nogil
    def scale(self, node: i32, kept: f32) -> void:
        self.visits[node] *= kept
        self.wins[node] *= kept
        self.amaf_visits[node] *= kept
        self.amaf_wins[node] *= kept
        self.leads[node] *= kept

    @cfunc
    @inline
    @nogil
    def may_expand(self, node: i32, most: i32) -> bint:
        """True for only one thread, and only while there is room for `most` children."""
        return (
            acquire(self.counters, USED) + most <= self.capacity
            and claim(self.claims, node, 1) == 0
        )

    @cfunc
    @inline
    @nogil
    def reserve(self, count: i32) -> i32:
        """The first of so many new nodes, or 0 if another thread took the last of the room."""
        start = claim(self.counters, USED, count)
        return start if start + count <= self.capacity else 0

    @cfunc
    @inline
    @nogil
    def adopt(self, node: i32, start: i32, count: i32) -> void:
        self.count[node] = count
        if node == 0:
            self.choices = count
        claim(self.first, node, start)

    @cfunc
    @inline
    @nogil
    def width(self, node: i32) -> i32:
        return self.count[node] if node else self.choices
