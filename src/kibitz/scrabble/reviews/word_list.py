"""Whether the word list that a game is judged by is the one that it was played with."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from kibitz.core.errors import printable, quoted
from kibitz.scrabble.game.record import GameRecord, plies_of
from kibitz.scrabble.rules.setting import Setting
from kibitz.words import Lexicon

_UNFAIR = (
    "so no word is called a phony unless it was challenged off, and the best moves may use words "
    "that the game lacked."
)
_FEW_WORDS = 10  # that a list may lack, and still be in the game's language
_MANY_PHONIES = 5


class ListChoice(NamedTuple):
    name: str
    is_the_games: bool
    notes: list[str]
    can_judge: bool = True


def choice_for(record: GameRecord, setting: Setting, lexicon: Lexicon) -> ListChoice:
    upheld = [word for word in _upheld_words(record) if word not in lexicon]
    played = {word for x in record.events if x.kind == "play" for word in x.words}
    choice = _checked_by_words(_checked_by_challenges(_by_name(setting), upheld), played, lexicon)
    return _checked_by_phonies(choice, record, lexicon)


def _by_name(setting: Setting) -> ListChoice:
    """A list that was chosen is taken to be the game's, unless the game names another."""
    used, named = setting.words.name, setting.named
    if setting.words_from != "default" and not setting.overrides_the_list:
        return ListChoice(used, True, [])
    if setting.words_from == "choice":
        lack, remedy = f"The game's word list is {quoted(named or '')}.", ""
    elif named is None:
        lack = "The game names no word list."
        remedy = " Name the right one with --lexicon, or on the Review page."
    else:
        lack = f"The game's word list, {quoted(named)}, is not installed."
        remedy = f" To add it: kibitz words add FILE --name {printable(named[:64])}"
    return ListChoice(used, False, [f"{lack} It is judged by {used}, {_UNFAIR}{remedy}"])


def _checked_by_words(choice: ListChoice, played: Collection[str], lexicon: Lexicon) -> ListChoice:
    """A list that lacks most of the words that were played is another language's."""
    lacked = sum(word not in lexicon for word in played)
    if lacked <= max(len(played) / 2, _FEW_WORDS):
        return choice
    note = (
        f"{choice.name} lacks {lacked} of the game's {len(played)} words, so no turn is judged. "
        "Add the game's own list with `kibitz words add FILE --name NAME`, and give --lexicon NAME."
    )
    return ListChoice(choice.name, False, [note], can_judge=False)


def _checked_by_challenges(choice: ListChoice, upheld: list[str]) -> ListChoice:
    """Words that stood against a challenge, and that the list lacks, show that it is another."""
    if not upheld or not choice.is_the_games:
        return choice
    evidence = f"{upheld[0]} stood against a challenge, and {choice.name} lacks it."
    return ListChoice(choice.name, False, [f"{evidence} It is not the game's list, {_UNFAIR}"])


def _checked_by_phonies(choice: ListChoice, record: GameRecord, lexicon: Lexicon) -> ListChoice:
    """Beginners do let many stand, so this is only a doubt."""
    standing = (x.event.words for x in plies_of(record) if not x.withdrawn)
    count = sum(any(word not in lexicon for word in words) for words in standing)
    if count < _MANY_PHONIES or not choice.is_the_games:
        return choice
    doubt = f"{count} plays that stood are phonies by {choice.name}. Was the game's list another?"
    return choice._replace(notes=[*choice.notes, doubt])


def _upheld_words(record: GameRecord) -> Iterator[str]:
    """Those of the plays that stood against a challenge."""
    words: tuple[str, ...] = ()
    for event in record.events:
        if event.kind in ("challenge", "penalty", "lost turn"):
            yield from words
        if event.turn or event.kind == "withdrawn":
            words = event.words
