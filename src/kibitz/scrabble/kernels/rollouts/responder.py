"""Racks' best moves, on boards that have many lines in common.

A search leaves a *finding* on each line that it looked at: for this rack and a line with this
digest, nothing is better than the move that was chosen. So a later search takes the moves that are
still there, and looks in the lines that are new to it. It looks in another line only if the finding
does not rule that out.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I64Buffer,
        Ints,
        Masks,
        bit,
        i32,
        i64,
        lowest,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import GOLDEN
    from kibitz.scrabble.kernels.board.play import LINES, PLACEMENT, kind_of, line_of
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.ranking import Ranking
    from kibitz.scrabble.kernels.movegen.search import EVERY_LENGTH, Search

FINDING_BITS = declare(ConstI32, 12)


@final
@cclass
class Findings:
    """One thread's responders share them."""

    spaces: Spaces
    lines: u64  # all that the board has
    rows: I64Buffer  # a key, and the move's merit and play
    laid_out: Masks  # by line: the digest that its spaces are for

    def __init__(self, spaces: Spaces) -> None:
        zero_fields(self)
        self.spaces = spaces
        self.lines = sum([bit(line) for line in range(LINES) if spaces.config.length[line]])
        self.rows = memoryview(bytearray(24 << FINDING_BITS)).cast("q")

    @cfunc
    @nogil
    def lay_out(self, lines: u64) -> void:
        stale: u64 = 0
        for line in range(LINES):
            if self.laid_out[line] != self.spaces.board.digest[line]:
                stale |= bit(line)
        stale &= lines
        while stale:
            line = lowest(stale)
            stale &= stale - 1
            self.laid_out[line] = self.spaces.board.digest[line]
            self.spaces.lay_out(line)


@final
@cclass
class Responder:
    findings: Findings
    search: Search
    ranking: Ranking
    leaves: LeaveTable

    rack_key: u64
    key: Masks  # these two by line
    row: Ints

    def __init__(self, findings: Findings, leaves: LeaveTable) -> None:
        zero_fields(self)
        self.findings, self.search, self.leaves = findings, Search(findings.spaces), leaves
        self.ranking = self.search.ranking
        self.search.lengths = EVERY_LENGTH

    @cfunc
    @nogil
    def hold(self, tiles: Ints, first: i32, size: i32, bag: i32, other_rack: i32) -> void:
        """Two racks are the same if their tiles are, and are valued in the same way."""
        key: u64 = wrap64(GOLDEN * (size if bag else size + 8 * (other_rack + 1)))
        for i in range(size):
            key = wrap64(key + self.search.rack.index.keys[tiles[first + i]])
        self.ranking.start(1, True)
        if key != self.rack_key:
            self.rack_key = key
            self.search.rack.take(tiles, first, size)
            self.search.prepare(self.leaves, bag, other_rack)
        self.search.offer_turns_without_tiles(bag)

    @cfunc
    @nogil
    def respond(self) -> void:
        """Leave the best move in `ranking`."""
        known = self.recall()
        new: u64 = self.findings.lines ^ known
        self.search_lines(new)
        doubtful: u64 = 0
        while known:
            line = lowest(known)
            known &= known - 1
            doubtful |= bit(line) * self.beats_the_best(line)
        self.search_lines(doubtful)
        self.remember(new | doubtful)

    @cfunc
    @inline
    @nogil
    def recall(self) -> u64:
        """Offer the moves that are still there, and return the lines that have findings."""
        known: u64 = 0
        there: u64 = 0
        lines = self.findings.lines
        while lines:
            line = lowest(lines)
            lines &= lines - 1
            key = wrap64(self.rack_key + self.search.spaces.board.digest[line])
            row: i32 = 3 * (key >> (64 - FINDING_BITS))
            self.key[line], self.row[line] = key >> 1, row
            play: u64 = self.findings.rows[row + 2]
            known |= bit(line) * (self.findings.rows[row] == self.key[line])
            there |= bit(line) * ((line_of(play) == line) & (kind_of(play) == PLACEMENT))
        there &= known
        while there:
            line = lowest(there)
            there &= there - 1
            if self.beats_the_best(line):
                row = self.row[line]
                self.ranking.add(self.findings.rows[row + 1], self.findings.rows[row + 2])
        return known

    @cfunc
    @inline
    @nogil
    def remember(self, lines: u64) -> void:
        merit, play = self.ranking.moves[0], self.ranking.moves[1]
        while lines:
            row = self.row[lowest(lines)]
            self.findings.rows[row] = self.key[lowest(lines)]
            self.findings.rows[row + 1], self.findings.rows[row + 2] = merit, play
            lines &= lines - 1

    @cfunc
    @inline
    @nogil
    def beats_the_best(self, line: i32) -> bint:
        merit: i64 = self.findings.rows[self.row[line] + 1]
        merit += self.findings.rows[self.row[line] + 2] > self.ranking.moves[1]
        return merit > self.ranking.moves[0]

    @cfunc
    @inline
    @nogil
    def search_lines(self, lines: u64) -> void:
        if lines:
            self.findings.lay_out(lines)
            self.search.scan(lines)
