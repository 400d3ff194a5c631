"""With known strengths: how often intervals cover the truth, and how often the SPRT errs."""

from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from kibitz.arena.statistics import ratings
from kibitz.arena.statistics.pairs import Sprt, elo_estimate, expected_score

RUNS = 4000
# The share of pairs that the deal decides, so that each wins once; and of games that are drawn.
GAMES = {"Pure skill": (0.0, 0.0), "Much luck": (0.5, 0.01), "Many draws": (0.1, 0.4)}


def pair_law(elo: float, shared: float, draws: float) -> NDArray[np.float64]:
    wins = 0.5 + (expected_score(elo) - 0.5) / (1 - shared) - draws / 2
    game = [1 - wins - draws, draws, wins]
    law: NDArray[np.float64] = (1 - shared) * np.convolve(game, game) + shared * np.eye(5)[2]
    return law


def match_coverage(rng: np.random.Generator) -> None:
    sizes = 10, 25, 100, 1000, 10_000
    print("| Game | Lead | " + " | ".join(f"{2 * n:,} games" for n in sizes) + " |")
    for (name, game), elo in product(GAMES.items(), (10, 120)):
        cells = []
        for pairs in sizes:
            samples = rng.multinomial(pairs, pair_law(elo, *game), RUNS)
            kinds, weights = np.unique(samples, axis=0, return_counts=True)
            covered = [low <= elo <= high for _, low, high in map(elo_estimate, kinds.tolist())]
            cells.append(f"{np.average(covered, weights=weights):.1%}")
        print(f"| {name} | {elo} | {' | '.join(cells)} |", flush=True)


def rating_coverage(rng: np.random.Generator) -> None:
    truth = np.array([-60, -20, 0, 15, 65])
    for (name, game), pairs in product(GAMES.items(), (10, 50, 500)):
        covered = []
        for _ in range(RUNS // 2):
            pairings = [
                ratings.Pairing(
                    a, b, rng.multinomial(pairs, pair_law(truth[a] - truth[b], *game)).tolist()
                )
                for a, b in combinations(range(5), 2)
            ]
            found = ratings.rate(range(5), pairings)
            covered += [abs(elo - truth[x]) <= width for x, (elo, width) in found.items()]
        print(
            f"Five ratings, {name}, {2 * pairs} games a pairing: {np.mean(covered):.1%}", flush=True
        )


def sprt_errors(rng: np.random.Generator) -> None:
    print("| Game | Test | Wrong at LOW | Wrong at HIGH | Mean games |")
    for (name, game), test in product(GAMES.items(), (Sprt(0, 20), Sprt(0, 100))):
        errors, lengths = [], []
        for elo, wrong in (test.low, "high"), (test.high, "low"):
            verdicts = []
            for _ in range(RUNS // 4):
                counts = [0] * 5
                outcomes = iter(rng.choice(5, 30_000, p=pair_law(elo, *game)))
                while not (verdict := test.verdict(counts)):
                    counts[next(outcomes)] += 1
                verdicts.append(verdict)
                lengths.append(2 * sum(counts))
            errors.append(f"{verdicts.count(wrong) / len(verdicts):.1%}")
        cells = [name, f"{test.low},{test.high}", *errors, f"{np.mean(lengths):,.0f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    for part in match_coverage, rating_coverage, sprt_errors:
        part(np.random.default_rng(1))
