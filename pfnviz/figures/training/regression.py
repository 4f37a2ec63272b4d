"""A predicted distribution of a real response over the exact one, and their errors against n."""

from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pfnviz.figures import handles, marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.grids import GAUSSIAN_LINE
from pfnviz.studies.training.regression import EXACT, PICTURE_SIZES, PREDICTOR, RegressionResult

_EDITED_ROWS = Style("Edited rows", theme.PURPLE, "diamond")
_TRUE_FUNCTION = replace(theme.TRUTH, name="True function")
_EXCESS = Style("Their difference", theme.SLATE, "square", "dot")
_REACH = GAUSSIAN_LINE.reach
_HEIGHT = 3  # of the axis above zero, in standard deviations of Y under the prior
_MARGIN = 0.15  # between the outermost row and the end of an axis
_MOST_HANDLES = 400
_DENSITY_POINTS = 401


def _styles(result: RegressionResult) -> dict[str, Style]:
    study = result.study
    is_default = study.phrase != study.predictor.phrase
    return {
        EXACT: Style("Exact posterior", theme.colour(study.predictors[EXACT])),
        PREDICTOR: Style("Small network" if is_default else study.predictor.title, theme.BLUE),
    }


def bands(result: RegressionResult) -> go.Figure:
    """Both means with their 95% bands for a new Y, and beside them both densities of Y at the query."""
    study = result.study
    curves = result.curves
    rows = result.rows
    _, spread = study.prior.response_scale(1)
    height = max([round(_HEIGHT * spread, 1), *(rows.y.abs() + _MARGIN)])
    reach = max([_REACH, *rows.x1.abs()]) + _MARGIN
    titles = ("Mean, and 95% band for a new Y", f"Y at x = {study.query:zg}".replace("-", "−"))
    figure = theme.panels(*titles, height=400, gap=0.03, column_widths=[0.76, 0.24])

    responses = np.linspace(-height, height, _DENSITY_POINTS)
    styles = _styles(result)
    densities = {name: result.at_query(name).density(responses) for name in styles}
    marks.band(figure, curves.x1, curves.exact_low, curves.exact_high, styles[EXACT])
    for name, width in ((EXACT, 4.5), (PREDICTOR, 2)):
        marks.line(figure, curves.x1, curves[f"{name}_mean"], styles[name], width=width)
        marks.line(figure, densities[name], responses, styles[name], col=2, width=width)
    for edge in (curves.predictor_low, curves.predictor_high):  # a second fill would blend with the first into grey
        marks.line(figure, curves.x1, edge, styles[PREDICTOR], width=1, meta="edge of the band")
    marks.line(figure, curves.x1, curves.truth, _TRUE_FUNCTION, width=1.5, hoverinfo="skip")
    for style, chosen in ((replace(marks.ROWS, colour=theme.SLATE), ~rows.edited), (_EDITED_ROWS, rows.edited)):
        marks.dots(figure, rows.x1[chosen], rows.y[chosen], style, size=9, hoverinfo="skip")
    marks.vertical_line(figure, study.query)

    board = handles.Target(name="Add a row", value="", left=-_REACH, right=_REACH, bottom=-height, top=height)
    query = handles.Handle(name="Query", setting="query", value=(study.query,), low=-_REACH, high=_REACH)
    handles.add(figure, board, query, *_row_handles(rows[-_MOST_HANDLES:], max(height - _MARGIN, _REACH)))
    handles.play(figure, study.n, PICTURE_SIZES)

    figure.update_yaxes(range=[-height, height])
    figure.update_xaxes(title_text="x", range=[-reach, reach], col=1)
    figure.update_yaxes(title_text="Y", col=1)
    sharpest = 1 / ((study.prior.response_noise or 1) * np.sqrt(2 * np.pi))  # no exact density is higher
    figure.update_xaxes(title_text="density", range=[0, 1.05 * max(sharpest, densities[PREDICTOR].max())], col=2)
    return figure.update_yaxes(showticklabels=False, col=2)


def _row_handles(rows: pd.DataFrame, farthest: float) -> list[handles.Handle]:
    """A handle for each row. Its index is the row's number, and its `rail` lets it be pressed."""
    return [
        handles.Handle(
            name=f"Row {row.row}",
            setting="move",
            index=row.row,
            value=(row.x1, row.y),
            low=-farthest,
            high=farthest,
            rail=row.y,
        )
        for row in rows.itertuples()
    ]


def growth(result: RegressionResult) -> go.Figure:
    """Both squared errors and their difference against n, and the divergence between the two distributions."""
    study = result.study
    table = result.table
    styles = _styles(result)
    figure = theme.panels("Squared error of the mean", "Divergence from the exact posterior", height=360, gap=0.1)
    for quantity, style in (styles | {"excess": _EXCESS, "divergence": styles[PREDICTOR]}).items():
        rows = table[table.quantity == quantity]
        marks.curve(figure, rows.n, rows, style, col=2 if quantity == "divergence" else 1)
    marks.size_axis(figure, study.sizes)
    for col in (1, 2):
        marks.pretraining_range(figure, study.sizes, [study.predictor], col)
    marks.log_axis(figure, 3e-4, 3, col=1)
    marks.log_axis(figure, 1e-3, 1, col=2, title="nats")
    return figure


FIGURES = {"bands": bands, "growth": growth}
