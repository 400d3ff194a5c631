import csv

import pytest

from tests.arena.support import ERRING, GREEDY, NIM, OUTSIDE, STATIC


@pytest.mark.slow
def test_a_match_is_reported_exported_and_shown(kibitz, tmp_path):
    db = "--db", tmp_path / "results.db"
    (match,) = kibitz("arena", "match", STATIC, GREEDY, "--games", 400, "--seed", 1, *db, "--json")
    assert match["games"] == 400 and match["elo_low"] < match["elo"] < match["elo_high"]
    text = kibitz("arena", "match", STATIC, GREEDY, "--sprt", "-5,50", "--seed", 1, *db)
    assert "A is stronger" in text and "nearer +50" in text and "stored already" in kibitz.err
    kibitz("arena", "match", STATIC, GREEDY, "--games", 2, "--bingo-bonus", 0, *db)

    (report,) = kibitz("arena", "report", *db, "--anchor", GREEDY, "--json")
    assert [x["game"] for x in report["sections"]] == ["scrabble", "scrabble,bingo_bonus=0"]
    assert report["sections"][0]["ratings"][0][0]["elo"] == pytest.approx(match["elo"], abs=0.5)
    assert "CPU a game" in kibitz("arena", "report", *db)

    rows = list(csv.DictReader(kibitz("arena", "export", *db).splitlines()))
    assert len(rows) == 402 and rows[0]["a"] == GREEDY
    assert sum(1 - float(x["points_a"]) for x in rows[:400]) == 400 * match["score"]
    shown = kibitz("arena", "show", 1, 8, *db)
    assert (
        f"Player 1: {STATIC}" in shown and f"{rows[7]['score_b']} to {rows[7]['score_a']}" in shown
    )
    for arguments in (
        ("show", 1, 401),
        ("show", 9, 1),
        ("export", db[1]),
        ("report", "--anchor", "x"),
    ):
        kibitz("arena", *arguments, *db, code=2)


@pytest.mark.slow
def test_a_bots_words_stay_text(kibitz, tmp_path):
    db, page = ("--db", tmp_path / "results.db"), tmp_path / "report.html"
    bot = f"{OUTSIDE}:Faulty,fault=<b>$^$"
    kibitz(
        "arena",
        "match",
        bot,
        f"{ERRING},errs=1",
        "--game",
        NIM,
        "--games",
        8,
        "--seed",
        1,
        *db,
        "--json",
    )
    kibitz("arena", "report", *db, "--html", page)
    assert "<b>" not in page.read_text("utf-8") and "&lt;b&gt;" in page.read_text("utf-8")
    assert " left" not in kibitz("arena", "show", 1, 1, *db)
    assert " left" in kibitz("arena", "show", 1, 1, "--game", NIM, *db)


@pytest.mark.slow
def test_experiments_print_their_findings(kibitz, home):
    more = "--games", 100, "--seed", 1
    assert "anchor" in kibitz("arena", "tournament", STATIC, GREEDY, "--anchor", GREEDY, *more)
    assert "worse than" in kibitz("arena", "sweep", STATIC, "leave_weight", 1, -2, *more)
    assert "fresh games" in kibitz("arena", "tune", STATIC, "leave_weight=0,2", *more)
    assert "leaves=FILE" in kibitz("arena", "players")
    assert "errs=FLOAT [0.0]" in kibitz("arena", "players", ERRING)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("match A B --games 0", "games"),
        ("match A B --sprt 5", "LOW,HIGH"),
        ("match A B --sprt 5,0", "LOW below HIGH"),
        ("match A B --timeout 0", "timeout"),
        ("match A B --threads 0", "threads"),
        ("match A B --game chess", "plays scrabble"),
        ("match A B --game scrabble,chalenge=void", "did you mean challenge"),
        ("match A B --game challenge=sometimes", "one of void"),
        ("match A B --lexicon nowhere", "no word list"),
        ("match A B --db .", "unable to open"),
        ("tournament A A", "all different"),
        ("tournament A B --anchor scrabble:x", "not playing"),
        ("sweep A leave_weight 1", "two or more"),
        ("sweep A weight 1 2", "did you mean leave_weight"),
        ("tune A leave_weight=2,1", "low number"),
        ("tune A leave_weight", "LOW,HIGH"),
        ("report", "no such database"),
    ],
)
def test_bad_input(kibitz, home, arguments, cause):
    arguments = [{"A": STATIC, "B": GREEDY}.get(x, x) for x in arguments.split()]
    assert kibitz("arena", *arguments, code=2) == "" and cause in kibitz.err
