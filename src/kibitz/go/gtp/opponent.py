"""Another engine as a player, for one game."""

import json
from dataclasses import replace

from kibitz.core.tasks.executors import Stop
from kibitz.go.board import Board, steps_of
from kibitz.go.gtp.client import Client, EngineFailure
from kibitz.go.points import vertices
from kibitz.go.rules import AREA, settings_of

_CLEANUP = "kgs-genmove_cleanup"


class Opponent:
    """Raises `EngineFailure`. `seconds` are for each of its answers."""

    def __init__(self, command: str, stop: Stop = bool) -> None:
        self.client = Client(command, stop)
        self._told, self._genmove = 0, "genmove"

    def begin(self, board: Board, seconds: float) -> None:
        """From a board that has only a handicap, if that."""
        known, rules = self._optional("list_commands", seconds).split(), board.rules
        if _CLEANUP in known and not rules.territory:
            self._genmove = _CLEANUP  # the referee will count dead stones as alive
        if rules != AREA and "kata-set-rules" in known:
            settings = settings_of(replace(rules, compensation="0", cleanup=not rules.territory))
            self.client.ask(
                f"kata-set-rules {json.dumps(settings, separators=(',', ':'))}", seconds
            )
        elif rules.territory and "kgs-rules" in known:
            self._optional("kgs-rules japanese", seconds)
        # Engines differ on what a handicap is worth, so they get plain stones and a larger komi.
        komi = board.komi + board.compensation
        for line in f"boardsize {board.size}", "clear_board", f"komi {komi:g}":
            self.client.ask(line, seconds)
        for name, stone in zip(vertices(board.size), steps_of(board)[0].stones, strict=True):
            if stone:
                self.client.ask(f"play black {name}", seconds)

    def choose(self, board: Board, seconds: float) -> str:
        for colour, move in board.moves[self._told :]:
            self.client.ask(f"play {colour} {move}", seconds)
        self._told = len(board.moves) + 1
        return self.client.ask(f"{self._genmove} {board.mover}", seconds)

    def _optional(self, line: str, seconds: float) -> str:
        try:
            return self.client.ask(line, seconds)
        except EngineFailure as failure:
            if not str(failure).startswith("refused"):
                raise
            return ""
