"""How often `final_score` is the recorded result of finished games, for Kibitz and GNU Go."""

import argparse
import hashlib
import re
import shlex
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.harness import KIBITZ
from kibitz.core.errors import InputError
from kibitz.go import GameRecord
from kibitz.go.gtp.client import Client

_COUNTED = re.compile(r"([BW])\+([0-9]+(\.[0-9]+)?)|0")
_PATIENCE = 600  # seconds


def _lead(result: str) -> float | None:
    if not (found := _COUNTED.fullmatch(result)):
        return None
    return float(found[2] or 0) * (-1 if found[1] == "W" else 1)


def _finished(folder: Path) -> Iterator[tuple[Path, GameRecord, float]]:
    """The games that name their rules and were counted, shuffled by their digests.

    A margin that the komi rules out is no count: Fox writes other endings as 0.0 or 0.02.
    """
    files = {
        hashlib.sha256(data).digest(): path
        for path in folder.rglob("*.[sS][gG][fF]")
        if re.search(rb"RE\[([BW]\+)?[0-9]", data := path.read_bytes())
    }
    for _, path in sorted(files.items()):
        try:
            record = GameRecord(path)
        except InputError as error:
            print(error)
            continue
        lead = _lead(record.result)
        if lead is not None and (lead + record.board.komi) % 1 == 0 and not record.assumes_rules:
            yield path, record, lead


def _score(command: str, path: Path, komi: float) -> tuple[float | None, float]:
    """Black's lead, and the CPU seconds of the whole process."""
    with tempfile.TemporaryDirectory() as folder, Client(command) as engine:
        copy = shutil.copy(path, Path(folder, "game.sgf"))  # GTP has no way to quote a space
        engine.ask(f"loadsgf {copy}", _PATIENCE)
        engine.ask(f"komi {komi}")  # GNU Go would take Fox's KM[750] as it stands
        lead = _lead(engine.ask("final_score", _PATIENCE))
    return lead, engine.cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of SGF files")
    parser.add_argument("--games", type=int, help="only the first so many")
    parser.add_argument("--gnugo", default="gnugo")
    args = parser.parse_args()
    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    seconds: dict[tuple[str, str], float] = defaultdict(float)
    games = islice(_finished(args.folder), args.games)
    for number, (path, record, recorded) in enumerate(games, 1):
        counting = "japanese" if record.board.rules.territory else "chinese"
        commands = {
            "Kibitz": shlex.join([*map(str, KIBITZ), "go", "gtp"]),
            "GNU Go": f"{args.gnugo} --mode gtp --{counting}-rules",
        }
        for name, command in commands.items():
            lead, cpu = _score(command, path, record.board.komi)
            if name == "GNU Go" and lead is not None:
                lead -= record.board.compensation  # which it leaves out of a loaded game
            key = record.board.rules.title, name
            tallies[key]["games"] += 1
            seconds[key] += cpu
            if lead is not None:
                tallies[key]["exact"] += lead == recorded
                tallies[key]["within a point"] += abs(lead - recorded) <= 1
                tallies[key]["same winner"] += lead * recorded > 0 or lead == recorded
            if lead != recorded:
                print(f"{number}. {path.name}: recorded {recorded:g}, {name} {lead}", flush=True)
    for key, tally in sorted(tallies.items()):
        counts = ", ".join(f"{what} {count}" for what, count in tally.items())
        print(f"{key[0]} rules, {key[1]}: {counts}; {seconds[key] / tally['games']:.1f} CPU s each")


if __name__ == "__main__":
    main()
