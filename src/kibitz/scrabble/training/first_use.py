"""The leaves that Kibitz learns by itself, the first time that a word list needs them.

The learning is seeded and limited by work, so its result can be made again and is only cached.
"""

from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from kibitz.core.errors import FileFormatError
from kibitz.core.io import files, locks, tables
from kibitz.core.tasks.executors import Threads
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.progress import Progress, progress_bar, silent
from kibitz.core.tasks.task import Task
from kibitz.scrabble.engine.backend import Backend, Techniques
from kibitz.scrabble.engine.leaves import FORMAT, Leaves, from_tables, pairing, tables_of
from kibitz.scrabble.engine.stand_ins import stand_in
from kibitz.scrabble.rules.rules import Rules
from kibitz.scrabble.rules.tiles import TileSet
from kibitz.scrabble.training.comparison import Effort, leaves_match
from kibitz.words.lexicon import Lexicon

_METHOD = 1  # raise this when the learning changes, and every list learns again
_SEED, _GAMES, _MOST_PAIRS = 7001, 2100, 4000
_ROUNDS = 4  # each new round discounts the racks so far, which a short run cannot afford
_USUAL_TILES, _USUAL_BLANK_SHARE = 100, 0.02
_unkept: dict[Path, tables.Tables] = {}  # what could not be written


def is_learned(lexicon: Lexicon, tiles: TileSet) -> bool:
    return _find(_path(lexicon, tiles)) is not None


def learned_leaves(
    lexicon: Lexicon, tiles: TileSet, progress: Progress
) -> tuple[Leaves, list[str]]:
    """Find them or learn them, with a note if they cannot be kept.

    Others who want them meanwhile wait. A caller with no `progress` gets a bar on the terminal.
    """
    path = _path(lexicon, tiles)
    if not (content := _find(path)):
        with ExitStack() as stack:
            report = stack.enter_context(progress_bar()) if progress is silent else progress
            waiting = partial(report, "Waiting for another run that is learning this list", 0, 0)
            with suppress(FileFormatError):  # where no lock can be made, nothing can be kept
                stack.enter_context(locks.locked(path.parent, path.name, waiting))
            if not (content := _find(path)):
                content = tables_of(_learn(lexicon, tiles, report))
                try:
                    tables.save(FORMAT, content, path)
                except FileFormatError:
                    _unkept[path] = content
    leaves = from_tables(content, tiles, f"learned for {lexicon.name}")
    if path not in _unkept:
        return leaves, []
    return leaves, [
        f"{path.parent} cannot be written, so each run learns this word list's leave values again; "
        "set KIBITZ_HOME to a folder that can."
    ]


def _learn(lexicon: Lexicon, tiles: TileSet, progress: Progress) -> Leaves:
    """New leaves if they beat the stand-in, and otherwise the stand-in.

    They are learned under the standard rules, so that it does not matter which game asked first.
    """
    from kibitz.scrabble.training.leaves import Training  # NumPy is slow to import

    def report(_: str, done: int, total: int) -> None:
        progress(f"Learning leave values for {Path(lexicon.name).name}, once", done, total)

    backend, old = Backend(lexicon, Rules(tiles), Techniques()), stand_in(lexicon, tiles)
    training = Training(backend, lexicon, _SEED, checkpoint=None, rounds=_ROUNDS)
    new = training.run(_scaled(_GAMES, tiles), Threads(None), Task(progress=report))
    effort = Effort(_scaled(_MOST_PAIRS, tiles), _SEED + 1, Task(thread_count(None), progress))
    return new if leaves_match(backend, new, old, effort).is_better else old


def _scaled(games: int, tiles: TileSet) -> int:
    """Fewer games for a set with more tiles or more blanks, whose games cost more."""
    count = sum(tiles.counts)
    blanks = max(1, tiles.counts[0] / count / _USUAL_BLANK_SHARE)
    return max(1, round(games * min(1, _USUAL_TILES / count) / blanks**2))


def _path(lexicon: Lexicon, tiles: TileSet) -> Path:
    name = f"learned-{FORMAT.kind}-{FORMAT.version}-{_METHOD}-{pairing(lexicon, tiles)}"
    return files.cache_folder() / name


def _find(path: Path) -> tables.Tables | None:
    with suppress(FileFormatError):
        return tables.load(FORMAT, path)
    return _unkept.get(path)
