import json

from playwright.sync_api import expect

from kibitz.go import Analysis, Board, Candidate
from kibitz.go.human_game import HumanGame
from kibitz.web.api.go import Saved, _outlook, _shown
from kibitz.web.server.store import Kept
from tests.arena.support import wait_until
from tests.web.support import HOSTILE, button, choose_file, saved, upload

# Black has columns A to C and White has D and E, with a dead stone at A3.
MOVES = "C1 D1 C2 D2 C3 D3 C4 D4 C5 D5 pass A3"


def test_a_game_is_played_by_keyboard_and_resigned_while_the_bot_thinks(user, client):
    user.go("/go")
    user.sees("#about", "stones on the board")
    user.tab_to("#start")
    user.press("Enter")
    user.sees("#status", "Your turn")
    user.tab_to(".goban")
    user.press("ArrowUp", "Enter")
    user.sees("#status", "Move 2 of 2")
    form = {"size": 19, "colour": "white", "playouts": 100_000}
    game = client.post("/api/go/games", json=form).json()
    user.go(f"/go/{game['id']}")
    user.sees("#replying", "Thinking")
    user.click("#resign")
    user.click("dialog button", "Resign")
    user.sees("#status", "Black wins by resignation")
    wait_until(lambda: not client.get("/api/jobs").json())
    client.delete(f"/api/library/{game['id']}")
    user.go(f"/go/{game['id']}")
    user.sees("#missing", "Kibitz vs Player was deleted")
    user.click("button", "Restore it")
    user.sees("#status", "by resignation")


def test_a_file_joins_the_library_with_the_moves_that_are_tried(page, client):
    page.goto("/go")
    expect(button(page, "Start")).to_be_enabled()
    choose_file(page, "a.sgf", f"(;SZ[7]KM[0.5]PB[{HOSTILE}];B[dd];W[aa];B[cc]C[{HOSTILE}])")
    expect(page.locator("#sides")).to_contain_text(HOSTILE)
    page.keyboard.press("ArrowRight")
    for key in "ArrowDown", "Enter":
        page.press(".goban", key)
    expect(page.locator("#status")).to_contain_text("White D3. Black to play. This is a variation")
    page.reload()
    expect(page.locator("#status")).to_contain_text("This is a variation")
    assert all(move in saved(page, "Save SGF").read_text() for move in ("W[de]", "B[cc]"))
    button(page, "Back to the game").click()
    expect(button(page, "Variation: D3")).to_be_visible()
    page.keyboard.press("End")
    expect(page.locator("#comment")).to_have_text(HOSTILE)
    page.check("#best")
    expect(page.locator("#outlook")).to_contain_text("Black leads by")
    page.goto("/words")
    wait_until(lambda: not client.get("/api/jobs").json())


def test_a_review_shows_the_better_line_and_outlasts_a_reload(page, client):
    file = upload("(;SZ[9])(;SZ[5]KM[0.5];B[aa];W[cc])")
    page.goto(f"/go/{client.post('/api/go/sgf', json={'file': file}).json()['id']}")
    expect(page.locator("#collection")).to_contain_text("of 2 in this file")
    page.fill("#choice", "2")
    page.press("#choice", "Enter")
    button(page, "Review the game").click()
    expect(page.locator("#cost")).to_contain_text("Black played A5, and lost")
    page.reload()
    page.locator("#costs tbody tr").first.press("Enter")
    expect(page.locator(".blamed")).to_be_visible()
    expect(page.locator(".goban text.on-X").first).to_have_text("1")
    page.press(".goban", "Enter")
    expect(page.locator("#status")).to_contain_text("This is a variation")
    expect(page.locator("#costs")).to_be_empty()  # the review is of another line


def test_the_outlook_names_one_winner():
    def outlook(mover, win, lead):
        best = Candidate("A1", 9, win, 0, ("A1",), lead)
        return _outlook(Analysis(mover, [best], lead if mover == "black" else -lead, {}, 9, 0))

    assert (
        outlook("white", 0.3, -2.5)
        == "Black leads by about 2.5 points, with a chance of 70% to win."
    )
    assert outlook("white", 1, 0.2).startswith(
        "White leads by under a point, with a chance of over"
    )
    assert outlook("black", 0.498, -0.01) == "The game is even."


def test_territory_and_prisoners_are_counted():
    board = Board(5, rules="japanese")
    for move in f"{MOVES} pass pass".split():
        board = board.play(move)
    game = HumanGame(board, "black", "W+0.5", ("A3",))
    content = Saved(sgf="", colour="black").after(game).model_dump()
    count = _shown(Kept("0", 0, 0, content))["count"]
    assert count["points"] == {
        "black": {"territory": 10, "prisoners": 1},
        "white": {"territory": 5, "prisoners": 0, "komi": 6.5},
    }
    assert count["territory"]["A3"] == "black" and board.score(["A3"]) == -0.5


def test_a_variation_leaves_a_game_against_the_bot_as_it_is(client):
    def post(route, **form):
        answer = client.post(f"{path}/{route}", json={"revision": game["revision"], **form})
        last = json.loads(answer.text.splitlines()[-1])
        return last["result"] if route == "bot" else last

    form = {"rules": "japanese", "handicap": 2, "colour": "white", "playouts": 1, "key": "once"}
    game, again = (client.post("/api/go/games", json=form).json() for _ in range(2))
    assert (game["id"], game["rules"], game["komi"]) == (again["id"], "Japanese", 0.5)
    path = f"/api/go/games/{game['id']}"
    game = post("moves", move="E5")
    assert "step back" in post("variations", play="A1")["detail"]
    game = post("variations", move=1, play="A1")
    assert (game["variation"], game["next"]) == (2, None)
    game = post("bot")
    assert (game["moves"][0], game["next"], game["variations"]) == (["white", "E5"], "player", 2)


def test_the_same_file_is_one_game_and_shows_prisoners_move_by_move(client):
    form = {"file": upload("(;SZ[5];B[ba];W[aa];B[ab];W[cc])", "ko.sgf")}
    game, again = (client.post("/api/go/sgf", json=form).json() for _ in range(2))
    assert game["id"] == again["id"] and [x["black"] for x in game["taken"]] == [0, 0, 0, 1, 1]
    assert client.get(f"/api/library/{game['id']}").json()["title"] == "ko.sgf"
