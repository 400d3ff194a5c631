"""What the release's web app kept, on the server and in the browser, opens whole."""

import json

import httpx
import pytest
from playwright.sync_api import expect

from kibitz.fair import Seat, verify
from kibitz.scrabble import GameRecord
from tests.stored.support import ANSWERS, BROWSER, RELEASE, known_part, restore
from tests.web.support import Guest, Server


@pytest.fixture(scope="module")
def server(tmp_path_factory, engine):
    home = restore(tmp_path_factory.mktemp("stored"))
    (home / "data" / "lexicons" / "default").unlink()  # it was chosen after these were made
    server = Server(home)
    yield server
    server.kill()


@pytest.fixture(scope="module", autouse=True)
def at_first(server):
    """The answers before any test makes a move."""
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        return {path: client.get(path).json() for path in ANSWERS["routes"]}


@pytest.mark.parametrize(("path", "known"), ANSWERS["routes"].items(), ids=ANSWERS["routes"])
def test_games_and_reviews_are_as_they_were(at_first, path, known):
    assert known_part(at_first[path], known) == known, at_first[path].get("detail")


def test_a_review_still_makes_its_reports(client):
    review = client.get(ANSWERS["review"]).json()
    assert [x["file"] for x in review["games"]] == ["one.gcg", "two.gcg"]
    assert "bad.gcg" in review["notes"][0]
    for kind in "html", "csv":
        assert "JOKER" in client.get(f"{ANSWERS['review']}/report.{kind}").text


def test_a_polish_game_that_waits_for_a_link_goes_on(client):
    guest = Guest.__new__(Guest)
    guest.client, guest.path, guest.seen = client, ANSWERS["waiting"], []
    guest.seat = Seat.restore(json.loads((RELEASE / "files" / "guest.json").read_bytes()))
    guest.game = client.get(guest.path).json()
    guest.settle()
    guest.post("moves", move="resign")
    guest.settle()
    assert verify(guest.game["record"], guest.seat.receipts())


def remember(page, local=(), session=()):
    page.goto("/words")
    page.evaluate(
        "([a, b]) => { Object.assign(localStorage, a); Object.assign(sessionStorage, b); }",
        [dict(local), dict(session)],
    )


def test_a_game_goes_on_with_the_browsers_secret_and_receipts(page):
    remember(page, BROWSER["localStorage"])
    page.goto(f"/play#{BROWSER['game']}")
    expect(page.locator("#status")).to_contain_text("Your turn")
    expect(page.locator("#sheet li")).to_have_count(5)
    assert page.evaluate("document.documentElement.style.colorScheme") == "dark"
    page.click("#pass")
    page.click("dialog [value=yes]")
    expect(page.locator("#sheet li")).to_have_count(7)
    expect(page.locator("#status")).to_contain_text("Your turn")
    page.click("#resign")
    page.click("dialog [value=yes]")
    expect(page.locator("#verdict")).to_contain_text("The deal verifies")


def saved_events(page):
    with page.expect_download() as waiting:
        page.get_by_role("button", name="Save GCG").click()
    record = GameRecord(waiting.value.path())
    assert record.names == ("Ann", "Bob") and "slip of the pen" in record.events[0].notes[0]
    return [(x.kind, x.rack, x.total) for x in record.events]


@pytest.mark.parametrize("place", ["localStorage", "sessionStorage", "history"])
def test_an_analysis_keeps_its_variations_notes_and_scores(page, place):
    kept = BROWSER["sessionStorage"]
    remember(page, kept if place == "localStorage" else (), kept if place[0] == "s" else ())
    if place == "history":
        state = {"tree": json.loads(kept["analysis"])["tree"]}
        page.evaluate("([x, y]) => history.replaceState(x, '', y)", [state, BROWSER["address"]])
        page.reload()
    else:
        page.goto("/")
    expect(page.locator("#rack")).to_have_value("ABQSVXZ")
    expect(page.locator(".square.tile")).to_have_count(7)
    opening = [("play", "AEJKORS", 50), ("play", "ABQSVXZ", 27), ("withdrawn", "ABQSVXZ", 0)]
    assert saved_events(page) == [*opening, ("play", "AASTUVW", 63)]
    page.locator("#sheet .line").nth(4).click()
    expect(page.locator("[aria-current] .move")).to_have_text("Exchange UVW")
    ending = [("exchange", "AASTUVW", 50), ("play", "ABQSVXZ", 12), ("challenge", "EIQSVXZ", 17)]
    assert saved_events(page) == opening + ending
    assert page.evaluate("[localStorage.analysis, sessionStorage.analysis]") == [None, None]
    assert page.request.get("/api/library?search=slip+pen").json()["total"] == 1


def test_a_bookmark_and_a_game_handed_over_by_a_review_open(page):
    page.goto(BROWSER["address"])
    expect(page.locator("#rack")).to_have_value("ABQSVXZ")
    expect(page.locator(".square.tile")).to_have_count(7)
    remember(page, session={"handed": BROWSER["handed"]})
    page.goto("/")
    expect(page.locator("#rack")).to_have_value("AASTUVW")
    expect(page.locator("#sheet li")).to_have_count(7)
