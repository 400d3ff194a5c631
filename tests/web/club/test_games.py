"""Games between people, through the real server and over TLS."""

import json
import secrets
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from kibitz.fair import verify
from kibitz.scrabble import GameRecord
from kibitz.web.api.club import stream
from kibitz.web.server import guard
from tests.web.club.players import Player, Visitor, seated, settle
from tests.web.support import TOKEN

PUBLIC = {
    *("id", "names", "lexicon", "regulations", "national", "seat", "clocks", "running", "next"),
    *("present", "revision", "owing", "position", "last", "rows", "challengeable", "choices"),
    *("mover", "result", "pending"),
}
OWN = {"header", "offer", "slips", "watch", "gcg", "record"}


@pytest.fixture
def client(networked):
    with networked.client() as client:
        yield client


def until(states, is_right):
    return next(filter(is_right, states))


def hands(record, name):
    """Each that a seat held, at any time."""
    hand, found = Counter(), []
    for step in record["steps"]:
        if step["receipt"]["seat"] == name:
            hand = hand - Counter(step["receipt"]["play"] + step["hidden"]["exchange"])
            found += [hand, hand := hand + Counter(step["drawn"])]
    return found


def check_discreet(game, seat, record):
    """A state holds only known fields, and those only what its seat may know."""
    name, text = None if seat is None else game["names"][seat], json.dumps(game)
    assert game.keys() <= PUBLIC | (OWN if name else set())
    assert not game.get("gcg") and not game.get("record")
    assert record["ending"]["secret"] not in text
    for step in record["steps"]:
        assert step["receipt"]["seat"] == name or step["hidden"]["salt"] not in text
    mine = [x["receipt"]["number"] for x in record["steps"] if x["receipt"]["seat"] == name]
    assert all(slip["number"] in mine for slip in game.get("slips", []))
    position = game["position"]
    rack = Counter(position["tiles"])
    assert rack in hands(record, name) if name else not rack
    assert position["cgp"].split()[1] == f"{position['rack']}/"
    laid = Counter("?" if x.islower() else x for row in position["board"] for x in row if x)
    pool = Counter(record["header"]["items"]) - laid - rack
    assert Counter(dict(position["pool"])) == pool == Counter(position["unseen"])
    assert position["unseen"].replace("?", "") == "".join(sorted(pool.elements())).replace("?", "")
    for row in game["rows"]:
        if row["seat"] != seat:
            assert not row["rack"] and (row["kind"] != "exchange" or row["move"][1:].isdigit())
    assert not game["pending"] or len(game["rows"]) > 1


@pytest.mark.parametrize("challenge", ["void", "double"])
def test_a_whole_game_keeps_its_secrets_until_the_end(client, engine, challenge):
    players = ann, bob = seated(client, challenge=challenge)
    watcher = Visitor(client, ann.id, ann.seen[-1]["watch"])
    with ann.listening() as ann_s, bob.listening() as bob_s, watcher.listening() as watcher_s:
        for player in players:
            player.move("-" + player.seen[-1]["position"]["rack"][:3]).raise_for_status()
            watcher.look()
            settle(*players)
        while (game := ann.seen[-1])["next"] != "over":
            mover = players[game["mover"]]
            mover.move(mover.best(engine)).raise_for_status()
            settle(*players)
        record = game["record"]
        for seat, visitor, states in (0, ann, ann_s), (1, bob, bob_s), (None, watcher, watcher_s):
            streamed = list(iter(lambda x=states: (y := next(x))["next"] != "over" and y, False))
            assert len(streamed) > 20
            for state in streamed + visitor.seen:
                if "position" in state and state["next"] != "over":
                    check_discreet(state, seat, record)
    assert watcher.look().keys() <= PUBLIC
    host_key = client.get("/api/club", headers={"authorization": f"Bearer {TOKEN}"}).json()
    result = verify(record, [x.seat.receipts() for x in players], host_key["host_key"])
    assert result and result.unchecked == []
    assert list(GameRecord.from_text(game["gcg"]).scores) == game["position"]["scores"]
    hosts = Visitor(client, ann.id, TOKEN).look()
    assert (hosts["record"], hosts["gcg"]) == (record, game["gcg"])


def test_a_phony_comes_off_and_bad_moves_change_nothing(client):
    ann, bob = seated(client, challenge="single")
    rack = ann.seen[-1]["position"]["rack"]
    assert "not your turn" in bob.move("-").text
    assert ann.move("8H ZZZZZZ").status_code == ann.move("challenge").status_code == 400
    ann.move(f"8H {''.join(sorted(rack.replace('?', 'q'), key=str.upper))}").raise_for_status()
    assert ann.move("-").status_code == 409
    assert bob.look()["choices"][-2:] == ["challenge", "exchange"]
    bob.move("challenge").raise_for_status()
    wrong = {"number": ann.look()["offer"]["receipt"]["number"], "link": "0" * 64}
    assert "not the next in its chain" in ann.ask("POST", "/links", **wrong).text
    settle(ann, bob)
    game = ann.seen[-1]
    if game["rows"][1]["kind"] != "challenge":  # unless the rack, in order, is a word
        assert (game["rows"][1]["kind"], game["position"]["rack"]) == ("withdrawn", rack)


def test_a_seat_is_claimed_once_and_gives_nothing_else(client):
    ann, other = Player(client, "Ann").begin(), Player(client, "Cy").begin()
    invited = Visitor(client, ann.id, ann.invitation)
    assert invited.ask("GET", "/seat").json()["names"] == ["Ann", ""]
    assert "that name" in invited.ask("POST", "/seat", name=" ANN", **other.sitting).text
    assert "new secret" in invited.ask("POST", "/seat", name="Bob", **ann.sitting).text

    def claim(name):
        return invited.ask("POST", "/seat", name=name, **Player(client, name).sitting)

    with ThreadPoolExecutor(4) as pool:
        assert sorted(x.status_code for x in pool.map(claim, "WXYZ")) == [204, 401, 401, 401]
    assert "has been used" in invited.ask("GET", "/seat").text
    assert "invitation" not in ann.look()
    for secret in ann.secret, ann.seen[-1]["watch"], ann.invitation:
        assert "is wrong" in Visitor(client, other.id, secret).ask("GET").text


def test_a_crash_loses_no_answered_move_or_link(networked, client, engine):
    ann, bob = seated(client)
    ann.move(move := ann.best(engine)).raise_for_status()
    ann.release()
    networked.kill()
    networked.start()
    assert bob.look()["owing"] == [1]
    settle(bob, ann)
    ann.move("resign").raise_for_status()
    game = bob.look()
    shown = f"-{len(move) - 1}" if move.startswith("-") else move  # an exchange's tiles are hidden
    assert game["result"] == 0 and game["rows"][0]["move"].upper() == shown.upper()
    assert verify(game["record"], [ann.seat.receipts(), bob.seat.receipts()])


def test_a_handover_moves_the_seat(client):
    ann, bob = seated(client)
    old, ticket, key = (secrets.token_hex(32) for _ in range(3))
    for each in old, ticket:
        ann.ask("POST", "/handover", ticket=each, parcel="AAAA").raise_for_status()
    assert "expired" in Visitor(client, ann.id, old).ask("GET", "/seat").text
    invited = Visitor(client, ann.id, ticket)
    assert invited.ask("GET", "/seat").json()["parcel"] == "AAAA"
    with ann.listening() as states:
        until(states, lambda x: x["present"] == [True, False])
        invited.ask("POST", "/seat", key=key).raise_for_status()
        assert "another device" in list(states)[-1]["detail"]
    assert ann.move("-").status_code == invited.ask("GET", "/seat").status_code == 401
    ann.secret = key
    ann.move("-").raise_for_status()
    assert bob.look()["present"] == [False, False]


def test_both_get_one_review_and_a_rematch(client, engine):
    players = ann, bob = seated(client, minutes=7, regulations="polish")
    assert ann.ask("POST", "/review").status_code == 400
    assert "not over" in ann.ask("POST", "/rematch", **Player(client, "Ann").sitting).text
    ann.move(ann.best(engine)).raise_for_status()
    settle(*players)
    bob.move("resign").raise_for_status()
    assert [x.ask("POST", "/review").json().get("ahead", 0) for x in players] == [0, 0]
    while "ahead" in (review := bob.ask("POST", "/review").json()):
        time.sleep(0.5)
    assert ann.ask("POST", "/review").json() == review
    report = client.get(review["address"])  # by the cookie
    assert "Ann" in report.text and "sandbox" in report.headers["content-security-policy"]
    assert client.get(f"/api/club/games/{ann.id}").status_code == 401

    again = [Player(client, x.seat.name) for x in players]
    for old, new in zip(players * 2, again * 2, strict=True):  # to ask twice changes nothing
        new.id = old.ask("POST", "/rematch", **new.sitting).raise_for_status().json()["id"]
    assert "another device" in ann.ask("POST", "/rematch", **Player(client, "Ann").sitting).text
    settle(*again)
    game = again[0].seen[-1]
    assert (game["names"], game["seat"], game["next"]) == (["Bob", "Ann"], 1, "move")
    assert (game["regulations"]["clock"], game["regulations"]["exchanges_each"]) == (420, 3)


def test_a_guest_is_limited_in_size_rate_and_streams(client):
    ann, bob = Player(client, "Ann").begin(), Player(client, "Bob")
    bob.join(ann.id, ann.invitation)
    assert ann.ask("POST", "/moves", revision=0, move="x" * 5000).status_code == 413
    with bob.listening() as first:
        next(first)
        opened = [bob.listening() for _ in range(stream.MOST_TABS)]
        others = [x.__enter__() for x in opened]
        assert "other tabs" in list(first)[-1]["detail"] and all(map(next, others))
        for each in opened:
            each.__exit__(None, None, None)
    address = f"/api/club/games/{ann.id}/handover"
    headers, began = {"authorization": f"Bearer {ann.secret}"}, time.monotonic()
    answers = [client.post(address, json={}, headers=headers).status_code for _ in range(30)]
    allowed = (guard.BURST + guard.RATE * (time.monotonic() - began)) / 20
    assert 4 <= answers.count(422) <= allowed and 429 in answers
    assert client.get(f"/api/club/games/{ann.id}", headers=bob._headers).status_code == 200


def test_the_host_manages_the_link_and_the_games(networked, client, write):
    with networked.client(TOKEN) as host:
        member = host.get("/api/club").json()["members"]
        ann = Player(client, "Ann Library").begin(member)
        headers = {"authorization": f"Bearer {member}"}
        assert client.get("/api/club", headers=headers).json()["members"] is None
        host.delete("/api/club/members")
        assert "replaced" in client.get("/api/club", headers=headers).text
        [listed] = host.get("/api/library?search=ann+library").json()["games"]
        assert (listed["kind"], listed["address"]) == ("club", f"/club/{ann.id}")
        with ann.listening() as states:
            next(states)
            host.delete(f"/api/library/{ann.id}")
            assert "deleted" in list(states)[-1]["detail"]
        assert "deleted" in ann.ask("GET").text
        host.post(f"/api/library/{ann.id}/restore")
        assert ann.look()["next"] == "guest"
        for terms in {"regulations": str(write("r.toml", ""))}, {"lexicon": str(write("w", "AA"))}:
            answer = host.post("/api/club/games", json={"name": "A", **ann.sitting, **terms})
            assert answer.status_code in (400, 422)
