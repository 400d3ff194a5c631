"""The guided search's choices and corrections, followed one simulation at a time in plain terms."""

import math
from collections import defaultdict

import numpy as np
import pytest

from kibitz.go import Board
from kibitz.go.points import PASS, vertices
from kibitz.go.search import weights
from tests.go.test_search import begun, walk
from tests.support import COMPILED


def opinions(backend, board):
    """The network's chance and lead for the player who has just moved, in each symmetry."""
    network = backend.kernels.Network(board.size, weights.load().network)
    sign = 1 if board.mover == "black" else -1
    for symmetry in range(8):
        win, with_a_point = (
            network.predict(backend.stones(board), board.komi - sign * x, symmetry, 1)[1]
            for x in (0, 1)
        )
        odds, better_odds = (math.log(x / (1 - x)) for x in (win, with_a_point))
        yield np.array([1 - win, -odds / (better_odds - odds)])


def group_of(board):
    *_, (_, before), (colour, last) = board.moves
    if last == PASS:
        return colour, before, last
    rows = np.pad(np.reshape([str(board[x]) for x in vertices(board.size)], (board.size, -1)), 1)
    row, column = divmod(vertices(board.size).index(last), board.size)
    return colour, before, last, rows[row : row + 3, column : column + 3].tobytes()


def score(options, size, parent, child):
    visits = max(parent.visits, 1)
    usual = 1 - (parent.wins + 0.5) / (visits + 1) - options.caution
    rate = (child.wins + usual / 4) / (child.visits + 0.25)
    gain = (child.leads + child.visits * parent.leads / visits) / (child.visits + 0.25)
    bonus = options.exploration * child.prior * visits**0.4 / (child.visits + 1)
    return (1 - options.greed) * rate + options.greed * gain / (2 * size) + bonus


@pytest.mark.parametrize("build", COMPILED)
def test_each_simulation_chooses_and_corrects_as_the_manual_says(build):
    root = Board(7, 9).play("D4").play("D3").play("C3").play("E3")
    backend, tree, worker = begun(root, build, network_share=1)
    options, corrected = backend.options, 0
    own, groups, errors, weight = {}, {}, defaultdict(lambda: np.zeros(2)), defaultdict(float)
    for _ in range(120):
        before = dict(walk(tree, backend.names))
        tree.allow(1)
        worker.run(0)
        after = dict(walk(tree, backend.names))
        _, *path = (x for x in before if after[x].visits > before[x].visits)
        board = root
        for line in path:
            rivals = {x: y for x, y in before.items() if x and x[:-1] == line[:-1]}
            scores = {x: score(options, 7, before[line[:-1]], y) for x, y in rivals.items()}
            assert scores[line] == pytest.approx(max(scores.values()), abs=1e-4)
            groups[line] = group_of(board := board.play(line[-1]))
        results = {
            x: np.array([after[x].wins - before[x].wins, after[x].leads - before[x].leads])
            for x in path
        }
        *inner, leaf = path
        shift = options.correction * errors[groups[leaf]] / (weight[groups[leaf]] + 0.5)
        corrected += bool(shift.any())
        misses = [(abs(x + shift - results[leaf]).max(), x) for x in opinions(backend, board)]
        miss, own[leaf] = min(misses, key=lambda x: x[0])
        assert miss < 0.002
        for line in inner:
            weight[groups[line]] += (share := after[line].visits ** -0.25)
            errors[groups[line]] += share * (results[line] - own[line])
    assert corrected >= 3
