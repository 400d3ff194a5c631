"""Choose the search that suits the words that are left."""

from collections.abc import Sequence

from kibitz.core.tasks.task import Task
from kibitz.wordle.clues import Clue
from kibitz.wordle.exact import EvenSearch
from kibitz.wordle.lists import WordLists
from kibitz.wordle.suggestions import Fitting
from kibitz.wordle.weighted import WeightedSearch

_MOST_EVEN = 4000  # answers; with more, nothing is proved in a hint's time, and a sample will do


def search_for(
    words: Fitting,
    lists: WordLists,
    clues: tuple[Clue, ...],
    hard: bool,
    tries: int,
    task: Task,
    also: Sequence[str] = (),
    room: float = 1,
) -> EvenSearch | WeightedSearch:
    """`tries` are those that are left, `also` will be judged, and `room` is an effort's.

    Raises `Stopped`.
    """
    is_even = len(set(words.chances.values())) == 1 and len(words.chances) <= _MOST_EVEN
    if is_even and lists.is_stated:
        return EvenSearch(words, lists, clues, hard, tries, task, room)
    return WeightedSearch(words, lists, clues, hard, tries, task, also, room)
