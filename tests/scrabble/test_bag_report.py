import itertools
import json
import random
from collections import Counter

import numpy as np
import pytest

from kibitz.core.errors import InputError
from kibitz.fair import Seat, SeededSource
from kibitz.scrabble import Game, GameRecord, TileSet, bag_report
from kibitz.scrabble.reviews.bag import crowd, redraws
from kibitz.scrabble.rules.odds import rack_rarity
from kibitz.words.alphabet import codec

NAMES = "Ann", "Bob"


def played(game, engine, turns=99):
    while not game.over and len(game.events) < turns:
        game.play(engine.best(game.view().position))
    return game


class Rigged:
    """Seat 0 gets the tiles that Kibitz values least, but only among the next twelve."""

    signed_note = None

    def __init__(self, bag, awkward, seed):
        self.bag, self.awkward, self.random = list(bag), awkward, random.Random(seed)

    def __len__(self):
        return len(self.bag)

    def turn(self, seat, note, play=b"", exchange=b"", draw=0):
        self.random.shuffle(self.bag)
        if not seat:
            self.bag[:12] = sorted(self.bag[:12], key=lambda tile: tile not in self.awkward)
        count = draw or len(exchange)
        drawn, self.bag = self.bag[:count], self.bag[count:] + list(exchange)
        return bytes(drawn)


@pytest.fixture(autouse=True)
def fewer_rows(monkeypatch):
    monkeypatch.setattr(redraws, "ROWS", 64)
    monkeypatch.setattr(crowd, "ROWS", 64)


def test_a_rigged_bag_is_found_but_not_from_two_games(engine):
    records, vowels = [], codec(engine.rules.tiles.alphabet).word("AIOU")
    for seed in range(5):
        game = Game(engine, source=SeededSource(seed))
        game._supply = Rigged(game._supply.bag.draw(len(game._supply)), vowels, seed)
        records.append(GameRecord.from_text(played(game, engine, 14).to_gcg(NAMES)))
    cut_short = GameRecord.from_text(records[0].to_gcg().rpartition(">")[0].rpartition(">")[0])
    report = bag_report([cut_short, *records * 2], "ann", engine)
    assert [x.draws for x in report.games] == [7] * 5
    floods = next(x for x in report.measures if x.name == "floods")
    assert (report.verdict, len(report.games), floods.hundred) == ("unusual", 5, (0, 0, 100))
    assert floods.actual > floods.high and "no proof of rigging" in str(report)
    assert bag_report(records[:2], "Ann", engine).verdict == "too few"
    with pytest.raises(InputError, match="no game has a player called 'Anne'"):
        bag_report(records, "Anne", engine)


@pytest.mark.slow
def test_blanks_that_go_to_the_opponent_at_once_are_missed(engine):
    """None is left in the bag by then, so no single draw of Ann's is unlucky."""
    records = []
    for seed in range(8):
        games = (Game(engine, source=SeededSource(x)) for x in itertools.count(seed, 8))
        game = next(x for x in games if x.racks[1].count("?") == 2)
        records.append(GameRecord.from_text(played(game, engine).to_gcg(NAMES)))
    report = bag_report(records, "Ann", engine)
    blanks = report.measures[1]
    assert (report.verdict, blanks.actual) == ("unusual", 0) and 6 < blanks.expected < 9


def test_an_exchanged_tile_is_offered_again():
    text = "#player1 a Ann\n#player2 b Bob\n>a: AEIOSSX -SX +0 0\n>b: -3 +0 0\n>a: AEIOS?T - +0 0\n"
    assert redraws.share_of(GameRecord.from_text(text), 0) == ((2, 5, 98), (1, 2, 6))


def test_what_was_kept_is_not_held_against_the_bag(engine):
    text = "#player1 a Ann\n#player2 b Bob\n>a: AEIOUTX 8G XI +18 18\n>b: BCDFGHJ - +0 0\n"
    text += ">a: AEOUTII -T +0 18\n>b: BCDFGHJ - +0 0\n>a: AEOUIIE - +0 18\n"
    _, second, third = redraws.redrawn(GameRecord.from_text(text), 0, engine)
    floods = redraws.COLUMNS.index("floods")
    assert third.values[:, floods].all() and third.is_exact  # six vowels were kept
    assert second.values[1:, floods].mean() == pytest.approx(1 - 49 / 86 * 48 / 85, abs=0.2)
    assert second.is_poor.sum() == 32


def test_looking_at_many_measures_is_allowed_for():
    """Whichever of the crowd is taken for the player, an alarm is as rare as it claims to be."""
    rng = np.random.default_rng(1)
    table = dict(zip("abcde", rng.normal(size=(5, 200)), strict=True))
    p = [crowd.worst_of_many({x: np.roll(y, n) for x, y in table.items()}) for n in range(200)]
    assert 0.08 <= np.mean(np.array(p) <= 0.1) <= 0.1


def test_a_run_of_losses_is_compared_with_every_order_of_them():
    results = [True, True, True, False, False, True, False]
    runs = [
        max(len(list(run)) for lost, run in itertools.groupby(order) if lost)
        for order in set(itertools.permutations(results))
    ]
    found = crowd.standing("losing_run", crowd.losing_runs(results))
    exact = np.mean(np.array(runs) > 3), np.mean(np.array(runs) == 3)
    assert found.actual == 3 and (found.worse, found.same) == pytest.approx(exact, abs=0.02)


def test_only_a_true_record_of_this_game_verifies_it(engine, write, kibitz, tmp_path):
    seats = [Seat(name, 20) for name in NAMES]
    game = played(Game(engine, seats=seats), engine, 5)
    game.play("-")
    game.play("resign")
    gcg, record = game.to_gcg(NAMES), game.record()

    def status(gcg, *documents):
        paths = [write(f"{n}.json", json.dumps(x)) for n, x in enumerate(documents)]
        return bag_report([write("game.gcg", gcg), *paths], "Ann", engine).games[0].status

    assert status(gcg) == "none"
    assert status(gcg, record, seats[1].receipts()) == "consistent"
    assert status(gcg, record, seats[0].receipts()) == "verified"
    rack, spare = game.events[5].rack, game.view(1).position.unseen
    other = rack[:-1] + next(x for x in spare if x not in rack + game.racks[0])
    assert status(gcg.replace(f"{rack} - ", f"{other} - "), record) == "failed"
    record["steps"][3]["drawn"][0] = "#"
    assert status(gcg, record, seats[0].receipts()) == "failed"
    kibitz("fair", "bag", tmp_path, "--player", "Ann", "--report", tmp_path / "bag.html", code=1)
    assert "its record is wrong at step 4" in (tmp_path / "bag.html").read_text("utf-8")


def test_a_racks_rarity_is_that_of_counting_every_draw():
    bag, tiles = "AAEIIIU?BCRRTTQZV", TileSet.load("english")

    def shape(rack):
        letters = [x for x in rack if x != "?"]
        vowels, heavy = (sum(x in kind for x in letters) for kind in ("AEIOU", "QZV"))
        return vowels, len(letters) - vowels, max(Counter(letters).values()), heavy

    shapes = np.array([shape(("I", "U", "R", *x)) for x in itertools.combinations(bag, 4)])
    tails = np.array([(shapes >= x).mean(axis=0).min() for x in shapes])
    real = (shapes >= shape("IURIIAV")).mean(axis=0).min()
    found = rack_rarity(tiles, "IURIIAV", kept="IUR", bag=bag, racks=10)
    assert min(found.ways.values()) == pytest.approx(real)
    assert found.probability == pytest.approx((tails <= real).mean())
    assert found.at_least_once == pytest.approx(1 - (1 - found.probability) ** 10)
    assert found.exactly == pytest.approx(3 * 2 / len(shapes))
    with pytest.raises(InputError, match="what was kept has 1 of E"):
        rack_rarity(tiles, "IIIOUUV", kept="E")


def test_odds_allow_for_games_and_players(kibitz):
    given = "fair", "odds", "--rack", "IIIIUUV", "--games", 3, "--players", 4, "--json"
    [found] = kibitz(*given)
    assert found["any_player"] == pytest.approx(1 - (1 - found["probability"]) ** (12 * 3 * 4))
