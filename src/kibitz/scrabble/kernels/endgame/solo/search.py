"""The most that the mover can gain if the opponent only passes.

The opponent is always free to do that, so this is an upper bound on any endgame, and it is all but
exact when the opponent is stuck. It is a search for one player, which is far smaller:

- Plays that do not touch commute, so only one of their orders is searched. After a play, those
  before it in the list are left out until something touches them. They are a *sleep set*.
- A play that leaves three tiles or fewer is bounded, and is seldom made.
"""

from typing import Any

from cython import bint, cclass, cfunc, compiled, declare, final, gil, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I64Buffer,
        U64Buffer,
        i32,
        i64,
        popcount,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import GOLDEN
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.endgame.play_list import PlayList, score_in, tiles_in
    from kibitz.scrabble.kernels.endgame.solo.follow_ups import SURVEY_COST
    from kibitz.scrabble.kernels.endgame.solo.leave_bounds import (
        MOST_BOUNDED,
        LeaveBounds,
        worth_of,
    )
    from kibitz.scrabble.kernels.endgame.transpositions import Entry
    from kibitz.scrabble.kernels.endgame.undo_log import UndoLog

NODES_PER_POLL = declare(ConstI32, 512)  # about a millisecond's worth
SOLO_KINDS = declare(ConstI32, 1000)  # keeps these keys apart from a two-player search's
REMEMBERED_FROM = declare(ConstI32, 3)  # tiles; a smaller search costs less than the table does
MERIT_PER_TILE = declare(ConstI32, 20)  # long plays go first, so that they sleep in larger searches


@cfunc
@inline
@nogil
def solo_merit(facts: u64) -> i32:
    return score_in(facts) + MERIT_PER_TILE * popcount(tiles_in(facts))


@cclass
class SoloSearch:
    """`Endgame` adds the opponent to it. The two share a table, a stack and their limits."""

    board: Board
    undo_log: UndoLog
    entry: Entry
    bounds: LeaveBounds
    stack: I64Buffer  # the places of plays that are still to be searched

    play: u64  # the move that reached the goal, in the search that last returned; 0 is the pass
    score: i32
    nodes: i64
    last_node: i64  # past it the search stops
    next_poll: i64
    stopped: bint
    poll: Any

    def __init__(self, board: Board, memory: U64Buffer, stack: I64Buffer) -> None:
        zero_fields(self)
        self.board, self.undo_log, self.entry = board, UndoLog(board), Entry()
        self.bounds, self.stack = LeaveBounds(self.undo_log, memory), stack

    @final
    @cfunc
    @inline
    @nogil
    def count_node(self, out_of_room: bint) -> void:
        """A survey that is worked out costs about what a position does."""
        self.nodes += 1 + self.bounds.follow_ups.work // SURVEY_COST
        self.bounds.follow_ups.work = 0
        if self.nodes >= self.next_poll:
            self.next_poll = self.nodes + NODES_PER_POLL
            with gil:
                self.stopped = self.poll() or self.stopped or out_of_room
        self.stopped |= self.nodes > self.last_node

    @final
    @cfunc
    @nogil
    def alone(self, mine: PlayList, their_points: i32, goal: i32, first: i32) -> i32:
        """A bound on the mover's gain, as a test gives. The stack is free from `first` on."""
        standing: i32 = their_points - mine.points[mine.rack]  # if the game ended now
        start, end, made = mine.start, mine.end, mine.made
        self.bounds.bonus = their_points
        mine.refresh()
        mine.copy()
        worth = self.best_worth(mine, goal - standing, first, False)
        mine.start, mine.end, mine.made = start, end, made
        return standing + worth

    @final
    @cfunc
    @nogil
    def alone_after(self, mine: PlayList, theirs: PlayList, at: i32, goal: i32, first: i32) -> i32:
        """Likewise, if the opponent makes one play before it starts to pass.

        That play is made at once. So the bound holds for each play of the mover's that leaves it
        alone, as the two commute.
        """
        play, facts = theirs.play_at(at), theirs.facts_at(at)
        their_points, score = theirs.points[theirs.rack ^ tiles_in(facts)], score_in(facts)
        self.undo_log.prepare(play)
        self.undo_log.make(play)
        bound: i32 = self.alone(mine, their_points, goal + score, first) - score
        self.undo_log.undo(play)
        return bound

    @final
    @cfunc
    @nogil
    def best_worth(self, mine: PlayList, need: i32, first: i32, sleeping: bint) -> i32:
        """It uses up the list. With some plays `sleeping`, it bounds only the others."""
        self.count_node(mine.full)
        self.play = 0
        if self.stopped or need <= 0:
            return 0
        key, nodes = self.solo_key(mine), self.nodes
        remembered: bint = popcount(mine.rack) >= REMEMBERED_FROM
        if remembered:
            self.entry.find(key)
            self.play, self.score = self.entry.play, self.entry.score
            if self.entry.lower >= need:
                return self.entry.lower
            if self.entry.upper < need:
                return self.entry.upper

        mine.refresh()
        if popcount(mine.rack) > MOST_BOUNDED:
            self.sort(mine)
        best = self.best_play(mine, need, first)
        if remembered and not self.stopped:
            # A sleeping play has been searched in another order, and fell short there too.
            known: i32 = max(best, need - 1) if sleeping else best
            self.entry.store(key, known, need, self.play, self.score, self.nodes - nodes)
        return best

    @final
    @cfunc
    @inline
    @nogil
    def solo_key(self, mine: PlayList) -> u64:
        kind: u64 = SOLO_KINDS + self.bounds.bonus
        rack: u64 = wrap64(mine.hashes[mine.rack] + kind * GOLDEN)
        return self.undo_log.hashes[self.undo_log.made] ^ rack

    @final
    @cfunc
    @inline
    @nogil
    def best_play(self, mine: PlayList, need: i32, first: i32) -> i32:
        """Bound the plays from last to first, as each needs those after it. Search the others."""
        best: i32 = 0
        end: i32 = first
        self.bounds.begin(mine, need)
        self.bounds.expect_bounds(mine)
        for at in range(mine.end - 2, mine.start - 2, -2):
            facts = mine.facts_at(at)
            kept = popcount(mine.rack ^ tiles_in(facts))
            bound: i32 = need
            if not kept:
                bound = worth_of(mine, facts) + self.bounds.bonus
                if bound >= need:
                    self.play, self.score = mine.play_at(at), score_in(facts)
                    return bound
            elif kept <= MOST_BOUNDED:
                bound = self.bounds.bound(mine, at)
                self.bounds.note_surveyed(mine, at)
            else:
                self.bounds.note(mine, at)
            if bound < need:
                best = max(best, bound)
            else:
                self.stack[end] = at
                end += 1
        while end > first and best < need and not self.stopped:
            end -= 1
            best = max(best, self.worth_with(mine, self.stack[end], need, end))
        return best

    @final
    @cfunc
    @inline
    @nogil
    def worth_with(self, mine: PlayList, at: i32, need: i32, first: i32) -> i32:
        play, facts = mine.play_at(at), mine.facts_at(at)
        rack, end, made = mine.rack, mine.end, mine.made
        worth = worth_of(mine, facts)
        mine.start, mine.rack = at + 2, mine.earliest[rack ^ tiles_in(facts)]
        self.undo_log.prepare(play)
        self.entry.expect(self.solo_key(mine))
        self.undo_log.make(play)
        worth += self.best_worth(mine, need - worth, first, True)
        self.undo_log.undo(play)
        mine.rack, mine.end, mine.made = rack, end, made
        self.play, self.score = play, score_in(facts)
        return worth

    @final
    @cfunc
    @nogil
    def sort(self, mine: PlayList) -> void:
        """By merit, with Shell's method. A gap counts two words for each play."""
        gap: i32 = 2
        while 9 * gap < mine.end - mine.start:
            gap = 3 * gap + 2
        while gap:
            for at in range(mine.start + gap, mine.end, 2):
                play, facts = mine.play_at(at), mine.facts_at(at)
                merit = solo_merit(facts)
                to: i32 = at
                while to - gap >= mine.start and solo_merit(mine.facts_at(to - gap)) < merit:
                    mine.put(to, mine.play_at(to - gap), mine.facts_at(to - gap))
                    to -= gap
                mine.put(to, play, facts)
            gap = (gap - 2) // 3
