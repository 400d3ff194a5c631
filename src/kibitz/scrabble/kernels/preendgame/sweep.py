"""Take one move through the worlds, until it is valued or has lost too many to be of use.

The worlds in which it is likeliest to lose come first. Once those that were too hard would be
enough to rule it out, the rest get less effort: they are probably won, which is no help.
"""

from typing import Any

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, U8View, i32, i64, zero_fields
    from kibitz.scrabble.kernels.endgame.finishing.finisher import Finisher
    from kibitz.scrabble.kernels.endgame.negamax import Endgame
    from kibitz.scrabble.kernels.endgame.play_list import EVERY_PLAY
    from kibitz.scrabble.kernels.endgame.transpositions import Transpositions
    from kibitz.scrabble.kernels.movegen.ranking import Ranking
    from kibitz.scrabble.kernels.preendgame.endings import MISSED, REACHED, Endings
    from kibitz.scrabble.kernels.preendgame.outcomes import EVEN_MARGIN, SURE_RISK, WON, Outcomes
    from kibitz.scrabble.kernels.preendgame.packed_rack import packed_size
    from kibitz.scrabble.kernels.preendgame.playouts import Playouts
    from kibitz.scrabble.kernels.preendgame.replies import Replies

# What a world that is too hard is taken to be.
AS_GUESSED = declare(ConstI32, 0)
AS_WON = declare(ConstI32, 1)
AS_LOST = declare(ConstI32, 2)

GUESS_WORK = declare(ConstI32, 100)  # the charge for a playout
LESSER_EFFORT = declare(ConstI32, 16)  # what the budget is divided by


@final
@cclass
class Sweep:
    endings: Endings
    replies: Replies
    playouts: Playouts
    order: Ranking

    def __init__(self, endgame: Endgame, finisher: Finisher, table: Transpositions) -> None:
        zero_fields(self)
        self.endings, self.order = Endings(endgame), Ranking()
        self.replies, self.playouts = Replies(self.endings), Playouts(endgame, finisher)
        self.endings.entry.table = table

    def set_up(self, board: U8View) -> None:
        self.endings.undo_log.load(board)

    def work(self) -> int:
        """So far, in positions searched or their like."""
        return self.endings.work()

    def guess(self, move: Outcomes, poll: Any) -> None:
        """In every world. `poll` is called often, and must not raise; if it returns true, the work
        ends."""
        self.begin(move, poll, False)
        with nogil:
            for world in range(move.worlds.count):
                if not self.endings.stopped:
                    self.guess_in(move, world)
        self.end(move)

    def prove(
        self, move: Outcomes, need: i64, budget: i64, hard: i32, only: i32, poll: Any, sharing: bint
    ) -> None:
        """Narrow a move's bounds while they allow a total of `need`, with a budget for each world.

        `hard` is one of `AS_GUESSED`, `AS_WON` and `AS_LOST`, and `only` is a world, or -1 for all.
        """
        self.begin(move, poll, sharing)
        with nogil:
            self.sweep(move, need, budget, hard, only)
        self.end(move)

    def begin(self, move: Outcomes, poll: Any, sharing: bint) -> None:
        self.endings.poll = self.endings.endgame.poll = poll
        self.endings.stopped, self.endings.endgame.sharing = False, sharing
        if move.play:
            self.endings.undo_log.prepare(move.play)
            self.endings.undo_log.make(move.play)

    def end(self, move: Outcomes) -> None:
        self.endings.poll = self.endings.endgame.poll = None
        if move.play:
            self.endings.undo_log.undo(move.play)
        if self.endings.full or self.order.out_of_memory:
            raise MemoryError

    @cfunc
    @nogil
    def sweep(self, move: Outcomes, need: i64, budget: i64, hard: i32, only: i32) -> void:
        high: i64 = 0
        self.order.start(EVERY_PLAY, True)
        for each in range(move.worlds.count):
            high += move.worlds.weights[each] * move.highs[each]
            if move.lows[each] < move.highs[each] and (only < 0 or each == only):
                self.order.offer(each, 0, move.risk(each))
        self.order.finish()
        hoped: i64 = high
        for rank in range(self.order.count):
            if self.endings.stopped or high < need or (hard == AS_LOST and hoped < need):
                return
            world: i32 = self.order.play(rank)
            before: i32 = move.highs[world]
            self.settle(move, world, budget if hoped >= need else budget // LESSER_EFFORT)
            result: i32 = move.lows[world]
            if hard == AS_GUESSED:
                if result < move.highs[world] and hoped >= need and not move.margins[world]:
                    self.guess_in(move, world)
                    if move.drawn < move.worlds.bag_size() + packed_size(move.returned):
                        self.guess_hard_replies(move, world)
                result = move.likely(world)
                move.worlds.learn(world, result)
            high -= move.worlds.weights[world] * (before - move.highs[world])
            hoped -= move.worlds.weights[world] * (before - result)

    @cfunc
    @nogil
    def settle(self, move: Outcomes, world: i32, budget: i64) -> void:
        """Ask whether the move at least ties, and whether it wins: first what may settle both."""
        while move.lows[world] < move.highs[world]:
            gloomy: bint = move.risk(world) > SURE_RISK // 2
            result: i32 = move.lows[world] + 1 if gloomy else move.highs[world]
            verdict = self.opponents_verdict(move, world, move.lead + WON - result, budget)
            if verdict == REACHED:
                move.highs[world] = min(move.highs[world], result - 1)
            elif verdict == MISSED:
                move.lows[world] = max(move.lows[world], result)
            else:
                return

    @cfunc
    @inline
    @nogil
    def opponents_verdict(self, move: Outcomes, world: i32, goal: i32, budget: i64) -> i32:
        rack = move.worlds.with_bag(move.leave, world, 0, move.drawn)
        bag = move.worlds.with_bag(move.returned, world, move.drawn, move.worlds.bag_size())
        other = move.worlds.rack(world)
        self.endings.charge(1)
        if bag:
            return self.replies.verdict(other, bag, rack, goal, budget)
        return self.endings.verdict(
            self.endings.opponent, self.endings.player, other, rack, goal, budget, True
        )

    @cfunc
    @inline
    @nogil
    def guess_in(self, move: Outcomes, world: i32) -> void:
        move.set_guess(world, self.playouts.margin(move, world))
        self.endings.charge(GUESS_WORK)

    @cfunc
    @inline
    @nogil
    def guess_hard_replies(self, move: Outcomes, world: i32) -> void:
        """An opponent who sees everything may well do better than by static play."""
        for number in range(self.replies.hard):
            if move.likely(world):
                play, score = self.replies.hard_plays[number], self.replies.hard_scores[number]
                other = self.replies.refilled(play)
                margin = self.playouts.after(play, self.replies.players, other, move.lead - score)
                move.set_guess(world, min(margin, move.margins[world] - EVEN_MARGIN))
                self.endings.charge(GUESS_WORK)
