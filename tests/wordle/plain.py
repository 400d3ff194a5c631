"""Wordle, as plainly as it can be written."""

from collections import Counter
from functools import cache
from math import inf


@cache
def plain_colours(guess, answer):
    found = []
    for place, letter in enumerate(guess):
        missed = [n for n in range(len(guess)) if guess[n] != answer[n]]
        earlier = sum(guess[n] == letter for n in missed if n < place)
        spare = sum(answer[n] == letter for n in missed)
        found.append("G" if letter == answer[place] else "Y" if earlier < spare else "-")
    return "".join(found)


@cache
def obeys(word, guess, colours):
    revealed = Counter(x for x, mark in zip(guess, colours, strict=True) if mark != "-")
    stays = all(x == y for x, y, mark in zip(word, guess, colours, strict=True) if mark == "G")
    return stays and not revealed - Counter(word)


@cache
def total_with(guess, answers, guesses, tries, hard):
    total = len(answers)
    for colours in {plain_colours(guess, x) for x in answers if x != guess}:
        group = tuple(x for x in answers if plain_colours(guess, x) == colours)
        allowed = tuple(x for x in guesses if not hard or obeys(x, guess, colours))
        total += least_total(group, allowed, tries - 1, hard)
    return total


@cache
def least_total(answers, guesses, tries, hard):
    return min(total_with(x, answers, guesses, tries, hard) for x in guesses) if tries else inf


def replayed(strategy, lists, hard, tries):
    """A strategy's total, if it is one: legal, and deciding by the colours alone."""
    choices = {}
    assert sorted(strategy) == list(lists.answers)
    for answer, guesses in strategy.items():
        assert guesses.index(answer) == len(guesses) - 1 < tries
        clues = [(x, plain_colours(x, answer)) for x in guesses]
        for turn, guess in enumerate(guesses):
            assert choices.setdefault(tuple(clues[:turn]), guess) == guess
            assert not hard or all(obeys(guess, *clue) for clue in clues[:turn])
    assert set(choices.values()) <= set(lists.guesses)
    return sum(map(len, strategy.values()))
