import json
import random

from playwright.sync_api import expect

from tests.web.support import DOCS, HOSTILE, Guest, Sheet, button, choose_file, saved, upload


def test_only_the_current_file_has_a_verdict(page):
    page.allowed.append("400")
    page.goto("/fairness/audit")
    expect(page.locator("#decks option")).not_to_have_count(1)
    rng = random.Random(1)
    choose_file(page, "deals.txt", "\n".join(" ".join(rng.sample("abcdef", 6)) for _ in range(300)))
    expect(page.locator("#audited")).to_contain_text("PASS: 300 deals")
    expect(page.locator(".tests")).to_contain_text("Looked for: one item that favours")
    choose_file(page, "empty.txt", "")
    expect(page.locator(".error")).to_contain_text("mpty.txt")
    expect(page.locator("#audited")).to_be_empty()
    choose_file(page, "dice", "\n".join(" ".join(rng.choices("1234566", k=4)) for _ in range(300)))
    expect(page.locator("#audited .verdict")).to_contain_text("? INCONCLUSIVE")
    page.fill("#deck", "1-6")
    expect(page.locator("#audited")).to_be_empty()
    page.check("[name=replacement]")
    button(page, "Audit again").click()
    expect(page.locator("#audited")).to_contain_text("FAIL: 1,200 deals of 1")
    page.get_by_role("link", name="Shuffles").click()
    page.select_option("#wrong-method", "broken-sattolo")
    page.fill("#count", "300")
    button(page, "Compare").click()
    expect(page.locator("#wrong .verdict")).to_contain_text("FAIL")
    expect(page.locator("#right canvas")).to_be_visible()


def test_odds_by_keyboard(user):
    user.go("/fairness/odds")
    user.tab_to("[name=rack]")
    user.press("Enter")
    user.sees("output", "6 or more vowels")
    user.press("Backspace")
    user.sees("output", [])


def test_a_dropped_game_is_compared_with_a_fair_bag(page):
    page.goto("/fairness")
    expect(page.locator("#decks option")).not_to_have_count(1)
    game = (DOCS / "sample.gcg").read_text("utf-8").replace("\n#player2", f" {HOSTILE}\n#player2")
    choose_file(page, "game.gcg", game, "#games")
    expect(page.locator("#verdict")).to_contain_text("too few to judge")
    expect(page.locator("#verdict")).to_contain_text(HOSTILE)
    expect(page.locator(".hundred").first.locator("i")).to_have_count(101)
    file = saved(page, "Save this page").read_text("utf-8")
    assert "too few to judge" in file and HOSTILE not in file
    page.fill("#player", "someone else")
    expect(page.locator("#bag")).to_be_empty()


def test_the_librarys_games_are_verified_by_the_players_receipts(
    client, server, kibitz, monkeypatch
):
    def report(**form):
        form |= {"player": ["quince"], "library": True}
        return json.loads(client.post("/api/fair/bag", json=form).text.splitlines()[-1])["result"]

    guest, _unfinished = Guest(client, name="Quince"), Guest(client, name="Quince")
    for move in guest.best(), "-", "resign":
        guest.post("moves", move=move)
        guest.settle()
    Sheet(client, file=upload(guest.game["gcg"]))  # the same game again
    assert [x["status"] for x in report()["games"]] == ["consistent"]
    assert [x["status"] for x in report(receipts=[guest.seat.receipts()])["games"]] == ["verified"]
    assert "Quince" in client.get("/api/fair/bag/players").json()
    monkeypatch.setenv("KIBITZ_HOME", str(server.home))
    assert "Sound, but not verified: 1 of 1" in kibitz(
        "fair", "bag", "--library", "--player", "Quince", code=2
    )
