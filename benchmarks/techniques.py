"""What each of the engine's techniques gains: the time without it, over the time with it."""

import argparse
import time
from collections.abc import Callable

from benchmarks.harness import game_positions, ratios
from kibitz.scrabble import Engine, Position
from kibitz.scrabble.engine.backend import Techniques
from kibitz.scrabble.engine.engine import assemble

VARIANTS = {
    "No affix flags": Techniques(affixes=False),
    "No virtual filling": Techniques(virtual_filling=False),
    "No ceilings": Techniques(ceilings=False),
    "Anchors and spaces found afresh each move": Techniques(updates=False),
    "The graph fills for every rack": Techniques(blanks_for_graph=0),
    "The graph fills for one blank or two": Techniques(blanks_for_graph=1),
    "The graph fills for two blanks": Techniques(blanks_for_graph=2),
}


def seconds(work: Callable[[Engine], object], engine: Engine, clock: Callable[[], float]) -> float:
    start = clock()
    work(engine)
    return clock() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = range(parser.parse_args().rounds)
    usual = Engine("enable")
    positions = game_positions(usual, 2000)
    works: list[Callable[[Engine], object]] = [
        lambda engine: engine.autoplay(300, seed=1, threads=1),
        lambda engine: list(engine.batch(positions, 1, count=True, threads=1)),
    ]
    print("| Change | Self-play | Every play |")
    for name, techniques in VARIANTS.items():
        changed, cells = assemble(usual.lexicon, techniques=techniques), []
        for work in works:
            work(changed), work(usual)
            times = [
                [seconds(work, x, time.process_time) for x in (changed, usual)] for _ in rounds
            ]
            cells.append(ratios(*zip(*times, strict=True)))
        print(f"| {name} |", " | ".join(cells), "|", flush=True)

    print("\n| One position's plays on two threads | Time by the clock, over one thread's |")
    for blanks, top in (0, None), (2, None), (2, 10):
        chosen = [each for each in positions if each.rack.count("?") == blanks][:100]
        works = [listing(chosen, top, threads) for threads in (2, 1)]
        times = [[seconds(work, usual, time.perf_counter) for work in works] for _ in rounds]
        name = f"{blanks} blanks, {'counted' if top else 'all listed'}"
        print(f"| {name} | {ratios(*zip(*times, strict=True))} |")


def listing(positions: list[Position], top: int | None, threads: int) -> Callable[[Engine], object]:
    return lambda engine: [
        engine.moves(each, top, count=True, threads=threads) for each in positions
    ]


if __name__ == "__main__":
    main()
