"""The top of a page: its question, the places for its controls, and its study's figures. `lesson` has the rest."""

import threading
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pfnviz.engine.remote import Remote
from pfnviz.studies import STUDIES
from pfnviz.studies.base import Study, StudyResult
from pfnviz.ui import address, export_menu, lesson, live, summaries
from pfnviz.ui.explorable import dragging
from pfnviz.ui.explorable.drawing import Drawing

_VERDICT_COLOURS = {"agrees": "green", "inconclusive": "orange", "disagrees": "red"}
# Making a figure holds Python's global lock. Many at once would finish no sooner, and would starve the stored pages.
_ONE_AT_A_TIME = threading.Lock()


def begin(*, more: bool = True) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Show the page's question, and return the places for its main controls and for those that fold away.

    The first of the main controls is the one that a phone keeps in view.
    """
    question()
    main = st.sidebar.container(key="main-controls")
    folded = st.sidebar.expander("More settings") if more else st.sidebar
    return main, folded


def question() -> None:
    """Show the page's question, from the site map, as its title."""
    dragging.forget()  # the whole page is running, so it shows what its address says
    lesson.begin()


def study(study: Study, /, **headings: str) -> None:
    """Show the study's answer and then its figures. Each keyword names a figure and gives its heading."""

    def draw(result: StudyResult) -> None:
        for name, heading in headings.items():
            chart(result, name, heading)

    show(study, draw)


def show(study: Study, draw: Callable[[Any], None], *, keep_last: bool = False) -> None:
    """Show the study's answer, and below it what `draw` makes of the result. Both follow the work as it comes in.

    `keep_last` is that of `live.show`. A page may show several studies, each with its answer.
    """
    name = lesson.next_answer()

    def answer_and_draw(result: StudyResult) -> None:
        lesson.answer(result, name, live.status())
        draw(result)

    live.show(study, answer_and_draw, keep_last=keep_last or dragging.just_released())


def span(datasets: pd.Series) -> str:
    """Write the range of the numbers of data sets behind a figure's points, which differ while it is partial."""
    ends = sorted({datasets.min(), datasets.max()})
    return " to ".join(f"{end:,}" for end in ends)


def chart(
    result: StudyResult,
    name: str,
    heading: str,
    *,
    data: pd.DataFrame | None = None,
    height: int | None = None,
    on_click: Callable[[str], None] | None = None,
    edit: dragging.Edit = dragging.move_handle,
    **options: Any,
) -> None:
    """Show the result's figure of that `name` under a Markdown `heading`, with its SVG, CSV and Python.

    The CSV holds `data`, or else what the figure draws. The `options` go to the figure.
    `on_click` gets the value of a clicked target. `edit` turns any other gesture into new settings for the study.
    """
    drawing = _drawing(result, name, height, options)
    shown = drawing
    status = live.status()
    if drawing.has_handles and dragging.under_way(result, outdated=status == "outdated"):
        sketch = dragging.sketch()
        shown = _drawing(sketch, name, height, options) if sketch else drawing
        status = "preview" if sketch else "outdated"

    stem = f"{STUDIES.name(result.study) or address.page()}-{name}"
    with st.container(gap=None):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"{heading} &nbsp; :small[:gray-badge[{status}]]", width="stretch")
            export_menu.show(result, name, options, drawing.figure, data, status=live.status())
        listener = dragging.Listener(result, edit, on_click)
        shown.show(f"{address.page()}/figure/{stem}", stem, listener, status=status)


def _drawing(result: StudyResult, name: str, height: int | None, options: dict[str, Any]) -> Drawing:
    """Return the figure, ready to send. It is made once, and kept with the result for all who look at it."""
    key = (name, height, address.presenting(), *options.items())
    if key in result.memo:
        return result.memo[key]
    is_made_here = not isinstance(result, Remote)
    with _ONE_AT_A_TIME if is_made_here and live.status() != "stored" else nullcontext():
        figure = summaries.figure(result, name, options, height=height, enlarged=address.presenting())
        result.memo[key] = Drawing(figure, result.study)
    return result.memo[key]


def badge(verdict: str) -> str:
    """Return the Markdown for a verdict in its colour."""
    return f":{_VERDICT_COLOURS[verdict]}-badge[{verdict}]"
