"""Fit what players keep and how careless they are; and judge the racks that a search is dealt."""

import argparse
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from kibitz.core.tasks.task import Task
from kibitz.fair import SeededSource
from kibitz.scrabble import Engine, Game, GameRecord
from kibitz.scrabble.engine.engine import backend_of, table_of
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.engine.problem import Problem, pose
from kibitz.scrabble.game.record import plies_of
from kibitz.scrabble.players.champion import Champion
from kibitz.scrabble.players.contest import Scrabble
from kibitz.scrabble.players.static import Quick, Static
from kibitz.scrabble.position.position import Position, position_of, raw_of
from kibitz.scrabble.reviews.luck.draws import is_recorded
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.inference import (
    BOTS,
    PEOPLE,
    Carelessness,
    opponent_racks,
    racks_in,
)
from kibitz.scrabble.simulation.racks import tile_rows
from kibitz.scrabble.simulation.racks.keeping import Habits, Keeping
from kibitz.scrabble.simulation.racks.possible_racks import Trials, Tried, prior_racks
from kibitz.scrabble.simulation.racks.tile_rows import EMPTY, Rows, Weights
from kibitz.scrabble.simulation.rollouts import Holdings

FITTING_SEED, SEED = 5, 2026
_LAST_TILES = 10
_EARLY_SHARE = 5  # one in so many of the turns before those is looked at
_RIVALS, _DEALT = 300, 64  # leaves that the true one is fitted against; racks that are judged
_ANY_MOVE = -100  # a score that every rack can beat, so that its regret gives the best equity
_SCALES = np.array([5, 5, 5, 1, 1, 0.3])  # of a leave's features, roughly
_BOT_NAMES = re.compile("bot|quackle|compy", re.IGNORECASE)


class Turn(NamedTuple):
    position: Position  # the mover's view
    move: str
    leave: bytes | None  # None if it was not recorded


def played(engine: Engine, bot: Any, games: int, seed: int) -> Iterator[list[Turn]]:
    """Self-play, as far as the first turn with an empty bag. No bot means static play."""
    contest = Scrabble()
    for number in range(games):
        game, turns = Game(engine, source=SeededSource(seed, number)), list[Turn]()
        if bot:
            bot.begin(contest, SeededSource(number))
        while not game.over and (not turns or turns[-1].position.bag_size):
            view = game.view()
            is_bots = bot and game.bag_size
            move = str(bot.choose(view) if is_bots else engine.best(view.position))
            turns.append(Turn(view.position, move, raw_of(view.position.after(move)).racks[1]))
            game.play(move)
        yield turns


def recorded(folder: Path, engines: Sequence[Engine]) -> Iterator[tuple[Engine, list[Turn]]]:
    """Each game goes with the first word list that lacks fewest of its words."""
    for path in sorted(folder.glob("*.gcg")):
        plies = plies_of(record := GameRecord(path))
        if record.rules.tiles != engines[0].rules.tiles:
            continue
        words = [word.upper() for x in plies if not x.withdrawn for word in x.event.words]
        people = [
            is_recorded(plies, x) and not _BOT_NAMES.search(record.players[x]) for x in (0, 1)
        ]
        turns = []
        for ply in plies:
            position = position_of(ply.before.view(ply.event.seat), record.rules)
            is_known = people[ply.event.seat] and ply.has_rack and not ply.withdrawn
            leave = without(ply.rack, ply.used) if is_known and ply.used else None
            turns.append(Turn(position, ply.event.move, leave))
        yield min(engines, key=lambda x: sum(word not in x.lexicon for word in words)), turns


def looked_at(games: Iterable[list[Turn]]) -> Iterator[tuple[int, list[Turn]]]:
    """The game's number; and a turn with tiles in the bag, between the opponent's two."""
    for number, turns in enumerate(games):
        for at in range(1, len(turns) - 1):
            if turns[at].position.bag_size <= _LAST_TILES or (number + at) % _EARLY_SHARE == 0:
                yield number, turns[at - 1 : at + 2]


def keeping(engine: Engine, games: int) -> None:
    """By the likelihood of the true leave, among random ones of every size."""
    random, features, true_sizes = tile_rows.generator(FITTING_SEED), [], []
    rivals = np.arange(RACK_SIZE * (_RIVALS // RACK_SIZE)) % RACK_SIZE
    for _, (last, now, _) in looked_at(played(engine, None, games, FITTING_SEED)):
        if last.leave is not None and len(last.leave) < RACK_SIZE:
            problem = pose(now.position, engine)
            racks = tile_rows.dealt(random, problem.knowledge.unseen, RACK_SIZE, len(rivals))
            leaves = np.where(np.arange(RACK_SIZE) < rivals[:, None], racks, EMPTY)
            true = tile_rows.padded(tile_rows.repeated(last.leave, 1))
            features.append(Keeping(problem).features(np.vstack([true, tile_rows.padded(leaves)])))
            true_sizes.append(len(last.leave))
    table = np.concatenate(features) / _SCALES

    def loss(x: Weights) -> float:
        sizes, weights = np.r_[0, x[: RACK_SIZE - 1]], x[RACK_SIZE - 1 :]
        logs = (table @ weights).reshape(len(features), -1)
        whole = np.exp(logs[:, 1:]) @ np.exp(sizes[rivals])
        return float((np.log(whole) - logs[:, 0] - sizes[true_sizes]).mean())

    x = minimize(loss, np.zeros(RACK_SIZE - 1 + len(_SCALES)), tol=1e-4).x
    sizes, weights = x[: RACK_SIZE - 1].round(2), (x[RACK_SIZE - 1 :] / _SCALES).round(3)
    print(f"{len(features):,} leaves: {Habits((0, *sizes.tolist()), *weights.tolist())}")


def carelessness(name: str, tried: Sequence[Tried]) -> None:
    """By the likelihood of the true leave given the move, over that of drawing it at random."""
    prior, odds, regrets = np.array([(x.prior, x.odds, x.regrets) for x in tried]).swapaxes(0, 1)

    def gains(player: Carelessness) -> Weights:
        logs = np.log(prior * player.likelihoods(regrets, odds))
        return np.asarray(logs[:, 0] - logsumexp(logs, axis=1) + np.log(logs.shape[1]))

    bounds = np.log([(0.01, 1000), (1e-6, 1)])
    x = minimize(lambda x: -gains(Carelessness(*np.exp(x))).mean(), np.log(PEOPLE), bounds=bounds).x
    fitted = Carelessness(*np.exp(x))
    best, people, bots = (gains(player).mean() for player in (fitted, PEOPLE, BOTS))
    print(
        f"{name}, {len(tried):,} plays: error {fitted.error:.2f}, lapses {fitted.lapses:.4f}. "
        f"Nats gained: {best:.2f}; as people {people:.2f}, as bots {bots:.2f}"
    )


def contrasted(engine: Engine, turns: list[Turn]) -> Iterator[Tried]:
    """For each play, its true leave and then random ones."""
    for number, (last, now) in enumerate(pairwise(turns)):
        if last.leave and not last.move.startswith("-") and now.position.bag_size:
            problem = pose(now.position, engine, last=last.move)
            assert problem.last
            random, trials = tile_rows.generator(number), Trials(problem, problem.last, 1)
            rivals = tile_rows.dealt(random, problem.knowledge.unseen, len(last.leave), _RIVALS)
            leaves = np.vstack([tile_rows.repeated(last.leave, 1), rivals])
            yield trials.tried(trials.with_leaves(leaves, np.ones(len(leaves))))


def bots(engine: Engine, games: int) -> None:
    every: list[Tried] = []
    for bot in Static(), Quick(), Champion(rollouts=200, solve=False):
        tried = [x for y in played(engine, bot, games, FITTING_SEED) for x in contrasted(engine, y)]
        carelessness(type(bot).__name__, tried)
        every += tried
    carelessness("All three", every)


def replies(engine: Engine, games: int) -> None:
    """The equity of the opponent's best reply from the racks dealt, against its true rack's."""

    def inferring(player: Carelessness) -> Callable[[Problem, int], Holdings]:
        return lambda x, seed: opponent_racks(x, None, racks_in(0.25), seed, Task(1), player)[0]

    ways: dict[str, Callable[[Problem, int], Holdings]] = {
        "Random tiles": lambda problem, seed: {b"": 1},
        "No last move": prior_racks,
        "The last move, as by a person": inferring(PEOPLE),
        "The last move, as by a bot": inferring(BOTS),
    }
    rows, seconds = defaultdict(list), defaultdict[str, float](float)
    for seed, (game, (_, now, reply)) in enumerate(looked_at(played(engine, None, games, SEED))):
        problem = pose(now.position, engine)
        true = _equities(engine, reply, tile_rows.repeated(raw_of(reply.position).racks[0], 1))[0]
        for name, way in ways.items():
            began = time.process_time()
            holdings = way(problem, seed)
            seconds[name] += time.process_time() - began
            misses = _equities(engine, reply, _dealt(holdings, problem, seed)) - true
            squared = misses.mean() ** 2 - misses.var(ddof=1) / _DEALT  # less the deals' own noise
            rows[name].append((game, problem.knowledge.bag, misses.mean(), squared))
    random = np.array(rows["Random tiles"])
    numbers, late = random[:, 0].astype(int), random[:, 1] <= _LAST_TILES
    for name, table in ((x, np.array(y)) for x, y in rows.items()):
        print(f"{name}: {1000 * seconds[name] / len(table):.1f} ms")
        for phase, part in ("over ten in the bag", ~late), ("the last ten", late):
            bias, squared = table[part, 2], (table - random)[part, 3]
            print(
                f"  {phase}, {part.sum():,} turns: bias {_mean(bias, numbers[part])}, squared "
                f"error {_mean(squared, numbers[part])} from {random[part, 3].mean():.0f}"
            )


def _dealt(holdings: Holdings, problem: Problem, seed: int) -> Rows:
    random, listed = tile_rows.generator(-seed - 1), list(holdings)
    weights, racks = np.fromiter(holdings.values(), float), []
    for number in random.choice(len(listed), _DEALT, p=weights / weights.sum()):
        rest = np.frombuffer(without(problem.knowledge.unseen, listed[number]), np.uint8)
        racks.append((listed[number] + random.permutation(rest).tobytes())[:RACK_SIZE])
    return np.frombuffer(b"".join(racks), np.uint8).reshape(-1, RACK_SIZE)


def _equities(engine: Engine, turn: Turn, racks: Rows) -> Weights:
    """Leaves keep their usual values even if the bag has just been emptied."""
    backend, out = backend_of(engine), np.empty(len(racks), np.int32)
    with backend.workspace() as workspace:
        board, bag = raw_of(turn.position).board, max(turn.position.bag_size, 1)
        kernel = backend.kernels.Regrets(workspace.search, table_of(engine), board)
        kernel.measure(racks.flatten().data, 0, _ANY_MOVE, bag, False, out.data)
    return out / POINT + _ANY_MOVE


def _mean(values: Weights, games: Any) -> str:
    """With a 95% interval, in which a game's turns count as one."""
    error = np.linalg.norm(np.bincount(games, values - values.mean())) / len(values)
    return f"{values.mean():+.1f} ± {1.96 * error:.1f}"


def main() -> None:
    parts = {"keeping": (keeping, 1200), "bots": (bots, 50), "replies": (replies, 600)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=[*parts, "people"])
    parser.add_argument("--games", type=int, help="of self-play")
    parser.add_argument("--folder", type=Path, default=Path("../shared/data/gcg"), help="of GCGs")
    parser.add_argument("--lexicon", nargs="+", default=["enable"], help="several, for people")
    args = parser.parse_args()
    engines = [Engine(name) for name in args.lexicon]
    if args.part == "people":
        games = recorded(args.folder, engines)
        carelessness("People", [x for engine, turns in games for x in contrasted(engine, turns)])
    else:
        part, usual = parts[args.part]
        part(engines[0], args.games or usual)


if __name__ == "__main__":
    main()
