from playwright.sync_api import expect

from kibitz import wordle
from tests.web.support import button


def test_clues_are_entered_by_keyboard_and_outlast_a_reload(user):
    user.go("/wordle")
    user.sees("#status", "Type a word")
    user.click("#elsewhere")
    user.sees("#title", "elsewhere")
    user.click("#hard")  # the keys that follow still go to the grid
    for word, yellows in ("party", "2"), ("clans", "3"), ("again", "12"):
        user.press(*word, "Enter", *yellows)
    user.sees("[data-mark=Y]:not(.keys *)", ["a", "a", "a", "g"])
    user.go(user.run("() => location.pathname"))
    user.sees("[data-mark=Y]:not(.keys *)", ["a", "a", "a", "g"])
    user.tab_to("#hint")
    user.press("Enter")
    user.sees("#likely", "OMEGA")
    assert "%" in user.texts("#likely li")[0] and "Risk" in user.texts("#advice th")
    user.press("1")
    user.sees("#advice", "Enter your guesses")  # the hint was for other colours


def test_hard_mode_keeps_the_daily_word(page):
    answer = wordle.Game.daily(wordle.WordLists()).answer
    page.goto("/wordle")
    button(page, "Today's word").click()
    expect(page.locator("#title")).to_contain_text("Wordle of")
    address = page.url
    page.check("#hard")
    page.keyboard.type("zzzzz\n")
    expect(page.locator(".error")).to_contain_text("not in the word list")
    for _ in range(5):
        page.keyboard.press("Backspace")
    page.keyboard.type(f"{answer}\n")
    expect(page.locator("#status")).to_have_text("Solved in 1.")
    expect(page.locator("#hard")).to_be_checked()
    button(page, "A new word").click()
    expect(page.locator("#grid [data-mark]")).to_have_count(0)
    button(page, "Today's word").click()
    expect(page).to_have_url(address)
    page.allowed.append("400")


def test_a_game_keeps_its_answer_and_its_mode(client):
    game = client.post("/api/wordle/games", json={}).json()
    path = f"/api/wordle/games/{game['id']}"
    client.post(f"{path}/moves", json={"revision": 0, "move": "xylyl"})
    for intent in {"do": "hard", "hard": True}, {"do": "take back"}:
        assert client.post(f"{path}/intents", json={"revision": 1, **intent}).status_code == 400
    assert "answer" not in client.get(path).json()
    assert client.get(f"/api/library/{game['id']}").json()["detail"] == "XYLYL · unfinished"
