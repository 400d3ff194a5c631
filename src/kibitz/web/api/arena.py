"""The arena's stored results, and matches between the players that ship."""

from collections import Counter
from contextlib import closing
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from kibitz.arena import Arena
from kibitz.arena.players import catalogue
from kibitz.arena.statistics import tables
from kibitz.arena.statistics.pairs import ELO_LIMIT
from kibitz.arena.statistics.results import Adjusted, Match
from kibitz.arena.statistics.standings import Player, sides
from kibitz.arena.storage import history, report
from kibitz.arena.storage.store import Store
from kibitz.core.errors import InputError, quoted, suggestion
from kibitz.core.io import files
from kibitz.core.tasks.task import Task
from kibitz.fair.seeded import fresh_seed
from kibitz.web.api.forms import Form, Short
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Services, Using
from kibitz.web.server.store import NotFound

router = APIRouter(prefix="/arena", tags=["arena"])


class NewMatch(Form):
    a: Short = Field(description="A player's name, with no options")
    b: Short
    games: int = Field(1000, ge=2, le=1_000_000)


@router.get("")
def get_results(using: Using) -> list[dict[str, Any]]:
    """By game, the latest first: `ratings`, and `matches`, each told from its leader's side."""
    found = []
    for section in sorted(_sections(using), key=lambda x: -x.matches[-1].id):
        names = _names(section)
        ratings = [
            [asdict(x) | {"name": names[x.player, x.fingerprint]} for x in table]
            for table in section.ratings
        ]
        found.append(
            {
                "title": report.title(section),
                "ratings": ratings,
                "tables": list(map(tables.ratings_table, section.ratings)),
                "matches": [_told(match, names) for match in section.matches[::-1]],
            }
        )
    return found


@router.get("/matches/{id}")
def get_match(id: int, using: Using) -> dict[str, Any]:
    """With its `course`: the games so far, and the leader's lead with its interval."""
    for section in _sections(using):
        for match in (x for x in section.matches if x.id == id):
            course = _course(str(using.arena), match)
            return _told(match, _names(section)) | {
                "title": report.title(section),
                "course": course,
            }
    raise NotFound(f"the arena has no match {id}")


@router.get("/players")
def list_players() -> dict[str, str]:
    """Each one's description, by its name. A page gives no options, so none may need one."""
    return {
        entry.name: entry.summary
        for entry in catalogue.installed_entries()
        if entry.name != entry.game and not any(x.required for x in entry.options.values())
    }


@router.post("/matches", **STREAMED)
def play_match(form: NewMatch, using: Using) -> Response:
    """The result is as `kibitz arena match --json` prints it."""
    known = list_players()
    for name in {form.a, form.b}.difference(known):
        raise InputError(f"no player here is {quoted(name)}{suggestion(name, known)}")

    def work(task: Task) -> object:
        arena = Arena(using.arena, threads=task.threads, progress=task.progress, stop=task.stop)
        return arena.match(form.a, form.b, form.games, seed=fresh_seed())

    return using.jobs.start(work)


def _sections(using: Services) -> list[history.Section]:
    if not files.exists(using.arena):
        return []
    with closing(Store(using.arena, create=False)) as store:
        return _read(str(using.arena), next(store.rows("SELECT count(*) FROM games"))[0])


@lru_cache(1)
def _read(path: str, games: int) -> list[history.Section]:
    with closing(Store(path, create=False)) as store:
        return history.sections(store)


@lru_cache(4)
def _course(path: str, match: Match) -> list[tuple[int, float, float, float]]:
    """Games that have come in since the match was read are left out."""
    with closing(Store(path, create=False)) as store:
        points = [x for x in report.course(store, match) if x[0] <= match.games]
    return points if match.elo >= 0 else [(n, -elo, -high, -low) for n, elo, low, high in points]


def _names(section: history.Section) -> dict[Player, str]:
    """Each has its version, if several have played."""
    players = {player for match in section.matches for player in sides(match)}
    versions = Counter(spec for spec, _ in players)
    return {(x, y): f"{x} (version {y[:8]})" if versions[x] > 1 else x for x, y in players}


def _told(match: Match, names: dict[Player, str]) -> dict[str, Any]:
    """No figure is A's or B's, since a reader may not know which player was which."""
    turned = match.elo < 0
    ahead, behind = (names[side] for side in sides(match)[:: -1 if turned else 1])
    wins, losses = (match.losses, match.wins) if turned else (match.wins, match.losses)

    def lead(x: Match | Adjusted) -> tuple[float, float, float]:
        return (-x.elo, -x.elo_high, -x.elo_low) if turned else (x.elo, x.elo_low, x.elo_high)

    def spelled(elo: float, low: float, high: float) -> str:
        amount = "too much to measure" if elo >= ELO_LIMIT else f"{elo:.1f} Elo"
        return f"{amount} (95% interval: {tables.elo_range(low, high)})"

    elo, low, high = lead(match)
    start = f"{ahead} leads {behind} by" if elo else f"{ahead} and {behind} are level, at"
    sentences = [f"{start} {spelled(elo, low, high)}."]
    if elo and low <= 0:
        sentences.append("That may be only chance.")
    if match.adjusted:
        sentences.append(f"Less luck, the lead of {ahead} is {spelled(*lead(match.adjusted))}.")
    return {
        "id": match.id,
        "ahead": ahead,
        "behind": behind,
        "games": match.games,
        "wins": wins,
        "draws": match.draws,
        "losses": losses,
        "elo": elo,
        "interval": tables.elo_range(low, high),
        "seed": str(match.seed),
        "sentence": " ".join(sentences),
    }
