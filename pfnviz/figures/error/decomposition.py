"""Single predictions at one point, and their error split in two."""

from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.stats import estimates
from pfnviz.studies.error.decomposition import DecompositionResult

_PARTS = {
    "bias2": Style("Squared bias", theme.RED),
    "variance": Style("Variance", theme.TEAL, "square"),
}
_GOLDEN_RATIO = 0.618  # the fractional parts of its multiples spread evenly over [0, 1)
_LARGEST_JITTER = 1.3  # a factor on n


def split(result: DecompositionResult) -> go.Figure:
    """Every data set's prediction against n, and the squared bias and the variance that they give."""
    sizes = result.study.sizes
    table = result.table
    (style,) = theme.styles(result.bias_variance.study).values()
    figure = theme.panels(style.name, "Its squared error, split in two", height=420, gap=0.1)

    predictions = result.predictions
    jittered_sizes = predictions.n * _jitter(predictions.dataset)
    marks.line(figure, table.n, table["mean"], replace(style, name="Mean prediction"), mode="lines+markers")
    marks.dots(figure, jittered_sizes, predictions.p1, replace(style, name="One data set each"), size=4, opacity=0.5)
    marks.line(figure, [sizes[0] / 2, sizes[-1] * 2], [result.p0] * 2, theme.TRUTH)

    for quantity, part_style in _PARTS.items():
        rows = estimates.table([(n, result.estimate(quantity, n)) for n in table.n], "n")
        marks.curve(figure, rows.n, rows, part_style, col=2)

    marks.size_axis(figure, sizes)
    figure.update_xaxes(range=np.log10([sizes[0] / 1.6, sizes[-1] * 1.6]), col=1)
    if result.study.truth.is_real:
        figure.update_yaxes(title_text="mean of Y at the query", col=1)
    else:
        figure.update_yaxes(title_text="P(Y=1) at the query", range=[-0.03, 1.03], col=1)
    square = result.study.truth.scale.unit**2
    marks.log_axis(figure, 1e-4 * square, 0.3 * square, col=2)
    return figure


def _jitter(dataset: pd.Series) -> pd.Series:
    """A factor near 1 for each data set's index, which keeps the dots of one size apart."""
    fraction = (dataset * _GOLDEN_RATIO) % 1
    return _LARGEST_JITTER ** (2 * fraction - 1)


FIGURES = {"split": split}
