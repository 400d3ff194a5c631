"""What one, two or three tiles can score in a line, for each cast.

Two free squares are *linked* if only tiles lie between them in a line. Tiles on linked squares are
counted in whichever order and turns score most. A longer word is checked against the word list
only on request, and one with three new tiles never is, so these are upper bounds.

A square is given as it lies in the line that is meant, and a role as a place in `Casts`.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, U64Buffer, i32, u32, u64, wrap32, zero_fields
    from kibitz.core.kernels.vector import (
        Vector,
        above,
        bits_above,
        choose,
        larger,
        load,
        nonzero,
        spread,
    )
    from kibitz.scrabble.kernels.board.board import NO_CROSS_WORD, Board
    from kibitz.scrabble.kernels.board.config import GameConfig
    from kibitz.scrabble.kernels.board.play import STRIDE, transposed
    from kibitz.scrabble.kernels.board.spaces import mask_if
    from kibitz.scrabble.kernels.endgame.play_list import PlayList
    from kibitz.scrabble.kernels.endgame.solo.casts import Casts
    from kibitz.scrabble.kernels.endgame.solo.footprints import Footprints
    from kibitz.scrabble.kernels.endgame.solo.pair_words import PairWords
    from kibitz.words.kernels.index import folded

UNPLAYABLE = declare(ConstI32, -(1 << 26))  # as a score; a few of them can be added
NO_LINK = declare(ConstI32, -1)


@cfunc
@inline
@nogil
def in_other_line(square: u32) -> i32:
    return transposed(square // STRIDE, square % STRIDE)


@final
@cclass
class LineScores:
    board: Board
    config: GameConfig
    casts: Casts
    pair_words: PairWords
    footprints: Footprints
    letters: u64  # that the leave's tiles can be

    def __init__(self, footprints: Footprints, memory: U64Buffer) -> None:
        zero_fields(self)
        board = footprints.undo_log.board
        self.board, self.config, self.footprints = board, board.config, footprints
        self.casts, self.pair_words = Casts(), PairWords(board, memory)

    @cfunc
    @inline
    @nogil
    def joining(self, square: i32) -> u64:
        """The leave's letters that may stand beside the runs here, in some word."""
        return self.board.after_run[square] & self.board.before_run[square] & self.letters

    @cfunc
    @inline
    @nogil
    def link(self, square: u32, forward: i32) -> i32:
        """The next free square in the line, if a tile may stand there. It joins the footprint."""
        line: i32 = square // STRIDE
        place: i32 = square % STRIDE
        if forward:
            place = self.board.run_end(line, place + 1)
        else:
            place = self.board.run_start(line, place) - 1
        link: i32 = line * STRIDE + place
        if not 0 <= place < self.config.length[line]:
            return NO_LINK
        self.footprints.add(link)
        return link if self.joining(link) & self.config.usable[link] else NO_LINK

    @cfunc
    @inline
    @nogil
    def across(self, square: i32, role: i32) -> Vector:
        """What a tile scores in the line that crosses here, as the one new tile in its word."""
        points = self.board.cross_points[square]
        premium: i32 = self.config.word_premium[square] & mask_if(points != NO_CROSS_WORD)
        word: Vector = load(self.casts.points, role) * self.config.letter_premium[square] + points
        return self.if_among(self.board.cross_letters[square], role, word * premium)

    @cfunc
    @inline
    @nogil
    def one(self, square: i32, role: i32) -> Vector:
        return self.across(in_other_line(square), role)

    @cfunc
    @inline
    @nogil
    def two(self, a: i32, a_role: i32, b: i32, b_role: i32) -> Vector:
        runs: i32 = self.runs_beside(a) + self.runs_beside(b)
        for between in range(min(a, b) + 1, max(a, b)):
            runs -= self.board.face[between]
        word: Vector = load(self.casts.points, a_role) + load(self.casts.points, b_role) + runs
        a_extra, b_extra = self.extra(a, a_role), self.extra(b, b_role)
        a_premium, b_premium = self.config.word_premium[a], self.config.word_premium[b]
        best: Vector = (word + a_extra + b_extra) * (a_premium * b_premium)
        best = larger(best, self.one(a, a_role) + (word + b_extra) * b_premium)
        best = larger(best, self.one(b, b_role) + (word + a_extra) * a_premium)
        return self.if_among(self.joining(a), a_role, self.if_among(self.joining(b), b_role, best))

    @cfunc
    @nogil
    def three(
        self,
        mine: PlayList,
        a: i32,
        a_role: i32,
        b: i32,
        b_role: i32,
        c: i32,
        c_role: i32,
        low: i32,
    ) -> Vector:
        """With their cross words. `b` lies between the others. Up to `low`, it is only rough."""
        crosses: Vector = self.if_among(self.joining(a), a_role, self.across(a, a_role))
        crosses += self.if_among(self.joining(b), b_role, self.across(b, b_role))
        crosses += self.if_among(self.joining(c), c_role, self.across(c, c_role))
        word: Vector = load(self.casts.points, a_role) + load(self.casts.points, b_role)
        word += load(self.casts.points, c_role) + (self.runs_beside(a) + self.runs_beside(c))
        a_extra, b_extra = self.extra(a, a_role), self.extra(b, b_role)
        c_extra = self.extra(c, c_role)
        a_premium, b_premium = self.config.word_premium[a], self.config.word_premium[b]
        c_premium = self.config.word_premium[c]
        best: Vector = (word + a_extra + b_extra + c_extra) * (a_premium * b_premium * c_premium)
        rough: Vector = crosses + best + word + word  # each further turn adds the word at most
        if not bits_above(rough, spread(low)):
            return rough

        a_first, c_first = self.one(a, a_role), self.one(c, c_role)
        best = larger(best, a_first + (word + b_extra + c_extra) * (b_premium * c_premium))
        best = larger(best, c_first + (word + a_extra + b_extra) * (a_premium * b_premium))
        both_ends: Vector = (word + a_extra + c_extra) * (a_premium * c_premium)
        best = larger(best, self.one(b, b_role) + both_ends)
        best = larger(best, a_first + c_first + (word + b_extra) * b_premium)
        c_last: Vector = crosses + self.two(a, a_role, b, b_role) + (word + c_extra) * c_premium
        a_last: Vector = crosses + self.two(b, b_role, c, c_role) + (word + a_extra) * a_premium
        c_last = self.if_word(mine, a, a_role, b, b_role, c_last, low)
        a_last = self.if_word(mine, b, b_role, c, c_role, a_last, low)
        return larger(crosses + best, larger(c_last, a_last))

    @cfunc
    @inline
    @nogil
    def if_word(
        self, mine: PlayList, a: i32, a_role: i32, b: i32, b_role: i32, scores: Vector, low: i32
    ) -> Vector:
        """Drop the casts whose two tiles make no word, unless none scores over `low`."""
        if not bits_above(scores, spread(low)):
            return scores
        if b < a:
            a, b, a_role, b_role = b, a, b_role, a_role
        pairs, row = self.pair_words.on(mine, a, b), load(self.casts.row, a_role)
        rows = choose(above(row, spread(31)), spread(pairs >> 32), spread(wrap32(pairs)))
        is_word = nonzero(rows >> (row & 31) & load(self.casts.tile, b_role))
        return choose(is_word, scores, spread(UNPLAYABLE))

    @cfunc
    @inline
    @nogil
    def if_among(self, letters: u64, role: i32, scores: Vector) -> Vector:
        fits = nonzero(load(self.casts.letters, role) & spread(folded(letters)))
        return choose(fits, scores, spread(UNPLAYABLE))

    @cfunc
    @inline
    @nogil
    def extra(self, square: i32, role: i32) -> Vector:
        """What a letter premium adds."""
        return load(self.casts.points, role) * (self.config.letter_premium[square] - 1)

    @cfunc
    @inline
    @nogil
    def runs_beside(self, square: i32) -> i32:
        """Their points."""
        return max(0, self.board.cross_points[in_other_line(square)])
