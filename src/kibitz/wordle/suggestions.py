"""What hints and reviews share: the words that fit, the effort, and what a search finds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal, NamedTuple, Self

from kibitz.core.errors import duration
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.task import Task
from kibitz.wordle.clues import Clue
from kibitz.wordle.knowledge import fitting, knowledge
from kibitz.wordle.lists import WordLists

About = Literal["candidates", "others", "all"]
_WORK_PER_SECOND = 2_000_000  # polls of a kernel times the guesses; roughly, on one core
_LARGEST_TABLE, _LEAST_ROOM = 0.4, 0.03  # the seconds that it takes to prepare; and a share of it


class Fitting(NamedTuple):
    """Every allowed word that would give some clues."""

    candidates: list[str]  # those that are listed as answers
    others: list[str]
    about: About  # which to play for; of a stated list, its own words for as long as any is left
    chances: dict[str, float]  # of those, the likeliest first

    @classmethod
    def of(cls, lists: WordLists, clues: Sequence[Clue], answer: str | None = None) -> Self:
        """An `answer` counts as an allowed word."""
        known = knowledge(clues, lists.length)
        candidates, others = fitting(lists.answers, known), fitting(lists.others, known)
        if answer and answer not in candidates:
            others = sorted({*others, answer})
        about: About = "candidates" if candidates or not others else "others"
        targets = candidates or others
        if not lists.is_stated and candidates and others:
            about, targets = "all", candidates + others
        listed = lists.weights
        unlisted = min(listed.values(), default=1)
        weights = sorted((-listed.get(word, unlisted), word) for word in targets)
        whole = sum(weight for weight, _ in weights)
        return cls(candidates, others, about, {word: weight / whole for weight, word in weights})


class Effort:
    """How long to search: for a `time`, or else for a fixed amount of work on one thread, so that
    the result is the same on every run. `room` is the share of the largest table of colours that
    there is time to prepare, as that cannot be cut short."""

    def __init__(
        self, time: float | None, usual_time: float, threads: int | None, lists: WordLists
    ) -> None:
        threads = thread_count(threads)
        self.threads = 1 if time is None else threads
        self._time = None if time is None else duration("the time", time)
        self._polls = usual_time * _WORK_PER_SECOND / len(lists.guesses)
        to_prepare = usual_time if self._time is None else self._time / 2
        self.room = min(max(to_prepare / _LARGEST_TABLE, _LEAST_ROOM), 1)

    def limit(self, task: Task, share: float = 1) -> Task:
        """The task, which also stops once this share of the effort has been spent, from now on."""
        if self._time is not None:
            return task.within(share * self._time)
        polls = count()
        return task.until(lambda: next(polls) > share * self._polls)


@dataclass(frozen=True)
class Suggestion:
    """`mean` is the guesses still to be made, this one included, by the chances of the words that
    the hint is about. If it is `proved`, this word can do no better for them."""

    word: str
    total: float  # the mean times the number of words; a whole number if they are equally likely
    mean: float
    proved: bool
    candidate: bool  # whether it fits the clues, and so may be the answer
    risk: float | None = None  # the chance of running out of tries, where words have weights


class Judgement(NamedTuple):
    """Of a guess that was played."""

    mean: float
    after: float | None  # the mean once its colours were shown, if the search knows it
    is_safe: bool
    is_best: bool
    proved: bool
