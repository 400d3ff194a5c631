import base64
import json
import os
import ssl
import subprocess
import sys
from pathlib import Path

import httpx

from kibitz.core.errors import InputError
from kibitz.fair import Seat
from kibitz.scrabble import GameRecord
from tests.support import lend_tables

DOCS = Path(__file__).parents[2] / "docs"
HOSTILE = "<img src=x onerror=alert(1)>"
TOKEN = "a-token-for-the-tests"
CAT = "15/15/15/15/15/15/15/6CAT6/15/15/15/15/15/15/15 AEJKORS/ 0/10 0"


class Server:
    """The real command. It keeps its port when it is started again. A `prelude` runs first."""

    def __init__(self, home, *arguments, prelude=""):
        self.home, self.arguments, self.port = home, arguments, 0
        self._script = f"{prelude}\nfrom kibitz.cli import main\nmain()"
        lend_tables(os.environ["KIBITZ_HOME"], home)
        self.start()

    def start(self):
        command = [sys.executable, "-c", self._script, "serve", "--port", str(self.port)]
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
            self.fingerprint = out.readline().split()[-1] if "--tls" in self.arguments else None
        self.url = "/".join(self.address.split("/")[:3])
        self.port = int(self.url.rpartition(":")[2])

    def client(self, secret=None):
        """Under TLS, it trusts only the certificate that the server made."""
        own = self.home / "data" / "certificate.pem"
        trust = ssl.create_default_context(cafile=own) if self.fingerprint else False
        headers = {"authorization": f"Bearer {secret}"} if secret else {}
        return httpx.Client(
            base_url=self.url, verify=trust, headers=headers, timeout=60, trust_env=False
        )

    def kill(self):
        self.process.kill()
        self.process.wait()
        assert (self.home / "errors").read_text() == ""


def missed_bingo(first="Ann", second="Bob"):
    """A game whose first turn misses QUETZAL."""
    return (
        f"#player1 a {first}\n#player2 b {second}\n#lexicon enable\n"
        f">a: AELQTUZ 8G LET +6 6\n#note {HOSTILE}\n>b: AEJKORS 8G ...S +4 4\n"
    )


def upload(content, name="file"):
    data = content.encode() if isinstance(content, str) else content
    return {"name": name, "content": base64.b64encode(data).decode()}


def result(response):
    """A job's last."""
    return json.loads(response.raise_for_status().text.splitlines()[-1])["result"]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def saved(page, name):
    with page.expect_download() as waiting:
        button(page, name).click()
    return Path(waiting.value.path())


def choose_file(page, name, content, selector="#open"):
    page.set_input_files(
        selector, {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
    )


class Sheet:
    """An analysis, through the API. `view` is the last answer."""

    ROOT = "/api/scrabble/analyses"

    def __init__(self, client, **form):
        self.client = client
        self._take(client.post(self.ROOT, json=form))

    def do(self, do, **fields):
        form = {"revision": self.view["revision"], "at": self.view["at"]}
        form["intent"] = {"do": do, **fields}
        return self._take(self.client.post(f"{self.path}/intents", json=form))

    def go(self, at):
        return self._take(self.client.get(self.path, params={"at": at}))

    def record(self, at=None):
        query = {"at": self.view["at"] if at is None else at}
        return GameRecord.from_text(self.client.get(f"{self.path}/game.gcg", params=query).text)

    def _take(self, answer):
        if answer.status_code == 400:
            raise InputError(answer.json()["detail"])
        self.view = answer.raise_for_status().json()
        self.path, self.rows = f"{self.ROOT}/{self.view['id']}", self.view["rows"]
        self.names = [x["name"] for x in self.rows]
        self.outline = ["." * x["depth"] + x["name"] for x in self.rows]
        return self.view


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
