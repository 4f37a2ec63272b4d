"""The server and the browser that these tests share. The server is the dashboard as users get it, from a wheel."""

import os
import re
import subprocess
import sys

import pytest

from tests.browser.harness import chromium, serving, warm_context
from tests.engine.tasks import until
from tests.pages.harness import ROOT

# Runs the program that its first argument names, such that it can reach no other host.
SEALED = """
import runpy, sys
from tests.browser import sealed
sealed.seal()
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""
LOG = "server.log"  # in the server's folder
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
def installed(tmp_path_factory):
    """The folder into which a wheel is installed. That wheel is built from the source distribution."""
    built = tmp_path_factory.mktemp("built")
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", built, ROOT], check=True)
    (wheel,) = built.glob("*.whl")
    assert wheel.stat().st_size < 30e6
    site = built / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, wheel], check=True)
    return site


@pytest.fixture(scope="session")
def url(folder, installed):
    (folder / "gated.py").write_text(GATED)
    command = [sys.executable, "-c", SEALED, installed / "bin" / "pfnviz"]
    environment = {
        "PYTHONPATH": os.pathsep.join([str(installed), str(ROOT)]),
        "PFNVIZ_PREDICTORS": "gated=gated:predict",
        "PFNVIZ_ALLOWED_HOSTS": ADDED_HOST,
        "PFNVIZ_WORKERS": "2",
    }
    with (folder / LOG).open("w") as output, serving(command, folder, output=output, **environment) as address:
        until(lambda: re.search("Every page is ready|These pages failed", (folder / LOG).read_text()))
        yield address


@pytest.fixture(scope="package")  # Playwright holds this thread's event loop, which other tests need
def browser():
    with chromium("--process-per-site", "--kiosk", "--disable-software-rasterizer") as browser:  # these save work
        yield browser


@pytest.fixture(scope="package")
def desktop(browser, url):
    """A laptop with a touch screen."""
    for_nginx = {"username": "visitor", "password": "secret"}
    with warm_context(browser, url, has_touch=True, http_credentials=for_nginx) as context:
        yield context


@pytest.fixture
def page(desktop):
    """A page on which no script may fail."""
    errors = []
    with desktop.new_page() as page:
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors
