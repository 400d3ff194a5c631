"""The value network's weights, their file, and which ones a word list uses."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import FileFormatError, InputError
from kibitz.core.io import files, tables
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.engine.leaves import identity
from kibitz.scrabble.engine.usual_leaves import has_shipped, trained_file
from kibitz.scrabble.errors import RulesError
from kibitz.scrabble.rules.rules import RACK_SIZE, Rules

FORMAT = tables.Format("evaluation", 2)
SUFFIX = ".evaluation"
INPUTS, SECOND_UNITS, OUTPUTS = 142, 32, 3  # as in kernels/evaluation/
FULLEST_BAG = 100
CHANGE, SLOPE, OFFSET = range(OUTPUTS)
Singles = NDArray[np.float32]
_SHIPPED = Path(__file__).parent / "data" / "enable.evaluation"
_LARGEST_FILE = 10 * files.MEGABYTE
_LARGEST_WEIGHT = 1e6

# Version 1 had one layer, and the first of today's inputs. Three more were among them, which are
# the same whenever there is a tile to draw.
_FIRST_INPUTS, _FIRST_CONSTANTS = 92, {65: 0, 66: 0, 68: RACK_SIZE}


class Layers(NamedTuple):
    """Each layer has a row for each of its inputs, and then one of biases."""

    first: Singles
    second: Singles
    last: Singles
    temperature: Singles = np.ones(2, np.float32)  # with an empty bag, and with a full one


class Network:
    """A value network from an `.evaluation` file, or by default the one that ships. Immutable.

    Raises `FileFormatError`.
    """

    def __init__(self, path: files.PathLike | None = None) -> None:
        path = _SHIPPED if path is None else path
        data = files.read_bytes(path, _LARGEST_FILE, "a network")
        self._adopt(tables.parse(FORMAT, data, str(path), oldest=1), str(path))

    def save(self, path: files.PathLike) -> None:
        arrays = {"layers": memoryview(self._weights.astype("<f4").tobytes())}
        tables.save(FORMAT, tables.Tables(self._facts, arrays), path)

    def __repr__(self) -> str:
        return f"<Network trained on {self._facts.get('lexicon')}>"

    def _adopt(self, content: tables.Tables, name: str) -> None:
        facts, arrays = content
        data = arrays.get("layers", arrays.get("weights", b""))
        weights = np.frombuffer(b"" if len(data) % 4 else data, "<f4").astype(np.float32)
        if "layers" not in arrays:
            weights = _from_version_1(weights)
        rest = SECOND_UNITS + (SECOND_UNITS + 1) * OUTPUTS + 2
        units, surplus = divmod(len(weights) - rest, INPUTS + 1 + SECOND_UNITS)
        is_shaped = units > 0 and not surplus and not units % SECOND_UNITS and all(weights[-2:] > 0)
        if not (is_shaped and isinstance(facts, dict) and np.all(abs(weights) < _LARGEST_WEIGHT)):
            raise FileFormatError(f"{name}: the evaluation is damaged")
        self._facts, self._name, self._weights, self._units = facts, name, weights, units


# For Kibitz's own packages.


def from_layers(layers: Layers, facts: dict[str, Any]) -> Network:
    network, weights = Network.__new__(Network), _flat(layers).astype("<f4").tobytes()
    network._adopt(tables.Tables(facts, {"layers": memoryview(weights)}), "the trained network")
    return network


def layers_of(network: Network) -> Layers:
    units = network._units
    shapes = (INPUTS + 1, units), (units + 1, SECOND_UNITS), (SECOND_UNITS + 1, OUTPUTS), (2,)
    parts = np.split(network._weights.copy(), np.cumsum([np.prod(x) for x in shapes[:-1]]))
    return Layers(*map(np.reshape, parts, shapes))


def weights_of(network: Network) -> tuple["memoryview[float]", int]:
    """As the kernel takes them: the numbers, and the width of the first layer."""
    return network._weights.data.cast("B").cast("f"), network._units


def digest_of(network: Network) -> str:
    return hashlib.sha256(network._weights.tobytes()).hexdigest()


def gives_chances(network: Network) -> bool:
    """One from version 1 of the format only ranks moves."""
    return bool(layers_of(network).last[:, SLOPE].any())


def facts_for(engine: Engine) -> dict[str, Any]:
    """How a file says what it was trained for."""
    tiles, name = engine.rules.tiles, engine.lexicon.name
    board = _board(engine.rules)
    return {"lexicon": name, "name": tiles.name, "tiles": identity(tiles), "board": board}


def fitted(given: Network | files.PathLike, rules: Rules) -> Network:
    """A network that the user named, if it suits the tiles and the board. Raises `RulesError`."""
    network = given if isinstance(given, Network) else Network(given)
    facts, tiles = network._facts, rules.tiles
    if facts.get("tiles", identity(tiles)) != identity(tiles):
        raise RulesError(
            f"{network._name}: this network was trained for another tile set "
            f"({facts.get('name')!r}) than {tiles.name}"
        )
    if facts.get("board", _board(rules)) != _board(rules):
        raise RulesError(f"{network._name}: this network was trained for another board")
    return network


def for_chances(given: Network | files.PathLike, rules: Rules) -> Network:
    """`fitted`, for one that is to end rollouts."""
    if not gives_chances(network := fitted(given, rules)):
        raise InputError(
            f"{network._name}: this evaluation only ranks moves, for the quick bot; to have one "
            "that gives chances, train it again"
        )
    return network


def trained_network_file(engine: Engine) -> Path | None:
    """The one that `train` has put into use for these words and tiles, on this board."""
    if has_shipped(engine.lexicon, engine.rules.tiles):
        return None
    path = trained_file(engine.lexicon, engine.rules, SUFFIX)
    return path if path and is_for_board(Network(path), engine.rules) else None


def network_for(engine: Engine, given: Network | files.PathLike | None = None) -> Network:
    """To rank moves. The one that ships names no letter and no square, so it can always do that."""
    if given is not None:
        return fitted(given, engine.rules)
    path = trained_network_file(engine)
    return Network(path) if path else shipped_network()


@cache
def shipped_network() -> Network:
    return Network()


def is_for_board(network: Network, rules: Rules) -> bool:
    return bool(network._facts.get("board") == _board(rules))


def _board(rules: Rules) -> list[Any]:
    return [list(rules.layout.squares), list(rules.layout.start)]


def _flat(layers: Layers) -> Singles:
    return np.concatenate([x.ravel() for x in layers])


def _from_version_1(weights: Singles) -> Singles:
    """The same function in today's shape: the second layer passes the first one's units on."""
    if len(weights) != (_FIRST_INPUTS + 2) * SECOND_UNITS or not np.isfinite(weights).all():
        return weights[:0]
    *rows, biases, output = weights.reshape(-1, SECOND_UNITS)
    kept = [row for n, row in enumerate(rows) if n not in _FIRST_CONSTANTS]
    first = np.zeros((INPUTS + 1, SECOND_UNITS), np.float32)
    first[: len(kept)] = kept
    first[-1] = biases + sum(value * rows[n] for n, value in _FIRST_CONSTANTS.items())
    last = np.zeros((SECOND_UNITS + 1, OUTPUTS), np.float32)
    last[:-1, CHANGE] = output
    return _flat(Layers(first, np.eye(SECOND_UNITS + 1, SECOND_UNITS, dtype=np.float32), last))
