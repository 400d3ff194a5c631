"""Can the mover gain at least so much, with the bag empty and both racks known?

Every search asks that one question. The answer is a bound: a value that reaches the goal is one
that the mover can be sure of, and any other is one that it cannot pass.

1. Look in the table, and try its play before listing any.
2. List the mover's plays, and go out if that is enough.
3. List the opponent's. If it cannot go out, see whether it need do any more than pass, perhaps
   after one reply. That takes only a `SoloSearch`.
4. Drop each play that this reply, or an out-play in hand, already answers.
5. Search the likeliest of the rest. If that fails, drop those whose leaves can score too little.
6. Search the others. A thread puts off a play that another is searching.
7. Try the pass.

Nothing but `depth` leaves a move out, so a search to `THE_END` is a proof.

Any run of passes is cut to two. A player who passes a second time has the same choices as at the
first, so later passes change no value.
"""

from typing import Any

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I64Buffer,
        U8View,
        U64Buffer,
        bit,
        i32,
        popcount,
        u64,
        wrap64,
    )
    from kibitz.fair.kernels.stream import GOLDEN, SCRAMBLE_FIRST, scrambled
    from kibitz.scrabble.kernels.board.play import LINES, RACK_SIZE, tile_of
    from kibitz.scrabble.kernels.endgame.move_ordering import MoveOrdering
    from kibitz.scrabble.kernels.endgame.play_list import NO_LIST, PlayList, score_in, tiles_in
    from kibitz.scrabble.kernels.endgame.solo.pair_words import PAIR_MEMORY
    from kibitz.scrabble.kernels.endgame.solo.plans import NO_PLAN, ONLY_PASS, passive_plan
    from kibitz.scrabble.kernels.endgame.solo.search import SoloSearch
    from kibitz.scrabble.kernels.endgame.solo.survey_memory import SURVEY_MEMORY
    from kibitz.scrabble.kernels.endgame.transpositions import BUSY_SLOTS, UNBOUNDED, Transpositions
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.rack import SUBSETS
    from kibitz.scrabble.kernels.movegen.search import EVERY_LENGTH, WITHOUT_TILES, Search

THE_END = declare(ConstI32, 99)  # the depth that is never used up
SHARED_FROM = declare(ConstI32, 6)  # tiles on both racks; smaller searches are not worth sharing


@final
@cclass
class Endgame(SoloSearch):
    static: Search
    leaves: LeaveTable
    first: PlayList
    second: PlayList
    ordering: MoveOrdering

    favourite: u64
    patient: bint  # whether a first pass would leave the opponent one that does not end the game
    sharing: bint

    def __init__(
        self, static: Search, leaves: LeaveTable, plays: U64Buffer, items: I64Buffer
    ) -> None:
        """`plays` is zeroed, and `items` is as long."""
        lent: i32 = SURVEY_MEMORY + PAIR_MEMORY
        SoloSearch.__init__(self, static.spaces.board, plays[:lent], items)
        self.static, self.leaves = static, leaves
        self.ordering, plays = MoveOrdering(self.board, self.bounds, items), plays[lent:]
        self.first = PlayList(static.spaces, self.undo_log, plays[: len(plays) // 2])
        self.second = PlayList(static.spaces, self.undo_log, plays[len(plays) // 2 :])
        self.second.side, self.first.grouping, self.second.grouping = 1, True, True

    def set_up(self, table: Transpositions, board: U8View, rack: U8View, other: U8View) -> None:
        self.entry.table = table
        self.undo_log.load(board)
        self.first.hold(rack)
        self.second.hold(other)

    def plays(self) -> list[tuple[int, int]]:
        """The mover's plays, each with its score."""
        self.first.refresh()
        if self.first.full:
            raise MemoryError
        places = range(self.first.start, self.first.end, 2)
        return [(self.first.play_at(at), score_in(self.first.facts_at(at))) for at in places]

    def static_play(self, bag: i32) -> tuple[int, int]:
        """The mover's placement of best equity and its score, or else the pass."""
        self.board.changed = bit(LINES) - 1
        self.static.spaces.refresh()
        self.static.rack.take(self.first.search.rack.tiles, 0, self.first.search.rack.size)
        self.static.ranking.start(1, True)
        self.static.counting, self.static.lengths = False, EVERY_LENGTH ^ WITHOUT_TILES
        self.static.run(self.leaves, bag, self.second.points[self.second.rack])
        if not self.static.ranking.count:
            return 0, 0
        return self.static.ranking.play(0), self.static.ranking.score(0)

    def test(
        self,
        goal: i32,
        depth: i32,
        passes: i32,
        banned: list[int],
        favourite: u64,
        poll: Any,
        sharing: bint,
    ) -> Any:
        """The bound, and the move and its score if that reaches the goal.

        `passes` more would end the game. A proof tries the `favourite` play first. `poll` is called
        about every millisecond, and must not raise; if it returns true, the answer is None.
        """
        self.poll, self.sharing, self.stopped = poll, sharing, False
        self.last_node, self.favourite = bit(62), 0 if favourite in banned else favourite
        self.patient, self.ordering.bans = passes > 2, len(banned)
        last_pass: bint = passes == 1
        if self.first.made == NO_LIST and self.first.rack == SUBSETS - 1 and not banned:
            # A bingo is found far sooner than every play is listed.
            play, score = self.static_play(0)
            gain = score + 2 * self.second.points[self.second.rack]
            if tile_of(play, RACK_SIZE - 1) and gain >= goal:
                return gain, play, score
        for i, play in enumerate(banned):
            self.ordering.banned[i] = play
        with nogil:
            value = self.search(self.first, self.second, goal, depth, last_pass, True)
        self.poll = None
        if self.first.full or self.second.full:
            raise MemoryError
        return None if self.stopped else (value, self.play, self.score)

    def counts(self) -> tuple[int, int]:
        """The positions searched, and the entries added to tables, so far."""
        return self.nodes, self.entry.stored

    @cfunc
    @nogil
    def search(
        self, mine: PlayList, theirs: PlayList, goal: i32, depth: i32, last_pass: bint, top: bint
    ) -> i32:
        self.count_node(mine.full or theirs.full)
        if self.stopped:
            return 0
        key = self.key(mine, theirs, depth, last_pass)
        whole: bint = not (top and self.ordering.bans)  # the table knows nothing of bans
        self.entry.find(key if whole else scrambled(key))
        self.play, self.score = self.entry.play, self.entry.score
        if self.entry.lower >= goal:
            return self.entry.lower
        if self.entry.upper < goal:
            return self.entry.upper

        nodes, queued = self.nodes, self.ordering.end
        start, end, made = mine.start, mine.end, mine.made
        their_start, their_end, their_made = theirs.start, theirs.end, theirs.made
        value = self.best_move(mine, theirs, goal, depth, last_pass, top)
        self.ordering.end = queued
        if not top:  # the first lists serve the next test too
            mine.start, mine.end, mine.made = start, end, made
            theirs.start, theirs.end, theirs.made = their_start, their_end, their_made
        if whole and not self.stopped:
            self.entry.store(key, value, goal, self.play, self.score, self.nodes - nodes)
        return value

    @cfunc
    @inline
    @nogil
    def key(self, mine: PlayList, theirs: PlayList, depth: i32, last_pass: bint) -> u64:
        racks: u64 = wrap64(mine.hashes[mine.rack] * SCRAMBLE_FIRST + theirs.hashes[theirs.rack])
        kind: u64 = 2 * depth + last_pass
        return self.undo_log.hashes[self.undo_log.made] ^ wrap64(racks + kind * GOLDEN)

    @cfunc
    @inline
    @nogil
    def best_move(
        self, mine: PlayList, theirs: PlayList, goal: i32, depth: i32, last_pass: bint, top: bint
    ) -> i32:
        best: i32 = -UNBOUNDED
        tried: u64 = 0 if top or not depth else self.play
        if tried:
            best = self.value_of(
                mine, theirs, tried, mine.facts_for(tried, self.score), goal, depth
            )
            if best >= goal:
                return best

        mine.refresh()
        out = self.best_out(mine, top)
        if out >= 0:
            best = max(best, self.value_at(mine, theirs, out, goal, depth))
            if best >= goal:
                return best

        proving: bint = depth == THE_END and self.board.tile_count != 0
        early = self.early_play(mine, top) if proving and not tried else -1
        if early >= 0:
            tried = mine.play_at(early)
            best = max(best, self.value_at(mine, theirs, early, goal, depth))
            if best >= goal:
                return best

        theirs.refresh()
        answer: u64 = 0
        plan = passive_plan(mine, theirs, self.bounds, goal) if proving and not top else NO_PLAN
        if plan == ONLY_PASS:
            bound = self.alone(mine, theirs.points[theirs.rack], goal, self.ordering.end)
            if bound < goal or self.stopped:
                return bound
            if self.play and self.play != tried:  # it may well do against any reply
                tried, facts = self.play, mine.facts_for(self.play, self.score)
                best = max(best, self.value_of(mine, theirs, tried, facts, goal, depth))
                if best >= goal:
                    return best
        elif plan != NO_PLAN:
            bound = self.alone_after(mine, theirs, plan, goal, self.ordering.end)
            if bound < goal:
                best, answer = max(best, bound), theirs.facts_at(plan)

        first = self.ordering.end
        best = max(best, self.ordering.queue(mine, theirs, goal, tried, answer, top))
        # What the pass gains if it ends the game; or at most, if the opponent can go out.
        passing: i32 = theirs.points[theirs.rack] - mine.points[mine.rack]
        bounded: bint = self.ordering.threats.going_out and not last_pass
        if bounded or (not depth and not last_pass and self.ordering.threats.count):
            passing = -self.ordering.threats.reply(0) - 2 * mine.points[mine.rack]
        if not depth:
            return max(best, passing, self.ordering.best_guess)
        may_pass: bint = not (top and self.ordering.is_banned(0))

        if not (may_pass and last_pass and passing >= goal):
            best = max(best, self.search_plays(mine, theirs, first, goal, depth, proving))
            if best >= goal:
                self.ordering.killers[self.ordering.ply(mine)] = self.play
            if best >= goal or not may_pass:
                return best
            if not last_pass and (passing >= goal or not bounded):
                passing = -self.search(
                    theirs, mine, 1 - goal, deeper(depth), not (top and self.patient), False
                )
        self.play = self.score = 0
        return max(best, passing)

    @cfunc
    @inline
    @nogil
    def early_play(self, mine: PlayList, top: bint) -> i32:
        """One to try before any are put in order, or -1.

        A stuck side takes its killer, as no play of its own can make a proof short.
        """
        if top:
            return mine.find(self.favourite)
        return mine.find(self.ordering.killers[self.ordering.ply(mine)]) if mine.is_stuck() else -1

    @cfunc
    @inline
    @nogil
    def search_plays(
        self, mine: PlayList, theirs: PlayList, first: i32, goal: i32, depth: i32, thinning: bint
    ) -> i32:
        """Those queued from `first` on. The ones put off wait in the room that the heap frees."""
        if self.ordering.end == first:
            return -UNBOUNDED
        at: i32 = self.ordering.pop(first, self.ordering.end - first)
        self.ordering.end = self.ordering.end - 1
        best = self.value_at(mine, theirs, at, goal, depth)
        if best >= goal or self.stopped:
            return best
        if thinning:
            best = max(best, self.ordering.thin_out(mine, theirs, first, goal))

        end: i32 = self.ordering.end
        put_off: i32 = end
        sharing: bint = self.sharing and popcount(mine.rack) + popcount(theirs.rack) >= SHARED_FROM
        for count in range(end - first, 0, -1):
            at = self.ordering.pop(first, count)
            mark: u64 = scrambled(mine.play_at(at)) ^ self.undo_log.hashes[self.undo_log.made]
            slot: i32 = mark & (BUSY_SLOTS - 1)
            if sharing:
                if self.entry.table.busy[slot] == mark:
                    put_off -= 1
                    self.stack[put_off] = at
                    continue
                self.entry.table.busy[slot] = mark
            best = max(best, self.value_at(mine, theirs, at, goal, depth))
            if sharing:
                self.entry.table.busy[slot] = 0
            if best >= goal or self.stopped:
                return best
        for later in range(end - 1, put_off - 1, -1):
            best = max(best, self.value_at(mine, theirs, self.stack[later], goal, depth))
            if best >= goal or self.stopped:
                break
        return best

    @cfunc
    @inline
    @nogil
    def value_at(self, mine: PlayList, theirs: PlayList, at: i32, goal: i32, depth: i32) -> i32:
        return self.value_of(mine, theirs, mine.play_at(at), mine.facts_at(at), goal, depth)

    @cfunc
    @nogil
    def value_of(
        self, mine: PlayList, theirs: PlayList, play: u64, facts: u64, goal: i32, depth: i32
    ) -> i32:
        rack = mine.rack
        value: i32 = score_in(facts)
        if tiles_in(facts) == rack:
            value += 2 * theirs.points[theirs.rack]
        else:
            last_pass: bint = self.board.config.scoreless_limit == 1
            mine.rack = mine.earliest[rack ^ tiles_in(facts)]
            self.undo_log.prepare(play)
            self.entry.expect(self.key(theirs, mine, deeper(depth), last_pass))
            self.undo_log.make(play)
            value -= self.search(theirs, mine, value + 1 - goal, deeper(depth), last_pass, False)
            self.undo_log.undo(play)
            mine.rack = rack
        self.play, self.score = play, score_in(facts)
        return value

    @cfunc
    @inline
    @nogil
    def best_out(self, mine: PlayList, top: bint) -> i32:
        best: i32 = -1
        highest: u64 = 0
        for at in range(mine.start, mine.end, 2):
            facts = mine.facts_at(at)
            better: bint = tiles_in(facts) == mine.rack and facts > highest
            if better and not (top and self.ordering.is_banned(mine.play_at(at))):
                best, highest = at, facts
        return best


@cfunc
@inline
@nogil
def deeper(depth: i32) -> i32:
    return depth if depth == THE_END else depth - 1
