"""Read whether a chain that is short of liberties can be chased to its capture."""

from cython import bint, cclass, cfunc, compiled, declare, final, nogil

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, i32, zero_fields
    from kibitz.go.kernels.board.fast_board import PASS, FastBoard
    from kibitz.go.kernels.board.patterns import BORDER

LONGEST_LADDER = declare(ConstI32, 60)  # in the prey's moves; it escapes from a longer one


@cfunc
@nogil
def counter_capture(board: FastBoard, head: i32) -> i32:
    """A point where the chain's owner, who is to move, takes stones that touch it; or `PASS`."""
    stone = head
    for _ in range(board.stone_count[head]):
        for side in range(4):
            enemy = board.chain_of(board.mover ^ BORDER, board.neighbour(stone, side))
            if board.liberties[enemy] == 1 and board.liberty(enemy, board.ko):
                return board.liberty(enemy, PASS)
        stone = board.next_stone[stone]
    return PASS


@final
@cclass
class Ladders:
    """A prey that can capture is taken to escape. Both ways are tried at the first `forks`."""

    board: FastBoard
    forks: i32
    met: i32  # forks, in the last line that was read

    def __init__(self, size: i32, forks: i32) -> None:
        zero_fields(self)
        self.board, self.forks = FastBoard(size), forks

    @cfunc
    @nogil
    def is_caught(self, board: FastBoard, prey: i32) -> bint:
        """Whether a stone in atari is lost, though its owner moves first."""
        return self.read(board, prey, PASS)

    @cfunc
    @nogil
    def catches(self, board: FastBoard, prey: i32, atari: i32) -> bint:
        """Whether the enemy of a stone with two liberties takes it by starting on this one."""
        way_out = board.liberty(board.chain[prey], atari)
        if board.liberties_after(board.colour[prey], way_out) > 3:
            return False
        return self.read(board, prey, atari)

    @cfunc
    @nogil
    def read(self, board: FastBoard, prey: i32, atari: i32) -> bint:
        """A line has a bit for each fork, and is played from the start."""
        line: i32 = 0
        lines: i32 = 1
        while line < lines:
            self.board.copy(board)
            if atari != PASS and not self.chases(prey, atari):
                return False
            if self.runs_in_vain(prey, line):
                return True
            line, lines = line + 1, max(lines, 1 << min(self.met, self.forks))
        return False

    @cfunc
    @nogil
    def chases(self, prey: i32, atari: i32) -> bint:
        if self.board.mover == self.board.colour[prey]:
            self.board.play(PASS)
        if not self.board.is_legal(atari):
            return False
        self.board.play(atari)
        return self.board.liberties[self.board.chain[prey]] == 1

    @cfunc
    @nogil
    def runs_in_vain(self, prey: i32, line: i32) -> bint:
        owner, self.met = self.board.colour[prey], 0
        if self.board.mover != owner:
            self.board.play(PASS)
        for _ in range(LONGEST_LADDER):
            if counter_capture(self.board, self.board.chain[prey]):
                return False
            way_out = self.board.liberty(self.board.chain[prey], PASS)
            count = self.board.liberties_after(owner, way_out)
            if count != 2:
                return count < 2
            self.board.play(way_out)
            first = self.board.liberty(self.board.chain[prey], PASS)
            second = self.board.liberty(self.board.chain[prey], first)
            room = self.board.liberties_after(owner, first)
            other_room = self.board.liberties_after(owner, second)
            if room < other_room:  # block the roomier way first
                first, second, room = second, first, other_room
            if room <= 3:  # with the liberty that an atari would take
                first = second if line & 1 else first
                line, self.met = line >> 1, self.met + 1
            if not self.chases(prey, first):
                return False
        return False
