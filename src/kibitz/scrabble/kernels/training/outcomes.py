"""Self-play that writes down each turn's state and how the game ended, for the win model."""

from cython import bint, cclass, cfunc, compiled, declare, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, I32Buffer, Ints, i32, i64, u64
    from kibitz.scrabble.kernels.board.play import NEVER, RACK_SIZE
    from kibitz.scrabble.kernels.rollouts.self_play import SelfPlay

# A turn's row, from the mover's side.
OUTCOME_LEAD = declare(ConstI32, 0)
OUTCOME_UNSEEN = declare(ConstI32, 1)  # how many tiles it cannot see
OUTCOME_MY_LEAVE = declare(ConstI32, 2)  # the value of its last leave, in thousandths of a point
OUTCOME_THEIR_LEAVE = declare(ConstI32, 3)
OUTCOME_FINAL_LEAD = declare(ConstI32, 4)  # until the game ends, this holds the mover's seat
OUTCOME_ROW = declare(ConstI32, 5)


@final
@cclass
class OutcomeSampler(SelfPlay):
    rows: I32Buffer
    written: i64
    kept_value: Ints  # by seat, of its last leave; `NEVER` if there was no bag to draw from

    def sample(self, start: u64, stop: u64, rows: I32Buffer) -> int:
        """Write a row for each turn until the bag has been empty for one, while there is room, and
        count them."""
        self.rows, self.written = rows, 0
        with nogil:
            for game in range(start, stop):
                first = self.written
                self.kept_value[0] = self.kept_value[1] = 0
                self.play_game(game)
                for row in range((self.written - first) // OUTCOME_ROW):
                    at: i64 = first + row * OUTCOME_ROW + OUTCOME_FINAL_LEAD
                    seat = self.rows[at]
                    self.rows[at] = self.scores[seat] - self.scores[1 - seat]
        return self.written // OUTCOME_ROW

    @cfunc
    @nogil
    def choose(self, seat: i32, other_rack: i32) -> void:
        at = self.written
        drawn: bint = min(self.kept_value[0], self.kept_value[1]) != NEVER
        if drawn and self.held[seat] == RACK_SIZE and at + OUTCOME_ROW <= len(self.rows):
            self.rows[at + OUTCOME_LEAD] = self.scores[seat] - self.scores[1 - seat]
            self.rows[at + OUTCOME_UNSEEN] = self.bag.size + self.held[1 - seat]
            self.rows[at + OUTCOME_MY_LEAVE] = self.kept_value[seat]
            self.rows[at + OUTCOME_THEIR_LEAVE] = self.kept_value[1 - seat]
            self.rows[at + OUTCOME_FINAL_LEAD] = seat
            self.written += OUTCOME_ROW
        SelfPlay.choose(self, seat, other_rack)
        kept = self.search.rack.kept_after(self.search.ranking.play(0))
        self.kept_value[seat] = self.search.rack.kept[kept] if self.bag.size else NEVER
