"""The library, and what the server keeps when it is killed."""

import itertools
import json
import sqlite3
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import pytest

from kibitz.core.errors import FileFormatError
from kibitz.web.server.jobs import Jobs
from kibitz.web.server.store import Store
from tests.arena.support import wait_until
from tests.web.support import CAT, Guest, Sheet, upload

GAME = "#player1 z Zoë Quill\n#player2 y Yann\n>z: AEFJORD 8D FJORD +40 40\n#note 100% sure\n"


def titles(client, **query):
    return [x["title"] for x in client.get("/api/library", params=query).json()["games"]]


def test_a_search_finds_names_words_and_notes_and_a_deletion_is_undone(client):
    sheet, title = Sheet(client, file=upload(GAME)), "Zoë Quill vs Yann"
    for search in "zoe QUILL", "quill fjord", "100% sure":
        assert titles(client, search=search) == [title]
    assert titles(client, search="quill %z") == titles(client, search="quill", kind="go") == []
    listing = f"/api/library/{sheet.view['id']}"
    erasure = f"/api/library/deleted/{sheet.view['id']}"
    assert client.delete(erasure).status_code == 400
    client.delete(listing).raise_for_status()
    assert "deleted" in client.get(sheet.path).json()["detail"]
    assert (titles(client, search="quill"), titles(client, deleted=True)[0]) == ([], title)
    assert client.post(f"{listing}/restore").json()["address"] == f"/analysis/{sheet.view['id']}"
    assert client.get(sheet.path).json() == sheet.view
    client.delete(listing)
    client.delete(erasure).raise_for_status()
    assert client.get(listing).status_code == 404


def test_a_listing_comes_in_pages_and_a_newer_format_is_refused(tmp_path):
    with closing(Store(tmp_path / "web.sqlite")) as store:
        for number in range(5):
            store.add("go", f"game {number}", {})
        found, total = store.search("game", skip=1, count=2)
    assert ([x.title for x in found], total) == (["game 3", "game 2"], 5)
    with closing(sqlite3.connect(tmp_path / "web.sqlite")) as db:
        db.execute("PRAGMA user_version = 3")
    with pytest.raises(FileFormatError, match="newer Kibitz"):
        Store(tmp_path / "web.sqlite")


def test_a_kill_loses_no_answered_change_and_no_time(client, server):
    sheets = [Sheet(client, key=f"killed {n}") for n in range(3)]
    guest = Guest(client, minutes=10)

    def edit(sheet):
        with suppress(httpx.TransportError):
            for number in itertools.count(1):
                sheet.do("describe", title=str(number))

    with ThreadPoolExecutor(len(sheets)) as pool:
        editing = pool.map(edit, sheets)
        wait_until(lambda: all(x.view["revision"] >= 3 for x in sheets))
        left = client.get(guest.path).json()["clocks"][0]
        asked = time.monotonic()
        server.kill()
        killed = time.monotonic()
        list(editing)
    time.sleep(1)
    restarted = time.monotonic()
    server.start()
    charged = left - client.get(guest.path).json()["clocks"][0]
    assert left < 600 and 0 < charged < (killed - asked) + (time.monotonic() - restarted)
    for sheet in sheets:
        answered, found = sheet.view["revision"], sheet.go(0)
        assert found["revision"] in (answered, answered + 1)
        assert found["title"] == str(found["revision"])
        assert sheet.do("undo")["title"] == str(found["revision"] - 1)


def test_only_the_servers_clock_ends_a_game(client, server):
    guest = Guest(client, minutes=1)
    guest.post("flag")
    assert guest.game["next"] == "player"
    with closing(sqlite3.connect(server.home / "data" / "web.sqlite")) as db, db:
        db.execute("UPDATE library SET clock = clock - 700 WHERE id = ?", [guest.game["id"]])
    guest.post("flag")
    guest.settle()
    assert (guest.game["result"], guest.game["rows"][-1]["name"]) == (0, "Ran out of time")


def test_a_job_leaves_no_garbage_behind():
    class Search:
        pass

    def work(task):
        search = Search()
        search.cycle = search
        left.append(weakref.ref(search))

    left = []
    with closing(Jobs(1)) as jobs:
        jobs.start(work)
        wait_until(lambda: left and not jobs.listed())
    assert left[0]() is None


def test_a_kept_job_goes_on_when_its_request_is_closed(client):
    def states():
        return [x["state"] for x in client.get("/api/jobs?keep=mine").json()]

    form = {"cgp": CAT, "time": 600, "rollouts": 10**9}
    with client.stream("POST", "/api/scrabble/simulate?keep=mine", json=form) as answer:
        job = f"/api/jobs/{json.loads(next(answer.iter_lines()))['job']}"
    with client.stream("GET", job) as answer:
        assert next(x for x in map(json.loads, answer.iter_lines()) if x["result"])
    assert states() == ["running"]
    client.delete(job)
    wait_until(lambda: states() == ["stopped"])
    assert json.loads(client.get(job).text)["result"]["moves"]
    client.delete(job)
    assert states() == [] and client.get(job).status_code == 404
