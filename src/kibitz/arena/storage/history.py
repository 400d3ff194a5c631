"""Read back what a database holds: standings, a game, and every game as CSV."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from kibitz.arena.players import catalogue, specs
from kibitz.arena.players.recipes import Recipe
from kibitz.arena.running.referee import Luck, contest_of, game_errors, no_luck_in, replay
from kibitz.arena.statistics.pairs import check_anchor
from kibitz.arena.statistics.results import Match, Rating
from kibitz.arena.statistics.standings import sides, standings
from kibitz.arena.statistics.tally import Tally
from kibitz.arena.storage.luck import pairs_with_luck
from kibitz.arena.storage.store import Store
from kibitz.core.errors import FileFormatError, InputError, printable, quoted, suggestion
from kibitz.core.io.sheets import csv_bytes
from kibitz.core.tasks.executors import Threads
from kibitz.core.tasks.parallel import batches
from kibitz.core.tasks.task import Task

_PLAYERS = """matches m JOIN players a ON a.id = m.a JOIN players b ON b.id = m.b
JOIN conditions c ON c.id = m.conditions"""
_GAME_COLUMNS = {
    "match": "m.id", "game": "g.number", "rules": "c.spec", "seed": "m.seed",
    "a": "a.spec", "a_version": "a.version", "a_fingerprint": "a.fingerprint",
    "b": "b.spec", "b_version": "b.version", "b_fingerprint": "b.fingerprint",
    "first": "CASE g.number % 2 WHEN 1 THEN 'a' ELSE 'b' END", "points_a": "g.points",
    "score_a": "g.score_a", "score_b": "g.score_b", "cpu_a": "g.cpu_a", "cpu_b": "g.cpu_b",
    "forfeit": "g.forfeit",
}  # fmt: skip
_GAMES = (
    f"SELECT {', '.join(_GAME_COLUMNS.values())} FROM {_PLAYERS} JOIN games g ON g.match = m.id"
)


class _StoredFile(BaseModel):
    sha256: str


_OPTIONS = TypeAdapter(dict[str, _StoredFile | bool | int | float | str | None])


@dataclass(frozen=True)
class Section:
    """The results under one game, with one version of its rules and data."""

    game: str
    fingerprint: str
    ratings: list[list[Rating]]
    matches: list[Match]


def sections(
    store: Store,
    anchor: str | None = None,
    anchor_elo: float = 0,
    measuring: Task | None = None,
    notify: Callable[[str], object] = str,
) -> list[Section]:
    """The rounds of tuning are left out. A match is adjusted if its luck is stored, or if there is
    a task for `measuring` it."""
    check_anchor(anchor, anchor_elo)
    query = f"""SELECT c.spec, c.fingerprint, m.id, m.seed, a.spec, b.spec, a.fingerprint,
    b.fingerprint, c.options FROM {_PLAYERS} WHERE NOT m.tuning ORDER BY m.id"""
    found: dict[tuple[str, str], list[Match]] = {}
    for game, mark, match, seed, a, b, a_mark, b_mark, options in list(store.rows(query)):
        tally, rows = Tally(adjust=True), store.pairs(match)
        if measuring and any(row[6] is None for row in store.pairs(match)):
            with game_errors(game):
                recipe = _recipe(store, game, options, f"stored {mark}")
                has_luck = recipe and hasattr(contest_of(recipe), "luck")
            if recipe and has_luck:
                luck, threads = Luck(recipe, (a, b), int(seed)), Threads(measuring.threads)
                rows = pairs_with_luck(store, match, 0, luck, threads, measuring)
            elif (game, mark) not in found:
                cause = no_luck_in(game) if recipe else f"the game {game} came from a file"
                notify(f"Some matches are not adjusted: {cause}.")
        for row in rows:
            tally.take(row)
        if tally.pairs:
            result = tally.result((a, b), (a_mark, b_mark), int(seed), match)
            found.setdefault((game, mark), []).append(result)
    names = {spec: None for x in chain(*found.values()) for spec, _ in sides(x)}
    if anchor is not None and (anchor := str(specs.parse(anchor))) not in names:
        raise InputError(f"the anchor {quoted(anchor)} has not played{suggestion(anchor, names)}")
    result_sections = []
    for key, matches in found.items():
        latest = [x for match in matches for x in sides(match) if x[0] == anchor][-1:]
        tables = standings(matches, latest[0] if latest else None, anchor_elo)
        result_sections.append(Section(*key, tables, matches))
    return result_sections


def csv_chunks(store: Store) -> Iterator[bytes]:
    rows = chain([list(_GAME_COLUMNS)], store.rows(_GAMES + " ORDER BY m.id, g.number"))
    return map(csv_bytes, batches(rows, 1000))


def game(store: Store, match: int, number: int, spec: str | None = None) -> dict[str, Any]:
    """A game's facts and moves, and as "shown" what replaying it gives.

    A database never makes Kibitz run a file, so a game that came from one needs its `spec`.
    """
    where = " WHERE m.id = ? AND g.number = ?"
    rows = (
        list(store.rows(_GAMES + where, match, number))
        if max(abs(match), abs(number)) < 1 << 62
        else []
    )
    if not rows:
        held = dict(store.rows("SELECT match, max(number) FROM games GROUP BY match"))
        if match in held:
            raise InputError(f"match {match} has games 1 to {held[match]:,}, not {number}")
        raise InputError(f"{store.path} has no match {match}; `kibitz arena report` lists them")
    facts = dict(zip(_GAME_COLUMNS, rows[0], strict=True))
    query = f"SELECT g.moves, c.options FROM {_PLAYERS} JOIN games g ON g.match = m.id"
    ((moves, options),) = store.rows(query + where, match, number)
    facts |= {"seed": int(facts["seed"]), "moves": [x.split("\t")[0] for x in moves.splitlines()]}
    with game_errors(facts["rules"]):
        contest = _contest(store, facts["rules"], options, spec)
        state = contest and replay(contest, facts["seed"], (number - 1) // 2, moves)
    ending = facts["points_a"], facts["score_a"], facts["score_b"]
    if state and not facts["forfeit"] and ending != _ending(state, facts["first"] == "a"):
        raise InputError("under these rules the game ends otherwise than it did")
    draws_itself = state and type(state).__str__ is not object.__str__
    return facts | {"shown": str(state) if draws_itself else None}


def gcg_names(store: Store) -> Iterator[str]:
    """Every name that `gcg_files` may give."""
    return (_gcg_name(*row) for row in store.rows("SELECT match, number FROM games"))


def _gcg_name(match: int, number: int) -> str:
    return f"{match}-{number:06}.gcg"


def gcg_files(store: Store) -> Iterator[tuple[str, str]]:
    """A name and the content for each stored game that can write itself as GCG."""
    contests = lru_cache(maxsize=1)(partial(_contest, store))
    query = "SELECT m.id, g.number, m.seed, a.spec, b.spec, c.spec, c.options, g.moves, "
    query += f"g.forfeit, g.points FROM {_PLAYERS} JOIN games g ON g.match = m.id "
    query += "ORDER BY m.id, g.number"
    for match, number, seed, a, b, rules, options, moves, forfeit, points in store.rows(query):
        with game_errors(rules):
            contest = contests(rules, options, None)
            state = contest and replay(contest, int(seed), (number - 1) // 2, moves)
        if hasattr(state, "to_gcg"):
            if forfeit and hasattr(state, "forfeit"):  # A has seat 0 in the first game of a pair
                state.forfeit(int((points == 1) == (number % 2 == 1)), printable(forfeit))
            a, b = printable(a), printable(f"{b} (B)" if a == b else b)
            names = (a, b) if number % 2 else (b, a)
            yield _gcg_name(match, number), state.to_gcg(names)


def _contest(store: Store, rules: str, options: str, spec: str | None) -> Any:
    """None for a game that came from a file, unless `spec` names it."""
    if spec is not None:
        return catalogue.game_recipe(specs.parse(spec))[1]
    recipe = _recipe(store, rules, options, "")
    return recipe and recipe.build()


def _recipe(store: Store, rules: str, options: str, mark: str) -> Recipe | None:
    if (stored := specs.parse(rules)).name not in catalogue.games():
        return None
    try:
        values = _OPTIONS.validate_json(options).items()
    except ValidationError:
        raise FileFormatError(f"{store.path}: the options of {quoted(rules)} are damaged") from None
    given = {x: store.file(y.sha256) if isinstance(y, _StoredFile) else y for x, y in values}
    if stored.name == "scrabble":  # a match that does not say was played before it could differ
        given.setdefault("exchange_is_scoreless", True)
    return Recipe(rules, catalogue.find(stored, is_game=True).code, "", given, mark)


def _ending(state: Any, a_is_first: bool) -> tuple[object, ...]:
    first, second = getattr(state, "scores", (None, None))
    if a_is_first or state.result is None:
        return state.result, first, second
    return 1 - state.result, second, first
