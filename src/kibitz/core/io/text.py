"""Turn a text file, however it was saved, into the same clean string."""

import codecs
import io
import unicodedata
from collections import Counter
from collections.abc import Iterator

from kibitz.core.errors import FileFormatError
from kibitz.core.io.files import PathLike, read_bytes

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ONE_BYTE = (
    "cp1252", "cp1250", "iso8859-2", "iso8859-15", "mac-roman", "cp850", "cp852",
    "cp1251", "koi8-r", "cp1253", "cp1254", "cp1257",
)  # fmt: skip
_COMMON_ACCENTS = "ÀÁÂÄÇÈÉÊËÍÎÏÑÒÓÔÖÙÚÛÜŒß"
_SAMPLE = 4096


def read_text(path: PathLike, limit: int, what: str, letters: str = "") -> str:
    """Read and `decode` a file."""
    return decode(read_bytes(path, limit, what), str(path), letters)


def decode(data: bytes, name: str, letters: str = "", *, exact: bool = False) -> str:
    """Text with "\\n" line ends, composed accents and no byte-order marks.

    `letters` are the capitals that the text is expected to use. They decide between one-byte
    code pages, which statistics of prose cannot do for a word list or a rack. `exact` is for
    text that was signed: only a leading mark is taken off.
    """
    encoding = _unicode_encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        # One-byte text is almost never valid UTF-8 for long, so this is UTF-8 that was damaged.
        valid = data.decode("utf-8", "ignore")
        sound_bytes = len(valid.encode())
        if encoding or sound_bytes - len(valid) > len(data) - sound_bytes:
            line = data[: error.start].decode(encoding or "utf-8", "ignore").count("\n") + 1
            raise FileFormatError(
                f"{name}, line {line}: the {error.encoding} text is damaged or cut short"
            ) from None
        text = data.decode(_best_code_page(data, letters), "replace")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise FileFormatError(f"{name}, line {line}: this is binary data, not text")
    if exact:
        return text.lstrip("\ufeff").rstrip("\x1a")
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")
    return unicodedata.normalize("NFC", text)


def stream_lines(file: io.BufferedReader, name: str, longest: int) -> Iterator[str]:
    """The lines of a file too large to hold, left raw for speed: `tidy` the pieces that matter."""
    encoding = _unicode_encoding(file.peek(_SAMPLE))
    errors = "replace" if encoding else "surrogateescape"
    with io.TextIOWrapper(file, encoding or "utf-8", errors) as reader:
        for number, line in enumerate(iter(lambda: reader.readline(longest + 1), ""), 1):
            if "\0" in line:
                raise FileFormatError(f"{name}, line {number}: this is binary data, not text")
            if len(line) > longest:
                raise FileFormatError(f"{name}, line {number}: longer than {longest:,} characters")
            yield line.lstrip("\ufeff").rstrip("\x1a")


def tidy(raw: str) -> str:
    """A piece of a line from `stream_lines`, as `decode` would give it."""
    if raw.isascii():
        return raw
    data = raw.encode("utf-8", "surrogateescape")
    try:
        return unicodedata.normalize("NFC", data.decode())
    except UnicodeDecodeError:
        return data.decode(_ONE_BYTE[0], "backslashreplace")


def looks_like_text(data: bytes) -> bool:
    """Whether a file starts as text does, in any encoding."""
    start = data[:_SAMPLE].decode(_unicode_encoding(data) or "latin-1", "replace")
    return not any(char < "\t" or "\r" < char < "\x1a" for char in start)


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, stripped, each after its line number."""
    lines = enumerate((line.strip() for line in text.split("\n")), 1)
    return [(number, line) for number, line in lines if line]


def _unicode_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE]
    if b"\0" in sample:  # wide text without a mark: its high bytes are all small
        for encoding, high, step in (
            ("utf-32-le", 2, 4), ("utf-32-be", 1, 4), ("utf-16-le", 1, 2), ("utf-16-be", 0, 2),
        ):  # fmt: skip
            text = sample.decode(encoding, "replace").removesuffix("\ufffd")
            if max(sample[high::step], default=255) < (1 if step == 4 else 0x21) and all(
                "\t" <= char != "\ufffd" for char in text
            ):
                return encoding
    return None


def _best_code_page(data: bytes, letters: str) -> str:
    high_bytes = Counter(data.translate(None, bytes(range(128)))[: 64 * _SAMPLE])

    def plausibility(char: str) -> int:
        if char.upper() in letters:
            return 3
        return 2 if char in _COMMON_ACCENTS or char.upper() in _COMMON_ACCENTS else char.isalpha()

    def total(page: str) -> int:
        return sum(
            count * plausibility(bytes([byte]).decode(page, "replace"))
            for byte, count in high_bytes.items()
        )

    return max(_ONE_BYTE, key=total)
