"""Whether verdicts hold still, how honest the split of skill and luck is, and what it costs."""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks import verdicts
from benchmarks.harness import KIBITZ, cost
from kibitz.fair import SeededSource
from kibitz.scrabble import Engine, Game

SEED = 2026


def played_out(engine: Engine, game: Game, greedy: int | None = None) -> Game:
    """By static equity; but the `greedy` seat plays for the score."""
    while not game.over:
        position = game.view().position
        game.play(engine.moves(position, 1, by="score" if game.mover == greedy else "equity")[0])
    return game


def costs(engine: Engine) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KIBITZ_HOME"] = scratch
        for number in range(100):
            text = played_out(engine, Game(engine, source=SeededSource(SEED, number)), 1).to_gcg(
                "AB"
            )
            (folder := Path(scratch, "games", "few" if number < 10 else "more")).mkdir(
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
            ("10 games, static", "review", Path(scratch, "games/few"), "--static", *report),
            ("100 games, static", "review", Path(scratch, "games"), "--static", *report),
            ("100 games, luck", "luck", Path(scratch, "games")),
        ):
            used = cost([*command, *arguments])
            print(f"{name}: {used.wall:.1f} s, {used.megabytes:.0f} MB", flush=True)


def main() -> None:
    parts = {x.__name__: x for x in (costs,)}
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
