"""A real Chromium for the tests of web pages, driven by Playwright.

A test module gets the fixtures with `from browsing import browser, page`. Without Chromium on
PATH its tests skip, unless REPLAY_NEEDS_BROWSER is set, as `.ci/run` sets it.
"""

import os
import shutil

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, NAMES)), None)
    if program is None:
        give_up = pytest.fail if os.environ.get("REPLAY_NEEDS_BROWSER") else pytest.skip
        give_up("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A fresh tab of 1366 by 768 px. The test fails if a script fails or the network is used."""
    context = browser.new_context(viewport={"width": 1366, "height": 768}, offline=True)
    faults = []
    context.on("weberror", lambda event: faults.append(str(event.error)))
    context.on("request", lambda asked: asked.url.startswith("http") and faults.append(asked.url))
    yield context.new_page()
    context.close()
    assert not faults
