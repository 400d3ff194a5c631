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


def test_the_cache_builds_once_and_again_after_damage(home):
    builds = []

    def build():
        builds.append(1)
        return CONTENT

    assert [tables.cached(FORM, "key", build) for _ in range(2)] == [CONTENT] * 2
    assert len(builds) == 1
    (path,) = (home / "cache").iterdir()
    path.write_bytes(path.read_bytes()[:-70])
    assert tables.cached(FORM, "key", build) == CONTENT == tables.load(FORM, path)
    assert len(builds) == 2


def test_a_cache_that_cannot_be_written_costs_only_time(home):
    home.write_text("a file, not a folder")
    assert tables.cached(FORM, "key", lambda: CONTENT) == CONTENT
