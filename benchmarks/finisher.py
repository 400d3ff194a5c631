"""The quick estimate of an endgame and the quick choice in one, beside static play."""

import argparse
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import logistic

from benchmarks.solver import SEED, from_self_play
from kibitz.core.tasks.task import Task
from kibitz.scrabble import Engine
from kibitz.scrabble.engine.engine import backend_of
from kibitz.scrabble.kernels.endgame.finishing.finisher import ERRORS, STATIC_PLAY, Finisher
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.position.position import raw_of
from kibitz.scrabble.solver.prover import (
    THE_END,
    USUAL_MEMORY,
    MtdSearch,
    OverBudget,
    Prover,
)
from kibitz.scrabble.solver.states import MoveMaker, WorldState

_FITTING_SEED = 7
_DEEP = 300_000  # the work of a search that stands in for a proof
_PROOF_BUDGET = 100_000  # positions, for each test
_FAR_AHEAD = 1e6
_LEAST_SCALE = 0.1
_FEWEST = 30  # positions, to fit a way's errors to
_NEAR = np.arange(-20, 21)  # true final spreads, at which chances are judged

Floats = NDArray[np.float64]
Player = Callable[[int], tuple[int, int, int]]  # from the scoreless turns, as `Finisher.chosen`


class Endgames(NamedTuple):
    engine: Engine
    finisher: Finisher
    states: list[WorldState]
    leads: Floats

    def each(self, ask: Callable[[int], Any]) -> tuple[Floats, float]:
        """The answers for every position, given its number, and the mean CPU time in µs."""
        answers, spent = [], 0.0
        for number, state in enumerate(self.states):
            self.finisher.load(*state[:3])
            start = time.thread_time()
            answers.append(ask(number))
            spent += time.thread_time() - start
        return np.array(answers, dtype=float), 1e6 * spent / len(answers)

    def estimates(self, leads: Floats) -> tuple[Floats, float]:
        """Rows of the gain, the scale and the way."""
        plain = leads.tolist()
        return self.each(lambda number: self.finisher.estimated(0, plain[number]))

    def static_values(self) -> tuple[Floats, float]:
        return self.each(lambda _: self.finisher.by_static_play(0)[2])

    def deep_values(self) -> Floats:
        return self.each(lambda _: self.finisher.chosen(0, _DEEP)[2])[0]

    def played_out(self, *players: Player) -> Floats:
        """The first mover's final spreads."""
        maker, limit = MoveMaker(self.engine.rules), self.engine.rules.scoreless_limit
        spreads = self.leads.copy()
        for number, first in enumerate(self.states):
            state: WorldState | None = first
            seat = 0
            while state:
                self.finisher.load(*state[:3])
                gain, state = maker.after(state, Play(*players[seat](limit - state.passes)[:2]))
                spreads[number] += -gain if seat else gain
                seat = 1 - seat
        return spreads


def fit(games: Endgames) -> None:
    """Print a new `ERRORS`."""
    values = games.deep_values()
    guessed = games.estimates(games.leads + _FAR_AHEAD)[0]
    searched = games.estimates(-guessed[:, 0])[0]
    points = games.engine.rules.tiles.points
    dearer = np.array(
        [max(points[x] for x in s.other) - max(points[x] for x in s.rack) for s in games.states]
    )
    table = []
    for way, (offset, slope, scale) in enumerate(ERRORS):
        gains, _, ways = (guessed if way in guessed[:, 2] else searched).T
        misses, rows = values - gains + offset + slope * dearer, ways == way
        if way == STATIC_PLAY:
            misses, rows = values - games.static_values()[0], np.full(len(values), True)
        if scale and rows.sum() >= _FEWEST:
            slope, offset = np.polyfit(dearer[rows], misses[rows], 1)
            left = (misses - offset - slope * dearer)[rows]
            scale = logistic.fit(left, floc=0)[1] if left.std() > _LEAST_SCALE else _LEAST_SCALE
        table.append(tuple(round(float(x), 2) + 0.0 for x in (offset, slope, scale)))
    print(f"ERRORS = {tuple(table)}")


def true_values(games: Endgames) -> Floats:
    """Proved if that is quick, or else from a deep search, within the bounds that were proved."""
    values, proved = games.deep_values(), 0
    for number, state in enumerate(games.states):
        search = MtdSearch(state, int(values[number]))
        with Prover(games.engine, USUAL_MEMORY, None, Task(1)) as prover, suppress(OverBudget):
            search.run(prover, THE_END, _PROOF_BUDGET)
        values[number] = min(max(values[number], search.low), search.high)
        proved += search.low == search.high
    print(f"{proved} of {len(values)} values are proved.")
    return values


def judge_estimates(games: Endgames) -> None:
    values = true_values(games)
    static, static_time = games.static_values()
    guessed, guess_time = games.estimates(games.leads + _FAR_AHEAD)
    searched, search_time = games.estimates(-guessed[:, 0])
    usual, usual_time = games.estimates(games.leads)
    chosen, choice_time = games.each(lambda _: games.finisher.chosen(0)[2])
    maker = MoveMaker(games.engine.rules)
    racks = [(maker.tiles(state.rack), maker.tiles(state.other)) for state in games.states]
    groups = {
        "mover's Q": ["Q" in mine for mine, _ in racks],
        "other's Q": ["Q" in theirs for _, theirs in racks],
        "a blank": ["?" in mine + theirs for mine, theirs in racks],
        "7 against 7": [len(theirs) == len(mine) for mine, theirs in racks],
    }
    for name, gains, spent in (
        ("Static finish", static, static_time),
        ("Estimate, far from a tie", guessed[:, 0], guess_time),
        ("Estimate, at the game's score", usual[:, 0], usual_time),
        ("Estimate, at a tie", searched[:, 0], search_time),
        ("Value of the choice", chosen, choice_time),
    ):
        errors = gains - values
        print(
            f"{name}: RMS {np.sqrt(np.mean(errors**2)):.1f}, bias {errors.mean():+.1f},",
            *(f"{group} {errors[rows].mean():+.1f}," for group, rows in groups.items()),
            f"{spent:.0f} µs, {spent / static_time:.1f} times static",
        )
    judge_chances(games, values)


def judge_chances(games: Endgames, values: Floats) -> None:
    """Give each position every lead with which it would end near a tie."""
    stated, results = [], []
    for spread in _NEAR:
        gains, scales, _ = games.estimates(spread - values)[0].T
        stated.append(logistic.cdf((spread - values + gains) / np.maximum(scales, 1e-9)))
        results.append(np.full(len(values), (np.sign(spread) + 1) / 2))
    chance, result = np.concatenate(stated), np.concatenate(results)
    fifths = np.minimum(chance * 5, 4).astype(int)
    pairs = (f"{chance[fifths == n].mean():.1%} {result[fifths == n].mean():.1%}" for n in range(5))
    print("Stated and true chances:", "; ".join(pairs))


def judge_choices(games: Endgames) -> None:
    """Each player takes each side against static play."""
    static = games.finisher.by_static_play
    error = 2 / len(games.states) ** 0.5  # of a 95% interval, in standard deviations
    players: dict[str, Player] = {
        "The choice": games.finisher.chosen,
        "A deep search": lambda scoreless: games.finisher.chosen(scoreless, _DEEP),
    }
    for name, player in players.items():
        first, second = games.played_out(player, static), games.played_out(static, player)
        spread = (first - second) / 2
        score = 100 * (np.sign(first) - np.sign(second)) / 4
        print(
            f"{name}: {spread.mean():+.2f} ± {error * spread.std():.2f} points,",
            f"{score.mean():+.2f} ± {error * score.std():.2f}% of games",
        )


def main() -> None:
    parts = {"estimate": judge_estimates, "choose": judge_choices, "fit": fit}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--count", type=int, default=500, help="of first-turn endgames")
    args, engine = parser.parse_args(), Engine("enable")
    seed = _FITTING_SEED if args.part == "fit" else SEED
    positions = list(islice(from_self_play(engine, 0, seed), args.count))
    limit = engine.rules.scoreless_limit
    states = [
        WorldState(raw.board, bytes(sorted(raw.racks[0])), bytes(sorted(raw.racks[1])), limit)
        for raw in map(raw_of, positions)
    ]
    leads = np.array([x.scores[0] - x.scores[1] for x in positions], dtype=float)
    with backend_of(engine).workspace() as workspace:
        parts[args.part](Endgames(engine, workspace.finisher, states, leads))


if __name__ == "__main__":
    main()
