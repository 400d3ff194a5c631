"""What the command and the page share of a search: its lengths, and its words' glosses."""

import re
from collections.abc import Sequence

from kibitz.core.errors import InputError, quoted
from kibitz.words.lexicon import Lexicon
from kibitz.words.pattern import least_length
from kibitz.words.word_tables import LONGEST_WORD

_NO_END = 100  # of a range of lengths such as 8+


def read_lengths(text: str) -> range:
    if found := re.fullmatch(r"([0-9]{1,2})(?:-([0-9]{1,2})|([-+]))?", text.strip()):
        least, most = int(found[1]), int(found[2] or found[1])
        if 2 <= least <= most <= LONGEST_WORD:
            return range(least, _NO_END if found[3] else most + 1)
    raise InputError(
        f"give a length of 2 to {LONGEST_WORD}, as in 7, 4-6 or 8+, not {quoted(text)}"
    )


def longest_asked(query: str, length: range | None) -> int:
    """The longest word that a search asks for outright."""
    stated = 0 if length is None else length[0 if length.stop == _NO_END else -1]
    return max(least_length(query), stated)


def glosses_of(lexicon: Lexicon, words: Sequence[str]) -> dict[str, dict[str, str]]:
    """The fields `symbols` and `definitions`, each only if some of the words have any."""
    kinds = {"symbols": lexicon.symbols, "definitions": lexicon.definition}
    found = {name: {x: text for x in words if (text := of(x))} for name, of in kinds.items()}
    return {name: texts for name, texts in found.items() if texts}
