import inspect
import subprocess
import sys
from collections import Counter
from itertools import permutations, product

import pytest

from kibitz.core import InputError
from kibitz.core.native import builds
from kibitz.fair import Bag, FixedBag, SeededSource, TooFewItemsError, audit, shuffle
from kibitz.fair.seeded import seed_key
from tests.support import BUILDS, COMPILED


class Script:
    def __init__(self, choices):
        self.choices, self.limits = iter(choices), []

    def below(self, limit):
        self.limits.append(limit)
        return next(self.choices)


def library_deals(items, seed):
    return lambda stream: bytes(Bag(items, SeededSource(seed, stream)).draw(len(items)))


def engine_deals(items, seed, build=COMPILED[0]):
    return builds.load("scrabble", build).Bag(bytes(items), seed_key(seed)).deal


both_bags = pytest.mark.parametrize("deals", [library_deals, engine_deals])


@pytest.mark.parametrize("method", ["fisher-yates", "insertion"])
@pytest.mark.parametrize("items", ["abc", "abcde"])
def test_every_sequence_of_choices_gives_each_order_once(method, items):
    shuffle(items, probe := Script([0] * 9), method)
    orders = [shuffle(items, Script(x), method) for x in product(*map(range, probe.limits))]
    assert sorted(orders) == sorted(map(list, permutations(items)))


def test_sorting_by_keys_never_keeps_a_tie():
    scripts = (x for x in product(range(3), repeat=5) if len(set(x)) == 3)
    orders = Counter("".join(shuffle("abc", Script(x), "random-keys")) for x in scripts)
    assert len(orders) == 6 and len(set(orders.values())) == 1


@pytest.mark.sanitized
@pytest.mark.parametrize("build", BUILDS)
def test_the_engines_bag_draws_as_the_librarys_does(build):
    items = [n // 3 for n in range(100)]
    for stream in range(5):
        assert engine_deals(items, 8, build)(stream) == library_deals(items, 8)(stream)


@pytest.mark.sanitized
@both_bags
def test_seeds_that_differ_only_above_bit_32_deal_differently(deals):
    seeds = [5, 5 + (1 << 32), 5 + (1 << 64), 5 + (1 << 300), -5]
    assert len({deals(range(100), seed)(0) for seed in seeds}) == len(seeds)


@pytest.mark.slow
@both_bags
@pytest.mark.parametrize(("size", "count"), [(4, 24_000), (52, 3000)])
def test_the_auditor_passes_the_bag(deals, size, count):
    assert audit(map(deals(range(size), 1), range(count)), range(size))


def test_a_seeded_bag_is_the_same_everywhere():
    assert "".join(Bag("ABCDEFGHIJ", SeededSource(1)).draw(10)) == "HFAEBIDJCG"


def test_the_default_source_is_the_systems(monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda limit: limit - 1)
    assert Bag("abcdefgh").draw(8) == shuffle("abcdefgh") == list("hgfedcba")


@pytest.mark.parametrize("kind", [Bag, FixedBag])
def test_an_exchange_draws_before_it_puts_back(kind):
    for _ in range(30):
        bag = kind("aaa")
        assert bag.exchange(iter("xyz")) == ["a", "a", "a"]
        assert bag.counts() == Counter("xyz")


@pytest.mark.parametrize("refused", [lambda bag: bag.draw(4), lambda bag: bag.exchange("wxyz")])
def test_drawing_too_many_changes_nothing(refused):
    bag = Bag("abc", SeededSource(2))
    with pytest.raises(TooFewItemsError, match="cannot draw 4: the bag holds 3"):
        refused(bag)
    assert bag.draw(3) == Bag("abc", SeededSource(2)).draw(3) and len(bag) == 0


@pytest.mark.parametrize("count", [-1, 1.5, "2"])
def test_a_bad_count_is_refused(count):
    with pytest.raises(InputError, match="the number to draw"):
        Bag("abc").draw(count)


def test_a_fixed_bag_is_a_queue():
    bag = FixedBag("abcd")
    assert bag.draw(1) + bag.exchange("x") + bag.draw(3) == list("abcdx")


def test_a_draw_is_told_only_how_many():
    assert list(inspect.signature(Bag.draw).parameters) == ["self", "count"]


@pytest.mark.slow
def test_the_wrong_shuffles_are_out_of_a_games_reach():
    with pytest.raises(InputError, match="not a fair shuffle"):
        shuffle("abc", method="broken-sattolo")
    code = "import sys, kibitz.scrabble; from kibitz.fair import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "kibitz.fair.deals.dealer" in loaded and "kibitz.fair.broken" not in loaded
