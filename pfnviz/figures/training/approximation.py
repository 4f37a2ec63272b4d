"""Networks drawn over their PPD, and their divergence from it against n."""

import pandas as pd
import plotly.graph_objects as go

from pfnviz.figures import handles, marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.grids import GAUSSIAN_LINE
from pfnviz.studies.training.approximation import PICTURE_SIZES, ApproximationResult


def draw_ppd_and_rows(figure: go.Figure, picture: pd.DataFrame, rows: pd.DataFrame, style: Style) -> None:
    """Draw the background of the first panel: the PPD as a broad line, and the rows that it was given."""
    marks.line(figure, picture.x1, picture.ppd, style, width=7, opacity=0.65)
    marks.rug(figure, rows.x1, rows.y)
    marks.probability_axes(figure, GAUSSIAN_LINE.reach)


def divergence(result: ApproximationResult) -> go.Figure:
    """The predictions from one data set over the PPD's, and their divergence from the PPD against n."""
    study = result.study
    curves = result.curves
    figure = theme.panels(f"One data set of {study.n:,} rows", "Log loss above that of Bayes", height=430)
    draw_ppd_and_rows(figure, curves.drop_duplicates("x1"), result.rows, theme.style(study.ppd))
    for name, style in theme.styles(study).items():
        picture = curves[curves.predictor == name]
        marks.line(figure, picture.x1, picture.p1, style)
        rows = result.table[result.table.predictor == name]
        marks.curve(figure, rows.n, rows, style, col=2)
    marks.pretraining_range(figure, study.sizes, study.predictors.values(), col=2)
    marks.size_axis(figure, study.sizes, col=2)
    marks.log_axis(figure, 5e-5, 0.3, col=2)
    handles.play(figure, study.n, PICTURE_SIZES)
    return figure


FIGURES = {"divergence": divergence}
