"""Predictors side by side: three checks, their losses, and the sums in single row orders."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pfnviz.arrays import Floats
from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.watanabe.coherence import CHECKS, LOSSES, CoherenceResult

_SHOWN_DATASETS = 12
_UNITS = {"order": "SD, in nats", "martingale": "root mean square", "duplication": "root mean square"}
_GROUP_WIDTH = 0.6  # the predictors at one tick share this much of the space between ticks


def checks(result: CoherenceResult) -> go.Figure:
    """A panel for each check, with each predictor's mean and its interval."""
    figure = theme.panels(*CHECKS.values(), height=320, gap=0.11)
    styles = theme.styles(result.study, marked=True)
    x_range = [-0.5, len(styles) - 0.5]
    for col, check in enumerate(CHECKS, start=1):
        rows = result.table[result.table.quantity == check]
        for place, (name, style) in enumerate(styles.items()):
            _dots_with_intervals(figure, [place], rows[rows.predictor == name], style, col)
        if check == "duplication":
            marks.note(figure, "here zero is the failure", 0.02, 0.12, col, xanchor="left")
        else:
            marks.theory(figure, x_range, [0, 0], "Every exact posterior", col)
        highest = max(rows.high.max(), 1e-3)  # so that rounding errors do not fill a panel
        figure.update_yaxes(title_text=_UNITS[check], range=np.array([-0.07, 1.1]) * highest, col=col)
    return figure.update_xaxes(showticklabels=False, showgrid=False, range=x_range)


def losses(result: CoherenceResult) -> go.Figure:
    """Each predictor's four losses, with their intervals."""
    figure = theme.panels("", height=320)
    table = result.table
    ticks = np.arange(len(LOSSES))
    styles = theme.styles(result.study, marked=True)
    for offset, (name, style) in zip(_offsets(len(styles)), styles.items(), strict=True):
        rows = table[(table.predictor == name) & table.quantity.isin(LOSSES)]
        _dots_with_intervals(figure, list(ticks + offset), rows, style)
    figure.update_xaxes(tickvals=ticks, ticktext=LOSSES, showgrid=False)
    return figure.update_yaxes(title_text="nats per row")


def orders(result: CoherenceResult) -> go.Figure:
    """The sum of one-step losses in each order, less the first predictor's mean sum on that data set."""
    figure = theme.panels("", height=320)
    styles = theme.styles(result.study, marked=True)
    table = result.orders.query(f"dataset < {_SHOWN_DATASETS}")
    reference_sums = table[table.predictor == result.reference].groupby("dataset")["sum"].mean()
    for offset, (name, style) in zip(_offsets(len(styles)), styles.items(), strict=True):
        rows = table[table.predictor == name]
        excess = rows["sum"] - rows.dataset.map(reference_sums)
        marks.dots(figure, rows.dataset + offset, excess, style, size=5, opacity=0.8)
    figure.update_xaxes(title_text="data set", dtick=1, showgrid=False)
    return figure.update_yaxes(title_text="nats above the first predictor")


def _dots_with_intervals(figure: go.Figure, x: list[float], rows: pd.DataFrame, style: Style, col: int = 1) -> None:
    bars = {"array": rows.high - rows.value, "color": style.colour, "width": 4}
    marks.dots(figure, x, rows.value, style, col, size=12, error_y=bars)


def _offsets(count: int) -> Floats:
    """Shifts that set `count` predictors side by side around a tick."""
    return (np.arange(count) - (count - 1) / 2) * _GROUP_WIDTH / count


FIGURES = {"checks": checks, "losses": losses, "orders": orders}
