import pickle

import pytest

from kibitz.core import InputError
from kibitz.scrabble import GameRecord, IllegalMoveError, Position
from tests.scrabble.position.test_knowledge import SAMPLE
from tests.support import CAT


@pytest.fixture
def record():
    record = GameRecord.new(names=["Ann Lee", "Bo"])
    record.end.add("8G CAT", rack="ACTEEIO", notes=["A start."])
    record.end.add("J8 SX", rack="SXABDEI")
    record.end.add(kind="withdrawn")
    record.end.add("H7 D(A)G")
    record.end.add(kind="challenge")
    return record


def sheet(record):
    return [(x.seat, x.kind, x.move, x.score, x.total) for x in record.events]


def test_a_sheet_is_entered_and_saved(record):
    assert [x.total for x in record.events] == [10, 15, 0, 15, 20]
    assert "H7 D(A)G" in str(record.events[3]) and record.events[3].move == "H7 D.G"
    again = GameRecord.from_text(record.to_gcg())
    assert (sheet(again), again.names) == (sheet(record), ("Ann Lee", "Bo"))
    assert again.events[0].notes == ("A start.",) and not again.finished
    assert pickle.loads(pickle.dumps(record)).events == record.events


def test_totals_follow_from_a_corrected_score(record):
    record.node(2).replace(score=40)
    record.node(1).replace(score=12)
    assert [(x.score, x.total) for x in record.events] == [
        (12, 12),
        (40, 40),
        (-40, 0),
        (5, 17),
        (5, 22),
    ]
    assert record.events[1].computed == 15 and len(record.warnings) == 2


def test_later_scores_follow_from_a_corrected_move(record):
    record.node(1).replace("8G OAT")
    assert [x.score for x in record.events] == [6, 13, -13, 5, 5]
    assert record.events[1].words == ("SX", "OATS")


def test_events_are_inserted_and_deleted(record):
    before = sheet(record)
    exchange = record.root.insert("-QV", seat=1)
    assert sheet(record)[1:] == before and record.turns == 4 and record.root.mover == 1
    exchange.delete()
    assert sheet(record) == before


@pytest.mark.parametrize(
    "edit",
    [
        lambda record: record.node(1).delete(),
        lambda record: record.node(1).replace("H8 CAT"),
        lambda record: record.node(1).insert("H7 B.D"),
        lambda record: record.node(1).replace(rack="QQ"),
        lambda record: record.end.add("1A DOG"),
        lambda record: record.end.add(kind="foul"),
        lambda record: record.root.delete(),
    ],
)
def test_an_edit_that_is_refused_changes_nothing(record, edit):
    before = record.events, record.position().cgp
    with pytest.raises(InputError):
        edit(record)
    assert (record.events, record.position().cgp) == before


def test_variations_know_the_racks_of_the_main_line(record):
    first = record.node(1)
    with pytest.raises(IllegalMoveError, match="lacks"):
        first.add("J8 SO")
    what_if = first.add("J8 SO", rack="OSUUUVV")
    other = first.add("J8 SAX")
    assert first.position.rack == "ABDEISX" and first.variations[1:] == (what_if, other)
    other.promote()
    assert [x.move for x in record.events] == ["8G CAT", "J8 SAX"]
    other.cut()
    assert record.turns == 3 and len(first.variations) == 2


def test_a_game_has_its_result(record):
    record.end.add("resigned", kind="forfeit", seat=0)
    for each in record, GameRecord.from_text(record.to_gcg()):
        assert (each.finished, each.result, each.scores) == (True, 0, (20, 0))


def test_a_note_cannot_pass_for_an_event(record):
    record.end.replace(notes=["one\n>Bo: - +0 99\n#player1 x\ntwo"])
    again = GameRecord.from_text(record.to_gcg())
    assert sheet(again) == sheet(record) and again.events[-1].notes[0].endswith("x\ntwo")


def test_a_sheet_may_start_from_a_position():
    record = GameRecord.new(Position(f"{CAT} OS/ 3/10 0"))
    assert record.end.add("J8 SO").scores == (11, 10)
    with pytest.raises(InputError, match="began from a position"):
        record.to_gcg()


def test_racks_outlast_the_line_that_showed_them():
    record = GameRecord(SAMPLE)
    oorie = record.node(21).add("M10 CLEE(K)").add("1K OORIE")
    oorie.parent.promote()
    assert record.position().rack == "ABLRST" and ">club: EIJOORU 1K OORIE" in record.to_gcg()
    record.node(3).cut()
    assert record.position().rack == "DEEGIIR"


def test_a_correction_mends_the_totals_after_it():
    text = (
        ">a: 8G CAT +10 1\n>b: J8 SX +15 15\n>b: -- -13 2\n>a: J8 SO +8 18\n>b: - +0 2\n>a: - +0 23"
    )
    record = GameRecord.from_text(text)
    record.node(1).replace(score=10)
    record.node(2).replace(score=15)
    record.node(3).insert(kind="challenge")
    assert [x.total for x in record.events] == [10, 15, 0, 18, 23, 0, 23]


def test_what_cannot_follow_is_refused_or_named():
    record = GameRecord(SAMPLE)
    for edit in {"move": "-"}, {"kind": "out"}, {"kind": "rack", "move": "QQ"}, {"rack": None}:
        with pytest.raises(InputError):
            record.end.add(**{"move": "I"} | edit)
    record.node(record.turns).replace("-")
    assert "still has tiles" in record.warnings[-1]


def test_a_play_that_came_off_is_deleted_with_its_withdrawal(record):
    record.node(2).delete()
    assert [x.kind for x in record.events] == ["play", "play", "challenge"]
    assert record.events[1].move == "H7 D.G" and record.scores == (20, 0)
