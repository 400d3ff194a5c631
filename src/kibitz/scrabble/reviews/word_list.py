"""Whether the word list that a game is judged by is the one that it was played with."""

from typing import NamedTuple

from kibitz.core.errors import printable, quoted
from kibitz.scrabble.rules.setting import Setting

_UNFAIR = "so no word is called a phony, and the best moves may use words that the game lacked."


class ListChoice(NamedTuple):
    name: str
    is_the_games: bool
    notes: list[str]


def list_choice(setting: Setting) -> ListChoice:
    """A list that was chosen is taken to be the game's, unless the game names another."""
    used, named = setting.words.name, setting.named
    if setting.words_from != "default" and not setting.overrides_the_list:
        return ListChoice(used, True, [])
    if setting.words_from == "choice":
        lack, remedy = f"The game's word list is {quoted(named or '')}.", ""
    elif named is None:
        lack, remedy = "The game names no word list.", " Name the right one with --lexicon."
    else:
        lack = f"The game's word list, {quoted(named)}, is not installed."
        remedy = f" To add it: kibitz words add FILE --name {printable(named[:64])}"
    return ListChoice(used, False, [f"{lack} It is judged by {used}, {_UNFAIR}{remedy}"])


def checked_by_challenges(choice: ListChoice, upheld: list[str]) -> ListChoice:
    """Words that stood against a challenge, and that the list lacks, show that it is another."""
    if not upheld or not choice.is_the_games:
        return choice
    evidence = f"{upheld[0]} stood against a challenge, and {choice.name} lacks it."
    return ListChoice(choice.name, False, [f"{evidence} It is not the game's list, {_UNFAIR}"])
