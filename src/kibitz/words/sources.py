"""Where word lists come from: the one that ships, those that a user keeps, and files."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from kibitz.core.errors import InputError, quoted
from kibitz.core.io import files, text
from kibitz.core.io.files import MEGABYTE, PathLike
from kibitz.words import store
from kibitz.words.alphabet import Alphabet, LetterError, codec
from kibitz.words.wordlist import WordList, sift

ENABLE = "enable"
LARGEST_FILE = 100 * MEGABYTE


class Source(NamedTuple):
    name: str
    kind: str  # text, kwg or dawg
    digest: str  # of the content, which is read only if the cache lacks it
    content: Callable[[], bytes]
    kept: bool = False
    alphabet: Alphabet = Alphabet()  # that it was kept with, or that a .dawg names
    tiles: Sequence[str] = ()  # the name and text of the tile set that it was kept with
    notes: Sequence[str] = ()  # of a kept list: what was left out of its file
    cautions: Sequence[str] = ()  # of a kept list: what the user has yet to mend
    leaves: Callable[[], memoryview | None] | None = None  # of a kept list: the user's own

    def __reduce__(self) -> tuple[object, ...]:
        """For another process: a kept list by its name, and a file with its content."""
        if self.kept:
            return _kept_again, (self.name, self.digest)
        return _file_again, (self.name, self.kind, self.digest, self.content(), self.alphabet)

    def notices(self, notes: list[str]) -> list[str]:
        """The notes to show at each use. A kept list showed its own when it was added."""
        return [f"{self.name}: {note}" for note in (self.cautions if self.kept else notes)]

    def read(self, alphabet: Alphabet, longest: int) -> WordList:
        from kibitz.words import node_files, text_list

        letters, data = codec(alphabet), self.content()
        if self.kind != "text":
            reader = node_files.read_kwg if self.kind == "kwg" else node_files.read_dawg
            entries = reader(data, letters, self.name)
        elif self.kept:
            entries = text_list.spell(data.decode(), letters, list(self.notes))
        else:
            words, notes = text_list.bare_words(data, letters, self.name)
            entries = text_list.spell(words, letters, notes)
        return sift(entries, longest, self.name)


def find(name_or_file: PathLike | None) -> Source:
    """The list of that name, or else that file. None means the default list."""
    if name_or_file is None:
        name_or_file = default_name()
    if isinstance(name_or_file, str):
        if source := named(name_or_file):
            return source
        if store.NAME.fullmatch(name_or_file) and not files.exists(name_or_file):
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
    kept = store.load(name)
    return _from_kept(kept) if kept else None


def spelled_like(name: str) -> Source | None:
    """The list that another program's file means by a name."""
    if source := named(name):
        return source
    return next((named(x) for x in names() if name_key(x) == name_key(name)), None)


def name_key(name: str) -> str:
    """The same for all spellings of a list's name, such as CSW2019 and csw19.txt."""
    stem = re.sub(r"\.(txt|kwg|dawg)$", "", re.split(r"[/\\]", name.lower())[-1])
    return re.sub(r"(?<![0-9])20(?=[0-9]{2}$)", "", re.sub(r"[\W_]", "", stem))


def from_file(path: PathLike) -> Source:
    return from_bytes(files.read_bytes(path, LARGEST_FILE, "a word list"), str(path))


def original(name: str) -> Source | None:
    """The file that a list was kept from, with the list's tiles if they fit it."""
    if not (kept := store.load(name)):
        return None
    file = from_bytes(kept.file(), f"{kept.name}.{kept.kind}")._replace(name=kept.name)
    return file if kept.cautions and kept.kind == "dawg" else file._replace(tiles=kept.tiles)


def from_bytes(data: bytes, name: str) -> Source:
    from kibitz.words.node_files import dawg_letters

    kind, alphabet = Path(name).suffix.lower()[1:], Alphabet()
    if kind not in ("kwg", "dawg"):
        kind = "text" if text.looks_like_text(data) else _binary_kind(data)
    if kind == "text" and text.stated_encoding.get():
        data = text.decode(data, name).encode()  # so that any process reads it alike
    if kind == "dawg":
        with suppress(LetterError):
            alphabet = Alphabet(dawg_letters(data))
    return Source(name, kind, hashlib.sha256(data).hexdigest(), lambda: data, alphabet=alphabet)


def names() -> list[str]:
    return [ENABLE, *store.names()]


def check_name(name: str) -> None:
    if not store.NAME.fullmatch(name):
        raise InputError(
            f"{quoted(name)} cannot name a word list; use up to 64 letters, digits and . _ + -"
        )
    if name.lower() == ENABLE:
        raise InputError(
            f"{ENABLE} is the list that ships with Kibitz; it cannot be replaced or removed"
        )


def check_free(name: str, file: Source, replace: bool = False) -> None:
    """The same file may be kept again under its name, as with other tiles."""
    check_name(name)
    if not replace and store.file_digest(name) not in (None, file.digest):
        raise InputError(
            f"another list is called {name}; choose another name, or give `words add` --replace"
        )


@contextmanager
def keeping(
    file: Source,
    name: str,
    alphabet: Alphabet,
    tiles: Sequence[str],
    replace: bool = False,
    as_default: bool = False,
    leaves: bytes | None = None,
) -> Iterator[Source]:
    """Gives the list as it will be kept, to be tried out. It is kept if the block ends well."""
    check_free(name, file, replace)
    kept = store.prepare(file.name, file.kind, file.content(), alphabet, tiles)._replace(name=name)
    if leaves is None and store.has(name) and _is_kept_again(file, name):
        leaves = store.leaves(name)
    if leaves:
        kept = kept._replace(arrays={**kept.arrays, "leaves": memoryview(leaves)})
    source = _from_kept(kept)
    yield source._replace(content=file.content) if kept.is_its_file else source
    with store.lock():
        check_free(name, file, replace)
        store.save(kept)
        if as_default:
            store.set_default(name)


def _is_kept_again(file: Source, name: str) -> bool:
    return file.name.lower() == name.lower() or file.digest == store.file_digest(name)


def remove(name: str) -> None:
    check_name(name)
    with store.lock():
        if not store.has(name):
            raise unknown(name)
        if default_name().lower() == name.lower():
            store.set_default(ENABLE)
        store.delete(name)


def default_name() -> str:
    return store.default_name() or ENABLE


def set_default(name: str) -> None:
    with store.lock():
        if name.lower() != ENABLE and not store.has(name):
            raise unknown(name)
        store.set_default(name)


def _kept_again(name: str, digest: str) -> Source:
    if not (source := named(name)) or source.digest != digest:
        raise InputError(f"the word list {name} is not kept here, or has been replaced")
    return source


def _file_again(name: str, kind: str, digest: str, data: bytes, alphabet: Alphabet) -> Source:
    return Source(name, kind, digest, lambda: data, alphabet=alphabet)


def _from_kept(kept: store.KeptList) -> Source:
    return Source(
        kept.name,
        kept.kind,
        kept.digest,
        kept.content,
        kept=True,
        alphabet=Alphabet(kept.letters),
        tiles=kept.tiles,
        notes=kept.notes,
        cautions=kept.cautions,
        leaves=kept.leaves,
    )


def _binary_kind(data: bytes) -> str:
    """Guess from the first node, which is a last sibling that points into the file."""
    if len(data) > 8 and data[2] & 0xC0 == 0x40 and data[3] == 0:
        return "kwg"
    return "dawg" if data[0] == 1 or data[:3] == b"\0\0\1" else "text"


def _enable() -> bytes:
    import lzma

    return lzma.decompress((Path(__file__).parent / "data" / "enable.txt.xz").read_bytes())
