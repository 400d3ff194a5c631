"""People who play each other through the API, with the library's own seats."""

import json
import secrets
import time
from contextlib import contextmanager

from kibitz.fair import Seat
from tests.web.support import TOKEN


class Visitor:
    """`seen` has every state that it was given."""

    def __init__(self, client, id, secret):
        self.client, self.id, self.secret, self.seen = client, id, secret, []

    @property
    def _headers(self):
        return {"authorization": f"Bearer {self.secret}"}

    def ask(self, method, path="", **form):
        address = f"/api/club/games/{self.id}{path}" if self.id else "/api/club/games"
        while True:
            answer = self.client.request(method, address, json=form or None, headers=self._headers)
            if answer.status_code != 429:
                return answer
            time.sleep(0.1)

    def look(self):
        self.seen.append(self.ask("GET").raise_for_status().json())
        return self.seen[-1]

    @contextmanager
    def listening(self):
        address = f"/api/club/games/{self.id}/events"
        with self.client.stream("GET", address, headers=self._headers) as answer:
            yield (json.loads(x.removeprefix("data: ")) for x in answer.iter_lines() if x)


class Player(Visitor):
    def __init__(self, client, name):
        super().__init__(client, None, secrets.token_hex(32))
        self.seat = Seat(name)
        self.sitting = {"key": self.secret, "commitment": self.seat.commitment}

    def begin(self, member=TOKEN, **terms):
        form = {"name": self.seat.name, "first": "me", **self.sitting, **terms}
        made = Visitor(self.client, None, member).ask("POST", **form).raise_for_status().json()
        self.id, self.invitation = made["id"], made["invitation"]
        return self

    def join(self, id, invitation):
        invited = Visitor(self.client, id, invitation)
        invited.ask("POST", "/seat", name=self.seat.name, **self.sitting).raise_for_status()
        self.id = id
        return self

    def release(self):
        """Whether a link was due."""
        game = self.look()
        self.seat.join(game["header"])
        for slip in game["slips"][-2:]:
            self.seat.take(slip)
        if offer := game["offer"]:
            if offer["hidden"]:
                self.seat.ask(play=offer["receipt"]["play"], exchange=offer["hidden"]["exchange"])
            form = {"number": offer["receipt"]["number"], "link": self.seat.release(offer)}
            self.ask("POST", "/links", **form).raise_for_status()
        return bool(offer)

    def move(self, move):
        return self.ask("POST", "/moves", revision=self.seen[-1]["revision"], move=move)

    def best(self, engine):
        game = self.seen[-1]
        return engine.best(game["position"]["cgp"]).text if "play" in game["choices"] else "accept"


def settle(*players):
    while sum(player.release() for player in players):
        pass


def seated(client, **terms):
    """Ann and Bob, with their racks dealt. Ann is to move."""
    ann = Player(client, "Ann").begin(**terms)
    bob = Player(client, "Bob").join(ann.id, ann.invitation)
    settle(ann, bob)
    return ann, bob
