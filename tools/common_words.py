"""Rebuild the list of common words from SCOWL, which Debian has as the package `scowl`.

Each word is given under the first level that has it. The last level is large, and only a bot uses
it, so it is cut to ENABLE's words of up to ten letters.
"""

import argparse
import lzma
import re
from pathlib import Path

WORDS = Path(__file__).parent.parent / "src" / "kibitz" / "words"
LEVELS = 10, 20, 35, 50, 70
SPELLINGS = "english", "american", "british"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scowl", type=Path, default=Path("/usr/share/dict/scowl"))
    folder = parser.parse_args().scowl
    if not (paths := [x for name in SPELLINGS for x in folder.glob(f"{name}-words.*")]):
        parser.error(f"SCOWL's lists are not in {folder}")
    enable = lzma.decompress((WORDS / "data" / "enable.txt.xz").read_bytes()).decode().lower()
    lines, earlier = [], set[str]()
    for level in LEVELS:
        text = "\n".join(x.read_text("utf-8") for x in paths if int(x.suffix[1:]) <= level)
        words = set(re.findall("^[a-z]{2,15}$", text, re.MULTILINE)) - earlier
        if level == LEVELS[-1]:
            words &= {word for word in enable.split() if len(word) <= 10}
        lines.append(" ".join([str(level), *sorted(words)]))
        earlier |= words
    (WORDS / "vocabulary" / "common.txt.xz").write_bytes(lzma.compress("\n".join(lines).encode()))


if __name__ == "__main__":
    main()
