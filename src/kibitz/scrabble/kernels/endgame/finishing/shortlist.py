"""Make a side's first list of plays, perhaps with only those that are likely to matter.

Every play that goes out is listed. In a *thin* list each other subset of the rack has a floor,
which rises with its second-best play. The spaces with the highest ceilings are taken first, and a
subset is tried only where it may reach its floor. Most of a blank's time goes on spaces that hold
several tiles of the board, and few of those make words, so it tries only short plays there.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        bit,
        i32,
        lowest,
        popcount,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.board.play import LINES, RACK_SIZE
    from kibitz.scrabble.kernels.endgame.finishing.outlook import NO_LIMIT, Outlook
    from kibitz.scrabble.kernels.endgame.play_list import EVERY_PLAY, PlayList, score_in, tiles_in
    from kibitz.scrabble.kernels.movegen.ceilings import BLOCK, BLOCK_SPACES, HALF_BLOCK
    from kibitz.scrabble.kernels.movegen.search import Search

STEP = declare(ConstI32, 5)  # points by which a play must pass its subset's second best
MOST_WITH_A_BLANK = declare(ConstI32, 2)  # tiles that are tried through several on the board


@final
@cclass
class Shortlist:
    plays: PlayList
    search: Search
    outlook: Outlook
    slot_of: Ints  # by subset
    thin: bint
    slack: i32
    top_gain: i32  # of the plays so far

    def __init__(self, plays: PlayList, outlook: Outlook) -> None:
        zero_fields(self)
        self.plays, self.search, self.outlook = plays, plays.search, outlook
        for size in range(1, RACK_SIZE + 1):
            first = self.search.rack.first_slot[size]
            for slot in range(first, first + self.search.rack.slot_count[size]):
                self.slot_of[self.search.rack.subset_in[slot]] = slot

    @cfunc
    @nogil
    def list_outs(self) -> void:
        """The first step. Every line is laid out, and the board is not empty."""
        self.plays.made = 0
        self.search.ranking.start(EVERY_PLAY, True)
        self.search.ranking.floor = 0
        self.search.ceilings.take_rack()
        self.search.ceilings.find_gains()
        self.search.ceilings.fit_lines(bit(LINES) - 1)
        self.search.ceilings.work_out()
        size = self.search.rack.size
        row: i32 = (RACK_SIZE - size) * BLOCK
        for block in range(self.search.ceilings.blocks):
            first: i32 = block * BLOCK_SPACES + row // HALF_BLOCK * HALF_BLOCK
            lanes: u64 = self.search.ceilings.reaching(first, 0) >> row % HALF_BLOCK
            lanes &= bit(BLOCK) - 1
            while lanes:
                self.search.open_space(self.search.ceilings.lane_of(first + lowest(lanes)), size, 1)
                lanes &= lanes - 1
        self.search.index_filler.flush()
        self.plays.add_found()
        self.search.rack.rule_out(self.slot_of[self.plays.rack])

    @cfunc
    @nogil
    def list_the_rest(self, thin: bint, slack: i32) -> void:
        """A `thin` list also drops the plays that gain over `slack` less than the best does."""
        self.thin, self.slack, self.top_gain = thin, slack, 0
        self.outlook.forget(self.plays.rack)
        block = self.search.ceilings.take_highest(0)
        while block >= 0:
            self.search.open_tight(block)
            self.raise_floors()
            block = self.search.ceilings.take_highest(0)
        self.search.index_filler.flush()
        if thin and self.search.rack.blanks:
            for subset in range(1, self.plays.rack):
                if subset & self.search.rack.blanks and popcount(subset) > MOST_WITH_A_BLANK:
                    self.search.rack.rule_out(self.slot_of[subset])
        for block in range(self.search.ceilings.blocks):
            self.raise_floors()
            self.search.open_loose(block, block + 1)
        self.search.index_filler.flush()
        self.plays.add_found()

    @cfunc
    @nogil
    def raise_floors(self) -> void:
        first, top_gain = self.plays.end, self.top_gain
        self.plays.add_found()
        if not self.thin:
            return
        for at in range(first, self.plays.end, 2):
            facts = self.plays.facts_at(at)
            subset = tiles_in(facts)
            self.outlook.note(facts)
            self.top_gain = max(self.top_gain, score_in(facts) + 2 * self.plays.points[subset])
            if self.outlook.second[subset]:
                self.raise_floor(subset, score_in(self.outlook.second[subset]) + STEP)
        if self.top_gain > top_gain and self.slack < NO_LIMIT:
            for subset in range(1, self.plays.rack):
                self.raise_floor(subset, self.top_gain - self.slack - 2 * self.plays.points[subset])

    @cfunc
    @inline
    @nogil
    def raise_floor(self, subset: i32, score: i32) -> void:
        """The search wants a ceiling and a worth that add up to 0 or more."""
        self.search.rack.limit_worth(self.slot_of[subset], -score)
