"""Play one set of leave values against others: each bag twice, with the seats swapped."""

import argparse
from itertools import chain
from math import sqrt
from statistics import fmean, stdev

from kibitz.core.tasks.parallel import thread_count
from kibitz.scrabble import Engine, Leaves
from kibitz.scrabble.engine.engine import backend_of
from kibitz.scrabble.engine.self_play import play_games

Z_95 = 1.96


def first_seat_spreads(
    engine: Engine, seats: tuple[Leaves, Leaves], bags: int, seed: int
) -> list[int]:
    results = play_games(backend_of(engine), seats, bags, seed, thread_count(None))
    return [game.first_score - game.second_score for game in chain.from_iterable(results)]


def share(spread: int) -> float:
    return 1.0 if spread > 0 else 0.5 if spread == 0 else 0.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rivals", nargs="+", metavar="FILE", help="leave values to play against")
    parser.add_argument("--ours", metavar="FILE", help="default: those that ship for ENABLE")
    parser.add_argument("--games", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=2026)
    args = parser.parse_args()

    engine, bags = Engine("enable", leaves=args.ours), args.games // 2
    for path in args.rivals:
        rival = Leaves(path)
        opening = first_seat_spreads(engine, (engine.leaves, rival), bags, args.seed)
        replying = first_seat_spreads(engine, (rival, engine.leaves), bags, args.seed)
        pairs = [(share(a) + share(-b)) / 2 for a, b in zip(opening, replying, strict=True)]
        mean, margin = fmean(pairs), Z_95 * stdev(pairs) / sqrt(bags)
        print(
            f"{path}: we win {mean:.2%} ({mean - margin:.2%} to {mean + margin:.2%}) "
            f"of {2 * bags:,} games, by {(fmean(opening) - fmean(replying)) / 2:+.2f} points a game"
        )


if __name__ == "__main__":
    main()
