"""Some answers are likelier than others."""

import json
import random
from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from kibitz.core.errors import InputError
from kibitz.core.tasks.task import Task
from kibitz.wordle import Clue, WordLists, hint, review
from kibitz.wordle.grids import guesses_and_grid
from kibitz.wordle.suggestions import Fitting
from kibitz.wordle.weighted import WeightedSearch, _sample
from tests.support import BUILDS
from tests.wordle.plain import obeys, plain_colours

GRID = "Wordle 1,234 3/6*\n\n⬛⬛🟨⬛🟨\n⬛️⬛️⬛️🟩⬛️\n🟩🟩🟩🟩🟩\n"


def plain_costs(weights, guesses, tries, hard):
    """By first guess, the least weight that is over the tries, and then the fewest guesses."""

    @cache
    def cost(left, guess, clues, turn):
        groups = defaultdict(list)
        for word in left:
            groups[plain_colours(guess, word)].append(word)
        if len(groups) == 1 and guess not in left and turn > 1:
            return float("inf"), 0
        whole = sum(weights[x] for x in left)
        lost, total = whole * (turn == tries + 1), whole
        for shown, group in groups.items():
            if group != [guess]:
                seen = clues | {(guess, shown)} if hard else clues
                allowed = [x for x in guesses if all(obeys(x, *clue) for clue in seen)]
                more = min(cost(tuple(group), x, seen, turn + 1) for x in allowed)
                lost, total = lost + more[0], total + more[1]
        return lost, total

    return {x: cost(tuple(weights), x, frozenset(), 1) for x in guesses}


@pytest.mark.no_vectors
@pytest.mark.sanitized
@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("seed", range(12))
def test_the_search_finds_what_trying_everything_does(build, seed):
    rng, hard, tries = random.Random(seed), seed % 2 == 1, (6, 3, 2)[seed % 3]
    letters = ["abcde", "abcde", "a", "ab", *(["c", "ac"] if seed % 4 == 0 else [])]
    guesses = rng.sample(list(map("".join, product(*letters))), 10)
    weights = {x: rng.choice([1, 2, 3, 10, 50, 400]) for x in guesses[:7]}
    lists, whole = WordLists(weights, guesses), sum(weights.values())
    search = WeightedSearch(Fitting.of(lists, ()), lists, (), hard, tries, Task(), build=build)
    search.run(3, Task())
    costs, found = plain_costs(weights, guesses, tries, hard), search.suggestions(3)
    assert search.proved and len(found) == 3
    for suggestion, best in zip(found, sorted(costs.values()), strict=False):
        assert suggestion.proved and costs[suggestion.word] == best
        figures = suggestion.risk, suggestion.mean
        assert figures == pytest.approx([Fraction(x, whole) for x in best], abs=1e-6)


def test_a_likely_answer_is_worth_trying_before_a_probe():
    words, probes = ["batch", "catch", "hatch", "match"], ["climb"]
    even = hint([], WordLists(words, probes))
    assert (even.suggestions[0].word, even.chances) == ("climb", dict.fromkeys(words, 0.25))
    found = hint([], WordLists(dict(zip(words, [1, 1, 1, 17], strict=True)), probes))
    assert (found.suggestions[0].word, found.chances["match"]) == ("match", 0.85)
    assert found.suggestions[0].mean == pytest.approx(0.85 + 0.05 * (2 + 3 + 4))


def test_kibitz_s_own_weights_favour_plain_words_that_people_know():
    found = hint(["slate:----G", "ruing:Y--G-"], level="intermediate")
    assert found.about == "all" and set(found.chances) == {*found.candidates, *found.others}
    assert sum(found.chances.values()) == pytest.approx(1)
    weights = WordLists().weights
    assert set(weights) == set(WordLists().guesses)
    assert weights["house"] > 10 * weights["tired"] > 10 * weights["books"] > 0
    assert weights["crone"] > 10 * weights["kerne"]
    assert weights["breed"] > weights["house"] / 2  # though BREE is a word


def test_a_sample_keeps_the_likeliest_and_the_whole_chance():
    chances = {"first": 0.5} | {f"w{n}": 0.005 for n in range(100)}
    drawn = _sample(chances, 11)
    assert len(drawn) == 11 and drawn["first"] == 0.5 and sum(drawn.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    "text",
    [
        "crane 3\nslate 1\nadieu 0\n",
        '\ufeffword,frequency\r\nCRANE,3000\r\nSLATE,"1,000"\r\nADIEU,0\r\n',
        "crane;0,75\nslate;0,25\nadieu;0\n",
        "crane\t75%\nslate\t2.5e1%\nadieu\t0%\n",
        "rank,word,count\n1,crane,2\n2,slate,1\n3,crane,1\n4,adieu,0\n",
        "crane 0,375\nslate 0,125\nadieu 0\n",
        "crane 3,375\nslate 1,125\nadieu 0,0\n",
        "crane: 3\nslate: 1  # a rock\nadieu=0\n",
        "crane,3,a bird\nslate,1,a rock\nadieu,0,goodbye\n",
        "     30 crane\n     10 slate\n      0 adieu\n",
        "word,part,Freq (per million)\ncrane,n,3\nslate,n,1\nadieu,n,0\n",
        json.dumps({"crane": 3, "slate": 1, "adieu": 0}),
        json.dumps([["crane", 3], ["slate", 1], ["adieu", 0]]),
        json.dumps(
            [{"word": x, "count": n} for x, n in [("crane", 3), ("slate", 1), ("adieu", 0)]]
        ),
    ],
)
def test_weights_as_people_save_them(tmp_path, text):
    (path := tmp_path / "answers.txt").write_bytes(text.encode())
    lists = WordLists(path)
    assert hint([], lists, level="simple").chances == {"crane": 0.75, "slate": 0.25}
    assert lists.answers == ("crane", "slate") and "adieu" in lists.guesses and not lists.notes


def test_weighed_words_of_other_lengths_are_counted(tmp_path):
    (path := tmp_path / "answers.txt").write_text("crane 3\nslate 1\nadieu 1\nox 9\nplanet 2\n")
    assert WordLists(path).notes == [f"{path}: left out 2 not of 5 letters."]


@pytest.mark.parametrize(
    "text",
    ["1 crane\n5 slate\n", "901 crane\n900 slate\n", "crane a bird\nslate a rock\n",
     "crane,1,50\nslate,2,40\n", "word,rank\ncrane,1\nslate,2\n"],
)  # fmt: skip
def test_ranks_and_definitions_are_no_weights(tmp_path, text):
    (path := tmp_path / "answers.txt").write_text(text)
    assert not WordLists(path).weights


@pytest.mark.parametrize(
    ("weight", "fault"),
    [("-2", "'-2', is negative"), ("lots", "'lots', is not a number"), ("nan", "'nan', is not"),
     ("inf", "'inf', is not"), ("", "has no weight")],
)  # fmt: skip
@pytest.mark.parametrize("line", [1, 3])
def test_a_bad_weight_is_named(tmp_path, weight, fault, line):
    lines = ["crane 3", "adieu 2"]
    lines.insert(line - 1, f"slate {weight}")
    (path := tmp_path / "answers.txt").write_text("\n".join(lines))
    with pytest.raises(InputError, match=f"line {line}: .*'slate'.*{fault}"):
        WordLists(path)


@pytest.mark.parametrize(
    ("text", "fault"),
    [("word,weight\ncrane,3\nslate,x\n", "line 3: .*'slate', 'x', is not a number"),
     ("crane many\nslate 1\nadieu few\n", "line 1: .*'many', is not a number"),
     ("crane nan\n", "'nan', is not a number"), ("crane 3\nslate\nadieu\n", "'slate' has no")],
)  # fmt: skip
def test_bad_weights_do_not_pass_for_a_plain_list(tmp_path, text, fault):
    (path := tmp_path / "answers.txt").write_text(text)
    with pytest.raises(InputError, match=fault):
        WordLists(path)


def test_a_review_judges_by_the_weights_and_adds_up():
    lists = WordLists({"batch": 1, "catch": 1, "hatch": 1, "match": 17}, ["climb"])
    first, second = steps = review(["climb", "hatch"], "hatch", lists)
    assert (first.best, first.mean, first.cost) == ("match", pytest.approx(2), pytest.approx(0.7))
    assert (second.cost, second.mean, first.proved) == (0, 1, True)
    assert first.best_mean + sum(x.cost - x.luck for x in steps) == pytest.approx(2)


@pytest.mark.parametrize(
    "typed",
    [
        [GRID, "crane", "hotel", "abbey"],
        ["crane", "hotel", "abbey", *GRID.split()],
        ["crane:--Y-Y", "hotel:---G-", "abbey:GGGGG"],
    ],
)
def test_a_pasted_grid_gives_the_answer(typed):
    lists, (words, grid) = WordLists(["abbey", "alley", "hotel"]), guesses_and_grid(typed)
    steps = review(words, lists=lists, grid=grid)
    assert steps == review(words, "abbey", lists)
    assert Clue(steps[1].guess, steps[1].colours) == ("hotel", "---G-")


@pytest.mark.parametrize(
    ("guesses", "message"),
    [(["crane", "abbey"], "3 rows and there are 2"), (["hotel", "crane", "abbey"], "row 1 of")],
)
def test_a_grid_must_fit_the_guesses(guesses, message):
    with pytest.raises(InputError, match=message):
        review(guesses, grid=GRID)
