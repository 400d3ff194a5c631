import csv
import io
import json
import re
import signal

import pytest

from kibitz.scrabble import Network, WinModel
from tests.arena.support import start
from tests.scrabble.test_solver import HARD
from tests.support import CAT, cgp

MIDDLE = cgp(CAT, "AEJKORS/")
NASTY = "=</script><b>\x1b[31m"
GAME = f"""#player1 al {NASTY}
#player2 bo Bo
#lexicon enable
>al: AEINRST 8G RAT +6 6
>bo: ADEGORS J8 SO +6 6
>al: EINSTTU - +0 6
"""


@pytest.mark.slow
def test_sim_infer_and_best(kibitz):
    (answer,) = kibitz(
        "scrabble", "sim", MIDDLE, "--rollouts", 20, "--move", "-JK", "--move", "J6 JOE", "--json"
    )
    assert [x["move"] for x in answer["moves"]] == ["J6 JOE", "-JK"]
    assert {"score", "equity", "win", "win_low", "win_high", "rollouts"} < answer["moves"][0].keys()
    assert "is a bingo" in kibitz(
        "scrabble", "sim", MIDDLE, "--time", 0.05, "--top", 2, "--replies", "--last", "8G CAT"
    )
    assert "Likeliest leaves" in kibitz("scrabble", "infer", MIDDLE, "8G", "CAT")
    assert (
        kibitz("scrabble", "infer", MIDDLE, "-7", "--opponent", "Q", "--json")[0]["tiles"][0][
            "tile"
        ]
        == "Q"
    )
    assert "By simulation" in kibitz("scrabble", "best", MIDDLE, "--rollouts", 20)
    assert "Play 10H SIX for 33, winning 0.0%. By the endgame solver: proved." in kibitz(
        "scrabble", "best", HARD, "--time", 100
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sim", MIDDLE, "--move", "A1 JOKE"], "touches no tile"),
        (["best", MIDDLE, "--opponent", "J"], "lack J"),
        (["infer", MIDDLE], "last move"),
        (["sim", cgp(CAT)], "rack is empty"),
        (["moves", MIDDLE, "--turn", 2], "needs a GCG"),
        (["play", "--bot", "champoin"], "did you mean scrabble:champion"),
        (["play", "--resume"], "no unfinished game"),
    ],
)
def test_bad_input(kibitz, arguments, cause):
    assert kibitz("scrabble", *arguments, code=2) == "" and cause in kibitz.err


@pytest.mark.slow
def test_a_win_model_is_trained_and_checked(kibitz, home, write, tmp_path):
    words = ["--lexicon", write("words.txt", "OUI\nNON\nET\nTE\nES\nSE"), "--tiles", "french"]
    kibitz("scrabble", "sim", cgp(racks="EEST/"), *words, "--rollouts", 2)
    assert "has no win model" in kibitz.err
    (made,) = kibitz("scrabble", "train", *words, "--games", 5, "--json")
    kibitz("scrabble", "sim", MIDDLE, *words[:2], "--win-model", made["win_model"], code=2)
    assert "another tile set" in kibitz.err
    kibitz("scrabble", "train", *words, "--games", 5, "--output", tmp_path / "x.wins")
    kibitz(
        "scrabble",
        "best",
        cgp(racks="EEST/"),
        *words,
        "--rollouts",
        2,
        "--win-model",
        tmp_path / "x.wins",
    )


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs POSIX signals")
def test_ctrl_c_gives_the_simulation_so_far(engine, write):
    process = start("scrabble", "sim", write("two.cgp", f"{HARD}\n{MIDDLE}"), "--time", 1000)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    process.communicate()


@pytest.mark.slow
def test_a_game_in_the_terminal(kibitz, monkeypatch, tmp_path):
    def typed(text, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        return kibitz("scrabble", "play", *arguments)

    path = tmp_path / "my.game"
    out = typed(
        "help\nA1 ZZZ\npass\nhistory\nunseen\nhint\n",
        "--save",
        path,
        "--challenge",
        "5pt",
        "--bot",
        "static",
    )
    assert all(x in out for x in ("will not do", "You: pass", "unseen, with", "By simulation"))
    assert f"--resume {path}" in kibitz.err
    rack = re.findall(r"Your rack: (\S+)", out)[-1]
    assert rack in typed("quit\n", "--resume", path)
    kibitz("scrabble", "play", "--save", path, code=2)
    (tmp_path / "other.gcg").touch()
    kibitz("scrabble", "play", "--save", tmp_path / "other.game", code=2)
    (end,) = typed("challenge\n" + "pass\n" * 70, "--resume", path, "--json", "--bot", "greedy")
    assert (end["over"], end["result"], end["verified"]) == (True, 0, True)
    kibitz("fair", "verify", end["record"], "--receipts", end["receipts"])
    (shown,) = kibitz("scrabble", "replay", end["gcg"], "--json")
    assert (shown["scores"], shown["warnings"]) == (end["scores"], [])


def test_a_saved_game_never_runs_a_file(kibitz, write):
    facts = {
        "format": "kibitz-scrabble-game",
        "version": 1,
        "game": "scrabble",
        "names": ["a", "b"],
    }
    facts |= {"bot": "python:x.py:Bot", "bot_seat": 1, "seed": "1", "moves": [], "deal": None}
    kibitz("scrabble", "play", "--resume", write("x.game", json.dumps(facts)), code=2)
    assert "never runs a file" in kibitz.err


@pytest.mark.slow
def test_replay_and_positions_from_a_game(kibitz, write, tmp_path):
    path = write("game.txt", GAME)
    (whole,) = kibitz("scrabble", "replay", path, "--json", "--output", tmp_path / "tidy.gcg")
    assert [whole[x] for x in ("players", "events", "scores", "warnings")] == [
        ["al", "bo"],
        3,
        [6, 6],
        [],
    ]
    (turn,) = kibitz("scrabble", "replay", tmp_path / "tidy.gcg", "--turn", 2, "--json")
    for command in ["moves"], ["sim", "--rollouts", 5, "--seed", 1], ["infer", "--seed", 1]:
        direct = kibitz("scrabble", *command, turn["cgp"], "--json")
        assert kibitz("scrabble", *command, path, "--turn", 2, "--json") == direct
    assert "\x1b" not in kibitz("scrabble", "replay", path)
    kibitz("scrabble", "solve", path, "--turn", 9, code=2)
    assert "from 1 to 4" in kibitz.err


@pytest.mark.slow
def test_a_folder_is_reviewed_past_a_damaged_file(kibitz, tmp_path, monkeypatch):
    (games := tmp_path / "games").mkdir()
    for name, text in ("1", GAME), ("2", GAME + ">bo: AB 8G"), ("10", GAME.replace("bo", "rob")):
        (games / f"{name}.gcg").write_text(text.replace(" Bo", " Rob") if name == "10" else text)
    files = [tmp_path / f"report.{x}" for x in ("html", "csv")]
    command = ["scrabble", "review", games, "--rollouts", 30, "--player", "Bo", "--player", "rob"]
    *each, season = kibitz(
        *command,
        "--report",
        files[0],
        "--report",
        files[1],
        "--annotate",
        tmp_path / "notes",
        "--json",
        code=2,
    )
    assert "2.gcg, line 7" in kibitz.err and [x["file"][-6:] for x in each] == ["/1.gcg", "10.gcg"]
    assert (season["players"][0]["name"], season["players"][0]["games"], season["failed"]) == (
        "Bo",
        2,
        1,
    )
    assert season["players"][1]["mistakes"]["missed bingo"] >= 2
    page = files[0].read_text()
    assert page.count("</script>") == 3 and "<b>" not in page and "\x1b" not in page
    assert next(csv.DictReader(io.StringIO(files[1].read_text("utf-8-sig"))))[
        "player"
    ] == "'" + NASTY.replace("\x1b", "\\x1b")
    assert "#note Kibitz: Missed bingo" in (tmp_path / "notes" / "1.gcg").read_text()
    monkeypatch.delattr("kibitz.scrabble.reviews.reviewer.Reviewer.review")
    assert kibitz(*command, "--json", code=2) == [*each, season]
    text = kibitz(*command, code=2)
    assert "Words to study" in text and "\x1b" not in text


def test_notes_name_their_games_and_a_player_is_told_what_was_left_out(kibitz, write):
    text = "#player1 a Ann\n#player2 b Bob\n>a: AEJKORS 8G JK +26 26\n>a: AEJKORS -- -26 0\n"
    paths = [write(f"{n}.gcg", x) for n, x in enumerate([text, text, text.replace("Ann", "An")])]
    *_, season = kibitz("scrabble", "review", *paths, "--static", "--player", "Ann", "--json")
    assert season["left_out"] == [str(paths[2])]
    assert season["notes"][0].startswith("0.gcg, 1.gcg: The game names no word list")
    assert f"{paths[2]}: Left out, as the players are An and Bob" in kibitz.err
    assert all(f"{x}: The game names no word list" in kibitz.err for x in paths[:2])
    shown = kibitz("scrabble", "review", paths[0], "--static")
    assert "phony played: JK" in shown and "if it stands" in shown


def test_a_game_that_cannot_be_judged_gets_advice(kibitz, write, rough_luck):
    game = "#player1 a Ann\n#player2 b Bob\n>a: 8G CAT +10 10\n>b: J6 JOE +32 32\n"
    shown = kibitz("scrabble", "review", write("bare.gcg", game))
    assert "Write your whole rack before each" in shown and "Score" not in shown
    words = write("words.txt", "DOG\nGOD\n")
    shown = kibitz("scrabble", "review", "docs/sample.gcg", "--lexicon", words, "--static")
    assert "no turn is judged. Add the game's own list" in shown and "phony" not in shown
    assert "stands in" not in shown
    shown = kibitz("scrabble", "review", write("none.gcg", game.partition(">")[0]))
    assert "no moves to review" in shown and "Score" not in shown


def test_reports_that_would_do_harm_are_refused(kibitz, write, tmp_path):
    path = write("game.gcg", GAME)
    for arguments in (
        ["--report", path],
        ["--annotate", tmp_path],
        ["--report", path / "x.html"],
        ["--player", "Cy"],
    ):
        kibitz("scrabble", "review", path, "--static", *arguments, code=2)
    assert path.read_text() == GAME


@pytest.mark.slow
def test_the_arenas_games_export_and_their_luck_is_tested(kibitz, tmp_path, rough_luck):
    db = ["--db", tmp_path / "x.db"]
    kibitz("arena", "match", "scrabble:static", "scrabble:greedy", "--games", 6, "--seed", 1, *db)
    kibitz("arena", "export", "--gcg", tmp_path / "games", *db)
    (stored,) = kibitz("arena", "show", 1, 2, *db, "--json")
    (game,) = kibitz("scrabble", "replay", tmp_path / "games" / "1-000002.gcg", "--json")
    assert dict(zip(game["names"], game["scores"], strict=True)) == {
        stored[x]: stored[f"score_{x}"] for x in "ab"
    }
    (luck,) = kibitz("scrabble", "luck", tmp_path / "games", "--json")
    assert (
        luck["games"] == 6 and 0 < luck["p_value"] <= 1 and luck["players"][1]["luck"]["draws"] > 50
    )
    assert "Blanks" in kibitz("scrabble", "luck", tmp_path / "games")


@pytest.mark.slow
def test_a_trained_evaluation_repeats_and_plays(kibitz, tmp_path, monkeypatch):
    monkeypatch.setattr("kibitz.scrabble.training.comparison.FIRST_LOOK", 20)
    paths = [tmp_path / f"{threads}.evaluation" for threads in (1, 2)]
    for path in paths:
        options = "--games", 2, "--seed", 1, "--threads", path.stem, "--json"
        [made] = kibitz("scrabble", "train", "--output", path, *options)
        assert made["file"] == str(path) and "did not beat" in made["notes"][0]
    assert paths[0].read_bytes() == paths[1].read_bytes()
    players = "scrabble:quick", f"scrabble:quick,weights={paths[0]}"
    match = kibitz("arena", "match", *players, "--games", 100, "--seed", 1, "--json")[0]
    assert match["forfeits"] == [0, 0] and match["pairs"][2] < 50  # they play differently


def test_luck_is_valued_by_the_network_that_is_given(kibitz, tmp_path, write):
    game = write("x.gcg", "#player1 a A\n#player2 b B\n>a: AEJKORS 8D JOKER +48 48")
    Network().save(network := tmp_path / "x.evaluation")
    WinModel().save(model := tmp_path / "x.wins")
    usual, by_network, by_model = (
        kibitz("scrabble", "luck", game, *x, "--json")
        for x in ([], ["--win-model", network], ["--win-model", model])
    )
    assert usual == by_network != by_model
