"""A quick estimate of an endgame, and a quick choice of move in one.

An estimate lists each side's best plays and takes the best guess of `Race`. It makes plays only if
the game's result then hangs on its error. A choice searches with more and more effort.

A finisher keeps nothing from one call to the next, and serves any position on its board. It lays
out spaces of its own, and leaves the board as it found it, with its digests and `changed`.
"""

from typing import Any

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        Masks,
        U8View,
        bit,
        f64,
        i32,
        popcount,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.arrays import Reals
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.board.play import LINES, RACK_SIZE
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.endgame.finishing.outlook import NO_LIMIT, NO_WAY
    from kibitz.scrabble.kernels.endgame.finishing.race import I_TAKE_TWO
    from kibitz.scrabble.kernels.endgame.finishing.selective import WORK_PER_POLL, SelectiveSearch
    from kibitz.scrabble.kernels.endgame.finishing.shortlist import Shortlist
    from kibitz.scrabble.kernels.endgame.finishing.static_finish import OTHER_RACK, StaticFinish
    from kibitz.scrabble.kernels.endgame.play_list import PlayList, score_in
    from kibitz.scrabble.kernels.endgame.undo_log import UndoLog

LIST_BYTES = declare(ConstI32, 1 << 19)  # for each side's stack of lists
MOST_BLANKS = declare(ConstI32, 2)  # on a rack whose plays are listed; with so many, thinly
THIN_FROM = declare(ConstI32, 5)  # tiles on a rack, in an estimate; a blank counts as three
DECISIVE_BONUS = declare(ConstI32, 30)  # with one this large, an estimate takes any bingo
CLOSE_SCALES = declare(ConstI32, 3)  # a result within so many scales of a tie is searched

USUAL_WORK = declare(ConstI32, 20000)  # for a choice: about a millisecond
FIRST_EFFORT = declare(ConstI32, 8)  # it must pay for a ply with two whole racks
EFFORT_STEP = declare(ConstI32, 3)
MOST_EFFORT = declare(ConstI32, 64)

# The ways to an estimate. The first are the endings of a race, with the long ones as one.
LONG_RACE = declare(ConstI32, 5)
HURRIED = declare(ConstI32, 6)  # the opponent has too many outs to block
BINGO = declare(ConstI32, 7)
SEARCHED = declare(ConstI32, 8)
SEARCHED_LONG = declare(ConstI32, 9)
STATIC_PLAY = declare(ConstI32, 10)
PROVED = declare(ConstI32, 11)

# For each way: the points to add, those to add for each by which the opponent's dearest tile is
# dearer than the mover's, and the scale of the error. `benchmarks.finisher fit` prints them.
ERRORS = (
    (0.0, 0.0, 1.0),  # too rare on a first turn to be fitted
    (-2.06, 0.0, 2.21),
    (0.7, 0.3, 3.23),
    (-1.18, 0.41, 3.0),
    (-1.15, 0.17, 4.12),
    (-0.64, 0.05, 4.74),
    (-0.9, 0.13, 1.36),
    (0.0, 0.0, 0.1),
    (0.27, 0.13, 1.54),
    (-0.28, 0.28, 3.25),
    (6.37, 0.65, 6.39),
    (0.0, 0.0, 0.0),
)


@cfunc
@inline
@nogil
def blanks_of(plays: PlayList) -> i32:
    return popcount(plays.search.rack.blanks)


@cfunc
@inline
@nogil
def dearest_of(plays: PlayList) -> i32:
    points: i32 = 0
    for i in range(plays.search.rack.size):
        points = max(points, plays.board.config.values[plays.search.rack.tiles[i]])
    return points


@final
@cclass
class Finisher:
    board: Board
    spaces: Spaces
    undo_log: UndoLog
    mine: PlayList
    theirs: PlayList
    my_shortlist: Shortlist
    their_shortlist: Shortlist
    search: SelectiveSearch
    static: StaticFinish
    offsets: Reals  # these three by way
    slopes: Reals
    scales: Reals

    scale: f64  # of the last estimate's error, taken as logistic; 0 if it is exact
    way: i32
    play: u64  # the last choice; 0 is the pass
    score: i32

    last_pass: bint
    digests: Masks  # these two as the board had them
    changed: u64

    loaded: Ints  # the racks of `load`
    size: i32
    other_size: i32

    def __init__(self, spaces: Spaces) -> None:
        zero_fields(self)
        self.board = spaces.board
        self.spaces, self.undo_log = Spaces(self.board), UndoLog(self.board)
        room = memoryview(bytearray(2 * LIST_BYTES)).cast("Q")
        self.mine = PlayList(self.spaces, self.undo_log, room[: len(room) // 2])
        self.theirs = PlayList(self.spaces, self.undo_log, room[len(room) // 2 :])
        self.search = SelectiveSearch(self.undo_log)
        self.my_shortlist = Shortlist(self.mine, self.search.race.my)
        self.their_shortlist = Shortlist(self.theirs, self.search.race.their)
        self.static = StaticFinish(self.mine.search, self.undo_log)
        for way, (offset, slope, scale) in enumerate(ERRORS):
            self.offsets[way], self.slopes[way], self.scales[way] = offset, slope, scale

    def load(self, board: U8View, rack: U8View, other: U8View) -> None:
        """Set up a position for the three calls below."""
        self.board.load(board, 0)
        self.size, self.other_size = len(rack), len(other)
        for i in range(self.size):
            self.loaded[i] = rack[i]
        for i in range(self.other_size):
            self.loaded[OTHER_RACK + i] = other[i]

    def estimated(self, scoreless: i32, lead: f64) -> tuple[float, float, int]:
        """The estimate, its scale, and the way to it."""
        gain = self.estimate(
            self.loaded, 0, self.size, OTHER_RACK, self.other_size, scoreless, lead
        )
        return gain, self.scale, self.way

    def chosen(
        self, scoreless: i32, work: i32 = USUAL_WORK, poll: Any = bool
    ) -> tuple[int, int, int]:
        """The move, its score, and the spread that it is thought to gain. `work` is below 2**25.

        `poll` is called about every millisecond, and must not raise. If it returns true, the answer
        is that of the last whole round.
        """
        self.search.poll = poll
        with nogil:
            self.take(self.loaded, 0, self.size, OTHER_RACK, self.other_size, scoreless)
            self.search.next_poll = WORK_PER_POLL
            gain = self.deepen(work)
            self.put_back()
        self.search.poll = None
        return self.play, self.score, gain

    def by_static_play(self, scoreless: i32) -> tuple[int, int, int]:
        """Likewise, if both sides play by equity."""
        self.take(self.loaded, 0, self.size, OTHER_RACK, self.other_size, scoreless)
        gain = self.finish_statically()
        self.put_back()
        return self.play, self.score, gain

    @cfunc
    @nogil
    def estimate(
        self,
        racks: Ints,
        first: i32,
        size: i32,
        other_first: i32,
        other_size: i32,
        scoreless: i32,
        lead: f64,
    ) -> f64:
        """The spread that the mover gains from here. It sets `scale`.

        Each rack has 1 to 7 tiles, in any order, and `scoreless` turns have not ended the game.
        The mover's `lead` only decides how much care is taken.
        """
        self.take(racks, first, size, other_first, other_size, scoreless)
        dearer: i32 = dearest_of(self.theirs) - dearest_of(self.mine)
        gain = self.guess() if self.hold() else self.finish_statically()
        margin: f64 = lead + gain + self.offsets[self.way] + dearer * self.slopes[self.way]
        if self.way <= LONG_RACE and max(margin, -margin) < CLOSE_SCALES * self.scales[self.way]:
            self.search.exact = self.listed_all()
            gain = self.value(FIRST_EFFORT)
            self.way = SEARCHED if self.way < I_TAKE_TWO else SEARCHED_LONG
            self.way = PROVED if self.search.exact else self.way
        if self.way != STATIC_PLAY and (self.mine.full or self.theirs.full):
            gain = self.finish_statically()
        self.put_back()
        self.scale = self.scales[self.way]
        return gain + self.offsets[self.way] + dearer * self.slopes[self.way]

    @cfunc
    @nogil
    def choose(
        self, racks: Ints, first: i32, size: i32, other_first: i32, other_size: i32, scoreless: i32
    ) -> i32:
        """Set `play` and `score`, and return the spread that the move is thought to gain."""
        self.take(racks, first, size, other_first, other_size, scoreless)
        gain = self.deepen(USUAL_WORK)
        self.put_back()
        return gain

    @cfunc
    @nogil
    def take(
        self, racks: Ints, first: i32, size: i32, other_first: i32, other_size: i32, scoreless: i32
    ) -> void:
        self.mine.search.rack.take(racks, first, size)
        self.theirs.search.rack.take(racks, other_first, other_size)
        self.last_pass = scoreless + 1 >= self.board.config.scoreless_limit
        for line in range(LINES):
            self.digests[line] = self.board.digest[line]
        self.changed, self.board.changed = self.board.changed, bit(LINES) - 1
        self.undo_log.begin()
        self.search.work = self.search.favourite = 0
        self.search.most_work = self.search.next_poll = NO_LIMIT
        self.search.race.hurried = self.my_shortlist.thin = self.their_shortlist.thin = False

    @cfunc
    @nogil
    def put_back(self) -> void:
        for line in range(LINES):
            self.board.digest[line] = self.digests[line]
        self.board.changed = self.changed

    @cfunc
    @nogil
    def hold(self) -> bint:
        """Start each side's list, and say whether the plays are few enough to list."""
        self.mine.begin()
        self.theirs.begin()
        self.mine.search.with_graph = self.theirs.search.with_graph = False
        self.spaces.refresh()
        return max(blanks_of(self.mine), blanks_of(self.theirs)) <= MOST_BLANKS

    @cfunc
    @inline
    @nogil
    def listed_all(self) -> bint:
        return not (self.my_shortlist.thin or self.their_shortlist.thin)

    @cfunc
    @inline
    @nogil
    def value(self, effort: i32) -> i32:
        return self.search.value(
            self.mine, self.theirs, NO_WAY, NO_LIMIT, effort, 0, self.last_pass
        )

    @cfunc
    @nogil
    def guess(self) -> i32:
        """An estimate for which no play is made. It sets `way`."""
        if self.board.tile_count:  # or else the search lists the openings
            self.my_shortlist.list_outs()
            whole: bint = self.mine.search.rack.size == RACK_SIZE
            if self.mine.end and whole and self.board.config.bingo_bonus >= DECISIVE_BONUS:
                self.way = BINGO
                score = score_in(self.mine.facts_at(self.mine.best_out()))
                return score + 2 * self.theirs.points[self.theirs.rack]
            self.their_shortlist.list_outs()
            self.search.race.begin(self.theirs)
            slack = self.search.race.most_blocked()
            self.search.race.hurried = slack < NO_LIMIT
            if not self.search.race.hurried:
                self.their_shortlist.list_the_rest(self.is_large(self.theirs), NO_LIMIT)
            self.my_shortlist.list_the_rest(self.is_large(self.mine), slack)
        self.search.exact = self.listed_all() and not self.search.race.hurried
        gain = self.value(0)
        self.way = HURRIED if self.search.race.hurried else min(self.search.ending, LONG_RACE)
        self.way = PROVED if self.search.exact else self.way
        return gain

    @cfunc
    @inline
    @nogil
    def is_large(self, plays: PlayList) -> bint:
        return plays.search.rack.size + 2 * blanks_of(plays) >= THIN_FROM

    @cfunc
    @nogil
    def deepen(self, work: i32) -> i32:
        """Search until the next round would pass `work`. One that doubles it is given up."""
        if not self.hold():
            return self.finish_statically()
        if self.board.tile_count:
            self.my_shortlist.list_outs()
            self.my_shortlist.list_the_rest(blanks_of(self.mine) == MOST_BLANKS, NO_LIMIT)
            self.their_shortlist.list_outs()
            self.their_shortlist.list_the_rest(blanks_of(self.theirs) == MOST_BLANKS, NO_LIMIT)
        gain: i32 = 0
        effort: i32 = 0
        while effort <= MOST_EFFORT:
            self.search.exact, before = self.listed_all(), self.search.work
            value = self.value(effort)
            if self.mine.full or self.theirs.full or self.search.work > self.search.most_work:
                return gain if effort else self.finish_statically()
            gain, self.play, self.score = value, self.search.play, self.search.score
            if self.search.exact or 2 * self.search.work - before > work:
                break
            self.search.favourite, self.search.most_work = self.play, 2 * work
            effort = max(FIRST_EFFORT, effort + EFFORT_STEP)
        return gain

    @cfunc
    @nogil
    def finish_statically(self) -> i32:
        size, other_size = self.mine.search.rack.size, self.theirs.search.rack.size
        for i in range(RACK_SIZE):
            self.static.racks[i] = self.mine.search.rack.tiles[i]
            self.static.racks[OTHER_RACK + i] = self.theirs.search.rack.tiles[i]
        self.board.changed = bit(LINES) - 1
        gain = self.static.gain(0, size, other_size, 1 if self.last_pass else 2)
        self.play, self.score, self.way = self.static.play, self.static.score, STATIC_PLAY
        return gain
