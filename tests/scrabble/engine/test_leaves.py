from itertools import combinations, combinations_with_replacement

import pytest

from kibitz.core import FileFormatError, InputError
from kibitz.scrabble import Engine, Leaves, Rules, TileSet
from kibitz.scrabble.engine.stand_ins import rule_of_thumb
from kibitz.words import Lexicon
from tests.support import CAT, cgp, klv

pytestmark = pytest.mark.sanitized

TILES = TileSet({"?": (2, 0), "A": (3, 1), "B": (1, 3), "C": (6, 3)})
LEAVES = [
    leave
    for size in range(1, 7)
    for leave in map("".join, combinations_with_replacement("?ABC", size))
    if all(leave.count(x) <= most for x, most in zip("?ABC", TILES.counts, strict=True))
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.klv2", klv({"?": 25.5, "?A": 24.25, "BC": -3})),
        ("a.klv", klv({"?": 25.5, "?A": 24.25, "BC": -3}, "h", 256)),
        ("a.csv", "?,25.5\n?A,24.25\nBC,-3\n"),
        ("e.csv", "value,leave,note\n-3,BC,x\n24.25,?A,\n25.5,?,y\n"),
        ("b.csv", 'leave,value\r\n\r\ncb, -3.0\r\n"A?","24.25"\r\n?,25.5,'.encode("utf-16")),
        ("d.csv", "My leaves 2026\n# first\n?,25.5\n,\n?A,24.25\nBC,\N{MINUS SIGN}3\n"),
        ("f.csv", "?,25.5\n?A,24.25\nBC,-3\nTOTAL,46.75"),
        ("c.csv", "?;25,5\n?A;24,25\nBC;-3"),
    ],
)
def test_reading(write, name, content):
    leaves = Leaves(write(name, content), TILES)
    assert [leaves[x] for x in ("?", "a?", "BC", "A", "")] == [25.5, 24.25, -3, 0, 0]


@pytest.mark.parametrize("suffix", [".leaves", ".klv2", ".csv"])
def test_every_leave_survives_saving(write, tmp_path, suffix):
    values = {leave: number * 0.125 - 7.001 for number, leave in enumerate(LEAVES)}
    original = Leaves(write("in.csv", "".join(f"{x},{y}\n" for x, y in values.items())), TILES)
    original.save(tmp_path / f"out{suffix}")
    saved = Leaves(tmp_path / f"out{suffix}", TILES)
    assert {leave: saved[leave] for leave in LEAVES} == pytest.approx(values)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "A,1\nZ,2", "line 2: .*'Z'"),
        ("a.csv", "A,1\nB,much", "line 2: expected a leave"),
        ("a.csv", "A,1\nB", "line 2: expected a leave"),
        ("a.csv", "AABC,\nA,1", "line 1: expected a leave"),
        ("a.csv", "?,n/a\nA,1", "line 1: expected a leave"),
        ("a.csv", 'A,"1,012"', "line 1: expected a leave"),
        ("a.csv", "A,nan", "line 1: a value must"),
        ("a.csv", "A,1e9", "line 1: a value must"),
        ("a.csv", "A,1\nA,2", "line 2: A already has"),
        ("a.csv", "AAACCCC,1", "at most 6"),
        ("a.csv", "# leave,value", "no leaves"),
        ("a.klv2", klv({"A": float("inf")}), "leave A: a value must"),
        ("a.klv2", klv({"A": 1, "B": 2})[:-1], "cut short"),
        ("a.klv2", klv({"A": 1, "B": 2})[:-4], "cut short"),
        ("a.klv2", b"\xff" * 20, "not a KLV"),
        ("a.leaves", b"KIBITZ\r\n" + bytes(20), "damaged"),
    ],
)
def test_bad_files(write, name, content, message):
    with pytest.raises(FileFormatError, match=message):
        Leaves(write(name, content), TILES)


def test_leaves_for_other_tiles_are_refused(tmp_path):
    rule_of_thumb(TILES).save(tmp_path / "a.leaves")
    with pytest.raises(FileFormatError, match="other letters"):
        Leaves(tmp_path / "a.leaves")
    with pytest.raises(InputError, match="suffix"):
        rule_of_thumb(TILES).save(tmp_path / "a.txt")


def test_a_leave_beyond_the_table_adds_up_its_tiles_and_pairs():
    leaves = rule_of_thumb(TILES)
    for leave in LEAVES:
        pairs = sum(leaves[a + b] - leaves[a] - leaves[b] for a, b in combinations(leave, 2))
        assert leaves[leave] == pytest.approx(sum(leaves[x] for x in leave) + pairs)


def test_given_leaves_steer_the_engine(enable, write):
    engine = Engine(enable, leaves=write("a.csv", "QV,500"))
    assert engine.best(cgp(CAT, "AEIQRSV/")).leave == "QV"


def test_enable_has_its_own_leaves_and_other_lists_a_stand_in(engine):
    assert engine.notes == []
    assert (
        engine.leaves["?"] > 20 > engine.leaves["S"] > 0 > engine.leaves["V"] > engine.leaves["VV"]
    )
    english = Engine(Lexicon.from_words(["cat"]))
    other = Engine(Lexicon.from_words(["cab"], alphabet=TILES.alphabet), Rules(TILES))
    assert english.leaves["ERS"] == engine.leaves["ERS"]
    assert "learned for ENABLE" in english.notes[0] and "rule of thumb" in other.notes[0]
