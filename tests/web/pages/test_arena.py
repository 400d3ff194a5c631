from dataclasses import replace

from playwright.sync_api import expect

from kibitz.arena.statistics.results import Match
from kibitz.web.api.arena import _told
from tests.web.support import button


def test_a_match_is_live_and_is_told_by_name(page):
    page.goto("/arena")
    expect(page.locator("#results")).to_contain_text("No games")
    expect(button(page, "Play a match")).to_be_enabled()
    page.select_option("#a", "go:random")
    page.select_option("#a", "scrabble:greedy")
    page.select_option("#b", "scrabble:static")
    page.fill("[name=games]", "1000000")
    button(page, "Play a match").click()
    expect(page.locator("#lead")).to_contain_text("scrabble:static leads scrabble:greedy by")
    page.reload()
    button(page, "Stop").click()
    expect(button(page, "Stop")).to_be_hidden()
    expect(page.locator(".ratings b")).to_have_text(["scrabble:static", "scrabble:greedy"])
    page.press(".matches tbody tr", "Enter")
    expect(page.locator("#chosen .plot")).to_be_visible()
    assert page.url.endswith("/arena/1")


def test_the_order_in_which_players_are_stored_changes_nothing():
    names = {("x", "1"): "x", ("y", "2"): "y"}
    rest = (0,) * 5, (0, 0), (0, 0)
    match = Match(10, 0.7, 147, -5, 300, "x", "y", 7, 0, 3, *rest, ("1", "2"), 1, 1)
    turned = replace(match, elo=-147, elo_low=-300, elo_high=5, wins=3, losses=7)
    told = _told(replace(turned, a="y", b="x", fingerprints=("2", "1")), names)
    assert told == _told(match, names)
    assert told["sentence"].startswith("x leads y by 147.0 Elo") and "chance" in told["sentence"]
