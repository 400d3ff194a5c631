"""Mark the words that a player gives for an alphagram."""

import re
from collections.abc import Sequence

from kibitz.core.errors import InputError, quoted
from kibitz.scrabble.study.box.cards import Marking, Solution
from kibitz.words import Lexicon
from kibitz.words.alphabet import Codec, codec
from kibitz.words.text_list import SYMBOLS


def mark_words(lexicon: Lexicon, words: Sequence[bytes], attempt: str, hooks: bool) -> Marking:
    """An attempt is right if it has all the `words` and no phony.

    A guess may have its hooks, as in S:CARE:DRSTX, and with `hooks` it must. One that has other
    letters than the alphagram is a slip of the fingers, and raises `InputError`.
    """
    spell = codec(lexicon.alphabet)
    guesses = dict(_read(x, words, spell) for x in re.findall(r"[^\s,;]+", attempt))
    solutions, wrong_hooks = [], []
    for codes in words:
        word, (front, back) = spell.plain(codes), lexicon.hooks(spell.exact(codes))
        gloss = lexicon.symbols(word), lexicon.definition(word)
        solutions.append(Solution(word, codes in guesses, tuple(front), tuple(back), *gloss))
        if codes in guesses and (hooks or guesses[codes]):
            given = guesses[codes] or ["", ""]
            if not all(_are(x, y, spell) for x, y in zip(given, (front, back), strict=True)):
                wrong_hooks.append(word)
    phonies = tuple(spell.plain(x) for x in guesses if x not in words)
    correct = all(x.found for x in solutions) and not (phonies or wrong_hooks)
    return Marking(correct, tuple(solutions), phonies, tuple(wrong_hooks))


def _read(guess: str, words: Sequence[bytes], spell: Codec) -> tuple[bytes, list[str]]:
    """Its word, and its front and back hooks if it has any colons."""
    parts = guess.split(":")
    if len(parts) not in (1, 3):
        raise InputError(f"{quoted(guess)}: write hooks as FRONT:WORD:BACK, with both colons")
    codes = spell.word(parts.pop(len(parts) // 2).rstrip(SYMBOLS))
    codes = next((x for x in words if spell.plain(x) == spell.plain(codes)), codes)  # CH as C, H
    if sorted(codes) != sorted(words[0]):
        alphagram = spell.exact(bytes(sorted(words[0])))
        raise InputError(f"{quoted(guess)} does not have the letters {alphagram}")
    return codes, parts


def _are(given: str, hooks: list[str], spell: Codec) -> bool:
    """In any order. Characters are compared, so that CH may be one hook or two."""
    return sorted(spell.plain(spell.word(given, "hooks"))) == sorted("".join(hooks))
