"""The mean and the variance, as more row orders are averaged."""

from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.error.symmetry import Symmetry, SymmetryResult

_AVERAGED = Style("Averaged over random orders", theme.GREEN)


def averaging(result: SymmetryResult) -> go.Figure:
    """The mean and the variance against the number of orders, over those of the predictor as it is."""
    study = result.study
    table = result.table
    figure = theme.panels("Mean", "Variance", height=400)

    means = table[table.quantity == "mean"]
    _draw_panel(figure, study, means, col=1)
    given_mean = means.value.iloc[0]
    figure.update_yaxes(range=[given_mean - 0.1, given_mean + 0.1], col=1)

    variances = table[table.quantity == "variance"]
    _draw_panel(figure, study, variances, col=2)
    highest = variances.high.max()
    top = 1.15 * highest if highest else 1  # a constant predictor has no variance to scale by
    figure.update_yaxes(range=[0, top], col=2)

    marks.size_axis(figure, study.numbers_of_orders, title="orders averaged")
    return figure


def _draw_panel(figure: go.Figure, study: Symmetry, rows: pd.DataFrame, col: int) -> None:
    """The first of `rows` is the predictor as it is, which becomes a level band. The others become a curve."""
    given = rows.iloc[0]
    averaged = rows.iloc[1:]
    style = replace(theme.style(study.predictor), dash="dash")
    ends = np.array([0.8, 1.25 * study.orders])
    marks.banded_line(figure, ends, [given.value] * 2, [given.low] * 2, [given.high] * 2, style, col)
    marks.curve(figure, averaged.orders, averaged, _AVERAGED, col, log=False)


FIGURES = {"averaging": averaging}
