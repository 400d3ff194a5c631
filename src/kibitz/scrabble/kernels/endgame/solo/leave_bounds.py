"""The most that a leave of up to three tiles can be worth, if the opponent only passes.

A play's *worth* is its score and its tiles' points, as those are no longer lost at the end. Going
out earns `bonus` too. The leave's tiles fall into linked groups, which do not affect each other. A
group either builds on the play, and `FollowUps` bounds it, or starts with another play of the same
list. So plays are noted one by one, and each is bounded by those noted before it.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        U64Buffer,
        i32,
        popcount,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.endgame.play_list import PlayList, score_in, tiles_in
    from kibitz.scrabble.kernels.endgame.solo.follow_ups import FollowUps
    from kibitz.scrabble.kernels.endgame.solo.footprints import Footprints
    from kibitz.scrabble.kernels.endgame.solo.line_scores import UNPLAYABLE
    from kibitz.scrabble.kernels.endgame.undo_log import UndoLog

MOST_BOUNDED = declare(ConstI32, 3)  # tiles in a leave


@cfunc
@inline
@nogil
def worth_of(mine: PlayList, facts: u64) -> i32:
    return score_in(facts) + mine.points[tiles_in(facts)]


@final
@cclass
class LeaveBounds:
    follow_ups: FollowUps
    bonus: i32
    need: i32  # a bound is made tight only as far as that may bring it below this

    # By subset, the worth of playing just those tiles.
    noted: Ints  # at most, starting with a noted play
    most: Ints  # at most, after the play last surveyed
    likely: Ints  # a guess: its best split into today's plays, though they may clash

    def __init__(self, undo_log: UndoLog, memory: U64Buffer) -> None:
        zero_fields(self)
        self.follow_ups = FollowUps(Footprints(undo_log), memory)

    @cfunc
    @nogil
    def guess(self, mine: PlayList) -> void:
        """Fill `likely`."""
        rack = mine.rack
        for subset in range(rack + 1):
            self.likely[subset] = 0
        for at in range(mine.start, mine.end, 2):
            facts = mine.facts_at(at)
            self.likely[tiles_in(facts)] = max(self.likely[tiles_in(facts)], worth_of(mine, facts))
        leave: i32 = 0
        while leave != rack:
            leave = (leave - rack) & rack
            best: i32 = self.likely[mine.earliest[leave]]
            part: i32 = (leave - 1) & leave if leave == mine.earliest[leave] else 0
            while part > leave ^ part:
                best = max(best, self.likely[part] + self.likely[leave ^ part])
                part = (part - 1) & leave
            self.likely[leave] = best

    @cfunc
    @inline
    @nogil
    def begin(self, mine: PlayList, need: i32) -> void:
        """With no play noted."""
        subset: i32 = mine.rack
        while subset:
            self.noted[subset] = UNPLAYABLE
            subset = (subset - 1) & mine.rack
        self.need = need
        share: i32 = max(0, need - self.bonus - mine.points[mine.rack]) // popcount(mine.rack)
        self.follow_ups.low_for_two = share
        self.follow_ups.footprints.catch_up()

    @cfunc
    @nogil
    def expect_bounds(self, mine: PlayList) -> void:
        """Of the whole list. The records of its surveys then wait for memory together."""
        for at in range(mine.start, mine.end, 2):
            leave: i32 = mine.rack ^ tiles_in(mine.facts_at(at))
            if 0 < popcount(leave) <= MOST_BOUNDED:
                self.follow_ups.memory.expect(mine, mine.play_at(at), leave, False)
        for at in range(mine.end - 2, mine.start - 2, -2):
            leave = mine.rack ^ tiles_in(mine.facts_at(at))
            if 0 < popcount(leave) <= MOST_BOUNDED:
                self.follow_ups.memory.expect(mine, mine.play_at(at), leave, True)

    @cfunc
    @inline
    @nogil
    def note(self, mine: PlayList, at: i32) -> void:
        size: i32 = min(MOST_BOUNDED, popcount(mine.rack) - 1) - popcount(
            tiles_in(mine.facts_at(at))
        )
        if size > 0:
            self.survey(mine, at, size)
        if size >= 0:
            self.note_surveyed(mine, at)

    @cfunc
    @inline
    @nogil
    def note_surveyed(self, mine: PlayList, at: i32) -> void:
        """Likewise, for the play that was just bounded."""
        tiles, worth = tiles_in(mine.facts_at(at)), worth_of(mine, mine.facts_at(at))
        size: i32 = min(MOST_BOUNDED, popcount(mine.rack) - 1) - popcount(tiles)
        self.noted[tiles] = max(self.noted[tiles], worth)
        leave: i32 = mine.rack ^ tiles
        subset: i32 = leave if size > 0 else 0
        while subset:
            if popcount(subset) <= size:
                whole = mine.earliest[tiles | subset]
                self.noted[whole] = max(self.noted[whole], worth + self.most[subset])
            subset = (subset - 1) & leave

    @cfunc
    @inline
    @nogil
    def bound(self, mine: PlayList, at: i32) -> i32:
        """On the worth of a play and then its leave, which has one to three tiles."""
        leave: i32 = mine.rack ^ tiles_in(mine.facts_at(at))
        worth = worth_of(mine, mine.facts_at(at))
        self.follow_ups.low_for_three = self.need - 1 - worth - mine.points[leave] - self.bonus
        best = self.survey(mine, at, popcount(leave))
        return worth + max(best, self.most[leave] + self.bonus)

    @cfunc
    @nogil
    def survey(self, mine: PlayList, at: i32, size: i32) -> i32:
        """Fill `most` for the subsets of a play's leave, up to a size, and return the highest."""
        leave: i32 = mine.rack ^ tiles_in(mine.facts_at(at))
        self.follow_ups.survey(mine, mine.play_at(at), mine.facts_at(at), leave, size)
        best: i32 = 0
        subset: i32 = 0
        while subset != leave:
            subset = (subset - leave) & leave
            if popcount(subset) > size:
                continue
            most: i32 = self.follow_ups.built[subset] + mine.points[subset]
            most = max(most, self.noted[mine.earliest[subset]])
            tiles: i32 = subset if popcount(subset) > 1 else 0
            while tiles:  # any split of two or three tiles leaves one of them apart
                apart: i32 = tiles & -tiles
                most = max(most, self.most[apart] + self.most[subset ^ apart])
                tiles ^= apart
            self.most[subset] = most
            best = max(best, most)
        return best
