"""How soon best plays follow an edit in the browser; and the server under many clients."""

import argparse
import json
import random
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from os import environ
from pathlib import Path
from statistics import median
from typing import Any

import httpx
from playwright.sync_api import sync_playwright

from benchmarks.harness import KIBITZ, game_positions
from kibitz.fair import Seat
from kibitz.scrabble import Engine, Position

# From the edit to the frame after the one that draws the new list.
_EDIT = """(cgp) => new Promise((resolve) => {
  const began = performance.now();
  const end = () => resolve(performance.now() - began);
  const done = () => requestAnimationFrame(() => setTimeout(end));
  const watcher = new MutationObserver(() => (watcher.disconnect(), done()));
  watcher.observe(document.getElementById("plays"), { childList: true });
  document.getElementById("cgp").value = cgp;
  document.getElementById("load").requestSubmit();
})"""


@contextmanager
def serving() -> Iterator[tuple[str, int]]:
    with tempfile.TemporaryDirectory() as home:
        command, env = [*KIBITZ, "serve", "--port", "0"], environ | {"KIBITZ_HOME": home}
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            try:
                yield server.stdout.readline().split()[-1], server.pid
            finally:
                server.terminate()


def edits(url: str, positions: list[Position]) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(url)
        page.wait_for_selector(".tracking")

        def timed(state: str) -> None:
            times = sorted(page.evaluate(_EDIT, x.cgp) for x in positions)
            high = times[len(times) * 95 // 100]
            print(f"{state}: median {median(times):.0f} ms, 95% {high:.0f}, worst {times[-1]:.0f}")

        timed("An edit")
        form = {"rollouts": 10**9, "time": 600, "cgp": Position(rack="AEJKORS").cgp}
        with httpx.stream("POST", f"{url}api/scrabble/simulate", json=form, trust_env=False):
            timed("While a simulation runs")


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
            case _:
                self._post("words/anagram", text=Position(cgp).rack, sub=True)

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
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=300)
    given = parser.parse_args()
    positions = game_positions(Engine(), 100)
    with serving() as (url, pid):
        edits(url, positions)
        if given.clients:
            crowd(url, pid, positions, given.clients, given.seconds)


if __name__ == "__main__":
    main()
