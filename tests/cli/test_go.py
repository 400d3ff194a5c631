import io
import sys

import pytest

from kibitz.core.tasks.executors import Stopped, Threads
from kibitz.core.tasks.task import Task
from kibitz.go import GameRecord
from kibitz.go.training.pipeline import Training

GAME = "(;SZ[7]KM[7]PB[\x1b[31mAnn];B[dd];W[aa];B[cc];W[])"


def test_replay(kibitz, write):
    path = write("game.sgf", GAME)
    assert kibitz("go", "replay", path, "--json") == [
        {"size": 7, "moves": 4, "black": 2, "white": 1}
    ]
    assert "\x1b" not in kibitz("go", "replay", path)
    kibitz("go", "replay", write("bad.sgf", GAME.replace("cc", "dd")), code=2)
    assert "bad.sgf, move 3, Black: D4 already has a stone" in kibitz.err


def test_replay_walks_a_collection_and_counts(kibitz, write):
    path = write("two.sgf", "(;SZ[9])(;SZ[5]RU[Japanese]KM[0];B[cc](;W[aa]C[Why?])(;W[]))")
    out = kibitz("go", "replay", path, "--game", 2)
    assert all(x in out for x in ("Japanese rules", "Why?", "variation 1 of 2", "game 2 of 2"))
    [found] = kibitz("go", "replay", path, "--game", 2, "--variation", 2, "--score", "--json")
    assert (found["result"], found["branches"][0]["move"]) == ("B+24", "A5")


def test_the_count_of_an_unfinished_game_says_so(kibitz, write):
    path = write("open.sgf", "(;SZ[7]RU[Korean]KM[0.5];B[cc];W[ee])")
    [found] = kibitz("go", "replay", path, "--score", "--json")
    assert "47 points are still open" in found["notes"][0]


def test_playouts(kibitz):
    [found] = kibitz("go", "playouts", "--size", 9, "--count", 2000, "--seed", 1, "--json")
    assert found["playouts"] == 2000 and 109 < found["mean_moves"] < 113
    assert 0.38 < found["black_wins"] < 0.46


def test_analyze(kibitz, write, tmp_path):
    command = "go", "analyze", write("game.sgf", GAME), "--playouts", 300, "--seed", 1
    [found] = kibitz(*command, "--move", 1, "--top", 2, "--json")
    assert (found["best"], len(found["candidates"]), len(found["ownership"])) == ("D4", 2, 49)
    assert "Black to play wins" in kibitz(*command, "--move", 0)
    [found] = kibitz(*command, "--sgf", tmp_path / "out.sgf", "--json")
    assert len(found["moves"]) == 4 and {x["move"] for x in found["mistakes"]} >= {"A7", "pass"}
    assert all(x["points_lost"] >= 1 and x["line"][0] == x["best"] for x in found["mistakes"])
    saved = GameRecord(tmp_path / "out.sgf")
    assert "was better" in saved.comments[2] and saved.variations == 1 + len(found["mistakes"])


def test_a_game_with_undo_and_a_hint_is_saved_and_resumed(kibitz, monkeypatch, tmp_path):
    def play(typed, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed.replace(" ", "\n")))
        return kibitz("go", "play", "--playouts", 100, "--seed", 1, *arguments)

    path = tmp_path / "game.sgf"
    out = play("undo A1 undo hint score z9 c3 quit", "--size", 7, "--save", path)
    assert all(x in out for x in ("no move to undo", "Visits", "likely dead", "off the 7x7"))
    assert GameRecord(path).board.moves[::2] == [("black", "C3")]
    assert "You lose: W+R" in play("resign", "--resume", path)
    assert (GameRecord(path).result, len(GameRecord(path).board.moves)) == ("W+R", 2)
    assert "You lose: W+" in play("pass " * 50, "--size", 5, "--save", tmp_path / "other.sgf")


def test_a_foreign_file_is_not_written_over(kibitz, monkeypatch, write, home):
    monkeypatch.setattr("sys.stdin", io.StringIO("resign"))
    kibitz("go", "play", "--resume", path := write("game.sgf", GAME))
    assert path.read_text() == GAME and len(saved := list(home.rglob("*.sgf"))) == 1
    assert GameRecord(saved[0]).names == GameRecord(path).names


@pytest.mark.slow
def test_ladder(kibitz, tmp_path):
    command = "go", "ladder", "--games", 1, "--playouts", 5, "--gnugo", "none"
    [found] = kibitz(*command, "--db", tmp_path / "db", "--out", tmp_path / "out.html", "--json")
    assert [len(found[x]) for x in ("rungs", "findings", "sweeps")] == [10, 11, 4]
    assert found["rungs"][-1]["elo"] == found["rungs"][-1]["published"] == 1710
    assert "<img" in (tmp_path / "out.html").read_text()


def test_training_without_pytorch_says_so_before_any_work(kibitz, bare_home, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    kibitz("go", "train", "--out", tmp_path / "my.weights", code=2)
    assert "kibitz[train]" in kibitz.err and not (bare_home / "cache").exists()


@pytest.mark.slow
def test_trained_weights_repeat_after_a_stop_and_play(kibitz, write, tmp_path, home):
    out = tmp_path / "my.weights"
    course = "--positions", 60, "--steps", 2, "--size", 5, "--playouts", 20
    [found] = kibitz("go", "train", "--out", out, *course, "--json")
    assert found["losses"]["5"]["policy"] > 0
    training, again, stages = Training(60, 2, [5], playouts=20), tmp_path / "again.weights", [""]
    task = Task(1, lambda stage, *_: stages.append(stage), stop=lambda: "network" in stages[-1])
    with pytest.raises(Stopped):
        training.run(again, Threads(1), task)
    stages = []
    training.run(again, Threads(2), Task(2, task.progress))
    assert stages == ["Training the network"] and again.read_bytes() == out.read_bytes()
    command = "go", "analyze", write("game.sgf", GAME), "--move", 1, "--playouts", 50, "--seed", 1
    [mine], [shipped] = (
        kibitz(*command, "--player", x, "--json") for x in (f"default,weights={out}", "default")
    )
    assert (
        mine["best"] in ("C3", "C5", "D4", "E3", "E5") and mine["ownership"] != shipped["ownership"]
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("playouts --size 20", "from 2 to 19"),
        ("playouts --policy heavy", "no policy 'heavy'"),
        ("gtp --player go:rave,polcy=mogo", "did you mean policy"),
        ("gtp --player gtp:gnugo", "not one of Kibitz's"),
        ("play --handicap 12", "from 2 to 9 stones"),
        ("play --rules ing", "does not know the rules 'ing'"),
        ("gtp --rules japanes", "did you mean japanese"),
        ("train --teacher katago", "gtp:COMMAND"),
        ("ladder --gnugo no-such-program", "no program"),
    ],
)
def test_bad_input(kibitz, home, arguments, cause):
    kibitz("go", *arguments.split(), code=2)
    assert cause in kibitz.err
