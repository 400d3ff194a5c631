"""The main task of each other page, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from kibitz.web.server.site import FOLDER, PAGES
from tests.web.support import DOCS, button, choose_file


@pytest.mark.parametrize(
    "address",
    [(FOLDER / "verifier.html").as_uri(), "/verifier.html"],
    ids=["file", "served"],
)
def test_the_verifier_passes_the_vectors(page, address):
    def verdict(record):
        choose_file(page, "record.json", record, "#record")
        expect(page.locator("#verdict")).to_be_empty()  # the last file's is gone
        button(page, "Verify").click()
        expect(page.locator("#verdict")).to_contain_text(re.compile("PASS|FAIL|No verdict"))
        return page.text_content("#verdict")

    page.goto(address)
    page.set_input_files("#receipts", DOCS / "vectors" / "receipts.json")
    record = (DOCS / "vectors" / "record.json").read_text("utf-8")
    assert "PASS" in verdict(record)
    for case in json.loads((DOCS / "vectors" / "wrong.json").read_bytes()):
        assert f"FAIL at step {case['step']}:" in verdict(json.dumps(case["record"])), case["fault"]
    assert "same field twice" in verdict(record.replace('"version"', '"version": 2, "version"'))
    page.fill("#key", "0" * 64)
    assert "no evidence" in verdict(record)


def test_every_page_fits_a_phone_and_names_its_controls(page):
    page.set_viewport_size({"width": 360, "height": 740})
    unnamed = """[...document.querySelectorAll("input, select, button")]
        .filter((x) => !(x.ariaLabel || x.labels.length || x.matches("button") && x.textContent))"""
    for path in PAGES:
        page.goto(path)
        page.wait_for_timeout(200)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert page.evaluate(f"{unnamed}.map((x) => x.outerHTML)") == [], path
