"""Turn a text file, however it was saved, into the same clean string."""

import codecs
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import islice
from typing import NamedTuple

from kibitz.core.errors import FileFormatError, InputError, quoted
from kibitz.core.io.files import PathLike, read_bytes

# Code pages are listed with the commonest first.
WESTERN = ("cp1252", "iso8859-15", "mac-roman", "cp850")

_UNICODE = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be",
)  # fmt: skip
_SAMPLE = 4096
# chardet knows prose. It is shown only the words that are not ASCII, or moves would drown them.
_EVIDENCE = re.compile(rb"[A-Za-z]{0,3}[\x80-\xff][A-Za-z\x80-\xff]{0,80}[@-~]?")
_TIE = 0.005  # confidences this close say nothing
_DECLARED_SHARE = 1 / 3  # of the best confidence, which is enough for a declared encoding
_SUPERSETS = {"iso8859-1": "cp1252", "shift_jis_2004": "cp932", "euc_kr": "cp949"}
_STRAYS = "kibitz-strays"  # the name of an error handler

stated_encoding: ContextVar[str | None] = ContextVar("stated_encoding", default=None)


class Decoded(NamedTuple):
    text: str
    doubt: str | None  # for the user, if another encoding fits as well and reads differently


@contextmanager
def assuming(encoding: str | None) -> Iterator[None]:
    """Inside, files that are not Unicode are read in this encoding: what `--encoding` does."""
    try:
        token = stated_encoding.set(encoding and _codec_name(encoding))
    except LookupError:
        raise InputError(
            f"{quoted(encoding or '')} is not an encoding; try utf-8, cp1252, cp1250 or gb18030"
        ) from None
    try:
        yield
    finally:
        stated_encoding.reset(token)


def read_text(path: PathLike, limit: int, what: str) -> str:
    """Read and `decode` a file."""
    return decode(read_bytes(path, limit, what), str(path))


def decode(data: bytes, name: str, code_pages: Sequence[str] = WESTERN, letters: str = "") -> str:
    """Text with "\\n" line ends, composed accents and no byte-order marks."""
    return decode_with_doubt(data, name, code_pages, letters).text


def decode_with_doubt(
    data: bytes,
    name: str,
    code_pages: Sequence[str] = WESTERN,
    letters: str = "",
    *,
    declared: str | None = None,
    mixed: bool = False,
) -> Decoded:
    """`decode`, for a caller that can show a note.

    `letters` are the capitals that the text is expected to use, which break a tie. `declared` is
    the encoding that the file names, which is one more candidate. `mixed` lets stray bytes pass
    in UTF-8, for files that several programs write to.
    """
    best, *rivals = _encodings(data, code_pages, letters, declared)
    text = _decode_as(data, name, best, _STRAYS if mixed else "strict")
    return Decoded(_clean(text), _doubt(data, best, rivals))


def decode_exactly(data: bytes, name: str) -> str:
    """For text that was signed: only a leading byte-order mark is taken off."""
    return _decode_as(data, name, _encodings(data, WESTERN)[0]).lstrip("\ufeff").rstrip("\x1a")


def stream_lines(file: io.BufferedReader, name: str, longest: int) -> Iterator[str]:
    """The lines of a file too large to hold. Its start decides the encoding."""
    encoding = _encodings(file.peek(_SAMPLE), WESTERN)[0]
    with io.TextIOWrapper(file, encoding, _STRAYS) as reader:
        for number, line in enumerate(iter(lambda: reader.readline(longest + 1), ""), 1):
            if "\0" in line:
                raise FileFormatError(f"{name}, line {number}: this is binary data, not text")
            if len(line) > longest:
                raise FileFormatError(f"{name}, line {number}: longer than {longest:,} characters")
            yield line.rstrip("\x1a") if line.isascii() else _clean(line)


def looks_like_text(data: bytes) -> bool:
    """Whether a file starts as text does, in any encoding."""
    start = data[:_SAMPLE].decode(_encodings(data[:_SAMPLE], WESTERN)[0], "replace")
    return not re.search(r"[\0-\x08\x0e-\x19]", start)


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, stripped, each after its line number."""
    lines = enumerate((line.strip() for line in text.split("\n")), 1)
    return [(number, line) for number, line in lines if line]


def _encodings(
    data: bytes, code_pages: Sequence[str], letters: str = "", declared: str | None = None
) -> list[str]:
    """The likeliest encoding, then any that are as likely."""
    stated = stated_encoding.get()
    is_wide = b"\0" in data[:_SAMPLE] or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not is_wide and _is_utf8(data, if_damaged=not stated):
        return ["utf-8"]  # the usual case, which need not wait for chardet to load
    if stated and (stated in _UNICODE or not is_wide):
        return [stated]
    from chardet import detect_all
    from chardet.registry import lookup_encoding

    known = str(lookup_encoding(declared or "") or "utf-8")
    named = [] if known in _UNICODE else [_SUPERSETS.get(known, known)]
    candidates = _UNICODE if is_wide else list(dict.fromkeys([*named, *code_pages]))
    words = islice(_EVIDENCE.finditer(data), _SAMPLE)
    sample = data[:_SAMPLE] if is_wide else b" ".join(word[0] for word in words)
    ranking = detect_all(
        sample, True, include_encodings=candidates, no_match_encoding=None, compat_names=False
    )
    confidence = {x["encoding"]: x["confidence"] for x in ranking if x["encoding"]}
    best = max(confidence.values(), default=0)
    accented = {letter for letter in letters if not letter.isascii()}
    fits = {
        x: sum(map(sample.decode(x, "replace").upper().count, accented))
        for x in candidates
        if confidence.get(x, -1) >= (best * _DECLARED_SHARE if x in named else best) - _TIE
    }
    tied = [x for x in fits if fits[x] == max(fits.values())] or [candidates[0]]
    return named if tied[:1] == named else tied


def _is_utf8(data: bytes, *, if_damaged: bool) -> bool:
    """Text in a code page is seldom valid UTF-8 for long, so a few bad bytes are damage."""
    with suppress(UnicodeDecodeError):
        data.decode()
        return True
    sound = data.decode("utf-8", "ignore")
    bad_bytes = len(data) - len(sound.encode())
    return if_damaged and len(data) - len(sound) > 2 * bad_bytes


def _doubt(data: bytes, best: str, rivals: list[str]) -> str | None:
    for rival in rivals:
        for word in islice(_EVIDENCE.finditer(data), _SAMPLE):
            ours, theirs = (word[0].decode(x, "replace") for x in (best, rival))
            if ours != theirs and theirs.isprintable():
                return (
                    f"its encoding is in doubt: it was read as {best}, which gives {quoted(ours)}, "
                    f"but {rival} gives {quoted(theirs)}; --encoding names the right one"
                )
    return None


def _decode_as(data: bytes, name: str, encoding: str, errors: str = "strict") -> str:
    try:
        text = data.decode(encoding, errors)
    except UnicodeDecodeError as error:
        text = data[: error.start + 1].decode(encoding, "ignore")
        if "\0" not in text:
            line = text.count("\n") + 1
            raise FileFormatError(
                f"{name}, line {line}: the {encoding} text is damaged or cut short; "
                "if it is in another encoding, name that with --encoding"
            ) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise FileFormatError(f"{name}, line {line}: this is binary data, not text")
    return text


def _read_strays(error: UnicodeError) -> tuple[str, int]:
    """Bytes that do not belong in the encoding are read in a code page."""
    assert isinstance(error, UnicodeDecodeError)
    strays = error.object[error.start : error.end]
    return strays.decode(stated_encoding.get() or WESTERN[0], "replace"), error.end


codecs.register_error(_STRAYS, _read_strays)


def _clean(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")
    return unicodedata.normalize("NFC", text)


def _codec_name(encoding: str) -> str:
    "".encode(encoding)  # refuses the codecs that are not for text, such as rot13
    return codecs.lookup(encoding).name
