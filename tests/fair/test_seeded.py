from collections import Counter

import pytest

from kibitz.core.native import builds
from kibitz.fair import SeededSource
from kibitz.fair.seeded import seed_key
from tests.support import BUILDS

pytestmark = pytest.mark.sanitized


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
