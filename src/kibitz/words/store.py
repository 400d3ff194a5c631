"""The files that hold a user's kept lists, and the name of the usual one.

A kept list has the user's file and, if that is text, the words that were found in it. Only the
words are read afterwards, so a change to the reader never changes a kept list. They are spelled
as in the file, so that they can be used with other tiles or on a larger board.
"""

import hashlib
import os
import re
import zlib
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from kibitz.core.errors import FileFormatError
from kibitz.core.io import files, tables
from kibitz.words.alphabet import Alphabet, codec

NAME = re.compile(r"\w[\w.+-]{0,63}")
_LIST = tables.Format("word-list", 2)
_DEFAULT = tables.Format("default-word-list", 1)
_PLACES = "KIBITZ_HOME", "XDG_DATA_HOME", "HOME"  # the variables that move the folder


class KeptList(NamedTuple):
    name: str
    kind: str  # text, kwg or dawg
    letters: Sequence[str]
    tiles: Sequence[str]  # the name and text of its tile set
    file_digest: str
    digest: str  # of `content`
    notes: list[str]  # on what the reader left out of the file
    cautions: list[str]  # from a migration, which had nobody to show them to
    arrays: Mapping[str, memoryview]  # "file" and for text "words", compressed; any "leaves"

    @property
    def is_its_file(self) -> bool:
        """Whether the file holds the content and nothing else."""
        return self.digest == self.file_digest

    def content(self) -> bytes:
        """The words in UTF-8, or the word graph."""
        return zlib.decompress(self.arrays["words"]) if self.kind == "text" else self.file()

    def file(self) -> bytes:
        return zlib.decompress(self.arrays["file"])

    def leaves(self) -> memoryview | None:
        """The file of leave values that the user keeps with it, in Kibitz's own format."""
        return self.arrays.get("leaves")


def prepare(
    name: str, kind: str, data: bytes, alphabet: Alphabet, tiles: Sequence[str]
) -> KeptList:
    """What to keep of a file. Nothing is written."""
    from kibitz.words import text_list

    parts, notes = {"file": data}, list[str]()
    if kind == "text":
        words, notes = text_list.bare_words(data, codec(alphabet), name)
        parts["words"] = words.encode()
    packed = {part: memoryview(zlib.compress(part, 1)) for part in set(parts.values())}
    return KeptList(
        name,
        kind,
        alphabet.letters,
        tiles,
        file_digest=hashlib.sha256(data).hexdigest(),
        digest=hashlib.sha256(parts.get("words", data)).hexdigest(),
        notes=notes,
        cautions=[],
        arrays={key: packed[part] for key, part in parts.items()},
    )


def load(name: str) -> KeptList | None:
    """A list of format 1, which held only the file, is read and saved again."""
    if not has(name):
        return None
    facts, arrays = tables.load(_LIST, _path(name), oldest=1)
    if "content" not in arrays:
        return KeptList(**facts, arrays=arrays)
    old = facts.copy()
    data, alphabet = zlib.decompress(arrays["content"]), Alphabet(facts["letters"])
    del arrays  # Windows cannot replace a file that is mapped
    kept = _migrated(prepare(old["name"], old["kind"], data, alphabet, old["tiles"]))
    with suppress(FileFormatError), lock():  # in a read-only folder, each run migrates
        if tables.load(_LIST, _path(name), oldest=1).facts == old:  # not replaced meanwhile
            save(kept)
    return kept


def has(name: str) -> bool:
    return bool(NAME.fullmatch(name)) and files.exists(_path(name))


def names() -> list[str]:
    return sorted(path.stem for path in _folder().glob("*.words"))


def default_name() -> str | None:
    path = _folder() / "default"
    return str(tables.load(_DEFAULT, path).facts["name"]) if files.exists(path) else None


def stamp() -> object:
    """A key for caches, which differs once any process has changed the lists or the default."""
    return files.folder_stamp(_folder_for(*map(os.environ.get, _PLACES)))


def file_digest(name: str) -> str | None:
    """Of the file that a list was kept from, in either format."""
    if not has(name):
        return None
    facts = tables.load(_LIST, _path(name), oldest=1).facts
    return str(facts.get("file_digest", facts["digest"]))


def leaves(name: str) -> bytes:
    """A copy of those that a list is kept with, which is empty if there are none."""
    return bytes(tables.load(_LIST, _path(name), oldest=1).arrays.get("leaves", b""))


def lock() -> AbstractContextManager[None]:
    """To be held around each of the changes below, and the checks that lead to it."""
    from kibitz.core.io.locks import locked

    return locked(_folder())


def save(kept: KeptList) -> None:
    facts = kept._asdict()
    arrays = facts.pop("arrays")
    tables.save(_LIST, tables.Tables(facts, arrays), _path(kept.name))


def delete(name: str) -> None:
    try:
        _path(name).unlink()
    except OSError as error:
        raise FileFormatError(f"cannot remove the list {name}: {files.reason(error)}") from None


def set_default(name: str) -> None:
    tables.save(_DEFAULT, tables.Tables({"name": name}, {}), _folder() / "default")


def _migrated(kept: KeptList) -> KeptList:
    """Format 1 read a .dawg's letter that was on no tile as the plain letter."""
    from kibitz.words import node_files

    cautions = [note for note in kept.notes if "--encoding" in note]
    if kept.kind == "dawg":
        letters = node_files.dawg_letters(kept.content())
        cautions += node_files.missing_letters(letters, codec(Alphabet(kept.letters)))
    advice = f"`kibitz words add {kept.name}` reads the list again."
    return kept._replace(cautions=[f"{caution} {advice}" for caution in cautions])


def _folder() -> Path:
    return files.data_folder() / "lexicons"


@lru_cache(maxsize=1)
def _folder_for(*places: str | None) -> str:
    return str(_folder())


def _path(name: str) -> Path:
    return _folder() / f"{name.lower()}.words"
