"""Which two of a rack's tiles make a word on two linked squares. The answers are remembered."""

from cython import cclass, cfunc, compiled, declare, final, nogil

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        U64Buffer,
        bit,
        i32,
        i64,
        lowest,
        u32,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.board.play import STRIDE
    from kibitz.scrabble.kernels.board.runs import digested
    from kibitz.scrabble.kernels.endgame.play_list import PlayList

PAIR_ROW = declare(ConstI32, 8)  # bits of an answer for each first tile: one for each second
PAIR_MEMORY = declare(ConstI32, 1 << 17)  # words; a record is a hash, and then an answer


@final
@cclass
class PairWords:
    board: Board
    memory: U64Buffer

    def __init__(self, board: Board, memory: U64Buffer) -> None:
        """`memory` is zeroed, and has `PAIR_MEMORY` words."""
        zero_fields(self)
        self.board, self.memory = board, memory

    @cfunc
    @nogil
    def on(self, mine: PlayList, earlier: u32, later: u32) -> u64:
        """For two squares of a line. Tiles are numbered as on the side's first rack."""
        line: i32 = earlier // STRIDE
        first: i32 = earlier % STRIDE
        second: i32 = later % STRIDE
        start, end = self.board.run_start(line, first), self.board.run_end(line, second + 1)
        digest: u64 = mine.hashes[(1 << mine.search.rack.size) - 1]
        for square in range(line * STRIDE + start, line * STRIDE + end):
            digest = digested(digest, self.board.letter[square] + 1)
        record: i64 = digest >> 40 & (PAIR_MEMORY - 2)
        if self.memory[record] != digest:
            self.memory[record] = digest
            self.board.copy_letters(line, start, end, 0)
            self.memory[record + 1] = self.found(
                mine, line * STRIDE + start, first - start, second - start, end - start
            )
        return self.memory[record + 1]

    @cfunc
    @nogil
    def found(self, mine: PlayList, square: i32, first: i32, second: i32, length: i32) -> u64:
        """The word starts at `square`, and `runs` holds its other letters."""
        size = mine.search.rack.size
        fitting: u64 = self.board.after_run[square + first] & self.board.before_run[square + first]
        seconds: u64 = self.board.after_run[square + second] & mine.letters[(1 << size) - 1]
        seconds &= self.board.before_run[square + second]
        pairs: u64 = 0
        for i in range(size):
            firsts: u64 = fitting & mine.letters[1 << i]
            letters: u64 = 0
            while firsts and seconds:
                self.board.runs.word[first] = lowest(firsts)
                firsts &= firsts - 1
                letters |= self.board.runs.gap_letters(length, second, seconds & ~letters)
            for j in range(size):
                if letters & mine.letters[1 << j]:
                    pairs |= bit(PAIR_ROW * i + j)
        return pairs
