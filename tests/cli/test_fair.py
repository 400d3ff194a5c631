import json
import random
from math import comb

import pytest

from tests.fair.test_deals import VECTORS


@pytest.mark.slow
def test_shuffles_are_audited(kibitz, write, tmp_path):
    def deals(method):
        return kibitz(
            "fair", "shuffle", "--items", 20, "--count", 500, "--seed", 1, "--method", method
        )

    for method in "fisher-yates", "random-keys", "insertion":
        path = write("deals.txt", deals(method))
        (result,) = kibitz("fair", "audit", path, "--deck", "1-20", "--json")
        assert result["verdict"] == "pass" and all(test["passed"] for test in result["tests"])
    assert "would most likely have shown one item" in kibitz("fair", "audit", path)
    assert "'21' never appears" in kibitz("fair", "audit", path, "--deck", 21, code=1)
    kibitz("fair", "audit", path, "--report", path, code=2)
    path = write("deals.txt", deals("broken-sattolo"))
    assert "WRONG" in kibitz.err
    assert "Sattolo" in kibitz("fair", "audit", path, "--report", tmp_path / "r.html", code=1)
    assert "Sattolo" in (tmp_path / "r.html").read_text("utf-8")


@pytest.mark.slow
def test_an_audit_that_cannot_tell_exits_with_2_and_says_what_to_supply(kibitz, write, tmp_path):
    rng = random.Random(1)
    rolls = ([str(rng.randint(1, 4)), *rng.choices("1234566", k=5)] for _ in range(200))
    path = write("dice.txt", "\n".join(map(" ".join, rolls)))
    (result,) = kibitz("fair", "audit", path, "--columns", "2-6", "--json", code=2)
    assert (result["verdict"], result["needs"], result["bug"]) == ("inconclusive", "deck", None)
    shown = kibitz("fair", "audit", path, "--report", tmp_path / "r.html", code=2)
    assert "--replacement" in shown and "column 1" in shown and "--columns" in kibitz.err
    assert "INCONCLUSIVE" in (tmp_path / "r.html").read_text("utf-8")
    settled = "--columns", "2-6", "--deck", 6, "--replacement"
    assert "'6'" in kibitz("fair", "audit", path, *settled, code=1)


def test_names_with_spaces_go_from_shuffle_to_audit(kibitz, write):
    names = write("names.txt", 'Anna Lee\r\nBo\r\nCy "C" Dee\r\n')
    deals = write("deals.txt", kibitz("fair", "shuffle", names, "--count", 99, "--seed", 1))
    assert kibitz("fair", "audit", deals, "--deck", names, "--json")[0]["length"] == 3


def test_verify(kibitz, write, tmp_path):
    record = VECTORS / "record.json"
    assert kibitz("fair", "verify", record).count("Not checked") == 2
    key = kibitz("fair", "key", tmp_path / "host.key")
    assert "another key" in kibitz("fair", "verify", record, "--host-key", write("k", key), code=1)
    kibitz("fair", "verify", record, "--host-key", tmp_path / "host.key", code=2)
    assert json.loads((tmp_path / "host.key").read_text())["secret"] not in kibitz.err
    changed = json.loads(record.read_text("utf-8"))
    del changed["steps"][1]
    (result,) = kibitz("fair", "verify", write("r.json", json.dumps(changed)), "--json", code=1)
    assert (result["verdict"], result["step"]) == ("fail", 2)
    kibitz("fair", "verify", VECTORS / "receipts.json", code=2)


@pytest.mark.parametrize(
    ("arguments", "chance"),
    [
        ("streak --flips 100 --run 6", 0.8068205487),
        ("odds ?", 1 - comb(98, 7) / comb(100, 7)),
        ("odds woogles", 2 * comb(8, 2) * 3 * 4 * 12 * 4 / comb(100, 7)),
        ("odds ?S --any --seen ?SSS --draw 1", 2 / 96),
        ("odds Q --bag QUEEN --draw 2", 0.4),
        ("odds [CH] --tiles spanish --draw 1", 0.01),
        ("odds ZZ", 0),
        ("odds --win-rate 60% --losing-streak 3", 0.064),
        ("odds --win-rate .5 --series 1-3", 5 / 16),
    ],
)
def test_odds(kibitz, arguments, chance):
    assert kibitz("fair", *arguments.split(), "--json")[0]["probability"] == pytest.approx(chance)
    assert "%" in kibitz("fair", *arguments.split())


def test_a_sequence_is_judged(kibitz, write):
    assert "made up" in kibitz("fair", "streak", write("s.txt", "H\nT\n" * 20), code=1)
    assert "look tossed" in kibitz("fair", "streak", "HHTHT TTTHH THHHT TTHTH")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("shuffle", "either a FILE"),
        ("shuffle --items 0", "--items"),
        ("shuffle --items 3 --count 0", "--count"),
        ("shuffle --items 3 --method sattolo", "broken-sattolo"),
        ("audit missing.txt", "missing.txt"),
        ("audit x --deck missing.txt", "no file, list"),
        ("audit x --columns 6-2", "numbered from 1"),
        ("audit x --hands 0", "by their sizes"),
        ("streak --flips 5", "--run"),
        ("streak --flips -5 --run 2", "flips"),
        ("odds Q --draw 101", "the bag holds 100"),
        ("odds Q --seen ZZ", "2 of Z"),
        ("odds Q --racks 0", "--racks"),
        ("odds Q --win-rate 0.5", "give TILES"),
        ("odds --win-rate 60 --series 1-2", "from 0 to 1"),
        ("odds --win-rate 0.6 --series 3", "wins and losses"),
    ],
)
def test_bad_input(kibitz, arguments, cause):
    assert kibitz("fair", *arguments.split(), code=2) == "" and cause in kibitz.err
