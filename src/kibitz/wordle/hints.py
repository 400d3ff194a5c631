"""Which answers are left, and what to guess next."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from time import monotonic
from typing import Literal

from kibitz.core.errors import InputError, duration, whole_number
from kibitz.core.tasks.executors import Stop, Stopped
from kibitz.core.tasks.interrupts import interruptible
from kibitz.core.tasks.parallel import thread_count
from kibitz.wordle.clues import Clue
from kibitz.wordle.game import MOST_TRIES, USUAL_TRIES
from kibitz.wordle.knowledge import Knowledge, check_agreement, fitting, knowledge, roughly_fitting
from kibitz.wordle.lists import WordLists, checked_lists
from kibitz.wordle.solver.leaders import Leaders
from kibitz.wordle.solver.searcher import EXACT, Node, Searcher

Level = Literal["simple", "intermediate", "best"]
LEVELS: tuple[Level, ...] = ("simple", "intermediate", "best")
USUAL_TIME, USUAL_TOP = 0.5, 5
_QUICK_LETTERS = 200_000_000  # in all the pairs of an answer and a guess
_ESTIMATES = ((1, 1), (12, 1), (12, 4))  # how many guesses, and at what width


@dataclass(frozen=True)
class Suggestion:
    """`total` is the guesses still to be made, this one included, over all the candidates. It can
    be reached; and if it is `proved`, this word can do no better."""

    word: str
    total: int
    mean: float
    proved: bool
    candidate: bool


@dataclass(frozen=True)
class Hint:
    """`proved` says that no guess is better than the first suggestion."""

    candidates: list[str]
    suggestions: list[Suggestion]
    proved: bool
    others: list[str]  # if there is no candidate: the allowed guesses that fit
    known: Knowledge
    notes: list[str]


def hint(
    clues: Iterable[Clue | str] = (),
    lists: WordLists | None = None,
    *,
    level: Level = "best",
    hard: bool = False,
    tries: int = USUAL_TRIES,
    top: int = USUAL_TOP,
    time: float = USUAL_TIME,
    threads: int | None = None,
    stop: Callable[[], bool] = bool,
) -> Hint:
    """The answer is among the candidates at every level. `time` is for the suggestions.

    Raises `ClueError`, and at Ctrl-C `Interrupted`.
    """
    deadline, lists = monotonic() + duration("the time", time), checked_lists(lists)
    if level not in LEVELS:
        raise InputError(f"the level is one of {', '.join(LEVELS)}, not {level!r}")
    left = whole_number("tries", tries, 1, MOST_TRIES)
    top, threads = whole_number("top", top, 1, 1000), thread_count(threads)
    given = tuple(
        Clue.parse(x, lists.length) for x in ([clues] if isinstance(clues, str) else clues)
    )
    check_agreement(given, lists.length)
    known = knowledge(given, lists.length)
    exact = fitting(lists.answers, known)
    candidates = roughly_fitting(lists.answers, given, lists.length) if level == "simple" else exact
    found = Hint(candidates, [], False, [], known, [])
    if not exact:
        others = fitting(lists.guesses, known)
        offer = (
            "these allowed guesses do: " + " ".join(others)
            if others
            else "nor does any allowed guess"
        )
        return replace(found, others=others, notes=[f"No listed answer fits the clues; {offer}."])
    if level != "best" or any(clue.word in exact for clue in given):
        return found

    def search(stop: Stop) -> Hint:
        try:
            advice = Advice(exact, lists.guesses, given, hard, left - len(given), stop)
            advice.work(top, threads, stop, lambda: stop() or monotonic() > deadline)
        except Stopped:
            return found
        return replace(
            found, suggestions=advice.suggestions(top), proved=advice.proved, notes=advice.notes
        )

    return interruptible(search, stop)


class Advice:
    """The best guesses for some candidates, as well as the time allows."""

    def __init__(
        self,
        candidates: Sequence[str],
        guesses: Sequence[str],
        clues: tuple[Clue, ...],
        hard: bool,
        tries: int,
        stop: Stop,
    ) -> None:
        self.notes: list[str] = []
        self._every_guess = len(candidates) * len(guesses) * len(guesses[0]) <= _QUICK_LETTERS
        if tries == 1 < len(candidates):
            self.notes.append("With one try left, each candidate is as likely to win as another.")
            self._every_guess, tries = False, MOST_TRIES
        elif not self._every_guess:
            self.notes.append("With so many candidates, only they were tried as guesses.")
        self.searcher = Searcher(candidates, guesses if self._every_guess else (), hard, stop=stop)
        self.searcher.make_room(min(len(candidates), 400))
        self.node, self.proved = (
            Node(tuple(range(len(candidates))), tries if tries > 0 else MOST_TRIES, clues),
            False,
        )
        self._leaders = Leaders(self.searcher, self.node, stop)

    def work(self, top: int, threads: int, stop: Stop, ended: Stop) -> None:
        """One suggestion is found whatever the time."""
        settled = self._search(top, threads, stop, ended)
        if not self._leaders.found and not stop():
            lack = "No way is sure" if settled else "No way was found that is sure"
            self.notes.append(
                f"{lack} to finish in the tries that are left, so these ignore that limit."
            )
            self.node = self.node._replace(tries=MOST_TRIES)
            self._leaders = Leaders(self.searcher, self.node, stop)
            self._search(top, threads, stop, ended)

    def suggestions(self, top: int) -> list[Suggestion]:
        size = len(self.node.answers)
        return [
            Suggestion(
                self.searcher.words[guess],
                total,
                total / size,
                width == EXACT and self._every_guess,
                guess < size,
            )
            for total, guess, width in self._leaders.best(top)
        ]

    def _search(self, top: int, threads: int, stop: Stop, ended: Stop) -> bool:
        self.proved = False
        with suppress(Stopped):
            for number, (tried, width) in enumerate(_ESTIMATES):
                self._leaders.estimate(
                    top, max(tried, top * bool(number)), width, threads, ended if number else stop
                )
            self._leaders.prove(1, threads, ended)
            self.proved = self._every_guess
            self._leaders.prove(top, threads, ended)
        return self.proved
