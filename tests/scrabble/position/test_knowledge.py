"""Every search uses all that the mover has seen, and no more."""

import math
from collections import Counter
from itertools import combinations, permutations
from pathlib import Path

import pytest

from kibitz.scrabble import (
    Game,
    GameRecord,
    IllegalMoveError,
    Position,
    PositionError,
    Regulations,
    best,
    infer,
    simulate,
    solve,
)
from kibitz.scrabble.solver.worlds import Unseen
from tests.support import CAT, cgp

SAMPLE = Path(__file__).parents[3] / "docs" / "sample.gcg"


@pytest.fixture
def record():
    return GameRecord(SAMPLE)


def test_with_an_empty_bag_one_rack_gives_the_other(record):
    assert record.node(22).add("1K OORIE").position.rack == "ABLRST"
    after = record.position(22).after("M10 CLEE(K)")
    assert after.with_rack("EIJOORU").after("1K OORIE").rack == "ABLRST"
    board = after.cgp.split()[0]
    assert Position(f"{board} /EIJOORU 0/0 0").rack == "ABLRST"


@pytest.mark.slow
def test_a_withdrawn_phony_is_remembered(record, engine):
    record.node(21).add("M12 LE.").promote()
    record.end.set_rack("EIJOORU")
    node = record.end.add("O1 OURIJOE.").add(kind="withdrawn")
    node.set_rack("ABCERST")
    position = node.position
    assert position.bag_size == 1 and infer(position, engine=engine).known == "EIJOORU"
    for given in position, position.cgp:
        for found in (
            solve(given, engine, top=1, threads=1),
            best(given, engine, rollouts=2000).analysis,
        ):
            assert [(x.tiles, x.chance) for x in found.moves[0].draws] == [("L", 1)]
    later = node.add("-").add("-")
    assert "shown EIJOORU;" in later.position.cgp


def test_a_phony_is_forgotten_as_its_tiles_go(engine):
    game = Game(engine, Regulations(challenge="single"), position=cgp(racks="AEJKQVZ/"))
    for move, known in ("8G QJAVE", "AEJQV"), ("8G JAKE", "QV"), ("-Q", ""):
        game.play(move)
        if game.view().challengeable:
            game.play("challenge")
        assert infer(game.view().position, engine=engine, racks=50).known == known
        game.play("-")


@pytest.mark.slow
def test_the_movers_exchange_is_in_the_bag_until_the_opponent_draws(record, engine):
    start = record.position(22).cgp.split(" lm")[0] + " etl 1;"
    game = Game(engine, position=start)
    assert game.bag_size == 3
    game.play("-CLT")
    game.play("-")
    position = game.view().position
    assert "returned CLT 0;" in position.cgp
    answer = solve(
        position,
        engine,
        top=1,
        time=60,
        stop=iter([False] * 3000 + [True] * 10**6).__next__,
        threads=1,
    )
    assert {x.tiles for move in answer.moves for x in move.draws} <= set(
        map("".join, permutations("CLT"))
    )
    chances = {x.tile: x.chance for x in infer(position, engine=engine).tiles}
    assert [tile for tile, chance in chances.items() if chance > 0.999] == [
        x for x in chances if x in game.racks[1]
    ]


@pytest.mark.parametrize(
    ("bag", "returned", "kept"), [(2, b"\1\2", 2), (3, b"\1\1\3", 1), (1, b"\3", 4)]
)
def test_worlds_after_an_exchange_equal_a_count_of_the_deals(bag, returned, kept):
    pool = b"\1\1\1\2\2\3\4"
    marked = [pool.index(x) + returned[:n].count(x) for n, x in enumerate(returned)]
    deals = Counter()
    for held in combinations(set(range(len(pool))) - set(marked), kept):
        for order in permutations(set(range(len(pool))) - set(held), bag):
            deals[bytes(pool[x] for x in order)] += 1
    unseen = Unseen(b"", pool, bag, returned, kept)
    assert {x.bag: x.weight for x in unseen.worlds(True)} == deals
    assert sum(x.weight for x in unseen.worlds(False)) == unseen.weight == deals.total()
    assert math.perm(len(pool), bag) == unseen.orders and {x.bag for x in unseen.sample(3)} <= set(
        deals
    )


def test_a_short_rack_leaves_the_bag_as_it_is(record, engine):
    position = record.position(21).with_rack("DIL")
    assert position.bag_size == record.position(21).bag_size < 7 + 1
    assert record.position(22).with_rack("CEE").bag_size == 3
    short = record.position(22).with_rack("CEEL")
    assert all(x.kind != "exchange" for x in engine.moves(short.with_rack("C"), None))
    with pytest.raises(IllegalMoveError, match="which has 3"):
        engine.score(short.with_rack("C"), "-C")
    polls = iter([False] * 300 + [True] * 10**6).__next__
    solved = solve(short, engine, threads=1, stop=polls)
    assert solved.bag == 3 and not solved.proved and not any(x.proved for x in solved.moves)
    for answer in solved, simulate(short, engine, rollouts=20), best(short, engine, rollouts=20):
        assert "Only 4 of the mover's 7 tiles are known" in answer.notes[0]


def test_a_short_rack_with_an_empty_bag_is_no_proof(engine):
    text = (
        SAMPLE.read_text("utf-8").split(">club: EIJOORU")[0]
        + ">club: JO J11 JO +20 357\n#rack2 RST\n"
    )
    position = GameRecord.from_text(text).position()
    assert (position.bag_size, position.rack) == (0, "RST")
    for given in position, position.cgp:
        choice = best(given, engine, rollouts=100)
        assert not choice.proved and "Only 3 of the mover's 6" in choice.notes[0]
        assert simulate(given, engine, rollouts=20).moves[0].rollouts == 20
        assert all(x.equity <= x.score for x in engine.moves(given, None))


def test_the_last_move_is_spelled_out_and_read_back(record, engine):
    assert "lm D3.MOORAGE; lex" in record.position(3).cgp
    for turn in range(2, record.turns + 1):
        position, made = record.position(turn), record.node(turn - 1).event
        assert (
            f"lm {made.display.replace(' ', '.').replace('(', '').replace(')', '')};"
            in position.cgp
        )
        assert infer(position.cgp, engine=engine, racks=1).move == made.move


def test_a_last_move_that_may_be_either_of_two_says_so(engine):
    board = CAT.replace("6CAT6", "6CATS5")
    assert infer(f"{board} A/ 10/6 0 lm 8G.CATS;", engine=engine, racks=1).move != "8G CATS"
    found = infer(f"{board} A/ 10/60 0 lm 8G.CATS;", engine=engine, racks=1)
    assert found.move == "8G CATS" and "it is taken as 8G CATS" in found.notes[-1]
    assert infer(f"{board} A/ 10/60 0", "8G (CAT)S", engine, racks=1).move == "8G ...S"


@pytest.mark.parametrize("operation", ["shown 1", "returned Q!", "racksize 9"])
def test_a_bad_operation_is_named(engine, operation):
    with pytest.raises(PositionError, match=operation.split()[0]):
        simulate(cgp(CAT, "AEJKORS/", operation + ";"), engine, rollouts=1)


def test_a_game_knows_how_many_tiles_a_rack_has(record, engine):
    part = record.position(24).with_rack("ABLR")
    assert "racksize" not in record.position(24).cgp and "racksize 6;" in part.cgp
    assert "Only 4 of the mover's 6 tiles" in engine.moves(part).notes[0]
    board = part.cgp.split()[0]
    assert "Neither rack has ST" in engine.moves(f"{board} ABLR/EIORU 0/0 0").notes[0]
    assert "4 or more" in engine.moves(f"{board} ABL/ 0/0 0").notes[0]
    assert Position(f"{board} /EIORU 0/0 0").rack == "ABLRST"


def test_a_game_from_a_position_deals_the_tiles_that_were_shown(engine):
    game = Game(engine, position=cgp(CAT, "AEEIORU/", "lm phony.J8.SQVZ; returned JK 0;"))
    assert set("SQVZ") <= set(game.racks[1])
    assert game.view().position.cgp.endswith(" 0 shown QSVZ;")


def test_the_last_move_reads_back_with_any_word_list(engine):
    record = GameRecord.from_text(">a: 8G QAT +24 24\n>b: 9H ZO +30 30\n>a: 8G QATS +13 37")
    for turn in 3, 4:
        found = infer(record.position(turn).cgp, engine=engine, racks=1)
        assert found.move == record.node(turn - 1).event.move
