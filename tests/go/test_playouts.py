import math
from collections import Counter
from itertools import islice

import pytest

from kibitz.fair.kernels.stream import Stream as PlainStream
from kibitz.go import Board, playouts
from kibitz.go.points import PASS, other, vertices
from kibitz.go.search import mogo
from kibitz.go.search.options import EYES, POLICIES
from tests.go.plain import (
    BUILDS,
    CORNERS,
    SIDES,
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


def test_light_playouts_have_the_published_length_and_winner():
    result = playouts(Board(9), 60_000, seed=1)
    assert result.mean_moves == pytest.approx(111.05, abs=0.25)
    assert result.black_wins == pytest.approx(0.4215, abs=0.007)


def test_a_seed_repeats_on_any_threads():
    first, second = (playouts(Board(5, 3), 500, policy="mogo", seed=3, threads=n) for n in (1, 3))
    assert first == second != playouts(Board(5, 3), 500, policy="mogo", seed=4)
    assert first.draws > 0


@pytest.mark.slow
@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize(("size", "every"), [(2, 1), (3, 1), (6, 2), (7, 5), (9, 9), (19, 150)])
def test_the_kernels_board_follows_the_rules(build, size, every):
    backend = backend_for(size, build)
    stones = backend.stones(Board(size))
    for number, board in enumerate(random_game(size, size)):
        if number:
            stones.move(backend.points[board.moves[-1][1]])
        if number % every == 0:
            expected = [
                (1 + (board[x] == "white"), len(chain(board, x)), len(liberties(board, x)), False)
                if board[x]
                else (0, 0, 99, bool(played(board, x)))
                for x in vertices(size)
            ]
            assert stones.state() == expected == backend.stones(board).state()


@pytest.mark.sanitized
@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("policy", POLICIES)
def test_playouts_are_legal_games_and_are_counted_by_area(build, policy):
    for size in (2, 5, 9) if build == "python" else (2, 5, 9, 13, 19):
        backend = backend_for(size, build, policy=policy)
        kernel = backend.playouts(size)
        kernel.many(backend.stones(board := Board(size, 0)), 0, 0, 1)
        moves, score = kernel.latest()
        for move in moves:
            board = board.play(backend.names[move], superko=False)
        assert score == board.score()
        assert board.over or len(moves) == 3 * size * size + 20


def plain_light_playout(board, dice):
    """With the generator of `VectorPlayouts`: each step picks a point not an eye, nor refused."""
    a, b, c = dice
    refused, mask = set(), (1 << 30) - 1
    while not board.over and len(board.moves) < 3 * board.size**2 + 20:
        thrown = (a + b + 1) & mask
        a, b, c = b ^ b >> 9, 9 * c & mask, ((c << 21 | c >> 9) + thrown) & mask
        empty = (x for x in vertices(board.size) if not board[x] and x not in refused)
        options = [x for x in empty if not is_eye(board, x) and not is_ko(board, x)]
        move = options[(thrown >> 9) * len(options) >> 21] if options else PASS
        if after := played(board, move):
            board, refused = after, set()
        else:
            refused.add(move)
    return board


def is_ko(board, move):
    return not played(board, move) and played(board.play(PASS).play(PASS), move)


@pytest.mark.no_vectors
@pytest.mark.sanitized
@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize(("size", "count"), [(2, 20), (4, 20), (7, 2)])
def test_playouts_in_lanes_are_the_plain_ones(build, size, count):
    backend, start, ends = backend_for(size, build), Board(size, 0), []
    for number in range(count):
        stream = PlainStream((1, 2, 3, 4))
        stream.start(number)
        ends.append(plain_light_playout(start, [stream.below(1 << 30) for _ in range(3)]))
    kernel = backend.kernels.VectorPlayouts(
        backend.stones(start), backend.kernels.Stream((1, 2, 3, 4))
    )
    assert kernel.many(backend.stones(start), 0, 0, count) == (
        sum(len(x.moves) for x in ends),
        sum(x.score() > 0 for x in ends),
        sum(x.score() == 0 for x in ends),
    )


def choices(board, count, **options):
    backend = backend_for(board.size, **options)
    return Counter(backend.names[x] for x in backend.policy(1).sample(backend.stones(board), count))


@pytest.mark.slow
@pytest.mark.parametrize("rule", EYES)
def test_light_moves_are_those_that_fill_no_eye(rule):
    for seed in range(6):
        for board in islice(random_game(5, seed), 12, None):
            found = choices(board, 400, policy="light", eyes=rule)
            assert set(found) == (playable(board, rule) or {PASS})


def test_light_moves_are_equally_likely_beside_refused_ones():
    board = drawn(".X.X. XXXXX OOOO. .O.O. OOO..")
    found = choices(board, 40_000, policy="light")
    assert set(found) == playable(board)
    for count in found.values():
        assert abs(count - 40_000 / len(found)) < 4 * math.sqrt(count)


def in_atari(board, colour):
    return {min(free) for x in board.stones(colour) if len(free := liberties(board, x)) == 1}


def is_mogo_pattern(board, point):
    code = 0
    for place, step in enumerate(SIDES + CORNERS):
        there = [board[x] for x in near(board, point, [step])] or ["black", "white"]
        code |= (
            (board.mover in there) + 16 * (other(board.mover) in there)
        ) << place + place // 4 * 4
    return mogo.table()[code]


@pytest.mark.slow
@pytest.mark.parametrize("policy", ["atari", "mogo", "mogo_swapped"])
def test_heavier_policies_take_the_first_rule_that_offers_a_move(policy):
    used = set()
    for board in (x for seed in range(3) for x in islice(random_game(6, seed), 1, None)):
        last, enemy = board.moves[-1][1], other(board.mover)
        beside, corners = (
            ([], []) if last == PASS else (near(board, last), near(board, last, CORNERS))
        )
        pressed = [x for x in beside if board[x] == board.mover and len(liberties(board, x)) == 1]
        escapes = {min(liberties(board, x)) for x in pressed} & playable(board)
        extend = {
            x for x in escapes if len(liberties(played(board, x), x) - set(board.stones(enemy))) > 1
        }
        pattern = {x for x in beside + corners if not board[x] and is_mogo_pattern(board, x)}
        capture = in_atari(board, enemy)
        rules = {
            "atari": [capture | in_atari(board, board.mover)],
            "mogo": [extend, pattern, capture],
            "mogo_swapped": [extend, capture, pattern],
        }[policy]
        offers = [rule & playable(board) for rule in rules] + [playable(board) or {PASS}]
        used.add(first := next(n for n, offer in enumerate(offers) if offer))
        assert set(choices(board, 600, policy=policy)) == offers[first]
    assert len(used) == len(offers)


def test_a_self_atari_is_punished_as_often_as_asked():
    board = drawn("..... ..... ..X.. .X.X. .....", "white").play("C2")
    share = choices(board, 10_000, policy="punish", punish=0.25)["C1"] / 10_000
    assert share == pytest.approx(0.25 + 0.75 / 21, abs=0.02)


@pytest.mark.parametrize(
    ("picture", "matches"),
    [
        ("..... .XOX. ..... ..... .....", True),
        ("..... .OXO. ..... ..... .....", True),
        ("..... .XO.. .O... ..... .....", True),  # a cut
        ("..... .XOO. .O.O. ..... .....", False),  # into a tiger's mouth
        ("..... .XOO. ..... ..... .....", True),
        ("..... .OXX. ..... ..... .....", False),  # for the other colour only
        ("..... ..X.. ..... ..... .....", False),
    ],
)
def test_mogo_patterns(picture, matches):
    assert is_mogo_pattern(drawn(picture), "C3") == matches
