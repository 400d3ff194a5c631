"""The kernels against the plain reference, on random rules, words and boards."""

import json
import random
from dataclasses import astuple
from functools import cache
from itertools import product

import pytest

from kibitz.core.native.builds import UNCOMPILED
from kibitz.scrabble import Engine, Layout, Move, Position, Rules, TileSet
from kibitz.scrabble.engine.backend import Techniques
from kibitz.scrabble.engine.engine import assemble
from kibitz.scrabble.position.move import move_of, play_of
from kibitz.scrabble.position.position import raw_of
from kibitz.words import Lexicon
from tests.scrabble.engine.reference import placements
from tests.support import COMPILED, SHARED, needs_shared

MANY_LETTERS = [*"ABCDEFGHIJKLMNOPQRSTUVWXYZАБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯΓΔΘΛΞΠ"]
VARIANTS = [
    {"blanks_for_graph": 3},
    {"blanks_for_graph": 0},
    {"affixes": False, "virtual_filling": False},
    {"ceilings": False},
]


def seeds(count, repeated):
    """CI runs the first few again, on its slower builds."""
    marks = [pytest.mark.sanitized, pytest.mark.no_vectors]
    return [pytest.param(x, marks=marks if x < repeated else ()) for x in range(count)]


@cache
def random_case(seed):
    """A small alphabet, or a few letters of a large one that share bits when folded."""
    rng = random.Random(seed)
    alphabet, used = rng.choice(
        [
            (list("ABC"), list("ABC")),
            (list("ABCDE"), list("ABCDE")),
            (["C", "CH", "H", "O"], ["C", "CH", "H", "O"]),
            (MANY_LETTERS, [MANY_LETTERS[i] for i in (0, 31, 32, 62)]),
        ]
    )
    tiles = {x: (250 if x in used else 0, rng.randint(0, 10)) for x in alphabet}
    rows, columns = rng.choice([(5, 5), (8, 9), (3, 21), (21, 2), (15, 4)])
    kinds = rng.choice(["......'\"-=", "..........'\"^-=~#"])
    squares = [
        rng.choices(kinds if rows * columns < 40 else "." * 16 + kinds, k=columns)
        for _ in range(rows)
    ]
    squares[rows // 2][columns // 2] = "-"
    rules = Rules(
        TileSet({"?": (250, rng.choice([0, 0, 3])), **tiles}),
        Layout(map("".join, squares)),
        bingo_bonus=rng.choice([0, 50]),
    )
    lengths = [2] * 8 + [3] * 12 + [4] * 12 + [5, 6, 7, 7, 8, 9] * 3 + [17, 21]
    words = {tuple(rng.choices(used, k=length)) for length in lengths}
    lexicon = Lexicon.from_words(map("|".join, words), alphabet=rules.tiles.alphabet, max_length=21)

    # Loose tiles, which make phonies, and most of a long word.
    density = rng.choice([0, 0.05, 0.15, 0.3])
    cells = [
        [rng.choice(used) if x != "#" and rng.random() < density else "." for x in row]
        for row in squares
    ]
    if density and rng.random() < 0.7:
        word, row = (
            rng.choice(sorted(words, key=lambda x: (len(x), x))[-6:]),
            rng.randrange(rows),
        )
        for column, letter in enumerate(word[:columns]):
            if squares[row][column] != "#":
                cells[row][column] = rng.choices([letter, letter.lower(), "."], [7, 1, 2])[0]
    blanks = rng.choice([0, 0, 0, 1, 1, 2, 2, 3])
    rack = (["?"] * blanks + rng.choices(used, k=7))[: rng.choice([1, 3, 6, 7, 7, 7, 7])]
    position = Position("\n".join(map(" ".join, cells)), rack="|".join(rack) + "|", rules=rules)
    return lexicon, position, cache(lambda: placements(position, words, rack))


def tiles_put_down(position, move):
    before, after = position.board, position.after(move).board
    return frozenset(
        ((row, column), tile)
        for row, line in enumerate(after)
        for column, tile in enumerate(line)
        if tile != before[row][column]
    )


def squares_of(position, move):
    """Where the tiles go, from the move's fields alone."""
    if move.kind != "play":
        return frozenset()
    board = position.board
    if move.across:
        line = [(move.row, column) for column in range(move.column, len(board[0]))]
    else:
        line = [(row, move.column) for row in range(move.row, len(board))]
    free = [(row, column) for row, column in line if not board[row][column]]
    return frozenset(zip(free, move.tiles, strict=False))


@pytest.mark.slow
@pytest.mark.parametrize("seed", seeds(60, 12))
def test_the_moves_are_those_of_the_reference(seed):
    lexicon, position, reference = random_case(seed)
    engine, expected = Engine(lexicon, position.rules), reference()
    moves = engine.moves(position, None)
    plays = [move for move in moves if move.kind == "play"]
    assert moves.plays == len(plays) == len(expected)
    assert {tiles_put_down(position, move): move.score for move in plays} == expected
    assert [move.equity for move in moves] == sorted((move.equity for move in moves), reverse=True)
    for move in moves[:12]:
        scoring = engine.score(position, move)
        assert (scoring.score, scoring.invalid) == (move.score, ())
        assert position.after(move).opponent_rack == move.leave
        assert position.after(move.display) == position.after(move)
        assert squares_of(position, move) == tiles_put_down(position, move)
        assert astuple(Move(*astuple(move)[:4]))[:-1] == astuple(move)[:-1]
        record, play = raw_of(position), play_of(move, position.rules)
        assert astuple(move_of(play, move.equity, record, position.rules)) == astuple(move)
    written = [tuple(each.values()) for each in json.loads(moves.to_json())["moves"]]
    assert written == [(move.text, move.score, move.leave, move.equity) for move in moves]

    by_score = engine.moves(position, None, by="score")
    assert [move.score for move in by_score] == sorted((move.score for move in moves), reverse=True)
    assert list(engine.moves(position, None, threads=3)) == list(moves)


def check_variants(seed, builds, variants):
    lexicon, position, _ = random_case(seed)
    engine = Engine(lexicon, position.rules)
    moves, by_score = engine.moves(position, None), engine.moves(position, None, by="score")
    for build, variant in product(builds, variants):
        techniques = Techniques(build=build, **variant)
        other = assemble(lexicon, position.rules, engine.leaves, techniques=techniques)
        assert other.moves(position, None).to_json() == moves.to_json()
        for top in 1, 5, 40:
            assert other.moves(position, top)[:] == moves[:top]
            assert other.moves(position, top, by="score")[:] == by_score[:top]


@pytest.mark.slow
@pytest.mark.parametrize("seed", seeds(60, 40))
def test_every_build_and_filler_finds_the_same_moves(seed):
    check_variants(seed, COMPILED, VARIANTS)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_the_uncompiled_kernels_find_the_same_moves(seed):
    check_variants(seed, [UNCOMPILED], [VARIANTS[seed % len(VARIANTS)]])


@pytest.mark.slow
def test_the_random_cases_are_rich():
    found = [random_case(seed)[2]() for seed in range(60)]
    assert sum(len(plays) > 20 for plays in found) > 20
    assert sum(any(len(play) == 7 for play in plays) for plays in found) > 5


@pytest.mark.slow
@pytest.mark.parametrize("seed", seeds(24, 6))
def test_ceilings_hold_for_values_that_16_bits_do_not(seed, tmp_path):
    rng = random.Random(seed)
    dearest, row = [(10, "~~~~=^^.."), (40, "~~=^^...."), (1000, "~^^......")][seed % 3]
    tiles = {x: (50, rng.choice([0, 1, dearest])) for x in "?AB"} | {"C": (50, dearest)}
    squares = ["".join(rng.sample(row, 9)) for _ in range(3)]
    rules = Rules(TileSet(tiles), Layout(squares), bingo_bonus=rng.choice([0, 10_000]))
    words = {tuple(rng.choices("ABC", k=rng.randint(2, 8))) for _ in range(150)}
    lexicon = Lexicon.from_words(map("".join, words), alphabet=rules.tiles.alphabet)
    kept = {"".join(sorted(rng.choices("?ABC", k=rng.randint(1, 6)))) for _ in range(200)}
    worths = [-10_000, -4000.001, -0.001, 0.001, 0.999, 3999.5, 10_000]
    path = tmp_path / "leaves.csv"
    path.write_text("".join(f"{leave},{rng.choice(worths)}\n" for leave in sorted(kept)))
    board = "\n".join(" ".join(rng.choices("ABC.", [1, 1, 1, 20], k=9)) for _ in range(3))
    rack = rng.choices("?ABC", [1, 5, 5, 5], k=7)
    position = Position(board, rack="".join(rack), rules=rules)
    for build in COMPILED:
        engine = assemble(lexicon, rules, path, techniques=Techniques(build=build))
        for by in "equity", "score":
            moves = engine.moves(position, None, by=by)
            for top in 1, 3, 30:
                assert engine.moves(position, top, by=by)[:] == moves[:top]
    expected = placements(position, words, rack)
    assert sorted(x.score for x in moves if x.kind == "play") == sorted(expected.values())
    assert expected


@pytest.mark.sanitized
@pytest.mark.no_vectors
@pytest.mark.parametrize("seed", range(24))
def test_boards_kept_up_move_by_move_play_the_same_games(seed):
    lexicon, position, _ = random_case(seed)
    variants = [Techniques(updates=False, ceilings=False, affixes=False, blanks_for_graph=0)]
    variants += [Techniques(build=build) for build in COMPILED]
    engines = [assemble(lexicon, position.rules, techniques=x) for x in variants]
    assert len({engine.autoplay(4, seed=seed) for engine in engines}) == 1


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize(("build", "blanks_for_graph"), [(COMPILED[0], 0), *product(COMPILED, [3])])
def test_the_reference_answers(engine, build, blanks_for_graph):
    techniques = Techniques(build=build, blanks_for_graph=blanks_for_graph)
    engine = assemble(engine.lexicon, techniques=techniques)
    rows = [json.loads(line) for line in (SHARED / "scrabble/plays.jsonl").read_text().splitlines()]
    for row, moves in zip(rows, engine.batch([row["cgp"] for row in rows], None), strict=True):
        answer = json.loads(moves.to_json())
        assert answer["plays"] == row["plays"]
        assert sum(move["score"] for move in answer["moves"]) == row["score_sum"]
        assert str(engine.best(row["cgp"])) == answer["moves"][0]["move"]
        assert engine.moves(row["cgp"], 1, by="score")[0].score == (row["best_score"] or 0)
        if row["best"]:
            assert engine.score(row["cgp"], row["best"]).score == row["best_score"]


@pytest.mark.sanitized
@pytest.mark.no_vectors
def test_a_long_list_of_the_best_is_the_start_of_the_full_one(engine):
    position = Position(rack="??AEIRS")
    everything = engine.moves(position, None)
    assert len(everything) > 20_000
    for top in 33, 2048, 3000, len(everything) + 1:
        assert engine.moves(position, top)[:] == everything[:top]
        assert engine.moves(position, top, threads=2)[:] == everything[:top]
