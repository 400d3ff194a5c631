"""Learning that Kibitz does by itself, the first time that a word list needs it.

It is seeded and limited by work, so its result can be made again and belongs in the cache.
"""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from kibitz.core.errors import FileFormatError
from kibitz.core.io import files, locks, tables
from kibitz.core.tasks.executors import Threads
from kibitz.core.tasks.progress import Progress, progress_bar, silent
from kibitz.scrabble.engine.backend import Backend, Techniques
from kibitz.scrabble.engine.leaves import Leaves
from kibitz.scrabble.rules.rules import Rules
from kibitz.scrabble.rules.tiles import TileSet
from kibitz.scrabble.training.comparison import Effort, leaves_match
from kibitz.scrabble.training.leaves import Training
from kibitz.words.lexicon import Lexicon

SEED = 7001
_METHOD = 1  # raise this when the learning changes, and every list learns again
WIN_GAMES = 3000
_LEAVE_GAMES, _MOST_PAIRS = 2100, 4000
_ROUNDS = 4  # each new round discounts the racks so far, which a short run cannot afford
_USUAL_TILES, _USUAL_BLANK_SHARE = 100, 0.02
_unkept: dict[Path, tables.Tables] = {}


def find(form: tables.Format, key: str) -> tables.Tables | None:
    """What has been learned under `key`, if anything."""
    with suppress(FileFormatError):
        return tables.load(form, _path(form, key))
    return _unkept.get(_path(form, key))


def once(
    form: tables.Format, key: str, learn: Callable[[Progress], tables.Tables], progress: Progress
) -> tuple[tables.Tables, list[str]]:
    """Find it or learn it, with a note if it cannot be kept. Others who want it meanwhile wait.

    A caller that shows no progress of its own gets a bar on the terminal.
    """
    path = _path(form, key)
    if not (content := find(form, key)):
        with ExitStack() as stack:
            report = stack.enter_context(progress_bar()) if progress is silent else progress
            waiting = partial(report, "Waiting for another run that is learning this list", 0, 0)
            with suppress(FileFormatError):  # where no lock can be made, nothing can be kept
                stack.enter_context(locks.locked(path.parent, path.name, waiting))
            if not (content := find(form, key)):
                content = learn(report)
                try:
                    tables.save(form, content, path)
                except FileFormatError:
                    _unkept[path] = content
    if path not in _unkept:
        return content, []
    return content, [
        f"{path.parent} cannot be written, so each run learns this word list's values again; "
        "set KIBITZ_HOME to a folder that can."
    ]


def scaled(games: int, tiles: TileSet) -> int:
    """The games that cost with these tiles about what so many cost with a usual set."""
    count = sum(tiles.counts)
    blanks = max(1, tiles.counts[0] / count / _USUAL_BLANK_SHARE)
    return max(1, round(games * min(1, _USUAL_TILES / count) / blanks**2))


def first_leaves(lexicon: Lexicon, stand_in: Leaves, progress: Progress) -> Leaves:
    """New leaves if they beat the stand-in, and otherwise the stand-in.

    They are learned under the standard rules, so that it does not matter which game asked first.
    """

    def report(_: str, done: int, total: int) -> None:
        progress(f"Learning leave values for {Path(lexicon.name).name}, once", done, total)

    tiles = stand_in.tiles
    backend = Backend(lexicon, Rules(tiles), Techniques())
    training = Training(backend, lexicon, SEED, checkpoint=None, rounds=_ROUNDS)
    learned = training.run(scaled(_LEAVE_GAMES, tiles), Threads(None), report)
    effort = Effort(scaled(_MOST_PAIRS, tiles), SEED + 1, None, progress)
    return learned if leaves_match(backend, learned, stand_in, effort).is_better else stand_in


def _path(form: tables.Format, key: str) -> Path:
    return files.cache_folder() / f"learned-{form.kind}-{form.version}-{_METHOD}-{key}"
