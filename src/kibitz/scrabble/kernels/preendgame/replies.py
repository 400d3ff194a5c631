"""Can the opponent reach a goal with a play that empties the bag?

It knows what it will draw, so each such play leads to one endgame. That endgame is the same in
every world in which the play can be made and the player has the same rack, and the table shares it.

Killers come first. The other plays are tried by what they score, what the new rack can do next, and
what they leave for the player. If that is an out which is good enough, the play needs no search.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, Ints, Masks, i32, i64, u64, zero_fields
    from kibitz.fair.kernels.stream import scrambled
    from kibitz.scrabble.kernels.arrays import SlotInts, SlotMasks
    from kibitz.scrabble.kernels.endgame.play_list import EVERY_PLAY, PlayList, score_in
    from kibitz.scrabble.kernels.endgame.threats import Threats
    from kibitz.scrabble.kernels.movegen.ranking import Ranking
    from kibitz.scrabble.kernels.preendgame.endings import (
        MISSED,
        REACHED,
        SCREEN_WORK,
        UNSETTLED,
        Endings,
    )
    from kibitz.scrabble.kernels.preendgame.killers import Killers
    from kibitz.scrabble.kernels.preendgame.packed_rack import (
        packed_blanks,
        packed_leave,
        packed_size,
        with_packed,
    )

REPLY_KILLERS = declare(ConstI32, 4)  # that are tried
REPLY_SHARES = declare(ConstI32, 6)  # of the budget; each of the first replies may take one
LISTS_IN_A_BUDGET = declare(ConstI32, 2)
HARD_KEPT = declare(ConstI32, 3)
PROSPECT_SLOTS = declare(ConstI32, 1024)  # twice the subsets of nine unseen tiles
POINTS_LEFT = declare(ConstI32, 4)  # a guess at the player's rack, when the opponent goes out


@final
@cclass
class Replies:
    endings: Endings
    killers: Killers
    threats: Threats
    order: Ranking
    prospect_racks: SlotMasks  # these two are a cache, which outlives small changes to the board
    prospects: SlotInts

    rack: u64  # the question: the opponent's tiles,
    bag: u64
    players: u64  # the player's,
    goal: i32

    list_work: i64  # for the last lists. A budget is no less, or most of it would go on listing
    hard: i32
    hard_plays: Masks  # the first replies that were too hard
    hard_scores: Ints

    def __init__(self, endings: Endings) -> None:
        zero_fields(self)
        self.endings, self.order = endings, Ranking()
        self.killers, self.threats = Killers(endings.board), Threats(endings.board)

    @cfunc
    @nogil
    def verdict(self, rack: u64, bag: u64, players: u64, goal: i32, budget: i64) -> i32:
        key, began = self.endings.key(rack, players, bag), self.endings.work()
        self.hard = 0
        verdict = self.endings.recall(key, goal)
        if verdict != UNSETTLED:
            return verdict
        self.rack, self.bag, self.players, self.goal = rack, bag, players, goal
        budget = max(budget, LISTS_IN_A_BUDGET * self.list_work)
        self.killers.choose(rack, REPLY_KILLERS)
        share: i64 = budget // REPLY_SHARES
        if self.has_killer(share, False) or self.has_bingo(share) or self.has_killer(share, True):
            verdict = REACHED
        else:
            verdict = self.try_all(budget)
        return self.endings.remember(key, goal, verdict, began)

    @cfunc
    @nogil
    def has_killer(self, budget: i64, keeping_a_blank: bint) -> bint:
        """Those that keep a blank lead to slow endgames."""
        for number in range(self.killers.chosen):
            play, score = self.killers.chosen_plays[number], self.killers.chosen_scores[number]
            keeps: bint = packed_blanks(packed_leave(self.rack, play)) != 0
            is_tried: bint = keeps == keeping_a_blank and self.refilled(play) != 0
            if is_tried and self.after(play, score, budget) == REACHED:
                return True
        return False

    @cfunc
    @nogil
    def has_bingo(self, budget: i64) -> bint:
        """Only a rack with a blank is worth the look."""
        if not packed_blanks(self.rack):
            return False
        self.endings.charge(SCREEN_WORK)
        self.endings.screen.lay_out()
        if not self.endings.screen.may_go_out(self.rack):
            return False
        play, score = self.endings.screen.plays[0], self.endings.screen.scores[0]
        return self.refilled(play) != 0 and self.after(play, score, budget) == REACHED

    @cfunc
    @nogil
    def try_all(self, budget: i64) -> i32:
        """Each play that proves hard leaves a smaller share of the budget to the next."""
        began = self.endings.work()
        self.endings.list_plays(self.endings.player, self.players)
        self.endings.list_plays(self.endings.opponent, self.rack)
        self.list_work = self.endings.work() - began
        self.put_in_order(self.endings.opponent.plays)
        last: i64 = self.endings.work() + budget
        hard: i32 = 0
        for rank in range(self.order.count):
            if self.endings.stopped or self.endings.work() > last:
                return UNSETTLED
            share: i64 = budget // (REPLY_SHARES + 2 * hard)
            verdict = self.after(self.order.play(rank), self.order.score(rank), share)
            if verdict == REACHED:
                return REACHED
            hard += verdict == UNSETTLED
        return UNSETTLED if hard else MISSED

    @cfunc
    @nogil
    def put_in_order(self, plays: PlayList) -> void:
        self.threats.gather(self.endings.player.plays)
        self.endings.screen.lay_out()
        self.order.start(EVERY_PLAY, True)
        for at in range(plays.start, plays.end, 2):
            play, facts = plays.play_at(at), plays.facts_at(at)
            rack = self.refilled(play)
            if not rack:
                continue
            threat = self.threats.first_left(facts)
            guess: i32 = score_in(facts) - self.threats.reply(threat)
            if self.threats.going_out and threat < self.threats.count:
                guess -= 2 * self.endings.screen.points(rack)
                if guess < self.goal:
                    continue
            else:
                guess += self.prospect(rack)
            self.order.offer(play, score_in(facts), guess)
        self.order.finish()
        self.endings.full |= self.order.out_of_memory
        self.endings.check_room()

    @cfunc
    @inline
    @nogil
    def refilled(self, play: u64) -> u64:
        """The rack after a play, or 0 if the play does not empty the bag."""
        leave = packed_leave(self.rack, play)
        if packed_size(leave) + packed_size(self.bag) > packed_size(self.rack):
            return 0
        return with_packed(leave, self.bag)

    @cfunc
    @inline
    @nogil
    def prospect(self, rack: u64) -> i32:
        slot: i32 = scrambled(rack) & (PROSPECT_SLOTS - 1)
        if self.prospect_racks[slot] != rack:
            self.endings.charge(SCREEN_WORK // 2)
            equity = self.endings.screen.best_equity(rack, POINTS_LEFT)
            self.prospect_racks[slot], self.prospects[slot] = rack, equity
        return self.prospects[slot]

    @cfunc
    @nogil
    def after(self, play: u64, score: i32, budget: i64) -> i32:
        rack = self.refilled(play)
        self.endings.charge(1)
        self.endings.undo_log.prepare(play)
        self.endings.undo_log.make(play)
        verdict = -self.endings.verdict(
            self.endings.player,
            self.endings.opponent,
            self.players,
            rack,
            score + 1 - self.goal,
            budget,
            True,
        )
        self.endings.undo_log.undo(play)
        if verdict == REACHED:
            self.killers.note(play, score, self.rack)
        elif verdict == UNSETTLED and self.hard < HARD_KEPT:
            self.hard_plays[self.hard], self.hard_scores[self.hard] = play, score
            self.hard += not self.hard or play != self.hard_plays[self.hard - 1]
        return verdict
