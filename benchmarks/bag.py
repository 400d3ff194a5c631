"""How often `fair bag` raises an alarm about fair games, by how many it is given.

python -m benchmarks.bag --games 300
"""

import argparse
import re
from collections.abc import Iterator

import numpy as np

from kibitz.fair import SeededSource
from kibitz.scrabble import Engine, Game, GameRecord
from kibitz.scrabble.reviews.bag.crowd import Crowd, standing, worst_of_many
from kibitz.scrabble.reviews.bag.redraws import Redrawn, Share, redrawn, share_of

Side = tuple[list[Redrawn], Share]  # of one game


def fair_games(engine: Engine, count: int) -> Iterator[str]:
    for seed in range(count):
        game = Game(engine, source=SeededSource(seed))
        while not game.over:
            game.play(engine.best(game.view().position))
        yield game.to_gcg(("a", "b"))


def without_racks(gcg: str, nickname: str) -> str:
    return re.sub(rf"(?m)^(>{nickname}:) \S+ (?=[0-9A-O-])", r"\1 ", gcg)


def crowd_of(games: list[Side]) -> Crowd:
    crowd = Crowd()
    for game in games:
        crowd.add(*game)
    return crowd


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--one-sided", action="store_true", help="hide the opponent's racks")
    given, engine = parser.parse_args(), Engine("enable")
    sides: list[list[Side]] = [[], []]
    for number, gcg in enumerate(fair_games(engine, given.games)):
        for seat, other in enumerate("ba"):
            record = GameRecord.from_text(without_racks(gcg, other) if given.one_sided else gcg)
            side = list(redrawn(record, seat, engine)), share_of(record, seat)
            sides[(seat + number) % 2].append(side)  # two players, who take turns to start
    games = [*sides[0], *sides[1]]
    for size in 1, 5, 20:
        groups = (games[n : n + size] for n in range(0, len(games) - size + 1, size))
        p = np.array([worst_of_many(crowd_of(x).measures()) for x in groups])
        shares = ", ".join(f"{(p < x).mean():.1%} under {x}" for x in (0.01, 0.1, 0.5))
        print(f"{len(p)} reports on {size} games: {shares}")
    for name, values in crowd_of(games).measures().items():
        found = standing(name, values)
        print(f"{name}: {found.actual:.2f}, against {found.low:.2f} to {found.high:.2f}")


if __name__ == "__main__":
    main()
