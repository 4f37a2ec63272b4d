"""Three windows' bias and variance, with the exact values drawn over the simulation."""

import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.error.bias_variance import measured
from pfnviz.figures.theme import Style
from pfnviz.studies.averaging.base import QUANTITIES
from pfnviz.studies.learners.windows import WindowsResult


def curves(result: WindowsResult) -> go.Figure:
    """Squared bias, variance and their sum against n. Rings mark the exact values."""
    figure = theme.panels(*(title.capitalize() for title in QUANTITIES.values()), height=400, gap=0.05)
    styles = theme.styles(result.bias_variance.study)
    exact = result.exact.assign(mse=result.exact.bias2 + result.exact.variance)
    for col, quantity in enumerate(QUANTITIES, start=1):
        measured(figure, result.bias_variance, quantity, col)
        for name, rows in exact.groupby("predictor"):
            ring = {"symbol": "circle-open", "size": 14, "color": styles[name].colour, "line": {"width": 1.5}}
            marks.dots(
                figure,
                rows.n,
                rows[quantity],
                Style(f"{styles[name].name}: exact"),
                col,
                marker=ring,
                meta="guide",
                showlegend=False,
            )
    return figure


FIGURES = {"curves": curves}
