"""The blocks that a page is built from."""

from typing import Any

import pandas as pd
import streamlit as st

from pfnviz import exports
from pfnviz.figures import figures_of
from pfnviz.figures.data import figure_data
from pfnviz.studies import STUDIES
from pfnviz.studies.base import Outcome
from pfnviz.ui import address, live, site, snippets
from pfnviz.ui.sitemap import ENTRIES
from pfnviz.ui.text import literal


def question() -> None:
    """The page's question, as its title."""
    st.title(ENTRIES[address.page()].question, anchor=False)


def chart(
    outcome: Outcome,
    name: str,
    heading: str,
    *,
    data: pd.DataFrame | None = None,
    height: int | None = None,
    **options: Any,
) -> None:
    """The outcome's figure of that `name` under a Markdown `heading`, with its SVG, CSV and Python.

    The CSV holds `data`, or else what the figure draws.
    """
    study = outcome.study
    figure = figures_of(study)[name](outcome, **options)
    if height:
        figure.update_layout(height=height)
    stem = f"{STUDIES.name(study)}-{name}"
    with st.container(gap=None):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"{heading} &nbsp; :small[:gray-badge[{live.status()}]]", width="stretch")
            with st.popover("Export", type="tertiary", key=f"export/{stem}"):
                st.download_button(
                    "Data as CSV", lambda: exports.to_csv(figure_data(figure) if data is None else data),
                    f"{stem}.csv", "text/csv", key=f"csv/{stem}", on_click="ignore", icon=":material/download:",
                )  # fmt: skip
                st.caption("For an SVG, point at the figure and press its camera button. To make it in Python:")
                st.code(snippets.python(study, name, options))
        config = {
            "displaylogo": False,
            "toImageButtonOptions": {"format": "svg", "filename": stem},
            "modeBarButtons": [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
        }
        st.plotly_chart(figure, key=f"figure/{stem}", config=config)


def findings(outcome: Outcome) -> None:
    st.subheader("What this run shows", anchor=False)
    st.markdown("\n".join(f"- {literal(sentence)}" for sentence in outcome.findings))


def statement(title: str, *parts: str) -> None:
    """What the source says, in Markdown with formulas."""
    st.subheader(title, anchor=False)
    st.markdown("\n\n".join(parts))


def try_this(links: dict[str, dict[str, object]]) -> None:
    """Links to this page, each a label and the controls that it sets."""
    st.subheader("Try this", anchor=False)
    with st.container(gap="xsmall"):
        for label, parameters in links.items():
            site.link(address.page(), label, **parameters)
