"""Chromium, through Playwright."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.browsers.user import PATIENCE

MISSING = "the browser tests need Chromium: apt install chromium, or playwright install chromium"
# The shell has the same engine. It builds no window round each test, which halves the CPU time.
PROGRAMS = "chromium-headless-shell", "chromium", "chromium-browser"


@contextmanager
def launched():
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        paths = *PROGRAMS, playwright.chromium.executable_path
        if not (path := next(filter(None, map(shutil.which, paths)), None)):
            pytest.skip(MISSING)
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


class Tab:
    def __init__(self, page):
        self.go, self.evaluate, self.press = page.goto, page.evaluate, page.keyboard.press
        self.screenshot, self._page = page.screenshot, page

    def resize(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})

    def click(self, x, y, count):
        # The pause lets the first click of two be answered, as a person's would be.
        self._page.mouse.click(x, y, click_count=count, delay=40 * (count - 1))
