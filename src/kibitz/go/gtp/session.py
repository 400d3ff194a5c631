"""What each GTP command does. A command that fails changes nothing."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from kibitz import __version__
from kibitz.core.errors import InputError, quoted
from kibitz.go.board import Board, result_of
from kibitz.go.gtp import displays
from kibitz.go.gtp.clock import Clock
from kibitz.go.gtp.commands import COMMANDS, Channel, command
from kibitz.go.gtp.lines import Refusal, integer, number
from kibitz.go.gtp.requests import Request, request_of
from kibitz.go.player import Player, Update
from kibitz.go.points import (
    COLOURS,
    LARGEST,
    PASS,
    RESIGN,
    Colour,
    IllegalMoveError,
    colour_of,
    place_of,
    star_points,
    vertices,
)  # fmt: skip
from kibitz.go.record import GameRecord
from kibitz.go.rules import AREA, Rules, rules_of, settings_of, with_settings
from kibitz.go.search.options import MOST_PLAYOUTS
from kibitz.go.search.results import Analysis
from kibitz.go.search.search import NO_BARS, Barred

_Display = Callable[[Analysis, Request], str]
# Lizzie takes the second number for Leela Zero's, whose analysis commands are those of 0.17.
_VERSION = f"0.17.0+kibitz.{__version__}"
_MOST_TO_PONDER = 1_000_000  # playouts, so that an abandoned game does not keep the cores busy


class Session:
    def __init__(self, player: Player, channel: Channel, rules: Rules | None, name: str) -> None:
        self._player, self._channel, self._name = player, channel, name
        self._board, self._chosen_rules, self._has_komi = Board(rules=rules or AREA), rules, False
        self._answered: Board | None = None  # by its own last move
        self._settings: Clock | None = None
        self._clocks: dict[Colour, Clock] = {}
        self._periods = False  # whether time_left counts Japanese periods, in place of stones
        self.over = False

    def ponder(self) -> None:
        """Search on the opponent's time, until more input comes. The next search keeps the tree."""
        if self._board is self._answered and self._player.reuse and not self._board.over:
            stop = self._channel.interrupted
            self._player.analyze(self._board, playouts=_MOST_TO_PONDER, stop=stop)

    @command()
    def protocol_version(self) -> str:
        return "2"

    @command()
    def name(self) -> str:
        return self._name

    @command()
    def version(self) -> str:
        return _VERSION

    @command()
    def known_command(self, name: str) -> str:
        return str(name in COMMANDS).lower()

    @command()
    def list_commands(self) -> str:
        return "\n".join(COMMANDS)

    @command()
    def quit(self) -> None:
        self.over = True

    @command()
    def boardsize(self, size: str) -> None:
        if not 2 <= integer(size) <= LARGEST:
            raise Refusal("unacceptable size", f"the board's size is from 2 to {LARGEST}")
        self._board = Board(int(size), self._board.komi, rules=self._board.rules)
        self._reset_clocks()

    @command()
    def clear_board(self) -> None:
        self.boardsize(str(self._board.size))

    @command()
    def komi(self, komi: str) -> None:
        self._board, self._has_komi = self._board.with_komi(number(komi)), True

    @command()
    def get_komi(self) -> str:
        return f"{self._board.komi:g}"

    @command()
    def fixed_handicap(self, stones: str) -> str:
        try:
            points = star_points(self._board.size, integer(stones))
        except InputError as error:
            raise Refusal("invalid number of stones", error) from None
        self.set_free_handicap(*points)
        return " ".join(points)

    @command()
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

    @command()
    def set_free_handicap(self, *points: str) -> None:
        self._check_empty()
        try:
            if not 2 <= len({place_of(x, self._board.size) for x in points}) == len(points):
                raise InputError("a handicap is two or more different points")
            empty = Board(self._board.size, self._board.komi, rules=self._board.rules)
            self._board = empty.set_up(points, mover="white").with_handicap(len(points))
        except InputError as error:
            raise Refusal("bad vertex list", error) from None

    def _check_empty(self) -> None:
        if any(map(self._board.stones, COLOURS)):
            raise Refusal("board not empty")

    @command()
    def play(self, colour: str, move: str) -> None:
        try:
            self._board = self._board.play(move, colour)
        except IllegalMoveError as error:
            raise Refusal("illegal move", error) from None

    @command()
    def undo(self) -> None:
        if not self._board.moves:
            raise Refusal("cannot undo")
        self._board = self._board.undo()

    @command()
    def genmove(self, colour: str) -> str:
        return self._move(colour_of(colour))

    @command("kgs-genmove_cleanup")
    def genmove_cleanup(self, colour: str) -> str:
        return self._move(colour_of(colour), cleanup=True)

    @command()
    def reg_genmove(self, colour: str) -> str:
        return self._player.choose(self._board.set_up(mover=colour))

    def _move(
        self,
        colour: Colour,
        cleanup: bool | None = None,
        update: Update | None = None,
        avoid: Barred = NO_BARS,
    ) -> str:
        board = self._board.set_up(mover=colour)
        clock = self._clocks.get(colour)
        began = time.monotonic()
        move = self._player.choose(
            board,
            cleanup=cleanup,
            update=update,
            avoid=avoid,
            clock=clock.allowance(board) if clock else None,
        )
        if clock:
            clock.spend(time.monotonic() - began)
        if move != RESIGN:
            self._board = self._answered = self._board.play(move, colour)
        return move

    @command()
    def time_settings(self, main: str, period: str, stones: str) -> None:
        clock = Clock(number(main, 0), number(period, 0), integer(stones, 0))
        unlimited = clock.period and not clock.stones
        self._settings = None if unlimited else clock if clock.period else Clock(clock.main)
        self._periods = False
        self._reset_clocks()

    @command("kgs-time_settings")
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

    @command()
    def time_left(self, colour: str, seconds: str, stones: str) -> None:
        player, left, count = colour_of(colour), number(seconds), integer(stones, 0)
        self._clocks.setdefault(player, Clock(left)).set(
            left, min(count, 1) if self._periods else count
        )

    def _reset_clocks(self) -> None:
        self._clocks = {x: replace(self._settings) for x in COLOURS} if self._settings else {}

    @command()
    def final_score(self) -> str:
        return result_of(self._board.score(self._player.dead_stones(self._board)))

    @command()
    def final_status_list(self, status: str) -> str:
        if status.lower() not in ("alive", "dead", "seki"):
            raise InputError(f"syntax error: a status is alive, dead or seki, not {quoted(status)}")
        dead = self._player.dead_stones(self._board)
        statuses = dict.fromkeys(self._board.seki(dead), "seki") | dict.fromkeys(dead, "dead")
        stones = (x for x in vertices(self._board.size) if self._board[x])
        return " ".join(x for x in stones if statuses.get(x, "alive") == status.lower())

    @command()
    def showboard(self) -> str:
        return f"\n{self._board}"

    @command()
    def loadsgf(self, file: str, move: str | None = None) -> None:
        before = None if move is None else integer(move, 1)
        try:
            record = GameRecord(file)
            if record.assumes_rules and self._chosen_rules:
                record = GameRecord(file, rules=self._chosen_rules)
        except InputError as error:
            raise Refusal("cannot load file", error) from None
        self._board = record.position(before and min(before, len(record.board.moves) + 1))
        self._has_komi = True
        for note in record.notes:
            self._channel.explain(f"{file}: {note}")

    @command("kgs-game_over")
    def game_over(self) -> None:
        self._answered = None
        self._reset_clocks()

    @command("kgs-rules")
    @command("kata-set-rules")
    def set_rules(self, *name_or_json: str) -> None:
        if not (text := " ".join(name_or_json)).startswith("{"):
            return self._adopt(rules_of(text))
        try:
            settings = json.loads(text)
        except (ValueError, RecursionError):
            raise InputError(f"syntax error: {quoted(text)} is not JSON") from None
        return self._adopt(with_settings(AREA, settings))

    @command("kata-set-rule")
    def set_rule(self, name: str, value: str) -> None:
        self._adopt(with_settings(self._board.rules, {name: value}))

    def _adopt(self, rules: Rules) -> None:
        self._board, self._chosen_rules = self._board.with_rules(rules), rules
        if not self._has_komi:
            self._board = self._board.with_komi(rules.komi)

    @command("kata-get-rules")
    def get_rules(self) -> str:
        return json.dumps(settings_of(self._board.rules), separators=(",", ":"))

    @command("lz-analyze")
    def leela_analyze(self, *arguments: str) -> None:
        self._analyze(request_of(arguments, self._board), displays.leela_info)

    @command("kata-analyze")
    def kata_analyze(self, *arguments: str) -> None:
        self._analyze(request_of(arguments, self._board), displays.kata_info)

    @command()
    def stop(self) -> None:
        """Any command ends an analysis. This is KataGo's one that does nothing else."""

    @command("lz-genmove_analyze")
    def leela_genmove(self, *arguments: str) -> str:
        return self._move_aloud(request_of(arguments, self._board), displays.leela_info)

    @command("kata-genmove_analyze")
    def kata_genmove(self, *arguments: str) -> str:
        return self._move_aloud(request_of(arguments, self._board), displays.kata_info)

    def _analyze(self, request: Request, display: _Display) -> None:
        last = self._player.analyze(
            self._board.set_up(mover=request.colour),
            playouts=MOST_PLAYOUTS,
            avoid=request.avoid,
            stop=self._channel.interrupted,
            update=self._streaming(request, display),
        )
        self._channel.stream(display(last, request))

    def _move_aloud(self, request: Request, display: _Display) -> str:
        update = self._streaming(request, display)
        return f"play {self._move(request.colour, update=update, avoid=request.avoid)}"

    def _streaming(self, request: Request, display: _Display) -> Update:
        due = 0.0
        self._channel.stream("")

        def update(analysis: Analysis) -> None:
            nonlocal due
            if analysis.candidates and time.monotonic() >= due:
                due = time.monotonic() + request.interval
                self._channel.stream(display(analysis, request))

        return update

    @command("gogui-analyze_commands")
    def analyze_commands(self) -> str:
        return "\n".join(displays.GOGUI_COMMANDS)

    @command("kibitz-best_moves")
    def best_moves(self) -> str:
        return displays.gogui_best_moves(self._player.analyze(self._board))

    @command("kibitz-ownership")
    def ownership(self) -> str:
        return displays.gogui_ownership(self._player.analyze(self._board))
