"""How well each order of study foretells what words earn in other games of self-play."""

import argparse

import numpy as np

from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.task import Task
from kibitz.scrabble import Engine
from kibitz.scrabble.study import rank_words
from kibitz.scrabble.study.ranking.playability import earnings
from kibitz.words.alphabet import codec

_TOPS = (100, 1000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--length", type=int, default=7)
    parser.add_argument("--games", type=int, default=20_000)
    given, engine = parser.parse_args(), Engine("enable")
    orders = {
        "probability": rank_words(given.length, engine),
        "playability": rank_words(given.length, engine, by="playability", games=given.games),
    }
    names = sorted(x.alphagram for x in orders["probability"].ranked)
    letters = np.array([list(codec(engine.lexicon.alphabet).word(x)) for x in names])
    task = Task(thread_count(None))
    own, other = (
        dict(zip(names, earnings(engine, letters, given.games, seed, task).points, strict=True))
        for seed in (0, 1)
    )
    ranked = {name: [x.alphagram for x in order.ranked] for name, order in orders.items()}
    ranked["bare totals"] = sorted(ranked["probability"], key=lambda x: -own[x])
    for name, order in ranked.items():
        shares = (sum(other[x] for x in order[:top]) / sum(other.values()) for top in _TOPS)
        print(
            name, *(f"top {top}: {x:.1%}" for top, x in zip(_TOPS, shares, strict=True)), sep="\t"
        )


if __name__ == "__main__":
    main()
