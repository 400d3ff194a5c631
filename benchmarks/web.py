"""How soon the pages draw best plays and list a library; memory in mixed use; and crashes."""

import argparse
import base64
import json
import os
import random
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import Any

import httpx
from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import KIBITZ, game_positions
from kibitz.fair import Seat, SeededSource
from kibitz.scrabble import Engine, Game, GameRecord, Position
from kibitz.scrabble.rules.setting import UserChoices
from kibitz.web.api.forms import Upload
from kibitz.web.api.scrabble.analyses import sources, view
from kibitz.web.server.store import Store

_ANALYSES = "scrabble/analyses"
_PARTS, _READINGS = 6, 20  # of the mixed use, and of memory in each part
_SEARCHES = "", "player 4217", "ER", "no such words"
# From an action to the frame after the one that draws what it asked for.
_TIMED = """([selector, action, value]) => new Promise((resolve) => {
  const $ = (id) => document.getElementById(id);
  const type = (id) => { $(id).value = value; $(id).dispatchEvent(new Event("input")); };
  const began = performance.now();
  const end = () => resolve(performance.now() - began);
  const done = () => requestAnimationFrame(() => setTimeout(end));
  const watcher = new MutationObserver(() => (watcher.disconnect(), done()));
  watcher.observe(document.querySelector(selector), { childList: true });
  if (action === "step") dispatchEvent(new KeyboardEvent("keydown", { key: value }));
  else if (action === "load") { $("cgp").value = value; $("load").requestSubmit(); }
  else if (action === "move") { $("move").value = value; type("move"); $("turn").requestSubmit(); }
  else type(action);
})"""


def played(engine: Engine, seed: int) -> Game:
    game = Game(engine, source=SeededSource(seed))
    while not game.over:
        game.play(engine.best(game.view().position))
    return game


def file_of(game: Game) -> dict[str, str]:
    return {"name": "game.gcg", "content": base64.b64encode(game.to_gcg().encode()).decode()}


def stock(home: Path, games: Sequence[Game], count: int) -> None:
    """The library holds these games over and over, each time with other players."""
    analyses = [sources.from_file(Upload(**file_of(x)), UserChoices(), None) for x in games]
    entries = [(x.saved().model_dump(mode="json"), *view.listing(x)[1:]) for x in analyses]
    with closing(Store(home / "data" / "web.sqlite")) as store:
        for number in range(count):
            content, detail, text = entries[number % len(entries)]
            title = f"Player {number} vs Player {number + 1}"
            store.add("analysis", title, content, detail=detail, text=text)


@contextmanager
def serving(home: Path) -> Iterator[tuple[str, int]]:
    """A server's address, and its process's id."""
    command, env = [*KIBITZ, "serve", "--port", "0"], os.environ | {"KIBITZ_HOME": str(home)}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield server.stdout.readline().split()[-1], server.pid
        finally:
            server.terminate()


def api(url: str) -> httpx.Client:
    return httpx.Client(base_url=f"{url}api", timeout=120, trust_env=False)


def report(what: str, times: list[float]) -> None:
    times = sorted(times)
    high = times[len(times) * 95 // 100]
    print(f"{what}: median {median(times):.0f} ms, 95% {high:.0f}, worst {times[-1]:.0f}")


def best_plays(page: Page, url: str, games: list[Game], state: str) -> None:
    """After each way in which a position changes."""
    times = defaultdict[str, list[float]](list)

    def timed(what: str, action: str, value: str) -> None:
        times[what].append(page.evaluate(_TIMED, ["#plays .scroll", action, value]))

    for game in games:
        form = {"file": file_of(game), "key": secrets.token_hex()}
        page.goto(
            f"{url}analysis/{page.request.post(f'{url}api/{_ANALYSES}', data=form).json()['id']}"
        )
        page.wait_for_selector("#plays tr")
        turns = [x for x in game.events if x.turn][:20]
        for _ in turns:
            timed("A step through a game", "step", "ArrowRight")
        record = GameRecord.from_text(game.to_gcg())
        for turn in range(1, len(turns) + 1):
            timed("A CGP loaded", "load", record.position(turn).cgp)
        page.goto(url)
        page.wait_for_selector(".tracking")
        for event in turns:
            timed("A rack typed", "rack", event.rack)
            timed("That rack and a move saved", "move", event.move)
            page.wait_for_selector(f"#sheet li:nth-child({(event.turn or 0) + 1})")
    for what, found in times.items():
        report(f"{what}{state}", found)


def pages(url: str, games: list[Game], count: int) -> None:
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-headless-shell")
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.goto(f"{url}library")
        page.wait_for_selector("#games li")
        for text in _SEARCHES:
            times = [page.evaluate(_TIMED, ["#games", "search", text]) for _ in range(10)]
            report(f"{count:,} games, searched for {text!r}", times)
        best_plays(page, url, games, "")
        form = {"rollouts": 10**9, "time": 600, "cgp": Position(rack="AEJKORS").cgp}
        with api(url) as client, client.stream("POST", "scrabble/simulate", json=form):
            best_plays(page, url, games, ", during a simulation")
            if [x["state"] for x in client.get("jobs").json()] != ["running"]:
                sys.exit("The simulation ended before the timing did.")


class Visitor:
    def __init__(
        self, client: httpx.Client, games: list[Game], positions: list[Position], seed: int
    ) -> None:
        self._client, self._games, self._positions = client, games, positions
        self._chance, self.statuses = random.Random(seed), Counter[int]()

    def _get(self, path: str, **query: str) -> Any:
        response = self._client.get(path, params=query)
        self.statuses[response.status_code] += 1
        return response.json()

    def _post(self, path: str, **form: object) -> Any:
        response = self._client.post(path, json=form)
        last = json.loads(response.text.splitlines()[-1])
        self.statuses[last.get("status", response.status_code)] += 1
        return last

    def act(self) -> None:
        cgp = self._chance.choice(self._positions).cgp
        shown = self._post("scrabble/position", cgp=cgp)
        match self._chance.randrange(14):
            case 0:
                search = "simulate" if Position(cgp).bag_size > 1 else "solve"
                self._post(f"scrabble/{search}", cgp=cgp, time=0.2)
            case 1:
                self._post("go/analyze", sgf="(;SZ[9];B[ee])", time=0.2)
            case 2:
                self._post("wordle/hint", clues=["party:-Y---"])
            case 3:
                self._play()
            case 4:
                self._play_go()
            case 5:
                self._analyse(cgp)
            case 6:
                self._get("library", search=Position(cgp).rack[:2])
            case 7:
                self._review()
            case 8:
                self._study(Position(cgp).rack)
            case 9 if Position(cgp).bag_size > 7:
                self._post("scrabble/explain", cgp=cgp, move=shown["moves"][0]["move"], rollouts=50)
            case _:
                self._post("words/anagram", text=Position(cgp).rack, sub=True)

    def _analyse(self, cgp: str) -> None:
        shown = self._post(_ANALYSES, cgp=cgp, key=secrets.token_hex())
        for intent in {"do": "play", "move": shown["moves"][0]["move"]}, {"do": "undo"}:
            place = {"revision": shown["revision"], "at": shown["at"]}
            shown = self._post(f"{_ANALYSES}/{shown['id']}/intents", intent=intent, **place)

    def _review(self) -> None:
        files = [file_of(self._chance.choice(self._games))]
        path = f"reviews/{self._post('reviews', files=files, time=0)['result']['id']}"
        self._get(path)
        self._get(f"{path}/games/1")

    def _study(self, rack: str) -> None:
        self._post(
            "study/cards", words=self._post("words/anagram", text=rack, sub=True)["words"][:2]
        )
        if card := self._get("study/words")["card"]:
            self._post(f"study/words/{card['id']}/attempts", text="", final=True)

    def _play_go(self) -> None:
        size = self._chance.choice([9, 13, 19])
        game = self._post("go/games", size=size, colour="white", playouts=200)
        self._post(f"go/games/{game['id']}/bot", revision=game["revision"])

    def _play(self) -> None:
        seat = Seat("player")
        game = self._post("scrabble/games", commitment=seat.commitment, bot="static", first=False)
        seat.join(game["header"])
        while game["next"] != "player":
            link = {"link": seat.release(game["offer"])} if game["offer"] else {}
            path = f"scrabble/games/{game['id']}/{'links' if link else 'bot'}"
            game = self._post(path, revision=game["revision"], **link)


def crowd(url: str, pid: int, games: list[Game], given: argparse.Namespace) -> None:
    positions, seconds = game_positions(Engine(), 100), given.seconds
    end, began = time.monotonic() + seconds, _cpu_seconds(pid)

    def visit(seed: int) -> Counter[int]:
        with api(url) as client:
            visitor = Visitor(client, games, positions, seed)
            while time.monotonic() < end:
                visitor.act()
                time.sleep(given.pause)
            return visitor.statuses

    with ThreadPoolExecutor(given.clients) as pool:
        visits = pool.map(visit, range(given.clients))
        for part in range(1, _PARTS + 1):
            sizes = []
            for _ in range(_READINGS):
                time.sleep(seconds / _PARTS / _READINGS)
                sizes.append(_megabytes(pid))
            held = f"median {median(sizes):.0f} MB, most {max(sizes):.0f}"
            used = f"{_cpu_seconds(pid) - began:.0f} CPU s so far"
            print(f"Part {part} of {_PARTS}: {held}; {used}", flush=True)
        print(
            f"{given.clients} clients for {seconds:g} s: {dict(sum(visits, Counter()))} by status"
        )


def _megabytes(pid: int) -> float:
    return (
        int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20
    )


def _cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def crashes(home: Path, count: int) -> None:
    """The server is killed at a random moment, while a client edits an analysis."""
    chance, answered = random.Random(0), dict[str, int]()
    for _ in range(count):
        with serving(home) as (url, pid), api(url) as client, suppress(httpx.TransportError):
            shown = client.post(_ANALYSES, json={"key": secrets.token_hex()}).json()
            answered[id := shown["id"]] = 0
            threading.Timer(chance.uniform(0.1, 0.5), os.kill, (pid, signal.SIGKILL)).start()
            while True:
                rack = "".join(chance.sample("ABCDEFGHILMNOPRSTU", 7))
                form = {"revision": shown["revision"], "at": shown["at"]}
                form["intent"] = {"do": "rack", "rack": rack}
                shown = client.post(f"{_ANALYSES}/{id}/intents", json=form).json()
                answered[id] = shown["revision"]
    with serving(home) as (url, _), api(url) as client:
        kept = {x: client.get(f"{_ANALYSES}/{x}").json().get("revision", 0) for x in answered}
    lost = sum(max(answered[x] - kept[x], 0) for x in answered)
    print(f"{count} times kill -9: {lost} lost of {sum(answered.values()):,} answered changes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=5000, help="in the library")
    parser.add_argument("--timed", type=int, default=5, help="games to go through in the browser")
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=300, help="for which they go on")
    parser.add_argument("--pause", type=float, default=0.5, help="after each thing that one does")
    parser.add_argument("--kills", type=int, default=20, help="of the server, in mid-edit")
    given, engine = parser.parse_args(), Engine()
    games = [played(engine, seed) for seed in range(max(given.timed, 20))]
    with tempfile.TemporaryDirectory() as folder:
        stock(home := Path(folder), games, given.games)
        with serving(home) as (url, pid):
            if given.timed:
                pages(url, games[: given.timed], given.games)
            if given.clients:
                crowd(url, pid, games, given)
        if given.kills:
            crashes(home, given.kills)


if __name__ == "__main__":
    main()
