"""Play a list's leave values against others: each bag twice, with the seats swapped.

With --learn, ours are what the list learns by itself in an empty home, and that is timed.
"""

import argparse
import os
import time
from itertools import chain
from math import log10, sqrt
from statistics import fmean, stdev
from tempfile import TemporaryDirectory

from kibitz.core.chances import Z95, share_of
from kibitz.core.tasks.parallel import thread_count
from kibitz.scrabble import Engine, Leaves, Rules
from kibitz.scrabble.engine.engine import backend_of
from kibitz.scrabble.engine.self_play import play_games
from kibitz.scrabble.engine.stand_ins import stand_in
from kibitz.words import Lexicon


def first_seat_spreads(
    engine: Engine, seats: tuple[Leaves, Leaves], bags: int, seed: int
) -> list[int]:
    results = play_games(backend_of(engine), seats, bags, seed, thread_count(None))
    return [game.first_score - game.second_score for game in chain.from_iterable(results)]


def elo(share: float) -> float:
    return 400 * log10(share / (1 - share))


def match(engine: Engine, rival: Leaves, bags: int, seed: int) -> str:
    opening = first_seat_spreads(engine, (engine.leaves, rival), bags, seed)
    replying = first_seat_spreads(engine, (rival, engine.leaves), bags, seed)
    pairs = [(share_of(a) + share_of(-b)) / 2 for a, b in zip(opening, replying, strict=True)]
    mean, margin = fmean(pairs), Z95 * stdev(pairs) / sqrt(bags)
    return (
        f"we win {mean:.2%} ({mean - margin:.2%} to {mean + margin:.2%}) of {2 * bags:,} games, "
        f"which is {elo(mean):+.1f} Elo ({elo(mean - margin):+.1f} to {elo(mean + margin):+.1f}), "
        f"by {(fmean(opening) - fmean(replying)) / 2:+.2f} points a game"
    )


def learned_afresh(lexicon: Lexicon, rules: Rules, home: str) -> Engine:
    os.environ["KIBITZ_HOME"] = home
    began = time.process_time()
    engine = Engine(lexicon, rules)
    print(f"Learning took {time.process_time() - began:.1f} CPU seconds.", flush=True)
    return engine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rivals", nargs="*", metavar="FILE", help="leave values to play against")
    parser.add_argument("--lexicon", default="enable", help="a kept list or a file")
    parser.add_argument("--tiles", default="english")
    ours = parser.add_mutually_exclusive_group()
    ours.add_argument("--ours", metavar="FILE", help="default: those in use for the list")
    ours.add_argument("--learn", action="store_true", help="also plays the stand-in, briefly")
    parser.add_argument("--games", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=2026)
    args = parser.parse_args()

    rules, bags = Rules(args.tiles), args.games // 2
    lexicon = Lexicon(args.lexicon, alphabet=rules.tiles.alphabet)
    rivals = {path: Leaves(path, rules.tiles) for path in args.rivals}
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        if args.learn:
            engine = learned_afresh(lexicon, rules, home)
            rival = stand_in(lexicon, rules.tiles)
            print(f"The stand-in: {match(engine, rival, max(2, bags // 10), args.seed)}")
        else:
            engine = Engine(lexicon, rules, args.ours)
        for path, rival in rivals.items():
            print(f"{path}: {match(engine, rival, bags, args.seed)}")


if __name__ == "__main__":
    main()
