"""Self-play for the arena: a seat may play for score, and each move is written down and timed."""

from cython import bint, cclass, cfunc, compiled, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import Masks, i32, i64, nanoseconds, u64
    from kibitz.scrabble.kernels.notation import LONGEST_ENTRY, Notation
    from kibitz.scrabble.kernels.self_play import SelfPlay


@final
@cclass
class RecordedPlay(SelfPlay):
    notation: Notation
    first_by_equity: bint
    second_by_equity: bint
    spent: Masks  # by seat

    def record(
        self, start: u64, stop: u64, by_equity: tuple[bool, bool]
    ) -> tuple[list[tuple[int, int, int, int]], bytearray]:
        """Each game's scores and nanoseconds by seat; and the marked moves, with a tab after each
        game and a new line after each move."""
        self.notation = Notation(self.search)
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
        if seat == 0:
            self.search.find_first(
                self.first_leaves, self.bag.size, other_rack, self.first_by_equity
            )
        else:
            self.search.find_first(
                self.second_leaves, self.bag.size, other_rack, self.second_by_equity
            )
        if self.notation.make_room(LONGEST_ENTRY):
            self.notation.put_move(self.search.ranking.play(0))
            self.notation.put(ord("\n"))
