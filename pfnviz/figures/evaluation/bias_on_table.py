"""Squared bias and variance under both fitted truths, on one scale."""

import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.stats import estimates
from pfnviz.studies.evaluation.bias_on_table import SIZES, BiasOnTableResult

_STYLES = {
    "forest": Style("Truth: a random forest", theme.BLUE, "circle"),
    "logistic": Style("Truth: logistic regression", theme.ORANGE, "square", "dash"),
}
_PANELS = {"bias2": 1, "variance": 2}
_ERROR_RANGE = (1e-4, 0.1)


def curves(result: BiasOnTableResult) -> go.Figure:
    """Squared bias and variance against n, with a line for each model."""
    figure = theme.panels("Squared bias", "Variance", height=380, gap=0.07)
    for quantity, panel in _PANELS.items():
        for model in result.by_model:
            rows = estimates.table(result.averages(quantity, model).items(), "n")
            marks.curve(figure, rows.n, rows, _STYLES[model], panel)
        marks.log_axis(figure, *_ERROR_RANGE, panel)
    marks.size_axis(figure, SIZES)

    bottoms, tops = zip(figure.layout.yaxis.range, figure.layout.yaxis2.range, strict=True)
    return figure.update_yaxes(range=[min(bottoms), max(tops)])


FIGURES = {"curves": curves}
