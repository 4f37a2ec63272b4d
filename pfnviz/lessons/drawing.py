"""A result's figure with its handles, in the form that the browser's `figure.js` draws."""

from dataclasses import asdict, replace
from typing import Any

import plotly.graph_objects as go
from plotly.io import to_json

from pfnviz.figures import figures_of, handles, theme, toolbar
from pfnviz.lessons.parts import Figure, Shown, View
from pfnviz.studies import STUDIES
from pfnviz.studies.base import Study, StudyResult
from pfnviz.studies.settings import AtQuery
from pfnviz.truths import as_truth

_MOST_QUERY_FEATURES = 2  # that a figure can place


def plotly_figure(result: StudyResult, shown: Shown) -> go.Figure:
    figure = figures_of(result.study)[shown.name](result, **shown.options)
    return figure.update_layout(height=shown.height) if shown.height else figure


def file_stem(study: Study, shown: Shown) -> str:
    """Return the name of a figure's downloads, without their ending."""
    return f"{STUDIES.name(study) or type(study).__module__.rpartition('.')[2]}-{shown.name}"


def draw(result: StudyResult, shown: Shown, *, enlarged: bool) -> Figure:
    figure = plotly_figure(result, shown)
    if enlarged:
        theme.enlarged(figure)
    notes = handles.declared(figure)
    plain = figure.to_dict()
    plain["layout"].pop("meta", None)
    data = {
        "figure": to_json(plain, validate=False),
        "handles": [*notes["handles"], *_query_handles(result.study, notes["query_panels"])],
        "targets": notes["targets"],
        "play": notes["play"],
        "config": toolbar.CONFIG,
        "fileName": file_stem(result.study, shown),
    }
    return Figure(replace(shown, data=None), View("figure", data, figure.layout.height))


def _query_handles(study: Study, panels: list[int]) -> list[dict[str, Any]]:
    """Return a handle in each of the panels, with the range that the page's sliders for the query have."""
    if not isinstance(study, AtQuery):
        return []
    truth = as_truth(study.truth)
    if truth.d > _MOST_QUERY_FEATURES:
        return []
    reach = round(truth.reach, 1)
    in_panels = [
        handles.Handle(name="Query", setting="query", value=study.query, low=-reach, high=reach, col=col)
        for col in panels
    ]
    return [asdict(handle) for handle in in_panels]
