from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from kibitz.core import InputError
from kibitz.core.tasks.task import Task
from kibitz.fair import SeededSource
from kibitz.scrabble import Game, Rules, TileSet
from kibitz.scrabble.engine.engine import assemble
from kibitz.scrabble.study import rank_words
from kibitz.scrabble.study.ranking import playability
from kibitz.scrabble.study.ranking.playability import Earnings
from kibitz.scrabble.study.ranking.probability import ways_to_draw
from kibitz.scrabble.study.ranking.ranking import Ranker
from kibitz.scrabble.study.ranking.shrinkage import expected_points
from kibitz.words import Lexicon


@pytest.mark.parametrize("blanks", [0, 2, 3])
def test_the_ways_to_draw_agree_with_drawing(blanks):
    tiles = TileSet({"?": (blanks, 0), "A": (4, 1), "B": (2, 3), "C": (1, 3), "D": (0, 2)})
    bag = [tile for tile, count in enumerate(tiles.counts) for _ in range(count)]
    for word in [1, 2], [1, 1, 2, 3], [2, 2, 2], [3, 3, 3, 3], [4, 1], [1, 1, 1, 1, 1, 2]:
        draws = combinations(bag, len(word))
        ways = sum((Counter(word) - Counter(x)).total() == x.count(0) for x in draws)
        assert ways_to_draw(bytes(word), tiles) == ways


def test_probability_uses_the_lists_own_tiles():
    tiles = TileSet.load("spanish")
    words = Lexicon.from_words(["OCHO", "OSA", "ASO", "SOS"], alphabet=tiles.alphabet)
    engine = assemble(words, Rules(tiles), learn=False)
    assert [(x.alphagram, x.words, x.value) for x in rank_words(3, engine).ranked] == [
        ("AOS", ("ASO", "OSA"), 12 * 9 * 6 + 2 * (12 * 9 + 12 * 6 + 9 * 6) + 12 + 9 + 6),
        ("OSS", ("SOS",), 9 * 15 + 2 * (15 + 9 * 6) + 9 + 6),
        ("[CH]OO", ("OCHO",), 36 + 2 * (36 + 9) + 1 + 9),
    ]
    assert rank_words(9, engine).notes == ("words has no words of 9 letters.",)


def plain_earnings(engine, games, seed):
    """By scoring each move in turn, until one does without the alphagram."""
    points = Counter()
    for number in range(games):
        game = Game(engine, source=SeededSource(seed, number))
        while not game.over:
            position = game.view().position
            moves = engine.moves(position, None)

            def formed(move, position=position):
                return {"".join(sorted(x.upper())) for x in engine.score(position, move).words}

            for alphagram in formed(moves[0]):
                other = next(x for x in moves if alphagram not in formed(x))
                equity = 0 if other.kind == "pass" and position.bag_size else other.equity
                points[alphagram] += max(moves[0].equity - equity, 0)
            game.play(moves[0])
    return points


@pytest.mark.parametrize("words", [None, ["AE", "EA", "ET", "TE", "TEA", "ATE", "IN", "TIN", "ON"]])
def test_earnings_agree_with_a_plain_reference(engine, words):
    if words:  # the only other move is often the pass
        engine = assemble(Lexicon.from_words(words), Rules(exchange_limit=1000), learn=False)
    expected, found = plain_earnings(engine, 2, 3), {}
    for length in {len(x) for x in expected}:
        every = sorted({"".join(sorted(x)) for x in engine.lexicon.match("?" * length)})
        letters = np.frombuffer("".join(every).encode(), np.uint8).reshape(-1, length) - 64
        earned = playability.earnings(engine, letters, 2, 3, Task())
        found |= {x: y for x, n, y in zip(every, earned.plays, earned.points, strict=True) if n}
    assert len(found) > 3 and found == pytest.approx(dict(expected))


def test_playability_repeats_is_cached_and_says_what_is_too_rare(engine, home, monkeypatch):
    def ranked(**options):
        return rank_words(3, engine, by="playability", games=250, **options)

    stopped = Ranker(engine, 3, "playability", None).rank(250, 0, Task(stop=lambda: True))
    assert stopped.games == 100 and "stopped after 100 of 250" in stopped.notes[0]
    first = ranked(threads=1)
    assert first.games == 250 and first.ranked[0].words == ("QAT",) and first.ranked[0].measured
    assert not first.ranked[-1].measured and first.notes[0].startswith("Too rare to measure")
    next(home.glob("cache/playability-*")).unlink()
    assert ranked(threads=3) == first != ranked(seed=1)
    monkeypatch.delattr(playability, "earned")
    assert ranked(top=5).ranked == first.ranked[:5]


def test_words_that_earned_nothing_are_in_the_order_of_probability(engine):
    found = rank_words(15, engine, by="playability", games=2, top=5)
    assert [x.words for x in found.ranked] == [
        x.words for x in rank_words(15, engine, top=5).ranked
    ]
    assert {x.value for x in found.ranked} == {0} and "order of probability" in found.notes[0]


def test_a_playability_says_when_its_leave_values_are_a_stand_in():
    engine = assemble(Lexicon.from_words(["OUI", "NON", "ET", "TE"]), Rules("french"), learn=False)
    assert "rule of thumb" in rank_words(2, engine, by="playability", games=2).notes[-1]


def test_shrinkage_beats_the_totals_and_keeps_an_outlier():
    random = np.random.default_rng(1)
    letters, ways = random.integers(1, 9, (2000, 4)), random.uniform(1, 9, 2000)
    truth = ways / 3 * np.where(letters == 1, 2, 1).prod(axis=1) * random.gamma(16, 1 / 16, 2000)
    truth[0], truth[1], ways[1] = 100, 0, 0
    plays = random.poisson(truth).astype(float)
    found = expected_points(Earnings(1, plays, plays, plays), letters, ways, np.ones(2000))
    assert ((found - truth) ** 2).sum() < 0.6 * ((plays - truth) ** 2).sum()
    assert found[0] > 70 and found[1] == 0


@pytest.mark.parametrize(
    "options", [{"by": "luck"}, {"top": 0}, {"games": 5}, {"by": "playability", "games": 0}]
)
def test_bad_options(engine, options):
    with pytest.raises(InputError):
        rank_words(2, engine, **options)
