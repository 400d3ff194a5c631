"""The clock of `scrabble play`, and its offer of a review."""

import io
from types import SimpleNamespace

import pytest

from kibitz.cli.scrabble import table
from kibitz.cli.scrabble.reviews.commands import review


class Keyboard(io.StringIO):
    """Each line takes as many seconds as it starts with."""

    now = 0

    def readline(self):
        seconds, _, line = super().readline().partition(" ")
        self.now += int(seconds or 0)
        return line

    def isatty(self):
        return True


@pytest.fixture
def play(kibitz, monkeypatch, tmp_path):
    def play(typed, *arguments, code=0):
        monkeypatch.setattr("sys.stdin", keyboard := Keyboard(typed))
        monkeypatch.setattr(table, "time", SimpleNamespace(monotonic=lambda: keyboard.now))
        path = tmp_path / "my.game"
        game = ["--resume", path] if path.exists() else ["--save", path, "--seed", 1]
        return kibitz("scrabble", "play", "--bot", "greedy", *game, *arguments, code=code)

    return play


@pytest.mark.slow
def test_the_clock_goes_on_from_where_it_was_left(play):
    out = play("40 pass\n5 A1 ZZZ\n10 quit\n", "--clock", "2:30", "--increment", 3)
    assert "You have 1:53 left, and the bot has 2:33." in out and "1:48 > " in out
    play("", "--clock", 5, code=2)
    out = play("170 pass\n" + "0 pass\n" * 2)
    assert "1:38 > " in out and "-1:09 > " in out
    assert "You: ran out of time" in play("538 board\n")


def test_overtime_costs_points(play):
    assert "You: over time, -20" in play("121 pass\n" + "0 pass\n" * 70, "--clock", 1)


@pytest.mark.parametrize("options", [["--clock", 0], ["--clock", "soon"], ["--increment", 3]])
def test_a_bad_clock(play, options):
    play("", *options, code=2)


@pytest.mark.parametrize(("answer", "reviews"), [("0 \n", 1), ("0 n\n", 0), ("", 0)])
def test_a_review_is_offered_under_the_games_rules(play, monkeypatch, tmp_path, answer, reviews):
    asked = []
    monkeypatch.setattr(
        review, "callback", lambda **x: asked.append((x["paths"], x["bingo_bonus"]))
    )
    assert "Review the game now?" in play(f"0 resign\n{answer}", "--bingo-bonus", 35)
    assert asked == [((str(tmp_path / "my.gcg"),), 35)] * reviews
