"""Reasons, reviews and practice, through the API."""

import json

import pytest

from tests.web.support import CAT, DOCS, missed_bingo, result, upload


def reviewed(client, *games, **form):
    files = [upload(x, "round.gcg") for x in games]
    answer = client.post("/api/reviews", json={"files": files, "time": 0, **form})
    return f"/api/reviews/{result(answer)['id']}"


def test_a_move_is_explained_and_a_phony_comes_first(client):
    def explained(move, other):
        form = {"cgp": CAT, "move": move, "other": other, "rollouts": 40}
        return client.post("/api/scrabble/explain", json=form)

    found = result(explained("J3 JOKERS", "Exchange JK"))
    assert [x["name"] for x in found["moves"]] == ["J3 JOKERS", "Exchange JK"]
    assert found["moves"][0]["tiles"][0] == [2, 9, "J"] and found["parts"]["score"] == 25
    assert sum(found["parts"].values()) == pytest.approx(found["difference"])
    assert result(explained("Pass", "8G (CAT)J"))["moves"][0]["phonies"] == ["CATJ"]
    assert explained("A1 JOKERS", None).status_code == 400


def test_each_turn_has_its_position_and_files_of_one_name_are_told_apart(client):
    path = reviewed(client, (DOCS / "sample.gcg").read_text(), missed_bingo(), "hello")
    season = client.get(path).json()
    assert [x["file"] for x in season["games"]] == ["round.gcg", "round (2).gcg"]
    assert "round.gcg: not a GCG" in season["notes"][0]
    assert next(x for x in season["players"] if x["name"] == "Ann")["places"] == [[2, 1, 0]]
    turns = client.get(f"{path}/games/1").json()["turns"]
    assert [sorted(x["position"]["rack"]) for x in turns] == [sorted(x["rack"]) for x in turns]
    assert turns[1]["last"] == turns[0]["laid"] and turns[1]["position"]["board"][7][3] == "G"
    assert client.get(f"{path}/games/3").status_code == 404


def test_a_phony_that_stood_is_drawn_for_both_players(client):
    path = reviewed(client, missed_bingo().replace("8G LET +6 6", "8G ZET +24 24"))
    played, stood = client.get(f"{path}/games/1").json()["turns"][:2]
    assert (played["can_retry"], stood["can_retry"], stood["name"]) == (True, False, "No challenge")
    assert stood["last"] == played["laid"] and stood["position"]["board"][7][6] == "Z"


def test_a_mistake_is_tried_again(client):
    path = reviewed(client, missed_bingo())
    best = client.get(f"{path}/games/1").json()["turns"][0]["best"][0]

    def tried(move, turn=1):
        return client.post(f"{path}/games/1/attempts", json={"turn": turn, "move": move})

    assert tried(best["laid"]).json()["correct"]
    again, phony = tried("h7 let").json(), tried("8G ZET").json()
    assert again["is_repeat"] and not again["correct"] and again["equity_cost"] > 90
    assert phony["phonies"] == ["ZET"] and not phony["correct"]
    assert tried("A1 LET").status_code == tried("8G LET", turn=9).status_code == 400


def test_a_season_grows_and_its_names_are_merged_and_parted(client):
    path = reviewed(client, missed_bingo("Ann Lee", "Bob"), missed_bingo("annie", "Cy"))
    assert reviewed(client, missed_bingo("Bob", "AL"), after=path.split("/")[-1]) == path

    def merged(name, *others):
        season = client.post(f"{path}/names", json={"name": name, "others": others}).json()
        assert season == client.get(path).json()
        return {x["name"]: x for x in season["players"]}

    players = merged("annie", "AL")
    assert players["annie"]["games"] == 2 and players["annie"]["others"] == ["Ann Lee"]
    players = merged("Ann Lee", "annie")
    assert (players["Ann Lee"]["games"], players["Ann Lee"]["also"]) == (3, ["AL", "annie"])
    assert client.get(path.replace("reviews", "library")).json()["title"] == "Ann Lee: 3 games"
    assert merged("Ann Lee", "AL")["annie"]["games"] == 1


def test_a_killed_review_keeps_the_games_that_it_had_finished(server):
    files = [upload("#player1 a Ann\n#player2 b Bob\n>a: 8G LET +6 6\n", "quick.gcg")]
    files.append(upload((DOCS / "sample.gcg").read_bytes()))
    form = {"files": files}
    with server.client() as client, client.stream("POST", "/api/reviews", json=form) as job:
        id = next(x["id"] for line in job.iter_lines() if (x := json.loads(line)["result"]))
        server.kill()
    server.start()
    with server.client() as client:
        season = client.get(f"/api/reviews/{id}").json()
    assert [x["file"] for x in season["games"]] == ["quick.gcg"]
    assert "1 of its 2 files" in season["notes"][0]


def test_words_and_puzzles_are_studied(client, empty_box):
    def post(path, **form):
        return client.post(f"/api/study/{path}", json=form)

    added = post("cards", words=["cat", "xqz"], file=upload("ACT\nDOG\n")).json()
    assert added == {"added": 2, "already": 1, "left_out": ["xqz"]}
    card = client.get("/api/study/words").json()["card"]
    assert (card["tiles"], card["count"]) == (["A", "C", "T"], 2)
    attempts = f"words/{card['id']}/attempts"
    assert post(attempts, text="cat").json() == {
        "found": ["CAT"],
        "phonies": [],
        "marking": None,
    }
    assert post(attempts, text="cat act").json()["marking"]["correct"]
    assert "already" in post(attempts, text="", final=True).json()["detail"]

    path = reviewed(client, missed_bingo())
    assert client.post(f"{path}/study", json={"player": "Cy"}).status_code == 400
    assert result(client.post(f"{path}/study", json={"player": "ann"}))["added"] == 2
    asked = client.get("/api/study/puzzles").json()
    assert asked["status"]["cards"] == 1 and "QUETZAL" not in json.dumps(asked)
    assert post(f"puzzles/{card['id'] + 1}/attempts", move="-").status_code == 400
    outcome = post(f"puzzles/{asked['card']['id']}/attempts", move=None).json()
    assert "QUETZAL" in outcome["answer"]["name"] and not outcome["attempt"]["correct"]
    assert result(post("puzzles", count=1, seed=1))["added"] == 1
    assert len(client.get("/api/study/history.csv").text.splitlines()) == 3


def test_a_puzzle_is_not_asked_with_another_list_than_its_own(client, empty_box):
    line = json.dumps({"cgp": f"{CAT} lex CSW21;", "answer": "8G ...S"})
    assert client.post("/api/study/cards", json={"file": upload(line)}).json()["added"] == 1
    asked = client.get("/api/study/puzzles").json()
    assert (asked["card"], asked["status"]["lists_needed"]) == (None, ["CSW21"])
    refusal = client.post("/api/study/puzzles/1/attempts", json={"move": "-"})
    assert "needs the word list 'CSW21'" in refusal.json()["detail"]


def test_searches_take_classes_and_lengths_and_words_are_ranked(client):
    def found(route, **form):
        return client.post(f"/api/words/{route}", json=form)

    assert found("anagram", text="QA[S-T]", length="3").json()["words"] == ["QAT"]
    assert found("match", text="ZY*", length="4").json()["words"] == ["ZYME"]
    assert "4-6" in found("match", text="*", length="six").json()["detail"]
    assert result(found("rank", length=2, top=1))["ranked"][0]["alphagram"] == "AE"
    assert found("rank", length=99).status_code == 400
