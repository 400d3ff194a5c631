"""What the word list says about a run of adjacent tiles.

The graph tells whether the run can be the start, the middle or the end of a longer word, and
which letters can stand beside it there. The index tells which of those are hooks. Games repeat
the same short runs, so the answers are remembered.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        ConstU64,
        Ints,
        U64Buffer,
        bit,
        i32,
        lowest,
        prefetch,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.words.kernels.graph import LEFTWARD, LONGEST_WORD, RIGHTWARD, Graph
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
    word: Ints  # the caller puts letters here
    walks: Ints  # the node that each walk of a survey has reached
    aheads: Ints  # and the root that it took

    def __init__(self, graph: Graph, index: Index, memory: U64Buffer) -> None:
        """`memory` is zeroed, and its length is a power of two."""
        zero_fields(self)
        self.graph, self.index, self.memory = graph, index, memory

    @cfunc
    @nogil
    def look_up(self, length: i32) -> void:
        """Make `fact` answer for the run `word[1 : length + 1]`."""
        digest: u64 = 1
        for place in range(1, length + 1):
            digest = digested(digest, self.index.keys[self.word[place]])
        self.record = digest >> 32 & (len(self.memory) - RECORD_SIZE)
        if self.fact(RUN_HASH) != digest:
            self.memory[self.record + RUN_HASH] = digest
            self.learn(length)

    @cfunc
    @inline
    @nogil
    def fact(self, field: i32) -> u64:
        return self.memory[self.record + field]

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
        self.memory[self.record + AFFIXES] = 0
        before = self.survey(length, LEFTWARD)
        after = self.survey(length, RIGHTWARD)
        self.memory[self.record + LETTERS_BEFORE] = before
        self.memory[self.record + LETTERS_AFTER] = after
        self.memory[self.record + FRONT_HOOKS] = before and self.gap_letters(length + 1, 0, before)
        for place in range(length):
            self.word[place] = self.word[place + 1]
        self.memory[self.record + BACK_HOOKS] = after and self.gap_letters(
            length + 1, length, after
        )

    @cfunc
    @nogil
    def survey(self, length: i32, direction: i32) -> u64:
        """The letters that follow the run in this direction, in any word. Notes its affixes."""
        walks: i32 = 0
        for ahead in range(length, LONGEST_WORD):
            self.walks[walks], self.aheads[walks] = self.graph.root(direction, ahead), ahead
            walks += self.walks[walks] != 0
        # The walks go in step, so that they wait for memory together.
        for depth in range(length):
            letter = self.word[length - depth if direction == LEFTWARD else depth + 1]
            alive: i32 = 0
            for i in range(walks):
                node = self.graph.follow(self.walks[i], letter)
                prefetch(self.graph.nodes[node])
                self.walks[alive], self.aheads[alive] = node, self.aheads[i]
                alive += node != 0
            walks = alive
        letters: u64 = 0
        for i in range(walks):
            node = self.walks[i]
            for arc in range(self.graph.arcs_start(node), self.graph.arcs_end(node)):
                letters |= bit(self.graph.letter(arc))
            # A word that ends where the walk would turn has nothing on the run's other side.
            other_side = self.graph.endings(node) >> (self.aheads[i] + 1 - length)
            if other_side & 1:
                self.memory[self.record + AFFIXES] |= SUFFIX if direction == LEFTWARD else PREFIX
            if other_side > 1:
                self.memory[self.record + AFFIXES] |= INFIX
        return letters
