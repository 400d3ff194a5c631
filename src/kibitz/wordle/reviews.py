"""What each guess of a game cost against best play, and how lucky it was."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from kibitz.core.errors import duration
from kibitz.core.tasks.executors import Stop, Stopped
from kibitz.core.tasks.interrupts import interruptible
from kibitz.core.tasks.parallel import thread_count
from kibitz.wordle.game import MOST_TRIES, USUAL_TRIES, Game
from kibitz.wordle.hints import Advice
from kibitz.wordle.knowledge import fitting, knowledge
from kibitz.wordle.lists import WordLists, checked_lists
from kibitz.wordle.solver.searcher import EXACT, NO_WAY, Node

USUAL_TIME = 2.0  # seconds for a guess
_WIDTHS = (4, EXACT)


@dataclass(frozen=True)
class ReviewedGuess:
    """Means are of the guesses still to be made, this one included, with best play afterwards."""

    guess: str
    colours: str
    candidates: int  # before it
    left: int
    mean: float
    best: str
    best_mean: float
    cost: float  # the one mean less the other
    luck: float  # the guesses that these colours saved, against the mean
    safe: bool  # whether it kept a sure finish within the tries
    proved: bool


def review(
    guesses: Iterable[str],
    answer: str,
    lists: WordLists | None = None,
    *,
    hard: bool = False,
    tries: int = USUAL_TRIES,
    time: float = USUAL_TIME,
    threads: int | None = None,
    stop: Callable[[], bool] = bool,
) -> list[ReviewedGuess]:
    """`time` is for each guess. The lists need not have the words. Raises `GuessError`."""
    game = Game(lists := checked_lists(lists), answer, hard, tries, any_word=True)
    for guess in [guesses] if isinstance(guesses, str) else guesses:
        game = game.guess(guess)
    duration("the time", time)
    answers, threads = sorted({*lists.answers, game.answer}), thread_count(threads)

    def search(stop: Stop) -> list[ReviewedGuess]:
        found = []
        with suppress(Stopped):
            for turn in range(len(game.clues)):
                candidates = fitting(answers, knowledge(game.clues[:turn], lists.length))
                advice = Advice(
                    candidates, lists.guesses, game.clues[:turn], hard, tries - turn, stop
                )
                found.append(_reviewed(advice, *game.clues[turn], time, threads, stop))
        return found

    return interruptible(search, stop)


def _reviewed(
    advice: Advice, word: str, shown: str, time: float, threads: int, stop: Stop
) -> ReviewedGuess:
    def within(seconds: float) -> Stop:
        deadline = monotonic() + seconds
        return lambda: stop() or monotonic() > deadline

    limited, size = advice.node, len(advice.node.answers)
    advice.work(1, threads, stop, within(time / 2))
    costs, proved = _costs(advice, limited, word, stop, within(time / 2))
    if not (safe := NO_WAY not in costs.values()):
        costs, proved = _costs(
            advice, limited._replace(tries=MOST_TRIES), word, stop, within(time / 2)
        )
    if not (suggestions := advice.suggestions(1)):
        raise Stopped
    total, group = size + sum(costs.values()), advice.searcher.groups(limited, word).get(shown)
    best, best_total = suggestions[0].word, suggestions[0].total
    if total <= best_total and (safe or advice.node != limited):
        best, best_total = word, total
    left = len(group.answers) if group else 0
    luck = total / size - (1 + costs[shown] / left if left else 1)
    cost = max(total - best_total, 0) / size
    return ReviewedGuess(
        word,
        shown,
        size,
        left,
        total / size,
        best,
        best_total / size,
        cost,
        luck,
        safe,
        proved and advice.proved,
    )


def _costs(
    advice: Advice, node: Node, word: str, stop: Stop, ended: Stop
) -> tuple[dict[str, int], bool]:
    """Of each group that a guess makes, and whether they are all proved."""
    searcher = advice.searcher
    groups = searcher.groups(node, word)
    costs = {shown: searcher.best_cost(group, 1, stop) for shown, group in groups.items()}
    with suppress(Stopped):
        for width in _WIDTHS:
            for shown in sorted(groups, key=costs.__getitem__):
                costs[shown] = searcher.best_cost(groups[shown], width, ended, costs[shown])
        return costs, True
    return costs, False
