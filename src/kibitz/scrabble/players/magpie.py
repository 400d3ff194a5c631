"""MAGPIE as a player: which of its commands to run, and how to read the answer."""

import re
from contextlib import suppress
from math import comb, sqrt
from time import monotonic

from kibitz.core.errors import duration, whole_number
from kibitz.scrabble.event import Event
from kibitz.scrabble.game.view import View
from kibitz.scrabble.players.magpie_console import Console, MagpieFailure, MagpieTimeout
from kibitz.scrabble.rules.rules import RACK_SIZE

_DEPTHS, _PATIENCE = (2, 3, 25), 4
_RACKS_A_SECOND, _INFERENCES_SHARE = 12_000, 0.2
_LATE = 7  # tiles in the bag
_PRE_ENDGAME_BAG, _PRE_ENDGAME_TIME = 4, 2  # in less time, its solver has no answer
_MOVE = r"(pass|\(exch \S+\)|\w+ [\w()]+)"
_SIMULATED = re.compile(rf"^1: +{_MOVE}", re.MULTILINE)
_SOLVED = re.compile(rf"^Endgame \(depth: [1-9].*\nPlay .*\n{_MOVE}", re.MULTILINE)
_RANKED = re.compile(rf"^ +1 +(?!.*-100\.0 ){_MOVE}", re.MULTILINE)


class Magpie:
    """The MAGPIE that is built in a folder, with its simulation, inference and solvers."""

    def __init__(
        self,
        time: float = 0.25,
        plies: int = 2,
        late_plies: int = 6,
        candidates: int | None = None,
        first_look: int = 20,
        infer: bool = True,
    ) -> None:
        self._time, self._infer = duration("time", time), infer
        if candidates is None:  # with too many for its time, it chooses worse than static play
            candidates = min(max(round(14 * sqrt(time)), 3), 100)
        self._plies = whole_number("plies", plies, 1, 25)
        self._late_plies = whole_number("late_plies", late_plies, 1, 25)
        self._sampling = (
            f"-numplays {whole_number('candidates', candidates, 1, 1000)} "
            f"-minplayiterations {whole_number('first_look', first_look, 2, 10**6)}"
        )

    def choose(self, console: Console, view: View, seed: int, seconds: float) -> str:
        """It is told nothing that the view does not hold."""
        position, bag = view.position, view.position.bag_size
        if any(word not in view.engine.lexicon for word in view.challengeable):
            return "challenge"
        if not position.unseen or position.scoreless_turns >= position.rules.scoreless_limit:
            return "accept"
        board, _, scores, zeros = position.cgp.split()[:4]
        setting = f"cgp {board} {position.rack}/{'' if bag else position.unseen} {scores} {zeros}"
        if infer := bag > 0 and self._can_infer(view):
            setting = "\n".join(["newgame", *map(_commit, view.events), f"rack {position.rack}"])
        found = None
        if not bag:
            found = self._endgame(console, setting, seconds)
        elif bag <= _PRE_ENDGAME_BAG and self._time >= _PRE_ENDGAME_TIME:
            found = _RANKED.search(console.ask(f"{setting}\npeg -pegtlim {self._time:f}", seconds))
        simulation = f"{setting}\n{self._simulation(bag, seed, infer)}"
        if not (found := found or _SIMULATED.search(console.ask(simulation, seconds))):
            raise MagpieFailure("gave no move")
        return re.sub(r"^pass$|^\(exch (\S+)\)$", r"-\1", found[1])

    def _endgame(self, console: Console, setting: str, seconds: float) -> re.Match[str] | None:
        """Its solver looks at the clock only between depths, and one may take minutes. So shallow
        answers are taken first, and a search that overruns badly is abandoned."""
        found = _SOLVED.search(console.ask(f"{setting}\nendgame -eplies 1 -etlim 0", seconds))
        end = monotonic() + self._time
        with suppress(MagpieTimeout):
            for depth in _DEPTHS:
                if (left := end - monotonic()) > self._time / 2:
                    command = f"endgame -eplies {depth} -etlim {left:f}"
                    said = console.ask(command, min(_PATIENCE * left, seconds / 2))
                    found = _SOLVED.search(said) or found
        return found

    def _simulation(self, bag: int, seed: int, infer: bool) -> str:
        plies = self._late_plies if bag <= _LATE else self._plies
        return (
            f"gsimulate {self._sampling} -tlim {self._time:f} -plies {plies} "
            f"-seed {seed % (1 << 32)} -sinfer {str(infer).lower()}"
        )

    def _can_infer(self, view: View) -> bool:
        """Its inference tries every leave and has no time limit. It needs the whole record."""
        events = view.events
        if not (self._infer and events and events[-1].kind == "play"):
            return False
        on_board = sum(bool(tile) for row in view.position.board for tile in row)
        plain = all(event.kind in ("play", "exchange", "pass") for event in events)
        kept, kinds = RACK_SIZE - len(_tiles(events[-1])), len(set(view.position.unseen))
        quick = comb(kinds + kept - 1, kept) <= self._time * _INFERENCES_SHARE * _RACKS_A_SECOND
        return plain and quick and kept > 0 and sum(len(_tiles(x)) for x in events) == on_board


def _tiles(event: Event) -> str:
    word = event.move.split()[1] if event.kind == "play" else ""
    return re.sub("[a-z]", "?", word.replace(".", ""))


def _commit(event: Event) -> str:
    """An earlier exchange says nothing that it uses, so it stands as a pass."""
    return f"rack {_tiles(event)}\ncommit {event.move}" if event.kind == "play" else "commit pass"
