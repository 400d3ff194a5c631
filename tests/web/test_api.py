import json
import sqlite3
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import httpx
import pytest

from kibitz.cli import main
from kibitz.fair import verify
from kibitz.scrabble import GameRecord
from kibitz.web.server import jobs
from kibitz.web.server.site import PAGES
from tests.arena.support import wait_until
from tests.web.support import CAT, Guest, Server, Sheet, result, upload


def test_every_page_has_a_strict_policy(client):
    for path in [*PAGES, "/verifier.html", "/openapi.json", "/absent"]:
        policy = client.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy and "*" not in policy
    assert all(x.startswith("/api/") for x in client.get("/openapi.json").json()["paths"])


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "example.com"},
        {"host": "127.0.0.1.example.com"},
        {"origin": "http://example.com"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"x-forwarded-for": "192.0.2.1"},
    ],
)
def test_strangers_are_refused(client, headers):
    assert client.get("/api/lexicons", headers=headers).status_code == 403
    assert client.post("/api/wordle/games", json={}, headers=headers).status_code == 403


def test_what_stops_it_from_starting(server, monkeypatch, capsys, home):
    def refusal(*arguments):
        monkeypatch.setattr(sys, "argv", ["kibitz", "serve", *map(str, arguments)])
        with pytest.raises(SystemExit, match="2"):
            main()
        return capsys.readouterr().err

    assert "needs a --token" in refusal("--host", "0.0.0.0", "--port", -1)
    assert "16 to 200" in refusal("--token", "short")
    assert "try --port" in refusal("--port", server.port)
    (home / "data").mkdir(parents=True)
    (home / "data" / "web.sqlite").write_text("no database " * 100)
    assert "not a database" in refusal("--port", 0)


def test_no_request_names_an_evaluator(client):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own is too long a name for a player
        (path := Path(folder, "e.py")).write_text("def f(turns): return 0 * turns['spread']")
        form = {"a": "scrabble:static", "b": f"scrabble:custom,evaluator={path}:f"}
        answer = client.post("/api/arena/matches", json=form)
    assert answer.status_code == 400 and "no player" in answer.text


def test_no_request_names_a_file_or_a_command(client, write):
    path = str(write("mine.txt", "JOKE\nOAK\n"))
    for route, form in [
        ("words/check", {"text": "oak", "lexicon": path}),
        ("scrabble/position", {"cgp": CAT, "lexicon": path}),
        ("scrabble/position", {"cgp": f"{CAT} ld {path};"}),
        ("scrabble/games", {"commitment": "0" * 64, "bot": f"static,leaves={path}"}),
        ("scrabble/games", {"commitment": "0" * 64, "bot": f"python:{path}:Bot"}),
        ("arena/matches", {"a": "go:random", "b": "gtp:true"}),
        ("arena/matches", {"a": "scrabble:static", "b": "scrabble:custom"}),
        ("arena/matches", {"a": "go:random", "b": f"go:default,weights={path}"}),
        ("lexicons", {"file": upload("AA"), "name": "../x"}),
        ("lexicons", {"file": upload("AA"), "name": "x", "tiles": path}),
        ("reviews", {"files": [upload("")], "lexicon": path}),
        ("fair/audit", {"file": upload("a b"), "deck": path}),
    ]:
        assert client.post(f"/api/{route}", json=form).status_code == 400, form
    found = client.post("/api/scrabble/position", json={"cgp": f"{CAT} lex {path};"}).json()
    assert found["lexicon"] == "enable" and "not kept here" in found["notes"][0]
    game = upload(f"#player1 a a\n#player2 b b\n#lexicon {path}\n>a: AEJKORS 8G OAK +14 14\n")
    assert Sheet(client, file=game).view["lexicon"] == "enable"
    review = result(client.post("/api/reviews", json={"files": [game], "time": 0}))["id"]
    assert client.get(f"/api/reviews/{review}/games/1").json()["lexicon"] == "enable"


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("scrabble/position", b"{", 422, "JSON"),
        ("scrabble/position", b"[" * 100_000, 400, "parsing"),
        ("scrabble/position", b" " * 3_000_000, 413, "too large"),
        ("scrabble/position", rb'{"cgp": "\ud800"}', 422, "cgp"),
        ("scrabble/position", {"rack": "QQ"}, 400, "has 2 of Q"),
        ("scrabble/position", {"leaves": "x"}, 422, "leaves"),
        ("scrabble/simulate", b'{"time": NaN}', 422, "time"),
        ("scrabble/simulate", {"cgp": CAT, "moves": ["J8 SX"]}, 400, "SX"),
        ("scrabble/solve", {"cgp": CAT}, 400, "bag"),
        ("scrabble/analyses", {"file": {"name": "x", "content": "é"}}, 400, "base 64"),
        ("scrabble/analyses", {"file": upload(" ", "a.cgp")}, 400, "a.cgp is empty"),
        ("go/sgf", {"file": upload("(;B[aa];W[aa])")}, 400, "move 2"),
        ("go/games/0/moves", {"revision": 0, "move": "A1"}, 404, "no such game"),
        ("wordle/hint", {"clues": ["party:GG"]}, 400, "2 colours"),
        ("lexicons", {"file": upload(""), "name": "empty"}, 400, "word"),
    ],
    ids=range(15),
)
def test_bad_input_gets_its_cause(client, route, body, status, cause):
    content = body if isinstance(body, bytes) else json.dumps(body)
    response = client.post(
        f"/api/{route}", content=content, headers={"content-type": "application/json"}
    )
    assert response.status_code == status and cause in response.json()["detail"], response.text


@pytest.mark.parametrize(("challenge", "first"), [("void", True), ("double", False)])
def test_a_game_keeps_its_secrets_until_the_end(client, challenge, first):
    guest = Guest(client, challenge=challenge, first=first, minutes=10)
    guest.finish()
    *earlier, last = guest.seen
    assert verify(last["record"], guest.seat.receipts())
    assert GameRecord.from_text(last["gcg"]).scores[last["seat"]] == last["position"]["scores"][0]
    for game in earlier:
        assert last["record"]["ending"]["secret"] not in json.dumps(game) and "gcg" not in game
        assert all(not x["rack"] for x in game.get("events", []) if x["seat"] != game["seat"])
        assert {x["number"] for x in game["slips"]} <= {x["number"] for x in last["slips"]}
        assert "position" not in game or game["position"]["cgp"].split()[1].endswith("/")
        assert not game["offer"] or bool(game["offer"]["hidden"]) == (
            game["offer"]["receipt"]["seat"] == "player"
        )
    steps = last["record"]["steps"]
    assert all(steps[x["number"] - 1]["receipt"]["seat"] == "player" for x in last["slips"])


def test_a_phony_comes_off_and_a_wrong_link_changes_nothing(client):
    guest = Guest(client, challenge="single")
    rack = guest.game["position"]["rack"]
    guest.post("moves", move=f"8H {rack.replace('?', 'q')}")
    guest.post("bot")
    assert (
        client.post(
            f"{guest.path}/links", json={"revision": guest.game["revision"], "link": "0" * 64}
        ).status_code
        == 400
    )
    guest.settle()
    if guest.game["events"][1]["kind"] != "play":  # unless the rack, in order, is a word
        assert (guest.game["events"][1]["kind"], guest.game["position"]["rack"]) == (
            "withdrawn",
            rack,
        )


def test_one_move_is_made_once_and_survives_a_crash(client, server):
    guest = Guest(client)
    form = {"revision": guest.game["revision"], "move": guest.best()}
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: client.post(f"{guest.path}/moves", json=form), range(6)))
    assert sorted(x.status_code for x in answers) == [200, *[409] * 5]
    server.kill()
    server.start()
    guest.game = client.get(guest.path).json()
    guest.settle()
    assert guest.game["events"][0]["move"] == form["move"]
    guest.post("moves", move="resign")
    assert verify(guest.game["record"], guest.seat.receipts())


def test_the_queue_is_bounded_and_jobs_end_with_their_requests(client):
    form = {"cgp": CAT, "time": 600, "rollouts": 10**9}

    def states():
        return sorted(x["state"] for x in client.get("/api/jobs").json())

    with ExitStack() as streams, ThreadPoolExecutor(64) as pool:

        def opened(_):
            return streams.enter_context(client.stream("POST", "/api/scrabble/simulate", json=form))

        answers = list(pool.map(opened, range(jobs.RUNNING + jobs.WAITING + 2)))
        assert [x.status_code for x in answers].count(429) == 2
        assert states() == ["queued"] * jobs.WAITING + ["running"] * jobs.RUNNING
        lines = next(x for x in answers if x.is_success).iter_lines()
        client.delete(f"/api/jobs/{json.loads(next(lines))['job']}")
        assert json.loads(list(lines)[-1])["state"] == "stopped"
    wait_until(lambda: not states())


def test_a_placed_word_takes_nothing_from_the_rack(client):
    form = {"place": "1A DOG", "rack": "DJ", "scores": [5, 6]}
    cgp = client.post("/api/scrabble/position", json=form).json()["cgp"]
    assert cgp.startswith("DOG12/") and cgp.endswith(" DJ/ 5/6 0")


@pytest.mark.slow
def test_format_1_opens(tmp_path):
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data" / "web.sqlite")) as db:
        db.executescript(Path(__file__).with_name("format-1.sql").read_text("utf-8"))
        ids = dict(db.execute("SELECT kind, id FROM kept"))
    server = Server(tmp_path)
    try:
        with httpx.Client(base_url=f"{server.url}/api", trust_env=False) as client:
            scrabble, go, wordle = (
                client.get(f"/{x}/games/{ids[x]}").json() for x in ("scrabble", "go", "wordle")
            )
            assert (len(scrabble["events"]), go["moves"], wordle["clues"][0][0]) == (
                2,
                [["black", "E5"]],
                "party",
            )
            assert (
                client.get(f"/reviews/{ids['review']}/games/1").json()["turns"][0]["move"]
                == "8G OAK"
            )
    finally:
        server.kill()
