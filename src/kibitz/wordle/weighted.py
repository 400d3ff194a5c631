"""The search for the next guess, where some answers are likelier than others."""

import math
from array import array
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from kibitz.core.tasks.executors import Stop, Stopped
from kibitz.core.tasks.task import Task
from kibitz.wordle.clues import Clue
from kibitz.wordle.lists import WordLists
from kibitz.wordle.solver.searcher import EXACT
from kibitz.wordle.solver.table import (
    Table,
    checked,
    likeliest_first,
    packed_demands,
    pair_bytes,
    polling,
)
from kibitz.wordle.suggestions import Fitting, Judgement, Suggestion

# What running out of tries costs, in guesses. Kibitz's own weights cover so many rare words that
# no way finds them all in time; in a stated list, every answer is to be found if it can be.
_USUAL_PENALTY, _STATED_PENALTY = 10, 1 << 23
_WHOLE = 1 << 31  # what the kernel's weights add up to
_NO_LIMIT, _OVERTIME = 1 << 60, -1
_TABLE_BYTES, _FEWEST_GUESSES = 36_000_000, 4000
_STAGES = ((12, 1), (6, 2), (40, 1), (10, 4), (150, 2), (10, 12))  # guesses, and at what width
_WORK_PER_POLL = 120  # for each allowed guess


class _Found(NamedTuple):
    cost: int
    lost: int
    width: int


class WeightedSearch:
    """The guesses that need the fewest on average, as well as the effort allows.

    `also` is a word to be judged, which the lists may lack.
    """

    def __init__(
        self,
        words: Fitting,
        lists: WordLists,
        clues: tuple[Clue, ...],
        hard: bool,
        tries: int,
        task: Task,
        also: Sequence[str] = (),
        room: float = 1,
        build: str | None = None,
    ) -> None:
        self.notes: list[str] = []
        self.proved = False
        self._words, self._task, self._tries = words, task, tries if tries > 0 else _OVERTIME
        self._is_stated = lists.is_stated
        self._penalty = _STATED_PENALTY if lists.is_stated else _USUAL_PENALTY
        chances, guesses = self._fit_in_memory(words.chances, lists, room)
        self._table = table = Table(list(chances), [*guesses, *also], build)
        table.fill(task.stop)
        weights = array("q", (max(round(x * _WHOLE), 1) for x in chances.values()))
        self._whole, self._demands = sum(weights), packed_demands(clues if hard else ())
        period = _WORK_PER_POLL * len(lists.guesses) // pair_bytes(lists.length)
        self._kernel = table.kernels.WeightedSearch(
            table.patterns, memoryview(weights), hard, self._penalty, period
        )
        unlisted, known = set(also).difference(lists.guesses, chances), lists.weights
        ranked = sorted(
            (score, -known.get(word, 0), guess, bound)
            for score, bound, guess in self._kernel.ranking(*self._demands)
            if (word := table.words[guess]) not in unlisted and (tries != 1 or word in chances)
        )
        self._bounds = {guess: bound for _, _, guess, bound in ranked}
        self._found: dict[int, _Found] = {}

    def _fit_in_memory(
        self, chances: dict[str, float], lists: WordLists, room: float
    ) -> tuple[dict[str, float], Sequence[str]]:
        """The answers to play for, likeliest first, and the guesses to try."""
        pairs, guesses = round(room * _TABLE_BYTES) // pair_bytes(lists.length), lists.guesses
        self._is_complete = len(chances) * len(guesses) <= pairs
        if self._is_complete:
            return chances, guesses
        fewest = round(room * _FEWEST_GUESSES)
        most = math.isqrt(pairs + fewest**2 // 4) - fewest // 2
        if len(chances) > most:
            chances = _sample(chances, most)
            self.notes.append(
                f"With so many words left, a sample of {len(chances):,} stood for them, so the "
                "true figures are higher."
            )
        others = pairs // len(chances) - len(chances)
        return chances, likeliest_first(guesses, list(chances))[:others]

    def run(self, top: int, limited: Task) -> None:
        """One suggestion is found however soon the `limited` task stops."""
        ranked = list(self._bounds)
        with suppress(Stopped):
            self._improve(ranked[:1], 1, top, self._task.stop)
            for count, width in _STAGES:
                likeliest = dict.fromkeys([*self._best(), *ranked])
                self._improve(list(likeliest)[: max(count, top)], width, top, limited.stop)
            likeliest = dict.fromkeys([*self._best(), *ranked])
            self._improve(list(likeliest), EXACT, 1, limited.stop)
            self.proved = self._is_complete
            self._improve(list(likeliest), EXACT, top, limited.stop)
        if self._is_stated and self._found and self._found[self._best()[0]].lost:
            lack = "No way is sure" if self.proved else "No way was found that is sure"
            self.notes.append(f"{lack} to finish in the tries that are left, so these risk least.")

    def suggestions(self, top: int) -> list[Suggestion]:
        found, chances = [], self._words.chances
        for guess in self._best()[:top]:
            word, (mean, risk, proved) = self._table.words[guess], self._figures(self._found[guess])
            fits = word in chances or word in self._words.others
            found.append(Suggestion(word, mean * len(chances), mean, proved, fits, risk))
        return found

    def judge(self, word: str, shown: str, limited: Task) -> Judgement:
        guess = self._table.words.index(word)
        if guess not in self._found:
            self._try(guess, 1, _NO_LIMIT, self._task.stop)
        with suppress(Stopped):
            for width in 2, 4, 12, EXACT:
                self._try(guess, width, _NO_LIMIT, limited.stop)
        mine, best = self._found[guess], self._found[self._best()[0]]
        mean, risk, proved = self._figures(mine)
        # Among Kibitz's own words there is always some risk, so only a real one is pointed out.
        is_safe = not risk if self._is_stated else risk < 0.01
        return Judgement(mean, None, is_safe, mine.cost == best.cost, proved)

    def _figures(self, found: _Found) -> tuple[float, float, bool]:
        """The mean, the risk of running out of tries, and whether they are proved."""
        mean = (found.cost - self._penalty * found.lost) / self._whole
        risk = 1 if self._tries == _OVERTIME else found.lost / self._whole
        return mean, risk, found.width == EXACT and self._is_complete

    def _best(self) -> list[int]:
        """Of equal guesses, the one that was tried first: it may win, or is the commoner word."""
        return sorted(self._found, key=lambda guess: self._found[guess].cost)

    def _improve(self, guesses: list[int], width: int, top: int, stop: Stop) -> None:
        """Find each one's cost, unless it cannot be among the `top`."""

        def to_beat() -> int:
            best = self._best()
            return self._found[best[top - 1]].cost if len(best) >= top else _NO_LIMIT

        limit = to_beat()
        for guess in guesses:
            if guess in self._found:
                is_new = self._found[guess].cost <= limit and self._try(guess, width, limit, stop)
            else:
                is_new = self._bounds[guess] < limit and self._try(guess, width, limit, stop)
            if is_new:
                limit = to_beat()

    def _try(self, guess: int, width: int, limit: int, stop: Stop) -> bool:
        """Whether it costs no more than it was known to, or else less than the limit."""
        if known := self._found.get(guess):
            if known.width == EXACT or EXACT != width <= known.width:
                return False
            limit = known.cost + 1
        with polling(stop) as poll:
            found = self._kernel.cost_of(guess, self._tries, *self._demands, limit, width, poll)
        cost, lost = checked(found)
        if cost < limit:
            self._found[guess] = _Found(cost, lost, width)
        return bool(cost < limit)


def _sample(chances: Mapping[str, float], count: int) -> dict[str, float]:
    """The likeliest words as they are, and evenly spaced ones that share the chance of the rest."""
    words, rest, kept = list(chances), 1.0, 0
    while kept < count - 1 and chances[words[kept]] >= rest / (count - kept):
        rest, kept = rest - chances[words[kept]], kept + 1
    step, drawn = rest / (count - kept), {x: chances[x] for x in words[:kept]}
    for word, reached in zip(
        words[kept:], accumulate(chances[x] for x in words[kept:]), strict=True
    ):
        if reached > (len(drawn) - kept + 0.5) * step and len(drawn) < count:
            drawn[word] = step
    return drawn
