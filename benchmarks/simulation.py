"""Rollouts on two threads; inference; timing; memory."""

import argparse
import math
import time
from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from benchmarks.harness import KIBITZ, cost, game_positions, ratios
from kibitz.core.tasks.task import Task
from kibitz.fair import SeededSource
from kibitz.scrabble import Engine, Game, Position, WinModel, infer
from kibitz.scrabble.engine.problem import pose
from kibitz.scrabble.players.champion import Champion
from kibitz.scrabble.players.contest import Scrabble
from kibitz.scrabble.simulation.budget import Budget
from kibitz.scrabble.simulation.rollouts import ModelHorizon, RolloutRunner
from kibitz.scrabble.simulation.simulator import Policy, Simulator

SEED = 2026  # never used for training or tuning
CANDIDATES = 15


def middle_games(engine: Engine, number: int) -> list[Position]:
    """With so full a bag that no rollout goes past its two plies."""
    positions = (x for x in game_positions(engine, 3 * number) if x.bag_size >= 25)
    return list(islice(positions, number))


def roll_all(engine: Engine, positions: list[Position], deals: int, threads: int) -> None:
    """A simulation in which no candidate is dropped. Its rollouts are static and end in the win
    model, as MAGPIE's do, whatever the champion's end in."""
    model, policy = WinModel(), Policy(3, 64, math.inf, keep=CANDIDATES)
    for position in positions:
        moves, problem = engine.moves(position, CANDIDATES), pose(position, engine)
        horizon = ModelHorizon(model, problem.spread)
        with RolloutRunner(problem, moves, {b"": 1}, model, SEED, horizon) as runner:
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
    parts = {x.__name__: x for x in (threads, inference, timing, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part](Engine("enable"))


if __name__ == "__main__":
    main()
