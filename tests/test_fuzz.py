"""Damaged files give a result or an `InputError`. `FUZZ_ROUNDS=5000` makes a longer run."""

import io
import os
import random
from contextlib import suppress
from pathlib import Path

import pytest

from kibitz import fair, go, scrabble
from kibitz.core.errors import InputError
from kibitz.fair.auditor.reading.lines import read_deals
from kibitz.go.gtp.lines import lines_of
from kibitz.go.gtp.server import Server
from kibitz.words import Lexicon
from tests.support import CAT, dawg, klv, kwg

pytestmark = pytest.mark.sanitized

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 60))
DOCS = Path(__file__).parents[1] / "docs"
WORDS = ["AA", "AB", "ABA", "BAA", "CAB", "CABS", "ZAS"]
VALUES = {"?": 25.5, "?A": 24.25, "AB": 1, "ABC": 2, "BC": -3}
PIECES = [
    b"\0",
    b"\xff\xff\xff\xff",
    b"\n",
    b" ",
    b"-",
    b"9" * 12,
    b"[",
    b"]",
    b"/",
    b"?",
    "é".encode(),
]
GTP = b"boardsize 5\nplay b c3\ngenmove w\nundo\ntime_left b 1 0\nset_free_handicap a1 b2\nkomi 7\n"


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        start, other = (rng.randrange(len(data) + 1) for _ in range(2))
        end = start + rng.choice([0, 1, 1, 1, 1, 4, 30, len(data)])
        new = [b"", rng.randbytes(1), rng.choice(PIECES), data[other : other + 8]]
        flipped = bytes(x ^ 1 << rng.randrange(8) for x in data[start : start + 1])
        data[start:end] = rng.choice([*new, flipped, flipped])
    return bytes(data)


def search(path, engine):
    assert "ZZZZZZZZ" not in Lexicon(path).anagram("AB?", sub=True)


def value(path, engine):
    scrabble.Leaves(path, scrabble.TileSet({"?": (2, 0), "A": (3, 1), "B": (2, 3), "C": (1, 3)}))[
        "?A"
    ]


def generate(path, engine):
    engine.moves(path.read_bytes().decode(errors="replace"), 3)


def replay(path, engine):
    record = scrabble.GameRecord(path)
    scrabble.GameRecord.from_text(record.to_gcg())
    engine.moves(record.position(), 1)


def replay_go(path, engine):
    go.Player(search="uct", playouts=2, memory=1).analyze(go.GameRecord(path).board)


def talk(path, engine):
    Server(go.Player(search="uct", playouts=2, memory=1), len, len).serve(
        lines_of(io.BytesIO(path.read_bytes()))
    )


def audit(path, engine):
    with path.open("rb") as file:
        read_deals(file, path.name)


SAMPLES = {
    "words.txt": ("\n".join(WORDS).encode(), search),
    "words.kwg": (kwg(WORDS), search),
    "words.dawg": (dawg(WORDS), search),
    "leaves.klv2": (klv(VALUES), value),
    "leaves.csv": (b"?,25.5\n?A,24.25\nBC,-3\n", value),
    "position.cgp": (f"{CAT} AEJKOR?/S 0/10 0 lm 8G.CAT; bb 50;".encode(), generate),
    "game.gcg": ((DOCS / "sample.gcg").read_bytes(), replay),
    "game.sgf": ((DOCS / "sample.sgf").read_bytes(), replay_go),
    "commands.gtp": (GTP, talk),
    "record.json": ((DOCS / "vectors" / "record.json").read_bytes(), lambda x, _: fair.verify(x)),
    "deals.csv": (b"n,a,b,c\n" + b"".join(b'%d,"A",B,C\n' % n for n in range(25)), audit),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_is_refused_or_survived(name, engine, write, home):
    (sample, use), rng = SAMPLES[name], random.Random(name)
    use(write(name, sample), engine)
    for _ in range(ROUNDS):
        with suppress(InputError):
            use(write(name, damaged(sample, rng)), engine)
