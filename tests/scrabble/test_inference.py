import math
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise

import numpy as np
import pytest

from kibitz.core import InputError
from kibitz.core.tasks.task import Task
from kibitz.scrabble import (
    Engine,
    IllegalMoveError,
    Position,
    PositionError,
    Rules,
    best,
    infer,
    simulate,
)
from kibitz.scrabble.engine.problem import pose
from kibitz.scrabble.simulation.inference import BOTS, PEOPLE, opponent_racks
from kibitz.scrabble.simulation.racks import tile_rows
from kibitz.scrabble.simulation.racks.keeping import Habits, Keeping
from kibitz.scrabble.simulation.racks.possible_racks import prior_racks
from kibitz.words import Lexicon
from kibitz.words.alphabet import codec
from tests.scrabble.test_simulation import MIDDLE, less, positions
from tests.support import CAT, cgp

LATER = MIDDLE.replace(" 0/", " 9/")  # as the mover has scored, CAT was not the last move


def spelled(engine, holdings):
    return {codec(engine.rules.tiles.alphabet).exact(x): y for x, y in holdings.items()}


def test_draws_are_counted_right():
    pool = bytes([0, 1, 1, 1, 2, 2, 5])
    for size in range(7):
        expected = Counter(map(bytes, combinations(pool, size)))
        rows, ways = tile_rows.draws(pool, size, len(expected))
        assert dict(zip(map(bytes, rows), ways, strict=True)) == pytest.approx(expected)
        assert tile_rows.draws(pool, size, len(expected) - 1) is None
        rows = tile_rows.padded(tile_rows.dealt(tile_rows.generator(1), pool, size, 20_000))
        shares = {tiles: ways / expected.total() for tiles, ways in expected.items()}
        assert tile_rows.tally(rows, np.ones(len(rows))) == pytest.approx(shares, abs=0.01)


def plain_odds(engine, unseen):
    """Those of a leave, and those of a rack."""
    habits, tiles, share = Habits(), engine.rules.tiles, 7 / len(unseen)
    points = dict(zip(["?", *tiles.alphabet.letters], tiles.points, strict=True))
    worth, sizes = cache(engine.leaves.__getitem__), np.exp(habits.sizes)

    @cache
    def of_leave(leave):
        synergy = worth(leave) - sum(map(worth, leave))
        log = (habits.synergy + habits.late_synergy * share) * synergy
        for tile in leave:
            log += habits.singles * min(worth(tile), 9) + habits.points * points[tile]
            log += habits.vowels * (tile in tiles.vowels) + habits.late_tiles * share
        return math.exp(min(max(log, -5), 5))

    def of_rack(rack):
        means = [np.mean([of_leave("".join(x)) for x in combinations(rack, n)]) for n in range(7)]
        return sizes @ means / sizes.sum()

    return of_leave, of_rack


@pytest.mark.sanitized
def test_the_odds_of_leaves_and_racks_equal_the_plain_sums(engine):
    french = Engine(Lexicon.from_words(["OUI", "NON"]), Rules("french"))  # has a shallow table
    for each in engine, french:
        problem = pose(Position(rack="INNOOUZ", rules=each.rules), each)
        keeping, spell = Keeping(problem), codec(each.rules.tiles.alphabet).exact
        of_leave, of_rack = plain_odds(each, problem.position.unseen)
        racks = tile_rows.dealt(tile_rows.generator(2), problem.knowledge.unseen, 7, 20)
        expected = [of_rack(spell(bytes(x))) for x in racks]
        assert keeping.rack_odds(np.sort(racks)) == pytest.approx(expected, rel=1e-4)
        for size in range(7):
            leaves = tile_rows.padded(racks[:, :size])
            expected = [of_leave(spell(bytes(x))) for x in racks[:, :size]]
            assert keeping.odds(leaves) == pytest.approx(expected, rel=1e-4)
            logs = keeping.features(leaves) @ Habits()[1:]
            assert np.exp(logs.clip(-5, 5)) == pytest.approx(expected, rel=1e-4)


@pytest.mark.slow
def test_with_no_move_the_opponent_is_dealt_leaves_as_good_as_real_ones(engine):
    real, dealt = [], []
    for seed in range(30):
        for before, now in pairwise(positions(engine, seed)):
            if now.bag_size:
                holdings = spelled(engine, prior_racks(pose(now, engine), len(real), None, 30))
                dealt.append(sum(engine.leaves[x] * y for x, y in holdings.items()))
                real.append(engine.leaves[engine.best(before).leave])
    assert np.mean(dealt) == pytest.approx(np.mean(real), abs=1.5)  # random ones are 4 short


def test_a_leave_is_dealt_only_if_there_can_be_one(engine):
    def sizes(position):
        return set(map(len, opponent_racks(pose(position, engine), None, 0, 1, Task())[0]))

    start = cgp(racks="AEJKORS/")
    bingo = Position(rack="AEINRST").after("8D RETAINS").with_rack("AEJKORS").cgp
    assert sizes(start) == sizes(start + " lm pass;") == sizes(start + " lm ex.7;") == {0}
    assert sizes(bingo) == sizes(bingo.replace(" 0/", " 9/") + " lm 8D.RETAINS;") == {0}
    assert sizes(MIDDLE) == sizes(start + " lm ex.3;") == {4}
    assert sizes(LATER) == sizes(LATER + " lm pass;") == set(range(7))
    problem = pose(LATER, engine)
    assert prior_racks(problem, 1) == prior_racks(problem, 1) != prior_racks(problem, 2)


def test_a_dealt_leave_respects_what_the_mover_has_seen(engine):
    def holdings(operations):
        return spelled(engine, prior_racks(pose(f"{LATER} {operations}", engine), 1))

    assert all(x.count("V") == 2 and "Q" in x and len(x) <= 7 for x in holdings("shown QVV;"))
    for drawn in 0, 3:
        found = holdings(f"shown Z; returned ??Q {drawn};")
        assert all(len(x) == 7 - drawn and "Z" in x and not {*"?Q"} & {*x} for x in found)
    q, w = (sum(y for x, y in holdings(f"shown {z};").items() if "U" in x) for z in "QW")
    assert q > 1.5 * w


def plain_posterior(engine, before, move, pool, known=""):
    """Over every rack that the opponent could now hold, and every part of it as the leave."""
    played, (of_leave, of_rack) = less(before.rack, move.leave), plain_odds(engine, pool)
    (error, lapses), likelihoods, weights = PEOPLE, {}, Counter()
    for rest in combinations(less(pool, known), 7 - len(known)):
        for leave in combinations(sorted(known + "".join(rest)), 7 - len(played)):
            if (leave := "".join(leave)) not in likelihoods:
                top = engine.best(Position(before.cgp.split()[0] + f" {played}{leave}/ 0/0 0"))
                regret, odds = top.equity - move.score - engine.leaves[leave], of_leave(leave)
                chosen = math.exp(-regret / error) * odds ** (error / (error + 12)) + lapses * odds
                likelihoods[leave] = of_rack(played + leave) * chosen
            weights[leave] += likelihoods[leave]
    return {leave: weight / weights.total() for leave, weight in weights.items()}


def test_inference_equals_bayes_rule(engine):
    turns = list(positions(engine, 3))
    before, now = next(x for x in pairwise(turns) if 0 < x[1].bag_size < 6)
    move = engine.best(before)
    assert 1 < len(move.leave) < 6
    for known, error in ("", 1e-4), (now.unseen[-2:], 0.01):
        expected = plain_posterior(engine, before, move, now.unseen, known)
        found = infer(now, move, engine, opponent=known, racks=30_000, seed=1)
        assert found.exact == (not known)
        assert all(x.chance == pytest.approx(expected[x.leave], abs=error) for x in found.leaves)
        assert all(x.chance == 1 for x in found.tiles if x.tile in known)
    assert sum(x.random for x in found.tiles) <= 7


def test_a_search_stops_sampling_once_it_has_enough(engine):
    def sampled(position, threads):
        counts, problem = [], pose(position, engine)
        task = Task(threads, lambda _, done, __: counts.append(done))
        holdings = opponent_racks(problem, None, 1000, 1, task, BOTS)[0]
        return spelled(engine, holdings), counts[-1]

    telling = MIDDLE + " lm ex.1;"
    usual = Position(MIDDLE).after("J6 JOE").with_rack("EEIRTUV").cgp + " laid J6.JOE;"
    assert sampled(usual, 1) == sampled(usual, 2)
    assert sampled(usual, 1)[1] < 1000 < sampled(telling, 1)[1] <= 3000


def test_a_sample_of_the_leaves_agrees_with_all_of_them(engine):
    exact, sampled = (infer(MIDDLE, "8G CAT", engine, racks=n, seed=1) for n in (20_000, 8000))
    assert exact.exact and not sampled.exact and sampled.racks == 8000
    chances = [{x.tile: x.chance for x in found.tiles} for found in (exact, sampled)]
    assert chances[1] == pytest.approx(chances[0], abs=0.015)


def test_a_play_may_be_on_the_board_or_not_and_in_the_cgp(engine):
    after = Position(MIDDLE).after("J8 SO").cgp.split()[0]
    forms = (
        (cgp(CAT, "EEIRTUV/"), "J8 SO"),
        (cgp(after, "EEIRTUV/"), "j8 so"),
        (cgp(after, "EEIRTUV/Q", "lm j8.SO;"), None),
    )
    with pytest.raises(IllegalMoveError, match="not on the board"):
        infer(cgp(CAT, "EEIRTUV/", "lm j8.SO;"), None, engine)
    found = [infer(*form, engine, racks=500, seed=1, threads=n + 1) for n, form in enumerate(forms)]
    assert found[0] == found[1] == replace(found[2], notes=[])
    with pytest.raises(PositionError, match="other unseen tiles"):
        simulate(MIDDLE, engine, opponent=found[0])


@pytest.mark.sanitized
def test_an_exchange_of_one_suggests_a_bingo(engine):
    found = infer(MIDDLE, "-1", engine, racks=5000, seed=1)
    assert all(len(x.leave) == 6 for x in found.leaves)
    tiles = {x.tile: x.chance / x.random for x in found.tiles}
    assert tiles["S"] > 1.2 and tiles["V"] < 0.7
    settings = {"moves": ["J6 JOE"], "rollouts": 1, "replies": True, "seed": 1}
    told, blind = (simulate(MIDDLE, engine, opponent=x, **settings).moves[0] for x in (found, None))
    assert told.replies.bingo > blind.replies.bingo + 0.05
    assert not infer(MIDDLE, "-", engine).leaves
    for seen in "-QZ", "-QZVWXUU":
        tiles = {x.tile: x.chance for x in infer(MIDDLE, seen, engine, racks=300).tiles}
        assert tiles["Q"] == pytest.approx(0) == tiles["Z"]
    with pytest.raises(PositionError, match="just put back"):
        infer(MIDDLE, "-Q", engine, opponent="Q")


@pytest.mark.slow
def test_a_search_infers_from_the_last_move(engine):
    settings = {"top": 2, "rollouts": 1000, "seed": 1}
    told = simulate(MIDDLE, engine, opponent=infer(MIDDLE, "8G CAT", engine, seed=1), **settings)
    assert told == simulate(MIDDLE + " lm 8g.CAT;", engine, **settings)
    assert (
        told
        == simulate(MIDDLE, engine, last="8G CAT", **settings)
        != simulate(MIDDLE, engine, **settings)
    )
    assert "Nothing is inferred" in best(MIDDLE + " lm 9H.HE;", engine, rollouts=5).notes[0]


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        (None, "no `lm`"),
        ("-8", "holds 7"),
        ("-JJ", "lack JJ"),
        ("A1 DOG", "touches no"),
        ("O15 DOG", "off the board"),
    ],
)
def test_moves_that_cannot_have_been_made(engine, move, cause):
    with pytest.raises(InputError, match=cause):
        infer(MIDDLE, move, engine)
