import math
import signal
from collections import Counter
from itertools import islice

import numpy as np
import pytest

from kibitz.core import FileFormatError, InputError, Interrupted
from kibitz.core.tasks.task import Task
from kibitz.fair import SeededSource
from kibitz.scrabble import (
    Engine,
    Game,
    IllegalMoveError,
    Position,
    PositionError,
    Rules,
    RulesError,
    WinModel,
    best,
    simulate,
)
from kibitz.scrabble.engine.appraisal import appraise, appraising, records_in, reveal
from kibitz.scrabble.engine.backend import Techniques
from kibitz.scrabble.engine.engine import assemble, backend_of
from kibitz.scrabble.engine.problem import pose
from kibitz.scrabble.position.position import raw_of
from kibitz.scrabble.simulation.race import Race, Standing, confidence
from kibitz.scrabble.simulation.rollouts import (
    BAG,
    DOUBT,
    GAIN,
    NO_ESTIMATE,
    PLIES,
    RolloutRunner,
    packed_holdings,
)
from kibitz.scrabble.simulation.valuation import valuation_for
from kibitz.scrabble.solver.states import MoveMaker
from kibitz.scrabble.training.wins import outcomes
from kibitz.words import Lexicon
from tests.scrabble.test_solver import FOUR, HARD, ONE, after_polls
from tests.support import BUILDS, CAT, EMPTY, cgp

MIDDLE = cgp(CAT, "AEJKORS/")


def positions(engine, seed):
    game = Game(engine, source=SeededSource(seed))
    while not game.over:
        yield (position := game.view().position)
        game.play(engine.best(position))


def less(rack, tiles):
    return "".join((Counter(rack) - Counter(tiles)).elements())


def plain_rollout(engine, position, move, dealt, plies, low_bag):
    """The first six columns of a result, and the last turn with the other side's leave; or None
    after an exchange, which reorders the bag."""
    bag, racks = list(dealt[:-7]), [position.rack, dealt[-7:]]
    gain, worth, ply, kept = 0, [0, 0], 0, ""
    lead = position.scores[0] - position.scores[1]

    def points(rack):
        letters = ("?", *engine.rules.tiles.alphabet.letters)
        return sum(engine.rules.tiles.points[letters.index(x)] for x in rack)

    while True:
        seat, sign = ply % 2, 1 - 2 * (ply % 2)
        if move.kind == "exchange":
            return None
        gain += sign * move.score
        value = engine.leaves[move.leave[:6]] if bag or not ply else move.equity - move.score
        worth[seat] = round(1000 * value)
        drawn = [bag.pop(-seat) for _ in range(min(len(bag), 7 - len(move.leave)))]
        racks[seat] = move.leave + "".join(drawn)
        last, kept = (position, move, kept), move.leave
        board, _, scores, zeros = position.after(move).cgp.split()[:4]
        position = Position(f"{board} {racks[1 - seat]}/ {scores} {zeros}", rules=engine.rules)
        if not racks[seat]:
            return [gain + 2 * sign * points(racks[1 - seat]), ply, -1, 0, 0, 0], last
        if position.scoreless_turns == 6:
            return [gain + points(racks[1]) - points(racks[0]), ply, -1, 0, 0, 0], last
        if ply >= plies and len(bag) >= low_bag:
            return [gain, ply, len(bag), *worth, 0], last
        if not bag and low_bag != NO_ESTIMATE:
            raw = raw_of(
                Position(f"{board} {racks[1 - seat]}/{racks[seat]} 0/0 0", rules=engine.rules)
            )
            with backend_of(engine).workspace() as workspace:
                workspace.finisher.load(raw.board, *raw.racks)
                more, scale, _ = workspace.finisher.estimated(int(zeros), -sign * (lead + gain))
            more = int(more + math.copysign(0.5, more))
            return [gain - sign * more, ply, -1, 0, 0, int(1000 * scale)], last
        ply, move = ply + 1, engine.best(position)


def rolling_for(engine, position, count, holdings=None):
    moves = engine.moves(position, count)
    return RolloutRunner(pose(position, engine), moves, holdings or {b"": 1}, WinModel(), 1)


@pytest.mark.slow
@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("layout", ["standard", "super"])
def test_rollouts_equal_plain_play(engine, build, layout):
    slow = build == "python"
    plain = engine if layout == "standard" else Engine(rules=Rules("english", layout))
    fast = assemble(plain.lexicon, plain.rules, techniques=Techniques(build=build))
    compared = 0
    for turn, position in islice(enumerate(positions(plain, 3)), 0, None, 10 if slow else 1):
        plies, deals = 2 if slow else 1 + turn % 4, 1 if slow else 3
        with rolling_for(fast, position, 2 if slow else 8) as rolling:
            low_bag = (4, 0, NO_ESTIMATE)[turn % 3]
            results = rolling.run(range(deals), np.arange(len(rolling.candidates)), plies, low_bag)
            for deal in range(deals):
                dealt = MoveMaker(plain.rules).tiles(rolling.deals().dealing(deal))
                assert sorted(dealt) == sorted(position.unseen)
                for each, row in zip(rolling.candidates, results[deal], strict=True):
                    if expected := plain_rollout(plain, position, each.move, dealt, plies, low_bag):
                        assert row[: DOUBT + 1].tolist() == expected[0], (position, each)
                        compared += 1
    assert compared > (2 if slow else 300)


@pytest.mark.sanitized
def test_a_rollout_ends_in_what_the_network_makes_of_its_last_turn(engine):
    valuation, compared = valuation_for(engine)[0], 0
    for turn, position in enumerate(x for x in positions(engine, 3) if x.bag_size):
        moves, plies = engine.moves(position, 2), 1 + turn % 3
        with valuation.runner(pose(position, engine), moves, {b"": 1}, 1) as runner:
            results = runner.run(range(1), np.arange(2), plies)[0]
            dealt = MoveMaker(engine.rules).tiles(runner.deals().dealing(0))
        for move, row, win in zip(moves, results, runner.horizon.wins(results), strict=True):
            if row[BAG] >= 0 and (plain := plain_rollout(engine, position, move, dealt, plies, 4)):
                last, _, kept = plain[1]
                with appraising(engine, valuation.network, last) as appraiser:
                    reveal(appraiser, engine, raw_of(Position(rack=kept)).racks[0])
                    [movers] = appraise(appraiser, records_in(engine.moves(last, 1))).win
                assert win == pytest.approx(1 - movers if plies % 2 else movers, abs=1e-6)
                compared += 1
    assert compared > 20


def test_the_network_brings_in_moves_of_low_equity(engine):
    late = [x for x in positions(engine, 3) if 0 < x.bag_size < 15]
    for position in late:
        tried = {x.move for x in simulate(position, engine, top=8, rollouts=1).moves}
        assert len(tried) == 8 and {x.text for x in engine.moves(position, 2)} < tried
        if tried - {x.text for x in engine.moves(position, 15)}:
            return
    pytest.fail("every candidate was among the best by equity")


@pytest.mark.sanitized
def test_a_rollout_does_not_depend_on_the_others(engine):
    """Exchanges too, which this rack invites."""
    with rolling_for(engine, Position(cgp(CAT, "IIUUVVW/")), 12) as rolling:
        together = rolling.run(range(60), np.arange(12), 30)
        for n in range(0, 12, 3):
            assert (rolling.run(range(20, 60), np.array([n]), 30) == together[20:, n : n + 1]).all()
        assert rolling.candidates[0].move.kind == "exchange" and (together[..., BAG] == -1).any()
        short = rolling.run(range(60), np.arange(1), 1)
        assert (short[..., PLIES] == 1).all() and (short[..., GAIN] <= 0).all()


def test_deals_follow_the_weights_and_are_otherwise_fair(engine):
    q, z = 17, 26
    holdings = {bytes([q]): 3, bytes([z, z - 1]): 1}
    with rolling_for(engine, Position(MIDDLE), 1, holdings) as rolling:
        deals = list(map(rolling.deals().dealing, range(8000)))
    assert all(q in x[-7:] or z in x[-7:] for x in deals)
    assert sum(q in x[-7:] for x in deals) / 8000 == pytest.approx(0.75 + 0.25 * 5 / 88, abs=0.02)
    for place in 0, 40, 82:
        assert sum(x[place] == 5 for x in deals) / 8000 == pytest.approx(11 / 88.75, abs=0.015)


def test_each_tile_comes_once_to_each_place_and_any_deal_is_a_fair_shuffle(engine):
    kernels, pool = backend_of(engine).kernels, bytes(range(4))
    deals = kernels.Deals(kernels.Stream((1, 2, 3, 4)), pool, *packed_holdings({b"": 1}))
    squares = np.array([list(deals.dealing(n)) for n in range(4 * 4800)]).reshape(-1, 4, 4)
    assert (np.sort(squares, axis=1) == np.arange(4)[:, None]).all()
    orders = Counter(map(tuple, squares[:, 2]))
    assert len(orders) == 24 and all(150 < x < 250 for x in orders.values())


def test_a_tolerance_drops_rivals_that_cannot_matter():
    close, noise = np.array([0.5, 0.4999]), np.random.default_rng(1).normal(0, 1, (50, 2))
    for scale, left in (1e-4, 1), (0.1, 2):
        race = Race(close, np.zeros(2), 16, scale, 30)
        race.add(close + scale * noise, noise)
        race.drop(tolerance=1e-4)
        assert len(race.active) == left


def test_the_race_uses_differences_and_its_intervals_cover():
    rng, truth, covered, right = np.random.default_rng(1), np.array([0.5, 0.51, 0.45, 0.3]), 0, 0
    for _ in range(300):
        race = Race(np.array([0.5, 0.49, 0.48, 0.3]), np.zeros(4), 16, 0.07, 3)
        for size in 64, 64, 128, 512:
            wins = truth + rng.normal(0, 0.2, (size, 1)) + rng.normal(0, 0.05, (size, 4))
            race.add(wins[:, race.active], wins[:, race.active])
            race.drop()
        standings = race.standings()
        right += [x.candidate for x in standings] == [1, 0, 2, 3]
        covered += sum(abs(x.win - truth[x.candidate]) < 1.96 * x.error for x in standings)
        assert standings[-1].rollouts == 64 and 0.4 < confidence(standings) <= 1
    assert right > 290 and 0.92 < covered / 1200 < 0.995


@pytest.mark.slow
def test_a_seed_repeats_on_any_threads_and_the_other_rack_is_ignored(engine):
    board, racks, rest = FOUR.split(" ", 2)
    for one, other in (
        (MIDDLE, cgp(CAT, "AEJKORS/??QZ")),
        (FOUR, f"{board} {racks}{Position(FOUR).unseen[:7]} {rest}"),
    ):
        first = simulate(one, engine, rollouts=150, seed=5, threads=1)
        assert first == simulate(other, engine, rollouts=150, seed=5, threads=3)
        assert first != simulate(one, engine, rollouts=150, seed=6)
        assert [x.win for x in first.moves] == sorted((x.win for x in first.moves), reverse=True)
        assert all(0 <= x.win_low < x.win < x.win_high <= 1 for x in first.moves)
        assert first.moves[0].rollouts == 150 > first.moves[-1].rollouts and len(first.moves) == 15
        assert best(one, engine, rollouts=50, seed=1) == best(other, engine, rollouts=50, seed=1)
    board, racks, rest = ONE.split(" ", 2)
    shown = f"{board} {racks}{Position(ONE).unseen[:7]} {rest}"
    assert best(shown, engine, rollouts=300, seed=1) == best(ONE, engine, rollouts=300, seed=1)


def test_named_moves_known_tiles_and_replies(engine):
    settings = {"moves": ["j6 JOE", "pass", "-JK", "J6 JOE"], "rollouts": 100, "seed": 1}
    blind = simulate(MIDDLE, engine, **settings)
    assert [x.move for x in blind.moves] == ["J6 JOE", "-JK", "-"]
    assert blind.moves[0].static == pytest.approx(engine.best(MIDDLE).equity)
    told = simulate(MIDDLE, engine, **settings, opponent="?AEINST", replies=True)
    assert told.moves[0].win < blind.moves[0].win - 0.05
    reply, replies = (
        engine.best(Position(MIDDLE).after("J6 JOE").with_rack("?AEINST")),
        told.moves[0].replies,
    )
    assert (replies.bingo, replies.mean_score, replies.likeliest[0].move) == (
        1,
        reply.score,
        reply.text,
    )
    assert np.sum(replies.heat) == pytest.approx(7) and np.shape(replies.heat) == (15, 15)
    assert len(simulate(MIDDLE, engine, moves="-J", top=2, rollouts=1).moves) == 3


def test_points_still_count_in_a_decided_game(engine):
    for scores in "900/0", "0/900":
        answer = simulate(
            f"{EMPTY} AEINRST/ {scores} 0".replace("900", "450"),
            engine,
            moves=["8G AT", "8D RETAINS"],
            rollouts=50,
        )
        assert answer.moves[0].move == "8D RETAINS"


def test_a_pass_that_ends_the_game_is_seen(engine):
    answer = simulate(f"{CAT} AEEINRT/ 100/0 5", engine, rollouts=50)
    assert answer.moves[0].move == "-" and answer.moves[0].win > 0.99


def test_stopping_and_ctrl_c(engine):
    unrun = simulate(MIDDLE, engine, stop=lambda: True).moves
    assert all((x.rollouts, x.win_low, x.win_high) == (0, 0, 1) for x in unrun)
    assert 0 < simulate(MIDDLE, engine, time=1e6, stop=after_polls(5)).moves[0].rollouts < 5000
    for search in simulate, best:
        with pytest.raises(Interrupted) as caught:
            search(MIDDLE, engine, time=1e6, update=lambda _: signal.raise_signal(signal.SIGINT))
        assert caught.value.result.notes == []


@pytest.mark.slow
def test_best_picks_its_method(engine):
    found = [best(x, engine, rollouts=n) for x, n in ((HARD, 10**6), (ONE, 3000), (FOUR, 50))]
    assert [x.method for x in found] == ["endgame", "preendgame", "simulation"]
    assert (found[0].move, found[0].proved, found[0].win) == ("10H SIX", True, 0)
    assert found[1].win == 0.125 and not found[2].proved


@pytest.mark.parametrize(
    ("settings", "error", "cause"),
    [
        ({"moves": ["A1 JOKE"]}, IllegalMoveError, "touches no tile"),
        ({"moves": ["J6 JKE"]}, IllegalMoveError, "not in the word list: JKE"),
        ({"opponent": "JQ"}, PositionError, "lack J"),
        ({"opponent": "EEEEEEEE"}, PositionError, "holds 7"),
        ({"plies": 0}, InputError, "plies"),
        ({"rollouts": 0}, InputError, "rollouts"),
        ({"time": math.nan}, InputError, "time"),
        ({"top": 501}, InputError, "top"),
    ],
)
def test_bad_settings(engine, settings, error, cause):
    with pytest.raises(error, match=cause):
        simulate(MIDDLE, engine, **settings)


def test_confidence_among_equals_is_an_even_share():
    equals = [Standing(n, 0.5, 0.01, 0, 100, 0.01) for n in range(10)]
    assert confidence(equals) == pytest.approx(0.1, abs=0.005)
    assert confidence([equals[0]._replace(win=0.51), equals[1]]) == pytest.approx(0.841, abs=0.005)


# The win model


@pytest.mark.sanitized
def test_outcomes_are_those_of_the_games(engine):
    rows = outcomes(engine, 1, 3, Task()).tolist()
    game = Game(engine, source=SeededSource(3))
    expected, worth = [], [0, 0]
    while not game.over:
        position, seat = game.view().position, game.mover
        lead = position.scores[0] - position.scores[1]
        if None not in worth and len(position.rack) == 7:
            expected.append([lead, len(position.unseen), worth[seat], worth[1 - seat], seat])
        move = engine.best(position)
        worth[seat] = round(1000 * engine.leaves[move.leave]) if game.bag_size else None
        game.play(move)
    assert rows == [[*x[:4], game.scores[x[4]] - game.scores[1 - x[4]]] for x in expected]


@pytest.mark.slow
def test_a_short_training_agrees_with_the_model_that_ships(engine, tmp_path):
    shipped, trained = WinModel(), WinModel.train(engine, 1500, seed=2)
    for spread, unseen in (0, 93), (50, 60), (-40, 30), (20, 12):
        for on_turn in True, False:
            one, other = (x.chance(spread, unseen, on_turn=on_turn) for x in (shipped, trained))
            assert one == pytest.approx(other, abs=0.05)
        assert shipped.chance(spread, unseen) == pytest.approx(
            1 - shipped.chance(-spread, unseen, on_turn=False)
        )
    assert shipped.chance(0, 50, leave=30) > shipped.chance(0, 50) > 0.5
    assert shipped.chance(0, 50, on_turn=False, leave=30) > shipped.chance(0, 50, on_turn=False)
    trained.save(path := tmp_path / "x.wins")
    assert WinModel(path).chance(9, 9) == trained.chance(9, 9)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(FileFormatError, match="damaged"):
        WinModel(path)


def test_a_model_is_for_one_tile_set():
    french = Engine(Lexicon.from_words(["OUI", "NON"]), Rules("french"))
    position = Position(rack="INNOOUZ", rules=french.rules)
    with pytest.raises(RulesError, match="another tile set"):
        simulate(position, french, model=WinModel())
    assert "stands in" in simulate(position, french, rollouts=3).notes[0]
    assert not simulate(position, french, rollouts=3, model=WinModel.train(french, 5)).notes


def test_a_phony_is_valued_if_it_stands_and_if_it_comes_off(engine):
    position = "15/15/15/15/15/15/15/15/15/15/15/15/15/15/15 AEJKORS/ 0/0 0"
    settings = {"moves": ["8D JOKER"], "rollouts": 100, "seed": 1}
    found = simulate(position, engine, phonies=["8D JOKEARS"], **settings)
    stands, valid, off = found.moves
    assert (stands.move, stands.phonies, stands.challenged) == ("8D JOKEARS", ("JOKEARS",), False)
    assert (off.move, off.score, off.leave, off.challenged) == ("8D JOKEARS", 0, "AEJKORS", True)
    assert not valid.phonies and stands.win > valid.win + 0.05 > off.win + 0.1
    odds = (stands.win - valid.win) / (stands.win - off.win)
    stated = found.notes[0].partition("than 8D JOKER if the chance of a challenge is under ")[2]
    assert int(stated.removesuffix("%.")) == pytest.approx(100 * odds, abs=2)
    with pytest.raises(InputError, match="is no phony"):
        simulate(position, engine, phonies=["8D JOKERS"], **settings)
