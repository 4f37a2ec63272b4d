"""Times in a real browser, beside a trivial Streamlit page with one slider and one chart.

`python -m benchmarks.feel` times every page that has a figure, and `python -m benchmarks.feel trees home` only those.
`--short` times four pages, which have from one figure to four.
"""

import argparse
import time
from typing import NamedTuple

import numpy as np
import pandas as pd
from playwright.sync_api import Page

from benchmarks.side_by_side import SCREEN, side_by_side
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.tour import TOUR
from tests.browser.harness import wait_for_figures

# Defines drawn(), the page's figures as texts, and changed(), whether one of them is new since this script ran.
WATCH_FIGURES = """() => {
    const texts = new WeakMap();
    const textOf = plot => {
        if (!texts.has(plot.data)) texts.set(plot.data, JSON.stringify([plot.data, plot.layout.shapes]));
        return texts.get(plot.data);
    };
    window.drawn = () => [...document.querySelectorAll('.js-plotly-plot')].filter(plot => plot.data).map(textOf);
    window.original = drawn();
    window.changed = () => drawn().some(figure => !original.includes(figure));
}"""
PAGES = [entry.address for entry in TOUR if not lesson_of(entry.address).board]  # drag.py times the boards
SHORT_PAGES = ["posterior", "trees", "attention", "locality"]
REPEATS = 3
SETTLE_MILLISECONDS = 500
TIMEOUT_MILLISECONDS = 120_000


class SliderTimes(NamedTuple):
    """Seconds from a move of a slider to its effect."""

    new_study: float  # to the first figure of settings that have not been run
    redraw: float  # to the earlier figures, on going back


def time_first_figure(page: Page, url: str) -> float:
    page.goto("about:blank")
    started = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.wait_for_function("document.querySelector('.js-plotly-plot .cartesianlayer')")
    return time.perf_counter() - started


def time_key_press(page: Page, key: str, until: str) -> float:
    """Seconds from pressing `key` until the JavaScript condition `until` holds."""
    page.wait_for_timeout(SETTLE_MILLISECONDS)
    started = time.perf_counter()
    page.keyboard.press(key)
    page.wait_for_function(until, timeout=TIMEOUT_MILLISECONDS)
    return time.perf_counter() - started


def time_slider(page: Page) -> SliderTimes:
    """Move the sidebar's first slider one step away and back. The times are NaN on a page without a slider."""
    wait_for_figures(page)
    page.wait_for_timeout(SETTLE_MILLISECONDS)
    slider = page.get_by_test_id("stSidebar").get_by_role("slider").locator("visible=true").first
    if not slider.count():
        return SliderTimes(np.nan, np.nan)

    at_minimum = slider.evaluate("s => s.value == s.min")
    key_away = "ArrowRight" if at_minimum else "ArrowLeft"
    key_back = "ArrowLeft" if at_minimum else "ArrowRight"
    page.evaluate(WATCH_FIGURES)
    slider.focus()
    times_away = []
    times_back = []
    for _ in range(REPEATS):
        times_away.append(time_key_press(page, key_away, until="changed()"))
        times_back.append(time_key_press(page, key_back, until="drawn().length && !changed()"))
    return SliderTimes(new_study=times_away[0], redraw=float(np.median(times_back)))


def measure(page: Page, url: str, trivial_url: str) -> dict[str, float]:
    """Our page against the trivial one. They take turns, so that a slow spell of the machine meets both."""
    time_first_figure(page, trivial_url)
    trivial_redraw = time_slider(page).redraw

    trivial_loads = []
    our_loads = []
    for _ in range(REPEATS):
        trivial_loads.append(time_first_figure(page, trivial_url))
        our_loads.append(time_first_figure(page, url))
    trivial_first = float(np.median(trivial_loads))
    our_first = float(np.median(our_loads))

    ours = time_slider(page)
    return {
        "first figure, ratio": our_first / trivial_first,
        "redraw, ratio": ours.redraw / trivial_redraw,
        "new study, ratio": ours.new_study / trivial_redraw,
        "new study, s": ours.new_study,
        "trivial first, s": trivial_first,
        "trivial redraw, s": trivial_redraw,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", nargs="*", help="default: all")
    parser.add_argument("--short", action="store_true")
    arguments = parser.parse_args()
    rows = {}
    with side_by_side() as (browser, url, trivial_url):
        page = browser.new_page(viewport=SCREEN)
        for name in arguments.pages or (SHORT_PAGES if arguments.short else PAGES):
            page_url = f"{url}/{name}".removesuffix("home")
            rows[name] = measure(page, page_url, trivial_url)
    table = pd.DataFrame(rows).T
    summary = table.agg(["median", "max"])
    print(pd.concat([table, summary]).round(2).to_string())


if __name__ == "__main__":
    main()
