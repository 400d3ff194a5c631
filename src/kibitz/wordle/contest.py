"""Wordle in the arena: both players get the same answer, and the fewer guesses win."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from kibitz.core.errors import InputError, quoted, whole_number
from kibitz.core.tasks.executors import Stop
from kibitz.core.tasks.task import Task
from kibitz.fair import Source
from kibitz.wordle.clues import Clue, plain_word
from kibitz.wordle.game import MOST_TRIES, USUAL_TRIES, Game
from kibitz.wordle.knowledge import fitting, knowledge
from kibitz.wordle.lists import WordLists
from kibitz.wordle.solver.root import RootSearch
from kibitz.wordle.solver.searcher import Node, Searcher

_REMEMBERED = 100_000


@dataclass(frozen=True)
class View:
    clues: tuple[Clue, ...]
    candidates: list[str]
    lists: WordLists
    hard: bool
    tries: int


class Duel:
    """Seat 0 plays its game out, and then seat 1. Not finding the answer counts one guess more."""

    def __init__(self, game: Game) -> None:
        self._games = [game, game]

    @property
    def mover(self) -> int:
        return 1 if self._games[0].over else 0

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(len(game.clues) + (0 if game.won else 1) for game in self._games)

    @property
    def result(self) -> float | None:
        if not self._games[1].over:
            return None
        first, second = self.scores
        if first == second:
            return 0.5
        return 1.0 if first < second else 0.0

    def view(self) -> View:
        game = self._games[self.mover]
        candidates = fitting(game.lists.answers, knowledge(game.clues, game.lists.length))
        return View(game.clues, candidates, game.lists, game.hard, game.tries)

    def play(self, move: str, seconds: float) -> None:
        self._games[self.mover] = self._games[self.mover].guess(move)

    def __str__(self) -> str:
        lines = (f"Player {n}: {' '.join(map(str, x.clues))}" for n, x in enumerate(self._games, 1))
        return "\n".join([f"The answer is {self._games[0].answer}.", *lines])


class Random:
    """Guesses any word that could be the answer."""

    def __init__(self, opener: str | None = None) -> None:
        self._opener = opener

    def begin(self, contest: "Wordle", source: Source) -> None:
        self._contest, self._source = contest, source
        self._opener = self._opener and plain_word(self._opener, contest.lists.length)
        if self._opener and self._opener not in contest.lists.guesses:
            raise InputError(f"the opener {quoted(self._opener)} is not in the word list")

    def choose(self, view: View, stop: Stop = bool) -> str:
        return self._opener if self._opener and not view.clues else self._next(view, stop)

    def _next(self, view: View, stop: Stop) -> str:
        return view.candidates[self._source.below(len(view.candidates))]


class Greedy(Random):
    """Makes the guess that splits the candidates best, and looks no further."""

    def _next(self, view: View, stop: Stop) -> str:
        return self._contest.guess_for(view.clues, 0, stop)


class Best(Random):
    """Searches for the least total of guesses, trying the `width` likeliest at each step."""

    def __init__(self, opener: str | None = None, width: int = 8) -> None:
        super().__init__(opener)
        self._width = whole_number("width", width, 1, 100_000)

    def _next(self, view: View, stop: Stop) -> str:
        return self._contest.guess_for(view.clues, self._width, stop)


class Wordle:
    """Both players get the same answer, and the fewer guesses win."""

    players: ClassVar[dict[str, type]] = {"best": Best, "greedy": Greedy, "random": Random}

    def __init__(
        self,
        answers: Path | None = None,
        guesses: Path | None = None,
        length: int | None = None,
        hard: bool = False,
        tries: int = USUAL_TRIES,
    ) -> None:
        self.lists = WordLists(answers, guesses, length).as_dealt()
        self.notes, self._hard = self.lists.notes, hard
        self._tries = whole_number("tries", tries, 1, MOST_TRIES)
        self._guesses: dict[tuple[tuple[Clue, ...], int], str] = {}

    def start(self, source: Source) -> Duel:
        return Duel(Game.random(self.lists, source, hard=self._hard, tries=self._tries))

    def guess_for(self, clues: tuple[Clue, ...], width: int, stop: Stop) -> str:
        guess = self._guesses.get((clues, width)) or self._search(clues, width, stop)
        if len(self._guesses) < _REMEMBERED:
            self._guesses[clues, width] = guess
        return guess

    def _search(self, clues: tuple[Clue, ...], width: int, stop: Stop) -> str:
        """Each search starts afresh, so that no game depends on those before it."""
        candidates = fitting(self.lists.answers, knowledge(clues, self.lists.length))
        if len(candidates) <= 2 or len(clues) == self._tries - 1:
            return candidates[0]
        searcher = Searcher(candidates, self.lists.guesses, self._hard)
        searcher.make_room(min(len(candidates), 400))
        node = Node(tuple(range(len(candidates))), self._tries - len(clues), clues)
        search = RootSearch(searcher, node, stop)
        if width:
            search.estimate(1, width, width, Task(stop=stop))
        best = search.best(1)
        return searcher.words[best[0].guess if best else next(iter(search.bounds))]
