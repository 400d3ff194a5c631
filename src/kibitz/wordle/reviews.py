"""What each guess of a game cost against best play, and how lucky it was.

A guess is judged as a hint would judge it, by what the clues before it showed.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.task import Task
from kibitz.wordle.game import USUAL_TRIES, Game
from kibitz.wordle.grids import answer_in
from kibitz.wordle.lists import WordLists, checked_lists
from kibitz.wordle.searches import search_for
from kibitz.wordle.suggestions import About, Effort, Fitting, Judgement, Suggestion

_USUAL_TIME = 2.0  # seconds for a guess, roughly


@dataclass(frozen=True)
class ReviewedGuess:
    """Means are of the guesses still to be made, this one included, with best play afterwards.
    They, `safe` and `proved` are for the list that `about` names."""

    guess: str
    colours: str
    candidates: int  # the likely answers that fitted before it
    left: int  # and after it
    mean: float
    best: str
    best_mean: float
    cost: float  # the one mean less the other
    luck: float  # the guesses that these colours saved, against the mean
    safe: bool  # whether it kept a sure finish within the tries
    proved: bool
    others: int  # the other allowed words that fitted before it
    others_left: int  # and after it
    about: About


def review(
    guesses: Iterable[str],
    answer: str | None = None,
    lists: WordLists | None = None,
    *,
    grid: str | None = None,
    hard: bool = False,
    tries: int = USUAL_TRIES,
    time: float | None = None,
    threads: int | None = None,
    stop: Callable[[], bool] = bool,
) -> list[ReviewedGuess]:
    """Each guess gets a fixed amount of work, or `time` seconds on `threads`.

    `grid` is the squares that a game shares. If its last row is green, it gives the `answer`.
    The lists need not have the words; an answer that they lack counts as one more allowed word.
    Raises `GuessError`.
    """
    lists = checked_lists(lists)
    effort = Effort(time, _USUAL_TIME, threads, lists)
    guesses = [guesses] if isinstance(guesses, str) else list(guesses)
    game = Game(lists, answer_in(grid, guesses, answer, lists.length), hard, tries, any_word=True)
    for guess in guesses:
        game = game.guess(guess)

    def search(task: Task) -> list[ReviewedGuess]:
        found, reviewer = [], _Reviewer(game, effort, task)
        with suppress(Stopped):
            for turn in range(len(game.clues)):
                found.append(reviewer.review(turn))
        return found

    return Task(effort.threads, stop=stop).run(search)


@dataclass(frozen=True)
class _Reviewer:
    game: Game
    effort: Effort
    task: Task
    known: dict[int, tuple[Suggestion, Judgement]] = field(default_factory=dict)

    def review(self, turn: int) -> ReviewedGuess:
        word, shown = self.game.clues[turn]
        before, after = self._fitting(turn), self._fitting(turn + 1)
        best, judged = self._judged(turn)
        if word == self.game.answer:
            after, mean_after = Fitting([], [], after.about, {}), 0.0
        elif judged.after is None:
            mean_after = self._judged(turn + 1)[0].mean
        else:
            mean_after = judged.after
        return ReviewedGuess(
            guess=word,
            colours=shown,
            candidates=len(before.candidates),
            left=len(after.candidates),
            mean=judged.mean,
            best=word if judged.is_best else best.word,
            best_mean=judged.mean if judged.is_best else best.mean,
            cost=0 if judged.is_best else max(judged.mean - best.mean, 0),
            luck=judged.mean - (1 + mean_after),
            safe=judged.is_safe,
            proved=judged.proved,
            others=len(before.others),
            others_left=len(after.others),
            about=before.about,
        )

    def _fitting(self, turn: int) -> Fitting:
        return Fitting.of(self.game.lists, self.game.clues[:turn], self.game.answer)

    def _judged(self, turn: int) -> tuple[Suggestion, Judgement]:
        """The best guess and the one that was played. After the last, the answer stands in."""
        if turn not in self.known:
            game, task, words = self.game, self.task, self._fitting(turn)
            word, shown = game.clues[turn] if turn < len(game.clues) else (game.answer, "")
            limited = self.effort.limit(task, 1 / 2)
            search = search_for(
                words, game.lists, game.clues[:turn], game.hard, game.tries - turn, task, [word]
            )
            search.run(1, limited)
            if not (best := search.suggestions(1)):
                raise Stopped
            judged = search.judge(word, shown, self.effort.limit(task, 1 / 2))
            self.known[turn] = best[0], judged._replace(proved=judged.proved and search.proved)
        return self.known[turn]
