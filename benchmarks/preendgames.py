"""How many pre-endgames have their best move proved in a time, and what a second thread adds."""

import argparse
import math
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks.harness import ratios
from benchmarks.solver import from_file, from_self_play
from kibitz.scrabble import Engine, Position, solve

_CLOSE = 40  # points between the scores
_USUAL = {1: (50, 2.0), 2: (30, 15.0)}  # by the bag: the positions, and the seconds for each
_SLOW = 0.5  # seconds


def seconds_for(
    engine: Engine, position: Position | str, limit: float, threads: int, clock: Callable[[], float]
) -> float:
    """Infinite if it is not proved. There is no `time`, as spare time would go to breaking ties."""
    start = clock()
    answer = solve(position, engine, top=1, threads=threads, stop=lambda: clock() - start > limit)
    return clock() - start if answer.proved else math.inf


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bag", type=int, choices=_USUAL)
    parser.add_argument("--cases", type=Path, help='JSON lines with a "cgp" and a "bag"')
    parser.add_argument("--threads", type=int, help="also time the slower proofs on so many")
    args, engine = parser.parse_args(), Engine("enable")
    count, limit = _USUAL[args.bag]
    played = from_self_play(engine, args.bag)
    found: Iterator[Position] = (x for x in played if abs(x.scores[0] - x.scores[1]) <= _CLOSE)
    if args.cases:
        found = from_file(args.cases, args.bag)
    positions = list(islice(found, count))
    times = [seconds_for(engine, x, limit, 1, time.process_time) for x in positions]
    shares = (f"{sum(x <= part for x in times)} in {part:g}" for part in (0.25, limit / 2, limit))
    print(f"Of {len(times)}, {', '.join(shares)} CPU seconds; median {median(times):.2f}")
    if args.threads:
        slow = [x for x, spent in zip(positions, times, strict=True) if _SLOW < spent <= limit]
        one, more = (
            [seconds_for(engine, x, math.inf, threads, time.perf_counter) for x in slow]
            for threads in (1, args.threads)
        )
        print(f"{len(slow)} positions: {ratios(one, more)}; in all {sum(one) / sum(more):.2f}")


if __name__ == "__main__":
    main()
