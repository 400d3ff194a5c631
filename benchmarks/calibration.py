"""How often players win, beside the chance that a simulation of their move gave them."""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kibitz.core.chances import Z95
from kibitz.core.tasks.parallel import in_order
from kibitz.fair import SeededSource
from kibitz.scrabble import Game, Move, Position, simulate
from kibitz.scrabble.engine.problem import pose
from kibitz.scrabble.players.contest import Scrabble
from kibitz.scrabble.players.static import Quick, Static
from kibitz.scrabble.position.position import raw_of
from kibitz.scrabble.simulation.named import checked_move
from kibitz.scrabble.simulation.wins import Floats
from kibitz.scrabble.training.temperature import static_result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SEED = 2026  # never used for training or tuning
_LAST_TILES, _ROLLOUTS = 10, 100
_STATIC_ENDINGS, _OTHER_ENDINGS = 24, 8  # of each turn; only static play has a kernel for them
_DECIDED = 0.02  # by the win model
_EARLY_SHARE, _DECIDED_SHARE = 0.1, 0.15  # of such turns, that are asked about


class Turn(NamedTuple):
    position: Position
    move: Move
    kept: str  # by the opponent


class Answer(NamedTuple):
    blind: float
    told: float  # the opponent's last move
    real: float
    weight: float
    is_late: bool


def turns_of(contest: Scrabble, bot: Static, number: int) -> Iterator[Turn]:
    game, kept = contest.start(SeededSource(SEED, number)), ""
    while game.bag_size and not game.over:
        position = (view := game.view()).position
        move = checked_move(pose(position, contest.engine), bot.choose(view))
        yield Turn(position, move, kept)
        game.play(move)
        kept = move.leave


def real_chance(contest: Scrabble, bot: Static, turn: Turn, seed: int) -> float:
    """The mover's mean result, if the opponent holds what it kept and the rest is drawn afresh."""
    if type(bot) is not Static:
        endings = [ending(contest, bot, turn, SeededSource(seed, n)) for n in range(_OTHER_ENDINGS)]
        return float(np.mean(endings))
    problem, kept = pose(turn.position, contest.engine), raw_of(Position(rack=turn.kept)).racks[0]
    return static_result(problem, turn.move, kept, _STATIC_ENDINGS, seed)


def ending(contest: Scrabble, bot: Static, turn: Turn, source: SeededSource) -> float:
    board, _, scores, zeros = turn.position.cgp.split()[:4]
    start = f"{board} {turn.position.rack}/{turn.kept} {scores} {zeros}"
    game = Game(contest.engine, contest.regulations, position=start, source=source)
    game.play(turn.move)
    while game.result is None:
        game.play(bot.choose(game.view()))
    return game.result


def answers(contest: Scrabble, bot: Static, early_share: float, number: int) -> list[Answer]:
    random, found = np.random.default_rng([SEED, number]), []
    for turn in turns_of(contest, bot, number):
        position, seed = turn.position, int(random.integers(1 << 40))
        lead, is_late = position.scores[0] - position.scores[1], position.bag_size <= _LAST_TILES
        is_open = _DECIDED < contest.wins.chance(lead, len(position.unseen)) < 1 - _DECIDED
        share = (1 if is_late else early_share) * (1 if is_open else _DECIDED_SHARE)
        if random.random() < share:
            ask = partial(simulate, moves=[turn.move], rollouts=_ROLLOUTS, seed=seed, threads=1)
            blind = ask(" ".join(position.cgp.split()[:4]), contest.engine)
            told = ask(position, contest.engine)
            real = real_chance(contest, bot, turn, seed + 1)
            found.append(Answer(blind.moves[0].win, told.moves[0].win, real, 1 / share, is_late))
    return found


def tenths(stated: Floats, real: Floats, weights: Floats) -> Floats:
    """For each: the mean stated chance, the real one less that, and its margin of error."""
    rows = []
    for tenth in range(10):
        x = np.minimum(stated * 10, 9).astype(int) == tenth
        shares, gaps = weights[x] / weights[x].sum(), real[x] - stated[x]
        margin = Z95 * np.linalg.norm(shares * (gaps - shares @ gaps))
        rows.append((shares @ stated[x], shares @ gaps, margin))
    return np.transpose(100 * np.array(rows, float))


def draw(curves: dict[str, Floats], picture: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure((8, 3.6), layout="constrained")
    axes: Axes = figure.subplots()
    axes.axhspan(-2, 2, color="#eee")
    for (name, (stated, gaps, margins)), mark in zip(curves.items(), "os^v", strict=False):
        axes.errorbar(stated, gaps, margins, marker=mark, label=name, lw=1)
    axes.set(xlabel="Stated chance, %", ylabel="Real less stated, in points", ylim=(-8, 8))
    axes.legend(ncols=2, frameon=False)
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(picture, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=6000)
    parser.add_argument("--quick", action="store_true", help="the quick bot plays, not static")
    parser.add_argument("--late", action="store_true", help="only ten tiles in the bag, or fewer")
    parser.add_argument("--lexicon", default="enable", help="a list with the English tiles")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--picture", type=Path, help="an SVG file, for a plot")
    given = parser.parse_args()
    contest, bot = Scrabble(given.lexicon), Quick() if given.quick else Static()
    bot.begin(contest, None)
    answers_in = partial(answers, contest, bot, 0 if given.late else _EARLY_SHARE)
    games = in_order(answers_in, range(given.games), given.threads)
    blind, told, real, weights, is_late = np.array([x for game in games for x in game]).T
    curves = {
        f"{phase}, {knowing}": tenths(stated[rows], real[rows], weights[rows])
        for phase, rows in (("Over ten in the bag", is_late == 0), ("Ten or fewer", is_late == 1))
        for knowing, stated in (("no last move", blind), ("told the last move", told))
        if rows.any()
    }
    for name, (_, gaps, margins) in curves.items():
        worst = abs(gaps).argmax()
        print(f"{name}: {np.round(gaps, 1)}; worst {gaps[worst]:+.1f} ± {margins[worst]:.1f}")
        print(f"  mean of the tenths {gaps.mean():+.1f} ± {np.linalg.norm(margins) / 10:.1f}")
    if given.picture:
        draw(curves, given.picture)


if __name__ == "__main__":
    main()
