"""The Club page, in real browsers and over TLS."""

import json
import re
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from playwright.sync_api import expect

from kibitz.fair import verify
from kibitz.web.server import certificates
from tests.web.browsers import chromium
from tests.web.browsers.user import PHONE, User
from tests.web.club.players import Player, Visitor
from tests.web.support import HOSTILE, TOKEN, Server, saved

ON_TURN_OR_OVER = re.compile("Your turn|You [wl]|A tie")
# The second draw has its first tile changed.
CHEAT = """
from kibitz.fair import Bag
honest = Bag.draw
def draw(bag, count):
    drawn = honest(bag, count)
    if len(bag) == 86:
        drawn[0] = "Q" if drawn[0] == "Z" else "Z"
    return drawn
Bag.draw = draw
"""


@pytest.fixture
def device(browser):
    """Makes a Chromium with storage of its own. The test fails if a script raises an error."""
    contexts, errors = [], []

    def new(url):
        contexts.append(context := browser.new_context(ignore_https_errors=True))
        context.on("weberror", lambda x: errors.append(str(x.error)))
        user = User(chromium.Tab(page := context.new_page()), url)
        user.page = page
        return user

    yield new
    for context in contexts:
        context.close()
    assert errors == []


def link(user, place):
    return user.until(lambda: user.texts(f"{place} input"))[0]


def sit(user, address, name):
    user.tab.go(address)
    user.click("#guest")
    user.type(name)
    user.press("Enter")


def play(user, move):
    user.run(
        "(x) => { move.value = x; move.dispatchEvent(new Event('input')); move.focus(); }", move
    )
    user.press("Enter")


def test_two_browsers_play_a_whole_game(networked, device, firefox_browser, engine):
    ann, onlooker = device(networked.url), device(networked.url)
    with firefox_browser.tab() as tab, networked.client() as client:
        members = client.get("/api/club", headers={"authorization": f"Bearer {TOKEN}"}).json()
        ann.go(f"/club#member={members['members']}")
        ann.page.fill("#name", HOSTILE)
        ann.page.select_option("[name=first]", "me")
        ann.page.select_option("[name=challenge]", "5pt")
        assert ann.texts("header a") == ["Club"]
        ann.click("#start", count=2)
        ann.page.wait_for_url("**/club/*")
        invitation, id = link(ann, "#invitation"), ann.page.url.rpartition("/")[2]
        bob = User(tab, networked.url)
        bob.resize(PHONE)
        sit(bob, invitation, "Bob")
        users = [ann, bob]
        onlooker.tab.go(invitation)
        onlooker.sees("#missing", "This link has been used")

        def state(seat):
            key = users[seat].run("(id) => JSON.parse(localStorage['club ' + id]).key", id)
            return Visitor(client, id, key).look()

        mover = 0
        for turn in range(100):
            user = users[mover]
            user.until(lambda x=user: "".join(x.texts("#status")), ON_TURN_OR_OVER.match)
            if (game := state(mover))["next"] == "over":
                break
            if "accept" in game["choices"]:
                user.click("#challenge")
                break
            if turn == 2:
                networked.kill()
                user.sees("#status", "The connection is lost")
                networked.start()
                user.sees("#status", "Your turn")
            if turn == 3:  # Ann is away when Bob's move needs her link
                ann.tab.go("about:blank")
                play(bob, "-" + game["position"]["rack"][:2])
                bob.sees("#status", "whose clock is running. Yours is not.")
                ann.go(f"/club/{id}")
            else:
                play(user, engine.best(game["position"]["cgp"]).text)
                user.until(lambda x=user: "Your turn" not in "".join(x.texts("#status")))
            if turn == 5:
                ann.sees("#status", "Your turn")
                users[0] = hand_over(ann, device(networked.url))
            mover = 1 - mover
        onlooker.page.goto("about:blank")
        onlooker.tab.go(link(bob, "#watching"))
        for user in users:
            user.sees("#verdict", "The deal verifies")
            user.sees("#limits", "the host sees both racks")
        assert len(onlooker.until(lambda: onlooker.texts("#sheet li"))) > 10
        assert onlooker.texts(".held, k-rack, #ending") == [] and bob.fits()
        page = users[0].page
        assert verify(saved(page, "Record"), saved(page, "Receipts")).steps > 10
        expect(page.locator("#players")).to_contain_text(HOSTILE)
        bob.click("#rematch")
        bob.sees("#status", "to accept the rematch")
        users[0].click("#rematch", "Accept the rematch")
        page.wait_for_url(lambda url: id not in url)
        users[0].sees("#status", "Bob is thinking")
        bob.sees("#status", "Your turn")
    assert firefox_browser.errors == []


def hand_over(old, new):
    """The host is sent neither the link nor the seat's secret."""
    with old.page.expect_request("**/handover") as request:
        old.click("#hand")
    address, sent = link(old, "#handover"), request.value.post_data
    id = old.page.url.rpartition("/")[2]
    secret = old.run("(id) => JSON.parse(localStorage['club ' + id]).secret", id)
    parcel = old.run("(x) => atob(x)", json.loads(sent)["parcel"])
    assert address.rpartition("=")[2] not in sent and secret not in sent + parcel
    new.tab.go(address)
    new.click("#sit")
    old.sees("#missing", "handed to another device")
    return new


def test_a_host_that_swaps_a_draw_is_caught(tmp_path, device, engine):
    """It is the opponent's draw, so this browser has only the record to go by."""
    server = Server(tmp_path, "--token", TOKEN, prelude=CHEAT)
    try:
        with server.client() as client:
            bob, ann = Player(client, "Bob").begin(first="opponent"), device(server.url)
            sit(ann, f"{server.url}/club/{bob.id}#join={bob.invitation}", "Ann")
            ann.sees("#status", "Waiting for Bob")
            ann.until(lambda: not bob.release() and bob.seen[-1]["next"] == "move")
            bob.move("resign").raise_for_status()
            ann.sees("#verdict", "does NOT verify. At step 2, the record draws")
            assert not verify(saved(ann.page, "Record"), saved(ann.page, "Receipts"))
    finally:
        server.kill()


def test_old_receipts_make_room_and_their_game_still_opens(networked, device):
    with networked.client() as client:
        bob, ann = Player(client, "Bob").begin(), device(networked.url)
        sit(ann, f"{networked.url}/club/{bob.id}#join={bob.invitation}", "Ann")
        ann.sees("#status", "Waiting for Bob")
        ann.until(lambda: not bob.release() and bob.seen[-1]["next"] == "move")
        bob.move("resign").raise_for_status()
    ann.sees("#status", "You win. Bob resigned.")
    ann.sees("#verdict", "The deal verifies")
    later = """async () => {
      const { keep, makeRoom } = await import("/static/pages/club/keys.js");
      for (let n = 0; n <= 100; n++) {  // the first is the oldest of all, but did not verify
        const id = String(n).padStart(16, "0");
        keep(id, { secret: "0", title: "A vs B", isVerified: n > 0, at: n && Date.now() + n });
        localStorage[`seat ${id}`] = "{}";
      }
      makeRoom();
      return Object.keys(localStorage).filter((x) => x.startsWith("seat "));
    }"""
    assert sorted(ann.run(later)) == [f"seat {n:016}" for n in range(101)]
    ann.page.reload()
    ann.sees("#verdict", "The record agrees with itself")
    assert ann.texts("#after button") == ["Review the game"]


@contextmanager
def proxy(log):
    """HTTPS in front of plain HTTP. As nginx does by default, it changes `Host`, and logs
    each address and `Referer`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            log.append(f"{self.path} {self.headers['referer']}")
            body = self.rfile.read(int(self.headers["content-length"] or 0))
            headers = {x: y for x, y in self.headers.items() if x.lower() != "host"}
            asking = behind.stream(
                self.command, front.behind + self.path, content=body, headers=headers
            )
            with suppress(OSError, httpx.TransportError), asking as answer:
                self.send_response_only(answer.status_code)
                for name, value in answer.headers.multi_items():
                    if name != "transfer-encoding":
                        self.send_header(name, value)
                self.end_headers()
                for piece in answer.iter_raw():
                    self.wfile.write(piece)

        do_POST = do_GET

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificates.own("localhost").file)
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as front,
        httpx.Client(trust_env=False, timeout=60) as behind,
    ):
        front.socket = context.wrap_socket(front.socket, True, do_handshake_on_connect=False)
        front.handle_error = lambda *_: None  # a browser drops its first handshake
        threading.Thread(target=front.serve_forever).start()
        try:
            yield front
        finally:
            front.shutdown()


def test_behind_a_proxy_that_learns_no_secret(tmp_path, device):
    with proxy(log := []) as front, socket.create_server(("127.0.0.1", 0)) as free:
        url, port = f"https://127.0.0.1:{front.server_port}", free.getsockname()[1]
        free.close()
        server = Server(tmp_path, "--url", url, "--token", TOKEN, "--port", str(port))
        front.behind = f"http://127.0.0.1:{port}"
        try:
            user = device(url)
            user.page.route(f"{url}/", lambda route: route.fulfill(body=""))  # which is heavy
            user.tab.go(server.address)
            user.page.wait_for_url(f"{url}/")
            assert user.run("async () => (await fetch('/api/library')).status") == 200
            with httpx.Client(base_url=front.behind, trust_env=False) as client:
                assert client.get("/api/library").status_code == 401
                ann = Player(client, "Ann").begin()
                user.go(f"/club/{ann.id}#join={ann.invitation}x")
                user.sees("#missing", "This link is wrong")
                user.tab.go("about:blank")
                sit(user, f"{url}/club/{ann.id}#join={ann.invitation}", "Bob")
                user.sees("#status", "Waiting for Ann")
                user.until(lambda: not ann.release() and ann.seen[-1]["next"] == "move")
                ann.move("resign").raise_for_status()
            user.sees("#verdict", "The deal verifies")
            key = user.run("(id) => JSON.parse(localStorage['club ' + id]).key", ann.id)
        finally:
            server.kill()
    secrets = TOKEN, ann.invitation, key
    assert len(log) > 20 and not [x for x in secrets if x in "".join(log)]
