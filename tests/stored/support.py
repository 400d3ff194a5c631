import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support import lend_tables

RELEASE = Path(__file__).with_name("0.1.0")
ANSWERS = json.loads((RELEASE / "answers.json").read_bytes())
BROWSER = json.loads((RELEASE / "browser.json").read_bytes())


def restore(home):
    """Make `home` the release's, with the tables that the tests have built already."""
    shutil.copytree(RELEASE, home, dirs_exist_ok=True)
    lend_tables(os.environ["KIBITZ_HOME"], home)
    for dump in (home / "data").glob("*.sql"):
        with closing(sqlite3.connect(dump.with_suffix(""))) as db:
            db.executescript(dump.read_text("utf-8"))
        dump.unlink()
    game = home / "files" / "own-files.game"
    game.write_bytes(game.read_bytes().replace(b"{folder}", (home / "files").as_posix().encode()))
    return home


def known_part(found, known):
    """`found` without the fields that `known` lacks, since a later release may add fields."""
    if isinstance(found, dict) and isinstance(known, dict):
        return {name: known_part(x, known[name]) for name, x in found.items() if name in known}
    if isinstance(found, list) and isinstance(known, list) and len(found) == len(known):
        return list(map(known_part, found, known))
    return found
