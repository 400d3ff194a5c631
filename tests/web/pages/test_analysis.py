"""The Analysis and Library pages."""

import re
from urllib.parse import quote

from playwright.sync_api import expect

from kibitz.scrabble import GameRecord
from kibitz.words import sources
from tests.web.browsers.user import PHONE
from tests.web.support import CAT, DOCS, HOSTILE, Sheet, button, choose_file, saved, upload

MOVES = "#sheet .move"


def test_a_game_is_entered_and_edited_by_keyboard_alone(user):
    user.go("/")
    user.sees("#unseen", "100 unseen")
    user.press("Tab", "Enter")  # the skip link
    user.tab_to("k-board")
    user.type(" oak")
    user.sees("#trial", "14 points: OAK")
    user.press("Enter")
    user.sees(MOVES, ["Start", "H8 OAK"])
    user.tab_to("#rack")
    user.type("sxeiiou")
    user.press("Enter")
    user.type("11h six")
    user.press("Enter")
    user.sees(MOVES, ["Start", "H8 OAK", "11H SIX"])
    user.tab_to("#tools button", "Edit")
    user.press("Enter")
    user.tab_to("[name=score]")
    user.type("30")
    user.press("Enter")
    user.sees("#sheet .fault", "Recorded as 30, and comes to 18")
    user.until(lambda: not user.texts("dialog"))
    user.press("ArrowLeft")
    user.sees("#rack", ["EIIOSUX"])
    user.tab_to("#plays tbody tr")
    user.press("ArrowDown", "Enter")
    user.until(lambda: user.texts("#sheet .variation"))
    user.press("Control+z")
    user.sees(MOVES, ["Start", "H8 OAK", "11H SIX"])


def test_on_a_phone_a_double_click_counts_once_and_the_game_is_in_the_library(user, client):
    title = f"{HOSTILE} {id(user)}"
    sheet = Sheet(client, key=title, cgp=CAT, intent={"do": "describe", "title": title})
    user.resize(PHONE)
    user.go(f"/analysis/{sheet.view['id']}")
    user.click("[data-square=J8]", count=2)
    for tile in "SO":
        user.click("k-rack .tile", tile)
    user.sees("#move", ["J8 SO"])
    user.click("#play", count=2)
    user.click("#offers button", "Stood, +5", count=2)
    user.sees(MOVES, ["Start", "J8 SO", "Challenged, and stood"])  # which moves the tools
    user.click("#tools button", "Insert")
    user.click("dialog [name=move]")
    user.type("-QV")
    user.click("dialog .primary", count=2)
    user.sees(MOVES, ["Start", "J8 SO", "Challenged, and stood", "Exchange QV"])
    assert user.fits()
    user.go(f"/library?search={quote(title)}")
    user.sees("#games b", [title])
    user.click("#games button", f"Delete {title}")
    user.sees("#count", "0 games")
    user.click("#toast button", "Undo")
    user.sees("#games a", "13 to 10 · 2 turns")
    assert user.fits() and sheet.go(0)["revision"] == 3


def test_dragging_setting_up_and_what_a_new_game_leaves(page):
    page.allowed += ["400", "404"]
    page.goto(f"/#cgp={quote(CAT.replace('0/10', '7/10'))}")
    best = page.locator("#plays tbody tr")
    best.first.hover()
    expect(page.locator(".tile.shown").first).to_be_visible()
    page.locator("#rack").evaluate("(x) => { x.value = 'QQ'; x.oninput(); x.onblur(); }")  # at once
    expect(page.get_by_role("alert")).to_contain_text("has 2 of Q")
    expect(best).to_have_count(0)
    page.fill("#rack", "dogsite")
    button(page, "Set up").click()
    page.fill("#move", "1a dog")
    button(page, "Place").click()
    page.click("[data-square=A1].tile:not(.laid)")
    expect(page.locator("#cgp")).to_have_value(re.compile("^1OG12/.* DEGIOST/"))
    button(page, "Set up").click()
    page.locator("k-rack .tile", has_text="S").drag_to(page.locator("[data-square=J8]"))
    expect(page.locator("#move")).to_have_value("8G (CAT)S")
    page.keyboard.press("Enter")
    expect(page.locator(MOVES)).to_have_text(["Start", "8G (CAT)S"])
    expect(page).to_have_url(re.compile("at=1$"))
    address = page.url
    page.get_by_role("link", name="New", exact=True).click()
    page.locator("#recent a").first.click()
    expect(page).to_have_url(address)
    page.request.delete(f"/api/library/{re.search('[0-9a-f]{16}', address)[0]}")
    page.reload()
    button(page, "Restore it").click()
    expect(page.locator(MOVES)).to_have_count(2)


def test_searches_a_what_if_and_the_solvers_line(page):
    record = GameRecord(DOCS / "sample.gcg")
    page.goto("/")
    expect(page.locator("#unseen")).to_contain_text("100 unseen")
    choose_file(page, "searched.gcg", (DOCS / "sample.gcg").read_text())
    page.locator("#sheet .line").nth(2).click()
    expect(page.locator("#rack")).to_have_value("DEEGIIR")
    button(page, "Heat map").click()
    expect(page.locator(".square.hot").first).to_be_visible()
    button(page, "Simulate").click()
    expect(page.locator("#plays")).to_contain_text("rollouts")
    page.fill("#rack", "DEEGIRS")
    expect(page.locator("#plays")).not_to_contain_text("rollouts")
    page.press("#rack", "Enter")
    expect(page.locator("#sheet .variation")).to_contain_text("What if DEEGIRS")
    page.locator("#sheet li:not(.variation) .line").nth(-4).click()
    button(page, "Solve").click()
    expect(page.locator(".solution h3")).to_contain_text(": proved")
    expect(page.locator("k-job").first).to_be_hidden()
    expect(page.locator(".solution li").nth(-2)).to_contain_text(re.compile(r"Out, against \w+\+"))
    tiles = page.locator("k-board .tile").count()
    page.locator(".solution li button").last.click()
    assert page.locator("k-board .tile").count() > tiles
    page.locator("#sheet .line").first.click()
    assert GameRecord(saved(page, "Save GCG")).events[2].rack == record.events[2].rack


def test_a_new_analysis_has_the_usual_list(page, client, server, monkeypatch):
    form = {"file": upload("ZZZ\nZO\nOZ\n"), "name": "club", "default": True}
    assert '"done"' in client.post("/api/lexicons", json=form).text
    try:
        page.goto("/")
        page.fill("#rack", "OZA")
        expect(page.locator("#plays tbody tr").first).to_contain_text(re.compile("ZO|OZ|Exch"))
        expect(page.get_by_label("Word list")).to_have_value("club")
    finally:
        monkeypatch.setenv("KIBITZ_HOME", str(server.home))
        sources.set_default("enable")


def test_files_are_added_to_the_library(page):
    page.allowed.append("400")
    page.goto("/library?search=dropped")
    games = {"dropped.gcg": (DOCS / "sample.gcg").read_bytes(), "bad.gcg": b"hello"}
    files = [{"name": x, "mimeType": "text/plain", "buffer": y} for x, y in games.items()]
    expect(page.locator("#count")).to_have_text("0 games")
    page.set_input_files("#open", files)
    expect(page.locator("#refused")).to_contain_text("bad.gcg: not a GCG")
    expect(page.locator("#count")).to_have_text("1 game")
