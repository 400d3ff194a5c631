"""The solvers: how many endgames are proved in a time, and what a second thread adds."""

import argparse
import json
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from statistics import median

from benchmarks.harness import ratios, with_both_racks
from kibitz.fair import SeededSource
from kibitz.scrabble import Engine, Game, Position, solve

SEED = 2026  # never used for tuning
_FEW_TILES = 8


def from_self_play(engine: Engine, bag: int, seed: int = SEED) -> Iterator[Position]:
    """Each game's first position with so many in the bag, if it has one."""
    for number in count():
        game = Game(engine, source=SeededSource(seed, number))
        while not game.over and game.bag_size > bag:
            game.play(engine.best(game.view().position))
        if not game.over and game.bag_size == bag:
            yield with_both_racks(game)


def from_file(path: Path, bag: int) -> Iterator[Position]:
    """Those with so many in the bag. A line that gives no `bag` has none."""
    cases = map(json.loads, path.read_text().splitlines())
    return (Position(case["cgp"]) for case in cases if case.get("bag", 0) == bag)


def small_endgames(engine: Engine) -> Iterator[Position]:
    """Each game's first position with so few tiles left that any solver can finish it. Those with
    a Q on a rack are left out, because MAGPIE can take far longer over them."""
    for number in count():
        game = Game(engine, source=SeededSource(SEED, number))
        while not game.over and (game.bag_size or len("".join(game.racks)) > _FEW_TILES):
            game.play(engine.best(game.view().position))
        if not game.over and "Q" not in "".join(game.racks):
            yield with_both_racks(game)


def seconds_to_prove(
    engine: Engine, position: Position | str, limit: float, threads: int = 1
) -> float:
    """The CPU time of the calling thread, or infinity if it is not proved.

    That thread never waits, so this is the time by the clock on a machine with cores to spare.
    There is no `time`, as spare time would go to breaking ties.
    """
    start, end = time.thread_time(), time.process_time() + limit * threads
    answer = solve(position, engine, top=1, threads=threads, stop=lambda: time.process_time() > end)
    return time.thread_time() - start if answer.proved else float("inf")


def summary(name: str, times: list[float], limit: float) -> None:
    parts = [*(x for x in (0.1, 1, 2) if x < limit), limit]
    shares = (f"{sum(x <= part for x in times)} in {part:g} s" for part in parts)
    print(f"{name}: of {len(times)}, {', '.join(shares)}; median {median(times):.3f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["endgames", "threads"])
    parser.add_argument("--cases", type=Path, help='JSON lines with a "cgp", in place of self-play')
    parser.add_argument("--count", type=int, default=100, help="of positions, at most")
    parser.add_argument("--limit", type=float, default=10, help="CPU seconds for each position")
    args, engine = parser.parse_args(), Engine("enable")
    found = from_file(args.cases, 0) if args.cases else from_self_play(engine, 0)
    endgames, limit = islice(found, args.count), args.limit
    if args.part == "endgames":
        summary("Endgames", [seconds_to_prove(engine, x, limit) for x in endgames], limit)
    else:
        timed = ((x, seconds_to_prove(engine, x, limit)) for x in endgames)
        slow = ((x, one) for x, one in timed if 1 < one < limit)
        pairs = [(one, seconds_to_prove(engine, x, 3 * limit, 2)) for x, one in slow]
        if not pairs:
            raise SystemExit("No position was proved in over a second; give a larger --count.")
        ones, twos = zip(*pairs, strict=True)
        print(f"{len(pairs)} positions: {ratios(ones, twos)}; in all {sum(ones) / sum(twos):.2f}")


if __name__ == "__main__":
    main()
