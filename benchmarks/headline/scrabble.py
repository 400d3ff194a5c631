"""Scrabble beside MAGPIE, on the same positions with the same words and leaves."""

import json
import re
import subprocess
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from benchmarks.harness import KIBITZ, cost, game_positions
from benchmarks.headline.work import Timer, Work, less, timed
from benchmarks.simulation import CANDIDATES, middle_games, roll_all
from benchmarks.solver import small_endgames
from kibitz.scrabble import Endgame, Engine, Position, solve

LEXICON = "CEL_ENABLE"  # MAGPIE wants a name with a prefix that it knows
_SET = "set -mode sync -hr false -shwithmoves false"
_BEST = f"{_SET} -wmp true -r1 best -r2 best -numplays 1"
_EVERY = f"{_SET} -wmp false -r1 all -r2 all"
_ENDGAME = "set -mode sync -hr false -wmp true -eplies 25 -ttfraction 0.02"
_ROOM = 1_000_000  # for every play of any position
_DEALS = 400

Check = Callable[[str], bool]  # of what MAGPIE printed


class Contest:
    """`folder` is that of a built MAGPIE. Without it, Kibitz has its own leaves."""

    def __init__(self, folder: Path | None, scratch: Path) -> None:
        self.folder, self.scratch = folder, scratch
        self.leaves = folder / "data" / "lexica" / f"{LEXICON}.klv2" if folder else None
        self.engine = Engine("enable", leaves=self.leaves)

    def works(self, scale: float, endgames: Path | None) -> Iterator[Work]:
        self.kibitz("autoplay --games 1")()  # fills the cache
        yield self.self_play(round(5000 * scale))
        positions = game_positions(Engine("enable"), round(50_000 * scale))
        yield (best := self.listing("Best play", positions, _BEST, "--top 1 --no-count"))
        yield self.less_reading(best, positions)
        fewer = positions[: round(20_000 * scale)]
        yield self.listing(
            "Every play, the best printed", fewer, f"{_EVERY} -numplays 1", "--top 1"
        )
        everything = f"{_EVERY} -numplays {_ROOM} -ma {_ROOM}"
        yield self.listing("Every play, all printed", fewer[::10], everything, "--all")
        yield self.rollouts(max(round(16 * scale), 1))
        if endgames:
            cgps = [json.loads(line)["cgp"] for line in endgames.read_text().splitlines()]
        else:
            cgps = [x.cgp for x in islice(small_endgames(Engine("enable")), round(100 * scale))]
        yield self.endgames(cgps)

    def self_play(self, games: int) -> Work:
        ours = self.kibitz(f"autoplay --games {games} --seed 1")
        done = _says(f"Games Played: {games}", 1)
        theirs = self.magpie(f"autoplay games {games} -seed 1 -wmp true", "", done)
        return Work("Self-play games", games, ours, "MAGPIE", theirs)

    def listing(self, name: str, positions: list[Position], theirs: str, ours: str) -> Work:
        cgps = [position.cgp for position in positions]
        script = "".join(f"cgp {cgp}\ngenerate\n" for cgp in cgps)
        return Work(
            name,
            len(cgps),
            self.kibitz(f"moves - --json {ours}", "\n".join(cgps)),
            "MAGPIE",
            self.magpie(theirs, script, _says("Showing", len(cgps))),
        )

    def less_reading(self, best: Work, positions: list[Position]) -> Work:
        def batch() -> None:
            for moves in self.engine.batch(positions, 1, threads=1):
                moves.to_json()

        theirs = less(best.theirs, self.loading(_BEST, positions))
        return Work("Best play, without reading", len(positions), timed(batch), "MAGPIE", theirs)

    def rollouts(self, number: int) -> Work:
        positions, each = middle_games(self.engine, number), CANDIDATES * _DEALS
        settings = f"{_SET} -wmp true -numplays {CANDIDATES} -plies 2 -iterations {each} -sr rr"
        settings += f" -minplayiterations {_DEALS} -threshold none -sinfer false"
        script = "".join(f"cgp {x.cgp}\ngsimulate\n" for x in positions)
        whole = self.magpie(settings, script, _says(f"Iters:     {each}", len(positions)))
        theirs = less(whole, self.loading(settings, positions[:1]))
        ours = timed(lambda: roll_all(self.engine, positions, _DEALS, 1))
        return Work("Two-ply static rollouts", len(positions) * each, ours, "MAGPIE", theirs)

    def endgames(self, cgps: list[str]) -> Work:
        def agrees(shown: str) -> bool:
            rows = re.findall(r"^(Play +)V .*\n(.*)", shown, re.MULTILINE)
            values = [int(row[len(indent) :].split()[0]) for indent, row in rows]
            return values == [self.value(x) for x in cgps]

        theirs = self.magpie(_ENDGAME, "".join(f"cgp {x}\nendgame\n" for x in cgps), agrees)
        ours = self.kibitz("solve - --top 1 --json", "\n".join(cgps))
        return Work("Endgames proved", len(cgps), ours, "MAGPIE", theirs)

    def value(self, cgp: str) -> int | None:
        answer = solve(cgp, self.engine, top=1, threads=1)
        assert isinstance(answer, Endgame) and answer.proved
        return answer.moves[0].value

    def loading(self, settings: str, positions: list[Position]) -> Timer | None:
        script = "".join(f"cgp {x.cgp}\n" for x in positions) if self.folder else ""
        return self.magpie(settings, script, _says("error", 0))

    def magpie(self, arguments: str, script: str, check: Check) -> Timer | None:
        """MAGPIE exits with 0 after an error and would look very fast, so its output is checked."""
        if not self.folder:
            return None
        arguments += f" -lex {LEXICON} -threads 1 -savesettings false"
        command = [str(self.folder / "bin" / "magpie"), *arguments.split()]
        run = subprocess.run(command, input=script, cwd=self.folder, capture_output=True, text=True)
        if not check(run.stdout):
            raise SystemExit(f"MAGPIE did not do `{arguments}`:\n{run.stdout[-500:]}")
        stdin = self.saved(script)
        return lambda: cost(command, stdin=stdin, folder=self.folder).cpu

    def kibitz(self, arguments: str, text: str = "") -> Timer:
        command = [*KIBITZ, "scrabble", *arguments.split(), "--lexicon", "enable", "--threads", "1"]
        if self.leaves and not arguments.startswith("solve"):  # which needs none
            command += ["--leaves", str(self.leaves)]
        stdin = self.saved(text)
        return lambda: cost(command, stdin=stdin).cpu

    def saved(self, text: str) -> Path:
        path = self.scratch / str(len(list(self.scratch.iterdir())))
        path.write_text(text)
        return path


def _says(sign: str, times: int) -> Check:
    return lambda shown: shown.count(sign) == times
