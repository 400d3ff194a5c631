from collections import Counter

import numpy as np
import pytest

from kibitz.core import InputError
from kibitz.fair import SeededSource
from kibitz.scrabble import Engine, Position, Rules, RulesError, TileSet
from kibitz.scrabble.engine.backend import Techniques
from kibitz.scrabble.engine.engine import assemble, backend_of
from kibitz.scrabble.engine.leaves import deepest, table_size
from kibitz.scrabble.engine.self_play import play_games
from kibitz.scrabble.training.sampling import Sampling
from kibitz.words import Lexicon
from tests.support import BUILDS

TILES = TileSet({"?": (1, 0), "A": (12, 1), "E": (12, 1), "Q": (3, 10), "S": (6, 1), "T": (12, 1)})


@pytest.fixture(scope="module")
def little(enable):
    words = enable.anagram("AAEEESSTTT", sub=True)
    return Engine(Lexicon.from_words(words, alphabet=TILES.alphabet), Rules(TILES))


def plain_game(engine, seed, number):
    """One game through the public API, with a list for a bag."""
    tiles, source = engine.rules.tiles, SeededSource(seed, number)
    points = dict(zip(("?", *tiles.alphabet.letters), tiles.points, strict=True))
    bag = [x for x, count in zip(points, tiles.counts, strict=True) for _ in range(count)]

    def draw_up(rack):
        while len(rack) < 7 and bag:
            chosen = source.below(len(bag))
            bag[chosen], bag[-1] = bag[-1], bag[chosen]
            rack += bag.pop()
        return rack

    racks, scores, turns = [draw_up(""), draw_up("")], [0, 0], 0
    position = Position(rules=engine.rules)
    while position.scoreless_turns < 6 and all(racks):
        seat, turns = turns % 2, turns + 1
        position = position.with_rack(racks[seat])
        move = engine.best(position)
        scores[seat] += move.score
        racks[seat] = draw_up(move.leave)
        bag += move.text[1:] if move.kind == "exchange" else ""
        position = position.after(move)
    left = [sum(map(points.get, rack)) for rack in racks]
    if all(racks):
        return scores[0] - left[0], scores[1] - left[1], turns
    return scores[0] + 2 * left[1], scores[1] + 2 * left[0], turns


@pytest.mark.slow
@pytest.mark.parametrize("which", ["engine", "little"])
def test_games_equal_those_played_move_by_move(request, which):
    engine = request.getfixturevalue(which)
    batches = play_games(backend_of(engine), (engine.leaves,) * 2, 30, 7, 2)
    results = [game for batch in batches for game in batch]
    assert [game[:3] for game in results] == [plain_game(engine, 7, number) for number in range(30)]


@pytest.mark.slow
def test_a_seed_repeats_on_any_threads(engine):
    runs = {engine.autoplay(300, seed=1, threads=threads) for threads in (1, 2, 5)}
    (run,) = runs
    assert run.games == 300 and run.turns > 20 * 300 and run.mean_score > 410
    assert engine.autoplay(300, seed=2).signature != run.signature


@pytest.mark.no_vectors
@pytest.mark.sanitized
def test_the_signature(engine):
    """This changes with the shipped leaves, the order of moves or the deal: never for speed."""
    assert engine.autoplay(200, seed=1).signature == 3552925226


@pytest.mark.slow
def test_every_build_plays_the_same_game(little):
    engines = [
        assemble(little.lexicon, little.rules, techniques=Techniques(build=x)) for x in BUILDS
    ]
    assert len({engine.autoplay(2, seed=3) for engine in engines}) == 1


@pytest.mark.sanitized
def test_six_scoreless_turns_end_a_game():
    tiles = TileSet({"A": (20, 2), "B": (0, 1)})
    engine = Engine(Lexicon.from_words(["AB"], alphabet=tiles.alphabet), Rules(tiles))
    run = engine.autoplay(2, seed=1)
    assert (run.turns, run.mean_score) == (12, -14)


def test_too_few_tiles_for_a_game():
    tiles = TileSet({"A": (14, 1)})
    with pytest.raises(RulesError, match="over 14 tiles"):
        Engine(Lexicon.from_words(["AA"], alphabet=tiles.alphabet), Rules(tiles)).autoplay(1)


def values(leaves):
    return {leave: leaves[leave] for leave in ("?", "A", "Q", "S", "QQ", "AEST", "?AESTT")}


@pytest.mark.slow
def test_training_learns_what_players_know(little):
    learned = little.train(600, seed=1)
    assert learned["?"] > 0 > learned["Q"] > learned["QQ"]
    assert learned["AEST"] > learned["AAAA"]
    seats = learned, little.leaves
    wins = Counter()
    for order in 1, -1:
        for results in play_games(backend_of(little), seats[::order], 1000, 5, 2):
            wins.update(order * (game[0] - game[1]) > 0 for game in results)
    assert wins[True] > wins[False]


@pytest.mark.slow
def test_a_tile_is_valued_against_the_tiles_that_would_replace_it(enable):
    """Measured against a pool that still holds it, the blank comes to 24 points."""
    assert 27 < Engine(enable).train(1000, seed=1)["?"] < 33


@pytest.mark.slow
def test_training_does_not_depend_on_threads_or_stops(little, tmp_path):
    whole = values(little.train(530, seed=4, threads=1))
    for games in 13, 200, 411:
        part = little.train(games, seed=4, threads=2, checkpoint=tmp_path / "run")
    assert values(part) != whole == values(little.train(530, checkpoint=tmp_path / "run"))
    with pytest.raises(InputError, match="another word list, rules or seed"):
        little.train(600, seed=5, checkpoint=tmp_path / "run")


def test_racks_add_up_to_the_same_totals_wherever_they_are_tallied(little):
    job = Sampling(backend_of(little), None, little.leaves, 4)
    apart = [job(range(n, n + 10), bool) for n in range(0, 80, 10)]
    whole = job.combine([job(range(70), bool), apart[-1]])
    tiles = little.rules.tiles
    one, other = np.zeros((2, 2 * table_size(tiles, deepest(tiles))))
    job.add(whole, one)
    for part in reversed(apart):
        job.add(part, other)
    assert whole.games == 80 and not whole.racks and one.any() and (one == other).all()


@pytest.mark.sanitized
@pytest.mark.parametrize("build", BUILDS)
def test_every_build_learns_the_same(little, build):
    other = assemble(little.lexicon, little.rules, techniques=Techniques(build=build))
    found, expected = (values(x.train(1, seed=3)) for x in (other, little))
    assert found == pytest.approx(expected, abs=0.05)
