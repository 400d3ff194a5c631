"""Clocks, absences and failures, in this process and on a clock that the test moves."""

import asyncio
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import httpx
import pytest

from kibitz.fair import verify
from kibitz.web.app import create_app
from kibitz.web.server import guard
from kibitz.web.server.club import facts, reviews
from kibitz.web.server.club.club import Club
from kibitz.web.server.club.table import FRESH, GRACE
from kibitz.web.server.store import Store, Unwritable
from tests.web.club.players import Player, Visitor, seated, settle
from tests.web.support import TOKEN

pytestmark = pytest.mark.slow


class Client:
    def __init__(self, app, store, folder, pool):
        self._app, self._services = app
        self.store, self._folder, self._pool, self.seconds = store, folder, pool, 100.0
        store.now = lambda: self.seconds
        self.restart()

    def restart(self):
        self._services.club = Club(self.store, self._folder)

    def request(self, method, address, **options):
        client = httpx.AsyncClient(transport=httpx.ASGITransport(self._app))
        asking = client.request(method, f"http://localhost{address}", **options)
        return self._pool.submit(asyncio.run, asking).result()  # Playwright may have this thread's


@pytest.fixture(scope="module")
def app(engine):
    """And its services, of which these routes use only the club."""
    return create_app(services := SimpleNamespace(), TOKEN), services


@pytest.fixture
def client(app, tmp_path, monkeypatch):
    monkeypatch.setattr(guard, "RATE", 10**6)
    with closing(Store(tmp_path / "web.sqlite")) as store, ThreadPoolExecutor(1) as pool:
        yield Client(app, store, tmp_path, pool)


def test_only_the_absent_player_pays_for_a_draw_that_waits(client, engine):
    ann, bob = seated(client, minutes=10, increment=5)
    client.seconds += 20
    ann.move(ann.best(engine)).raise_for_status()
    client.seconds += GRACE / 2
    ann.release()
    client.restart()
    client.seconds += GRACE / 2 + 100
    game = ann.look()
    assert (game["clocks"], game["running"]) == ([580, 500], [False, True])
    settle(bob, ann)
    client.restart()
    client.seconds += 7
    assert (ann.look()["clocks"], ann.seen[-1]["next"]) == ([585, 493], "move")


def test_an_absent_player_holds_up_the_opponents_move_at_its_own_cost(client, engine):
    ann, bob = seated(client, minutes=10, challenge="double")
    ann.move(f"8H {ann.seen[-1]['position']['rack'][-3:].replace('?', 'e')}").raise_for_status()
    client.seconds += 30
    bob.move("-" + bob.look()["position"]["rack"][0]).raise_for_status()
    bob.release()
    client.seconds += GRACE + 60
    assert bob.look()["clocks"] == [540, 570]
    settle(ann, bob)  # her draw, and then his
    assert (ann.seen[-1]["clocks"], len(ann.seen[-1]["rows"])) == ([540, 570], 2)


def test_one_who_never_returns_loses_and_the_deal_verifies(client, engine):
    ann, bob = seated(client, minutes=1, overtime=1)
    client.seconds += 10
    ann.move(ann.best(engine)).raise_for_status()
    ann.release()
    client.seconds += GRACE + 119
    assert ann.look()["next"] == "link"
    client.seconds += 1000
    for _ in range(2):
        game = ann.look()
        assert (game["result"], game["rows"][-1]["name"]) == (1, "Did not return")
        assert game["clocks"] == [50, -60]
        client.restart()
    assert "never drawn" in verify(game["record"], ann.seat.receipts()).unchecked[0]
    assert bob.move("resign").status_code == 400


def test_a_late_move_loses_on_time(client):
    ann, bob = seated(client, minutes=1, overtime=0)
    client.seconds += 61
    assert "is over" in ann.move("-").text
    assert (bob.look()["result"], bob.seen[-1]["rows"][0]["name"]) == (0, "Ran out of time")


def test_the_clocks_start_only_when_both_are_there(client):
    ann = Player(client, "Ann").begin(minutes=1)
    bob = Player(client, "Bob").join(ann.id, ann.invitation)
    for player in bob, ann, bob, ann, bob:
        client.seconds += 100 * FRESH
        settle(player)
        assert "position" not in player.seen[-1]
    settle(ann, bob)
    assert (ann.seen[-1]["next"], ann.seen[-1]["clocks"]) == ("move", [60, 60])


def test_links_expire(client, monkeypatch):
    ann, now = Player(client, "Ann").begin(), time.time()
    ann.ask("POST", "/handover", ticket="1" * 64, parcel="AAAA").raise_for_status()
    links = [Visitor(client, ann.id, x) for x in ("1" * 64, ann.invitation)]
    monkeypatch.setattr(time, "time", lambda: now + facts.HANDOVER_LIFE + 60)
    assert ["expired" in x.ask("GET", "/seat").text for x in links] == [True, False]
    monkeypatch.setattr(time, "time", lambda: now + facts.INVITATION_LIFE + 60)
    assert "expired" in links[1].ask("GET", "/seat").text and "invitation" not in ann.look()


def test_a_move_that_cannot_be_saved_is_not_made(client, monkeypatch):
    def full(*_, **__):
        raise Unwritable("the disk is full")

    ann, bob = seated(client)
    with monkeypatch.context() as patch:
        patch.setattr(client.store, "change", full)
        assert ann.move("-").status_code == 507
    assert (bob.look()["next"], bob.seen[-1]["offer"]) == ("move", None)
    ann.move("-").raise_for_status()


def test_the_queue_of_reviews_is_bounded(client, monkeypatch):
    ann, _ = seated(client)
    ann.move("resign")
    monkeypatch.setattr(reviews, "MOST_WAITING", 0)
    answer = client.request("POST", f"/api/club/games/{ann.id}/review", headers=ann._headers)
    assert answer.status_code == 429 and "reviews" in answer.text


def test_a_rematch_is_a_new_game_for_the_same_two(client):
    ann, bob = seated(client)
    bob.move("resign").raise_for_status()
    asked = ann.ask("POST", "/rematch", **ann.sitting)  # with the key that began the first game
    game = Visitor(client, asked.json()["id"], ann.secret).look()
    assert game["id"] != ann.id and game["names"] == ["Bob", "Ann"]
    assert "invitation" not in game and bob.look()["rematch"] == {"id": game["id"], "asker": 0}


def test_a_review_uses_the_list_that_was_played_and_shows_no_path(client, kibitz, write, home):
    kibitz("words", "add", write("mine.txt", "AÑO\nCASA\n"), "--tiles", "spanish")
    ann, bob = seated(client, lexicon="mine", regulations="spanish")
    ann.move("-").raise_for_status()
    settle(ann, bob)
    bob.move("resign").raise_for_status()
    kibitz("words", "remove", "mine")

    async def reviewed():
        club = client._services.club
        async with (table := await club.table(ann.id)).held():
            club.reviews.ask(table)
        await club.reviews._work[ann.id]
        return table.kept("review")

    review = client._pool.submit(asyncio.run, reviewed()).result()
    report = ann.ask("GET", "/review.html").raise_for_status().text
    assert review["lexicon"] == "mine" and len(review["turns"]) == 1
    assert str(home) not in report + json.dumps([review, ann.look(), ann.seen])


def test_a_refusal_does_not_say_where_a_tile_is(client):
    """Of the letters that Ann lacks, some are Bob's and the rest are in the bag."""
    ann, bob = seated(client)
    mine, his = (set(x.seen[-1]["position"]["rack"]) for x in (ann, bob))
    for move in "8H {0}{0}", "-{0}":
        said = set()
        for letter in sorted((his | set("BCFHMPVWY")) - mine - set("?JKQXZ")):
            answer = ann.move(move.format(letter))
            assert answer.status_code == 400
            said.add(re.sub(rf"(?<![A-Z0-9]){letter}+\b", "#", answer.text))
        assert len(said) == 1, said
