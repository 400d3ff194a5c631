"""What each GTP command does. A command that fails changes nothing."""

import inspect
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Protocol, TypeVar

from kibitz import __version__
from kibitz.core.errors import InputError, quoted
from kibitz.go.board import Board, result_of
from kibitz.go.gtp import displays
from kibitz.go.gtp.clock import Clock
from kibitz.go.gtp.lines import Refusal, integer, number
from kibitz.go.player import Player, Update
from kibitz.go.points import (
    COLOURS,
    LARGEST,
    PASS,
    RESIGN,
    Colour,
    IllegalMoveError,
    checked_komi,
    colour_of,
    place_of,
    star_points,
    vertices,
)  # fmt: skip
from kibitz.go.record import GameRecord
from kibitz.go.search.options import MOST_PLAYOUTS
from kibitz.go.search.results import Analysis

_Handler = TypeVar("_Handler", bound=Callable[..., str | None])
_COMMANDS: dict[str, Callable[..., str | None]] = {}
_USUAL_INTERVAL = 100  # centiseconds


class Channel(Protocol):
    def stream(self, line: str) -> None:
        """Send a line of the reply ahead of the rest."""

    def interrupted(self) -> bool:
        """Whether more input has come, or its end."""


def _command(name: str = "") -> Callable[[_Handler], _Handler]:
    def register(handler: _Handler) -> _Handler:
        _COMMANDS[name or handler.__name__] = handler
        return handler

    return register


class Session:
    def __init__(self, player: Player, channel: Channel) -> None:
        self._player, self._channel, self._board = player, channel, Board()
        self._settings: Clock | None = None
        self._clocks: dict[Colour, Clock] = {}
        self._periods = False  # whether time_left counts Japanese periods, in place of stones
        self._komi, self._compensating = self._board.komi, False
        self.over = False

    def run(self, name: str, words: list[str]) -> str:
        """Raises `InputError`."""
        if name not in _COMMANDS:
            raise Refusal("unknown command")
        signature = inspect.signature(_COMMANDS[name])
        try:
            signature.bind(self, *words)
        except TypeError:
            wanted = " ".join(list(signature.parameters)[1:]).upper() or "nothing more"
            raise InputError(f"syntax error: {name} takes {wanted}") from None
        return _COMMANDS[name](self, *words) or ""

    @_command()
    def protocol_version(self) -> str:
        return "2"

    @_command()
    def name(self) -> str:
        return "Kibitz"

    @_command()
    def version(self) -> str:
        return __version__

    @_command()
    def known_command(self, command: str) -> str:
        return str(command in _COMMANDS).lower()

    @_command()
    def list_commands(self) -> str:
        return "\n".join(_COMMANDS)

    @_command()
    def quit(self) -> None:
        self.over = True

    @_command()
    def boardsize(self, size: str) -> None:
        if not 2 <= integer(size) <= LARGEST:
            raise Refusal("unacceptable size", f"the board's size is from 2 to {LARGEST}")
        self._board = Board(int(size), self._komi)
        self._reset_clocks()

    @_command()
    def clear_board(self) -> None:
        self.boardsize(str(self._board.size))

    @_command()
    def komi(self, komi: str) -> None:
        checked = checked_komi(number(komi))
        self._board = self._board.with_komi(checked + round(self._board.komi - self._komi))
        self._komi = checked

    @_command()
    def fixed_handicap(self, stones: str) -> str:
        try:
            points = star_points(self._board.size, integer(stones))
        except InputError as error:
            raise Refusal("invalid number of stones", error) from None
        self.set_free_handicap(*points)
        return " ".join(points)

    @_command()
    def place_free_handicap(self, stones: str) -> str:
        """Beyond the star points it chooses its own, and may choose fewer than it is given."""
        count, size = integer(stones), self._board.size
        if not 2 <= count < size**2:
            raise Refusal("invalid number of stones")
        self._check_empty()
        board = Board(size, self._board.komi)
        for fixed in range(2, min(count, 9) + 1):
            with suppress(InputError):
                board = Board(size, board.komi, fixed)
        while len(placed := board.stones("black")) < count:
            board = board.set_up(mover="black")
            point = self._player.analyze(board, playouts=50, among=vertices(size)).best
            if point == PASS:
                break
            board = board.set_up(black=[point])
        self.set_free_handicap(*placed)
        return " ".join(placed)

    @_command()
    def set_free_handicap(self, *points: str) -> None:
        self._check_empty()
        try:
            if not 2 <= len({place_of(x, self._board.size) for x in points}) == len(points):
                raise InputError("a handicap is two or more different points")
            komi = self._komi + (len(points) if self._compensating else 0)
            self._board = Board(self._board.size, komi).set_up(points, mover="white")
        except InputError as error:
            raise Refusal("bad vertex list", error) from None

    def _check_empty(self) -> None:
        if any(map(self._board.stones, COLOURS)):
            raise Refusal("board not empty")

    @_command()
    def play(self, colour: str, move: str) -> None:
        try:
            self._board = self._board.play(move, colour)
        except IllegalMoveError as error:
            raise Refusal("illegal move", error) from None

    @_command()
    def undo(self) -> None:
        if not self._board.moves:
            raise Refusal("cannot undo")
        self._board = self._board.undo()

    @_command()
    def genmove(self, colour: str) -> str:
        return self._move(colour_of(colour))

    @_command("kgs-genmove_cleanup")
    def genmove_cleanup(self, colour: str) -> str:
        return self._move(colour_of(colour), cleanup=True)

    @_command()
    def reg_genmove(self, colour: str) -> str:
        return self._player.choose(self._board.set_up(mover=colour))

    def _move(
        self, colour: Colour, cleanup: bool | None = None, update: Update | None = None
    ) -> str:
        board = self._board.set_up(mover=colour)
        clock = self._clocks.get(colour)
        began = time.monotonic()
        move = self._player.choose(
            board,
            cleanup=cleanup,
            update=update,
            clock=clock.allowance(board) if clock else None,
        )
        if clock:
            clock.spend(time.monotonic() - began)
        if move != RESIGN:
            self._board = self._board.play(move, colour)
        return move

    @_command()
    def time_settings(self, main: str, period: str, stones: str) -> None:
        clock = Clock(number(main, 0), number(period, 0), integer(stones, 0))
        unlimited = clock.period and not clock.stones
        self._settings = None if unlimited else clock if clock.period else Clock(clock.main)
        self._periods = False
        self._reset_clocks()

    @_command("kgs-time_settings")
    def kgs_time_settings(self, system: str, *values: str) -> None:
        match [system.lower(), *values]:
            case ["none"]:
                self.time_settings("0", "1", "0")
            case ["absolute", main]:
                self.time_settings(main, "0", "0")
            case ["canadian", main, period, stones]:
                self.time_settings(main, period, stones)
            case ["byoyomi", main, period, periods]:
                self.time_settings(main, period if integer(periods, 0) else "0", "1")
                self._periods = True
            case _:
                raise InputError(f"syntax error: no time system {quoted(system)} has these values")

    @_command()
    def time_left(self, colour: str, seconds: str, stones: str) -> None:
        player, left, count = colour_of(colour), number(seconds), integer(stones, 0)
        self._clocks.setdefault(player, Clock(left)).set(
            left, min(count, 1) if self._periods else count
        )

    def _reset_clocks(self) -> None:
        self._clocks = {x: replace(self._settings) for x in COLOURS} if self._settings else {}

    @_command()
    def final_score(self) -> str:
        return result_of(self._board.score(self._player.dead_stones(self._board)))

    @_command()
    def final_status_list(self, status: str) -> str:
        if status.lower() not in ("alive", "dead", "seki"):
            raise InputError(f"syntax error: a status is alive, dead or seki, not {quoted(status)}")
        dead = self._player.dead_stones(self._board)
        alive = [x for colour in COLOURS for x in self._board.stones(colour) if x not in dead]
        return " ".join({"dead": dead, "alive": alive, "seki": []}[status.lower()])

    @_command()
    def showboard(self) -> str:
        return f"\n{self._board}"

    @_command()
    def loadsgf(self, file: str, move: str | None = None) -> None:
        before = None if move is None else integer(move, 1)
        try:
            record = GameRecord(file)
        except InputError as error:
            raise Refusal("cannot load file", error) from None
        self._board = record.position(before and min(before, len(record.board.moves) + 1))
        self._komi = self._board.komi

    @_command("kgs-game_over")
    def game_over(self) -> None:
        self._reset_clocks()

    @_command("kgs-rules")
    def rules(self, rules: str) -> None:
        """Whichever they are, it counts by area. Chinese ones give a point for a handicap stone."""
        self._compensating = rules.lower() == "chinese"

    @_command("lz-analyze")
    def analyze(self, *colour_and_interval: str) -> None:
        colour, update = self._streaming(colour_and_interval)
        board, stop = self._board.set_up(mover=colour), self._channel.interrupted
        last = self._player.analyze(board, playouts=MOST_PLAYOUTS, stop=stop, update=update)
        self._channel.stream(displays.leela_info(last))

    @_command("lz-genmove_analyze")
    def genmove_analyze(self, *colour_and_interval: str) -> str:
        colour, update = self._streaming(colour_and_interval)
        return f"play {self._move(colour, update=update)}"

    def _streaming(self, words: tuple[str, ...]) -> tuple[Colour, Update]:
        rest, colour = [x for x in words if x.lower() != "interval"], self._board.mover
        if rest and not rest[0][-1].isdigit():
            colour = colour_of(rest.pop(0))
        if len(rest) > 1:
            raise InputError("syntax error: give a colour, and an interval in centiseconds")
        interval, due = (integer(rest[0], 0) if rest else _USUAL_INTERVAL) / 100, 0.0
        self._channel.stream("")

        def update(analysis: Analysis) -> None:
            nonlocal due
            if analysis.candidates and time.monotonic() >= due:
                due = time.monotonic() + interval
                self._channel.stream(displays.leela_info(analysis))

        return colour, update

    @_command("gogui-analyze_commands")
    def analyze_commands(self) -> str:
        return "\n".join(displays.GOGUI_COMMANDS)

    @_command("kibitz-best_moves")
    def best_moves(self) -> str:
        return displays.gogui_best_moves(self._player.analyze(self._board))

    @_command("kibitz-ownership")
    def ownership(self) -> str:
        return displays.gogui_ownership(self._player.analyze(self._board), self._board.size)
