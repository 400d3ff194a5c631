"""A guess at what each leave is worth, from the plays in hand. It orders moves, and values the
positions where a shallow search stops. No proof depends on it.

The guess is a race. A leave scores what its best split into plays would score today, and each
extra turn that it takes gives the opponent one more.
"""

from cython import bint, cclass, cfunc, compiled, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import Ints, Masks, i32, u64, zero_fields
    from kibitz.scrabble.kernels.play import DOWN, crossing_place
    from kibitz.scrabble.kernels.play_list import PlayList, line_in, score_in, span_in, tiles_in


@cfunc
@inline
@nogil
def near(one: u64, other: u64) -> bint:
    """Whether two plays' words meet or lie side by side."""
    line, other_line = line_in(one), line_in(other)
    reach: i32 = span_in(one) | span_in(one) << 1 | span_in(one) >> 1
    if (line < DOWN) == (other_line < DOWN):
        return (-1 <= line - other_line <= 1) & (reach & span_in(other) != 0)
    beside: i32 = 7 << crossing_place(line) >> 1
    return (reach >> crossing_place(other_line) & 1 != 0) & (beside & span_in(other) != 0)


@final
@cclass
class Outlook:
    best: Masks  # these by subset: the facts of its best play
    second: Masks  # and of one elsewhere
    slow: Ints  # its worth if it takes two turns or more
    worth: Ints
    out_bonus: i32
    knobs: Ints

    def __init__(self) -> None:
        zero_fields(self)

    @cfunc
    @nogil
    def survey(self, mine: PlayList, their_points: i32, their_score: i32) -> void:
        rack = mine.rack
        for subset in range(rack + 1):
            self.best[subset] = self.second[subset] = 0
        for at in range(mine.start + 1, mine.end, 2):
            facts = mine.plays[at]
            subset = tiles_in(facts)
            if facts > self.second[subset]:
                low, high = min(facts, self.best[subset]), max(facts, self.best[subset])
                self.best[subset] = high
                if not near(low, high):
                    self.second[subset] = low
        self.out_bonus = their_points * self.knobs[0] // 8
        tempo: i32 = (
            their_score * self.knobs[1] // 8 + self.out_bonus * self.knobs[2] // 8 + self.knobs[3]
        )
        leave: i32 = 0
        while leave != rack:
            leave = (leave - rack) & rack
            if leave != mine.earliest[leave]:
                self.worth[leave] = self.worth[mine.earliest[leave]]
                continue
            slow: i32 = -2 * mine.points[leave] - tempo
            part: i32 = (leave - 1) & leave
            while part:
                if self.best[part]:
                    slow = max(slow, score_in(self.best[part]) + self.worth[leave ^ part] - tempo)
                part = (part - 1) & leave
            self.slow[leave] = self.worth[leave] = slow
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
        if not out:
            return self.slow[leave]
        return max(
            self.slow[leave], score_in(out) + self.out_bonus - (0 if other else self.knobs[4])
        )
