"""Analyses, through the API."""

import json
import random
from collections import Counter

import pytest

from kibitz.core.errors import InputError
from kibitz.scrabble import GameRecord
from kibitz.scrabble.game.record import header_of
from tests.support import SHARED, needs_shared
from tests.web.support import CAT, DOCS, Sheet, result, upload

MISSCORED = """#player1 ann Ann Ames
#player2 bob Bob Brown
>ann: AEJKORS 8D JOKER +50 50
#note Added up wrongly.
>bob: ABEILNT D8 .AB +12 12
>ann: ADEIOSU H8 .ODE +5 55
"""


def test_a_game_is_entered_as_from_a_score_sheet(client):
    sheet = Sheet(client, intent={"do": "play", "move": "8g cat", "score": 12})
    sheet.do("play", move=[[7, 9, "S"], [8, 9, "X"]])
    sheet.do(**sheet.view["offers"][0]["intent"])
    sheet.do("play", move="-QV")
    sheet.do("play", move="J8 SO")
    sheet.do("challenge", outcome="challenge")
    sheet.do("insert", kind="time", seat=0)
    assert sheet.names == [
        "8G CAT", "J8 SX", "Challenged off", "Exchange QV", "J8 SO", "Challenged, and stood",
        "Over time",
    ]  # fmt: skip
    assert sheet.record().scores == (2, 13) == tuple(sheet.view["scores"])
    assert "recorded as 12, and comes to 10" in sheet.rows[0]["faults"][0]


@pytest.mark.parametrize(
    ("intent", "cause"),
    [
        ({"do": "play", "move": "1A DOG"}, "lacks|touches no tile"),
        ({"do": "play", "move": [[0, 0, "A"], [1, 1, "E"]]}, "not in one line"),
        ({"do": "play", "move": [[8, 6, "A"], [8, 8, "E"]]}, "a gap"),
        ({"do": "play", "move": [[20, 6, "A"]]}, "off the board"),
        ({"do": "play", "move": [[8, 6, "AE"]]}, "not one of the letters"),
        ({"do": "rack", "rack": "QQ"}, "has 2 of Q"),
        ({"do": "set up", "place": "8G DOG"}, "G8 already holds C"),
        ({"do": "set up", "place": "-Q"}, "puts down no tile"),
        ({"do": "delete"}, "choose a line"),
        ({"do": "delete", "what": "variation"}, "not a variation"),
        ({"do": "challenge", "outcome": "withdrawn"}, "no play"),
        ({"do": "lexicon", "lexicon": "/etc/passwd"}, "word list"),
        ({"do": "undo"}, "nothing to undo"),
    ],
    ids=range(13),
)
def test_a_refused_intent_changes_nothing(client, intent, cause):
    sheet = Sheet(client, cgp=CAT)
    before = sheet.view
    with pytest.raises(InputError, match=cause):
        sheet.do(**intent)
    assert sheet.go(0) == before


def test_another_rack_for_a_past_turn_is_a_variation(client):
    sheet = Sheet(client, file=upload(MISSCORED), turn=2)
    sheet.do("rack", rack="zaxeiou")
    assert sheet.view["position"]["rack"] == "AEIOUXZ"
    sheet.do("rack", rack="AEIOSXZ")
    what_if = sheet.view["at"]
    for move in "I5 AXES", "I6 ZAS":
        sheet.go(what_if)
        sheet.do("play", move=move)
    assert sheet.outline == [
        "8D JOKER", "D8 (J)AB", ".What if AEIOSXZ", ".I5 AXES", "..I6 ZAS", "H8 (R)ODE",
    ]  # fmt: skip
    assert sheet.go(1)["position"]["rack"] == "ABEILNT" == sheet.record().events[1].rack
    assert sheet.go(what_if)["position"]["rack"] == "AEIOSXZ"
    sheet.do("promote")
    assert [x.rack for x in sheet.record(0).events] == ["AEJKORS", "AEIOSXZ"]
    sheet.do("undo")
    sheet.do("delete", what="variation")
    assert sheet.outline == ["8D JOKER", "D8 (J)AB", "H8 (R)ODE"]


def test_a_rack_that_was_not_recorded_is_filled_in_and_a_wrong_one_corrected(client):
    sheet = Sheet(client, intent={"do": "play", "move": "8G CAT"})
    sheet.go(0)
    sheet.do("rack", rack="ACTEEIO")
    assert [x["rack"] for x in sheet.rows] == ["ACEEIOT"]
    sheet.do("rack", rack="ACTEEIU")
    assert sheet.outline == ["8G CAT", ".What if ACEEITU"]
    sheet.do("rack", rack="ACEEITU", real=True)
    assert [x["rack"] for x in sheet.rows] == ["ACEEITU"]


def test_a_misscored_move_keeps_both_scores_until_it_is_corrected(client):
    def scores():
        return [(x["score"], x["computed"], x["total"]) for x in sheet.rows if not x["seat"]]

    sheet = Sheet(client, file=upload(MISSCORED))
    sheet.do("play", move="8d joker")
    assert (sheet.view["at"], sheet.view["revision"]) == (1, 0)
    sheet.do("replace", move="8D JOKER", rack="AEJKORS", score=50, notes=["Held."])
    assert scores() == [(50, 48, 50), (5, 5, 55)] and sheet.rows[0]["notes"] == ["Held."]
    sheet.do("replace", score=None)
    assert scores() == [(48, 48, 48), (5, 5, 53)]


def test_lines_are_inserted_replaced_and_deleted_and_all_is_undone(client):
    sheet = Sheet(client, file=upload(MISSCORED), turn=3)
    history = [sheet.rows]
    for at, intent in [
        (2, {"do": "replace", "move": "D8 JIB"}),
        (2, {"do": "insert", "move": "pass", "seat": 0}),
        (4, {"do": "insert", "move": "I8 SX", "seat": 1}),
        (5, {"do": "challenge", "outcome": "withdrawn"}),
        (5, {"do": "delete"}),
        (4, {"do": "delete", "what": "rest"}),
    ]:
        sheet.go(at)
        history.append(sheet.do(**intent)["rows"])
    assert [len(x) for x in history] == [3, 3, 4, 5, 6, 4, 2]
    assert [x["name"] for x in history[4][1:5]] == ["D8 (J)IB", "Pass", "I8 SX", "Challenged off"]
    assert [sheet.do("undo")["rows"] for _ in range(6)] == history[-2::-1]
    assert [sheet.do("redo")["rows"] for _ in range(6)] == history[1:]
    sheet.do("undo")
    assert sheet.do("describe", title="Round 1")["ways"] == ["undo"]


def test_setting_up_leaves_the_rack_and_any_game_alone(client):
    sheet = Sheet(client, cgp=CAT, key="setting up")
    sheet.do("set up", place="1a zoophile")
    position = sheet.do("set up", lift=[[7, 6], [0, 0]], scores=[5, 6])["position"]
    assert position["cgp"].startswith("1OOPHILE7/") and position["cgp"].endswith(" AEJKORS/ 5/6 0")
    assert position["board"][7][6:9] == ["", "A", "T"]
    game = sheet.do("play", move="J8 SO")
    assert sheet.do("set up", lift=[[8, 9]])["id"] != game["id"] and not sheet.rows
    assert client.get(f"{Sheet.ROOT}/{game['id']}").json() == game


def test_an_intent_counts_once_and_a_game_is_made_once(client):
    sheet = Sheet(client, file=upload(MISSCORED, "once.gcg"))
    assert Sheet(client, file=upload(MISSCORED, "once.gcg")).view["id"] == sheet.view["id"]
    form = {"revision": 0, "at": 3, "intent": {"do": "insert", "kind": "time"}}
    answers = [client.post(f"{sheet.path}/intents", json=form).status_code for _ in range(2)]
    assert answers == [200, 409] and len(sheet.go(0)["rows"]) == 4
    assert len(Sheet(client, file=upload(MISSCORED, "once.gcg")).rows) == 3
    first, again = (Sheet(client, key="k", intent={"do": "play", "move": "-"}) for _ in range(2))
    assert first.view == again.view


def test_the_solvers_line_ends_with_the_bonus_for_going_out(client):
    record = GameRecord(DOCS / "sample.gcg")
    sheet = Sheet(client, cgp=record.position(record.turns - 1).cgp)
    answer = client.post("/api/scrabble/solve", json={"cgp": sheet.view["position"]["cgp"]})
    found = json.loads(answer.text.splitlines()[-1])["result"]
    parts = [*found["steps"], found["ending"]]
    assert sum(x["score"] * (-1) ** x["side"] for x in parts) == found["value"]
    first, second = sheet.view["scores"]
    one, two = sheet.do("line", moves=found["line"])["scores"]
    assert sheet.names == [x["name"] for x in parts] and sheet.rows[-1]["kind"] == "out"
    assert (one - two) - (first - second) == found["value"] and sheet.view["over"]


def test_a_search_need_not_guess_the_last_move(client):
    position = Sheet(client, file=upload((DOCS / "sample.gcg").read_bytes())).go(8)["position"]
    for name, guesses in ("cgp", True), ("exact", False):
        form = {"cgp": position[name], "rollouts": 1, "top": 2}
        notes = result(client.post("/api/scrabble/simulate", json=form))["notes"]
        assert any("it is taken as" in x for x in notes) == guesses


def test_random_edits_leave_a_game_that_opens_as_it_was_shown(client):
    chance, sheet, done = random.Random(3), Sheet(client, file=upload(MISSCORED, "r")), Counter()
    for _ in range(90):
        view = sheet.go(chance.choice([0, *(x["id"] for x in sheet.rows)]))
        play = {"do": "play", "move": chance.choice(view["moves"] or [{"move": "-"}])["move"]}
        rack = {"do": "rack", "rack": "".join(chance.sample(view["position"]["unseen"], 7))}
        intent = chance.choice(
            [
                *[play, rack] * 3,
                {"do": "promote"},
                {"do": "undo"},
                {"do": "insert", "move": "-"},
                {"do": "challenge", "outcome": chance.choice(["withdrawn", "lost turn"])},
                {"do": "delete", "what": chance.choice(["line", "variation"])},
            ]
        )
        try:
            view = sheet.do(**intent)
            done[intent["do"]] += 1
        except InputError:
            pass
        assert sheet.go(view["at"]) == view
        ids = [0, *(x["id"] for x in sheet.rows)]
        assert all(x["parent"] in ids[: n + 1] for n, x in enumerate(sheet.rows))
        assert len(set(ids)) == len(ids) and view["at"] in ids
    assert len(done) == 7


def round_trip(client, path):
    after = Sheet(client, file=upload(path.read_bytes())).record()
    before = GameRecord.from_text(GameRecord(path).to_gcg())
    assert (after.events, after.names) == (before.events, before.names), path.name
    assert after.players == before.players and after.position() == before.position()
    assert after.lexicon == before.lexicon  # which is not guessed
    assert set(header_of(before)) <= set(header_of(after)), path.name


def test_a_game_is_saved_as_it_was_opened(client):
    round_trip(client, DOCS / "sample.gcg")


def test_a_saved_game_names_a_word_list_only_if_that_is_known(client):
    sheet = Sheet(client, file=upload("#player1 a Ann\n#player2 b Bob\n>a: 8G QI +22 22\n"))
    assert sheet.record().lexicon is None and "names no word list" in sheet.view["notes"][-1]
    assert "enable" not in client.get(f"/api/library/{sheet.view['id']}").json()["detail"]
    sheet.do("lexicon", lexicon="enable")
    assert sheet.record().lexicon == "enable" and "no word list" not in str(sheet.view["notes"])
    assert Sheet(client, intent={"do": "play", "move": "8G QAT"}).record().lexicon == "enable"


def test_a_file_that_is_neither_a_game_nor_a_position_is_named(client):
    with pytest.raises(InputError, match=r"notes\.txt is not a GCG, and as a position, the grid"):
        Sheet(client, file=upload("Milk\nEggs\n", "notes.txt"))


@needs_shared
def test_real_games_are_saved_as_they_were_opened(client):
    paths = sorted((SHARED / "gcg").glob("*.gcg"))
    assert len(paths) >= 40
    for path in paths:
        round_trip(client, path)
