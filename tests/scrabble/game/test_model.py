"""Random games hold the referee, the GCG round trip, knowledge and the kernels to each other."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from kibitz.fair import SeededSource
from kibitz.scrabble import Game, GameRecord, Position, Regulations
from kibitz.scrabble.engine.problem import pose
from kibitz.scrabble.simulation.racks.possible_racks import prior_racks
from kibitz.scrabble.solver.solve import situation
from kibitz.words.alphabet import codec

REGULATIONS = [
    Regulations(challenge="double"),
    Regulations(challenge="5pt", going_out="transfer", clock=150, overtime=60),
    Regulations.load("swedish", exchange_limit=1),
    Regulations.load("polish", challenge="single"),
]


def random_move(rng, view, engine):
    if view.challengeable and rng.random() < 0.4:
        return "challenge"
    position = view.position
    moves = engine.moves(position, 12)
    if rng.random() < 0.002:
        return "resign"
    if rng.random() < 0.25 and (
        exchanges := [x for x in engine.moves(position, None) if x.kind == "exchange"]
    ):
        return rng.choice(exchanges)
    move = rng.choice(moves)
    if move.kind == "play" and rng.random() < 0.3:
        start, word = move.text.split()
        letters = rng.sample(new := word.replace(".", ""), len(new))
        return f"{start} " + "".join(x if x == "." else letters.pop() for x in word)
    return move


def check_knowledge(game, view, engine):
    """All that a seat is sure of is true, and the true racks are among those that it allows."""
    letters, problem = codec(engine.rules.tiles.alphabet), pose(view.position, engine)
    known, theirs = problem.knowledge, Counter(letters.loose_tiles(game.racks[1 - view.seat], ""))
    assert (known.bag, known.missing, known.opponent_size) == (game.bag_size, 0, theirs.total())
    assert Counter(known.shown) <= theirs and (game.bag_size or Counter(known.shown) == theirs)
    could_be_kept = (theirs - Counter(known.shown)) & (
        Counter(known.unseen) - Counter(known.shown + known.returned)
    )
    assert could_be_kept.total() >= known.kept
    if known.bag <= 3:
        unseen = situation(problem)[1]
        worlds = list(unseen.worlds(False))
        assert sum(x.weight for x in worlds) == unseen.weight
        assert any(Counter(x.other) == theirs for x in worlds)
    elif known.kept:
        pool = Counter(known.unseen) - Counter(known.returned)
        assert all(Counter(x) <= pool for x in list(prior_racks(problem, 1))[:20])
    assert pose(Position(view.position.cgp, rules=view.position.rules), engine).knowledge == known
    return known


def essence(event):
    """GCG has no place for the rack beside an event that it holds as a note."""
    return replace(event, rack=event.rack if event.turn else "")


@pytest.mark.slow
@pytest.mark.parametrize("number", range(len(REGULATIONS)))
def test_random_games_agree_with_their_records(engine, number):
    regulations, seen = REGULATIONS[number], Counter()
    for seed in range(4 * number, 4 * number + 4):
        rng, views = random.Random(seed), {}
        game = Game(engine, regulations, source=SeededSource(seed))
        while not game.over:
            view = game.view()
            if view.challengeable and (move := random_move(rng, view, engine)) == "challenge":
                game.play(move, rng.uniform(0, 9))
                continue
            if view.challengeable:
                game.play("accept")
                continue
            known = check_knowledge(game, view, engine)
            seen.update(shown=bool(known.shown and known.bag), returned=bool(known.kept))
            move, before = random_move(rng, view, engine), len(game.events)
            game.play(move, rng.uniform(0, 15))
            if turn := game.events[before].turn:
                views[turn], event = view.position, game.events[before]
                if not isinstance(move, str):  # the kernel's own
                    assert (event.move, event.display) == (move.text, move.display)
                    assert event.score == event.computed == move.score
        record = GameRecord.from_text(game.to_gcg(), view.engine.rules)
        assert list(map(essence, record.events)) == [
            essence(replace(x, computed=y.computed))
            for x, y in zip(game.events, record.events, strict=True)
        ]
        assert (record.scores, record.result, record.warnings) == (game.scores, game.result, [])
        assert GameRecord.from_text(record.to_gcg()).events == record.events
        for turn, position in views.items():
            recorded = record.position(turn)
            assert (recorded.board, recorded.scores) == (position.board, position.scores)
            assert pose(recorded, engine).knowledge == pose(position, engine).knowledge
        seen.update(event.kind for event in game.events)
    assert all(seen[x] for x in ("shown", "returned", "withdrawn", "exchange", "challenge")), seen
