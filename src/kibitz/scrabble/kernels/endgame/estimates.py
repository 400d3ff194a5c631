"""A guess at what each leave is worth, from the plays in hand. It orders moves, and values the
positions where a shallow search stops. No proof depends on it.

The guess is a race. A leave scores what its best split into plays would score today, and each
extra turn that it takes gives the opponent one more.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, Ints, Masks, i32, popcount, u64, zero_fields
    from kibitz.scrabble.kernels.board.play import DOWN, crossing_place
    from kibitz.scrabble.kernels.endgame.play_list import (
        PlayList,
        line_in,
        score_in,
        span_in,
        tiles_in,
    )

TEMPO = declare(ConstI32, 4)  # points that an extra turn costs, beyond the opponent's play
RISK_OF_A_BLOCK = declare(ConstI32, 8)  # points off a leave that has only one way out
STUCK_TURNS = declare(ConstI32, 3)  # beyond a turn a tile, for a leave with no play


@cfunc
@inline
@nogil
def near(one: u64, other: u64) -> bint:
    """Whether two plays' words meet or lie side by side."""
    line, other_line = line_in(one), line_in(other)
    reach: i32 = span_in(one) | span_in(one) << 1 | span_in(one) >> 1
    if (line < DOWN) == (other_line < DOWN):
        return (-1 <= line - other_line <= 1) & (reach & span_in(other) != 0)
    beside: i32 = 0b111 << crossing_place(line) >> 1
    return (reach >> crossing_place(other_line) & 1 != 0) & (beside & span_in(other) != 0)


@final
@cclass
class LeaveEstimates:
    best: Masks  # these by subset: the facts of its best play
    second: Masks  # and of one elsewhere
    slow: Ints  # its worth if it takes two turns or more
    worth: Ints
    slow_turns: Ints  # the fewest turns that it then takes
    turns: Ints
    out_bonus: i32
    delay: i32  # after the last play asked about: 0 with two ways out, 1 with one, and so on

    def __init__(self) -> None:
        zero_fields(self)

    @cfunc
    @nogil
    def survey(self, mine: PlayList, their_points: i32, their_score: i32) -> void:
        rack = mine.rack
        for subset in range(rack + 1):
            self.best[subset] = self.second[subset] = 0
        for at in range(mine.start, mine.end, 2):
            facts = mine.facts_at(at)
            subset = tiles_in(facts)
            if facts > self.second[subset]:
                low, high = min(facts, self.best[subset]), max(facts, self.best[subset])
                self.best[subset] = high
                if not near(low, high):
                    self.second[subset] = low
        self.out_bonus = their_points  # twice what the opponent is likely to have left
        tempo: i32 = their_score * 3 // 4 + their_points // 2 + TEMPO
        leave: i32 = 0
        while leave != rack:
            leave = (leave - rack) & rack
            if leave != mine.earliest[leave]:
                self.worth[leave] = self.worth[mine.earliest[leave]]
                self.turns[leave] = self.turns[mine.earliest[leave]]
                continue
            slow: i32 = -2 * mine.points[leave] - tempo
            turns: i32 = STUCK_TURNS + popcount(leave)
            part: i32 = (leave - 1) & leave
            while part:
                if self.best[part]:
                    slow = max(slow, score_in(self.best[part]) + self.worth[leave ^ part] - tempo)
                    turns = min(turns, 1 + self.turns[leave ^ part])
                part = (part - 1) & leave
            self.slow[leave] = self.worth[leave] = slow
            self.slow_turns[leave] = turns
            self.turns[leave] = 1 if self.best[leave] else turns
            if self.best[leave]:
                self.worth[leave] = max(slow, score_in(self.best[leave]) + self.out_bonus)

    @cfunc
    @inline
    @nogil
    def after(self, facts: u64, leave: i32) -> i32:
        """A leave's worth after a play, which may have taken the place of its best out."""
        out, other = self.best[leave], self.second[leave]
        if out and near(facts, out):
            out, other = other, 0
        self.delay = 0 if other else 1 if out else 2 * self.slow_turns[leave] - 1
        if not out:
            return self.slow[leave]
        return max(
            self.slow[leave], score_in(out) + self.out_bonus - (0 if other else RISK_OF_A_BLOCK)
        )
