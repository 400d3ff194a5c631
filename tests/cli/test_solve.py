import signal
import time

import pytest

from tests.arena.support import result_of, start
from tests.scrabble.test_solver import FOUR, HARD, ONE
from tests.support import CAT, cgp


@pytest.mark.slow
def test_a_file_of_positions(kibitz, write):
    path = write("positions.cgp", f"{HARD}\r\n{ONE}\r\n")
    endgame, earlier = kibitz("scrabble", "solve", path, "--top", 1, "--json")
    assert (endgame["value"], endgame["proved"], endgame["moves"][0]["proved"]) == (52, True, True)
    assert (earlier["win"], earlier["proved"], earlier["moves"][0]["proved"]) == (0.125, True, True)
    text = kibitz("scrabble", "solve", path, "--top", 1)
    assert "The mover loses: proved.\nBest line: " in text and ": wins; " in text


def test_a_short_time_gives_estimates(kibitz):
    assert "estimate" in kibitz("scrabble", "solve", FOUR, "--time", 0.05)
    assert "A likely line" in kibitz("scrabble", "solve", HARD, "--time", 1e-9, "--all")


def test_a_named_move_with_a_tile_in_the_bag(kibitz):
    (answer,) = kibitz("scrabble", "solve", ONE, "--move", "n6 evite", "--json")
    chances = [(move["move"], move["win"], move["proved"]) for move in answer["moves"]]
    assert chances == [("15K EVITE", 0.125, True), ("N6 EVITE", 0, True)] and answer["proved"]


@pytest.mark.parametrize(
    ("position", "more", "cause"),
    [
        (HARD, ["--move", "10H XIS", "--move", "10H SXI"], "not in the word list"),
        (HARD, ["--move", "10H ZAX"], "Z"),
        (HARD, ["--move", "SIX"], "SIX"),
        (HARD, ["--move=-X"], "exchange"),
        (ONE + " etl 1;", ["--move=-TV"], "needs 2 in the bag"),
        (HARD, ["--move", "10H SIX", "--win-only"], "--move"),
    ],
    ids=range(6),
)
def test_a_move_that_cannot_be_valued(kibitz, position, more, cause):
    assert kibitz("scrabble", "solve", position, *more, code=2) == "" and cause in kibitz.err


def test_no_position_is_solved_if_one_is_bad(kibitz, write):
    path = write("positions.cgp", f"{HARD}\n{cgp(CAT, 'ABC/')}\n")
    assert kibitz("scrabble", "solve", path, code=2) == "" and "line 2: the bag holds" in kibitz.err


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs POSIX signals")
def test_ctrl_c_gives_the_answer_so_far(engine, write):
    process = start("scrabble", "solve", write("two.cgp", f"{ONE}\n{FOUR}"), "--top", 1)
    process.stdout.readline()
    time.sleep(0.2)
    process.send_signal(signal.SIGINT)
    assert result_of(process, 130)["bag"] == 4
