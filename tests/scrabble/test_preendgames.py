import math
import random
from contextlib import contextmanager, suppress
from itertools import islice

import pytest

from kibitz.core.tasks.task import Task
from kibitz.scrabble import Position, best, solve
from kibitz.scrabble.engine.problem import pose_playable
from kibitz.scrabble.position.position import raw_of
from kibitz.scrabble.position.referee import unseen_tiles
from kibitz.scrabble.rules.tiles import joined, without
from kibitz.scrabble.simulation.best import Chooser
from kibitz.scrabble.simulation.budget import Budget
from kibitz.scrabble.simulation.valuation import valuation_for
from kibitz.scrabble.solver.candidates import Root
from kibitz.scrabble.solver.preendgames import PreEndgameSolver
from kibitz.scrabble.solver.prover import OverBudget, Prover
from kibitz.scrabble.solver.solve import leave_worth, situation
from kibitz.scrabble.solver.states import WorldState
from kibitz.scrabble.solver.trials import AS_WON, InfoState, SearchContext
from kibitz.scrabble.solver.worlds import Unseen
from kibitz.words import Lexicon
from tests.scrabble.exhaustive import Exhaustive, less, plus
from tests.scrabble.test_solver import FOUR, ONE, after_polls, cases
from tests.scrabble.tiny_games import ALPHABET, small_engine, tiny_games
from tests.support import BUILDS, CAT, needs_shared

# From self-play, with 2 in the bag.
TWO = (
    "E4ETCH2MEMO/DEARTH2ARBORES/I1W3TAJ2GAD1/L1F11F/E1U1ZOO7E/1ALKOXY7N/4R9D/3WINCERS4I/4S2c6N/"
    "7TREBLING/7O7/7P3V3/6VILAYETS1/7A3E1U1/7s3P1Q1 AGINOTU/ 310/330 0"
)


def tiny_cases(rack_size, bag, number, build=None, **rules):
    """Each with its moves' chances, and if it can be found, a lead at which the draws matter."""
    side = 3 if rack_size + bag > 4 else 4
    games = tiny_games(bag, lambda _: 2 * rack_size + bag, build, side, **rules)
    for rng, engine, board, rest, zeros in islice(games, number):
        rack, unseen = plus(rest[:rack_size], ""), rest[rack_size:]
        known, plain = unseen[: rng.choice([0, 0, 0, 1])], Exhaustive(engine, rack_size)
        low, high = -64, 64
        for _ in range(6):
            spread = (low + high) // 2
            chances = plain.chances(board, rack, known, less(unseen, known), spread, zeros)
            if 0 < (most := max(chances.values())) < 1:
                break
            low, high = (low, spread) if most else (spread, high)
        position = Position(f"{board} {rack}/{known} {spread}/0 {zeros}", rules=engine.rules)
        yield rng, engine, position, chances


def solved(engine, position, bag, top, task):
    """`solve` takes only racks of seven."""
    raw = raw_of(position)
    (rack, known), passes = raw.racks, engine.rules.scoreless_limit - position.scoreless_turns
    unseen = Unseen(known, without(unseen_tiles(raw, engine.rules), known), bag)
    with Prover(engine, 128, None, task) as prover:
        context = SearchContext(prover, len(rack), leave_worth(engine))
        info = InfoState(raw.board, rack, raw.scores[0], passes)
        return PreEndgameSolver(context, info, unseen, top).solve(False)


def check_preendgames(rack_size, bag, number, build=None, **rules):
    """Returns the chances of the cases in which the draws matter."""
    contested = []
    for rng, engine, position, chances in tiny_cases(rack_size, bag, number, build, **rules):
        top = rng.choice([1, 3, None])
        answer = solved(engine, position, bag, top, Task(rng.choice([1, 1, 2])))
        expected = sorted(chances.values(), reverse=True)[:top]
        assert answer.proved and [x.win for x in answer.moves] == pytest.approx(expected), position
        for move in answer.moves:
            assert move.proved and move.win == pytest.approx(chances[move.move]), position
            assert sum(x.chance * x.win for x in move.draws) == pytest.approx(move.win)
        cut = solved(engine, position, bag, top, Task(stop=after_polls(rng.randrange(30))))
        assert not cut.proved or cut.win == pytest.approx(answer.win), position
        for move in cut.moves:
            assert move.low - 1e-9 <= chances[move.move] <= move.high + 1e-9, position
        if 0 < answer.win < 1:
            contested.append(chances)
    return contested


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rack_size", "bag", "number"), [(2, 1, 60), (2, 2, 24), (2, 3, 12), (3, 1, 12), (3, 2, 8)]
)
def test_preendgames_equal_an_exhaustive_search(rack_size, bag, number):
    assert len(check_preendgames(rack_size, bag, number)) > number / 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bag", "least", "scoreless", "number"), [(1, 1, 4, 80), (2, 1, 2, 40), (2, 2, 3, 20)]
)
def test_exchanges_equal_an_exhaustive_search(bag, least, scoreless, number):
    def is_best_to_exchange(chances):
        others = (x for move, x in chances.items() if move == "-" or move[0] != "-")
        return max(chances.values()) > max(others)

    contested = check_preendgames(2, bag, number, exchange_limit=least, scoreless_limit=scoreless)
    assert any(map(is_best_to_exchange, contested))


@pytest.mark.slow
def test_the_least_budgets_give_the_same_answers(monkeypatch):
    for name, value in ("_FIRST_BUDGET", 1), ("_FIRST_EFFORT", 2), ("_SPLIT_FROM", 2):
        monkeypatch.setattr(f"kibitz.scrabble.solver.proofs.{name}", value)
    assert check_preendgames(3, 1, 8) and check_preendgames(2, 2, 15)


@pytest.mark.no_vectors
@pytest.mark.sanitized
@pytest.mark.parametrize("build", BUILDS)
def test_every_build_solves_preendgames(build):
    assert check_preendgames(2, 2, 2 if build == "python" else 6, build)


@contextmanager
def rooted(engine, cgp):
    """A position's root, and a prover that shares no table with it."""
    with Prover(engine, 128, None, Task()) as prover, Prover(engine, 128, None, Task()) as plain:
        context = SearchContext(prover, 7, leave_worth(engine))
        yield Root(context, *situation(pose_playable(cgp, engine))), plain


def gains(prover, state, goal):
    return prover.test(state, goal, budget=3000)[0] >= goal


@pytest.mark.slow
@pytest.mark.parametrize(
    "rack", ["?EEITTV", "AEEITTV", pytest.param("?AEHSTZ", marks=pytest.mark.sanitized)]
)
def test_draws_that_share_their_work_equal_endgames_solved_apart(engine, rack):
    """Whole racks are needed for the screen, and many moves for the killers."""
    board, results = ONE.split()[0].replace("t", "T"), []  # which frees a blank
    for lead in -21, 10, 45:
        with rooted(engine, f"{board} {rack}/ {lead}/0 0") as (root, plain):
            plays = root.context.plays(root.info.board, root.info.rack)
            for play in plays[:6] + random.Random(lead).sample(plays, 6):
                trial, leave = root.trial(play, False), without(root.info.rack, play.used)
                trial.prove(0, 1000, AS_WON)
                after = plain.maker.board_after(root.info.board, play)
                for world, low, high in zip(
                    root.worlds(False), trial.lows, trial.highs, strict=True
                ):
                    state = WorldState(after, world.other, joined(leave, world.bag), 6)
                    with suppress(OverBudget):
                        if low == high:
                            goal = lead + play.score
                            assert low == 2 - sum(gains(plain, state, goal + x) for x in (0, 1))
                            results.append(low)
    assert min(results.count(0), results.count(2)) > 15


@pytest.mark.slow
@pytest.mark.sanitized
def test_replies_that_empty_the_bag_equal_endgames_solved_apart(engine):
    results = []
    with rooted(engine, TWO) as (root, plain):
        info, maker = root.info, plain.maker
        for play in [x for x in root.context.plays(info.board, info.rack) if len(x.tiles) == 1][:3]:
            trial, board = root.trial(play, True), maker.board_after(info.board, play)
            trial.prove(0, 3000, AS_WON)
            known = zip(root.worlds(True), trial.lows, trial.highs, strict=True)
            for world, low, _ in [x for x in known if x[1] == x[2]][::3]:
                rack = joined(without(info.rack, play.used), world.bag[:1])

                def result(reply, world=world, rack=rack, board=board, play=play):
                    other = joined(without(world.other, reply.used), world.bag[1:])
                    state = WorldState(maker.board_after(board, reply), rack, other, 6)
                    goal = reply.score - play.score - info.spread
                    return 2 if gains(plain, state, goal + 1) else gains(plain, state, goal)

                with suppress(OverBudget):
                    each = map(result, root.context.plays(board, world.other))
                    assert low == min(each) if low else 0 in each
                    results.append(low)
    assert min(results.count(0), results.count(2)) > 1


@pytest.mark.slow
@needs_shared
def test_reference_preendgames(engine):
    for case in cases("preendgames"):
        answer = solve(case["cgp"], engine, top=1)
        assert answer.proved and answer.win == case["win_fraction"], case
        if answer.moves[0].move == case["best"]:
            results = {
                x.tiles: {1: "win", 0.5: "tie", 0: "loss"}[x.win] for x in answer.moves[0].draws
            }
            assert results == case["outcome_by_bag_tile"]


@pytest.mark.slow
def test_a_fuller_bag_gives_a_labelled_estimate(engine):
    for polls in 0, 2000:
        answer = solve(FOUR, engine, stop=after_polls(polls), threads=1)
        assert (answer.bag, answer.proved, len(answer.moves)) == (4, False, 3)
        assert all(
            x.low <= x.win <= x.high and not engine.score(FOUR, x.move).invalid
            for x in answer.moves
        )


@pytest.mark.slow
def test_known_tiles_narrow_the_draws_and_spare_time_breaks_ties(engine):
    position = Position(ONE)
    board, racks, rest = ONE.split(" ", 2)
    known = f"{board} {racks}{position.unseen[1:]} {rest}"
    assert len(solve(known, engine, top=1).moves[0].draws) == len(set(position.unseen))
    limits = {"time": 1e6, "stop": after_polls(1500), "threads": 1}
    answer = solve(ONE, engine, opponent=position.unseen[1:], **limits)
    first = answer.moves[0]
    assert [(x.tiles, x.chance) for x in first.draws] == [(position.unseen[0], 1)]
    after = Position(known).after(first.move).cgp
    assert first.spread == first.score - solve(after, engine).value >= answer.moves[1].spread
    assert first.spread_proved


def test_an_exchange_is_searched_where_the_rules_allow_it():
    """The Q is never played. Whoever is left with it loses, and the last turn is the mover's."""
    words = Lexicon.from_words(["CAT"], alphabet=ALPHABET)
    engine = small_engine(words, "CAT" + "Q" + "S" * 14, exchange_limit=1, scoreless_limit=2)
    answer = solve(f"{CAT} QSSSSSS/ 1/0 1", engine, top=None, moves=["-S"])
    assert answer.proved and not answer.notes
    assert [(x.move, x.win, x.proved) for x in answer.moves[:1]] == [("-Q", 1, True)]
    assert {x.move: x.win for x in answer.moves[1:]} == {"-S": 0, "-": 0}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lead", "is_playing", "chance"), [(-21, False, 0.125), (-21, True, None), (150, True, 1)]
)
def test_a_player_takes_only_a_sure_win_from_the_solver(engine, lead, is_playing, chance):
    problem = pose_playable(ONE.replace("298/319", f"{lead}/0"), engine)
    chooser = Chooser(valuation_for(engine, None, None)[0], is_playing=is_playing)
    choice = chooser.solve(problem, Budget(math.inf, 2000), Task())
    assert (choice and choice.win) == chance and (not choice or choice.proved)


@pytest.mark.slow
def test_best_with_a_seed_repeats_on_any_number_of_threads(engine, monkeypatch):
    monkeypatch.setattr("kibitz.scrabble.simulation.best._SEEDED_ROLLOUTS", 2000)
    one, more = (best(ONE, engine, seed=1, threads=threads) for threads in (1, 3))
    assert one == more and one.method == "preendgame"


@pytest.mark.slow
def test_best_simulates_what_it_cannot_prove_in_time(engine, monkeypatch):
    monkeypatch.setattr("kibitz.scrabble.simulation.best._LEAST_FOR_A_PROOF", 0)
    assert best(ONE, engine, rollouts=5, threads=1).method == "simulation"
    stopped = best(ONE, engine, threads=1, stop=after_polls(5))
    assert (stopped.method, stopped.proved) == ("preendgame", False)
