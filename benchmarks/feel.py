"""Times in a real browser, beside a trivial Streamlit page with one slider and one chart."""

import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from pfnviz.ui.sitemap import ENTRIES
from tests.browser.harness import chromium, serving

TRIVIAL = """
import sys
from streamlit.web import cli
open("page.py", "w").write('''
import numpy as np, plotly.graph_objects as go, streamlit as st
x = np.linspace(0, 6, 200)
st.plotly_chart(go.Figure(go.Scatter(x=x, y=np.sin(st.sidebar.slider("a", 1, 9) * x))))
''')
options = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false", f"--server.port={sys.argv[-1]}"]
cli.main(["run", "page.py", *options])
"""
DRAWN = "[...document.querySelectorAll('.js-plotly-plot')].map(p => JSON.stringify([p.data, p.layout?.shapes])).join()"
REPEATS = 3


def first_figure(page: Any, url: str) -> float:
    started = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.wait_for_selector(".js-plotly-plot .cartesianlayer", state="attached")
    return time.perf_counter() - started


def redraw(page: Any, key: str) -> float:
    """From a key on the sidebar's first slider to the next figure, which may be partial."""
    page.wait_for_timeout(600)
    before = page.evaluate(DRAWN)
    page.get_by_test_id("stSidebar").get_by_role("slider").first.focus()
    started = time.perf_counter()
    page.keyboard.press(key)
    page.wait_for_function(f"before => ![before, ''].includes({DRAWN})", arg=before, polling=20)
    return time.perf_counter() - started


def measure(page: Any, url: str, keys: tuple[str, str]) -> tuple[float, float, float]:
    """The first figure; a move to a new value; and the move back."""
    opening = median(first_figure(page, url) for _ in range(REPEATS))
    if not page.get_by_test_id("stSidebar").get_by_role("slider").count():
        return opening, float("nan"), float("nan")
    return opening, redraw(page, keys[0]), redraw(page, keys[1])


def main() -> None:
    with TemporaryDirectory() as folder, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        with serving([sys.executable, "-c", TRIVIAL], Path(folder)) as url:
            opening, *moves = map(
                median, zip(*(measure(page, url, ("ArrowRight", "ArrowLeft")) for _ in range(3)), strict=True)
            )
        print(
            f"Trivial page: first figure {opening:.2f} s, redraw {(move := median(moves)):.2f} s. As ratios to those:"
        )
        with serving([sys.executable, "-m", "pfnviz"], Path(folder), PYTHONPATH=str(Path.cwd())) as url:
            for address in ENTRIES:
                try:
                    first, new, back = measure(
                        page, f"{url}/{address}".removesuffix("home"), ("ArrowLeft", "ArrowRight")
                    )
                except Exception as error:  # such as a slider that is folded away
                    print(f"{address}: {str(error)[:60]}")
                    continue
                print(f"{address:16} {first / opening:.1f}, new {new / move:.1f} ({new:.1f} s), back {back / move:.1f}")


if __name__ == "__main__":
    main()
