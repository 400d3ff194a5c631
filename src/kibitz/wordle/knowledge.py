"""What clues say of the answer. A grey letter caps how often it occurs, and bans it only if the
same guess has no green or yellow copy."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from string import ascii_lowercase

from kibitz.wordle.clues import GREEN, GREY, YELLOW, Clue, ClueError, demands


@dataclass(frozen=True)
class Knowledge:
    places: list[str]  # the letters that each may hold
    least: dict[str, int]  # how often a letter occurs, where that is known
    most: dict[str, int]
    regex: str  # matches just the words that give these clues


def knowledge(clues: Sequence[Clue], length: int) -> Knowledge:
    places, least, most = _limits(clues, length)
    counts = [
        _occurring(letter, count, most.get(letter) == count) for letter, count in least.items()
    ]
    regex = "^" + "".join(counts) + "".join(map(_one_of, places)) + "$"
    return Knowledge(places, least, most, regex)


def fitting(words: Sequence[str], known: Knowledge) -> list[str]:
    return list(filter(re.compile(known.regex).match, words))


def roughly_fitting(words: Sequence[str], clues: Sequence[Clue], length: int) -> list[str]:
    """By the green letters, and those that are known to be absent."""
    greens, needs = demands(clues)
    absent = {letter for clue in clues for letter in clue.word}.difference(needs)
    rest = "".join(x for x in ascii_lowercase if x not in absent)
    pattern = "".join(greens.get(place) or _one_of(rest) for place in range(length))
    return list(filter(re.compile(pattern).match, words))


def check_agreement(clues: Sequence[Clue], length: int) -> None:
    """Raises `ClueError`, naming no more clues than it takes to clash."""
    if _can_be(clues, length):
        return
    clashing = list(dict.fromkeys(clues))
    for clue in clashing.copy():
        if not _can_be(rest := [x for x in clashing if x != clue], length):
            clashing = rest
    if len(clashing) == 1:
        raise ClueError(f"no word gives the clue {clashing[0]}; check its colours")
    *others, last = map(str, clashing)
    raise ClueError(f"the clues {', '.join(others)} and {last} contradict each other")


def _limits(clues: Sequence[Clue], length: int) -> tuple[list[str], dict[str, int], dict[str, int]]:
    places, most = [set(ascii_lowercase) for _ in range(length)], dict[str, int]()
    for clue in clues:
        revealed = demands([clue])[1]
        for letters, letter, mark in zip(places, *clue, strict=True):
            if mark == GREEN:
                letters &= {letter}
            else:
                letters.discard(letter)
            if mark == GREY:
                most[letter] = min(most.get(letter, length), revealed[letter])
    allowed = ["".join(sorted(x for x in letters if most.get(x) != 0)) for letters in places]
    return allowed, dict(sorted(demands(clues)[1].items())), dict(sorted(most.items()))


def _can_be(clues: Sequence[Clue], length: int) -> bool:
    """Whether any string of letters gives these clues."""
    places, least, most = _limits(clues, length)
    for word, shown in clues:  # of two copies that are not green, the first is the yellow one
        for place, mark in enumerate(shown):
            if mark == YELLOW and (word[place], GREY) in zip(word[:place], shown, strict=False):
                return False

    @cache
    def can_finish(counted: tuple[str, ...], place: int) -> bool:
        counts = Counter(counted)
        if (Counter(least) - counts).total() > length - place:
            return False
        return place == length or any(
            can_finish(tuple(sorted((*counted, x))) if x in least else counted, place + 1)
            for x in places[place]
            if counts[x] < most.get(x, length)
        )

    return can_finish((), 0)


def _occurring(letter: str, count: int, exactly: bool) -> str:
    no_more = f"[^{letter}]*$" if exactly else ""
    return f"(?=(?:[^{letter}]*{letter}){{{count}}}{no_more})"


def _one_of(letters: str) -> str:
    lacking = "".join(x for x in ascii_lowercase if x not in letters)
    if len(letters) == 1 or not lacking:
        return "." if not lacking else letters
    return f"[{letters}]" if 0 < len(letters) < len(lacking) else f"[^{lacking}]"
