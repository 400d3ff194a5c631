"""The opponent's best plays in hand, and which of them a play would disturb.

If the opponent can go out, and a play leaves that alone, then the play is worth at most what
follows from it. That is a proved bound, and it needs no search.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Masks,
        i32,
        lowest,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.arrays import SquareInts
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.board.play import STRIDE, crossing_line, crossing_place, transposed
    from kibitz.scrabble.kernels.endgame.play_list import (
        PlayList,
        line_in,
        same_space,
        score_in,
        span_in,
        tiles_in,
    )

MOST_OUTS = declare(ConstI32, 12)  # threats that are kept, if any goes out
MOST_OTHERS = declare(ConstI32, 4)  # and if none does


@final
@cclass
class Threats:
    board: Board
    going_out: bint  # whether these go out; if none does, they are the highest scores
    count: i32
    facts: Masks  # best first, and one to a space
    best_other: i32  # the highest score that does not go out
    disturbed: SquareInts  # by a tile on this square: a bit for each threat
    marks: i32
    marked: SquareInts

    def __init__(self, board: Board) -> None:
        zero_fields(self)
        self.board = board

    @cfunc
    @nogil
    def gather(self, theirs: PlayList) -> void:
        self.clear()
        for at in range(theirs.start, theirs.end, 2):
            if tiles_in(theirs.facts_at(at)) == theirs.rack:
                self.offer(theirs.facts_at(at), MOST_OUTS)
            else:
                self.best_other = max(self.best_other, score_in(theirs.facts_at(at)))
        self.going_out = self.count != 0
        if not self.going_out:
            for at in range(theirs.start, theirs.end, 2):
                self.offer(theirs.facts_at(at), MOST_OTHERS)
        for i in range(self.count):
            self.mark(self.facts[i], i)

    @cfunc
    @inline
    @nogil
    def clear(self) -> void:
        for i in range(self.marks):
            self.disturbed[self.marked[i]] = 0
        self.count = self.marks = self.best_other = 0

    @cfunc
    @inline
    @nogil
    def first_left(self, facts: u64) -> i32:
        """The best threat that a play leaves alone, or `count`."""
        return lowest(~self.disturbed_by(facts))

    @cfunc
    @inline
    @nogil
    def disturbed_by(self, facts: u64) -> i32:
        line = line_in(facts)
        places: i32 = span_in(facts) & ~self.board.occupied[line]
        disturbed: i32 = 0
        while places:
            disturbed |= self.disturbed[line * STRIDE + lowest(places)]
            places &= places - 1
        return disturbed

    @cfunc
    @inline
    @nogil
    def reply(self, threat: i32) -> i32:
        """The score of a threat; past the last, a guess at that of some other play."""
        if threat < self.count:
            return score_in(self.facts[threat])
        return (
            score_in(self.facts[self.count - 1])
            if self.count and not self.going_out
            else self.best_other
        )

    @cfunc
    @inline
    @nogil
    def offer(self, facts: u64, room: i32) -> void:
        if self.count == room and facts <= self.facts[room - 1]:
            return
        at: i32 = 0
        while at < self.count and not same_space(self.facts[at], facts):
            at += 1
        if at < self.count and facts <= self.facts[at]:
            return
        self.count = min(max(self.count, at + 1), room)
        at = min(at, room - 1)
        while at and self.facts[at - 1] < facts:
            self.facts[at] = self.facts[at - 1]
            at -= 1
        self.facts[at] = facts

    @cfunc
    @inline
    @nogil
    def mark(self, facts: u64, threat: i32) -> void:
        """Its own squares, those at its word's ends, and those at its cross words' ends."""
        line, span = line_in(facts), span_in(facts)
        places: i32 = (span | span << 1 | span >> 1) & ~self.board.occupied[line]
        while places:
            place = lowest(places)
            places &= places - 1
            self.mark_square(line, place, threat)
            if span >> place & 1:
                crossing, at = crossing_line(line, place), crossing_place(line)
                self.mark_square(crossing, self.board.run_start(crossing, at) - 1, threat)
                self.mark_square(crossing, self.board.run_end(crossing, at + 1), threat)

    @cfunc
    @inline
    @nogil
    def mark_square(self, line: i32, place: i32, threat: i32) -> void:
        if 0 <= place < self.board.config.length[line]:
            self.marked[self.marks] = line * STRIDE + place
            self.marked[self.marks + 1] = transposed(line, place)
            self.marks += 2
            self.disturbed[line * STRIDE + place] |= 1 << threat
            self.disturbed[transposed(line, place)] |= 1 << threat
