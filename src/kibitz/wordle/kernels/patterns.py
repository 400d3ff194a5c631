"""The colours that every guess gets from every answer.

Words are numbered, the answers first. A pattern is a number in base 3, with the first letter
lowest: 0 is grey, 1 yellow and 2 green. An answer's row has a byte for each guess; for words of
over five letters, a second row holds the higher digits.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.lanes import (
        LANES,
        Lanes,
        both,
        either,
        every,
        lesser,
        minus,
        plus,
        read,
        same,
        unless,
        write,
    )
    from kibitz.core.kernels.machine import ConstI32, U8Buffer, i32, i64, zero_fields

GREEN_DIGIT = declare(ConstI32, 2)
BYTE_DIGITS = declare(ConstI32, 5)  # that fit in a byte
BYTE_PATTERNS = declare(ConstI32, 243)  # that they make

# What takes the place of a guess's letter once it has a colour. Less MARK_BASE, it is the digit.
GREEN_MARK = declare(ConstI32, 255)
YELLOW_MARK = declare(ConstI32, 254)
MARK_BASE = declare(ConstI32, 253)


@final
@cclass
class Patterns:
    length: i32
    answers: i32
    guesses: i32
    stride: i64  # the guesses, in whole vectors
    wide: bint
    letters: U8Buffer  # by place, then by word; 0 past the last
    rows: U8Buffer

    def __init__(
        self, length: i32, answers: i32, guesses: i32, letters: U8Buffer, rows: U8Buffer
    ) -> None:
        zero_fields(self)
        self.length, self.answers, self.guesses = length, answers, guesses
        self.stride, self.wide = len(letters) // length, length > BYTE_DIGITS
        self.letters, self.rows = letters, rows

    def fill(self, first: i32, last: i32) -> None:
        """The rows of some answers."""
        open_letters: U8Buffer = bytearray(self.length * LANES)
        with nogil:
            for answer in range(first, last):
                for block in range(self.stride // LANES):
                    self.fill_block(answer, block * LANES, open_letters)

    @cfunc
    @inline
    @nogil
    def letter(self, word: i32, place: i32) -> i32:
        return self.letters[place * self.stride + word]

    @cfunc
    @inline
    @nogil
    def row(self, answer: i32) -> i64:
        return answer * self.stride << self.wide

    @cfunc
    @inline
    @nogil
    def pattern(self, answer: i32, guess: i32) -> i32:
        at: i64 = self.row(answer) + guess
        if self.wide:
            return self.rows[at] + BYTE_PATTERNS * self.rows[at + self.stride]
        return self.rows[at]

    @cfunc
    @inline
    @nogil
    def fill_block(self, answer: i32, first: i64, open_letters: U8Buffer) -> void:
        """Each of the answer's letters that is not green turns the first such open letter yellow.
        `open_letters` then has a mark for each green and yellow."""
        green: Lanes = every(GREEN_MARK)
        for place in range(self.length):
            guessed = read(self.letters, place * self.stride + first)
            matched = same(guessed, every(self.letter(answer, place)))
            write(open_letters, place * LANES, either(guessed, matched))
        for source in range(self.length):
            spent = same(read(open_letters, source * LANES), green)
            wanted = unless(every(self.letter(answer, source)), spent)
            for place in range(self.length):
                guessed = read(open_letters, place * LANES)
                matched = same(guessed, wanted)
                write(
                    open_letters,
                    place * LANES,
                    either(unless(guessed, matched), both(matched, every(YELLOW_MARK))),
                )
                wanted = unless(wanted, matched)
        digits: Lanes = every(0)
        for place in range(self.length - 1, -1, -1):
            marks = read(open_letters, place * LANES)
            digit = minus(marks, lesser(marks, every(MARK_BASE)))
            digits = plus(plus(digits, digits), plus(digits, digit))
            if place % BYTE_DIGITS == 0:
                write(
                    self.rows, self.row(answer) + place // BYTE_DIGITS * self.stride + first, digits
                )
                digits = every(0)
