from concurrent.futures import ThreadPoolExecutor

import pytest

from kibitz.core import InputError
from kibitz.scrabble import (
    Engine,
    IllegalMoveError,
    Layout,
    MoveSyntaxError,
    Position,
    Rules,
    RulesError,
    Scoring,
    TileSet,
)
from kibitz.words import Lexicon
from tests.support import CAT, EMPTY, cgp

pytestmark = pytest.mark.sanitized


def small(*words, rules=None):
    rules = rules or Rules()
    return Engine(Lexicon.from_words(words, alphabet=rules.tiles.alphabet, max_length=21), rules)


def plays(engine, position):
    return {str(move): move.score for move in engine.moves(position, None) if move.kind == "play"}


@pytest.mark.parametrize(("move", "score"), [("8D JOKER", 48), ("8H JOKER", 34), ("h8 JOKER", 34)])
def test_opening_scores(engine, move, score):
    assert engine.score(cgp(racks="EJKOR/"), move) == Scoring(score, ("JOKER",), ())


def test_polish_scores():
    engine = small("żar", "źle", rules=Rules("polish"))
    for move, score in ("8G ŻAR", 14), ("8G ŹLE", 24):
        assert engine.score(cgp(), move).score == score
        assert plays(engine, cgp(racks="AELRŹŻ/"))[move] == score


def test_spanish_ch_is_one_tile():
    engine = small("O[CH]O", rules=Rules("spanish"))
    assert plays(engine, cgp(racks="CHOO/")) == plays(engine, cgp(racks="[C]HOO/")) == {}
    assert set(plays(engine, cgp(racks="[CH]OO/"))) == {"8F O[CH]O", "8G O[CH]O", "8H O[CH]O"}
    assert engine.moves(Position(rack="CH O O", rules=engine.rules), None).plays == 3
    assert engine.moves(Position(rack="C H O O", rules=engine.rules), None).plays == 0


def test_a_blank_may_stand_for_a_letter_on_the_rack():
    found = plays(small("PAPER"), cgp(racks="?AEPR/"))
    assert (found["8D PApER"], found["8D pAPER"]) == (18, 12)


def test_every_word_formed_is_checked():
    assert small("CAT", "SO").score(cgp(CAT), "J8 SO") == Scoring(8, ("SO", "CATS"), ("CATS",))


@pytest.mark.parametrize(
    ("bag", "operations", "most"), [(7, "", 7), (6, "", 0), (1, "etl 1;", 1), (0, "etl 0;", 0)]
)
def test_the_exchange_limit(bag, operations, most):
    engine = small("CAT", rules=Rules(TileSet({"C": (14 + bag, 3), "A": (0, 1), "T": (0, 1)})))
    position = cgp(racks="CCCCCCC/", operations=operations)
    listed = {str(move) for move in engine.moves(position, None)}
    assert listed == {"-" + "C" * count for count in range(most + 1)}
    assert engine.score(position, "-" + "C" * most).score == 0
    with pytest.raises(IllegalMoveError):
        engine.score(position, "-" + "C" * (most + 1))


def test_with_no_play_an_exchange_beats_the_pass():
    moves = small("CAT").moves(cgp(racks="BCDFGVW/"), None)
    assert (moves[0].kind, moves[-1].kind, len(moves), moves.plays) == ("exchange", "pass", 128, 0)


@pytest.mark.parametrize("move", ["8G ...S", "8g CATS", "8G (CAT)S", "8G catS", "8J S", "J8 S"])
def test_ways_to_write_a_move(engine, move):
    assert engine.score(cgp(CAT, "S/"), move) == Scoring(6, ("CATS",), ())


@pytest.mark.parametrize(
    ("position", "move", "message"),
    [
        (cgp(), "1A CAT", "must cover H8"),
        (cgp(), "8H A", "two tiles"),
        (cgp(), "8H ABSOLUTE", "8 tiles"),
        (cgp(), "8H ZZ", "lacks Z"),
        (cgp(CAT), "1A DOG", "touches no tile"),
        (cgp(CAT), "8G DOGS", "G8 already holds C"),
        (cgp(CAT), "8G CAT", "no tile"),
        (cgp(CAT), "8F .CAT", "F8 has no tile to play through"),
        (cgp(CAT), "8G CATASTROPHE", "P8 is off the board"),
        (cgp(CAT), "0G AT", "off the board"),
        (cgp(CAT, "AB/"), "8G CATS", "rack AB lacks S"),
        (cgp(CAT, "S/"), "8G CATs", r"lacks \? \(lower case"),
        (cgp(CAT, "AB/"), "-Q", "lacks Q"),
    ],
)
def test_illegal_moves(engine, position, move, message):
    with pytest.raises(IllegalMoveError, match=message):
        engine.score(position, move)


@pytest.mark.parametrize("move", ["", "CAT", "8G", "88 CAT", "8G C4T", "8G C?T", "-4", "8G CAT S"])
def test_text_that_is_no_move(engine, move):
    with pytest.raises(MoveSyntaxError):
        engine.score(cgp(), move)


def test_equity_is_score_plus_leave(engine):
    for move in engine.moves(cgp(CAT, "?EQRSUV/"), 300):
        assert move.equity == pytest.approx(move.score + engine.leaves[move.leave])


def test_an_opening_pays_for_vowels_beside_premiums():
    engine = small("CAT")
    equity = {str(move): move.equity for move in engine.moves(cgp(racks="ACT/"), None)}
    assert (equity["8F CAT"], equity["8G CAT"], equity["8H CAT"]) == (9.3, 10, 9.3)


def test_equity_with_an_empty_bag():
    tiles = TileSet({"A": (1, 1), "C": (1, 3), "Q": (1, 10), "S": (1, 1), "T": (1, 1), "X": (1, 8)})
    engine = small("CAT", "CATS", rules=Rules(tiles))
    assert engine.best(cgp(CAT, "S/")).equity == 6 + 2 * 18
    assert [move.equity for move in engine.moves(cgp(CAT, "SX/"))] == [6 - 16 - 10, -18 - 10]


def test_a_word_of_21_letters_on_the_large_board():
    word = "ELECTROENCEPHALOGRAMS"
    board = "/".join(["21"] * 10 + [f"1{word[1:-1]}1"] + ["21"] * 10)
    assert plays(small(word), Position(cgp(board, "ES/"))) == {f"11A E{'.' * 19}S": 33 + 2}


def test_a_brick_takes_no_tile():
    engine = small("AT", "CAT", rules=Rules(layout=Layout(["...", "#..", "..."])))
    position = Position(rack="ACT", rules=engine.rules)
    assert set(plays(engine, position)) == {"2B AT", "B1 AT", "B2 AT", "B1 CAT"}
    with pytest.raises(IllegalMoveError, match="A2 takes no tile"):
        engine.score(position, "2A CAT")


def test_rules_come_from_the_list_and_the_cgp_unless_they_are_given(engine):
    polish = Lexicon.from_words(["żar"], alphabet=TileSet.load("polish").alphabet)
    assert Engine(polish).rules == Rules("polish")
    position = cgp(racks="KO/", operations="ld french;")
    assert engine.score(position, "8G OK").score == 22
    assert Engine(engine.lexicon, Rules()).score(position, "8G OK").score == 12


def test_a_position_without_rules_takes_the_engines(engine):
    modest = Engine(engine.lexicon, Rules(bingo_bonus=35))
    assert modest.best(Position(rack="AEINRST")).score == 16 + 35
    assert modest.best(Position(rack="AEINRST", rules=Rules())).score == 16 + 50


def test_a_lexicon_too_short_for_the_board_is_mentioned(engine):
    assert "longer words" in Engine(engine.lexicon, Rules(layout="super")).notes[0]


def test_threads_may_share_an_engine(engine):
    positions = [cgp(board, f"{x}EINRST/") for board in (EMPTY, CAT) for x in "ABCDEFGH?"] * 4
    alone = [engine.moves(position, 50)[:] for position in positions]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda position: engine.moves(position, 50)[:], positions)) == alone
    assert [moves[:] for moves in engine.batch(positions, 50, threads=3)] == alone


def test_bad_arguments(engine):
    for arguments in {"top": 0}, {"top": 1.5}, {"by": "luck"}, {"threads": 0}:
        with pytest.raises(InputError):
            engine.moves(cgp(), **arguments)
    with pytest.raises(RulesError, match="different alphabets"):
        Engine(engine.lexicon, Rules("polish"))


def test_notebook_drawings(engine):
    position = Position(cgp(CAT, "S/"))
    assert position._repr_html_().count("<td") == engine.rules._repr_html_().count("<td") == 225
    assert "8G (CAT)S" in engine.moves(position, None)._repr_html_()
    assert "scores" in engine.best(position)._repr_html_()
    assert "168,551" in engine.lexicon._repr_html_()
