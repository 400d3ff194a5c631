import pytest

from kibitz.core import FileFormatError
from kibitz.core.io import tables

FORM = tables.Format("test", 1)
CONTENT = tables.Tables({"n": 1}, {"a": memoryview(b"abc"), "b": memoryview(bytes(range(100)))})


def test_a_file_reads_back():
    assert tables.parse(FORM, b"".join(tables.serialise(FORM, CONTENT)), "f") == CONTENT


def test_every_cut_and_every_changed_byte_is_noticed():
    data = b"".join(tables.serialise(FORM, CONTENT))
    for place in range(len(data)):
        for damaged in data[:place], data[:place] + bytes([data[place] ^ 64]) + data[place + 1 :]:
            with pytest.raises(FileFormatError):
                tables.parse(FORM, damaged, "f")


def test_a_later_version_is_refused_by_name():
    data = b"".join(tables.serialise(tables.Format("test", 2), CONTENT))
    with pytest.raises(FileFormatError, match="format 2 needs a newer Kibitz"):
        tables.parse(FORM, data, "f")
