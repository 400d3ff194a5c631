"""A guess at a play's value, from the race to go out that follows it. No play is made.

The sides take turns to choose between going out and waiting. Whoever goes out in so many turns
scores its best split into that many plays, and the other side takes its best gain in the turns
that it gets. The play itself may spoil what either side had in hand.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, Ints, Masks, i32, lowest, u64, zero_fields
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.endgame.estimates import near
    from kibitz.scrabble.kernels.endgame.finishing.outlook import NO_LIMIT, NO_WAY, Outlook
    from kibitz.scrabble.kernels.endgame.play_list import PlayList, score_in, tiles_in
    from kibitz.scrabble.kernels.endgame.threats import Threats

# The opponent's chances that are watched, and the first of each kind's bits in `Threats`.
WATCHED_OUTS = declare(ConstI32, 10)
WATCHED = declare(ConstI32, 4)  # gains, and outs in two
GAINS_AT = declare(ConstI32, 10)
PAIRS_AT = declare(ConstI32, 15)

# In points. They were tuned for the least error on endgames from self-play.
TWO_TURN_RISK = declare(ConstI32, 4)  # off the mover's out in two, which the opponent can foresee
BLOCKED_EIGHTHS = declare(ConstI32, 3)  # the chance that the mover's only out is blocked

# How a race ends. Each side's turns are counted after the play.
GAME_OVER = declare(ConstI32, 0)  # the move itself ends it
THEY_GO_OUT = declare(ConstI32, 1)  # this one is a bound: the play is worth no more
I_GO_OUT = declare(ConstI32, 2)
THEY_TAKE_TWO = declare(ConstI32, 3)
I_TAKE_TWO = declare(ConstI32, 4)
THEY_TAKE_THREE = declare(ConstI32, 5)
I_TAKE_LONGER = declare(ConstI32, 6)
THEY_TAKE_LONGER = declare(ConstI32, 7)
BOTH_ARE_STUCK = declare(ConstI32, 8)


@final
@cclass
class Race:
    threats: Threats
    my: Outlook
    their: Outlook
    hurried: bint  # whether the opponent is taken to go out, whatever the mover does
    surveyed: bint
    ending: i32  # of the race last guessed at
    reply: i32  # its value to the opponent

    gain_count: i32
    gains: Ints  # the opponent's best, no two in one place; then a guess at the next
    gain_facts: Masks
    pair_count: i32
    pairs: Ints  # likewise, the scores of its best outs in two
    pair_facts: Masks  # two for each
    out_in_three: i32

    def __init__(self, board: Board) -> None:
        zero_fields(self)
        self.threats, self.my, self.their = Threats(board), Outlook(), Outlook()

    @cfunc
    @nogil
    def begin(self, theirs: PlayList) -> void:
        """Find the opponent's outs. The rest waits until a play blocks them all."""
        self.surveyed = False
        self.threats.clear()
        for at in range(theirs.start, theirs.end, 2):
            if tiles_in(theirs.facts_at(at)) == theirs.rack:
                self.threats.offer(theirs.facts_at(at), WATCHED_OUTS)
        for i in range(self.threats.count):
            self.threats.mark(self.threats.facts[i], i)

    @cfunc
    @nogil
    def most_blocked(self) -> i32:
        """With three outs far apart, the points that a block can cost the opponent at most."""
        first = self.threats.facts[0]
        second: u64 = 0
        for i in range(1, self.threats.count):
            facts = self.threats.facts[i]
            if not near(facts, first) and not near(facts, second):
                if second:
                    return score_in(first) - score_in(facts)
                second = facts
        return NO_LIMIT

    @cfunc
    @inline
    @nogil
    def guess(self, mine: PlayList, theirs: PlayList, facts: u64, leave: i32) -> i32:
        """For a play that keeps some tiles. The pass has no facts."""
        spoiled = self.threats.disturbed_by(facts)
        if lowest(~spoiled) < self.threats.count or self.hurried:
            self.ending = THEY_GO_OUT
            out = self.threats.facts[min(lowest(~spoiled), self.threats.count - 1)]
            return score_in(facts) - score_in(out) - 2 * mine.points[leave]
        if not self.surveyed:
            self.survey(mine, theirs)
            spoiled = self.threats.disturbed_by(facts)
        self.run(mine, theirs, facts, leave, spoiled)
        return score_in(facts) - self.reply

    @cfunc
    @inline
    @nogil
    def run(self, mine: PlayList, theirs: PlayList, facts: u64, leave: i32, spoiled: i32) -> void:
        """Work back from the longest race to the shortest."""
        rack = theirs.rack
        kept: i32 = 2 * mine.points[leave]
        held: i32 = 2 * theirs.points[rack]
        gain = self.gains[lowest(~spoiled >> GAINS_AT)]
        my_loss = self.loss_to(facts, self.my.gainer[leave])
        losses: i32 = my_loss - (self.gains[0] - gain)  # as the opponent counts them
        their_all: i32 = self.their.gain_at_last[rack] - held
        my_all: i32 = self.my.gain_at_last[leave] - kept
        if self.my.out_at_last[leave] > NO_WAY // 2:
            self.reply, self.ending = their_all - self.my.out_at_last[leave], I_TAKE_LONGER
        elif self.their.out_at_last[rack] > NO_WAY // 2:
            self.reply, self.ending = self.their.out_at_last[rack] - my_all, THEY_TAKE_LONGER
        else:
            their_all += theirs.points[rack ^ self.their.playable]
            my_all += mine.points[leave & ~self.my.playable]
            self.reply, self.ending = their_all - my_all, BOTH_ARE_STUCK
        self.reply += losses
        reply: i32 = self.out_in_three + kept - self.my.gain_in_two[leave]
        self.they_may(reply + losses, THEY_TAKE_THREE)
        reply = self.their.gain_in_two[rack] - held - self.my.out_in_two[leave]
        self.i_may(reply + losses + TWO_TURN_RISK, I_TAKE_TWO)
        reply = self.pairs[lowest(~spoiled >> PAIRS_AT)] + kept - self.my.gain_in_one[leave]
        self.they_may(reply + my_loss, THEY_TAKE_TWO)
        self.try_my_outs(facts, leave, gain - held)

    @cfunc
    @inline
    @nogil
    def try_my_outs(self, facts: u64, leave: i32, reply: i32) -> void:
        """`reply` is what the opponent makes of its one turn, less twice its rack."""
        out, other = self.my.best[leave], self.my.second[leave]
        if near(facts, out):
            out, other = other, 0
        elif near(facts, other):
            other = 0
        if other:
            self.i_may(reply - (score_in(out) + score_in(other)) // 2, I_GO_OUT)
        elif out:
            reply -= score_in(out)
            self.i_may(reply + max(0, self.reply - reply) * BLOCKED_EIGHTHS // 8, I_GO_OUT)

    @cfunc
    @inline
    @nogil
    def they_may(self, reply: i32, ending: i32) -> void:
        self.ending = ending if reply > self.reply else self.ending
        self.reply = max(self.reply, reply)

    @cfunc
    @inline
    @nogil
    def i_may(self, reply: i32, ending: i32) -> void:
        self.ending = ending if reply <= self.reply else self.ending
        self.reply = min(self.reply, reply)

    @cfunc
    @inline
    @nogil
    def loss_to(self, facts: u64, tiles: i32) -> i32:
        """What my next play, of these tiles, loses if this one has taken its place."""
        best, second = self.my.best[tiles], self.my.second[tiles]
        return (score_in(best) - score_in(second)) // 2 if near(facts, best) else 0

    @cfunc
    @nogil
    def survey(self, mine: PlayList, theirs: PlayList) -> void:
        self.surveyed = True
        self.my.survey(mine)
        self.their.survey(theirs)
        self.gain_count = self.pair_count = 0
        self.out_in_three = NO_WAY
        rack = theirs.rack
        tiles: i32 = (rack - 1) & rack
        while tiles:
            best, second = self.their.best[tiles], self.their.second[tiles]
            if best:
                rest = theirs.earliest[rack ^ tiles]
                self.offer_gain(best, theirs.points[tiles])
                self.offer_gain(second, theirs.points[tiles])
                if rest <= tiles and self.their.best[rest]:
                    self.offer_pair(best, self.their.best[rest])
                    self.offer_pair(best, self.their.second[rest])
                    self.offer_pair(second, self.their.best[rest])
                three: i32 = score_in(best) + self.their.out_in_two[rest]
                self.out_in_three = max(self.out_in_three, three)
            tiles = (tiles - 1) & rack
        for i in range(self.gain_count):
            self.threats.mark(self.gain_facts[i], GAINS_AT + i)
        for i in range(2 * self.pair_count):
            self.threats.mark(self.pair_facts[i], PAIRS_AT + i // 2)
        self.gains[self.gain_count] = self.gains[WATCHED - 1] if self.gain_count == WATCHED else 0
        self.pairs[self.pair_count] = (
            self.pairs[WATCHED - 1] if self.pair_count == WATCHED else NO_WAY
        )

    @cfunc
    @inline
    @nogil
    def offer_gain(self, facts: u64, points: i32) -> void:
        gain: i32 = score_in(facts) + 2 * points
        if not facts or (self.gain_count == WATCHED and gain <= self.gains[WATCHED - 1]):
            return
        at: i32 = 0
        while at < self.gain_count and not near(facts, self.gain_facts[at]):
            at += 1
        if at < self.gain_count and gain <= self.gains[at]:
            return
        at = min(at, WATCHED - 1)
        self.gain_count = max(self.gain_count, at + 1)
        while at and self.gains[at - 1] < gain:
            self.gains[at], self.gain_facts[at] = self.gains[at - 1], self.gain_facts[at - 1]
            at -= 1
        self.gains[at], self.gain_facts[at] = gain, facts

    @cfunc
    @inline
    @nogil
    def offer_pair(self, one: u64, other: u64) -> void:
        score: i32 = score_in(one) + score_in(other)
        if self.pair_count == WATCHED and score <= self.pairs[WATCHED - 1]:
            return
        if not one or not other or near(one, other):
            return
        at: i32 = min(self.pair_count, WATCHED - 1)
        self.pair_count = at + 1
        while at and self.pairs[at - 1] < score:
            self.pairs[at] = self.pairs[at - 1]
            self.pair_facts[2 * at] = self.pair_facts[2 * at - 2]
            self.pair_facts[2 * at + 1] = self.pair_facts[2 * at - 1]
            at -= 1
        self.pairs[at], self.pair_facts[2 * at], self.pair_facts[2 * at + 1] = score, one, other
