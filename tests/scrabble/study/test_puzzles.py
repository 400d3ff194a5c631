from dataclasses import replace

import pytest

from kibitz.core import InputError
from kibitz.core.tasks.task import Task
from kibitz.scrabble import Engine, GameRecord, MoveSyntaxError, Season, review, simulate, solve
from kibitz.scrabble.engine.problem import pose_playable
from kibitz.scrabble.explanations.comparer import Comparer
from kibitz.scrabble.simulation.valuation import valuation_for
from kibitz.scrabble.study import (
    Puzzle,
    judge_attempt,
    puzzles_from_review,
    puzzles_from_self_play,
    rank_words,
)
from kibitz.scrabble.study.puzzles.answers import answer_to
from kibitz.words import Lexicon
from tests.scrabble.test_explanations import JOKERS, OUT_IN_TWO
from tests.support import CAT, cgp

GAME = """#player1 ann Ann
#player2 bob Bob
>ann: AEJKORS 8G OAR +6 6
>bob: EEIQRUV - +0 0
"""


@pytest.mark.slow
def test_answers_from_self_play_hold_under_another_search(engine):
    [puzzle] = puzzles_from_self_play(1, engine, seed=3)
    assert (puzzle.tags, puzzle.accepted) == (("leave", "middle game"), ())
    first, second, *_ = simulate(puzzle.cgp, engine, plies=3, rollouts=500, seed=9).moves
    assert first.move == puzzle.answer and second.beaten
    assert judge_attempt(puzzle, puzzle.display, engine).correct


@pytest.mark.slow
def test_a_players_mistakes(engine):
    game = GameRecord.from_text(GAME, name="round.gcg")
    found = review(game, engine, rollouts=200)
    assert [x.verdict for x in found.turns] == ["mistake", "mistake"]
    [puzzle] = puzzles_from_review(game, found, engine, seat=0)
    assert (puzzle.played, puzzle.source) == ("8G OAR", "round.gcg, turn 1")
    assert puzzle.tags[-1] == "opening" and "OAR" in puzzle.reason
    assert puzzle.answer == simulate(puzzle.cgp, engine, rollouts=500, seed=3).moves[0].move


def test_arguments_that_are_easily_mistaken(engine):
    game, other = (GameRecord.from_text(x) for x in (GAME, GAME.replace("8G OAR", "8H OAR")))
    found = review(game, engine, time=0)
    for call, cause in [
        (lambda: puzzles_from_review(found, game), "the game must be a GameRecord"),
        (lambda: puzzles_from_review(other, found, engine), "is not of this game"),
        (lambda: puzzles_from_review(game, found, engine, seat="ann"), "the seat must be"),
        (lambda: puzzles_from_self_play(1, "enable"), "the engine must be"),
        (lambda: judge_attempt(JOKERS, "-"), "the puzzle must be"),
        (lambda: rank_words(2, "enable"), "the engine must be"),
        (lambda: rank_words(2, engine, by="playability", seed="1"), "the seed must be"),
        (lambda: review(game, engine, seed=None), "the seed must be"),
        (lambda: Season().add(game), "the review must be"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()


def answer(engine, position, has_equals):
    comparer = Comparer(pose_playable(position, engine), valuation_for(engine)[0], 1, Task(), 600)
    return answer_to(comparer, has_equals)


@pytest.mark.slow
def test_only_a_clear_move_is_an_answer(engine):
    best, second = solve(OUT_IN_TWO, engine, top=2).moves
    assert best.value - second.value >= 3
    assert answer(engine, OUT_IN_TWO, False).move.text == best.move
    assert answer(engine, cgp(racks="AEINRST/"), False) is None  # its bingos are much alike


def test_attempts(engine):
    puzzle = Puzzle(cgp(racks="AEJKORS/"), "8D JOKER", reason="It scores.")
    assert judge_attempt(puzzle, "h4 joker", engine).comment == "It scores."
    wrong = judge_attempt(puzzle, "8H JOE", engine)
    assert not wrong.correct and wrong.win_cost > 0.02 and "8D JOKER is better" in wrong.comment
    phony = judge_attempt(puzzle, "8D ROJAK", engine)
    assert (phony.correct, phony.phonies) == (False, ("ROJAK",))
    with pytest.raises(MoveSyntaxError):
        judge_attempt(puzzle, "joker", engine)


@pytest.mark.slow
def test_a_move_that_is_as_good_is_accepted(engine):
    puzzle = Puzzle(f"{CAT} ?AEGLRZ/ 0/10 0", "-AG")
    assert judge_attempt(puzzle, engine.best(puzzle.cgp), engine).correct  # it is better
    listed = Puzzle(JOKERS, "J6 JOE", accepted=("J7 JERK",))
    assert judge_attempt(listed, "J7 JERK", engine).correct
    assert not judge_attempt(replace(listed, accepted=()), "J7 JERK", engine).correct
    ending = Puzzle(OUT_IN_TWO, "A1 ......IER", lexicon="enable")
    assert not judge_attempt(ending, "A1 SQUINTER", engine).correct


def test_an_answer_that_the_word_list_lacks_gives_way(engine):
    other = Engine(Lexicon.from_words(["JOKE", "OAR", "OR"]), leaves=engine.leaves)
    puzzle = Puzzle(cgp(racks="AEJKORS/"), "8D JOKER")
    attempt = judge_attempt(puzzle, "8D JOKER", other)
    assert not attempt.correct and "The answer is 8D JOKER" not in attempt.comment


@pytest.mark.slow
def test_the_command(kibitz, write):
    game = write("round.gcg", GAME.partition(">bob")[0])
    [puzzle] = kibitz("scrabble", "puzzles", game, "--player", "Ann", "--json")
    assert puzzle["played"] == "8G OAR" and " AEJKORS/ 0/0 " in puzzle["cgp"] and puzzle["tags"]
    question, answers = kibitz("scrabble", "puzzles", game, "--count", 1).split("Answers")
    assert puzzle["display"] in answers and puzzle["display"] not in question
    for bad in [], ["--count", 0], ["--count", 1, "--player", "Ann"], [game, "--player", "Cy"]:
        assert not kibitz("scrabble", "puzzles", *bad, code=2)
