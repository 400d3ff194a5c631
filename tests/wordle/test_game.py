import datetime
import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.wordle import check_every_pair
from kibitz.arena import Arena
from kibitz.core import InputError
from kibitz.fair import SeededSource
from kibitz.wordle import Clue, ClueError, Game, GuessError, WordLists, colours, hint
from tests.support import SHARED, needs_shared
from tests.wordle.plain import obeys, plain_colours

TINY = WordLists(list(map("".join, product("abcd", repeat=4))), ["zzzz"])
tiny_words = st.sampled_from(TINY.answers)


@pytest.fixture(scope="module")
def usual():
    return WordLists()


@pytest.mark.slow
def test_colours():
    assert (colours("BOBBY", "abbey"), colours("llama", "hotel")) == ("Y-G-G", "Y----")
    assert all(
        colours(x, y) == plain_colours(x, y) for x in TINY.answers[::3] for y in TINY.answers
    )


@pytest.mark.slow
def test_no_pair_loses_its_answer(usual):
    sample = WordLists(usual.guesses[::15])
    assert check_every_pair(sample, usual.guesses[::1500]) > 6000
    assert check_every_pair(TINY, TINY.guesses[::12]) == 256 * 22


@given(tiny_words, st.lists(tiny_words, max_size=5))
def test_whole_games_keep_the_answer(answer, guesses):
    clues = [Clue(x, plain_colours(x, answer)) for x in guesses]
    exact = [
        x for x in TINY.answers if all(plain_colours(word, x) == shown for word, shown in clues)
    ]
    simple, middle, best = (
        hint(clues, TINY, level=x, time=0.001) for x in ("simple", "intermediate", "best")
    )
    assert answer in exact and exact == middle.candidates == best.candidates
    assert set(exact) <= set(simple.candidates)
    assert exact == [x for x in TINY.answers if re.fullmatch(middle.known.regex, x)]


@given(
    st.lists(
        st.tuples(st.text("abc", min_size=4, max_size=4), st.text("-YG", min_size=4, max_size=4)),
        min_size=1,
        max_size=3,
    )
)
def test_clues_are_refused_just_if_no_letters_could_give_them(clues):
    if any(all(plain_colours(word, x) == shown for word, shown in clues) for x in TINY.answers):
        assert hint(clues, TINY, level="intermediate").candidates
    else:
        with pytest.raises(ClueError):
            hint(clues, TINY)


def test_the_clashing_clues_are_named(usual):
    with pytest.raises(ClueError, match=r"^the clues crane:G---- and clump:----- contradict"):
        hint(["crane:G----", "foggy:-----", "clump:-----"], usual)
    with pytest.raises(ClueError, match="no word gives the clue speed:---Y-"):
        hint(["speed:---Y-"], usual)
    found = hint(["aahed:GGG--"], usual)
    assert not found.candidates and not found.others and "No allowed word" in found.notes[0]
    assert hint(["xylem:GGG--"], usual).others == ["xylan", "xylic", "xylol", "xylyl"]


@pytest.mark.parametrize(
    "text", ["PARTY:-y---", "party:bYx._", "party:⬛🟨⬜\ufe0f⬛⬛", "pärty:01000"]
)
def test_spellings_of_a_clue(text):
    assert Clue.parse(text) == ("party", "-Y---")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("party", "WORD:COLOURS"),
        ("part:----", "4 letters"),
        ("party:-Z---", "'Z' is no colour"),
        ("party:--", "2 colours"),
        ("par1y:-----", "'1'"),
    ],
)
def test_bad_clues(usual, text, cause):
    with pytest.raises(ClueError, match=cause):
        hint([text], usual)


@needs_shared
def test_the_original_answers():
    lists = WordLists(SHARED / "wordle" / "answers-2315.txt")
    clues = ["PARTY:-Y---", "CLANS:--Y--"]
    left = (
        "abide abode above adobe affix ahead audio avoid awoke axiom dogma kebab media omega vodka"
    )
    assert hint(clues, lists).candidates == left.split()
    assert hint([*clues, "AGAIN:YY---"], lists).candidates == ["dogma", "omega"]


def test_a_game_is_a_value(usual):
    start = Game(usual, "geese", hard=True, tries=3)
    game = start.guess("EERIE")
    assert (start.clues, game.clues) == ((), (("eerie", "YG--G"),))
    for word, cause in (
        ("tense", "E 3 times"),
        ("eeeee", "not in the word list"),
        ("emcee", "letter 2"),
        ("gee", "3 letters"),
    ):
        with pytest.raises(GuessError, match=cause):
            game.guess(word)
    assert game.guess("melee").guess("eerie").grid.startswith("X/3*\n🟨🟩⬛⬛🟩\n")
    won = game.guess("geese")
    assert (
        won.won and won.over and won.keyboard == {"r": "-", "i": "-", "e": "G", "g": "G", "s": "G"}
    )
    assert Game(usual, "geese", any_word=True).guess("eeeee").clues


@given(tiny_words, st.lists(tiny_words, max_size=6))
def test_hard_mode_restricts_nothing_else(answer, guesses):
    game = Game(TINY, answer, hard=True, tries=9)
    for guess in (x for x in guesses if x != answer):
        if all(obeys(guess, *clue) for clue in game.clues):
            game = game.guess(guess)
        else:
            with pytest.raises(GuessError):
                game.guess(guess)


def test_daily_answers_come_once_a_cycle():
    days = [datetime.date.fromordinal(256 * 2900 + n) for n in range(256)]
    answers = [Game.daily(TINY, day).answer for day in days]
    assert answers != sorted(answers) == list(TINY.answers)


def test_dates_and_seeds_deal_what_they_did_in_the_first_release(usual):
    days = [Game.daily(usual, datetime.date(2027, 1, n)).answer for n in (1, 2)]
    seeds = [Game.random(WordLists(length=n), SeededSource(7)).answer for n in (5, 7)]
    assert days + seeds == ["smash", "fuzzy", "chili", "command"]


def test_lists(usual, write):
    assert {"house", "focus"} < set(usual.puzzles) < set(usual.answers) < set(usual.guesses)
    assert {"agate", "women"} < set(usual.answers) and "email" in usual.guesses
    assert {"cakes", "baked", "aahed"} <= set(usual.guesses) - set(usual.answers)
    assert all(WordLists(length=n).answers for n in (4, 8))
    lists = WordLists(
        write(
            "a.txt", "\ufeffWord list\r\n\r\nPlanet\r\nétoile\r\ncat\r\nplanet\r\n".encode("utf-16")
        ),
        ["zzzzzz"],
    )
    assert (lists.answers, lists.guesses[-1], len(lists.notes)) == (
        ("etoile", "planet"),
        "zzzzzz",
        4,
    )
    for answers, length in (
        ([], None),
        (["cat"], None),
        (["house"], 9),
        (write("empty.txt", "\n"), 5),
    ):
        with pytest.raises(InputError):
            WordLists(answers, None, length)


@pytest.mark.slow
def test_strategies_meet_in_the_arena(tmp_path):
    players = "wordle:best,opener=slate,width=2", "wordle:random"
    one, other = (
        Arena(tmp_path / f"{n}.db", "wordle,hard=true", threads=n).match(*players, 20, seed=1)
        for n in (1, 2)
    )
    assert one.forfeits == (0, 0) and one.pairs == other.pairs and one.score > 0.55
