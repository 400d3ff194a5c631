"""Judge players of Scrabble by their moves in a bank of positions from every phase.

The bank is a file, which is made at first use. It keeps each player's choices, under the version of
Kibitz that made them, and the value of every move that any player has chosen. A value comes from
long rollouts on deals that all of a position's moves share, in which the opponent holds what it
really kept. So only moves that are new to the bank cost anything to value.
"""

import argparse
import json
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path

import numpy as np

from kibitz.arena.players import catalogue
from kibitz.arena.players.recipes import Recipe
from kibitz.arena.players.seats import end_idle_bots, seat_for
from kibitz.arena.players.specs import parse
from kibitz.core.chances import Z95
from kibitz.core.io.files import write_atomically
from kibitz.core.tasks.parallel import in_order
from kibitz.core.versions import package_fingerprint
from kibitz.fair import SeededSource
from kibitz.scrabble import Game, View
from kibitz.scrabble.engine.problem import pose
from kibitz.scrabble.players.contest import Scrabble
from kibitz.scrabble.players.static import Quick
from kibitz.scrabble.simulation.named import checked_move
from kibitz.words.alphabet import codec

SEED = 77
PHASES = {"Over 56": 57, "29 to 56": 29, "15 to 28": 15, "7 to 14": 7, "1 to 6": 1}  # by the bag
_SHARES = {57: 0.1, 29: 0.15, 15: 0.3, 7: 0.8, 1: 0.8}  # of each phase's turns that are kept
_OPEN = 0.04  # a turn is left out if either side has less chance than this
_PATIENCE = 600  # seconds
_DEALS, _PLIES, _LOW_BAG = 400, 4, 8


@dataclass
class Entry:
    game: int
    moves: list[str]  # that came before
    kept: str  # by the opponent
    bag: int
    values: dict[str, float] = field(default_factory=dict)  # by move
    choices: dict[str, tuple[str, float]] = field(default_factory=dict)  # with the CPU seconds

    @property
    def phase(self) -> int:
        return _phase(self.bag)


def _phase(bag: int) -> int:
    return next(least for least in PHASES.values() if bag >= least)


def entries(contest: Scrabble) -> Iterator[Entry]:
    """From the quick bot's games against itself."""
    bot, random = Quick(), np.random.default_rng(SEED)
    bot.begin(contest, None)
    for number in count():
        game, moves, kept = contest.start(SeededSource(SEED, number)), list[str](), ""
        while game.bag_size and not game.over:
            position = (view := game.view()).position
            chance = contest.wins.chance(int(np.subtract(*position.scores)), len(position.unseen))
            if random.random() < _SHARES[_phase(game.bag_size)] and _OPEN < chance < 1 - _OPEN:
                yield Entry(number, moves.copy(), kept, game.bag_size)
            move = checked_move(pose(position, contest.engine), bot.choose(view))
            game.play(move)
            moves, kept = [*moves, move.text], move.leave


def view_of(contest: Scrabble, entry: Entry) -> View:
    game: Game = contest.start(SeededSource(SEED, entry.game))
    for move in entry.moves:
        game.play(move)
    return game.view()


def judge(contest: Scrabble, entry: Entry, game: Recipe, players: dict[str, Recipe]) -> None:
    """Fill in the choices and the values that the entry lacks."""
    if players.keys() <= entry.choices.keys():
        return
    view = view_of(contest, entry)
    problem, choices = pose(view.position, contest.engine), entry.choices.copy()
    for name in players.keys() - choices.keys():
        with closing(seat_for(players[name], game, contest, bool)) as seat:
            seat.begin(entry.game, _PATIENCE)
            before, move = seat.cpu, seat.choose(view, _PATIENCE)
            choices[name] = checked_move(problem, move).text, seat.cpu - before
    chosen = {move for move, _ in choices.values()}
    if len(chosen) > 1 and (new := sorted(chosen - entry.values.keys())):
        kept = bytes(codec(problem.rules.tiles.alphabet).loose_tiles(entry.kept, "leave"))
        moves, seed = [checked_move(problem, x) for x in new], entry.game << 8 | len(entry.moves)
        valuation = contest.valuation._replace(endgame_error=0)
        with valuation.runner(problem, moves, {kept: 1}, seed) as runner:
            wins, _ = runner.values(
                runner.run(range(_DEALS), np.arange(len(new)), _PLIES, _LOW_BAG)
            )
        entry.values = entry.values | dict(zip(new, wins.mean(axis=0).tolist(), strict=True))
    entry.choices = choices


def report(bank: list[Entry], games: int, baseline: str) -> None:
    """What each player gains over the baseline, in percentage points of a win for each game."""
    phases = {x: least for x, least in PHASES.items() if any(y.phase == least for y in bank)}
    print("| Player | " + " | ".join(phases) + " | In all | CPU seconds a game |")
    for name in (x for x in bank[0].choices if all(x in y.choices for y in bank)):
        gains = np.array([_value(x, name) - _value(x, baseline) for x in bank])
        # A game has two players, and an entry stands for the turns that were not kept too.
        weights = np.array([0.5 / _SHARES[x.phase] / games for x in bank])
        groups = [np.array([x.phase == least for x in bank]) for least in phases.values()]
        parts = [100 * (gains * weights)[x] for x in (*groups, np.full(len(bank), True))]
        cells = [f"{x.sum():+.2f} ± {Z95 * x.std() * len(x) ** 0.5:.2f}" for x in parts]
        seconds = weights @ [x.choices[name][1] for x in bank]
        print(f"| {name} | {' | '.join(cells)} | {seconds:.2f} |")


def _value(entry: Entry, player: str) -> float:
    """A move that every player chose needs none."""
    return entry.values.get(entry.choices[player][0], 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bank", type=Path)
    parser.add_argument(
        "players",
        nargs="+",
        help="as in the arena, or as an earlier report named them; the first is the baseline",
    )
    parser.add_argument("--positions", type=int, default=2000, help="use the bank's first so many")
    parser.add_argument("--bag", type=int, nargs=2, default=(1, 100), metavar=("LEAST", "MOST"))
    parser.add_argument("--threads", type=int, default=1)
    given = parser.parse_args()
    game, contest = catalogue.game_recipe(parse("scrabble,lexicon=enable"))
    stored = json.loads(given.bank.read_text("utf-8")) if given.bank.exists() else []
    bank = [Entry(**x) for x in stored]
    if len(bank) < given.positions:
        bank += islice(entries(contest), len(bank), given.positions)
    used = [x for x in bank[: given.positions] if given.bag[0] <= x.bag <= given.bag[1]]
    names = [x if "@" in x else f"{x}@{package_fingerprint()[:6]}" for x in given.players]
    specs = {x: parse(x.partition("@")[0]) for x in names}
    players = {
        name: catalogue.player_recipe(spec, catalogue.find(spec, is_game=False), game)
        for name, spec in specs.items()
    }
    try:
        list(in_order(lambda x: judge(contest, x, game, players), used, given.threads))
    finally:
        end_idle_bots()
        write_atomically(given.bank, [json.dumps([vars(x) for x in bank]).encode()])
    report(used, bank[given.positions - 1].game + 1, names[0])


if __name__ == "__main__":
    main()
