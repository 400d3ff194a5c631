"""Kept lists. The release wrote tests/words/format-1, which must never change."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest

from kibitz.core import InputError
from kibitz.scrabble import Engine, Position, TileSet
from kibitz.scrabble.rules.list_tiles import keep_list
from kibitz.words import Lexicon, sources, text_list
from tests.support import dawg

pytestmark = pytest.mark.usefixtures("home")
SAMPLES = Path(__file__).parents[1] / "words" / "format-1"
POLISH = ["NIEODPOWIEDZIALNOŚĆ", "SĄD", "ŚWIT", "ŹLE", "ŻÓŁW"]


@pytest.fixture
def folder(home):
    return shutil.copytree(SAMPLES, home / "data" / "lexicons")


@pytest.mark.parametrize(
    ("name", "words", "tiles"),
    [
        ("pl", POLISH, "polish"),
        ("fr", ["ETE", "OUI"], "french"),
        ("freq", ["MOON", "STAR", "SUN"], "english"),  # the release took the header for a word
        ("no", ["BAL"], "english"),  # and read BLÅ as BLA
    ],
)
def test_the_releases_lists_migrate_once(folder, monkeypatch, name, words, tiles):
    path = folder / f"{name}.words"
    old = path.read_bytes()
    sources.named(name)
    new = path.read_bytes()
    monkeypatch.delattr(text_list, "bare_words")
    assert list(Lexicon(name, max_length=21)) == words
    assert sources.named(name).tiles[0] == tiles and sources.default_name() == "pl"
    assert old != new == path.read_bytes()


def test_a_list_migrates_in_memory_where_nothing_can_be_written(folder):
    (folder / ".lock").mkdir()
    assert list(Lexicon("pl", max_length=21)) == POLISH


def test_a_migrated_dawg_says_what_it_lacks_until_it_is_mended(folder, kibitz):
    kibitz("words", "check", "bla", "--lexicon", "no", code=1)
    assert "letters Å" in kibitz.err and "kibitz words add no" in kibitz.err
    assert kibitz("words", "add", "no", "--json")[0]["tiles"] in ("norwegian", "swedish")
    assert kibitz("words", "match", "*", "--lexicon", "no").split() == ["BAL", "BLÅ", "LÅ"]
    assert kibitz.err == ""


def test_a_kept_list_needs_no_reader_and_serves_other_tiles(kibitz, write, monkeypatch):
    kibitz("words", "add", write("mine.txt", "Word list\n\nblå a colour\nøl\n"))
    monkeypatch.delattr(text_list, "bare_words")
    assert list(Lexicon("mine")) == ["BLA", "OL"]
    assert list(Lexicon("mine", alphabet=TileSet.load("norwegian").alphabet)) == ["BLÅ", "ØL"]


def test_an_encoding_is_stated_once(kibitz, write):
    path = write("mine.txt", "sąd\nświt\n".encode("mac-latin2"))
    kibitz("words", "add", path, "--tiles", "polish")
    path.unlink()
    assert list(Lexicon("mine")) != ["SĄD", "ŚWIT"]
    kibitz("words", "add", "mine", "--encoding", "mac-latin2")
    assert list(Lexicon("mine")) == ["SĄD", "ŚWIT"]


@pytest.mark.parametrize(
    ("file", "name", "tiles"),
    [
        ("a.txt", "NSF23", "norwegian"),
        ("saol14.txt", "mine", "swedish"),
        ("DSW25.txt", "DSW25", "dutch"),
        ("francis.txt", "file", "english"),
    ],
)
def test_a_known_name_gives_the_tiles(kibitz, write, file, name, tiles):
    kibitz("words", "add", write(file, "en\nto\n"), "--name", name)
    assert Engine(name).rules.tiles == TileSet.load(tiles)


def test_a_dawg_gives_the_tiles_or_asks_for_them(kibitz, write):
    path = write("a.dawg", dawg(["ØL"], "LØ"))
    assert Engine(path).rules.tiles.name == "norwegian"
    kibitz("words", "add", write("b.dawg", dawg(["AĞ"], "AĞ")), code=2)
    assert "A Ğ" in kibitz.err and "--tiles" in kibitz.err


def test_of_two_lists_added_at_once_under_one_name_one_is_refused():
    both_checked = threading.Barrier(2, timeout=30)

    def add(word):
        def progress(stage, *_):
            if stage == "Reading the word list":
                both_checked.wait()

        try:
            keep_list(sources.from_bytes(word.encode(), "a.txt"), "mine", None, progress)
        except InputError as error:
            assert "another list is called mine" in str(error)
            return None
        return word

    with ThreadPoolExecutor(2) as pool:
        (kept,) = filter(None, pool.map(add, ["CAT", "DOG"]))
    assert list(Lexicon("mine")) == [kept]


def test_a_list_without_words_replaces_nothing(kibitz, write):
    kibitz("words", "add", write("mine.txt", "cat\n"))
    kibitz("words", "add", write("mine.txt", "12\n"), "--replace", code=2)
    assert list(Lexicon("mine")) == ["CAT"]


def test_a_position_follows_each_change_of_the_lists(kibitz, home, write):
    def tiles_after_a_while():
        os.utime(home / "data" / "lexicons", (0, next(times)))  # so that the answer is remembered
        return Position().rules.tiles.name

    times = count(1)
    kibitz("words", "add", write("mine.txt", "kot\npies\n"), "--tiles", "polish")
    assert tiles_after_a_while() == "english"
    kibitz("words", "add", write("deux.txt", "chat\nchien\n"), "--tiles", "french", "--default")
    assert Position().rules.tiles.name == tiles_after_a_while() == "french"
    kibitz("words", "remove", "deux")
    assert Position().rules.tiles.name == "english"
