import pickle
from dataclasses import asdict, astuple, replace

import pytest

from kibitz.scrabble import Engine, Move, Position, Rules
from kibitz.words import Lexicon

POSITION = Position().after("8G CaT").with_rack("?EHINST")


@pytest.fixture(scope="module")
def moves(engine):
    return engine.moves(POSITION, None)


@pytest.mark.parametrize(
    ("text", "kind", "parts"),
    [
        ("8F S...", "play", (7, 5, True, ("S",), "8F S(CaT)")),
        ("8G ...S", "play", (7, 6, True, ("S",), "8G (CaT)S")),
        ("H7 H.lT", "play", (6, 7, False, ("H", "l", "T"), "H7 H(a)lT")),
        ("9I IT", "play", (8, 8, True, ("I", "T"), "9I IT")),
        ("-?HS", "exchange", (None, None, None, ("?", "H", "S"), "-?HS")),
        ("-", "pass", (None, None, None, (), "-")),
    ],
)
def test_a_move_has_its_square_direction_and_tiles(moves, text, kind, parts):
    [move] = [move for move in moves if str(move) == text]
    assert (move.row, move.column, move.across, move.tiles, move.display) == parts
    assert move.kind == kind


def test_each_run_that_is_played_through_has_its_brackets(engine):
    position = Position().after("8G CAT").after("G8 .OB").after("I8 .AT").with_rack("EL")
    found = {move.text: move.display for move in engine.moves(position, None)}
    assert found["10G .E."] == "10G (B)E(T)"


def test_a_letter_of_two_characters_is_one_tile():
    rules = Rules("spanish")
    engine = Engine(Lexicon.from_words(["ocho", "año"], alphabet=rules.tiles.alphabet), rules)
    move = engine.moves(Position(rack="[CH]OO", rules=rules), 1, by="score")[0]
    assert (move.tiles, move.display.split()[1]) == (("O", "CH", "O"), "O[CH]O")


def test_moves_can_be_pickled_copied_and_rebuilt(moves):
    best = moves[0]
    assert astuple(pickle.loads(pickle.dumps(best))) == astuple(best)
    assert pickle.loads(pickle.dumps(moves)).to_json() == moves.to_json()
    assert asdict(replace(best, equity=0)) == asdict(best) | {"equity": 0}
    assert {eval(repr(best), {"Move": Move})} == {best}
