import json
import signal
import subprocess
import sys
import time

import pytest

from kibitz.scrabble import Position
from tests.support import CAT, cgp, kwg


def test_word_searches(kibitz):
    assert kibitz("words", "check", "cat") == "CAT is in enable\n"
    assert kibitz("words", "check", "cat", "qi", "--json", code=1)[0]["invalid"] == ["QI"]
    assert kibitz("words", "anagram", "qui?", "--json") == [
        {"words": ["QUAI", "QUID", "QUIN", "QUIP", "QUIT", "QUIZ"]}
    ]
    assert kibitz("words", "anagram", "cat", "--sub").split() == ["ACT", "CAT", "AT", "TA"]
    assert kibitz("words", "match", "zyz*", "--json") == [{"words": ["ZYZZYVA", "ZYZZYVAS"]}]
    assert kibitz("words", "hooks", "care") == "Before CARE: S\nAfter CARE: D R S T X\n"


def test_a_long_query_reaches_long_words(kibitz, write):
    path = write("list.txt", "absentmindedness\ncat\n")
    assert "is in" in kibitz("words", "check", "absentmindedness", "--lexicon", path)
    assert kibitz("words", "match", "abs*", "--long", "--lexicon", path) == "ABSENTMINDEDNESS\n"


def test_keeping_lists(kibitz, home, write):
    path = write("list.txt", "żar\nźle\nx\n")
    (added,) = kibitz(
        "words", "add", path, "--name", "Mine", "--tiles", "polish", "--default", "--json"
    )
    assert (added["words"], added["skipped"]) == (2, 1) and "Skipped 1 entry" in kibitz.err
    path.unlink()
    for cached in (home / "cache").iterdir():
        cached.unlink()
    assert kibitz("scrabble", "moves", cgp(racks="ŹLE/"), "--json")[0]["moves"][0]["score"] == 24
    assert kibitz.err.count("no leave values") == 1

    other = write("other.kwg", kwg(["CAT"]))
    kibitz("words", "add", other, "--name", "mine", code=2)
    assert kibitz("words", "match", "*", "--lexicon", "MINE").split() == ["ŹLE", "ŻAR"]
    kibitz("words", "add", other)
    assert (
        kibitz("scrabble", "moves", cgp(racks="ACT/", operations="lex OTHER;"), "--json")[0][
            "plays"
        ]
        == 3
    )
    kibitz("words", "remove", "mine")
    assert kibitz("words", "list", "--json") == [
        {"lists": ["enable", "other"], "default": "enable"}
    ]


def test_moves(kibitz):
    (found,) = kibitz(
        "scrabble", "moves", cgp(racks="AEJKORS/"), "--top", 2, "--by", "score", "--json"
    )
    assert list(found) == ["plays", "moves"] and len(found["moves"]) == 2
    assert list(found["moves"][0]) == ["move", "score", "leave", "equity"]
    assert (found["moves"][0]["move"], found["moves"][0]["score"]) == ("8D JOKERS", 50)
    (everything,) = kibitz("scrabble", "moves", cgp(racks="AEJKORS/"), "--all", "--json")
    assert len(everything["moves"]) == found["plays"] + 127 + 1 == everything["plays"] + 128
    assert kibitz.err == ""


def test_a_file_gives_a_result_for_each_line_in_order(kibitz, write):
    lines = [cgp(CAT, f"{x}/", "" if i % 9 else "bb 40;") for i, x in enumerate("SHOE" * 30)]
    path = write("positions", "\r\n\r\n".join(lines).encode("utf-16"))
    results = kibitz("scrabble", "moves", path, "--threads", 3, "--json")
    assert results == [kibitz("scrabble", "moves", line, "--json")[0] for line in lines[:4]] * 30


def test_the_drawn_board_is_a_grid(kibitz, write):
    shown = kibitz("scrabble", "moves", cgp(CAT, "S/"))
    assert shown.startswith(str(Position(cgp(CAT))).rsplit("\n", 1)[0]) and "8G (CAT)S" in shown
    grid = write("grid", shown)
    assert kibitz("scrabble", "moves", grid, "--rack", "s") == shown


def test_options_beat_operations(kibitz):
    position, move = cgp(racks="AEINRST/", operations="bb 0; lex NWL99;"), "8H RETAINS"
    assert kibitz("scrabble", "score", position, move, "--json")[0]["score"] == 16
    assert "'NWL99' is not kept here; using enable" in kibitz.err
    assert (
        kibitz("scrabble", "score", position, move, "--bingo-bonus", 30, "--json")[0]["score"] == 46
    )


def test_score(kibitz):
    found = kibitz("scrabble", "score", cgp(CAT), "J8 XO", "--json", code=1)
    assert found == [{"score": 22, "words": ["XO", "CATX"], "invalid": ["XO", "CATX"]}]
    for move in "-QV", "-", "-?":
        found = kibitz("scrabble", "score", cgp(CAT, "?QV/"), move, "--json")
        assert found == [{"score": 0, "words": [], "invalid": []}]


def test_autoplay(kibitz):
    (run,) = kibitz("scrabble", "autoplay", "--games", 50, "--seed", 1, "--json")
    assert run["games"] == 50 and run["turns"] > 1000 and run["mean_score"] > 400
    assert kibitz("scrabble", "autoplay", "--games", 50, "--seed", 1, "--threads", 1, "--json") == [
        run
    ]


@pytest.fixture
def little(write):
    tiles = write("tiles.csv", "?,1,0\nA,12,1\nS,6,1\nT,12,1\n")
    return "--lexicon", write("list.txt", "at\nta\nas\nsat\ntat\ntats\nstat\n"), "--tiles", tiles


def test_leaves_are_converted(kibitz, little, tmp_path):
    show, path = ("scrabble", "leaves", "?", "AS", *little, "--json"), tmp_path / "out.klv2"
    kibitz("scrabble", "leaves", "--output", path, *little)
    assert kibitz(*show, "--leaves", path) == kibitz(*show)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_keeps_what_was_learned(kibitz, little, tmp_path):
    arguments = ["scrabble", "train", "--output", tmp_path / "a.csv", *little, "--json"]
    command = [sys.executable, "-m", "kibitz", *arguments, "--games", str(10**9)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while process.poll() is None and not (tmp_path / "a.csv.training").exists():
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        games = json.loads(process.communicate()[0])["games"]
    assert process.returncode == 130
    assert kibitz(*arguments, "--games", games + 1)[0]["games"] == games + 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["scrabble", "moves", "absent.cgp"], "neither a file nor a CGP"),
        (["scrabble", "moves", ""], "no position"),
        (["scrabble", "moves", "# a comment"], "no position"),
        (["scrabble", "moves", cgp(racks="ZZ/")], "2 of Z"),
        (["scrabble", "moves", cgp(), "--top", 0], "--top"),
        (["scrabble", "moves", cgp(), "--top", 1, "--all"], "not both"),
        (["scrabble", "moves", cgp(), "--lexicon", "csw"], "the lists here are: enable"),
        (["scrabble", "moves", cgp(), "--tiles", "elvish"], "the tile sets are"),
        (["scrabble", "moves", cgp(), "--layout", "super"], "15 rows"),
        (["scrabble", "moves", "...\n..."], "needs --rack"),
        (["scrabble", "score", cgp(), "1A CAT"], "must cover H8"),
        (["scrabble", "score", cgp(), "8G CAT", "--jsno"], "--jsno"),
        (["scrabble", "autoplay", "--games", 0], "games"),
        (["scrabble", "autoplay", "--threads", -1], "threads"),
        (["scrabble", "train", "--time", "nan"], "seconds above 0"),
        (["scrabble", "train", "--output", "a.txt"], "suffix"),
        (["words", "check", "c4t"], "tile 2"),
        (["words", "check", ""], "empty"),
        (["words", "add", __file__, "--name", "../up"], "cannot name"),
        (["words", "add", __file__, "--name", "enable"], "ships"),
        (["words", "default", "absent"], "no word list"),
        (["words", "remove", "absent"], "no word list"),
    ],
)
def test_bad_input_exits_with_2(kibitz, arguments, message):
    assert kibitz(*arguments, code=2) == ""
    assert message in kibitz.err


def test_a_bad_line_is_named(kibitz, write):
    kibitz("scrabble", "moves", write("positions", f"{cgp()}\n\n{cgp(racks='!/')}"), code=2)
    assert "positions, line 3: rack '!'" in kibitz.err


@pytest.mark.parametrize(
    "command",
    [
        *("words check", "words add", "scrabble moves", "scrabble replay", "scrabble review"),
        *("go replay", "go analyze", "fair shuffle", "fair audit", "wordle hint", "arena match"),
    ],
)
def test_commands_that_read_text_take_an_encoding(kibitz, command):
    kibitz(*command.split(), "--encoding", "klingon", code=2)
    assert "'klingon' is not an encoding" in kibitz.err


def test_help_loads_no_engine():
    script = "import sys, kibitz.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "click" in loaded and not {"rich", "kibitz.scrabble", "kibitz.words"} & set(loaded)
