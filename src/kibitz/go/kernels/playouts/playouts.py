"""Play a game out, and count it."""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, I64Buffer, f64, i32, i64, u64, zero_fields
    from kibitz.fair.kernels.stream import Stream
    from kibitz.go.kernels.arrays import MoveInts, PointInts
    from kibitz.go.kernels.board.eyes import STANDARD_EYES
    from kibitz.go.kernels.board.fast_board import PASS, FastBoard
    from kibitz.go.kernels.board.patterns import BLACK, EMPTY, NIBBLE, WHITE, WHITE_SIDES_AT
    from kibitz.go.kernels.playouts.learned_policy import LearnedPolicy
    from kibitz.go.kernels.playouts.rule_policy import LIGHT, RulePolicy, uniform_move

MOST_MOVES = declare(ConstI32, 2047)  # as many as `MoveInts` has room for


@cfunc
@inline
@nogil
def owner_sign(colours: i32) -> i32:
    """1 for `BLACK` alone, -1 for `WHITE` alone, and 0 for both or neither."""
    return (colours & BLACK) - (colours >> 1)


@final
@cclass
class Playouts:
    board: FastBoard
    stream: Stream
    rules: RulePolicy
    learned: LearnedPolicy
    is_learned: bint
    moves: MoveInts
    length: i32
    first_capture: i32  # the moves before the first capture
    reach: PointInts  # by empty point: `BLACK`, `WHITE`, both or neither
    at_start: PointInts  # each stone's sign

    def __init__(self, size: i32, rules: RulePolicy, learned: LearnedPolicy | None) -> None:
        """The rules' policy is used only where there is no learned one."""
        zero_fields(self)
        self.board, self.rules, self.stream = FastBoard(size), rules, rules.stream
        if learned is not None:
            self.learned, self.is_learned = learned, True

    def many(self, start: FastBoard, komi: f64, first: u64, count: i64) -> tuple[int, int, int]:
        """Playout n is on stream n. Returns their moves, Black's wins and the draws."""
        moves: i64 = 0
        wins: i64 = 0
        draws: i64 = 0
        with nogil:
            for number in range(count):
                self.stream.start(first + number)
                self.begin(start)
                self.finish(0, MOST_MOVES)
                score = self.score()
                moves, wins, draws = (
                    moves + self.length,
                    wins + (score > komi),
                    draws + (score == komi),
                )
        return moves, wins, draws

    def latest(self) -> tuple[list[int], int]:
        """The moves of the last game, and its score."""
        return [self.moves[at] for at in range(self.length)], self.score()

    @cfunc
    @inline
    @nogil
    def begin(self, start: FastBoard) -> void:
        self.board.copy(start)
        self.length, self.first_capture = 0, 0

    @cfunc
    @inline
    @nogil
    def play(self, point: i32) -> void:
        self.board.play(point)
        self.first_capture += (self.first_capture == self.length) & (self.board.captured == 0)
        self.moves[self.length] = point
        self.length += 1

    @cfunc
    @nogil
    def finish(self, par: i32, mercy: i32) -> void:
        """To two passes of its own. A game that cycles is cut short.

        So is a learned one, when either side gains `mercy` stones beyond its lead and `par`.
        """
        limit = min(self.length + 3 * self.board.size * self.board.size + 20, MOST_MOVES)
        self.board.passes = 0
        if self.is_learned:
            self.learned.ataris.begin(self.board)
            low, high = min(par, self.board.balance), max(par, self.board.balance)
            while self.board.passes < 2 and self.length < limit:
                self.play(self.learned.choose(self.board))
                if not low - mercy < self.board.balance < high + mercy:
                    break
        elif self.rules.policy == LIGHT and self.rules.eyes == STANDARD_EYES:
            while self.board.passes < 2 and self.length < limit:
                self.play(uniform_move(self.board, self.stream, STANDARD_EYES, 0))
        else:
            self.rules.ataris.begin(self.board)
            while self.board.passes < 2 and self.length < limit:
                self.play(self.rules.choose(self.board))

    @cfunc
    @nogil
    def score(self) -> i32:
        """Black's area less White's, as it stands. `reach` gets whom each empty point sees."""
        wide: i32 = 0
        for at in range(self.board.empty_count):
            point = self.board.empties[at]
            pattern = self.board.patterns[point]
            black, white = pattern & NIBBLE, pattern >> WHITE_SIDES_AT & NIBBLE
            self.reach[point] = (black & ~white != 0) * BLACK | (white & ~black != 0) * WHITE
            wide |= self.board.open_sides(point)
        while wide:
            wide = 0
            for at in range(self.board.empty_count):
                point = self.board.empties[at]
                for side in range(4):
                    near = self.board.neighbour(point, side)
                    if self.board.colour[near] == EMPTY:
                        wide |= self.reach[near] & ~self.reach[point]
                        self.reach[point] |= self.reach[near]
        total = self.board.balance
        for at in range(self.board.empty_count):
            seen = self.reach[self.board.empties[at]]
            total += owner_sign(seen)
        return total

    @cfunc
    @inline
    @nogil
    def owner(self, point: i32) -> i32:
        """After `score`: 1 for Black, -1 for White, and 0 for neither or the border."""
        colour = self.board.colour[point]
        return owner_sign(colour | self.reach[point] & -(colour == EMPTY))

    @cfunc
    @nogil
    def mark_start(self) -> void:
        for point in range(self.board.end):
            self.at_start[point] = owner_sign(self.board.colour[point])

    @cfunc
    @nogil
    def new_walls(self) -> i32:
        """After `score`: the stones since `mark_start` that face the enemy, Black's less White's.

        Only these would be played for territory. The rest fill it, or take dead stones off.
        """
        total: i32 = 0
        for at in range(self.board.size * self.board.size):
            point = self.board.point_at(at)
            sign = self.owner(point)
            faces: i32 = 0
            for side in range(4):
                faces |= self.owner(self.board.neighbour(point, side)) == -sign
            total += sign * faces * (self.at_start[point] != sign)
        return total

    @cfunc
    @inline
    @nogil
    def add_owners(self, owners: I64Buffer) -> void:
        """After `score`: 1 for each point that is Black's, and -1 for White's. `PASS` counts."""
        owners[PASS] += 1
        for point in range(self.board.end):
            owners[point] += self.owner(point)
