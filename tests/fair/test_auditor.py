import json
import random
import re
from collections import Counter
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest

from kibitz.core import InputError
from kibitz.fair import SeededSource, audit, broken
from kibitz.fair.auditor.battery import distributions
from kibitz.fair.auditor.battery.order import Order
from kibitz.fair.auditor.battery.suite import _number_copies
from kibitz.fair.auditor.deals import Deals
from kibitz.fair.auditor.deck import Deck
from kibitz.fair.auditor.reading.lines import read_deals
from kibitz.fair.auditor.verdict import judge
from kibitz.fair.items import CARDS, parse_items
from tests.fair import faults

TILES = np.array(
    list(
        "??"
        + "E" * 12
        + "AI" * 9
        + "O" * 8
        + "NRT" * 6
        + "DLSU" * 4
        + "GGG"
        + "BCFHMPVWY" * 2
        + "JKQXZ"
    )
)


@pytest.fixture
def rng():
    return np.random.default_rng(5)


def quick_audit(deals):
    """Skips turning each number into text."""
    names = list(map(str, range(deals.max() + 1)))
    return judge(Deals("", names, deals.astype(np.uint16), range(len(deals)), "deal"), None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "size"),
    [*((x, 52) for x in faults.FAULTS), *((x, 100) for x in list(faults.FAULTS)[:8])],
)
def test_faults_are_caught_and_named(rng, fault, size):
    dealer, bug = faults.FAULTS[fault]
    result = quick_audit(dealer(rng, 1000 if fault == "random comparison" else 20_000, size))
    assert result.verdict == "fail" and re.search(bug, result.bug), result


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seeds", "deals", "bug"),
    [(1 << 32, 300_000, "about 3[123] bits"), (86_400_000, 100_000, "midnight")],
)
def test_large_seeds_are_caught_in_enough_deals(rng, seeds, deals, bug):
    assert re.search(bug, quick_audit(faults.few_seeds(seeds)(rng, deals, 52)).bug)


@pytest.mark.slow
@pytest.mark.parametrize(
    "method", [x for x in broken.METHODS if x not in ("broken-32-bit-seed", "broken-clock-seed")]
)
def test_kibitzs_own_wrong_shuffles_are_wrong(method):
    source = type("Quick", (), {"below": random.Random(1).randrange})()
    count = 200 if "swaps" in method else 5000
    assert not audit(lambda deck: broken.METHODS[method](deck, source), range(52), count=count)


@pytest.mark.slow
@pytest.mark.parametrize("count", [20, 300, 5000])
@pytest.mark.parametrize("stated", [False, True])
def test_fair_deals_pass(rng, count, stated):
    for deck, length in (
        *(("abcdefgh"[:n], n) for n in (2, 3, 4, 8)),
        ("aab", 3), ("abc", 2), ("a" * 30 + "b", 10), (CARDS, 52), (CARDS, 51), (CARDS, 2),
        (TILES, 100), (TILES, 99), (TILES, 7), (TILES, 2), (range(1000), 6),
    ):  # fmt: skip
        deals = np.array(list(deck))[faults.fair(rng, count, len(deck))[:, :length]]
        result = audit(deals, deck if stated else None)
        assert result or (not stated and result.needs == "deck"), result


@pytest.mark.slow
def test_a_pass_says_truly_what_it_could_have_shown(rng):
    share = quick_audit(faults.fair(rng, 2000, 10)).detectable["forced"]

    def caught(share):
        dealer = faults.sometimes(share, faults.put(3, lambda *_: 5))
        return sum(not quick_audit(dealer(rng, 2000, 10)) for _ in range(40))

    assert caught(share) >= 32 and caught(share / 2) <= 12


@pytest.mark.slow
def test_faults_in_tile_bags_and_in_racks(rng):
    def racks(dealer, count=20_000):
        return TILES[dealer(rng, count, 100)]

    blank_first = faults.sometimes(0.02, faults.put(0, lambda rng, x: rng.integers(7, size=len(x))))
    assert "'?'" in audit(racks(blank_first)[:, :7], TILES).bias
    assert "any position" in audit(np.sort(TILES)[faults.swap_any(rng, 5000, 100)]).bug
    assert "20 bits" in audit(racks(faults.few_seeds(1 << 20), 5000)).bug
    fair = racks(faults.fair)[:, :7]
    assert "balanced" in audit(fair[np.isin(fair, list("AEIOU")).any(axis=1)], TILES).bug
    apart = fair[(fair[:, 1:] != fair[:, :-1]).all(axis=1)]
    assert "kept apart" in audit(apart).bug
    assert audit(np.sort(fair)).verdict == "inconclusive"


def test_a_missing_card_fails_only_with_the_deck(rng):
    deals = np.array(CARDS)[faults.fair(rng, 2000, 51)]
    assert "'KC' never came" in audit(deals[:, :5]).notes[0] and not audit(deals[:, :5])
    for length in 5, 51:
        assert audit(deals[:, :length], CARDS).bug == "'KC' never appears"


def test_doubled_and_foreign_items_fail(rng):
    deals = faults.fair(rng, 50, 52).tolist()
    assert "with replacement" in audit(rng.integers(52, size=(50, 52))).bug
    for item, detail in (deals[30][1], "has 2 of"), ("undefined", "has 1 of 'undefined'"):
        deals[30][0] = item
        assert f"deal 31 {detail}" in audit(deals).bias


@pytest.mark.slow
def test_the_starting_order_is_stated_or_guessed(rng):
    riffled = faults.riffles(9)(rng, 10_000, 52)
    deck = rng.permutation(52)
    assert audit(deck[riffled]) and "riffles" in audit(deck[riffled], deck).bug
    assert "riffles" in audit(np.array(CARDS)[riffled]).bug
    assert "riffles" in audit(np.array([f"card{n}" for n in range(52)])[riffled]).bug


def test_a_shuffle_function_may_work_in_place():
    assert audit(random.Random(1).shuffle, "abcdef", count=500).deals == 500
    assert not audit(lambda deck: deck[::-1], "abcdef", count=20)


@pytest.mark.parametrize(("size", "length"), [(2, 2), (6, 6), (7, 3)])
def test_the_distributions_equal_a_count_of_every_deal(size, length):
    deals = list(permutations(range(size), length))
    order = Order(size, length)
    order.add(np.array(deals, np.int16))
    plain = {
        "descents": lambda x: sum(a > b for a, b in pairwise(x)),
        "fixed points": lambda x: sum(a == b for a, b in enumerate(x)),
        "successions": lambda x: sum(a + 1 == b for a, b in pairwise(x)),
        "reversed successions": lambda x: sum(a == b + 1 for a, b in pairwise(x)),
        "rising sequences": lambda x: sum(x.index(a) > x.index(a + 1) for a in range(size - 1)),
    }
    for name, pmf in order.nulls.items():
        counts = np.bincount(list(map(plain[name], deals)), minlength=len(pmf))
        assert list(order.histograms[name]) == list(counts)
        assert pmf * len(deals) == pytest.approx(counts)
    assert order.inversions == sum(a > b for x in deals for a, b in combinations(x, 2))


def test_the_bound_on_a_sum_is_a_bound_and_is_close():
    pmf, sums = distributions.descents(5), np.ones(1)
    for _ in range(30):
        sums = np.convolve(sums, pmf)
    for threes in range(8, 30):
        exact = 2 * sums[60 + threes :].sum()
        assert (
            exact
            <= distributions.total(np.array([0, 0, 30 - threes, threes, 0]), pmf).p
            <= 15 * exact
        )


def test_copies_are_told_apart_evenly(rng):
    deck = Deck(["a", "b"], [0, 1, 0, 0], "stated")
    kinds = np.array(deck.order, np.uint16)[faults.fair(rng, 24_000, 4)[:, :3]]
    numbers = _number_copies(kinds, deck, rng)
    assert (np.array(deck.order)[numbers] == kinds).all()
    counts = Counter(map(tuple, numbers.tolist()))
    assert len(counts) == 24 and all(880 < count < 1120 for count in counts.values())


NAMES = ["Zoë", "Ann Lee", "b", "7", "x-1", "O'Neil"]
DEALS = [random.Random(n).sample(NAMES, 6) for n in range(40)]


def joined(separator, quote="", before=lambda n: "", after=""):
    return "".join(
        before(n) + separator.join(quote + x + quote for x in deal) + after + "\n"
        for n, deal in enumerate(DEALS)
    )


FORMS = {
    "commas": joined(","),
    "padded": joined(" , ", after=",,"),
    "semicolons": "sep=;\n" + joined(";", '"'),
    "tabs": joined("\t", after="\t"),
    "spaces": joined("  ", '"'),
    "header": "p1,p2,p3,p4,p5,p6\n" + joined(","),
    "titles": "# made by us\nDeals of May\n\n,,,\n" + "c;d;e;f;g;h\n" + joined(";") + "\n\n",
    "index": ",0,1,2,3,4,5\n" + joined(",", before=lambda n: f"{n},"),
    "times": "id,at,c,d,e,f,g,h\n" + joined(",", before=lambda n: f"g{n},2026-01-0{1 + n // 9},"),
    "JSON lines": "".join(json.dumps(x) + "\n" for x in DEALS),
    "JSON objects": "".join(json.dumps({"id": 1, "deal": x}) + "\n" for x in DEALS),
    "one JSON array": json.dumps(DEALS),
    "indented JSON": json.dumps(DEALS, indent=1),
    "labels": joined(",", before=lambda n: f"Deal,{n}:,", after=","),
    "a column of names": joined(";", before=lambda n: f"{'pq'[n % 3 % 2]};"),
    "Python": "".join(f"{x}\n" for x in DEALS),
    "Windows": ("\ufeff" + joined(",")).replace("\n", "\r\n"),
    "old Mac": joined(",").replace("\n", "\r").replace("ë", "e\u0308"),
    "UTF-16": joined("\t").encode("utf-16"),
    "one-byte": joined(";").encode("cp1252"),
    "exponents": joined(",").replace("7", "7.00E+00"),
    "colours": joined(",").replace("b,", "\x1b[31mb\x1b[0m,"),
    "spreadsheet numbers": joined(",").replace("7", "7.0"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_file_reads_the_same(write, form):
    with write("deals", FORMS[form]).open("rb") as file:
        deals = read_deals(file, "deals")
    assert np.array(deals.names)[deals.kinds].tolist() == DEALS


@pytest.mark.parametrize("first", [0, 1])
def test_numbered_columns_are_no_unshuffled_deal(rng, write, first):
    rows = [range(52), *faults.fair(rng, 30, 52)]
    result = audit(write("deals", "\n".join(",".join(str(x + first) for x in row) for row in rows)))
    assert result and result.deals == 30


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no deals"),
        ("a b c\nc b a\n", "too few deals"),
        ("a b c\n" * 30 + "a b\n", "line 31: 2 items, where line 1 has 3"),
        ("a b\n" + "a b c\n" * 30, "line 2: 3 items, where line 1 has 2"),
        ("a,b,c\n" * 30 + "a,,c\n", "line 31: an item is missing"),
        ("a,b,c\n" * 30 + "a,#N/A,c\n", "line 31: an item is missing"),
        ("[1, 2]\n" * 30 + "[2, \n", "line 31: expected a JSON array"),
        ('{"a": [1], "b": [2]}\n' * 30, "line 1: the object's arrays are 'a', 'b'"),
        ("[[1, 2], [3, 4]]\n" * 30, "line 1: an array holds arrays"),
        ("a a\n" * 30, "all the items are alike"),
        ("".join(f"x{n * 7919 % 10007}\n" for n in range(2000)), "over 1,000 different items"),
        (b"a b\n\1\0\0\2\xff" * 9, "binary"),
    ],
    ids=range(12),
)
def test_bad_files_are_refused_with_the_cause(write, content, cause):
    with pytest.raises(InputError, match=cause):
        audit(write("deals", content))


@pytest.mark.parametrize(
    ("content", "items"),
    [
        ("AS KH\n10D 2C\n", ["AS", "KH", "10D", "2C"]),
        ("Name\nAnn Lee\nLee, Bo\n", ["Ann Lee", "Lee, Bo"]),
        ("Our raffle\n\nName\nAnn Lee\nBo\n", ["Ann Lee", "Bo"]),
        ("Ann Lee\n\nbo\ncy\ndee\ned\n#1 Fan", ["Ann Lee", "bo", "cy", "dee", "ed", "#1 Fan"]),
        ("No.,Name,Paid\n1,Ann Lee,yes\n2,Bo,no\n", ["Ann Lee", "Bo"]),
        ('ann, "Lee, Bo"', ["ann", "Lee, Bo"]),
        ("anna,bob\ncarl,dan\n", ["anna", "bob", "carl", "dan"]),
        ('[1,\n "a b"]', ["1", "a b"]),
        ("# ours\nA\n#\n", ["A", "#"]),
        (
            "Ann Lee\nAl Fox\nMaria de la Cruz y Sol",
            ["Ann Lee", "Al Fox", "Maria de la Cruz y Sol"],
        ),
    ],
)
def test_lists_of_items(content, items):
    assert parse_items(content, "list", []) == items


@pytest.mark.parametrize(
    "content",
    [
        "Rank,Name,Club\n1,Ann Lee,x\n2,Bo Ng,y\n3,Cy Wu,z",
        "First name,Last name\nAnn,Lee\nBo,Ng\nCy,Wu",
        "Name,Tickets\nAnn Lee,1\nBo Ng,2\nCy Wu,2\nTotal,5",
    ],
)
def test_a_table_of_entrants_gives_their_names(content):
    assert parse_items(content, "list", []) == ["Ann Lee", "Bo Ng", "Cy Wu"]


def test_the_report_keeps_names_as_text(tmp_path):
    deck = ["<script>", "$x^$", "日本", "a&b"]
    audit(
        lambda x: broken.METHODS["broken-sattolo"](x, SeededSource(1)), deck, count=50
    ).write_report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<script>" not in page and "&lt;script&gt;" in page and "data:image/svg+xml" in page


@pytest.mark.parametrize(
    ("spell", "deck"),
    [
        (lambda deal: " ".join(deal).replace("T", "10").lower(), CARDS),
        (lambda deal: " ".join(deal).replace("?", "#"), TILES),
        (lambda deal: "[" + " ".join(x.zfill(2) for x in deal) + "]", list(map(str, range(20)))),
        (lambda deal: " ".join(deal[:26]) + " | " + " ".join(deal[26:]), CARDS),
        (lambda deal: json.dumps({"rack": deal[:7], "by": ["x"], "bag": deal[7:]}), TILES),
    ],
)
def test_other_spellings_of_a_stated_deck(rng, write, spell, deck):
    deals = np.array(deck)[faults.fair(rng, 200, len(deck))].tolist()
    result = audit(write("deals", "\n".join(map(spell, deals))), deck, fields=["rack", "bag"])
    assert result and (result.deals, result.length) == (200, len(deck))


@pytest.mark.parametrize(
    ("deck", "length"), [("abcde" * 19, 5), ("v" * 8 + "wxyz", 11), (TILES, 27)]
)
def test_draws_from_a_deck_with_copies_are_not_taken_for_whole_decks(rng, deck, length):
    result = audit(np.array(list(deck))[faults.fair(rng, 2000, len(deck))[:, :length]])
    assert (result.verdict, result.needs) == ("inconclusive", "deck")


@pytest.mark.slow
def test_one_seats_pairs_and_echoes_of_earlier_deals(rng):
    deals = faults.fair(rng, 5000, 52)
    echoing = deals.copy()
    for row in range(3, 5000, 10):
        faults.put(echoing[row - 3, 0], lambda *_: 0)(rng, echoing[row : row + 1])
    assert "3 deals before" in audit(echoing).bias
    faults.put((deals[::10, 8:9] + 13) % 52, lambda *_: 17)(rng, deals[::10])
    assert "Places 9 and 18 hold the same rank" in audit(np.array(CARDS)[deals]).bias


def test_a_perfect_fit_of_few_orders_is_no_failure():
    deals = list(permutations("abc")) * 10
    random.Random(1).shuffle(deals)
    assert audit(deals)
