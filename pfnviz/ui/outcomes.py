"""An experiment's outcome on the page: its answer, its figures, and the menu that takes them away."""

import mimetypes
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from pfnviz.lessons import snippets
from pfnviz.lessons.outcome import Setup
from pfnviz.lessons.parts import Download, Figure
from pfnviz.ui import dragging, explorable, renderer
from pfnviz.ui.summaries import FINISHED, Summary

Holder = Callable[[], Summary]

_BEFORE_AN_ANSWER = {"partial": "**So far:** ", "outdated": "**Before your last change:** "}  # by the status


def show(summary: Summary, status: str, holder: Holder) -> None:
    """Show the summary's outcome. `holder` gives the summary again later, for as long as the page still shows it."""
    setup = summary.setup
    outcome = summary.outcome
    assert outcome is not None

    def show_other(part: Any) -> None:
        if isinstance(part, Figure):
            _show_figure(part, summary, status)
        elif isinstance(part, Download):
            download(part.label, part.file_name, partial(_derive, holder, part.make))

    renderer.show(outcome.verdict, show_other)
    if outcome.answer:
        show_answer(_BEFORE_AN_ANSWER.get(status, "") + outcome.answer, setup.number)
    renderer.show(outcome.parts, show_other)
    if outcome.figures:
        _show_export_menu(setup, outcome.figures, status, holder)


def show_answer(markdown: str, number: int) -> None:
    """Show the answer of the page's experiment of that `number`. Its terms may be explained in HTML."""
    st.container(key=f"answer-{number}").markdown(markdown, unsafe_allow_html=True)


def download(label: str, file_name: str, make: Callable[[], str]) -> None:
    """Show a button that makes a file. Streamlit keeps `make`, so that must hold no large result."""
    media_type, _ = mimetypes.guess_type(file_name)
    st.download_button(label, make, file_name, media_type, key=file_name, on_click="ignore", icon=":material/download:")


def _derive(holder: Holder, make: Callable[[Any], str]) -> str:
    return holder().derive(make)


def _show_figure(figure: Figure, summary: Summary, status: str) -> None:
    if figure.has_handles and dragging.under_way(summary.setup, outdated=status == "outdated"):
        sketch = dragging.sketch(figure)
        status = "preview" if sketch else "outdated"
        figure = sketch or figure
    setup = summary.setup
    st.markdown(f"{figure.shown.heading} &nbsp; :small[:gray-badge[{status}]]")
    explorable.mount(
        figure.view.name,
        {**figure.view.data, "status": status},
        key=f"{setup.address.page}/{setup.number}/{figure.shown.name}",
        height=figure.view.height,
        on_gesture=partial(dragging.hear, summary),
    )


def _show_export_menu(setup: Setup, figures: list[Figure], status: str, holder: Holder) -> None:
    menu = st.popover(
        "Export", type="tertiary", icon=":material/download:", key=f"export/{setup.number}", on_change="rerun"
    )
    if not menu.open:
        return
    is_partial = status not in FINISHED
    with menu:
        for figure in figures:
            name = figure.shown.name
            file_name = figure.view.data["fileName"] + ("-partial.csv" if is_partial else ".csv")
            download(f"“{name}” as CSV", file_name, partial(_figure_csv, holder, name, is_partial))
        if is_partial:
            st.caption("This result is not finished, so its files are marked as partial.")
        st.caption("For an SVG, point at a figure and press its camera button.")
        if snippets.can_repeat(setup.study):
            st.caption("To make the figures in Python:")
            st.code(snippets.python(setup.study, {figure.shown.name: figure.shown.options for figure in figures}))


def _figure_csv(holder: Holder, name: str, is_partial: bool) -> str:
    return holder().figure_csv(name, is_partial=is_partial)
