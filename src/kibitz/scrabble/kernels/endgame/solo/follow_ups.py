"""The most that up to three more tiles can score by building on a play, without listing any plays.

Tiles build on a play if their squares are linked together, and one is an *end*: a free square at
the end of a run that the play joins. So there are few shapes: one square, two, three in a line, and
three round a corner. Every word lies in one line, so a shape scores the sum of its lines.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        U64Buffer,
        i32,
        i64,
        popcount,
        u64,
        zero_fields,
    )
    from kibitz.core.kernels.vector import (
        WIDTH,
        Vector,
        bits_above,
        larger,
        largest,
        load,
        spread,
        store,
    )
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.endgame.play_list import PlayList
    from kibitz.scrabble.kernels.endgame.solo.casts import ROLE, ROLES, Casts
    from kibitz.scrabble.kernels.endgame.solo.footprints import Footprints
    from kibitz.scrabble.kernels.endgame.solo.line_scores import (
        NO_LINK,
        UNPLAYABLE,
        LineScores,
        in_other_line,
    )
    from kibitz.scrabble.kernels.endgame.solo.pencil import Pencil
    from kibitz.scrabble.kernels.endgame.solo.survey_memory import SURVEY_MEMORY, SurveyMemory

SURVEY_COST = declare(ConstI32, 8)  # in `work`; one that is remembered costs 1
BUILT_BITS = declare(ConstI32, 9)  # for each subset, in a record: its score plus 1, or 0


@final
@cclass
class FollowUps:
    board: Board
    pencil: Pencil
    lines: LineScores
    casts: Casts
    footprints: Footprints
    memory: SurveyMemory
    work: i64  # since it was last counted

    # Scores so low that their words are not worth checking.
    low_for_two: i32
    low_for_three: i32

    built: Ints  # by subset of the leave: the most that just those tiles score, in one shape
    scores: Ints  # by role and cast: the end's tile alone, or with the tile of that role

    def __init__(self, footprints: Footprints, memory: U64Buffer) -> None:
        """`memory` is zeroed, and has `SURVEY_MEMORY` words and then `PAIR_MEMORY`."""
        zero_fields(self)
        self.board, self.footprints = footprints.undo_log.board, footprints
        self.memory = SurveyMemory(footprints, memory[:SURVEY_MEMORY])
        self.pencil, self.lines = Pencil(self.board), LineScores(footprints, memory[SURVEY_MEMORY:])
        self.casts = self.lines.casts

    @cfunc
    @inline
    @nogil
    def survey(self, mine: PlayList, play: u64, facts: u64, leave: i32, size: i32) -> void:
        """Fill `built` for subsets up to a size. That is three only for a leave of three."""
        self.work += 1
        if popcount(leave) > ROLES:
            self.work_out(mine, play, facts, leave, size)
        elif not (self.memory.recall(mine, play, leave, size) and self.unpack(leave, size)):
            self.work_out(mine, play, facts, leave, size)
            self.remember(mine, leave)

    @cfunc
    @inline
    @nogil
    def unpack(self, leave: i32, size: i32) -> bint:
        """Fill `built` from the record. False if it is rougher than it needs to be now."""
        scores: u64 = self.memory.scores
        subset: i32 = 0
        while subset != leave:
            subset = (subset - leave) & leave
            score: i32 = scores & ((1 << BUILT_BITS) - 1)
            self.built[subset] = score - 1 if score else UNPLAYABLE
            scores >>= BUILT_BITS
        return size < ROLES or min(self.memory.low, self.built[leave]) <= max(self.low_for_three, 0)

    @cfunc
    @inline
    @nogil
    def remember(self, mine: PlayList, leave: i32) -> void:
        scores: u64 = 0
        subset: i32 = leave
        while subset:
            score: u64 = max(self.built[subset] + 1, 0)
            if score >> BUILT_BITS:
                return
            scores = scores << BUILT_BITS | score
            subset = (subset - 1) & leave
        self.footprints.add_places(self.pencil.line, self.pencil.placed)
        for i in range(self.pencil.count):
            self.footprints.add(self.pencil.ends[i])
        self.memory.keep(mine.undo_log.made, scores, self.low_for_three)

    @cfunc
    @nogil
    def work_out(self, mine: PlayList, play: u64, facts: u64, leave: i32, size: i32) -> void:
        self.work += SURVEY_COST - 1
        self.footprints.clear()
        subset: i32 = leave
        while subset:
            self.built[subset] = UNPLAYABLE
            subset = (subset - 1) & leave
        self.casts.select(mine, leave)
        self.lines.letters = mine.letters[leave]
        self.pencil.lay(play, facts)
        done: i32 = 0
        while done < self.casts.count:
            first: i32 = self.casts.first + done
            self.built[leave] = max(self.built[leave], self.try_shapes(mine, first, size))
            for lane in range(min(WIDTH, self.casts.count - done)):
                for role in range(ROLES):
                    at: i32 = role * ROLE + lane
                    subset = self.casts.tile[first + lane] | self.casts.tile[first + at]
                    self.built[subset] = max(self.built[subset], self.scores[at])
            done += WIDTH
        self.pencil.rub_out()

    @cfunc
    @inline
    @nogil
    def try_shapes(self, mine: PlayList, first: i32, size: i32) -> i32:
        """Fill `scores` for a vector of casts, and return the best of three tiles.

        An end has the first role. A square linked to it has the second if it lies in the line of
        the end's run, and the third if it lies in the other.
        """
        best: Vector = spread(UNPLAYABLE)
        for role in range(ROLES):
            store(self.scores, role * ROLE, best)
        for i in range(self.pencil.count):
            end, crossing = self.pencil.ends[i], self.pencil.crossings[i]
            if not self.lines.joining(end) & self.lines.joining(crossing):
                continue
            along, across = self.lines.across(crossing, first), self.lines.across(end, first)
            self.keep(0, along + across)
            if size == 1 or not self.board.config.usable[end]:
                continue
            corner: Vector = spread(0)
            for turned in range(2):
                square: i32 = crossing if turned else end
                beside: Vector = along if turned else across
                near: i32 = first + (1 + turned) * ROLE
                far: i32 = first + (2 - turned) * ROLE
                arm: Vector = spread(UNPLAYABLE)
                for forward in range(2):
                    link = self.lines.link(square, forward)
                    if link == NO_LINK:
                        continue
                    two = self.lines.two(square, first, link, near)
                    two = self.lines.if_word(mine, square, first, link, near, two, self.low_for_two)
                    arm = larger(arm, two + self.lines.across(link, near))
                    if size == ROLES and bits_above(beside, spread(-1)):
                        best = larger(best, self.turning(mine, link, near, far, two + beside))
                        best = larger(best, self.straight(mine, square, first, link, near, far))
                self.keep(near - first, arm + beside)
                corner += arm
            best = larger(best, corner)
        return largest(best) if size == ROLES else UNPLAYABLE

    @cfunc
    @inline
    @nogil
    def keep(self, role: i32, scores: Vector) -> void:
        store(self.scores, role, larger(load(self.scores, role), scores))

    @cfunc
    @inline
    @nogil
    def turning(self, mine: PlayList, link: i32, near: i32, far: i32, so_far: Vector) -> Vector:
        """The shapes that turn a corner at an end's link."""
        best: Vector = spread(UNPLAYABLE)
        corner = in_other_line(link)
        if not (bits_above(so_far, spread(-1)) and self.lines.joining(corner)):
            return best
        for forward in range(2):
            tip = self.lines.link(corner, forward)
            if tip != NO_LINK and self.board.cross_letters[tip] & self.lines.joining(tip):
                total: Vector = so_far + self.lines.two(corner, near, tip, far)
                total += self.lines.across(tip, far)
                total = self.lines.if_word(mine, corner, near, tip, far, total, self.low_for_three)
                best = larger(best, total)
        return best

    @cfunc
    @inline
    @nogil
    def straight(
        self, mine: PlayList, end: i32, first: i32, link: i32, near: i32, far: i32
    ) -> Vector:
        """The shapes that go on past an end's link; and once, those with the end in the middle."""
        best: Vector = spread(UNPLAYABLE)
        low = self.low_for_three
        tip = self.lines.link(link, link > end)
        if tip != NO_LINK:
            best = self.lines.three(mine, end, first, link, near, tip, far, low)
        tip = self.lines.link(end, False) if link > end else NO_LINK
        if tip != NO_LINK:
            best = larger(best, self.lines.three(mine, tip, far, end, first, link, near, low))
        return best
