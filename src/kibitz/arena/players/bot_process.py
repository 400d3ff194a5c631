"""What runs in a bot's own process: it answers `BotProcess`'s requests."""

import json
import os
import pickle
import random
import select
import signal
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

import kibitz
from kibitz.arena.players import late_files, specs
from kibitz.arena.players.bots import shared_objects
from kibitz.arena.players.catalogue import summary
from kibitz.arena.players.recipes import Recipe
from kibitz.arena.players.scripts import Reading, Script
from kibitz.core.errors import InputError, printable, quoted
from kibitz.core.tasks.failures import MachineFailure, machine_failure
from kibitz.fair import SeededSource

_LONGEST_TEXT = 1000


class Requests:
    def __init__(self) -> None:
        self.shared: dict[str, object] = {}
        self.reading: Reading | None = None
        self.known: set[Path] = set()
        self.watched: dict[Path, tuple[int, int]] = {}

    def describe(self, script: Script, is_game: bool | None) -> dict[str, Any]:
        reading = Reading(Path(script.folder))
        cls = script.load()
        is_game = not hasattr(cls, "choose") if is_game is None else is_game
        if not callable(getattr(cls, method := "start" if is_game else "choose", None)):
            raise InputError(f"the class has no method {method}")
        game = getattr(cls, "game", None)
        return {
            "files": reading.with_later_imports(),
            "options": specs.options_of(cls),
            "summary": summary(cls),
            "version": printable(str(getattr(cls, "version", ""))),
            "is_game": is_game,
            "game": printable(game) if isinstance(game, str) else None,
        }

    def load(self, game: Recipe | None, player: Recipe) -> None:
        script, self.recipe = player.code, player
        assert isinstance(script, Script)
        if not game:
            return
        home, cwd = script.home(), Path(script.cwd)
        self.script, self.home = script, home
        with suppress(OSError):
            os.chdir(
                home / cwd.relative_to(script.folder) if cwd.is_relative_to(script.folder) else cwd
            )
        if any(b"numpy" in file.content for file in script.files):
            import numpy  # noqa: F401
        _seed(0)
        self.contest = game.build()
        self.shared = shared_objects(self.contest)
        self.reading = Reading(home)
        script.load()
        self.known = {home / file.name for file in script.files} | {
            Path(x) for x, _ in script.outside
        }
        loaded = {vars(module).get("__file__") for module in list(sys.modules.values()) if module}
        self.watched = {x: _stamp(x) for x in self.known if str(x) not in loaded}

    def rehearse(self) -> list[str]:
        """Make the bot once, after `load`. Returns the files that it has read."""
        assert self.reading
        self.begin(0)
        return self.reading.with_later_imports()

    def begin(self, seed: int) -> None:
        _seed(seed)
        self.player = self.recipe.build()
        if hasattr(self.player, "begin"):
            self.player.begin(self.contest, SeededSource(seed))

    def choose(self, view: object) -> str:
        try:
            move = self.player.choose(view)
        except FileNotFoundError as error:
            if self.home == Path(self.script.folder):
                raise
            raise MachineFailure(
                f"it runs from a copy, which lacks {quoted(str(error.filename))}; "
                "a file is copied if the bot reads it when it is imported or made"
            ) from None
        if move is None:
            raise InputError("choose returned None, and not a move")
        return str(move)[:_LONGEST_TEXT]

    def check_files(self) -> str | None:
        """Note files that the fingerprint lacks. Returns one that it has, and that changed."""
        for path in (self.reading.paths() if self.reading else set()) - self.known:
            self.known.add(path)
            late_files.note(self.script, self.home, path)
        return next((str(x) for x, stamp in self.watched.items() if _stamp(x) != stamp), None)


def _seed(seed: int) -> None:
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)


def _stamp(path: Path) -> tuple[int, int]:
    with suppress(OSError):
        return path.stat().st_mtime_ns, path.stat().st_size
    return 0, 0


def _cpu() -> float:
    return time.process_time() + sum(os.times()[2:4]) + _cpu_of_children(os.getpid())


def _cpu_of_children(pid: int) -> float:
    """Of those that are still running, such as an engine that the bot talks to. Linux only."""
    seconds = 0.0
    with suppress(OSError):
        for task in Path(f"/proc/{pid}/task").iterdir():
            for child in map(int, (task / "children").read_text().split()):
                ticks = Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()[11:15]
                seconds += sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + _cpu_of_children(child)
    return seconds


def _described(error: BaseException) -> str:
    """The error, and the last place in the bot's own code that it passed through."""
    ours = (str(Path(kibitz.__file__).parent), str(Path(os.__file__).parent), "<")
    frames = [
        x for x in traceback.extract_tb(error.__traceback__) if not x.filename.startswith(ours)
    ]
    if not frames and isinstance(error, InputError):
        return f"crashed: {error}"
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"crashed: {type(error).__name__}: {str(error)[:_LONGEST_TEXT]}{place}"


def _end_with_the_arena() -> None:
    """Neither a bot that hangs nor its own processes may outlive an arena that was killed."""
    if sys.platform == "win32":
        return
    if child := os.fork():
        os.waitpid(child, 0)
        return
    if not os.fork():  # twice, so that the bot never waits for it as a child
        os.close(1)
        os.close(2)
        requests = select.poll()
        requests.register(0, select.POLLHUP)
        requests.poll()
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def main() -> None:
    _end_with_the_arena()
    incoming, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the bot prints goes to stderr
    sys.stdout, sys.dont_write_bytecode = sys.stderr, True
    requests = Requests()

    class Reader(pickle.Unpickler):
        def persistent_load(self, name: str) -> object:
            return requests.shared[name]

    while incoming.peek(1):
        name = None
        try:
            name, *arguments = Reader(incoming).load()
            reply = {"value": getattr(requests, name)(*arguments)}
        except BaseException as error:
            reply = {"error": _described(error)}
            if cause := machine_failure(error):
                reply = {"machine_failure": cause}
            elif name is None:
                reply = {
                    "machine_failure": f"it could not be sent its view: {type(error).__name__}"
                }
        reply["cpu"] = _cpu()
        try:
            reply["changed"] = requests.check_files() if name in ("begin", "choose") else None
        except InputError as error:  # a note could not be written
            reply |= {"changed": None, "machine_failure": str(error)}
        replies.write(json.dumps(reply) + "\n")
    os._exit(0)  # threads of the bot's must not hold it back


if __name__ == "__main__":
    main()
