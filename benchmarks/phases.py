"""Where a stored match of Scrabble was won and lost, for the player who is named."""

import argparse
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

import numpy as np

from kibitz.arena.storage.history import gcg_files
from kibitz.arena.storage.store import Store
from kibitz.core.chances import Z95, share_of
from kibitz.scrabble import Endgame, Engine, GameRecord, Position, WinModel, solve
from kibitz.scrabble.rules.rules import RACK_SIZE

PHASES = {"Over 56": 57, "15 to 56": 15, "7 to 14": 7, "1 to 6": 1, "None": 0}  # by the bag
_SOLVING_TIME = 2
Turns = list[tuple[bool, Position]]  # whether the player is on turn, and what the mover sees


def games(db: str, player: str) -> Iterator[tuple[Turns, float]]:
    """Each with the player's result."""
    with closing(Store(db, create=False)) as store:
        for _, text in gcg_files(store):
            record = GameRecord.from_text(text)
            seat = record.names.index(player)
            turns = [(x.seat == seat, record.position(x.turn)) for x in record.events if x.turn]
            yield turns, share_of(record.scores[seat] - record.scores[1 - seat])


def chances(model: WinModel, turns: Turns, result: float) -> list[float]:
    """The player's as each phase begins, and then the result."""
    found = []
    for most in 1000, *list(PHASES.values())[:-1]:
        mine, position = next((x for x in turns if x[1].bag_size < most), (False, None))
        if position is None:
            found.append(result)
            continue
        win = model.chance(position.scores[0] - position.scores[1], position.bag_size + RACK_SIZE)
        found.append(win if mine else 1 - win)
    return [*found, result]


def endgame(engine: Engine, turns: Turns) -> str | None:
    """What best play from the first turn with an empty bag gives the player, if that is proved."""
    for mine, position in turns:
        if not position.bag_size:
            answer = solve(position, engine, time=_SOLVING_TIME, win_only=True, threads=1)
            assert isinstance(answer, Endgame)
            others = {"win": "loss", "loss": "win", "tie": "tie", None: None}
            return answer.outcome if mine else others[answer.outcome]
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", help="of one match")
    parser.add_argument("player", help="its spec")
    given = parser.parse_args()
    model, engine, rows, endings = WinModel(), Engine("enable"), [], Counter[object]()
    for turns, result in games(given.db, given.player):
        rows.append(chances(model, turns, result))
        endings[endgame(engine, turns), result] += 1
    table = np.array(rows)
    gains = np.diff(table).reshape(-1, 2, len(PHASES)).mean(axis=1)  # a pair is one sample
    errors = Z95 * gains.std(axis=0, ddof=1) / np.sqrt(len(gains))
    lost = table[table[:, -1] == 0]
    last_ahead = Counter(max(np.flatnonzero(row > 0.5), default=0) for row in lost)
    print("| In the bag | Chance gained, in points | Losses that were last led here |")
    for n, phase in enumerate(PHASES):
        gain = f"{100 * gains[:, n].mean():+.1f} ± {100 * errors[n]:.1f}"
        print(f"| {phase} | {gain} | {last_ahead[n]} |")
    print("Endgames, by their proved outcome and their real result:", dict(endings))


if __name__ == "__main__":
    main()
