"""Print the headline table. A peer is the path of one that you have built."""

import argparse
import os
import platform
import re
import tempfile
from itertools import chain
from pathlib import Path

from benchmarks.headline import go
from benchmarks.headline.scrabble import LEXICON, Contest
from benchmarks.headline.work import HEADING
from kibitz.core.native import builds

_BUILDS = {"v4": "AVX-512", "v3": "AVX2", "v1": "portable", builds.UNCOMPILED: "uncompiled"}


def machine() -> str:
    about = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    processor = about.get("model name", platform.machine())
    if "cpu family" in about:  # a virtual machine may give only a vague name
        processor += f" (family {about['cpu family']}, model {about['model']})"
    return (
        f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}, "
        f"Kibitz's {_BUILDS[builds.chosen('scrabble')]} build."
    )


def _existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"there is no {text}")
    return Path(text).resolve()


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.headline", description=__doc__)
    add = parser.add_argument
    add("--magpie", type=_existing, metavar="FOLDER", help=f"with the lexicon {LEXICON}")
    add("--libego", type=_existing, metavar=("9x9", "19x19"), nargs=2, help="for light playouts")
    add("--pachi", type=_existing, metavar="FOLDER", help="with the program and its patterns")
    add("--endgames", type=_existing, metavar="FILE", help='your own: JSON lines with a "cgp"')
    add("--only", choices=["scrabble", "go"])
    add("--quick", action="store_true", help="a tenth of the work, once: start-up weighs more")
    args = parser.parse_args()
    scale, rounds = (0.1, 1) if args.quick else (1, 3)
    print(machine(), f"Rates are by CPU time on one thread. Rounds: {rounds}.\n\n{HEADING}")
    with tempfile.TemporaryDirectory() as folder:
        games = {
            "scrabble": Contest(args.magpie, Path(folder)).works(scale, args.endgames),
            "go": go.works(scale, args.libego or (None, None), args.pachi, Path(folder)),
        }
        for work in games[args.only] if args.only else chain(*games.values()):
            print(work.row(rounds), flush=True)


if __name__ == "__main__":
    main()
