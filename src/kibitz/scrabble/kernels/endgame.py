"""Can the mover gain at least so much, with the bag empty and both racks known?

Every search asks that one question. The answer is a bound: a value that reaches the goal is one
that the mover can be sure of, and any other is one that it cannot pass.

1. Look in the table.
2. Try the table's play and the killers, before listing any plays.
3. List the mover's plays, and go out if that is enough.
4. List the opponent's. Drop each play that an out-play in hand already answers.
5. Search the rest, likeliest first. A thread puts off a play that another is searching.

Nothing but `depth` leaves a move out, so a search to `THE_END` is a proof.

Any run of passes is cut to two. A player who passes a second time has the same choices as at the
first, so later passes change no value.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, gil, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I64Buffer,
        Masks,
        U8View,
        U64Buffer,
        i32,
        i64,
        popcount,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import GOLDEN, SCRAMBLE_FIRST, SCRAMBLE_SECOND, scrambled
    from kibitz.scrabble.kernels.board import Board
    from kibitz.scrabble.kernels.journal import Journal
    from kibitz.scrabble.kernels.killers import Killers
    from kibitz.scrabble.kernels.outlook import Outlook
    from kibitz.scrabble.kernels.play_list import (
        PlayList,
        facts_of,
        score_in,
        tiles_in,
    )
    from kibitz.scrabble.kernels.ranking import LEADING
    from kibitz.scrabble.kernels.spaces import Spaces
    from kibitz.scrabble.kernels.threats import Threats
    from kibitz.scrabble.kernels.transpositions import BUSY_SLOTS, UNBOUNDED, Entry, Transpositions

THE_END = declare(ConstI32, 99)
NODES_PER_POLL = declare(ConstI32, 2048)
SHARED_FROM = declare(ConstI32, 7)  # tiles on both racks; smaller searches are not worth sharing
INDEX_BITS = declare(ConstI32, 32)


@final
@cclass
class Endgame:
    board: Board
    journal: Journal
    first: PlayList
    second: PlayList
    threats: Threats
    outlook: Outlook
    killers: Killers
    entry: Entry

    queue: I64Buffer  # a heap for each ply: a guess, then where the play lies in its list
    queued: i32
    banned: Masks  # first moves that are not to be made
    bans: i32
    play: u64  # the move that reached the goal in the search that last returned; 0 is the pass
    facts: u64
    nodes: i64
    sharing: bint
    stopped: bint
    poll: object

    def __init__(self, spaces: Spaces, plays: U64Buffer, queue: I64Buffer) -> None:
        zero_fields(self)
        self.board, self.journal = spaces.board, Journal(spaces.board)
        self.first = PlayList(spaces, self.journal, plays[: len(plays) // 2])
        self.second = PlayList(spaces, self.journal, plays[len(plays) // 2 :])
        self.threats, self.outlook = Threats(self.board), Outlook()
        self.killers, self.entry, self.queue = Killers(self.board), Entry(), queue

    def knob(self, number: i32, value: i32) -> None:
        self.outlook.knobs[number] = value

    def set_up(self, table: Transpositions, board: U8View, rack: U8View, other: U8View) -> None:
        self.entry.table = table
        self.journal.load(board)
        self.first.hold(rack)
        self.second.hold(other)

    def plays(self) -> list[tuple[int, int]]:
        """The mover's plays, each with its score."""
        self.first.refresh()
        if self.first.full:
            raise MemoryError
        places = range(self.first.start, self.first.end, 2)
        return [(self.first.plays[at], score_in(self.first.plays[at + 1])) for at in places]

    def test(
        self,
        goal: i32,
        depth: i32,
        last_pass: bint,
        banned: list[int],
        poll: object,
        sharing: bint,
    ) -> object:
        """The bound, and the move and its score if that reaches the goal.

        `last_pass` says that a pass now ends the game. `poll` is called every few milliseconds,
        and must not raise; if it returns true, the answer is None.
        """
        self.poll, self.sharing, self.stopped, self.bans = poll, sharing, False, len(banned)
        for i, play in enumerate(banned):
            self.banned[i] = play
        value: i32
        with nogil:
            value = self.search(self.first, self.second, goal, depth, last_pass, True)
        if self.first.full or self.second.full:
            raise MemoryError
        return None if self.stopped else (value, self.play, score_in(self.facts))

    def counts(self) -> tuple[int, int]:
        """The positions searched, and the entries added to tables, so far."""
        return self.nodes, self.entry.stored

    @cfunc
    @nogil
    def search(
        self, mine: PlayList, theirs: PlayList, goal: i32, depth: i32, last_pass: bint, top: bint
    ) -> i32:
        self.nodes += 1
        if not self.nodes % NODES_PER_POLL:
            with gil:
                self.stopped = self.poll() or mine.full or theirs.full
        if self.stopped:
            return 0
        racks: u64 = wrap64(mine.hashes[mine.rack] * SCRAMBLE_FIRST + theirs.hashes[theirs.rack])
        key: u64 = self.journal.hashes[self.journal.made] ^ wrap64(
            racks + (2 * depth + last_pass) * GOLDEN
        )
        banning: bint = top and self.bans != 0
        self.entry.find(wrap64(key * SCRAMBLE_SECOND) if banning else key)
        self.play, self.facts = self.entry.play, facts_of(0, 0, 0, self.entry.score)
        if self.entry.lower >= goal:
            return self.entry.lower
        if self.entry.upper < goal:
            return self.entry.upper

        nodes, queued = self.nodes, self.queued
        start, end, made = mine.start, mine.end, mine.made
        their_start, their_end, their_made = theirs.start, theirs.end, theirs.made
        value = self.best_move(mine, theirs, goal, depth, last_pass, banning, racks)
        self.queued = queued
        if not top:
            mine.start, mine.end, mine.made = start, end, made
            theirs.start, theirs.end, theirs.made = their_start, their_end, their_made
        if not self.stopped and not banning:
            self.entry.store(key, value, goal, self.play, score_in(self.facts), self.nodes - nodes)
            if value >= goal and self.play and self.nodes != nodes:
                self.killers.keep(racks, self.play, self.facts)
                self.killers.keep(mine.hashes[mine.rack], self.play, self.facts)
        return value

    @cfunc
    @inline
    @nogil
    def best_move(
        self,
        mine: PlayList,
        theirs: PlayList,
        goal: i32,
        depth: i32,
        last_pass: bint,
        banning: bint,
        racks: u64,
    ) -> i32:
        best: i32 = -UNBOUNDED
        tried: u64 = 0
        tiles: i32 = popcount(mine.rack) + popcount(theirs.rack)
        if depth == THE_END and not self.entry.play and not banning and tiles >= self.outlook.knobs[7] and popcount(mine.rack) > 2:
            mine.refresh()
            theirs.refresh()
            shallow: i32 = self.outlook.knobs[8]
            reached: bint = self.search(mine, theirs, goal + self.outlook.knobs[9], shallow, last_pass, False) >= goal + self.outlook.knobs[9]
            if not reached and self.outlook.knobs[9]:
                reached = self.search(mine, theirs, goal, shallow, last_pass, False) >= goal
            self.entry.play = self.play if reached else 0
        if depth and not banning and mine.made >= 0 and theirs.made >= 0:
            play, facts = self.entry.play, self.facts
            if not play and self.outlook.knobs[5] and popcount(mine.rack) > 1:
                play = self.killers.find(racks)
                if not play and self.outlook.knobs[5] > 1:
                    play = self.killers.find(mine.hashes[mine.rack])
                facts = self.killers.facts
            if play:
                best = self.value_of(
                    mine, theirs, play, mine.facts_for(play, score_in(facts)), goal, depth
                )
                if best >= goal:
                    return best
                tried = play

        mine.refresh()
        out = self.best_out(mine, banning)
        if out >= 0:
            self.play, self.facts = mine.plays[out], mine.plays[out + 1]
            best = max(best, score_in(self.facts) + 2 * theirs.points[theirs.rack])
            if best >= goal:
                return best

        theirs.refresh()
        first = self.queued
        best = max(best, self.queue_plays(mine, theirs, goal, tried, banning))
        count: i32 = self.queued - first
        if not depth:
            for at in range(first, self.queued):
                best = max(best, self.queue[at] >> INDEX_BITS)
            self.play = self.facts = 0
            return max(
                best,
                theirs.points[theirs.rack] - mine.points[mine.rack]
                if last_pass
                else self.pass_guess(mine, theirs),
            )
        passing: i32 = UNBOUNDED
        if self.threats.going_out and not last_pass:
            passing = -score_in(self.threats.facts[0]) - 2 * mine.points[mine.rack]
        if banning and self.is_banned(0):
            passing = -UNBOUNDED
        if last_pass and passing >= goal:
            passing = theirs.points[theirs.rack] - mine.points[mine.rack]
            if passing >= goal:
                self.play = self.facts = 0
                return passing

        for at in range(count // 2 - 1, -1, -1):
            self.sink(first, count, at)
        sharing: bint = self.sharing and popcount(mine.rack) + popcount(theirs.rack) >= SHARED_FROM
        put_off: i32 = (
            first + count
        )  # the plays put off lie from here to the end of the heap's room
        for number in range(count):
            at = self.pop(first, count - number)
            play, facts = mine.plays[at], mine.plays[at + 1]
            mark: u64 = scrambled(play) ^ self.journal.hashes[self.journal.made]
            slot: i32 = mark & (BUSY_SLOTS - 1)
            if sharing and number and self.entry.table.busy[slot] == mark:
                put_off -= 1
                self.queue[put_off] = at
                continue
            if sharing:
                self.entry.table.busy[slot] = mark
            best = max(best, self.value_of(mine, theirs, play, facts, goal, depth))
            if sharing:
                self.entry.table.busy[slot] = 0
            if best >= goal or self.stopped:
                return best
        for later in range(first + count - 1, put_off - 1, -1):
            at = self.queue[later]
            best = max(
                best, self.value_of(mine, theirs, mine.plays[at], mine.plays[at + 1], goal, depth)
            )
            if best >= goal or self.stopped:
                return best

        if passing >= goal:
            passing = -self.search(theirs, mine, 1 - goal, self.deeper(depth), True, False)
        self.play = self.facts = 0
        return max(best, passing)

    @cfunc
    @inline
    @nogil
    def deeper(self, depth: i32) -> i32:
        return depth if depth == THE_END else depth - 1

    @cfunc
    @inline
    @nogil
    def pass_guess(self, mine: PlayList, theirs: PlayList) -> i32:
        if not self.threats.count:
            return theirs.points[theirs.rack] - mine.points[mine.rack]
        return -score_in(self.threats.facts[0]) - 2 * mine.points[mine.rack]

    @cfunc
    @nogil
    def value_of(
        self, mine: PlayList, theirs: PlayList, play: u64, facts: u64, goal: i32, depth: i32
    ) -> i32:
        rack, value = mine.rack, score_in(facts)
        if tiles_in(facts) == rack:
            value += 2 * theirs.points[theirs.rack]
        else:
            mine.rack = mine.earliest[rack ^ tiles_in(facts)]
            self.journal.make(play)
            last_pass: bint = self.board.setting.scoreless_limit == 1
            value -= self.search(
                theirs, mine, value + 1 - goal, self.deeper(depth), last_pass, False
            )
            self.journal.undo(play)
            mine.rack = rack
        self.play, self.facts = play, facts
        return value

    @cfunc
    @inline
    @nogil
    def best_out(self, mine: PlayList, banning: bint) -> i32:
        best: i32 = -1
        highest: u64 = 0
        for at in range(mine.start, mine.end, 2):
            facts = mine.plays[at + 1]
            better: bint = tiles_in(facts) == mine.rack and facts > highest
            if better and not (banning and self.is_banned(mine.plays[at])):
                best, highest = at, facts
        return best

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
    def queue_plays(
        self, mine: PlayList, theirs: PlayList, goal: i32, tried: u64, banning: bint
    ) -> i32:
        """Queue those that do not go out and may reach the goal; bound the ones that cannot."""
        self.threats.gather(theirs)
        surveyed: bint = False
        best: i32 = -UNBOUNDED
        for at in range(mine.start, mine.end, 2):
            facts = mine.plays[at + 1]
            leave = mine.earliest[mine.rack ^ tiles_in(facts)]
            if not leave or mine.plays[at] == tried or (banning and self.is_banned(mine.plays[at])):
                continue
            threat = self.threats.first_left(facts)
            guess: i32 = score_in(facts)
            if self.threats.going_out and threat < self.threats.count:
                guess -= score_in(self.threats.facts[threat]) + 2 * mine.points[leave]
                if guess < goal:
                    best = max(best, guess)
                    continue
            else:
                if not surveyed:
                    surveyed = True
                    self.outlook.survey(mine, theirs.points[theirs.rack], self.threats.best_other)
                reply: i32 = self.threats.best_other
                if not self.threats.going_out and self.threats.count:
                    reply = score_in(self.threats.facts[min(threat, self.threats.count - 1)])
                guess += (
                    self.outlook.after(facts, leave)
                    - reply
                    - self.outlook.knobs[6] * popcount(leave)
                )
            wide: i64 = guess
            self.queue[self.queued] = wide * LEADING + at
            self.queued += 1
        return best

    @cfunc
    @inline
    @nogil
    def pop(self, first: i32, count: i32) -> i32:
        at: i32 = self.queue[first] & (UNBOUNDED - 1)
        self.queue[first] = self.queue[first + count - 1]
        self.sink(first, count - 1, 0)
        return at

    @cfunc
    @inline
    @nogil
    def sink(self, first: i32, count: i32, at: i32) -> void:
        item = self.queue[first + at]
        while 2 * at + 1 < count:
            child: i32 = 2 * at + 1
            child += child + 1 < count and self.queue[first + child + 1] > self.queue[first + child]
            if self.queue[first + child] <= item:
                break
            self.queue[first + at] = self.queue[first + child]
            at = child
        self.queue[first + at] = item
