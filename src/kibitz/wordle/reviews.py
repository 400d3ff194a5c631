"""What each guess of a game cost against best play, and how lucky it was.

A guess is judged as a hint would judge it, by what the clues before it showed: against the likely
answers that fit, or against the other allowed words once no likely answer does.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.task import Task
from kibitz.wordle.game import MOST_TRIES, USUAL_TRIES, Game
from kibitz.wordle.lists import WordLists, checked_lists
from kibitz.wordle.solver.searcher import EXACT, NO_WAY, Node, Searcher
from kibitz.wordle.suggestions import About, Effort, Fitting, GuessSearch, Suggestion

_USUAL_TIME = 2.0  # seconds for a guess, roughly
_WIDTHS = (4, EXACT)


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
    answer: str,
    lists: WordLists | None = None,
    *,
    hard: bool = False,
    tries: int = USUAL_TRIES,
    time: float | None = None,
    threads: int | None = None,
    stop: Callable[[], bool] = bool,
) -> list[ReviewedGuess]:
    """Each guess gets a fixed amount of work, or `time` seconds on `threads`.

    The lists need not have the words; an answer that they lack counts as one more allowed word.
    Raises `GuessError`.
    """
    lists = checked_lists(lists)
    effort = Effort(time, _USUAL_TIME, threads, lists)
    game = Game(lists, answer, hard, tries, any_word=True)
    for guess in [guesses] if isinstance(guesses, str) else guesses:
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

    def review(self, turn: int) -> ReviewedGuess:
        word, shown = self.game.clues[turn]
        before, after = self._fitting(turn), self._fitting(turn + 1)
        search, size = self._search(turn), len(before.targets)
        limited = search.node
        best = self._best(search)
        costs, proved = self._costs(search.searcher, limited, word)
        if not (safe := NO_WAY not in costs.values()):
            costs, proved = self._costs(search.searcher, limited._replace(tries=MOST_TRIES), word)
        total = size + sum(costs.values())
        as_good = total <= best.total and (safe or search.node != limited)
        if word == self.game.answer:
            after, mean_after = Fitting([], []), 0.0
        elif after.about == before.about:
            mean_after = costs[shown] / len(after.targets)
        else:  # these colours ruled out every likely answer
            mean_after = self._best(self._search(turn + 1)).mean
        return ReviewedGuess(
            guess=word,
            colours=shown,
            candidates=len(before.candidates),
            left=len(after.candidates),
            mean=total / size,
            best=word if as_good else best.word,
            best_mean=total / size if as_good else best.mean,
            cost=max(total - best.total, 0) / size,
            luck=total / size - (1 + mean_after),
            safe=safe,
            proved=proved and search.proved,
            others=len(before.others),
            others_left=len(after.others),
            about=before.about,
        )

    def _fitting(self, turn: int) -> Fitting:
        words, answer = Fitting.of(self.game.lists, self.game.clues[:turn]), self.game.answer
        if answer in words.candidates:
            return words
        return words._replace(others=sorted({*words.others, answer}))

    def _search(self, turn: int) -> GuessSearch:
        game, words = self.game, self._fitting(turn)
        return GuessSearch(
            words, game.lists, game.clues[:turn], game.hard, game.tries - turn, self.task
        )

    def _best(self, search: GuessSearch) -> Suggestion:
        search.run(1, self.effort.limit(self.task, 1 / 2))
        if not (suggestions := search.suggestions(1)):
            raise Stopped
        return suggestions[0]

    def _costs(self, searcher: Searcher, node: Node, word: str) -> tuple[dict[str, int], bool]:
        """The total of each group that a guess makes, and whether they are all proved."""
        groups, ended = searcher.groups(node, word), self.effort.limit(self.task, 1 / 2).stop
        costs = {shown: searcher.best_cost(x, 1, self.task.stop) for shown, x in groups.items()}
        with suppress(Stopped):
            for width in _WIDTHS:
                for shown in sorted(groups, key=costs.__getitem__):
                    costs[shown] = searcher.best_cost(groups[shown], width, ended, costs[shown])
            return costs, True
        return costs, False
