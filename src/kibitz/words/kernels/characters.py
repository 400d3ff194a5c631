"""Passes over a long text, for which `set` and `str.translate` take seconds."""

from cython import compiled

if not compiled:
    from kibitz.core.kernels.machine import U8Buffer, i64

CODE_POINTS = 0x110000


def characters_of(text: str) -> set[str]:
    found = set()
    seen: U8Buffer = bytearray(CODE_POINTS)
    for character in text:
        if not seen[ord(character)]:
            seen[ord(character)] = 1
            found.add(character)
    return found


def transcribe(text: str, codes: dict[str, int], default: int) -> bytearray:
    """A byte for each character."""
    table: U8Buffer = bytearray([default]) * CODE_POINTS
    for known, code in codes.items():
        table[ord(known)] = code
    result = bytearray(len(text))
    out: U8Buffer = result
    place: i64 = 0
    for character in text:
        out[place] = table[ord(character)]
        place += 1  # noqa: SIM113 - compiled, `enumerate` would count in Python's integers
    return result
