"""MAGPIE is another program. Give it a game's words and leaves, and speak to its command line."""

import hashlib
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from kibitz.core.errors import InputError, quoted
from kibitz.core.io import files
from kibitz.core.tasks.children import Child
from kibitz.core.tasks.executors import Stop
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.engine.leaves import pairing, tables_of
from kibitz.scrabble.rules.rules import Rules

_LEXICON = "CEL_KIBITZ"  # the prefix tells it the language
_BORROWED = "layouts/standard15.txt", "letterdistributions/english.csv", "strategy/winpct.csv"
_CONSOLE = (
    "-mode sync -savesettings false -printonfinish true -shprompt false -fgrequired false "
    "-autosavegcg false -hr false -shwithmoves false -ma 1 -threads 1"
)
_SETTING_UP = 600  # seconds


class MagpieFailure(InputError):
    """It refused a command, died or hung."""


class MagpieTimeout(MagpieFailure):
    pass


def version_in(folder: Path, engine: Engine) -> str:
    """Of the program, once it is known that it can play this game."""
    if engine.rules != Rules():
        raise InputError("MAGPIE is seated only with the standard English tiles, board and rules")
    for needed in "bin/magpie", *(f"data/{name}" for name in _BORROWED):
        if not files.exists(folder / needed):
            raise InputError(f"{folder} has no {needed}; name the folder of a MAGPIE that is built")
    with files.open_file(folder / "bin" / "magpie", "a program") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


class Console:
    """One process, with a game's words and leaves. It serves game after game."""

    def __init__(self, folder: Path, engine: Engine, stop: Stop = bool) -> None:
        self.stop, self._engine = stop, engine
        self.cpu = 0.0  # seconds spent on commands, and not on setting up
        self._program = (folder / "bin" / "magpie").absolute()
        self._home = _home_for(folder, engine)
        for name in _BORROWED:
            content = files.read_bytes(folder / "data" / name, 100 * files.MEGABYTE, "its data")
            files.write_atomically(self._home / "data" / name, [content])
        self._start()

    def ask(self, commands: str, seconds: float) -> str:
        """After a failure, the next command goes to a new process."""
        if not self._child.idle:
            self.close()
            self._start()
        began, said = self._clock(), None
        try:
            return (said := self._exchange(commands, seconds))
        finally:
            self.cpu += max(0.0, self._clock() - began)
            if said is None:
                self.close()

    def close(self) -> None:
        self._child.close()

    def _start(self) -> None:
        command = [str(self._program), "set", *_CONSOLE.split()]
        try:
            self._child = Child(command, errors=subprocess.STDOUT, folder=self._home)
        except OSError as error:
            raise InputError(f"cannot start {self._program}: {files.reason(error)}") from None
        try:
            if not files.exists(self._home / "data" / "lexica" / f"{_LEXICON}.wmp"):
                self._furnish(self._home / "data" / "lexica")
            self._exchange(f"set -lex {_LEXICON} -wmp true -ttfraction 0", _SETTING_UP)
        except BaseException as error:
            self.close()
            if isinstance(error, MagpieFailure):
                raise InputError(f"{self._program} could not be set up: it {error}") from None
            raise

    def _furnish(self, lexica: Path) -> None:
        """Processes may race, so each converts under a name of its own."""
        own, longest = f"{_LEXICON}_{self._child.pid}", self._engine.rules.layout.rows
        self._engine.leaves.save(lexica / f"{_LEXICON}.klv2")
        words = "".join(f"{word}\n" for word in self._engine.lexicon if len(word) <= longest)
        files.write_atomically(lexica / f"{own}.txt", [words.encode()])
        try:
            self._exchange(f"convert text2kwg {own}\nconvert text2wordmap {own}", _SETTING_UP)
            for suffix in "kwg", "wmp":
                (lexica / f"{own}.{suffix}").replace(lexica / f"{_LEXICON}.{suffix}")
        except OSError as error:
            raise MagpieFailure(f"made no word map: {files.reason(error)}") from None
        finally:
            for path in lexica.glob(f"{own}.*"):
                path.unlink()

    def _exchange(self, commands: str, seconds: float) -> str:
        """Its errors come after a command's end, so a harmless command marks the end of both."""
        lines, said = self._child.lines(seconds, self.stop), list[str]()
        try:
            self._child.send(f"{commands}\nversion\n".encode())
            while said[-1:] != ["finished version"]:
                said.append(next(lines).decode(errors="replace").rstrip())
        except TimeoutError:
            raise MagpieTimeout(f"ran out of time: no answer in {seconds:.3g} s") from None
        except OSError:
            self.close()
            words = f", after saying {quoted(said[-1])}" if said else ""
            raise MagpieFailure(f"crashed: {self._child.ending}{words}") from None
        if errors := [line for line in said if line.startswith("(error")]:
            raise MagpieFailure(f"refused a command: {quoted(errors[0])}")
        return "\n".join(said)

    def _clock(self) -> float:
        """The process's CPU time; or where the system does not tell it, the wall clock."""
        if sys.platform != "linux":
            return time.monotonic()
        with suppress(OSError):
            fields = Path(f"/proc/{self._child.pid}/stat").read_text().rpartition(")")[2].split()
            return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        return self._child.cpu


def _home_for(folder: Path, engine: Engine) -> Path:
    digest = hashlib.sha256(version_in(folder, engine).encode())
    digest.update(pairing(engine.lexicon, engine.rules.tiles).encode())
    for array in tables_of(engine.leaves).arrays.values():
        digest.update(array)
    return files.cache_folder() / "magpie" / digest.hexdigest()[:24]
