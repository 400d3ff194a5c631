"""The win model: a chance of winning from the spread, the unseen tiles, the leaves and the turn.

For each number of unseen tiles, the log-odds that the player on turn wins are linear in its lead
and in the value of each side's last leave. There is a set of weights for each choice of which
leaves are known.
"""

import hashlib
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kibitz.core.errors import FileFormatError, InputError, whole_number
from kibitz.core.io import files, tables
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.progress import Progress, silent
from kibitz.core.tasks.task import Task
from kibitz.fair.seeded import fresh_seed
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.engine.leaves import identity
from kibitz.scrabble.engine.stand_ins import suits_shipped_win_model
from kibitz.scrabble.engine.usual_leaves import has_shipped, trained_file
from kibitz.scrabble.errors import RulesError
from kibitz.scrabble.training.wins import (
    FEATURES,
    HEADS,
    MOVERS_LEAVE,
    OTHERS_LEAVE,
    Forecast,
    learn,
)

FORMAT = tables.Format("win-model", 1)
SUFFIX = ".wins"
Floats = NDArray[np.float64]
_SHIPPED = Path(__file__).parent / "data" / "enable.wins"
_LARGEST_FILE = 10 * files.MEGABYTE
_LARGEST_WEIGHT = 1000


class WinModel:
    """A model from a `.wins` file, or by default the one that ships. Immutable.

    Raises `FileFormatError`.
    """

    def __init__(self, path: files.PathLike | None = None) -> None:
        path = _SHIPPED if path is None else path
        data = files.read_bytes(path, _LARGEST_FILE, "a win model")
        self._adopt(tables.parse(FORMAT, data, str(path)), str(path))

    @classmethod
    def train(
        cls,
        engine: Engine,
        games: int,
        *,
        seed: int | None = None,
        threads: int | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Learn from games of best static play, with an engine's words, rules and leaves."""
        seed, model = fresh_seed() if seed is None else seed, cls.__new__(cls)
        task = Task(thread_count(threads), progress)
        model._adopt(learn(engine, games, seed, task), "the trained model")
        return model

    def chance(
        self, spread: float, unseen: int, *, on_turn: bool = True, leave: float | None = None
    ) -> float:
        """For a player who leads by `spread`, and last kept tiles that are worth `leave` points.

        `unseen` counts the bag and the rack of whoever is not on turn.
        """
        whole_number("the number of unseen tiles", unseen, 1)
        if not all(isinstance(x, int | float) and abs(x) < 1e12 for x in (spread, leave or 0)):
            raise InputError(f"a spread and a leave are numbers, not {spread!r} and {leave!r}")
        return float(chances(self, spread, unseen, on_turn, leave, None))

    def save(self, path: files.PathLike) -> None:
        tables.save(FORMAT, self._tables, path)

    def __repr__(self) -> str:
        return f"<WinModel for the tiles {self._tables.facts['name']}>"

    def _adopt(self, content: tables.Tables, name: str) -> None:
        self._tables, self._name = content, name
        data = content.arrays.get("weights", b"")
        sound = len(data) and not len(data) % (4 * HEADS * FEATURES)
        weights = np.frombuffer(data if sound else b"", "<f4").astype(float)
        named = isinstance(content.facts, dict) and isinstance(content.facts.get("name"), str)
        if not (sound and named and np.all(abs(weights) < _LARGEST_WEIGHT)):
            raise FileFormatError(f"{name}: the win model is damaged")
        self._weights = weights.reshape(HEADS, -1, FEATURES)


# For Kibitz's own packages.


def chances(
    model: WinModel,
    spread: ArrayLike,
    unseen: ArrayLike,
    on_turn: ArrayLike,
    leave: ArrayLike | None,
    other_leave: ArrayLike | None,
) -> Floats:
    """`WinModel.chance`, for arrays. Unless both leaves are given, `on_turn` is a single truth."""
    mine, theirs = (np.asarray(0 if x is None else x) for x in (leave, other_leave))
    if leave is None and other_leave is None:
        head = 0
    elif leave is not None and other_leave is not None:
        head = MOVERS_LEAVE | OTHERS_LEAVE
    else:
        head = MOVERS_LEAVE if (leave is not None) == bool(on_turn) else OTHERS_LEAVE
    unseen, most = np.asarray(unseen), model._weights.shape[1]
    weights, sign = model._weights[head, np.minimum(unseen, most) - 1], np.where(on_turn, 1, -1)
    odds = weights[..., 0] + weights[..., 1] * sign * np.asarray(spread)
    odds += weights[..., 2] * np.where(on_turn, mine, theirs)
    odds += weights[..., 3] * np.where(on_turn, theirs, mine)
    # A stand-in for a larger set: the spread still to come grows as the root of the tiles left.
    return logistic(sign * odds * np.sqrt(most / np.maximum(unseen, most)))


def logistic(odds: ArrayLike) -> Floats:
    signed: Floats = np.tanh(np.asarray(odds, float) / 2)
    return (1 + signed) / 2


def digest_of(model: WinModel) -> str:
    return hashlib.sha256(model._weights.tobytes()).hexdigest()


def from_tables(content: tables.Tables, name: str) -> WinModel:
    model = WinModel.__new__(WinModel)
    model._adopt(content, name)
    return model


def forecast_of(model: WinModel) -> Forecast:
    return lambda lead, unseen, leave, other: chances(model, lead, unseen, True, leave, other)


def model_for(
    engine: Engine, given: WinModel | files.PathLike | None
) -> tuple[WinModel, list[str]]:
    """The one given, checked; or the one in use, with a note if that is a poor stand-in."""
    lexicon, tiles = engine.lexicon, engine.rules.tiles
    if given is None and has_shipped(lexicon, tiles):
        return WinModel(), []
    if given is None and not (given := trained_file(lexicon, engine.rules, SUFFIX)):
        if suits_shipped_win_model(lexicon, tiles):
            return WinModel(), []
        return WinModel(), [
            f"{lexicon.name} has no win model for the tiles {tiles.name}, so ENABLE's "
            "stands in; `kibitz scrabble train --wins-only` learns one."
        ]
    model = given if isinstance(given, WinModel) else WinModel(given)
    facts = model._tables.facts
    if facts.get("tiles") != identity(tiles):
        raise RulesError(
            f"{model._name}: this win model was trained for another tile set "
            f"({facts['name']!r}) than {tiles.name}"
        )
    return model, []
