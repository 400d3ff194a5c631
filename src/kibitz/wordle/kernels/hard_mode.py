"""What hard mode demands of a guess, in two numbers of a byte for each letter: the `greens` by
place, and the `needs`, which are the letters revealed, each as often as it was."""

from cython import cfunc, compiled, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.lanes import (
        LANES,
        Lanes,
        either,
        every,
        lesser,
        minus,
        read,
        same,
        unless,
        write,
    )
    from kibitz.core.kernels.machine import U8Buffer, i32, i64, u64
    from kibitz.wordle.kernels.patterns import GREEN_DIGIT, Patterns


@cfunc
@inline
@nogil
def letter_at(letters: u64, place: i32) -> u64:
    """0 where there is none."""
    return letters >> 8 * place & 255


@cfunc
@inline
@nogil
def copies_in(letters: u64, letter: u64) -> i32:
    count: i32 = 0
    while letters:
        count += letter_at(letters, 0) == letter
        letters >>= 8
    return count


@cfunc
@nogil
def greens_after(patterns: Patterns, greens: u64, guess: i32, pattern: i32) -> u64:
    for place in range(patterns.length):
        letter: u64 = patterns.letter(guess, place) if pattern % 3 == GREEN_DIGIT else 0
        greens |= letter << 8 * place
        pattern //= 3
    return greens


@cfunc
@nogil
def needs_after(patterns: Patterns, needs: u64, guess: i32, pattern: i32) -> u64:
    """They are kept in order, so that equal demands are equal numbers."""
    revealed: u64 = 0
    for place in range(patterns.length):
        letter: u64 = patterns.letter(guess, place)
        if pattern % 3:
            revealed = revealed << 8 | letter
            if copies_in(revealed, letter) > copies_in(needs, letter):
                shift: i32 = 0
                while letter_at(needs >> shift, 0) > letter:
                    shift += 8
                higher: u64 = needs >> shift
                needs = needs ^ higher << shift | (higher << 8 | letter) << shift
        pattern //= 3
    return needs


@cfunc
@nogil
def mark_barred(patterns: Patterns, greens: u64, needs: u64, barred: U8Buffer) -> void:
    """Write 255 for each guess that may not be made, and 0 for the rest."""
    for block in range(patterns.stride // LANES):
        first: i64 = block * LANES
        bars: Lanes = same(read(patterns.letters, first), every(0))
        for place in range(patterns.length):
            if letter_at(greens, place):
                letters = read(patterns.letters, place * patterns.stride + first)
                bars = either(
                    bars, unless(every(255), same(letters, every(letter_at(greens, place))))
                )
        rest = needs
        while rest:
            count: Lanes = every(0)
            for place in range(patterns.length):
                letters = read(patterns.letters, place * patterns.stride + first)
                count = minus(count, same(letters, every(letter_at(rest, 0))))
            too_few = same(lesser(count, every(copies_in(rest, letter_at(rest, 0)) - 1)), count)
            bars = either(bars, too_few)
            rest >>= 8
        write(barred, first, bars)
