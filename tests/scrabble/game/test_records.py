import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.reviews import played_out
from kibitz.core import FileFormatError, InputError
from kibitz.fair import SeededSource
from kibitz.scrabble import Engine, Game, GameRecord, Regulations, Rules, review
from kibitz.words import Lexicon
from tests.support import CAT, EMPTY, SHARED, needs_shared

HEAD = "#player1 a Zoë A\n#player2 b B\n"
SAMPLE = f"""{HEAD}#lexicon CSW2019
#style plain
>a: ACEINST 8g CAT +10 10
#note two lines,

> with a gap
>b: DGOQVXZ   h7 D(A)G +6 6  XX, YY
>b: DGOQVXZ --  -6 0
>a: EINSTTU 8G CaTS +6 16
>a: UNKNOWN (challenge) +5 21
>b: DGOQVXZ -4 +0 0
#rack1 EEINTTU
"""


def read(text, rules=None):
    return GameRecord.from_text(HEAD * ("#player" not in text) + text, rules)


def gist(record):
    racks = [record.position(n + 1).rack for n in range(record.turns + 1)]
    return (
        record.names,
        record.lexicon,
        racks,
        [(x.seat, x.kind, x.move, x.total, x.notes) for x in record.events],
    )


def test_the_dialects_read_as_one():
    record = read(SAMPLE)
    assert [(x.turn, x.kind, x.move, x.computed) for x in record.events] == [
        (1, "play", "8G CAT", 10),
        (2, "play", "H7 D.G", 5),
        (None, "withdrawn", "H7 D.G", -6),
        (3, "play", "8G ...S", 6),
        (None, "challenge", "", None),
        (4, "exchange", "-4", 0),
    ]
    assert record.warnings == ["line 9: 'h7 D(A)G' is recorded as 6, and comes to 5"]
    assert record.events[0].notes == ("two lines,\n\n> with a gap",)
    assert (record.scores, record.lexicon, record.finished) == ((21, 0), "CSW2019", False)
    assert record.position(3).cgp == f"{CAT} EINSTTU/ 10/0 1 lm phony.H7.DAG; lex CSW2019;"
    assert record.position().cgp.endswith("EEINTTU/ 21/0 1 lm ex.4; lex CSW2019;")
    written = record.to_gcg()
    assert gist(read(written)) == gist(record) and read(written).to_gcg() == written
    assert "+10 10\n#note [header pragma] style plain\n#note two" in written
    assert written.endswith("\n#rack1 EEINTTU\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", " \t\n"])
def test_files_as_editors_save_them(write, encoding, ending):
    text = "#character-encoding UTF-8\n" + SAMPLE.replace(": ", ":\t")
    path = write("game.gcg", text.replace("\n", ending).rstrip().encode(encoding))
    assert gist(GameRecord(path)) == gist(read(SAMPLE))


def test_a_name_from_windows(write):
    data = "#player1 a Sean O’Hara\n#player2 b Bo\n>a: 8G CAT +10 10\n".encode("cp1252")
    assert GameRecord(write("x.gcg", data)).names[0] == "Sean O’Hara"


def test_mixed_encodings(write):
    data = HEAD.encode("latin-1") + ">a: 8G CAT +10 10\n#note žžžžžž\n".encode()
    record = GameRecord(write("game.gcg", data))
    assert (record.names[0], record.events[0].notes) == ("Zoë A", ("žžžžžž",))


@pytest.mark.parametrize(
    ("text", "scores", "kinds", "warnings"),
    [
        (
            ">a: 8G CAT +10 400\n>b: - +0 380\n>a: (QV) +14 414\n>b: QV (QV) -14 366",
            (414, 366),
            "play pass out rack",
            2,
        ),
        (
            ">a: 8G CAT +10 10\n>b:  - +0 0\n>a:  (challenge) +5 15",
            (15, 0),
            "play pass challenge",
            0,
        ),
        (">a: BCDFGHJ (BCDFGHJ) +-26 -26", (-26, 0), "rack", 0),
        (">a: ACT 8G TAC +10 10\n>a: ACT -- -0 0", (0, 0), "play withdrawn", 1),
        (
            ">b: AB____ -0 +0 0\n>a: -__ +0 0\n>b: AB (time) -10 -10",
            (0, -10),
            "pass exchange time",
            0,
        ),
        (">a: ACT 1A CAT +15 15", (15, 0), "play", 1),
        (">a: XYZ 8G CAT +10 10", (10, 0), "play", 1),
    ],
)
def test_odd_but_readable(text, scores, kinds, warnings):
    record = read(text)
    assert (record.scores, len(record.warnings)) == (scores, warnings), record.warnings
    assert [x.kind for x in record.events] == kinds.split()
    assert read(record.to_gcg()).scores == scores
    if "withdrawn" in kinds:
        assert record.position().cgp.startswith(EMPTY)


@pytest.mark.parametrize("prose", [">but why not", "> 8G CATS: +12 vs 10", "#player2 was late"])
def test_prose_in_a_note(prose):
    record = read(f"{HEAD}>a: 8G CAT +10 10\n#note x\n{prose}\n>b: - +0 0")
    assert record.events[0].notes == (f"x\n{prose}",) and len(record.events) == 2


def test_bare_and_barred_digraphs():
    for rack in "ACHEIOSLLU", "A|CH|E|I|O|S|LL|U":
        record = read(f">a: {rack[:-1]} 8G CHE +12 12\n>b: AAIRRPTN -RRP +0 0")
        assert (record.events[0].rack, record.events[1].move) == ("A[CH]EI[LL]OS", "-P[RR]")
        assert not record.warnings


def test_a_slip_is_not_taken_for_another_board(engine):
    text = played_out(engine, Game(engine, source=SeededSource(1))).to_gcg()
    with pytest.raises(FileFormatError, match="off the board"):
        read(text + ">Player_1: 15N CAT +5 999".replace("15N CAT", "P9 AT"))


def test_players_without_a_header_or_with_one_nickname():
    assert GameRecord.from_text(">x y: 8G CAT +10 10\n>z: - +0 0").players == ("x y", "z")
    twins = read("#player1 n\n#player2 n\n>n: 8G CAT +10 10\n>n: (challenge) +5 15\n>n: J8 SO +8 8")
    assert twins.scores == read(twins.to_gcg()).scores == (15, 8)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1250"])
def test_the_tile_set_is_worked_out(write, encoding):
    polish = GameRecord(write("x.gcg", ">a: ŹLE 8G ŹLE +24 24\n".encode(encoding)))
    assert (polish.rules.tiles.name, polish.warnings) == ("polish", [])
    assert "#tile-distribution polish" in polish.to_gcg()
    assert read(">a: 8G WAX +42 42").rules.tiles.name == "french"
    assert read(">a: 8G O[CH]O +14 14").events[0].words == ("O[CH]O",)
    assert read(">a: 11K CAT +10 10").rules.layout.rows == 21
    assert read(">a: 8G WAX +42 42", Rules()).warnings


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (">a: ACT 8G CAT +1", "line 3: .* cut short"),
        (">a: 8G CAT +10 10\n>b: 8G DOG +9 9", "line 4: .*already holds C"),
        (">a: 8G CAT +10 10\n>c: - +0 0", "line 4: 'c' is neither"),
        (">a: -- -5 0", "line 3: this withdraws"),
        (">a: 8G ΩΩ +5 5", "line 3: .*--tiles"),
        (">a: ACT what +0 0", "line 3: .*not a rack and a move"),
        ("#player3 c", "two players"),
        (f"{HEAD}>a: - +0 0\n{HEAD}", "line 4: a second game"),
    ],
)
def test_damage_is_named(text, cause):
    with pytest.raises(FileFormatError, match=cause):
        read(text)


@pytest.mark.slow
@given(
    st.integers(0, len(SAMPLE)), st.integers(0, 9), st.text("\n >#:+-.()?_08GhCaß[|", max_size=4)
)
def test_no_edit_gives_a_crash(at, cut, added):
    try:
        record = GameRecord.from_text(SAMPLE[:at] + added + SAMPLE[at + cut :])
        record.position()
    except InputError as error:
        assert str(error)
    else:
        assert GameRecord.from_text(record.to_gcg()).scores == record.scores


@pytest.mark.slow
@pytest.mark.parametrize("challenge", ["void", "double", "5pt"])
def test_games_export_whole(engine, challenge):
    wider = Engine(
        Lexicon.from_words([*(x for x in engine.lexicon if len(x) < 5), "QI", "ZA", "OK"])
    )
    for seed in range(4):
        game, seen = (
            Game(
                engine,
                Regulations(challenge=challenge, going_out="transfer"),
                source=SeededSource(seed),
            ),
            [],
        )
        while not game.over:
            view = game.view()
            if view.challengeable and (len(game.events) % 3 == 0 or not view.position.unseen):
                game.play("challenge")
                continue
            seen.append(view.position)
            game.play((engine if challenge == "void" else wider).best(view.position))
        record = GameRecord.from_text(game.to_gcg(["A: x\n>", "B"]))
        assert (record.scores, record.warnings, record.finished) == (game.scores, [], True)
        positions = [record.position(n + 1) for n in range(record.turns)]
        assert set(seen) <= set(positions) and record.lexicon == "enable"


def test_the_last_racks_are_deduced(engine):
    text = played_out(engine, Game(engine, source=SeededSource(1))).to_gcg()
    whole, bare = read(text), read(re.sub(r"(>\S+) [A-Z?]+ ", r"\1 ", text))
    turns = [n for n in range(1, whole.turns + 1) if not whole.position(n).bag_size]
    assert len(turns) > 1 and all(bare.position(n) == whole.position(n) for n in turns)
    assert any(bare.position(n) != whole.position(n) for n in range(1, 5))


@pytest.mark.slow
@needs_shared
def test_real_games():
    for name, facts in json.loads((SHARED / "gcg" / "expected.json").read_text("utf-8")).items():
        record = GameRecord(SHARED / "gcg" / name)
        assert (len(record.events), list(record.scores)) == (
            facts["event_lines"],
            facts["final_scores"],
        )
        assert (list(record.players), record.rules.tiles.name) == (
            facts["nicknames"],
            facts["tile_set"],
        )
        misscored = [
            {"line": x.line, "recorded": x.score, "computed": x.computed}
            for x in record.events
            if x.kind == "play" and x.score != x.computed
        ]
        assert misscored == facts["move_score_disagreements"]
        assert bool(record.warnings) == bool(misscored or facts["other_inconsistencies"])
        assert gist(GameRecord.from_text(record.to_gcg())) == gist(record)


def test_nicknames_may_have_spaces():
    header = "#player1 Big Bot Big Bot\n#player2 Jo Ann Jo Ann Li\n"
    record = read(header + ">Big Bot: 8G CAT +10 10\n>Jo Ann: - +0 0")
    assert (record.players, record.names) == (("Big Bot", "Jo Ann"), ("Big Bot", "Jo Ann Li"))


def test_what_other_programs_need_is_written(engine):
    written = read(">a: 8G CAT +10 10\n>a: (challenge) +5 15\n>b: - +0 0\n#incomplete ABC").to_gcg()
    assert ">a: ABC (challenge) +5 15\n>b: UNKNOWN - +0 0\n#incomplete ABC\n" in written
    catalan = read("#tile-distribution catalan\n>a: [QU]E[L·L] 8G [QU]E +18 18").to_gcg()
    assert ">a: EL·LQU 8G QUE +18 18" in catalan and not read(catalan).warnings
    assert "O[CH]O" in read("#lexicon FISE2\n>a: 8G OCHO +14 14").to_gcg()
    assert "ld english_super;" in read(">a: 11K CAT +10 10").position().cgp
    game = Game(engine, "swedish", source=SeededSource(1))
    for move in "8D BENNETS", "challenge", "-":
        game.play(move)
    assert "(challenge)" not in game.to_gcg() and read(game.to_gcg()).scores == (74, -10)
    assert read(">a: 8G CAT +10 10\n>b: AB (challenge) -10 -10").events[1].kind == "penalty"


@pytest.mark.parametrize("names", [("Ann", "Ann Lee"), ("Bo", "Bo")])
@pytest.mark.parametrize(("move", "seconds"), [("resign", 0), ("-", 999)])
def test_a_forfeit_is_the_result(engine, names, move, seconds):
    game = Game(engine, Regulations(clock=5), source=SeededSource(1))
    game.play("-")
    game.play("8G CAT")
    game.play("-")
    game.play(move, seconds)
    found = review(GameRecord.from_text(game.to_gcg(names)), engine, time=0)
    assert (found.finished, found.split.result, game.scores) == (True, 1, (0, 10))
    assert found.forfeit.startswith(f"{names[1]} r")


def test_an_ordinary_note_is_no_forfeit():
    for note, more in (
        ("B fished here, and so lost.", ""),
        ("B resigned, and so lost.", ">b: - +0 0"),
    ):
        record = read(f">a: 8G CAT +10 10\n#note {note}\n{more}")
        assert not record.finished and record.events[0].notes == (note,)


def test_one_slip_does_not_change_a_known_lists_tiles():
    record = read("#lexicon NWL23\n>a: 8G CAT +12 12")
    assert (record.rules.tiles.name, len(record.warnings)) == ("english", 1)
    assert read("#lexicon NWL23\n>a: 11K CAT +10 10").rules.layout.rows == 21


def test_the_closing_rack_is_the_latest_that_can_be():
    record = read(">a: 8G CAT +10 10\n#incomplete ABC")
    record.end.set_rack("DEF")
    assert record.to_gcg().endswith("+10 10\n#incomplete DEF\n")
    assert read(">a: 8G CAT +10 10\n#rack2 QQ").position().rack == ""
