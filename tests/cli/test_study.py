import csv
import io
import json
from dataclasses import asdict

import pytest

from kibitz.core import FileFormatError
from kibitz.scrabble.study import Puzzle
from kibitz.scrabble.study.box.card_files import read_cards
from kibitz.words import Alphabet
from tests.support import CAT, cgp


@pytest.fixture
def study(kibitz, tmp_path, monkeypatch):
    def run(*arguments, typed="", code=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return kibitz("study", *arguments, "--db", tmp_path / "box.db", code=code)

    return run


def test_rank(kibitz):
    [found] = kibitz("words", "rank", "--length", 2, "--top", 1, "--json")
    assert [(x["alphagram"], x["words"], x["value"]) for x in found["ranked"]] == [
        ("AE", ["AE"], 9 * 12 + 2 * (9 + 12) + 1)
    ]
    shown = kibitz("words", "rank", "--length", 7, "--by", "playability", "--games", 9, "--top", 2)
    assert shown.count("about") == 2 and "Too rare to measure: 2 of these 2" in shown


def test_an_empty_box_says_what_to_do(study):
    assert "is empty" in study() and "kibitz study add" in study("status")
    assert study("--json")[0]["cards"] == 0


def test_a_quiz(study):
    study("add", "care", "quit", "dog", "zebra")
    typed = "care\nracr\nrace acre\n" + "quit\n" + "skip\n" + "zebra bazer\n\n"
    out = study(typed=typed)
    assert "ACER (3 words, new)" in out and "1 of 3 so far" in out and "'racr' does not" in out
    assert "s  CARE  drstx" in out and "missed" in out and "Not in enable: BAZER" in out
    assert "You got 2 of 3 right. Of 4 cards: 0 due, 1 new and 3 for later." in out
    assert study("--json", typed="dog\nq\n")[0]["asked"] == 0
    assert "wrong hooks" in study("--hooks", "--count", 1, typed="dog god\n")
    assert "Nothing is due" in study()
    assert study("export").splitlines()[1].startswith("ACER,ACRE CARE RACE,alphagram,1,later,")
    assert len(study("export", "--history").splitlines()) == 5


@pytest.mark.slow
def test_adding(study, kibitz, write):
    def added(*arguments):
        return study("add", *arguments, "--json")[0]["added"]

    assert added("--by", "probability", "--length", 7, "--top", 5) == 5
    assert added("--match", "Q*", "--length", "2-3") == 2
    assert added("--anagram", "Z[AI]P*", "--length", 3) == 2
    words = write(
        "words.csv", "Word,Meaning\r\ncwm,a valley\r\nAEINRST,\r\nxqzj,\r\n".encode("utf-16")
    )
    [result] = study("add", words, "--json")
    assert (result["added"], result["left_out"]) == (2, ["XQZJ"])
    [ranking] = kibitz("words", "rank", "--length", 8, "--top", 3, "--json")
    assert added(write("ranking.json", json.dumps(ranking))) == 3
    [search] = kibitz("words", "anagram", "EMU", "--sub", "--json")
    assert added(write("search.json", json.dumps(search))) == 3
    assert study("remove", "cwm", 1, "--json") == [{"removed": 2}]
    study("add", words, "--length", 3, code=2)
    for bad in [], ["--by", "probability"], ["none.txt"], ["xqzj"], ["--length", "2-3"]:
        study("add", *bad, code=2)


@pytest.mark.parametrize(
    "form", ["{0}\n{1}", "[{0},\n{1}]", '# "Mine" {{\n```json\n{0}\n\n{1}\n```', "{0}{1}"]
)
@pytest.mark.parametrize("indent", [None, 2])
def test_puzzles_are_read_however_their_json_is_laid_out(form, indent):
    puzzles = [Puzzle(cgp(CAT, f"{x}UUVVWW/"), "8G ...S", ("score",), source="{") for x in "S?"]
    content = form.format(*(json.dumps(asdict(x), indent=indent) for x in puzzles))
    assert read_cards(content.encode(), "file", Alphabet()) == ([], puzzles)
    for damaged in content.rpartition("}")[0], content.replace('"cgp"', '}"cgp"'):
        with pytest.raises(FileFormatError, match=r"file, line \d+: not a puzzle"):
            read_cards(damaged.encode(), "file", Alphabet())


def test_a_spreadsheet_is_told_that_an_export_is_unicode(study, tmp_path):
    study("export", path := tmp_path / "progress.csv")
    assert path.read_text("utf-8").startswith("\ufeffquestion,")


def test_a_puzzle_from_a_file(study, kibitz, write):
    line = json.dumps({"cgp": cgp(CAT, "SUUVVWW/"), "answer": "8G ...S", "tags": []})
    study("add", write("bad.jsonl", f'{line}\n{{"cgp": "x"}}\n'), code=2)
    assert "bad.jsonl, line 2: not a puzzle: answer" in kibitz.err
    assert study("add", write("puzzles.jsonl", line)).startswith("Added 1 card.")
    out = study(typed="what\n8G CATS\n")
    assert "Puzzle 1" in out and "will not do" in out and "Right." in out


def test_a_puzzle_is_judged_by_the_kept_list_that_it_names(study, kibitz, write):
    kibitz("words", "add", write("mine.txt", "CAT\nCATV\nVAT\n"), "--name", "mine")
    position = f"{cgp(CAT, 'SUUVVWW/')} lex mine;"
    puzzles = [{"cgp": position, "answer": f"8G ...{x}", "source": "self-play"} for x in "VSW"]
    file = write("puzzles.jsonl", "\n".join(map(json.dumps, puzzles)))
    [result] = study("add", file, "--json")
    assert result["added"] == 1 and "no answer in enable" not in result["notes"][0]
    assert result["left_out"] == ["8G ...S (self-play)", "8G ...W (self-play)"]
    assert study("status", "--lexicon", "enable", "--json")[0]["set_aside"] == 1
    out = study(typed="8G CATV\n")
    assert "best move in mine?" in out and "Right." in out
    assert study("export", "--history").split()[-1].endswith(",mine")


def test_a_puzzle_waits_for_the_list_that_it_was_made_with(study, kibitz, write):
    puzzles = [
        {"cgp": f"{cgp(CAT, 'SUUVVWW/')} lex theirs;", "answer": "8G ...V"},
        {"cgp": cgp(CAT, "SUUVVWY/"), "answer": "8G ...V", "lexicon": "lists/theirs.txt"},
    ]
    [result] = study("add", write("puzzles.jsonl", "\n".join(map(json.dumps, puzzles))), "--json")
    assert result["added"] == 2 and "--name theirs" in result["notes"][0]
    [status] = study("status", "--json")
    assert (status["new"], status["set_aside"], status["lists_needed"]) == (0, 2, ["theirs"])
    words = write("theirs.txt", "CAT\nCATV\nVAT\n")
    assert study("status", "--lexicon", words, "--json")[0]["new"] == 2
    kibitz("words", "add", words, "--name", "theirs")
    out = study(typed="8G CATV\n")
    assert "best move in theirs?" in out and "Right." in out


@pytest.mark.slow
def test_a_game_gives_its_words_and_its_mistakes(study, kibitz, write, tmp_path, monkeypatch):
    game = write("round.gcg", "#player1 a Ann\n#player2 b Bob\n>a: AELQTUZ 8G LET +6 6\n")
    assert study("add", game, "--player", "Bob", "--json")[0]["added"] == 0
    study("add", game, "--player", "Cy", code=2)
    (tmp_path / "docs").mkdir()
    monkeypatch.chdir(tmp_path)
    study("add", ".", "docs", "--player", "Ann")
    cards = list(csv.DictReader(io.StringIO(study("export"))))
    assert [x["answer"].split()[-1] for x in cards] == ["DOCS", "QUETZAL", "QUETZAL"]
    assert (cards[2]["kind"], cards[2]["source"]) == ("puzzle", "round.gcg, turn 1")
    [review] = kibitz("scrabble", "review", game, "--static", "--json")
    study("add", write("review.json", json.dumps(review)), code=2)
    assert "give the game itself" in kibitz.err
