import base64
import os
import subprocess
import sys
from pathlib import Path

from kibitz.fair import Seat

DOCS = Path(__file__).parents[2] / "docs"
EMPTY = "/".join(["15"] * 15)
CAT = "15/15/15/15/15/15/15/6CAT6/15/15/15/15/15/15/15 AEJKORS/ 0/10 0"


class Server:
    """The real command. It keeps its port when it is started again."""

    def __init__(self, home, *arguments):
        self.home, self.arguments, self.port = home, arguments, 0
        self.start()

    def start(self):
        command = [sys.executable, "-m", "kibitz", "serve", "--port", str(self.port)]
        with (self.home / "errors").open("a") as errors:
            self.process = subprocess.Popen(
                [*command, *self.arguments],
                env=os.environ | {"KIBITZ_HOME": str(self.home)},
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        with self.process.stdout as out:
            self.address = out.readline().split()[-1]
        self.url = self.address.partition("/?")[0].rstrip("/")
        self.port = int(self.url.rpartition(":")[2])

    def kill(self):
        self.process.kill()
        self.process.wait()
        assert (self.home / "errors").read_text() == ""


def upload(content, name="file"):
    data = content.encode() if isinstance(content, str) else content
    return {"name": name, "content": base64.b64encode(data).decode()}


class Guest:
    """Plays through the API, with the library's own seat."""

    def __init__(self, client, **settings):
        self.client, self.seat, self.seen = client, Seat("player"), []
        form = {"commitment": self.seat.commitment, "bot": "static", **settings}
        self.game = client.post("/api/scrabble/games", json=form).json()
        self.path = f"/api/scrabble/games/{self.game['id']}"
        self.seat.join(self.game["header"])
        self.settle()

    def post(self, action, **fields):
        form = {"revision": self.game["revision"], **fields}
        self.game = self.client.post(f"{self.path}/{action}", json=form).raise_for_status().json()
        self.seen.append(self.game)
        for slip in self.game["slips"]:
            self.seat.take(slip)

    def settle(self):
        while self.game["next"] in ("link", "bot"):
            if offer := self.game["offer"]:
                if offer["hidden"]:
                    self.seat.ask(
                        play=offer["receipt"]["play"], exchange=offer["hidden"]["exchange"]
                    )
                self.post("links", link=self.seat.release(offer))
            else:
                self.post("bot")

    def best(self):
        form = {"cgp": self.game["position"]["cgp"], "top": 1}
        return self.client.post("/api/scrabble/position", json=form).json()["moves"][0]["move"]

    def finish(self):
        while self.game["next"] != "over":
            self.post("moves", move=self.best())
            self.settle()
