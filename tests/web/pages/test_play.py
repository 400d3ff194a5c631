"""The Play page."""

import re

from playwright.sync_api import expect

from kibitz.fair import verify
from kibitz.scrabble import Engine, GameRecord
from tests.web.browsers.user import PHONE
from tests.web.support import HOSTILE, button, saved


def test_a_deal_verifies_on_a_phone_and_by_keyboard(user, client):
    games = client.get("/api/library?kind=scrabble").json()["total"]
    user.resize(PHONE)
    user.go("/play")
    user.click("#start", count=2)
    user.sees("#status", "Your turn")
    assert user.fits() and client.get("/api/library?kind=scrabble").json()["total"] == games + 1
    address = user.run("() => (document.getElementById('skip').focus(), location.href)")
    user.press("Enter")
    assert user.run("() => [document.activeElement.id, location.href]") == ["main", address]
    user.tab_to("#exchange")
    user.press("Enter", " ")
    user.tab_to("dialog .primary")
    user.press("Enter")
    user.until(lambda: len(user.texts("#sheet li")) == 2 and "Your" in user.texts("#status")[0])
    user.tab_to("#resign")
    user.press("Enter", "Enter")
    user.sees("#verdict", "The deal verifies")


def test_a_whole_game_verifies_across_a_crash(page, server):
    page.allowed += ["409", "ERR_CONNECTION"]
    page.goto("/play")
    page.select_option("[name=bot]", "static")
    page.select_option("[name=challenge]", "5pt")
    page.fill("[name=name]", HOSTILE)
    button(page, "Start").click()
    engine, status = Engine(), page.locator("#status")

    def state():
        expect(status).to_contain_text(re.compile("Your turn|You |tie"))
        return page.request.get(f"/api/scrabble/games/{page.url.rpartition('/')[2]}").json()

    def play(tab, move):
        tab.fill("#move", move)
        with tab.expect_response("**/moves"):
            tab.press("#move", "Enter")
        expect(tab.locator("#move")).to_have_value("")

    expect(page.locator("k-clock").first).to_have_text(re.compile("2[45]:"))
    state()
    second = page.context.new_page()
    second.add_init_script("setInterval = () => 0")  # or it would catch up as it sets its clock
    second.goto(page.url)
    expect(second.locator("#status")).to_contain_text("Your turn")
    button(page, "Exchange").click()
    page.locator("dialog label").first.click()
    page.locator("dialog [value=yes]").click()
    expect(page.locator("#sheet li")).to_have_count(2)
    state()
    play(second, "pass")
    expect(second.get_by_role("alert")).to_contain_text("another tab")
    second.close()
    server.kill()
    server.start()
    page.reload()
    page.route("**/bot", lambda route: route.abort("connectionrefused"), times=1)
    play(page, f"- {state()['position']['rack'][-2:].lower()}")
    button(page, "Try again").click()
    while (game := state())["next"] != "over":
        play(
            page,
            engine.best(game["position"]["cgp"]).text
            if game["position"]["unseen"]
            else "challenge",
        )
    expect(page.locator("#verdict")).to_contain_text("The deal verifies")
    expect(page.locator("#players")).to_contain_text(HOSTILE)
    assert verify(saved(page, "Record"), saved(page, "Receipts"))
    assert GameRecord(saved(page, "Save GCG")).finished
    button(page, "Review the game").click()
    expect(page.locator("#ending k-job")).to_contain_text("Game 1 of 1")
    button(page, "Stop").click()
    expect(page.locator("#who")).to_contain_text(f"Turn 1: {HOSTILE}")


def test_a_move_that_is_taken_ends_the_turn_before_its_receipts_are_checked(page):
    page.goto("/play")
    page.select_option("[name=bot]", "static")
    button(page, "Start").click()
    expect(page.locator("#status")).to_contain_text("Your turn")
    hold_receipts = """() => new Promise((held) => navigator.locks.request(
      `seat ${location.pathname.split("/").at(-1)}`,
      () => new Promise((free) => held(void (window.free = free)))))"""
    page.evaluate(hold_receipts)
    page.fill("#move", "pass")
    page.press("#move", "Enter")
    expect(page.locator("#move")).to_have_value("")
    expect(page.locator("#status")).to_have_text("Drawing…")
    expect(page.locator("#play")).to_be_disabled()
    page.evaluate("free()")
    expect(page.locator("#status")).to_contain_text("Your turn")
    expect(page.locator("#play")).to_be_enabled()


def test_a_host_that_shows_another_rack_is_caught(page):
    def cheat(route):
        game = route.fetch().json()
        if game["next"] == "player":
            game["position"]["tiles"] = list("QQQQQQQ")
        route.fulfill(json=game)

    page.route("**/links", cheat)
    page.goto("/play")
    expect(page.locator("#about")).not_to_be_empty()
    button(page, "Start").click()
    expect(page.get_by_role("alert")).to_contain_text("you do not hold Q")
