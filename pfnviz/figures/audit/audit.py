"""The audited predictors beside the controls, with a panel for each truth."""

import pandas as pd
import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.audit.controls import AUDITED, CONTROL_TITLES
from pfnviz.studies.audit.margins import Margins
from pfnviz.studies.audit.result import AuditResult
from pfnviz.studies.audit.side_by_side import SideBySideResult

_CONTROL_MARKERS = ((theme.GREY, "square"), (theme.TAN, "diamond"), (theme.SLATE, "cross"))  # no predictor's colours
_RADII_SHOWN = (0.05, 5.0)

AnyAudit = AuditResult | SideBySideResult


def bias(result: AnyAudit) -> go.Figure:
    """Squared bias against n."""
    return _curves(result, result.curves, "bias2", "squared bias")


def variance(result: AnyAudit) -> go.Figure:
    """Variance against n."""
    return _curves(result, result.curves, "variance", "variance")


def reach(result: AnyAudit) -> go.Figure:
    """The radius beyond which reversing labels no longer matters, against n. That of a local predictor falls."""
    return _curves(result, result.reach, "radius", "reach")


def _styles(result: AnyAudit) -> dict[str, Style]:
    """Each predictor's style, by its name in the tables. The audited ones come last, so that they are drawn on top."""
    controls = {
        name: Style(title, colour, symbol, "dash")
        for (name, title), (colour, symbol) in zip(CONTROL_TITLES.items(), _CONTROL_MARKERS, strict=True)
    }
    if isinstance(result, SideBySideResult):
        return {CONTROL_TITLES[name]: style for name, style in controls.items()} | theme.styles(result.study)
    predictor = result.study.predictor
    return controls | {AUDITED: Style(predictor.title, theme.colour(predictor))}


def _curves(result: AnyAudit, table: pd.DataFrame, quantity: str, axis_title: str) -> go.Figure:
    study = result.study
    curves = table[table.quantity == quantity]
    styles = _styles(result)
    figure = theme.panels(*map(study.truths.title, study.truths), height=320, gap=0.06)
    for column, truth_name in enumerate(study.truths, start=1):
        for name, style in styles.items():
            rows = curves[(curves.predictor == name) & (curves.truth == truth_name)]
            marks.curve(figure, rows.n, rows, style, column)
        title = axis_title if column == 1 else None
        shown = _RADII_SHOWN if quantity == "radius" else Margins.on(study.truths[truth_name]).errors_shown
        marks.log_axis(figure, *shown, column, title)
    marks.size_axis(figure, study.sizes, title="rows, n")
    return figure


FIGURES = {"bias": bias, "variance": variance, "reach": reach}
