"""SGF files come in every East Asian encoding, and often name none, or the wrong one.

Text is decoded before it is parsed, as the second byte of a character may be a ] or a backslash.
"""

import codecs
import re
from contextlib import suppress

from kibitz.core.io import text

_NAMED = re.compile(rb"(?<![A-Za-z])CA\s*\[\s*([\w.:-]{1,30})\s*\]")
_WIDER = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
# Two or more of each encoding's common characters in a row.
_RUNS = {
    "gb18030": re.compile(rb"(?:[\xa1-\xa3\xb0-\xf7][\xa1-\xfe]){2,}"),
    "cp932": re.compile(rb"(?:[\x81-\x83\x88-\x9f\xe0-\xea][\x40-\x7e\x80-\xfc]){2,}"),
    "big5": re.compile(rb"(?:[\xa1-\xc6][\x40-\x7e\xa1-\xfe]){2,}"),
}
_ASCII = bytes(range(32, 127))


def decode(data: bytes, name: str) -> str:
    if data.startswith(codecs.BOM_UTF8) or b"\0" in data:
        return text.decode(data, name)
    try:
        found = data.decode()
    except UnicodeDecodeError:
        found = _as_named(data) or _as_guessed(data) or _bytewise(data)
    return text.decode(found.encode(), name)


def _as_named(data: bytes) -> str | None:
    with suppress(LookupError, ValueError):
        if named := _NAMED.search(data):
            codec = codecs.lookup(named[1].decode()).name
            if _ASCII.decode(codec) == _ASCII.decode():
                return data.decode(_WIDER.get(codec, codec))
    return None


def _as_guessed(data: bytes) -> str | None:
    def high_bytes(piece: bytes) -> int:
        return len(piece.translate(None, bytes(range(128))))

    covered = {codec: high_bytes(b"".join(runs.findall(data))) for codec, runs in _RUNS.items()}
    for codec in sorted(covered, key=covered.__getitem__, reverse=True):
        if 2 * covered[codec] >= high_bytes(data):
            with suppress(UnicodeDecodeError):
                return data.decode(codec)
    return None


def _bytewise(data: bytes) -> str:
    """Servers cut UTF-8 in mid-character, and mix it with Latin-1."""
    escaped = data.decode(errors="surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda x: text.tidy(x[0]), escaped)
