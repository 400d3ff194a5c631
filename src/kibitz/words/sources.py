"""Where word lists come from: the one that ships, those that a user keeps, and files.

A kept list holds the user's file unchanged, so nothing is lost by reading it with the wrong
tiles or for a small board.
"""

import hashlib
import re
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from kibitz.core.errors import FileFormatError, InputError, quoted
from kibitz.core.io import files, tables
from kibitz.core.io.files import MEGABYTE, PathLike
from kibitz.core.io.text import looks_like_text
from kibitz.words.alphabet import Alphabet, codec
from kibitz.words.wordlist import WordList, sift

ENABLE = "enable"
LARGEST_FILE = 100 * MEGABYTE

_KEPT = tables.Format("word-list", 1)
_DEFAULT = tables.Format("default-word-list", 1)
_NAME = re.compile(r"\w[\w.+-]{0,63}")


class Source(NamedTuple):
    name: str
    kind: str  # text, kwg or dawg
    digest: str  # of the content, which is read only if the cache lacks it
    content: Callable[[], bytes]
    kept: bool = False
    alphabet: Alphabet = Alphabet()
    tiles: Sequence[str] = ()  # the name and text of the tile set that it was kept with

    def notices(self, notes: list[str]) -> list[str]:
        """The notes to show at each use. A kept list showed its own when it was added."""
        return [] if self.kept else [f"{self.name}: {note}" for note in notes]

    def read(self, alphabet: Alphabet, longest: int) -> WordList:
        from kibitz.words import node_files, text_list

        letters, data = codec(alphabet), self.content()
        if self.kind == "text":
            entries = text_list.read_entries(data, letters, self.name)
        else:
            reader = node_files.read_kwg if self.kind == "kwg" else node_files.read_dawg
            entries = reader(data, letters, self.name)
        return sift(entries, longest, self.name)


def find(name_or_file: PathLike | None) -> Source:
    """The list of that name, or else that file. None means the default list."""
    if name_or_file is None:
        name_or_file = default_name()
    if isinstance(name_or_file, str):
        if source := named(name_or_file):
            return source
        if _NAME.fullmatch(name_or_file) and not files.exists(name_or_file):
            raise unknown(name_or_file, "word list or file")
    return from_file(name_or_file)


def unknown(name: str, what: str = "word list") -> InputError:
    return InputError(
        f"no {what} is called {quoted(name)}; the lists here are: {', '.join(names())}. "
        "Keep another with `kibitz words add FILE --name NAME`"
    )


def named(name: str) -> Source | None:
    if name.lower() == ENABLE:
        return Source(ENABLE, "text", "enable-1", _enable, kept=True)
    if not _NAME.fullmatch(name) or not files.exists(_path(name)):
        return None
    facts, arrays = tables.load(_KEPT, _path(name))
    return Source(
        facts["name"],
        facts["kind"],
        facts["digest"],
        lambda: zlib.decompress(arrays["content"]),
        kept=True,
        alphabet=Alphabet(facts["letters"]),
        tiles=facts["tiles"],
    )


def spelled_like(name: str) -> Source | None:
    """The list that another program's file means by a name."""
    alike = (named(x) for x in names() if name_key(x) == name_key(name))
    return named(name) or next(alike, None)


def name_key(name: str) -> str:
    """The same for all spellings of a list's name, such as CSW2019 and csw19.txt."""
    stem = re.sub(r"\.(txt|kwg|dawg)$", "", re.split(r"[/\\]", name.lower())[-1])
    return re.sub(r"(?<![0-9])20(?=[0-9]{2}$)", "", re.sub(r"[\W_]", "", stem))


def from_file(path: PathLike) -> Source:
    return from_bytes(files.read_bytes(path, LARGEST_FILE, "a word list"), str(path))


def from_bytes(data: bytes, name: str) -> Source:
    kind = Path(name).suffix.lower()[1:]
    if kind not in ("kwg", "dawg"):
        kind = "text" if looks_like_text(data) else _binary_kind(data)
    return Source(name, kind, hashlib.sha256(data).hexdigest(), lambda: data)


def names() -> list[str]:
    return [ENABLE, *sorted(path.stem for path in _folder().glob("*.words"))]


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{quoted(name)} cannot name a word list; use up to 64 letters, digits and . _ + -"
        )
    if name.lower() == ENABLE:
        raise InputError(
            f"{ENABLE} is the list that ships with Kibitz; it cannot be replaced or removed"
        )


def keep(source: Source, name: str, alphabet: Alphabet, tiles: Sequence[str]) -> None:
    check_name(name)
    facts = {
        "name": name,
        "kind": source.kind,
        "digest": source.digest,
        "letters": alphabet.letters,
        "tiles": tiles,
    }
    content = memoryview(zlib.compress(source.content(), 1))
    tables.save(_KEPT, tables.Tables(facts, {"content": content}), _path(name))


def remove(name: str) -> None:
    check_name(name)
    if not files.exists(_path(name)):
        raise unknown(name)
    try:
        _path(name).unlink()
    except OSError as error:
        raise FileFormatError(f"cannot remove the list {name}: {files.reason(error)}") from None
    if default_name().lower() == name.lower():
        set_default(ENABLE)


def default_name() -> str:
    path = _folder() / "default"
    return str(tables.load(_DEFAULT, path).facts["name"]) if files.exists(path) else ENABLE


def set_default(name: str) -> None:
    tables.save(_DEFAULT, tables.Tables({"name": name}, {}), _folder() / "default")


def _folder() -> Path:
    return files.data_folder() / "lexicons"


def _path(name: str) -> Path:
    return _folder() / f"{name.lower()}.words"


def _binary_kind(data: bytes) -> str:
    """Guess from the first node, which is a last sibling that points into the file."""
    if len(data) > 8 and data[2] & 0xC0 == 0x40 and data[3] == 0:
        return "kwg"
    return "dawg" if data[0] == 1 or data[:3] == b"\0\0\1" else "text"


def _enable() -> bytes:
    import lzma

    return lzma.decompress((Path(__file__).parent / "data" / "enable.txt.xz").read_bytes())
