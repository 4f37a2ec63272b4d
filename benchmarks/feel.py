"""Times in a real browser, beside a trivial Streamlit page with one slider and one chart."""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.classroom import HEAD_START
from pfnviz.ui.sitemap import ENTRIES
from tests.browser.harness import chromium, serving, wait_for_figures

TRIVIAL = """
import sys
from streamlit.web import cli
open("page.py", "w").write('''
import numpy as np, plotly.graph_objects as go, streamlit as st
x = np.linspace(0, 6, 200)
st.plotly_chart(go.Figure(go.Scatter(x=x, y=np.sin(st.sidebar.slider("a", 1, 9) * x))))
''')
options = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false", "--runner.postScriptGC=false"]
cli.main(["run", "page.py", *options, f"--server.port={sys.argv[-1]}"])
"""
WATCH = """() => {
    const texts = new WeakMap(), text = p => JSON.stringify([p.data, p.layout.shapes]);
    window.drawn = () => [...document.querySelectorAll('.js-plotly-plot')].filter(p => p.data)
        .map(p => texts.get(p.data) ?? texts.set(p.data, text(p)).get(p.data));
    window.original = drawn();
    window.changed = () => drawn().some(figure => !original.includes(figure));
}"""
REPEATS = 3


def first_figure(page: Any, url: str) -> float:
    page.goto("about:blank")
    started = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.wait_for_function("document.querySelector('.js-plotly-plot .cartesianlayer')")
    return time.perf_counter() - started


def press(page: Any, key: str, until: str) -> float:
    page.wait_for_timeout(500)
    started = time.perf_counter()
    page.keyboard.press(key)
    page.wait_for_function(until, timeout=120_000)
    return time.perf_counter() - started


def moves(page: Any) -> tuple[float, float]:
    """The sidebar's first slider, moved one step: the first figure of the new study, and the redraw on going back."""
    wait_for_figures(page)
    page.wait_for_timeout(500)
    if not (slider := page.get_by_test_id("stSidebar").get_by_role("slider").locator("visible=true").first).count():
        return np.nan, np.nan
    away, back = ("ArrowLeft", "ArrowRight")[:: -1 if slider.evaluate("s => s.value == s.min") else 1]
    page.evaluate(WATCH)
    slider.focus()
    times = [
        (press(page, away, "changed()"), press(page, back, "drawn().length && !changed()")) for _ in range(REPEATS)
    ]
    return times[0][0], float(np.median(times, axis=0)[1])


def measure(page: Any, url: str, trivial: str) -> dict[str, float]:
    """The two take turns, so that a slow spell of the machine meets both."""
    first_figure(page, trivial)
    _, usual_redraw = moves(page)
    usual, first = np.median([(first_figure(page, trivial), first_figure(page, url)) for _ in range(REPEATS)], axis=0)
    new, redraw = moves(page)
    ratios = {"first figure, ratio": first / usual, "redraw, ratio": redraw / usual_redraw}
    return ratios | {
        "new study, ratio": new / usual_redraw,
        "new study, s": new,
        "trivial first, s": usual,
        "trivial redraw, s": usual_redraw,
    }


def main() -> None:
    with (
        TemporaryDirectory() as folder,
        chromium() as browser,
        serving([sys.executable, "-c", TRIVIAL], Path(folder)) as trivial,
        serving([sys.executable, "-m", "pfnviz"], Path(folder), PYTHONPATH=str(Path.cwd())) as url,
    ):
        time.sleep(HEAD_START)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        rows = {name: measure(page, f"{url}/{name}".removesuffix("home"), trivial) for name in sys.argv[1:] or ENTRIES}
    table = pd.DataFrame(rows).T
    print(pd.concat([table, table.agg(["median", "max"])]).round(2).to_string())


if __name__ == "__main__":
    main()
