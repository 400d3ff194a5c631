import json
import sys

import pytest

from kibitz.cli import main


@pytest.fixture
def kibitz(monkeypatch, capsys):
    def run(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["kibitz", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            main()
        out, run.err = capsys.readouterr()
        assert (exit_.value.code or 0) == code, run.err
        return [json.loads(line) for line in out.splitlines()] if "--json" in arguments else out

    return run
