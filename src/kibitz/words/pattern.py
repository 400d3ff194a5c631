"""Word patterns: letters, `?` for any one, `*` for any run, and sets such as `[AEIOU]`."""

import re
from itertools import pairwise

from kibitz.core.errors import InputError, quoted
from kibitz.words.alphabet import BLANKED, Codec, LetterError

_LONGEST = 500


class Pattern:
    """The stretches between the stars. Each square of one is a set of letters, as bits."""

    def __init__(self, text: str, codec: Codec) -> None:
        if not 0 < len(text.strip()) <= _LONGEST:
            raise InputError(f"a pattern has 1 to {_LONGEST} characters, not {len(text.strip())}")
        self._text, self._codec = text, codec
        self._any = (2 << len(codec.letters)) - 2
        self._parts: list[list[int]] = [[]]
        for token in codec.scan(text.strip()):
            if token == "*":
                self._parts.append([])
            else:
                self._parts[-1].append(self._square(token))
        self.shortest = sum(map(len, self._parts))

    def squares(self, length: int) -> list[int] | None:
        """What the pattern says of each square of a word this long; None if it cannot be."""
        head, tail = self._parts[0], self._parts[-1]
        if len(self._parts) == 1:
            return head if length == len(head) else None
        middle = [self._any] * (length - len(head) - len(tail))
        return head + middle + tail if length >= self.shortest else None

    def keep(self, words: list[bytes]) -> list[bytes]:
        """Of the words that fit `squares`, those that hold the inner stretches too."""
        if len(self._parts) <= 2:
            return words
        head, *inner, tail = (b"".join(map(_class, part)) for part in self._parts)
        # The first place where a stretch fits is the best one, so no search need back up.
        between = b"".join(b"(?>.*?%s)" % part for part in inner)
        return list(filter(re.compile(head + between + b".*" + tail, re.S).fullmatch, words))

    def _square(self, token: int | str) -> int:
        if isinstance(token, int):
            return 1 << (token & ~BLANKED)
        if token in "?._":
            return self._any
        if token in "[]":
            raise InputError(f"pattern {quoted(self._text)}: a set is empty or lacks a bracket")
        if token[0] != "[":
            place = sum(map(len, self._parts)) + 1
            raise LetterError(
                self._codec.no_letter(token, f"pattern {quoted(self._text)}, tile {place}")
            )
        inside = token[1:-1]
        chosen = self._members(inside.lstrip("^!"))
        return self._any & ~chosen if inside[0] in "^!" else chosen

    def _members(self, text: str) -> int:
        """The letters of `AEIOU` or `A-F`."""
        spans = [self._codec.word(span, "letter set") for span in text.split("-")]
        chosen = {code for span in spans for code in span}
        for before, after in pairwise(spans):
            if not before or not after or before[-1] > after[0]:
                raise InputError(f"pattern {quoted(self._text)}: [{text}] has a bad range")
            chosen.update(range(before[-1], after[0]))
        return sum(1 << code for code in chosen)


def least_length(text: str) -> int:
    """About the shortest word that a pattern fits, whatever the alphabet."""
    return len(re.sub(r"\[[^\[\]]*\]", "?", text).replace("*", ""))


def _class(letters: int) -> bytes:
    members = b"".join(b"\\x%02x" % code for code in range(64) if letters >> code & 1)
    return b"[%s]" % members if members else b"(?!)"
