"""Files that a bot first opens during play, which its trial cannot discover.

Each is noted with the digest that it had then. A later run that finds other content there gives
the bot another fingerprint, while a run that finds the same content still resumes.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

from kibitz.arena.players.scripts import Script
from kibitz.core.io import files, tables
from kibitz.core.versions import fingerprint

_FORMAT = tables.Format("bot-file", 1)


def note(script: Script, home: Path, path: Path) -> None:
    """`home` is where the bot runs from: its own folder, or a copy."""
    name = path.relative_to(home).as_posix() if path.is_relative_to(home) else str(path)
    if not files.exists(entry := _folder(script) / fingerprint(name)):
        tables.save(_FORMAT, tables.Tables({"name": name, "sha256": _digest(path)}, {}), entry)


def changes(script: Script) -> dict[str, str | None]:
    """The digests of those that are no longer as they were first seen."""
    noted = [tables.load(_FORMAT, entry).facts for entry in _folder(script).glob("?" * 32)]
    now = {x["name"]: _digest(Path(script.folder, x["name"])) for x in noted}
    return {x["name"]: now[x["name"]] for x in noted if now[x["name"]] != x["sha256"]}


def _folder(script: Script) -> Path:
    return files.data_folder() / "bot-files" / script.fingerprint


def _digest(path: Path) -> str | None:
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return None
