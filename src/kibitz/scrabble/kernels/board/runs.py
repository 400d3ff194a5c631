"""What the word list says about a run of adjacent tiles.

The graph tells whether the run can be the start, the middle or the end of a longer word, and
which letters can stand beside it there. The index tells which of those are hooks. Games repeat
the same short runs, so the answers are remembered.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        ConstU64,
        Ints,
        U64Buffer,
        bit,
        i32,
        i64,
        lowest,
        prefetch,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.arrays import SlotMasks
    from kibitz.words.kernels.graph import LEFTWARD, LONGEST_WORD, Graph
    from kibitz.words.kernels.index import Index, unfolded

# Bits for the places that a run can have in a longer word.
PREFIX = declare(ConstI32, 1)
INFIX = declare(ConstI32, 2)
SUFFIX = declare(ConstI32, 4)
ANY_AFFIX = declare(ConstI32, 7)

# A record of the memory: one cache line.
RUN_HASH = declare(ConstI32, 0)
AFFIXES = declare(ConstI32, 1)
LETTERS_BEFORE = declare(ConstI32, 2)  # those that stand just before it in any word
LETTERS_AFTER = declare(ConstI32, 3)
FRONT_HOOKS = declare(ConstI32, 4)  # those that make a whole word there
BACK_HOOKS = declare(ConstI32, 5)
RECORD_SIZE = declare(ConstI32, 8)

GAP_ROOM = declare(ConstI32, 1024)  # in `gaps`
GAP_ROW = declare(ConstI32, 2)
RUN_MIXER = declare(ConstU64, 0xD6E8FEB86659FD93)  # an odd multiplier for hashing


@cfunc
@inline
@nogil
def digested(digest: u64, more: u64) -> u64:
    return wrap64((digest ^ digest >> 29 ^ more) * RUN_MIXER)


@final
@cclass
class Runs:
    graph: Graph
    index: Index
    memory: U64Buffer
    record: i32  # where the latest run's facts lie
    gaps: SlotMasks  # the digests of some recent gaps, each followed by its letters
    word: Ints  # the caller puts letters here
    walks: Ints  # the node that each walk of a survey has reached
    roots: Ints  # and the root that it took: twice its letters ahead, plus its direction

    def __init__(self, graph: Graph, index: Index, memory: U64Buffer) -> None:
        """`memory` is zeroed, and its length is a power of two."""
        zero_fields(self)
        self.graph, self.index, self.memory = graph, index, memory

    @cfunc
    @inline
    @nogil
    def record_of(self, digest: u64) -> i64:
        return digest >> 32 & (len(self.memory) - RECORD_SIZE)

    @cfunc
    @inline
    @nogil
    def ask_ahead(self, digest: u64) -> void:
        prefetch(self.memory[self.record_of(digest)])

    @cfunc
    @nogil
    def look_up(self, length: i32) -> void:
        """Make `fact` answer for the run `word[1 : length + 1]`."""
        digest: u64 = 1
        for place in range(1, length + 1):
            digest = self.extended(digest, self.word[place])
        if not self.recall(digest):
            self.learn(length)

    @cfunc
    @inline
    @nogil
    def extended(self, digest: u64, letter: i32) -> u64:
        """A run's digest with one more letter. That of no letters is 1."""
        return digested(digest, self.index.keys[letter])

    @cfunc
    @inline
    @nogil
    def recall(self, digest: u64) -> bint:
        """Make `fact` answer for a run. If this is false, it must first `learn` the run."""
        self.record = self.record_of(digest)
        known: bint = self.fact(RUN_HASH) == digest
        if not known:
            self.memory[self.record + RUN_HASH] = digest
        return known

    @cfunc
    @inline
    @nogil
    def fact(self, field: i32) -> u64:
        return self.memory[self.record + field]

    @cfunc
    @nogil
    def recall_gap(self, length: i32, gap: i32, candidates: u64) -> u64:
        """`gap_letters`, remembered. The candidates must hold every letter that makes a word."""
        self.word[gap] = 0
        digest: u64 = 1
        for place in range(length):
            digest = self.extended(digest, self.word[place])
        at: i64 = GAP_ROW * (digest >> 32) & (GAP_ROOM - 1)
        if self.gaps[at] != digest:
            self.gaps[at], self.gaps[at + 1] = digest, self.gap_letters(length, gap, candidates)
        return self.gaps[at + 1]

    @cfunc
    @nogil
    def gap_letters(self, length: i32, gap: i32, candidates: u64) -> u64:
        """Which of the candidates make a word of `word[:length]` when put at `gap`."""
        key: u64 = 0
        self.word[gap] = 0
        for place in range(length):
            key = wrap64(key + self.index.keys[self.word[place]])
        candidates &= unfolded(self.index.completions(key, length - 1))
        letters: u64 = 0
        while candidates:
            self.word[gap] = lowest(candidates)
            candidates &= candidates - 1
            if self.index.holds(self.word, length):
                letters |= bit(self.word[gap])
        return letters

    @cfunc
    @nogil
    def learn(self, length: i32) -> void:
        """The run is `word[1 : length + 1]`."""
        self.survey(length)
        before, after = self.fact(LETTERS_BEFORE), self.fact(LETTERS_AFTER)
        self.memory[self.record + FRONT_HOOKS] = before and self.gap_letters(length + 1, 0, before)
        for place in range(length):
            self.word[place] = self.word[place + 1]
        self.memory[self.record + BACK_HOOKS] = after and self.gap_letters(
            length + 1, length, after
        )

    @cfunc
    @nogil
    def survey(self, length: i32) -> void:
        """Find the run's affixes, and the letters that stand beside it in any word."""
        walks: i64 = 0
        for root in range(2 * length, 2 * LONGEST_WORD):
            self.walks[walks], self.roots[walks] = self.graph.root(root & 1, root >> 1), root
            walks += self.walks[walks] != 0
        # The walks go in step, so that they wait for memory together.
        for depth in range(length):
            alive: i64 = 0
            for i in range(walks):
                place: i32 = length - depth if self.roots[i] & 1 == LEFTWARD else depth + 1
                node = self.graph.follow(self.walks[i], self.word[place])
                prefetch(self.graph.nodes[node])
                self.walks[alive], self.roots[alive] = node, self.roots[i]
                alive += node != 0
            walks = alive
        affixes: i32 = 0
        self.memory[self.record + LETTERS_BEFORE] = self.memory[self.record + LETTERS_AFTER] = 0
        for i in range(walks):
            node = self.walks[i]
            leftward: bint = self.roots[i] & 1 == LEFTWARD
            letters: u64 = 0
            for arc in range(self.graph.arcs_start(node), self.graph.arcs_end(node)):
                letters |= bit(self.graph.letter(arc))
            self.memory[self.record + (LETTERS_BEFORE if leftward else LETTERS_AFTER)] |= letters
            # A word that ends where the walk would turn has nothing on the run's other side.
            other_side = self.graph.endings(node) >> ((self.roots[i] >> 1) + 1 - length)
            affixes |= (other_side & 1) * (SUFFIX if leftward else PREFIX)
            affixes |= (other_side > 1) * INFIX
        self.memory[self.record + AFFIXES] = affixes
