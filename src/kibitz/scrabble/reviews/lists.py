"""Which word list a game is judged by, and whether that is the one that it was played with."""

from typing import NamedTuple

from kibitz.core.errors import printable, quoted
from kibitz.scrabble.records.record import GameRecord
from kibitz.words import sources

_UNFAIR = "so no word is called a phony, and the best moves may use words that the game lacked."


class ListChoice(NamedTuple):
    name: str
    is_the_games: bool
    notes: list[str]


def choose_list(record: GameRecord, given: str | None) -> ListChoice:
    """A list that is `given` is taken to be the game's, unless the game names another."""
    named = record.lexicon
    if given is not None:
        if named is None or sources.name_key(named) == sources.name_key(given):
            return ListChoice(given, True, [])
        return ListChoice(
            given,
            False,
            [f"The game's word list is {quoted(named)}. It is judged by {given}, {_UNFAIR}"],
        )
    if named is not None and (kept := sources.spelled_like(named)):
        return ListChoice(kept.name, True, [])
    usual = sources.default_name()
    if named is None:
        lack, remedy = "The game names no word list.", "Name the right one with --lexicon."
    else:
        lack = f"The game's word list, {quoted(named)}, is not installed."
        remedy = f"To add it: kibitz words add FILE --name {printable(named[:64])}"
    return ListChoice(usual, False, [f"{lack} It is judged by {usual}, {_UNFAIR} {remedy}"])


def doubted(choice: ListChoice, upheld: list[str]) -> ListChoice:
    """Words that stood against a challenge, and that the list lacks, show that it is another."""
    if not upheld or not choice.is_the_games:
        return choice
    evidence = f"{upheld[0]} stood against a challenge, and {choice.name} lacks it."
    return ListChoice(choice.name, False, [f"{evidence} It is not the game's list, {_UNFAIR}"])
