from collections import Counter
from itertools import permutations

import pytest

from kibitz.core import builds
from kibitz.fair import SeededSource
from kibitz.fair.seeded import seed_key
from tests.support import BUILDS, COMPILED


def test_the_generator_is_xoshiro256_star_star():
    source = SeededSource(0)
    source._state = [1, 2, 3, 4]
    assert [source._next() for _ in range(4)] == [11520, 0, 1509978240, 1215971899390074240]


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("limit", [1, 7, 100, 3 << 30])
def test_the_kernel_stream_equals_the_plain_one(build, limit):
    source, stream = SeededSource(-5, 9), builds.load("scrabble", build).Stream(seed_key(-5))
    assert stream.sample(9, limit, 200) == [source.below(limit) for _ in range(200)]


def test_a_wide_range_has_no_bias():
    """Without rejection, one number in three would come twice as often."""
    source = SeededSource(1)
    counts = Counter(source.below(3 << 30) % 3 for _ in range(6000))
    assert all(1850 < count < 2150 for count in counts.values())


def bag(items, seed):
    return builds.load("scrabble", COMPILED[0]).Bag(bytes(items), seed_key(seed))


def test_seeds_that_differ_only_above_bit_32_deal_differently():
    seeds = [5, 5 + (1 << 32), 5 + (1 << 64), 5 + (1 << 300), -5]
    assert len({bag(range(100), seed).deal(0) for seed in seeds}) == len(seeds)


def test_the_bag_deals_every_order_evenly():
    dealer = bag(range(4), 1)
    counts = Counter(dealer.deal(stream) for stream in range(24_000))
    assert set(counts) == set(map(bytes, permutations(range(4))))
    assert (
        sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 50
    )  # chi-square, p = 0.001
