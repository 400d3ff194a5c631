"""Self-play for the arena: each seat ranks moves in its own way, and each is written and timed."""

from cython import bint, cclass, cfunc, compiled, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import Masks, i32, i64, nanoseconds, u64
    from kibitz.scrabble.kernels.evaluation.appraiser import Appraiser
    from kibitz.scrabble.kernels.movegen.notation import LONGEST_ENTRY, Notation
    from kibitz.scrabble.kernels.rollouts.self_play import SEAT, SelfPlay


@final
@cclass
class RecordedPlay(SelfPlay):
    notation: Notation
    first_by_equity: bint
    second_by_equity: bint
    first_appraiser: Appraiser
    second_appraiser: Appraiser
    appraising: i32  # a bit for each seat
    spent: Masks  # by seat

    def use_appraiser(self, seat: i32, appraiser: Appraiser) -> None:
        """It must share this table's search."""
        self.appraising |= 1 << seat
        if seat == 0:
            self.first_appraiser = appraiser
        else:
            self.second_appraiser = appraiser

    def record(
        self, start: u64, stop: u64, by_equity: tuple[bool, bool]
    ) -> tuple[list[tuple[int, int, int, int]], bytearray]:
        """Each game's scores and nanoseconds by seat; and the marked moves, with a tab after each
        game and a new line after each move."""
        self.notation = Notation(b"", 1, b"")  # it is shown the board with each move
        self.first_by_equity, self.second_by_equity = by_equity
        results = []
        for game in range(start, stop):
            with nogil:
                self.spent[0] = self.spent[1] = 0
                self.play_game(game)
                if self.notation.make_room(1):
                    self.notation.put(ord("\t"))
            results.append((self.scores[0], self.scores[1], self.spent[0], self.spent[1]))
        return results, self.notation.written()

    @cfunc
    @nogil
    def take_turn(self, seat: i32) -> bint:
        began: i64 = nanoseconds()
        placed: bint = SelfPlay.take_turn(self, seat)
        self.spent[seat] += max(0, nanoseconds() - began)
        return placed

    @cfunc
    @nogil
    def choose(self, seat: i32, other_rack: i32) -> void:
        if self.appraising >> seat & 1:
            if seat == 0:
                self.appraise(self.first_appraiser, seat)
            else:
                self.appraise(self.second_appraiser, seat)
        elif seat == 0:
            self.search.find_first(
                self.first_leaves, self.bag.size, other_rack, self.first_by_equity
            )
        else:
            self.search.find_first(
                self.second_leaves, self.bag.size, other_rack, self.second_by_equity
            )
        if self.notation.make_room(LONGEST_ENTRY):
            self.notation.put_move(self.search.ranking.play(0), self.board.letter, True)
            self.notation.put(ord("\n"))

    @cfunc
    @nogil
    def appraise(self, appraiser: Appraiser, seat: i32) -> void:
        appraiser.forget_unseen()
        for i in range(self.bag.size):
            appraiser.unseen[self.bag.items[i]] += 1
        for i in range(self.held[1 - seat]):
            appraiser.unseen[self.racks[(1 - seat) * SEAT + i]] += 1
        appraiser.begin(self.scores[seat] - self.scores[1 - seat])
        appraiser.choose(self.scoreless)
