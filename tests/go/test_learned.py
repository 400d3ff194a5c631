"""What the learned playouts and the network are told, and how the playouts choose."""

from array import array
from collections import Counter
from itertools import islice
from math import prod

import pytest

from kibitz.go import Board
from kibitz.go.points import PASS, other, vertices
from kibitz.go.search import weights
from tests.go.plain import (
    BUILDS,
    backend_for,
    chain,
    drawn,
    is_eye,
    liberties,
    near,
    playable,
    played,
    random_game,
)  # fmt: skip

pytestmark = pytest.mark.sanitized

CONTACTS, FAR, REASONS = 65_536, 70_656, 141_312
LAST_LIBERTY, INTO_LADDER, VITAL = 4, 32, 2048
LADDERED = 1 << 22


def described(board, build=None):
    """Each move's places in the table, and that of "elsewhere"."""
    backend, rows = backend_for(board.size, build), array("i", [-1] * 4 * board.size**2)
    elsewhere = backend.policy(1).describe(backend.stones(board), memoryview(rows))
    places = {x: rows[4 * at : 4 * at + 4] for at, x in enumerate(vertices(board.size))}
    return {x: [y for y in row if y >= 0] for x, row in places.items() if row[0] >= 0}, elsewhere


def reasons(board, reason):
    found = described(board)[0].items()
    return {x for x, row in found if len(row) == 4 and (row[3] - REASONS) & reason}


def planes(board, build=None):
    backend, bits = backend_for(board.size, build), array("i", [0] * board.size**2)
    backend.kernels.Planes(board.size).describe(backend.stones(board), memoryview(bits))
    return dict(zip(vertices(board.size), bits, strict=True))


@pytest.mark.parametrize("build", BUILDS)
def test_features_say_what_is_on_the_board(build):
    for board in islice(random_game(6, 3), 5, None, 5):
        moves, bits = described(board, build)[0], planes(board, build)
        for point in playable(board) ^ set(moves):  # only a big self-atari is left out
            after = played(board, point)
            assert len(liberties(after, point)) == 1 and len(chain(after, point)) > 3
        for point, row in moves.items():
            states = [(row[1] % FAR - CONTACTS) >> 3 * side & 7 for side in range(4)]
            stones = [x for x in near(board, point) if board[x]]
            counts = [min(3, len(liberties(board, x))) for x in stones]
            kinds = [1 if board[x] == board.mover else 4 for x in stones]
            assert [x for x in states if x > 1] == list(map(sum, zip(kinds, counts, strict=True)))
            assert (len(row) == 4 and bool((row[3] - REASONS) & LAST_LIBERTY)) == (1 in counts)
        for point, found in bits.items():
            if board[point]:
                place = 4 * (board[point] != board.mover) + min(4, len(liberties(board, point)))
                assert found & 0x1FFFE == 1 << place
            else:
                assert (found & 0x1FE, bool(found >> 17 & 1)) == (0, is_eye(board, point))


@pytest.mark.no_vectors
def test_near_moves_are_drawn_by_their_weights():
    table = weights.load().playouts
    for board in islice(random_game(7, 2), 8, 50, 10):
        (moves, elsewhere), backend = described(board), backend_for(7)
        odds = {x: prod(table[at] for at in row) for x, row in moves.items() if len(row) == 4}
        total = sum(odds.values()) + table[elsewhere]
        seen = Counter(
            backend.names[x] for x in backend.policy(1).sample(backend.stones(board), 20_000)
        )
        assert set(seen) <= set(moves)
        for move, weight in odds.items():
            assert seen[move] / 20_000 == pytest.approx(weight / total, abs=0.015)


@pytest.mark.parametrize(
    ("bottom", "last", "vital"),
    [
        ("....... OOO.... ...O...", "D2", {"B1"}),  # three in a row
        ("OO..... ..OO... ...O...", "C3", {"B1"}),  # the bulky five
        ("....... OOOO... ....O..", "E2", set()),  # four in a row live
        ("OO..... ..O.... ..O....", "C3", set()),  # the square is dead as it stands
    ],
)
def test_nakade(bottom, last, vital):
    board = drawn("....... " * 4 + bottom)
    closing = "D1" if board["D1"] else "E1" if board["E1"] else "C1"
    board = board.set_up(white=[last], empty=[closing]).play(closing, "white")
    assert reasons(board, VITAL) == vital


def is_caught(board, prey):
    """Its owner moves first, and runs or captures. Every atari is tried."""
    around = {x for stone in chain(board, prey) for x in near(board, stone)}
    if any(board[x] == other(board.mover) and len(liberties(board, x)) == 1 for x in around):
        return False
    if not (ran := played(board, *liberties(board, prey))) or len(liberties(ran, prey)) == 1:
        return True
    chases = (played(ran, x) for x in liberties(ran, prey) if len(liberties(ran, prey)) == 2)
    return any(x and len(liberties(x, prey)) == 1 and is_caught(x, prey) for x in chases)


@pytest.mark.slow
@pytest.mark.parametrize("build", BUILDS)
def test_a_ladder_is_broken_by_the_stones_in_its_way(build):
    start, outcomes = Board(9).set_up(["C3"], ["B3", "C2", "D2"]), Counter()
    for breaker in [x for x in vertices(9) if x[0] > "D" and x[1] > "3"]:
        board = start.set_up([breaker]).play("C4", "white")
        outcomes[caught := is_caught(board, "C3")] += 1
        assert bool(planes(board, build)["C3"] & LADDERED) == caught, breaker
        assert reasons(board, INTO_LADDER) == ({"D3"} if caught else set()), breaker
    assert len(outcomes) == 2


def test_with_only_eyes_left_it_passes():
    board, backend = drawn(".X. XXX .X."), backend_for(3)
    assert {backend.names[x] for x in backend.policy(1).sample(backend.stones(board), 20)} == {PASS}
