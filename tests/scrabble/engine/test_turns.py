import tracemalloc
from itertools import count

import numpy as np
import pytest

from kibitz.core import FileFormatError, InputError
from kibitz.core.io.npz import GrowingNpz
from kibitz.core.tasks.task import Task
from kibitz.fair import SeededSource
from kibitz.scrabble import Engine, Game, Layout, Rules, TileSet, rank
from kibitz.scrabble.engine.backend import Techniques
from kibitz.scrabble.engine.engine import assemble, play_out
from kibitz.words import Lexicon
from tests.scrabble.engine.reference_turns import as_lists, plain_turn
from tests.support import BUILDS

OUTCOMES = "result", "final_spread", "game"


def small_engine(build=None):
    """An oblong board, a letter of two characters, and a rack that is often stuck."""
    tiles = TileSet({"?": (2, 1), "A": (9, 1), "CH": (5, 4), "O": (8, 0), "Ñ": (6, 8), "T": (4, 2)})
    words = ["ocho", "año", "chato", "ñata", "tacho", "ato", "oa", "ta", "cha", "toa", "ño"]
    lexicon = Lexicon.from_words(words, alphabet=tiles.alphabet)
    rules = Rules(tiles, Layout(["..'...=..", ".#.......", "....-....", *["........."] * 3]))
    return assemble(lexicon, rules, techniques=Techniques(build=build), learn=False)


def played(engine, seed, number):
    """Each turn's position and move; and the first player's final lead."""
    game, turns = Game(engine, source=SeededSource(seed, number)), []
    while not game.over:
        turns.append((position := game.view().position, move := engine.best(position)))
        game.play(move)
    return turns, game.scores[0] - game.scores[1]


def check_against_games(engine, games):
    [arrays] = engine.turns(games, seed=5, batch=10**6)
    rows, kinds = iter(as_lists(arrays)), set()
    for number in range(games):
        turns, lead = played(engine, 5, number)
        for turn, (position, move) in enumerate(turns):
            mine = -lead if turn % 2 else lead
            result = {"result": (mine > 0) + (mine == 0) / 2, "final_spread": mine, "game": number}
            assert next(rows) == plain_turn(engine, position, move) | result, (position, move)
            kinds.add(move.kind)
    assert next(rows, None) is None
    return kinds


@pytest.mark.sanitized
@pytest.mark.parametrize("build", BUILDS)
def test_rows_are_those_of_refereed_games_with_odd_tiles_and_board(build):
    kinds = check_against_games(small_engine(build), 2 if build == "python" else 12)
    assert build == "python" or kinds == {"play", "exchange", "pass"}


def test_rows_are_those_of_refereed_games(engine):
    check_against_games(engine, 4)


def test_a_ranked_move_is_shown_as_self_play_wrote_it(engine):
    [arrays] = engine.turns(1, seed=8)
    shown = []

    def note(turns):
        shown.append(as_lists(turns)[0])
        return np.zeros(1)

    for position, _ in played(engine, 8, 0)[0]:
        rank(position, engine, evaluator=note, candidates=1)
    assert shown == as_lists({name: x for name, x in arrays.items() if name not in OUTCOMES})


def test_batches_have_one_size_on_any_threads(engine):
    [whole] = engine.turns(40, seed=2, batch=10**6, threads=1)
    batches = list(engine.turns(40, seed=2, batch=100, threads=3))
    assert {len(x) for batch in batches[:-1] for x in batch.values()} == {100}
    assert len(whole["board"]) == engine.autoplay(40, seed=2).turns
    for name, array in whole.items():
        assert np.array_equal(np.concatenate([x[name] for x in batches]), array)
    assert len(next(engine.turns(10**15, batch=7))["move"]) == 7


@pytest.mark.parametrize("wrong", [{"games": 0}, {"batch": 0}, {"seed": "x"}, {"threads": 0}])
def test_bad_arguments_are_refused_before_the_first_batch(engine, wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        engine.turns(**{"games": 1} | wrong)


def test_the_command_writes_the_games_of_plain_autoplay(kibitz, engine, tmp_path):
    path, run = tmp_path / "new" / "turns.npz", ("scrabble", "autoplay", "--games", 30, "--seed", 4)
    [plain] = kibitz(*run, "--json")
    assert kibitz(*run, "--output", path, "--threads", 1, "--json") == [
        plain | {"output": str(path)}
    ]
    first = path.read_bytes()
    assert f"Wrote {plain['turns']} turns" in kibitz(*run, "--output", path, "--threads", 3)
    assert path.read_bytes() == first and [x.name for x in path.parent.iterdir()] == [path.name]
    with np.load(path, allow_pickle=False) as file:
        data = dict(file)
    [expected] = engine.turns(30, seed=4)
    for name, array in expected.items():
        assert np.array_equal(data[name], array) and data[name].dtype == array.dtype
    assert (data["format"], data["version"], data["seed"]) == ("kibitz-turns", 1, "4")
    assert (data["letters"][26], data["points"][26], data["layout"][0, 7]) == ("Z", 10, "=")

    path.write_bytes(b"mine")
    kibitz(*run, "--output", path, code=2)
    assert path.read_bytes() == b"mine" and "--force" in kibitz.err


def test_a_stopped_run_keeps_its_whole_games(engine, tmp_path):
    polls = count()
    task = Task(2, stop=lambda: next(polls) >= 3)
    totals = play_out(engine, 10**9, 1, task, tmp_path / "turns.npz")
    assert totals == engine.autoplay(totals.games, seed=1)
    [expected] = engine.turns(totals.games, seed=1, batch=10**6)
    with np.load(tmp_path / "turns.npz") as file:
        assert all(np.array_equal(file[name], array) for name, array in expected.items())


def test_a_file_is_written_in_little_memory(tmp_path):
    rows = {"board": np.arange(100_000, dtype=np.int16).reshape(-1, 10)}
    tracemalloc.start()
    with GrowingNpz(tmp_path / "big.npz") as file:
        for _ in range(100):
            file.append(rows)
        file.save({})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6 < (tmp_path / "big.npz").stat().st_size / 4
    with np.load(tmp_path / "big.npz") as data:
        assert np.array_equal(data["board"], np.tile(rows["board"], (100, 1)))


def test_a_full_disk_leaves_the_old_file(engine, tmp_path):
    resource = pytest.importorskip("resource")
    (path := tmp_path / "turns.npz").write_bytes(b"old")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    for limit in 50_000, 130_000:  # the boards take about 100,000 bytes, and the file 160,000
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, before[1]))
        try:
            with pytest.raises(FileFormatError, match=r"turns\.npz: cannot write"):
                play_out(engine, 20, 1, Task(), path)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
        assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"


def test_the_largest_board_fits():
    engine = Engine(Lexicon("enable"), Rules(layout="super"), Engine().leaves)
    [arrays] = engine.turns(1, seed=1)
    tiles = (arrays["board"] > 0).sum((1, 2)) + arrays["rack"].sum(1) + arrays["unseen"].sum(1)
    assert arrays["board"].shape[1:] == (21, 21) and set(tiles) == {200}
