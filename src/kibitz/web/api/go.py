"""Go: games against the player, and any SGF."""

from itertools import pairwise
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from kibitz.core.errors import InputError
from kibitz.core.tasks.task import Task
from kibitz.go import RULES, Analysis, Board, GameRecord, Player
from kibitz.go.board import steps_of
from kibitz.go.human_game import HumanGame
from kibitz.go.record import LARGEST_FILE
from kibitz.web.api.forms import Form, Move, Seen, Short, Upload
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Services, Using
from kibitz.web.server.store import Kept, Listing

router = APIRouter(prefix="/go", tags=["Go"])
_MEMORY = 64  # MB
_LISTED = 8
_SIGNS = bytes.maketrans(b"\0\1\2", b".XO")


class NewGame(Form):
    size: int = Field(9, ge=2, le=19)
    rules: Short = Field("area", description=", ".join(RULES))
    komi: float | None = Field(None, ge=-1000, le=1000, description="By default, the rules' own")
    handicap: int = Field(0, ge=0, le=9)
    colour: Literal["black", "white"] = "black"
    playouts: int = Field(10_000, ge=1, le=100_000, description="For each of the bot's moves")


class Line(Form):
    game: int = Field(1, ge=1, le=10**7, description="Of a collection")
    variation: int = Field(1, ge=1, le=10**7, description="The first is the main line")


class SgfFile(Line):
    file: Upload


class Position(Line):
    sgf: str = Field(max_length=LARGEST_FILE)
    move: int | None = Field(None, description="The position before this one; by default, the last")

    def record(self) -> GameRecord:
        return GameRecord.from_text(self.sgf, game=self.game, variation=self.variation)


class Search(Position):
    time: float = Field(10, gt=0, le=600)


class Variation(Position):
    play: Short


@router.post("/sgf")
def read_sgf(form: SgfFile) -> dict[str, Any]:
    """A line: its `moves`, its `positions` from A1 along each row and up, the `branches` that
    leave it, and the whole file as `sgf`."""
    data, name = form.file.data, form.file.label
    return _line(GameRecord.from_text(data, name=name, game=form.game, variation=form.variation))


@router.post("/variation")
def try_go_move(form: Variation) -> dict[str, Any]:
    """The line with another move, which its `sgf` has as a variation."""
    return _line(form.record().play(form.play, form.move)) | {"result": ""}


@router.post("/analyze", **STREAMED)
def analyze_go_position(form: Search, using: Using) -> Response:
    """Results have `candidates`, `ownership` and Black's `lead`."""
    board = form.record().position(form.move)

    def brief(found: Analysis) -> dict[str, Any]:
        return vars(found) | {"candidates": found.candidates[:_LISTED]}

    def work(task: Task) -> dict[str, Any]:
        player = Player(time=form.time, threads=task.threads, memory=_MEMORY)
        return brief(player.analyze(board, stop=task.stop, update=task.converting(brief).update))

    return using.jobs.start(work)


@router.get("/games")
def list_go_games(using: Using) -> list[Listing]:
    return using.store.latest("go")


@router.post("/games", status_code=201)
def begin_go_game(form: NewGame, using: Using) -> dict[str, Any]:
    game = HumanGame(Board(form.size, form.komi, form.handicap, form.rules), form.colour)
    return _shown(using.store.add("go", *_stored(game, form.playouts)), game)


@router.get("/games/{id}")
def get_go_game(id: str, using: Using) -> dict[str, Any]:
    """Its line, and what is `next`: player, bot or over."""
    return _shown(*_open(using, id, None))


@router.delete("/games/{id}", status_code=204)
def remove_go_game(id: str, using: Using) -> None:
    using.store.remove("go", id)


@router.post("/games/{id}/moves")
def make_go_move(id: str, form: Move, using: Using) -> dict[str, Any]:
    """A point, pass, resign or undo."""
    kept, game = _open(using, id, form.revision)
    game.play(form.move)
    return _shown(using.store.change(kept, *_stored(game, kept.content["playouts"])), game)


@router.post("/games/{id}/bot", **STREAMED)
def let_go_bot_move(id: str, form: Seen, using: Using) -> Response:
    """The result is the game. After two passes, this counts it."""
    kept, game = _open(using, id, form.revision)
    if game.result or game.is_persons_turn:
        raise InputError("it is not the bot's turn")

    def work(task: Task) -> dict[str, Any] | None:
        playouts = kept.content["playouts"]
        game.reply(Player(playouts=playouts, threads=task.threads, memory=_MEMORY), task.stop)
        return (
            None
            if task.stop()
            else _shown(using.store.change(kept, *_stored(game, playouts)), game)
        )

    return using.jobs.start(work)


def _open(using: Services, id: str, revision: int | None) -> tuple[Kept, HumanGame]:
    kept = using.store.get("go", id, revision)
    record = GameRecord.from_text(kept.content["sgf"])
    dead = tuple(kept.content["dead"])
    return kept, HumanGame(record.board, kept.content["colour"], record.result, dead)


def _stored(game: HumanGame, playouts: int) -> tuple[str, dict[str, Any]]:
    size, outcome = game.board.size, game.result or f"{len(game.board.moves)} moves, unfinished"
    content = {"sgf": game.record().to_sgf(), "colour": game.colour, "dead": game.dead}
    return f"{size}x{size} as {game.colour.title()}: {outcome}", content | {"playouts": playouts}


def _shown(kept: Kept, game: HumanGame) -> dict[str, Any]:
    due = "over" if game.result else "player" if game.is_persons_turn else "bot"
    fields = {"id": kept.id, "revision": kept.revision, "colour": game.colour, "dead": game.dead}
    return _line(game.record()) | fields | {"next": due}


def _line(record: GameRecord) -> dict[str, Any]:
    """Position n is the one after n moves."""
    board, steps = record.board, steps_of(record.board)
    shown = [step for step, then in pairwise(steps) if then.move] + [steps[-1]]
    return {
        "size": board.size,
        "komi": board.komi,
        "rules": board.rules.title,
        "assumes_rules": record.assumes_rules,
        "prisoners": board.prisoners,
        "game": record.game,
        "games": record.games,
        "variation": record.variation,
        "variations": record.variations,
        "branches": [branch._asdict() for branch in record.branches],
        "comments": record.comments,
        "names": record.names,
        "result": record.result,
        "moves": board.moves,
        "mover": board.mover,
        "positions": [step.stones.translate(_SIGNS).decode() for step in shown],
        "sgf": record.to_sgf(),
        "warnings": record.warnings,
    }
