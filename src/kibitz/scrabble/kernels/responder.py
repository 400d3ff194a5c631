"""One rack's best moves, on boards that each differ from a starting board in a few lines.

Each answer is kept as a *finding*: the move, and the lines that differed. It says two things of
every later board. The move is still there, unless its line differs on either board. And no line
that is the same on both holds anything better. So the lines that differ are searched first, and
the others only where no finding rules them out.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        Masks,
        bit,
        i32,
        i64,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import GOLDEN
    from kibitz.scrabble.kernels.arrays import SlotMerits
    from kibitz.scrabble.kernels.leave_table import LeaveTable
    from kibitz.scrabble.kernels.play import LINES, PLACEMENT, kind_of, line_of
    from kibitz.scrabble.kernels.ranking import Ranking
    from kibitz.scrabble.kernels.search import EVERY_LENGTH, Search
    from kibitz.scrabble.kernels.spaces import Spaces

MOST_FINDINGS = declare(ConstI32, 32)


@final
@cclass
class Responder:
    spaces: Spaces
    search: Search
    ranking: Ranking
    leaves: LeaveTable

    rack_key: u64
    findings: i32
    merit: SlotMerits  # these three by finding
    play: Masks
    differing: Masks

    def __init__(self, spaces: Spaces, leaves: LeaveTable) -> None:
        zero_fields(self)
        self.spaces, self.search, self.leaves = spaces, Search(spaces), leaves
        self.ranking = self.search.ranking
        self.search.lengths = EVERY_LENGTH

    @cfunc
    @nogil
    def hold(self, tiles: Ints, first: i32, size: i32, bag: i32, other_rack: i32) -> void:
        """What is known is kept if the rack is the same, and is valued in the same way."""
        key: u64 = wrap64(GOLDEN * (size if bag else size + 8 * (other_rack + 1)))
        for i in range(size):
            key = wrap64(key + self.spaces.index.keys[tiles[first + i]])
        self.ranking.start(1, True)
        if key != self.rack_key:
            self.rack_key, self.findings = key, 0
            self.search.rack.take(tiles, first, size)
            self.search.prepare(self.leaves, bag, other_rack)
        self.search.offer_turns_without_tiles(bag)

    @cfunc
    @nogil
    def respond(self, differing: u64) -> void:
        """Leave the best move in `ranking`."""
        rest: u64 = bit(LINES) - 1
        if self.findings:
            self.recall(differing)
            self.search_lines(differing)
            rest ^= differing
            for i in range(self.findings):
                if not self.beats_the_best(i):
                    rest &= self.differing[i]
        if rest:
            self.search_lines(rest)
            if self.findings < MOST_FINDINGS:
                at = self.findings
                self.merit[at], self.play[at] = self.ranking.moves[0], self.ranking.play(0)
                self.differing[at] = differing
                self.findings += 1

    @cfunc
    @inline
    @nogil
    def recall(self, differing: u64) -> void:
        for i in range(self.findings):
            play = self.play[i]
            gone: bint = (differing | self.differing[i]) >> line_of(play) & 1 != 0
            if kind_of(play) == PLACEMENT and not gone and self.beats_the_best(i):
                self.ranking.add(self.merit[i], play)

    @cfunc
    @inline
    @nogil
    def beats_the_best(self, finding: i32) -> bint:
        best: i64 = self.ranking.moves[0]
        return self.merit[finding] + (self.play[finding] > self.ranking.play(0)) > best

    @cfunc
    @inline
    @nogil
    def search_lines(self, lines: u64) -> void:
        self.spaces.refresh_lines(lines)
        self.search.scan(lines)
