"""Whether puzzles stand up to a longer search, and whether explanations repeat across seeds."""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from kibitz.fair import SeededSource
from kibitz.scrabble import Engine, Game, Position, explain, simulate, solve
from kibitz.scrabble.study import puzzles_from_self_play

SEED = 2024


def puzzles(engine: Engine, count: int) -> None:
    start = time.process_time()
    made = list(puzzles_from_self_play(count, engine, seed=SEED, threads=1))
    print(f"{count} puzzles, {(time.process_time() - start) / count:.1f} CPU seconds each")
    print(dict(Counter(tag for x in made for tag in x.tags).most_common()))
    held = 0
    for puzzle in made:
        if Position(puzzle.cgp).bag_size <= 1:
            first = solve(puzzle.cgp, engine, top=1, threads=1).moves[0].move
        else:
            found = simulate(puzzle.cgp, engine, top=40, plies=4, rollouts=3000, seed=1, threads=1)
            first = found.moves[0].move
        held += first == puzzle.answer
        if first != puzzle.answer:
            print(f"{first} comes before {puzzle.answer} in {puzzle.cgp}")
    print(f"{held} of the answers come first in a longer search")


def positions(engine: Engine) -> Iterator[Position]:
    """Every fifth of some games, while there is a bag."""
    for number in range(sys.maxsize):
        game = Game(engine, source=SeededSource(SEED, number))
        while game.bag_size:
            position = game.view().position
            if len(game.events) % 5 == number % 5:
                yield position
            game.play(engine.best(position))


def reasons(engine: Engine, count: int) -> None:
    """The best move by equity, against the third."""
    tally, start = Counter[str](), time.process_time()
    for position in islice(positions(engine), count):
        first, *_, third = engine.moves(position, 3)
        one, two = (explain(position, first, third, engine, seed=x, threads=1) for x in (1, 2))
        stated = {(x.kind, x.favours) for x in two.facts}
        tally["opposite verdicts"] += {one.better, two.better} == {0, 1}
        tally["facts"] += len(one.facts)
        tally["repeated"] += sum((x.kind, x.favours) in stated for x in one.facts)
        own = {(x.kind, x.favours) for x in one.facts}
        tally["reversed"] += sum((kind, 1 - x) in stated - own for kind, x in own - stated)
        if one.better is not None and one.better == two.better:
            tally["told apart"] += 1
            tally["same main reason"] += one.facts[0].kind == two.facts[0].kind
    print(f"{count} positions, {(time.process_time() - start) / count / 2:.1f} CPU seconds a run")
    print(dict(tally))


if __name__ == "__main__":
    {"puzzles": puzzles, "reasons": reasons}[sys.argv[1]](Engine("enable"), int(sys.argv[2]))
