"""Endgames in which a side cannot go out, where the search for one player does most of the work."""

import random
from contextlib import suppress
from itertools import islice

import pytest

from kibitz.core.tasks.task import Task
from kibitz.scrabble import solve
from kibitz.scrabble.engine.problem import pose_playable
from kibitz.scrabble.solver.prover import THE_END, MtdSearch, OverBudget, Prover
from kibitz.scrabble.solver.solve import situation
from kibitz.scrabble.solver.states import WorldState
from tests.scrabble.exhaustive import Exhaustive, plus
from tests.scrabble.test_solver import FOUR, HARD, ONE
from tests.scrabble.tiny_games import tiny_games
from tests.support import BUILDS

PLAIN_DEPTH = 40  # no endgame is so long, and a search with a depth never bounds a player alone

# From self-play. The opponent's K has no place, so the mover plays off a tile at a time.
STUCK = (
    "URTICANT3EASE/2R4O1JUS1U1/2A4OP4N1/PINCH2MAY3D1/R1Q5LUGGIE1/I4V2LA3WE/E3FA2ON4v/S2WAIVER5Z"
    "/T1FERN7GO/L1LAM8On/Y1ANE8OE/2TED8IS/3D8BE1/12ORB/12X1I EHIIOTT/ 325/412 0"
)


def check_every_move(seed, number, size, others, build=None, threads=1):
    """One side has `size` tiles. The other has a V, which no word holds, and some `others`."""
    games = tiny_games(seed, lambda _: size + others, build, side=4, extra="V")
    slow = 0
    for rng, engine, board, rest, zeros in islice(games, number):
        racks = [plus(rest[:size], ""), plus(rest[size:], "")][:: rng.choice([1, 1, -1])]
        values = Exhaustive(engine).move_values(board, *racks, zeros)
        position = f"{board} {racks[0]}/ 0/0 {zeros}"
        answer = solve(position, engine, top=None, threads=threads)
        assert {x.move: x.value for x in answer.moves} == values, position
        assert all(x.proved for x in answer.moves)
        slow += len(answer.line) >= 5
    return slow


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "others", "number"), [(3, 0, 60), (4, 0, 80), (5, 0, 30), (3, 2, 30), (4, 1, 25)]
)
def test_every_move_equals_an_exhaustive_search(size, others, number):
    assert check_every_move(size + 10 * others, number, size, others) >= number / 10


@pytest.mark.slow
def test_threads_agree_with_an_exhaustive_search():
    check_every_move(7, 8, 4, 1, threads=3)


@pytest.mark.sanitized
@pytest.mark.no_vectors
@pytest.mark.parametrize("build", BUILDS)
def test_every_build_bounds_leaves(build):
    check_every_move(2, 3 if build == "python" else 15, 4, 0, build)


def state_of(engine, position):
    info, unseen = situation(pose_playable(position, engine, ""))
    return WorldState(info.board, info.rack, unseen.known, info.passes)


def check_best_moves(prover, state, count, budget):
    """Each of the best few, against the search for two players alone. Say how many it finished."""
    found, guess = [], 0
    with suppress(OverBudget):
        while len(found) < min(count, len(prover.plays(state.board, state.rack)) + 1):
            best = MtdSearch(state, guess, banned=found).run(prover, THE_END, budget, shared=True)
            guess = best.low
            for goal in guess + 1, guess:
                plain = prover.test(state, goal, PLAIN_DEPTH, banned=found, budget=budget)[0]
                assert (plain >= goal) == (goal == guess), (state, found, goal)
            found.append(best.play)
    return len(found)


def random_states(rng, boards, sizes):
    """One side has a size of rack, at times with a blank, and the other holds awkward tiles."""
    while True:
        rack = rng.choices("AEIOUSTRNLDGBCFHMPVWYKXZ", k=rng.choice(sizes))
        rack[0] = rng.choice([rack[0], rack[0], rack[0], "?"])
        other = rng.choice("QQQVJ") + "".join(rng.choices("QVCUIET", k=rng.choice([0, 0, 1, 2])))
        racks = [bytes(sorted(map("?ABCDEFGHIJKLMNOPQRSTUVWXYZ".index, x))) for x in (rack, other)]
        yield WorldState(rng.choice(boards), *rng.sample(racks, 2), rng.choice([1, 2, 6, 6]))


@pytest.mark.slow
@pytest.mark.parametrize("threads", [1, 2])
def test_whole_boards_equal_a_search_for_two_players(engine, threads):
    """Only on these do most plays lie far apart, so that what was found around one is reused."""
    boards = [state_of(engine, x).board for x in (STUCK, HARD, ONE, FOUR)]
    states = islice(random_states(random.Random(threads), boards, [4, 4, 5]), 8)
    with Prover(engine, 256, None, Task(threads)) as prover:
        assert sum(check_best_moves(prover, x, 3, 50_000) for x in states) >= 6


def test_a_stuck_tile_takes_few_positions(engine):
    """Without the search for one player, this proof takes over a million."""
    with Prover(engine, 128, None, Task(1)) as prover:
        assert prover.test(state_of(engine, STUCK), 64, budget=150_000)[0] == 63


def test_tests_that_are_given_up_leave_only_true_bounds(engine):
    state = state_of(engine, STUCK)
    with Prover(engine, 128, None, Task(1)) as prover:
        for goal in 70, 64, 66:
            with pytest.raises(OverBudget):
                prover.test(state, goal, budget=2000)
        assert prover.test(state, 63)[0] == 63 == prover.test(state, 64)[0]
