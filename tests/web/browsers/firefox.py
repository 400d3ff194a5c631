"""Debian's Firefox, through the WebDriver BiDi that it speaks itself.

Playwright needs a Firefox of its own, and its BiDi mode needs commands that the ESR lacks.
"""

import base64
import itertools
import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

from tests.web.browsers.user import PATIENCE

MISSING = "the browser tests need Firefox: apt install firefox-esr"
PREFERENCES = {
    "network.dns.disabled": True,  # so that it can reach only the tests' own address
    "network.proxy.type": 0,
    "browser.newtabpage.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
}
KEYS = {
    "Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008",
    "Control": "\ue009", "Escape": "\ue00c", "End": "\ue010", "Home": "\ue011",
    "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015",
    "Delete": "\ue017",
}  # fmt: skip


class Firefox:
    def __init__(self, socket):
        self._socket, self._numbers = socket, itertools.count()
        self.errors = []  # that pages have logged
        self.send("session.new", capabilities={"alwaysMatch": {"acceptInsecureCerts": True}})
        self.send("session.subscribe", events=["log.entryAdded"])

    def send(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(2 * PATIENCE))).get("id") != number:
            if message.get("params", {}).get("level") == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", f"{method}: {message['message']}"
        return message["result"]

    @contextmanager
    def tab(self):
        """With storage of its own."""
        user = self.send("browser.createUserContext")["userContext"]
        self.errors.clear()
        yield Tab(
            self, self.send("browsingContext.create", type="tab", userContext=user)["context"]
        )
        self.send("browser.removeUserContext", userContext=user)


@contextmanager
def launched(profile):
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip(MISSING)
    lines = (f"user_pref({json.dumps(x)}, {json.dumps(y)});\n" for x, y in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [path, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    environment, announced = (
        os.environ | {"HOME": str(profile)},
        profile / "WebDriverBiDiServer.json",
    )
    with (
        (profile / "log").open("w") as log,
        subprocess.Popen(
            command, env=environment, stdout=log, stderr=log, start_new_session=True
        ) as process,
    ):
        try:
            deadline = time.monotonic() + 4 * PATIENCE
            while not (announced.exists() and announced.read_text().strip().endswith("}")):
                is_starting = process.poll() is None and time.monotonic() < deadline
                assert is_starting, (profile / "log").read_text()
                time.sleep(0.1)
            address = "ws://{ws_host}:{ws_port}/session".format(**json.loads(announced.read_text()))
            with connect(address, proxy=None, max_size=None, ping_interval=None) as socket:
                yield Firefox(socket)
        finally:
            os.killpg(process.pid, signal.SIGKILL)


class Tab:
    def __init__(self, firefox, context):
        self._firefox, self._context = firefox, context

    def _send(self, method, **params):
        return self._firefox.send(method, context=self._context, **params)

    def go(self, url):
        self._send("browsingContext.navigate", url=url, wait="complete")

    def resize(self, width, height):
        self._send("browsingContext.setViewport", viewport={"width": width, "height": height})

    def evaluate(self, expression):
        target = {"context": self._context}
        found = self._firefox.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert found["type"] == "success", found["exceptionDetails"]["text"]
        return found["result"]["value"]

    def click(self, x, y, count):
        click = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        again = [{"type": "pause", "duration": 80}, *click] * (count - 1)
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *click, *again])

    def press(self, chord):
        keys = [KEYS.get(key, key) for key in (chord.split("+") if chord[1:] else chord)]
        down = [{"type": "keyDown", "value": key} for key in keys]
        self._act("key", down + [{"type": "keyUp", "value": key} for key in reversed(keys)])

    def screenshot(self):
        return base64.b64decode(self._send("browsingContext.captureScreenshot")["data"])

    def _act(self, kind, actions):
        self._send("input.performActions", actions=[{"type": kind, "id": kind, "actions": actions}])
