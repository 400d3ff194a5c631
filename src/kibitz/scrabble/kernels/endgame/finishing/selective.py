"""An alpha-beta search that makes only the plays that `Race` thinks likely.

A node's *effort* is in points. A play spends some for its ply, for the rivals that come before it,
and for the points by which its guess falls short of the best so far. If there is not enough, its
guess stands. A play that turns out best on little effort is searched again with all of it.
"""

from typing import Any

from cython import bint, cclass, cfunc, compiled, declare, final, gil, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, bit, i32, popcount, u64, zero_fields
    from kibitz.scrabble.kernels.arrays import SlotInts, SlotMasks
    from kibitz.scrabble.kernels.endgame.finishing.outlook import NO_LIMIT
    from kibitz.scrabble.kernels.endgame.finishing.race import GAME_OVER, THEY_GO_OUT, Race
    from kibitz.scrabble.kernels.endgame.play_list import (
        FACT_SCORE_AT,
        PlayList,
        score_in,
        tiles_in,
    )
    from kibitz.scrabble.kernels.endgame.undo_log import UndoLog

CANDIDATES = declare(ConstI32, 32)  # that a node keeps at most; no game has 32 plies
NODE_WORK = declare(ConstI32, 48)  # to bring a list up to date, beyond a unit for each play in it
WORK_PER_POLL = declare(ConstI32, 20000)  # about a millisecond's worth

# They were tuned for the least loss against proved values, on endgames from self-play.
TILES_PER_EFFORT = declare(ConstI32, 4)  # a ply costs 1, and 1 for so many tiles on the racks
SHORTFALL_PER_EFFORT = declare(ConstI32, 4)
SEARCH_AGAIN = declare(ConstI32, 3)  # if the effort was cut by this much
DOUBT = declare(ConstI32, 6)  # points off a guess that stands, unless it is the first


@cfunc
@inline
@nogil
def passing_out(mine: PlayList, theirs: PlayList) -> i32:
    """What the mover gains if the game ends by passes."""
    return theirs.points[theirs.rack] - mine.points[mine.rack]


@cfunc
@inline
@nogil
def bits_in(number: i32) -> i32:
    bits: i32 = 0
    while number >> bits:
        bits += 1
    return bits


@final
@cclass
class SelectiveSearch:
    undo_log: UndoLog
    race: Race
    favourite: u64  # the play to try first
    exact: bint  # cleared when a play is left out, except by a proved bound
    work: i32
    most_work: i32  # past this, no more plays are made
    next_poll: i32
    poll: Any  # it must not raise; if it returns true, `most_work` is cut to nothing

    # Of the node that last returned.
    play: u64
    score: i32
    ending: i32  # of the race that its best move leads to

    # By ply, and then by rank.
    guesses: SlotInts
    endings: SlotInts
    plays: SlotMasks
    facts: SlotMasks

    def __init__(self, undo_log: UndoLog) -> None:
        zero_fields(self)
        self.undo_log, self.race = undo_log, Race(undo_log.board)

    @cfunc
    @nogil
    def value(
        self,
        mine: PlayList,
        theirs: PlayList,
        low: i32,
        high: i32,
        effort: i32,
        first: i32,
        last_pass: bint,
    ) -> i32:
        """The mover's, or `low` if it is no more than that. It stops on reaching `high`.

        The node's candidates will lie from `first`. `last_pass` says that a pass ends the game.
        """
        play: u64 = 0
        facts: u64 = 0
        ending: i32 = GAME_OVER
        self.refresh(mine)
        out = mine.best_out()
        if out >= 0 and score_in(mine.facts_at(out)) + 2 * theirs.points[theirs.rack] > low:
            play, facts = mine.play_at(out), mine.facts_at(out)
            low = score_in(facts) + 2 * theirs.points[theirs.rack]
        if last_pass and passing_out(mine, theirs) > low:
            low, play, facts = passing_out(mine, theirs), 0, 0
        effort -= 1 + (popcount(mine.rack) + popcount(theirs.rack)) // TILES_PER_EFFORT
        room: i32 = min(CANDIDATES, 3 + effort * effort // 4) if effort >= 0 else 1
        at: i32 = first
        end: i32 = self.rank(mine, theirs, low, first, room, last_pass) if low < high else first
        while at < end and low < high:
            value = self.guesses[at]
            if self.endings[at] != THEY_GO_OUT or value > low:
                left: i32 = effort - max(0, low - value) // SHORTFALL_PER_EFFORT
                left -= bits_in(at - first)
                if left >= 0 and self.work <= self.most_work:
                    value = self.after(mine, theirs, at, low, high, left)
                    if value > low and effort - left >= SEARCH_AGAIN:
                        value = self.after(mine, theirs, at, low, high, effort)
                else:
                    self.exact = False
                    value -= DOUBT if at > first else 0
            if value > low:
                low, play, facts, ending = value, self.plays[at], self.facts[at], self.endings[at]
            at += 1
        self.play, self.score, self.ending = play, score_in(facts), ending
        return low

    @cfunc
    @inline
    @nogil
    def refresh(self, plays: PlayList) -> void:
        plays.refresh()
        self.work += NODE_WORK + (plays.end - plays.start) // 2
        if self.work > self.next_poll:
            self.next_poll = self.work + WORK_PER_POLL
            with gil:
                if self.poll():
                    self.most_work, self.next_poll = 0, NO_LIMIT

    @cfunc
    @nogil
    def after(
        self, mine: PlayList, theirs: PlayList, at: i32, low: i32, high: i32, effort: i32
    ) -> i32:
        """The value of a candidate. As in a proof, any run of passes is cut to two."""
        play, score, rack = self.plays[at], score_in(self.facts[at]), mine.rack
        start, end, made = mine.start, mine.end, mine.made
        their_start, their_end, their_made = theirs.start, theirs.end, theirs.made
        if play:
            mine.rack = mine.earliest[rack ^ tiles_in(self.facts[at])]
            self.undo_log.prepare(play)
            self.undo_log.make(play)
        last_pass: bint = not play or mine.board.config.scoreless_limit == 1
        first: i32 = (at // CANDIDATES + 1) * CANDIDATES
        reply = self.value(theirs, mine, score - high, score - low, effort, first, last_pass)
        if play:
            self.undo_log.undo(play)
        mine.rack, mine.start, mine.end, mine.made = rack, start, end, made
        theirs.start, theirs.end, theirs.made = their_start, their_end, their_made
        return score - reply

    @cfunc
    @nogil
    def rank(
        self, mine: PlayList, theirs: PlayList, low: i32, first: i32, room: i32, last_pass: bint
    ) -> i32:
        """Put in order the moves that do not end the game and may pass `low`. Return their end."""
        self.refresh(theirs)
        self.race.begin(theirs)
        end: i32 = first
        for at in range(mine.start, mine.end, 2):
            play, facts = mine.play_at(at), mine.facts_at(at)
            leave = mine.earliest[mine.rack ^ tiles_in(facts)]
            if leave:
                guess = self.race.guess(mine, theirs, facts, leave)
                if self.race.ending != THEY_GO_OUT or guess > low:
                    guess = NO_LIMIT if play == self.favourite and not first else guess
                    end = self.offer(play, facts, guess, first, end, first + room)
        if not last_pass and passing_out(mine, theirs) > low:  # the opponent can pass too
            guess = min(self.race.guess(mine, theirs, 0, mine.rack), passing_out(mine, theirs))
            end = self.offer(0, 0, guess, first, end, first + room)
        return end

    @cfunc
    @inline
    @nogil
    def offer(self, play: u64, facts: u64, guess: i32, first: i32, end: i32, limit: i32) -> i32:
        """Keep one play for each space and subset, and return the new end."""
        if end == limit and guess <= self.guesses[end - 1]:
            self.exact = False
            return end
        at: i32 = first
        while at < end and (self.facts[at] ^ facts) & (bit(FACT_SCORE_AT) - 1):
            at += 1
        if at < end or end == limit:
            self.exact, at = False, min(at, end - 1)
            if guess <= self.guesses[at]:
                return end
        else:
            end += 1
        while at > first and self.guesses[at - 1] < guess:
            self.guesses[at], self.endings[at] = self.guesses[at - 1], self.endings[at - 1]
            self.plays[at], self.facts[at] = self.plays[at - 1], self.facts[at - 1]
            at -= 1
        self.guesses[at], self.endings[at] = guess, self.race.ending
        self.plays[at], self.facts[at] = play, facts
        return end
