"""The Review, Study and Words pages, and "Why?"."""

import json
import re

from playwright.sync_api import expect

from tests.arena.support import wait_until
from tests.web.browsers.user import PHONE
from tests.web.support import (
    CAT,
    DOCS,
    HOSTILE,
    Sheet,
    button,
    choose_file,
    missed_bingo,
    result,
    upload,
)


def test_a_mistake_is_tried_again_by_keyboard_alone(user, client):
    form = {"files": [upload(missed_bingo(HOSTILE))], "time": 0}
    user.go(f"/review/{result(client.post('/api/reviews', json=form))['id']}")
    user.sees("#who", f"Turn 1: {HOSTILE}")
    user.sees("#verdict blockquote", [HOSTILE])
    best = user.texts("#options td:nth-child(2)")[1]
    user.tab_to("#retry")
    user.press("Enter")
    user.sees("#verdict", "Find the best move")
    assert "QUETZAL" not in user.run("() => document.body.innerText")
    user.type("zet")
    user.press("Enter")
    user.sees("#verdict", "Not in the word list: ZET")
    user.press("Escape")
    user.tab_to("k-puzzle input")
    user.type(best)
    user.press("Enter")
    user.sees("#verdict", f"Right: {best}")
    user.resize(PHONE)
    assert user.fits()


def test_a_folder_is_dropped_and_each_game_keeps_its_place(page, tmp_path):
    games = {"day 10": missed_bingo("annie", "Cy"), "day 9": missed_bingo(), ".old": "hello"}
    for folder, game in games.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "round.gcg").write_text(game)
        (tmp_path / folder / "photo.jpg").write_text("no game")
    page.goto("/review")
    page.select_option("#time", "0")
    page.select_option("#lexicon", "enable")
    devtools = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    for kind in "dragEnter", "dragOver", "drop":
        devtools.send("Input.dispatchDragEvent", {"type": kind, "x": 99, "y": 199, "data": data})
    expect(page.locator("#list td:last-child")).to_have_text(["round.gcg", "round (2).gcg"])
    expect(page.locator("#faults")).to_be_empty()
    page.locator("#table").get_by_text("Ann", exact=True).click()
    button(page, "Merge names").click()
    page.get_by_label("annie").check()
    button(page, "Merge").click()
    expect(page.locator("#name")).to_have_text("Ann (also annie)")
    page.locator("#progress").get_by_text("round (2).gcg").click()
    expect(page.locator("#who")).to_have_text("Turn 1: annie")
    page.keyboard.press("ArrowRight")
    button(page, "Open in analysis").click()
    expect(page.locator("#rack")).to_have_value("AEJKORS")
    page.go_back()
    expect(page.locator("#who")).to_have_text("Turn 2: Cy")
    page.get_by_role("link", name="New review").click()
    expect(page.locator("#lexicon")).to_have_value("enable")


def test_a_review_goes_on_when_its_page_is_left(page, client):
    page.goto("/review")
    choose_file(page, "left behind.gcg", (DOCS / "sample.gcg").read_text())
    wait_until(lambda: client.get("/api/jobs?keep=review").json())
    page.goto("/words")
    page.goto("/review")
    expect(page.locator("#job")).to_contain_text("Game 1 of 1")
    button(page, "Stop").click()
    button(page, "Open it").click()
    expect(page.locator("#remarks")).to_contain_text("It was stopped in left behind.gcg")
    client.delete(f"/api/reviews/{re.search('review/([0-9a-f]+)', page.url)[1]}")
    page.allowed.append("404")
    page.reload()
    button(page, "Restore it").click()
    expect(page.locator("#who")).to_contain_text("Turn 1")


def test_a_game_that_was_entered_is_reviewed(page, client):
    def static(route):
        route.continue_(post_data=json.dumps(route.request.post_data_json | {"time": 0}))

    sheet = Sheet(client, file=upload(missed_bingo("Di").replace("#lexicon enable\n", "")))
    page.route("**/api/reviews?*", static)
    page.goto(f"/analysis/{sheet.view['id']}")
    button(page, "Review").click()
    button(page, "Open it").click()
    expect(page.locator("#who")).to_have_text("Turn 1: Di")
    page.locator("#judged").click()
    expect(page.get_by_text("The game names no word list")).to_be_visible()


def test_why_marks_its_squares_and_an_answer_goes_with_its_question(page, client):
    def fewer_rollouts(route):
        route.continue_(post_data=json.dumps(route.request.post_data_json | {"rollouts": 200}))

    sheet = Sheet(client, cgp=CAT, intent={"do": "play", "move": "J3 JOKERS"})
    page.route("**/explain", fewer_rollouts)
    page.goto(f"/analysis/{sheet.view['id']}")
    button(page, "Why?").click()
    expect(page.locator(".why td").first).to_have_text("J3 JOKERS")
    page.fill(".why [name=other]", "pass")
    expect(page.locator(".why td")).to_have_count(0)
    page.keyboard.press("Enter")
    page.locator(".why .facts button").first.click()
    expect(page.locator(".why .marked").first).to_be_visible()
    page.locator(".why .summary button").focus()
    expect(page.locator(".why .marked")).to_have_count(0)
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowLeft")
    name = page.locator("#plays tbody td").first.text_content()
    page.locator("#plays tbody tr").first.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".why td").first).to_have_text(name)


def test_words_are_found_added_and_studied(page, empty_box):
    page.goto("/words")
    expect(page.locator("#help")).not_to_be_empty()
    for kind, text, answer in [
        ("Check", "qi cat", "✗ QI is not in enable✓ CAT"),
        ("Anagram", "qui?", "QUAIQUID"),
        ("Hooks", "joke", "After JOKE: D R S Y"),
    ]:
        page.fill("[name=text]", "")
        expect(page.locator("#found")).to_be_empty()
        page.locator(".choices").get_by_text(kind).click()
        page.fill("[name=text]", text)
        page.keyboard.press("Enter")
        expect(page.locator("#found")).to_contain_text(answer)
    page.get_by_text("Add a word list").click()
    choose_file(page, "My list.txt", f"JOKE\nJOKEZ {HOSTILE}\nZOKEJ\n", "#lists [type=file]")
    button(page, "Add").click()
    expect(page.locator("#found")).to_contain_text("After JOKE: Z")
    page.locator(".choices").get_by_text("Pattern").click()
    page.fill("[name=text]", "[J-K]*")
    page.fill("[name=length]", "5+")
    page.keyboard.press("Enter")
    expect(page.locator("#found dd")).to_have_text([HOSTILE])
    button(page, "Add to study").click()
    page.locator("#found").get_by_role("link", name="Study").click()
    expect(page.locator("#guess")).to_be_focused()
    page.keyboard.type("jokez\nzokej\n")
    expect(page.locator("#marked")).to_contain_text(f"RightJOKEZ{HOSTILE}")
    page.keyboard.press("Enter")
    expect(page.locator("#resting")).to_contain_text("Nothing is due")
    page.go_back()
    expect(page.locator("#found dt")).to_have_text(["JOKEZ"])


def test_a_puzzle_is_solved_on_a_phone(user, client, empty_box):
    line = json.dumps({"cgp": CAT, "answer": "8G ...S", "source": HOSTILE})
    client.post("/api/study/cards", json={"file": upload(line)}).raise_for_status()
    user.resize(PHONE)
    user.go("/study?kind=puzzles")
    user.click("[data-square=J8]")
    user.click("k-rack .tile", "S")
    user.click("k-puzzle button", "Check", count=2)
    user.sees("#outcome", "Right: 8G (CAT)S")
    user.sees("#outcome", HOSTILE)
    assert user.fits() and not user.texts(".error")
