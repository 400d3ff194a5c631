"""How soon the pages draw best plays and list a library; and memory under many clients."""

import argparse
import base64
import json
import random
import secrets
import shutil
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from os import environ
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
def serving(games: Sequence[Game] = (), count: int = 0) -> Iterator[tuple[str, int]]:
    with tempfile.TemporaryDirectory() as home:
        stock(Path(home), games, count)
        command, env = [*KIBITZ, "serve", "--port", "0"], environ | {"KIBITZ_HOME": home}
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            try:
                yield server.stdout.readline().split()[-1], server.pid
            finally:
                server.terminate()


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
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{url}library")
        page.wait_for_selector("#games li")
        for text in _SEARCHES:
            times = [page.evaluate(_TIMED, ["#games", "search", text]) for _ in range(10)]
            report(f"{count:,} games, searched for {text!r}", times)
        best_plays(page, url, games, "")
        form = {"rollouts": 10**9, "time": 600, "cgp": Position(rack="AEJKORS").cgp}
        with httpx.stream("POST", f"{url}api/scrabble/simulate", json=form, trust_env=False):
            best_plays(page, url, games, ", during a simulation")


class Visitor:
    def __init__(self, client: httpx.Client, positions: list[Position], seed: int) -> None:
        self._client, self._positions, self._chance = client, positions, random.Random(seed)
        self.statuses = Counter[int]()

    def _post(self, path: str, **form: object) -> Any:
        response = self._client.post(path, json=form)
        last = json.loads(response.text.splitlines()[-1])
        self.statuses[last.get("status", response.status_code)] += 1
        return last

    def act(self) -> None:
        cgp = self._chance.choice(self._positions).cgp
        self._post("scrabble/position", cgp=cgp)
        match self._chance.randrange(12):
            case 0:
                self._post("scrabble/simulate", cgp=cgp, time=0.2)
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
                found = self._client.get("library", params={"search": Position(cgp).rack[:2]})
                self.statuses[found.status_code] += 1
            case _:
                self._post("words/anagram", text=Position(cgp).rack, sub=True)

    def _analyse(self, cgp: str) -> None:
        shown = self._post(_ANALYSES, cgp=cgp, key=secrets.token_hex())
        for intent in {"do": "play", "move": shown["moves"][0]["move"]}, {"do": "undo"}:
            place = {"revision": shown["revision"], "at": shown["at"]}
            shown = self._post(f"{_ANALYSES}/{shown['id']}/intents", intent=intent, **place)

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


def crowd(url: str, pid: int, positions: list[Position], clients: int, seconds: float) -> None:
    end = time.monotonic() + seconds

    def visit(seed: int) -> Counter[int]:
        with httpx.Client(base_url=f"{url}api", timeout=120, trust_env=False) as client:
            visitor = Visitor(client, positions, seed)
            while time.monotonic() < end:
                visitor.act()
                time.sleep(0.5)
            return visitor.statuses

    with ThreadPoolExecutor(clients) as pool:
        visits, sizes = pool.map(visit, range(clients)), []
        for _ in range(50):
            time.sleep(seconds / 50)
            sizes.append(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) / 256)
        print(f"{clients} clients for {seconds:g} s, by status: {dict(sum(visits, Counter()))}")
    print(
        "MB, by fifths of the run:", *(f"{median(sizes[n : n + 10]):.0f}" for n in range(0, 50, 10))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=5000, help="in the library")
    parser.add_argument("--timed", type=int, default=5, help="games to go through in the browser")
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=300, help="for which they go on")
    given, engine = parser.parse_args(), Engine()
    games = [played(engine, seed) for seed in range(max(given.timed, 20))]
    with serving(games, given.games) as (url, pid):
        if given.timed:
            pages(url, games[: given.timed], given.games)
        if given.clients:
            crowd(url, pid, game_positions(engine, 100), given.clients, given.seconds)


if __name__ == "__main__":
    main()
