"""Each search's statistics and choices, against a plain tree fed the same scripted playouts."""

import math
import random
from collections import defaultdict

import pytest

from kibitz.core.io import tables
from kibitz.go import Board
from kibitz.go.points import PASS
from kibitz.go.search.search import Node
from tests.go.plain import BUILDS, backend_for, drawn, playable, played

START = drawn("..O.. .XO.. .XOX. .XO.. .....")


class PlainTree:
    """Keyed by the moves that lead to a node."""

    def __init__(self, options, root):
        self.options, self.root, self.rave = options, root, options.search == "rave"
        self.visits, self.wins, self.seen, self.seen_wins = (defaultdict(float) for _ in range(4))
        self.children = {(): playable(root) | {PASS}}

    def score(self, parent, move):
        node, total = (*parent, move), max(self.visits[parent], 1)

        def bound(wins, count, constant, total):
            width = constant * math.sqrt(math.log(max(total, 1)))
            return wins / count + width / math.sqrt(count) if count else width

        score = bound(self.wins[node], self.visits[node], self.options.exploration, total)
        if self.rave:
            seen = sum(self.seen[*parent, x] for x in self.children[parent])
            later = bound(
                self.seen_wins[node], self.seen[node], self.options.rave_exploration, seen
            )
            beta = math.sqrt(self.options.equivalence / (3 * total + self.options.equivalence))
            score = (1 - beta) * score + beta * later
        return score + 100 * (not self.visits[node])

    def check_descent(self, line):
        board = self.root
        for depth in range(len(line) + 1):
            node = line[:depth]
            if node not in self.children and self.visits[node] + 1 > self.options.expand:
                self.children[node] = playable(board) or {PASS}
            if depth == len(line):
                assert node not in self.children or board.over
                return board
            if self.options.search != "flat":
                best = max(self.score(node, move) for move in self.children[node])
                assert self.score(node, line[depth]) == pytest.approx(best, abs=1e-4)
            assert line[depth] in self.children[node]
            board = played(board, line[depth])

    def update(self, line, moves, peace, black_won):
        horizon = {"none": 0, "power": int(len(moves) ** 0.75), "capture": peace}
        counted = moves[: horizon.get(self.options.amaf, len(moves))]
        self.visits[()] += 1
        self.wins[()] += not black_won
        for depth, move in enumerate(line):
            parent, reward = line[:depth], black_won == (depth % 2 == 0)
            self.visits[*parent, move] += 1
            self.wins[*parent, move] += reward
            rest = counted[depth:]
            own = {
                x for x in self.children[parent] - {PASS} if x in rest and rest.index(x) % 2 == 0
            }
            own = own | {move} if self.rave and rest else own - {move}
            visits, wins = (self.seen, self.seen_wins) if self.rave else (self.visits, self.wins)
            for x in own:
                share = 1 / len(own) if self.options.amaf == "weighted" else 1
                visits[*parent, x] += share
                wins[*parent, x] += share * reward


def scripted(board, rng):
    for _ in range(rng.randrange(25)):
        move = rng.choice([*board.legal_moves()])
        board = played(board, move) or board.play(PASS)
    return board


def peace_of(board):
    """The moves before the first capture."""
    count, position = 0, START
    for colour, move in board.moves:
        before, position = position, played(position, move)
        enemy = "white" if colour == "black" else "black"
        if len(position.stones(enemy)) < len(before.stones(enemy)):
            break
        count += 1
    return count


def begun(board, build=None, nodes=20_000, **options):
    backend = backend_for(board.size, build, **options)
    tree = backend.kernels.Tree(tables.zeros(backend.kernels.node_bytes() * nodes))
    worker = backend.worker(tree, 1)
    worker.begin(backend.stones(board), board.komi, 0, memoryview(bytearray(8 * 432)).cast("q"))
    return backend, tree, worker


def walk(tree, names, index=0, line=()):
    yield line, Node(*tree.statistics(index))
    for child in tree.children(index):
        yield from walk(tree, names, child, (*line, names[tree.statistics(child)[0]]))


@pytest.mark.slow
@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize(
    "options",
    [
        {"search": "flat", "choice": "square"},
        {"search": "ucb1"},
        {"search": "ucb1", "amaf": "power"},
        {"search": "ucb1", "amaf": "capture"},
        {"search": "uct"},
        {"search": "uct", "expand": 3, "exploration": 0.2},
        {"search": "uct", "amaf": "weighted", "expand": 1.001},
        {"search": "rave", "equivalence": 50},
        {"search": "rave", "amaf": "power", "rave_exploration": 0.25},
    ],
    ids=lambda options: "-".join(map(str, options.values())),
)
def test_statistics_and_choices(build, options):
    backend, tree, worker = begun(START, build, **options)
    plain, rng = PlainTree(backend.options, START), random.Random(1)
    for _ in range(90):
        line = tuple(backend.names[point] for point in worker.scripted_descent())
        end = scripted(plain.check_descent(line), rng)
        moves = [move for _, move in end.moves]
        black_won = rng.random() < (0.9 if line[0] in ("C1", "D2") else 0.3)
        worker.scripted_playout([backend.points[move] for move in moves[len(line) :]], black_won)
        plain.update(line, moves, peace_of(end), black_won)
    nodes = dict(walk(tree, backend.names))
    assert set(nodes) == {(), *((*x, y) for x, moves in plain.children.items() for y in moves)}
    assert (max(map(len, nodes)) > 1) == (options["search"] in ("uct", "rave"))
    for line, node in nodes.items():
        expected = [x[line] for x in (plain.visits, plain.wins, plain.seen, plain.seen_wins)]
        assert list(node[1:5]) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("choice", "weight"),
    [
        ("uniform", lambda _: 1),
        ("linear", lambda rate: 1 + 99 * rate),
        ("square", lambda rate: rate**2),
        ("cube", lambda rate: rate**3),
    ],
)
def test_flat_search_draws_moves_by_their_weights(choice, weight):
    backend, tree, worker = begun(Board(2), search="flat", choice=choice)
    rates = {"A1": 0.9, "B1": 0.7, "A2": 0.5, "B2": 0.5, PASS: 0.4}
    for _ in range(30_000):
        worker.scripted_playout([], rates[backend.names[worker.scripted_descent()[0]]])
    total = sum(map(weight, rates.values()))
    for line, node in list(walk(tree, backend.names))[1:]:
        assert node.visits / 30_000 == pytest.approx(weight(rates[line[0]]) / total, abs=0.012)


@pytest.mark.sanitized
@pytest.mark.parametrize("build", BUILDS)
def test_packing_keeps_the_visited_branches_whole(build):
    backend, tree, worker = begun(Board(4), build, search="rave")
    tree.allow(300)
    assert worker.run(0) == 300
    before, room = dict(walk(tree, backend.names)), tree.room()
    tree.pack(5, 1)
    kept = {x: y for x, y in before.items() if not x or before[x[:-1]].visits >= 5}
    assert dict(walk(tree, backend.names)) == kept != before
    assert tree.room() - room == len(before) - len(kept)

    move = max((x for x in kept if len(x) == 1), key=lambda x: kept[x].visits)[0]
    assert tree.advance(backend.points[move])
    tree.pack(0, 0.5)
    halved = {x[1:]: y.visits / 2 for x, y in kept.items() if x[:1] == (move,)}
    assert {line: node.visits for line, node in walk(tree, backend.names)} == halved


@pytest.mark.sanitized
@pytest.mark.parametrize("build", BUILDS)
def test_a_full_tree_goes_on_searching(build):
    _, tree, worker = begun(Board(4), build, nodes=100, search="uct")
    tree.allow(200)
    assert worker.run(0) == 200
    assert 0 <= tree.room() < 17
