"""Whatever happens to a file in the cache, its reader gets the right tables."""

import mmap
import os
import shutil
import time

import pytest

from kibitz.core.errors import FileFormatError
from kibitz.core.io import stamps, tables

FORM = tables.Format("test", 1)


def content(key):
    return tables.Tables({"key": key}, {"a": memoryview(key.encode() * 100)})


@pytest.fixture(params=["copied", "mapped"])
def fetch(request, bare_home, monkeypatch):
    """Asserts that the cache gives the right content, and says whether it had to build it."""
    if request.param == "mapped":
        monkeypatch.setattr(tables, "LARGEST_COPY", 0)

    def fetch(key="mine"):
        built = []
        assert tables.cached(FORM, key, lambda: built.append(key) or content(key)) == content(key)
        return bool(built)

    return fetch


@pytest.fixture
def path(bare_home):
    return bare_home / "cache" / "test-1-mine"


@pytest.fixture
def checks(monkeypatch):
    done, check = [], tables._check
    monkeypatch.setattr(tables, "_check", lambda *x: done.append(check(*x)))
    return done


def overwrite(path):
    with path.open("r+b") as file:
        file.seek(-100, os.SEEK_END)
        file.write(b"?")


def flip_in_a_map(path):
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as pages:
        pages[-100] ^= 1


DAMAGE = {
    "cut": lambda path: os.truncate(path, 300),
    "emptied": lambda path: os.truncate(path, 0),
    "written": overwrite,
    "flipped": flip_in_a_map,
    "copied over": lambda path: shutil.copyfile(path.with_name("test-1-hers"), path),
    "renamed over": lambda path: path.with_name("test-1-hers").replace(path),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_mended_even_if_the_files_times_are_put_back(fetch, path, damage):
    assert [fetch("hers"), fetch(), fetch()] == [True, True, False]
    before = path.stat()
    DAMAGE[damage](path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [fetch(), fetch()] == [True, False]


def test_a_cache_that_cannot_be_written_costs_only_time(fetch, bare_home):
    bare_home.write_text("a file, not a folder")
    assert fetch() and fetch()


@pytest.mark.parametrize("damage", ["written", "emptied"])
def test_damage_cannot_reach_a_copy_that_is_in_use(path, damage):
    in_use = tables.cached(FORM, "mine", lambda: content("mine")), tables.load(FORM, path)
    DAMAGE[damage](path)
    assert in_use == (content("mine"),) * 2


def test_damage_is_found_wherever_it_is(fetch, path, monkeypatch):
    """The first 16 bytes lie outside the checksum, so each of their bits is tried."""
    monkeypatch.setattr(stamps, "notices_writes", lambda _: False)  # which takes time
    fetch()
    sound = path.read_bytes()
    number, size = int.from_bytes(sound, "little"), len(sound)
    flips = (number ^ 1 << bit for bit in (*range(128), *range(128, 8 * size, 61)))
    cuts = (sound[:end] for end in range(0, size, 15))
    for damaged in *(x.to_bytes(size, "little") for x in flips), *cuts, sound + b"\0":
        path.write_bytes(damaged)
        with pytest.raises(FileFormatError):
            tables._from_cache(FORM, "mine", path)


@pytest.mark.parametrize("fetch", ["mapped"], indirect=True)
def test_a_large_file_is_checked_once_a_day_or_if_its_stamp_is_damaged(fetch, path, checks):
    fetch()
    if not stamps.notices_writes(path.parent):
        pytest.skip("this file system gets no stamps")
    stamp, yesterday = path.with_suffix(".checked"), time.time() - 25 * 60 * 60
    assert (fetch(), len(checks)) == (False, 1)
    os.utime(stamp, (yesterday, yesterday))
    assert (fetch(), fetch(), len(checks)) == (False, False, 2)
    os.truncate(stamp, 9)
    assert (fetch(), fetch(), len(checks)) == (False, False, 3)


@pytest.mark.parametrize("fetch", ["mapped"], indirect=True)
def test_nothing_is_stamped_where_a_write_leaves_no_trace(fetch, path, checks, monkeypatch):
    class Timeless:
        def __init__(self, descriptor, fstat=os.fstat):
            real = fstat(descriptor)
            self.st_dev, self.st_ino, self.st_size = real.st_dev, real.st_ino, real.st_size
            self.st_mtime_ns = self.st_ctime_ns = 0

    with monkeypatch.context() as patch:
        patch.setattr(os, "fstat", Timeless)
        assert (fetch(), fetch(), len(checks)) == (True, False, 2)
        overwrite(path)
        assert fetch()
