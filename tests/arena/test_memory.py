"""A search's memory goes when its player does, and never waits for the garbage collector."""

import gc
import mmap
import weakref

import pytest

from kibitz.arena import Arena
from kibitz.core.io import tables
from kibitz.core.io.files import MEGABYTE
from kibitz.go import Board, Player


@pytest.fixture
def buffers(monkeypatch):
    """Weak references to every tree and table of positions that is made, with no collector."""
    made = []

    class Watched(mmap.mmap):
        def __init__(self, descriptor, *_, **__):
            if descriptor == -1:
                made.append(weakref.ref(self))

    monkeypatch.setattr(tables.mmap, "mmap", Watched)
    gc.disable()
    yield made
    gc.enable()


def alive(buffers):
    return [len(x) for reference in buffers if (x := reference()) is not None]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "a", "b"),
    [
        ("size=5", "go:default,playouts=10", "go:rave,playouts=10,threads=2"),
        ("from_bag=0", "scrabble:champion,rollouts=2", "scrabble:quick"),
        ("", "wordle:best,opener=crane", "wordle:greedy,opener=slate"),
    ],
)
def test_no_game_leaves_a_search_behind(tmp_path, buffers, game, a, b):
    counts = []
    arena = Arena(
        tmp_path / "db", game, threads=1, progress=lambda *_: counts.append(alive(buffers))
    )
    arena.match(a, b, 6, seed=1)
    assert len(counts) > 1 and len(buffers) >= len(counts[0]) + 4
    assert counts[-1] == counts[0]


def test_an_analysis_leaves_no_tree_behind(buffers):
    for _ in range(3):
        Player(playouts=10).analyze(Board(5), update=lambda _: None)
    assert len(buffers) == 3 and not alive(buffers)


def test_a_tree_is_as_large_as_its_budget_needs(buffers):
    player = Player(playouts=100, memory=200)
    player.analyze(Board(9))
    assert alive(buffers)[0] < 20e6
    player.analyze(Board(9), time=1000, stop=lambda: True)
    assert alive(buffers) == [200 * MEGABYTE]
