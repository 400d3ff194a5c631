"""From specs to recipes: find the class, check its options, and try it before any game."""

import inspect
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, NamedTuple

from kibitz import __version__
from kibitz.arena.players import late_files, specs
from kibitz.arena.players.bots import USUAL_LIMITS, BotProcess, TimeLimits
from kibitz.arena.players.recipes import Recipe, digests, installed
from kibitz.arena.players.scripts import Script
from kibitz.arena.players.specs import Option, Spec
from kibitz.core.errors import InputError, printable, quoted, suggestion
from kibitz.core.versions import fingerprint, package_fingerprint
from kibitz.fair import SeededSource

USUAL_GAME = "scrabble"
_GROUP = "kibitz.games"
_LEAST_TO_REHEARSE = 5  # seconds


class Entry(NamedTuple):
    """A class that a spec can name."""

    name: str
    code: str | Script
    version: str
    summary: str
    options: dict[str, Option]
    game: str | None  # that it plays, if it says


@cache
def games() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=_GROUP)}


def installed_entries() -> list[Entry]:
    """Each game, followed by its players."""
    return [entry for game in sorted(games()) for entry in _entries_of(game)]


def _entries_of(game: str) -> list[Entry]:
    point = games()[game]
    cls, version = point.load(), point.dist.version if point.dist else __version__
    classes = {game: cls} | {f"{game}:{x}": y for x, y in getattr(cls, "players", {}).items()}
    return [
        Entry(name, f"{x.__module__}:{x.__name__}", version, summary(x), specs.options_of(x), game)
        for name, x in classes.items()
    ]


def summary(cls: type) -> str:
    return printable(inspect.cleandoc(cls.__doc__ or "").partition("\n")[0])


def find(spec: Spec, limits: TimeLimits = USUAL_LIMITS, *, is_game: bool | None) -> Entry:
    """With `is_game` None, either a game or a player will do."""
    if named := spec.file_and_class:
        script = Script.at(Path(named[0]).expanduser(), named[1])
        with BotProcess() as probe:
            found = probe.require(spec.name, ("describe", script, is_game), limits.load)
        script = script.reading(found["files"])
        options = {name: Option(*fields) for name, fields in found["options"].items()}
        game = spec.name if found["is_game"] else found["game"]
        return Entry(spec.name, script, found["version"], found["summary"], options, game)
    if spec.name.startswith(specs.ENGINE) and not is_game:
        return Entry(spec.name, specs.ENGINE, "", "Another Go engine, through GTP.", {}, "go")
    if spec.name.startswith(specs.MAGPIE) and not is_game:
        from kibitz.scrabble.players.magpie import Magpie

        options = specs.options_of(Magpie)
        return Entry(spec.name, specs.MAGPIE, "", summary(Magpie), options, "scrabble")
    game = spec.name.partition(":")[0]
    entries = _entries_of(game) if game in games() else installed_entries()
    known = {entry.name: entry for entry in entries if is_game != (":" in entry.name)}
    if spec.name not in known:
        ending = [name for name in known if name.endswith(f":{spec.name}")]
        hint = suggestion(*((ending[0], ending) if ending else (spec.name, known)))
        raise InputError(f"there is no {'game' if is_game else 'player'} {quoted(spec.name)}{hint}")
    return known[spec.name]


def game_recipe(spec: Spec, limits: TimeLimits = USUAL_LIMITS) -> tuple[Recipe, Any]:
    """The recipe, and the game that it makes."""
    entry = find(spec, limits, is_game=True)
    options = specs.values(spec, entry.options)
    cls = entry.code.load() if isinstance(entry.code, Script) else installed(entry.code)
    if hasattr(cls, "pin"):
        options = cls.pin(options)
    recipe = _recipe(spec, entry, options, None)
    try:
        return recipe, recipe.build()
    except ValueError as error:
        raise recipe.refused(error) from None


def try_player(spec: Spec, entry: Entry, game: Recipe, contest: Any, limits: TimeLimits) -> Entry:
    """Refuse a player that cannot be set up. A user's class may read more files in doing so."""
    entry = _with_function(spec, entry)
    recipe = player_recipe(spec, entry, game)
    if isinstance(entry.code, Script):
        with BotProcess() as probe:
            probe.require(recipe.spec, ("load", game, recipe), limits.load)
            read = probe.require(recipe.spec, ("rehearse",), max(limits.move, _LEAST_TO_REHEARSE))
        return entry._replace(code=entry.code.reading(read))
    if entry.code == specs.ENGINE:
        from kibitz.arena.players.gtp_seat import version_of

        return entry._replace(version=version_of(spec.name))
    try:
        if entry.code == specs.MAGPIE:
            from kibitz.arena.players.magpie_seat import checked_version

            return entry._replace(version=checked_version(recipe, contest))
        player = recipe.build()
        if hasattr(player, "begin"):
            player.begin(contest, SeededSource(0))
    except ValueError as error:
        raise recipe.refused(error) from None
    return entry


def _with_function(spec: Spec, entry: Entry) -> Entry:
    """An installed player that is given a user's function runs as a user's bot does: in a process
    of its own, and with a fingerprint that covers the files that the function reads."""
    for option, text in spec.options.items():
        if entry.options[option].kind == "function" and isinstance(entry.code, str):
            path, _, name = text.rpartition(":")
            return entry._replace(code=Script.at(Path(path).expanduser(), name, entry.code))
    return entry


def built(spec: Spec) -> Any:
    """An installed player, made in this process."""
    entry = find(spec, is_game=False)
    recipe = _recipe(spec, entry, specs.values(spec, entry.options), None)
    try:
        return recipe.build()
    except ValueError as error:
        raise InputError(recipe.plainly(error)) from None


def player_recipe(spec: Spec, entry: Entry, game: Recipe) -> Recipe:
    return _recipe(spec, entry, specs.values(spec, entry.options), game)


def _recipe(spec: Spec, entry: Entry, options: Any, game: Recipe | None) -> Recipe:
    """A player's fingerprint covers the game's too, whose engine and data it may use."""
    if isinstance(entry.code, Script):
        code = fingerprint(entry.code.fingerprint, late_files.changes(entry.code))
    elif entry.code == specs.ENGINE:
        code = spec.name + entry.version
    elif entry.code == specs.MAGPIE:
        code = entry.version + package_fingerprint("kibitz")
    else:
        code = entry.code + package_fingerprint(entry.code.partition(":")[0].partition(".")[0])
    mark = fingerprint(code, digests(options), game and game.fingerprint)
    return Recipe(str(spec), entry.code, entry.version, options, mark)
