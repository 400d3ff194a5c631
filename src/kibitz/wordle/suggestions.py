"""The search for the next guess, which hints and reviews share."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Literal, NamedTuple, Self

from kibitz.core.errors import duration
from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.task import Task
from kibitz.wordle.clues import Clue
from kibitz.wordle.game import MOST_TRIES
from kibitz.wordle.knowledge import fitting, knowledge
from kibitz.wordle.lists import WordLists
from kibitz.wordle.solver.root import RootSearch
from kibitz.wordle.solver.searcher import EXACT, Node, Searcher

About = Literal["candidates", "others"]
_QUICK_LETTERS = 200_000_000  # in all the pairs of an answer and a guess
_ESTIMATES = ((1, 1), (12, 1), (12, 4))  # how many guesses, and at what width
_MOST_FOR_TIES = 50  # answers; with more, equal totals are rare and slow to find
_WORK_PER_SECOND = 2_000_000  # polls of a kernel times the guesses; roughly, on one core


class Fitting(NamedTuple):
    """Every allowed word that would give some clues."""

    candidates: list[str]  # those that are listed as answers
    others: list[str]

    @classmethod
    def of(cls, lists: WordLists, clues: Sequence[Clue]) -> Self:
        known = knowledge(clues, lists.length)
        return cls(fitting(lists.answers, known), fitting(lists.others, known))

    @property
    def about(self) -> About:
        """Which list to play for: the likely words, for as long as any is left."""
        return "candidates" if self.candidates or not self.others else "others"

    @property
    def targets(self) -> list[str]:
        return self.candidates or self.others


class Effort:
    """How long to search: for a `time`, or else for a fixed amount of work on one thread, so that
    the result is the same on every run."""

    def __init__(
        self, time: float | None, usual_time: float, threads: int | None, lists: WordLists
    ) -> None:
        threads = thread_count(threads)
        self.threads = 1 if time is None else threads
        self._time = None if time is None else duration("the time", time)
        self._polls = usual_time * _WORK_PER_SECOND / len(lists.guesses)

    def limit(self, task: Task, share: float = 1) -> Task:
        """The task, which also stops once this share of the effort has been spent, from now on."""
        if self._time is not None:
            return task.within(share * self._time)
        polls = count()
        return task.until(lambda: next(polls) > share * self._polls)


@dataclass(frozen=True)
class Suggestion:
    """`total` is the guesses still to be made, this one included, over all the words that the hint
    is about. It can be reached; and if it is `proved`, this word can do no better for them."""

    word: str
    total: int
    mean: float
    proved: bool
    candidate: bool  # whether it fits the clues, and so may be the answer


class GuessSearch:
    """The best guesses for finding one of the targets, as well as the effort allows."""

    def __init__(
        self,
        words: Fitting,
        lists: WordLists,
        clues: tuple[Clue, ...],
        hard: bool,
        tries: int,
        task: Task,
    ) -> None:
        self.notes: list[str] = []
        self.proved = False
        self._fitting, self._common = {*words.candidates, *words.others}, set(lists.answers)
        self._task, targets, guesses = task, words.targets, lists.guesses
        self._every_guess = len(targets) * len(guesses) * len(guesses[0]) <= _QUICK_LETTERS
        if tries == 1 < len(targets):
            self.notes.append("With one try left, only words that may be the answer were tried.")
            self._every_guess, tries = False, MOST_TRIES
        elif not self._every_guess:
            self.notes.append("With so many answers left, only they were tried as guesses.")
        tried = guesses if self._every_guess and len(targets) > 1 else ()
        self.searcher = Searcher(targets, tried, hard, stop=task.stop)
        self.searcher.make_room(min(len(targets), 400))
        self.node = Node(tuple(range(len(targets))), tries if tries > 0 else MOST_TRIES, clues)
        self._root = RootSearch(self.searcher, self.node, task.stop, self._preference)

    def run(self, top: int, limited: Task) -> None:
        """One suggestion is found however soon the `limited` task stops."""
        settled = self._search(top, limited)
        if not self._root.found and not self._task.stop():
            lack = "No way is sure" if settled else "No way was found that is sure"
            self.notes.append(
                f"{lack} to finish in the tries that are left, so these ignore that limit."
            )
            self.node = self.node._replace(tries=MOST_TRIES)
            self._root = RootSearch(self.searcher, self.node, self._task.stop, self._preference)
            self._search(top, limited)

    def suggestions(self, top: int) -> list[Suggestion]:
        size, found = len(self.node.answers), []
        for total, guess, width in self._root.best(top):
            word, proved = self.searcher.words[guess], width == EXACT and self._every_guess
            found.append(Suggestion(word, total, total / size, proved, word in self._fitting))
        return found

    def _preference(self, guess: int) -> int:
        """A target, then another word that may be the answer, then a word that people know."""
        word = self.searcher.words[guess]
        if word in self._fitting:
            return 0 if guess < len(self.node.answers) else 1
        return 2 if word in self._common else 3

    def _search(self, top: int, limited: Task) -> bool:
        self.proved = False
        with suppress(Stopped):
            self._root.estimate(top, *_ESTIMATES[0], self._task)
            for tried, width in _ESTIMATES[1:]:
                self._root.estimate(top, max(tried, top), width, limited)
            self._root.prove(1, limited)
            self.proved = self._every_guess
            self._root.prove(top, limited)
            if len(self.node.answers) <= _MOST_FOR_TIES:
                self._root.break_ties(top, limited.stop)
        return self.proved
