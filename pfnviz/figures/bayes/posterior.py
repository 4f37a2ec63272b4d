"""The PPD over its posterior draws and its rows."""

import pandas as pd
import plotly.graph_objects as go

from pfnviz.figures import handles, marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.bayes.posterior import SIZES, PosteriorPredictiveResult

_POSTERIOR_DRAWS = Style("Posterior draws", theme.SKY)
_EDITED_ROWS = Style("Edited rows", theme.PURPLE, "diamond")
_REMOVED_ROWS = Style("Removed rows", theme.GREY, "circle-open")
_LEAST_REACH = 3.1  # of the axis, which grows to hold every row
_MARGIN = 0.1  # between the outermost row and the end of the axis
_RAIL_HALF_WIDTH = 0.05


def predictive(result: PosteriorPredictiveResult) -> go.Figure:
    """The PPD, the truth and the posterior draws, with the rows on a rail for each label."""
    table = result.table
    figure = theme.panels("", height=430)
    for sample in result.samples:
        marks.line(figure, table.x1, sample, _POSTERIOR_DRAWS, width=1, opacity=0.45, hoverinfo="skip")
    marks.line(figure, table.x1, table.p0, theme.TRUTH, hoverinfo="skip")
    marks.line(figure, table.x1, table.ppd, theme.style(result.study.ppd), width=3.5)

    rows = result.rows
    all_rows = result.study.all_rows
    _draw_rows(figure, rows[~rows.edited], marks.ROWS, role="row")
    _draw_rows(figure, rows[rows.edited], _EDITED_ROWS, role="row")
    _draw_rows(figure, all_rows[all_rows.removed], _REMOVED_ROWS, role="control")  # they are no part of the data

    reach = max([_LEAST_REACH, *(all_rows.x1.abs() + _MARGIN)])
    farthest = round(reach - _MARGIN, 1)
    handles.add(figure, *_rails(farthest), *_row_handles(all_rows, farthest))
    handles.play(figure, result.study.n, SIZES)
    marks.probability_axes(figure, reach)
    return figure.update_layout(margin_t=28, showlegend=True)  # the toolbar must not cover the upper rail


def _draw_rows(figure: go.Figure, rows: pd.DataFrame, style: Style, role: str) -> None:
    marks.dots(figure, rows.x1, marks.rail(rows.y), style, size=10, meta=role, hoverinfo="skip")


def _rails(farthest: float) -> list[handles.Target]:
    """A strip to click along each rail. Its value is the rail's label."""
    rails = []
    for label in (0, 1):
        height = float(marks.rail(label))
        rail = handles.Target(
            name=f"Add a row with y = {label}",
            value=str(label),
            left=-farthest,
            right=farthest,
            bottom=height - _RAIL_HALF_WIDTH,
            top=height + _RAIL_HALF_WIDTH,
        )
        rails.append(rail)
    return rails


def _row_handles(rows: pd.DataFrame, farthest: float) -> list[handles.Handle]:
    """A handle for each row. Its index is the row's number."""
    return [
        handles.Handle(
            name=f"Row {row.row}, " + ("removed" if row.removed else f"y = {row.y}"),
            setting="move",
            index=row.row,
            value=(row.x1,),
            low=-farthest,
            high=farthest,
            rail=float(marks.rail(row.y)),
        )
        for row in rows.itertuples()
    ]


FIGURES = {"predictive": predictive}
