"""Put learned values into use, but only when they have beaten the ones in use."""

import filecmp
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kibitz.core.errors import FileFormatError
from kibitz.core.io import files, locks
from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.progress import Progress
from kibitz.core.tasks.task import Task
from kibitz.scrabble.engine import network as networks
from kibitz.scrabble.engine.engine import Engine, assemble, backend_of
from kibitz.scrabble.engine.leaves import Leaves
from kibitz.scrabble.engine.stand_ins import needs_learning
from kibitz.scrabble.engine.usual_leaves import has_shipped, own_leaves, trained_path, usual_leaves
from kibitz.scrabble.rules.list_tiles import own_tiles
from kibitz.scrabble.rules.rules import Rules
from kibitz.scrabble.rules.tiles import TileSet
from kibitz.scrabble.simulation.wins import SUFFIX, WinModel, forecast_of, model_for
from kibitz.scrabble.training.comparison import Comparison, Effort, leaves_match
from kibitz.scrabble.training.network import network_match
from kibitz.scrabble.training.wins import held_out_test
from kibitz.words.lexicon import USUAL_LENGTH, Lexicon, open_source
from kibitz.words.sources import Source


class Verdict(NamedTuple):
    """What became of trained values. They are in `file`, whether or not they are in use."""

    file: Path
    in_use: bool
    comparison: Comparison | None  # None if it was stopped, or they were in use already


def usual_engine(engine: Engine, task: Task) -> Engine:
    """One with the same words and rules, and the leaves that are in use now. Raises `Stopped`."""
    return assemble(engine.lexicon, engine.rules, progress=task.advance)


def prepare(lexicon: Lexicon, tiles: TileSet, progress: Progress) -> list[str]:
    """Learn whatever a list that has just been kept needs, and return any notes on that."""
    if not needs_learning(lexicon, tiles):
        return []
    return usual_leaves(lexicon, Rules(tiles), progress)[1]


def prepare_kept(source: Source, progress: Progress) -> list[str]:
    """The same, for a list that was kept earlier."""
    tiles = own_tiles(source) or TileSet.load("english")
    return prepare(open_source(source, tiles.alphabet, USUAL_LENGTH, progress), tiles, progress)


def offer_leaves(engine: Engine, leaves: Leaves, effort: Effort) -> Verdict:
    def compare() -> Comparison:
        old = usual_engine(engine, effort.task).leaves
        return leaves_match(backend_of(engine), leaves, old, effort)

    subject = engine.lexicon, engine.rules.tiles
    is_fixed = has_shipped(*subject) or own_leaves(*subject) is not None
    return _offer(engine, ".leaves", leaves.save, compare, is_fixed, effort)


def offer_win_model(engine: Engine, model: WinModel, effort: Effort) -> Verdict:
    def compare() -> Comparison:
        usual = usual_engine(engine, effort.task)
        old, _ = model_for(usual, None)
        return held_out_test(usual, forecast_of(model), forecast_of(old), effort)

    is_fixed = has_shipped(engine.lexicon, engine.rules.tiles)
    return _offer(engine, SUFFIX, model.save, compare, is_fixed, effort)


def offer_network(engine: Engine, network: networks.Network, effort: Effort) -> Verdict:
    def compare() -> Comparison:
        usual = usual_engine(engine, effort.task)
        return network_match(usual, network, networks.network_for(usual), effort)

    is_fixed = has_shipped(engine.lexicon, engine.rules.tiles)
    return _offer(engine, networks.SUFFIX, network.save, compare, is_fixed, effort)


def _offer(
    engine: Engine,
    suffix: str,
    save: Callable[[Path], None],
    compare: Callable[[], Comparison],
    is_fixed: bool,
    effort: Effort,
) -> Verdict:
    """The lock keeps the values that were beaten in use until they are replaced."""
    path = trained_path(engine.lexicon, engine.rules, suffix)
    candidate = path.with_suffix(f".candidate{suffix}")
    with locks.locked(
        path.parent, path.name, partial(effort.task.progress, "Waiting for another run", 0, 0)
    ):
        save(candidate)
        comparison = None
        if is_fixed or not (files.exists(path) and filecmp.cmp(candidate, path, shallow=False)):
            try:
                comparison = compare()
            except Stopped:
                return Verdict(candidate, False, None)
            if is_fixed or not comparison.is_better:
                return Verdict(candidate, False, comparison)
        try:
            candidate.replace(path)
        except OSError as error:
            raise FileFormatError(f"{path}: cannot write: {files.reason(error)}") from None
        return Verdict(path, True, comparison)
