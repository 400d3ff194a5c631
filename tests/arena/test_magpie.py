"""Against a stand-in that has MAGPIE's console, and always passes."""

import os
import sys

import pytest

from kibitz.arena import Arena
from kibitz.core import InputError
from kibitz.fair import SeededSource
from kibitz.scrabble import Game
from kibitz.scrabble.players.contest import Scrabble
from kibitz.scrabble.players.magpie import Magpie
from kibitz.scrabble.players.magpie_console import MagpieTimeout

# What differs between tests lies beside it, so that they share the leaves that are written for it.
STAND_IN = """#!{python}
import os, pathlib, sys, time
own = pathlib.Path(__file__).parents[2]
for line in sys.stdin:
    with open(own / "log", "a") as log:
        print(os.getpid(), line.strip(), file=log)
    name, *rest = line.split()
    if name == "convert":
        suffix = "kwg" if rest[0] == "text2kwg" else "wmp"
        pathlib.Path(f"data/lexica/{{rest[1]}}.{{suffix}}").touch()
    if name == "gsimulate":
        exec((own / "thought").read_text())
    print("finished", name, flush=True)
"""
posix = pytest.mark.skipif(os.name != "posix", reason="the stand-in is a script")


@pytest.fixture
def built(tmp_path):
    def built(thought="print('1: pass  ABC 0')"):
        folder, log = tmp_path / "mag pie", tmp_path / "log"
        names = "layouts/standard15.txt letterdistributions/english.csv strategy/winpct.csv"
        for name in "bin/magpie", *(f"data/{x}" for x in names.split()):
            (folder / name).parent.mkdir(parents=True)
            (folder / name).touch(0o755)
            (folder / name).write_text(name)
        (folder / "bin" / "magpie").write_text(STAND_IN.format(python=sys.executable))
        (tmp_path / "thought").write_text(thought)
        (tmp_path / "words.txt").write_text("AT\nTA\nTO\nIT\n")
        (tmp_path / "leaves.csv").write_text("?,25\n")
        game = f"scrabble,lexicon={tmp_path / 'words.txt'},leaves={tmp_path / 'leaves.csv'}"
        return f"magpie:{folder}", Arena(tmp_path / "db", game, threads=1, timeout=1), log

    return built


def assert_gone(log):
    for pid in {int(line.split()[0]) for line in log.read_text().splitlines()}:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


@pytest.mark.slow
@posix
def test_one_process_plays_a_match_and_sees_only_its_own_rack(built):
    spec, arena, log = built()
    match = arena.match("scrabble:static", f"{spec},plies=3", 4, seed=1, adjust_luck=True)
    assert match.forfeits == (0, 0) and match.adjusted
    lines = [line.split() for line in log.read_text().splitlines()]
    assert len({line[0] for line in lines}) == 1
    assert {line[3].partition("/")[2] for line in lines if line[1] == "cgp"} == {""}
    assert "-plies 3 " in log.read_text()
    assert_gone(log)


@pytest.mark.slow
@posix
@pytest.mark.parametrize("thought", ["sys.exit(3)", "time.sleep(60)", "print('(error 1) no')"])
def test_a_failure_forfeits(built, thought):
    spec, arena, log = built(thought)
    assert arena.match("scrabble:static", spec, 2, seed=1).forfeits == (0, 2)
    assert_gone(log)


def test_what_cannot_be_seated(built, tmp_path):
    spec, _, _ = built()
    for player, game, cause in [
        (f"magpie:{tmp_path}", "scrabble", "has no bin/magpie"),
        (f"{spec},time=0", "scrabble", "time"),
        (spec, "scrabble,bingo_bonus=40", "only with the standard"),
        (spec, "go", "plays scrabble"),
    ]:
        with pytest.raises(InputError, match=cause):
            Arena(tmp_path / "other", game).match(player, player, 2)


class Scripted:
    def __init__(self, **answers):
        self.answers, self.asked = answers, []

    def ask(self, commands, seconds):
        self.asked += commands.split("\n")
        answer = self.answers[self.asked[-1].split()[0]].pop(0)
        if answer is None:
            raise MagpieTimeout("late")
        return answer


@pytest.mark.parametrize(
    ("said", "move"),
    [("H12 SY(B)o ENS  40 -", "H12 SY(B)o"), ("(exch UU?)  I 0", "-UU?"), ("pass  AB 0 -", "-")],
)
def test_its_moves_are_read(engine, said, move):
    console = Scripted(gsimulate=[f"\n1: {said}\n2: 8H NO 4"])
    assert Magpie().choose(console, Game(engine).view(), 1, 1) == move


def test_it_infers_from_the_tiles_played_where_that_is_quick(engine):
    game, inferred = Game(engine, source=SeededSource(3)), set()
    while game.bag_size > 7:
        game.play(move := engine.best(game.view().position))
        console = Scripted(gsimulate=["1: pass"])
        Magpie().choose(console, game.view(), 1, 1)
        if console.asked[-1].endswith("-sinfer true"):
            inferred.add(len(move.leave))
            played, commit, own = console.asked[-4:-1]
            assert len(played.split()[1]) == 7 - len(move.leave)
            assert (commit, own) == (f"commit {move}", f"rack {game.view().position.rack}")
    assert inferred == {1, 2, 3}


def test_an_endgame_that_overruns_keeps_the_last_answer():
    view = Scrabble(from_bag=0).start(SeededSource(1)).view()
    answers = [f"Endgame (depth: {n}, time: 0s)\nPlay  V\n{n}A NE 17  20" for n in (1, 2)]
    console = Scripted(endgame=[*answers, None])
    assert Magpie(time=100).choose(console, view, 1, 1) == "2A NE"
    assert console.asked[0].split()[2] == f"{view.position.rack}/{view.position.unseen}"
