"""What a list learns by itself, what `train` puts into use, and a user's own leaves."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import ANY

import pytest

from kibitz.core.tasks import executors, parallel
from kibitz.scrabble import Engine, Leaves, Rules, RulesError, TileSet, WinModel
from kibitz.scrabble.engine import stand_ins
from kibitz.scrabble.engine.engine import assemble
from kibitz.scrabble.engine.leaves import tables_of
from kibitz.scrabble.engine.usual_leaves import trained_path
from kibitz.scrabble.players.contest import Scrabble
from kibitz.scrabble.simulation.wins import model_for
from kibitz.scrabble.training import first_use, wins
from kibitz.scrabble.training.adoption import prepare_kept
from kibitz.scrabble.training.leaves import Training
from kibitz.web.server import engines
from kibitz.words import Lexicon, sources
from tests.support import cgp

# The Q is cheap and in no word, so the rule of thumb is wrong to keep it.
TILES = "?,1,0\nA,9,2\nE,9,2\nQ,5,1\nS,5,2\nT,9,2\n"


@pytest.fixture
def files(enable, home, write):
    words = write("little.txt", "\n".join(enable.anagram("AAEEESSTTT", sub=True)))
    return words, write("tiles.csv", TILES)


@pytest.fixture
def options(files):
    return "--lexicon", files[0], "--tiles", files[1]


@pytest.fixture
def runs(monkeypatch):
    """Makes the little list count as a real one, and lists the runs of training."""
    monkeypatch.setattr(stand_ins, "_FEWEST_WORDS", 10)
    monkeypatch.setattr(first_use, "_GAMES", 220)
    started, run = [], Training.run

    def counted(*arguments, **keywords):
        started.append(arguments[1])
        return run(*arguments, **keywords)

    monkeypatch.setattr(Training, "run", counted)
    return started


def engine_of(files, **keywords):
    return Engine(files[0], Rules(files[1]), **keywords)


def values_of(leaves):
    return bytes(tables_of(leaves).arrays["values"])


def value_of_q(kibitz, *options):
    return kibitz("scrabble", "leaves", "Q", *options, "--json")[0]["values"]["Q"]


def test_a_list_learns_once_when_it_is_kept(kibitz, files, runs):
    [added] = kibitz("words", "add", files[0], "--tiles", files[1], "--json")
    assert len(runs) == 1 and added["notes"] == []
    engine = Engine("little")
    assert engine.leaves["Q"] < 0 < stand_ins.rule_of_thumb(engine.rules.tiles)["Q"]
    kibitz("scrabble", "moves", cgp(racks="AEEQSTT/"), "--lexicon", "little")
    assert (len(runs), engine.notes, kibitz.err) == (1, [], "")


def test_learning_keeps_to_the_threads_of_the_command(kibitz, options, runs, monkeypatch):
    used, run = set(), executors.paced
    monkeypatch.setattr(parallel.os, "sched_getaffinity", lambda _: range(5), raising=False)
    monkeypatch.setattr(executors, "paced", lambda *given: used.add(given[2]) or run(*given))
    kibitz("scrabble", "moves", "--rack", "AEEQSTT", *options, "--threads", 1)
    assert (len(runs), used, parallel.thread_count(None)) == (1, {1}, 5)


def test_a_running_server_takes_up_new_leaves(kibitz, files, write):
    def served():
        return engines.read_position(None, "little")[0].leaves["Q"]

    kibitz("words", "add", files[0], "--tiles", files[1])
    engine = engines.read_position(None, "little")[0]
    path = trained_path(engine.lexicon, engine.rules, ".leaves")
    Leaves(write("trained.csv", "Q,-7"), engine.rules.tiles).save(path)
    assert served() == -7
    kibitz("words", "add", "little", "--leaves", write("own.csv", "Q,-9"))
    assert served() == -9


@pytest.mark.slow
def test_a_page_has_a_list_from_before_learn_with_progress(kibitz, files, runs, home):
    kibitz("words", "add", files[0], "--tiles", files[1])
    shutil.rmtree(home / "cache")
    stages = set()
    assert prepare_kept(sources.named("little"), lambda stage, *_: stages.add(stage)) == []
    assert "Learning leave values for little, once" in stages


def test_the_result_depends_on_neither_the_threads_nor_the_rules(files, runs, home, monkeypatch):
    stages = set()
    first = engine_of(files, progress=lambda stage, *_: stages.add(stage))
    assert "Learning leave values for little.txt, once" in stages
    monkeypatch.setenv("KIBITZ_HOME", str(home / "another"))
    monkeypatch.setattr(parallel.os, "sched_getaffinity", lambda _: range(5), raising=False)
    second = Engine(files[0], Rules(files[1], bingo_bonus=0))
    assert len(runs) == 2 and values_of(first.leaves) == values_of(second.leaves)


def test_commands_that_need_no_leaves_learn_none(kibitz, options, files, runs):
    kibitz("words", "check", "seat", *options)
    kibitz("scrabble", "score", cgp(racks="AEEQSTT/"), "8H SEAT", *options)
    assert runs == [] and kibitz.err == ""
    learned = engine_of(files)
    later = assemble(learned.lexicon, learned.rules, learn=False)
    assert values_of(later.leaves) == values_of(learned.leaves)


def test_english_lists_and_toy_lists_do_not_wait(enable, engine, files):
    def fail(*_):
        pytest.fail("it began to learn")

    english = Lexicon.from_words(enable.match("???????") + enable.match("????????"))
    found = Engine(english, progress=fail)
    assert (found.leaves["ERS"], found.notes) == (engine.leaves["ERS"], [])
    french = Engine(english, Rules("french"), progress=fail)
    assert french.leaves["ERS"] == engine.leaves["ERS"] and "stand in" in french.notes[0]
    assert model_for(found, None)[1] == model_for(french, None)[1] == []
    assert "no win model" in model_for(Engine(english, Rules("english_super")), None)[1][0]
    toy = Engine(
        Lexicon(files[0], alphabet=TileSet.load(files[1]).alphabet), Rules(files[1]), progress=fail
    )
    assert "rule of thumb" in toy.notes[0]


def test_words_of_another_alphabet_never_reach_the_training(files, runs):
    with pytest.raises(RulesError, match="different alphabets"):
        Engine(Lexicon(files[0]), Rules(files[1]))
    assert runs == []


def test_of_two_at_once_one_learns_and_the_other_waits(files, runs):
    stages = []

    def progress(stage, *_):
        stages.append(stage)
        deadline = time.monotonic() + 30
        while not any("Waiting" in x for x in stages) and "Learning" in stage:
            assert time.monotonic() < deadline
            time.sleep(0.01)

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: engine_of(files, progress=progress), range(2))
    assert len(runs) == 1 and values_of(first.leaves) == values_of(second.leaves)


def test_ctrl_c_keeps_no_half_learned_values(files, runs, home):
    def interrupt(stage, done, _):
        if "Learning" in stage and done > 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        engine_of(files, progress=interrupt)
    assert all(x.suffix == ".lock" for x in (home / "cache").glob("learned-*"))
    assert engine_of(files).leaves["Q"] < 0 and len(runs) == 2


def test_a_home_that_cannot_be_written_still_plays_well(files, runs, write, monkeypatch):
    monkeypatch.setenv("KIBITZ_HOME", str(write("a-file", "x")))
    first, second = engine_of(files), engine_of(files)
    assert first.leaves["Q"] == second.leaves["Q"] < 0 and len(runs) == 1
    assert "set KIBITZ_HOME" in second.notes[0]


@pytest.mark.slow
def test_the_arena_learns_before_a_match_and_its_workers_never(
    files, runs, home, monkeypatch, write
):
    pinned = Scrabble.pin({"lexicon": str(files[0]), "tiles": str(files[1])})
    monkeypatch.setenv("KIBITZ_HOME", str(home / "worker"))
    sent = {key: write(f"sent-{file.name}", file.content) for key, file in pinned.items()}
    contest = Scrabble(**sent | {key: str(sent[key]) for key in ("lexicon", "tiles")})
    assert contest.engine.leaves["Q"] < 0 and contest.notes == []
    assert len(runs) == 1 and not list((home / "worker").rglob("learned-*"))


@pytest.mark.slow
def test_a_short_run_leaves_the_values_in_use_alone_and_is_not_lost(kibitz, options, runs):
    before = value_of_q(kibitz, *options)
    [short] = kibitz("scrabble", "train", *options, "--games", 1, "--seed", 1, "--json")
    assert not short["in_use"] and not short["win_model_in_use"] and short["match"]["low"] < 0
    assert any("keeps the leaves that it had" in note for note in short["notes"])
    assert value_of_q(kibitz, *options) == before
    assert value_of_q(kibitz, *options, "--leaves", short["file"]) != before
    assert WinModel(short["win_model"]).chance(50, 20) > 0.5
    kibitz("scrabble", "train", *options, "--games", 2)
    assert "from game 1" in kibitz.err


@pytest.mark.slow
def test_values_that_win_go_into_use(kibitz, options, files):
    train = "scrabble", "train", *options, "--games", 300, "--seed", 1, "--json"
    [won] = kibitz(*train)
    assert won["in_use"] and won["win_model_in_use"] and won["match"]["low"] > 0
    engine = engine_of(files)
    assert values_of(engine.leaves) == values_of(Leaves(won["file"], engine.rules.tiles))
    model, notes = model_for(engine, None)
    assert model.chance(9, 20) == WinModel(won["win_model"]).chance(9, 20)
    assert engine.notes == notes == []

    kept = Path(won["win_model"]).read_bytes()
    [lost] = kibitz("scrabble", "train", *options, "--wins-only", "--games", 3, "--json")
    assert not lost["in_use"] and Path(won["win_model"]).read_bytes() == kept
    assert kibitz(*train)[0] == won | {"match": None, "notes": ANY}


def test_a_win_model_goes_on_after_a_stop(kibitz, options, home, tmp_path, monkeypatch):
    played, play = [], wins._play

    def counted(engine, seed, numbers):
        if numbers.start >= 20 and None not in played:
            played.append(None)
            raise executors.Stopped
        played.extend(numbers)
        return play(engine, seed, numbers)

    monkeypatch.setattr(wins, "_play", counted)
    train = "scrabble", "train", *options, "--games", 100, "--threads", 1, "--json", "--output"
    kibitz(*train, tmp_path / "a.wins", code=130)
    [resumed] = kibitz(*train, tmp_path / "a.wins")
    assert played.count(0) == 1 and not list(home.glob("cache/training/*/"))
    kibitz(*train, tmp_path / "b.wins", "--seed", resumed["seed"])
    assert (tmp_path / "a.wins").read_bytes() == (tmp_path / "b.wins").read_bytes()


@pytest.mark.slow
def test_values_for_unusual_rules_are_used_with_those_alone(kibitz, options, files):
    unusual = "--bingo-bonus", 200, "--games", 100, "--seed", 1
    assert kibitz("scrabble", "train", *options, *unusual, "--json")[0]["in_use"]
    assert Engine(files[0], Rules(files[1], bingo_bonus=200)).notes == []
    assert "rule of thumb" in engine_of(files).notes[0]


@pytest.mark.parametrize("suffix", [".csv", ".klv2"])
def test_a_list_keeps_its_owners_leaves(kibitz, files, write, suffix):
    mine = files[0].with_name(f"mine{suffix}")
    Leaves(write("source.csv", "Q,77.5\nAE,3"), TileSet.load(files[1])).save(mine)
    add = "words", "add", files[0], "--tiles", files[1]
    kibitz(*add, "--name", "plain")
    kibitz(*add, "--leaves", mine)
    mine.unlink()
    kibitz(*add)
    assert value_of_q(kibitz, "--lexicon", "little") == 77.5 and kibitz.err == ""
    assert Engine(Lexicon("little"), Rules(files[1])).leaves["Q"] == 77.5
    assert value_of_q(kibitz, "--lexicon", "plain") != 77.5
    sent = write("sent.leaves", Scrabble.pin({"lexicon": "little"})["leaves"].content)
    assert Leaves(sent, TileSet.load(files[1]))["Q"] == 77.5


def test_training_never_replaces_an_owners_leaves(kibitz, files, write, runs):
    kibitz("words", "add", files[0], "--tiles", files[1], "--leaves", write("a.csv", "Q,77.5"))
    assert runs == []
    [won] = kibitz("scrabble", "train", "--lexicon", "little", "--games", 20, "--json")
    assert won["match"]["low"] > 0 and not won["in_use"]
    assert Engine("little").leaves["Q"] == 77.5


def test_bad_leaves_keep_nothing(kibitz, files, write):
    bad = write("bad.csv", "Q,1\nZ,2\n")
    kibitz("words", "add", files[0], "--tiles", files[1], "--leaves", bad, code=2)
    assert "bad.csv, line 2" in kibitz.err
    assert kibitz("words", "list", "--json")[0]["lists"] == ["enable"]
