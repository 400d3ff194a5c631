"""Measure who is stronger, in any game: matches, tournaments, sweeps and tuning."""

from typing import TYPE_CHECKING

from kibitz.core.lazy import loader

if TYPE_CHECKING:
    from kibitz.arena.arena import Arena
    from kibitz.arena.statistics.results import Adjusted, Match, Rating, Sweep, Tournament, Tuning
else:
    __getattr__ = loader(
        __name__,
        {"arena": "Arena", "statistics.results": "Adjusted Match Rating Sweep Tournament Tuning"},
    )

__all__ = ["Adjusted", "Arena", "Match", "Rating", "Sweep", "Tournament", "Tuning"]
