"""Leave values in KLV, KLV2 and CSV. A leave is its sorted codes, and a value is in points."""

import struct
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from kibitz.core.errors import FileFormatError, InputError, quoted
from kibitz.core.io.sheets import read_sheet
from kibitz.core.io.text import decode
from kibitz.scrabble.formats.cgp import read_rack
from kibitz.words.alphabet import Codec
from kibitz.words.node_files import ENDS_WORD, LAST, TILE_SHIFT, spell_out

LONGEST_LEAVE = 6
LARGEST_VALUE = 10_000
_KLV_UNIT = 256
_COMPLETE = 100_000  # a file with more leaves surely uses every letter of its set

Valued = Iterator[tuple[bytes, float]]


def every_leave(counts: Sequence[int], longest: int, start: bytes = b"") -> Iterator[bytes]:
    """The leaves that a tile set allows, in a KLV's order."""
    for tile in range(start[-1] if start else 0, len(counts)):
        if start.count(tile) < counts[tile]:
            leave = start + bytes([tile])
            yield leave
            if len(leave) < longest:
                yield from every_leave(counts, longest, leave)


def read_klv(data: bytes, codec: Codec, name: str) -> Valued:
    """Either version: the length tells them apart, unless the suffix has."""
    node_count = int.from_bytes(data[:4], "little")
    values_at = 8 + 4 * node_count
    count = int.from_bytes(data[values_at - 4 : values_at], "little")
    sizes = [4 * count] if name.lower().endswith(".klv2") else [2 * count, 4 * count]
    if not count or len(data) - values_at not in sizes:
        raise FileFormatError(f"{name}: not a KLV file, or cut short at byte {len(data):,}")
    if len(data) - values_at == 4 * count:
        values: Sequence[float] = struct.unpack_from(f"<{count}f", data, values_at)
    else:
        values = [x / _KLV_UNIT for x in struct.unpack_from(f"<{count}h", data, values_at)]
    leaves = spell_out(struct.unpack_from(f"<{node_count}I", data, 4), name)
    if len(leaves) != count:
        raise FileFormatError(
            f"{name}: damaged; it has {len(leaves):,} leaves and {count:,} values"
        )
    highest = max(map(max, leaves))
    if highest > len(codec.letters) or (highest < len(codec.letters) and count > _COMPLETE):
        raise FileFormatError(
            f"{name}: made for another tile set; it has {highest} letters, not {len(codec.letters)}"
        )
    for leave, value in zip(leaves, values, strict=True):
        if fault := _fault(leave, value):
            raise FileFormatError(f"{name}, leave {codec.exact(leave)}: {fault}")
        yield bytes(sorted(leave)), value


def write_klv2(counts: Sequence[int], value: Callable[[bytes], float]) -> bytes:
    nodes = [0, LAST]

    @cache
    def arcs(least: int, copies: int, room: int) -> int:
        """Where the arcs start that may follow some copies of a tile."""
        found = []
        for tile in range(least, len(counts) if room else 0):
            held = copies + 1 if tile == least else 1
            if held <= counts[tile]:
                found.append(tile << TILE_SHIFT | ENDS_WORD | arcs(tile, held, room - 1))
        if not found:
            return 0
        found[-1] |= LAST
        nodes.extend(found)
        return len(nodes) - len(found)

    nodes[0] = LAST | arcs(0, 0, LONGEST_LEAVE)
    values = list(map(value, every_leave(counts, LONGEST_LEAVE)))
    return struct.pack(f"<I{len(nodes)}II{len(values)}f", len(nodes), *nodes, len(values), *values)


def read_csv(data: bytes, codec: Codec, name: str) -> Valued:
    sheet = read_sheet(decode(data, name, codec.code_pages, codec.characters), name)
    decimal = "." if sheet.separator == "," else ","
    seen: dict[bytes, float] = {}
    columns = [sheet.headings.index(x) for x in ("leave", "value") if x in sheet.headings]
    for number, row in sheet.rows:
        try:
            by_name = len(columns) == 2 and len(row) > max(columns)
            text, figure = [row[at] for at in columns] if by_name else row
            value = float(figure.replace(decimal, ".").replace("\N{MINUS SIGN}", "-"))
            leave = read_rack(text, codec)
            fault = _fault(leave, value)
        except InputError as error:
            fault = str(error)
        except ValueError:
            fault = (
                f"expected a leave and its value, such as ?ERS,41.5, not {quoted(','.join(row))}"
            )
        if not fault and seen.setdefault(leave, value) != value:
            fault = f"{codec.exact(leave)} already has the value {seen[leave]}"
        if fault:
            raise FileFormatError(f"{name}, line {number}: {fault}")
        if leave:
            yield leave, value
    if not seen:
        raise FileFormatError(f"{name}: no leaves; expected lines such as ?ERS,41.5")


def write_csv(counts: Sequence[int], value: Callable[[bytes], float], codec: Codec) -> bytes:
    leaves = every_leave(counts, LONGEST_LEAVE)
    return "".join([f"{codec.exact(leave)},{value(leave)}\n" for leave in leaves]).encode()


def _fault(leave: bytes, value: float) -> str | None:
    if len(leave) > LONGEST_LEAVE:
        return f"a leave has at most {LONGEST_LEAVE} tiles"
    if value and not leave:
        return "the leave is missing"
    if not abs(value) <= LARGEST_VALUE:
        return f"a value must lie between -{LARGEST_VALUE:,} and {LARGEST_VALUE:,}, not {value}"
    return None
