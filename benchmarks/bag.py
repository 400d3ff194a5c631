"""How often `fair bag` raises an alarm about fair games, by how many it is given.

python -m benchmarks.bag --games 400
"""

import argparse
import re
from collections.abc import Iterator

import numpy as np

from kibitz.fair import SeededSource
from kibitz.scrabble import Engine, Game, GameRecord
from kibitz.scrabble.reviews.bag.crowd import Crowd, standing, worst_of_many
from kibitz.scrabble.reviews.bag.redraws import Redrawn, redrawn


def fair_games(engine: Engine, count: int) -> Iterator[str]:
    for seed in range(count):
        game = Game(engine, source=SeededSource(seed))
        while not game.over:
            game.play(engine.best(game.view().position))
        yield game.to_gcg(("a", "b"))


def without_racks(gcg: str, nickname: str) -> str:
    return re.sub(rf"(?m)^(>{nickname}:) \S+ (?=[0-9A-O-])", r"\1 ", gcg)


def crowd_of(games: list[list[Redrawn]]) -> Crowd:
    crowd = Crowd()
    for draws in games:
        crowd.add(draws)
    return crowd


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--one-sided", action="store_true", help="hide the opponent's racks")
    given, engine = parser.parse_args(), Engine("enable")
    sides: list[list[list[Redrawn]]] = [[], []]
    for gcg in fair_games(engine, given.games):
        for seat, other in enumerate("ba"):
            text = without_racks(gcg, other) if given.one_sided else gcg
            sides[seat].append(list(redrawn(GameRecord.from_text(text), seat, engine)))
    games = [*sides[0], *sides[1]]
    for size in 1, 2, 5, 20:
        groups = (games[n : n + size] for n in range(0, len(games) - size + 1, size))
        p = np.array([worst_of_many(crowd_of(x).measures()) for x in groups])
        shares = ", ".join(f"{(p < x).mean():.1%} under {x}" for x in (0.01, 0.1, 0.5))
        print(f"{len(p)} reports on {size} games: {shares}")
    for name, values in crowd_of(games).measures().items():
        found = standing(name, values)
        print(f"{name}: {found.actual:.1f}, against {found.low:.1f} to {found.high:.1f}")


if __name__ == "__main__":
    main()
