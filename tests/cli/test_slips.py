"""What new users try: it works, or the error says what to do."""

import json
import random

import pytest

from kibitz.arena import Arena
from kibitz.core import InputError
from kibitz.fair import Bag, Dealer, HostKey, Seat, audit, verify
from kibitz.scrabble import Engine, GameRecord, Position, best, review, simulate, solve
from tests.arena.support import GREEDY, NIM, OUTSIDE, STATIC, games
from tests.scrabble.test_solver import HARD
from tests.support import CAT, EMPTY, SHARED, cgp, needs_shared

MIDDLE = cgp(CAT, "AEJKORS/")


def test_no_output_replaces_a_database(kibitz, tmp_path):
    usual, other = tmp_path / "a.db", tmp_path / "b.db"
    for db in usual, other:
        kibitz("arena", "match", STATIC, GREEDY, "--games", 2, "--db", db)
    for command in ["export", other], ["report", "--report", other]:
        kibitz("arena", *command, "--db", usual, code=2)
        assert "give --db" in kibitz.err and len(games(other)) == 2


@pytest.mark.slow
def test_a_forfeit_is_pointed_to(kibitz, tmp_path):
    db, bot = ("--db", tmp_path / "a.db"), f"{OUTSIDE}:Faulty,fault=nothing"
    rival = f"{OUTSIDE}:Erring"
    text = kibitz("arena", "match", bot, rival, "--game", NIM, "--games", 10, "--seed", 1, *db)
    assert "lost by forfeit" in text and "returned None" in kibitz.err
    command = kibitz.err.split("`")[1].split()[1:]
    assert "returned None" in kibitz(*command, *db, "--game", NIM)


def test_inner_arrays_are_named_and_can_be_audited(kibitz, write):
    rng, lines = random.Random(1), []
    for _ in range(200):
        cards = rng.sample(range(1, 10), 5)
        lines.append(json.dumps({"board": cards[:3], "hands": {"ann": [0, cards[3]]}}))
    path = write("log.jsonl", "\n".join(lines))
    kibitz("fair", "audit", path)
    assert "Left out the arrays 'hands.ann'" in kibitz.err
    kibitz("fair", "audit", path, "--field", "board", "--field", "hands.ann", code=1)


def test_a_printed_board_keeps_its_rack_and_scores(kibitz, write):
    shown = kibitz("scrabble", "moves", HARD)
    assert Position(shown).cgp == Position(HARD).cgp.replace(
        f"/{Position(HARD).opponent_rack} ", "/ "
    )
    assert kibitz("scrabble", "moves", write("grid.txt", shown)) == shown


def test_a_bare_board_takes_a_rack_and_scores(kibitz):
    sim = "scrabble", "sim", "--rollouts", 9, "--seed", 1, "--json"
    level = kibitz(*sim, CAT, "--rack", "AEJKORS")
    assert "taken as level" in level[0]["notes"].pop() and level == kibitz(*sim, MIDDLE)
    behind = kibitz(*sim, CAT, "--rack", "AEJKORS", "--scores", "-5/200")
    assert not kibitz.err and behind == kibitz(*sim, MIDDLE.replace(" 0/0 ", " -5/200 "))
    first = kibitz("scrabble", "moves", "--rack", "AEJKORS")
    assert first == kibitz("scrabble", "moves", cgp(EMPTY, "AEJKORS/"))


def test_findings_can_be_played():
    middle, end = Position(MIDDLE), Position(HARD)
    for position, found in (
        (middle, best(middle, rollouts=5, seed=1)),
        (middle, simulate(middle, rollouts=5, seed=1).moves[0]),
        (end, solve(end, time=0.05).moves[0]),
    ):
        assert position.after(found) == position.after(found.move)


@pytest.mark.slow
@needs_shared
def test_a_game_in_another_language_is_not_judged():
    found = review(GameRecord(SHARED / "gcg" / "macondo_polish_endgame.gcg"), time=0)
    assert [x.judged for x in found.sides] == [0, 0] and "no turn is judged" in str(found.notes)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["moves"], "'kibitz scrabble moves'"),
        (["play"], "'kibitz go play' or 'kibitz scrabble play'"),
        (["scrabble", "moves"], "or --rack"),
        (["scrabble", "moves", MIDDLE, "--scores", "312"], "312/298"),
        (["scrabble", "solve", MIDDLE], "`best`"),
        (["scrabble", "luck", "docs/sample.gcg", "--player", "exprt"], "did you mean expert"),
        (["arena", "match", "cautious.py", STATIC], "python:FILE:CLASS"),
    ],
)
def test_commands_advise(kibitz, arguments, advice):
    assert kibitz(*arguments, code=2) == "" and advice in kibitz.err


def test_a_list_whose_file_name_will_not_do(kibitz, write):
    kibitz("words", "add", write("My Words.txt", "cat\n"), code=2)
    assert "--name" in kibitz.err


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: Arena().match(Bag, STATIC, 2), "python:FILE:CLASS"),
        (lambda: simulate(Engine(), Position(MIDDLE)), "must be an Engine"),
        (lambda: best(MIDDLE, "enable"), "must be an Engine"),
        (lambda: Dealer("AB", ["ann"], HostKey()), "names to commitments"),
        (lambda: Dealer("AB", {"ann": Seat("ann").commitment}, "host.key"), "HostKey.open"),
        (lambda: Bag("ABC", random.Random()), "SeededSource"),
        (lambda: audit(random.shuffle, 52), r"range\(52\)"),
        (lambda: verify(json.dumps({"format": "x" * 999})), "json.loads"),
    ],
)
def test_calls_advise(call, advice):
    with pytest.raises(InputError, match=advice):
        call()


def test_a_host_is_advised_on_spending():
    seat = Seat("ann")
    dealer = Dealer(["2D"], {"ann": seat.commitment}, HostKey())
    seat.join(dealer.header)
    seat.take(dealer.draw({"ann": seat.release(dealer.fix("ann", draw=1)["ann"])}))
    with pytest.raises(InputError, match="in a list"):
        dealer.fix("ann", discard="2D")
    with pytest.raises(InputError, match=r"call ask\(\)"):
        seat.release(dealer.fix("ann", discard=["2D"])["ann"])
