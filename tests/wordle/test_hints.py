"""Any allowed word may be the answer to someone else's puzzle."""

import random
from itertools import product

import pytest

from benchmarks.wordle import following
from kibitz.wordle import WordLists, hint, review
from kibitz.wordle.solver.table import Table
from tests.support import SHARED, needs_shared
from tests.wordle.plain import least_total, plain_colours

WORDS = list(map("".join, product("abc", repeat=4)))
FEW_LIKELY = WordLists(WORDS[::9], WORDS)


@pytest.mark.parametrize("level", ["simple", "intermediate", "best"])
def test_candidates_and_others_hold_every_word_that_fits(level):
    rng = random.Random(1)
    for answer in WORDS:
        clues = [(x, plain_colours(x, answer)) for x in rng.sample(WORDS, rng.randint(1, 2))]
        fit = [x for x in WORDS if all(plain_colours(word, x) == shown for word, shown in clues)]
        found = hint(clues, FEW_LIKELY, level=level)
        offered = sorted(found.candidates + found.others)
        assert set(fit) <= set(offered) if level == "simple" else fit == offered
        assert found.candidates == [x for x in offered if x in FEW_LIKELY.answers]
        assert all(x.candidate == (x.word in fit) for x in found.suggestions)


@pytest.mark.parametrize("hard", [False, True])
def test_following_the_hints_reaches_every_allowed_word(hard):
    assert sorted(game[-1] for game in following(FEW_LIKELY, WORDS, hard)) == WORDS


def test_with_no_likely_answer_the_search_is_for_the_others():
    lists = WordLists(["plumb"], ["batch", "catch", "hatch", "match", "champ"])
    found = hint(["watch:-GGGG"], lists)
    assert (found.candidates, found.about, found.proved) == ([], "others", True)
    assert found.suggestions[0].total == least_total(tuple(found.others), lists.guesses, 5, False)
    assert "None of the given answers fits" in found.notes[0]


def test_of_equal_guesses_one_that_may_win_comes_first():
    lists = WordLists(["batch", "latch", "match"], ["blame", "blimp", "climb", "limbo"])
    best, second = hint([], lists, top=2).suggestions
    assert (best.total, best.candidate, second.total, second.candidate) == (6, True, 6, True)


def test_a_solved_puzzle_needs_no_guess():
    found = hint(["zzzzz:GGGGG"])
    assert not found.suggestions and found.notes == ["The puzzle is solved."]


def test_a_default_hint_does_not_depend_on_the_clock_or_the_threads(monkeypatch):
    monkeypatch.setattr("kibitz.wordle.suggestions._WORK_PER_SECOND", 500_000)
    monkeypatch.delattr("kibitz.core.tasks.task.time")
    one, many = (hint(["adieu:Y----"], threads=n) for n in (1, 4))
    assert one == many and one.suggestions and not one.proved


@pytest.mark.parametrize("is_stated", [False, True])
def test_a_short_time_prepares_only_a_small_table(monkeypatch, is_stated):
    sizes, fill = [], Table.fill
    monkeypatch.setattr(Table, "fill", lambda x, stop: (sizes.append(x.bytes), fill(x, stop)))
    lists = WordLists(length=8)
    found = hint([], WordLists(lists.answers[:300]) if is_stated else lists, time=0.01, threads=1)
    assert found.suggestions and not found.proved and 0 < max(sizes) < 1_500_000


def test_a_review_has_no_hindsight_of_an_unlikely_answer():
    lists = WordLists(["patch", "plumb"], ["latch", "match", "watch"])
    played = ["watch", "patch", "match", "latch"]
    steps = review(played, "latch", lists)
    assert [(x.candidates, x.others, x.about) for x in steps] == [
        (2, 3, "candidates"),
        (1, 2, "candidates"),
        (0, 2, "others"),
        (0, 1, "others"),
    ]
    assert [x.cost for x in steps] == [0.5, 0, 0, 0]
    assert [x.luck for x in steps] == [0, -1.5, -0.5, 0]
    assert review(["hatch"], "hatch", lists)[0].others == 4


@pytest.mark.parametrize(
    ("clues", "answers"),
    [
        (["crane:--G-G", "salsa:-Y--Y", "taste:-Y-GG"], {"abate", "agate"}),
        (["slate:----G", "ruing:Y--G-", "drone:-GGGG"], {"crone", "prone"}),
        (["robot:--GG-", "climb:--Y-Y", "sound:-Y-Y-"], {"inbox"}),
    ],
)
def test_the_default_lists_offer_less_common_answers(clues, answers):
    found = hint(clues, level="intermediate")
    assert answers <= {*found.candidates, *found.others}


@needs_shared
def test_the_default_lists_allow_every_original_answer():
    original, usual = WordLists(SHARED / "wordle" / "answers-2315.txt").answers, WordLists()
    assert set(original) < set(usual.guesses)
    assert len(set(original) & set(usual.answers)) > 0.96 * len(original)
