"""Each page's main task, in a browser, against the real server."""

import json
import random
import re
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from kibitz.fair import verify
from kibitz.scrabble import Engine, GameRecord
from kibitz.web.server.site import FOLDER, PAGES
from tests.arena.support import wait_until
from tests.web.support import CAT, DOCS

HOSTILE = "<img src=x onerror=alert(1)>"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def saved(page, name):
    with page.expect_download() as waiting:
        button(page, name).click()
    return Path(waiting.value.path())


def choose_file(page, name, content, selector="#open"):
    page.set_input_files(
        selector, {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
    )


def test_typing_dragging_variations_and_undo(page):
    page.goto("/")
    expect(page.locator("#unseen")).to_contain_text("100 unseen")
    page.fill("#rack", "aejkors")
    best = page.locator("#plays tbody tr").first
    expect(best).to_contain_text("8D JOKER")
    best.hover()
    expect(page.locator(".tile.shown")).to_have_text(list("JOKER"))
    page.click("#square-H7")
    page.keyboard.type(" oak")
    expect(page.locator("#trial")).to_have_text("14 points: OAK")
    page.locator(".rack .tile", has_text="S").drag_to(page.locator("#square-H10"))
    expect(page.locator("#move")).to_have_value("H7 OAKS")
    page.keyboard.press("Enter")
    expect(page.locator("#players")).to_contain_text("Player 116")
    button(page, "Back").click()
    best.click()
    expect(page.locator(".others")).to_have_text("or H7 OAKS")
    page.reload()
    expect(page.locator(".others")).to_have_text("or H7 OAKS")
    button(page, "H7 OAKS").click()
    expect(page.locator("#square-H10")).to_have_text("S")
    button(page, "New").click()
    expect(page.locator(".square.tile")).to_have_count(0)
    button(page, "Undo").click()
    expect(page.locator(".square.tile")).to_have_count(4)
    other = page.context.browser.new_page()
    other.goto(page.url)
    expect(other.locator(".square.tile")).to_have_text(list("OAKS"))
    other.close()


def test_a_real_game_is_entered_and_saved(page):
    page.allowed.append("400")
    page.goto("/")
    expect(page.locator("#unseen")).to_contain_text("100 unseen")
    steps = [
        ("8g cat", "12"),
        ("J8 SX", ""),
        "Challenged off",
        ("-QV", ""),
        ("J8 SO", ""),
        "Stood, +5",
    ]
    for number, step in enumerate(steps, 1):
        if isinstance(step, str):
            button(page, step).click()
        else:
            page.fill("#recorded", step[1])
            page.fill("#move", step[0])
            page.press("#move", "Enter")
        expect(page.locator("#sheet li")).to_have_count(number)
    page.fill("#move", "1A DOG")
    page.press("#move", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("touches no tile")
    button(page, "First").click()
    expect(page.locator(".square.tile")).to_have_count(0)
    for field, text in ("rack", "ACTEEIO"), ("recorded", "13"), ("move", "8G CAT"):
        page.fill(f"#{field}", text)
    page.press("#move", "Enter")
    expect(page.locator("#sheet li").first).to_contain_text("+13")
    page.fill("#rack", "SXABCDE")
    expect(page.locator(".rack .tile")).to_have_count(7)
    record = GameRecord(saved(page, "Save GCG"))
    assert [x.rack for x in record.events[:2]] == ["ACEEIOT", "ABCDESX"]
    assert [x.kind for x in record.events] == [
        "play",
        "play",
        "withdrawn",
        "exchange",
        "play",
        "challenge",
    ]
    assert record.scores == (13, 13) and "recorded as 13, and comes to 10" in record.warnings[0]


def test_the_last_rack_is_all_that_is_left(page):
    record = GameRecord(DOCS / "sample.gcg")
    out = next(x for x in record.events if x.kind == "out")
    page.goto(f"/#cgp={quote(record.position(record.turns - 1).cgp)}")
    for number, event in enumerate([x for x in record.events if x.turn][-2:], 1):
        expect(page.locator("#unseen")).not_to_be_empty()
        page.fill("#move", event.move)
        page.press("#move", "Enter")
        expect(page.locator("#sheet li")).to_have_count(number)
    page.get_by_text("Names, scores").click()
    page.locator("#extra button").click()
    expect(page.locator("#sheet li").last).to_contain_text(f"{out.move}+{out.score}")


def test_a_variation_knows_the_racks_and_a_corrected_phony_comes_off(page):
    page.goto("/")
    expect(page.locator("#unseen")).to_contain_text("100 unseen")
    page.set_input_files("#open", DOCS / "sample.gcg")
    page.locator("#sheet .line").nth(20).click()
    expect(page.locator("#rack")).to_have_value("CEELRST")
    for move, rack in ("M10 CLEE(K)", "EIJOORU"), ("1K OORIE", "ABLRST"):
        page.fill("#move", move)
        page.press("#move", "Enter")
        expect(page.locator("#rack")).to_have_value(rack)
    button(page, "Challenged off").click()
    expect(page.locator("#sheet li")).to_have_count(24)
    page.locator("#sheet .line").nth(21).click()
    expect(page.locator("#rack")).to_have_value("EIJOORU")
    page.fill("#recorded", "99")
    page.fill("#move", "1K OORIE")
    page.press("#move", "Enter")
    expect(page.locator("#sheet li").last).to_contain_text("99337")
    page.locator("#sheet .line").nth(1).click()
    expect(page.locator("#rack")).to_have_value("DEEGIIR")
    page.fill("#rack", "DEEGIRS")
    expect(page.locator(".rack .tile", has_text="S")).to_have_count(1)
    assert GameRecord(saved(page, "Save GCG")).events[2].rack == "DEEGIIR"


def test_searches_stream_and_stop(page, client):
    page.goto(f"/#cgp={quote(CAT)}")
    button(page, "Heat map").click()
    expect(page.locator(".square.hot").first).to_be_visible()
    button(page, "Simulate").click()
    expect(page.locator("#plays")).to_contain_text("Rollouts")
    button(page, "Stop").click()
    expect(button(page, "Stop")).to_be_hidden()
    choose_file(page, "game.gcg", (DOCS / "sample.gcg").read_text())
    expect(page.locator("#sheet li").nth(10)).to_be_attached()
    turns = GameRecord(DOCS / "sample.gcg").turns
    page.locator("#sheet .line").nth(turns - 2).click()
    button(page, "Solve").click()
    expect(page.locator("#remark")).to_contain_text(": proved")
    page.goto("/go")
    page.check("#best")
    expect(page.locator("#candidates")).to_contain_text("Visits")
    page.goto("/words")
    wait_until(lambda: not client.get("/api/jobs").json())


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
        return page.request.get(f"/api/scrabble/games/{page.url.partition('#')[2]}").json()

    def play(tab, move):
        tab.fill("#move", move)
        with tab.expect_response("**/moves"):
            tab.press("#move", "Enter")
        expect(tab.locator("#move")).to_have_value("")

    expect(page.locator("time").first).to_have_text(re.compile("2[45]:"))
    state()
    (second := page.context.new_page()).goto(page.url)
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
    expect(page.locator("#ending .task")).to_contain_text("Game 1 of 1")
    button(page, "Stop").click()
    expect(page.locator("#who")).to_contain_text(f"Turn 1: {HOSTILE}")


def test_a_host_that_shows_another_rack_is_caught(page):
    def cheat(route):
        game = route.fetch().json()
        if game["next"] == "player":
            game["position"]["rack"] = "QQQQQQQ"
        route.fulfill(json=game)

    page.route("**/links", cheat)
    page.goto("/play")
    expect(page.locator("#about")).not_to_be_empty()
    button(page, "Start").click()
    expect(page.get_by_role("alert")).to_contain_text("you do not hold Q")


def test_a_season_is_reviewed(page):
    page.goto("/review")
    page.select_option("#time", "0")
    game = (DOCS / "sample.gcg").read_bytes()
    files = {"1.gcg": game, "2.gcg": game.decode().encode("utf-16"), "bad.gcg": b"hello"}
    page.set_input_files(
        "#open", [{"name": x, "mimeType": "text/plain", "buffer": y} for x, y in files.items()]
    )
    expect(page.locator("#season")).to_contain_text("2 games")
    expect(page.locator("#season")).to_contain_text("Luck in points")
    expect(page.locator("#notes")).to_contain_text("bad.gcg: not a GCG")
    page.reload()
    button(page, "Next mistake").click()
    expect(page.locator("#verdict")).to_contain_text("it cost")
    rack = "".join(page.locator(".rack .tile").all_text_contents())
    button(page, "Open in analysis").click()
    expect(page.locator("#rack")).to_have_value(rack)


def test_words_and_a_new_list(page):
    page.goto("/words")
    expect(page.locator("#help")).not_to_be_empty()
    for kind, text, answer in [
        ("Check", "qi cat", "✗ QI is not in enable✓ CAT"),
        ("Anagram", "qui?", "QUAIQUID"),
        ("Pattern", "zz*", "0 words"),
        ("Hooks", "joke", "After JOKE: D R S Y"),
    ]:
        page.fill("[name=text]", "")
        page.locator(".choices").get_by_text(kind).click()
        page.fill("[name=text]", text)
        page.keyboard.press("Enter")
        expect(page.locator("#found")).to_contain_text(answer)
    page.get_by_text("Add a word list").click()
    choose_file(page, "My list.txt", "JOKE\nJOKEZ\n", "#lists [type=file]")
    button(page, "Add").click()
    expect(page.locator("#found")).to_contain_text("After JOKE: Z")


def test_go_by_keyboard_and_from_a_file(page):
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
        page.wait_for_timeout(300)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert page.evaluate(f"{unnamed}.map((x) => x.outerHTML)") == [], path
