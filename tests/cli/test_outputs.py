"""The output rule: a command replaces only a file that it wrote itself, and never an input."""

import io
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import click
import pytest

from kibitz.cli import writing
from kibitz.cli.root import kibitz as root
from kibitz.core.errors import InputError
from kibitz.core.io import files
from kibitz.core.io.outputs import Outputs

GAME = "#player1 a Ann\n#player2 b Bob\n>a: AEJKORS 8D JOKER +48 48\n"
MINE = "date,amount\n2026-01-05,12.50\n"
# Options and arguments that name a file, and only read it. Any other must have a type in `writing`.
READ_ONLY = {
    *("--lexicon", "--tiles", "--layout", "--regulations", "--leaves", "--win-model", "--gnugo"),
    *("--answers", "--guesses", "--receipts", "--start", "--resume", "serve --cert", "serve --key"),
    *("fair shuffle file", "fair audit file", "go analyze file", "go replay file"),
    *("scrabble replay file", "scrabble review paths", "scrabble luck paths", "words add file"),
    *("scrabble puzzles paths", "fair bag paths", "study add things"),
}


def commands(group=root, words=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*words, name))
        else:
            yield (*words, name), command


def unruled(words, command):
    """The parameters that may name a file to write, and are not under the rule."""
    for parameter in command.params:
        name = parameter.opts[0]
        if isinstance(parameter.type, writing.Output | writing.Claimed):
            if not isinstance(command, writing.Command):
                yield name
        elif parameter.type.name in ("text", "path", "filename", "file", "directory"):
            label = f"{name} {parameter.metavar} {parameter.type.name}"
            suspect = re.search(r"(?i)file|folder|dir|path|out\b|output|save|export|report", label)
            writes = re.match("Write|Save", getattr(parameter, "help", None) or "")
            reads = {name, " ".join([*words, name])} & READ_ONLY and not writes
            if (suspect or writes) and not reads and parameter.type is not writing.STORE:
                yield name


def test_every_option_that_names_a_file_is_read_only_or_under_the_rule():
    assert [(words, x) for words, command in commands() for x in unruled(words, command)] == []


@pytest.mark.parametrize(
    "option",
    [
        click.Option(["--plot"], metavar="FILE"),
        click.Option(["--plot"], help="Write a plot."),
        click.Option(["--plot"], type=click.Path()),
        click.Option(["--plot"], type=writing.OUTPUT),
    ],
)
def test_a_new_option_without_the_rule_is_noticed(option):
    assert list(unruled(["new"], click.Command("new", params=[option]))) == ["--plot"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO("quit\n"))
    for name, text in {"a1.gcg": GAME, "a2.gcg": GAME + "#note mine\n", "ledger.csv": MINE}.items():
        Path(name).write_text(text)


def text(name):
    return Path(name).read_text()


WHOLE_FILES = [
    pytest.param(words, command, x, id=" ".join([*words, x.opts[0]]))
    for words, command in commands()
    for x in command.params
    if isinstance(x.type, writing.Output)
]


@pytest.mark.parametrize(("words", "command", "output"), WHOLE_FILES)
def test_each_output_is_refused_before_the_work(kibitz, monkeypatch, words, command, output):
    started = []
    monkeypatch.setattr(command, "callback", lambda **_: started.append(True))
    arguments = [*words, *("x" for x in command.params if x.required)]
    arguments += [output.opts[0]] if isinstance(output, click.Option) else []
    kibitz(*arguments, "ledger.csv", code=2)
    assert "ledger.csv is there already" in kibitz.err and not started
    kibitz(*arguments, "ledger.csv", "--force")
    assert started


@pytest.mark.parametrize(
    ("command", "victim"),
    [
        ("scrabble review --static --report a1.gcg a2.gcg", "a1.gcg"),
        ("scrabble replay a1.gcg --output a2.gcg", "a2.gcg"),
        ("scrabble train --games 1 --output ledger.csv", "ledger.csv"),
        ("arena export ledger.csv", "ledger.csv"),
        ("fair audit ledger.csv --report host.key", "host.key"),
        ("scrabble play --save ledger.csv", "ledger.csv"),
        ("scrabble play --save a1.game", "a1.gcg"),
        ("scrabble play --resume ledger.csv", "ledger.csv"),
        ("go play --save ledger.csv", "ledger.csv"),
        ("fair key ledger.csv", "ledger.csv"),
        ("study add CAT --db ledger.csv", "ledger.csv"),
        ("study add CAT --db count", "count"),
        ("arena match scrabble:static scrabble:greedy --games 2 --db ledger.csv", "ledger.csv"),
        ("arena match scrabble:static scrabble:greedy --games 2 --db count", "count"),
    ],
)
def test_a_slip_loses_nothing(kibitz, command, victim):
    kibitz("fair", "key", "host.key")
    Path("count").write_text("7")
    before = {x: x.read_bytes() for x in Path().iterdir()}
    kibitz(*command.split(), code=2)
    assert victim in kibitz.err
    assert {x: x.read_bytes() for x in Path().iterdir()} == before


def replay(kibitz, target, *more, game="a1.gcg", code=0):
    return kibitz("scrabble", "replay", game, "--output", target, *more, code=code)


def test_a_command_replaces_its_own_file_until_someone_edits_it(kibitz):
    replay(kibitz, "out.gcg")
    Path("out.gcg").chmod(0o600)
    replay(kibitz, "./out.gcg", game="a2.gcg")
    assert "mine" in text("out.gcg") and Path("out.gcg").stat().st_mode & 0o777 == 0o600
    kibitz("scrabble", "review", "a1.gcg", "--static", "--report", "out.gcg", code=2)
    assert "from `kibitz scrabble replay`" in kibitz.err
    Path("out.gcg").write_text(text("out.gcg").replace("mine", "MINE"))
    replay(kibitz, "out.gcg", code=2)
    assert "has changed" in kibitz.err and "MINE" in text("out.gcg")
    replay(kibitz, "out.gcg", "--force")
    assert "MINE" not in text("out.gcg")
    Path("out.gcg").chmod(0o400)
    replay(kibitz, "out.gcg", code=2)
    assert "read-only" in kibitz.err


@pytest.mark.parametrize("name", ["a1.gcg", "here/a1.gcg", "new/../a1.gcg", "soft", "hard"])
def test_an_input_is_never_replaced(kibitz, name):
    Path("here").symlink_to(".")
    Path("soft").symlink_to("a1.gcg")
    Path("hard").hardlink_to("a1.gcg")
    replay(kibitz, name, "--force", code=2)
    assert "also an input" in kibitz.err and text("a1.gcg") == GAME


@pytest.mark.parametrize(
    "command",
    [
        "scrabble review . --static --report a1.gcg",
        "scrabble leaves --leaves ledger.csv --output ledger.csv",
        "go analyze a1.gcg --player go:default,weights=ledger.csv --sgf ledger.csv",
        "go ladder --db new.db --out new.db",
    ],
)
def test_inputs_in_folders_options_and_specs_count_too(kibitz, command):
    Path("a2.gcg").unlink()
    kibitz(*command.split(), "--force", code=2)
    assert "also an input" in kibitz.err


def test_what_kibitz_keeps_is_not_replaced_even_by_force(kibitz, home):
    (home / "data").mkdir(parents=True)
    replay(kibitz, shutil.copy("ledger.csv", home / "data" / "arena.db"), "--force", code=2)
    assert text(home / "data" / "arena.db") == MINE


def test_an_empty_file_is_the_users_and_a_link_is_written_through(kibitz):
    Path("empty").touch()
    Path("link").symlink_to("empty")
    replay(kibitz, "link", code=2)
    replay(kibitz, "link", "--force")
    replay(kibitz, "empty")
    assert "JOKER" in text("empty") and Path("link").is_symlink()


@pytest.mark.parametrize("record", ["elsewhere", "unwritable", "damaged", "newer"])
def test_without_a_record_new_files_are_written_and_old_ones_kept(kibitz, home, record):
    replay(kibitz, "out.gcg")
    database = home / "data" / "outputs.db"
    if record == "damaged":
        database.write_text(MINE)
    elif record == "newer":
        with closing(sqlite3.connect(database)) as db:
            db.execute("PRAGMA user_version = 2")
    else:
        shutil.rmtree(home)
        if record == "unwritable":
            home.touch()
    replay(kibitz, "out.gcg", code=2)
    replay(kibitz, "out.gcg", "--force")
    replay(kibitz, "new.gcg")
    assert text("new.gcg") == text("out.gcg")


def test_every_file_of_a_folder_is_checked_before_any_is_written(kibitz):
    Path("notes").mkdir()
    Path("notes/a2.gcg").write_text(MINE)
    review = ["scrabble", "review", "a1.gcg", "a2.gcg", "--static", "--annotate", "notes"]
    assert kibitz(*review, code=2) == ""
    assert [x.name for x in Path("notes").iterdir()] == ["a2.gcg"]
    kibitz(*review, "--force")
    kibitz(*review)
    kibitz("arena", "match", "scrabble:static", "scrabble:greedy", "--games", 2, "--db", "x.db")
    Path("notes/1-000002.gcg").write_text(MINE)
    kibitz("arena", "export", "--gcg", "notes", "--db", "x.db", code=2)
    assert not Path("notes/1-000001.gcg").exists() and text("notes/1-000002.gcg") == MINE


def test_standard_streams_are_written_to_and_not_replaced():
    command = [sys.executable, "-m", "kibitz", "scrabble", "replay", "-", "--force", "--output"]
    with Path("a1.gcg").open() as game, Path("ledger.csv").open("a") as log:
        assert subprocess.run([*command, "a1.gcg"], stdin=game, capture_output=True).returncode == 2
        subprocess.run([*command, "/dev/stdout"], stdin=game, stdout=log, check=True)
    assert text("ledger.csv").startswith(MINE) and "JOKER" in text("ledger.csv")


def test_a_pipe_is_written_to(kibitz):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        replay(kibitz, "pipe")
        assert "JOKER" in pipe.read() and Path("pipe").is_fifo()


def test_a_file_that_appears_during_the_work_is_kept_and_so_is_the_result():
    rule = Outputs("test")
    with rule.enforced():
        rule.claim("out.csv")
        Path("out.csv").write_text(MINE)
        with pytest.raises(InputError, match=r"out-2\.csv"):
            files.write_atomically("out.csv", [b"result"])
    assert (text("out.csv"), text("out-2.csv")) == (MINE, "result")


def test_runs_at_once_leave_a_whole_file_that_is_still_known(home):
    def run(number):
        with (rule := Outputs("test")).enforced():
            rule.claim("out")
            assert rule.write("out", [b"%d" % number] * 100, False)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, [1, 2, 3, 4] * 10))
    assert len(set(text("out"))) == 1 and len(text("out")) == 100
    run(5)


def test_two_games_never_share_a_file():
    first, second = Outputs("play"), Outputs("play")
    with first.enforced(), second.enforced():
        first.claim("game", exclusive=True)
        second.claim("game", exclusive=True)
        first.write("game", [b"first"], False)
        with pytest.raises(InputError, match="game-2"):
            second.write("game", [b"second"], False)
    assert (text("game"), text("game-2")) == ("first", "second")
