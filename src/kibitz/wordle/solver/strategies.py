"""A whole strategy, as the guesses that it makes for each answer."""

from collections.abc import Iterator

from kibitz.core.tasks.executors import Stop
from kibitz.wordle.solver.searcher import EXACT, NO_WAY, Node, Searcher
from kibitz.wordle.solver.table import checked


def games(
    searcher: Searcher, node: Node, word: str, totals: dict[str, tuple[int, int]], stop: Stop
) -> Iterator[list[str]]:
    """After a guess, each group's colours give a total that can be reached, and at what width."""
    if any(searcher.words[answer] == word for answer in node.answers):
        yield [word]
    for shown, group in searcher.groups(node, word).items():
        total, width = totals[shown]
        following = searcher.words[_guess_reaching(searcher, group, total, width, stop)]
        costs = {
            x: (searcher.best_cost(y, width, stop), width)
            for x, y in searcher.groups(group, following).items()
        }
        yield from ([word, *rest] for rest in games(searcher, group, following, costs, stop))


def _guess_reaching(searcher: Searcher, node: Node, total: int, width: int, stop: Stop) -> int:
    if len(node.answers) <= 2:
        return node.answers[0]
    with searcher.at(node, stop) as search:
        ranked: list[tuple[int, int]] = checked(search.ranking(min(total + 1, NO_WAY)))
        # A narrow search may have leant on exact costs that the memo has since dropped.
        for each in width, EXACT:
            for guess, _ in ranked:
                if checked(search.cost_of(guess, total + 1, each)) <= total:
                    return guess
    raise AssertionError(f"no guess reaches {total}")
