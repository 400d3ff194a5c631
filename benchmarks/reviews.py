"""Whether verdicts hold still, how honest the split of skill and luck is, and what it costs."""

import argparse
import os
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.stats import kstest

from benchmarks import verdicts
from benchmarks.harness import KIBITZ, cost
from kibitz.fair import Bag, SeededSource, Source
from kibitz.scrabble import Engine, Game, GameRecord, Review, Season, review
from kibitz.scrabble.game.record import setting_for
from kibitz.scrabble.game.supply import BagSupply
from kibitz.scrabble.reviews.reviewer import Reviewer
from kibitz.scrabble.reviews.season_luck import Fortune
from kibitz.scrabble.rules.setting import UserChoices

SEED = 2026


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


def played_out(engine: Engine, game: Game, greedy: int | None = None) -> Game:
    """By static equity; but the `greedy` seat plays for the score."""
    while not game.over:
        position = game.view().position
        game.play(engine.moves(position, 1, by="score" if game.mover == greedy else "equity")[0])
    return game


def luck_alone(engine: Engine, text: str) -> Review:
    record = GameRecord.from_text(text)
    return Reviewer(
        record, engine, setting_for(record, UserChoices(engine.lexicon)), None, 0
    ).luck_alone()


def fortune(reviews: Iterable[Review]) -> Fortune:
    season = Season()
    for each in reviews:
        season.add(each)
    found = season.players()[0].luck
    assert found
    return found


def honesty(engine: Engine) -> None:
    def games(count: int, first: int, greedy: int | None = None) -> list[str]:
        sources = (SeededSource(SEED, first + n) for n in range(count))
        return [played_out(engine, Game(engine, source=x), greedy).to_gcg("AB") for x in sources]

    def mean(values: list[float]) -> str:
        return f"{np.mean(values):+.4f} ± {1.96 * np.std(values) / len(values) ** 0.5:.4f}"

    fair = games(3000, 0)
    both = [luck_alone(engine, x) for x in fair]
    one = [luck_alone(engine, re.sub(r">B: \S+ ", ">B: ", x)) for x in fair]
    for name, reviews in ("Both racks", both), ("One side's", one):
        excess = np.array([x.sides[0].luck.excess for x in reviews if x.sides[0].luck])
        print(f"{name}, a game: wins, points, blanks, S's:", *(mean(list(x)) for x in excess.T))
        p = np.array([fortune(reviews[n : n + 10]).p_value for n in range(0, len(reviews), 10)])
        uniform = kstest(p, "uniform").pvalue
        print(f"  {len(p)} seasons: {np.mean(p < 0.05):.1%} under 0.05; uniform: p = {uniform:.2f}")
    splits = [review(GameRecord.from_text(x), engine, time=0).split for x in games(1000, 3000, 1)]
    print(
        "Against greedy: skill",
        mean([sum(x.skill) for x in splits]),
        "luck",
        mean([sum(x.luck) for x in splits]),
    )
    print(
        "  result less start",
        mean([x.result - x.start for x in splits]),
        "remainder",
        mean([x.remainder for x in splits]),
    )
    for chance in 1, 0.5:
        rigged = (RiggedGame(engine, SeededSource(SEED + 1, n), chance) for n in range(500))
        reviews = [luck_alone(engine, played_out(engine, x).to_gcg("AB")) for x in rigged]
        print(
            f"Rigged {chance:.0%}, 100 games:",
            *(f"{fortune(reviews[n : n + 100]).p_value:.1g}" for n in range(0, 500, 100)),
        )


def costs(engine: Engine) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KIBITZ_HOME"] = scratch
        for number in range(1000):
            text = played_out(engine, Game(engine, source=SeededSource(SEED, number)), 1).to_gcg(
                "AB"
            )
            (folder := Path(scratch, "games", "few" if number < 100 else "more")).mkdir(
                parents=True, exist_ok=True
            )
            Path(folder, f"{number}.gcg").write_text(text)
        command, report = [*KIBITZ, "scrabble"], ["--report", Path(scratch, "report.html")]
        cost([*command, "luck", Path(scratch, "games/few/0.gcg")])  # builds the tables
        for name, *arguments in (
            *(
                (f"Game {n}", "review", Path(scratch, f"games/few/{n}.gcg"), *report)
                for n in range(3)
            ),
            ("100 games, static", "review", Path(scratch, "games/few"), "--static", *report),
            ("1,000 games, static", "review", Path(scratch, "games"), "--static", *report),
            ("1,000 games, luck", "luck", Path(scratch, "games")),
        ):
            used = cost([*command, *arguments])
            print(f"{name}: {used.wall:.1f} s, {used.megabytes:.0f} MB", flush=True)


def main() -> None:
    parts = {x.__name__: x for x in (honesty, costs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=[*parts, "verdicts"])
    parser.add_argument("games", nargs="*", type=Path, help="GCG files, for verdicts")
    parser.add_argument("--longer", type=int, default=40, help="turns to check near the line")
    args = parser.parse_args()
    if args.part in parts:
        return parts[args.part](Engine("enable"))
    judged = verdicts.two_seeds(args.games or [Path("docs/sample.gcg")])
    if args.longer:
        verdicts.against_longer(judged, args.longer)


if __name__ == "__main__":
    main()
