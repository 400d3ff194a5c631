"""Can the mover reach a goal, in one of the many endgames that a pre-endgame leads to?

Most are far from close, so listing both sides' plays would be most of their cost. Each step here is
taken only if those before it have not settled the question:

1. Look in the table.
2. Try the mover's killers.
3. Go out, or screen the mover's plays and search the few that survive.
4. List the plays, and hand them to the endgame's search.

Work is counted in positions searched, and all else is charged at about what it costs.
"""

from typing import Any

from cython import bint, cclass, cfunc, compiled, declare, final, gil, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, i32, i64, u64, wrap64, zero_fields
    from kibitz.fair.kernels.stream import scrambled
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.endgame.negamax import THE_END, Endgame
    from kibitz.scrabble.kernels.endgame.transpositions import Entry
    from kibitz.scrabble.kernels.endgame.undo_log import UndoLog
    from kibitz.scrabble.kernels.preendgame.packed_rack import (
        packed_blanks,
        packed_leave,
        packed_size,
    )
    from kibitz.scrabble.kernels.preendgame.screen import Screen
    from kibitz.scrabble.kernels.preendgame.side import Side

# Verdicts. One side's is the negative of the other's.
REACHED = declare(ConstI32, 1)
UNSETTLED = declare(ConstI32, 0)
MISSED = declare(ConstI32, -1)

SCREEN_WORK = declare(ConstI32, 24)  # the charge for a screening
LIST_WORK = declare(ConstI32, 16)  # and for a list, beside that for its plays
PLAYS_PER_WORK = declare(ConstI32, 8)
CHARGE_PER_POLL = declare(ConstI32, 128)  # the endgame's search polls for itself

KILLERS_TRIED = declare(ConstI32, 2)  # each with half the budget of the one before
SCREENED_FROM = declare(ConstI32, 6)  # tiles on a rack
SCREENED_WITH_A_BLANK = declare(ConstI32, 3)
SURVIVORS_BUDGET = declare(ConstI32, 150)  # a small one, as they are in no order


@cfunc
@inline
@nogil
def position_work(rack: u64) -> i32:
    """What a position costs to search, beside one in which there are no blanks to list."""
    blanks = packed_blanks(rack)
    return 1 + blanks * blanks * packed_size(rack) // 2


@final
@cclass
class Endings:
    endgame: Endgame
    board: Board
    undo_log: UndoLog
    entry: Entry
    screen: Screen
    opponent: Side
    player: Side  # whose move is being valued

    charged: i64
    next_poll: i64
    poll: Any
    stopped: bint
    full: bint  # there was no room for some list

    def __init__(self, endgame: Endgame) -> None:
        zero_fields(self)
        self.endgame, self.board, self.undo_log = endgame, endgame.board, endgame.undo_log
        self.entry, self.screen = (
            endgame.entry,
            Screen(endgame.static, endgame.leaves, endgame.first),
        )
        self.opponent, self.player = Side(endgame.first), Side(endgame.second)

    @cfunc
    @inline
    @nogil
    def work(self) -> i64:
        return self.endgame.nodes + self.charged

    @cfunc
    @nogil
    def charge(self, work: i64) -> void:
        self.charged += work
        if self.charged >= self.next_poll:
            self.ask_to_go_on()

    @cfunc
    @nogil
    def ask_to_go_on(self) -> void:
        self.next_poll = self.charged + CHARGE_PER_POLL
        with gil:
            self.stopped |= bool(self.poll())

    @cfunc
    @nogil
    def list_plays(self, side: Side, rack: u64) -> void:
        self.charge(LIST_WORK + side.list_plays(rack) // PLAYS_PER_WORK)
        self.check_room()

    @cfunc
    @inline
    @nogil
    def check_room(self) -> void:
        self.full |= self.opponent.plays.full or self.player.plays.full
        self.stopped |= self.full

    @cfunc
    @inline
    @nogil
    def key(self, rack: u64, other: u64, bag: u64) -> u64:
        tiles = scrambled(wrap64(scrambled(wrap64(scrambled(rack) + other)) + bag))
        return self.undo_log.hashes[self.undo_log.made] ^ tiles

    @cfunc
    @inline
    @nogil
    def recall(self, key: u64, goal: i32) -> i32:
        self.entry.find(key)
        if self.entry.lower >= goal:
            return REACHED
        return MISSED if self.entry.upper < goal else UNSETTLED

    @cfunc
    @inline
    @nogil
    def remember(self, key: u64, goal: i32, verdict: i32, began: i64) -> i32:
        """The verdict, unless the search was stopped."""
        if self.stopped:
            return UNSETTLED
        if verdict != UNSETTLED:
            self.entry.store(key, goal - (verdict == MISSED), goal, 0, 0, self.work() - began)
        return verdict

    @cfunc
    @nogil
    def verdict(
        self, mover: Side, other: Side, rack: u64, theirs: u64, goal: i32, budget: i64, first: bint
    ) -> i32:
        """The last turn was a placement. Killers are tried only on an endgame's `first` turn."""
        key, began = self.key(rack, theirs, 0), self.work()
        verdict = self.recall(key, goal)
        if verdict != UNSETTLED or self.stopped:
            return verdict
        if first and self.has_killer(mover, other, rack, theirs, goal, budget):
            verdict = REACHED
        if verdict == UNSETTLED and self.is_dear(mover, rack):
            verdict = self.screened(mover, other, rack, theirs, goal)
        if verdict == UNSETTLED:
            verdict = self.searched(mover, other, rack, theirs, goal, budget)
        return self.remember(key, goal, verdict, began)

    @cfunc
    @inline
    @nogil
    def is_dear(self, mover: Side, rack: u64) -> bint:
        """Whether listing a rack's plays would cost more than screening them."""
        size = packed_size(rack)
        if packed_blanks(rack):
            return size >= SCREENED_WITH_A_BLANK
        return size >= SCREENED_FROM and not mover.has_list(rack)

    @cfunc
    @nogil
    def has_killer(
        self, mover: Side, other: Side, rack: u64, theirs: u64, goal: i32, budget: i64
    ) -> bint:
        mover.killers.choose(rack, KILLERS_TRIED)
        for number in range(mover.killers.chosen):
            play, score = mover.killers.chosen_plays[number], mover.killers.chosen_scores[number]
            leave = packed_leave(rack, play)
            wins: bint = score + 2 * self.screen.points(theirs) >= goal
            if leave:
                budget //= 2
                self.undo_log.prepare(play)
                self.undo_log.make(play)
                wins = (
                    self.verdict(other, mover, theirs, leave, score + 1 - goal, budget, False) < 0
                )
                self.undo_log.undo(play)
            if wins:
                mover.killers.note(play, score, rack)
                return True
        return False

    @cfunc
    @nogil
    def screened(self, mover: Side, other: Side, rack: u64, theirs: u64, goal: i32) -> i32:
        self.charge(SCREEN_WORK)
        self.screen.lay_out()
        if self.screen.may_go_out(rack):
            if packed_leave(rack, self.screen.plays[0]):
                return UNSETTLED
            if self.screen.scores[0] + 2 * self.screen.points(theirs) >= goal:
                mover.killers.note(self.screen.plays[0], self.screen.scores[0], rack)
                return REACHED
        if not self.screen.sifts(rack, theirs, goal):
            return UNSETTLED
        if not self.screen.count:
            return MISSED
        mover.hold(rack)
        self.ready(other, theirs)
        self.allow(SURVIVORS_BUDGET)
        for number in range(self.screen.count):
            play = self.screen.plays[number]
            facts = mover.plays.facts_for(play, self.screen.scores[number])
            value = self.endgame.value_of(mover.plays, other.plays, play, facts, goal, THE_END)
            if value >= goal or self.endgame.stopped:
                return self.concluded(mover, rack, value >= goal)
        return self.concluded(mover, rack, False)

    @cfunc
    @nogil
    def searched(
        self, mover: Side, other: Side, rack: u64, theirs: u64, goal: i32, budget: i64
    ) -> i32:
        began = self.work()
        self.ready(mover, rack)
        self.ready(other, theirs)
        self.charge(LIST_WORK)
        cost: i32 = max(position_work(rack), position_work(theirs))
        self.allow((budget + self.work() - began) // cost)
        began = self.work()
        last_pass: bint = self.board.config.scoreless_limit == 1
        value = self.endgame.search(mover.plays, other.plays, goal, THE_END, last_pass, False)
        self.charge((cost - 1) * (self.work() - began))
        return self.concluded(mover, rack, value >= goal)

    @cfunc
    @inline
    @nogil
    def ready(self, side: Side, rack: u64) -> void:
        """A list from an earlier board is left as it is, as it will serve other endgames too."""
        if side.has_list(rack):
            side.hold(rack)
        else:
            self.list_plays(side, rack)

    @cfunc
    @inline
    @nogil
    def allow(self, budget: i64) -> void:
        self.endgame.last_node, self.endgame.stopped = self.endgame.nodes + budget, self.stopped

    @cfunc
    @nogil
    def concluded(self, mover: Side, rack: u64, reached: bint) -> i32:
        """The verdict of the endgame's search."""
        self.check_room()
        if self.endgame.stopped:
            if self.endgame.nodes <= self.endgame.last_node:
                self.ask_to_go_on()
            return UNSETTLED
        if not reached:
            return MISSED
        if self.endgame.play:
            mover.killers.note(self.endgame.play, self.endgame.score, rack)
        return REACHED
