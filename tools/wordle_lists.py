"""Rebuild Wordle's default lists, answers.txt.xz and guesses.txt.xz, from their sources.

    apt-get install scowl wordnet-base
    pip install wordfreq==3.1.1 better-profanity==0.7.0
    python tools/wordle_lists.py

SCOWL grades words from level 10, the commonest, to 95; wordfreq says how often they are used.
No word is added, removed or weighed by hand. guesses.txt.xz has a weight after each word.
puzzles.txt.xz is read but never rebuilt, because stored games are dealt from it. The credits are in
CREDITS.txt, beside the lists.
"""

import argparse
import lzma
import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from importlib.resources import files
from pathlib import Path

import wordfreq

SOURCE = Path(__file__).parents[1] / "src" / "kibitz"
DATA = SOURCE / "wordle" / "data"
PLAYABLE = re.compile("[a-z]{4,8}")

AMERICAN = ("english", "american", "variant_1", "variant_2")  # SCOWL's names for spellings
EVERYDAY, DICTIONARY, WORD_GAMES, EVERYTHING = 50, 70, 80, 95  # SCOWL's levels
FAMILIAR, FREQUENT = 0.3e-6, 5e-6  # shares of all the words in use

# A setter chooses a word that players know, in its plain form. The log-odds that a word is known
# start from its level in SCOWL, and rise with its Zipf frequency. These were set by judgement.
KNOWN = {20: 3.0, 35: 1.8, 40: 0.8, 50: -0.2, 60: -1.2, 70: -2.2}
UNLISTED, COMMON = -3.8, 35
RAREST_USE, NAME_USE, MIDDLING_USE, PER_ZIPF = 1.2, 2.2, 2.7, 1.6
PLURAL, PAST_TENSE, OFFENSIVE, LEAST_WEIGHT = 0.005, 0.04, 0.1, 0.0002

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


def weighed(words: set[str], folder: Path, rude: set[str]) -> dict[str, float]:
    """How likely a setter is to choose each word, beside one that everybody knows."""
    levels = {word: level for level in reversed(KNOWN) for word in american(folder, level)}
    stems = {level: american(folder, level) for level in (*KNOWN, WORD_GAMES)}
    proper = names(folder, DICTIONARY)

    def weight(word: str) -> float:
        level = levels.get(word, WORD_GAMES)
        use = max(wordfreq.zipf_frequency(word, "en"), RAREST_USE) - MIDDLING_USE
        if word in proper and level > COMMON:  # the uses are mostly of the name
            use = min(use, NAME_USE - MIDDLING_USE)
        odds = math.exp(KNOWN.get(level, UNLISTED) + PER_ZIPF * use)
        form = 1.0
        if is_inflected(word, stems[level]):  # BREED is no form of the rarer BREE
            form = PLURAL if word.endswith("s") else PAST_TENSE
        return max(odds / (1 + odds) * form * (OFFENSIVE if word in rude else 1), LEAST_WEIGHT)

    return {word: weight(word) for word in words if PLAYABLE.fullmatch(word)}


def read(path: Path) -> set[str]:
    return set(lzma.decompress(path.read_bytes()).decode().split())


def write(name: str, words: Iterable[str], line: Callable[[str], str] = str) -> None:
    kept = sorted(filter(PLAYABLE.fullmatch, words))
    (DATA / name).write_bytes(lzma.compress("".join(f"{line(x)}\n" for x in kept).encode()))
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
    weights = weighed(answers | listed | frequent, args.scowl, offensive(args.wordnet))
    write("guesses.txt.xz", weights, lambda word: f"{word} {weights[word]:.2g}")


if __name__ == "__main__":
    main()
