"""What runs in a bot's own process: it answers `BotProcess`'s requests."""

import json
import os
import pickle
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kibitz.arena import specs
from kibitz.arena.bots import shared_objects
from kibitz.arena.catalogue import summary
from kibitz.arena.recipes import Recipe, Script, load_class
from kibitz.core import files
from kibitz.core.errors import InputError
from kibitz.fair import SeededSource

_LONGEST_TEXT = 1000
_ON_PARENT_DEATH = 1  # Linux's PR_SET_PDEATHSIG


class Requests:
    def __init__(self) -> None:
        self.shared: dict[str, object] = {}

    def describe(self, script: Script, is_game: bool) -> dict[str, Any]:
        reading = _Reading(script.folder)
        cls = load_class(Path(script.folder) / script.main, script.name, "kibitz_script")
        if not callable(getattr(cls, method := "start" if is_game else "choose", None)):
            raise InputError(f"the class has no method {method}")
        game = getattr(cls, "game", None)
        return {
            "files": reading.names(),
            "options": specs.options_of(cls),
            "summary": summary(cls),
            "version": str(getattr(cls, "version", "")),
            "game": game if isinstance(game, str) else None,
        }

    def rehearse(self, game: Recipe, player: Recipe) -> list[str]:
        assert isinstance(player.code, Script)
        self.contest = game.build()
        reading = _Reading(player.code.folder)
        self.recipe = player
        self.begin(0)
        return reading.names()

    def load(self, game: Recipe | None, player: Recipe) -> None:
        if game:
            self.contest = game.build()
            self.shared = shared_objects(self.contest)
        assert isinstance(player.code, Script)
        player.code.load()
        self.recipe = player

    def begin(self, seed: int) -> None:
        random.seed(seed)
        if legacy := sys.modules.get("numpy") and sys.modules["numpy"].random:
            legacy.seed(seed % 2**32)
        self.player = self.recipe.build()
        if hasattr(self.player, "begin"):
            self.player.begin(self.contest, SeededSource(seed))

    def choose(self, view: object) -> str:
        return str(self.player.choose(view))[:_LONGEST_TEXT]


class _Reading:
    """Notes the files of a folder that are read or imported from now on."""

    def __init__(self, folder: str) -> None:
        self.folder, self.modules = Path(folder), set(sys.modules)
        self.paths: set[str] = set()
        sys.addaudithook(self._note)

    def _note(self, event: str, arguments: Sequence[Any]) -> None:
        reads = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if reads and isinstance(arguments[0], str | os.PathLike):
            self.paths.add(os.fspath(arguments[0]))

    def names(self) -> list[str]:
        new = (sys.modules[name] for name in set(sys.modules) - self.modules)
        paths = self.paths | {str(getattr(module, "__file__", "")) for module in new}
        others = [Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[1]]
        others += [files.cache_folder(), files.data_folder()]
        apart = [
            x for x in (Path(x).resolve() for x in others) if not self.folder.is_relative_to(x)
        ]
        return [
            path.relative_to(self.folder).as_posix()
            for path in (Path(x).resolve() for x in paths)
            if path.is_relative_to(self.folder) and path.is_file()
            if not {"__pycache__", "site-packages"}.intersection(
                path.parts[len(self.folder.parts) :]
            )
            if not any(map(path.is_relative_to, apart))
        ]


def _described(error: BaseException) -> str:
    """The error, and the last place in the bot's own code that it passed through."""
    ours = (str(Path(__file__).parents[1]), str(Path(os.__file__).parent), "<")
    frames = [
        x for x in traceback.extract_tb(error.__traceback__) if not x.filename.startswith(ours)
    ]
    if not frames and isinstance(error, InputError):
        return f"crashed: {error}"
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"crashed: {type(error).__name__}: {str(error)[:_LONGEST_TEXT]}{place}"


def _end_with_the_arena() -> None:
    """Even a bot that hangs must not outlive an arena that was killed."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_ON_PARENT_DEATH, signal.SIGKILL)
    else:
        parent = os.getppid()

        def watch() -> None:
            while os.getppid() == parent:
                time.sleep(1)
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()


def main() -> None:
    _end_with_the_arena()
    incoming, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the bot prints goes to stderr
    sys.stdout = sys.stderr
    requests = Requests()

    class Reader(pickle.Unpickler):
        def persistent_load(self, name: str) -> object:
            return requests.shared[name]

    while incoming.peek(1):
        name, *arguments = Reader(incoming).load()
        try:
            reply = {"value": getattr(requests, name)(*arguments)}
        except BaseException as error:
            reply = {"error": _described(error)}
        reply["cpu"] = time.process_time() + sum(os.times()[2:4])
        replies.write(json.dumps(reply) + "\n")
    os._exit(0)  # threads of the bot's must not hold it back


if __name__ == "__main__":
    main()
