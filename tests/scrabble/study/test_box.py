import csv
import io
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from kibitz.core import FileFormatError, InputError
from kibitz.scrabble import Rules
from kibitz.scrabble.engine.engine import assemble
from kibitz.scrabble.study import StudyBox
from kibitz.scrabble.study.puzzles.puzzle import Puzzle
from kibitz.words import Lexicon
from tests.support import CAT, cgp

DAY = 86_400
BINGO = Puzzle(cgp(racks="EIJNOSY/"), "8D JOINERY", source="=1+1")
PUZZLE = Puzzle(cgp(CAT, "SUUVVWW/"), "8G ...S", reason="It is all there is.", source="=1+1")


class Clock:
    now = 1_800_000_000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def opened(tmp_path, clock):
    def opened(words="CAT ACT CATS SCAT DOG", tiles="english"):
        rules = Rules(tiles)
        lexicon = Lexicon.from_words(words.split(), alphabet=rules.tiles.alphabet)
        return StudyBox(assemble(lexicon, rules, learn=False), tmp_path / "box.db", clock=clock)

    return opened


def rows(box, **options):
    return list(csv.DictReader(io.StringIO(box.to_csv(**options).decode())))


def test_cards_come_back_sooner_when_they_are_missed(opened, clock):
    box = opened()
    added = box.add_words(["cat", "TAC", "god", "XYZ", "c4t", "", "CA?"])
    assert (added.added, added.already, added.left_out) == (2, 0, ("XYZ", "c4t", "", "CA?"))
    card = box.next()
    assert (card.question, card.count, card.why) == ("ACT", 2, "new")
    assert box.next(skip={card.id}).question == "DGO"
    assert box.answer(card.id, "cat, ACT").correct
    assert not box.answer(box.next().id, "").correct
    assert box.next() is None and box.status().later == 2
    with pytest.raises(InputError, match="answered already"):
        box.answer(card.id, "CAT ACT")
    assert box.add_words(["CAT", "CATS"]).already == 1
    clock.now += 600
    assert (box.next().question, box.next().why) == ("DGO", "due")  # before the new one
    assert box.remove(["dog", "CAST"]) == 2
    gaps = []
    for _ in range(3):
        clock.now, before = box.status().next_due.timestamp(), clock.now
        gaps.append(clock.now - before)
        box.answer(box.next().id, "ACT CAT")
    assert DAY < gaps[0] < gaps[1] < gaps[2]
    assert [x["question"] for x in rows(box, history=True)] == ["ACT"] * 4


@pytest.mark.parametrize(
    ("attempt", "hooks", "correct", "phonies", "wrong_hooks"),
    [
        ("CAT", False, False, (), ()),
        ("CAT ACT TAC", False, False, ("TAC",), ()),
        ("CAT# act act", False, True, (), ()),
        ("CAT ACT", True, False, (), ("CAT",)),
        ("s:CAT:s ACT", True, True, (), ()),
        ("s:CAT:s :ACT:s", False, False, (), ("ACT",)),
    ],
)
def test_marking(opened, attempt, hooks, correct, phonies, wrong_hooks):
    box = opened()
    box.add_words(["CAT"])
    found = box.answer(1, attempt, hooks=hooks)
    assert (found.correct, found.phonies, found.wrong_hooks) == (correct, phonies, wrong_hooks)
    hooked = [(x.front, x.word, x.back) for x in found.solutions]
    assert hooked == [((), "ACT", ()), (("S",), "CAT", ("S",))]


@pytest.mark.parametrize("slip", ["CAR", "CAT:S", "C4T", "4:CAT:"])
def test_a_slip_is_not_recorded(opened, slip):
    box = opened()
    box.add_words(["CAT"])
    with pytest.raises(InputError):
        box.answer(1, slip)
    with pytest.raises(InputError, match="no card '7'"):
        box.remove([1, 7])
    assert box.status().new == 1


def test_tiles_of_several_letters(opened):
    box = opened("OCHO OCHOS", "spanish")
    box.add_words(["ocho"])
    assert box.next().question == "[CH]OO" and box.answer(1, ":ocho:s").correct


def test_progress_outlasts_a_change_of_list(opened):
    box = opened()
    box.add_words(["CAT", "DOG"])
    box.answer(1, "CAT ACT")
    box.answer(2, "DOG")
    before = rows(box)
    assert opened("CAT ACT DOG", "french").status().set_aside == 2
    other = opened("CAT TAC")
    assert (other.status().due, other.status().set_aside) == (1, 1)
    assert rows(other)[1] == before[1] | {"status": "set_aside"} and rows(opened()) == before
    assert other.next().why == "changed" and other.answer(1, "TAC CAT").correct
    assert other.next() is None and opened().status().later == 2


def test_puzzles(opened):
    box = opened()
    added = box.add_puzzles([PUZZLE, PUZZLE, BINGO, Puzzle("nonsense", "8A AA")])
    assert (added.added, added.left_out) == (
        1,
        (f"{BINGO.display or BINGO.answer} (=1+1)", "8A AA"),
    )
    assert opened("CAT").status().set_aside == 1
    card = box.next()
    assert (card.kind, card.question) == ("puzzle", PUZZLE.cgp)
    with pytest.raises(InputError):
        box.answer(card.id, "A1 VV")
    assert box.mark(card.id, "8G CATW").attempt.phonies == ("CATW",)
    assert PUZZLE.reason in box.mark(card.id, "").attempt.comment
    assert box.answer(card.id, "8G CATS").correct
    [row] = rows(box)
    assert (row["answers"], row["correct"], row["source"]) == ("1", "1", "'=1+1")


def test_mistaken_arguments_leave_the_box_as_it_was(opened):
    box = opened()
    box.add_words(["CAT"])
    for call, cause in [
        (lambda: StudyBox("box.db"), "the engine must be"),
        (lambda: box.add_words("DOG"), "a list of words, not one str"),
        (lambda: box.add_words(["DOG", None]), "not of NoneType"),
        (lambda: box.add_puzzles(PUZZLE), "a list of puzzles, not one Puzzle"),
        (lambda: box.add_puzzles([PUZZLE, replace(PUZZLE, tags="x")]), "puzzle 2: not a puzzle"),
        (lambda: box.remove(1), "a list of ids or words"),
        (lambda: box.answer(1, ["CAT", "ACT"]), "the attempt must be a string"),
        (lambda: box.next(kind="word"), "'alphagram' or 'puzzle'"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()
    assert box.add_puzzles([replace(PUZZLE, accepted=("nonsense",))]).left_out
    assert (box.status().cards, box.status().new) == (1, 1)


def test_two_answers_at_once_count_once(opened):
    box = opened()
    box.add_words(["DOG"])
    with ThreadPoolExecutor(4) as pool:
        runs = [pool.submit(box.answer, 1, "DOG") for _ in range(4)]
    assert sum(x.exception() is None for x in runs) == len(rows(box, history=True)) == 1


def test_other_files_are_refused(opened, tmp_path):
    opened()
    for pragma, message in ("user_version", "newer Kibitz"), ("application_id", "not a study box"):
        with closing(sqlite3.connect(tmp_path / "box.db")) as db:
            db.execute(f"PRAGMA {pragma} = 2")
        with pytest.raises(FileFormatError, match=message):
            opened()


KILLED_IN_A_WRITE = """
import os, sys
from kibitz.scrabble.study import StudyBox
box = StudyBox(path=sys.argv[1])
box.add_words(["DOG"])
box.answer(1, "DOG GOD")
with box._db.transaction(write=True) as db:
    db.execute("PRAGMA cache_size = 1")  # so that the file itself is half written
    db.execute("UPDATE cards SET due = NULL, source = zeroblob(1000000)")
    os.kill(os.getpid(), 9)
"""


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="there is no such signal here")
def test_an_answer_outlasts_a_kill(engine, tmp_path):
    path = tmp_path / "box.db"
    assert subprocess.run([sys.executable, "-c", KILLED_IN_A_WRITE, path]).returncode == -9
    assert path.stat().st_size > 500_000
    [row] = rows(StudyBox(engine, path))
    assert (row["status"], row["correct"], row["source"]) == ("later", "1", "")
