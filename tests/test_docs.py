"""Run the examples in the README and the docs: `pycon` blocks, and `console` blocks' commands."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path.read_text("utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
}
COMMANDS = [
    example
    for text in PAGES.values()
    for block in re.findall(r"```console\n(.*?)```", text, re.DOTALL)
    for example in re.findall(r"^\$ kibitz (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)
]


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if "```pycon" in text])
def test_python_examples(name):
    examples = doctest.DocTestParser().get_doctest(PAGES[name], {}, name, name, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert tried and not failed


@pytest.mark.parametrize(("arguments", "expected"), COMMANDS, ids=[x[:20] for x, _ in COMMANDS])
def test_command_examples(arguments, expected):
    command = [sys.executable, "-m", "kibitz", *shlex.split(arguments)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, cwd=ROOT)
    assert doctest.OutputChecker().check_output(expected, result.stdout, doctest.ELLIPSIS), (
        result.stdout
    )
