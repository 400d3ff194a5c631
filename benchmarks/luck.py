"""What `--adjust-luck` saves, and whether it is biased or its intervals and tests too sure."""

import random
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.arena import Adjusted, Arena
from kibitz.arena.experiments.run import is_flipped
from kibitz.arena.statistics.luck import Adjustment
from kibitz.arena.statistics.pairs import Sprt, elo_of, expected_score
from kibitz.arena.storage.store import Store
from kibitz.scrabble import View

RUNS = 2000
STATIC = "scrabble:static"
MATCHES = {  # against static play: the player, the game, and the number of games
    "quick": ("scrabble:quick", "", 4000),
    "greedy": ("scrabble:greedy", "", 4000),
    "champion": ("scrabble:champion,rollouts=48,candidates=5,infer=no", "", 400),
    "erratic": (f"python:{__file__}:Erratic", "challenge=double", 1000),
    "late": ("scrabble:greedy", "from_bag=20", 600),
}


class Erratic:
    """Its tiles decide when it crashes, resigns, exchanges, bluffs and challenges."""

    def begin(self, contest: object, source: Any) -> None:
        self.source = source

    def choose(self, view: View) -> str:
        position = view.position
        rack = position.rack
        if view.challengeable and ("X" in rack or not position.unseen):
            return "challenge"
        if "Q" in rack and "V" in rack:
            raise RuntimeError("an ugly rack")
        if "??" in rack:
            return "resign"
        if "J" in rack and position.bag_size >= 7:
            return f"-{rack}"
        start, space, word = str(view.engine.best(position)).partition(" ")
        bluffs = "." not in word and self.source.below(10) == 0
        return start + space + (word[::-1] if bluffs else word)


def measure(name: str, db: Path) -> None:
    player, game, games = MATCHES[name]
    arena = Arena(db, game, threads=1)
    arena.match(player, STATIC, games, seed=1)
    began = time.process_time()
    match = arena.match(player, STATIC, games, seed=1, adjust_luck=True)
    cost = 1000 * (time.process_time() - began) / games
    with closing(Store(db)) as store:
        pairs = np.array([((x[0] + x[1]) / 2, (x[6] or 0) / 2) for x in store.pairs(match.id)])
    if is_flipped((match.a, match.b), match.fingerprints):
        pairs = [1, 0] - pairs
    narrow = match.adjusted
    assert narrow
    ratio = (pairs[:, 0].var(ddof=1) / _adjusted_variance(narrow, len(pairs))).item()
    luck, error = pairs[:, 1].mean(), 1.96 * pairs[:, 1].std() / len(pairs) ** 0.5
    print(
        f"{name}: {games:,} games, {sum(match.forfeits)} forfeits; score {match.score:.1%}, "
        f"adjusted {narrow.score:.1%}; mean luck {luck:+.1%} ± {error:.1%}; "
        f"{ratio:.1f} times fewer games; {cost:.1f} ms a game"
    )
    resample(pairs - [0, luck])


def _adjusted_variance(narrow: Adjusted, pairs: int) -> float:
    """Of a pair, as the interval implies."""
    width = expected_score(narrow.elo_high) - expected_score(narrow.elo_low)
    return pairs * (width / 2 / 1.96) ** 2


def resample(pairs: NDArray[np.float64]) -> None:
    """Matches drawn from these pairs, whose luck averages 0, have a true lead that is known."""
    rng, pool, truth = random.Random(1), pairs.tolist(), elo_of(pairs[:, 0].mean())
    for size in 10, 50, 250:
        covered = 0
        for _ in range(RUNS):
            totals = Adjustment()
            for score, luck in rng.choices(pool, k=size):
                totals.add(score, luck)
            found = totals.estimate()
            covered += found.elo_low <= truth <= found.elo_high
        print(f"  {2 * size} games cover the truth {covered / RUNS:.1%} of the time")
    wrong = 0
    for test, right in [(Sprt(truth, truth + 30), "low"), (Sprt(truth - 30, truth), "high")]:
        for _ in range(RUNS // 2):
            totals, verdict = Adjustment(), None
            while not verdict:
                totals.add(*rng.choice(pool))
                verdict = totals.verdict(test)
            wrong += verdict != right
    print(f"  An SPRT 30 Elo wide, with the truth at a bound, errs {wrong / RUNS:.1%}", flush=True)


if __name__ == "__main__":
    for chosen in sys.argv[1:] or MATCHES:
        with tempfile.TemporaryDirectory() as folder:
            measure(chosen, Path(folder, "luck.db"))
