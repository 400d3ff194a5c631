import io
import json

import pytest

from kibitz.wordle import WordLists
from tests.wordle.plain import replayed
from tests.wordle.test_solver import FAMILY


def test_a_game(kibitz, monkeypatch):
    def typed(text, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        return kibitz("wordle", "play", *arguments)

    out = typed("zzzzz\ncat\nBobby\nhint\n/hint simple\nabbey\n", "--answer", "abbey")
    assert out.count("costs no turn") == 2 and "(B)  O  [B]  B  [Y]" in out and "Risk" in out
    assert out.endswith("Kibitz Wordle 2/6\n🟨⬛🟩⬛🟩\n🟩🟩🟩🟩🟩\n")
    assert "The answer was LAMP" in typed("hint\ngive up\n", "--answer", "lamp")
    assert typed("", "--daily", "--json") == [
        {"won": False, "answer": None, "grid": "X/6", "clues": []}
    ]
    assert typed("give up", "--seed", 1, "--json") == typed("/give up", "--seed", 1, "--json")


def test_hints_and_a_review(kibitz):
    (found,) = kibitz("wordle", "hint", "party:-y---", "clans:..Y..", "again:YYbbb", "--json")
    assert found["candidates"] == ["dogma", "omega"]
    chances, best = found["chances"], found["suggestions"][0]
    assert chances[best["word"]] == max(chances.values()) and 1.4 < best["mean"] < 1.7
    assert "a at least 1" in kibitz(
        "wordle", "hint", "party:-Y---", "--level", "simple", "--explain"
    )
    assert "The choices cost" in kibitz(
        "wordle", "review", "jumpy", "abbey", "--answer", "abbey", "--time", 0.01
    )


def test_other_words_that_fit_are_shown_and_the_proof_names_its_list(kibitz, write):
    lists = ["--answers", write("mine.txt", "patch\nplumb"), "--guesses", write("g.txt", "latch")]
    (found,) = kibitz("wordle", "hint", "watch:-GGGG", *lists, "--json")
    assert (found["candidates"], found["others"]) == (["patch"], ["latch"])
    assert found["proved"] and found["about"] == "candidates" and "mine.txt" in found["notes"][0]
    text = " ".join(kibitz("wordle", "hint", "watch:-GGGG", *lists).split())
    assert text.startswith("1 likely answer: patch 1 other possible word: latch If the answer is")
    assert "mine.txt only" in text
    assert "mine.txt only" in " ".join(kibitz("wordle", "solve", *lists).split())
    text = kibitz("wordle", "review", "patch", "latch", "--answer", "latch", *lists)
    assert "0 + 1" in text and "LATCH is not among the likely" in " ".join(text.split())


def test_a_long_list_is_cut_only_with_a_way_to_see_it_all(kibitz):
    arguments = "wordle", "hint", "fuzzy:-----", "--level", "intermediate"
    assert "--all" in kibitz(*arguments) and "wrote" not in kibitz(*arguments)
    assert {"wrote", "xenon", "xerox"} < set(kibitz(*arguments, "--all").split())


def test_solve_and_export(kibitz, write, tmp_path):
    files = ["--answers", write("a.txt", "\n".join(FAMILY)), "--guesses", write("g.txt", "flams")]
    (found,) = kibitz("wordle", "solve", *files, "--export", tmp_path / "s.json", "--json")
    assert [found[x] for x in ("opener", "total", "mean", "proved")] == ["flams", 17, 17 / 7, True]
    saved = json.loads((tmp_path / "s.json").read_text())
    games = saved.pop("games")
    assert saved == {
        "format": "kibitz-wordle-strategy", "version": 1, "total": 17, "hard": False, "tries": 6,
    }  # fmt: skip
    assert replayed(games, WordLists(FAMILY, ["flams"]), False, 6) == 17
    assert "no strategy finds" in kibitz(
        "wordle", "solve", *files, "--opener", "fight", "--hard", code=1
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hint", "crane:G----", "clump:-----"], "contradict"),
        (["hint", "cranes:------"], "6 letters"),
        (["hint", "crane:G--Q-"], "no colour"),
        (["hint", "--answers", "nowhere.txt"], "nowhere"),
        (["review", "cat", "--answer", "abbey"], "3 letters"),
        (["play", "--length", 3], "from 4 to 8"),
    ],
)
def test_bad_input(kibitz, arguments, cause):
    assert kibitz("wordle", *arguments, code=2) == "" and cause in kibitz.err
