"""How often `final_score` is the recorded result of finished games, for Kibitz and GNU Go."""

import argparse
import re
import shlex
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
    """The games that name their rules and were counted, in the order of their files' names."""
    for path in sorted(folder.rglob("*.[sS][gG][fF]")):
        if re.search(rb"RE\[([BW]\+)?[0-9]", path.read_bytes()):
            try:
                record = GameRecord(path)
            except InputError as error:
                print(error)
                continue
            if (lead := _lead(record.result)) is not None and not record.assumes_rules:
                yield path, record, lead


def _score(command: str, path: Path) -> tuple[float | None, float]:
    """Black's lead, and the CPU seconds of the whole process."""
    with Client(command) as engine:
        engine.ask(f"loadsgf {path}", _PATIENCE)
        lead = _lead(engine.ask("final_score", _PATIENCE))
    return lead, engine.cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of SGF files, with no spaces in their paths")
    parser.add_argument("--games", type=int, help="only the first so many")
    parser.add_argument("--gnugo", default="gnugo")
    args = parser.parse_args()
    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    seconds: dict[tuple[str, str], float] = defaultdict(float)
    for path, record, recorded in islice(_finished(args.folder), args.games):
        counting = "japanese" if record.board.rules.territory else "chinese"
        commands = {
            "Kibitz": shlex.join([*map(str, KIBITZ), "go", "gtp"]),
            "GNU Go": f"{args.gnugo} --mode gtp --{counting}-rules",
        }
        for name, command in commands.items():
            lead, cpu = _score(command, path)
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
                print(f"{path.name}: recorded {recorded:g}, {name} {lead}", flush=True)
    for key, tally in sorted(tallies.items()):
        counts = ", ".join(f"{what} {count}" for what, count in tally.items())
        print(f"{key[0]} rules, {key[1]}: {counts}; {seconds[key] / tally['games']:.1f} CPU s each")


if __name__ == "__main__":
    main()
