"""The command and the library resolve one setting, and a saved game keeps its own."""

import io
import multiprocessing
import pickle
import sys
from pathlib import Path

import pytest

from kibitz.scrabble import Engine, Game, GameRecord, Leaves, Position, Rules, best, review
from kibitz.words import Lexicon
from tests.support import CAT, EMPTY, cgp

TILES = "?,2,0,0\nA,20,1,1\nB,20,4,0\nL,20,1,0\nÅ,20,9,1\n"
GAME = "#lexicon Mine-2031\n#player1 a A\n#player2 b B\n>a: 8G BLÅ +28 28\n"


@pytest.fixture
def kept(home, kibitz, write):
    words, tiles = write("w.txt", "blå\nål\nab\n"), write("t.csv", TILES)
    kibitz("words", "add", words, "--name", "mine31", "--tiles", tiles)


@pytest.mark.slow
def test_a_position_that_names_a_kept_list_gets_its_words_and_tiles(kept, kibitz):
    text = cgp(racks="AAAABLÅ/", operations="lex MINE31;")
    [listed] = kibitz("scrabble", "moves", text, "--by", "score", "--top", 1, "--json")
    assert listed["moves"][0]["score"] == 28 and "notes" not in listed
    for position in text, Position(text):
        assert Engine().moves(position, 1, by="score")[0].score == 28
        assert Engine().score(position, "8G BLÅ").invalid == ()
    assert Game(position=text).view().engine.lexicon.name == "mine31"


@pytest.mark.slow
def test_a_game_that_names_a_kept_list_gets_its_words_and_tiles(kept, kibitz, write):
    path = write("game.gcg", GAME)
    [found] = kibitz("scrabble", "review", path, "--static", "--json")
    assert (found["lexicon"], found["warnings"]) == ("mine31", [])
    assert GameRecord(path).events[0].computed == 28
    assert review(path, time=0).lexicon == review(path, Engine(), time=0).lexicon == "mine31"


@pytest.mark.slow
def test_a_choice_comes_first_and_the_conflict_is_reported(kept, kibitz):
    text = cgp(CAT, "AEJKORS/", "lex mine31; bb 10;")
    given = "--lexicon", "enable", "--bingo-bonus", 35, "--rollouts", 1, "--json"
    [found] = kibitz("scrabble", "best", text, *given)
    assert found["notes"] == [
        "The word list 'mine31' was not chosen; using enable.",
        "The bingo bonus is given as 10, but 35 was chosen.",
    ]
    assert best(text, Engine("enable", Rules(bingo_bonus=35)), rollouts=1).notes == found["notes"]
    assert "is not kept here" in kibitz("scrabble", "score", cgp(operations="lex X1;"), "8G CAT")


def test_an_accent_is_not_dropped_from_a_game(kibitz, write):
    path = write("x.gcg", "#lexicon NSF23\n>a: 8G SØT +14 14\n")
    assert "8G SØT +14" in GameRecord(path).to_gcg()
    kibitz("scrabble", "replay", write("y.gcg", ">a: 8G ŠOT +99 99\n"), code=2)
    assert "'Š' is not one of the letters" in kibitz.err


def test_spanish_tiles_allow_an_exchange_with_one_in_the_bag():
    assert (Rules("spanish").exchange_limit, Rules("french").exchange_limit) == (1, 7)
    for stated, limit in ("ld spanish;", 1), ("lex FILE2017;", 1), ("ld spanish; etl 7;", 7):
        position = Position(cgp(operations=stated))
        assert position.rules.exchange_limit == Position(position.cgp).rules.exchange_limit == limit


@pytest.mark.slow
@pytest.mark.parametrize(
    "move",
    ["8G CAT", "8g cat", "8g.CAT", " 8G  CAT ", "-JK", "exchange kj", "(exch JK)", "ex.JK", "PASS"],
)
def test_every_command_takes_the_same_spellings(kibitz, engine, move):
    position = cgp(racks="ACJKTUU/")
    game = Game(engine, position=position)
    game.play(move)
    made = game.events[0]
    assert kibitz("scrabble", "score", "--json", position, "--", move)[0]["score"] == made.score
    [found] = kibitz("scrabble", "sim", position, f"--move={move}", "--rollouts", 1, "--json")
    assert found["moves"][0]["move"] == made.move
    other = cgp(racks="EEEEEEE/")
    assert kibitz("scrabble", "infer", "--json", other, "--", move)[0]["move"] == made.move


@pytest.mark.parametrize("seed", [(), ("--seed", 1)])
def test_a_saved_game_keeps_its_setting(home, kibitz, write, monkeypatch, tmp_path, seed):
    def play(typed, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        return kibitz("scrabble", "play", *arguments, "--json")[0]

    pairs = "\n".join(x + y for x in "ABL" for y in "ABL")
    tiles, rules = write("t.csv", TILES), write("club.toml", 'challenge = "5pt"')
    kibitz("words", "add", write("a.txt", pairs), "--name", "club", "--tiles", tiles)
    saved = tmp_path / "one.game"
    options = "--lexicon", "club", "--regulations", rules, "--bot", "greedy", "--save", saved, *seed
    first = play("challenge\nquit\n", *options, "--first", "bot")
    kibitz("words", "add", write("b.txt", "zzz"), "--name", "club", "--replace")
    Path(rules).unlink()
    assert play("quit\n", "--resume", saved)["scores"] == first["scores"] != [0, 0]
    kibitz("words", "remove", "club")
    record = GameRecord(play("resign\n", "--resume", saved)["gcg"], Rules(tiles))
    assert (record.lexicon, record.result, record.events[1].score) == ("club", 1, 5)


@pytest.mark.slow
def test_an_engine_goes_to_another_process(engine):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(engine.best, [cgp(racks="AEJKORS/")]) == engine.best(
            cgp(racks="AEJKORS/")
        )


def test_an_engine_is_pickled_with_all_that_it_was_given(write):
    words, leaves = write("w.txt", "cat\nact"), write("l.csv", "T,30")
    engines = [
        Engine(words, Rules(bingo_bonus=7), leaves),
        Engine(Lexicon.from_words(["cat"]), leaves=Leaves(leaves)),
        Engine(Lexicon(words)),
    ]
    packed = pickle.dumps(engines)
    words.unlink(), leaves.unlink()
    for one, other in zip(engines, pickle.loads(packed), strict=True):
        position = f"{EMPTY} ACTT/ 0/0 0"
        assert (list(one.moves(position)), one.rules) == (list(other.moves(position)), other.rules)
