"""The warm-up relies on Streamlit's private messages, so it is tested on a real server that nobody else visits."""

import re
import sys
import time

from pfnviz.lessons.tour import TOUR
from tests.browser.harness import serving
from tests.pages.harness import ROOT

COMMAND = [sys.executable, "-m", "tests.pages.recording_server"]
WITH_FIGURES = {entry.address for entry in TOUR} - {"playground"}  # which has a board instead
LAST_WORDS = re.compile(r"Every page is ready|These pages failed|Each page will be slow")


def output_of_warm_up(folder, **environment):
    """Start a server, and return all that it prints until its warm-up ends."""
    log = folder / "server.log"
    with log.open("w") as output, serving(COMMAND, folder, output=output, PYTHONPATH=str(ROOT), **environment):
        deadline = time.monotonic() + 300
        while not LAST_WORDS.search(log.read_text()):
            assert time.monotonic() < deadline, f"The warm-up did not end:\n{log.read_text()}"
            time.sleep(0.2)
    return log.read_text()


def pages_with_figures(output):
    return set(re.findall(r"^figure on (\S+)$", output, re.MULTILINE))


def test_a_new_server_draws_the_figures_of_every_page(tmp_path):
    output = output_of_warm_up(tmp_path)
    assert pages_with_figures(output) == WITH_FIGURES
    assert "Every page is ready." in output


def test_a_page_that_fails_is_named_and_the_others_still_run(tmp_path):
    output = output_of_warm_up(tmp_path, WARMED_PAGES="priors symmetry trees", BROKEN_PAGE="symmetry")
    assert pages_with_figures(output) == {"priors", "trees"}
    assert "These pages failed: symmetry." in output
