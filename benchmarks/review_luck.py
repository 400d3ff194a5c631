"""Whether a review's skill and luck add up, and whether its luck is honest."""

import argparse
import re
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import kstest

from benchmarks.reviews import SEED, played_out
from kibitz.fair import Bag, SeededSource, Source
from kibitz.scrabble import Engine, Game, GameRecord, Review, Season
from kibitz.scrabble.engine.engine import Engines
from kibitz.scrabble.game.record import setting_for
from kibitz.scrabble.game.supply import BagSupply
from kibitz.scrabble.reviews.luck.fortune import Fortune
from kibitz.scrabble.reviews.luck.ledger import ledger_of
from kibitz.scrabble.reviews.reviewer import Reviewer
from kibitz.scrabble.rules.setting import UserChoices
from kibitz.scrabble.simulation.valuation import valuation_for

RESAMPLED = 20  # games
SEASON = 5  # games


class RiggedGame(Game):
    """A blank that the second player draws goes back for another tile, with this chance."""

    def __init__(self, engine: Engine, source: Source, chance: float) -> None:
        super().__init__(engine, source=source)
        supply = self._supply
        assert isinstance(supply, BagSupply)
        honest = supply.turn

        def cheat(tiles: bytes, bag: Bag[int]) -> bytes:
            def swapped(tile: int) -> int:
                caught = not tile and source.below(100) < 100 * chance and len(bag)
                return bag.exchange([tile])[0] if caught else tile

            return bytes(map(swapped, tiles))

        def turn(
            seat: int, note: str, play: bytes = b"", exchange: bytes = b"", draw: int = 0
        ) -> bytes:
            tiles = honest(seat, note, play, exchange, draw)
            return cheat(tiles, supply.bag) if seat else tiles

        vars(supply)["turn"] = turn
        first, second = self._now.racks
        self._now.racks = first, bytes(sorted(cheat(second, supply.bag)))


def reviewer_of(engine: Engine, text: str) -> Reviewer:
    record = GameRecord.from_text(text)
    return Reviewer(record, engine, setting_for(record, UserChoices(engine.lexicon)), None, 0)


def luck_alone(engine: Engine, text: str) -> Review:
    """With the fewest draws, which is quick, and the hardest case for the test of the bag."""
    return reviewer_of(engine, text).luck_alone(draws=0)


def one_sided(text: str) -> str:
    return re.sub(r">B: \S+ ", ">B: ", text)


def fortune(reviews: Iterable[Review]) -> Fortune:
    season = Season()
    for each in reviews:
        season.add(each)
    found = season.players()[0].luck
    assert found
    return found


def games(engine: Engine, count: int, greedy: int | None = None) -> list[str]:
    sources = (SeededSource(SEED, n) for n in range(count))
    return [played_out(engine, Game(engine, source=x), greedy).to_gcg("AB") for x in sources]


def mean(values: Sequence[float]) -> str:
    return f"{np.mean(values):+.3f} ± {1.96 * np.std(values) / len(values) ** 0.5:.3f}"


def splits(name: str, records: Sequence[tuple[GameRecord, Engine]], resampled: int = 0) -> None:
    began = time.process_time()
    ledgers = [ledger_of(*x, valuation_for(x[1])[0], n) for n, x in enumerate(records)]
    seconds = (time.process_time() - began) / len(records)
    found = [x.split for x in ledgers if all(x.sides)]
    print(f"{name}: {len(found)} games with both sides' racks, {seconds:.2f} CPU s a game")
    sizes = [abs(x.remainder) for x in found]
    print(f"  size of the remainder {mean(sizes)}, with a median of {np.median(sizes):.3f}")
    print("  result less start", mean([x.result - x.start for x in found]))
    print("  skill", mean([sum(x.skill) for x in found]))
    print("  luck", mean([sum(x.luck) for x in found]), flush=True)
    if resampled:
        again = [ledger_of(*x, valuation_for(x[1])[0], SEED) for x in records[:resampled]]
        pairs = zip(ledgers, again, strict=False)
        gaps = abs(np.array([np.subtract(x.split.luck, y.split.luck) for x, y in pairs]))
        print(f"  other samples move a side's luck by {gaps.mean():.3f}, at most {gaps.max():.3f}")


def remainder(engine: Engine, options: argparse.Namespace) -> None:
    count = options.games or 200
    for name, texts, resampled in (
        ("Static play", games(engine, count), RESAMPLED),
        ("Against greedy", games(engine, count // 2, 1), 0),
    ):
        splits(name, [(GameRecord.from_text(x), engine) for x in texts], resampled)


def real(_: Engine, options: argparse.Namespace) -> None:
    records, engines = list(map(GameRecord, sorted(options.folder.glob("*.gcg")))), Engines()
    splits("Real games", [(x, engines.get(setting_for(x, UserChoices()))) for x in records])


def honesty(engine: Engine, options: argparse.Namespace) -> None:
    fair = games(engine, options.games or 1000)
    for name, texts in ("Both racks", fair), ("One side's", list(map(one_sided, fair))):
        reviews = [luck_alone(engine, x) for x in texts]
        excess = np.array([x.sides[0].luck.excess for x in reviews if x.sides[0].luck])
        print(f"{name}, a game: wins, points, blanks, S's:", *(mean(list(x)) for x in excess.T))
        for test, size in ("p_value", 1), ("p_value", SEASON), ("percentile", SEASON):
            seasons = (fortune(reviews[n : n + size]) for n in range(0, len(reviews), size))
            p = np.array([getattr(x, test) for x in seasons])
            print(
                f"  {test} of {len(p)} seasons of {size}: {np.mean(p < 0.05):.1%} under 0.05; "
                f"uniform: p = {kstest(p, 'uniform').pvalue:.2f}",
                flush=True,
            )


def rigged(engine: Engine, options: argparse.Namespace) -> None:
    for chance in 1, 0.5:
        sources = (SeededSource(SEED + 1, n) for n in range(options.games or 100))
        played = (played_out(engine, RiggedGame(engine, x, chance)) for x in sources)
        found = fortune(luck_alone(engine, x.to_gcg("AB")) for x in played)
        print(f"Rigged {chance:.0%}, {found.games} games: p = {found.p_value:.1g}")


def main() -> None:
    parts = {x.__name__: x for x in (remainder, real, honesty, rigged)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--games", type=int)
    parser.add_argument("--folder", type=Path, default="../shared/data/gcg", help="of real games")
    options = parser.parse_args()
    parts[options.part](Engine("enable"), options)


if __name__ == "__main__":
    main()
