"""The menu from which a figure's data, and the Python that makes it, are taken away."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pfnviz.figures.data import figure_data
from pfnviz.lessons import snippets
from pfnviz.reports import exports
from pfnviz.studies import STUDIES
from pfnviz.studies.base import StudyResult
from pfnviz.ui import address

_FINISHED = ("stored", "computed live")


def show(
    result: StudyResult,
    name: str,
    options: dict[str, Any],
    figure: go.Figure,
    data: pd.DataFrame | None,
    *,
    status: str,
) -> None:
    """Show the menu of the result's figure `name`. The CSV holds `data`, or else what the figure draws.

    `status` is that of `live.status()`. Unless the result is finished, the CSV is marked as partial.
    """
    stem = f"{STUDIES.name(result.study) or address.page()}-{name}"
    menu = st.popover("Export", type="tertiary", key=f"export/{stem}", on_change="rerun")
    if not menu.open:
        return
    partial = status not in _FINISHED

    def csv() -> str:
        table = figure_data(figure) if data is None else data
        return exports.to_csv(table.assign(partial=True) if partial else table)

    menu.download_button(
        "Data as CSV",
        csv,
        file_name=f"{stem}-partial.csv" if partial else f"{stem}.csv",
        mime="text/csv",
        key=f"csv/{stem}",
        on_click="ignore",
        icon=":material/download:",
    )
    if partial:
        menu.caption("This result is not finished, so its files are marked as partial.")
    menu.caption("For an SVG, point at the figure and press its camera button.")
    if snippets.can_repeat(result.study):
        menu.caption("To make it in Python:")
        menu.code(snippets.python(result.study, name, options))
