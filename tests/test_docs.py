"""Run the examples in the README and the docs: `pycon` blocks, and `console` blocks' commands."""

import doctest
import json
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from kibitz.scrabble import Game
from tests.support import cgp

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path.read_text("utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/**/*.md"))
}
COMMANDS = [
    example
    for text in PAGES.values()
    for block in re.findall(r"```console\n(.*?)```", text, re.DOTALL)
    for example in re.findall(r"^\$ kibitz (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)
]


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if "```pycon" in text])
def test_python_examples(name):
    examples = doctest.DocTestParser().get_doctest(PAGES[name], {}, name, name, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert tried and not failed


@pytest.mark.slow
@pytest.mark.parametrize(("arguments", "expected"), COMMANDS, ids=[x[:20] for x, _ in COMMANDS])
def test_command_examples(arguments, expected, kibitz, monkeypatch):
    monkeypatch.chdir(ROOT)
    kibitz(*shlex.split(arguments))
    assert doctest.OutputChecker().check_output(expected, kibitz.out, doctest.ELLIPSIS), kibitz.out


@pytest.mark.slow
def test_the_example_bot_and_game_play(tmp_path):
    page = PAGES["arena-plugins.md"]
    for name, code in re.findall(r"as `(\w+\.py)`:\n\n```python\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(code)
    matches = re.findall(r"^kibitz (arena match .*)", page, re.MULTILINE)
    assert len(matches) == 2
    for arguments in matches:
        command = [sys.executable, "-m", "kibitz", *arguments.split(), "--games", "10", "--json"]
        result = json.loads(subprocess.check_output(command, cwd=tmp_path))
        assert (result["games"], result["forfeits"]) == (10, [0, 0])


@pytest.mark.slow
def test_the_example_model_learns_and_plays(kibitz, engine, tmp_path, monkeypatch):
    page = PAGES["self-play.md"]
    for name, code in re.findall(r"as `(\w+\.py)`:\n\n```python\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(code)
    monkeypatch.chdir(tmp_path)
    autoplay, match, _ = (x.split() for x in re.findall(r"^kibitz (.*)", page, re.MULTILINE))
    kibitz(*autoplay, "--games", 1000)
    printed = subprocess.check_output([sys.executable, "train.py"], text=True)
    worth = {tile: int(points) for tile, points in re.findall(r"(\S) ([-+]\d+)", printed)}
    assert worth["?"] > 15 > worth["S"] > 0 > worth["Q"]
    [result] = kibitz(*match, "--games", 2, "--threads", 1, "--json")
    assert (result["games"], result["forfeits"]) == (2, [0, 0])
    monkeypatch.syspath_prepend(tmp_path)
    bot = runpy.run_path("learner.py")["Learner"]()
    del sys.modules["model"], sys.modules["features"]
    game = Game(engine, position=cgp(racks="AEINRST/"))
    game.play(bot.choose(game.view()))
    assert game.scores[0] > 60


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings}

    broken = []
    for page in *ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"):
        for link in re.findall(r"\]\(([^):\s]+)\)", page.read_text("utf-8")):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert not broken
