"""The Wordle solver beside Alex Selby's; how quick and how good the hints are; and that none loses
the answer."""

import argparse
import json
import os
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.harness import KIBITZ, cost
from kibitz.wordle import Clue, WordLists, hint
from kibitz.wordle.clues import LONGEST, SHORTEST, marks
from kibitz.wordle.knowledge import check_agreement, fitting, knowledge, roughly_fitting


def cases(folder: Path, scratch: Path) -> Iterator[tuple[Path, str | None, bool, int]]:
    yield folder / "answers-2315.txt", "salet", False, 7920
    yield folder / "answers-2315.txt", "salet", True, 8122
    for number, line in enumerate((folder / "optima.jsonl").read_text().splitlines()):
        case = json.loads(line)
        (path := scratch / f"{number}.txt").write_text("\n".join(case["answers"]) + "\n")
        yield path, None, case["mode"] == "hard", case["total"]


def run(command: list[object], home: Path) -> tuple[str, float]:
    """What it prints, and its CPU seconds. Each run of Kibitz has an empty home."""
    before = os.times()
    with tempfile.TemporaryDirectory(dir=home) as fresh:
        env = os.environ | {"KIBITZ_HOME": fresh}
        shown = subprocess.check_output(list(map(str, command)), cwd=fresh, env=env, text=True)
    return shown, sum(os.times()[2:4]) - sum(before[2:4])


def beside_selby(folder: Path, selby: Path) -> None:
    guesses, sums = folder / "guesses-12972.txt", [0.0, 0.0]
    with tempfile.TemporaryDirectory() as scratch:
        for answers, opener, hard, total in cases(folder, Path(scratch)):
            theirs: list[object] = [selby, "-a", guesses, "-h", answers]
            ours: list[object] = [*KIBITZ, "wordle", "solve", "--json", "--threads", "1"]
            ours += ["--answers", answers, "--guesses", guesses]
            if hard:
                theirs.append("-H")
                ours.append("--hard")
            if opener:
                theirs += ["-w", opener]
                ours += ["--opener", opener]
            (shown, slow), (found, quick) = run(theirs, Path(scratch)), run(ours, Path(scratch))
            if (
                f"score = {total}\n" not in shown
                or f'"total": {total},' not in found
                or "true" not in found
            ):
                raise SystemExit(f"expected {total}:\n{shown[-500:]}\n{found}")
            sums = [sums[0] + slow, sums[1] + quick]
            size = len(answers.read_text().split())
            mode = "hard" if hard else ""
            cells = size, mode, total, f"{slow:.2f}", f"{quick:.2f}", f"{slow / quick:.1f}"
            print("|", " | ".join(map(str, cells)), "|", flush=True)
    print(f"| All | | | {sums[0]:.1f} | {sums[1]:.1f} | {sums[0] / sums[1]:.1f} |")


def groups(answers: Iterable[str], guess: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for answer in answers:
        found[marks(guess, answer)].append(answer)
    return found


def check_every_pair(lists: WordLists, guesses: Iterable[str]) -> int:
    """How many pairs of a guess and an answer were checked."""
    count = 0
    for guess in guesses:
        for shown, answers in groups(lists.answers, guess).items():
            clues = [Clue(guess, shown)]
            check_agreement(clues, lists.length)
            assert roughly_fitting(answers, clues, lists.length) == answers, clues
            assert fitting(answers, knowledge(clues, lists.length)) == answers, clues
            count += len(answers)
    return count


def following(
    lists: WordLists, answers: Iterable[str], hard: bool, clues: tuple[Clue, ...] = ()
) -> Iterator[list[str]]:
    """The guesses that are made for each answer, if the first suggestion is always played."""
    guess = hint(clues, lists, hard=hard).suggestions[0].word
    for shown, group in groups(answers, guess).items():
        if group == [guess]:
            yield [*(clue.word for clue in clues), guess]
        else:
            yield from following(lists, group, hard, (*clues, Clue(guess, shown)))


def follow_hints(folder: Path) -> None:
    lists, original = WordLists(), set((folder / "answers-2315.txt").read_text().split())
    print(f"Allowed: {len(original.intersection(lists.guesses)):,}")
    print(f"Likely: {len(original.intersection(lists.answers)):,}")
    accepted = set((folder / "guesses-12972.txt").read_text().split())
    for name, answers, hard in (
        ("The original answers", original, False),
        ("The same, in hard mode", original, True),
        ("Every tenth allowed word", lists.guesses[::10], False),
    ):
        games = list(following(lists, answers, hard))
        counts = list(map(len, games))
        print(
            f"{name}: {sum(counts):,} guesses, a mean of {sum(counts) / len(answers):.3f}, "
            f"and at most {max(counts)}; "
            f"{sum(count > 6 for count in counts):,} take over six; "
            f"{sum(not accepted.issuperset(game) for game in games):,} have a guess that the "
            "original game refuses",
            flush=True,
        )


def hint_times(folder: Path) -> None:
    """Whole commands, for the largest group of good, poor and dreadful first guesses. Then, for
    each length with no clue: only listing the words, a default hint, and a tenth of a second."""
    files = folder / "answers-2315.txt", folder / "guesses-12972.txt"
    for name, lists, given in (
        ("Default", WordLists(), []),
        ("Original", WordLists(*files), ["--answers", files[0], "--guesses", files[1]]),
    ):
        times = []
        for guess in (
            "slate",
            "crane",
            "adieu",
            "jumpy",
            "fuzzy",
            "mummy",
            "qajaq",
            "immix",
            "xylyl",
        ):
            split = groups(lists.answers, guess)
            clue = f"{guess}:{max(split, key=lambda x: len(split[x]))}"
            times += [
                cost([*KIBITZ, "wordle", "hint", clue, *given, *x]).cpu for x in ([], ["--hard"])
            ]
        print(f"{name} lists: from {min(times):.2f} to {max(times):.2f} CPU seconds", flush=True)
    for length in range(SHORTEST, LONGEST + 1):
        command = [*KIBITZ, "wordle", "hint", "--length", str(length), "--threads", "1"]
        times = [cost([*command, *x]).cpu for x in (["--level", "simple"], [], ["--time", "0.1"])]
        print(f"| {length} |", *(f"{x:.2f} |" for x in times), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["selby", "hints", "follow", "pairs"])
    parser.add_argument(
        "--cases", type=Path, help="the folder of optima.jsonl and the original lists"
    )
    parser.add_argument("--selby", type=Path, help="his solver, built")
    args = parser.parse_args()
    if args.part == "selby":
        beside_selby(args.cases.resolve(), args.selby.resolve())
    elif args.part == "hints":
        hint_times(args.cases)
    elif args.part == "follow":
        follow_hints(args.cases)
    else:
        print(f"{check_every_pair(lists := WordLists(), lists.guesses):,} pairs")


if __name__ == "__main__":
    main()
