"""The main task of each other page, in Chromium."""

import json
import random
import re

import pytest
from playwright.sync_api import expect

from kibitz.web.server.site import FOLDER, PAGES
from tests.arena.support import wait_until
from tests.web.support import DOCS, HOSTILE, button, choose_file, saved


def test_go_by_keyboard_and_from_a_file(page, client):
    page.goto("/go")
    page.select_option("[name=playouts]", "500")
    expect(page.locator("#status")).to_contain_text("Black to play")
    button(page, "Start").click()
    expect(page.locator("#status")).to_contain_text("Your turn")
    for key in "ArrowUp", "Enter":
        page.press(".goban", key)
    expect(page.locator("#status")).to_contain_text("Move 2 of 2")
    page.reload()
    expect(page.locator(".stone")).to_have_count(2)
    assert ";B[ed]" in saved(page, "Save SGF").read_text()
    button(page, "Undo").click()
    expect(page.locator(".stone")).to_have_count(0)
    choose_file(page, "game.sgf", f"(;SZ[7]KM[7]PB[{HOSTILE}];B[dd];W[aa];B[cc])")
    expect(page.locator("#title")).to_contain_text(HOSTILE)
    page.keyboard.press("End")
    page.check("#best")
    page.check("#owners")
    expect(page.locator(".owned.X").first).to_be_visible()
    expect(page.locator("#outlook")).to_contain_text("about B+")
    page.locator("#candidates tbody tr").first.dispatch_event("click")
    expect(page.locator("#status")).to_contain_text("Move 4 of 4")
    page.goto("/words")
    wait_until(lambda: not client.get("/api/jobs").json())


def test_wordle_is_played_and_helped(page):
    page.goto("/wordle")
    expect(page.locator("#help")).not_to_be_empty()
    for turn in range(1, 7):
        page.fill("#word", "xylyl")
        page.keyboard.press("Enter")
        expect(page.locator("#grid [data-mark]")).to_have_count(5 * turn)
    expect(page.locator("#status")).to_contain_text("The answer was")
    page.get_by_text("Enter clues").click()
    for row, (word, yellows) in enumerate([("party", [1]), ("clans", [2]), ("again", [0, 1])]):
        page.fill("#word", word)
        page.keyboard.press("Enter")
        for column in yellows:
            page.locator("#grid button").nth(5 * row + column).click()
    button(page, "Hint").click()
    expect(page.locator("#likely li")).to_have_text(["DOGMA", "OMEGA"])
    expect(page.locator("#others")).to_contain_text("GEMMA")


def test_fairness(page):
    page.goto("/fairness")
    page.select_option("[name=wrong]", "broken-sattolo")
    page.fill("[name=count]", "300")
    button(page, "Compare").click()
    expect(page.locator("#wrong .verdict")).to_contain_text("FAIL")
    expect(page.locator("#right canvas")).to_be_visible()
    rng = random.Random(1)
    choose_file(page, "deals.txt", "\n".join(" ".join(rng.sample("abcdef", 6)) for _ in range(300)))
    expect(page.locator("#audited")).to_contain_text("PASS: 300 deals")
    rolls = (" ".join(rng.choices("1234566", k=4)) for _ in range(300))
    choose_file(page, "dice.txt", "\n".join(rolls))
    expect(page.locator("#audited .verdict")).to_contain_text("? INCONCLUSIVE")
    page.fill("#deck", "1-6")
    page.check("[name=replacement]")
    button(page, "Audit again").click()
    expect(page.locator("#audited")).to_contain_text("FAIL: 1,200 deals of 1")
    button(page, "Work out").first.click()
    expect(page.locator("output").first).to_contain_text("13.58%")


@pytest.mark.parametrize(
    "address",
    [(FOLDER / "verifier.html").as_uri(), "/verifier.html"],
    ids=["file", "served"],
)
def test_the_verifier_passes_the_vectors(page, address):
    def verdict(record):
        page.evaluate("tell('')")
        choose_file(page, "record.json", record, "#record")
        button(page, "Verify").click()
        expect(page.locator("#verdict")).to_contain_text(re.compile("PASS|FAIL|No verdict"))
        return page.text_content("#verdict")

    page.goto(address)
    page.set_input_files("#receipts", DOCS / "vectors" / "receipts.json")
    record = (DOCS / "vectors" / "record.json").read_text("utf-8")
    assert "PASS" in verdict(record)
    for case in json.loads((DOCS / "vectors" / "wrong.json").read_bytes()):
        assert f"FAIL at step {case['step']}:" in verdict(json.dumps(case["record"])), case["fault"]
    assert "same field twice" in verdict(record.replace('"version"', '"version": 2, "version"'))
    page.fill("#key", "0" * 64)
    assert "no evidence" in verdict(record)


def test_the_arena_is_live(page):
    page.goto("/arena")
    expect(page.locator("#results")).to_contain_text("No games")
    page.fill("[name=games]", "1000000")
    button(page, "Play a match").click()
    expect(page.locator("#results .plot")).to_have_count(2)
    expect(page.locator("#results")).not_to_have_text(page.text_content("#results"))
    button(page, "Stop").click()
    expect(button(page, "Stop")).to_be_hidden()


def test_every_page_fits_a_phone_and_names_its_controls(page):
    page.set_viewport_size({"width": 360, "height": 740})
    unnamed = """[...document.querySelectorAll("input, select, button")]
        .filter((x) => !(x.ariaLabel || x.labels.length || x.matches("button") && x.textContent))"""
    for path in PAGES:
        page.goto(path)
        page.wait_for_timeout(200)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert page.evaluate(f"{unnamed}.map((x) => x.outerHTML)") == [], path
