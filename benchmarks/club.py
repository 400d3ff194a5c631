"""Many games between people at once, over TLS, with a `kill -9` in the middle.

It times each move from its request until the other seat has it, and fails if an answered move is
lost or a deal does not verify. The players speak bare HTTP, as a full client would take more of the
machine than the server does.
"""

import argparse
import asyncio
import json
import random
import re
import secrets
import ssl
import subprocess
import tempfile
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field
from os import environ, sysconf
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.harness import KIBITZ
from kibitz.fair import Seat, verify
from kibitz.scrabble import Engine

_TOKEN = secrets.token_hex(16)
_LINKS = 150
_TARGET = 100  # milliseconds, at the 95th percentile
_CUT_OFF = (OSError, asyncio.IncompleteReadError)
_Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Server:
    def __init__(self, home: str) -> None:
        self.home, self.port = home, 0
        self.start()
        self.trust = ssl.create_default_context(cafile=Path(home, "data", "certificate.pem"))

    def start(self) -> None:
        command = [*KIBITZ, "serve", "--tls", "--port", str(self.port)]
        env = environ | {"KIBITZ_HOME": self.home, "KIBITZ_TOKEN": _TOKEN}
        self.process = subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.port = int(self.process.stdout.readline().rpartition(":")[2].partition("/")[0])

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def megabytes(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) / 256

    def cpu(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / sysconf("SC_CLK_TCK")

    async def connect(self) -> _Connection:
        return await asyncio.open_connection("127.0.0.1", self.port, ssl=self.trust)


@dataclass
class Run:
    server: Server
    engine: Engine
    think: float
    is_timed: bool = False
    is_ending: bool = False
    listening: int = 0
    moves: int = 0
    verified: int = 0
    shown: list[float] = field(default_factory=list)  # until the other seat sees the move
    drawn: list[float] = field(default_factory=list)  # until it has the draw too, and may reply


@dataclass
class Sheet:
    """What the players of one game have been told."""

    id: str = ""
    answered: dict[int, str] = field(default_factory=dict)  # moves, by their place on the sheet
    sent: tuple[int, float] | None = None  # the seat whose move is being timed, and since when
    is_shown: bool = False


async def _ask(connection: _Connection, path: str, secret: str, form: object = None) -> int:
    """Returns the length of the answer, if it gives one."""
    (reader, writer), body = connection, json.dumps(form).encode() if form else b""
    head = (
        f"{'POST' if form else 'GET'} /api/club/games{path} HTTP/1.1\r\nhost: localhost\r\n"
        f"authorization: Bearer {secret}\r\ncontent-type: application/json\r\n"
        f"content-length: {len(body)}\r\n\r\n"
    )
    writer.write(head.encode() + body)
    answer = await reader.readuntil(b"\r\n\r\n")
    assert answer.startswith(b"HTTP/1.1 20"), (path, answer)
    return int(answer.partition(b"content-length: ")[2].partition(b"\r")[0] or 0)


class Player:
    def __init__(self, run: Run, sheet: Sheet, name: str) -> None:
        self._run, self._sheet = run, sheet
        self._connection: _Connection | None = None
        self.seat, self.key = Seat(name, _LINKS), secrets.token_hex(32)
        self._slips = 0

    async def post(self, path: str, form: object, secret: str = "") -> Any:
        self._connection = self._connection or await self._run.server.connect()
        length = await _ask(self._connection, path, secret or self.key, form)
        return json.loads(await self._connection[0].readexactly(length) or "null")

    def hang_up(self) -> None:
        if self._connection:
            self._connection[1].close()
        self._connection = None

    async def _states(self) -> AsyncGenerator[dict[str, Any], None]:
        reader, writer = connection = await self._run.server.connect()
        try:
            await _ask(connection, f"/{self._sheet.id}/events", self.key)
            self._run.listening += 1
            try:
                while True:
                    chunk = await reader.readexactly(int(await reader.readuntil(b"\r\n"), 16) + 2)
                    yield json.loads(chunk.removeprefix(b"data: "))
            finally:
                self._run.listening -= 1
        finally:
            writer.close()

    async def play(self, chance: random.Random, pace: float) -> dict[str, Any]:
        """Returns the last state."""
        while True:
            moved = released = None
            try:
                async with aclosing(self._states()) as states:
                    async for game in states:
                        self._note(game)
                        if game["next"] == "over":
                            return game
                        is_dealt = "position" in game  # until then, a link that waits may lapse
                        if (offer := game["offer"]) and (offer != released or not is_dealt):
                            await self._release(released := offer)
                        elif game.get("choices") and game["revision"] != moved:
                            moved = game["revision"]
                            await asyncio.sleep(chance.uniform(0, 2 * pace * self._run.think))
                            await self._move(game)
            except _CUT_OFF:
                self.hang_up()
                await asyncio.sleep(chance.uniform(0.25, 1))

    def _note(self, game: dict[str, Any]) -> None:
        run, sheet, now = self._run, self._sheet, time.perf_counter()
        if sheet.sent and sheet.sent[0] != game["seat"]:
            has_drawn = game["next"] == "over" or game["choices"]
            if not sheet.is_shown and (has_drawn or game["next"] == "link"):
                sheet.is_shown = True
                run.shown.append(now - sheet.sent[1])
            if has_drawn:
                run.drawn.append(now - sheet.sent[1])
                sheet.sent = None
        if not self._slips:
            self.seat.join(game["header"])
        for slip in game["slips"][self._slips :]:
            self.seat.take(slip)
        self._slips = len(game["slips"])

    async def _release(self, offer: dict[str, Any]) -> None:
        if offer["hidden"]:
            self.seat.ask(play=offer["receipt"]["play"], exchange=offer["hidden"]["exchange"])
        form = {"number": offer["receipt"]["number"], "link": self.seat.release(offer)}
        await self.post(f"/{self._sheet.id}/links", form)

    async def _move(self, game: dict[str, Any]) -> None:
        run, sheet, place = self._run, self._sheet, len(game["rows"])
        assert place not in sheet.answered, f"an answered move was lost: {sheet.answered[place]}"
        move = "resign" if run.is_ending else run.engine.best(game["position"]["cgp"]).text
        if run.is_timed:
            sheet.sent, sheet.is_shown = (game["seat"], time.perf_counter()), False
        await self.post(f"/{sheet.id}/moves", {"revision": game["revision"], "move": move})
        sheet.answered[place] = move
        run.moves += 1


async def _seated(run: Run, sheet: Sheet) -> list[Player]:
    while True:
        players = first, second = [Player(run, sheet, name) for name in ("Ann", "Bob")]
        ann, bob = (
            {"name": x.seat.name, "key": x.key, "commitment": x.seat.commitment} for x in players
        )
        try:
            made = await first.post("", ann, _TOKEN)
            sheet.id = made["id"]
            await second.post(f"/{sheet.id}/seat", bob, made["invitation"])
            return players
        except _CUT_OFF:
            await asyncio.sleep(1)


async def table(run: Run, chance: random.Random, delay: float, sheets: list[Sheet]) -> None:
    """One game after another. Each has a pace of its own, so that they do not end together."""
    await asyncio.sleep(delay)
    while not run.is_ending:
        sheets.append(sheet := Sheet())
        players, pace = await _seated(run, sheet), chance.uniform(0.5, 1.5)
        ends = await asyncio.gather(*(x.play(chance, pace) for x in players))
        game = ends[0]
        for place, move in sheet.answered.items():
            row = max((x["rows"][place] for x in ends), key=lambda x: x["rack"])  # the mover's
            assert move == "resign" or re.sub(r"\((.*?)\)", _dots, row["move"]) == move, (row, move)
        result = await asyncio.to_thread(
            verify, game["record"], [x.seat.receipts() for x in players]
        )
        assert result, result.error
        run.verified += 1
        sheets.remove(sheet)
        for player in players:
            player.hang_up()


def _dots(through: re.Match[str]) -> str:
    return "." * len(through[1])


async def stretch(run: Run, name: str, seconds: float) -> None:
    cpu, moves, games, sizes = run.server.cpu(), run.moves, run.verified, []
    run.is_timed, run.shown, run.drawn = True, [], []
    for _ in range(5):
        await asyncio.sleep(seconds / 5)
        sizes.append(run.server.megabytes())
    run.is_timed, moves = False, run.moves - moves
    if not (moves and run.drawn):
        raise SystemExit("No move was finished; give more --seconds, or use a quieter machine.")
    each = 1000 * (run.server.cpu() - cpu) / moves
    print(f"{name}: {moves / seconds:.1f} moves a second, at {each:.1f} ms of server CPU each")
    for what, times in ("sees the move", run.shown), ("can reply", run.drawn):
        times = sorted(1000 * x for x in times)
        found = median(times), times[len(times) * 95 // 100], times[-1]
        figures = "median {:.0f} ms, 95% {:.0f}, worst {:.0f}".format(*found)
        verdict = "within" if found[1] <= _TARGET else "OVER"
        print(f"  The other seat {what}: {figures}; {verdict} the target of {_TARGET} ms")
    print("  MB, after each fifth:", *(f"{x:.0f}" for x in sizes), end="; ")
    print(f"{sizes[-1] / sizes[2] - 1:+.1%} in the last two; {run.verified - games} games ended")


async def direct(run: Run, games: int, seconds: float, sheets: list[Sheet]) -> None:
    async def all_listening() -> None:
        while run.listening < 2 * games * 0.98:  # a few are between games
            await asyncio.sleep(0.1)

    await all_listening()
    await stretch(run, "Before the crash", seconds / 2)
    run.server.kill()
    began = time.monotonic()
    for sheet in sheets:
        sheet.sent = None
    await asyncio.to_thread(run.server.start)
    await asyncio.sleep(3 * run.think)  # by when every player has noticed
    await all_listening()
    print(f"Timing resumes {time.monotonic() - began:.0f} s after the kill -9")
    await stretch(run, "After it", seconds / 2)
    run.is_ending = True


async def all_games(run: Run, games: int, seconds: float) -> None:
    sheets = list[Sheet]()
    tables = [table(run, random.Random(n), n / 20, sheets) for n in range(games)]
    await asyncio.gather(direct(run, games, seconds, sheets), *tables)
    print(f"All {run.moves:,} answered moves were kept, and all {run.verified} deals verify")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="at once")
    parser.add_argument("--think", type=float, default=5, help="mean seconds for a move")
    parser.add_argument("--seconds", type=float, default=480, help="that are timed")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        server = Server(home)
        try:
            asyncio.run(all_games(Run(server, Engine(), given.think), given.games, given.seconds))
        finally:
            server.kill()


if __name__ == "__main__":
    main()
