"""A person at a browser, for the tests that run in both Chromium and Firefox.

A tab gives only a few primitives, and all else is built here, so it is the same in both. Clicks and
keys are the browser's real input events. Whatever looks for an element waits for it.
"""

import json
import time

PATIENCE = 30  # seconds
PHONE, DESKTOP = (360, 740), (1280, 720)

# The first element on show that matches, and has the text or the label.
_FIND = """(selector, text) => [...document.querySelectorAll(selector)].find((x) =>
  x.checkVisibility() && (text === null || x.textContent.includes(text) || x.ariaLabel === text))"""
_MIDDLE = """(x) => {
  if (!x || x.disabled) return null;
  x.scrollIntoView({ block: "nearest" });
  const { left, top, width, height } = x.getBoundingClientRect();
  const middle = [Math.round(left + width / 2), Math.round(top + height / 2)];
  return x.contains(document.elementFromPoint(...middle)) ? middle : null;
}"""
_TEXTS = """(selector) => [...document.querySelectorAll(selector)]
  .filter((x) => x.checkVisibility()).map((x) => (x.matches("input") ? x.value : x.textContent))"""


class User:
    def __init__(self, tab, url):
        self.tab, self.url = tab, url

    def go(self, path):
        self.tab.go(self.url + path)

    def resize(self, size):
        self.tab.resize(*size)

    def run(self, function, *arguments):
        """Call a JavaScript function. Its arguments and its result are JSON."""
        call = f"({function})(...{json.dumps(arguments)})"
        return json.loads(
            self.tab.evaluate(f"(async () => JSON.stringify(await {call} ?? null))()")
        )

    def until(self, look, is_right=bool, what="the page"):
        deadline = time.monotonic() + PATIENCE
        while not is_right(seen := look()):
            assert time.monotonic() < deadline, f"{what}: {seen!r}; {self.texts('.error')}"
            time.sleep(0.05)
        return seen

    def texts(self, selector):
        """Of the elements on show, as they are now. An input's is its value."""
        return self.run(_TEXTS, selector)

    def sees(self, selector, expected):
        """Wait until an element holds a string; or for a list, until those are all their texts."""

        def is_right(texts):
            if isinstance(expected, str):
                return any(expected in text for text in texts)
            return texts == expected

        self.until(lambda: self.texts(selector), is_right, selector)

    def click(self, selector, text=None, count=1):
        middle = f"(...given) => ({_MIDDLE})(({_FIND})(...given))"
        place = self.until(lambda: self.run(middle, selector, text), what=f"{selector} {text}")
        self.tab.click(*place, count)

    def press(self, *keys):
        """Each is a character, a name such as "Enter", or a chord such as "Control+z"."""
        for key in keys:
            self.tab.press(key)

    def type(self, text):
        self.press(*text)

    def tab_to(self, selector, text=None, key="Tab"):
        """Reach an element by the keyboard alone."""
        self.until(lambda: self.run(f"(...x) => !!({_FIND})(...x)", selector, text), what=selector)
        for _ in range(60):
            if self.run(f"(...x) => ({_FIND})(...x) === document.activeElement", selector, text):
                return
            self.press(key)
        raise AssertionError(f"{key} does not reach {selector} {text}")

    def fits(self):
        """Whether the page needs no scrolling sideways."""
        return self.run("() => document.documentElement.scrollWidth <= innerWidth")
