"""Self-play that writes down each turn's state and how the game ended, for the win model."""

from cython import bint, cclass, cfunc, compiled, declare, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, I32Buffer, Ints, i32, i64, u64
    from kibitz.scrabble.kernels.board.play import NEVER, RACK_SIZE
    from kibitz.scrabble.kernels.rollouts.self_play import SelfPlay

OUTCOME_ROW = declare(ConstI32, 5)


@final
@cclass
class OutcomeSampler(SelfPlay):
    rows: I32Buffer
    written: i64
    kept_value: Ints  # by seat, of its last leave; `NEVER` if there was no bag to draw from

    def sample(self, start: u64, stop: u64, rows: I32Buffer) -> int:
        """Write a row for each turn until the bag has been empty for one, while there is room, and
        count them. A row is the mover's: its lead, the tiles that it cannot see, its last leave's
        value, the opponent's, and its lead at the end."""
        self.rows, self.written = rows, 0
        with nogil:
            for game in range(start, stop):
                first = self.written
                self.kept_value[0] = self.kept_value[1] = 0
                self.play_game(game)
                for row in range((self.written - first) // OUTCOME_ROW):
                    at: i64 = first + (row + 1) * OUTCOME_ROW - 1
                    seat = self.rows[at]
                    self.rows[at] = self.scores[seat] - self.scores[1 - seat]
        return self.written // OUTCOME_ROW

    @cfunc
    @nogil
    def choose(self, seat: i32, other_rack: i32) -> void:
        at = self.written
        drawn: bint = min(self.kept_value[0], self.kept_value[1]) != NEVER
        if drawn and self.held[seat] == RACK_SIZE and at + OUTCOME_ROW <= len(self.rows):
            self.rows[at] = self.scores[seat] - self.scores[1 - seat]
            self.rows[at + 1] = self.bag.size + self.held[1 - seat]
            self.rows[at + 2], self.rows[at + 3] = self.kept_value[seat], self.kept_value[1 - seat]
            self.rows[at + 4] = seat
            self.written += OUTCOME_ROW
        SelfPlay.choose(self, seat, other_rack)
        kept = self.search.rack.kept_after(self.search.ranking.play(0))
        self.kept_value[seat] = self.search.rack.kept[kept] if self.bag.size else NEVER
