"""Which words may still be the answer, and what to guess next."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from kibitz.core.errors import InputError, whole_number
from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.task import Task
from kibitz.wordle.clues import GREEN, Clue
from kibitz.wordle.game import MOST_TRIES, USUAL_TRIES
from kibitz.wordle.knowledge import Knowledge, check_agreement, knowledge, roughly_fitting
from kibitz.wordle.lists import WordLists, checked_lists
from kibitz.wordle.searches import search_for
from kibitz.wordle.suggestions import About, Effort, Fitting, Suggestion

Level = Literal["simple", "intermediate", "best"]
LEVELS: tuple[Level, ...] = ("simple", "intermediate", "best")
USUAL_TOP = 5
_USUAL_TIME = 0.4  # seconds, roughly
_MANY_GUESSES = 13_000  # more take longer to read and sort, which leaves less time to search


@dataclass(frozen=True)
class Hint:
    """`candidates` are the likely answers that fit, and `others` are all the other allowed words
    that do. Any of them may be the answer.

    The suggestions are for the list that `about` names, or for `all` of both, and `chances` has
    the chance of each of those words. `proved` says that no allowed guess is better for them.
    """

    candidates: list[str]
    suggestions: list[Suggestion]
    proved: bool
    others: list[str]
    known: Knowledge
    notes: list[str]
    about: About
    chances: dict[str, float]


def hint(
    clues: Iterable[Clue | str] = (),
    lists: WordLists | None = None,
    *,
    level: Level = "best",
    hard: bool = False,
    tries: int = USUAL_TRIES,
    top: int = USUAL_TOP,
    time: float | None = None,
    threads: int | None = None,
    stop: Callable[[], bool] = bool,
) -> Hint:
    """At every level, an answer that is an allowed word is among the candidates or the others.

    The search for suggestions does a fixed amount of work, or runs for `time` seconds on `threads`.
    Raises `ClueError`, and at Ctrl-C `Interrupted`.
    """
    lists = checked_lists(lists)
    effort = Effort(time, _USUAL_TIME * min(_MANY_GUESSES / len(lists.guesses), 1), threads, lists)
    if level not in LEVELS:
        raise InputError(f"the level is one of {', '.join(LEVELS)}, not {level!r}")
    whole_number("tries", tries, 1, MOST_TRIES)
    whole_number("top", top, 1, 1000)
    given = tuple(
        Clue.parse(x, lists.length) for x in ([clues] if isinstance(clues, str) else clues)
    )
    check_agreement(given, lists.length)
    words = Fitting.of(lists, given)
    candidates, others = words.candidates, words.others
    if level == "simple":
        candidates, others = (
            roughly_fitting(x, given, lists.length) for x in (lists.answers, lists.others)
        )
    known = knowledge(given, lists.length)
    found = Hint(candidates, [], False, others, known, [], words.about, words.chances)
    if any(clue.colours == GREEN * lists.length for clue in given):
        return replace(found, notes=["The puzzle is solved."])
    if not words.chances:
        note = (
            "No allowed word gives these colours. If they are right, the answer is a word that "
            "the lists lack."
        )
        return replace(found, notes=[note])
    if level != "best":
        return found

    def search(task: Task) -> Hint:
        limited = effort.limit(task)
        try:
            best = search_for(words, lists, given, hard, tries - len(given), task, room=effort.room)
            best.run(top, limited)
        except Stopped:
            return found
        notes = [*best.notes, _scope(words, lists)]
        return replace(found, suggestions=best.suggestions(top), proved=best.proved, notes=notes)

    return Task(effort.threads, stop=stop).run(search)


def _scope(words: Fitting, lists: WordLists) -> str:
    """Names the list that the figures are about."""
    if not lists.is_stated:
        return "Each word that fits is weighed by how likely a person is to choose it."
    if not words.candidates:
        return (
            f"None of {lists.answers_name} fits, so the figures and proofs are about the other "
            "allowed words that do."
        )
    scope = f"The figures and proofs are about {lists.answers_name} only."
    if words.others:
        return f"{scope} Any other word that fits may be the answer too."
    return f"{scope} No other allowed word fits."
