"""From a player's games to the report."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from kibitz.core.errors import InputError, printable, quoted, suggestion
from kibitz.core.io import files
from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.parallel import in_order, thread_count
from kibitz.core.tasks.progress import Progress, silent
from kibitz.core.tasks.task import Task
from kibitz.fair.deals import documents
from kibitz.fair.deals.messages import Message
from kibitz.scrabble.engine.engine import Engine, Engines, choices_of
from kibitz.scrabble.game import record as records
from kibitz.scrabble.game.record import GameRecord
from kibitz.scrabble.reviews.bag import crowd, wording
from kibitz.scrabble.reviews.bag.deals import Deals
from kibitz.scrabble.reviews.bag.redraws import Redrawn, redrawn, share_of
from kibitz.scrabble.reviews.bag.results import BagReport, CheckedGame
from kibitz.scrabble.reviews.luck.draws import is_recorded
from kibitz.scrabble.reviews.season import Season, known_as
from kibitz.scrabble.rules.setting import Setting, UserChoices

_NAMES_LISTED = 200
_OPENING = 2  # of a player's turns


class Evidence:
    """Games in the order of play, and the records and receipts of their deals."""

    def __init__(self, choices: UserChoices) -> None:
        self.choices = choices
        self.games: list[GameRecord] = []
        self.documents: list[tuple[str, Message]] = []
        self.failures: list[str] = []

    def read(self, data: bytes, name: str) -> None:
        """A GCG, a record or receipts. One that cannot be read is named, and the rest go on."""
        try:
            if name.lower().endswith(".json"):
                self.documents.append((name, documents.parse(data, name)))
            else:
                self.games.append(records.read_record(data, name, self.choices))
        except InputError as error:
            self.failures.append(str(error) if str(error).startswith(name) else f"{name}: {error}")

    def open(self, path: files.PathLike) -> None:
        """The report may be shared, so it names no folder."""
        self.read(files.read_bytes(path, records.LARGEST_FILE, "a game"), Path(path).name)


class _Seat(NamedTuple):
    game: GameRecord
    seat: int
    engine: Engine


def bag_report(
    games: Iterable[GameRecord | files.PathLike],
    player: str | Sequence[str] = (),
    engine: Engine | None = None,
    *,
    threads: int | None = None,
    progress: Progress = silent,
) -> BagReport:
    """Compare a player's draws with those of a fair bag, and verify the deals that have records.

    `games` are in the order of play. Paths among them that end in .json are records and receipts.
    `player` is a name, or several of one person's; by default, whoever has the most games.
    """
    evidence, engines = Evidence(choices_of(engine) if engine else UserChoices()), Engines()
    for game in [games] if isinstance(games, GameRecord | str | Path) else games:
        if isinstance(game, GameRecord):
            evidence.games.append(game)
        else:
            evidence.open(game)
    names = [player] if isinstance(player, str) else player
    return examine(evidence, names, engines.get, Task(thread_count(threads), progress))


def examine(
    evidence: Evidence, names: Sequence[str], engine_for: Callable[[Setting], Engine], task: Task
) -> BagReport:
    """Raises `Stopped`, since figures from some of the games would pass for those of all."""
    players = _players(evidence)
    names, deals = names or players[:1], Deals(evidence.documents)
    found, repeats = _games_of(names, evidence.games, deals)
    if not found:
        hint = suggestion(names[0], players)
        raise InputError(printable(f"no game has a player called {quoted(names[0])}{hint}"))
    seats = [_Seat(x, n, engine_for(records.setting_for(x, evidence.choices))) for x, n in found]

    def work(seat: _Seat) -> tuple[_Seat, list[Redrawn]]:
        return seat, list(redrawn(*seat))

    honest, games = crowd.Crowd(), list[CheckedGame]()
    with closing(in_order(work, seats, task.threads)) as results:
        for (game, seat, _), draws in results:
            if task.stop():
                raise Stopped
            honest.add(draws, share_of(game, seat))
            status, cause = deals.check(game, seat)
            sentence = wording.STATUSES[status].format(cause=cause)
            name, opponent = records.name_of(game), game.names[1 - seat]
            games.append(CheckedGame(name, opponent, len(draws), status, sentence))
            task.progress("Drawing again", len(games), len(seats))

    lists = sorted({x.engine.lexicon.name for x in seats})
    values = honest.measures() if honest.draws else {}
    p_value = crowd.worst_of_many(values) if values else None
    of_the_bag = len(values)
    is_lost = [x.result == seat for x, seat in found if x.finished]
    if 1 < sum(is_lost) < len(is_lost):
        values["losing_run"] = crowd.losing_runs(is_lost)
    measures = [wording.measure(x, crowd.standing(x, each), lists) for x, each in values.items()]
    verdict = wording.verdict(p_value, games)
    called = [name for name, _ in Counter(x.names[seat] for x, seat in found).most_common()]
    notes = wording.notes(games, called, honest.estimated, repeats)
    return BagReport(
        called[0],
        verdict,
        wording.HEADLINES[verdict],
        [] if p_value is None else wording.summary(p_value, measures[:of_the_bag], games),
        p_value,
        honest.draws,
        measures,
        games,
        list(wording.deals(games)),
        [*evidence.failures, *deals.notes, *notes],
        players[:_NAMES_LISTED],
    )


def _players(evidence: Evidence) -> list[str]:
    """Those with the most games first; and of those, the ones whose racks are recorded."""
    if not evidence.games:
        raise InputError(next(iter(evidence.failures), "there is no game to look at"))
    games, recorded = Counter[str](), Counter[str]()
    for game in evidence.games:
        plies = records.plies_of(game)
        games.update(game.names)
        recorded.update(name for seat, name in enumerate(game.names) if is_recorded(plies, seat))
    return sorted(games, key=lambda name: (-games[name], -recorded[name]))


def _games_of(
    names: Sequence[str], games: Iterable[GameRecord], deals: Deals
) -> tuple[list[tuple[GameRecord, int]], int]:
    """Each with the player's seat; and how many were repeats. A game is known by its opening, as
    a copy may have been cut short, or played on differently."""
    season, count = Season(dict.fromkeys(names, names[0])), 0
    found: dict[object, tuple[GameRecord, int]] = {}
    for game in games:
        known = [known_as(season, *x) for x in zip(game.players, game.names, strict=True)]
        if names[0] not in known:
            deals.pass_over(game)
            continue
        seat, count = known.index(names[0]), count + 1
        own = [x for x in records.plies_of(game) if x.event.seat == seat][:_OPENING]
        key = tuple((*sorted(x.rack), x.event.move) for x in own)
        first, _ = found.setdefault(key, (game, seat))
        if not first.finished and len(game.events) > len(first.events):
            found[key] = game, seat
    return list(found.values()), count - len(found)
