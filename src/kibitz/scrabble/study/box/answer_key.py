"""What a word list makes of the box's cards. They hold no answers, and so outlast any one list."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from sqlite3 import Row
from typing import Literal

from kibitz.core.errors import InputError
from kibitz.core.versions import fingerprint
from kibitz.scrabble.engine.engine import Engine, engine_and_position, setting_of
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.rules.tiles import TileSet
from kibitz.scrabble.study.box.card_files import puzzle_from
from kibitz.scrabble.study.box.cards import CardKind, Marking
from kibitz.scrabble.study.box.marking import mark_words
from kibitz.scrabble.study.puzzles.puzzle import Attempt, Puzzle
from kibitz.words.alphabet import LetterError, codec
from kibitz.words.lexicon import words_of

Standing = Literal["new", "due", "changed", "later", "set_aside"]


class AnswerKey:
    """A card is given as its row of the database."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._spell = engine, codec(engine.lexicon.alphabet)
        self.language = _language_of(engine.rules.tiles)
        self._found: dict[str, list[bytes]] = {}  # the words of each alphagram so far

    def standing(self, row: Row, now: float) -> Standing:
        words = self.spelled(row)
        if not (words or (row["puzzle"] and self._fits(row))):
            return "set_aside"
        if row["due"] is None:
            return "new"
        if not set(words) <= set(row["shown"].split()):
            return "changed"
        return "due" if row["due"] <= now else "later"

    def mark(self, row: Row, attempt: str, hooks: bool) -> Marking:
        if not row["puzzle"]:
            return mark_words(self._engine.lexicon, self.words(row["question"]), attempt, hooks)
        judged = self._judged(puzzle_of(row), attempt)
        return Marking(judged.correct, attempt=judged)

    def list_of(self, row: Row) -> str:
        """The name of the word list that a card is judged with."""
        if row["puzzle"]:
            with suppress(InputError):
                return engine_and_position(self._engine, row["question"])[0].lexicon.name
        return self._engine.lexicon.name

    # Alphagrams

    def alphagram(self, letters: str) -> str:
        """Empty if one of them is on no tile."""
        try:
            return self._spell.exact(bytes(sorted(self._spell.word(letters))))
        except LetterError:
            return ""

    def words(self, alphagram: str) -> list[bytes]:
        if alphagram not in self._found:
            rack = self._spell.word(alphagram)
            self._found[alphagram] = sorted(words_of(self._engine.lexicon, len(rack), rack))
        return self._found[alphagram]

    def spelled(self, row: Row) -> list[str]:
        """The words of a card, if it is an alphagram in this language."""
        if row["puzzle"] or row["language"] != self.language:
            return []
        return list(map(self._spell.plain, self.words(row["question"])))

    # Puzzles

    def list_lacking(self, question: str) -> str | None:
        """The list that a position names, if it is not kept and no other was chosen. The usual one
        is no stand-in: it would call the player's own words phonies, and may have a better move."""
        with suppress(InputError):
            setting = setting_of(self._engine, engine_and_position(self._engine, question)[1])
            return setting.named if setting.words_from == "default" else None
        return None

    def language_if_sound(self, puzzle: Puzzle) -> str | None:
        """None unless its answers fit the board and the first is valid, as far as can be told
        without a lacking list."""
        with suppress(InputError):
            engine, position = engine_and_position(self._engine, puzzle.cgp)
            answer, *_ = (engine.score(position, x) for x in (puzzle.answer, *puzzle.accepted))
            if not answer.invalid or self.list_lacking(puzzle.cgp):
                return _language_of(position.rules.tiles)
        return None

    def _fits(self, row: Row) -> bool:
        if self.list_lacking(row["question"]):
            return False
        return bool(self.language_if_sound(puzzle_of(row)) == row["language"])

    def _judged(self, puzzle: Puzzle, move: str) -> Attempt:
        from kibitz.scrabble.study.puzzles.attempts import judge_attempt

        if move.strip():
            return judge_attempt(puzzle, move, self._engine)
        answer = puzzle.display or puzzle.answer
        return Attempt("", False, f"The answer is {answer}. {puzzle.reason}".strip())


def naming_its_list(puzzle: Puzzle) -> Puzzle:
    """The position of one that was made with a file of words does not name that."""
    with suppress(InputError):
        *fields, operations = cgp.split(puzzle.cgp)
        stated, name = cgp.operations(operations), Path(puzzle.lexicon).stem.replace(";", "")
        if name and "lex" not in stated:
            return replace(puzzle, cgp=" ".join([*fields, cgp.joined(stated | {"lex": name})]))
    return puzzle


def kind_of(row: Row) -> CardKind:
    return "puzzle" if row["puzzle"] else "alphagram"


def puzzle_of(row: Row) -> Puzzle:
    return puzzle_from(row["puzzle"], f"card {row['id']} of the study box")


def _language_of(tiles: TileSet) -> str:
    """English and French have the same letters, but AEINRST is another question in each."""
    return fingerprint(sorted(zip(tiles.alphabet.letters, tiles.points[1:], strict=True)))
