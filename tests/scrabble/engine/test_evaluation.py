from collections import Counter
from itertools import islice, product
from math import prod

import numpy as np
import pytest

from kibitz.core import FileFormatError
from kibitz.core.io import tables
from kibitz.core.tasks.task import Task
from kibitz.scrabble import Position, Rules
from kibitz.scrabble.engine.backend import Techniques
from kibitz.scrabble.engine.engine import assemble
from kibitz.scrabble.engine.evaluation import (
    FORMAT,
    HIDDEN,
    INPUTS,
    evaluated,
    inputs_for,
    load_weights,
)
from kibitz.scrabble.training.evaluation import Example, fit, loss_gradient
from tests.scrabble.engine.reference import LETTER_PREMIUM, WORD_PREMIUM
from tests.scrabble.test_simulation import positions
from tests.support import BUILDS, cgp


def network(weights, inputs):
    rows = np.asarray(weights).reshape(INPUTS + 2, HIDDEN)
    return np.maximum(inputs @ rows[:INPUTS] + rows[INPUTS], 0) @ rows[-1]


def plain_prospects(position, lexicon, kept, unseen, draws):
    """Every stretch of every line, for an engine that uses no affixes."""
    tiles, pool = position.rules.tiles, unseen.total()
    points = dict(zip(tiles.alphabet.letters, tiles.points[1:], strict=True))
    copies = {x: kept.count(x) + unseen[x] * draws / pool for x in points}
    hazard = {
        x: 4 * kept.count(x) + unseen[x] * draws / (pool - 0.75 * draws) for x in [*points, "?"]
    }

    def face(text):
        return sum(points.get(x, 0) for x in text)

    def square(column, row, premium):
        before, after = column[:row].rpartition(".")[2], column[row + 1 :].partition(".")[0]
        fits = [x for x in points if not before + after or before + x + after in lexicon]
        h = hazard["?"] / 4 + sum(hazard[x] for x in fits)
        count, total, squares = (sum(copies[x] * points[x] ** n for x in fits) for n in range(3))
        usual = total / (count + 1e-9)
        letter, word = LETTER_PREMIUM.get(premium, 1), WORD_PREMIUM.get(premium, 1)
        cross = word * bool(before + after)
        fit = bool(fits) * (1 - 1 / (1 + h + h**2 / 2 + h**3 / 6))
        dearer = squares / (total + 1e-18) - usual
        return fit, usual, dearer, letter, word, cross * letter, cross * face(before + after)

    rows, bests = ["".join(x or "." for x in row) for row in position.board], []
    columns = ["".join(x) for x in zip(*rows, strict=True)]
    for (lines, others), at in product([(rows, columns), (columns, rows)], range(15)):
        line, premiums, best = lines[at], position.rules.layout.squares[at], np.zeros((5, 3))
        free = {n: square(others[n], at, premiums[n]) for n in range(15) if line[n] == "."}
        for start, end in product(range(15), range(16)):
            used, word = [free[n] for n in range(start, end) if n in free], line[start:end]
            whole = f".{line}"[start] == f"{line}."[end] == "." and len(word) > 1
            if not (whole and 0 < len(used) <= len(kept) + draws):
                continue
            fit, usual, dearer, letter, times, cross, base = map(np.array, zip(*used, strict=True))
            through = len(word) - len(used)
            listed_across = lines is columns and len(used) == 1 and cross.any()
            if (through or cross.any()) and not listed_across:
                score = prod(times) * (face(word) + usual @ letter + max(0, *(dearer * letter)))
                score += usual @ cross + base.sum() + max(0, *(dearer * cross))
                gain = max(0, score + (30 if len(used) == 7 else -8))
                group = [0, 0, 1, 2, 3, 3, 4][len(used) - 1], min(through, 2)
                worth = prod(fit) * gain**2 / (gain + 20) / (face(word) + 3)
                best[group] = max(best[group], worth)
        bests.append(best.ravel())
    return [*np.sum(bests, 0), *np.max(bests, 0)]


@pytest.mark.slow
def test_prospects_are_the_plain_ones(engine):
    plain = assemble(engine.lexicon, techniques=Techniques(affixes=False))
    for position in islice(positions(engine, 2), 1, None, 4):
        inputs, unseen = inputs_for(plain, position), Counter(position.unseen)
        move = engine.moves(position, len(inputs))[-1]
        after, draws = position.after(move), min(position.bag_size, 7 - len(move.leave))
        theirs = plain_prospects(after, engine.lexicon, "", unseen, min(7, unseen.total()))
        mine = plain_prospects(after, engine.lexicon, move.leave, unseen, draws)
        assert inputs[-1, :60] == pytest.approx(theirs + mine, abs=1e-6)


def test_an_evaluation_is_equity_and_the_network(engine):
    weights, changed = load_weights(), 0
    for position in filter(lambda x: x.bag_size, positions(engine, 1)):
        likely = list(engine.moves(position, 16))
        likely = [x for x in likely if x.equity >= likely[0].equity - 20]
        changes = network(weights, inputs_for(engine, position))
        expected = {x.text: x.equity + y for x, y in zip(likely, changes, strict=True)}
        found = evaluated(engine, position, weights)
        assert {x.text: x.equity for x in found} == pytest.approx(expected, abs=0.002)
        assert [x.equity for x in found] == sorted((x.equity for x in found), reverse=True)
        changed += found[0].text != likely[0].text
    assert changed


@pytest.mark.parametrize("build", BUILDS)
def test_every_build_evaluates_alike(engine, build):
    other = assemble(engine.lexicon, techniques=Techniques(build=build))
    for position in list(positions(engine, 3))[2::19]:
        assert np.array_equal(inputs_for(other, position), inputs_for(engine, position))
        assert list(evaluated(other, position, load_weights())) == list(
            evaluated(engine, position, load_weights())
        )


def test_a_win_by_going_out_is_taken(engine):
    last = list(positions(engine, 1))[-1]
    board, racks = last.cgp.split()[:2]
    weights = np.zeros((INPUTS + 2, HIDDEN))
    weights[67, 0], weights[-1, 0] = 1, 1000  # a liking for tiles left on the rack
    chosen = [
        evaluated(engine, Position(f"{board} {racks} {scores} 0"), weights.ravel().data)[0].leave
        for scores in ("500/0", "0/500")
    ]
    assert chosen[0] == "" != chosen[1]


@pytest.mark.sanitized
@pytest.mark.parametrize("racks", ["/", "Q/", "??VVWWQ/"])
def test_odd_racks_and_scores(engine, racks):
    position = Position(cgp(racks=racks).replace("0/0", "-99999/99999"))
    texts = {x.text for x in evaluated(engine, position, load_weights())}
    assert engine.best(position).text in texts


@pytest.mark.sanitized
def test_another_board(engine):
    large = assemble(engine.lexicon, Rules(layout="super"))
    for position in islice(positions(large, 1), 0, None, 9):
        assert np.isfinite(inputs_for(large, position)).all()


@pytest.mark.parametrize("data", [b"", bytes(12), np.full(3008, np.nan, "<f4").tobytes()], ids=len)
def test_damaged_weights(tmp_path, data):
    tables.save(FORMAT, tables.Tables({}, {"weights": memoryview(data)}), tmp_path / "x")
    with pytest.raises(FileFormatError, match="x: the evaluation is damaged"):
        load_weights(tmp_path / "x")


def test_the_gradient_is_that_of_the_loss():
    rng = np.random.default_rng(1)
    weights, step = rng.normal(0, 0.1, (2, INPUTS + 2, HIDDEN))
    batch = Example(rng.normal(size=(5, 16, INPUTS)), *rng.random((2, 5, 16)))

    def loss(weights):
        errors = network(weights, batch.inputs) - batch.targets / 5
        means = (errors * batch.weights).sum(1) / batch.weights.sum(1)
        return (batch.weights * (errors - means[:, None]) ** 2).sum() / 2

    slope = (loss(weights + 1e-7 * step) - loss(weights - 1e-7 * step)) / 2e-7
    assert (loss_gradient(weights, batch) * step).sum() == pytest.approx(slope, rel=1e-5)


@pytest.mark.slow
def test_a_fit_finds_what_differs_within_positions():
    rng = np.random.default_rng(1)
    inputs = rng.normal(10, 3, (1000, 16, INPUTS)).astype(np.float32)
    changes = abs(inputs[..., 3] - 10) + rng.normal(0, 50, (1000, 1))
    examples = list(
        map(Example, inputs, changes.astype(np.float32), np.ones((1000, 16), np.float32))
    )
    errors = network(fit(examples, 1, Task()), inputs) - changes
    assert errors.std(1).mean() < 0.2 * changes.std(1).mean()
