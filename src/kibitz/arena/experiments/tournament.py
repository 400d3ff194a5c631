"""All against all."""

from itertools import combinations

from kibitz.arena.experiments.run import Run, derived_seed
from kibitz.arena.players.recipes import Recipe
from kibitz.arena.statistics.results import Tournament
from kibitz.arena.statistics.standings import standings


def tournament(run: Run, pairs: int, seed: int, anchor: Recipe | None, elo: float) -> Tournament:
    """Each pairing has its own seed, which depends on neither the order nor the other players."""
    matches = [
        run.match(a, b, pairs, derived_seed(seed, *sorted([a.spec, b.spec])), stage=f"Pairing {n}")
        for n, (a, b) in enumerate(combinations(run.lineup.players, 2), 1)
    ]
    tables = standings(matches, (anchor.spec, anchor.fingerprint) if anchor else None, elo)
    ratings = tables[0] if tables else []
    return Tournament(ratings, matches, seed, all(match.finished for match in matches))
