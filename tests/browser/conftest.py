"""The server and the browser that the tests of gestures share."""

import sys

import pytest

from tests.browser.harness import chromium, serving
from tests.pages.harness import ROOT

# The dashboard without preparing every page, so that it is idle unless a test makes it busy.
SERVER = """
from tests.browser import sealed
sealed.seal()
from pfnviz import cli
from pfnviz.ui import warm_up
warm_up.ENTRIES = warm_up.SHORT_ROUTE = {}
cli.main()
"""
ADDED_HOST = "stats.example.org"  # only ever the text of a header
# A plugin that answers only while a file exists.
GATED = """
import pathlib, time
import numpy as np
def predict(x, y, query):
    while not pathlib.Path("open").exists():
        time.sleep(0.02)
    return np.full(len(query), y.mean())
"""


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """The server's working directory, which also holds its store."""
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="session")
def url(folder):
    (folder / "gated.py").write_text(GATED)
    environment = {
        "PYTHONPATH": str(ROOT),
        "PFNVIZ_PREDICTORS": "gated=gated:predict",
        "PFNVIZ_ALLOWED_HOSTS": ADDED_HOST,
    }
    with serving([sys.executable, "-c", SERVER], folder, **environment) as address:
        yield address


@pytest.fixture(scope="module")  # Playwright holds this thread's event loop, which other modules need
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def desktop(browser):
    """A laptop with a touch screen. Its pages share a cache, so they load faster."""
    screen = {"width": 1366, "height": 768}
    for_nginx = {"username": "visitor", "password": "secret"}
    with browser.new_context(viewport=screen, has_touch=True, http_credentials=for_nginx) as context:
        yield context


@pytest.fixture
def page(desktop):
    """A page on which no script may fail."""
    errors = []
    with desktop.new_page() as page:
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors
