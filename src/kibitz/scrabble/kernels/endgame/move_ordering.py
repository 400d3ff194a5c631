"""Which of an endgame's plays to search, and in what order.

A proof needs any play that reaches the goal, not the best one. So once a play looks safely good
enough, going out soon counts for more than further points: it makes the proof short.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I64Buffer,
        Masks,
        i32,
        i64,
        popcount,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.endgame.estimates import LeaveEstimates
    from kibitz.scrabble.kernels.endgame.play_list import PlayList, score_in, tiles_in
    from kibitz.scrabble.kernels.endgame.threats import Threats
    from kibitz.scrabble.kernels.endgame.transpositions import UNBOUNDED
    from kibitz.scrabble.kernels.movegen.ranking import LEADING

# In points. They were tuned for the fewest positions searched, on endgames from self-play.
SAFE_MARGIN = declare(ConstI32, 15)  # a guess this far past the goal is safely good enough
SURPLUS_DIVISOR = declare(ConstI32, 4)  # points beyond that count for this much less
PER_TILE_KEPT = declare(ConstI32, 4)  # the cost of a tile in the leave
PER_DELAY = declare(ConstI32, 11)  # the cost of a step of `LeaveEstimates.delay`


@final
@cclass
class MoveOrdering:
    threats: Threats
    estimates: LeaveEstimates
    items: I64Buffer  # a heap for each ply, of priority * `LEADING` + the play's place in its list
    end: i32
    banned: Masks  # moves that are not to be made first; 0 is the pass
    bans: i32
    best_guess: i32  # of the plays last queued

    def __init__(self, board: Board, items: I64Buffer) -> None:
        zero_fields(self)
        self.threats, self.estimates, self.items = Threats(board), LeaveEstimates(), items

    @cfunc
    @inline
    @nogil
    def is_banned(self, play: u64) -> bint:
        found: bint = False
        for i in range(self.bans):
            found |= self.banned[i] == play
        return found

    @cfunc
    @inline
    @nogil
    def queue(self, mine: PlayList, theirs: PlayList, goal: i32, tried: u64, top: bint) -> i32:
        """Queue the plays that do not go out and may reach the goal. Bound those that cannot."""
        self.threats.gather(theirs)
        self.best_guess = -UNBOUNDED
        first: i32 = self.end
        bound: i32 = -UNBOUNDED
        surveyed: bint = False
        for at in range(mine.start, mine.end, 2):
            play, facts = mine.play_at(at), mine.facts_at(at)
            leave = mine.earliest[mine.rack ^ tiles_in(facts)]
            if not leave or play == tried or (top and self.is_banned(play)):
                continue
            threat = self.threats.first_left(facts)
            guess: i32 = score_in(facts) - self.threats.reply(threat)
            cost: i32 = 0
            if self.threats.going_out and threat < self.threats.count:
                guess -= 2 * mine.points[leave]
                if guess < goal:
                    bound = max(bound, guess)
                    continue
            else:
                if not surveyed:
                    self.estimates.survey(mine, theirs.points[theirs.rack], self.threats.best_other)
                    surveyed = True
                guess += self.estimates.after(facts, leave)
                cost = PER_TILE_KEPT * popcount(leave) + PER_DELAY * self.estimates.delay
                surplus: i32 = max(0, guess - goal - SAFE_MARGIN)
                cost += surplus - surplus // SURPLUS_DIVISOR
            self.best_guess = max(self.best_guess, guess)
            self.items[self.end] = (guess - cost) * LEADING + at
            self.end += 1
        for place in range((self.end - first) // 2 - 1, -1, -1):
            self.sink(first, self.end - first, place)
        return bound

    @cfunc
    @inline
    @nogil
    def pop(self, first: i32, count: i32) -> i32:
        """Take the likeliest play from a heap, which frees the heap's last place."""
        at: i32 = self.items[first] & (LEADING - 1)
        self.items[first] = self.items[first + count - 1]
        self.sink(first, count - 1, 0)
        return at

    @cfunc
    @inline
    @nogil
    def sink(self, first: i32, count: i32, place: i32) -> void:
        item: i64 = self.items[first + place]
        while 2 * place + 1 < count:
            child: i32 = 2 * place + 1
            child += child + 1 < count and self.items[first + child + 1] > self.items[first + child]
            if self.items[first + child] <= item:
                break
            self.items[first + place] = self.items[first + child]
            place = child
        self.items[first + place] = item
