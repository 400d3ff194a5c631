"""The search for the next guess, where all answers are equally likely."""

from contextlib import suppress

from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.task import Task
from kibitz.wordle.clues import Clue
from kibitz.wordle.game import MOST_TRIES
from kibitz.wordle.lists import WordLists
from kibitz.wordle.solver.root import RootSearch
from kibitz.wordle.solver.searcher import EXACT, NO_WAY, Node, Searcher
from kibitz.wordle.suggestions import Fitting, Judgement, Suggestion

_QUICK_LETTERS = 200_000_000  # in all the pairs of an answer and a guess
_QUICKER = 3  # than a table is prepared for a search with weights
_ESTIMATES = ((1, 1), (12, 1), (12, 4))  # how many guesses, and at what width
_MOST_FOR_TIES = 50  # answers; with more, equal totals are rare and slow to find


class EvenSearch:
    """The best guesses for finding one of the targets, as well as the effort allows."""

    def __init__(
        self,
        words: Fitting,
        lists: WordLists,
        clues: tuple[Clue, ...],
        hard: bool,
        tries: int,
        task: Task,
        room: float = 1,
    ) -> None:
        self.notes: list[str] = []
        self.proved = False
        self._fitting, self._common = {*words.candidates, *words.others}, set(lists.answers)
        self._task, targets, guesses = task, list(words.chances), lists.guesses
        letters = len(targets) * len(guesses) * lists.length
        self._every_guess = letters <= _QUICK_LETTERS * min(_QUICKER * room, 1)
        if tries == 1 < len(targets):
            self.notes.append("With one try left, only words that may be the answer were tried.")
            self._every_guess, tries = False, MOST_TRIES
        elif not self._every_guess:
            self.notes.append("With so many answers left, only they were tried as guesses.")
        tried = guesses if self._every_guess and len(targets) > 1 else ()
        self._searcher = Searcher(targets, tried, hard, stop=task.stop)
        self._searcher.make_room(min(len(targets), 400))
        self._node = Node(tuple(range(len(targets))), tries if tries > 0 else MOST_TRIES, clues)
        self._as_given = self._node
        self._root = RootSearch(self._searcher, self._node, task.stop, self._preference)

    def run(self, top: int, limited: Task) -> None:
        """One suggestion is found however soon the `limited` task stops."""
        settled = self._search(top, limited)
        if not self._root.found and not self._task.stop():
            lack = "No way is sure" if settled else "No way was found that is sure"
            self.notes.append(
                f"{lack} to finish in the tries that are left, so these ignore that limit."
            )
            self._node = self._node._replace(tries=MOST_TRIES)
            self._root = RootSearch(self._searcher, self._node, self._task.stop, self._preference)
            self._search(top, limited)

    def suggestions(self, top: int) -> list[Suggestion]:
        size, found = len(self._node.answers), []
        for total, guess, width in self._root.best(top):
            word, proved = self._searcher.words[guess], width == EXACT and self._every_guess
            found.append(Suggestion(word, total, total / size, proved, word in self._fitting))
        return found

    def judge(self, word: str, shown: str, limited: Task) -> Judgement:
        """After `run`."""
        node, size = self._as_given, len(self._node.answers)
        costs, proved = self._costs(node, word, limited)
        if not (is_safe := NO_WAY not in costs.values()):
            costs, proved = self._costs(node._replace(tries=MOST_TRIES), word, limited)
        total, group = size + sum(costs.values()), self._searcher.groups(node, word).get(shown)
        is_best = total <= self._root.best(1)[0].total and (is_safe or self._node != node)
        after = costs[shown] / len(group.answers) if group else None
        return Judgement(total / size, after, is_safe, is_best, proved)

    def _costs(self, node: Node, word: str, limited: Task) -> tuple[dict[str, int], bool]:
        """The total of each group that a guess makes, and whether they are all proved."""
        groups, cost = self._searcher.groups(node, word), self._searcher.best_cost
        costs = {shown: cost(x, 1, self._task.stop) for shown, x in groups.items()}
        with suppress(Stopped):
            for width in 4, EXACT:
                for shown in sorted(groups, key=costs.__getitem__):
                    costs[shown] = cost(groups[shown], width, limited.stop, costs[shown])
            return costs, True
        return costs, False

    def _preference(self, guess: int) -> int:
        """A target, then another word that may be the answer, then a word that people know."""
        word = self._searcher.words[guess]
        if word in self._fitting:
            return 0 if guess < len(self._node.answers) else 1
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
            if len(self._node.answers) <= _MOST_FOR_TIES:
                self._root.break_ties(top, limited.stop)
        return self.proved
