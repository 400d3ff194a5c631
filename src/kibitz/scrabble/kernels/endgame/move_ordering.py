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
        lowest,
        popcount,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.endgame.estimates import LeaveEstimates
    from kibitz.scrabble.kernels.endgame.play_list import PlayList, score_in, tiles_in
    from kibitz.scrabble.kernels.endgame.solo.leave_bounds import (
        MOST_BOUNDED,
        LeaveBounds,
        worth_of,
    )
    from kibitz.scrabble.kernels.endgame.threats import MOST_OUTS, Threats
    from kibitz.scrabble.kernels.endgame.transpositions import UNBOUNDED
    from kibitz.scrabble.kernels.movegen.ranking import LEADING

# In points. They were tuned for the fewest positions searched, on endgames from self-play.
SAFE_MARGIN = declare(ConstI32, 15)  # a guess this far past the goal is safely good enough
SURPLUS_DIVISOR = declare(ConstI32, 4)  # points beyond that count for this much less
PER_TILE_KEPT = declare(ConstI32, 4)  # the cost of a tile in the leave
PER_DELAY = declare(ConstI32, 11)  # the cost of a step of `LeaveEstimates.delay`
KILLER_BONUS = declare(ConstI32, 8)  # the same answer to different plays leads to transpositions

NOTES_PER_PLAY = declare(ConstI32, 15)  # so many plays are noted in the time that one is searched


@final
@cclass
class MoveOrdering:
    threats: Threats
    estimates: LeaveEstimates
    bounds: LeaveBounds
    items: I64Buffer  # a heap for each ply, of priority * `LEADING` + the play's place in its list
    end: i32
    banned: Masks  # moves that are not to be made first; 0 is the pass
    bans: i32
    killers: Masks  # by `ply`: the play that last reached its goal
    best_guess: i32  # of the plays last queued

    def __init__(self, board: Board, bounds: LeaveBounds, items: I64Buffer) -> None:
        zero_fields(self)
        self.threats, self.estimates, self.items = Threats(board), LeaveEstimates(), items
        self.bounds = bounds

    @cfunc
    @inline
    @nogil
    def ply(self, mine: PlayList) -> i32:
        """A pass gives both sides a turn on one board."""
        return 2 * mine.undo_log.made + mine.side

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
    def queue(
        self, mine: PlayList, theirs: PlayList, goal: i32, tried: u64, answer: u64, top: bint
    ) -> i32:
        """Queue the plays that do not go out and may reach the goal. Bound those that cannot.

        `answer`, if not 0, is the facts of a reply that beats every play which leaves it alone.
        """
        self.threats.gather(theirs)
        if answer:
            self.threats.mark(answer, MOST_OUTS + 1)
        self.best_guess = -UNBOUNDED
        first: i32 = self.end
        bound: i32 = -UNBOUNDED
        surveyed: bint = False
        killer = self.killers[self.ply(mine)]
        for at in range(mine.start, mine.end, 2):
            play, facts = mine.play_at(at), mine.facts_at(at)
            leave = mine.earliest[mine.rack ^ tiles_in(facts)]
            if not leave or play == tried or (top and self.is_banned(play)):
                continue
            disturbed = self.threats.disturbed_by(facts)
            if answer and not disturbed >> MOST_OUTS + 1:
                continue
            threat = lowest(~disturbed)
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
            cost -= KILLER_BONUS if play == killer else 0
            self.items[self.end] = (guess - cost) * LEADING + at
            self.end += 1
        self.heapify(first)
        return bound

    @cfunc
    @nogil
    def thin_out(self, mine: PlayList, theirs: PlayList, first: i32, goal: i32) -> i32:
        """Drop the queued plays that fall short even if the opponent only passes, and bound them.

        Every short play must be noted first, so it is done only where that is likely to pay.
        """
        notes: i32 = 0
        for at in range(mine.start, mine.end, 2):
            notes += popcount(tiles_in(mine.facts_at(at))) < MOST_BOUNDED
        end: i32 = self.end
        if (end - first) * NOTES_PER_PLAY <= notes:
            return -UNBOUNDED
        standing: i32 = theirs.points[theirs.rack] - mine.points[mine.rack]
        self.bounds.bonus = theirs.points[theirs.rack]
        kept = self.put_weak_last(mine, first, goal - standing)
        bound: i32 = -UNBOUNDED
        if (end - kept) * NOTES_PER_PLAY > notes:
            self.bounds.begin(mine, goal - standing)
            for at in range(mine.start, mine.end, 2):
                self.bounds.note(mine, at)
            self.end = kept
            for place in range(kept, end):
                most: i32 = standing + self.bounds.bound(mine, self.items[place] & (LEADING - 1))
                if most < goal:
                    bound = max(bound, most)
                else:
                    self.items[self.end] = self.items[place]
                    self.end += 1
        self.heapify(first)
        return bound

    @cfunc
    @inline
    @nogil
    def put_weak_last(self, mine: PlayList, first: i32, need: i32) -> i32:
        """Those whose leaves can be bounded, and seem worth too little. Return where they begin."""
        self.bounds.guess(mine)
        weak: i32 = self.end
        for place in range(self.end - 1, first - 1, -1):
            item = self.items[place]
            facts = mine.facts_at(item & (LEADING - 1))
            leave: i32 = mine.rack ^ tiles_in(facts)
            likely: i32 = worth_of(mine, facts) + self.bounds.likely[leave] + self.bounds.bonus
            if popcount(leave) <= MOST_BOUNDED and likely < need:
                weak -= 1
                self.items[place], self.items[weak] = self.items[weak], item
        return weak

    @cfunc
    @inline
    @nogil
    def heapify(self, first: i32) -> void:
        for place in range((self.end - first) // 2 - 1, -1, -1):
            self.sink(first, self.end - first, place)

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
