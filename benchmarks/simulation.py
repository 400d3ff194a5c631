"""Rollouts on two threads; calibration; inference; timing; memory."""

import argparse
import math
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from benchmarks.harness import KIBITZ, cost, game_positions, ratios
from kibitz.core.tasks.task import Task
from kibitz.fair import SeededSource
from kibitz.scrabble import Engine, Game, Position, WinModel, infer, simulate
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.engine.problem import pose
from kibitz.scrabble.players.champion import Champion
from kibitz.scrabble.players.contest import Scrabble
from kibitz.scrabble.simulation.budget import Budget
from kibitz.scrabble.simulation.rollouts import RolloutRunner
from kibitz.scrabble.simulation.simulator import Policy, Simulator
from kibitz.scrabble.simulation.wins import Floats, chances
from kibitz.scrabble.training.wins import outcomes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SEED = 2026  # never used for training or tuning
CANDIDATES = 15
_LAST_TILES = 10


def middle_games(engine: Engine, number: int) -> list[Position]:
    """With so full a bag that no rollout goes past its two plies."""
    positions = (x for x in game_positions(engine, 3 * number) if x.bag_size >= 25)
    return list(islice(positions, number))


def roll_all(engine: Engine, positions: list[Position], deals: int, threads: int) -> None:
    """A simulation in which no candidate is dropped."""
    model, policy = WinModel(), Policy(3, 64, math.inf, keep=CANDIDATES)
    for position in positions:
        moves = engine.moves(position, CANDIDATES)
        with RolloutRunner(pose(position, engine), moves, {b"": 1}, model, SEED) as runner:
            simulator = Simulator(runner, 2, policy)
            simulator.run(Budget(math.inf, deals), Task(threads))
        assert (simulator.race.rollouts, len(simulator.race.active)) == (deals, CANDIDATES)


def threads(engine: Engine) -> None:
    def seconds(threads: int) -> float:
        began = time.perf_counter()
        roll_all(engine, positions, 2000, threads)
        return time.perf_counter() - began

    positions = middle_games(engine, 5)
    print("Two threads:", ratios(*zip(*((seconds(1), seconds(2)) for _ in range(5)), strict=True)))


def static_games(engine: Engine) -> Iterator[tuple[Game, list[tuple[Position, str]]]]:
    for number in count():
        game, turns = Game(engine, source=SeededSource(SEED, number)), []
        while not game.over:
            position = game.view().position
            turns.append((position, engine.best(position).text))
            game.play(turns[-1][1])
        yield game, turns


def calibration(engine: Engine, picture: Path | None, games: int) -> None:
    """The model is asked before each turn, and a simulation about the move that was made."""
    rows = outcomes(engine, 40_000, SEED, Task(2))
    stated = chances(WinModel(), rows[:, 0], rows[:, 1], True, *(rows[:, 2:4].T / POINT))
    model = np.column_stack([stated, (1 + np.sign(rows[:, 4])) / 2, rows[:, 1] - 7])
    simulated: list[tuple[float, float, int]] = []
    for game, turns in islice(static_games(engine), games):
        assert game.result is not None
        for number, (position, move) in enumerate(turns):
            if 0 < position.bag_size <= _LAST_TILES or (position.bag_size and number % 5 == 2):
                answer = simulate(
                    position, engine, moves=[move], rollouts=100, seed=len(simulated), threads=1
                )
                won = 1 - game.result if number % 2 else game.result
                simulated.append((answer.moves[0].win, won, position.bag_size))
    curves = {}
    for name, table in ("Model", model), ("Simulation", np.array(simulated)):
        late = table[:, 2] <= _LAST_TILES
        curves[f"{name}, over ten in the bag"] = _tenths(table[~late])
        curves[f"{name}, the last ten"] = _tenths(table[late])
    for name, curve in curves.items():
        _print(name, curve)
    if picture:
        _draw(curves, picture)


def late_inference(engine: Engine) -> None:
    """The calibration of the last ten tiles, when a simulation is told the opponent's last move."""
    rows: list[tuple[float, float]] = []
    for game, turns in islice(static_games(engine), 6000):
        assert game.result is not None
        for number, (position, move) in enumerate(turns):
            if 0 < position.bag_size <= _LAST_TILES and turns[number - 1][1][0] != "-":
                settings: dict[str, Any] = {"seed": len(rows), "threads": 1}
                seen = infer(position, turns[number - 1][1], engine, racks=1000, **settings)
                answer = simulate(
                    position, engine, moves=[move], rollouts=100, opponent=seen, **settings
                )
                rows.append((answer.moves[0].win, abs(number % 2 - game.result)))
    _print("Simulation with inference, the last ten", _tenths(np.array(rows)))


def _print(name: str, curve: Floats) -> None:
    said, real, error = curve
    worst = abs(real - said).argmax()
    print(f"{name}: {np.round(100 * (real - said), 1)}; worst ±{196 * error[worst]:.1f}")


def _tenths(table: Floats) -> Floats:
    tenth = np.minimum(table[:, 0] * 10, 9).astype(int)
    groups = [table[tenth == n] for n in range(10)]
    return np.array([(*x[:, :2].mean(0), x[:, 1].std() / len(x) ** 0.5) for x in groups]).T


def _draw(curves: dict[str, Floats], picture: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure((8, 3.6), layout="constrained")
    axes: Axes = figure.subplots()
    axes.axhspan(-3, 3, color="#eee")
    for (name, (said, real, error)), mark in zip(curves.items(), "os^v", strict=True):
        axes.errorbar(100 * said, 100 * (real - said), 196 * error, marker=mark, label=name, lw=1)
    axes.set(xlabel="Stated chance, %", ylabel="Real less stated, in points", ylim=(-8, 8))
    axes.legend(ncols=2, frameon=False)
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(picture, metadata={"Date": None})


def inference(engine: Engine) -> None:
    """Brier scores, of the chance stated for each kind of tile being on the rack."""
    gains = []
    for _, turns in islice(static_games(engine), 100):
        scores = np.zeros(2)
        for (_, move), (position, _), (following, _) in zip(
            turns, turns[1:], turns[2:], strict=False
        ):
            if position.bag_size and not move.startswith("-"):
                for tile in infer(position, move, engine, racks=2000, seed=1, threads=1).tiles:
                    held = 1 if tile.tile in following.rack else 0
                    scores += (np.array([tile.chance, tile.random]) - held) ** 2
        gains.append(1 - scores[0] / scores[1])
    error = 1.96 * np.std(gains) / len(gains) ** 0.5
    print(f"Squared error, below that of a random rack: {np.mean(gains):.1%} ± {error:.1%}")


def timing(engine: Engine) -> None:
    contest = Scrabble("enable")
    for seconds, games in (0.05, 20), (0.25, 8), (1, 2):
        taken = []
        for number in range(games):
            game, bot = contest.start(SeededSource(SEED, number)), Champion(seconds)
            bot.begin(contest, SeededSource(number))
            while not game.over:
                view, began = game.view(), time.perf_counter()
                move = bot.choose(view)
                taken.append(time.perf_counter() - began)
                game.play(move)
        over = sum(x > seconds + max(seconds / 10, 0.02) for x in taken)
        print(f"{seconds} s: {len(taken)} moves, {over} late; the longest {max(taken):.3f}")


def memory(engine: Engine) -> None:
    command = [*KIBITZ, "scrabble", "sim", middle_games(engine, 1)[0].cgp, "--time"]
    for seconds in 1, 5, 40:
        print(f"{seconds} s: {cost([*command, seconds]).megabytes:.0f} MB")


def main() -> None:
    parts = {x.__name__: x for x in (threads, inference, late_inference, timing, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["calibration", *parts])
    parser.add_argument("--picture", type=Path, help="an SVG file, for the calibration's plot")
    parser.add_argument("--games", type=int, default=6000, help="for the simulation's calibration")
    args = parser.parse_args()
    if args.part == "calibration":
        calibration(Engine("enable"), args.picture, args.games)
    else:
        parts[args.part](Engine("enable"))


if __name__ == "__main__":
    main()
