"""Rebuild Wordle's default lists, answers.txt.xz and guesses.txt.xz, from their sources.

    apt-get install scowl wordnet-base
    pip install wordfreq==3.1.1 better-profanity==0.7.0
    python tools/wordle_lists.py

SCOWL grades words from level 10, the commonest, to 95; wordfreq says how often they are used.
No word is added or removed by hand. puzzles.txt.xz is read but never rebuilt, because stored games
are dealt from it. The credits are in CREDITS.txt, beside the lists.
"""

import argparse
import lzma
import re
import unicodedata
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

import wordfreq

SOURCE = Path(__file__).parents[1] / "src" / "kibitz"
DATA = SOURCE / "wordle" / "data"
PLAYABLE = re.compile("[a-z]{4,8}")

AMERICAN = ("english", "american", "variant_1", "variant_2")  # SCOWL's names for spellings
EVERYDAY, DICTIONARY, WORD_GAMES, EVERYTHING = 50, 70, 80, 95  # SCOWL's levels
FAMILIAR, FREQUENT = 0.3e-6, 5e-6  # shares of all the words in use

# Each takes a regular plural or past tense back to its stem.
INFLECTIONS = (
    (r"(?<!s)s$", ""),
    (r"(s|x|z|ch|sh|o)es$", r"\1"),
    (r"ies$", "y"),
    (r"ed$", ""),
    (r"ed$", "e"),
    (r"(.)\1e[ds]$", r"\1"),
)


def scowl(folder: Path, pattern: str, level: int) -> set[str]:
    """The entries of the matching lists up to a level, without accents."""
    paths = [path for path in folder.glob(pattern) if int(path.suffix[1:]) <= level]
    text = unicodedata.normalize("NFKD", "\n".join(path.read_text("utf-8") for path in paths))
    return set(text.encode("ascii", "ignore").decode().split())


def american(folder: Path, level: int) -> set[str]:
    return set().union(*(scowl(folder, f"{spelling}-words.*", level) for spelling in AMERICAN))


def used_at_least(share: float) -> set[str]:
    return {word for word, used in wordfreq.get_frequency_dict("en").items() if used >= share}


def names(folder: Path, level: int) -> set[str]:
    """With contractions and possessives. wordfreq counts them as if they were plain words."""
    entries = scowl(folder, "*", level)
    return {x.lower().replace("'", "") for x in entries if "'" in x or not x.islower()}


def offensive(wordnet: Path) -> set[str]:
    words = set((files("better_profanity") / "profanity_wordlist.txt").read_text().splitlines())
    for line in (wordnet / "data.noun").read_text().splitlines():
        synonyms, _, definition = line.partition("|")
        if re.search("ethnic slur|(offensive|derogatory) (term|name)", definition):
            words.update(synonyms.lower().split())
    return words


def is_inflected(word: str, stems: set[str]) -> bool:
    return any(
        re.search(ending, word) and re.sub(ending, stem, word) in stems
        for ending, stem in INFLECTIONS
    )


def read(path: Path) -> set[str]:
    return set(lzma.decompress(path.read_bytes()).decode().split())


def write(name: str, words: Iterable[str]) -> None:
    kept = sorted(filter(PLAYABLE.fullmatch, words))
    (DATA / name).write_bytes(lzma.compress("".join(f"{word}\n" for word in kept).encode()))
    print(f"{name}: {len(kept):,} words, {sum(len(word) == 5 for word in kept):,} of five letters")


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild Wordle's default lists.")
    parser.add_argument("--scowl", type=Path, default=Path("/usr/share/dict/scowl"))
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    args = parser.parse_args()
    if not (dictionary := american(args.scowl, DICTIONARY)):
        parser.error(f"SCOWL's lists are not in {args.scowl}")

    familiar = used_at_least(FAMILIAR) - names(args.scowl, EVERYTHING)
    known = american(args.scowl, EVERYDAY) | (dictionary & familiar)
    likely = {
        word for word in known - offensive(args.wordnet) if not is_inflected(word, dictionary)
    }
    answers = likely | read(DATA / "puzzles.txt.xz")
    write("answers.txt.xz", answers)

    enable = read(SOURCE / "words" / "data" / "enable.txt.xz")
    listed = enable | scowl(args.scowl, "*-words.*", WORD_GAMES)
    frequent = used_at_least(FREQUENT) - names(args.scowl, WORD_GAMES)
    write("guesses.txt.xz", answers | listed | frequent)


if __name__ == "__main__":
    main()
