import threading
from itertools import count

import numpy as np
import pytest

from kibitz.core import InputError
from kibitz.scrabble import EvaluatorError, Position, WinModel, best, rank, simulate
from kibitz.scrabble.engine.backend import Techniques
from kibitz.scrabble.engine.engine import assemble
from kibitz.scrabble.engine.problem import pose
from kibitz.scrabble.simulation.horizons.evaluator import EvaluatorHorizon
from kibitz.scrabble.simulation.rollouts import RolloutRunner
from kibitz.scrabble.solver.states import MoveMaker
from tests.scrabble.engine.reference_turns import as_lists, plain_turn
from tests.scrabble.engine.test_turns import played
from tests.support import BUILDS, CAT

MIDDLE = f"{CAT} AEJKORS/ 0/10 0"


def by_lead(turns):
    return 1 / (1 + np.exp(-(turns["spread"] + turns["score"] + turns["leave_value"]) / 80))


def fond_of_j(turns):
    return 0.25 + turns["leave"][:, 10] / 2


def last_turn(engine, position, move, dealt, plies):
    """Of a rollout with no exchange, played with the public objects."""
    bag, racks = list(dealt[:-7]), [position.rack, dealt[-7:]]
    for ply in range(plies):
        if move.kind == "exchange":
            return None
        racks[ply % 2] = move.leave + "".join(bag.pop(-(ply % 2)) for _ in move.tiles)
        board, _, scores, zeros = position.after(move).cgp.split()[:4]
        position = Position(f"{board} {racks[1 - ply % 2]}/ {scores} {zeros}")
        move = engine.best(position)
    return plain_turn(engine, position, move)


@pytest.mark.sanitized
@pytest.mark.parametrize("build", BUILDS)
def test_a_rollout_ends_in_its_last_turn_as_that_mover_saw_it(engine, build):
    fast, shown, compared = assemble(engine.lexicon, techniques=Techniques(build=build)), [], 0
    turns, width = played(engine, 3, 0)[0], 1 if build == "python" else 3

    def note(arrays):
        shown[:] = as_lists(arrays)
        return np.full(len(shown), 0.9)

    for plies, (position, _) in enumerate(turns[3 : 3 + 4 * width : 4], 1):
        problem, moves = pose(position, fast), engine.moves(position, width)
        horizon = EvaluatorHorizon(problem, note)
        with RolloutRunner(problem, moves, {b"": 1}, WinModel(), 1, horizon) as runner:
            wins, _ = runner.values(runner.run(range(width), np.arange(width), plies))
            assert wins == pytest.approx(0.1 if plies % 2 else 0.9, abs=0.002)
            for n, row in enumerate(shown):
                dealt = MoveMaker(engine.rules).tiles(runner.deals().dealing(n // width))
                if expected := last_turn(engine, position, moves[n % width], dealt, plies):
                    assert row == expected
                    compared += 1
    assert compared > 2 * width**3 // 3


def test_the_evaluator_orders_the_moves_and_equity_breaks_ties(engine):
    moves = engine.moves(MIDDLE, 100)
    ranked = rank(MIDDLE, engine, evaluator=fond_of_j)
    assert list(map(str, ranked)) == list(map(str, sorted(moves, key=lambda x: "J" not in x.leave)))
    assert (ranked[0].win, ranked[-1].win) == (0.75, 0.25) and "J" not in moves[0].leave
    everything = rank(MIDDLE, engine, evaluator=fond_of_j, candidates=None)
    assert len(everything) == len(engine.moves(MIDDLE, None))


def test_it_chooses_the_candidates_and_gives_the_chances(engine):
    found = simulate(MIDDLE, engine, evaluator=fond_of_j, top=3, rollouts=100, replies=True, seed=1)
    favourites = rank(MIDDLE, engine, evaluator=fond_of_j)[:3]
    assert set(map(str, found.moves)) == set(map(str, favourites))
    assert all(x.replies.mean_score > 10 for x in found.moves)
    for plies, win in (1, 0.7), (2, 0.3):
        flat = simulate(
            MIDDLE, engine, evaluator=lambda x: 0.3 + 0 * x["score"], plies=plies, rollouts=20
        )
        assert [x.win for x in flat.moves] == pytest.approx([win] * 15, abs=0.002)
    assert "J" in best(MIDDLE, engine, evaluator=fond_of_j, rollouts=30).analysis.moves[0].leave


def test_it_sees_the_same_batches_on_the_callers_thread_whatever_the_other_rack(engine):
    def seen(position, threads):
        batches = []

        def note(turns):
            assert threading.current_thread() is threading.main_thread()
            batches.append({name: x.tobytes() for name, x in turns.items()})
            return by_lead(turns)

        found = simulate(position, engine, evaluator=note, rollouts=200, seed=1, threads=threads)
        return batches, found.moves

    assert seen(MIDDLE, 1) == seen(MIDDLE.replace("S/", "S/QUIZ?ED"), 3)


def test_a_stop_is_answered_after_one_more_batch(engine):
    sizes = []

    def note(turns):
        sizes.append(len(turns["score"]))
        return by_lead(turns)

    found = simulate(MIDDLE, engine, evaluator=note, top=100, stop=lambda: len(sizes) > 3)
    assert len(sizes) <= 5 and max(sizes) <= 1024 and found.moves[0].rollouts >= 20


def test_a_finished_game_goes_by_its_result(engine):
    position = next(x for x, _ in played(engine, 3, 0)[0] if x.bag_size < 4)
    listed = {"moves": engine.moves(position, 3), "rollouts": 400, "seed": 1}
    mine = simulate(position, engine, evaluator=lambda x: 0 * x["score"], **listed)
    usual = simulate(position, engine, **listed)
    assert mine.moves[0].win == pytest.approx(usual.moves[0].win, abs=0.01)


def test_a_rack_that_is_partly_known_is_shown_whole(engine):
    def has_e(turns):
        assert set(turns["rack"].sum(1)) == {7} and set(turns["unseen"].sum(1)) == {90}
        return turns["rack"][:, 5] > 0

    ranked = rank(f"{CAT} JKO/ 0/10 0", engine, evaluator=has_e, candidates=4)
    assert len({x.win for x in ranked}) == 1 and 0.2 < ranked[0].win < 0.7


def needs_the_result(turns):
    return turns["result"]


@pytest.mark.parametrize(
    ("evaluator", "message"),
    [
        (lambda x: by_lead(x)[:, None], r"the shape \(100, 1\); it must be \(100,\)"),
        (lambda x: by_lead(x)[1:], r"the shape \(99,\)"),
        (lambda x: 0.5, r"the shape \(\)"),
        (lambda x: None, "an array of numbers, not NoneType"),
        (lambda x: ["0.5"] * 100, "an array of numbers, not an array of <U3"),
        (lambda x: [[1], [1, 0]], "what is not an array"),
        (lambda x: np.where(np.arange(100) == 7, np.nan, 0.5), "NaN in row 7 of 100"),
        (lambda x: x["score"], r"returned \d\d in row 0 .* from 0 to 1"),
        (lambda x: -by_lead(x), r"returned -0\.\d+ in row 0"),
        (needs_the_result, r"needs_the_result raised KeyError: 'result' \(test_evaluators.py, l"),
        ("model.py", "an evaluator is a function, not str"),
    ],
)
def test_a_wrong_answer_gets_a_clear_error(engine, evaluator, message):
    for search in rank, simulate:
        with pytest.raises(EvaluatorError, match=message):
            search(MIDDLE, engine, evaluator=evaluator)


def test_a_late_failure_ends_the_simulation(engine):
    calls = count()
    with pytest.raises(EvaluatorError, match="NaN"):
        simulate(MIDDLE, engine, evaluator=lambda x: by_lead(x) * (next(calls) < 3 or np.nan))
    with pytest.raises(InputError, match="only one"):
        simulate(MIDDLE, engine, evaluator=by_lead, model=WinModel())
