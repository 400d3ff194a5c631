from dataclasses import replace

import pytest

from kibitz.arena import Arena
from kibitz.core import InputError
from kibitz.fair import SeededSource
from kibitz.scrabble import EvaluatorError, Game, Regulations
from kibitz.scrabble.players.contest import Scrabble
from kibitz.scrabble.players.custom import Custom
from tests.scrabble.test_evaluators import MIDDLE, fond_of_j

MODEL = """
from pathlib import Path
WEIGHT = float(Path(__file__).with_name("weight.txt").read_text())
def evaluate(turns):
    return 0.5 + WEIGHT * turns["score"] / 1000
"""


@pytest.mark.slow
def test_each_version_of_an_evaluator_is_a_player_of_its_own(tmp_path, write):
    """The function's file stays the same, and only what it reads changes."""
    arena, spec = Arena(tmp_path / "a.db", threads=1), "scrabble:custom,evaluator={}:evaluate"
    spec, scores = spec.format(write("model.py", MODEL)), []
    for weight in "0", "-1":  # with every value the same, equity decides
        write("weight.txt", weight)
        match = arena.match(spec, "scrabble:static", 2, seed=1)
        assert match.forfeits == (0, 0)
        scores.append(match.score)
    assert scores == [0.5, 0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "message"),
    [
        (":evaluate", "the evaluator evaluate returned NaN"),
        (":evalute", "model.py has no function evalute; did you mean evaluate"),
        ("", "evaluator must be a function in a file, written FILE.py:FUNCTION"),
    ],
)
def test_a_broken_evaluator_is_refused_before_any_game(tmp_path, write, name, message):
    write("weight.txt", "nan")
    spec = f"scrabble:custom,evaluator={write('model.py', MODEL)}{name}"
    with pytest.raises(InputError, match=message):
        Arena(tmp_path / "a.db").match(spec, "scrabble:static", 2)


@pytest.mark.parametrize("options", [{}, {"rollouts": 20}])
def test_it_plays_by_its_evaluator_and_challenges_a_phony(engine, options):
    bot = Custom(fond_of_j, **options)
    bot.begin(Scrabble("enable"), SeededSource(1))
    view = Game(engine, Regulations(challenge="single"), position=MIDDLE).view()
    assert "J" in engine.best(MIDDLE).text and "J" not in bot.choose(view).split()[-1]
    assert bot.choose(replace(view, challengeable=("CAT", "TAC"))) == "challenge"
    with pytest.raises(EvaluatorError, match="shape"):
        Custom(len, **options).begin(Scrabble("enable"), SeededSource(1))


@pytest.mark.parametrize("options", [{"candidates": 0}, {"time": -1}, {"time": 1, "candidates": 5}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=list(options)[-1]):
        Custom(fond_of_j, **options)
