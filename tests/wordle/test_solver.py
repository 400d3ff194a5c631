import json
import random
from itertools import product
from math import inf

import pytest

from kibitz.core import InputError
from kibitz.core.io import tables
from kibitz.core.native import builds
from kibitz.wordle import WordLists, hint, review, solve
from kibitz.wordle.solver.root import RootSearch
from kibitz.wordle.solver.searcher import EXACT, NO_WAY, Node, Searcher
from tests.scrabble.test_solver import after_polls
from tests.support import SHARED, needs_shared
from tests.wordle.plain import least_total, obeys, plain_colours, replayed, total_with

BUILDS = [*builds.available("wordle"), builds.UNCOMPILED]
FAMILY = ["fight", "light", "might", "night", "right", "sight", "tight"]


def little(seed):
    """Families that differ in few places, so that tries run out and hard mode bites."""
    rng = random.Random(seed)
    length = rng.choice([4, 4, 5, 6, 8])
    places = [rng.sample("abcdefg", rng.choice([1, 1, 2, 6])) for _ in range(length - 1)]
    words = list(map("".join, product(*places, "abcdefg")))
    answers = rng.sample(words, min(len(words), rng.randint(1, 13)))
    others = ["".join(rng.choices("abcdefg", k=length)) for _ in range(rng.randint(1, 7))]
    return WordLists(answers, others), rng.random() < 0.5, rng.choice([1, 2, 3, 3, 4, 4, 6])


@pytest.mark.no_vectors
@pytest.mark.sanitized
@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("length", [4, 5, 6, 8])
def test_the_table_of_colours(monkeypatch, build, length):
    rng = random.Random(length)
    words = sorted({"".join(rng.choices("abcz", k=length)) for _ in range(150)})
    rows = memoryview(bytearray(1 << 13))
    monkeypatch.setattr("kibitz.wordle.solver.table.zeros", lambda size, **_: rows[:size])
    searcher = Searcher(words[:12], words, False, build=build)
    stride = searcher._table._stride
    for answer, guess in product(range(12), range(len(words))):
        at = answer * stride * (1 + (length > 5)) + guess
        shown = plain_colours(searcher.words[guess], searcher.words[answer])
        digits = shown.translate(str.maketrans("-YG", "012"))[::-1]
        assert rows[at] + 243 * rows[at + stride] * (length > 5) == int(digits, 3)


@pytest.mark.slow
@pytest.mark.parametrize("build", BUILDS)
def test_totals_equal_an_exhaustive_search(build):
    possible = 0
    for seed in range(count := 25 if build == "python" else 250):
        lists, hard, tries = little(seed)
        expected = least_total(lists.answers, lists.guesses, tries, hard)
        searcher, root = (
            Searcher(lists.answers, lists.guesses, hard, build=build),
            Node(tuple(range(len(lists.answers))), tries),
        )
        assert searcher.best_cost(root, 2, bool) >= min(expected, NO_WAY)
        assert searcher.best_cost(root, EXACT, bool) == min(expected, NO_WAY), seed
        possible += expected < inf
    assert 0.3 < possible / count < 0.9


@pytest.mark.slow
@pytest.mark.no_vectors
@pytest.mark.parametrize("first", [pytest.param(0, marks=pytest.mark.sanitized), 50, 100])
@pytest.mark.parametrize("large", [300, 3])
def test_solve_and_its_strategies(monkeypatch, large, first):
    monkeypatch.setattr("kibitz.wordle.solver.solve._LARGE", large)
    for seed in range(first, first + 50):
        lists, hard, tries = little(seed)
        for opener in None, lists.guesses[seed % len(lists.guesses)]:
            found = solve(
                lists, opener, hard=hard, tries=tries, strategy=True, threads=1 + seed % 2
            )
            rules = lists.answers, lists.guesses, tries, hard
            expected = total_with(opener, *rules) if opener else least_total(*rules)
            assert found.proved and (found.total or inf) == expected, seed
            if found.total:
                assert (
                    replayed(found.strategy, lists, hard, tries)
                    == expected
                    == total_with(found.opener, *rules)
                )


@pytest.mark.slow
def test_hints_and_reviews_equal_an_exhaustive_search():
    for seed in range(120):
        lists, hard, _ = little(seed)
        first, answer = lists.guesses[0], lists.answers[-1]
        shown = plain_colours(first, answer)
        found = hint([f"{first}:{shown}"], lists, hard=hard, tries=14, time=1e6, top=3)
        allowed = tuple(x for x in lists.guesses if not hard or obeys(x, first, shown))
        left = tuple(found.candidates)
        for suggestion in found.suggestions:
            assert suggestion.proved and suggestion.word in allowed
            assert suggestion.total == total_with(suggestion.word, left, allowed, len(left), hard)
        if first != answer:
            assert found.proved and found.suggestions[0].total == least_total(
                left, allowed, len(left), hard
            )
        if len(lists.answers) < 7:
            (step,) = review([first], answer, lists, hard=hard, tries=7, time=1e6)
            rules, size = (lists.answers, lists.guesses, 7, hard), len(lists.answers)
            assert step.proved and step.cost == pytest.approx(
                (total_with(first, *rules) - least_total(*rules)) / size
            )
            luck = [review([first], x, lists, hard=hard, tries=7)[0].luck for x in lists.answers]
            assert sum(luck) == pytest.approx(0)


def test_a_family_in_hard_mode():
    lists = WordLists(FAMILY, ["flams"])
    assert (solve(lists).total, solve(lists, "fight", hard=True).total) == (17, None)
    found = hint(["fight:-GGGG"], lists, hard=True)
    assert "No way is sure" in found.notes[0] and found.suggestions[0].total == 21
    last = hint(["fight:-GGGG"], lists, tries=2)
    assert all(x.candidate for x in last.suggestions) and not last.proved
    assert not review(["fight"], "tight", lists, hard=True)[0].safe


@pytest.mark.parametrize("opener", [None, "jumpy"])
def test_a_search_that_is_stopped_has_a_real_strategy_and_resumes(home, opener):
    usual = WordLists()
    answers = usual.puzzles[:: 7 if opener is None else 3]
    lists = WordLists(answers, [*usual.guesses[::6], "jumpy"])
    whole, settled = solve(lists, opener, threads=1), []
    assert not (home / "cache" / "wordle").exists()
    timed = solve(lists, opener, time=1e-9, strategy=True)
    assert (
        not timed.proved and replayed(timed.strategy, lists, False, 6) == timed.total >= whole.total
    )
    for polls in range(100, 10_000, 100):
        settled.append((part := solve(lists, opener, threads=1, stop=after_polls(polls))).settled)
        if part.proved:
            break
    assert part.total == whole.total and settled == sorted(settled) and settled[-1] == part.of


def test_a_checkpoint_of_the_wrong_shape_is_done_again(home):
    lists = WordLists(FAMILY, ["flams"])
    assert not solve(lists, "flams", time=1e-9).proved
    (path,) = (home / "cache" / "wordle").iterdir()
    facts = {"costs": {"-----": "many"}, "sets": []}
    tables.save(tables.Format("wordle-search", 1), tables.Tables(facts, {}), path)
    assert solve(lists, "flams").total == 17


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"opener": "zzzzz"}, "not in the word list"),
        ({"opener": "cat"}, "3 letters"),
        ({"tries": 0}, "tries"),
        ({"time": 0}, "time"),
        ({"memory": 10}, "memory"),
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(InputError, match=cause):
        solve(WordLists(FAMILY), **settings)


@pytest.mark.slow
@pytest.mark.parametrize("length", [5, 7])
def test_a_large_set_is_ranked_by_true_bounds(length):
    usual = WordLists(length=length)
    answers = usual.answers[:140]
    for size in 140, 100:
        searcher = Searcher(answers, usual.guesses[::200], False)
        bounds = RootSearch(searcher, Node(tuple(range(size)), 6), bool).bounds
        for guess, word in enumerate(searcher.words):
            kinds = len({plain_colours(word, x) for x in answers[:size]})
            assert kinds == 1 or bounds[guess] == 3 * size - kinds - (guess < size)


def test_lists_too_large_for_the_cap():
    with pytest.raises(InputError, match=r"need \d+ MB"):
        solve(WordLists(length=8), memory=128)


@pytest.mark.slow
@needs_shared
def test_reference_totals():
    """The two largest cases are left to the benchmark."""
    folder = SHARED / "wordle"
    original = WordLists(folder / "answers-2315.txt", folder / "guesses-12972.txt")
    for hard, total in (False, 7920), (True, 8122):
        found = solve(original, "salet", hard=hard, strategy=True)
        assert found.proved and found.total == total == replayed(found.strategy, original, hard, 6)
    for case in map(json.loads, (folder / "optima.jsonl").read_text().splitlines()):
        if len(case["answers"]) <= 400:
            found = solve(WordLists(case["answers"], original.guesses), hard=case["mode"] == "hard")
            assert found.proved and found.total == case["total"]
