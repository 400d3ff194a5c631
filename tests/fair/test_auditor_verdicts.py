"""The auditor accuses no one for how deals were written down, and passes nothing untested."""

from collections import Counter
from itertools import combinations, permutations
from math import comb

import numpy as np
import pytest

from benchmarks.deal_records import (
    COLUMNS,
    DECKS,
    GAMES,
    ORDERS,
    fair_deals,
    rigged_deals,
    sort_hands,
    written,
)
from kibitz.core import InputError
from kibitz.fair import audit
from kibitz.fair.auditor.battery import distributions
from kibitz.fair.auditor.battery.contents import collision_chance
from kibitz.fair.auditor.deck import Deck
from kibitz.fair.auditor.reading.joined import Splitter
from kibitz.fair.auditor.sorting import _add_runs, _chance_of_sorted
from tests.fair import faults

CARDS, ENGLISH, NUMBERS = DECKS["cards"], DECKS["english"], DECKS["numbers"]


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def sorted_as(rng, deals, game, order, share=1.0):
    return sort_hands(rng, deals, game, ORDERS[GAMES[game][0]][order], share)


def test_contents_that_cannot_be_tested_do_not_pass(rng):
    racks = rigged_deals(rng, "a rack", 200, 1)
    rolls = rng.choice([1, 2, 3, 4, 5, 6, 6], size=(200, 5))
    for deals in racks, rolls, rng.integers(1, 7, size=(200, 2)).sum(axis=1, keepdims=True):
        result = audit(deals)
        assert not result and (result.verdict, result.needs) == ("inconclusive", "deck")
        assert "--deck" in str(result) and set(result.detectable.values()) == {None}
    assert "forced" not in audit(racks, ENGLISH).bug and "'?'" in audit(racks, ENGLISH).bias
    assert audit(rolls, range(1, 7), replacement=True).verdict == "fail"
    assert audit(rolls, range(1, 7)).bug == "some items come too often"
    assert audit(rng.integers(1, 7, size=(200, 5)), range(1, 7)).needs == "replacement"
    assert audit(np.sort(rng.integers(1, 7, size=(200, 5))), range(1, 7), replacement=True)


@pytest.mark.parametrize(
    ("game", "order", "share"),
    [
        *(("poker", order, 1) for order in ORDERS["cards"]),
        *(("a rack", order, 1) for order in ORDERS["english"]),
        *(("a lottery", order, 1) for order in ORDERS["numbers"]),
        ("two cards", "by rank", 1),
        ("a bridge hand", "by suit and rank", 0.1),
        ("four poker hands", "by rank", 0.3),
        ("hold 'em", "by rank, descending", 1),
        ("bridge", "by suit and rank", 1),
        ("bridge", "longest suit first", 1),
        ("two racks and the bag", "only the blanks first", 1),
    ],
)
def test_fair_hands_pass_however_they_were_sorted(rng, game, order, share):
    deck, sizes, rest = GAMES[game]
    result = audit(sorted_as(rng, fair_deals(rng, game, 200), game, order, share), DECKS[deck])
    assert result and result.hands == sizes + [1] * rest, result
    assert "written down sorted, so only their contents were tested" in str(result)


@pytest.mark.parametrize(
    ("game", "order", "item"),
    [
        ("poker", "by rank", "'AS'"),
        ("a rack", "alphabetically", "'?'"),
        ("bridge", "by suit and rank", "'AS'"),
    ],
)
def test_rigged_hands_fail_on_their_contents_although_sorted(rng, game, order, item):
    deals = sorted_as(rng, rigged_deals(rng, game, 300, 0.4), game, order)
    result = audit(deals, DECKS[GAMES[game][0]])
    assert result.verdict == "fail" and result.hands and item in result.bias, result


def test_other_faults_show_in_sorted_hands(rng):
    def hands(dealer):
        return np.sort(np.array(CARDS)[dealer(rng, 1500, 52)[:, :5]])

    assert "16 bits" in audit(hands(faults.few_seeds(1 << 16)), CARDS).bug
    pairs = np.array(CARDS)[faults.fair(rng, 1500, 52)[:, :5]]
    keep = [len({card[0] for card in hand}) < 5 or n % 2 for n, hand in enumerate(pairs)]
    assert "dealt together" in audit(np.sort(pairs[np.array(keep, bool)]), CARDS).bug
    sticky = faults.fair(rng, 500, 52)
    for row in range(1, 500, 2):
        faults.put(sticky[row - 1, 4], lambda *_: 0)(rng, sticky[row : row + 1])
    assert "depends on the last" in audit(np.sort(sticky[:, :5]), range(52)).bug


def test_what_a_pass_of_sorted_hands_rules_out_is_true(rng):
    def racks(share):
        return audit(rigged_deals(rng, "poker", 100, share), CARDS, hands=5)

    share = racks(0).detectable["forced"]
    assert sum(not racks(share) for _ in range(20)) >= 15


@pytest.mark.parametrize(
    ("dealer", "count", "length", "bug"),
    [
        (faults.tied_keys(256), 3000, 5, "tie"),
        (faults.tied_keys(16), 100, 52, "tie"),
        (faults.riffles(6), 100, 52, "riffles"),
        (faults.sometimes(0.01, lambda rng, x: np.sort(x)), 300, 52, "shuffled"),
    ],
)
def test_a_shuffle_that_leaves_order_behind_is_not_taken_for_sorting(
    rng, dealer, count, length, bug
):
    result = audit(np.array(CARDS)[dealer(rng, count, 52)[:, :length]], CARDS)
    assert result.verdict == "fail" and bug in result.bug and not result.hands


def test_an_arrangement_that_is_not_recognised_is_asked_about(rng):
    def outside_in(hand):
        hand = sorted(hand, key=int)
        return hand[::2] + hand[1::2][::-1]

    deals = sort_hands(rng, fair_deals(rng, "numbered bridge", 100), "numbered bridge", outside_in)
    result = audit(deals, NUMBERS)
    assert (result.verdict, result.needs) == ("inconclusive", "hands") and "--hands 13" in str(
        result
    )
    assert audit(deals, NUMBERS, hands=13) and audit(deals, NUMBERS, hands=1).verdict == "fail"
    for hands, cause in ([30, 30], "the hands hold 60"), (52, "nothing to test"), (0, "size"):
        with pytest.raises(InputError, match=cause):
            audit(deals, NUMBERS, hands=hands)


def test_lines_that_were_sorted_are_not_a_dealers_sequence(rng):
    result = audit(sorted(fair_deals(rng, "poker", 300)), CARDS)
    assert result and "sequence of the deals was not tested" in str(result)


@pytest.mark.parametrize("column", COLUMNS)
def test_an_extra_column_is_left_out_or_named(rng, write, column):
    for leading, deck in (True, None), (False, NUMBERS):
        text = written(rng, fair_deals(rng, "a lottery", 100), ",", column, leading)
        result = audit(write("deals.csv", text), deck)
        assert result.verdict != "fail" and result.length == 6, result
        assert f"column {1 if leading else 7}" in result.notes[0]


def test_a_header_or_the_user_settles_a_column_in_doubt(rng, write):
    deals = fair_deals(rng, "a lottery", 200)
    path = write("deals.csv", written(rng, deals, ",", "table"))
    assert audit(path, NUMBERS).needs == "columns" and "--columns 2-7" in str(audit(path, NUMBERS))
    assert audit(path, NUMBERS, columns=range(2, 8))
    assert audit(path, NUMBERS, columns=range(1, 8)).verdict == "fail"
    assert audit(write("headed.csv", written(rng, deals, ",", "table", header=True)), NUMBERS)
    with pytest.raises(InputError, match="line 1: there is no column 9"):
        audit(path, columns=[2, 9])


def test_a_column_that_repeats_an_item_or_has_its_own_heading_is_named(rng, write):
    def table(rows, header=""):
        return write("deals.csv", header + "\n".join(",".join(map(str, row)) for row in rows))

    hands = [list(rng.choice(CARDS, 5, replace=False)) for _ in range(200)]
    assert audit(table([*x, max(x)] for x in hands), CARDS).needs == "columns"
    trumps = table(([*x, rng.choice(CARDS)] for x in hands), "c1,c2,c3,c4,c5,trump\n")
    assert "'trump'" in audit(trumps, CARDS).notes[0]
    rolls = rng.integers(1, 7, size=(300, 3))
    best = table([*x, max(x)] for x in rolls)
    assert audit(best, range(1, 7), replacement=True).needs == "columns"
    doubled = table([*x[:4], x[0] if n % 9 == 0 else x[4]] for n, x in enumerate(hands))
    assert audit(doubled, CARDS).verdict == "fail"


def test_initials_and_a_column_inside_the_deal_are_named(rng, write):
    racks = [["JKM"[n % 3], *rack] for n, rack in enumerate(fair_deals(rng, "a rack", 100))]
    draws = [
        [*x[:2], str(n % 4 + 1), *x[2:]] for n, x in enumerate(fair_deals(rng, "a lottery", 100))
    ]
    for deals, deck, option in (racks, ENGLISH, "2-8"), (draws, NUMBERS, "1,2,4,5,6,7"):
        result = audit(write("deals.csv", written(rng, deals)), deck)
        assert result.needs == "columns" and f"--columns {option}" in result.notes[0]


@pytest.mark.parametrize("form", ["{}", '{{"rack": "{}"}}'])
@pytest.mark.parametrize("between", [" ", ""])
def test_a_rack_that_starts_with_a_hash_is_no_comment(rng, write, form, between):
    racks = [["?", "?", *"AEINS"], *map(sorted, fair_deals(rng, "a rack", 99))][::-1]
    text = "\n".join(form.format(between.join(rack).replace("?", "#")) for rack in racks)
    result = audit(write("racks.txt", text), ENGLISH, fields=["rack"])
    assert result and result.deals == 100


def test_a_header_is_not_mistaken_for_the_words_of_a_remark(rng, write):
    lines = written(rng, fair_deals(rng, "poker", 25), " ", header=True).split("\n")
    lines[9] += " dealt again by Bob"
    result = audit(write("deals.txt", "\n".join(lines)), CARDS)
    assert result and (result.deals, result.length) == (25, 5)


def test_a_rig_is_not_excused_as_a_label(rng, write):
    rigged = written(rng, rigged_deals(rng, "a lottery", 200, 0.5), ",", "table")
    stuck = [[*map(str, rng.permutation(7) + 1), "8"] for _ in range(50)]
    blank_first = [sorted(x, key="?".__ne__) for x in rigged_deals(rng, "a rack", 100, 1)]
    for text, deck in (
        (rigged, NUMBERS),
        (written(rng, stuck), None),
        (written(rng, blank_first), ENGLISH),
    ):
        assert audit(write("deals.csv", text), deck).verdict == "fail"


@pytest.mark.parametrize("game", ["a rack", "two racks", "a Spanish rack", "poker"])
@pytest.mark.parametrize("column", [None, "player"])
def test_joined_hands_are_read(rng, write, game, column):
    deck, sizes, _ = GAMES[game]
    text = written(rng, fair_deals(rng, game, 60), " ", column, joined=sizes[0])
    result = audit(write("racks.txt", text), DECKS[deck])
    assert result and (result.deals, result.length) == (60, sum(sizes))


def test_a_word_among_joined_hands_is_not_taken_for_cards(rng, write):
    lines = written(rng, fair_deals(rng, "poker", 100), joined=5).split("\n")
    lines[9] = "dealt " + lines[9]
    assert audit(write("deals.txt", "\n".join(lines)), CARDS)
    assert "taken to hold one each of the 52" in audit(write("deals.txt", "\n".join(lines))).deck
    lines[9] = "dealt"
    with pytest.raises(InputError, match="line 10: 'dealt' cannot be read as 5 items"):
        audit(write("deals.txt", "\n".join(lines)), CARDS)


def test_tiles_of_several_letters():
    split = Splitter(DECKS["spanish"]).split
    assert split("CHALLE?", 5) == ["CH", "A", "LL", "E", "?"]
    assert split("[CH]CH", 3) == ["[CH]", "C", "H"] and split("chato", 5) == list("CHATO")
    readings = Counter(" ".join(split("LLRR", 3)) for _ in range(400))
    assert readings["LL R R"] / 400 == pytest.approx(20 / 32, abs=0.08)  # 5 Rs and 4 Ls


def test_the_chances_for_hands_equal_a_count_of_every_hand():
    order = [0, 0, 0, 1, 1, 2, 3]
    hands = Counter(combinations(order, 3))
    deck = Deck(list("abcd"), order, "stated")
    assert collision_chance(deck, [3]) == pytest.approx(sum(n * n for n in hands.values()) / 35**2)
    different = np.bincount([len(set(hand)) for hand in hands.elements()]) / comb(7, 3)
    assert distributions.occupancy((3, 2, 1, 1), 3) == pytest.approx(different)
    runs = [run for run in permutations(order, 4) if len(set(run)) > 1]
    is_sorted = [list(run) == sorted(run) for run in runs]
    assert _chance_of_sorted((1, 1, 2, 3), 4)[4] == pytest.approx(np.mean(is_sorted))


@pytest.mark.parametrize(("gaps", "lines"), [(1, 1), (6, 63), (6, 64), (9, 65), (30, 200)])
@pytest.mark.parametrize("rate", [0, 0.8, 1])
def test_runs_are_counted_as_they_are_line_by_line(rng, gaps, lines, rate):
    holds, table = rng.random((gaps, lines)) < rate, np.zeros((gaps + 1, gaps + 2), int)
    _add_runs(table, holds)
    for start, size in np.ndindex(gaps, gaps + 2):
        within = holds[start : start + max(size - 1, 0)]
        assert table[start, size] == within.all(axis=0).sum() * (start + size <= gaps + 1)


@pytest.mark.parametrize(
    "doubled", [lambda x: np.repeat(x, 2, axis=0), lambda x: np.vstack([x, x])]
)
def test_a_log_that_has_every_deal_twice_accuses_no_one(rng, doubled):
    fair = np.array([rng.permutation(52)[:13] for _ in range(300)])
    result = audit(doubled(fair), range(52))
    assert (result.verdict, result.bug) == ("inconclusive", None) and "twice" in str(result)
    fourfold = audit(doubled(doubled(fair)), range(52))
    assert str(fourfold).count("twice") == str(result).count("twice")
    assert audit(doubled(rigged_deals(rng, "a rack", 200, 1)), ENGLISH).verdict == "fail"
    assert audit(np.tile(fair[0], (640, 1)), range(52)).verdict == "fail"  # a fixed seed
    assert audit(np.repeat(fair, rng.integers(1, 4, 300), axis=0), range(52)).verdict == "fail"


def test_one_remark_before_a_hand_is_not_taken_for_cards(rng, tmp_path):
    lines = [" ".join(rng.choice(CARDS, 2, replace=False)) for _ in range(25)]
    lines[11] = f"dealt again, by Bob {lines[11]}"
    (path := tmp_path / "deals.txt").write_text("\n".join(lines))
    assert audit(path, CARDS).verdict == "pass"
